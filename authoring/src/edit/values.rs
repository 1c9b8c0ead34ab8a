//! The edits that every form makes: set, insert, remove and move, each at an address.

use std::sync::LazyLock;

use playbench_core::files::Contents;
use playbench_core::project::{LocatedValue, Record};
use playbench_core::ron::{Document, Items, Node, NodeKind, Style};
use playbench_core::schema::{Form, ShapeId, TypedNode, Writer, to_json};
use playbench_core::{Address, Project, Step};
use serde_json::Value as Json;

use super::layers::{grid_from_json, links_to_rename, plan_set_grid};
use super::patch::Patch;
use super::rewrite::{new_part, put_entry, rewritten, written_anew};
use super::wrapping::wrapped;
use super::{EditError, Transaction};

/// What the RON file of a grid starts as, once it needs one.
pub(crate) static BLANK_RECORD: LazyLock<Document> =
    LazyLock::new(|| Document::parse(Style::new_file().extensions.attributes("\n") + "(\n)\n"));

/// The patch that an edit comes to. It has none if it changes nothing.
type PlannedPatch = Result<Option<Patch>, EditError>;

impl Transaction {
    /// Gives the value at `address` a new value, adding the field or key if it is left out.
    /// If it is the id of an entity, the links to that follow.
    pub fn set(&mut self, address: &Address, value: &Json) -> Result<(), EditError> {
        self.add_words([address])?;
        let links = links_to_rename(&self.after, address, value)?;
        self.patch(plan_set(&self.after, address, value)?)?;
        for link in links {
            self.patch(plan_set(&self.after, &link, value)?)?;
        }
        Ok(())
    }

    /// Adds an item to the list at `address`, so that it stands at `index`.
    pub fn insert(
        &mut self,
        address: &Address,
        index: usize,
        value: &Json,
    ) -> Result<(), EditError> {
        self.patch(edit_list(
            &self.after,
            address,
            index.checked_sub(1).as_slice(),
            |list| list.insert(index, value.clone()),
            |writer, list, items, shape| {
                items.insert(
                    index,
                    None,
                    &new_part(writer, list, shape, value)?,
                    writer.style,
                );
                Ok(())
            },
        )?)
    }

    /// Like [`Self::insert`], with the value that was at `original` before the transaction, and the comments in it.
    pub fn insert_copy(
        &mut self,
        address: &Address,
        index: usize,
        original: &Address,
    ) -> Result<(), EditError> {
        let before = self.before.clone();
        let record = before.find(original)?;
        let located = record.locate(original.steps())?;
        self.insert(address, index, &located.value.unwrap_or_default())?;
        let steps = located.address.steps();
        let Some(root) = record.node().filter(|_| record.source(steps).is_some()) else {
            return Ok(());
        };
        let (old, after) = (
            TypedNode::root(&record.collection().schema, root)
                .follow(steps)
                .0
                .node,
            self.after.clone(),
        );
        self.patch(rewrite(after.find(address)?, |_, root| {
            let new = root.follow(address.item(index).steps()).0.node;
            Ok((new, moved_source(old, new)))
        })?)
    }

    /// Moves an item of the list at `address`, with its comments.
    pub fn move_item(
        &mut self,
        address: &Address,
        from: usize,
        to: usize,
    ) -> Result<(), EditError> {
        let in_json = |list: &mut Vec<Json>| {
            let item = list.remove(from);
            list.insert(to, item);
        };
        self.patch(edit_list(
            &self.after,
            address,
            &[from, to],
            in_json,
            |_, _, items, _| {
                items.reorder(from, to);
                Ok(())
            },
        )?)
    }

    /// Takes away an item of a list, a key of a map, or a field, which then has its default.
    pub fn remove(&mut self, address: &Address) -> Result<(), EditError> {
        self.patch(plan_remove(&self.after, address)?)?;
        self.delete_emptied_word(address)
    }
}

/// The text of `old`, indented for the place of `new`, unless that would change a string that has several lines.
fn moved_source(old: Node<'_>, new: Node<'_>) -> String {
    let line_start = |node: Node<'_>| {
        format!(
            "\n{}",
            playbench_core::text::indentation(node.document().text(), node.span().start())
        )
    };
    let moved = old.source().replace(&line_start(old), &line_start(new));
    if to_json(Document::parse(moved.clone()).root()) == to_json(old) {
        moved
    } else {
        old.source().to_owned()
    }
}

