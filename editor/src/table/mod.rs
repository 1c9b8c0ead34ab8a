//! A collection's table: a row for each record, edited in place.

mod bulk;
mod plot;
mod query;
mod sheet;

use std::collections::BTreeSet;
use std::sync::Arc;

use bulk::Bulk;
use egui::{Align, Frame, Layout, Margin, Panel, TextEdit, Ui};
use playbench_core::tooling::{Column, Table};
use playbench_core::{Address, counted};
use playbench_player::window::Icon;
use playbench_player::window::theme::colors;
use playbench_player::window::widgets::{icon_button, labelled_button};
use plot::ColumnPlot;
use query::Query;
use sheet::TableSheet;

use crate::cells::Cells;
use crate::commands::{Command, Subject};
use crate::derived::{Derived, Reckoning};
use crate::desk::{Desk, Request};
use crate::form::{FIELD_MARGIN, SELDOM_NEEDED};

/// What a designer has chosen to see.
#[derive(Default)]
struct Outlook {
    query: Query,
    /// The columns that are not shown as they usually are.
    toggled: BTreeSet<String>,
    plotted: Option<String>,
}

impl Outlook {
    fn shows(&self, column: &Column) -> bool {
        column.shape.is_some()
            && (column.is_id()
                || SELDOM_NEEDED.contains(&column.name.as_str())
                    == self.toggled.contains(&column.name))
    }

    fn toggle(&mut self, column: &Column) {
        self.toggled = &self.toggled ^ &BTreeSet::from([column.name.clone()]);
    }
}

/// The ids of the rows, and how many records there are in all.
type Rows = Result<(Arc<[String]>, usize), String>;

#[derive(Default)]
pub(crate) struct TableView {
    outlook: Outlook,
    table: Derived<Result<Table, String>>,
    /// As in a spreadsheet, an edit does not move a row or filter it out. A new `arrangement` does.
    rows: Reckoning<(Query, u64), Rows>,
    arrangement: u64,
    /// The project and the pass in which it was last drawn.
    last_shown: Option<(playbench_core::Project, u64)>,
    /// The names of the columns and the ids of the rows that the selection counts in.
    selected_in: (Vec<String>, Arc<[String]>),
    cells: Cells,
    bulk: Bulk,
    plot: ColumnPlot,
}

impl TableView {
    /// The record that the cursor is in.
    pub(crate) fn current(&self, collection: &str) -> Option<Address> {
        Some(Address::new(
            collection,
            self.selected_in.1.get(self.cells.selection?.anchor[1])?,
        ))
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, desk: &mut Desk, collection: &str) {
        let project = desk.project();
        let table = match self.table.get(&project, || Table::of(&project, collection)) {
            Ok(table) => table.clone(),
            Err(reason) => return drop(ui.centered_and_justified(|ui| ui.weak(reason))),
        };
        let pass = ui.ctx().cumulative_pass_nr();
        let is_as_it_was = self
            .last_shown
            .replace((project.clone(), pass))
            .is_some_and(|(last, then)| {
                then + 1 >= pass && last.has_same_records(&project, collection)
            });
        self.arrangement += u64::from(!is_as_it_was);
        Frame::new()
            .inner_margin(Margin::symmetric(8, 5))
            .show(ui, |ui| ui.horizontal(|ui| self.toolbar(ui, desk, &table)));

        let own = table.clone();
        self.rows.follow(
            ui.ctx(),
            &project,
            (self.outlook.query.clone(), self.arrangement),
            move |project, (query, _)| query.rows(project, &own),
        );
        let columns: Vec<&Column> = table
            .columns
            .iter()
            .filter(|column| self.outlook.shows(column))
            .collect();
        let (rows, all) = self
            .rows
            .latest()
            .and_then(|rows| rows.clone().ok())
            .unwrap_or_default();
        self.keep_cursor(desk, &columns, &rows);

        let mut sheet = TableSheet {
            project: &project,
            unwritten: desk.unwritten(),
            table: &table,
            columns,
            rows: &rows,
            outlook: &mut self.outlook,
            preview: None,
        };
        Panel::bottom(ui.scope_id().with("bar"))
            .frame(Frame::new().inner_margin(Margin::symmetric(8, 5)))
            .show(ui, |ui| {
                ui.horizontal(|ui| match self.rows.current() {
                    Some(Err(reason)) => drop(
                        ui.add(
                            egui::Label::new(egui::RichText::new(reason).color(colors(ui).error))
                                .truncate(),
                        ),
                    ),
                    _ if self.cells.editable().next().is_some() => {
                        self.bulk.show(ui, desk, &sheet, &self.cells)
                    }
                    None => drop(ui.weak("Looking…")),
                    _ if rows.len() < all => {
                        drop(ui.weak(format!("{} of {}", rows.len(), counted(all, "record"))))
                    }
                    _ => drop(ui.weak(counted(all, "record"))),
                })
            });
        if let Some(cell) = self.plot.show(ui, &mut sheet) {
            self.cells.select(cell);
        }
        sheet.preview = self
            .cells
            .selection
            .zip(self.bulk.operation().and_then(Result::ok));
        self.cells.show(ui, desk, &mut sheet);
    }

