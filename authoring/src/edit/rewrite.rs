//! Gives a written value a new value, changing as little of its text as that takes.

use std::collections::{BTreeSet, HashMap, HashSet, VecDeque};

use playbench_core::Step;
use playbench_core::project::TypedNode;
use playbench_core::ron::{Items, Node, NodeKind, Ron, Wrapping};
use playbench_core::schema::{Field, Form, ShapeId, Writer, same_value};
use playbench_core::text::indentation;
use serde_json::{Map, Value as Json};

use super::EditError;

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
    let node = place.node;
    match (place.form(), new) {
        (Form::Optional(_), _)
            if !new.is_null()
                && !node.is_none()
                && (node.as_some().is_some() || writer.style.extensions.implicit_some) =>
        {
            let inner = place.required();
            let text = rewritten(writer, inner, new)?;
            let is_ambiguous =
                node.as_some().is_none() && (text == "None" || text.starts_with("Some("));
            Ok(if is_ambiguous {
                format!("Some({text})")
            } else {
                with_part(node, inner.node, &text)
            })
        }
        (Form::Struct { fields, others, .. }, Json::Object(new)) if node.is_struct() => {
            rewritten_struct(writer, place, fields, *others, new)
        }
        (Form::Map { key, value, .. }, Json::Object(new)) if node.kind() == NodeKind::Map => {
            rewritten_map(writer, place, *key, *value, new)
        }
        (Form::List { item, .. }, Json::Array(new)) if node.kind() == NodeKind::List => {
            rewritten_list(writer, place, *item, new)
        }
        (Form::Tuple(shapes), Json::Array(new))
            if node.kind() == NodeKind::Tuple
                && shapes.len() == new.len()
                && node.children().count() == new.len() =>
        {
            let mut items = Items::of(node);
            for (((item, child), shape), value) in items
                .items
                .iter_mut()
                .zip(node.children())
                .zip(shapes)
                .zip(new)
            {
                item.value = rewritten(writer, place.at(*shape, child), value)?;
            }
            Ok(items.join())
        }
        (Form::Enum(_), _)
            if let Some((variant, Some(payload))) = writer.schema.variant_of(place.shape, new)
                && let Some(inner) = place.part(&Step::Name(variant.name.clone())) =>
        {
            Ok(with_part(
                node,
                inner.node,
                &rewritten(writer, inner, payload)?,
            ))
        }
        _ if writer
            .schema
            .parse(place.shape, node.source())
            .is_ok_and(|old| same_value(&old, new))
            && !matches!(place.form(), Form::Optional(_) if !node.is_none()) =>
        {
            Ok(node.source().to_owned())
        }
        _ => written_anew(writer, place, new),
    }
}

fn written_anew(writer: Writer<'_>, place: TypedNode<'_>, new: &Json) -> Result<String, EditError> {
    let node = place.node;
    let mut value = writer.value(place.shape, new)?;
    if let Some(variant) = node.name().filter(|_| place.is_inline_payload) {
        value = value.named(variant);
    }
    Ok(value.print(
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
    let mut items = Items::of(place.node);
    // A field that the schema does not know is not in the value, and stays.
    let is_dropped = |name: &str| {
        !new.contains_key(name)
            && (others.is_some() || fields.iter().any(|field| field.name == name))
    };
    items.remove_where(|item| item.name.as_deref().is_some_and(is_dropped));
    for (name, value) in new {
        let is_left_out = place.node.get(name).is_none()
            && fields
                .iter()
                .any(|field| field.name == *name && writer.schema.is_default(field, value));
        if !is_left_out {
            put_entry(writer, place, &mut items, name, value)?;
        }
    }
    Ok(items.join())
}

fn rewritten_map(
    writer: Writer<'_>,
    place: TypedNode<'_>,
    key: ShapeId,
    value: ShapeId,
    new: &Map<String, Json>,
) -> Result<String, EditError> {
    let mut items = Items::of(place.node);
    let old: Vec<_> = place.node.entries().collect();
    // An entry whose key alone has changed keeps its place and its comments.
    for ((item, (old_key, old_value)), (name, entry)) in items
        .items
        .iter_mut()
        .zip(&old)
        .zip(new)
        .filter(|_| old.len() == new.len())
    {
        if !new.contains_key(&*old_key.key())
            && place.node.get(name).is_none()
            && same_value(&writer.schema.read(value, *old_value), entry)
        {
            item.key
                .replace_range(..old_key.source().len(), &writer.key(key, name)?.inline());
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
    let (key, index) = match place.form() {
        Form::Map { key, .. } => (writer.key(*key, name)?, items.items.len()),
        Form::Struct { fields, .. } => {
            let later: Vec<&Field> = fields
                .iter()
                .skip_while(|field| field.name != name)
                .collect();
            let before_later = items
                .items
                .iter()
                .position(|item| later.iter().any(|field| item.has_key(&field.name)));
            (
                Ron::name(name),
                before_later.unwrap_or(items.end_without_touching()),
            )
        }
        _ if place.node.kind() == NodeKind::Map => (Ron::string(name), items.items.len()),
        _ => (Ron::name(name), items.items.len()),
    };
    items.insert(
        index,
        Some(&key),
        &writer.value(shape, value)?,
        writer.style,
    );
    Ok(())
}

fn rewritten_list(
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
        items.insert(index, None, &writer.value(shape, value)?, writer.style);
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
