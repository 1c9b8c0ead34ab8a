//! What the cells of a collection's table hold.

use std::borrow::Cow;
use std::sync::Arc;

use egui::{Color32, Popup, PopupCloseBehavior, Ui};
use playbench_authoring::Transaction;
use playbench_authoring::design::is_blank_collection;
use playbench_authoring::sheets::{CellChange, CellValue, Column, DecimalMark, Row, Table};
use playbench_core::grid::Cell;
use playbench_core::project::Record;
use playbench_core::schema::{Form, Role, ShapeId, parse_color};
use playbench_core::{Address, Project};
use playbench_formulas::Evaluation;
use playbench_ui::Icon;
use playbench_ui::widgets::small_icon_toggle;
use serde_json::Value as Json;

use super::TableOptions;
use super::bulk::Operation;
use super::list_cells::rows_in_words;
use super::rows::row_of;
use crate::cache::MAX_RECORDS_PER_FRAME;
use crate::cells::{
    CellDisplay, CellEditError, CellSource, Choices, ColumnWidth, Selection, TextOrigin,
};
use crate::context::{Edits, PendingValues};
use crate::new_ids::{lone_record, new_ids};

/// A header's menu offers to filter by so many values.
const MAX_FILTER_VALUES: usize = 30;

pub(super) struct TableSheet<'a> {
    pub(super) project: &'a Project,
    pub(super) pending_values: PendingValues,
    pub(super) evaluation: Option<Arc<Evaluation>>,
    pub(super) table: &'a Table,
    pub(super) columns: Vec<&'a Column>,
    pub(super) rows: &'a Arc<[String]>,
    pub(super) options: &'a mut TableOptions,
    /// What is about to be done to some cells.
    pub(super) preview: Option<(Vec<Selection>, Operation)>,
}

impl TableSheet<'_> {
    fn record(&self, row: usize) -> Address {
        Address::new(&self.table.collection.name, &self.rows[row])
    }

    /// The record's row, as it is about to be.
    fn row<'a>(&self, record: Record<'a>) -> Row<'a> {
        let value = self
            .pending_values
            .over(&record.address(), record.json_without_layers());
        row_of(self.table, self.evaluation.as_deref(), record, value)
    }

    fn role(&self, column: &Column) -> &Role {
        let schema = &self.table.collection.schema;
        schema[schema.required(column.shape.unwrap_or(ShapeId::ANY))].role()
    }

    /// The record that a cell's value refers to, if it is a reference.
    fn target(&self, column: &Column, value: &Json) -> Option<Address> {
        let (schema, Role::Reference(collection)) =
            (&self.table.collection.schema, self.role(column))
        else {
            return None;
        };
        let shape = schema.required(column.shape.filter(|_| !value.is_null())?);
        Some(Address::new(collection, schema.key_name(shape, value)))
    }

    /// Checks that a reference can name `target`. Among many ids, a suggestion takes too long to find on every key.
    pub(super) fn check_reference(&self, target: Address) -> Result<(), CellEditError> {
        if self.project.record(&target).is_none()
            && self
                .project
                .records(target.collection())
                .nth(MAX_RECORDS_PER_FRAME)
                .is_some()
        {
            return Err(CellEditError::UnknownRecord(target));
        }
        self.project.find(&target)?;
        Ok(())
    }

    /// Calls `read` with each cell's value. A record is read once for a run of its cells.
    pub(super) fn with_values<T, U>(
        &self,
        cells: Vec<(Cell, T)>,
        mut read: impl FnMut(Cell, &CellValue, T) -> Result<Option<U>, CellEditError>,
    ) -> Result<Vec<U>, CellEditError> {
        let mut results = Vec::new();
        let mut known = (
            usize::MAX,
            Row {
                record: None,
                json: Json::Null,
            },
        );
        for (cell @ [column, row], given) in cells {
            if known.0 != row {
                known = (row, self.row(self.project.find(&self.record(row))?));
            }
            let result = read(cell, &known.1.cell(self.columns[column]), given);
            results.extend(result.map_err(|error| CellEditError::InCell {
                address: self.address(cell),
                error: Box::new(error),
            })?);
        }
        Ok(results)
    }

    fn menu(&mut self, ui: &mut Ui, index: usize) {
        let column = self.columns[index];
        if let Some(help) = &column.help {
            ui.add(egui::Label::new(egui::RichText::new(help).weak()).wrap());
        }
        if column.is_computed() && ui.button("Change the formula…").clicked() {
            self.options.opened = Some(column.name.clone());
            ui.close();
        }
        if self.table.collection.schema_file.is_some()
            && !column.is_computed()
            && ui.button("Rename, or change the kind…").clicked()
        {
            self.options.wants_type = true;
            ui.close();
        }
        for (name, is_descending) in [("Sort rising", false), ("Sort falling", true)] {
            let sort = Some((column.name.clone(), is_descending));
            if ui
                .selectable_label(self.options.query.sort == sort, name)
                .clicked()
            {
                self.options.query.sort =
                    sort.filter(|sort| self.options.query.sort.as_ref() != Some(sort));
                ui.close();
            }
        }
        if !column.is_id() && ui.button("Hide column").clicked() {
            self.options.toggle(column);
        }
        let values = if matches!(self.table.form(column), Form::Bool) {
            vec!["true".to_owned(), "false".to_owned()]
        } else {
            self.choices(index)
                .take(MAX_FILTER_VALUES + 1)
                .map(Cow::into_owned)
                .collect()
        };
        if (1..=MAX_FILTER_VALUES).contains(&values.len()) {
            ui.separator();
            ui.weak("Show only");
            egui::ScrollArea::vertical()
                .max_height(300.0)
                .show(ui, |ui| {
                    for value in values {
                        if ui
                            .checkbox(&mut self.options.query.asks_for(column, &value), &value)
                            .changed()
                        {
                            self.options.query.toggle(column, &value);
                        }
                    }
                });
        }
    }
}

