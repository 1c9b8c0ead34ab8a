//! The placeholders with which a card's text quotes its numbers.

use heck::ToSnakeCase;
use playbench_core::Step;
use serde::Serialize;
use serde_json::Value as Json;

/// The numbers of a card or a gimmick, each under its name: `cooldown`, `damage`, `status.seconds`.
/// The second of a name, reading from the top, is `damage#2`.
#[derive(Clone, Debug, Default)]
pub struct Numbers(Vec<(String, f32)>);

/// A stretch of a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextPiece<'a> {
    Words(&'a str),
    /// What stands between the braces. A `+` before the name shows the sign.
    Placeholder(&'a str),
}

pub fn pieces(text: &str) -> Vec<TextPiece<'_>> {
    let (mut pieces, mut rest) = (Vec::new(), text);
    while let Some((words, (name, after))) = rest
        .split_once('{')
        .and_then(|(words, after)| Some((words, after.split_once('}')?)))
    {
        pieces.extend([TextPiece::Words(words), TextPiece::Placeholder(name)]);
        rest = after;
    }
    pieces.push(TextPiece::Words(rest));
    pieces
}

impl Numbers {
    pub(super) const NONE: &Self = &Self(Vec::new());

    pub fn of(record: &impl Serialize) -> Self {
        let record = serde_json::to_value(record).expect("a record has only string keys");
        Self::with_places(&record).0
    }

    /// The numbers of a record, and the steps from it to each of them.
    pub fn with_places(record: &Json) -> (Self, Vec<Vec<Step>>) {
        let (mut numbers, mut places) = (Self::default(), Vec::new());
        // The other fields are texts, whose keys could be mistaken for parts.
        let fields = record
            .as_object()
            .into_iter()
            .flatten()
            .filter(|(_, value)| !value.is_object());
        for (name, value) in fields {
            numbers.gather(
                name,
                value,
                &mut vec![Step::Name(name.clone())],
                &mut places,
            );
        }
        (numbers, places)
    }

    fn gather(
        &mut self,
        name: &str,
        value: &Json,
        steps: &mut Vec<Step>,
        places: &mut Vec<Vec<Step>>,
    ) {
        match value {
            Json::Number(number) => {
                let earlier = self
                    .0
                    .iter()
                    .filter(|(other, _)| other.split('#').next() == Some(name))
                    .count();
                let name = if earlier == 0 {
                    name.to_owned()
                } else {
                    format!("{name}#{}", earlier + 1)
                };
                if let Some(number) = number.as_f64() {
                    self.0.push((name, number as f32));
                    places.push(steps.clone());
                }
            }
            Json::Array(items) => {
                for (index, item) in items.iter().enumerate() {
                    steps.push(Step::Index(index));
                    self.gather(name, item, steps, places);
                    steps.pop();
                }
            }
            Json::Object(fields) => {
                for (key, value) in fields {
                    let is_part = key.starts_with(char::is_uppercase);
                    steps.push(Step::Name(key.clone()));
                    self.gather(
                        &if is_part {
                            key.to_snake_case()
                        } else {
                            format!("{name}.{key}")
                        },
                        value,
                        steps,
                        places,
                    );
                    steps.pop();
                }
            }
            _ => {}
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, f32)> + Clone {
        self.0.iter().map(|(name, number)| (name.as_str(), *number))
    }

    /// What a placeholder stands for, unless it names nothing.
    pub fn quote(&self, placeholder: &str) -> Option<String> {
        let name = placeholder.trim().trim_start_matches('+');
        let (_, number) = self.iter().find(|(other, _)| *other == name)?;
        Some(if placeholder.trim().starts_with('+') {
            format!("{number:+}")
        } else {
            number.to_string()
        })
    }

    /// A placeholder that names nothing stays as it is written.
    pub fn fill(&self, text: &str) -> String {
        let fill = |piece| match piece {
            TextPiece::Words(words) => words.to_owned(),
            TextPiece::Placeholder(name) => {
                self.quote(name).unwrap_or_else(|| format!("{{{name}}}"))
            }
        };
        pieces(text).into_iter().map(fill).collect()
    }
}
