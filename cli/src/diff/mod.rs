//! `diff`.

mod html;
mod markdown;
mod text;

use std::io::{self, Write};

use clap::Args;
use playbench_authoring::comparison::{
    Difference, LayerDifference, Subject, differences, unreadable_files,
};
use playbench_authoring::revision::{self, RevisionError};
use playbench_core::files::Files;
use playbench_core::{Finding, Project, counted};
use playbench_sim::Games;
use playbench_sim::playtest::FieldChange;
use serde_json::{Value as Json, json};

use crate::arguments::ReportFormat;
use crate::failure::{Failure, unless_closed};
use crate::output;

#[derive(Args)]
pub(crate) struct DiffArguments {
    /// The version to compare with
    #[arg(value_name = "DIR_OR_GIT_REV", default_value = "HEAD")]
    since: String,
    #[arg(long, value_enum, default_value_t = ReportFormat::Text)]
    format: ReportFormat,
}

/// What differs between two versions of a project.
struct Diff<'a> {
    /// What the user called the old version.
    since: &'a str,
    old: &'a Project,
    new: &'a Project,
    differences: Vec<Difference>,
}

impl Diff<'_> {
    fn layers_of<'a>(&'a self, difference: &'a Difference) -> Vec<LayerDifference<'a>> {
        LayerDifference::all_of(self.old, self.new, difference)
    }

    /// Such as `3 changes`. What an error hides, such as an unknown field, is no change, so those are counted too.
    fn count(&self) -> String {
        match (
            self.differences.len(),
            Finding::new_errors(self.new.findings(), self.old.findings()).len(),
        ) {
            (0, _) => "No changes".to_owned(),
            (changes, 0) => counted(changes, "change"),
            (changes, errors) => format!(
                "{} and {}",
                counted(changes, "change"),
                counted(errors, "new error")
            ),
        }
    }

    fn json(&self) -> Json {
        let (mut changes, mut others) = (Vec::new(), Vec::new());
        for difference in &self.differences {
            match &difference.subject {
                Subject::Record(change) => changes.push(FieldChange::from(change.clone())),
                _ => others.push(json!({"subject": name_of(difference), "text": difference.words})),
            }
        }
        json!({"changes": changes, "others": others})
    }
}

/// An address, a file, or a formula of a collection.
fn name_of(difference: &Difference) -> String {
    match difference.address() {
        Some(address) => address.to_string(),
        None if difference.part.is_empty() => difference.owner.clone(),
        None => format!("{}, {}", difference.owner, difference.part),
    }
}

pub(crate) fn run(
    games: &Games,
    project: &Project,
    arguments: &DiffArguments,
) -> Result<(), Failure> {
    let DiffArguments { since, format } = arguments;
    let past = match revision::open(
        &games.definitions(),
        project,
        since,
        *format == ReportFormat::Html,
    ) {
        // All of the project has been added since.
        Err(RevisionError::NoProject(_)) => None,
        past => Some(past.map_err(Failure::refused)?),
    };
    let refusal = |place: String, own: &Project| {
        let error = own.layout_error().filter(|_| !own.has_valid_manifest())?;
        Some(Failure::Refused(format!(
            "nothing can be compared: {place}{error}"
        )))
    };
    let in_past = past
        .as_ref()
        .and_then(|past| refusal(format!("in `{since}`, "), &past.project));
    if let Some(failure) = refusal(String::new(), project).or(in_past) {
        return Err(failure);
    }
    let old = &past.as_ref().map_or_else(
        || project.with_files(Files::default()),
        |past| past.project.clone(),
    );
    let mut differences = differences(old, project);
    differences.retain(|difference| match (&difference.subject, &past) {
        (Subject::File(path), Some(past)) => !past.has_same_bytes(project, path),
        _ => true,
    });
    let diff = Diff {
        since,
        old,
        new: project,
        differences,
    };
    let printed = match format {
        ReportFormat::Text => text::render(&diff),
        ReportFormat::Json => output::escape(diff.json()) + "\n",
        ReportFormat::Markdown => markdown::render(&diff),
        ReportFormat::Html => html::render(&diff),
    };
    unless_closed(io::stdout().write_all(printed.as_bytes()))?;
    let errors = unreadable_files(old, project);
    let error_of = |difference: &Difference| match &difference.subject {
        Subject::File(path) => errors.get(path),
        _ => None,
    };
    match diff.differences.iter().find_map(error_of) {
        Some(error) => {
            let is_of_today = project.findings().contains(error);
            let place = if is_of_today {
                String::new()
            } else {
                format!("in `{since}`, ")
            };
            Err(Failure::Refused(format!(
                "there may be more, in a file that cannot be read: {place}{error}"
            )))
        }
        None => Ok(()),
    }
}
