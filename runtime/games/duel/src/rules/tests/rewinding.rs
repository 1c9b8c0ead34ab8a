//! Going back through a play.

use playbench_sim::Game;
use playbench_testing::bots;

use crate::rules::Duel;
use crate::testing::{games, sample};

#[test]
fn taking_over_forgets_what_came_after() {
    let project = sample();
    let content = Duel::load(&project).unwrap();
    let mut session = bots::<Duel>(&content);
    for _ in 0..900 {
        session.tick(&content);
    }
    session.seek(300, usize::MAX);
    let hash = session.state().hash();
    let bot_on = Duel::parse_line("bot on").unwrap();
    session.apply(&content, &bot_on).unwrap();
    assert_eq!(session.state().hash(), hash, "the past takes no input");

    session.take_over();
    session.apply(&content, &bot_on).unwrap();
    let position = session.position().unwrap();
    assert_eq!(
        (position.at, position.last, session.plays_itself()),
        (301, 301, false)
    );
    for _ in 0..600 {
        session.tick(&content);
    }
    let replayed = games()
        .replay(
            &project,
            &session.recording_so_far(&project, &content).unwrap(),
        )
        .unwrap();
    assert_eq!(
        (replayed.difference, replayed.state),
        (None, session.state().full_report(&content))
    );
}
