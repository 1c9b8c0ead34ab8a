//! The limit of a recording. What else a session does is tested with each game, and with the timeline.

use super::*;
use crate::Direction;
use crate::testing::sample;
use crate::twenty48::{Input, Twenty48};

#[test]
fn a_recording_stops_after_a_day_and_replays_up_to_there() {
    let project = sample();
    let content = Twenty48::load(&project).unwrap();
    let mut session = Session::<Twenty48>::record(
        &project,
        &content,
        &Start::default(),
        None,
        Seats::Opponents,
    )
    .unwrap();
    let slide_about = |session: &mut Session<Twenty48>| {
        for direction in Direction::ALL.repeat(5) {
            session.give(&content, &Input::Slide(direction)).unwrap();
        }
        session.state().score
    };
    (0..MOST_TICKS).for_each(|_| drop(session.tick(&content)));
    let score = slide_about(&mut session);
    assert!(!session.is_recording_full());
    session.tick(&content);
    assert!(session.is_recording_full() && slide_about(&mut session) > score);

    let recording = session.recording(&content).unwrap();
    let replayed = crate::replay(&project, &recording).unwrap();
    assert_eq!(replayed.difference, None);
    assert_eq!(
        (&replayed.state["tick"], &replayed.state["score"]),
        (&MOST_TICKS.into(), &score.into())
    );
}
