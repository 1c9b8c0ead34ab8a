//! `check`.

use std::process::ExitCode;
use std::sync::mpsc;

use playbench_core::{Project, ProjectWatcher};
use playbench_sim::{Games, Memo};

use crate::arguments::Check;
use crate::failure::{Failure, unless_closed};
use crate::report::CheckReport;

pub(crate) fn run(
    games: &Games,
    project: &Project,
    arguments: &Check,
) -> Result<ExitCode, Failure> {
    if arguments.watch {
        return watch(games, project, arguments);
    }
    let report = CheckReport::of(games, project, &Memo::default());
    unless_closed(report.print(arguments.format))?;
    let has_failed = report.errors > 0 || (arguments.deny_warnings && report.warnings > 0);
    Ok(ExitCode::from(u8::from(has_failed)))
}

fn watch(games: &Games, project: &Project, arguments: &Check) -> Result<ExitCode, Failure> {
    let memo = Memo::default();
    let (sender, saves) = mpsc::channel();
    let live = ProjectWatcher::start(project, arguments.polling.watching(), move || {
        sender.send(()).unwrap_or_default();
    });
    for project in std::iter::once(project.clone()).chain(saves.iter().filter_map(|()| live.poll()))
    {
        CheckReport::of(games, &project, &memo).print(arguments.format)?;
    }
    Ok(ExitCode::SUCCESS)
}
