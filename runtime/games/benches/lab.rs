//! What a playtest costs and gains from a second worker, and what an hour's timeline costs.

use std::path::Path;
use std::time::Instant;

use playbench_core::Project;
use playbench_games::defense::Defense;
use playbench_games::duel::Duel;
use playbench_games::fruit::FruitMerge;
use playbench_games::playtest::{Lab, Slice, Watch};
use playbench_games::sokoban::Sokoban;
use playbench_games::twenty48::Twenty48;
use playbench_games::{Game, Seats, Session, Start, TICKS_PER_SECOND};

fn median(mut figures: Vec<f64>) -> f64 {
    figures.sort_by(f64::total_cmp);
    figures[figures.len() / 2]
}

fn print_workers(project: &Project, game: &str, runs: u32) {
    let seconds = |jobs| {
        let (lab, clock) = (
            Lab::open(project, game, 1).expect("the sample loads"),
            Instant::now(),
        );
        lab.play(
            &Slice::WHOLE.of(runs),
            &mut lab.study(runs).samples,
            Watch::unseen(jobs),
        )
        .expect("the sample has no stalemate");
        clock.elapsed().as_secs_f64()
    };
    let pairs = [(); 3].map(|()| [1, 2].map(seconds));
    println!(
        "{game}: a run takes {:.3} s on one worker; two are {:.2}× as fast; budget 1.8×",
        median(pairs.map(|[one, _]| one).into()) / f64::from(runs),
        median(pairs.map(|[one, two]| one / two).into())
    );
}

/// The memory that this process has in use, where the system says.
fn resident_megabytes() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status
        .lines()
        .find_map(|line| line.strip_prefix("VmRSS:"))?;
    Some(line.trim().trim_end_matches(" kB").parse::<f64>().ok()? / 1024.0)
}

/// Bots play for an hour, with `again` given after each game. Returns the play, so that the next cannot reuse its memory.
fn print_timeline<G: Game>(project: &Project, again: &str) -> Session<G> {
    let (content, again) = (
        G::load(project).expect("the sample loads"),
        G::parse_line(again).expect("it is a command"),
    );
    let before = resident_megabytes();
    let mut session = Session::<G>::rewindable(&content, &Start::default(), None, Seats::All)
        .expect("the sample starts");
    for _ in 0..60 * 60 * TICKS_PER_SECOND {
        session.tick(&content);
        if session.state().has_ended(&content) {
            session.give(&content, &again).expect("another game begins");
        }
    }
    let (grown, hash) = (
        resident_megabytes()
            .zip(before)
            .map(|(after, before)| after - before),
        session.state().hash(),
    );
    let last = session.position().expect("it has a timeline").last;
    let seek = |hundredths: usize| {
        let clock = Instant::now();
        session.seek(last * hundredths / 100, usize::MAX);
        clock.elapsed().as_secs_f64() * 1000.0
    };
    let times = Vec::from_iter((0..100).rev().map(seek));
    while session.is_rewound() {
        session.tick(&content);
    }
    assert_eq!(
        session.state().hash(),
        hash,
        "the whole hour plays again to the same state"
    );
    println!(
        "{}: an hour's timeline takes {:.0} MB; a jump takes {:.1} ms, and {:.1} ms at most",
        G::definition().name,
        grown.unwrap_or(f64::NAN),
        median(times.clone()),
        times.into_iter().fold(0.0, f64::max)
    );
    session
}

fn main() {
    let sample = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../content");
    let project = Project::open(&sample, playbench_schemas::games()).expect("the sample opens");
    let plays = (
        print_timeline::<Sokoban>(&project, "restart"),
        print_timeline::<Twenty48>(&project, "restart"),
        print_timeline::<Defense>(&project, "restart"),
        print_timeline::<Duel>(&project, "match"),
        print_timeline::<FruitMerge>(&project, "restart"),
    );
    drop(plays);
    for (game, runs) in [
        ("sokoban", 200),
        ("2048", 16),
        ("defense", 16),
        ("duel", 10),
        ("fruit", 60),
    ] {
        print_workers(&project, game, runs);
    }
}
