//! The columns of a collection: one for each field, with nested fields and languages spread out.

use std::sync::Arc;

use indexmap::IndexSet;
use playbench_core::project::{Collection, LookupError, VALUE_COLUMN};
use playbench_core::schema::{Field, Form, Schema, ShapeId};
use playbench_core::{Address, Project, Step};
use playbench_formulas::{FormulaPlace, Program, ValueKind};
use serde_json::Value as Json;

/// Fields that lie deeper than this share a cell.
const MAX_DEPTH: usize = 4;
/// Once a table has this many columns, each further field of a record takes only one.
const MANY_COLUMNS: usize = 1000;

/// A collection, seen as columns.
#[derive(Clone, Debug)]
pub struct Table {
    /// The collection.
    pub collection: Arc<Collection>,
    /// Those of the id come first, and a grid last.
    pub columns: Vec<Column>,
    /// Those of its computed fields, which are shown and exported but never read.
    pub computed: Vec<Column>,
}

/// One value of every record.
#[derive(Clone, Debug, PartialEq)]
pub struct Column {
    /// The names that lead to it, between dots: `footprint.width`.
    pub name: String,
    /// What it is for.
    pub help: Option<String>,
    /// Its type. A grid has none, nor has a computed field.
    pub shape: Option<ShapeId>,
    /// The names that lead to it in a row.
    pub(super) path: Vec<String>,
    is_id: bool,
    origin: Origin,
    /// What it is when it is not written, if it then is anything.
    pub(super) default: Option<Json>,
    /// Whether a record is whole without it, as text is without one of its languages.
    pub(super) can_be_absent: bool,
    pub(super) optional_group: Option<OptionalGroup>,
    /// Whether it is one language of a text.
    pub(super) is_language: bool,
}

/// What the first name of a column's path stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Origin {
    Field,
    /// A record that is no struct.
    WholeRecord,
    /// An id that is not among the record's fields.
    AddedId,
    Computed {
        is_number: bool,
    },
}

/// A value that a record can do without, and that several columns are parts of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct OptionalGroup {
    /// How many names of their paths lead to it.
    pub(super) depth: usize,
    /// Whether it is then `None`, not just left out.
    pub(super) is_nullable: bool,
    /// Whether only the game knows what it is when it is left out.
    pub(super) has_unknown_default: bool,
}

impl Column {
    /// The names that lead to it in a record.
    fn path_in_record(&self) -> &[String] {
        &self.path[usize::from(matches!(self.origin, Origin::WholeRecord | Origin::AddedId))..]
    }

    /// Its address in the record at `record`. That of an id which is no field is the record's.
    pub fn address(&self, record: &Address) -> Address {
        record.then(self.path_in_record().iter().cloned().map(Step::Name))
    }

    /// Its value in a record's row, which is null if the record has none.
    pub fn value<'a>(&self, row: &'a Json) -> &'a Json {
        self.path.iter().fold(row, |whole, name| &whole[name])
    }

    /// Whether it holds the records' ids, or a part of them.
    pub fn is_id(&self) -> bool {
        self.is_id
    }

    /// Whether its values can be shown in cells, as all but a grid can.
    pub fn has_cells(&self) -> bool {
        self.shape.is_some() || self.is_computed()
    }

    /// Whether a formula gives its values.
    pub fn is_computed(&self) -> bool {
        matches!(self.origin, Origin::Computed { .. })
    }

    /// Whether the value at `steps` is its value, a part of it, or a whole that it is part of.
    pub fn overlaps(&self, steps: &[Step]) -> bool {
        let path = self.path_in_record();
        self.origin != Origin::AddedId
            && (!steps.is_empty() || path.is_empty())
            && path
                .iter()
                .zip(steps)
                .all(|(own, step)| matches!(step, Step::Name(name) if name == own))
    }

    fn part(&self, name: &str, shape: Option<ShapeId>) -> Self {
        let path = [&self.path[..], &[name.to_owned()]].concat();
        Self {
            name: path.join("."),
            help: self.help.clone(),
            shape,
            path,
            is_id: false,
            origin: self.origin,
            default: self
                .default
                .as_ref()
                .and_then(|whole| whole.get(name))
                .cloned(),
            can_be_absent: true,
            optional_group: self.optional_group,
            is_language: false,
        }
    }

    fn field(&self, schema: &Schema, field: &Field) -> Self {
        let part = self.part(&field.name, Some(field.shape));
        Self {
            help: field.help.clone(),
            default: schema.default_of(field).or(part.default),
            can_be_absent: !field.is_required,
            ..part
        }
    }
}

