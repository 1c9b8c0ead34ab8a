//! Finds the address of the value at an offset.

use std::collections::HashMap;

use super::Collection;
use crate::address::Step;
use crate::ron::{Document, Node, NodeKind, Style};
use crate::schema::{Form, TypedNode, Writer};

/// Asked in rising order, it passes each item of a container once, however many offsets lie in it.
#[derive(Default)]
pub(super) struct StepFinder<'a> {
    /// By a container's node: where the last search in it stopped, as a position and the item or key there.
    stops: HashMap<u32, (usize, Node<'a>)>,
}

/// A container with no more items before the one that is sought is not worth remembering.
const FEW_ITEMS: usize = 16;

impl<'a> StepFinder<'a> {
    /// The steps from `place` to the innermost value whose text holds `offset`.
    pub(super) fn steps(&mut self, mut place: TypedNode<'a>, offset: usize) -> Vec<Step> {
        let mut steps = Vec::new();
        while let Some((step, part)) = self.part_at(place, offset) {
            steps.push(step);
            place = part;
        }
        steps
    }

    fn part_at(&mut self, place: TypedNode<'a>, offset: usize) -> Option<(Step, TypedNode<'a>)> {
        let place = place.required();
        let container = place.node;
        if let Some((name, payload)) = place.named_payload() {
            let is_past_name = offset >= container.head().end();
            return is_past_name.then(|| (Step::Name(name.to_owned()), payload));
        }
        if !place.has_parts() {
            return None;
        }
        let has_keys = matches!(container.kind(), NodeKind::Struct | NodeKind::Map);
        let stop = self
            .stops
            .get(&container.index())
            .filter(|(_, item)| item.span().start() <= offset);
        let (passed, start) = stop
            .copied()
            .or_else(|| Some((0, container.children().next()?)))?;
        let mut rest = container.children_from(start);
        let items = std::iter::from_fn(|| {
            let first = rest.next()?;
            Some((first, if has_keys { rest.next()? } else { first }))
        });
        let (position, (first, value)) = (passed..)
            .zip(items)
            .find(|(_, (_, value))| offset < value.span().end())?;
        if position > FEW_ITEMS {
            self.stops.insert(container.index(), (position, first));
        }
        let step = if has_keys {
            Step::Name(place.name_of(first).into_owned())
        } else {
            Step::Index(position)
        };
        let part = place
            .at_step(&step, value)
            .filter(|_| first.span().start() <= offset)?;
        Some((step, part))
    }
}

impl Collection {
    /// What the field whose value is `node` would be if it were left out, written as in the node's file.
    pub(crate) fn default_in_place_of(&self, node: Node<'_>) -> Option<Document> {
        let (document, offset) = (node.document(), node.span().start());
        let (_, record) = self
            .record_nodes(document)
            .find(|(_, record)| record.span().holds(offset))?;
        let record = TypedNode::root(&self.schema, record);
        let steps = StepFinder::default().steps(record, offset);
        let (Step::Name(name), to_owner) = steps.split_last()? else {
            return None;
        };
        let owner = record.follow(to_owner).0.required();
        let Form::Struct { fields, .. } = owner.form() else {
            return None;
        };
        let field = fields
            .iter()
            .find(|field| field.name == *name)
            .filter(|_| {
                owner
                    .entry(name)
                    .is_some_and(|own| own.index() == node.index())
            })?;
        let style = Style::of(document).with_habits_of([record].into_iter());
        let writer = Writer {
            schema: &self.schema,
            style: &style,
        };
        let written = writer
            .value(field.shape, &self.schema.default_of(field)?)
            .ok()?;
        Some(Document::parse(written.inline()))
    }
}
