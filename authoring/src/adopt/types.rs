//! Inferred types: a table of the places that values stand in.

use std::collections::HashMap;

use playbench_core::ProjectPath;

use super::sample::Sample;

/// What follows the name of a collection in the label of its keys.
pub(super) const KEY_LABEL: &str = " key";

/// The position of a place in [`Types::places`].
pub(super) type PlaceId = usize;

#[derive(Default)]
pub(super) struct Types<'a> {
    pub(super) places: Vec<Place<'a>>,
    /// The types that several places may have, each with the label of the first.
    pub(super) definitions: HashMap<usize, (String, Kind)>,
}

/// Where values of one type stand, such as one field of all the records of a collection.
#[derive(Default)]
pub(super) struct Place<'a> {
    /// The name of the nearest field or variant around it, or else of its collection.
    pub(super) label: String,
    /// Its values, as they are written.
    pub(super) written: Vec<Sample<'a>>,
    /// The `Some`s and newtypes around a value, from the outside in.
    pub(super) wrappers: Vec<&'a str>,
    /// What stands inside those.
    pub(super) values: Vec<Sample<'a>>,
    pub(super) kind: Kind,
    pub(super) meaning: Option<Meaning>,
    /// The collections whose ids its values may be, if there are too few to tell or nothing decides between them.
    pub(super) candidates: Vec<String>,
    /// Whether it has paths that are not checked, since a file would fail the check, as an empty one does.
    pub(super) has_unusable_file: bool,
}

#[derive(Default)]
pub(super) enum Kind {
    #[default]
    Any,
    Bool,
    Integer,
    Float,
    String,
    Char,
    List(PlaceId),
    /// A list in round brackets.
    Array(PlaceId),
    Tuple(Vec<PlaceId>, Option<StructName>),
    Map {
        key: PlaceId,
        value: PlaceId,
    },
    Struct(Struct),
    Enum(Vec<Variant>),
    /// The tag, and for each of its values the other fields.
    Tagged(String, Vec<(String, Struct)>),
    Untagged(Vec<PlaceId>),
    /// One of [`Types::definitions`].
    Defined(usize),
}

pub(super) struct Struct {
    pub(super) name: Option<StructName>,
    pub(super) fields: Vec<Field>,
    pub(super) has_braces: bool,
    /// Whether it may have other fields.
    pub(super) is_open: bool,
}

pub(super) struct StructName {
    pub(super) name: String,
    pub(super) is_always_written: bool,
}

pub(super) struct Field {
    pub(super) name: String,
    pub(super) place: PlaceId,
    pub(super) is_required: bool,
}

pub(super) struct Variant {
    pub(super) name: String,
    pub(super) payload: Option<PlaceId>,
    /// Whether the payload's fields or items stand directly in the variant's brackets.
    pub(super) is_inline: bool,
}

/// What the values of a place stand for.
#[derive(Clone)]
pub(super) enum Meaning {
    /// Records of this collection.
    Reference(String),
    /// Files, by their paths from this folder.
    File(ProjectPath),
    Art,
    Sound,
    Color,
}

/// The places of a collection's records.
#[derive(Clone, Copy)]
pub(super) struct RecordPlaces {
    pub(super) key: Option<PlaceId>,
    pub(super) record: PlaceId,
}

impl Place<'_> {
    pub(super) fn allows_anything(&self) -> bool {
        matches!(self.kind, Kind::Any) && self.wrappers.is_empty()
    }

    /// Makes it allow more, and in the end anything.
    pub(super) fn loosen(&mut self) {
        match self.meaning.take() {
            Some(Meaning::Art | Meaning::Sound) => {
                self.meaning = Some(Meaning::File(ProjectPath::root()));
            }
            Some(Meaning::File(_)) => self.has_unusable_file = true,
            Some(_) => {}
            None if self.wrappers == ["Some"] && !matches!(self.kind, Kind::Any) => {
                self.kind = Kind::Any;
            }
            None => self.allow_anything(),
        }
    }

    pub(super) fn allow_anything(&mut self) {
        (self.kind, self.meaning) = (Kind::Any, None);
        self.wrappers.clear();
    }
}
