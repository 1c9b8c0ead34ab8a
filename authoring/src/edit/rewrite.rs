//! Gives a written value a new value, changing as little of its text as that takes.

use std::collections::{BTreeSet, HashMap, HashSet, VecDeque};

use playbench_core::Step;
use playbench_core::ron::{Document, Items, Node, NodeKind, Ron, Wrapping, is_name};
use playbench_core::schema::{Field, Form, ShapeId, TypedNode, Writer, same_value};
use playbench_core::text::{Span, indentation};
use playbench_core::wording::quoted;
use serde_json::{Map, Value as Json};

use super::EditError;
use super::free_form::rewritten_free_form;
use super::patch::with_splices;

/// The text of `whole` with `text` in place of its `part`.
pub(crate) fn with_part(whole: Node<'_>, part: Node<'_>, text: &str) -> String {
    let start = whole.span().start();
    format!(
        "{}{text}{}",
        &whole.source()[..part.span().start() - start],
        &whole.source()[part.span().end() - start..]
    )
}

/// The text that `place` has once its value is `new`. Parts that keep their value keep their text.
pub(crate) fn rewritten(
    writer: Writer<'_>,
    place: TypedNode<'_>,
    new: &Json,
) -> Result<String, EditError> {
    let (node, schema) = (place.node, writer.schema);
    if let Some(inner) = place.inner()
        && can_stay_around(writer, place, inner, new)
    {
        let text = rewritten(writer, inner, new)?;
        let is_bare = matches!(place.form(), Form::Optional(_))
            && inner.shape != place.shape
            && !place.is_explicit_some();
        return Ok(
            if is_bare
                && (text == "None" || text.starts_with("Some("))
                && !node.source().starts_with("Some(")
            {
                format!("Some({text})")
            } else {
                with_part(node, inner.node, &text)
            },
        );
    }
    match (place.form(), new) {
        (Form::Any, _) => rewritten_free_form(writer, place, new),
        _ if place.lacks_newtype() => written_anew(writer, place, new),
        (Form::Struct { .. }, Json::Object(new)) if node.kind() == NodeKind::Range => {
            let mut splices = Vec::new();
            for (name, value) in new {
                let bound = place
                    .field(name)
                    .ok_or_else(|| format!("this range has no `{name}`"))?;
                let (span, start) = (bound.node.span(), node.span().start());
                splices.push((
                    Span::new(span.start() - start, span.end() - start),
                    rewritten(writer, bound, value)?,
                ));
            }
            Ok(with_splices(node.source(), splices))
        }
        (Form::Struct { fields, others, .. }, Json::Object(new)) if place.has_parts() => {
            rewritten_struct(writer, place, fields, *others, new)
        }
        (Form::Map { .. }, Json::Object(new)) if place.has_parts() => {
            rewritten_map(writer, place, new)
        }
        (Form::List { item, .. }, Json::Array(new)) if place.has_parts() => {
            rewritten_items(writer, place, *item, new)
        }
        (Form::Tuple(shapes), Json::Array(new))
            if place.has_parts()
                && shapes.len() == new.len()
                && node.children().count() == new.len() =>
        {
            let mut items = Items::of(node);
            for ((item, (_, part)), value) in items.items.iter_mut().zip(place.parts()).zip(new) {
                item.value = rewritten(writer, part, value)?;
            }
            Ok(items.join())
        }
        (Form::Enum(_), _)
            if let Some((variant, Some(value))) = schema.variant_of(place.shape, new)
                && let Some((name, payload)) = place.named_payload()
                && name == variant.name =>
        {
            Ok(with_part(
                node,
                payload.node,
                &rewritten(writer, payload, value)?,
            ))
        }
        _ if same_value(&place.json(), new) && place.is_valid() => Ok(node.source().to_owned()),
        (Form::String { .. }, Json::String(text))
            if node.kind() == NodeKind::Char
                && place.is_valid()
                && let Some(character) = Ron::character(text) =>
        {
            Ok(character.inline())
        }
        _ => written_anew(writer, place, new),
    }
}

/// Whether the newtypes, the `Some` or the choice of a branch that `place` puts around `inner` suit `new` too.
fn can_stay_around(
    writer: Writer<'_>,
    place: TypedNode<'_>,
    inner: TypedNode<'_>,
    new: &Json,
) -> bool {
    match place.form() {
        _ if inner.shape == place.shape && !matches!(place.form(), Form::Any) => true,
        // `Some(None)` is null too.
        Form::Optional(_) | Form::Any if new.is_null() => inner.json().is_null(),
        Form::Optional(_) => place.is_explicit_some() || place.is_valid(),
        // Of a new variant, only a payload has text to keep.
        Form::Enum(_) if !(new.is_object() && inner.node.is_container()) => false,
        Form::Union { .. } | Form::Enum(_) => {
            writer.schema.resolve(place.shape, new)
                == writer.schema.resolve(inner.shape, &inner.json())
        }
        _ => true,
    }
}

