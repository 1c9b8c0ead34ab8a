//! A collection's table: a row for each record, edited in place.

mod bulk;
mod list_cells;
mod plot;
mod query;
mod rows;
mod sheet;
mod toolbar;
mod totals;

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use bulk::Bulk;
use egui::{Frame, Margin, Panel, RichText, ScrollArea, Ui};
use playbench_authoring::sheets::{Column, Table};
use playbench_core::project::LookupError;
use playbench_core::{Address, counted};
use playbench_ui::Icon;
use playbench_ui::theme::colors;
use playbench_ui::widgets::icon_button;
use plot::ColumnPlot;
use query::{FilterError, Query};
use sheet::TableSheet;
use totals::Totals;

use crate::cache::{BackgroundCache, Cache, ChangeTracker, CollectionVersion};
use crate::cells::{CellEvent, CellGrid, CellSource};
use crate::context::{EditorContext, Request};
use crate::dialogs::ImportDialog;
use crate::form::{ADVANCED_FIELDS, RecordForm};
use crate::formulas::ComputedDialog;
use crate::tab::Tab;
use crate::widgets::placeholder;

/// What a designer has chosen to see.
#[derive(Default)]
struct TableOptions {
    query: Query,
    /// The columns that are shown or hidden against the default.
    toggled: BTreeSet<String>,
    plotted: Option<String>,
    /// The column whose list is shown under the table, or whose formula is about to be.
    opened: Option<String>,
    /// Whether the menu of a column has asked for the collection's fields.
    wants_type: bool,
}

impl TableOptions {
    fn shows(&self, column: &Column) -> bool {
        column.has_cells()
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

/// How high the panel under the table starts, in which a list is edited.
const LIST_HEIGHT: f32 = 240.0;

/// The rows with those that were `added` at their end, as far as they still exist.
fn with_added(
    rows: Arc<[String]>,
    mut added: Vec<String>,
    exists: impl Fn(&str) -> bool,
) -> Arc<[String]> {
    if added.is_empty() {
        return rows;
    }
    let mut seen = HashSet::new();
    added.retain(|id| exists(id) && seen.insert(id.clone()));
    rows.iter()
        .filter(|id| !seen.contains(*id))
        .cloned()
        .chain(added)
        .collect()
}

/// The state of a collection's table.
#[derive(Default)]
pub(crate) struct TableView {
    options: TableOptions,
    table: Cache<Result<Table, LookupError>>,
    /// As in a spreadsheet, an edit does not move a row or filter it out. A new `arrangement` does.
    rows: BackgroundCache<(Query, u64), QueryResult>,
    /// The records that were added below the last row. They stay there while the query does.
    added: Vec<String>,
    /// The rows with those that have just been added, until the rows are worked out again.
    grown: Option<Arc<[String]>>,
    query: ChangeTracker<Query>,
    /// The value to put the cursor on, once its row is there.
    wanted: Option<Address>,
    totals: Totals,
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

    /// Puts the cursor on a record, or on a value of it.
    pub(crate) fn reveal(&mut self, address: Address) {
        self.wanted = Some(address);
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
                ui.horizontal(|ui| toolbar::show(ui, context, &table, &mut self.options))
            });
        if self.query.has_changed(self.options.query.clone()) || was_hidden {
            self.added.clear();
        }
        let (own, memo, added) = (table.clone(), context.memo.clone(), self.added.clone());
        let key = (self.options.query.clone(), self.arrangement);
        self.rows
            .update(ui.ctx(), &project, key, move |project, (query, _)| {
                let (rows, all) = query.rows(project, &own, &memo)?;
                Ok((
                    with_added(rows, added, |id| {
                        project.position_of(&own.collection.name, id).is_some()
                    }),
                    all,
                ))
            });
        let columns = Vec::from_iter(
            table
                .all_columns()
                .filter(|column| self.options.shows(column)),
        );
        let (rows, all) = self
            .rows
            .latest()
            .and_then(|rows| rows.clone().ok())
            .unwrap_or_default();
        self.grown.take_if(|_| self.rows.current().is_some());
        let rows = self.grown.clone().unwrap_or(rows);
        self.keep_cursor(context, &columns, &rows);
        self.go_to_wanted(ui, &columns, &rows);
        self.show_opened(ui, context, &table);

        let project = context.project();
        let mut sheet = TableSheet {
            project: &project,
            pending_values: context.pending_values(),
            evaluation: context.evaluation(),
            table: &table,
            columns,
            rows: &rows,
            options: &mut self.options,
            preview: None,
        };
        let has_cells = self
            .cells
            .ranges()
            .any(|range| range.has_editable_cell(rows.len()));
        let bar = |ui: &mut Ui| match self.rows.current() {
            Some(Err(error)) => {
                ui.add(
                    egui::Label::new(RichText::new(error.to_string()).color(colors(ui).error))
                        .truncate(),
                );
            }
            _ if has_cells => {
                self.bulk.show(ui, context, &sheet, &mut self.cells);
                self.totals.show(ui, &context.memo, &sheet, &self.cells);
            }
            None => _ = ui.weak("Looking…"),
            _ if all == 0 && sheet.can_grow() => {
                _ = ui.weak("Type an id in the empty row, or paste rows from a spreadsheet");
            }
            _ if rows.len() < all => {
                _ = ui.weak(format!("{} of {}", rows.len(), counted(all, "record")));
            }
            _ => _ = ui.weak(counted(all, "record")),
        };
        Panel::bottom(ui.scope_id().with("bar"))
            .frame(Frame::new().inner_margin(Margin::symmetric(8, 5)))
            .show(ui, |ui| ui.horizontal(bar));
        if let Some(cell) = self.plot.show(ui, &context.memo, &mut sheet) {
            self.cells.select(cell);
        }
        sheet.preview = self
            .bulk
            .operation()
            .and_then(Result::ok)
            .map(|operation| (self.cells.ranges().collect(), operation));
        self.cells.show(ui, context, &mut sheet);
        if std::mem::take(&mut sheet.options.wants_type) {
            context
                .requests
                .push(Request::Open(Tab::Type(collection.to_owned())));
        }
        for event in std::mem::take(&mut self.cells.events) {
            match event {
                CellEvent::Grown(ids) => {
                    self.grown = Some(rows.iter().chain(&ids).cloned().collect());
                    self.added.extend(ids);
                }
                CellEvent::Opened(column) => {
                    sheet.options.opened = Some(sheet.columns[column].name.clone());
                }
                CellEvent::PastedSheet(text) => {
                    context.open_dialog(ImportDialog::pasted(Some(collection.to_owned()), text));
                }
            }
            ui.request_repaint();
        }
    }

