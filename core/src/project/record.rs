//! One record of a project, and the values in it.

use std::borrow::Cow;

use serde_json::Value as Json;

use super::LookupError;
use super::collection::Collection;
use super::parsed_file::{ParsedFile, RecordEntry};
use crate::address::{Address, Step};
use crate::codes::Code;
use crate::delimited::cell_name;
use crate::finding::{Finding, RawFinding};
use crate::grid::{Cell, Grid, GridFile};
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

    /// The tiles of its first layer, which is the only one if its collection has a `grid`.
    pub fn grid(self) -> Option<&'a Grid> {
        self.layer(0)
    }

    /// The tiles of a layer as they are stored, if its file is there and holds a grid.
    pub fn layer(self, index: usize) -> Option<&'a Grid> {
        Some(&self.grid_file(index)?.grid).filter(|grid| grid.width() > 0)
    }

    /// Each of its layers, from the bottom up.
    pub fn layers(self) -> impl Iterator<Item = Option<&'a Grid>> {
        (0..self.collection().layers.len()).map(move |index| self.layer(index))
    }

    /// The columns of its widest layer and the rows of its highest, if it has a layer that can be read.
    pub fn size(self) -> Option<[usize; 2]> {
        let sizes = self.layers().flatten().map(Grid::size);
        sizes.reduce(|a, b| [a[0].max(b[0]), a[1].max(b[1])])
    }

    fn grid_file(self, layer: usize) -> Option<&'a GridFile> {
        self.parsed.grid_files.get(layer)?.as_deref()
    }

    /// The file of a layer, or the one that it would have.
    pub fn layer_path(self, index: usize) -> Option<ProjectPath> {
        let (collection, beside) = (self.collection(), self.source_location().0);
        self.parsed.paths.layers.get(index)?.clone().or_else(|| {
            collection.layers[index].path_for(collection.stem_of(beside), Some(&beside.folder()))
        })
    }

    /// A cell of a layer as a spreadsheet names it.
    pub fn cell_name(self, layer: usize, cell: Cell) -> String {
        self.grid_file(layer)
            .map_or_else(|| cell_name(cell), |file| file.name_of(cell))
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
        let mut json = self.json_without_layers();
        for (layer, grid) in self.collection().layers.iter().zip(self.layers()) {
            json[&layer.field] = grid.into_iter().flat_map(Grid::rows).collect();
        }
        json
    }

    /// Like [`Self::json`], without the cost of the tiles.
    pub fn json_without_layers(self) -> Json {
        let schema = &self.collection().schema;
        let mut fields = match self.typed_node().map(TypedNode::json) {
            Some(Json::Object(fields)) => fields,
            other if !self.collection().has_struct_records() => return other.unwrap_or_default(),
            _ => schema.defaults_of(schema.fields()),
        };
        if self.collection().has_layers() {
            fields.shift_insert(0, "id".to_owned(), self.id().into());
        }
        fields.into()
    }

    /// Like [`Self::json_without_layers`], without what a rename changes.
    pub fn json_without_ids(self) -> Json {
        let mut json = self.json_without_layers();
        if let Json::Object(fields) = &mut json {
            for name in self.collection().ids.fields().into_iter().chain(["was"]) {
                fields.shift_remove(name);
            }
        }
        json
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
        schema.walk(schema.root(), &self.json_without_layers(), &mut |part| {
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
            value: Some(if steps.is_empty() || self.cell_at(steps).is_some() {
                self.json()
            } else {
                self.json_without_layers()
            }),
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
                && matches!(&step, Step::Name(name) if self.collection().is_layer(name));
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

    /// The layer that `steps` lead into, and the cell that they name: the top left one if they name none.
    pub fn cell_at(self, steps: &[Step]) -> Option<(usize, Cell)> {
        let [Step::Name(field), rest @ ..] = steps else {
            return None;
        };
        let cell = match rest {
            [Step::Index(y), Step::Index(x)] => [*x, *y],
            _ => [0, 0],
        };
        Some((self.collection().layer_index(field)?, cell))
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
                let (layer, cell) = cell.unwrap_or_default();
                match self.grid_file(layer).zip(self.layer_path(layer)) {
                    Some((file, path)) => at(file.span_of(cell)).in_file(&path, &file.text),
                    None => at(Span::at(0)).in_file(self.file(), self.main_text()),
                }
            }
        }
    }

    /// The text of [`Self::file`].
    pub(super) fn main_text(self) -> &'a str {
        let grid = self.parsed.grid_files.iter().flatten().next();
        let grid = grid.map(|grid_file| grid_file.text.as_str());
        grid.or(self
            .parsed
            .document
            .as_ref()
            .map(|document| document.text().as_str()))
            .unwrap_or_default()
    }

    /// Its key, or the first field of its id.
    pub fn id_node(self) -> Option<Node<'a>> {
        let collection = self.collection();
        self.key().or_else(|| {
            let node = self.node().filter(|_| !collection.has_layers())?;
            Some(
                collection
                    .id_node(node, collection.ids.fields().first()?)?
                    .node,
            )
        })
    }

    /// Where its id is written.
    pub fn id_place(self) -> (&'a ProjectPath, Span) {
        (self.file(), self.id_node().map_or(Span::at(0), Node::span))
    }
}