/// Like [`Record::locate`], and refuses a computed field.
pub(super) fn locate_stored(
    project: &Project,
    record: Record<'_>,
    address: &Address,
) -> Result<LocatedValue, EditError> {
    match project.computed_field_at(address) {
        Some((name, formula)) => {
            Err(format!("`{name}` is computed as `{formula}`, so it cannot be set").into())
        }
        None => Ok(record.locate(address.steps())?),
    }
}

pub(crate) fn plan_set(project: &Project, address: &Address, value: &Json) -> PlannedPatch {
    let record = project.find(address)?;
    let located = locate_stored(project, record, address)?;
    let steps = located.address.steps();
    let layers = &record.collection().layers;
    if let Some((layer, _)) = record.cell_at(steps) {
        let mut rows = record
            .layer(layer)
            .into_iter()
            .flat_map(|grid| grid.rows())
            .collect();
        put(&mut rows, &steps[1..], value.clone(), &mut |_| Json::Null);
        return plan_set_grid(record, layer, &grid_from_json(rows, &layers[layer])?).map(Some);
    }
    if let Some(layer) = layers.first()
        && (steps.is_empty() || steps == [Step::Name("id".to_owned())])
    {
        return Err(format!(
                "the id and the `{}` of this record are the name and the cells of its CSV file: set its fields one by one",
                layer.field
            ).into());
    }
    rewrite(record, |writer, root| {
        let (place, rest) = root.follow(steps);
        let Some((step, deeper)) = rest.split_first() else {
            // `Some(())` is null too, but whoever sets this very value to null means `None`.
            let is_cleared = value.is_null() && place.unwrapped().is_explicit_some();
            let write = if is_cleared { written_anew } else { rewritten };
            return Ok((place.node, write(writer, place, value)?));
        };
        // The value is under something that is left out, so that is what gets written.
        let whole = located
            .address
            .record()
            .then(steps[..steps.len() - rest.len()].iter().cloned());
        let container = place.required();
        let (target, deeper) = match step {
            Step::Name(_) if can_hold_entries(container) => (whole.then([step.clone()]), deeper),
            _ => (whole, rest),
        };
        let mut json = record.locate(target.steps())?.value.unwrap_or_default();
        let mut start = |depth: usize| {
            let shape = record
                .locate(target.then(deeper[..depth].iter().cloned()).steps())
                .ok()
                .and_then(|at| at.shape);
            shape.map_or(Json::Null, |shape| {
                project.initial_value(writer.schema, writer.schema.required(shape))
            })
        };
        put(&mut json, deeper, value.clone(), &mut start);
        match step {
            Step::Name(name) if can_hold_entries(container) => {
                let mut items = container.items();
                put_entry(writer, container, &mut items, name, &json)?;
                Ok((container.node, items.join()))
            }
            _ => Ok((place.node, rewritten(writer, place, &json)?)),
        }
    })
}

pub(crate) fn plan_remove(project: &Project, address: &Address) -> PlannedPatch {
    let record = project.find(address)?;
    let (step, parent) = address
        .steps()
        .split_last()
        .ok_or_else(|| format!("`{address}` is a record, not a part of one"))?;
    let parent = record.locate_known(parent)?;
    let name = match step {
        Step::Name(name) => name,
        Step::Index(index) => {
            return edit_list(
                project,
                &parent.address,
                &[*index],
                |list| {
                    list.remove(*index);
                },
                |_, _, items, _| {
                    items.remove(*index);
                    Ok(())
                },
            );
        }
    };
    if written(record, &parent.address).is_some_and(can_hold_entries) {
        return rewrite(record, |writer, root| {
            let whole = root.follow(parent.address.steps()).0.required();
            let mut items = whole.items();
            items.remove_where(|item| item.has_key(name));
            if items.items.is_empty() && whole.spelling().is_buffered {
                return Ok((
                    whole.node,
                    written_anew(writer, whole, &Json::Object(Default::default()))?,
                ));
            }
            Ok((whole.node, items.join()))
        });
    }
    match parent.value {
        Some(Json::Object(mut entries)) if !parent.address.steps().is_empty() => {
            entries.shift_remove(name);
            plan_set(project, &parent.address, &entries.into())
        }
        _ => Ok(None),
    }
}

