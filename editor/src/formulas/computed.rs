//! The dialog that makes or changes a computed field, with its value for each record under it.

use egui::{Label, Ui};
use playbench_authoring::comparison::value_in_words;
use playbench_core::{Project, counted};
use playbench_formulas::{ComputedError, Evaluation, FormulaPlace};
use playbench_ui::theme::colors;

use super::field::FormulaField;
use crate::cache::{BackgroundCache, ProjectVersion};
use crate::context::{Dialog, EditorContext};
use crate::dialogs::{MAX_LISTED, WIDE, choice, difference_line, field, list, validation_note};

/// The name that the field has in the preview until one is typed.
const UNNAMED: &str = "result";

/// What a formula gives.
#[derive(Default)]
struct Values {
    /// The first records with what each gets, those for which it fails before the others.
    lines: Vec<(String, String)>,
    failures: usize,
}

pub(crate) struct ComputedDialog {
    collection: String,
    /// The name that it had, unless it is new.
    old: Option<String>,
    name: String,
    formula: FormulaField,
    values: BackgroundCache<(ProjectVersion, String, String), Result<Values, String>>,
    edit_error: Option<String>,
}

impl ComputedDialog {
    pub(crate) fn new(project: &Project, collection: &str, old: Option<&str>) -> Self {
        let text = old.and_then(|old| project.formulas().computed.get(collection)?.get(old));
        Self {
            collection: collection.to_owned(),
            old: old.map(str::to_owned),
            name: old.unwrap_or_default().to_owned(),
            formula: FormulaField::new(text.cloned().unwrap_or_default()),
            values: BackgroundCache::default(),
            edit_error: None,
        }
    }
}

fn values(project: &Project, collection: &str, name: &str, text: String) -> Result<Values, String> {
    let mut formulas = project.formulas().clone();
    formulas.rules.clear();
    formulas
        .computed
        .entry(collection.to_owned())
        .or_default()
        .insert(name.to_owned(), text);
    let evaluation = Evaluation::with_formulas(project, formulas);
    let place = FormulaPlace::Computed {
        collection: collection.to_owned(),
        name: name.to_owned(),
    };
    if let Some(error) = evaluation
        .program()
        .formula(&place)
        .and_then(|formula| formula.error())
    {
        return Err(error.to_string());
    }
    let (failed, good): (Vec<_>, Vec<_>) = project
        .records(collection)
        .partition(|record| evaluation.value(*record, name).is_none());
    let line = |record| {
        let words = match evaluation.computed(record, name)? {
            Ok(value) => value_in_words(None, &value),
            Err(ComputedError::Failed(finding)) => finding.message.split_once(": ")?.1.to_owned(),
            Err(ComputedError::BrokenInput(_)) => "a value that it reads has an error".to_owned(),
        };
        Some((record.id().to_owned(), words))
    };
    Ok(Values {
        failures: failed.len(),
        lines: failed
            .into_iter()
            .chain(good)
            .take(MAX_LISTED)
            .filter_map(line)
            .collect(),
    })
}

impl Dialog for ComputedDialog {
    fn show(&mut self, ui: &mut Ui, context: &mut EditorContext) -> Option<()> {
        let (project, collection) = (context.project(), self.collection.clone());
        ui.heading(format!("A computed field of {collection}"));
        if field(ui, "Name", &mut self.name, "such as dps").changed() {
            self.edit_error = None;
        }
        self.formula.show(
            ui,
            &project,
            &collection,
            ["Formula", "such as damage / cooldown"],
        );
        let (name, text) = (
            self.name.trim(),
            self.formula.text.trim().trim_start_matches(['=', ' ']),
        );
        // Other formulas still know it by its old name.
        let previewed = self
            .old
            .as_deref()
            .unwrap_or(if name.is_empty() { UNNAMED } else { name });
        let key = ((&project).into(), previewed.to_owned(), text.to_owned());
        self.values
            .update(ui.ctx(), &project, key, move |project, (_, name, text)| {
                values(project, &collection, &name, text)
            });
        match self.values.latest() {
            _ if let Some(error) = &self.edit_error => validation_note(ui, Err(error)),
            _ if text.is_empty() => {
                validation_note(ui, Ok("Tables and exports show it. No file stores it."));
            }
            None => validation_note(ui, Ok("Computing…")),
            Some(Err(error)) => validation_note(ui, Err(error)),
            Some(Ok(Values { lines, failures })) => {
                if *failures > 0 {
                    ui.colored_label(
                        colors(ui).warning,
                        format!("It has no value for {}:", counted(*failures, "record")),
                    );
                }
                list(ui, |ui| {
                    for (id, words) in lines {
                        ui.add(Label::new(difference_line(ui, id, words, "")).truncate());
                    }
                });
            }
        }
        let is_ready = !name.is_empty() && matches!(self.values.current(), Some(Ok(_)));
        let verb = if self.old.is_some() { "Change" } else { "Add" };
        if choice(ui, is_ready, &[verb, "Cancel"])? == 0
            && !context.edit(&format!("{verb} {name}"), None, |edit| {
                edit.set_computed_field(&self.collection, self.old.as_deref(), name, text)
            })
        {
            self.edit_error = Some(context.status.text.clone());
            return None;
        }
        Some(())
    }

    fn width(&self) -> f32 {
        WIDE
    }
}
