//! The list of findings.

use egui::{Frame, Ui};
use playbench_core::{Finding, Severity, codes};
use playbench_ui::Icon;
use playbench_ui::theme::colors;
use playbench_ui::widgets::{labelled_button, with_icon};

use crate::cache::Cache;
use crate::context::EditorContext;
use crate::dialogs::MendRenamed;
use crate::findings::finding_list;
use crate::tab::Tab;

#[derive(Default)]
pub(crate) struct ProblemsPanel {
    /// The findings as they are listed, for a version of the context and the tab that is open.
    listed: Cache<Vec<Finding>, (u64, Option<Tab>)>,
}

fn is_shown_in(finding: &Finding, tab: &Tab) -> bool {
    match (tab, &finding.address) {
        (Tab::Source(path), _) => finding.file == *path,
        (Tab::Record(record), Some(address)) => address.is_within(record),
        (_, Some(address)) => tab.collection() == Some(address.collection()),
        _ => false,
    }
}

impl ProblemsPanel {
    /// Errors come first. Among them and among the rest, those of the `current` tab do.
    pub(crate) fn show(&mut self, ui: &mut Ui, context: &mut EditorContext, current: Option<&Tab>) {
        let findings = self.listed.get((context.version, current.cloned()), || {
            let mut findings = context.findings.clone();
            findings.sort_by_key(|finding| {
                let is_elsewhere = !current.is_some_and(|tab| is_shown_in(finding, tab));
                (
                    finding.severity != Severity::Error,
                    is_elsewhere,
                    finding.severity,
                )
            });
            findings
        });
        Frame::new().inner_margin(6).show(ui, |ui| {
            if findings.is_empty() {
                ui.colored_label(colors(ui).good, with_icon(Icon::CircleCheck, "No problems"))
                    .accessible_name("No problems");
            }
            if findings
                .iter()
                .any(|finding| finding.code == codes::UNKNOWN_REFERENCE.name())
            {
                let button = labelled_button(ui, Icon::GitMerge, "Mend renamed ids…");
                if button
                    .on_hover_text("After a merge, finds the new ids of records that are missing")
                    .clicked()
                {
                    context.open_dialog(MendRenamed::new(ui, context));
                }
            }
            let request = finding_list(ui, context.workspace.project(), findings);
            context.requests.extend(request);
        });
    }
}
