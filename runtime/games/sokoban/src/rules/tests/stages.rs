use proptest::prelude::*;
use serde_json::json;

use super::*;

#[test]
fn a_move_checks_two_cells() {
    for blocked in ["@#$.", "@_$.", "$.@", "@$#.", "@$_.", ".@$", "@$$.."] {
        let mut play = TestGame::on(blocked);
        let before = play.game.clone();
        assert_eq!(
            play.apply("right"),
            [Event::Blocked(Direction::Right)],
            "{blocked}"
        );
        assert_eq!(play.apply("up"), [Event::Blocked(Direction::Up)]);
        assert_eq!(play.game, before);
    }
    let mut play = TestGame::on("@ $ .");
    play.apply("right, right");
    assert_eq!(
        (
            play.positions(),
            play.game.attempt.moves,
            play.game.attempt.pushes
        ),
        (([2, 0], vec![[3, 0]]), 2, 1)
    );
}

#[test]
fn the_first_clear_pays_and_unlocks_the_next_stage() {
    let mut play = TestGame::of(&[
        ("stages/s2.csv", "@$.."),
        ("stages/s10.csv", "@$."),
        ("stages/s10.ron", "(reward: 25)"),
        ("stages/s11.csv", "@$."),
    ]);
    let unlocked = |play: &TestGame| {
        [0, 1, 2].map(|index| play.game.progress.is_unlocked(&play.content, index))
    };
    assert_eq!(unlocked(&play), [true, false, false]);
    assert_eq!(
        play.apply("right")[1],
        Event::Cleared { paid: 10, stars: 3 }
    );
    assert_eq!(
        (
            unlocked(&play),
            play.content
                .stage_after("s2")
                .map(|stage| stage.id.as_str())
        ),
        ([true, true, false], Some("s10"))
    );
    assert_eq!(play.apply("right"), [Event::Blocked(Direction::Right)]);
    play.apply("undo, redo, restart, right, stage s10, right");
    assert_eq!(play.game.progress.coins, 35);
}

#[test]
fn stars_compare_pushes_with_par() {
    let play = TestGame::of(&[("stages/a.csv", "@$."), ("stages/a.ron", "(par: 10)")]);
    assert_eq!(
        [10, 11, 15, 16].map(|pushes| play.content.stars(&play.content.stages[0], pushes)),
        [3, 2, 2, 1]
    );
}

#[test]
fn a_draft_can_be_tried_but_is_no_part_of_the_progression() {
    let mut play = TestGame::of(&[
        ("stages/a.csv", "@$."),
        ("stages/a.ron", "(draft: true, order: 1)"),
        ("stages/b.csv", "@$."),
    ]);
    assert_eq!(
        (play.game.stage.as_str(), play.content.progression().len()),
        ("b", 1)
    );
    assert_eq!(
        play.apply("stage a, right")[1],
        Event::Cleared { paid: 0, stars: 3 }
    );
    assert_eq!(play.apply("buy idea"), [Event::NotBought(Offer::NotInShop)]);
}

#[test]
fn an_item_is_bought_once_with_enough_coins_and_in_its_turn() {
    let mut play = TestGame::on("@$.");
    assert_eq!(
        play.apply("coins 7, buy desk"),
        [Event::NotBought(Offer::Short(1))]
    );
    assert_eq!(
        play.apply("buy lamp"),
        [Event::NotBought(Offer::Needs("desk".to_owned()))]
    );
    assert_eq!(
        play.apply("coins 20, buy desk, buy desk"),
        [Event::NotBought(Offer::SoldOut)]
    );
    assert_eq!(play.apply("buy lamp"), [Event::Bought("lamp".to_owned())]);
    assert_eq!(play.game.progress.coins, 10);
}

