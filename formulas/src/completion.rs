//! Offers the names that can stand at the cursor in a formula that is being typed.

use std::collections::HashSet;
use std::ops::Range;

use playbench_core::Project;
use playbench_core::project::Rule;

use crate::program::{Formula, FormulaPlace, Program};
use crate::syntax::{FormulaError, Source, is_name, is_name_character};

/// Stands at the cursor, so that the compiler says which names it knows there.
const UNKNOWN_NAME: &str = "__cursor";

/// A name that can be typed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Completion {
    /// What is typed.
    pub name: String,
    /// What it stands for.
    pub detail: String,
}

impl Completion {
    pub(crate) fn new(name: &str, detail: &str) -> Self {
        Self {
            name: name.to_owned(),
            detail: detail.to_owned(),
        }
    }
}

/// The first fault of a formula for `collection`, once its brackets and its quote are closed, and whether it ends in quotes.
fn first_error(project: &Project, collection: &str, formula: &str) -> (Option<FormulaError>, bool) {
    let unclosed = Source::new(formula, 0)
        .map(|source| source.unclosed)
        .unwrap_or_default();
    let mut formulas = project.formulas().clone();
    formulas.rules = vec![Rule {
        collection: collection.to_owned(),
        check: formula
            .chars()
            .chain(unclosed.iter().rev().copied())
            .collect(),
        ..Rule::default()
    }];
    let program = Program::compile(project, formulas);
    let error = program
        .formula(&FormulaPlace::Check(0))
        .and_then(Formula::error);
    (error.cloned(), matches!(unclosed.last(), Some('"' | '\'')))
}

/// The start of a name that ends at the byte `cursor` of a formula for `collection`, and the names that it may become.
pub fn completions(
    project: &Project,
    collection: &str,
    formula: &str,
    cursor: usize,
) -> (Range<usize>, Vec<Completion>) {
    let before = &formula[..formula.floor_char_boundary(cursor)];
    let start = before.trim_end_matches(is_name_character).len();
    let typed = before[start..].to_lowercase();
    let (error, is_quoted) = first_error(
        project,
        collection,
        &format!("{}{UNKNOWN_NAME}", &before[..start]),
    );
    let at_cursor = error.filter(|error| error.offset + usize::from(is_quoted) == start);
    let mut names = at_cursor.map(|error| error.candidates).unwrap_or_default();
    names.retain(|own| own.name.to_lowercase().starts_with(&typed));
    let is_plain = |name: &str| is_quoted || is_name(name) || name == "this" || name.ends_with('(');
    names.retain(|own| is_plain(&own.name) || !before[..start].ends_with('.'));
    for own in names.iter_mut().filter(|own| !is_plain(&own.name)) {
        let quoted = serde_json::Value::from(own.name.as_str());
        own.name = match project.collection(&own.name) {
            Ok(_) => format!("records({quoted})"),
            Err(_) => format!("this[{quoted}]"),
        };
    }
    (start..before.len(), names)
}

/// The formula with each name corrected that is unknown only for its capitals, or for spaces in place of `_`.
pub fn with_known_names(project: &Project, collection: &str, formula: &str) -> String {
    let (mut formula, mut corrected) = (formula.to_owned(), HashSet::new());
    // A header's spaces have become `_` in its field's name.
    let fields = project
        .collection(collection)
        .map(|own| own.schema.fields())
        .unwrap_or_default();
    for field in fields
        .iter()
        .filter(|field| field.name.contains('_') && is_name(&field.name))
    {
        let spaced = field.name.replace('_', " ").to_ascii_lowercase();
        for (start, _) in formula.to_ascii_lowercase().match_indices(&spaced) {
            let mut joined = formula.clone();
            joined.replace_range(start..start + spaced.len(), &field.name);
            let offset = |text: &str| {
                first_error(project, collection, text)
                    .0
                    .map_or(usize::MAX, |error| error.offset)
            };
            if offset(&formula) <= start + spaced.len()
                && !first_error(project, collection, &formula[..start]).1
            {
                formula = joined;
            }
        }
    }
    while let (Some(error), _) = first_error(project, collection, &formula)
        && let Some(rest) = formula
            .get(error.offset..)
            .filter(|_| corrected.insert(error.offset))
    {
        let word = &rest[..rest.len() - rest.trim_start_matches(is_name_character).len()];
        let mut alike = error.candidates.iter().map(|own| &own.name);
        let Some(name) = alike.find(|own| own.to_lowercase() == word.to_lowercase()) else {
            break;
        };
        formula.replace_range(error.offset..error.offset + word.len(), name);
    }
    formula
}
