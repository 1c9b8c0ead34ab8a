//! A collection's table: a row for each record, edited in place.

mod bulk;
mod plot;
mod query;
mod sheet;

use std::collections::BTreeSet;
use std::sync::Arc;

use bulk::Bulk;
use egui::{Align, Frame, Layout, Margin, Panel, TextEdit, Ui};
use playbench_authoring::sheets::{Column, Table};
use playbench_core::project::LookupError;
use playbench_core::{Address, counted};
use playbench_ui::Icon;
use playbench_ui::theme::colors;
use playbench_ui::widgets::{icon_button, labelled_button};
use plot::ColumnPlot;
use query::{FilterError, Query};
use sheet::TableSheet;

use crate::cache::{BackgroundCache, Cache, ChangeTracker, CollectionVersion};
use crate::cells::CellGrid;
use crate::context::{Command, CommandTarget, EditorContext, Request};
use crate::form::ADVANCED_FIELDS;
use crate::new_ids::lone_record;
use crate::widgets::{FIELD_MARGIN, placeholder};

/// What a designer has chosen to see.
#[derive(Default)]
struct TableOptions {
    query: Query,
    /// The columns that are shown or hidden against the default.
    toggled: BTreeSet<String>,
    plotted: Option<String>,
}

impl TableOptions {
    fn shows(&self, column: &Column) -> bool {
        column.shape.is_some()
            && (column.is_id()
                || ADVANCED_FIELDS.contains(&column.name.as_str())
                    == self.toggled.contains(&column.name))
    }

    fn toggle(&mut self, column: &Column) {
        if !self.toggled.remove(&column.name) {
            self.toggled.insert(column.name.clone());
        }
    }
}

/// The ids of the rows, and how many records there are in all.
type QueryResult = Result<(Arc<[String]>, usize), FilterError>;

/// The state of a collection's table.
#[derive(Default)]
pub(crate) struct TableView {
    options: TableOptions,
    table: Cache<Result<Table, LookupError>>,
    /// As in a spreadsheet, an edit does not move a row or filter it out. A new `arrangement` does.
    rows: BackgroundCache<(Query, u64), QueryResult>,
    arrangement: u64,
    records: ChangeTracker<CollectionVersion>,
    /// The pass in which it was last drawn.
    last_pass: Option<u64>,
    /// The names of the columns and the ids of the rows that the selection counts in.
    selected_in: (Vec<String>, Arc<[String]>),
    cells: CellGrid,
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

    pub(crate) fn show(&mut self, ui: &mut Ui, context: &mut EditorContext, collection: &str) {
        let project = context.project();
        let table = match self.table.get(&project, || Table::of(&project, collection)) {
            Ok(table) => table.clone(),
            Err(error) => return placeholder(ui, error.to_string()),
        };
        let pass = ui.ctx().cumulative_pass_nr();
        let was_hidden = self
            .last_pass
            .replace(pass)
            .is_none_or(|last| last + 1 < pass);
        if self
            .records
            .has_changed(CollectionVersion::of(&project, collection))
            || was_hidden
        {
            self.arrangement += 1;
        }
        Frame::new()
            .inner_margin(Margin::symmetric(8, 5))
            .show(ui, |ui| {
                ui.horizontal(|ui| self.toolbar(ui, context, &table))
            });

        let own = table.clone();
        self.rows.update(
            ui.ctx(),
            &project,
            (self.options.query.clone(), self.arrangement),
            move |project, (query, _)| query.rows(project, &own),
        );
        let columns: Vec<&Column> = table
            .columns
            .iter()
            .filter(|column| self.options.shows(column))
            .collect();
        let (rows, all) = self
            .rows
            .latest()
            .and_then(|rows| rows.clone().ok())
            .unwrap_or_default();
        self.keep_cursor(context, &columns, &rows);

        let mut sheet = TableSheet {
            project: &project,
            pending_values: context.pending_values(),
            table: &table,
            columns,
            rows: &rows,
            options: &mut self.options,
            preview: None,
        };
        Panel::bottom(ui.scope_id().with("bar"))
            .frame(Frame::new().inner_margin(Margin::symmetric(8, 5)))
            .show(ui, |ui| {
                ui.horizontal(|ui| match self.rows.current() {
                    Some(Err(error)) => {
                        ui.add(
                            egui::Label::new(
                                egui::RichText::new(error.to_string()).color(colors(ui).error),
                            )
                            .truncate(),
                        );
                    }
                    _ if self.cells.editable().next().is_some() => {
                        self.bulk.show(ui, context, &sheet, &self.cells);
                    }
                    None => {
                        ui.weak("Looking…");
                    }
                    _ if rows.len() < all => {
                        ui.weak(format!("{} of {}", rows.len(), counted(all, "record")));
                    }
                    _ => {
                        ui.weak(counted(all, "record"));
                    }
                })
            });
        if let Some(cell) = self.plot.show(ui, &mut sheet) {
            self.cells.select(cell);
        }
        sheet.preview = self
            .cells
            .selection
            .zip(self.bulk.operation().and_then(Result::ok));
        self.cells.show(ui, context, &mut sheet);
    }

    /// When rows or columns are rearranged, the cursor stays on its value.
    fn keep_cursor(
        &mut self,
        context: &mut EditorContext,
        columns: &[&Column],
        rows: &Arc<[String]>,
    ) {
        let (old_columns, old_rows) = &self.selected_in;
        if columns.iter().map(|column| &column.name).eq(old_columns)
            && (Arc::ptr_eq(rows, old_rows) || rows == old_rows)
        {
            self.selected_in.1 = rows.clone();
            return;
        }
        let cursor = self.cells.selection.and_then(|selection| {
            let column = old_columns.get(selection.anchor[0])?;
            let id = old_rows.get(selection.anchor[1])?;
            Some([
                columns.iter().position(|own| own.name == *column)?,
                // A record that has been renamed is where it was.
                rows.iter()
                    .position(|own| own == id)
                    .or((rows.len() == old_rows.len())
                        .then_some(selection.anchor[1])
                        .filter(|_| self.cells.is_idle()))?,
            ])
        });
        self.cells.move_cursor(context, cursor);
        self.selected_in = (
            columns.iter().map(|column| column.name.clone()).collect(),
            rows.clone(),
        );
    }

    fn toolbar(&mut self, ui: &mut Ui, context: &mut EditorContext, table: &Table) {
        let can_grow = lone_record(context.workspace.project(), &table.collection.name).is_none();
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let mut run = |is_clicked: bool, command| {
                if is_clicked {
                    let target = CommandTarget {
                        collection: Some(table.collection.name.clone()),
                        record: None,
                    };
                    context.requests.push(Request::Run(command, target));
                }
            };
            run(
                can_grow && labelled_button(ui, Icon::Plus, "New").clicked(),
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
                        if ui
                            .checkbox(&mut self.options.shows(column), &column.name)
                            .accessible_name(format!("Show {}", column.name))
                            .changed()
                        {
                            self.options.toggle(column);
                        }
                    }
                })
            });
            let filter = TextEdit::singleline(&mut self.options.query.filter)
                .hint_text("Filter: a word, column=value, column>10")
                .prefix(Icon::Funnel.unicode().to_string());
            ui.add(filter.desired_width(f32::INFINITY).margin(FIELD_MARGIN))
                .accessible_name("Filter the table");
        });
    }
}
