//! Learns from a file's values which of the ways that RON allows its author writes them in.

use super::shape::{Form, Shape};
use super::typed_node::TypedNode;
use crate::ron::{NodeKind, Style};

/// So many values tell a file's habits.
const MAX_VALUES: usize = 5000;

/// What a habit is about.
pub(super) enum Habit<'a> {
    /// Whether `Some` is written where it need not be.
    Some,
    /// The name before the brackets of this newtype.
    Newtype(&'a str),
    /// The name before the brackets of this struct or tuple, or the dots of a range.
    Struct(&'a Shape),
    /// Whether structs have names, for one that the file has no example of.
    AnyStruct,
}

impl Habit<'_> {
    fn key(&self) -> String {
        match self {
            Self::Some => "Some".to_owned(),
            Self::AnyStruct => "struct".to_owned(),
            Self::Newtype(name) => format!("newtype {name}"),
            Self::Struct(shape) => {
                format!("{:?}", (&shape.definition, &shape.spelling.struct_name))
            }
        }
    }

    /// What the file's first such value has before its brackets, which may be nothing.
    pub(super) fn of<'a>(&self, style: &'a Style) -> Option<&'a str> {
        if style.habits.is_empty() {
            return None;
        }
        style.habits.get(&self.key()).map(String::as_str)
    }

    fn note(&self, style: &mut Style, name: Option<&str>) {
        style
            .habits
            .entry(self.key())
            .or_insert_with(|| name.unwrap_or_default().to_owned());
    }
}

impl Style {
    /// The same style, with the habits that these values show.
    pub(crate) fn with_habits_of<'a>(
        mut self,
        records: impl Iterator<Item = TypedNode<'a>>,
    ) -> Self {
        let mut values_left = MAX_VALUES;
        for record in records.take(MAX_VALUES) {
            self.learn(record, &mut values_left);
        }
        self
    }

    fn learn(&mut self, place: TypedNode<'_>, values_left: &mut usize) {
        if *values_left == 0 {
            return;
        }
        *values_left -= 1;
        let unwrapped =
            place.unwrap_newtypes(|name, node| Habit::Newtype(name).note(self, node.name()));
        let Ok(place) = unwrapped else { return };
        let (node, shape) = (place.node, place.own());
        if let Some(inner) = place
            .inner()
            .or(place.named_payload().map(|(_, payload)| payload))
        {
            // One value without `Some` shows that the author leaves it out.
            match shape.form {
                Form::Optional(_) if place.is_explicit_some() => {
                    Habit::Some.note(self, node.name());
                }
                Form::Optional(_) => {
                    self.habits.insert(Habit::Some.key(), String::new());
                }
                _ => {}
            }
            return self.learn(inner, values_left);
        }
        match (&shape.form, node.kind()) {
            (Form::Any, _) => return,
            _ if place.is_inline_payload => {}
            (_, NodeKind::Range) => {
                let dots = if node.source().contains('=') {
                    "..="
                } else {
                    ".."
                };
                Habit::Struct(shape).note(self, Some(dots));
            }
            (Form::Struct { .. } | Form::Tuple(_) | Form::Unit, _) => {
                Habit::Struct(shape).note(self, node.name());
                // Many files name their records, and nothing in them.
                if shape.spelling.is_named() && place.shape != place.schema.root() {
                    Habit::AnyStruct.note(self, node.name());
                }
            }
            _ => {}
        }
        for (_, part) in place.parts().take(*values_left) {
            self.learn(part, values_left);
        }
    }
}
