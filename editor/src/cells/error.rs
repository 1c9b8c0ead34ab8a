//! Why text cannot be put in a cell.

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
    #[error("it is not a number")]
    NotANumber,
    #[error("its row has the id `{0}` in what is pasted, so the rows do not match")]
    OtherId(String),
    #[error("the row of {address} is for `{pasted}` in what is pasted, so the rows do not match")]
    OtherAddress { address: Address, pasted: String },
    #[error("{}: {error}", .address.short())]
    InCell { address: Address, error: Box<Self> },
}