pub(super) fn written_anew(
    writer: Writer<'_>,
    place: TypedNode<'_>,
    new: &Json,
) -> Result<String, EditError> {
    let node = place.node;
    Ok(writer.replacement(place, new)?.print(
        writer.style,
        indentation(node.document().text(), node.span().start()),
        Wrapping::like(node.source()),
    ))
}

fn rewritten_struct(
    writer: Writer<'_>,
    place: TypedNode<'_>,
    fields: &[Field],
    others: Option<ShapeId>,
    new: &Map<String, Json>,
) -> Result<String, EditError> {
    let mut items = place.items();
    // A field that the schema does not know is not in the value, and stays.
    let is_dropped = |name: &str| {
        !new.contains_key(name)
            && (others.is_some() || fields.iter().any(|field| field.name == name))
    };
    items.remove_where(|item| item.name.as_deref().is_some_and(is_dropped));
    for (name, value) in new {
        let is_left_out = place.entry(name).is_none()
            && fields
                .iter()
                .any(|field| field.name == *name && writer.schema.is_default(field, value));
        if !is_left_out {
            put_entry(writer, place, &mut items, name, value)?;
        }
    }
    // Empty brackets are no struct where serde buffers one.
    if items.items.is_empty()
        && place.node.children().next().is_some()
        && place.spelling().is_buffered
    {
        return written_anew(writer, place, &new.clone().into());
    }
    Ok(items.join())
}

pub(super) fn rewritten_map(
    writer: Writer<'_>,
    place: TypedNode<'_>,
    new: &Map<String, Json>,
) -> Result<String, EditError> {
    let mut items = place.items();
    let old: Vec<_> = place.node.entries().collect();
    // An entry whose key alone has changed keeps its place and its comments.
    for ((item, (old_key, old_value)), (name, entry)) in items
        .items
        .iter_mut()
        .zip(&old)
        .zip(new)
        .filter(|_| old.len() == new.len())
    {
        if !new.contains_key(&*place.name_of(*old_key))
            && place.entry(name).is_none()
            && same_value(
                &writer
                    .schema
                    .read(entry_shape(writer, place, name)?, *old_value),
                entry,
            )
        {
            item.key.replace_range(
                ..old_key.source().len(),
                &new_key(writer, place, name)?.inline(),
            );
            item.name = Some(name.clone());
        }
    }
    items.remove_where(|item| {
        item.name
            .as_ref()
            .is_some_and(|name| !new.contains_key(name))
    });
    let mut written = HashSet::new();
    for item in &mut items.items {
        if let Some((name, node)) = item.name.clone().zip(item.node)
            && let Some(entry) = new.get(&name)
            && written.insert(name.clone())
        {
            let shape = entry_shape(writer, place, &name)?;
            item.value = rewritten(writer, place.at(shape, node), entry)?;
        }
    }
    for (name, entry) in new.iter().filter(|(name, _)| !written.contains(*name)) {
        add_entry(writer, place, &mut items, name, entry)?;
    }
    Ok(items.join())
}

/// Sets a field of the struct, or a key of the map, at `place`, adding it if it is left out.
pub(crate) fn put_entry<'a>(
    writer: Writer<'_>,
    place: TypedNode<'a>,
    items: &mut Items<'a>,
    name: &str,
    value: &Json,
) -> Result<(), EditError> {
    if let Some(item) = items.items.iter_mut().find(|item| item.has_key(name))
        && let Some(node) = item.node
    {
        let shape = entry_shape(writer, place, name)?;
        item.value = rewritten(writer, place.at(shape, node), value)?;
        return Ok(());
    }
    add_entry(writer, place, items, name, value)
}

fn entry_shape(writer: Writer<'_>, place: TypedNode<'_>, name: &str) -> Result<ShapeId, EditError> {
    writer
        .schema
        .part(place.shape, &Step::Name(name.to_owned()))
        .ok_or_else(|| format!("there is no field `{name}`").into())
}

fn add_entry<'a>(
    writer: Writer<'_>,
    place: TypedNode<'a>,
    items: &mut Items<'a>,
    name: &str,
    value: &Json,
) -> Result<(), EditError> {
    let shape = entry_shape(writer, place, name)?;
    let index = match place.form() {
        Form::Struct { fields, .. } => {
            let later: Vec<&Field> = fields
                .iter()
                .skip_while(|field| field.name != name)
                .collect();
            let before_later = items
                .items
                .iter()
                .position(|item| later.iter().any(|field| item.has_key(&field.name)));
            before_later.unwrap_or(items.end_without_touching())
        }
        _ => items.items.len(),
    };
    let value = new_part(writer, place, shape, value)?;
    items.insert(
        index,
        Some(&new_key(writer, place, name)?),
        &value,
        writer.style,
    );
    Ok(())
}

