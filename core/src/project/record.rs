//! One record of a project, and the values in it.

use std::borrow::Cow;

use serde_json::Value as Json;

use super::LookupError;
use super::collection::Collection;
use super::parsed_file::{ParsedFile, RecordEntry};
use crate::address::{Address, Step};
use crate::codes::Code;
use crate::finding::{Finding, RawFinding};
use crate::grid::{Cell, Grid};
use crate::path::ProjectPath;
use crate::ron::Node;
use crate::schema::{Field, Form, Role, ShapeId, TypedNode};
use crate::text::{PositionIndex, Span};
use crate::wording::suggestion;

/// A record that has an id, however wrong the rest of it is.
#[derive(Clone, Copy)]
pub struct Record<'a> {
    pub(crate) parsed: &'a ParsedFile,
    pub(crate) entry: &'a RecordEntry,
}

/// A value in a record.
pub struct LocatedValue {
    /// Its address, with every step spelled out.
    pub address: Address,
    /// Its type, unless it is in a grid.
    pub shape: Option<ShapeId>,
    /// The value, unless it is a field or key that is left out and has no default.
    pub value: Option<Json>,
}

impl<'a> Record<'a> {
    /// The id.
    pub fn id(self) -> &'a str {
        &self.entry.id
    }

    /// The address.
    pub fn address(self) -> Address {
        self.parsed.address(self.entry)
    }

    /// The collection that it is in.
    pub fn collection(self) -> &'a Collection {
        &self.parsed.collection
    }

    /// Whether it is marked as unfinished.
    pub fn is_draft(self) -> bool {
        self.entry.is_draft
    }

    /// The files that it stands in: a grid's CSV first.
    pub fn files(self) -> impl Iterator<Item = &'a ProjectPath> {
        self.parsed.paths.iter()
    }

    /// Whether its files hold nothing but it.
    pub fn has_own_files(self) -> bool {
        self.node().is_none_or(|node| node.index() == 0)
    }

    /// The file that makes it a record.
    pub fn file(self) -> &'a ProjectPath {
        self.files().next().expect("a unit has at least one file")
    }

    /// Where its text starts: in its RON file, or else in its grid's.
    pub fn source_location(self) -> (&'a ProjectPath, usize) {
        (
            self.parsed.paths.ron.as_ref().unwrap_or(self.file()),
            self.node().map_or(0, |node| node.span().start()),
        )
    }

    /// The parsed form of its files.
    pub fn parsed_file(self) -> &'a ParsedFile {
        self.parsed
    }

    /// Its tiles, if its collection has a grid.
    pub fn grid(self) -> Option<&'a Grid> {
        self.parsed
            .grid_file
            .as_ref()
            .map(|grid_file| &grid_file.grid)
    }

    /// A cell of its grid as a spreadsheet names it.
    pub fn cell_name(self, cell: Cell) -> Option<String> {
        self.parsed
            .grid_file
            .as_ref()
            .map(|grid_file| grid_file.name_of(cell))
    }

    /// Its syntax. A grid that has no RON file has none.
    pub fn node(self) -> Option<Node<'a>> {
        self.parsed.node(self.entry)
    }

    /// The key that it stands under, if its file is a map.
    pub fn key(self) -> Option<Node<'a>> {
        self.parsed.key(self.entry)
    }

    /// Its syntax together with its type.
    pub fn typed_node(self) -> Option<TypedNode<'a>> {
        self.node()
            .map(|node| TypedNode::root(&self.collection().schema, node))
    }

    /// Why its fields cannot be edited, if their file is broken.
    pub fn syntax_error(self) -> Option<&'a Finding> {
        self.parsed.syntax_error()
    }

    /// The record as JSON, with defaults filled in.
    pub fn json(self) -> Json {
        let schema = &self.collection().schema;
        let mut fields = match self.typed_node().map(TypedNode::json) {
            Some(Json::Object(fields)) => fields,
            other if !self.collection().has_struct_records() => return other.unwrap_or_default(),
            _ => schema.defaults_of(schema.fields()),
        };
        if let Some(grid) = &self.collection().grid {
            fields.shift_insert(0, "id".to_owned(), self.id().into());
            fields.insert(grid.field.clone(), self.grid_rows());
        }
        fields.into()
    }

    pub(super) fn grid_rows(self) -> Json {
        self.grid().into_iter().flat_map(Grid::rows).collect()
    }

    /// One field as JSON, without the cost of reading the others.
    pub fn field(self, name: &str) -> Option<Json> {
        let schema = &self.collection().schema;
        let field = schema.field(name)?;
        self.written_field(field)
            .map(TypedNode::json)
            .or_else(|| schema.default_of(field))
    }

    pub(super) fn written_field(self, field: &Field) -> Option<TypedNode<'a>> {
        let whole = self.typed_node()?.unwrapped();
        Some(whole.at(field.shape, whole.entry(&field.name)?))
    }

    /// The first field that holds art: what stands for the record in a list.
    pub fn art(self) -> Option<String> {
        let schema = &self.collection().schema;
        let field = schema.fields().iter().find(|field| {
            matches!(
                schema[schema.required(field.shape)].form,
                Form::String {
                    role: Role::Art,
                    ..
                }
            )
        })?;
        self.field(&field.name)?.as_str().map(str::to_owned)
    }

    /// What players know it as: its first text, in each language that it has.
    pub fn names(self) -> impl Iterator<Item = Cow<'a, str>> {
        let schema = &self.collection().schema;
        let field = schema.fields().iter().find(|field| {
            matches!(
                schema[schema.required(field.shape)].form,
                Form::Map { is_text: true, .. }
            )
        });
        let text = field.and_then(|field| self.written_field(field));
        text.into_iter()
            .flat_map(|text| text.required().node.entries())
            .filter_map(|(_, words)| words.as_str())
    }

    /// The address of each text by language in it, with its value.
    pub fn texts(self) -> Vec<(Address, Json)> {
        let (schema, mut texts) = (&self.collection().schema, Vec::new());
        schema.walk(schema.root(), &self.json(), &mut |part| {
            if matches!(part.form, Form::Map { is_text: true, .. }) && part.value.is_object() {
                texts.push((
                    self.address().then(part.steps.iter().cloned()),
                    part.value.clone(),
                ));
            }
        });
        texts
    }

    /// The text of a value, if it is written.
    pub fn source(self, steps: &[Step]) -> Option<&'a str> {
        let (place, rest) = self.typed_node()?.follow(steps);
        rest.is_empty().then(|| place.node.source())
    }

    /// Finds a value, or says why there is none. A step may leave out the name of a variant.
    pub fn locate(self, steps: &[Step]) -> Result<LocatedValue, LookupError> {
        let schema = &self.collection().schema;
        let mut located = LocatedValue {
            address: self.address(),
            shape: Some(schema.root()),
            value: Some(self.json()),
        };
        let mut steps = steps.iter().peekable();
        while let Some(&step) = steps.peek() {
            let LocatedValue {
                address,
                shape,
                value,
            } = located;
            if value.is_none() && shape.is_some_and(|shape| schema[shape].has_unknown_default) {
                return Err(LookupError::UnknownDefault(address.into()));
            }
            let shape =
                shape.map(|shape| schema.resolve(shape, value.as_ref().unwrap_or_default()));
            let variant = shape
                .zip(value.as_ref())
                .and_then(|(shape, value)| schema.variant_of(shape, value))
                .filter(|(_, payload)| payload.is_some());
            let step = match (step, variant, &value) {
                (step, Some((variant, _)), _) if *step != Step::Name(variant.name.clone()) => {
                    Step::Name(variant.name.clone())
                }
                (Step::Index(key), _, Some(Json::Object(_))) => steps
                    .next()
                    .map_or(step.clone(), |_| Step::Name(key.to_string())),
                _ => steps.next().unwrap_or(step).clone(),
            };
            let is_grid = address.steps().is_empty()
                && self
                    .collection()
                    .grid
                    .as_ref()
                    .is_some_and(|grid| step == Step::Name(grid.field.clone()));
            let part_shape = shape
                .filter(|_| !is_grid)
                .and_then(|shape| schema.part(shape, &step));
            let part = match (value, &step) {
                (Some(Json::Array(mut items)), Step::Index(index)) if *index < items.len() => {
                    Some(items.swap_remove(*index))
                }
                (Some(Json::Array(items)), Step::Index(_)) => {
                    return Err(LookupError::IndexOutOfRange {
                        list: address.into(),
                        length: items.len(),
                    });
                }
                (Some(Json::Object(mut entries)), Step::Name(name))
                    if part_shape.is_some() || is_grid =>
                {
                    entries.remove(name)
                }
                (None | Some(Json::Null), Step::Name(_)) if part_shape.is_some() => None,
                (_, step) => return Err(self.no_such_part(&address, shape, step)),
            };
            located = LocatedValue {
                address: address.then([step]),
                shape: part_shape,
                value: part,
            };
        }
        Ok(located)
    }

    fn no_such_part(self, address: &Address, shape: Option<ShapeId>, step: &Step) -> LookupError {
        match (
            shape.map(|shape| &self.collection().schema[shape].form),
            step,
        ) {
            (Some(Form::Struct { fields, .. }), Step::Name(name)) => LookupError::UnknownField {
                owner: address.clone().into(),
                name: name.clone(),
                help: suggestion(name, fields.iter().map(|field| field.name.as_str())),
            },
            _ => LookupError::UnknownPart {
                owner: address.clone().into(),
                step: step.clone(),
            },
        }
    }

    /// Like [`Self::locate`], for a value that must be known, if only to be absent.
    pub fn locate_known(self, steps: &[Step]) -> Result<LocatedValue, LookupError> {
        let (located, schema) = (self.locate(steps)?, &self.collection().schema);
        if located.value.is_none()
            && located
                .shape
                .is_some_and(|shape| schema[shape].has_unknown_default)
        {
            return Err(LookupError::UnknownDefault(located.address.into()));
        }
        Ok(located)
    }

    /// The cell that `steps` name, if they lead into the grid: the top left one if they name no cell.
    pub fn cell_at(self, steps: &[Step]) -> Option<Cell> {
        let field = Step::Name(self.collection().grid.as_ref()?.field.clone());
        match steps.strip_prefix(&[field])? {
            [Step::Index(y), Step::Index(x)] => Some([*x, *y]),
            _ => Some([0, 0]),
        }
    }

    /// The line and the column of a byte of its RON file, from 1.
    pub fn line_and_column(self, offset: usize) -> (u32, u32) {
        let Some(text) = self
            .parsed
            .document
            .as_ref()
            .map(|document| document.text())
        else {
            return (1, 1);
        };
        let positions = self
            .parsed
            .positions
            .get_or_init(|| PositionIndex::new(text));
        positions.of(text, offset)
    }

    /// A finding at a value of this record, or as near to it as anything is written.
    pub(super) fn finding(self, code: Code, address: &Address, message: String) -> Finding {
        let cell = self.cell_at(address.steps());
        let at = |span| RawFinding::new(code, span, message).about(address.clone());
        match self.typed_node().zip(self.parsed.paths.ron.as_ref()) {
            Some((place, path)) if cell.is_none() => {
                let node = place.follow(address.steps()).0.node;
                let (line, column) = self.line_and_column(node.head().start());
                Finding {
                    line,
                    column,
                    ..at(node.head()).in_file(path, "")
                }
            }
            _ => {
                let grid_file = self.parsed.grid_file.as_ref();
                at(grid_file.map_or(Span::at(0), |grid_file| {
                    grid_file.span_of(cell.unwrap_or_default())
                }))
                .in_file(self.file(), self.main_text())
            }
        }
    }

    /// The text of [`Self::file`].
    pub(super) fn main_text(self) -> &'a str {
        let grid = self
            .parsed
            .grid_file
            .as_ref()
            .map(|grid_file| grid_file.text.as_str());
        grid.or(self
            .parsed
            .document
            .as_ref()
            .map(|document| document.text().as_str()))
            .unwrap_or_default()
    }

    /// Its key, or the first field of its id.
    pub(super) fn id_node(self) -> Option<Node<'a>> {
        let collection = self.collection();
        self.key().or_else(|| {
            let node = self.node().filter(|_| collection.grid.is_none())?;
            Some(
                collection
                    .id_node(node, collection.ids.fields().first()?)?
                    .node,
            )
        })
    }

    /// Where its id is written.
    pub(super) fn id_place(self) -> (&'a ProjectPath, Span) {
        (self.file(), self.id_node().map_or(Span::at(0), Node::span))
    }
}
