use playbench_sim::Session;
use playbench_testing::{Play, assert_replays_tick_for_tick, project_of};

use super::*;
use crate::testing::sample;

const EMPTY: &str = "/0,0,0,0/0,0,0,0/0,0,0,0";

fn with(board: &str, tiles: usize) -> Project {
    let tiles = "\"#000\",".repeat(tiles);
    project_of::<Twenty48>(&[(
        "settings.ron",
        &format!(
            "(id: \"a\", board: {board}, starting_tiles: 64, fours: (early: 0, early_until: 0, late: 1), tiles: [{tiles}])"
        ),
    )])
}

#[test]
fn a_merge_scores_the_new_tile_and_only_a_move_that_changes_something_spawns() {
    let mut play = Play::<Twenty48>::on(&sample(), 1);
    assert_eq!(play.game.board.tiles().count(), 2);
    assert_eq!(
        play.apply(&format!("board 2,4,0,0{EMPTY}, left, up")),
        [Event::Started]
    );
    play.apply(&format!("board 1024,1024,2048,2048{EMPTY}, left"));
    assert_eq!(
        (
            play.game.board.tiles().count(),
            play.game.score,
            play.get("over")
        ),
        (3, 2048 + 4096, json!(false))
    );
    play.apply("restart");
    assert_eq!(
        (play.game.score, play.game.saved(&play.content).best),
        (0, 6144)
    );
}

#[test]
fn it_ends_on_a_full_board_that_nothing_can_change() {
    let mut play = Play::<Twenty48>::on(&with("(width: 2, height: 2)", 3), 1);
    for (board, is_over) in [
        ("2,4/4,2", true),
        ("2,2/4,8", false),
        ("8,8/2,4", true),
        ("0,0/0,0", false),
    ] {
        play.apply(&format!("board {board}"));
        assert_eq!(play.get("over"), is_over, "{board}");
    }
    assert_eq!(play.apply("board 0,4/8,8, left").last(), Some(&Event::Over));
    for (rows, reason) in [
        (vec![vec![3, 0]; 2], "3 is no tile"),
        (vec![vec![16, 0]; 2], "up to 8"),
        (vec![vec![2]], "2 rows of 2"),
    ] {
        assert!(
            play.game
                .apply(&play.content, &Input::Board(rows))
                .unwrap_err()
                .to_string()
                .contains(reason)
        );
    }
}

#[test]
fn new_tiles_follow_the_odds_for_the_score_before_the_move_and_fall_anywhere() {
    const SEEDS: u64 = 6000;
    let settings = Twenty48::load(&sample()).unwrap();
    for (score, chance) in [(800, 0.125), (801, 0.25)] {
        let (mut fours, mut by_cell) = (0, [[0; 4]; 4]);
        for seed in 0..SEEDS {
            let mut play = Play {
                game: Twenty48::start(&settings, &Start { at: None, seed }, None).unwrap(),
                content: settings.clone(),
            };
            play.game.score = score;
            let Some(&Event::Spawned([x, y])) =
                play.apply(&format!("board 8,8,0,0{EMPTY}, left")).last()
            else {
                panic!()
            };
            fours += u32::from(play.game.board.get([x, y]) == 2);
            by_cell[y][x] += 1;
        }
        assert!(
            (f64::from(fours) / SEEDS as f64 - chance).abs() < 0.02,
            "{fours} fours at {score}"
        );
        assert!(
            by_cell.as_flattened()[1..]
                .iter()
                .all(|count| (330..470).contains(count)),
            "{by_cell:?}"
        );
    }
}

#[test]
fn a_new_size_waits_for_the_next_game_and_says_so() {
    let mut play = Play::<Twenty48>::on(&sample(), 1);
    let before = play.get("board");
    assert_eq!(
        play.reload(&with("(width: 5, height: 3)", 17)),
        ["The new size of the board waits for the next game"]
    );
    assert_eq!(play.get("board"), before);
    play.apply("restart");
    assert_eq!(play.get("board"), json!(vec![[2; 5]; 3]));
}

#[test]
fn the_bot_gets_far_and_ends_at_the_extremes_too() {
    let played = |project: &Project, seed, ticks| {
        let settings = Twenty48::load(project).unwrap();
        let mut session =
            Session::<Twenty48>::start(&settings, &Start { at: None, seed }, None, BotSeats::All)
                .unwrap();
        for _ in 0..ticks {
            session.tick(&settings);
        }
        (
            session
                .state()
                .board
                .tiles()
                .map(|(_, rank)| value_of(rank))
                .max()
                .unwrap(),
            session.state().is_over(&settings),
        )
    };
    let reached: Vec<u64> = (0..6)
        .map(|seed| played(&sample(), seed, 10_000).0)
        .collect();
    assert!(
        reached.iter().filter(|tile| **tile >= 2048).count() >= 4,
        "{reached:?}"
    );
    assert_eq!(
        played(&with("(width: 8, height: 8)", 2), 1, 3000),
        (4, true)
    );
    assert!(played(&with("(width: 2, height: 2)", 30), 1, 3000).1);
}

#[test]
fn a_recording_replays_tick_for_tick() {
    assert_replays_tick_for_tick::<Twenty48>(800);
}

#[test]
fn the_starting_tiles_must_fit_on_the_board() {
    let messages = |board| {
        let findings = Twenty48::check(&with(board, 4), &Memo::default());
        Vec::from_iter(findings.into_iter().map(|finding| finding.message))
    };
    assert_eq!(
        messages("(width: 7, height: 8)"),
        ["`a.starting_tiles` is 64, but play never gets past 56, the cells of the board"]
    );
    assert!(messages("(width: 8, height: 8)").is_empty());
}
