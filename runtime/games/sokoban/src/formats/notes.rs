//! Reads the lines around the boards, and decides which board each belongs to.

use super::lines::TextLine;

pub(super) fn value<'a>(lines: &[TextLine<'a>], key: &str) -> Option<&'a str> {
    lines.iter().find_map(|line| match *line {
        TextLine::Key(name, value) if name.eq_ignore_ascii_case(key) => Some(value),
        _ => None,
    })
}

/// Each run of moves, put together again from the lines that it was wrapped over.
pub(super) fn solutions(lines: &[TextLine<'_>]) -> impl Iterator<Item = String> {
    fn moves<'a>(line: &TextLine<'a>) -> Option<&'a str> {
        match *line {
            TextLine::Solution(moves) | TextLine::Moves(moves) => Some(moves),
            _ => None,
        }
    }
    lines
        .chunk_by(|one, next| moves(one).is_some() && matches!(next, TextLine::Moves(_)))
        .map(|run| run.iter().filter_map(moves).collect::<String>())
        .filter(|moves| !moves.is_empty())
}

/// Where a file puts its titles.
#[derive(Clone, Copy)]
pub(super) struct TitlePlacement {
    are_keys_after: bool,
    are_bare_titles_after: bool,
}

impl TitlePlacement {
    pub(super) fn new(tail: &[TextLine<'_>], are_bare_titles_after: bool) -> Self {
        Self {
            are_keys_after: value(tail, "title").is_some(),
            are_bare_titles_after,
        }
    }

    /// Splits the lines before a board into those that are not its own, and its heading.
    ///
    /// Only the last paragraph can be a heading. If that touches one board it goes with that one,
    /// and if it touches both or neither, the placement in the rest of the file decides.
    pub(super) fn split<'a, 'b>(
        self,
        gap: &'b [TextLine<'a>],
        is_first: bool,
    ) -> (&'b [TextLine<'a>], &'b [TextLine<'a>]) {
        let Some(last) = gap.iter().rposition(|&line| line != TextLine::Blank) else {
            return (gap, &[]);
        };
        let blank = gap[..last]
            .iter()
            .rposition(|&line| line == TextLine::Blank);
        let start = blank.map_or(0, |blank| blank + 1);
        let paragraph = &gap[start..=last];
        let (touches_previous, touches_next) = (start == 0 && !is_first, last + 1 == gap.len());
        let is_text = |line| matches!(line, TextLine::Text(_));
        let is_solution = |line| matches!(line, TextLine::Solution(_) | TextLine::Moves(_));
        let heading_start = match (touches_previous, touches_next) {
            (true, false) => None,
            (false, true) => Some(start),
            _ if value(paragraph, "title").is_some() && !self.are_keys_after => Some(start),
            _ if self.are_bare_titles_after => None,
            (true, true) => is_text(gap[last]).then_some(last),
            (false, false) => {
                let has_moves = paragraph.iter().copied().any(is_solution);
                (is_text(gap[start]) && !has_moves).then_some(start)
            }
        };
        gap.split_at(heading_start.unwrap_or(gap.len()))
    }
}