#[test]
fn a_changed_grid_keeps_what_still_fits() {
    let changes = [
        ("@ $  ./#     ", [2, 0], [3, 0], "stay where"),
        ("@   $./      ", [2, 0], [4, 0], "parcels go back"),
        ("@ $  ./      /$.    ", [0, 0], [2, 0], "restarts"),
        ("@ #$ ./      ", [0, 0], [3, 0], "restarts"),
    ];
    for (changed, player, first_box, note) in changes {
        let mut play = TestGame::on("@ $  ./      ");
        play.apply("right, right");
        assert!(
            play.reload(&[("stages/a.csv", changed)])[0].contains(note),
            "{changed}"
        );
        assert_eq!(
            (play.positions().0, play.positions().1[0]),
            (player, first_box),
            "{changed}"
        );
    }
    let mut play = TestGame::on("@$   .");
    play.apply("right, right");
    play.reload(&[("stages/a.csv", "@$ # .")]);
    assert_eq!(play.positions(), ([2, 0], vec![[1, 0]]));
}

#[test]
fn undo_does_not_walk_into_a_new_wall_and_a_changed_grid_gives_no_solution() {
    let mut play = TestGame::on("@  $.");
    play.apply("right, right, right");
    assert_eq!(
        play.game
            .attempt
            .solution(play.game.level(&play.content))
            .as_deref(),
        Some("rrR")
    );
    play.apply("undo");
    play.reload(&[("stages/a.csv", "@# $.")]);
    assert_eq!(play.apply("undo"), []);
    play.apply("right");
    assert!(
        play.game.is_solved(&play.content)
            && play
                .game
                .attempt
                .solution(play.game.level(&play.content))
                .is_none()
    );
}

#[test]
fn a_reload_follows_renames_and_never_alters_progress() {
    let mut play = TestGame::on("@$ .");
    play.apply("right, right, buy desk, restart, right");
    let progress = play.game.progress.clone();
    let furniture = r#"[(id: "table", name: {}, art: "📚", price: 8, was: ["desk"])]"#;
    assert_eq!(
        play.reload(&[
            ("stages/b.csv", "@$ ."),
            ("stages/b.ron", r#"(was: ["a"])"#),
            ("furniture.ron", furniture)
        ]),
        [""; 0]
    );
    assert_eq!(
        (play.game.stage.as_str(), play.game.attempt.moves),
        ("b", 1)
    );
    assert_eq!(play.game.report(&play.content)["owned"], json!(["table"]));
    assert_eq!(
        play.reload(&[("stages/c.csv", "@*")]),
        ["The stage b is gone, so c starts"]
    );
    assert_eq!(play.game.progress, progress);
}

#[test]
fn a_click_walks_the_shortest_way_and_pushes_nothing() {
    let play = TestGame::on("@$ ./   #");
    let walk = |target| {
        play.game
            .attempt
            .walk_to(play.game.level(&play.content), target)
            .map(|walk| walk.into_iter().map(Direction::letter).collect::<String>())
    };
    assert_eq!(
        [
            walk([2, 0]).as_deref(),
            walk([0, 0]).as_deref(),
            walk([1, 0]).as_deref(),
            walk([3, 1]).as_deref()
        ],
        [Some("drru"), Some(""), None, None]
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(64) })]

    #[test]
    fn undo_and_redo_retrace_any_play(commands in prop::collection::vec(prop::sample::select(&["left", "right", "up", "down"][..]), 1..60)) {
        let mut play = TestGame::on("     / $$ #/ @$  /  #../    .");
        let start = play.positions();
        play.apply(&commands.join(", "));
        let end = play.game.clone();
        play.apply(&vec!["undo"; commands.len()].join(", "));
        prop_assert_eq!((play.positions(), play.game.attempt.moves, play.game.attempt.pushes), (start, 0, 0));
        play.apply(&vec!["redo"; commands.len()].join(", "));
        prop_assert_eq!(play.game.hash(), end.hash());
    }
}

#[test]
fn a_clear_that_a_reload_brings_about_is_paid_with_the_next_input() {
    let mut play = TestGame::on("@$ .");
    play.apply("right");
    play.reload(&[("stages/a.csv", "@$..")]);
    assert_eq!(play.game.progress.coins, 0);
    assert_eq!(play.apply("left")[0], Event::Cleared { paid: 10, stars: 3 });
}
