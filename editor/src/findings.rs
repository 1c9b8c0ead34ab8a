//! Lists of findings, in which a click goes to what each is about.

use egui::{AtomExt, Frame, RichText, ScrollArea, Ui};
use playbench_core::{Address, Finding, Project, ProjectPath, codes};
use playbench_formulas::{FormulaPlace, INVALID_FORMULA, Program};
use playbench_sim::replay_tests;
use playbench_ui::theme::colors;
use playbench_ui::widgets::severity_style;

use crate::context::{BalanceRequest, EditorContext, Request};
use crate::tab::Tab;
use crate::widgets::{list_row, prose};

const ROW_HEIGHT: f32 = 24.0;

/// Stands in for a view while these findings keep its game's content from loading.
pub fn show_load_errors(ui: &mut Ui, context: &mut EditorContext, findings: &[Finding]) {
    Frame::new().inner_margin(14).show(ui, |ui| {
        ui.weak("This view comes back once these are mended. Click one to go there.");
        let request = finding_list(ui, context.workspace.project(), findings);
        context.requests.extend(request);
    });
}

/// A row for each finding. Returns the request that opens the one that was clicked.
pub(crate) fn finding_list(
    ui: &mut Ui,
    project: &Project,
    findings: &[Finding],
) -> Option<Request> {
    ui.spacing_mut().item_spacing.y = 0.0;
    let clicked = ScrollArea::vertical()
        .auto_shrink(false)
        .min_scrolled_height(ROW_HEIGHT)
        .show_rows(ui, ROW_HEIGHT, findings.len(), |ui, rows| {
            let mut clicked = None;
            for finding in &findings[rows] {
                if row(ui, finding) {
                    clicked = Some(finding);
                }
            }
            clicked
        });
    clicked.inner.map(|finding| request_for(project, finding))
}

/// Returns whether the row was clicked.
fn row(ui: &mut Ui, finding: &Finding) -> bool {
    let (icon, color) = severity_style(ui, finding.severity);
    let place = finding.address.as_ref().map_or_else(
        || format!("{}:{}", finding.file.name(), finding.line),
        |address| address.record().to_string(),
    );
    let atoms = (
        RichText::new(icon.unicode()).color(color),
        prose(&finding.message_with_help(), 14.0, colors(ui).text).atom_shrink(true),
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

/// A finding leads to its field or cell, unless only the text can fix it.
fn request_for(project: &Project, finding: &Finding) -> Request {
    const FIXED_IN_SOURCE: [&str; 6] = [
        "unknown-field",
        "duplicate-key",
        "duplicate-id",
        "invalid-id",
        "malformed-grid",
        "merge-conflict",
    ];
    let is_of_recording = [
        replay_tests::CHANGED_OUTCOME,
        replay_tests::BROKEN_RECORDING,
    ]
    .iter()
    .any(|code| code.name() == finding.code);
    if is_of_recording && let Some(game) = game_of_recording(project, &finding.file) {
        return Request::Balance(game.to_owned(), BalanceRequest::Recordings);
    }
    if finding.code == INVALID_FORMULA.name()
        && let Some(collection) = collection_of_broken_formula(project, finding)
    {
        return Request::Open(Tab::Type(collection));
    }
    if finding.code == codes::EMPTY_COLLECTION.name()
        && let Some(name) = finding.message.split('`').nth(1)
    {
        return Request::Open(Tab::Table(name.to_owned()));
    }
    let has_form = |address: &&Address| {
        project
            .record(address)
            .is_some_and(|record| record.syntax_error().is_none())
    };
    match finding
        .address
        .as_ref()
        .filter(has_form)
        .filter(|_| !FIXED_IN_SOURCE.contains(&finding.code))
    {
        Some(address) => Request::Show(address.clone()),
        None => Request::ShowSource(finding.file.clone(), Some(finding.span.start())),
    }
}

fn collection_of_broken_formula(project: &Project, finding: &Finding) -> Option<String> {
    let program = Program::of(project);
    let mut formulas = program.formulas();
    let formula = formulas.find(|own| {
        own.error()
            .is_some_and(|error| finding.message.ends_with(&error.message))
    })?;
    let collection = match &formula.place {
        FormulaPlace::Computed { collection, .. } => collection,
        FormulaPlace::Check(rule) | FormulaPlace::Message(rule) => {
            &project.formulas().rules[*rule].collection
        }
    };
    project
        .collection(collection)
        .is_ok()
        .then(|| collection.clone())
}

/// The game that a recording belongs to: the one that it says, or else the one whose folder it is in.
pub(crate) fn game_of_recording(project: &Project, file: &ProjectPath) -> Option<&'static str> {
    let named = replay_tests::read(project, file).map(|recording| recording.game);
    let name = named.as_deref().ok().or(file.as_str().split('/').next())?;
    project
        .games()
        .map(|game| game.name)
        .find(|game| *game == name)
}
