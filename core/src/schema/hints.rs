//! Says how to fix a value of the wrong kind. A hint is given only where following it helps.

use super::check::Checker;
use super::shape::{Form, Shape, Variant};
use super::spelling::Notation;
use crate::finding::Help;
use crate::ron::{Document, Node, NodeKind, Number, Ron};
use crate::wording::{choices, excerpt, nearest};

/// The name of a field or a variant as it must be written.
pub(super) fn spelled(name: &str) -> String {
    Ron::name(name).inline()
}

/// Whether `node` is what another language calls `None`.
pub(super) fn is_foreign_none(node: Node<'_>) -> bool {
    node.kind() == NodeKind::Name
        && ["none", "null", "nil"]
            .iter()
            .any(|word| node.source().eq_ignore_ascii_case(word))
}

/// How to make an optional value of `node`.
pub(super) fn for_missing_some(node: Node<'_>) -> Help {
    if node.name() == Some("Some") {
        return "`Some` needs brackets of its own around those of its value: `Some((…))`".into();
    }
    let some = format!("Some({})", node.source());
    let help = write(&some).unwrap_or_else(|| "put `Some(…)` around it".to_owned());
    Help {
        text: format!("{help}, or start the file with `#![enable(implicit_some)]`"),
        replacement: (!node.is_container()).then_some(some),
    }
}

/// Says to write `text`, if it can be shown whole.
fn write(text: &str) -> Option<String> {
    (excerpt(text) == text).then(|| format!("write `{text}`"))
}

impl Checker<'_> {
    pub(super) fn hint(&self, shape: &Shape, node: Node<'_>) -> Option<Help> {
        let form = &shape.form;
        if node.as_some().is_some() {
            return Some("it is not optional, so take away the `Some(…)` around it".into());
        }
        let text = node.as_str();
        match (form, node.kind()) {
            _ if shape.spelling.notation != Notation::Usual
                && shape.spelling.notation != Notation::Quoted =>
            {
                None
            }
            (Form::String { .. }, NodeKind::Bool | NodeKind::Number | NodeKind::Name)
                if !node.is_none() =>
            {
                let string = Ron::string(node.name().unwrap_or(node.source())).inline();
                Some(Help::replacing(write(&string)?, string))
            }
            (Form::String { .. }, NodeKind::Char) => Some(
                "use double quotes, or if it is a `char`, give its schema `\"x-ron\": \"char\"`"
                    .into(),
            ),
            (Form::Integer(_) | Form::Float(_), NodeKind::String) => {
                let unquoted = Document::parse(text?.into_owned());
                let number = unquoted.root().as_number()?;
                let fits = matches!(form, Form::Float(_)) || matches!(number, Number::Integer(_));
                (fits && unquoted.findings.is_empty())
                    .then(|| Help::replacing("take away the quotes", unquoted.root().source()))
            }
            (Form::Integer(_), NodeKind::Number) => {
                Some("a whole number has no point and no exponent".into())
            }
            (
                Form::Bool | Form::Integer(_) | Form::Float(_) | Form::String { .. },
                NodeKind::Tuple,
            ) if node.only_child().is_some() => {
                let name = node.name().unwrap_or_default();
                Some(format!(
                    "take away the brackets, or if it is a newtype, give its schema `\"x-wrappers\": [\"{name}\"]`"
                ).into())
            }
            (Form::Bool, _) if !node.is_container() => {
                nearest(&node.key(), ["true", "false"]).map(|near| Help::meant(near, near))
            }
            (Form::Enum(variants), NodeKind::String) => {
                let mut help = self.suggest_variant(&text?, variants)?;
                help.text.insert_str(0, "a variant has no quotes; ");
                Some(help)
            }
            (Form::Enum(variants), _) => self.suggest_variant("", variants),
            (Form::Struct { .. }, NodeKind::Tuple)
                if node.only_child()?.kind() == NodeKind::Struct =>
            {
                Some("there is one pair of brackets too many".into())
            }
            _ => None,
        }
    }

    pub(super) fn suggest_variant(&self, name: &str, variants: &[Variant]) -> Option<Help> {
        if !self.has_suggestions_left() {
            return None;
        }
        let names: Vec<String> = (variants.iter())
            .map(|variant| spelled(&variant.name))
            .collect();
        let meant = nearest(name, variants.iter().map(|variant| variant.name.as_str()));
        Some(match meant.map(spelled) {
            Some(meant) => Help::meant(&meant, &meant),
            None => choices(&Vec::from_iter(names.iter().map(String::as_str))).into(),
        })
    }
}
