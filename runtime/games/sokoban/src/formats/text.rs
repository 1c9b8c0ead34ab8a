//! XSB, `.sok` and Boxoban collections: boards, with notes between them.

use std::ops::Range;

use super::board::Notation;
use super::lines::{self, TextLine};
use super::notes::{self, TitlePlacement};
use super::raw_level::RawLevel;
use super::{one_line, titles};

pub(super) fn raw_levels(text: &str) -> Vec<RawLevel> {
    let sources = lines::unquoted(text);
    let lines = lines::classify(&sources);
    let boards = boards(&lines);
    let (Some(first), Some(last)) = (boards.first(), boards.last()) else {
        return Vec::new();
    };
    let (head, tail) = (&lines[..first.start], &lines[last.end..]);
    let notes = Vec::from_iter(
        lines
            .iter()
            .copied()
            .zip(sources.iter().map(|line| line.trim())),
    );
    let gap_ends = boards[1..]
        .iter()
        .map(|board| board.start)
        .chain([lines.len()]);
    let gaps = Vec::from_iter(
        boards
            .iter()
            .zip(gap_ends)
            .map(|(board, end)| &notes[board.end..end]),
    );
    let are_titles_after = titles::are_after(&notes[..first.start], &gaps);
    let placement = TitlePlacement::new(tail, are_titles_after);
    let (preface, mut heading) = placement.split(head, true);
    let collection_author = notes::value(preface, "author");

    let mut raw_levels = Vec::with_capacity(boards.len());
    for (index, board) in boards.iter().enumerate() {
        let (after, next_heading) = match boards.get(index + 1) {
            Some(next) => placement.split(&lines[board.end..next.start], false),
            None => (tail, &[][..]),
        };
        let value = |key| notes::value(after, key).or_else(|| notes::value(heading, key));
        let bare_title = match index {
            _ if are_titles_after => titles::after(gaps[index]).map(|(_, title)| title),
            0 => titles::before(&notes[..board.start], true),
            _ => titles::before(gaps[index - 1], false),
        };
        let title = value("title").or(bare_title);
        let mut own_notes = (board.end + 1..).zip(after);
        let exported = own_notes.find_map(|(number, line)| {
            let hashes = notes::value(std::slice::from_ref(line), "stage-hash")?;
            Some((number, hashes.to_owned()))
        });
        let rows = board.clone().filter_map(|index| match lines[index] {
            TextLine::Row(row) => Some((index + 1, row.to_owned())),
            _ => None,
        });
        raw_levels.push(RawLevel {
            line: board.start + 1,
            rows: rows.collect(),
            notation: match value("outside") {
                Some("_") => Notation::Explicit,
                _ => Notation::Standard,
            },
            title: title.and_then(one_line),
            has_bare_title: value("title").is_none(),
            exported,
            id: value("stage-id").and_then(one_line),
            author: value("author").or(collection_author).and_then(one_line),
            solutions: notes::solutions(after)
                .chain(notes::solutions(heading))
                .collect(),
        });
        heading = next_heading;
    }
    raw_levels
}

/// The lines that each board takes up.
fn boards(lines: &[TextLine<'_>]) -> Vec<Range<usize>> {
    let (mut boards, mut start) = (Vec::new(), 0);
    for run in
        lines.chunk_by(|one, next| matches!((one, next), (TextLine::Row(_), TextLine::Row(_))))
    {
        let rows: Vec<&str> = run
            .iter()
            .filter_map(|line| {
                if let TextLine::Row(row) = line {
                    Some(*row)
                } else {
                    None
                }
            })
            .collect();
        let end = start + run.len();
        // A board that Playbench writes cell by cell may start with any row.
        let is_explicit = matches!(lines.get(end), Some(TextLine::Key("Outside", _)));
        let is_apart = start == 0 || lines[start - 1] == TextLine::Blank;
        let title = usize::from(is_apart && !is_explicit && lines::starts_with_title(&rows));
        let rows = &rows[title..];
        if rows.iter().any(|row| lines::indicates_board(row)) && !lines::is_decoration(rows) {
            boards.push(start + title..end);
        }
        start = end;
    }
    boards
}
