//! Checks the fields of a struct: those that are there, those that are not, and those that are unknown.

use super::check::{Checker, ValueLabel};
use super::hints::spelled;
use super::read::unwrap_some;
use super::shape::{Field, Form, ShapeId};
use super::spelling::Notation;
use super::typed_node::TypedNode;
use crate::codes;
use crate::finding::Help;
use crate::ron::{Node, NodeKind, Ron};
use crate::wording::{choices, nearest, quoted};

impl<'a> Checker<'a> {
    /// The fields in `supplied` have their values from elsewhere.
    pub(super) fn structure(&mut self, place: TypedNode<'a>, supplied: &[&str]) {
        let node = place.node;
        let Form::Struct {
            fields,
            others,
            other_names,
        } = place.form()
        else {
            return;
        };
        if node.kind() == NodeKind::Range {
            for (field, bound) in fields
                .iter()
                .filter_map(|field| Some((field, node.get(&field.name)?)))
            {
                self.bound(place.at(field.shape, bound), ValueLabel::Field(&field.name));
            }
            return;
        }
        let is_tag = |field: &Field| self.schema[field.shape].spelling.notation == Notation::Quoted;
        let is_buffered = || {
            place.spelling().is_buffered
                || place.spelling().notation == Notation::Tagged && fields.iter().any(is_tag)
        };
        let needs_quotes = node.kind() == NodeKind::Map && !is_buffered();
        let first = self.seen.len();
        self.seen.resize(first + fields.len(), false);
        let mut unknown = Vec::new();
        // Fields mostly stand in the schema's order, so the search starts after the last one found.
        let mut next = 0;
        for (key, value) in node
            .entries()
            .filter(|(key, _)| key.kind() != NodeKind::Error)
        {
            let name = place.name_of(key);
            if needs_quotes && key.kind() != NodeKind::String {
                let message = "between braces, the name of a field is in double quotes";
                self.report(codes::WRONG_TYPE, key, message.to_owned(), None);
            }
            let mut order = (next..fields.len()).chain(0..next);
            if let Some(index) = order.find(|&index| fields[index].name == name) {
                // The parser has reported a name that is spelled the same twice.
                let is_other_name = |(other, _): (Node<'a>, _)| {
                    other.key() != key.key() && place.name_of(other) == name
                };
                if self.seen[first + index]
                    && !place.spelling().aliases.is_empty()
                    && node.entries().any(is_other_name)
                {
                    let message = format!("`{name}` is given twice, under two of its names");
                    self.report(codes::DUPLICATE_KEY, key, message, None);
                }
                (self.seen[first + index], next) = (true, index + 1);
                self.check(
                    place.at(fields[index].shape, value),
                    ValueLabel::Field(&name),
                );
            } else if let Some(others) = others
                && (other_names.as_ref()).is_none_or(|names| names.is_match(&name))
            {
                self.check(place.at(*others, value), ValueLabel::Field(&name));
            } else if !supplied.contains(&&*name) {
                unknown.push((key, value));
            }
        }
        for name in supplied {
            if let Some(index) = fields.iter().position(|field| field.name == *name) {
                self.seen[first + index] = true;
            }
        }
        for (key, value) in unknown {
            self.unknown_field(key, value, fields, first);
        }
        for (index, field) in fields.iter().enumerate() {
            if field.is_required && !self.seen[first + index] && !node.has_syntax_error() {
                let help = format!(
                    "add `{}: …`, which is {}",
                    spelled(&field.name),
                    self.schema[field.shape].noun()
                );
                self.report(
                    codes::MISSING_FIELD,
                    node,
                    format!("the field `{}` is missing", field.name),
                    Some(help),
                );
            }
        }
        self.seen.truncate(first);
    }

    /// A misspelt field is one error, so the field that was meant does not count as missing.
    /// The help names only fields that are not given yet, since no field can be given twice.
    fn unknown_field(&mut self, key: Node<'a>, value: Node<'a>, fields: &[Field], first: usize) {
        let name = key.key();
        let unseen: Vec<&str> = fields
            .iter()
            .zip(&self.seen[first..])
            .filter(|(_, is_seen)| !**is_seen)
            .map(|(field, _)| field.name.as_str())
            .collect();
        let meant = nearest(&name, unseen.iter().copied())
            .and_then(|meant| fields.iter().position(|field| field.name == meant))
            .filter(|&index| self.is_of_kind(fields[index].shape, value));
        let help = match meant {
            Some(index) => {
                self.seen[first + index] = true;
                let name = &fields[index].name;
                let written = if key.kind() == NodeKind::String {
                    Ron::string(name)
                } else {
                    Ron::name(name)
                };
                Help::meant(&spelled(name), written.inline())
            }
            None if unseen.is_empty() => "take it away".into(),
            None => format!("take it away, or {}", choices(&unseen)).into(),
        };
        self.report_with(
            codes::UNKNOWN_FIELD,
            key,
            format!("there is no field {}", quoted(&name)),
            Some(help),
        );
    }

    /// Whether `value` is the kind of value that `shape` wants, whatever else is wrong with it.
    fn is_of_kind(&self, shape: ShapeId, value: Node<'a>) -> bool {
        let (mut verifier, value) = (Checker::new(self.schema, self.document), unwrap_some(value));
        verifier.value(self.schema.required(shape), value, "");
        value.is_none()
            || !(verifier.findings.iter())
                .any(|finding| finding.code == codes::WRONG_TYPE && finding.span == value.head())
    }
}
