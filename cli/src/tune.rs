//! `tune`.

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering};

use clap::Args;
use playbench_authoring::Workspace;
use playbench_core::{Address, counted};
use playbench_lab::Lab;
use playbench_lab::tune::{Number, NumberError, Tuner, Tuning};
use playbench_sim::Games;
use playbench_sim::playtest::{MAX_RUNS, RunOptions};
use serde_json::{Value as Json, json};

use crate::arguments::TextOrJson;
use crate::failure::{Failure, unless_closed};
use crate::playtest::figure_lines;
use crate::{output, workers};

#[derive(Args)]
pub(crate) struct TuneArguments {
    /// The game: a built-in one, or one of the manifest's external_games
    #[arg(value_name = "GAME")]
    any_game: String,
    /// A number to vary, and its range: battles/meadow.difficulty=0.5..4
    #[arg(long, value_name = "ADDRESS=LOW..HIGH", required = true, num_args = 1.., value_parser = varied)]
    vary: Vec<(Address, [f64; 2])>,
    /// Meet only the targets of these records or collections: skills/roar,arenas
    #[arg(long, value_name = "SUBJECTS", value_delimiter = ',')]
    only: Vec<String>,
    /// How many runs confirm an answer [default: 200, and up to 1600 while a target is undecided]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_RUNS)))]
    runs: Option<u32>,
    /// The seed that those of all runs come from
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// How many runs are played at once. It changes no result [default: one for each core]
    #[arg(long, value_name = "N", value_parser = workers::from_one)]
    jobs: Option<NonZeroUsize>,
    /// Write the values, if they meet the targets
    #[arg(long)]
    apply: bool,
    #[arg(long, value_enum, default_value_t = TextOrJson::Text)]
    format: TextOrJson,
}

fn varied(text: &str) -> Result<(Address, [f64; 2]), Failure> {
    let usage = |reason: &str| Failure::Usage(reason.to_owned());
    let parts = text.rsplit_once('=');
    let (address, (low, high)) = parts
        .and_then(|(address, range)| Some((address, range.split_once("..")?)))
        .ok_or_else(|| usage("it is ADDRESS=LOW..HIGH, as in battles/meadow.gold=10..200"))?;
    let end = |text: &str| text.trim().parse().ok().filter(|end: &f64| end.is_finite());
    match (end(low), end(high)) {
        (Some(low), Some(high)) if low <= high => Ok((
            address.trim().parse().map_err(Failure::refused)?,
            [low, high],
        )),
        (Some(_), Some(_)) => Err(usage("the lower end of a range comes first")),
        _ => Err(usage("the ends of a range are numbers, as in 0.5..4")),
    }
}

pub(crate) fn run(
    games: &Games,
    workspace: Workspace,
    arguments: &TuneArguments,
) -> Result<(), Failure> {
    let project = workspace.project().clone();
    let lab = Lab::new(games, &project, &arguments.any_game)?;
    let number =
        |(address, range): &(Address, [f64; 2])| Number::at(&project, address)?.within(*range);
    let numbers: Result<_, NumberError> = arguments.vary.iter().map(number).collect();
    let tuner = Tuner {
        numbers: numbers.map_err(|error| Failure::Refused(output::escape(error)))?,
        lab,
        project,
        only: arguments.only.clone(),
        runs: arguments.runs,
        seed: arguments.seed,
    };
    let (counter, runs) = (workers::run_counter(), AtomicUsize::new(0));
    let on_run = || {
        counter.inc(1);
        runs.fetch_add(1, Ordering::Relaxed);
    };
    let options = RunOptions {
        on_run: &on_run,
        ..RunOptions::with_jobs(workers::count(arguments.jobs))
    };
    let tuning = tuner.run(options).map_err(Failure::refused)?;
    drop((counter, tuner));
    let has_changes = tuning.changes().next().is_some();
    let mut lines = match arguments.format {
        TextOrJson::Text => text(&tuning, runs.into_inner()),
        TextOrJson::Json => vec![json(&tuning, runs.into_inner()).to_string()],
    };
    let mut saved = Ok(());
    if tuning.is_met() && has_changes {
        let mut note = "Nothing is written. To set the values, add --apply";
        if arguments.apply {
            saved = workspace.edit_and_save(|edit| tuning.apply(edit));
            note = "The values are set";
        }
        if arguments.format == TextOrJson::Text && saved.is_ok() {
            lines.push(note.to_owned());
        }
    }
    for line in lines {
        unless_closed(output::line(line))?;
    }
    saved.map_err(|error| Failure::Refused(format!("the values are not set: {error}")))?;
    match tuning.report.failure() {
        Some(failure) => Err(Failure::Refused(format!(
            "no values were found that meet the targets, so nothing is written. The nearest leave {failure}"
        ))),
        None => Ok(()),
    }
}

fn json(tuning: &Tuning, total_runs: usize) -> Json {
    let values = tuning.values.iter();
    let values = values.map(|(number, value)| (number.address.to_string(), number.json(*value)));
    json!({
        "values": Json::from_iter(values),
        "met": tuning.is_met(),
        "results": tuning.report.results,
        "targets": tuning.report.targets,
        "seed": tuning.report.seed,
        "total_runs": total_runs,
    })
}

fn text(tuning: &Tuning, total_runs: usize) -> Vec<String> {
    let mut lines = vec![format!(
        "{}, after {}",
        tuning.summary(),
        counted(total_runs, "run")
    )];
    for (number, value) in &tuning.values {
        lines.push(if number.value == *value {
            format!("  {}  stays {value}", number.address)
        } else {
            format!("  {}  {} → {value}", number.address, number.value)
        });
    }
    let report = &tuning.report;
    lines.push(format!(
        "A playtest from seed {}, which the search did not use",
        report.seed
    ));
    lines.extend(figure_lines(
        report.results.iter().filter(|own| own.target.is_some()),
    ));
    let failing = report.notices.iter().filter(|notice| notice.fails);
    lines.extend(failing.map(|notice| format!("  {}", notice.text)));
    lines
}