    fn go_to_wanted(&mut self, ui: &Ui, columns: &[&Column], rows: &[String]) {
        let Some(wanted) = self.wanted.take_if(|_| self.rows.current().is_some()) else {
            return;
        };
        if let Some(row) = rows.iter().position(|id| id == wanted.id()) {
            let column = columns
                .iter()
                .position(|column| column.overlaps(wanted.steps()));
            self.cells.select([column.unwrap_or(0), row]);
        } else if !self.options.query.filter.is_empty() {
            self.options.query.filter.clear();
            self.wanted = Some(wanted);
            ui.request_repaint();
        }
    }

    /// Shows the formula of the column that is opened, or else its list in the row of the cursor.
    fn show_opened(&mut self, ui: &mut Ui, context: &mut EditorContext, table: &Table) {
        let (project, collection) = (context.project(), &table.collection.name);
        let Some(column) = table
            .all_columns()
            .find(|column| Some(&column.name) == self.options.opened.as_ref())
        else {
            return;
        };
        if column.is_computed() {
            self.options.opened = None;
            return context.open_dialog(ComputedDialog::new(
                &project,
                collection,
                Some(&column.name),
            ));
        }
        let record = self
            .current(collection)
            .and_then(|address| project.record(&address));
        let panel = Panel::bottom(ui.scope_id().with("list"))
            .resizable(true)
            .default_size(LIST_HEIGHT)
            .min_size(90.0);
        panel
            .frame(Frame::new().inner_margin(Margin::symmetric(10, 6)))
            .show(ui, |ui| {
                ui.horizontal(|ui| {
                    if icon_button(ui, Icon::X, "Close the list").clicked() {
                        self.options.opened = None;
                    }
                    ui.strong(record.map_or_else(
                        || "Select a row".to_owned(),
                        |record| format!("{} of {}", column.name, record.id()),
                    ));
                    ui.add(
                        egui::Label::new(
                            RichText::new("Ctrl+V on its cell takes rows from a spreadsheet")
                                .weak(),
                        )
                        .truncate(),
                    );
                });
                ScrollArea::both().auto_shrink(false).show(ui, |ui| {
                    if let Some(record) = record {
                        RecordForm::new(context, &project, record)
                            .show_part(ui, &column.address(&record.address()));
                    }
                });
            });
    }

    /// When rows or columns are rearranged, the cursor stays on its value.
    fn keep_cursor(
        &mut self,
        context: &mut EditorContext,
        columns: &[&Column],
        rows: &Arc<[String]>,
    ) {
        let (old_columns, old_rows) = &self.selected_in;
        let has_same_columns = columns.iter().map(|column| &column.name).eq(old_columns);
        let has_only_grown = || rows.starts_with(old_rows) && !self.added.is_empty();
        if has_same_columns && (Arc::ptr_eq(rows, old_rows) || rows == old_rows || has_only_grown())
        {
            self.selected_in.1 = rows.clone();
            return;
        }
        // A column that has just been added is brought into view.
        if columns.len() == old_columns.len() + 1 && !rows.is_empty() {
            let new = columns
                .iter()
                .find(|column| !old_columns.contains(&column.name));
            let record = Address::new(
                "",
                &rows[self
                    .cells
                    .selection
                    .map_or(0, |own| own.anchor[1])
                    .min(rows.len() - 1)],
            );
            self.wanted = new.map(|column| column.address(&record));
        }
        let cursor = self.cells.selection.and_then(|selection| {
            let column = old_columns.get(selection.anchor[0])?;
            let column = columns.iter().position(|own| own.name == *column)?;
            let Some(id) = old_rows.get(selection.anchor[1]) else {
                return Some([column, rows.len()]).filter(|_| !old_rows.is_empty());
            };
            Some([
                column,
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
}
