//! XSB, `.sok` and Boxoban collections: boards, with notes between them.

use std::ops::Range;

use super::board::Spelling;
use super::draft::Draft;
use super::lines::{self, Line};
use super::notes::{self, Habit};
use super::one_line;

pub(super) fn drafts(text: &str) -> Vec<Draft> {
    let lines = lines::classify(text);
    let boards = boards(&lines);
    let (Some(first), Some(last)) = (boards.first(), boards.last()) else {
        return Vec::new();
    };
    let (head, tail) = (&lines[..first.start], &lines[last.end..]);
    let habit = Habit::new(head, tail);
    let (preface, mut heading) = habit.split(head, true);
    let collection_author = notes::value(preface, "author");

    let mut drafts = Vec::with_capacity(boards.len());
    for (index, board) in boards.iter().enumerate() {
        let (after, next_heading) = match boards.get(index + 1) {
            Some(next) => habit.split(&lines[board.end..next.start], false),
            None => (tail, &[][..]),
        };
        let value = |key| notes::value(after, key).or_else(|| notes::value(heading, key));
        let title = value("title")
            .or_else(|| notes::bare_title_before(heading))
            .or_else(|| notes::bare_title_after(after));
        let rows = board.clone().filter_map(|index| match lines[index] {
            Line::Row(row) => Some((index + 1, row.to_owned())),
            _ => None,
        });
        drafts.push(Draft {
            line: board.start + 1,
            rows: rows.collect(),
            spelling: match value("outside") {
                Some("_") => Spelling::Literal,
                _ => Spelling::Plain,
            },
            title: title.and_then(one_line),
            id: value("stage-id").and_then(one_line),
            author: value("author").or(collection_author).and_then(one_line),
            solutions: notes::solutions(after)
                .chain(notes::solutions(heading))
                .collect(),
        });
        heading = next_heading;
    }
    drafts
}

/// The lines that each board takes up.
fn boards(lines: &[Line<'_>]) -> Vec<Range<usize>> {
    let (mut boards, mut start) = (Vec::new(), 0);
    for run in lines.chunk_by(|one, next| matches!((one, next), (Line::Row(_), Line::Row(_)))) {
        let rows: Vec<&str> = run
            .iter()
            .filter_map(|line| {
                if let Line::Row(row) = line {
                    Some(*row)
                } else {
                    None
                }
            })
            .collect();
        if rows.iter().any(|row| lines::is_telling(row)) && !lines::is_decoration(&rows) {
            boards.push(start..start + run.len());
        }
        start += run.len();
    }
    boards
}
