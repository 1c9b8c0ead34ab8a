//! People's recordings are measured as the bots' plays are.

use playbench_duel::rules::{Duel, Input};
use playbench_sim::playtest::Report;
use playbench_sim::{BotSeats, Game, Session, Start};

use crate::playtest::{playtester, study};
use crate::{games, sample};

#[test]
fn a_bots_recording_gives_the_sample_that_its_playtest_took() {
    let project = sample();
    for (game, only, metrics) in [
        ("defense", "battles/meadow", &["win_rate", "gate_left"][..]),
        (
            "duel",
            "arenas/open_glade",
            &["first_seat_win_rate", "round_seconds"],
        ),
        ("fruit", "", &["score"]),
        ("2048", "", &["score"]),
    ] {
        let playtester = playtester(&project, game, only);
        let bots = Report::of(&study(&playtester, 1).unwrap()).results;
        let recording = playtester.replay_of(&bots[0], true).unwrap();
        let people = games()
            .report_people(&project, game, &[&recording], &|| false)
            .unwrap();
        assert_eq!(people.plays, [Ok(vec![bots[0].subject.clone()])]);
        assert_eq!(
            Vec::from_iter(people.figures.iter().map(|figure| figure.metric.name)),
            metrics
        );
        for figure in people.figures {
            let own = bots.iter().find(|own| own.metric == figure.metric).unwrap();
            assert_eq!(figure.interval, own.interval, "{}", figure.name());
        }
    }
}

#[test]
fn a_round_in_which_the_person_does_nothing_is_no_sample() {
    let project = sample();
    let content = Duel::load(&project).unwrap();
    let start = Start {
        at: Some("open_glade".to_owned()),
        seed: 1,
    };
    let mut session =
        Session::<Duel>::record(&project, &content, &start, None, BotSeats::Opponents).unwrap();
    session.apply(&content, &Input::Bot(true)).unwrap();
    while session.endings().is_empty() {
        session.tick(&content);
    }
    let recording = session.recording(&content).unwrap();
    let people = games()
        .report_people(&project, "duel", &[&recording], &|| false)
        .unwrap();
    assert_eq!(people.plays, [Ok(Vec::new())]);
}

#[test]
fn the_sign_of_a_zero_is_no_part_of_a_hash() {
    let content = Duel::load(&sample()).unwrap();
    let hash = |aim| {
        let mut duel = Duel::start(&content, &Start::default(), None).unwrap();
        duel.fight.controls[0].aim = Some(aim);
        duel.hash()
    };
    assert_eq!(hash(-0.0), hash(0.0));
    assert_ne!(hash(-1.0), hash(1.0));
}
