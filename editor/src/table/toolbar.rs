//! The bar over a table: its filter, and what adds columns, rules and records.

use egui::{Align, Layout, Popup, PopupCloseBehavior, ScrollArea, TextEdit, Ui};
use playbench_authoring::sheets::Table;
use playbench_ui::Icon;
use playbench_ui::widgets::{icon_button, labelled_button};

use super::TableOptions;
use crate::context::{Command, CommandTarget, EditorContext, Request};
use crate::designer::add_field_dialog;
use crate::formulas::{ComputedDialog, RuleDialog, rules_of};
use crate::new_ids::lone_record;
use crate::widgets::{FIELD_MARGIN, hint};

pub(super) fn show(
    ui: &mut Ui,
    context: &mut EditorContext,
    table: &Table,
    options: &mut TableOptions,
) {
    let (project, name) = (context.project(), &table.collection.name);
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        let can_grow = lone_record(&project, name).is_none();
        let clicks = [
            (
                can_grow && labelled_button(ui, Icon::Plus, "New").clicked(),
                Command::New,
            ),
            (
                icon_button(ui, Icon::Upload, "Export to a file").clicked(),
                Command::Export,
            ),
            (
                icon_button(ui, Icon::Download, "Import from a file").clicked(),
                Command::Import,
            ),
            (
                icon_button(ui, Icon::Shapes, "Edit the type").clicked(),
                Command::Type,
            ),
        ];
        for (_, command) in clicks.into_iter().filter(|(is_clicked, _)| *is_clicked) {
            let target = CommandTarget {
                collection: Some(name.clone()),
                record: None,
            };
            context.requests.push(Request::Run(command, target));
        }
        let chooser = Popup::menu(&icon_button(ui, Icon::Columns3, "Choose columns"));
        chooser
            .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
            .show(|ui| {
                ScrollArea::vertical().show(ui, |ui| {
                    for column in table
                        .all_columns()
                        .filter(|column| column.has_cells() && !column.is_id())
                    {
                        let switch = ui.checkbox(&mut options.shows(column), &column.name);
                        if switch
                            .accessible_name(format!("Show {}", column.name))
                            .changed()
                        {
                            options.toggle(column);
                        }
                    }
                })
            });
        Popup::menu(&labelled_button(ui, Icon::ShieldCheck, "Rules")).show(|ui| {
            for (position, rule) in rules_of(&project, name) {
                if ui.button(&rule.check).clicked() {
                    context.open_dialog(RuleDialog::new(&project, name, Some(position)));
                }
            }
            if labelled_button(ui, Icon::Plus, "Add a rule…").clicked() {
                context.open_dialog(RuleDialog::new(&project, name, None));
            }
        });
        Popup::menu(&labelled_button(ui, Icon::BetweenVerticalEnd, "Add column")).show(|ui| {
            if let Some(dialog) = add_field_dialog(&table.collection)
                && ui
                    .button("Field…")
                    .on_hover_text("A value that each record stores")
                    .clicked()
            {
                context.open_dialog(dialog);
            }
            if ui
                .button("Computed field…")
                .on_hover_text("A formula, such as damage / cooldown")
                .clicked()
            {
                context.open_dialog(ComputedDialog::new(&project, name, None));
            }
        });
        let filter = TextEdit::singleline(&mut options.query.filter)
            .hint_text(hint("Filter: a word, column=value, column>10"))
            .prefix(Icon::Funnel.unicode().to_string());
        ui.add(filter.desired_width(f32::INFINITY).margin(FIELD_MARGIN))
            .accessible_name("Filter the table");
    });
}
