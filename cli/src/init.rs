//! `init`: makes a project of the RON files that are in a folder already.

use std::io;
use std::path::Path;

use playbench_authoring::adopt::{self, AdoptedCollection, LeftOut};
use playbench_core::counted;
use playbench_core::project::IdSource;
use playbench_core::wording::excerpt;

use crate::failure::Failure;
use crate::output;
use crate::workflow::{Source, Workflow};

pub(crate) fn run(folder: &Path, source: &Source) -> Result<(), Failure> {
    let refused = |error| Failure::Refused(output::escape(error));
    let adoption = adopt::plan(folder).map_err(refused)?;
    let (collections, left_out) = (adoption.collections.clone(), adoption.left_out.clone());
    adoption.write().map_err(refused)?;
    report(&collections, &left_out)?;
    let workflow = Workflow::of(folder);
    if workflow.is_in_repository {
        workflow.add(source)?;
    }
    let program = match folder.to_str() {
        Some(".") => "playbench".to_owned(),
        _ => format!("playbench -C {}", folder.display()),
    };
    Ok(output::line(format_args!(
        "Next, `{program}` opens the editor, and `{program} check` checks every record"
    ))?)
}

fn report(collections: &[AdoptedCollection], left_out: &[LeftOut]) -> io::Result<()> {
    output::line(format_args!(
        "Found {} in {}",
        counted(collections.iter().map(|own| own.records).sum(), "record"),
        counted(collections.len(), "collection"),
    ))?;
    let width = collections.iter().map(|own| own.name.chars().count()).max();
    let width = width.unwrap_or(0);
    for own in collections {
        let ids = match &own.ids {
            IdSource::FileName => "file name".to_owned(),
            IdSource::MapKey => "key".to_owned(),
            ids => format!("`{}`", ids.fields().join("+")),
        };
        // A list of files can be very long.
        let files = match own.files.split_once('{') {
            Some((folder, list)) => format!("{folder}{{{}", excerpt(list)),
            None => own.files.clone(),
        };
        let (name, records) = (&own.name, counted(own.records, "record"));
        output::line(format_args!(
            "  {name:width$}  {files}: {records}, by {ids}"
        ))?;
        for note in &own.notes {
            output::line(format_args!("  {:width$}    {note}", ""))?;
        }
    }
    if collections.iter().any(|own| own.has_guesses) {
        output::line(
            "References are guesses: add or remove an `x-ref` in a schema, as \"Adopting a game\" shows",
        )?;
    }
    if !left_out.is_empty() {
        output::line(format_args!("Left out {}", counted(left_out.len(), "file")))?;
    }
    for LeftOut { path, reason } in left_out {
        output::line(format_args!("  {path}: {reason}"))?;
    }
    output::line(format_args!(
        "Added playbench.ron and {}, and changed no file",
        counted(collections.len(), "schema")
    ))
}