/// The name of a new field, or the key of a new entry, of the struct or map at `place`.
fn new_key(writer: Writer<'_>, place: TypedNode<'_>, name: &str) -> Result<Ron, EditError> {
    let neighbour = place.node.entries().next().map(|(key, _)| key);
    Ok(match place.form() {
        _ if place.node.kind() != NodeKind::Map && is_name(name) => Ron::name(name),
        _ if place.node.kind() != NodeKind::Map => {
            return Err(format!("{} cannot be the name of a field", quoted(name)).into());
        }
        Form::Map { key, .. } => writer.key(*key, name, neighbour)?,
        Form::Any => writer.key(ShapeId::ANY, name, neighbour)?,
        _ => Ron::string(name),
    })
}

/// A new item or entry of `whole`. In a free-form list or map, it is written as the last one is.
pub(super) fn new_part(
    writer: Writer<'_>,
    whole: TypedNode<'_>,
    shape: ShapeId,
    value: &Json,
) -> Result<Ron, EditError> {
    let has_neighbours = matches!(writer.schema[shape].form, Form::Any)
        && matches!(whole.node.kind(), NodeKind::List | NodeKind::Map);
    match has_neighbours
        .then(|| whole.node.children().last())
        .flatten()
    {
        Some(neighbour) => {
            let text = rewritten(writer, whole.at(shape, neighbour), value)?;
            Ok(Ron::of(Document::parse(text).root()))
        }
        None => Ok(writer.value(shape, value)?),
    }
}

pub(super) fn rewritten_items(
    writer: Writer<'_>,
    place: TypedNode<'_>,
    shape: ShapeId,
    new: &[Json],
) -> Result<String, EditError> {
    let old: Vec<Node<'_>> = place.node.children().collect();
    let origins = origins(
        &old.iter()
            .map(|node| writer.schema.read(shape, *node))
            .collect::<Vec<_>>(),
        new,
    );
    let (mut items, mut goals) = (Items::of(place.node), vec![None; old.len()]);
    for (goal, index) in origins
        .iter()
        .enumerate()
        .filter_map(|(goal, origin)| Some((goal, (*origin)?)))
    {
        items.items[index].value = rewritten(writer, place.at(shape, old[index]), &new[goal])?;
        goals[index] = Some(goal);
    }
    for index in (0..old.len()).rev().filter(|index| goals[*index].is_none()) {
        items.remove(index);
    }
    items.arrange(goals.into_iter().flatten());
    for (index, value) in new
        .iter()
        .enumerate()
        .filter(|(index, _)| origins[*index].is_none())
    {
        items.insert(
            index,
            None,
            &new_part(writer, place, shape, value)?,
            writer.style,
        );
    }
    Ok(items.join())
}

/// For each new item of a list, the old one whose text and comments it takes over.
///
/// An item that is still there keeps its own, and the rest are paired in order. But where values have
/// changed and their number has not, each stays in its place, since its comment may be about that.
fn origins(old: &[Json], new: &[Json]) -> Vec<Option<usize>> {
    let tail = old
        .iter()
        .rev()
        .zip(new.iter().rev())
        .take_while(|(old, new)| same_value(old, new))
        .count();
    let head = old
        .iter()
        .zip(new)
        .take_while(|(old, new)| same_value(old, new))
        .count();
    let tail = tail.min(old.len().min(new.len()) - head);
    let mut unmatched = HashMap::<_, VecDeque<_>>::new();
    for (index, value) in old[..old.len() - tail].iter().enumerate().skip(head) {
        unmatched
            .entry(value.to_string())
            .or_default()
            .push_back(index);
    }
    let matched: Vec<Option<usize>> = new[head..new.len() - tail]
        .iter()
        .map(|value| unmatched.get_mut(&value.to_string())?.pop_front())
        .collect();
    if old.len() == new.len() && matched.contains(&None) {
        return (0..new.len()).map(Some).collect();
    }
    let mut left_over: BTreeSet<usize> = unmatched.into_values().flatten().collect();
    let middle = matched
        .into_iter()
        .map(|origin| origin.or_else(|| left_over.pop_first()));
    (0..head)
        .map(Some)
        .chain(middle)
        .chain((old.len() - tail..old.len()).map(Some))
        .collect()
}
