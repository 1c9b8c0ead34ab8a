//! Checks the fields of a struct: those that are there, those that are not, and those that are unknown.

use super::check::{Checker, Subject};
use super::shape::{Field, ShapeId};
use crate::codes;
use crate::finding::{Problem, Severity};
use crate::ron::{Kind, Node};
use crate::wording::{nearest, quoted, suggestion};

impl<'a> Checker<'a> {
    pub(super) fn structure(
        &mut self,
        node: Node<'a>,
        fields: &'a [Field],
        is_closed: bool,
        others: Option<ShapeId>,
        supplied: &[&str],
    ) {
        let first = self.met.len();
        self.met.resize(first + fields.len(), false);
        let mut unknown = Vec::new();
        // Fields mostly stand in the schema's order, so the search starts after the last one found.
        let mut next = 0;
        for (key, value) in node.entries().filter(|(key, _)| key.kind() != Kind::Error) {
            let name = key.key();
            match (
                (next..fields.len())
                    .chain(0..next)
                    .find(|&index| fields[index].name == name),
                others,
            ) {
                (Some(index), _) => {
                    (self.met[first + index], next) = (true, index + 1);
                    self.check(fields[index].shape, value, Subject::Field(&name));
                }
                (None, Some(others)) => self.check(others, value, Subject::Field(&name)),
                (None, None) => unknown.push(key),
            }
        }
        for key in unknown {
            self.unknown_field(key, fields, first, is_closed);
        }
        for (index, field) in fields.iter().enumerate() {
            if field.is_required
                && !self.met[first + index]
                && !node.is_damaged()
                && !supplied.contains(&field.name.as_str())
            {
                let help = format!(
                    "add `{}: …`, which is {}",
                    field.name,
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
        self.met.truncate(first);
    }

    /// A misspelt field is one fault, so the field that was meant does not count as missing.
    fn unknown_field(&mut self, key: Node<'a>, fields: &[Field], first: usize, is_closed: bool) {
        if self.document.is_guess(key.span()) {
            return;
        }
        let name = key.key();
        let unmet = fields
            .iter()
            .zip(&self.met[first..])
            .filter(|(_, is_met)| !**is_met)
            .map(|(field, _)| field.name.as_str());
        let meant = nearest(&name, unmet)
            .and_then(|meant| fields.iter().position(|field| field.name == meant));
        let help = match meant {
            Some(index) => format!("did you mean `{}`?", fields[index].name),
            None => suggestion(&name, fields.iter().map(|field| field.name.as_str())),
        };
        meant
            .into_iter()
            .for_each(|index| self.met[first + index] = true);
        let is_error = is_closed || meant.is_some_and(|index| fields[index].is_required);
        let problem = Problem::new(
            codes::UNKNOWN_FIELD,
            key.span(),
            format!("there is no field {}", quoted(&name)),
        )
        .with_help(help);
        let severity = if is_error {
            Severity::Error
        } else {
            Severity::Warning
        };
        problem.with_severity(severity).add_to(&mut self.problems);
    }
}
