//! Prints new values in the style of the text that they go into.

use super::document::{Document, Extensions, Node};
use super::literal::{spelled_name, spelled_string};
use crate::span::{indentation, line_break, starts_line};

/// A value that is longer than this on one line is spread over several.
const LINE_CHARACTERS: usize = 80;

/// A value that is not yet text.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Ron {
    Atom(String),
    /// Items between two brackets. Each has a key, or none has.
    Group {
        opener: String,
        items: Vec<(Option<String>, Ron)>,
        closer: char,
    },
}

impl Ron {
    pub(crate) fn name(name: &str) -> Self {
        Self::Atom(spelled_name(name).into_owned())
    }

    pub(crate) fn string(text: &str) -> Self {
        Self::Atom(spelled_string(text))
    }

    pub(crate) fn list(items: Vec<Self>) -> Self {
        Self::Group {
            opener: "[".to_owned(),
            items: items.into_iter().map(|item| (None, item)).collect(),
            closer: ']',
        }
    }

    pub(crate) fn tuple(items: Vec<Self>) -> Self {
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

    pub(crate) fn map(entries: Vec<(Self, Self)>) -> Self {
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

    /// The same struct or tuple with a name before it.
    pub(crate) fn named(mut self, name: &str) -> Self {
        if let Self::Group { opener, .. } = &mut self {
            *opener = format!("{}(", spelled_name(name));
        }
        self
    }

    /// The value on one line.
    pub(crate) fn inline(&self) -> String {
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
    pub(crate) fn print(&self, style: &Style, indentation: &str, shaping: Shaping) -> String {
        let inline = self.inline();
        let Self::Group {
            opener,
            items,
            closer,
        } = self
        else {
            return inline;
        };
        let is_spread = match shaping {
            Shaping::OneLine => false,
            Shaping::ByLength => inline.chars().count() > LINE_CHARACTERS,
            Shaping::Spread => true,
        };
        match &items[..] {
            _ if !is_spread || items.is_empty() => inline,
            [(None, only)] if *closer == ')' => format!(
                "{opener}{}{closer}",
                only.print(style, indentation, shaping)
            ),
            _ => {
                let (line_break, deeper) =
                    (style.line_break, format!("{indentation}{}", style.indent));
                let lines: String = items
                    .iter()
                    .map(|(key, value)| {
                        format!(
                            "{deeper}{},{line_break}",
                            keyed(key, &value.print(style, &deeper, Shaping::ByLength))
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
pub(crate) enum Shaping {
    OneLine,
    ByLength,
    Spread,
}

impl Shaping {
    /// How a value is shaped that stands beside `neighbour`, or in its place.
    pub(crate) fn like(neighbour: &str) -> Self {
        if neighbour.contains('\n') {
            Self::Spread
        } else {
            Self::OneLine
        }
    }
}

/// How a file is written.
#[derive(Clone, Debug)]
pub(crate) struct Style {
    pub(crate) line_break: &'static str,
    /// One level of indentation.
    pub(crate) indent: String,
    pub(crate) extensions: Extensions,
}

impl Style {
    /// What a file that Playbench creates starts with.
    pub(crate) const NEW_FILE_HEAD: &'static str = "#![enable(implicit_some)]\n";

    /// The style of a file that Playbench creates.
    pub(crate) fn new_file() -> Self {
        Self {
            line_break: "\n",
            indent: "    ".to_owned(),
            extensions: Extensions {
                implicit_some: true,
                explicit_struct_names: false,
            },
        }
    }

    pub(crate) fn of(document: &Document) -> Self {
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
        }
    }

    /// The whole text of a new file that holds `value`.
    pub(crate) fn file(value: &Ron) -> String {
        format!(
            "{}{}\n",
            Self::NEW_FILE_HEAD,
            value.print(&Self::new_file(), "", Shaping::Spread)
        )
    }
}
