//! A compiled formula: every name in it is resolved.

use crate::functions::Function;
use crate::value::Value;

/// A field of a collection's records, by its position among those that formulas read or compute.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum FieldId {
    Stored(usize),
    Computed(usize),
    /// Which records there are, and which of them are drafts.
    Id,
}

#[derive(Clone, Debug)]
pub(crate) enum Expression {
    Constant(Value),
    /// The record that the formula is evaluated for.
    This,
    /// A field of that record.
    Own(FieldId),
    /// A field of the record of this collection whose id the expression gives.
    Field(Box<Self>, usize, FieldId),
    /// The item that a loop is at. Loops are counted from the outermost, which is 0.
    Item(usize),
    /// That item's position or key.
    Key(usize),
    /// The records of a collection that are no drafts.
    Collection(usize),
    /// What is the same for every record, and so is evaluated once and kept at this position.
    Shared(usize, Box<Self>),
    /// A condition, the value if it is true, and the value if it is not.
    If(Box<[Self; 3]>),
    /// `and` or `or`. The flag is the value of a side that decides the whole.
    Logic(bool, Box<[Self; 2]>),
    /// A list or a map, and what is evaluated for each item of it.
    Loop(LoopKind, Box<[Self; 2]>),
    Call(Function, Vec<Self>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum LoopKind {
    /// The values. One that is a list gives its items.
    Map,
    /// The items for which it is true.
    Filter,
    /// The items under their values, sorted for [`Function::Lookup`].
    Index,
}
