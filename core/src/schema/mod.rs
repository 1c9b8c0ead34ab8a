//! JSON Schema as the description of a record's type, and all that follows from it: checking a
//! RON value, reading it as JSON, and writing JSON as RON.

mod bound;
mod check;
mod compile;
mod fields;
mod forms;
mod keywords;
mod read;
mod role;
mod shape;
mod starter;
mod variants;
mod write;

pub(crate) use check::{Checker, Use};
pub(crate) use compile::compile;
pub(crate) use read::{to_json, unwrap_some};
pub use role::{Role, is_emoji, parse_color};
pub use shape::{Bounds, Field, Form, Length, Schema, Shape, ShapeId, Variant};
pub(crate) use starter::Starter;
pub(crate) use write::{Writer, same_value};
