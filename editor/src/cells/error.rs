//! Why text cannot be put in a cell.

use playbench_authoring::EditError;
use playbench_authoring::sheets::CellError;
use playbench_core::Address;
use playbench_core::project::LookupError;
use thiserror::Error;

/// Why text cannot be put in a cell.
#[derive(Debug, Error)]
pub(crate) enum CellEditError {
    #[error(transparent)]
    Value(#[from] CellError),
    #[error(transparent)]
    Lookup(#[from] LookupError),
    /// Unlike a [`LookupError`], it suggests no other id.
    #[error("there is no `{}` in `{}`", .0.id(), .0.collection())]
    UnknownRecord(Address),
    #[error(transparent)]
    Edit(#[from] EditError),
    #[error("no rows can be added here")]
    CannotGrow,
    #[error("a new record needs its id in the first column")]
    NoId,
    #[error("a row has more cells than the {0} that the list takes")]
    TooManyCells(usize),
    #[error("the rows need a column `{0}`")]
    MissingColumn(String),
    #[error("the first row looks like a header, so each of its cells must name another of {0}")]
    DoubtfulHeader(String),
    #[error("it is not a number")]
    NotANumber,
    #[error("its row has the id `{0}` in what is pasted, so the rows do not match")]
    OtherId(String),
    #[error("the row of {address} is for `{pasted}` in what is pasted, so the rows do not match")]
    OtherAddress { address: Address, pasted: String },
    #[error("{}: {error}", .address.short())]
    InCell { address: Address, error: Box<Self> },
}

impl CellEditError {
    /// The text and the two numbers that it may be, if all that is wrong is that it is a percentage.
    pub(super) fn percentage(&self) -> Option<[String; 3]> {
        match self {
            Self::InCell { error, .. } => error.percentage(),
            Self::Value(CellError::Percentage(text, share, number)) => {
                Some([text, share, number].map(String::clone))
            }
            _ => None,
        }
    }

    /// The record that the text names, if all that is wrong is that it is not there.
    pub(super) fn missing_record(&self) -> Option<Address> {
        match self {
            Self::InCell { error, .. } => error.missing_record(),
            Self::UnknownRecord(address) => Some(address.clone()),
            Self::Lookup(LookupError::UnknownRecord { collection, id, .. }) => {
                Some(Address::new(collection, id))
            }
            _ => None,
        }
    }
}
