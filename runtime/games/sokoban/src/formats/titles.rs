//! Finds the titles that are lines of their own, with no `Title:`.
//!
//! In the `.sok` format a title is the last line before a board, if a blank line precedes it or it is the
//! only line there. Some XSB files put each title after its board instead, which shows in the whole file.

use super::lines::TextLine;

/// A line that could be moves is no title if it is longer than this.
const MAX_MOVE_LIKE_TITLE_LENGTH: usize = 16;

/// A line between boards, with its text as written, trimmed.
pub(super) type NoteLine<'a> = (TextLine<'a>, &'a str);

/// Whether a line has nothing to say: an empty comment, or a rule such as `-----`.
fn is_blank(&(line, source): &NoteLine<'_>) -> bool {
    let words = source.trim_start_matches(';').trim_start();
    let is_rule = words.len() > 3
        && !words.contains(char::is_alphanumeric)
        && words.chars().all(|symbol| words.starts_with(symbol));
    line == TextLine::Comment || words.is_empty() || is_rule
}

fn text<'a>(note: &NoteLine<'a>) -> Option<&'a str> {
    match note.0 {
        TextLine::Text(text) if !is_blank(note) => Some(text),
        _ => None,
    }
}

fn is_comment(note: &NoteLine<'_>) -> bool {
    note.1.starts_with(';')
}

/// The number that a title such as `Level 12` ends with.
fn number(title: &str) -> Option<usize> {
    let words = title.trim_end_matches(|symbol: char| symbol.is_ascii_digit());
    title[words.len()..].parse().ok()
}

/// Where the last paragraph of `gap` starts and ends.
fn last_paragraph(gap: &[NoteLine<'_>]) -> Option<(usize, usize)> {
    let last = gap.iter().rposition(|note| !is_blank(note))?;
    let blank = gap[..last].iter().rposition(is_blank);
    Some((blank.map_or(0, |blank| blank + 1), last))
}

/// The title that the `.sok` format gives the board after `gap`, with its position.
fn title_line<'a>(gap: &[NoteLine<'a>]) -> Option<(usize, &'a str)> {
    let (_, last) = last_paragraph(gap).filter(|(start, last)| start == last)?;
    let previous = gap[..last].iter().rfind(|note| !is_blank(note));
    let is_announced = matches!(previous, Some((TextLine::Solution(""), _)));
    let title = match gap[last] {
        (TextLine::Text(text), _) => text,
        (TextLine::Moves(text), _) if !is_announced && text.len() <= MAX_MOVE_LIKE_TITLE_LENGTH => {
            text
        }
        (TextLine::Solution("") | TextLine::Row(_), source) => source.trim_start_matches(';'),
        _ => return None,
    };
    Some((last, title))
}

/// The title of the board after `gap`. Where the format gives none, a heading of several lines may have one.
pub(super) fn before<'a>(gap: &[NoteLine<'a>], is_first: bool) -> Option<&'a str> {
    if let Some((_, title)) = title_line(gap) {
        return Some(title);
    }
    let (start, last) = last_paragraph(gap)?;
    let (first, rest) = gap[start..=last].split_first()?;
    let is_numbering = |note: &NoteLine<'_>| {
        let is_short = |text: &str| text.split_whitespace().count() <= 2;
        is_comment(note) && text(note).is_some_and(|text| is_short(text) && number(text).is_some())
    };
    let touches_board = last + 1 == gap.len();
    if start == 0 && !is_first && !touches_board {
        // These are the notes of the board before.
        return None;
    }
    if is_numbering(&gap[last]) {
        return text(&gap[last]);
    }
    // Microban's `; 155` and `'The Dungeon'`, or a title with an `Author:` under it.
    let is_subtitle = |note: &NoteLine<'_>| match note.0 {
        TextLine::Key(..) => touches_board || is_comment(first),
        _ => note.1.starts_with('\'') || (touches_board && is_comment(note) && rest.len() == 1),
    };
    let is_heading =
        (start > 0 || is_first) && (is_numbering(first) || rest.iter().all(is_subtitle));
    text(first).filter(|_| is_heading)
}

/// The first line of `gap`, if it could be the title of the board before, with its position.
pub(super) fn after<'a>(gap: &[NoteLine<'a>]) -> Option<(usize, &'a str)> {
    let first = gap.iter().position(|note| !is_blank(note))?;
    Some((first, text(&gap[first])?))
}

/// Whether a file has its titles after their boards. `gaps` are the lines after each board.
pub(super) fn are_after(head: &[NoteLine<'_>], gaps: &[&[NoteLine<'_>]]) -> bool {
    let titles = Vec::from_iter(gaps.iter().map(|gap| after(gap)));
    let Some((_, between)) = gaps.split_last() else {
        return false;
    };
    let has_other_title = |(gap, title): (&&[NoteLine<'_>], &Option<(usize, &str)>)| {
        title_line(gap).is_some_and(|(position, _)| {
            position + 1 == gap.len() || title.is_none_or(|(own, _)| own != position)
        })
    };
    if titles[0].is_none() || between.iter().zip(&titles).any(has_other_title) {
        return false;
    }
    let found = || titles.iter().flatten();
    let touch_their_boards = found().all(|&(position, _)| position == 0);
    let are_numbered = (1..)
        .zip(&titles)
        .all(|(expected, title)| title.is_some_and(|(_, title)| number(title) == Some(expected)));
    let are_comments = gaps
        .iter()
        .zip(&titles)
        .all(|(gap, title)| title.is_some_and(|(position, _)| is_comment(&gap[position])));
    match before(head, true) {
        None => touch_their_boards || are_numbered || are_comments,
        // It may be the name of the collection.
        Some(_) => {
            let stands_apart = head.last().is_some_and(is_blank);
            stands_apart && found().count() > 1 && (touch_their_boards || are_numbered)
        }
    }
}
