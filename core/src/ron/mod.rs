//! RON text: a lossless parser that recovers from errors, and rewriting that keeps the text's style.
//!
//! Nothing here knows about schemas.

mod attributes;
mod brackets;
mod document;
mod items;
mod literal;
mod parser;
mod print;
mod recovery;
mod scanner;
#[cfg(test)]
mod tests;
mod unreadable;

pub use document::{Document, Extensions, Node, NodeKind};
pub(crate) use items::ends_in_line_comment;
pub use items::{Item, Items};
pub use literal::is_name;
pub(crate) use literal::{Number, number_suffix};
pub use print::{Ron, Style, Wrapping};
pub(crate) use recovery::conflict_markers;
pub use scanner::{Token, tokens};
