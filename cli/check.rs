//! `check`.

use std::io;
use std::process::ExitCode;
use std::sync::mpsc;

use playbench_core::{Live, Project};
use playbench_games::Memo;

use crate::arguments::Check;
use crate::failure::Failure;
use crate::report::Report;

pub(crate) fn run(project: Project, arguments: &Check) -> Result<ExitCode, Failure> {
    if arguments.watch {
        return watch(&project, arguments);
    }
    let report = Report::of(&project, &Memo::default());
    // A reader that stops early must not turn a failed check into a passed one.
    report.print(arguments.format).or_else(|error| {
        if error.kind() == io::ErrorKind::BrokenPipe {
            Ok(())
        } else {
            Err(error)
        }
    })?;
    let has_failed = report.errors > 0 || (arguments.deny_warnings && report.warnings > 0);
    Ok(ExitCode::from(u8::from(has_failed)))
}

fn watch(project: &Project, arguments: &Check) -> Result<ExitCode, Failure> {
    let memo = Memo::default();
    let (sender, saves) = mpsc::channel();
    let live = Live::start(project, arguments.polling.watching(), move || {
        sender.send(()).unwrap_or_default()
    });
    for project in std::iter::once(project.clone()).chain(saves.iter().filter_map(|()| live.poll()))
    {
        Report::of(&project, &memo).print(arguments.format)?;
    }
    Ok(ExitCode::SUCCESS)
}
