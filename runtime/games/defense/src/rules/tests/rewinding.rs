//! Going back through a play.

use playbench_sim::{BotSeats, Game, Session, Start};
use playbench_testing::{bots, play_to_the_present, step_of, try_changing};

use crate::rules::Defense;
use crate::testing::sample;

#[test]
fn the_same_inputs_play_forward_on_changed_content_and_the_past_stays_as_it_was() {
    let project = sample();
    let old = Defense::load(&project).unwrap();
    let new =
        Defense::load(&try_changing(&project, &[("monsters/grub.hp", "4000")]).unwrap()).unwrap();
    let mut session = bots::<Defense>(&old);
    let gold_after = |session: &mut Session<Defense>, ticks| {
        for _ in 0..ticks {
            session.tick(&old);
        }
        (
            step_of(session),
            session.state().fight.gold,
            session.state().fight.gate,
        )
    };
    let early = gold_after(&mut session, 650);
    let late = gold_after(&mut session, 1500);
    assert_eq!(late.2, old.settings.gate);
    let inputs = |session: &Session<Defense>, content| {
        serde_json::json!(session.recording_so_far(&project, content))["inputs"].clone()
    };
    let given = inputs(&session, &old);

    // The number is changed first, and the play is wound back after.
    session.reload(&old, &new);
    session.seek(early.0, usize::MAX);
    assert_eq!(session.state().fight.gold, early.1);
    play_to_the_present(&mut session, &new);
    assert_eq!((step_of(&session), session.state().fight.gate), (late.0, 0));
    assert_eq!(inputs(&session, &new), given);

    // And the other way round, with the timeline dragged forward.
    session.seek(0, usize::MAX);
    session.reload(&new, &old);
    session.seek(late.0, usize::MAX);
    assert_eq!(
        (session.state().fight.gold, session.state().fight.gate),
        (late.1, late.2)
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
        Session::<Defense>::rewindable(&old, &Start::default(), None, BotSeats::Opponents).unwrap();
    session
        .apply(&old, &Defense::parse_line("battle volcano").unwrap())
        .unwrap();
    session.end_set_up();
    for _ in 0..10 {
        session.tick(&old);
    }
    session.seek(0, usize::MAX);
    session.reload(&old, &new);
    let fight = &session.state().fight;
    assert_eq!(
        (fight.battle(&new).id.as_str(), fight.gold),
        ("volcano", 777)
    );
}
