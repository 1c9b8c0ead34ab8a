//! Dropping, merging, the line and reloads, in one box.

use super::*;

#[test]
fn a_drop_stays_between_the_walls_and_the_next_waits_a_second() {
    let mut play = Play::of(&[]);
    play.apply("drop 1e300, step 59, drop 0");
    assert_eq!(play.levels(), [(1, 1)]);
    assert!((play.pieces()[0].motion.x - 2.83).abs() < 0.01);
    play.apply("step 1, drop -9, step 300");
    assert!((play.pieces()[1].motion.x + 2.83).abs() < 0.01);
    assert!(play.game.player.is_at_rest());
}

#[test]
fn a_merge_takes_twenty_ticks_in_which_the_other_is_drawn_in() {
    let mut play = Play::of(&[]);
    play.apply("put grapes -0.7 0, put grapes 0.7 0, step 11");
    let absorbed = play.pieces()[0].absorbing.unwrap();
    assert!(absorbed.motion.x.abs() < 0.05, "{absorbed:?}");
    play.apply("step 9");
    assert_eq!((play.levels(), play.game.player.score), (vec![(1, 3)], 0));
    play.apply("step 1");
    assert_eq!((play.levels(), play.game.player.score), (vec![(1, 4)], 18));
}

#[test]
fn three_that_touch_make_one_merge() {
    let mut play = Play::of(&[]);
    play.apply("put cherry -0.5 0, put cherry 0.5 0, put cherry 0 1.36, step 120");
    assert_eq!(
        (play.levels(), play.game.player.score),
        (vec![(1, 2), (3, 1)], 1)
    );
}

#[test]
fn the_left_one_survives_or_else_the_lower() {
    for (first, second, survivor) in [
        ("-0.5 0", "0.5 0", 1),
        ("0.5 0", "-0.5 0", 2),
        ("0 0", "-0.3 1.45", 2),
        ("1 0", "1 1.5", 1),
        ("1 1.5", "1 0", 2),
    ] {
        let mut play = Play::of(&[]);
        play.apply(&format!("put cherry {first}, put cherry {second}, step 40"));
        assert_eq!(play.levels(), [(survivor, 2)], "{first} and {second}");
    }
}

#[test]
fn a_hit_that_bounces_off_still_merges() {
    for x in ["0", "0.3", "0.6", "0.9"] {
        let mut play = Play::of(&[("physics.bounce", "0.9"), ("physics.gravity", "50.0")]);
        play.apply(&format!("put cherry 0 0, drop {x}, step 60"));
        assert_eq!(play.game.player.score, 1, "{x}");
    }
}

#[test]
fn each_level_scores_its_own_and_two_of_the_top_leave_one() {
    let scores = [1, 6, 18, 40, 75, 126, 196, 288, 405, 550, 726];
    for (fruit, score) in content(&[]).chain.iter().zip(scores) {
        let mut play = Play::of(&[]);
        let id = &fruit.id;
        let radius = fruit.radius;
        play.apply(&format!(
            "put {id} -{radius} 0, put {id} {radius} 0, step 30"
        ));
        assert_eq!(
            (play.levels(), play.game.player.score),
            (vec![(1, 11.min(fruit.level + 1))], score)
        );
    }
}

#[test]
fn a_gap_or_a_draft_in_the_chain_is_stepped_over() {
    let mut play = Play::of(&[("fruits/strawberry.draft", "true"), ("fruits/grapes", "")]);
    play.apply("put cherry -0.5 0, put cherry 0.5 0, step 30");
    assert_eq!(play.levels(), [(1, 4)]);
}

#[test]
fn the_line_warns_and_then_ends_the_game_after_two_seconds_without_a_break() {
    let mut play = Play::of(&[("line_height", "2.5")]);
    play.apply("put cherry -2.8 0, step 5");
    assert!(!play.game.player.is_warned(&play.content));
    play.apply("put kiwi 2.8 0, step 5");
    assert!(
        play.game.player.is_warned(&play.content)
            && play.game.player.ticks_left(&play.content).is_none()
    );
    let events = play.apply("put watermelon -0.4 0, step 119");
    assert_eq!(events, [Event::In(Owner::Player, BoxEvent::ReachedLine)]);

    play.change(&[]);
    play.apply("step 1");
    play.change(&[("line_height", "2.5")]);
    play.apply("step 119");
    assert!(!play.game.is_over());
    assert_eq!(
        play.apply("step 1, drop 0"),
        [Event::In(Owner::Player, BoxEvent::Out), Event::Ended]
    );
}

