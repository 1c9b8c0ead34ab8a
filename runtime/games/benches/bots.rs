//! How much faster than real time the bots play the sample, beside their budgets.

use std::path::Path;

use cpu_time::ProcessTime;
use playbench_core::Project;
use playbench_games::defense::{Bot, Defense, Ending, Skill};
use playbench_games::fruit::FruitMerge;
use playbench_games::twenty48::Twenty48;
use playbench_games::{Game, MOST_TICKS, Seats, Session, Start, TICKS_PER_SECOND};

/// The games that are played, and how long they took.
struct Runs<G> {
    ends: Vec<G>,
    ticks: u64,
    seconds: f64,
}

fn runs<G: Game>(
    content: &G::Content,
    at: Option<&str>,
    bot: &G::Bot,
    seeds: u64,
    is_over: impl Fn(&G) -> bool,
) -> Runs<G> {
    let (clock, mut ticks) = (ProcessTime::now(), 0);
    let play = |seed| {
        let start = Start {
            at: at.map(str::to_owned),
            seed,
        };
        let mut session = Session::<G>::start(content, &start, None, Seats::All)
            .expect("the sample starts")
            .with_bot(bot.clone());
        for _ in 0..MOST_TICKS {
            session.tick(content);
            ticks += 1;
            if is_over(session.state()) {
                break;
            }
        }
        session.state().clone()
    };
    let ends = (1..=seeds).map(play).collect();
    Runs {
        ends,
        ticks,
        seconds: clock.elapsed().as_secs_f64(),
    }
}

fn print_speed(game: &str, ticks: u64, seconds: f64, budget: &str) {
    println!(
        "{game}: {:.0}× real time ({ticks} ticks in {seconds:.2} s); budget {budget}",
        ticks as f64 / f64::from(TICKS_PER_SECOND) / seconds
    );
}

fn main() {
    let project = Project::open(
        &Path::new(env!("CARGO_MANIFEST_DIR")).join("../../content"),
        playbench_schemas::games(),
    )
    .expect("the sample opens");

    let (content, mut ticks, mut seconds) =
        (Defense::load(&project).expect("the sample loads"), 0, 0.0);
    for battle in &content.battles {
        let [competent, random] = [Skill::Competent, Skill::Random].map(|skill| {
            runs(
                &content,
                Some(&battle.id),
                &Bot::new(skill),
                300,
                |game: &Defense| game.fight.ending.is_some(),
            )
        });
        let wins = |runs: &Runs<Defense>| {
            runs.ends
                .iter()
                .filter(|game| game.fight.ending == Some(Ending::Won))
                .count()
        };
        println!(
            "{}: of 300, the competent bot wins {} and the random one {}",
            battle.id,
            wins(&competent),
            wins(&random)
        );
        (ticks, seconds) = (ticks + competent.ticks, seconds + competent.seconds);
    }
    print_speed("defense", ticks, seconds, "2000×");

    let content = FruitMerge::load(&project).expect("the sample loads");
    let fruit = runs(&content, None, &Default::default(), 20, FruitMerge::is_over);
    print_speed("fruit", fruit.ticks, fruit.seconds, "100×");

    let content = Twenty48::load(&project).expect("the sample loads");
    let tiles = runs(
        &content,
        None,
        &Default::default(),
        20,
        |game: &Twenty48| game.is_over(&content),
    );
    print_speed("2048", tiles.ticks, tiles.seconds, "none");
    let reached = tiles
        .ends
        .iter()
        .filter(|game| game.board.tiles().any(|(_, rank)| rank >= 11));
    println!("2048: {} of 20 games reach that tile", reached.count());
}
