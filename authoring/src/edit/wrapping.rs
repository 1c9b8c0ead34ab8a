//! Lays out anew a value that stood on one line, once edits have made that too long or have broken it.

use playbench_core::ron::{Document, Node, Ron, Style, Wrapping};
use playbench_core::text::indentation;

use super::rewrite::with_part;

/// A value that was longer than this before is as its author wants it.
const MAX_CHARACTERS: usize = 120;

/// The edit that puts `text` in place of `node`, or else one that also spreads the field around it.
pub(super) fn wrapped<'a>(
    style: &Style,
    record: Node<'a>,
    node: Node<'a>,
    text: String,
) -> (Node<'a>, String) {
    let holds_it = |child: &Node<'a>| {
        child.span().start() <= node.span().start() && node.span().end() <= child.span().end()
    };
    let mut path = std::iter::successors(Some(record), |outer| outer.children().find(holds_it));
    // A record that stands on one line is a row of a table, and stays one.
    let on_one_line = path
        .find(|outer| !outer.source().contains('\n'))
        .filter(|outer| outer.index() != record.index());
    let Some(outer) = on_one_line else {
        return (node, text);
    };
    let whole = with_part(outer, node, &text);
    let has_more_parts = text.matches([',', '(', '[', '{']).count()
        > node.source().matches([',', '(', '[', '{']).count();
    let has_grown_too_long =
        outer.source().chars().count() <= MAX_CHARACTERS && whole.chars().count() > MAX_CHARACTERS;
    // Lines of its own would stand in the middle of a list that has none.
    let before = &outer.source()[..node.span().start() - outer.span().start()];
    let breaks_the_line = text.contains('\n') && before.contains(['[', '{']);
    let is_spread = has_more_parts && has_grown_too_long && !text.contains('\n');
    // Printing it anew would lose a comment.
    if !is_spread && !breaks_the_line
        || whole.contains("/*")
        || breaks_the_line && text.contains("//")
    {
        return (node, text);
    }
    let document = Document::parse(whole);
    if document.has_syntax_error() || !document.root().is_container() {
        return (node, text);
    }
    let start = indentation(outer.document().text(), outer.span().start());
    (
        outer,
        Ron::of(document.root()).print(style, start, Wrapping::ByLength),
    )
}
