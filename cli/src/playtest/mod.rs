//! `playtest`.

mod html;
mod markdown;
mod text;
mod wording;

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use playbench_authoring::revision;
use playbench_core::Project;
use playbench_core::text::Encoding;
use playbench_lab::Lab;
use playbench_sim::Games;
use playbench_sim::playtest::{
    Baseline, DEFAULT_MINUTES, DEFAULT_RUNS, Extension, MAX_MINUTES, MAX_RUNS, Report, RunOptions,
    Shard, Slice, Study,
};

pub(crate) use self::text::figure_lines;
use crate::arguments::ReportFormat;
use crate::failure::{Failure, unless_closed};
use crate::{inputs, output, workers};

#[derive(Args)]
pub(crate) struct PlaytestArguments {
    /// The game: a built-in one, or one of the manifest's external_games
    #[arg(
        id = "any_game",
        value_name = "GAME",
        required_unless_present = "merge"
    )]
    game: Option<String>,
    /// How many times each thing is measured [default: 200, and up to 1600 while its target is undecided]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_RUNS)))]
    runs: Option<u32>,
    /// The seed that those of all runs come from [default: 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// How many runs are played at once. It changes no result [default: one for each core]
    #[arg(long, value_name = "N", value_parser = workers::from_one)]
    jobs: Option<NonZeroUsize>,
    /// Play the same seeds on this other version of the project, and report what differs
    #[arg(long, value_name = "DIR_OR_GIT_REV")]
    against: Option<String>,
    /// Measure only these records or collections: skills/roar,arenas
    #[arg(long, value_name = "SUBJECTS", value_delimiter = ',')]
    only: Vec<String>,
    /// How long one game may last before it counts as a stalemate
    #[arg(long, value_name = "N", default_value_t = DEFAULT_MINUTES, value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_MINUTES)))]
    minutes: u32,
    /// Play one slice of the runs, counting from 1, and print it as JSON for --merge
    #[arg(long, value_name = "I/N")]
    shard: Option<Slice>,
    /// Join these shards into one report. It needs no project
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with_all = ["shard", "against", "only"])]
    merge: Vec<PathBuf>,
    /// [default: text]
    #[arg(long, value_enum)]
    format: Option<ReportFormat>,
}

pub(crate) fn run(
    games: &Games,
    arguments: &PlaytestArguments,
    open: impl FnOnce() -> Result<Project, Failure>,
) -> Result<ExitCode, Failure> {
    if arguments.shard.is_some()
        && arguments
            .format
            .is_some_and(|format| format != ReportFormat::Json)
    {
        return Err(Failure::Usage(
            "a shard is always JSON: give --format to --merge".to_owned(),
        ));
    }
    let study = match &arguments.game {
        Some(game) if arguments.merge.is_empty() => play(games, &open()?, game, arguments),
        _ => merge(games, arguments),
    }?;
    if let Some(slice) = arguments.shard {
        let json = Shard::new(slice, study).to_json().to_string();
        writeln!(io::stdout(), "{}", output::escape(json))?;
        return Ok(ExitCode::SUCCESS);
    }
    let report = Report::of(&study);
    let printed = match arguments.format.unwrap_or(ReportFormat::Text) {
        ReportFormat::Text => text::render(&report),
        ReportFormat::Json => output::escape(serde_json::json!(report)) + "\n",
        ReportFormat::Markdown => markdown::render(&report),
        ReportFormat::Html => html::render(&report),
    };
    unless_closed(io::stdout().write_all(printed.as_bytes()))?;
    report.failure().map_or(Ok(ExitCode::SUCCESS), |failure| {
        // The text has just listed them.
        let max_listed = if arguments
            .format
            .is_none_or(|format| format == ReportFormat::Text)
        {
            0
        } else {
            10
        };
        let notices = wording::notices(&report, true)
            .take(max_listed)
            .map(|notice| format!("\n  {}", output::escape(notice)));
        Err(Failure::Refused(format!(
            "the playtest has found {failure}{}",
            String::from_iter(notices)
        )))
    })
}

