//! Infers the type of each place from all the values that stand in it.

use std::collections::HashSet;

use indexmap::IndexMap;
use playbench_core::project::IdSource;
use playbench_core::ron::NodeKind;

use super::container::records;
use super::grouping::Group;
use super::names::echoes;
use super::sample::{Class, Sample, common};
use super::shared::{SharedKind, SharedTypes};
use super::structs::struct_name;
use super::types::{KEY_LABEL, Kind, Place, PlaceId, RecordPlaces, Types, Variant};

/// Joining two types joins their parts, which takes another pass. Real data needs three or four.
const MAX_PASSES: usize = 12;

/// A tuple of more items is an array.
const MAX_TUPLE_ITEMS: usize = 32;

/// A place with more kinds of value allows any.
const MAX_BRANCHES: usize = 6;

/// What is known of a place, besides its values.
#[derive(Clone, Copy, Default)]
pub(super) struct Context<'b> {
    /// See [`Place::label`].
    pub(super) label: &'b str,
    pub(super) is_record: bool,
    /// The field that has a record's id.
    pub(super) id_field: Option<&'b str>,
    /// Whether serde reads it before it knows its type, so that it has no newtypes and no struct names.
    pub(super) is_buffered: bool,
}

impl Context<'_> {
    /// That of a part of the value.
    pub(super) fn inner<'c>(self, label: &'c str) -> Context<'c> {
        Context {
            label,
            is_record: false,
            id_field: None,
            is_buffered: self.is_buffered,
        }
    }
}

#[derive(Default)]
pub(super) struct Inferrer<'a> {
    pub(super) types: Types<'a>,
    pub(super) shared: SharedTypes<'a>,
    /// The shared types that some place has, and that have no definition yet.
    pending: Vec<usize>,
}

/// The types of all collections, and the places of the records of each.
pub(super) fn infer<'a>(groups: &[Group<'a>]) -> (Types<'a>, Vec<RecordPlaces>) {
    let (mut inferrer, mut places) = (Inferrer::default(), Vec::new());
    for _ in 0..MAX_PASSES {
        inferrer.types = Types::default();
        places = Vec::from_iter(groups.iter().map(|group| inferrer.records(group)));
        inferrer.define_pending();
        if inferrer.shared.settle() {
            break;
        }
    }
    (inferrer.types, places)
}

impl<'a> Inferrer<'a> {
    fn records(&mut self, group: &Group<'a>) -> RecordPlaces {
        let all = (group.sources.iter()).flat_map(|source| records(source, &group.ids));
        let (keys, records): (Vec<_>, Vec<_>) = all.unzip();
        let keys = keys.into_iter().flatten().collect();
        let context = Context {
            label: &group.name,
            is_record: true,
            id_field: group.ids.fields().first().copied(),
            is_buffered: false,
        };
        let key_label = format!("{}{KEY_LABEL}", group.name);
        RecordPlaces {
            key: (group.ids == IdSource::MapKey)
                .then(|| self.place(keys, context.inner(&key_label))),
            record: self.place(records, context),
        }
    }

    fn define_pending(&mut self) {
        while let Some(index) = self.pending.pop() {
            if self.types.definitions.contains_key(&index) {
                continue;
            }
            let shared = self.shared.get(index).clone();
            let context = Context::default().inner(&shared.label);
            let kind = match shared.kind {
                _ if shared.values.is_empty() => Kind::Any,
                SharedKind::Enum => self.enumeration(&shared.values),
                SharedKind::Struct => Kind::Struct(self.fields(&shared.values, None, context)),
            };
            self.types.definitions.insert(index, (shared.label, kind));
        }
    }

