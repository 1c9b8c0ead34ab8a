//! Why the text of a cell is not a value of its column.

use playbench_core::schema::ValueError;
use playbench_core::wording::quoted;

/// Why the text of a cell is not a value of its column.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CellError {
    /// It does not fit the column's type.
    #[error(transparent)]
    Value(#[from] ValueError),
    /// The column needs a value.
    #[error("it cannot be empty")]
    Empty,
    /// It is an id, or a part of one, and is empty.
    #[error("the row has no id")]
    NoId,
    /// It is a part of this value, which the record leaves out.
    #[error(
        "`{0}` is left out, and only the game knows its default: fill in all of its columns, or none"
    )]
    UnknownDefault(String),
    /// It is not a boolean.
    #[error("{} is neither `true` nor `false`", quoted(.0))]
    NotABool(String),
    /// It is not a number.
    #[error("{} is not a number", quoted(.0))]
    NotANumber(String),
    /// It is one of these two numbers, depending on the decimal mark.
    #[error("{} may be {} or {}: write it as one of those", quoted(.0), .1, .2)]
    AmbiguousNumber(String, String, String),
    /// It is a percentage, which a field may hold as the first number or as the second.
    #[error("{} may be {} or {}: write it as one of those", quoted(.0), .1, .2)]
    Percentage(String, String, String),
    /// It is a whole number that a spreadsheet has rounded.
    #[error("{} has lost its last digits: show the column as whole numbers, and save it again", quoted(.0))]
    RoundedNumber(String),
    /// It is not finite.
    #[error("{} is too large", quoted(.0))]
    TooLarge(String),
    /// It names no variant. The second field is a suggestion.
    #[error("there is no variant {} ({})", quoted(.0), .1)]
    UnknownVariant(String, String),
    /// Its commas may be decimal marks or separators.
    #[error("{} may be one number or several: write the list in brackets, with decimal points, as in `[1.5, 2]`", quoted(.0))]
    AmbiguousList(String),
    /// It is not a map.
    #[error("a map is written in braces, as in `{{\"wood\": 2}}`")]
    NotAMap,
    /// It is not a grid.
    #[error("a grid looks like `[[0,0],[0,1]]`")]
    NotAGrid,
    /// A spreadsheet or a wrong encoding has corrupted it. The field says how.
    #[error("{0}")]
    Corrupted(String),
}
