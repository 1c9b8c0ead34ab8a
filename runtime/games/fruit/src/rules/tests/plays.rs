//! Whole games: chance, the bot, extreme content, clones and recordings.

use playbench_sim::Recording;

use super::*;

/// The levels that a box is given after its first two, having made `highest`.
fn draws(fruit_box: &FruitBox, content: &Content, highest: u8, count: usize) -> Vec<u8> {
    let mut fruit_box = fruit_box.clone();
    fruit_box.highest = highest;
    let draw = |_| {
        fruit_box.drop_at(content, 0.0).unwrap();
        // An empty box keeps this quick, and the line out of it.
        fruit_box.pile = Pile::new(content);
        while !fruit_box.is_ready() {
            fruit_box.tick(content);
        }
        fruit_box.coming(content)[1].level
    };
    (0..count).map(draw).collect()
}

#[test]
fn the_next_fruit_is_drawn_evenly_from_below_the_highest_up_to_the_cap() {
    let content = content(&[("drop_seconds", "0.1")]);
    for (highest, choices) in [(1, 1), (2, 1), (4, 3), (6, 5), (11, 5)] {
        let mut counts = [0_usize; 11];
        for seed in 0..500 {
            for level in draws(&FruitBox::new(&content, seed), &content, highest, 4) {
                counts[usize::from(level) - 1] += 1;
            }
        }
        let (given, never) = counts.split_at(choices);
        assert!(
            given
                .iter()
                .all(|count| count.abs_diff(2000 / choices) < 70),
            "{counts:?}"
        );
        assert!(never.iter().all(|&count| count == 0), "{counts:?}");
    }
}

#[test]
fn both_boxes_of_versus_get_the_same_fruit_and_the_next_game_other_fruit() {
    let mut play = Play::of(&[("drop_seconds", "0.1")]);
    let mut fruit_after = |command| {
        play.apply(command);
        [Owner::Player, Owner::Rival]
            .map(|owner| draws(play.game.fruit_box(owner).unwrap(), &play.content, 11, 20))
    };
    let [player, rival] = fruit_after("versus");
    let [again, _] = fruit_after("restart");
    assert_eq!(player, rival);
    assert_ne!(player, again);
}

#[test]
fn the_bot_aims_for_a_matching_fruit() {
    let mut play = Play::of(&[]);
    play.apply("put kiwi -2 0, put grapes 0 0, put cherry 2 0, step 5");
    for (id, x) in [("kiwi", -2.0), ("grapes", 0.0), ("cherry", 2.0)] {
        play.apply(&format!("next {id}"));
        assert!(
            (bot_aim(&play.content, &play.game.player) - x).abs() < 0.01,
            "{id}"
        );
    }
}

#[test]
fn no_fruit_escapes_in_whole_bot_games() {
    // The last box is so large that its game takes many minutes.
    let large = [("box_width", "11.0"), ("line_height", "11.0")];
    for (seed, changes) in [(1, &[][..]), (2, &[]), (3, &[]), (4, &large)] {
        let content = content(changes);
        let mut session =
            Session::<FruitMerge>::start(&content, &seeded(seed), None, BotSeats::All).unwrap();
        while !session.state().is_over() {
            session.tick(&content);
            assert_contained(&session.state().player, &content);
            assert!(
                session.state().tick < 200_000,
                "the game of seed {seed} does not end"
            );
        }
        session.tick(&content);
        let best = &session.state().ranking.best(1)[0];
        assert!(best.score > 1000 && best.name.as_str() == "Bot", "{best:?}");
    }
}

#[test]
fn a_heap_that_is_left_alone_comes_to_rest() {
    let content = content(&[]);
    for seed in 0..12 {
        let mut session =
            Session::<FruitMerge>::start(&content, &seeded(seed), None, BotSeats::All).unwrap();
        for _ in 0..3600 {
            session.tick(&content);
        }
        let mut game = session.state().clone();
        for _ in 0..600 {
            game.tick(&content);
        }
        assert!(!game.is_over() && game.player.is_at_rest(), "seed {seed}");
    }
}

#[test]
fn numbers_at_their_extremes_give_no_panic_and_no_stray_fruit() {
    let bounds = [
        ("box_width", ["1.0", "20.0"]),
        ("line_height", ["1.0", "20.0"]),
        ("line_seconds", ["0.0", "10.0"]),
        ("warning_distance", ["0.0", "20.0"]),
        ("drop_cap", ["1", "32"]),
        ("drop_seconds", ["0.1", "10.0"]),
        ("merge_ticks", ["1", "300"]),
        ("ranking_places", ["1", "10"]),
        ("physics.gravity", ["1.0", "50.0"]),
        ("physics.friction", ["0.0", "2.0"]),
        ("physics.bounce", ["0.0", "0.9"]),
        ("physics.rolling_drag", ["0.0", "20.0"]),
        ("bot.think_seconds", ["0.0", "10.0"]),
        ("bot.aim_error", ["0.0", "20.0"]),
        ("fruits/cherry.radius", ["0.2", "10.0"]),
        ("fruits/strawberry.radius", ["0.2", "10.0"]),
        ("fruits/grapes.radius", ["0.2", "10.0"]),
        ("fruits/cherry.score", ["0", "1000000"]),
        ("fruits/watermelon.level", ["1", "32"]),
    ];
    let mut random = Random::new(7, 0);
    for round in 0..40 {
        let mut changes = bounds
            .map(|(place, ends)| (place, ends[usize::from(random.chance(0.5))]))
            .to_vec();
        // A slow bot would leave most of these boxes nearly empty.
        changes.extend(
            [("drop_seconds", "0.1"), ("bot.think_seconds", "0.0")]
                .iter()
                .filter(|_| round % 4 > 0),
        );
        let content = content(&changes);
        let mut session =
            Session::<FruitMerge>::start(&content, &seeded(round), None, BotSeats::All).unwrap();
        for _ in 0..700 {
            session.tick(&content);
            for piece in session.state().player.pile.pieces() {
                let Motion { x, y, spin, .. } = piece.motion;
                let is_inside = x.abs() <= content.half_width() && (0.0..1e4).contains(&y);
                assert!(is_inside && spin.is_finite(), "{piece:?} with {changes:?}");
            }
        }
        assert!(session.state().player.drops > 0);
    }
}

