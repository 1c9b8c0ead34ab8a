//! Tells whether a file is a map or a list of records, and where those have their ids.

use std::collections::HashSet;

use playbench_core::id;
use playbench_core::project::IdSource;
use playbench_core::ron::NodeKind;

use super::names::is_identifier;
use super::sample::{Class, Sample, Source, are_alike, common};

/// The fields that may name a record, the likeliest first. So may one with the ending `_id` or `_name`.
const NAMING_FIELDS: [&str; 9] = [
    "id",
    "key",
    "name",
    "identifier",
    "code",
    "slug",
    "tag",
    "label",
    "title",
];

/// Those that are for nothing else.
pub(super) const ID_FIELDS: [&str; 2] = ["id", "key"];

/// The list or map that is all of a file, but for newtypes and structs of one field around it.
pub(super) fn container(source: &Source) -> Option<Sample<'_>> {
    let mut value = Sample::root(source);
    loop {
        value = match value.node.kind() {
            NodeKind::List | NodeKind::Map => return Some(value),
            NodeKind::Struct => value.at(value.node.only_entry()?.1),
            _ => value.only_item()?,
        };
    }
}

/// The records of a file, each with its key if it has one.
pub(super) fn records<'a>(
    source: &'a Source,
    ids: &IdSource,
) -> Vec<(Option<Sample<'a>>, Sample<'a>)> {
    match (ids, container(source)) {
        (IdSource::FileName, _) | (_, None) => vec![(None, Sample::root(source))],
        (IdSource::MapKey, Some(map)) => {
            Vec::from_iter(map.entries().map(|(key, value)| (Some(key), value)))
        }
        (_, Some(list)) => Vec::from_iter(list.items().map(|item| (None, item))),
    }
}

/// Where the records of these files have ids that are all different. If nowhere, each file is one record.
pub(super) fn id_source(sources: &[&Source]) -> IdSource {
    let containers: Option<Vec<_>> = sources.iter().map(|source| container(source)).collect();
    let containers = containers.unwrap_or_default();
    let found = match common(containers.iter().map(|own| own.class())) {
        Some(Class::Map) => are_records(&containers).then_some(IdSource::MapKey),
        Some(_) => id_field(&containers),
        None => None,
    };
    found.unwrap_or(IdSource::FileName)
}

fn are_records(maps: &[Sample<'_>]) -> bool {
    let entries = Vec::from_iter(maps.iter().flat_map(|map| map.entries()));
    let values = entries.iter().map(|(_, value)| *value);
    // Structs that have no field in common are the sections of a settings file.
    let structs = values
        .clone()
        .filter(|value| value.class() == Class::Struct && value.node.children().next().is_some());
    let fields = structs.clone().flat_map(Sample::fields);
    let are_sections = structs.count() > 1 && are_distinct(fields.map(|(name, _)| name));
    are_alike(values)
        && !are_sections
        && are_distinct(entries.iter().map(|(key, _)| key.node.key()))
}

fn id_field(lists: &[Sample<'_>]) -> Option<IdSource> {
    let items = Vec::from_iter(lists.iter().flat_map(|list| list.items()));
    let names: HashSet<_> = items.iter().filter_map(|item| item.name()).collect();
    if names.len() > 1
        || items
            .iter()
            .any(|item| item.node.kind() != NodeKind::Struct)
    {
        return None;
    }
    let own = items.first()?.fields().map(|(name, _)| name);
    let own = own.filter(|name| name.ends_with("_id") || name.ends_with("_name"));
    let has_identifiers = |field: &str| {
        let mut values = items.iter().map(|item| id_value(*item, field));
        values.all(|value| {
            value.is_some_and(|own| own.class() != Class::String || is_identifier(&own.node.key()))
        })
    };
    // A name that players read is the id only where there is no other.
    let (likely, others): (Vec<_>, Vec<_>) = (NAMING_FIELDS.into_iter())
        .partition(|field| ID_FIELDS.contains(field) || has_identifiers(field));
    // A `tag` such as "Melee" names a variant.
    let others = others.into_iter().filter(|field| *field != "tag");
    let mut fields = likely.into_iter().chain(others).map(Into::into).chain(own);
    fields.find_map(|field| {
        let values: Option<Vec<_>> = items.iter().map(|item| id_value(*item, &field)).collect();
        let values = values?;
        common(values.iter().map(|value| value.class()))?;
        let ids = Vec::from_iter(values.iter().map(|value| value.node.key()));
        let follow_rules = field == "id"
            && ids.iter().all(|id| id::id_error(id).is_none())
            && are_distinct(ids.iter().map(|id| id::folded(id)));
        if follow_rules {
            return Some(IdSource::Field);
        }
        (are_distinct(&ids) && ids.iter().all(|id| !id.is_empty()))
            .then(|| IdSource::Fields(vec![field.into_owned()]))
    })
}

/// The value of a field inside any newtypes, if an id can be such a value.
fn id_value<'a>(record: Sample<'a>, field: &str) -> Option<Sample<'a>> {
    let mut value = record.field(field)?;
    while let Some(inner) = value.only_item().filter(|_| !value.is_some()) {
        value = inner;
    }
    let is_id = match value.node.kind() {
        NodeKind::String => true,
        NodeKind::Number => !value.is_float(),
        NodeKind::Name => !value.node.is_none(),
        _ => false,
    };
    is_id.then_some(value)
}

fn are_distinct<T: Eq + std::hash::Hash>(values: impl IntoIterator<Item = T>) -> bool {
    let mut seen = HashSet::new();
    values.into_iter().all(|value| seen.insert(value))
}
