//! Says in words what a transaction would do, before it is applied.

use egui::text::LayoutJob;
use egui::{FontId, Frame, Label, TextFormat, Ui};
use playbench_authoring::Transaction;
use playbench_authoring::comparison::{Difference, Subject, differences};
use playbench_core::counted;
use playbench_formulas::Program;
use playbench_ui::theme::colors;

use super::{MAX_LISTED, list};
use crate::widgets::prose;

/// What a difference is in, and then what it is.
pub(crate) fn difference_line(ui: &Ui, owner: &str, part: &str, words: &str) -> LayoutJob {
    let (mut job, colors) = (LayoutJob::default(), colors(ui));
    job.break_on_newline = false;
    for (text, color) in [
        (owner, colors.text),
        (part, colors.accent),
        (words, colors.faint),
    ] {
        if !text.is_empty() {
            let shown = String::from_iter(text.chars().take(300)) + " ";
            let gap = if job.is_empty() { 0.0 } else { 4.0 };
            job.append(
                &shown,
                gap,
                TextFormat::simple(FontId::proportional(14.0), color),
            );
        }
    }
    job
}

pub(crate) struct ChangePreview {
    pub(crate) transaction: Transaction,
    /// The first of its changes to records and formulas, and how many there are.
    changes: (Vec<Difference>, usize),
    /// What it breaks, in words.
    errors: Vec<String>,
}

impl ChangePreview {
    pub(crate) fn of(transaction: Transaction) -> Self {
        Self::listing(transaction, |_| true)
    }

    /// Lists only the changes that are `is_listed`.
    pub(crate) fn listing(
        transaction: Transaction,
        is_listed: impl Fn(&Difference) -> bool,
    ) -> Self {
        let new_errors = transaction.new_errors();
        let mut errors = Vec::from_iter(new_errors.first().map(|first| {
            let place = first
                .address
                .as_ref()
                .map_or_else(|| first.file.to_string(), ToString::to_string);
            format!(
                "It leaves {} to mend, such as in {place}: {}",
                counted(new_errors.len(), "new error"),
                first.message
            )
        }));
        let [old, new] = [transaction.before(), transaction.project()].map(Program::of);
        for formula in new.formulas() {
            let was_broken = old
                .formulas()
                .any(|own| own.text == formula.text && own.error().is_some());
            if let Some(error) = formula.error().filter(|_| !was_broken) {
                errors.push(format!(
                    "The formula `{}` will no longer work: {}",
                    formula.text, error.message
                ));
            }
        }
        let mut changes = differences(transaction.before(), transaction.project());
        changes.retain(|change| !matches!(change.subject, Subject::File(_)) && is_listed(change));
        let count = changes.len();
        changes.truncate(MAX_LISTED);
        Self {
            changes: (changes, count),
            errors,
            transaction,
        }
    }

    pub(crate) fn show(&self, ui: &mut Ui) {
        for error in &self.errors {
            ui.label(prose(error, 14.0, colors(ui).error));
        }
        let (changes, count) = &self.changes;
        if changes.is_empty() {
            return;
        }
        Frame::new()
            .fill(colors(ui).deep)
            .corner_radius(6)
            .inner_margin(8)
            .show(ui, |ui| {
                ui.spacing_mut().item_spacing.y = 2.0;
                list(ui, |ui| {
                    for change in changes {
                        let owner = change
                            .address()
                            .map_or(&*change.owner, |address| address.id());
                        ui.add(
                            Label::new(difference_line(ui, owner, &change.part, &change.words))
                                .truncate(),
                        );
                    }
                    if *count > changes.len() {
                        ui.weak(format!("and {} more", count - changes.len()));
                    }
                });
            });
    }
}