#[test]
fn numbers_past_their_extremes_are_refused_by_the_schema() {
    for change in [
        ("box_width", "0.0"),
        ("line_seconds", "-1.0"),
        ("drop_seconds", "0.0"),
        ("merge_ticks", "0"),
        ("physics.bounce", "1.5"),
        ("physics.gravity", "1e30"),
        ("fruits/cherry.radius", "0.0"),
        ("fruits/cherry.level", "0"),
    ] {
        let refusal = changed(&[change]).err().unwrap().to_string();
        assert!(refusal.contains("the allowed range"), "{refusal}");
    }
}

#[test]
fn a_clone_goes_on_to_the_same_hash() {
    let content = content(&[]);
    let mut session =
        Session::<FruitMerge>::start(&content, &seeded(5), None, BotSeats::All).unwrap();
    let mut renewed = session.clone();
    for tick in 0..4000 {
        if tick % 37 == 0 {
            renewed = renewed.clone();
        }
        assert_eq!(renewed.tick(&content), session.tick(&content));
    }
    assert!(session.state().player.score > 0);
    assert_eq!(renewed.state().hash(), session.state().hash());
}

#[test]
fn the_hash_covers_where_fruit_is_and_how_fast_it_goes() {
    let hash_after = |commands| {
        let mut play = Play::of(&[]);
        play.apply(commands);
        assert!(
            json!(play.game)["player"]["pile"]["pieces"][0]["motion"]["velocity"][1]
                .as_f64()
                .unwrap()
                < 0.0
        );
        play.game.hash()
    };
    assert_ne!(
        hash_after("drop 0, step 1"),
        hash_after("drop 0.001, step 1")
    );
}

#[test]
fn a_recording_of_versus_replays_to_the_same_hash_at_every_tick() {
    let project = project(&[]);
    let content = content(&[]);
    let mut session =
        Session::<FruitMerge>::record(&project, &content, &seeded(9), None, BotSeats::Opponents)
            .unwrap();
    session
        .apply(&content, &Input::Begin(Mode::Versus))
        .unwrap();
    let mut random = Random::new(1, 0);
    let play_tick = |_| {
        if random.chance(0.05) {
            session
                .apply(
                    &content,
                    &Input::Drop(Owner::Player, random.fraction() * 7.0 - 3.5),
                )
                .unwrap();
        }
        session.tick(&content);
        session.state().hash()
    };
    let hashes: Vec<u64> = (0..1800).map(play_tick).collect();
    let recording =
        Recording::from_bytes(&session.recording(&content).unwrap().to_bytes()).unwrap();
    let mut replay = Session::<FruitMerge>::replay(&content, &recording).unwrap();
    for (tick, hash) in hashes.into_iter().enumerate() {
        replay.tick(&content);
        assert_eq!(replay.state().hash(), hash, "at tick {tick}");
    }
    assert!(replay.state().rival.as_ref().unwrap().score > 0);
}

#[test]
fn every_input_is_read_back_and_no_number_that_is_not_finite() {
    for input in [
        Input::Drop(Owner::Player, -1.0 / 3.0),
        Input::Drop(Owner::Rival, 1e-9),
        Input::Begin(Mode::Single),
        Input::Begin(Mode::Versus),
        Input::Restart,
        Input::Leave,
        Input::Name(Name::default()),
        Input::Name(Name::new("\u{1} 김 a\n  long and more")),
        Input::Next("blood orange".to_owned()),
        Input::Put("blood orange".to_owned(), [0.1, 2.0]),
    ] {
        let line = input.to_string();
        let (command, argument) = line.split_once(' ').unwrap_or((&line, ""));
        assert_eq!(FruitMerge::parse(command, argument), Some(input));
    }
    for argument in ["", "NaN", "inf", "-1e999", "left", "1 2"] {
        assert_eq!(FruitMerge::parse("drop", argument), None);
    }
    let Play { content, mut game } = Play::of(&[]);
    assert!(
        game.apply(&content, &Input::Drop(Owner::Player, f64::NAN))
            .is_err()
    );
}

#[test]
fn fruit_that_is_dropped_in_one_place_builds_no_tower() {
    let mut play = Play::of(&[]);
    play.apply(&["drop 0, step 90"; 25].join(", "));
    assert!(!play.game.is_over() && play.pieces().iter().any(|piece| piece.motion.x.abs() > 1.0));
}
