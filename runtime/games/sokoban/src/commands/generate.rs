//! The `generate` command.

use std::num::NonZeroUsize;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Args, ValueEnum};
use playbench::{Failure, GameCommand, ProjectFolder, inputs, output, workers};
use playbench_authoring::{EditError, Transaction};
use playbench_core::files::Contents;
use playbench_core::save::write_atomically;
use playbench_core::{RecordType, counted};

use super::levels;
use crate::formats::{self, Entry};
use crate::generator::{self, Invention, MAX_BOXES, Request, SIDES, Unmet};
use crate::level::TileRows;
use crate::schema::Stage;

const MAX_COUNT: usize = 10_000;

/// Invent sokoban stages, as drafts in the project or as a file of levels
#[derive(Args)]
pub(crate) struct Generate {
    /// What to invent
    collection: Collection,
    /// How many stages
    #[arg(long, value_name = "N", value_parser = up_to::<MAX_COUNT>)]
    count: usize,
    /// The boxes of each
    #[arg(long, value_name = "N", default_value = "3", value_parser = up_to::<MAX_BOXES>)]
    boxes: usize,
    /// The width and the height, walls included
    #[arg(long, value_name = "WxH", default_value = "9x9", value_parser = size)]
    size: [usize; 2],
    /// The fewest pushes that solve each [default: 3 to 12 for each box]
    #[arg(long, value_name = "LOW..HIGH", value_parser = range)]
    pushes: Option<RangeInclusive<u32>>,
    /// The difficulty of each, as the painter shows it
    #[arg(long, value_name = "LOW..HIGH", value_parser = range)]
    difficulty: Option<RangeInclusive<u32>>,
    /// The same seed gives the same stages, less any that the project has
    #[arg(long, value_name = "N", default_value = "1")]
    seed: u64,
    /// Write the stages to this file as XSB. No project is read or changed
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Replace the file if it holds something else
    #[arg(long, requires = "out")]
    force: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Collection {
    Stages,
}

fn up_to<const MAX: usize>(text: &str) -> Result<usize, String> {
    let number = workers::from_one(text).map(NonZeroUsize::get).ok();
    (number.filter(|&number| number <= MAX)).ok_or(format!("it is a whole number, from 1 to {MAX}"))
}

fn size(text: &str) -> Result<[usize; 2], String> {
    let side = |side: &str| side.trim().parse().ok().filter(|side| SIDES.contains(side));
    text.split_once(['x', 'X', '×'])
        .and_then(|(width, height)| Some([side(width)?, side(height)?]))
        .ok_or(format!(
            "it is a width and a height, each from {} to {}, as in 9x9",
            SIDES.start(),
            SIDES.end()
        ))
}

fn range(text: &str) -> Result<RangeInclusive<u32>, &'static str> {
    let (low, high) = text.split_once("..").unwrap_or((text, text));
    match [low, high].map(|end| end.trim().parse()) {
        [Ok(low), Ok(high)] if low <= high => Ok(low..=high),
        _ => Err("it is two whole numbers, the lower first, as in 20..40"),
    }
}

impl GameCommand for Generate {
    const NAME: &'static str = "generate";

    fn run(self, project: &ProjectFolder<'_>) -> Result<ExitCode, Failure> {
        match &self.out {
            Some(file) => self.write_file(file)?,
            None => self.add_drafts(project)?,
        }
        Ok(ExitCode::SUCCESS)
    }
}

impl Generate {
    fn invent(&self, existing: &[&TileRows]) -> Result<Vec<Invention>, Failure> {
        let boxes = self.boxes as u32;
        let request = Request {
            count: self.count,
            boxes: self.boxes,
            size: self.size,
            pushes: self.pushes.clone().unwrap_or(3 * boxes..=12 * boxes),
            difficulty: self.difficulty.clone().unwrap_or(0..=u32::MAX),
            seed: self.seed,
        };
        let bar = workers::progress_bar(self.count);
        generator::generate(&request, existing, &|| bar.inc(1), &|| false)
            .map_err(|unmet| Failure::Refused(describe_unmet(&request, &unmet)))
    }