impl Table {
    /// The table of a collection, or why the project has no such collection.
    pub fn of(project: &Project, collection: &str) -> Result<Self, LookupError> {
        let collection = project.shared_collection(collection)?;
        let schema = &collection.schema;
        let record = Column {
            name: String::new(),
            help: None,
            shape: None,
            path: Vec::new(),
            is_id: false,
            origin: Origin::Field,
            default: None,
            can_be_absent: false,
            optional_group: None,
            is_language: false,
        };
        let mut builder = ColumnBuilder {
            schema,
            languages: project.languages_in(&collection.name),
            columns: Vec::new(),
        };
        let outside_fields = |name, shape, origin| Column {
            is_id: origin == Origin::AddedId,
            origin,
            can_be_absent: false,
            ..record.part(name, Some(shape))
        };
        if let Some(name) = collection.added_id_column() {
            builder.add(outside_fields(name, ShapeId::STRING, Origin::AddedId));
        }
        if !collection.has_struct_records() {
            builder.add(outside_fields(
                VALUE_COLUMN,
                schema.root(),
                Origin::WholeRecord,
            ));
        }
        let id_fields = collection.ids.fields();
        for field in schema
            .fields()
            .iter()
            .filter(|field| !collection.is_layer(&field.name))
        {
            builder.add(Column {
                is_id: id_fields.contains(&field.name.as_str()),
                ..record.field(schema, field)
            });
        }
        let mut columns = builder.columns;
        if let Form::Struct {
            others: Some(shape),
            ..
        } = schema[schema.root()].form
        {
            let written = project
                .records(&collection.name)
                .filter_map(|record| Some(record.typed_node()?.unwrapped()))
                .flat_map(|whole| whole.node.entries().map(move |(key, _)| whole.name_of(key)));
            let is_taken = |name: &str| {
                schema.field(name).is_some()
                    || collection.is_layer(name)
                    || collection.added_id_column() == Some(name)
            };
            let names: IndexSet<_> = written.filter(|name| !is_taken(name)).collect();
            columns.extend(
                names
                    .iter()
                    .take(MANY_COLUMNS)
                    .map(|name| record.part(name, Some(shape))),
            );
        }
        columns.extend(
            collection
                .layers
                .iter()
                .map(|layer| record.part(&layer.field, None)),
        );
        columns.sort_by_key(|column| !column.is_id());
        let mut computed = Vec::new();
        for formula in Program::of(project).formulas() {
            if let FormulaPlace::Computed {
                collection: owner,
                name,
            } = &formula.place
                && *owner == collection.name
                && columns.iter().all(|column| column.path[0] != *name)
            {
                let is_number = matches!(formula.kind(), ValueKind::Whole | ValueKind::Number);
                computed.push(Column {
                    help: Some(format!("= {}", formula.text)),
                    origin: Origin::Computed { is_number },
                    ..record.part(name, None)
                });
            }
        }
        Ok(Self {
            collection,
            columns,
            computed,
        })
    }

    /// The stored columns, and then the computed ones.
    pub fn all_columns(&self) -> impl Iterator<Item = &Column> {
        self.columns.iter().chain(&self.computed)
    }

    /// The columns of the id, in the order of its parts.
    pub(super) fn id_columns(&self) -> impl Iterator<Item = &Column> {
        let names = self.collection.id_columns().into_iter();
        names.filter_map(|name| {
            self.columns
                .iter()
                .find(|column| column.is_id && column.name == name)
        })
    }

    /// Their names, for a message.
    pub(super) fn id_names(&self) -> String {
        format!("`{}`", self.collection.id_columns().join("` and `"))
    }

    /// The form of a column's values, past any `None`.
    pub fn form(&self, column: &Column) -> &Form {
        let schema = &self.collection.schema;
        column
            .shape
            .map_or(&Form::Any, |shape| &schema[schema.required(shape)].form)
    }

    /// Whether a column holds numbers.
    pub fn is_numeric(&self, column: &Column) -> bool {
        matches!(self.form(column), Form::Integer(_) | Form::Float(_))
            || column.origin == Origin::Computed { is_number: true }
    }
}

struct ColumnBuilder<'a> {
    schema: &'a Schema,
    languages: Vec<&'a str>,
    columns: Vec<Column>,
}

impl ColumnBuilder<'_> {
    /// Adds a column, or else one for each of its parts.
    fn add(&mut self, mut column: Column) {
        let schema = self.schema;
        let Some(shape) = column.shape else { return };
        let is_nullable = schema.required(shape) != shape;
        let is_optional = is_nullable || column.can_be_absent && column.default.is_none();
        // Blank cells can say of only one whole that it is `None`. That also ends a type that holds itself.
        let can_spread = column.path.len() < MAX_DEPTH
            && self.columns.len() < MANY_COLUMNS
            && schema[schema.required(shape)].choices.is_empty()
            && !(is_optional && column.optional_group.is_some());
        let whole = column
            .optional_group
            .or(is_optional.then_some(OptionalGroup {
                depth: column.path.len(),
                is_nullable,
                has_unknown_default: schema[shape].has_unknown_default,
            }));
        match &schema[schema.required(shape)].form {
            Form::Struct {
                fields,
                others: None,
                ..
            } if can_spread && !fields.is_empty() => {
                column.optional_group = whole;
                for field in fields {
                    self.add(column.field(schema, field));
                }
            }
            Form::Map {
                is_text: true,
                value,
                ..
            } if can_spread => {
                (column.optional_group, column.default) = (whole, None);
                self.columns
                    .extend(self.languages.iter().map(|language| Column {
                        is_language: true,
                        ..column.part(language, Some(*value))
                    }));
            }
            _ => self.columns.push(column),
        }
    }
}
