//! Infers the types of structs and maps, which may be tagged enums or hold themselves.

use std::borrow::Cow;
use std::collections::HashSet;

use indexmap::IndexMap;
use playbench_core::ron::NodeKind;

use super::infer::{Context, Inferrer};
use super::sample::{Class, Sample, are_alike, common};
use super::shared::SharedKind;
use super::types::{Field, Kind, Struct, StructName};

/// The usual names of the field that says which variant a struct is.
const TAGS: [&str; 4] = ["type", "kind", "tag", "t"];

/// A map with more keys than this is no struct, and a field with more values is no tag.
const MAX_NAMES: usize = 64;

type Fields<'a> = IndexMap<Cow<'a, str>, Vec<Sample<'a>>>;

fn by_field<'a>(structs: &[Sample<'a>]) -> Fields<'a> {
    let mut fields = Fields::new();
    for (name, value) in structs.iter().flat_map(|own| own.fields()) {
        fields.entry(name).or_default().push(value);
    }
    fields
}

impl<'a> Inferrer<'a> {
    pub(super) fn structure(&mut self, values: &[Sample<'a>], context: Context<'_>) -> Kind {
        let mut tags = TAGS
            .into_iter()
            .filter(|tag| context.id_field != Some(*tag));
        if let Some((tag, branches)) = tags.find_map(|tag| tagged(values, tag)) {
            let context = Context {
                is_buffered: true,
                ..context
            };
            let branch = |(name, values): (Cow<'_, str>, Vec<_>)| {
                (name.into_owned(), self.fields(&values, Some(tag), context))
            };
            return Kind::Tagged(tag.to_owned(), branches.into_iter().map(branch).collect());
        }
        if !context.is_record && !context.is_buffered && values.iter().all(|own| !own.is_inline) {
            if self.shared.has_any(SharedKind::Struct, values) {
                return self.defined(SharedKind::Struct, values, context.label);
            }
            let all = with_nested(values);
            if all.len() > values.len() {
                return self.defined(SharedKind::Struct, &all, context.label);
            }
        }
        Kind::Struct(self.fields(values, None, context))
    }

    /// The struct of these values, without the field `tag`.
    pub(super) fn fields(
        &mut self,
        structs: &[Sample<'a>],
        tag: Option<&str>,
        context: Context<'_>,
    ) -> Struct {
        let mut fields = Vec::new();
        for (name, values) in by_field(structs) {
            if Some(&*name) != tag {
                fields.push(Field {
                    is_required: values.len() == structs.len(),
                    place: self.place(values, context.inner(&name)),
                    name: name.into_owned(),
                });
            }
        }
        let has_braces = structs.iter().any(|own| own.class() == Class::Map);
        Struct {
            name: struct_name(structs),
            // `()` may be a struct whose fields all have defaults.
            is_open: fields.is_empty() && tag.is_none()
                || has_braces && (structs.len() == 1 || fields.iter().any(|own| !own.is_required)),
            has_braces,
            fields,
        }
    }

    pub(super) fn map(&mut self, maps: &[Sample<'a>], context: Context<'_>) -> Kind {
        let (keys, values): (Vec<_>, Vec<_>) = maps.iter().flat_map(|map| map.entries()).unzip();
        if keys.iter().all(|key| key.class() == Class::String)
            && !are_alike(values.iter().copied())
            && by_field(maps).len() <= MAX_NAMES
        {
            return Kind::Struct(self.fields(maps, None, context));
        }
        let context = context.inner(context.label);
        Kind::Map {
            key: self.place(keys, context),
            value: self.place(values, context),
        }
    }
}

/// The name of the struct that these are values of, if they show it.
pub(super) fn struct_name(values: &[Sample<'_>]) -> Option<StructName> {
    let range_name = |value: &Sample<'_>| {
        let has_bounds = value.node.kind() == NodeKind::Range && value.items().count() == 2;
        let is_inclusive = value.node.source().contains("..=");
        has_bounds.then_some(if is_inclusive {
            "RangeInclusive"
        } else {
            "Range"
        })
    };
    let names = values
        .iter()
        .filter_map(|own| own.name().or(range_name(own)));
    Some(StructName {
        name: common(names)?.to_owned(),
        is_always_written: values.iter().all(|value| value.name().is_some()),
    })
}

/// The structs by the value of their field `tag`, if that decides which other fields they have.
fn tagged<'a>(structs: &[Sample<'a>], tag: &'static str) -> Option<(&'static str, Fields<'a>)> {
    let mut branches = Fields::new();
    for own in structs {
        let name = own
            .field(tag)
            .filter(|name| name.class() == Class::String)?;
        branches.entry(name.node.key()).or_default().push(*own);
    }
    if !(2..=MAX_NAMES).contains(&branches.len()) {
        return None;
    }
    // A branch stands out if it always has a field, of some class, that another never has.
    let parts = |own: &Sample<'a>| -> HashSet<_> {
        let fields = own.fields().filter(|(_, value)| !value.node.is_none());
        fields
            .map(|(name, value)| (name, value.plain().class()))
            .collect()
    };
    let (mut always, mut ever) = (Vec::new(), Vec::new());
    for values in branches.values() {
        always.push(values.iter().map(parts).reduce(|a, b| &a & &b)?);
        ever.push(HashSet::from_iter(values.iter().flat_map(parts)));
    }
    let stands_out = |own: &&HashSet<_>| ever.iter().any(|other| !own.is_subset(other));
    let bare = ever.iter().filter(|parts| parts.len() == 1).count();
    let outstanding = always.iter().filter(stands_out).count();
    (outstanding > 0 && outstanding + bare >= 2).then_some((tag, branches))
}

/// The structs, and at any depth those in their fields that are of the same type.
fn with_nested<'a>(structs: &[Sample<'a>]) -> Vec<Sample<'a>> {
    let fields = by_field(structs);
    let holds_itself = |name: &str, values: &[Sample<'a>]| {
        let nested = Vec::from_iter(values.iter().flat_map(|value| structs_in(*value)));
        let inner = by_field(&nested);
        let known = inner.keys().filter(|own| fields.contains_key(*own)).count();
        inner.contains_key(name) && 3 * known >= 2 * inner.len().max(fields.len())
    };
    let links = fields.iter().filter(|(name, own)| holds_itself(name, own));
    let links: HashSet<_> = links.map(|(name, _)| name).collect();
    let (mut all, mut next) = (structs.to_vec(), 0);
    while let Some(&own) = all.get(next).filter(|_| !links.is_empty()) {
        for (_, value) in own.fields().filter(|(name, _)| links.contains(name)) {
            all.extend(structs_in(value));
        }
        next += 1;
    }
    all
}

/// The structs without names that a value is, or is a list or a map of.
fn structs_in(value: Sample<'_>) -> Vec<Sample<'_>> {
    let value = value.plain();
    match value.class() {
        Class::Struct => vec![value],
        Class::List => value.items().flat_map(structs_in).collect(),
        Class::Map => (value.entries().flat_map(|(_, own)| structs_in(own))).collect(),
        _ => Vec::new(),
    }
}
