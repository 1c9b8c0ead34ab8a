use super::*;
use crate::defense::Defense;
use crate::duel::Duel;
use crate::fruit::FruitMerge;
use crate::sokoban::Sokoban;
use crate::testing::{sample, try_changing};
use crate::twenty48::Twenty48;
use crate::{Direction, Seats, Session, TICKS_PER_SECOND, twenty48};

const ALL_THE_WAY: usize = usize::MAX;

fn bots<G: Game>(content: &G::Content) -> Session<G> {
    Session::rewindable(content, &Start { at: None, seed: 7 }, None, Seats::All).unwrap()
}

fn step_of<G: Game>(session: &Session<G>) -> usize {
    session.position().unwrap().at
}

fn play_to_the_present<G: Game>(session: &mut Session<G>, content: &G::Content) {
    while session.is_rewound() {
        session.tick(content);
    }
}

fn assert_rewinds<G: Game>() {
    let content = G::load(&sample()).unwrap();
    let mut session = bots::<G>(&content);
    let seen = Vec::from_iter((0..1500).map(|_| {
        session.tick(&content);
        (step_of(&session), session.state().hash())
    }));
    let mut untouched = session.clone();
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..30 {
        let (step, hash) = seen[random.usize(..seen.len())];
        // A little at a time, as a window does it.
        while step_of(&session) != step {
            session.seek(step, 50);
        }
        assert_eq!(session.state().hash(), hash);
    }
    for from in [0, 700] {
        session.seek(seen[from].0, ALL_THE_WAY);
        for (step, hash) in &seen[from + 1..] {
            session.tick(&content);
            assert_eq!((step_of(&session), session.state().hash()), (*step, *hash));
        }
    }
    // The bots go on as if nothing had happened.
    for _ in 0..200 {
        session.tick(&content);
        untouched.tick(&content);
    }
    assert_eq!(
        (session.state().hash(), session.endings()),
        (untouched.state().hash(), untouched.endings())
    );
}

#[test]
fn rewinding_and_replaying_reaches_the_same_hashes_in_each_game() {
    assert_rewinds::<Sokoban>();
    assert_rewinds::<Twenty48>();
    assert_rewinds::<Defense>();
    assert_rewinds::<Duel>();
    assert_rewinds::<FruitMerge>();
}

#[test]
fn hours_of_play_keep_a_bounded_number_of_steps_and_copies() {
    const HOUR: usize = 60 * 60 * TICKS_PER_SECOND as usize;
    let (content, start) = (Twenty48::load(&sample()).unwrap(), Start::default());
    let mut now = Moment::<Twenty48>::start(&content, &start, None).unwrap();
    let (mut timeline, mut hashes) = (Timeline::new(start, None, &now, &content), Vec::new());
    for tick in 0..4 * HOUR {
        let input = if tick % 1000 == 0 {
            twenty48::Input::Restart
        } else {
            twenty48::Input::Slide(Direction::ALL[tick % 4])
        };
        for step in [Step::Input(input), Step::Tick] {
            now.take(&content, &step).unwrap();
            timeline.push(step, &now);
        }
        hashes.extend((tick % 10_000 == 0).then(|| (timeline.at, now.state.hash())));
        assert!(timeline.steps.len() < MOST_STEPS && timeline.marks.len() <= MOST_MARKS);
        assert!(tick > HOUR || timeline.first() == 0, "a whole hour is kept");
    }
    assert!(timeline.first() > 0 && timeline.steps_so_far().is_none());
    assert!(timeline.steps.capacity() * size_of::<Step<twenty48::Input>>() < 64 << 20);
    let gaps = timeline
        .marks
        .iter()
        .zip(timeline.marks.iter().skip(1))
        .map(|(a, b)| b.at - a.at);
    assert!(
        gaps.max().unwrap() < 4 * MOST_STEPS / MOST_MARKS,
        "no step is far from a copy"
    );
    hashes.retain(|(step, _)| *step >= timeline.first());
    assert!(hashes.len() > 40);
    for (step, hash) in hashes {
        assert_eq!(timeline.seek(step, ALL_THE_WAY).state.hash(), hash);
    }
}

