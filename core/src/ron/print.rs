//! Prints new values in the style of the text that they go into.

use std::collections::HashMap;

use super::document::{Document, Extensions, Node, NodeKind};
use super::literal::{spelled_name, spelled_string};
use crate::text::{indentation, line_break, starts_line};

/// A value that is longer than this on one line is spread over several.
const LINE_CHARACTERS: usize = 80;

/// A value that is not yet text.
#[derive(Clone, Debug, PartialEq)]
pub enum Ron {
    /// Text that is printed as it is.
    Atom(String),
    /// Items between two brackets. Each has a key, or none has.
    Group {
        /// The opening bracket, with any name before it.
        opener: String,
        /// Each key and value.
        items: Vec<(Option<String>, Ron)>,
        /// The closing bracket.
        closer: char,
    },
}

impl Ron {
    /// The name of a field or a variant.
    pub fn name(name: &str) -> Self {
        Self::Atom(spelled_name(name).into_owned())
    }

    /// A string.
    pub fn string(text: &str) -> Self {
        Self::Atom(spelled_string(text))
    }

    /// A character, if `text` is exactly one.
    pub fn character(text: &str) -> Option<Self> {
        let character: char = text.parse().ok()?;
        Some(Self::Atom(
            if character.is_control() || "'\\".contains(character) {
                format!("'{}'", character.escape_default())
            } else {
                format!("'{character}'")
            },
        ))
    }

    /// A value that is written, without its comments and its layout.
    pub fn of(node: Node<'_>) -> Self {
        let children = || node.children().map(Self::of).collect();
        let entries = || node.entries().map(|(key, value)| (key, Self::of(value)));
        match node.kind() {
            NodeKind::List => Self::list(children()),
            NodeKind::Map => Self::map(
                entries()
                    .map(|(key, value)| (Self::of(key), value))
                    .collect(),
            ),
            NodeKind::Tuple => Self::tuple(children()).named(node.name().unwrap_or_default()),
            NodeKind::Struct => {
                let fields = entries().map(|(key, value)| (key.name().unwrap_or_default(), value));
                Self::structure(fields.collect()).named(node.name().unwrap_or_default())
            }
            _ => Self::Atom(node.source().to_owned()),
        }
    }

    /// A list.
    pub fn list(items: Vec<Self>) -> Self {
        Self::Group {
            opener: "[".to_owned(),
            items: items.into_iter().map(|item| (None, item)).collect(),
            closer: ']',
        }
    }

    /// Values in round brackets.
    pub fn tuple(items: Vec<Self>) -> Self {
        Self::Group {
            opener: "(".to_owned(),
            items: items.into_iter().map(|item| (None, item)).collect(),
            closer: ')',
        }
    }

    pub(crate) fn structure(fields: Vec<(&str, Self)>) -> Self {
        let items = fields
            .into_iter()
            .map(|(name, value)| (Some(spelled_name(name).into_owned()), value))
            .collect();
        Self::Group {
            opener: "(".to_owned(),
            items,
            closer: ')',
        }
    }

    /// A map of these keys and values.
    pub fn map(entries: Vec<(Self, Self)>) -> Self {
        let items = entries
            .into_iter()
            .map(|(key, value)| (Some(key.inline()), value))
            .collect();
        Self::Group {
            opener: "{".to_owned(),
            items,
            closer: '}',
        }
    }

    /// The same struct or tuple with a name before it, unless that is empty.
    pub fn named(mut self, name: &str) -> Self {
        if let Self::Group { opener, .. } = &mut self
            && !name.is_empty()
        {
            *opener = format!("{}(", spelled_name(name));
        }
        self
    }

    /// The value on one line.
    pub fn inline(&self) -> String {
        match self {
            Self::Atom(text) => text.clone(),
            Self::Group {
                opener,
                items,
                closer,
            } => {
                let items: Vec<String> = items
                    .iter()
                    .map(|(key, value)| keyed(key, &value.inline()))
                    .collect();
                format!("{opener}{}{closer}", items.join(", "))
            }
        }
    }

    /// The value as it stands on a line that starts with `indentation`.
    pub fn print(&self, style: &Style, indentation: &str, wrapping: Wrapping) -> String {
        let inline = self.inline();
        let Self::Group {
            opener,
            items,
            closer,
        } = self
        else {
            return inline;
        };
        let is_spread = match wrapping {
            Wrapping::OneLine => false,
            Wrapping::ByLength => inline.chars().count() > LINE_CHARACTERS,
            Wrapping::Spread => true,
        };
        match &items[..] {
            _ if !is_spread || items.is_empty() => inline,
            [(None, only)] if *closer == ')' => format!(
                "{opener}{}{closer}",
                only.print(style, indentation, wrapping)
            ),
            _ => {
                let (line_break, deeper) =
                    (style.line_break, format!("{indentation}{}", style.indent));
                let lines: String = items
                    .iter()
                    .map(|(key, value)| {
                        format!(
                            "{deeper}{},{line_break}",
                            keyed(key, &value.print(style, &deeper, Wrapping::ByLength))
                        )
                    })
                    .collect();
                format!("{opener}{line_break}{lines}{indentation}{closer}")
            }
        }
    }
}

fn keyed(key: &Option<String>, value: &str) -> String {
    key.as_ref()
        .map_or_else(|| value.to_owned(), |key| format!("{key}: {value}"))
}

/// Whether a value goes on one line or on several.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Wrapping {
    /// On one line, however long.
    OneLine,
    /// On several lines if it is long.
    ByLength,
    /// With a line for each item.
    Spread,
}

impl Wrapping {
    /// How a value is shaped that stands beside `neighbour`, or in its place.
    pub fn like(neighbour: &str) -> Self {
        if neighbour.contains('\n') {
            Self::Spread
        } else {
            Self::OneLine
        }
    }
}

/// How a file is written.
#[derive(Clone, Debug)]
pub struct Style {
    /// `\n` or `\r\n`.
    pub line_break: &'static str,
    /// One level of indentation.
    pub(crate) indent: String,
    /// The extensions that it enables.
    pub extensions: Extensions,
    /// How it writes what RON leaves to its author, such as the names of structs.
    pub(crate) habits: HashMap<String, String>,
}

impl Style {
    /// The style of a file that Playbench creates, where it has no other to follow.
    pub fn new_file() -> Self {
        Self {
            line_break: "\n",
            indent: "    ".to_owned(),
            extensions: Extensions {
                implicit_some: true,
                ..Extensions::default()
            },
            habits: HashMap::new(),
        }
    }

    /// The shortest style that [`Document::lenient`] reads.
    pub fn lenient() -> Self {
        let mut style = Self::new_file();
        style.extensions.unwrap_newtypes = true;
        style
    }

    /// The style of an existing file.
    pub fn of(document: &Document) -> Self {
        let text = document.text().as_str();
        let indent = std::iter::successors(document.root().children().next(), |node: &Node<'_>| {
            node.children().next()
        })
        .map(|node| node.span().start())
        .filter(|&start| starts_line(text, start))
        .map(|start| indentation(text, start))
        .find(|indentation| !indentation.is_empty());
        Self {
            line_break: line_break(text),
            indent: indent.map_or(Self::new_file().indent, str::to_owned),
            extensions: document.extensions,
            habits: HashMap::new(),
        }
    }

    /// The whole text of a new file that holds `value`.
    pub fn file(&self, value: &Ron) -> String {
        let attributes = self.extensions.attributes(self.line_break);
        format!(
            "{attributes}{}{}",
            value.print(self, "", Wrapping::Spread),
            self.line_break
        )
    }
}
