//! A cell that holds a list of groups, such as a loot table, is copied and pasted as rows.

use std::collections::{BTreeMap, BTreeSet};

use playbench_authoring::comparison::value_in_words;
use playbench_authoring::sheets::{CellError, DecimalMark, cell_text, loose_form, read_cell};
use playbench_core::Address;
use playbench_core::grid::Cell;
use playbench_core::schema::{Field, Form, Role, ShapeId};
use serde_json::Value as Json;

use super::sheet::TableSheet;
use crate::cells::{CellEditError, CellSource};
use crate::context::Edits;

/// No cell is wide enough for more rows of a list.
const MAX_SUMMARY_ROWS: usize = 20;

/// The values of each group of a list, without the names of their fields.
pub(super) fn rows_in_words(groups: &[Json]) -> String {
    if groups.is_empty() {
        return "Enter opens its rows".to_owned();
    }
    let row = |group: &Json| {
        let values = group
            .as_object()
            .into_iter()
            .flat_map(|fields| fields.values());
        let set = values.filter(|value| !value.is_null() && *value != "");
        Vec::from_iter(set.map(|value| value_in_words(None, value))).join(" · ")
    };
    Vec::from_iter(groups.iter().take(MAX_SUMMARY_ROWS).map(row)).join(";  ")
}

/// The field that each cell of a header names, if each names another.
fn named<'a>(fields: &'a [Field], header: &[String]) -> Option<Vec<&'a Field>> {
    let field = |name: &String| {
        fields
            .iter()
            .find(|own| loose_form(&own.name) == loose_form(name))
    };
    let named: Vec<_> = header.iter().map(field).collect::<Option<_>>()?;
    let names = BTreeSet::from_iter(named.iter().map(|field| &field.name));
    (names.len() == named.len()).then_some(named)
}

/// How the cells of pasted rows become the groups of one column's lists.
struct GroupReader<'a> {
    sheet: &'a TableSheet<'a>,
    group: ShapeId,
    fields: Vec<&'a Field>,
    mark: DecimalMark,
}

impl GroupReader<'_> {
    fn value(&self, field: &Field, text: &str) -> Result<Json, CellEditError> {
        let schema = &self.sheet.table.collection.schema;
        let shape = schema.required(field.shape);
        if text.trim().is_empty() {
            let is_text = matches!(
                schema[shape].form,
                Form::String {
                    role: Role::Plain,
                    ..
                }
            );
            let blank = schema
                .default_of(field)
                .or((shape != field.shape).then_some(Json::Null));
            return Ok(blank
                .or(is_text.then(|| "".into()))
                .ok_or(CellError::Empty)?);
        }
        let value = read_cell(schema, shape, text, self.mark)?;
        if let Role::Reference(collection) = schema[shape].role() {
            self.sheet
                .check_reference(Address::new(collection, schema.key_name(shape, &value)))?;
        }
        Ok(value)
    }

    /// Adds the group of one row to the list that is to be at `list`.
    fn push(
        &self,
        groups: &mut Vec<Json>,
        list: &Address,
        row: &[String],
    ) -> Result<(), CellEditError> {
        if row
            .iter()
            .skip(self.fields.len())
            .any(|text| !text.trim().is_empty())
        {
            return Err(CellEditError::TooManyCells(self.fields.len()));
        }
        let schema = &self.sheet.table.collection.schema;
        // Its starting value would be some record that nobody has chosen.
        if let Form::Struct { fields, .. } = &schema[self.group].form
            && let Some(missing) = fields.iter().find(|own| {
                own.is_required
                    && matches!(schema[own.shape].role(), Role::Reference(_))
                    && self.fields.iter().all(|read| read.name != own.name)
            })
        {
            return Err(CellEditError::MissingColumn(missing.name.clone()));
        }
        let mut group = self.sheet.project.initial_value(schema, self.group);
        for (position, field) in self.fields.iter().enumerate() {
            let value = self.value(field, row.get(position).map_or("", String::as_str));
            group[&field.name] = value.map_err(|error| CellEditError::InCell {
                address: list.item(groups.len()).field(&field.name),
                error: error.into(),
            })?;
        }
        groups.push(group);
        Ok(())
    }
}

