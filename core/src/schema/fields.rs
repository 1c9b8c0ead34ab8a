//! Checks the fields of a struct: those that are there, those that are not, and those that are unknown.

use super::check::{Checker, ValueLabel};
use super::hints::spelled;
use super::read::unwrap_some;
use super::shape::{Field, Form, ShapeId};
use crate::codes;
use crate::ron::{Node, NodeKind};
use crate::wording::{choices, nearest, quoted};

impl<'a> Checker<'a> {
    /// The fields in `supplied` have their values from elsewhere.
    pub(super) fn structure(&mut self, shape: ShapeId, node: Node<'a>, supplied: &[&str]) {
        let Form::Struct {
            fields,
            others,
            other_names,
        } = &self.schema[shape].form
        else {
            return;
        };
        let first = self.seen.len();
        self.seen.resize(first + fields.len(), false);
        let mut unknown = Vec::new();
        // Fields mostly stand in the schema's order, so the search starts after the last one found.
        let mut next = 0;
        for (key, value) in node
            .entries()
            .filter(|(key, _)| key.kind() != NodeKind::Error)
        {
            let name = key.key();
            let mut order = (next..fields.len()).chain(0..next);
            if let Some(index) = order.find(|&index| fields[index].name == name) {
                (self.seen[first + index], next) = (true, index + 1);
                self.check(fields[index].shape, value, ValueLabel::Field(&name));
            } else if let Some(others) = others
                && (other_names.as_ref()).is_none_or(|names| names.is_match(&name))
            {
                self.check(*others, value, ValueLabel::Field(&name));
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
                    self.schema[field.shape].form.noun()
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
                format!("did you mean `{}`?", spelled(&fields[index].name))
            }
            None if unseen.is_empty() => "take it away".to_owned(),
            None => format!("take it away, or {}", choices(&unseen)),
        };
        self.report(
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
