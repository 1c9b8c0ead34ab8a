//! The list of findings.

use egui::{AtomExt, Frame, RichText, ScrollArea, Ui};
use playbench_core::{Finding, Project};
use playbench_games::kept;
use playbench_player::window::Icon;
use playbench_player::window::theme::colors;
use playbench_player::window::widgets::{severity_look, with_icon};

use crate::balance::{self, Errand};
use crate::desk::{Desk, Request};
use crate::widgets::{list_row, prose};

const ROW_HEIGHT: f32 = 24.0;

pub(crate) fn problems(ui: &mut Ui, desk: &mut Desk) {
    Frame::new().inner_margin(6).show(ui, |ui| {
        if desk.findings.is_empty() {
            ui.colored_label(colors(ui).good, with_icon(Icon::CircleCheck, "No problems"))
                .accessible_name("No problems");
        }
        let way = finding_list(ui, desk.workspace.project(), &desk.findings);
        desk.requests.extend(way);
    });
}

/// A row for each finding. Returns the way to the one that was clicked.
fn finding_list(ui: &mut Ui, project: &Project, findings: &[Finding]) -> Option<Request> {
    ui.spacing_mut().item_spacing.y = 0.0;
    let clicked = ScrollArea::vertical()
        .auto_shrink(false)
        .min_scrolled_height(ROW_HEIGHT)
        .show_rows(ui, ROW_HEIGHT, findings.len(), |ui, rows| {
            findings[rows]
                .iter()
                .filter(|finding| row(ui, finding))
                .last()
        });
    clicked.inner.map(|finding| way_to(project, finding))
}

/// Returns whether the row was clicked.
fn row(ui: &mut Ui, finding: &Finding) -> bool {
    let (icon, color) = severity_look(ui, finding.severity);
    let place = finding.address.as_ref().map_or_else(
        || format!("{}:{}", finding.file.name(), finding.line),
        |address| address.record().to_string(),
    );
    let atoms = (
        RichText::new(icon.unicode()).color(color),
        prose(&finding.in_words(), 14.0, colors(ui).text).atom_shrink(true),
    );
    list_row(
        ui,
        false,
        ROW_HEIGHT,
        atoms,
        RichText::new(place).weak().small(),
    )
    .accessible_name(&finding.message)
    .on_hover_text(format!("{finding}\n{}", finding.code))
    .clicked()
}

/// A finding leads to its field or cell, unless only the text can mend it.
fn way_to(project: &Project, finding: &Finding) -> Request {
    const MENDED_IN_TEXT: [&str; 7] = [
        "unknown-field",
        "duplicate-key",
        "duplicate-id",
        "invalid-id",
        "malformed-grid",
        "empty-row",
        "merge-conflict",
    ];
    let is_of_recording = [kept::CHANGED_OUTCOME, kept::BROKEN_RECORDING]
        .iter()
        .any(|code| code.name() == finding.code);
    if let Some(game) = is_of_recording
        .then(|| balance::game_of(project, &finding.file))
        .flatten()
    {
        return Request::Balance(game.to_owned(), Errand::Recordings);
    }
    let has_form = |address: &&playbench_core::Address| {
        project
            .record(address)
            .is_some_and(|record| record.damage().is_none())
    };
    match finding
        .address
        .as_ref()
        .filter(has_form)
        .filter(|_| !MENDED_IN_TEXT.contains(&finding.code))
    {
        Some(address) => Request::Show(address.clone()),
        None => Request::ShowSource(finding.file.clone(), Some(finding.span.start())),
    }
}

/// A finding as it is shown beside what it is about.
pub(crate) fn finding_note(ui: &mut Ui, finding: &Finding) {
    let (icon, color) = severity_look(ui, finding.severity);
    let words = prose(&with_icon(icon, &finding.in_words()), 13.0, color);
    ui.add(egui::Label::new(words).wrap());
}

/// Stands in for a view while these findings keep its game's content from loading.
pub(crate) fn not_loaded(ui: &mut Ui, desk: &mut Desk, findings: &[Finding]) {
    Frame::new().inner_margin(14).show(ui, |ui| {
        ui.weak("This view comes back once these are mended. Click one to go there.");
        let way = finding_list(ui, desk.workspace.project(), findings);
        desk.requests.extend(way);
    });
}
