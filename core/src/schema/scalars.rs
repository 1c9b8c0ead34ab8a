//! Checks numbers and strings.

use std::fmt::Display;

use super::bound::DisplayBound;
use super::check::{Checker, Use, ValueLabel};
use super::decimal::is_multiple;
use super::role::{Role, is_emoji, parse_color};
use super::shape::{Bounds, Form};
use super::spelling::Notation;
use super::typed_node::TypedNode;
use crate::codes;
use crate::ron::{Node, NodeKind, Number, number_suffix};
use crate::wording::quoted;

/// Whether the node is a way to write a string of its shape.
pub(super) fn is_string(place: TypedNode<'_>) -> bool {
    let (spelling, node) = (place.spelling(), place.node);
    let is_lenient = node.document().extensions.is_lenient;
    match (spelling.notation, node.kind()) {
        (Notation::Unquoted, kind) => is_lenient || kind != NodeKind::String,
        (Notation::Char, NodeKind::Char) => true,
        (Notation::Char, NodeKind::String) => is_lenient || spelling.is_buffered,
        // A trace cannot tell a buffered `char` from a string of that length.
        (_, NodeKind::Char) => {
            spelling.is_buffered
                && matches!(place.form(), Form::String { length, .. } if *length == (1..=1))
        }
        (_, NodeKind::Name) => spelling.is_buffered && !node.is_none(),
        (_, kind) => kind == NodeKind::String,
    }
}

/// Whether a whole number fits the Rust type that its suffix names.
fn fits(integer: i128, suffix: &str) -> bool {
    let bits = suffix[1..].parse::<u32>().unwrap_or(64).min(127);
    if suffix.starts_with('u') {
        integer >> bits == 0
    } else {
        matches!(integer >> (bits - 1), 0 | -1)
    }
}

impl<'a> Checker<'a> {
    /// `ron` reads the bound of a range as it does a buffered number.
    pub(super) fn bound(&mut self, place: TypedNode<'a>, subject: ValueLabel<'_>) {
        match place.form() {
            Form::Integer(_) | Form::Float(_) if place.node.kind() == NodeKind::Number => {
                self.number(place, false, subject);
            }
            _ => self.check(place, subject),
        }
    }

    /// With `is_exact`, the number is read as its own type, and must be spelled as one of that.
    pub(super) fn number(&mut self, place: TypedNode<'a>, is_exact: bool, subject: ValueLabel<'_>) {
        let (node, number) = (
            place.node,
            place.node.as_number().unwrap_or(Number::Integer(0)),
        );
        if node.source().bytes().any(|byte| byte.is_ascii_lowercase())
            && let Some(help) = misspelling(place, number, is_exact)
        {
            let message = format!("{subject} cannot be written {}", quoted(node.source()));
            return self.report(codes::WRONG_TYPE, node, message, Some(help));
        }
        match (place.form(), number) {
            (Form::Integer(bounds), Number::Integer(integer)) => {
                self.bounds(node, integer, bounds, subject);
            }
            // Too many digits for any integer type are read as a float.
            (Form::Integer(bounds), Number::Float(float))
                if !node.source().contains(['.', 'e', 'E', 'f']) =>
            {
                self.bounds(node, float as i128, bounds, subject);
            }
            (Form::Float(bounds), _) => {
                let bounds = Bounds {
                    low: DisplayBound(bounds.low),
                    high: DisplayBound(bounds.high),
                    step: bounds.step,
                };
                self.bounds(node, DisplayBound(number.as_float()), &bounds, subject);
            }
            _ => self.wrong_type(place, subject),
        }
    }

    fn bounds<T: PartialOrd + Display>(
        &mut self,
        node: Node<'_>,
        value: T,
        bounds: &Bounds<T>,
        subject: ValueLabel<'_>,
    ) {
        let Bounds { low, high, step } = bounds;
        if value < *low || value > *high {
            let message = format!(
                "{subject} is {}, which is too {}",
                quoted(node.source()),
                if value < *low { "small" } else { "large" }
            );
            self.report(
                codes::OUT_OF_RANGE,
                node,
                message,
                Some(format!("the allowed range is {low} to {high}")),
            );
        } else if let Some(step) = step
            && node
                .as_number()
                .is_some_and(|number| !is_multiple(number, *step))
        {
            self.report(
                codes::INVALID_VALUE,
                node,
                format!("{subject} must be a multiple of {step}"),
                None,
            );
        }
    }

    pub(super) fn string(&mut self, place: TypedNode<'a>, subject: ValueLabel<'_>) {
        let (shape, node) = (place.shape, place.node);
        let Form::String {
            role,
            length,
            pattern,
        } = &self.schema[shape].form
        else {
            return;
        };
        if *role == Role::Plain && *length == (0..=usize::MAX) && pattern.is_none() {
            return;
        }
        let text = node.key();
        // A string gets one finding, for the first rule that it breaks.
        let findings_before = self.findings.len();
        if *length != (0..=usize::MAX) {
            self.length(node, text.chars().count(), length, "character", subject);
        }
        if let Some(pattern) = pattern
            && self.findings.len() == findings_before
            && !pattern.is_match(&text)
        {
            self.report(
                codes::INVALID_VALUE,
                node,
                format!("{subject} does not match the pattern `{pattern}`"),
                None,
            );
        }
        let (noun, help) = match role {
            Role::Plain | Role::Link => return,
            Role::Color if parse_color(&text).is_some() => return,
            Role::Color => ("a colour", "a colour looks like `\"#ff8800\"`"),
            Role::Art if is_emoji(&text) => return,
            Role::Art => (
                "art",
                "art is an emoji, or the path of an .svg or .png file in the project",
            ),
            Role::Sound => (
                "a sound",
                "a sound is the path of a .wav, .ogg, .mp3 or .flac file in the project",
            ),
            Role::File(_) => (
                "the path of a file",
                "a path looks like `\"models/orc.glb\"`",
            ),
            Role::Reference(_) => {
                return self.uses.push(Use::new(node, shape, &text));
            }
        };
        match role.path_of(&text, |_| false) {
            Ok(Some(_)) => self.uses.push(Use::new(node, shape, &text)),
            _ if self.findings.len() > findings_before => {}
            Err(outside) => self.report(
                codes::OUTSIDE_PROJECT,
                node,
                outside.to_string(),
                Some("copy the file into the project".to_owned()),
            ),
            _ => self.report(
                codes::INVALID_VALUE,
                node,
                format!("{} is not {noun}", quoted(node.source())),
                Some(help.to_owned()),
            ),
        }
    }
}

/// What to write in place of a number whose suffix or base its type does not read.
fn misspelling(place: TypedNode<'_>, number: Number, is_exact: bool) -> Option<String> {
    let (spelling, source) = (place.spelling(), place.node.source());
    let suffix = number_suffix(source);
    if let (Number::Integer(integer), Some(suffix)) = (number, suffix)
        && !fits(integer, suffix)
    {
        return Some(format!("it does not fit `{suffix}`, so take that away"));
    }
    let is_float = matches!(place.form(), Form::Float(_));
    let has_base = ["0x", "0o", "0b", "b'"]
        .iter()
        .any(|base| source.contains(base));
    match (suffix, &spelling.number_type, number) {
        (_, _, Number::Integer(integer))
            if is_exact && is_float && (has_base || suffix.is_some()) =>
        {
            Some(format!("write `{integer}.0`"))
        }
        (Some(suffix), Some(own), _) if is_exact && suffix != own => {
            Some(format!("its type is `{own}`, not `{suffix}`"))
        }
        _ => None,
    }
}
