//! The edits that every form makes: set, insert, remove and move, each at an address.

use std::sync::LazyLock;

use serde_json::Value as Json;

use super::patch::Patch;
use super::{EditError, Transaction};
use crate::address::{Address, Step};
use crate::codes;
use crate::contents::Contents;
use crate::grid::Grid;
use crate::limits::GRID_SIDE;
use crate::project::{CollectionGrid, Located, Place, Project, Record};
use crate::ron::{Document, Items, Kind, Node, Style};
use crate::schema::{Form, ShapeId, Writer, to_json};

/// What the RON file of a grid starts as, once it needs one.
pub(super) static BLANK_RECORD: LazyLock<Document> =
    LazyLock::new(|| Document::parse(format!("{}(\n)\n", Style::NEW_FILE_HEAD)));

/// The patch that an edit comes to. It has none if it changes nothing.
type Planned = Result<Option<Patch>, String>;

impl Transaction {
    /// Gives the value at `address` a new value, adding the field or key if it is left out.
    pub fn set(&mut self, address: &Address, value: &Json) -> Result<(), EditError> {
        self.patch(self.after.setting(address, value)?)
    }

    /// Like [`Self::set`], with the value given as RON text, which must fit its type.
    pub fn set_ron(&mut self, address: &Address, ron: &str) -> Result<(), EditError> {
        let record = self.after.find(address)?;
        let Located { address, shape, .. } = record.locate(address.steps())?;
        let schema = &record.collection().schema;
        let is_untyped = shape.is_some_and(|shape| matches!(schema[shape].form, Form::Any));
        let value = match shape {
            Some(shape) => schema.parse(shape, ron)?,
            None => {
                let document = Document::parse(ron.to_owned());
                document.problems.first().map_or_else(
                    || Ok(to_json(document.root())),
                    |problem| Err(problem.to_string()),
                )?
            }
        };
        self.set(&address, &value)?;
        self.remove_unknown_fields(&address)?;
        // With no type to go by, JSON cannot say which form of RON was meant, so the text goes in as it is.
        let project = self.after.clone();
        let record = project
            .find(&address)
            .ok()
            .filter(|record| is_untyped && record.source(address.steps()).is_some());
        let given = Document::parse(ron.to_owned());
        record.map_or(Ok(()), |record| {
            self.patch(rewrite(record, |_, root| {
                Ok((
                    root.follow(address.steps()).0.node,
                    given.root().source().to_owned(),
                ))
            })?)
        })
    }