fn play(
    games: &Games,
    project: &Project,
    game: &str,
    arguments: &PlaytestArguments,
) -> Result<Study, Failure> {
    let (seed, runs) = (
        arguments.seed.unwrap_or(1),
        arguments.runs.unwrap_or(DEFAULT_RUNS),
    );
    let mut lab = Lab::new(games, project, game)?;
    lab.minutes = arguments.minutes;
    let playtester = lab.playtester_with_targets(project, seed, &|| false)?;
    let only: Vec<_> = arguments
        .only
        .iter()
        .map(|name| playtester.subjects_named(name))
        .collect::<Result<_, _>>()
        .map_err(Failure::refused)?;
    let (only, numbers) = (
        only.concat(),
        arguments.shard.unwrap_or(Slice::WHOLE).of(runs),
    );
    let playtester = playtester.only(&only);
    let in_past = |name: &str, reason: String| Failure::Refused(format!("in `{name}`, {reason}"));
    let open_past = |name: &String| {
        let past = revision::open(&games.definitions(), project, name, lab.is_external())
            .map_err(Failure::refused)?;
        let past = (lab.playtester(&past.project, seed, &|| false))
            .map_err(|error| in_past(name, error.to_string()))?;
        Ok::<_, Failure>((
            name.clone(),
            past.only(&Baseline::with_former_addresses(&playtester, &only)),
        ))
    };
    let past = arguments.against.as_ref().map(open_past).transpose()?;

    let bar = workers::progress_bar(numbers.len() * (1 + past.iter().len()));
    let on_run = || bar.inc(1);
    let (watch, mut study) = (
        RunOptions {
            on_run: &on_run,
            ..RunOptions::with_jobs(workers::count(arguments.jobs))
        },
        playtester.study(runs),
    );
    playtester
        .play(&numbers, &mut study.samples, watch)
        .map_err(Failure::refused)?;
    if let Some((name, past)) = &past {
        let baseline = study
            .baseline
            .insert(Baseline::new(name, past, None, &playtester));
        past.play(&numbers, &mut baseline.samples, watch)
            .map_err(|error| in_past(name, error.to_string()))?;
    }
    if arguments.runs.is_some() || arguments.shard.is_some() {
        return Ok(study);
    }
    while let Some(Extension { numbers, subjects }) = study.extend() {
        bar.inc_length((numbers.len() * (1 + past.iter().len())) as u64);
        playtester
            .play_only(&subjects, &numbers, &mut study.samples, watch)
            .map_err(Failure::refused)?;
        if let Some(((name, past), baseline)) = past.as_ref().zip(study.baseline.as_mut()) {
            let subjects = Baseline::with_former_addresses(&playtester, &subjects);
            past.play_only(&subjects, &numbers, &mut baseline.samples, watch)
                .map_err(|error| in_past(name, error.to_string()))?;
        }
    }
    Ok(study)
}

fn merge(games: &Games, arguments: &PlaytestArguments) -> Result<Study, Failure> {
    let read = |file: &PathBuf| {
        // A Windows shell may have written it as UTF-16.
        let name = file.display().to_string();
        let text = Encoding::default()
            .decode(inputs::contents_of(file)?.bytes())
            .map_err(|reason| Failure::Refused(format!("`{name}` cannot be merged: {reason}")))?;
        let shard = games
            .read_shard(&text)
            .map_err(|reason| Failure::Refused(format!("`{name}` cannot be merged: {reason}")))?;
        Ok((name, shard))
    };
    let study = Shard::merge(
        arguments
            .merge
            .iter()
            .map(read)
            .collect::<Result<_, Failure>>()?,
    )
    .map_err(Failure::refused)?;
    let agreements = [
        ("the game", study.game.clone(), arguments.game.clone()),
        (
            "--runs",
            study.runs.to_string(),
            arguments.runs.map(|runs| runs.to_string()),
        ),
        (
            "--seed",
            study.seed.to_string(),
            arguments.seed.map(|seed| seed.to_string()),
        ),
    ];
    for (what, own, asked) in agreements {
        if let Some(asked) = asked.filter(|asked| *asked != own) {
            return Err(Failure::Refused(format!(
                "in the shards {what} is {own}, not {asked}"
            )));
        }
    }
    Ok(study)
}
