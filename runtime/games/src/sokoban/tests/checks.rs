use insta::assert_snapshot;

use super::quests::quest;
use super::*;

const GOOD: (&str, &str) = ("stages/a.csv", "######/#@$ .#/######");

fn findings(files: &[(&str, &str)]) -> String {
    let findings = crate::check(&project(&[&[GOOD], files].concat()), &Memo::default());
    findings
        .iter()
        .map(|finding| format!("{}[{}] {finding}\n", finding.severity, finding.code))
        .collect()
}

fn item(id: &str, more: &str) -> String {
    format!("(id: \"{id}\", name: {{}}, art: \"📚\", {more}),\n")
}

fn list(records: &[String]) -> String {
    format!("[{}]", records.concat())
}

#[test]
fn the_fixture_is_clean() {
    assert_eq!(findings(&[]), "");
}

#[test]
fn faults_of_a_stage() {
    let stages = [
        ("stages/no_box.csv", "#####/#@ .#/#####"),
        ("stages/few_goals.csv", "######/#@$$.#/######"),
        ("stages/corner.csv", "#####/#@ $#/#.  #/#####"),
        ("stages/stuck.csv", "########/#@$$ ..#/########"),
        ("stages/gap.csv", "#####/#@$.#/## ##/__ __"),
        ("stages/turned.csv", "_###/_#.#/_# #/_#$#/_#@#/_###"),
        ("stages/stale.csv", "#######/#@$  .#/#######"),
        ("stages/stale.ron", r#"(solution: "RRu")"#),
        ("stages/draft.csv", "####/#@$#/#. #/####"),
        ("stages/draft.ron", "(draft: true)"),
        ("stages/waived.csv", "@$   ."),
        (
            "stages/waived.ron",
            r#"(allow: {"open-stage": "It is an island."})"#,
        ),
        ("stages/unreadable.csv", "$"),
    ];
    assert_snapshot!(findings(&stages), @r"
    error[unsolvable] sokoban/stages/corner.csv:2:7: the stage is unsolvable: this box can never be pushed to a goal (move the box, or a goal)
    note[unsolvable] sokoban/stages/draft.csv:2:5: the stage is unsolvable: this box can never be pushed to a goal (move the box, or a goal)
    error[too-few-goals] sokoban/stages/few_goals.csv:1:1: the stage has 2 boxes but only 1 goal (every box needs a goal of its own)
    warning[open-stage] sokoban/stages/gap.csv:4:5: the wall has a gap here: the cat can walk up to the outside (close the stage with walls)
    error[no-box] sokoban/stages/no_box.csv:1:1: the stage has no box, so there is nothing to do in it (paint a box, and a goal for it)
    warning[stale-solution] sokoban/stages/stale.ron:2:12: the stored solution no longer clears the stage: move 3 (u) is blocked (the stage can still be solved: store a new solution in the painter)
    error[unsolvable] sokoban/stages/stuck.csv:1:1: the stage is unsolvable: every way of pushing ends with a box that is not on a goal (give the cat more room, or move a box or a goal)
    warning[repeated-stage] sokoban/stages/turned.csv:1:1: this is the same puzzle as `a`, at most turned or mirrored (change one of them, or delete one)
    error[tile-count] sokoban/stages/unreadable.csv:1:1: the grid has no player, and needs exactly one (the codes are 0 wall, 1 floor, 2 goal, 3 box, 4 outside, 5 player, 6 box on goal, 7 player on goal)
    ");
}

#[test]
fn a_stage_too_hard_to_search_needs_its_solution_stored() {
    let rows = |top: &str, row: &str| format!("{top}/{}/{top}", vec![row; 40].join("/"));
    let hard = rows(
        &"#".repeat(64),
        &format!("# {} {} #", "$ ".repeat(20), ".".repeat(19)),
    )
    .replacen("# $", "#@$", 1)
    .replace(". #", "..#");
    assert_snapshot!(findings(&[("stages/hard.csv", &hard)]), @r"warning[undecided] sokoban/stages/hard.csv:1:1: no solution was found in 500000 positions, and there may be none (play the stage in the editor, and store your solution)");
}

#[test]
fn faults_of_furniture() {
    let items = [
        item("hen", r#"price: 1, requires: ["egg"]"#),
        item("egg", r#"price: 1, requires: ["hen"]"#),
        item("nest", r#"price: 1, requires: ["hen"]"#),
        item("gold", "price: 11"),
        item("crown", r#"price: 0, requires: ["gold"]"#),
        item("desk", "price: 6"),
        item("lamp", r#"price: 6, requires: ["desk"]"#),
        item("bus", "price: 0, footprint: (width: 9, height: 1)"),
        item(
            "mural",
            "price: 0, footprint: (width: 1, height: 4), place: Wall",
        ),
        item(
            "tray",
            "price: 0, footprint: (width: 2, height: 1), place: OnTop",
        ),
    ];
    assert_snapshot!(findings(&[("furniture.ron", &list(&items))]), @r"
    error[requirement-cycle] sokoban/furniture.ron:3:54: these wait for each other, so a player gets none of them: `egg` needs `hen` needs `egg` (take one of these requirements away)
    error[unaffordable] sokoban/furniture.ron:5:41: `gold` can never be afforded: it costs 11 coins, and a player gets 10 in all (lower the price, or raise the rewards)
    error[unaffordable] sokoban/furniture.ron:8:41: `lamp` can never be afforded: it costs 12 coins with the items that it requires, and a player gets 10 in all (lower the price, or raise the rewards)
    error[fits-nowhere] sokoban/furniture.ron:9:54: `bus` fits nowhere: it is 9 × 1, and the floor is 8 × 4 (make it smaller, or the room in the settings larger)
    error[fits-nowhere] sokoban/furniture.ron:10:56: `mural` fits nowhere: it is 1 × 4, and the wall is 8 × 3 (make it smaller, or the room in the settings larger)
    error[fits-nowhere] sokoban/furniture.ron:11:55: `tray` fits nowhere: it is 2 × 1, and no item on the floor is large enough to put it on (make it smaller, or add a larger item for the floor)
    ");
}

#[test]
fn a_shop_that_cannot_be_bought_whole_is_a_warning_until_a_quest_pays_for_it() {
    let items = list(&[item("desk", "price: 6"), item("lamp", "price: 7")]);
    assert_snapshot!(findings(&[("furniture.ron", &items)]), @r"warning[shop-too-dear] sokoban/furniture.ron:3:41: a player cannot buy everything: the shop costs 13 coins, and a player gets 10 in all (lower prices, such as this highest one, or raise the rewards)");
    for reward in ["Coins(3)", r#"Item("lamp")"#] {
        assert_eq!(
            findings(&[
                ("furniture.ron", &items),
                (
                    "quests.ron",
                    &list(&[quest("q", "Pushes 1", &format!("rewards: [{reward}]"))])
                )
            ]),
            ""
        );
    }
}

#[test]
fn faults_of_quests() {
    let quests = [
        quest("hen", "Pushes 1", r#"accept_when: [QuestComplete("egg")]"#),
        quest("egg", "Pushes 1", r#"accept_when: [QuestComplete("hen")]"#),
        quest("rich", "Pushes 1", "accept_when: [CoinsHeld(11)]"),
        quest(
            "after_rich",
            "Pushes 1",
            r#"accept_when: [QuestComplete("rich")]"#,
        ),
        quest(
            "spent",
            "Pushes 1",
            r#"accept_when: [ItemOwned("desk"), CoinsHeld(3)]"#,
        ),
        quest("many", "Clears 30", ""),
        quest("own_reward", "CoinsEarned 11", "rewards: [Coins(100)]"),
        quest(
            "too_late",
            "CoinsEarned 1",
            r#"accept_when: [StageCleared("a")]"#,
        ),
        quest("twice", "CoinsEarned 6 | CoinsEarned 6", ""),
        quest("spree", "Purchases 3", ""),
        quest("again", r#"PurchaseOf("desk") 2"#, ""),
        quest(
            "owned",
            r#"PurchaseOf("desk") 1"#,
            r#"accept_when: [ItemOwned("lamp")]"#,
        ),
        quest(
            "fine",
            r#"PurchaseOf("desk") 1 + CoinsEarned 10 | PurchaseOf("lamp") 1 + ClearsOf("a") 5"#,
            "",
        ),
    ];
    assert_snapshot!(findings(&[("quests.ron", &list(&quests)), ("achievements.ron", &list(&[quest("all", "Clears 2", "")]))]), @r"
    error[quest-cannot-finish] sokoban/achievements.ron:2:53: `all` can never be finished: it needs 2 different stages cleared; there is 1 (ask for less, or add what is missing)
    error[requirement-cycle] sokoban/quests.ron:3:100: these wait for each other, so a player gets none of them: `egg` needs `hen` needs `egg` (take one of these requirements away)
    error[quest-cannot-start] sokoban/quests.ron:4:101: `rich` can never start: it needs 11 coins held, and a player can hold 10 by then (ask for less, or raise the rewards)
    error[quest-cannot-start] sokoban/quests.ron:6:121: `spent` can never start: it needs 3 coins held, and a player can hold 2 by then (ask for less, or raise the rewards)
    error[quest-cannot-finish] sokoban/quests.ron:7:53: `many` can never be finished: it needs 30 different stages cleared; there is 1 (ask for less, or add what is missing)
    error[quest-cannot-finish] sokoban/quests.ron:8:59: `own_reward` can never be finished: it needs 11 coins earned; by then 10 can be (ask for less, or add what is missing)
    error[quest-cannot-finish] sokoban/quests.ron:9:57: `too_late` can never be finished: it needs 1 coin earned; by then 0 can be (ask for less, or add what is missing)
    error[quest-cannot-finish] sokoban/quests.ron:10:99: `twice` can never be finished: it needs 6 coins earned; by then 4 can be (ask for less, or add what is missing)
    error[quest-cannot-finish] sokoban/quests.ron:11:54: `spree` can never be finished: it needs 3 items bought; at most 2 can be by then (ask for less, or add what is missing)
    error[quest-cannot-finish] sokoban/quests.ron:12:54: `again` can never be finished: it needs `desk` bought 2 times; an item is bought once (ask for less, or add what is missing)
    error[quest-cannot-finish] sokoban/quests.ron:13:54: `owned` can never be finished: it needs `desk` bought, which the player already owns by then (ask for less, or add what is missing)
    ");
}

#[test]
fn what_earlier_quests_and_groups_have_used_up_is_gone() {
    let after = r#"accept_when: [QuestComplete("first")]"#;
    let chains = [
        [
            quest("first", "Purchases 2", ""),
            quest("q", "Purchases 1", after),
        ],
        [
            quest("first", "CoinsEarned 6", ""),
            quest("q", "CoinsEarned 6", after),
        ],
        [
            quest("first", "Pushes 1", r#"rewards: [Item("desk")]"#),
            quest("q", r#"PurchaseOf("desk") 1"#, after),
        ],
        [
            quest("first", "Pushes 1", ""),
            quest("q", "CoinsEarned 6", "accept_when: [CoinsHeld(6)]"),
        ],
        [
            quest("first", "Pushes 1", ""),
            quest("q", r#"ClearsOf("a") 1 | CoinsEarned 1"#, ""),
        ],
        [
            quest("first", "Pushes 1", ""),
            quest(
                "q",
                r#"PurchaseOf("desk") 1 + PurchaseOf("lamp") 1 | Purchases 1"#,
                "",
            ),
        ],
    ];
    for quests in chains {
        let found = findings(&[("quests.ron", &list(&quests))]);
        assert!(
            found.lines().count() == 1 && found.contains("`q` can never be finished"),
            "{}{found}",
            quests[1]
        );
    }
}

#[test]
fn what_must_be_bought_is_priced_together_gift_or_not() {
    let items = list(&[item("desk", "price: 6"), item("lamp", "price: 6")]);
    let quests = list(&[
        quest("gift", "Pushes 1", r#"rewards: [Item("lamp")]"#),
        quest("q", r#"PurchaseOf("desk") 1 + PurchaseOf("lamp") 1"#, ""),
    ]);
    assert!(
        findings(&[("furniture.ron", &items), ("quests.ron", &quests)])
            .contains("needs 12 coins spent by then; a player gets 10 in all")
    );
}
