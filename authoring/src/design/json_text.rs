//! Writes a schema's JSON so that what has not changed in it keeps its text.

use std::sync::Arc;

use playbench_core::ron::{Document, Node};
use playbench_core::schema::parse_json;
use playbench_core::text::{Span, indentation, line_break};
use serde_json::Value as Json;

use crate::edit::patch::with_splices;
use crate::edit::values::spliced;

/// A list or an object that is longer than this on one line is spread over several.
const LINE_CHARACTERS: usize = 100;

struct Printer<'a> {
    line_break: &'a str,
    /// One level of indentation.
    indent: &'a str,
}

/// The text of a new file.
pub(crate) fn fresh(json: &Json) -> String {
    Printer {
        line_break: "\n",
        indent: "  ",
    }
    .print(json, None, "")
        + "\n"
}

/// The text of a file once it holds `new`.
pub(super) fn rewritten(text: &Arc<String>, new: &Json) -> String {
    let (document, old) = (
        Document::parse(text.clone()),
        parse_json(text).unwrap_or_default(),
    );
    let root = document.root();
    let indent = root
        .children()
        .next()
        .map(|first| indentation(text, first.span().start()))
        .filter(|indent| !indent.is_empty());
    let printed = Printer {
        line_break: line_break(text),
        indent: indent.unwrap_or("  "),
    }
    .print(new, Some((root, &old)), "");
    let kept = String::from_utf8_lossy(spliced(root, &printed).bytes()).into_owned();
    // The spans are those of our RON parser, which may have misread something that only JSON allows.
    if parse_json(&kept).is_ok_and(|read| read == *new) {
        kept
    } else {
        fresh(new)
    }
}

impl Printer<'_> {
    /// The text of a list or an object that has as many parts as before, each put where its predecessor stood.
    fn in_place(&self, new: &Json, node: Node<'_>, old: &Json) -> Option<String> {
        let part = |new: &Json, node: Node<'_>, old: Option<&Json>| {
            let indentation = indentation(node.document().text(), node.span().start());
            (
                node.span(),
                self.print(new, old.map(|old| (node, old)), indentation),
            )
        };
        let splices: Vec<(Span, String)> = match (new, old) {
            (Json::Array(new), Json::Array(old)) if new.len() == old.len() => new
                .iter()
                .zip(old)
                .zip(node.children())
                .map(|((new, old), node)| part(new, node, Some(old)))
                .collect(),
            // A key that has moved takes its text with it, which is not done here.
            (Json::Object(new), Json::Object(old))
                if new.len() == old.len()
                    && new
                        .keys()
                        .zip(old.keys())
                        .all(|(key, was)| key == was || !old.contains_key(key)) =>
            {
                let entries = new.iter().zip(old).zip(node.entries());
                let splices = entries.flat_map(|(((key, new), (was, old)), (key_node, node))| {
                    [
                        part(&key.as_str().into(), key_node, Some(&was.as_str().into())),
                        part(new, node, Some(old)),
                    ]
                });
                splices.collect()
            }
            _ => return None,
        };
        let start = node.span().start();
        let within = splices
            .into_iter()
            .map(|(span, text)| (Span::new(span.start() - start, span.end() - start), text));
        Some(with_splices(node.source(), within.collect()))
    }

    /// `old` is what stood in its place, and `indentation` what its line starts with.
    fn print(&self, new: &Json, old: Option<(Node<'_>, &Json)>, indentation: &str) -> String {
        // As text, since the order of keys counts.
        if let Some((node, _)) = old.filter(|(_, old)| old.to_string().eq(&new.to_string())) {
            return node.source().to_owned();
        }
        if let Some(text) = old.and_then(|(node, old)| self.in_place(new, node, old)) {
            return text;
        }
        let deeper = format!("{indentation}{}", self.indent);
        let (brackets, parts): (_, Vec<String>) = match new {
            Json::Object(entries) => {
                let entry = |(index, (key, value)): (usize, (&String, &Json))| {
                    let was = old.and_then(|(node, old)| {
                        let renamed = || {
                            old.as_object()?
                                .keys()
                                .nth(index)
                                .filter(|key| !entries.contains_key(*key))
                        };
                        let key = old.get(key).map(|_| key).or_else(renamed)?;
                        Some((node.get(key)?, &old[key]))
                    });
                    format!(
                        "{}: {}",
                        Json::from(key.as_str()),
                        self.print(value, was, &deeper)
                    )
                };
                (['{', '}'], entries.iter().enumerate().map(entry).collect())
            }
            Json::Array(items) => {
                let item = |(index, value): (usize, &Json)| {
                    let was = old.and_then(|(node, old)| {
                        let index = old
                            .as_array()?
                            .iter()
                            .position(|same| same == value)
                            .unwrap_or(index);
                        node.children().nth(index).zip(old.get(index))
                    });
                    self.print(value, was, &deeper)
                };
                (['[', ']'], items.iter().enumerate().map(item).collect())
            }
            _ => return new.to_string(),
        };
        let ([open, close], line, line_break) = (brackets, parts.join(", "), self.line_break);
        let was_spread = old.is_some_and(|(node, _)| node.source().contains('\n'));
        if parts.is_empty()
            || !was_spread
                && !line.contains('\n')
                && indentation.len() + line.chars().count() <= LINE_CHARACTERS
        {
            let padding = if old.is_some_and(|(node, _)| node.source().starts_with("{ ")) {
                " "
            } else {
                ""
            };
            format!("{open}{padding}{line}{padding}{close}")
        } else {
            format!(
                "{open}{line_break}{deeper}{}{line_break}{indentation}{close}",
                parts.join(&format!(",{line_break}{deeper}"))
            )
        }
    }
}
