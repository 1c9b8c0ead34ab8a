//! JSON Schema as the description of a record's type, and all that follows from it: checking a
//! RON value, reading it as JSON, and writing JSON as RON.

mod bound;
mod check;
mod compile;
mod decimal;
mod defaults;
mod fields;
mod floats;
mod forms;
mod hints;
mod keywords;
mod mismatch;
mod objects;
mod pattern;
mod placeholders;
mod read;
mod references;
mod role;
mod shape;
mod starter;
mod translations;
mod variants;
mod walk;
mod write;

pub(crate) use check::{Checker, Use};
pub(crate) use compile::{compile, parse_json};
pub(crate) use floats::shorten_f32s;
pub(crate) use keywords::pointer_to;
pub(crate) use read::{to_json, unwrap_some};
pub use role::{Role, is_emoji, parse_color};
pub use shape::{Bounds, Field, Form, Length, Schema, Shape, ShapeId, Variant};
pub(crate) use starter::Starter;
pub(crate) use variants::{is_null, is_variant_name};
pub(crate) use write::{Writer, same_value};