impl TableSheet<'_> {
    /// The shape and the fields of the groups in a column's lists, if it has such.
    pub(super) fn group_of(&self, column: usize) -> Option<(ShapeId, &[Field])> {
        let Form::List { item, .. } = *self.table.form(self.columns[column]) else {
            return None;
        };
        match &self.table.collection.schema[item].form {
            Form::Struct { fields, .. } => Some((item, fields)),
            _ => None,
        }
    }

    /// The list in a cell as rows under a header, if that keeps all of it.
    pub(super) fn list_as_block(&self, cell: Cell) -> Option<Vec<Vec<String>>> {
        let (schema, (group, fields)) = (&self.table.collection.schema, self.group_of(cell[0])?);
        let is_typed =
            |field: &Field| !matches!(schema[schema.required(field.shape)].form, Form::Any);
        if !matches!(schema[group].form, Form::Struct { others: None, .. })
            || !fields.iter().all(is_typed)
        {
            return None;
        }
        let address = self.address(cell);
        let list = self
            .project
            .record(&address)?
            .locate(address.steps())
            .ok()?
            .value?;
        let mut block = vec![Vec::from_iter(
            fields.iter().map(|field| field.name.clone()),
        )];
        for group in list.as_array()? {
            block.push(Vec::from_iter(
                fields
                    .iter()
                    .map(|field| cell_text(schema, field.shape, &group[&field.name])),
            ));
        }
        let read_back = self
            .lists_from_block(&block, &[cell], DecimalMark::Usual('.'))?
            .ok()?;
        matches!(&read_back[..], [(_, Some(value))] if value.json == list).then_some(block)
    }

    /// The edits that give lists the rows of a block, if it is meant for lists. Those are the `selected` ones, unless
    /// its header has a column for their records and then names their fields.
    pub(super) fn lists_from_block(
        &self,
        block: &[Vec<String>],
        selected: &[Cell],
        mark: DecimalMark,
    ) -> Option<Result<Edits, CellEditError>> {
        let header = block.first()?;
        let (first, others) = header.split_first()?;
        if self.table.is_header(header) {
            return None;
        }
        let reader = |group, fields| GroupReader {
            sheet: self,
            group,
            fields,
            mark,
        };
        let columns = selected
            .first()
            .map(|cell| cell[0])
            .into_iter()
            .chain(0..self.columns.len());
        let lists = columns.filter_map(|column| Some((column, self.group_of(column)?)));
        let names_records = lists
            .clone()
            .all(|(_, (_, fields))| named(fields, &header[..1]).is_none());
        for (column, (group, fields)) in
            lists.filter(|_| names_records && block.len() > 1 && !others.is_empty())
        {
            if let Some(fields) = named(fields, others) {
                return Some(self.lists_by_record(column, &reader(group, fields), &block[1..]));
            }
        }
        let column = selected.first()?[0];
        let (group, fields) = self.group_of(column)?;
        // Several such cells are copied as the text of their lists.
        if first.trim().is_empty()
            || first.starts_with('[')
            || selected.iter().any(|cell| cell[0] != column)
        {
            return None;
        }
        let (reader, rows) = match named(fields, header) {
            Some(fields) => (reader(group, fields), &block[1..]),
            None if header.chunks(1).any(|cell| named(fields, cell).is_some()) => {
                let names = Vec::from_iter(fields.iter().map(|field| field.name.as_str()));
                return Some(Err(CellEditError::DoubtfulHeader(names.join(", "))));
            }
            None => (
                reader(group, fields.iter().take(header.len()).collect()),
                block,
            ),
        };
        let edit = |&cell: &Cell| {
            let (list, mut groups) = (self.address(cell), Vec::new());
            for row in rows.iter().filter(|row| !row.concat().trim().is_empty()) {
                reader.push(&mut groups, &list, row)?;
            }
            Ok((list, Some(Json::from(groups).into())))
        };
        Some(selected.iter().map(edit).collect())
    }

    /// Each row starts with the id of its record. One that has none is for the record of the row above.
    fn lists_by_record(
        &self,
        column: usize,
        reader: &GroupReader<'_>,
        rows: &[Vec<String>],
    ) -> Result<Edits, CellEditError> {
        let (mut lists, mut id) = (BTreeMap::<_, Vec<_>>::new(), "");
        for row in rows.iter().filter(|row| !row.concat().trim().is_empty()) {
            id = Some(row[0].trim())
                .filter(|own| !own.is_empty())
                .unwrap_or(id);
            let record = self
                .project
                .find(&Address::new(&self.table.collection.name, id))?;
            let list = self.columns[column].address(&record.address());
            reader.push(lists.entry(list.clone()).or_default(), &list, &row[1..])?;
        }
        let edit = |(list, groups): (Address, Vec<Json>)| (list, Some(Json::from(groups).into()));
        Ok(lists.into_iter().map(edit).collect())
    }
}