/// Edits a list in its text if it is written, and else in its default. `indices` must be items of it.
fn edit_list(
    project: &Project,
    address: &Address,
    indices: &[usize],
    in_json: impl FnOnce(&mut Vec<Json>),
    in_text: impl FnOnce(Writer<'_>, TypedNode<'_>, &mut Items<'_>, ShapeId) -> Result<(), EditError>,
) -> PlannedPatch {
    let record = project.find(address)?;
    let located = record.locate_known(address.steps())?;
    let schema = &record.collection().schema;
    let value = located.value.unwrap_or(Json::Array(Vec::new()));
    let item = located
        .shape
        .and_then(|shape| match schema[schema.resolve(shape, &value)].form {
            Form::List { item, .. } => Some(item),
            Form::Any => Some(ShapeId::ANY),
            _ => None,
        });
    let (Some(item), Json::Array(mut list)) = (item, value) else {
        return Err(format!("`{address}` is not a list").into());
    };
    if let Some(index) = indices.iter().find(|&&index| index >= list.len()) {
        return Err(format!("`{address}` has no item {index}").into());
    }
    if written(record, &located.address).is_none_or(|place| !place.has_parts()) {
        in_json(&mut list);
        return plan_set(project, address, &list.into());
    }
    rewrite(record, |writer, root| {
        let list = root.follow(located.address.steps()).0.required();
        let mut items = Items::of(list.node);
        in_text(writer, list, &mut items, item)?;
        Ok((list.node, items.join()))
    })
}

/// Replaces the text of one node of a record. A grid that has no RON file yet gets one.
fn rewrite(
    record: Record<'_>,
    edit: impl for<'a> FnOnce(Writer<'_>, TypedNode<'a>) -> Result<(Node<'a>, String), EditError>,
) -> PlannedPatch {
    require_valid_syntax(record)?;
    let schema = &record.collection().schema;
    let root = record.node().unwrap_or(BLANK_RECORD.root());
    let (node, text) = edit(
        Writer {
            schema,
            style: record.parsed_file().style(),
        },
        TypedNode::root(schema, root),
    )?;
    let (node, text) = wrapped(record.parsed_file().style(), root, node, text);
    Ok(match &record.parsed_file().paths.ron {
        _ if text == node.source() => None,
        Some(path) => Some(Patch::Splice(path.clone(), node.span(), text)),
        None => Some(Patch::Whole(
            record.collection().ron_beside(record.file())?,
            spliced(node, &text),
        )),
    })
}

pub(crate) fn require_valid_syntax(record: Record<'_>) -> Result<(), EditError> {
    match record.syntax_error() {
        Some(finding) => Err(format!("the file must be mended first: {finding}").into()),
        None => Ok(()),
    }
}

/// The text of a document with `text` in place of `node`.
pub(crate) fn spliced(node: Node<'_>, text: &str) -> Contents {
    let old = node.document().text();
    [&old[..node.span().start()], text, &old[node.span().end()..]]
        .concat()
        .into()
}

fn written<'a>(record: Record<'a>, address: &Address) -> Option<TypedNode<'a>> {
    let (place, rest) = record.typed_node()?.follow(address.steps());
    rest.is_empty().then(|| place.required())
}

fn can_hold_entries(place: TypedNode<'_>) -> bool {
    place.has_parts()
        && match place.form() {
            Form::Struct { .. } => place.node.kind() != NodeKind::Range,
            _ => matches!(place.node.kind(), NodeKind::Struct | NodeKind::Map),
        }
}

/// Puts `value` at `steps` in `json`. `start` gives what stands at a depth where nothing does yet.
fn put(mut json: &mut Json, steps: &[Step], value: Json, start: &mut dyn FnMut(usize) -> Json) {
    for (depth, step) in steps.iter().enumerate() {
        if json.is_null() {
            *json = start(depth);
        }
        json = match (json, step) {
            (Json::Object(entries), Step::Name(name)) => entries.entry(name).or_insert(Json::Null),
            (Json::Array(items), Step::Index(index)) if *index < items.len() => &mut items[*index],
            _ => return,
        };
    }
    *json = value;
}