#[test]
fn the_same_inputs_play_forward_on_changed_content_and_the_past_stays_as_it_was() {
    let project = sample();
    let old = Defense::load(&project).unwrap();
    let new =
        Defense::load(&try_changing(&project, &[("monsters/grub.hp", "4000")]).unwrap()).unwrap();
    let mut session = bots::<Defense>(&old);
    let gold_after = |session: &mut Session<Defense>, ticks| {
        (0..ticks).for_each(|_| drop(session.tick(&old)));
        (
            step_of(session),
            session.state().fight.gold,
            session.state().fight.gate,
        )
    };
    let (early, late) = (
        gold_after(&mut session, 650),
        gold_after(&mut session, 1500),
    );
    assert_eq!(late.2, old.settings.gate);
    let inputs = |session: &Session<Defense>, content| {
        serde_json::json!(session.recording_so_far(&project, content))["inputs"].clone()
    };
    let given = inputs(&session, &old);

    // The number is changed first, and the play is wound back after.
    session.reload(&old, &new);
    session.seek(early.0, ALL_THE_WAY);
    assert_eq!(session.state().fight.gold, early.1);
    play_to_the_present(&mut session, &new);
    assert_eq!((step_of(&session), session.state().fight.gate), (late.0, 0));
    assert_eq!(inputs(&session, &new), given);

    // And the other way round, with the timeline dragged forward.
    session.seek(0, ALL_THE_WAY);
    session.reload(&new, &old);
    session.seek(late.0, ALL_THE_WAY);
    assert_eq!(
        (session.state().fight.gold, session.state().fight.gate),
        (late.1, late.2)
    );
}

#[test]
fn taking_over_forgets_what_came_after() {
    let project = sample();
    let content = Duel::load(&project).unwrap();
    let mut session = bots::<Duel>(&content);
    (0..900).for_each(|_| drop(session.tick(&content)));
    session.seek(300, ALL_THE_WAY);
    let (hash, bot_on) = (session.state().hash(), Duel::parse_line("bot on").unwrap());
    session.give(&content, &bot_on).unwrap();
    assert_eq!(session.state().hash(), hash, "the past takes no input");

    session.take_over();
    session.give(&content, &bot_on).unwrap();
    let position = session.position().unwrap();
    assert_eq!(
        (position.at, position.last, session.plays_itself()),
        (301, 301, false)
    );
    (0..600).for_each(|_| drop(session.tick(&content)));
    let replayed = crate::replay(
        &project,
        &session.recording_so_far(&project, &content).unwrap(),
    )
    .unwrap();
    assert_eq!(
        (replayed.difference, replayed.state),
        (None, session.state().full_report(&content))
    );
}

#[test]
fn the_start_is_after_the_set_up_and_takes_numbers_that_count_only_there() {
    let project = sample();
    let [old, new] = [
        project.clone(),
        try_changing(&project, &[("battles/volcano.gold", "777")]).unwrap(),
    ]
    .map(|project| Defense::load(&project).unwrap());
    let mut session =
        Session::<Defense>::rewindable(&old, &Start::default(), None, Seats::Opponents).unwrap();
    session
        .give(&old, &Defense::parse_line("battle volcano").unwrap())
        .unwrap();
    session.end_set_up();
    (0..10).for_each(|_| drop(session.tick(&old)));
    session.seek(0, ALL_THE_WAY);
    session.reload(&old, &new);
    let fight = &session.state().fight;
    assert_eq!(
        (fight.battle(&new).id.as_str(), fight.gold),
        ("volcano", 777)
    );
}

#[test]
fn after_hundreds_of_edits_the_past_is_still_shown_only_as_it_happened() {
    let mut content = Twenty48::load(&sample()).unwrap();
    let mut session =
        Session::<Twenty48>::rewindable(&content, &Start::default(), None, Seats::Opponents)
            .unwrap();
    let mut seen = std::collections::BTreeMap::new();
    for edit in 0..300 {
        // New tiles are all twos, and then all fours.
        let old = content.clone();
        content.fours.early = f64::from(edit % 2);
        session.reload(&old, &content);
        for input in [
            twenty48::Input::Restart,
            twenty48::Input::Slide(Direction::ALL[0]),
        ] {
            session.give(&content, &input).unwrap();
            seen.insert(step_of(&session), session.state().hash());
        }
    }
    let mut shown = std::collections::BTreeSet::new();
    for step in seen.keys() {
        assert!(session.seek(*step, ALL_THE_WAY));
        assert_eq!(session.state().hash(), seen[&step_of(&session)], "{step}");
        shown.insert(step_of(&session));
    }
    assert!(shown.len() > 200, "{}", shown.len());
}
