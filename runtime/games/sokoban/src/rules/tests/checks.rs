use insta::assert_snapshot;

use super::quests::quest;
use super::*;

const GOOD: (&str, &str) = ("stages/a.csv", "######/#@$ .#/######");

fn findings(files: &[(&str, &str)]) -> String {
    let findings =
        crate::testing::games().check(&project(&[&[GOOD], files].concat()), &Memo::default());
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
fn findings_of_a_stage() {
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

fn hard_stage() -> String {
    let rows = |top: &str, row: &str| format!("{top}/{}/{top}", vec![row; 40].join("/"));
    rows(
        &"#".repeat(64),
        &format!("# {} {} #", "$ ".repeat(20), ".".repeat(19)),
    )
    .replacen("# $", "#@$", 1)
    .replace(". #", "..#")
}

#[test]
fn a_stage_too_hard_to_search_needs_its_solution_stored() {
    let hard = hard_stage();
    assert_snapshot!(findings(&[("stages/hard.csv", &hard)]), @r"warning[undecided] sokoban/stages/hard.csv:1:1: no solution was found in 1000000 positions, and there may be none (play the stage in the editor, and store your solution)");
}

#[test]
fn findings_of_furniture() {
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
fn findings_of_quests() {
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
    error[quest-cannot-finish] sokoban/quests.ron:8:59: `own_reward` can never be finished: it needs 11 coins; at most 10 can be earned before it (ask for less, or add what is missing)
    error[quest-cannot-finish] sokoban/quests.ron:10:99: `twice` can never be finished: it needs 12 coins, with its earlier groups; at most 10 can be earned before it (ask for less, or add what is missing)
    error[quest-cannot-finish] sokoban/quests.ron:11:54: `spree` can never be finished: it needs 3 items; at most 2 can be owned before it (ask for less, or add what is missing)
    error[quest-cannot-finish] sokoban/quests.ron:12:54: `again` can never be finished: it needs `desk` bought 2 times; an item is bought once (ask for less, or add what is missing)
    ");
}

fn with_shop(items: &[String], quests: &[String]) -> String {
    findings(&[
        ("furniture.ron", &list(items)),
        ("quests.ron", &list(quests)),
    ])
}

#[test]
fn what_must_be_bought_is_priced_together() {
    let items = [
        item("desk", "price: 4"),
        item("lamp", r#"price: 4, requires: ["desk"]"#),
        item("sofa", r#"price: 4, requires: ["desk"]"#),
        item("rug", r#"price: 0, requires: ["lamp", "sofa"]"#),
    ];
    let quests = [quest(
        "q",
        r#"PurchaseOf("lamp") 1 | PurchaseOf("sofa") 1"#,
        "",
    )];
    assert_snapshot!(with_shop(&items, &quests), @r"
    error[unaffordable] sokoban/furniture.ron:5:40: `rug` can never be afforded: it costs 12 coins with the items that it requires, and a player gets 10 in all (lower the price, or raise the rewards)
    error[quest-cannot-finish] sokoban/quests.ron:2:41: `q` can never be finished: the items that it needs cost 12 coins together, and a player gets 10 in all (ask for less, or raise the rewards)
    ");
}

#[test]
fn spending_can_strand_a_quest() {
    let items = [
        item("desk", "price: 4"),
        item("lamp", "price: 5"),
        item("sofa", "price: 9"),
    ];
    let quests = [
        quest("held", "Pushes 1", "accept_when: [CoinsHeld(2)]"),
        quest(
            "after",
            "Pushes 1",
            r#"accept_when: [QuestComplete("held")]"#,
        ),
        quest("named", r#"PurchaseOf("desk") 1"#, ""),
        quest("two", "Purchases 2", ""),
        quest("one", "Purchases 1", ""),
    ];
    assert_snapshot!(with_shop(&items, &quests), @r"
    warning[shop-too-dear] sokoban/furniture.ron:4:41: a player cannot buy everything: the shop costs 18 coins, and a player gets 10 in all (lower prices, such as this highest one, or raise the rewards)
    error[stranded-quest] sokoban/quests.ron:2:102: an order of play strands `held`: it needs 2 coins held, and a player who spends on other things first ends with 1 item and 1 coin (ask for less, or lower prices and raise rewards until the whole shop leaves enough)
    error[stranded-quest] sokoban/quests.ron:4:54: an order of play strands `named`: it needs `desk`, and a player who spends on other things first ends with 1 item and 1 coin (ask for less, or lower prices and raise rewards until the whole shop leaves enough)
    error[stranded-quest] sokoban/quests.ron:5:52: an order of play strands `two`: it needs 2 items, and a player who spends on other things first ends with 1 item and 1 coin (ask for less, or lower prices and raise rewards until the whole shop leaves enough)
    ");
}

#[test]
fn a_reward_that_can_be_bought_first_wastes_its_price() {
    let items = [item("desk", "price: 6"), item("lamp", "price: 6")];
    let quests = [
        quest("gift", "Pushes 1", r#"rewards: [Item("lamp")]"#),
        quest("q", r#"PurchaseOf("desk") 1"#, ""),
    ];
    let found = with_shop(&items, &quests);
    assert!(
        found.starts_with("error[stranded-quest]") && found.lines().count() == 1,
        "{found}"
    );
}

#[test]
fn a_reward_that_has_to_be_bought_first_is_part_of_the_shops_price() {
    let items = [
        item("desk", "price: 6"),
        item("lamp", r#"price: 6, requires: ["desk"]"#),
    ];
    let quests = [quest(
        "q",
        r#"PurchaseOf("desk") 1"#,
        r#"rewards: [Item("desk")]"#,
    )];
    let found = with_shop(&items, &quests);
    assert!(
        found.starts_with("warning[shop-too-dear]") && found.contains("costs 12 coins"),
        "{found}"
    );
}

#[test]
fn what_cannot_be_bought_before_a_quest_does_not_strand_it() {
    let quests = [quest(
        "q",
        r#"PurchaseOf("desk") 1"#,
        "rewards: [Coins(50)]",
    )];
    for later in ["price: 50", r#"price: 5, requires: ["desk"]"#] {
        assert_eq!(
            with_shop(&[item("desk", "price: 10"), item("lamp", later)], &quests),
            ""
        );
    }
}

#[test]
fn a_quest_that_can_never_be_cancelled() {
    let quests = [
        quest("rich", "Pushes 1", "cancel_when: [CoinsHeld(11)]"),
        quest("own", "Pushes 1", r#"cancel_when: [QuestComplete("own")]"#),
        quest("fine", "Pushes 1", "cancel_when: [CoinsHeld(10)]"),
    ];
    assert_snapshot!(with_shop(&[item("desk", "price: 1")], &quests), @r"
    warning[quest-cannot-cancel] sokoban/quests.ron:2:102: `rich` can never be cancelled: it needs 11 coins held, and a player gets 10 in all (change this condition, or set `can_be_cancelled` to false)
    warning[quest-cannot-cancel] sokoban/quests.ron:3:100: `own` can never be cancelled: it would have to be complete first (change this condition, or set `can_be_cancelled` to false)
    ");
}

#[test]
fn long_chains_are_followed_to_their_ends() {
    const LENGTH: usize = 3000;
    let link = |n: usize, next: usize| {
        item(
            &format!("i{n}"),
            &format!("price: 1, requires: [\"i{next}\"]"),
        )
    };
    let mut items = Vec::from_iter((1..LENGTH).rev().map(|n| link(n, n - 1)));
    let quests = Vec::from_iter((0..LENGTH).map(|n| {
        quest(
            &format!("q{n}"),
            &format!("PurchaseOf(\"i{n}\") 1"),
            "rewards: [Coins(1)]",
        )
    }));
    items.push(item("i0", "price: 1"));
    assert_eq!(with_shop(&items, &quests), "");
    items[LENGTH - 1] = link(0, LENGTH - 1);
    let found = with_shop(&items, &quests);
    assert!(
        found.lines().count() == 1 && found.contains("`i2993` needs (2992 more) needs `i0`"),
        "{found}"
    );
}

#[test]
fn a_par_must_be_within_reach() {
    // The stored solution takes four pushes, and two are enough.
    let room = (
        "stages/b.csv",
        "#######/#     #/#@$ . #/#     #/#     #/#######",
    );
    let with = |fields: &str| findings(&[room, ("stages/b.ron", &format!("({fields})"))]);
    for fields in ["par: 2", "par: 9", r#"par: 2, solution: "urDldRRdrU""#] {
        assert_eq!(with(fields), "");
    }
    assert_snapshot!(with("par: 1"), @"error[par-too-low] sokoban/stages/b.ron:2:7: no clear earns three stars: the par is 1, and the fewest pushes are 2 (make it 2 or more)");
}

#[test]
fn the_par_of_a_stage_too_hard_to_search_is_judged_by_a_bound() {
    let hard = hard_stage();
    let found = findings(&[("stages/hard.csv", &hard), ("stages/hard.ron", "(par: 3)")]);
    assert!(
        found.contains("the par is 3, and the fewest pushes are at least"),
        "{found}"
    );
}

#[test]
fn two_stars_must_be_within_reach() {
    let with = |percent: u32| {
        let settings = format!("(id: \"settings\", two_stars_percent: {percent})");
        findings(&[("stages/a.ron", "(par: 10)"), ("settings.ron", &settings)])
    };
    assert_eq!(with(110), "");
    assert!(with(109).starts_with("warning[no-two-stars] sokoban/settings.ron:2:"));
}