#[test]
fn with_no_seconds_a_touch_ends_it_but_not_that_of_the_fruit_just_dropped() {
    let mut play = Play::of(&[("line_seconds", "0.0")]);
    play.apply("step 5, drop 0, step 200");
    assert!(!play.game.is_over());
    play.apply("put cherry 2 7.5, step 1");
    assert!(play.game.is_over());

    // It comes to lie across the line at once, and counts when the next appears.
    let mut play = Play::of(&[("line_seconds", "0.0"), ("line_height", "1.0")]);
    play.apply("next kiwi, drop 0, step 59");
    assert!(!play.game.is_over());
    play.apply("step 1");
    assert!(play.game.is_over());

    // It is still falling through the line long after the next has appeared.
    let mut play = Play::of(&[
        ("line_seconds", "0.0"),
        ("drop_seconds", "0.1"),
        ("physics.gravity", "1.0"),
    ]);
    play.apply("drop -2, step 6, drop 2, step 300");
    assert!(!play.game.is_over() && play.pieces().len() == 2);
}

#[test]
fn sizes_change_under_a_full_box_and_nothing_escapes() {
    let content = content(&[]);
    let mut session =
        Session::<FruitMerge>::start(&content, &seeded(3), None, BotSeats::All).unwrap();
    while session.state().player.drops < 20 || !session.state().player.is_warned(&content) {
        session.tick(&content);
    }
    let mut play = Play {
        game: session.state().clone(),
        content,
    };
    let places = |play: &Play| {
        Vec::from_iter(
            play.pieces()
                .iter()
                .map(|piece| (piece.motion.x, piece.motion.y)),
        )
    };
    let before = places(&play);
    let id = play.pieces()[0].fruit.clone();
    let larger = (&*format!("fruits/{id}.radius"), "2.0");
    let notes = play.change(&[larger, ("line_seconds", "10.0")]);
    assert!(notes[0].starts_with("Resized in the box"), "{notes:?}");
    assert_eq!((places(&play), play.pieces()[0].radius), (before, 2.0));
    play.apply("step 180");
    assert_contained(&play.game.player, &play.content);

    play.change(&[("box_width", "3.0"), ("line_seconds", "10.0")]);
    play.apply("step 240");
    assert_contained(&play.game.player, &play.content);
}

#[test]
fn sleeping_fruit_takes_its_new_size_and_material() {
    let mut play = Play::of(&[]);
    play.apply("put kiwi 0 0, step 120");
    assert!(play.game.player.is_at_rest());
    play.change(&[("fruits/kiwi.radius", "0.3")]);
    play.apply("step 120");
    assert!((play.pieces()[0].motion.y - 0.3).abs() < 0.02);

    let height_after_bounce = |bounce| {
        let mut play = Play::of(&[]);
        play.apply("drop 0, step 10");
        play.change(&[("physics.bounce", bounce)]);
        play.apply("step 90");
        play.pieces()[0].motion.y
    };
    assert!(height_after_bounce("0.0") < 0.6 && height_after_bounce("0.9") > 4.0);
}

#[test]
fn a_renamed_fruit_stays_and_a_deleted_one_goes() {
    let mut play = Play::of(&[]);
    play.apply("put cherry -2 0, put kiwi 2 0, next kiwi, step 5");
    let renamed = [
        ("fruits/cherry.was", r#"["cherry"]"#),
        ("fruits/cherry.id", r#""berry""#),
        ("fruits/kiwi", ""),
    ];
    assert_eq!(
        play.change(&renamed),
        ["Taken out of the box, their kind being gone: 1 fruit"]
    );
    play.apply("drop 0, step 5");
    assert!(
        play.pieces()
            .iter()
            .map(|piece| &piece.fruit)
            .eq(["berry", "berry"])
    );
}

#[test]
fn fruit_is_not_put_in_the_middle_of_another() {
    let mut play = Play::of(&[]);
    play.apply("put kiwi 0 0, put cherry 0.5 1");
    assert_eq!(play.levels(), [(1, 5)]);
}