impl CellSource for TableSheet<'_> {
    fn size(&self) -> [usize; 2] {
        [self.columns.len(), self.rows.len()]
    }

    fn has_records(&self) -> bool {
        true
    }

    fn column_name(&self, column: usize) -> &str {
        &self.columns[column].name
    }

    fn width(&self, column: usize) -> ColumnWidth {
        let spare = match self.table.form(self.columns[column]) {
            Form::Integer(_) | Form::Float(_) => 44.0,
            Form::Bool
            | Form::String {
                role: Role::Art, ..
            } => 20.0,
            _ if column == 0 => 100.0,
            _ if self.group_of(column).is_some() => 260.0,
            _ => 56.0,
        };
        ColumnWidth::Measured { spare }
    }

    fn header_buttons(&mut self, ui: &mut Ui, index: usize) {
        let column = self.columns[index];
        let name = &self.columns[index].name;
        let sort = self
            .options
            .query
            .sort
            .as_ref()
            .filter(|(sorted, _)| sorted == name);
        let icon = sort.map_or(Icon::ChevronDown, |(_, is_descending)| {
            if *is_descending {
                Icon::ArrowDown
            } else {
                Icon::ArrowUp
            }
        });
        let button = small_icon_toggle(
            ui,
            icon,
            &format!("Sort or filter by {name}"),
            sort.is_some(),
        );
        Popup::menu(&button)
            .width(220.0)
            .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
            .show(|ui| self.menu(ui, index));
        let is_plotted = self.options.plotted.as_ref() == Some(name);
        if self.table.is_numeric(column)
            && small_icon_toggle(ui, Icon::ChartColumn, &format!("Plot {name}"), is_plotted)
                .clicked()
        {
            self.options.plotted = (!is_plotted).then(|| name.clone());
        }
    }

    fn address(&self, [column, row]: Cell) -> Address {
        if column == 0 {
            self.record(row)
        } else {
            self.columns[column].address(&self.record(row))
        }
    }

    fn displays(&self, row: usize) -> Vec<CellDisplay> {
        // Of two records with one id, neither's values are shown: there is no telling which row is which.
        let record = self.project.find(&self.record(row)).ok();
        let evaluated = self.evaluation.as_deref().zip(record);
        let in_broken_rules = evaluated
            .map(|(own, record)| own.fields_in_broken_rules(record))
            .unwrap_or_default();
        let values = record.map_or_else(
            || {
                let (collection, id) = (&self.table.collection, &self.rows[row]);
                let fields = collection.id_values(id).unwrap_or_default();
                let mut row = collection.row_of(id, fields.into());
                row.retain(|name, _| collection.id_columns().contains(&name.as_str()));
                Row {
                    record: None,
                    json: row.into(),
                }
            },
            |record| self.row(record),
        );
        let display = |(index, column): (usize, &&Column)| {
            let cell = &values.cell(column);
            let value = &cell.json;
            let form = self.table.form(column);
            let role = self.role(column);
            let art = match role {
                _ if index == 0 => record.and_then(|record| record.art()),
                Role::Art => value.as_str().map(str::to_owned),
                _ => (self.target(column, value))
                    .and_then(|target| self.project.record(&target)?.art()),
            };
            let preview = self
                .preview
                .as_ref()
                .filter(|(ranges, _)| {
                    index > 0 && ranges.iter().any(|range| range.contains([index, row]))
                })
                .map(|(_, operation)| {
                    let text = operation.text_for(self.table, column, cell)?;
                    Ok::<_, CellEditError>(text.map(|text| {
                        (
                            self.table
                                .read(column, cell, &text, DecimalMark::Usual('.'))
                                .is_ok(),
                            text,
                        )
                    }))
                });
            CellDisplay {
                text: self.table.text(column, cell),
                summary: match value {
                    Json::Number(number) if column.is_computed() => {
                        number.as_f64().map(short_number)
                    }
                    Json::Array(items) if self.group_of(index).is_some() => {
                        Some(rows_in_words(items))
                    }
                    _ => None,
                },
                is_computed: column.is_computed(),
                is_in_broken_rule: in_broken_rules
                    .contains(&column.name.split('.').next().unwrap_or_default()),
                art,
                swatch: value
                    .as_str()
                    .filter(|_| *role == Role::Color)
                    .and_then(parse_color)
                    .map(|[red, green, blue, opacity]| {
                        Color32::from_rgba_unmultiplied(red, green, blue, opacity)
                    }),
                switch: value
                    .as_bool()
                    .filter(|_| matches!(form, Form::Bool) || column.is_computed()),
                is_number: value.is_number(),
                is_faint: index > 0
                    && !column.is_computed()
                    && record.is_none_or(|record| {
                        value.as_array().is_some_and(Vec::is_empty)
                            || record.source(self.address([index, row]).steps()).is_none()
                    }),
                preview: preview.and_then(|preview| {
                    preview.map_or(Some((self.table.text(column, cell), false)), |new| {
                        new.map(|(fits, text)| (text, fits))
                    })
                }),
            }
        };
        self.columns.iter().enumerate().map(display).collect()
    }

    fn choices(&self, column: usize) -> Choices<'_> {
        let column = self.columns[column];
        let schema = &self.table.collection.schema;
        match (self.table.form(column), self.role(column)) {
            (_, Role::Reference(collection)) => Box::new(
                self.project
                    .records(collection)
                    .map(|record| record.id().into()),
            ),
            (Form::Enum(variants), _) => {
                let bare = variants.iter().filter(|variant| variant.payload.is_none());
                Box::new(bare.map(|variant| variant.name.as_str().into()))
            }
            _ => {
                let listed = column
                    .shape
                    .iter()
                    .flat_map(|shape| &schema[schema.required(*shape)].choices);
                Box::new(
                    listed.map(|choice| self.table.text(column, &choice.clone().into()).into()),
                )
            }
        }
    }

    fn edits(
        &self,
        texts: Vec<(Cell, String)>,
        origin: TextOrigin,
    ) -> Result<Edits, CellEditError> {
        self.with_values(texts, |cell, old, text| {
            let column = self.columns[cell[0]];
            let change = match origin {
                // A block that is copied from a table has them, and they follow by themselves.
                _ if column.is_computed() => CellChange::Same,
                TextOrigin::Typed => {
                    self.table
                        .read(column, old, &text, DecimalMark::Usual('.'))?
                }
                TextOrigin::Pasted(mark) => self.table.read_imported(column, old, &text, mark)?,
            };
            let CellChange::Changed(value) = change else {
                return Ok(None);
            };
            if column.is_id() {
                return Err(CellEditError::OtherId(text));
            }
            if let Some(target) = value
                .as_ref()
                .and_then(|new| self.target(column, &new.json))
            {
                self.check_reference(target)?;
            }
            Ok(Some((self.address(cell), value)))
        })
    }

    fn can_grow(&self) -> bool {
        lone_record(self.project, &self.table.collection.name).is_none()
    }

    fn grow(
        &self,
        edit: &mut Transaction,
        mut texts: Vec<(Cell, String)>,
        origin: TextOrigin,
    ) -> Result<Vec<String>, CellEditError> {
        let (collection, first) = (&self.table.collection, self.rows.len());
        let count = texts
            .iter()
            .map(|([_, row], _)| row + 1 - first.min(row + 1))
            .max()
            .unwrap_or(0);
        let mut given = vec![serde_json::Map::new(); count];
        for ([column, row], text) in texts.extract_if(.., |([column, row], _)| {
            *row >= first && self.columns[*column].is_id()
        }) {
            if !text.trim().is_empty() {
                given[row - first].insert(self.columns[column].name.clone(), text.trim().into());
            }
        }
        let given = given
            .into_iter()
            .map(|parts| collection.id_in_row(&parts.into()));
        let ids =
            new_ids(edit.project(), collection, given.collect()).ok_or(CellEditError::NoId)?;
        edit.create_each(
            &collection.name,
            &Vec::from_iter(ids.iter().map(String::as_str)),
        )?;
        let project = edit.project().clone();
        let grown = TableSheet {
            project: &project,
            pending_values: PendingValues::default(),
            evaluation: None,
            table: self.table,
            columns: self.columns.clone(),
            rows: &self.rows.iter().chain(&ids).cloned().collect(),
            options: &mut TableOptions::default(),
            preview: None,
        };
        edit.set_cells(grown.edits(texts, origin)?)?;
        Ok(ids)
    }

    fn is_edited_elsewhere(&self, column: usize) -> bool {
        self.columns[column].is_computed() || self.group_of(column).is_some()
    }

    fn copied_rows(&self, cell: Cell) -> Option<Vec<Vec<String>>> {
        self.list_as_block(cell)
    }

    fn pasted_rows(
        &self,
        block: &[Vec<String>],
        selected: &[Cell],
        mark: DecimalMark,
    ) -> Option<Result<Edits, CellEditError>> {
        self.lists_from_block(block, selected, mark)
    }

    fn has_header(&self, block: &[Vec<String>]) -> bool {
        let is_blank =
            || block[0].len() > 1 && is_blank_collection(self.project, &self.table.collection.name);
        block.len() > 1 && (self.table.is_header(&block[0]) || is_blank())
    }
}

/// A number with no more decimals than a cell has room for.
fn short_number(number: f64) -> String {
    let rounded = if number.abs() < 1.0 {
        format!("{number:.2e}")
    } else {
        format!("{number:.2}")
    };
    rounded.parse().unwrap_or(number).to_string()
}
