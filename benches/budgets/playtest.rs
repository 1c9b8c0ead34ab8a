//! What a playtest costs and gains from a second worker, and what an hour's timeline costs.

use std::time::Instant;

use playbench_2048::rules::Twenty48;
use playbench_core::Project;
use playbench_defense::rules::Defense;
use playbench_duel::rules::Duel;
use playbench_fruit::rules::FruitMerge;
use playbench_sim::playtest::{RunOptions, Slice};
use playbench_sim::{BotSeats, Game, Session, Start, TICKS_PER_SECOND};
use playbench_sokoban::rules::Sokoban;

use crate::process::resident_megabytes;
use crate::report::{Report, median, milliseconds, quantile};

fn workers(report: &mut Report, project: &Project, game: &str, runs: u32) {
    let seconds = |jobs| {
        let (lab, clock) = (
            crate::games()
                .playtester(project, game, 1)
                .expect("the sample loads"),
            Instant::now(),
        );
        lab.play(
            &Slice::WHOLE.of(runs),
            &mut lab.study(runs).samples,
            RunOptions::with_jobs(jobs),
        )
        .expect("the sample has no stalemate");
        clock.elapsed().as_secs_f64()
    };
    let pairs = [(); 3].map(|()| [1, 2].map(seconds));
    let gain = median(pairs.map(|[one, two]| one / two));
    let run = median(pairs.map(|[one, _]| one)) / f64::from(runs);
    report.row(
        format_args!("Two workers against one in {game}"),
        gain >= 1.8,
        format_args!("{gain:.2} ×, where a run takes one {run:.3} s"),
        "1.8 ×",
    );
}

/// Bots play for an hour, with `again` given after each game. Returns the play, so that the next cannot reuse its memory.
fn timeline<G: Game>(report: &Report, project: &Project, again: &str) -> Session<G> {
    let (content, again) = (
        G::load(project).expect("the sample loads"),
        G::parse_line(again).expect("it is a command"),
    );
    let before = resident_megabytes();
    let mut session = Session::<G>::rewindable(&content, &Start::default(), None, BotSeats::All)
        .expect("the sample starts");
    for _ in 0..60 * 60 * TICKS_PER_SECOND {
        session.tick(&content);
        if session.state().has_ended(&content) {
            session
                .apply(&content, &again)
                .expect("another game begins");
        }
    }
    let (grown, hash) = (
        resident_megabytes()
            .zip(before)
            .map(|(after, before)| after - before),
        session.state().hash(),
    );
    let last = session.position().expect("it has a timeline").last;
    let seek =
        |hundredths: usize| milliseconds(|| session.seek(last * hundredths / 100, usize::MAX));
    let times = Vec::from_iter((0..100).rev().map(seek));
    while session.is_rewound() {
        session.tick(&content);
    }
    assert_eq!(
        session.state().hash(),
        hash,
        "the whole hour plays again to the same state"
    );
    let (grown, usual, longest) = (
        grown.unwrap_or(f64::NAN),
        median(times.clone()),
        quantile(1.0, times),
    );
    report.note(
        format_args!("An hour's timeline of {}", G::definition().name),
        format_args!("{grown:.0} MB; a jump takes {usual:.1} ms, and {longest:.1} ms at most"),
    );
    session
}

pub(crate) fn costs(report: &mut Report) {
    let project = crate::sample();
    let plays = (
        timeline::<Sokoban>(report, &project, "restart"),
        timeline::<Twenty48>(report, &project, "restart"),
        timeline::<Defense>(report, &project, "restart"),
        timeline::<Duel>(report, &project, "match"),
        timeline::<FruitMerge>(report, &project, "restart"),
    );
    drop(plays);
    for (game, runs) in [
        ("sokoban", 200),
        ("2048", 16),
        ("defense", 16),
        ("duel", 10),
        ("fruit", 60),
    ] {
        workers(report, &project, game, runs);
    }
}
