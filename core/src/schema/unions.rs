//! Unions: the enums that are tagged by a field, or not at all, and whose JSON is that of a branch.

use serde_json::Value as Json;

use super::check::{Checker, ValueLabel};
use super::compile::Compiler;
use super::keywords::{Checked, KeywordError, Keywords};
use super::shape::{Branch, Form, Schema, ShapeId};
use super::typed_node::TypedNode;
use super::write::untyped;
use crate::codes;
use crate::ron::Document;
use crate::wording::{choices, quoted, suggestion};

/// The field that has a constant name in each of these schemas.
pub(crate) fn tag_of<'a>(branches: &[&'a Json]) -> Option<&'a str> {
    let mut fields = branches.first()?["properties"].as_object()?.keys();
    let is_tag = |field: &&String| {
        branches
            .iter()
            .all(|branch| branch["properties"][field]["const"].is_string())
    };
    fields.find(is_tag).map(String::as_str)
}

impl<'a> Compiler<'a> {
    /// Reads the branches of a schema that has `x-union`.
    pub(super) fn union(&mut self, keywords: &mut Keywords<'a>, pointer: &str) -> Checked<Form> {
        let listed = keywords.array("oneOf")?.or(keywords.array("anyOf")?);
        let Some((schemas, pointer)) = listed.filter(|(schemas, _)| !schemas.is_empty()) else {
            return Err(KeywordError {
                pointer: pointer.to_owned(),
                message: "`x-union` needs `oneOf` or `anyOf` beside it".to_owned(),
            });
        };
        let tag = tag_of(&Vec::from_iter(schemas));
        let mut branches = Vec::new();
        for (index, schema) in schemas.iter().enumerate() {
            let name = tag.map_or(&schema["title"], |tag| &schema["properties"][tag]["const"]);
            branches.push(Branch {
                name: name.as_str().map(str::to_owned),
                shape: self.shape(schema, &format!("{pointer}/{index}")),
            });
        }
        let tag = tag.map(str::to_owned);
        Ok(Form::Union { tag, branches })
    }
}

impl<'a> Checker<'a> {
    /// The value of a union as that of the branch that its tag names, or else of the first that accepts it.
    pub(super) fn branch(&mut self, place: TypedNode<'a>) -> Option<TypedNode<'a>> {
        let Form::Union { tag, branches } = place.form() else {
            return None;
        };
        if let Some(tag) = tag {
            let name = place.node.get(tag)?.key();
            let branch = branches
                .iter()
                .find(|own| own.name.as_deref() == Some(&name))?;
            return Some(place.as_shape(branch.shape));
        }
        // Without this record, nested unions would take exponential time.
        let key = (place.shape, place.node.index());
        if !self.branches.contains_key(&key) {
            let mut shapes = branches.iter().map(|branch| branch.shape);
            let shape = shapes.find(|&shape| self.accepts(place.as_shape(shape)));
            self.branches.insert(key, shape);
        }
        Some(place.as_shape(self.branches[&key]?))
    }

    pub(super) fn union(&mut self, place: TypedNode<'a>, subject: ValueLabel<'_>) {
        let Form::Union { tag, branches } = place.form() else {
            return;
        };
        if let Some(branch) = self.branch(place) {
            // An untagged one was accepted, so a trial has nothing more to learn from it.
            if tag.is_some() || !self.is_trial {
                self.check(branch, subject);
            }
            return;
        }
        if place.node.has_syntax_error() {
            return;
        }
        let names = Vec::from_iter(branches.iter().filter_map(|own| own.name.as_deref()));
        match tag.as_ref().map(|tag| (tag, place.node.get(tag))) {
            Some((_, Some(name))) => {
                let message = format!("there is no variant {}", quoted(&name.key()));
                let help = suggestion(&name.key(), names);
                self.report(codes::UNKNOWN_VARIANT, name, message, Some(help));
            }
            Some((tag, None)) => {
                let message =
                    format!("{subject} must have the field `{tag}`, which names its variant");
                self.report(
                    codes::MISSING_FIELD,
                    place.node,
                    message,
                    Some(choices(&names)),
                );
            }
            None => {
                let message = format!("{subject} cannot be {}", quoted(place.node.source()));
                let mut nouns =
                    Vec::from_iter(branches.iter().map(|own| self.schema[own.shape].noun()));
                nouns.dedup();
                let help = format!("it is {}", nouns.join("; or "));
                self.report(codes::WRONG_TYPE, place.node, message, Some(help));
            }
        }
    }
}

impl Schema {
    /// The branch of a union that `value` is of.
    pub fn branch_of(&self, shape: ShapeId, value: &Json) -> Option<&Branch> {
        let Form::Union { tag, branches } = &self[shape].form else {
            return None;
        };
        if let Some(tag) = tag {
            return branches
                .iter()
                .find(|branch| value[tag].as_str() == branch.name.as_deref());
        }
        // JSON is one of the ways in which a buffered value can be written.
        let document = Document::lenient(untyped(value).inline());
        let found = TypedNode::new(self, shape, document.root())
            .unwrapped()
            .inner()?;
        branches.iter().find(|branch| branch.shape == found.shape)
    }

    /// The shape that says what parts `value` has: past any `Some`, and any union.
    pub fn resolve(&self, shape: ShapeId, value: &Json) -> ShapeId {
        let shape = self.required(shape);
        match self.branch_of(shape, value) {
            Some(branch) => self.resolve(branch.shape, value),
            None if self[shape].spelling.is_open && self.variant_of(shape, value).is_none() => {
                ShapeId::ANY
            }
            None => shape,
        }
    }

    /// Whether each union can be read: none is a branch of itself, or of too many others.
    pub(super) fn has_only_finite_unions(&self) -> bool {
        /// With the limit on brackets, this bounds the checker's recursion.
        const MAX_DIRECT_NESTING: usize = 8;
        let mut level: Vec<usize> = (0..self.shapes.len()).collect();
        for _ in 0..=MAX_DIRECT_NESTING {
            let mut next = Vec::new();
            for index in level {
                if let Form::Union { branches, .. } = &self[self.required(ShapeId(index))].form {
                    next.extend(branches.iter().map(|branch| branch.shape.0));
                }
            }
            next.sort_unstable();
            next.dedup();
            level = next;
        }
        level.is_empty()
    }
}
