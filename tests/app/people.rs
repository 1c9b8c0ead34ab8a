//! People's recordings are measured as the bots' plays are.

use playbench_duel::rules::Duel;
use playbench_sim::playtest::Report;
use playbench_sim::{Game, Start};

use crate::playtest::{changed, playtester, study};
use crate::{games, sample};

#[test]
fn a_bots_recording_gives_the_sample_that_its_playtest_took() {
    let project = changed(&[("monsters/grub.hp", "4000")]);
    for (game, only, metrics) in [
        (
            "defense",
            "battles/meadow",
            &["win_rate", "gate_left", "killing_wave"][..],
        ),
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
