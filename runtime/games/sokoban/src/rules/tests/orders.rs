//! The progress checks against a search of every order of play, by the rules themselves.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use fastrand::Rng;
use playbench_core::{Address, RecordType};

use super::quests::quest;
use super::*;
use crate::schema::Furniture;

const ITEMS: usize = 3;

fn item_id(random: &mut Rng) -> String {
    format!("\"i{}\"", random.usize(..ITEMS))
}

/// `count` values of `make`, with `separator` between them.
fn joined(count: usize, separator: &str, mut make: impl FnMut() -> String) -> String {
    Vec::from_iter((0..count).map(|_| make())).join(separator)
}

fn task(random: &mut Rng) -> String {
    match random.u8(..12) {
        0 => "Pushes 1".to_owned(),
        1 => format!("Clears {}", random.u8(1..=2)),
        2 => "ClearsOf(\"b\") 1".to_owned(),
        3..=5 => format!("CoinsEarned {}", random.u8(1..=9)),
        6..=7 => format!("Purchases {}", random.u8(1..=2)),
        _ => format!("PurchaseOf({}) 1", item_id(random)),
    }
}

fn groups_and_rewards(random: &mut Rng) -> (String, String) {
    let groups = joined(1 + random.usize(..4) / 3, "|", || {
        joined(1 + random.usize(..4) / 3, "+", || task(random))
    });
    let rewards = joined(random.usize(..=2), ",", || match random.u8(..3) {
        0 => format!("Item({})", item_id(random)),
        _ => format!("Coins({})", random.u8(1..=6)),
    });
    let by_itself = random.bool();
    (
        groups,
        format!("rewards: [{rewards}], completes_by_itself: {by_itself}"),
    )
}

