//! Shows what a transaction would do, before it is applied.

use egui::{Frame, Label, RichText, Ui};
use playbench_authoring::{PreviewLine, Transaction};
use playbench_core::counted;
use playbench_ui::theme::colors;

use super::{MAX_LISTED, list};

pub(crate) struct ChangePreview {
    pub(crate) transaction: Transaction,
    lines: Vec<PreviewLine>,
    /// How many errors it adds, and the first.
    errors: Option<(usize, String)>,
}

impl ChangePreview {
    pub(crate) fn of(transaction: Transaction) -> Self {
        let errors = transaction.new_errors();
        let errors = errors
            .first()
            .map(|first| (errors.len(), first.to_string()));
        Self {
            lines: transaction
                .preview(MAX_LISTED)
                .into_iter()
                .take(2 * MAX_LISTED)
                .collect(),
            errors,
            transaction,
        }
    }

    pub(crate) fn show(&self, ui: &mut Ui) {
        let colors = colors(ui);
        if let Some((count, first)) = &self.errors {
            ui.colored_label(
                colors.error,
                format!(
                    "It leaves {} to mend, such as {first}",
                    counted(*count, "new error")
                ),
            );
        }
        let line = |line: &PreviewLine| {
            let cut = |sign: char, text: &str| {
                RichText::new(format!(
                    "{sign} {}",
                    text.chars().take(200).collect::<String>()
                ))
                .monospace()
            };
            match line {
                PreviewLine::File(path) => RichText::new(path.as_str()).small().color(colors.faint),
                PreviewLine::Removed(text) => cut('-', text).color(colors.error),
                PreviewLine::Added(text) => cut('+', text).color(colors.good),
                PreviewLine::More => RichText::new("and more").small().color(colors.faint),
            }
        };
        Frame::new()
            .fill(colors.deep)
            .corner_radius(6)
            .inner_margin(8)
            .show(ui, |ui| {
                ui.spacing_mut().item_spacing.y = 2.0;
                list(ui, |ui| {
                    for own in &self.lines {
                        ui.add(Label::new(line(own)).truncate());
                    }
                });
            });
    }
}