    /// Takes away the fields in the value at `address` that its type does not have.
    fn remove_unknown_fields(&mut self, address: &Address) -> Result<(), EditError> {
        let project = self.after.clone();
        for finding in project.findings() {
            if let Some(holder) = &finding.address
                && finding.code == codes::UNKNOWN_FIELD.name()
                && holder.is_within(address)
            {
                let text = project.text(&finding.file).unwrap_or_default();
                self.remove(&holder.field(text[finding.span.range()].trim_start_matches("r#")))?;
            }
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
        self.patch(self.after.edit_list(
            address,
            index.checked_sub(1).as_slice(),
            |list| list.insert(index, value.clone()),
            |writer, items, shape| {
                items.insert(index, None, &writer.value(shape, value)?, writer.style);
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
            Place::root(&record.collection().schema, root)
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
        self.patch(
            self.after
                .edit_list(address, &[from, to], in_json, |_, items, _| {
                    items.reorder(from, to);
                    Ok(())
                })?,
        )
    }

    /// Takes away an item of a list, a key of a map, or a field, which then has its default.
    pub fn remove(&mut self, address: &Address) -> Result<(), EditError> {
        self.patch(self.after.removing(address)?)
    }

    /// Replaces the tiles of the record at `address`.
    pub fn set_grid(&mut self, address: &Address, grid: &Grid) -> Result<(), EditError> {
        self.patch(self.after.setting_grid(address, grid)?)
    }
}

/// The text of `old`, indented for the place of `new`, unless that would change a string that has several lines.
fn moved_source(old: Node<'_>, new: Node<'_>) -> String {
    let line_start = |node: Node<'_>| {
        format!(
            "\n{}",
            crate::span::indentation(node.document().text(), node.span().start())
        )
    };
    let moved = old.source().replace(&line_start(old), &line_start(new));
    if to_json(Document::parse(moved.clone()).root()) == to_json(old) {
        moved
    } else {
        old.source().to_owned()
    }
}

impl Project {
    pub(super) fn setting(&self, address: &Address, value: &Json) -> Planned {
        let record = self.find(address)?;
        let located = record.locate(address.steps())?;
        let steps = located.address.steps();
        if let Some(grid) = record
            .collection()
            .grid
            .as_ref()
            .filter(|_| record.cell_at(steps).is_some())
        {
            let mut rows = record.json()[&grid.field].take();
            put(&mut rows, &steps[1..], value.clone(), &mut |_| Json::Null);
            return self.setting_grid(address, &grid_from_json(rows, grid)?);
        }
        if let Some(grid) = &record.collection().grid
            && (steps.is_empty() || steps == [Step::Name("id".to_owned())])
        {
            return Err(format!(
                "the id and the `{}` of this record are the name and the cells of its CSV file: set its fields one by one",
                grid.field
            ));
        }
        rewrite(record, |writer, root| {
            let (place, rest) = root.follow(steps);
            let Some((step, deeper)) = rest.split_first() else {
                return Ok((place.node, writer.rewritten(place, value)?));
            };
            // The value is under something that is left out, so that is what gets written.
            let whole = located
                .address
                .record()
                .then(steps[..steps.len() - rest.len()].iter().cloned());
            let container = place.required();
            let (target, deeper) = match step {
                Step::Name(_) if can_hold_entries(container) => {
                    (whole.then([step.clone()]), deeper)
                }
                _ => (whole, rest),
            };
            let mut json = record.locate(target.steps())?.value.unwrap_or_default();
            let mut start = |depth: usize| {
                let shape = record
                    .locate(target.then(deeper[..depth].iter().cloned()).steps())
                    .ok()
                    .and_then(|at| at.shape);
                shape.map_or(Json::Null, |shape| {
                    self.starter(writer.schema, writer.schema.required(shape))
                })
            };
            put(&mut json, deeper, value.clone(), &mut start);
            match step {
                Step::Name(name) if can_hold_entries(container) => {
                    let mut items = Items::of(container.node);
                    writer.put_entry(container, &mut items, name, &json)?;
                    Ok((container.node, items.join()))
                }
                _ => Ok((place.node, writer.rewritten(place, &json)?)),
            }
        })
    }

    pub(super) fn removing(&self, address: &Address) -> Planned {
        let record = self.find(address)?;
        let (step, parent) = address
            .steps()
            .split_last()
            .ok_or_else(|| format!("`{address}` is a record, not a part of one"))?;
        let parent = record.locate(parent)?;
        let name = match step {
            Step::Name(name) => name,
            Step::Index(index) => {
                return self.edit_list(
                    &parent.address,
                    &[*index],
                    |list| drop(list.remove(*index)),
                    |_, items, _| {
                        items.remove(*index);
                        Ok(())
                    },
                );
            }
        };
        if written(record, &parent.address).is_some_and(can_hold_entries) {
            return rewrite(record, |_, root| {
                let node = root.follow(parent.address.steps()).0.required().node;
                let mut items = Items::of(node);
                items.remove_where(|item| item.has_key(name));
                Ok((node, items.join()))
            });
        }
        match parent.value {
            Some(Json::Object(mut entries)) if !parent.address.steps().is_empty() => {
                entries.shift_remove(name);
                self.setting(&parent.address, &entries.into())
            }
            _ => Ok(None),
        }
    }

    pub(super) fn setting_grid(&self, address: &Address, grid: &Grid) -> Planned {
        let record = self.find(address)?;
        let (path, sheet) = record
            .unit
            .paths
            .grid
            .as_ref()
            .zip(record.unit.sheet.as_ref())
            .ok_or_else(|| format!("`{}` has no grid that can be read", record.address()))?;
        let contents = sheet
            .with_grid(grid)
            .map_err(|reason| format!("{path}: {reason}"))?;
        Ok(Some(Patch::Whole(path.clone(), contents)))
    }

    /// Edits a list in its text if it is written, and else in its default. `indices` must be items of it.
    fn edit_list(
        &self,
        address: &Address,
        indices: &[usize],
        in_json: impl FnOnce(&mut Vec<Json>),
        in_text: impl FnOnce(Writer<'_>, &mut Items<'_>, ShapeId) -> Result<(), String>,
    ) -> Planned {
        let record = self.find(address)?;
        let located = record.locate(address.steps())?;
        let schema = &record.collection().schema;
        let (Some(Form::List { item, .. }), Json::Array(mut list)) = (
            located
                .shape
                .map(|shape| &schema[schema.required(shape)].form),
            located.value.unwrap_or(Json::Array(Vec::new())),
        ) else {
            return Err(format!("`{address}` is not a list"));
        };
        if let Some(index) = indices.iter().find(|&&index| index >= list.len()) {
            return Err(format!("`{address}` has no item {index}"));
        }
        if written(record, &located.address).is_none_or(|place| place.node.kind() != Kind::List) {
            in_json(&mut list);
            return self.setting(address, &list.into());
        }
        rewrite(record, |writer, root| {
            let node = root.follow(located.address.steps()).0.required().node;
            let mut items = Items::of(node);
            in_text(writer, &mut items, *item)?;
            Ok((node, items.join()))
        })
    }
}

/// Replaces the text of one node of a record. A grid that has no RON file yet gets one.
fn rewrite(
    record: Record<'_>,
    edit: impl for<'a> FnOnce(Writer<'_>, Place<'a>) -> Result<(Node<'a>, String), String>,
) -> Planned {
    refuse_damaged(record)?;
    let schema = &record.collection().schema;
    let root = record.node().unwrap_or(BLANK_RECORD.root());
    let (node, text) = edit(
        Writer {
            schema,
            style: &Style::of(root.document()),
        },
        Place::root(schema, root),
    )?;
    Ok(match &record.unit.paths.ron {
        _ if text == node.source() => None,
        Some(path) => Some(Patch::Splice(path.clone(), node.span(), text)),
        None => Some(Patch::Whole(
            record.collection().ron_beside(record.file())?,
            spliced(node, &text),
        )),
    })
}

/// The grid whose rows these are.
pub(super) fn grid_from_json(rows: Json, grid: &CollectionGrid) -> Result<Grid, String> {
    let rows: Vec<Vec<i32>> = serde_json::from_value(rows)
        .ok()
        .filter(|rows: &Vec<Vec<i32>>| !rows.iter().flatten().any(|&code| code == Grid::BLANK))
        .ok_or("a grid is a list of rows, each a list of tile codes")?;
    if rows.len() > GRID_SIDE || rows.iter().any(|row| row.len() > GRID_SIDE) {
        return Err(format!(
            "a grid can be at most {GRID_SIDE} × {GRID_SIDE}, which is the limit"
        ));
    }
    let width = rows.iter().map(Vec::len).max().unwrap_or(0);
    if !grid.palette.drops_margins
        && let Some(short) = rows.iter().position(|row| row.len() < width)
    {
        return Err(format!(
            "row {} of the grid is shorter than another, which has {width} tiles",
            short + 1
        ));
    }
    Ok(Grid::from_rows(&rows, grid.palette.empty))
}

pub(super) fn refuse_damaged(record: Record<'_>) -> Result<(), String> {
    record.damage().map_or(Ok(()), |finding| {
        Err(format!("the file must be mended first: {finding}"))
    })
}

/// The text of a document with `text` in place of `node`.
pub(super) fn spliced(node: Node<'_>, text: &str) -> Contents {
    let old = node.document().text();
    [&old[..node.span().start()], text, &old[node.span().end()..]]
        .concat()
        .into()
}

fn written<'a>(record: Record<'a>, address: &Address) -> Option<Place<'a>> {
    let (place, rest) = record.place()?.follow(address.steps());
    rest.is_empty().then(|| place.required())
}

fn can_hold_entries(place: Place<'_>) -> bool {
    match place.form() {
        Form::Struct { .. } => place.node.is_struct(),
        Form::Map { .. } => place.node.kind() == Kind::Map,
        Form::Any => matches!(place.node.kind(), Kind::Struct | Kind::Map),
        _ => false,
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
