//! How much faster than real time the bots play the sample, beside their budgets.

use std::collections::VecDeque;
use std::hint::black_box;
use std::time::Instant;

use cpu_time::ProcessTime;
use playbench_2048::rules::Twenty48;
use playbench_defense::rules::{Bot, Defense, Ending, Skill};
use playbench_duel::rules as duel;
use playbench_duel::rules::{Duel, Input};
use playbench_fruit::rules::FruitMerge;
use playbench_sim::{BotSeats, Game, MAX_TICKS, Session, Start, TICKS_PER_SECOND};

use crate::report::{Report, quantile};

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
        let mut session = Session::<G>::start(content, &start, None, BotSeats::All)
            .expect("the sample starts")
            .with_bot(bot.clone());
        for _ in 0..MAX_TICKS {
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

fn speed(report: &mut Report, game: &str, ticks: u64, seconds: f64, budget: Option<f64>) {
    let times = ticks as f64 / f64::from(TICKS_PER_SECOND) / seconds;
    let (what, figure) = (
        format!("Bots play {game}"),
        format!("{times:.0} × real time"),
    );
    match budget {
        Some(budget) => report.row(what, times >= budget, figure, format_args!("{budget} ×")),
        None => report.note(what, figure),
    }
}

/// On every tick of some matches: takes the state of 8 ticks ago, and plays those again, keeping a copy and a hash of each.
fn rollbacks(report: &mut Report, content: &duel::Content) {
    const TICKS: usize = 8;
    let step = |duel: &mut Duel, inputs: &[Input]| {
        for input in inputs.iter() {
            let _ = duel.apply(content, input);
        }
        duel.tick(content);
    };
    let mut times = Vec::new();
    for seed in 1..=5 {
        let mut duel =
            Duel::start(content, &Start { at: None, seed }, None).expect("the sample starts");
        let (mut bot, mut history) = (duel::Bot::default(), VecDeque::new());
        while duel.winner().is_none() {
            history.push_back((
                duel.clone(),
                duel.bot_inputs(content, &mut bot, BotSeats::All),
            ));
            step(&mut duel, &history[history.len() - 1].1);
            if history.len() == TICKS {
                let clock = Instant::now();
                let mut again = history[0].0.clone();
                for (_, inputs) in &history {
                    step(&mut again, inputs);
                    black_box((again.clone(), again.hash()));
                }
                times.extend((duel.phase == duel::Phase::Fight).then(|| clock.elapsed()));
                history.pop_front();
            }
        }
    }
    let [usual, slow] = [0.5, 0.999]
        .map(|share| quantile(share, times.iter().map(|time| time.as_secs_f64() * 1000.0)));
    report.row(
        format_args!("A duel's rollback of {TICKS} ticks"),
        slow <= 2.0,
        format_args!(
            "{usual:.2} ms, and {slow:.2} ms at the 99.9th percentile of {}",
            times.len()
        ),
        "2 ms",
    );
}

pub(crate) fn speeds(report: &mut Report) {
    let project = crate::sample();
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
        let figure = format!(
            "the competent bot wins {} of 300, the random one {}",
            wins(&competent),
            wins(&random)
        );
        report.note(&battle.id, figure);
        (ticks, seconds) = (ticks + competent.ticks, seconds + competent.seconds);
    }
    speed(report, "defense", ticks, seconds, Some(2000.0));

    let content = Duel::load(&project).expect("the sample loads");
    let duels = runs(&content, None, &Default::default(), 100, |game: &Duel| {
        game.winner().is_some()
    });
    speed(report, "duel", duels.ticks, duels.seconds, Some(300.0));
    rollbacks(report, &content);

    let content = FruitMerge::load(&project).expect("the sample loads");
    let fruit = runs(&content, None, &Default::default(), 20, FruitMerge::is_over);
    speed(report, "fruit", fruit.ticks, fruit.seconds, Some(100.0));

    let content = Twenty48::load(&project).expect("the sample loads");
    let tiles = runs(
        &content,
        None,
        &Default::default(),
        20,
        |game: &Twenty48| game.is_over(&content),
    );
    speed(report, "2048", tiles.ticks, tiles.seconds, None);
    let reached = tiles
        .ends
        .iter()
        .filter(|game| game.board.tiles().any(|(_, rank)| rank >= 11));
    report.note(
        "2048",
        format_args!("{} of 20 games reach that tile", reached.count()),
    );
}
