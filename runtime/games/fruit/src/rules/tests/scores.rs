//! The ranking, and who wins versus.

use super::*;

/// Plays a game of single play in which two of this fruit merge.
fn score_with(play: &mut Play, id: &str) {
    let radius = play.content.fruit(id).unwrap().radius;
    play.apply(&format!(
        "single, put {id} -{radius} 0, put {id} {radius} 0, step 30, leave"
    ));
}

fn table(game: &FruitMerge) -> Vec<(&str, u64)> {
    Vec::from_iter(
        game.ranking
            .best(u8::MAX)
            .iter()
            .map(|entry| (entry.name.as_str(), entry.score)),
    )
}

#[test]
fn the_three_best_are_kept_and_only_they_are_asked_for_a_name() {
    let mut play = Play::of(&[]);
    play.apply("leave");
    assert!(play.game.is_over() && !play.game.is_name_wanted());
    for (id, name, gets_in) in [
        ("grapes", "Ann", true),
        ("cherry", "Bo", true),
        ("grapes", "민지", true),
        ("cherry", "Dee", false),
        ("kiwi", "Eve of the long name", true),
    ] {
        score_with(&mut play, id);
        assert_eq!(play.game.is_name_wanted(), gets_in, "{name}");
        play.apply(&format!("name {name}, name Again"));
    }
    assert_eq!(
        table(&play.game),
        [("Eve of the l", 75), ("Ann", 18), ("민지", 18)]
    );
}

#[test]
fn a_score_is_saved_before_it_is_named_and_an_edited_save_is_put_in_order() {
    let mut play = Play::of(&[]);
    score_with(&mut play, "grapes");
    let mut saved = json!(play.game.saved(&play.content));
    assert_eq!(saved, json!({"ranking": [{"name": "", "score": 18}]}));
    saved["ranking"]
        .as_array_mut()
        .unwrap()
        .push(json!({"name": " a\nb ", "score": u64::MAX}));
    let game = FruitMerge::start(
        &play.content,
        &Start::default(),
        serde_json::from_value(saved).ok(),
    )
    .unwrap();
    assert_eq!(table(&game), [("ab", u64::MAX), ("", 18)]);
}

/// Versus under a line so low that a second fruit on the first ends a box.
fn versus() -> Play {
    let mut play = Play::of(&[("line_height", "1.1"), ("line_seconds", "0.5")]);
    play.apply("versus");
    play
}

const PLAYER_GOES_OUT: &str = "put kiwi 2.4 0, step 60";
const RIVAL_SCORES_AND_GOES_OUT: &str = "rival 0, step 60, rival 0, step 180";

#[test]
fn a_player_who_is_out_waits_and_then_the_higher_score_wins() {
    for (players_merge, verdict) in [
        ("step 1", VersusResult::Lost),
        ("put cherry -2.5 0, put cherry -1.5 0", VersusResult::Draw),
        ("put grapes -2.4 0, put grapes -1 0", VersusResult::Won),
    ] {
        let mut play = versus();
        play.apply(&format!("{players_merge}, {PLAYER_GOES_OUT}"));
        assert!(
            play.game.player.is_out && !play.game.is_over() && play.game.versus_result().is_none()
        );
        assert_eq!(play.apply("drop 0"), []);
        assert_eq!(
            play.apply(RIVAL_SCORES_AND_GOES_OUT).last(),
            Some(&Event::Ended)
        );
        assert_eq!(play.apply("leave"), []);
        assert_eq!(play.game.versus_result(), Some(verdict));
        assert!(!play.game.is_name_wanted() && table(&play.game).is_empty());
    }
}

#[test]
fn leaving_loses_whatever_the_score() {
    let mut play = versus();
    play.apply("put grapes -2.4 0, put grapes -1 0, step 25, leave");
    assert_eq!(
        (play.game.player.score, play.game.versus_result()),
        (18, Some(VersusResult::Lost))
    );
    play.apply("restart");
    assert!(play.game.mode() == Mode::Versus && !play.game.is_over());
}
