//! Computed fields and rules: their list under a collection's fields, and the dialogs that make them.

mod computed;
mod field;
mod rule;

pub(crate) use computed::ComputedDialog;
use egui::{AtomExt, RichText, Ui, vec2};
use playbench_core::Project;
use playbench_core::project::Rule;
use playbench_formulas::{Formula, FormulaPlace};
use playbench_ui::Icon;
use playbench_ui::theme::colors;
use playbench_ui::widgets::{icon_button, labelled_button, severity_style};
pub(crate) use rule::RuleDialog;

use crate::context::EditorContext;
use crate::dialogs::Confirm;
use crate::widgets::{list_row, prose};

const ROW_HEIGHT: f32 = 28.0;
const MAX_ROW_WIDTH: f32 = 680.0;

/// The rules of a collection, each with its position among all.
pub(crate) fn rules_of<'a>(
    project: &'a Project,
    collection: &'a str,
) -> impl Iterator<Item = (usize, &'a Rule)> {
    let rules = project.formulas().rules.iter().enumerate();
    rules.filter(move |(_, rule)| rule.collection == collection)
}

/// Draws a formula's row, with its error under it. Returns whether it is to be changed, and whether removed.
fn row(
    ui: &mut Ui,
    name: &str,
    words: String,
    aside: RichText,
    formulas: &[Option<&Formula>],
) -> [bool; 2] {
    let clicks = ui.horizontal(|ui| {
        let room = vec2(
            (ui.available_width() - 40.0).clamp(200.0, MAX_ROW_WIDTH),
            ROW_HEIGHT,
        );
        let line = RichText::new(words).monospace().atom_shrink(true);
        let row = ui
            .allocate_ui(room, |ui| list_row(ui, false, ROW_HEIGHT, line, aside))
            .inner;
        [
            row.accessible_name(format!("Change {name}"))
                .on_hover_text("Change it")
                .clicked(),
            icon_button(ui, Icon::Trash2, &format!("Remove {name}")).clicked(),
        ]
    });
    for error in formulas
        .iter()
        .flatten()
        .filter_map(|formula| formula.error())
    {
        ui.label(prose(&error.to_string(), 13.0, colors(ui).error));
    }
    clicks.inner
}

/// Lists the computed fields and the rules of a collection, each a way to change it.
pub(crate) fn list(ui: &mut Ui, context: &mut EditorContext, collection: &str) {
    let (project, evaluation) = (context.project(), context.evaluation());
    let formula = |place| evaluation.as_ref()?.program().formula(&place);
    let mut kept = project.formulas().clone();
    ui.spacing_mut().item_spacing = vec2(4.0, 4.0);
    ui.add_space(14.0);
    ui.heading("Computed fields");
    for (name, text) in project
        .formulas()
        .computed
        .get(collection)
        .into_iter()
        .flatten()
    {
        let own = formula(FormulaPlace::Computed {
            collection: collection.to_owned(),
            name: name.clone(),
        });
        let [changes, removes] = row(
            ui,
            name,
            format!("{name} = {text}"),
            RichText::default(),
            &[own],
        );
        if changes {
            context.open_dialog(ComputedDialog::new(&project, collection, Some(name)));
        }
        if removes {
            kept.computed[collection].shift_remove(name);
            context.open_dialog(Confirm::of(context, format!("Remove {name}"), |edit| {
                edit.set_formulas(kept.clone())
                    .map(|()| "Tables and exports no longer have it.".to_owned())
            }));
        }
    }
    if labelled_button(ui, Icon::Plus, "Add computed field")
        .on_hover_text("A formula, such as damage / cooldown")
        .clicked()
    {
        context.open_dialog(ComputedDialog::new(&project, collection, None));
    }

    ui.add_space(14.0);
    ui.heading("Rules");
    for (position, rule) in rules_of(&project, collection) {
        let mut findings = context.findings.iter().filter(|finding| {
            finding.code == rule.code
                && finding
                    .address
                    .as_ref()
                    .is_some_and(|own| own.collection() == collection)
        });
        let aside = match findings.next() {
            Some(first) => RichText::new(format!("broken by {}", findings.count() + 1))
                .color(severity_style(ui, first.severity).1),
            None => RichText::new(&rule.code).weak(),
        };
        let own = [
            FormulaPlace::Check(position),
            FormulaPlace::Message(position),
        ]
        .map(formula);
        let [changes, removes] = row(ui, &rule.code, rule.check.clone(), aside, &own);
        if changes {
            context.open_dialog(RuleDialog::new(&project, collection, Some(position)));
        }
        if removes {
            kept.rules.remove(position);
            context.edit(&format!("Remove the rule {}", rule.code), None, |edit| {
                edit.set_formulas(kept.clone())
            });
        }
    }
    if labelled_button(ui, Icon::Plus, "Add rule")
        .on_hover_text("What must be true of each record, such as sell <= buy")
        .clicked()
    {
        context.open_dialog(RuleDialog::new(&project, collection, None));
    }
}