    /// When rows or columns are rearranged, the cursor stays on its value.
    fn keep_cursor(&mut self, desk: &mut Desk, columns: &[&Column], rows: &Arc<[String]>) {
        let (old_columns, old_rows) = &self.selected_in;
        if columns.iter().map(|column| &column.name).eq(old_columns)
            && (Arc::ptr_eq(rows, old_rows) || rows == old_rows)
        {
            self.selected_in.1 = rows.clone();
            return;
        }
        let cursor = self.cells.selection.and_then(|selection| {
            let (column, id) = (
                old_columns.get(selection.anchor[0])?,
                old_rows.get(selection.anchor[1])?,
            );
            Some([
                columns.iter().position(|own| own.name == *column)?,
                // A record that has been renamed is where it was.
                rows.iter()
                    .position(|own| own == id)
                    .or((rows.len() == old_rows.len())
                        .then_some(selection.anchor[1])
                        .filter(|_| self.cells.is_at_rest()))?,
            ])
        });
        self.cells.follow(desk, cursor);
        self.selected_in = (
            columns.iter().map(|column| column.name.clone()).collect(),
            rows.clone(),
        );
    }

    fn toolbar(&mut self, ui: &mut Ui, desk: &mut Desk, table: &Table) {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let mut run = |is_clicked: bool, command| {
                desk.requests.extend(is_clicked.then(|| {
                    Request::Run(
                        command,
                        Subject {
                            collection: Some(table.collection.name.clone()),
                            record: None,
                        },
                    )
                }))
            };
            run(
                labelled_button(ui, Icon::Plus, "New").clicked(),
                Command::New,
            );
            run(
                icon_button(ui, Icon::Upload, "Export to a file").clicked(),
                Command::Export,
            );
            run(
                icon_button(ui, Icon::Download, "Import from a file").clicked(),
                Command::Import,
            );
            if table.collection.game.is_none() {
                run(
                    icon_button(ui, Icon::Shapes, "Edit the type").clicked(),
                    Command::Type,
                );
            }
            let chooser = egui::Popup::menu(&icon_button(ui, Icon::Columns3, "Choose columns"))
                .close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside);
            chooser.show(|ui| {
                egui::ScrollArea::vertical().show(ui, |ui| {
                    for column in table
                        .columns
                        .iter()
                        .filter(|column| column.shape.is_some() && !column.is_id())
                    {
                        ui.checkbox(&mut self.outlook.shows(column), &column.name)
                            .accessible_name(format!("Show {}", column.name))
                            .changed()
                            .then(|| self.outlook.toggle(column));
                    }
                })
            });
            let filter = TextEdit::singleline(&mut self.outlook.query.filter)
                .hint_text("Filter: a word, column=value, column>10")
                .prefix(Icon::Funnel.unicode().to_string());
            ui.add(filter.desired_width(f32::INFINITY).margin(FIELD_MARGIN))
                .accessible_name("Filter the table");
        });
    }
}
