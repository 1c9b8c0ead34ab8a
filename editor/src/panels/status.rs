//! The status line: what has just happened, and what is not saved.

use egui::{Align, Label, Layout, RichText, Ui};
use playbench_core::counted;
use playbench_ui::Icon;
use playbench_ui::theme::colors;
use playbench_ui::widgets::labelled_button;

use crate::context::{Command, EditorContext};

pub(crate) fn status_line(ui: &mut Ui, context: &EditorContext) -> Option<Command> {
    let line = |ui: &mut Ui| {
        let wants_save = !context.unsaved.is_empty() && !context.is_saving() && {
            let files: Vec<String> = context
                .unsaved
                .iter()
                .take(20)
                .map(ToString::to_string)
                .collect();
            labelled_button(
                ui,
                Icon::Save,
                &format!("Save {}", counted(context.unsaved.len(), "file")),
            )
            .on_hover_text(files.join("\n"))
            .clicked()
        };
        if context.is_saving() {
            ui.weak("Saving…");
        } else if context.unsaved.is_empty() {
            ui.weak("All saved");
        }
        let color = if context.status.is_error {
            colors(ui).error
        } else {
            colors(ui).faint
        };
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.add(Label::new(RichText::new(&context.status.text).color(color)).truncate())
        });
        wants_save.then_some(Command::Save)
    };
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), line)
            .inner
    })
    .inner
}
