//! JSON Schema as the description of a record's type, and all that follows from it: checking a
//! RON value, reading it as JSON, and writing JSON as RON.

mod bound;
mod bundle;
mod check;
mod compile;
mod decimal;
mod defaults;
mod entity_options;
mod fields;
mod floats;
mod forms;
mod generate;
mod habits;
mod hints;
mod initial_value;
mod keywords;
mod mismatch;
mod objects;
mod pattern;
mod placeholders;
mod pointers;
mod read;
mod references;
mod role;
mod scalars;
mod shape;
mod spelling;
mod translations;
mod typed_node;
mod unions;
mod values;
mod variants;
mod walk;
mod write;

pub use bundle::{SchemaBundle, SchemaFinding, join_pointer, split_pointer};
pub(crate) use check::{Checker, Use};
pub use compile::{compile, parse_json};
pub use entity_options::{EntityOptions, Placement};
pub(crate) use generate::schema_for;
pub use generate::{json_schema, record_schema};
pub(crate) use initial_value::InitialValueBuilder;
pub use keywords::pointer_to;
pub use pattern::Pattern;
pub use read::to_json;
pub(crate) use read::unwrap_some;
pub use role::{Role, is_emoji, parse_color};
pub use shape::{
    Bounds, Branch, DefaultTarget, Field, Form, Length, RecordSchemaError, Schema, Shape, ShapeId,
    Variant,
};
pub use spelling::{Notation, Spelling};
pub use typed_node::TypedNode;
pub(crate) use unions::tag_of;
pub use values::{ValueError, same_value};
pub use variants::{is_null, is_variant_name};
pub use walk::Part;
pub use write::{Writer, like};
