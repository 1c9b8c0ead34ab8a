//! Positions in a text, and text encodings.

mod encoding;
mod span;

pub use encoding::{Encoding, MalformedText, UnknownEncoding};
pub use span::{
    BYTE_ORDER_MARK, Positions, Span, indentation, line_break, with_line_break,
    without_byte_order_mark,
};
pub(crate) use span::{PositionIndex, line_end, line_start, starts_line};
