//! The list of findings.

use egui::{Frame, Ui};
use playbench_ui::Icon;
use playbench_ui::theme::colors;
use playbench_ui::widgets::with_icon;

use crate::context::EditorContext;
use crate::findings::finding_list;

pub(crate) fn problems(ui: &mut Ui, context: &mut EditorContext) {
    Frame::new().inner_margin(6).show(ui, |ui| {
        if context.findings.is_empty() {
            ui.colored_label(colors(ui).good, with_icon(Icon::CircleCheck, "No problems"))
                .accessible_name("No problems");
        }
        let request = finding_list(ui, context.workspace.project(), &context.findings);
        context.requests.extend(request);
    });
}
