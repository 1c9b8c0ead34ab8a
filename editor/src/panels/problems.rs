//! The list of findings.

use egui::{Atom, Button, Frame, RichText, ScrollArea, Ui};
use playbench_core::Finding;
use playbench_games::kept;
use playbench_player::window::Icon;
use playbench_player::window::theme::colors;
use playbench_player::window::widgets::{severity_look, with_icon};

use crate::balance::{self, Errand};
use crate::desk::{Desk, Request};

const ROW_HEIGHT: f32 = 24.0;

pub(crate) fn problems(ui: &mut Ui, desk: &mut Desk) {
    Frame::new().inner_margin(6).show(ui, |ui| {
        if desk.findings.is_empty() {
            ui.colored_label(colors(ui).good, with_icon(Icon::CircleCheck, "No problems"))
                .accessible_name("No problems");
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        ScrollArea::vertical().auto_shrink(false).show_rows(
            ui,
            ROW_HEIGHT,
            desk.findings.len(),
            |ui, rows| {
                let clicked = desk.findings[rows]
                    .iter()
                    .filter(|finding| row(ui, finding))
                    .last();
                desk.requests
                    .extend(clicked.map(|finding| way_to(desk.workspace.project(), finding)));
            },
        );
    });
}

/// Returns whether the row was clicked.
fn row(ui: &mut Ui, finding: &Finding) -> bool {
    let (icon, color) = severity_look(ui, finding.severity);
    let place = finding.address.as_ref().map_or_else(
        || format!("{}:{}", finding.file.name(), finding.line),
        |address| address.id().to_owned(),
    );
    let atoms = (
        RichText::new(icon.unicode()).color(color),
        RichText::new(place).weak(),
        egui::AtomExt::atom_shrink(finding.message.as_str(), true),
        Atom::grow(),
    );
    let button = Button::selectable(false, atoms)
        .truncate()
        .min_size([ui.available_width(), ROW_HEIGHT].into());
    ui.add(button)
        .accessible_name(&finding.message)
        .on_hover_text(format!("{finding}\n{}", finding.code))
        .clicked()
}

/// A finding leads to its field or cell, unless only the text can mend it.
fn way_to(project: &playbench_core::Project, finding: &Finding) -> Request {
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
    ui.add(
        egui::Label::new(
            RichText::new(with_icon(icon, &finding.in_words()))
                .color(color)
                .size(13.0),
        )
        .wrap(),
    );
}
