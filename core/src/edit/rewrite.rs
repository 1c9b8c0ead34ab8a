//! Gives a written value a new value, changing as little of its text as that takes.

use std::collections::{BTreeSet, HashMap, HashSet, VecDeque};

use serde_json::{Map, Value as Json};

use crate::address::Step;
use crate::project::Place;
use crate::ron::{Items, Kind, Node, Ron, Shaping};
use crate::schema::{Field, Form, ShapeId, Writer, same_value};
use crate::span::indentation;

/// The text of `whole` with `text` in place of its `part`.
pub(super) fn with_part(whole: Node<'_>, part: Node<'_>, text: &str) -> String {
    let start = whole.span().start();
    format!(
        "{}{text}{}",
        &whole.source()[..part.span().start() - start],
        &whole.source()[part.span().end() - start..]
    )
}

impl Writer<'_> {
    /// The text that `place` has once its value is `new`. Parts that keep their value keep their text.
    pub(super) fn rewritten(self, place: Place<'_>, new: &Json) -> Result<String, String> {
        let node = place.node;
        match (place.form(), new) {
            (Form::Optional(_), _)
                if !new.is_null()
                    && !node.is_none()
                    && (node.as_some().is_some() || self.style.extensions.implicit_some) =>
            {
                let inner = place.required();
                let text = self.rewritten(inner, new)?;
                let is_ambiguous =
                    node.as_some().is_none() && (text == "None" || text.starts_with("Some("));
                Ok(if is_ambiguous {
                    format!("Some({text})")
                } else {
                    with_part(node, inner.node, &text)
                })
            }
            (Form::Struct { fields, others, .. }, Json::Object(new)) if node.is_struct() => {
                self.rewritten_struct(place, fields, *others, new)
            }
            (Form::Map { key, value, .. }, Json::Object(new)) if node.kind() == Kind::Map => {
                self.rewritten_map(place, *key, *value, new)
            }
            (Form::List { item, .. }, Json::Array(new)) if node.kind() == Kind::List => {
                self.rewritten_list(place, *item, new)
            }
            (Form::Tuple(shapes), Json::Array(new))
                if node.kind() == Kind::Tuple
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
                    item.value = self.rewritten(place.at(*shape, child), value)?;
                }
                Ok(items.join())
            }
            (Form::Enum(_), _)
                if let Some((variant, Some(payload))) =
                    self.schema.variant_of(place.shape, new)
                    && let Some(inner) = place.part(&Step::Name(variant.name.clone())) =>
            {
                Ok(with_part(
                    node,
                    inner.node,
                    &self.rewritten(inner, payload)?,
                ))
            }
            _ if self
                .schema
                .parse(place.shape, node.source())
                .is_ok_and(|old| same_value(&old, new))
                && !matches!(place.form(), Form::Optional(_) if !node.is_none()) =>
            {
                Ok(node.source().to_owned())
            }
            _ => self.written_anew(place, new),
        }
    }

    fn written_anew(self, place: Place<'_>, new: &Json) -> Result<String, String> {
        let node = place.node;
        let mut value = self.value(place.shape, new)?;
        if let Some(variant) = node.name().filter(|_| place.is_inline_payload) {
            value = value.named(variant);
        }
        Ok(value.print(
            self.style,
            indentation(node.document().text(), node.span().start()),
            Shaping::like(node.source()),
        ))
    }

    fn rewritten_struct(
        self,
        place: Place<'_>,
        fields: &[Field],
        others: Option<ShapeId>,
        new: &Map<String, Json>,
    ) -> Result<String, String> {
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
                    .any(|field| field.name == *name && self.schema.is_default(field, value));
            if !is_left_out {
                self.put_entry(place, &mut items, name, value)?;
            }
        }
        Ok(items.join())
    }

    fn rewritten_map(
        self,
        place: Place<'_>,
        key: ShapeId,
        value: ShapeId,
        new: &Map<String, Json>,
    ) -> Result<String, String> {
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
                && same_value(&self.schema.read(value, *old_value), entry)
            {
                item.key
                    .replace_range(..old_key.source().len(), &self.key(key, name)?.inline());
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
                let shape = self.entry_shape(place, &name)?;
                item.value = self.rewritten(place.at(shape, node), entry)?;
            }
        }
        for (name, entry) in new.iter().filter(|(name, _)| !written.contains(*name)) {
            self.add_entry(place, &mut items, name, entry)?;
        }
        Ok(items.join())
    }

    /// Sets a field of the struct, or a key of the map, at `place`, adding it if it is left out.
    pub(super) fn put_entry<'a>(
        self,
        place: Place<'a>,
        items: &mut Items<'a>,
        name: &str,
        value: &Json,
    ) -> Result<(), String> {
        if let Some(item) = items.items.iter_mut().find(|item| item.has_key(name))
            && let Some(node) = item.node
        {
            let shape = self.entry_shape(place, name)?;
            item.value = self.rewritten(place.at(shape, node), value)?;
            return Ok(());
        }
        self.add_entry(place, items, name, value)
    }

    fn entry_shape(self, place: Place<'_>, name: &str) -> Result<ShapeId, String> {
        self.schema
            .part(place.shape, &Step::Name(name.to_owned()))
            .ok_or_else(|| format!("there is no field `{name}`"))
    }

    fn add_entry<'a>(
        self,
        place: Place<'a>,
        items: &mut Items<'a>,
        name: &str,
        value: &Json,
    ) -> Result<(), String> {
        let shape = self.entry_shape(place, name)?;
        let (key, index) = match place.form() {
            Form::Map { key, .. } => (self.key(*key, name)?, items.items.len()),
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
            _ if place.node.kind() == Kind::Map => (Ron::string(name), items.items.len()),
            _ => (Ron::name(name), items.items.len()),
        };
        items.insert(index, Some(&key), &self.value(shape, value)?, self.style);
        Ok(())
    }

    fn rewritten_list(
        self,
        place: Place<'_>,
        shape: ShapeId,
        new: &[Json],
    ) -> Result<String, String> {
        let old: Vec<Node<'_>> = place.node.children().collect();
        let origins = origins(
            &old.iter()
                .map(|node| self.schema.read(shape, *node))
                .collect::<Vec<_>>(),
            new,
        );
        let (mut items, mut goals) = (Items::of(place.node), vec![None; old.len()]);
        for (goal, index) in origins
            .iter()
            .enumerate()
            .filter_map(|(goal, origin)| Some((goal, (*origin)?)))
        {
            items.items[index].value = self.rewritten(place.at(shape, old[index]), &new[goal])?;
            goals[index] = Some(goal);
        }
        (0..old.len())
            .rev()
            .filter(|index| goals[*index].is_none())
            .for_each(|index| items.remove(index));
        items.arrange(goals.into_iter().flatten());
        for (index, value) in new
            .iter()
            .enumerate()
            .filter(|(index, _)| origins[*index].is_none())
        {
            items.insert(index, None, &self.value(shape, value)?, self.style);
        }
        Ok(items.join())
    }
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
    (head..old.len() - tail).for_each(|index| {
        unmatched
            .entry(old[index].to_string())
            .or_default()
            .push_back(index)
    });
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
