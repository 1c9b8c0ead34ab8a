//! `prove`.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;

use clap::Args;
use playbench_core::{Address, Project, counted};
use playbench_lab::Lab;
use playbench_lab::turns::{DEFAULT_STATES, MAX_STATES, Proof, Solvability, prove};
use playbench_sim::Games;
use playbench_sim::playtest::{MAX_THREADS, subjects_named};
use serde::Serialize;

use crate::arguments::TextOrJson;
use crate::failure::{Failure, unless_closed};
use crate::{output, workers};

/// How many actions of a solution the text lists.
const MAX_LISTED_ACTIONS: usize = 100;

#[derive(Args)]
pub(crate) struct ProveArguments {
    /// One of the manifest's external_games
    #[arg(value_name = "GAME")]
    external_game: String,
    /// Search only these records: dungeons/crypt,cellar
    #[arg(long, value_name = "SUBJECTS", value_delimiter = ',')]
    only: Vec<String>,
    /// The seed that each level is started with
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u32,
    /// How many positions of one level are searched before it is undecided
    #[arg(long, value_name = "N", default_value_t = DEFAULT_STATES as u32, value_parser = clap::value_parser!(u32).range(1..=MAX_STATES as i64))]
    states: u32,
    /// How many levels are searched at once. It changes no result [default: one for each core]
    #[arg(long, value_name = "N", value_parser = workers::from_one)]
    jobs: Option<NonZeroUsize>,
    #[arg(long, value_enum, default_value_t = TextOrJson::Text)]
    format: TextOrJson,
}

#[derive(Serialize)]
struct Line<'a> {
    subject: &'a Address,
    #[serde(flatten)]
    proof: &'a Proof,
}

pub(crate) fn run(
    games: &Games,
    project: &Project,
    arguments: &ProveArguments,
) -> Result<(), Failure> {
    let content =
        Lab::new(games, project, &arguments.external_game)?.turn_based(project, &|| false)?;
    let mut subjects = content.levels();
    if let (Some(collection), []) = (content.turns(), &subjects[..]) {
        return Err(Failure::Refused(format!(
            "there is nothing to prove: `{collection}` has no records"
        )));
    }
    if !arguments.only.is_empty() {
        let mut only = Vec::new();
        for name in &arguments.only {
            only.extend(subjects_named(&subjects, name).map_err(Failure::refused)?);
        }
        subjects.retain(|subject| only.contains(subject));
    }
    let (next, has_failed) = (AtomicUsize::new(0), AtomicBool::new(false));
    let (sender, results) = mpsc::channel();
    let work = |sender: mpsc::Sender<_>| {
        let should_stop = || has_failed.load(Ordering::Relaxed);
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(subject) = subjects.get(index) else {
                return;
            };
            let mut play = content.play(subject, arguments.seed, &should_stop);
            if sender
                .send((index, prove(&mut play, arguments.states as usize)))
                .is_err()
            {
                return;
            }
        }
    };
    let mut verdicts = Vec::new();
    thread::scope(|scope| {
        for _ in 0..workers::count(arguments.jobs)
            .min(subjects.len())
            .min(MAX_THREADS)
        {
            let sender = sender.clone();
            scope.spawn(|| work(sender));
        }
        drop(sender);
        // Each is printed as soon as all before it are.
        let mut waiting = BTreeMap::new();
        let print_all = || {
            for (index, proof) in results {
                waiting.insert(index, proof.map_err(Failure::refused)?);
                while let Some(proof) = waiting.remove(&verdicts.len()) {
                    let line = line(&subjects[verdicts.len()], &proof, arguments.format);
                    unless_closed(output::line(line))?;
                    verdicts.push(proof.verdict);
                }
            }
            Ok::<_, Failure>(())
        };
        let printed = print_all();
        has_failed.store(true, Ordering::Relaxed);
        printed
    })?;
    let count = |verdict| verdicts.iter().filter(|own| **own == verdict).count();
    match [Solvability::Unsolvable, Solvability::Undecided].map(count) {
        [0, 0] => Ok(()),
        [unsolvable, undecided] => Err(Failure::Refused(format!(
            "of {} on seed {}, {unsolvable} unsolvable and {undecided} undecided{}",
            counted(verdicts.len(), "level"),
            arguments.seed,
            if undecided > 0 {
                ". `--states` lets a search go further"
            } else {
                ""
            }
        ))),
    }
}

fn line(subject: &Address, proof: &Proof, format: TextOrJson) -> String {
    if format == TextOrJson::Json {
        return serde_json::to_string(&Line { subject, proof }).unwrap_or_default();
    }
    let mut line = format!("{subject}: {proof}");
    for (index, action) in proof.actions.iter().enumerate().take(MAX_LISTED_ACTIONS) {
        line += &format!("{} {action}", if index == 0 { ":" } else { "," });
    }
    if proof.actions.len() > MAX_LISTED_ACTIONS {
        line += ", …";
    }
    line
}