/// Two stages, three items, two quests and at times an achievement, with coins that are often short.
fn generate(random: &mut Rng) -> [(&'static str, String); 6] {
    let items = String::from_iter((0..ITEMS).map(|number| {
        let requires = joined(random.usize(..4) / 3, "", || {
            format!("\"i{}\"", (number + random.usize(1..ITEMS)) % ITEMS)
        });
        let price = random.u8(..=7);
        format!("(id: \"i{number}\", name: {{}}, art: \"📚\", price: {price}, requires: [{requires}]),\n")
    }));
    let quests = String::from_iter((0..2).map(|number| {
        let conditions = joined(random.usize(..=2), ",", || match random.u8(..7) {
            0 => format!("QuestComplete(\"q{}\")", 1 - number),
            1 => "StageCleared(\"b\")".to_owned(),
            2..=3 => format!("ItemOwned({})", item_id(random)),
            _ => format!("CoinsHeld({})", random.u8(..=5)),
        });
        let ((groups, rewards), saved, cancels) =
            (groups_and_rewards(random), random.bool(), random.bool());
        let more = format!(
            "{rewards}, accept_when: [{conditions}], is_saved: {saved}, can_be_cancelled: {cancels}"
        );
        quest(&format!("q{number}"), &groups, &more)
    }));
    let achievements = joined(random.usize(..3) / 2, "", || {
        let (groups, rewards) = groups_and_rewards(random);
        quest("a", &groups, &rewards)
    });
    let settings = format!(
        "(id: \"settings\", starting_coins: {}, reward: {})",
        random.u8(..=3),
        random.u8(2..=7)
    );
    [
        ("stages/a.csv", "#####/#@$.#/#####".to_owned()),
        ("stages/b.csv", "######/#@$ .#/######".to_owned()),
        ("furniture.ron", format!("[{items}]")),
        ("quests.ron", format!("[{quests}]")),
        ("achievements.ron", format!("[{achievements}]")),
        ("settings.ron", settings),
    ]
}

/// The progress after each thing that a player can do next.
fn successors(content: &Content, progress: &Progress) -> Vec<Progress> {
    let start = |progress| Sokoban::start(content, &Start::default(), Some(progress)).unwrap();
    let mut moves = Vec::new();
    for (index, stage) in content.stages.iter().enumerate() {
        // The second stage takes two pushes, so one can be made without a clear.
        for pushes in (1..=index + 1).filter(|_| progress.is_unlocked(content, index)) {
            let pushes = vec![Input::Move(Direction::Right); pushes];
            moves.push([vec![Input::Stage(stage.id.clone())], pushes].concat());
        }
    }
    moves.extend(content.shop().map(|item| vec![Input::Buy(item.id.clone())]));
    for (_, quest) in content.playable_quests() {
        let id = || quest.id.clone();
        moves.extend(
            [
                Input::Accept(id()),
                Input::Cancel(id()),
                Input::Claim(Some(id())),
            ]
            .map(|input| vec![input]),
        );
    }
    let game = start(progress.clone());
    let after = |inputs: &Vec<Input>| {
        let mut game = game.clone();
        for input in inputs {
            game.apply(content, input).unwrap();
        }
        game.progress
    };
    let after_quitting = start(game.saved(content)).progress;
    moves.iter().map(after).chain([after_quitting]).collect()
}

/// All of the progress that the rules read. Counts stop at their tasks' amounts, so there are finitely many.
fn key(content: &Content, progress: &Progress) -> Vec<u32> {
    let mut key = vec![progress.coins];
    key.extend(
        content
            .shop()
            .map(|item| u32::from(progress.owns(content, item))),
    );
    key.extend(
        content
            .stages
            .iter()
            .map(|stage| u32::from(progress.best(content, stage).is_some())),
    );
    for (quest_kind, quest) in content.playable_quests() {
        let own = progress.quest(content, quest_kind, quest);
        key.extend([own.state as u32, own.group as u32]);
        key.extend(
            content
                .stages
                .iter()
                .map(|stage| u32::from(own.cleared.contains(&stage.id))),
        );
        key.extend(
            progress
                .tasks(content, quest_kind, quest)
                .iter()
                .map(|(_, count)| count),
        );
    }
    key
}

#[derive(Default)]
struct SearchedOutcomes {
    /// The items and quests that no play gets.
    impossible: BTreeSet<Address>,
    /// The quests that cannot be completed any more after some play.
    stranded: BTreeSet<Address>,
    can_own_all: bool,
}

fn search(content: &Content) -> SearchedOutcomes {
    let first = Sokoban::start(content, &Start::default(), None)
        .unwrap()
        .progress;
    let mut numbers = HashMap::from([(key(content, &first), 0)]);
    let (mut states, mut predecessors, mut next) = (vec![first], vec![Vec::new()], 0);
    while next < states.len() {
        for successor in successors(content, &states[next]) {
            if successor != states[next] {
                let number = *numbers
                    .entry(key(content, &successor))
                    .or_insert(states.len());
                if number == states.len() {
                    states.push(successor);
                    predecessors.push(Vec::new());
                }
                predecessors[number].push(next);
            }
        }
        next += 1;
    }

    let mut searched = SearchedOutcomes {
        can_own_all: states.iter().any(|state| state.owned.len() == ITEMS),
        ..SearchedOutcomes::default()
    };
    for item in content.shop() {
        if !states.iter().any(|state| state.owns(content, item)) {
            searched.impossible.insert(Furniture::address(&item.id));
        }
    }
    for (quest_kind, quest) in content.playable_quests() {
        let is_complete = |&state: &usize| {
            states[state].quest_state(content, quest_kind, quest) == QuestState::Complete
        };
        let mut frontier = Vec::from_iter((0..states.len()).filter(is_complete));
        let mut can_complete = vec![false; states.len()];
        while let Some(state) = frontier.pop() {
            if !std::mem::replace(&mut can_complete[state], true) {
                frontier.extend(&predecessors[state]);
            }
        }
        if !can_complete[0] {
            searched.impossible.insert(quest_kind.address(quest));
        }
        if can_complete.contains(&false) {
            searched.stranded.insert(quest_kind.address(quest));
        }
    }
    searched
}

/// `PLAYBENCH_ORDERS` sets how many projects are tried.
#[test]
fn the_findings_agree_with_a_search_of_every_order_of_play() {
    let projects = std::env::var("PLAYBENCH_ORDERS").map_or(400, |count| count.parse().unwrap());
    let mut counts = BTreeMap::<&str, u64>::new();
    for seed in 0..projects {
        let files = generate(&mut Rng::with_seed(seed));
        let project = project(&files.each_ref().map(|(name, text)| (*name, text.as_str())));
        let findings = Sokoban::check(&project, &Memo::default());
        let searched = search(&Sokoban::load(&project).unwrap());
        let case = format!(
            "seed {seed}\n{}\n{findings:#?}",
            files.map(|(_, text)| text).join("\n")
        );
        for finding in &findings {
            let record = finding.address.as_ref().unwrap().record();
            match finding.code {
                "unaffordable"
                | "requirement-cycle"
                | "quest-cannot-start"
                | "quest-cannot-finish" => {
                    assert!(searched.impossible.contains(&record), "{case}");
                }
                "stranded-quest" => assert!(searched.stranded.contains(&record), "{case}"),
                "shop-too-dear" if finding.message.starts_with("a player cannot") => {
                    assert!(!searched.can_own_all, "{case}");
                }
                "shop-too-dear" | "undecided-quest" => {}
                _ => panic!("{case}"),
            }
        }
        let has_error = findings.iter().any(Finding::is_error);
        let is_undecided = findings
            .iter()
            .any(|finding| finding.code == "undecided-quest");
        assert!(
            has_error || is_undecided || searched.stranded.is_empty(),
            "{case}"
        );
        assert!(
            !findings.is_empty() || (searched.can_own_all && searched.impossible.is_empty()),
            "{case}"
        );
        let outcome = match (has_error, is_undecided) {
            (true, _) if searched.impossible.is_empty() => "stranded",
            (true, _) => "impossible",
            (false, true) if searched.stranded.is_empty() => "undecided, safe",
            (false, true) => "undecided, stranded",
            (false, false) => "safe",
        };
        *counts.entry(outcome).or_default() += 1;
    }
    println!("{counts:?}");
    let count = |outcome| counts.get(outcome).copied().unwrap_or(0);
    for outcome in ["safe", "stranded", "impossible"] {
        assert!(count(outcome) >= projects / 10, "{counts:?}");
    }
    assert!(
        count("undecided, safe") + count("undecided, stranded") <= projects / 10,
        "{counts:?}"
    );
}