    fn write_file(&self, file: &Path) -> Result<(), Failure> {
        let name = output::escape(file.display());
        if levels::is_grid(file) {
            return Err(Failure::Usage(format!(
                "`{name}` would be read as one grid, and `--out` writes XSB. Name an .xsb file"
            )));
        }
        let old = (file.is_file() && !self.force)
            .then(|| inputs::contents_of(file))
            .transpose()?;
        let old = old
            .as_ref()
            .map(Contents::bytes)
            .filter(|old| !old.is_empty());
        let refusal = Failure::Refused(format!(
            "`{name}` holds something else. Name another file, or replace it with `--force`"
        ));
        // The same stages may be written again. A file with another number of them is refused without the wait.
        let count = |old| Some(formats::read(str::from_utf8(old).ok()?).ok()?.len());
        if old.is_some_and(|old| count(old) != Some(self.count)) {
            return Err(refusal);
        }
        let stages = self.invent(&[])?;
        let entry = |(number, stage): (usize, &Invention)| Entry {
            grid: stage.grid.clone(),
            id: None,
            title: Some(format!("Stage {number}")),
            author: None,
            solution: Some(stage.solution.lurd.clone()),
            exported: None,
            line: 0,
        };
        let entries = Vec::from_iter((1..).zip(&stages).map(entry));
        let text = formats::write_xsb(&entries);
        if old.is_some_and(|old| old != text.as_bytes()) {
            return Err(refusal);
        }
        write_atomically(file, text.as_bytes())
            .map_err(|error| Failure::Refused(format!("`{name}` cannot be written: {error}")))?;
        print_list(entries.into_iter().filter_map(|entry| entry.title), &stages)?;
        let count = counted(stages.len(), "stage");
        Ok(output::line(format_args!("Wrote {count} to {name}"))?)
    }

    fn add_drafts(&self, project: &ProjectFolder<'_>) -> Result<(), Failure> {
        let workspace = project.open()?;
        let project = workspace.project();
        project.collection(Stage::COLLECTION).map_err(|_| {
            Failure::refused(
                "the project has no `sokoban` in its `games`. Add it, or write the stages to a file with `--out`",
            )
        })?;
        let existing = project.load_valid::<Stage>();
        let stages = self.invent(&Vec::from_iter(existing.iter().map(|stage| &stage.grid)))?;
        let add = |transaction: &mut Transaction| -> Result<Vec<String>, EditError> {
            let ids = Vec::from_iter(generator::free_ids(transaction.project()).take(stages.len()));
            let rows = (ids.iter().zip(&stages)).map(|(id, stage)| stage.fields(id, true));
            transaction.create_all(Stage::COLLECTION, rows.collect())?;
            match transaction.new_errors().first() {
                Some(finding) => Err(finding.to_string().into()),
                None => Ok(ids),
            }
        };
        let ids = (workspace.edit_and_save(add))
            .map_err(|error| Failure::Refused(format!("no stage is added: {error}")))?;
        print_list(ids.iter().map(|id| Stage::address(id).to_string()), &stages)?;
        Ok(output::line(format_args!(
            "Added {}. Set `draft` to false to put one in the game",
            counted(ids.len(), "draft")
        ))?)
    }
}

fn describe(stage: &Invention) -> String {
    format!(
        "pushes {}, difficulty {}",
        stage.solution.pushes, stage.difficulty
    )
}

fn print_list(names: impl Iterator<Item = String>, stages: &[Invention]) -> Result<(), Failure> {
    for (name, stage) in names.zip(stages) {
        output::line(format_args!("{name}: {}", describe(stage)))?;
    }
    Ok(())
}

fn describe_unmet(request: &Request, unmet: &Unmet) -> String {
    let ([width, height], pushes) = (request.size, &request.pushes);
    let boxes = if request.boxes == 1 { "box" } else { "boxes" };
    let found = match unmet.made {
        0 => "no stage".to_owned(),
        made => format!("only {made} of {} stages", request.count),
    };
    let nearest = match &unmet.nearest {
        None => "The boxes found no room to move: make it larger, or use fewer".to_owned(),
        Some(stage) if request.miss(stage) == [0, 0] => {
            "The others had the room of an earlier stage: ask for fewer, or for larger ones"
                .to_owned()
        }
        Some(stage) => format!(
            "The nearest has {}:\n{}",
            describe(stage),
            formats::board_to_xsb(&stage.grid).trim_end()
        ),
    };
    let difficulty = match request.difficulty.clone().into_inner() {
        (_, u32::MAX) => String::new(),
        (low, high) => format!(" and a difficulty of {low} to {high}"),
    };
    let fewer = match unmet.made {
        0 => String::new(),
        made => format!(". `--count {made}` gives those"),
    };
    format!(
        "found {found} of {width}x{height} with {} {boxes}, {} to {} pushes{difficulty}, so nothing is written{fewer}\n{nearest}",
        request.boxes,
        pushes.start(),
        pushes.end()
    )
}