    pub(super) fn defined(&mut self, kind: SharedKind, values: &[Sample<'a>], label: &str) -> Kind {
        let index = self.shared.join(kind, values, label);
        self.pending.push(index);
        Kind::Defined(index)
    }

    pub(super) fn place(&mut self, written: Vec<Sample<'a>>, context: Context<'_>) -> PlaceId {
        let id = self.types.places.len();
        self.types.places.push(Place::default());
        let (mut wrappers, mut values) = (Vec::new(), written.clone());
        while let Some((wrapper, inner)) =
            option(&values, context).or_else(|| newtype(&values, context))
        {
            wrappers.push(wrapper);
            values = inner;
        }
        let kind = self.kind(&values, context);
        if matches!(kind, Kind::Any)
            && common(values.iter().map(|value| value.node.is_none())) == Some(true)
        {
            wrappers.push("Some");
            values.clear();
        }
        self.types.places[id] = Place {
            label: context.label.to_owned(),
            kind,
            written,
            wrappers,
            values,
            ..Place::default()
        };
        id
    }

    fn kind(&mut self, values: &[Sample<'a>], context: Context<'_>) -> Kind {
        let has_struct_names = has_struct_names(values, context);
        let mut by_class = IndexMap::<_, Vec<_>>::new();
        for value in values {
            let class = if has_struct_names {
                value.unnamed_class()
            } else {
                value.class()
            };
            by_class.entry(class).or_default().push(*value);
        }
        let Some(class) = common(by_class.keys()) else {
            return self.untagged(by_class, context);
        };
        let inner = context.inner(context.label);
        let items = || Vec::from_iter(values.iter().flat_map(|value| value.items()));
        match *class {
            Class::Bool => Kind::Bool,
            Class::Number if values.iter().any(|value| value.is_float()) => Kind::Float,
            Class::Number => Kind::Integer,
            Class::String => Kind::String,
            Class::Char => Kind::Char,
            Class::Bytes => Kind::Any,
            Class::List => Kind::List(self.place(items(), inner)),
            Class::Tuple(length) if length > MAX_TUPLE_ITEMS => {
                Kind::Array(self.place(items(), inner))
            }
            Class::Tuple(length) => {
                let items = items();
                let column = |index| items.iter().skip(index).step_by(length).copied().collect();
                let places = (0..length).map(|index| self.place(column(index), inner));
                Kind::Tuple(places.collect(), struct_name(values))
            }
            Class::Map => self.map(values, context),
            Class::Struct => self.structure(values, context),
            Class::Variant => self.variants(values, context.label),
        }
    }

    fn untagged(&mut self, by_class: IndexMap<Class, Vec<Sample<'a>>>, own: Context<'_>) -> Kind {
        // serde cannot buffer these.
        let is_unbuffered = |value: &Sample<'_>| {
            value.is_inline
                || value.name().is_some()
                || matches!(value.class(), Class::Bytes | Class::Char)
        };
        if !(2..=MAX_BRANCHES).contains(&by_class.len())
            || by_class.values().flatten().any(is_unbuffered)
        {
            return Kind::Any;
        }
        let context = Context {
            is_buffered: true,
            ..own.inner(own.label)
        };
        let branches = by_class.into_values();
        Kind::Untagged(branches.map(|values| self.place(values, context)).collect())
    }

    /// `None` alone may be an option's or an enum's. It is that of an enum in a field of the same name.
    fn variants(&mut self, values: &[Sample<'a>], label: &str) -> Kind {
        let mut values = values.to_vec();
        if values.iter().any(|value| value.is_some()) {
            return Kind::Any;
        }
        if values.iter().all(|value| value.node.is_none()) {
            let Some(variant) = self.shared.variant_none(label) else {
                return Kind::Any;
            };
            values.push(variant);
        }
        self.defined(SharedKind::Enum, &values, label)
    }

    fn enumeration(&mut self, values: &[Sample<'a>]) -> Kind {
        let mut by_name = IndexMap::<_, Vec<_>>::new();
        for value in values {
            let payloads = by_name.entry(value.name().unwrap_or_default()).or_default();
            payloads.extend(value.node.is_container().then(|| value.payload()));
        }
        let variant = |(name, payloads): (&str, Vec<Sample<'a>>)| Variant {
            name: name.to_owned(),
            is_inline: payloads
                .iter()
                .all(|payload| payload.is_inline && payload.only_item().is_none()),
            payload: (!payloads.is_empty())
                .then(|| self.place(payloads, Context::default().inner(name))),
        };
        Kind::Enum(by_name.into_iter().map(variant).collect())
    }
}

/// The wrapper `Some` and the values inside it, if the place is optional.
fn option<'a>(values: &[Sample<'a>], context: Context<'_>) -> Option<(&'a str, Vec<Sample<'a>>)> {
    let present = values.iter().filter(|value| !value.node.is_none());
    let is_option = |value: &Sample<'_>| value.is_some() || value.node.is_none();
    let is_present = |value: &Sample<'_>| {
        let is_buffered = context.is_buffered && value.name().is_none();
        value.is_some() || value.extensions().implicit_some || is_buffered
    };
    let inside = |value: &Sample<'a>| {
        if value.is_some() {
            value.payload()
        } else {
            *value
        }
    };
    let is_optional = values.iter().any(is_option)
        && present.clone().next().is_some()
        && present.clone().all(is_present);
    is_optional.then(|| ("Some", present.map(inside).collect()))
}

/// The name of a newtype and the values inside it, if the place has one.
fn newtype<'a>(values: &[Sample<'a>], context: Context<'_>) -> Option<(&'a str, Vec<Sample<'a>>)> {
    let inside = |value: &Sample<'a>| {
        let has_brackets = value.is_inline || !value.extensions().unwrap_newtypes;
        value.only_item().filter(|_| has_brackets)
    };
    let may_be_one = |value: &Sample<'a>| {
        !value.is_some() && (inside(value).is_some() || value.extensions().unwrap_newtypes)
    };
    if context.is_buffered || !values.iter().all(may_be_one) {
        return None;
    }
    let wrapped = values.iter().filter(|value| inside(value).is_some());
    let first = inside(wrapped.clone().next()?)?;
    let mut names = wrapped.filter_map(|value| value.name()).peekable();
    let name = match names.peek() {
        Some(_) => common(names)?,
        None => "",
    };
    let is_newtype = values.iter().any(|value| value.name().is_none())
        || context.is_record && first.node.is_container() && first.name().is_none()
        || echoes(name, context.label) && first.name().is_none();
    let inner = values.iter().map(|value| inside(value).unwrap_or(*value));
    is_newtype.then(|| (name, inner.collect()))
}

/// Whether the one name before these values is that of a struct. If in doubt it is a variant's,
/// since that is always written.
fn has_struct_names(values: &[Sample<'_>], context: Context<'_>) -> bool {
    let names: HashSet<_> = values.iter().filter_map(|value| value.name()).collect();
    let Some(name) = common(names).filter(|_| !context.is_buffered) else {
        return false;
    };
    let is_struct = |value: &Sample<'_>| {
        let may_be_named = value.node.is_container() && value.only_item().is_none();
        !value.is_some() && (may_be_named || value.node.kind() == NodeKind::Range)
    };
    let is_habit = |value: &Sample<'_>| value.source.names_structs && value.node.is_struct();
    values.iter().all(is_struct)
        && common(values.iter().map(|value| value.unnamed_class())).is_some()
        && (context.is_record
            || values.iter().any(|value| value.name().is_none())
            || values.iter().all(is_habit) && (values.len() > 1 || echoes(name, context.label)))
}
