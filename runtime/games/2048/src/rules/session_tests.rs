//! Very long plays, and very many reloads.

use playbench_sim::{BotSeats, Direction, Game, MAX_TICKS, Session, Start};
use playbench_testing::step_of;

use crate::rules::{Input, Twenty48};
use crate::testing::sample;

#[test]
fn a_recording_stops_after_a_day_and_replays_up_to_there() {
    let project = sample();
    let content = Twenty48::load(&project).unwrap();
    let mut session = Session::<Twenty48>::record(
        &project,
        &content,
        &Start::default(),
        None,
        BotSeats::Opponents,
    )
    .unwrap();
    let slide_about = |session: &mut Session<Twenty48>| {
        for direction in Direction::ALL.repeat(5) {
            session.apply(&content, &Input::Slide(direction)).unwrap();
        }
        session.state().score
    };
    for _ in 0..MAX_TICKS {
        session.tick(&content);
    }
    let score = slide_about(&mut session);
    assert!(!session.is_recording_full());
    session.tick(&content);
    assert!(session.is_recording_full() && slide_about(&mut session) > score);

    let recording = session.recording(&content).unwrap();
    let replayed = crate::testing::games()
        .replay(&project, &recording)
        .unwrap();
    assert_eq!(replayed.difference, None);
    assert_eq!(
        (&replayed.state["tick"], &replayed.state["score"]),
        (&MAX_TICKS.into(), &score.into())
    );
}

#[test]
fn after_hundreds_of_edits_the_past_is_still_shown_only_as_it_happened() {
    let mut content = Twenty48::load(&sample()).unwrap();
    let mut session =
        Session::<Twenty48>::rewindable(&content, &Start::default(), None, BotSeats::Opponents)
            .unwrap();
    let mut seen = std::collections::BTreeMap::new();
    for edit in 0..300 {
        // New tiles are all twos, and then all fours.
        let old = content.clone();
        content.fours.early = f64::from(edit % 2);
        session.reload(&old, &content);
        for input in [Input::Restart, Input::Slide(Direction::ALL[0])] {
            session.apply(&content, &input).unwrap();
            seen.insert(step_of(&session), session.state().hash());
        }
    }
    let mut shown = std::collections::BTreeSet::new();
    for step in seen.keys() {
        assert!(session.seek(*step, usize::MAX));
        assert_eq!(session.state().hash(), seen[&step_of(&session)], "{step}");
        shown.insert(step_of(&session));
    }
    assert!(shown.len() > 200, "{}", shown.len());
}
