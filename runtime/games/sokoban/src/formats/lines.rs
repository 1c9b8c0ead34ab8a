//! Tells what each line of a text collection is.

use super::{board, run_length};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TextLine<'a> {
    Blank,
    /// Part of a board, perhaps with a stray character in it.
    Row(&'a str),
    /// `Name: value`, with or without a `;` before it.
    Key(&'a str, &'a str),
    /// A line that announces a solution, with whatever moves follow its colon.
    Solution(&'a str),
    Moves(&'a str),
    /// Any other words, without their `;`.
    Text(&'a str),
    /// A line of a `Comment:` block, or one that starts with `::`.
    Comment,
}

/// The keys that are common enough not to be mistaken for a title with a colon in it.
const KEYS: &str = "title author authors outside id comment comments comment-end comment_end \
    collection set copyright date description difficulty email homepage note notes stage-hash \
    stage-id url website";

/// The lines of a text. If it has a board that is quoted as in a mail, they are without their `>`.
pub(super) fn unquoted(text: &str) -> Vec<&str> {
    fn quoted(line: &str) -> Option<&str> {
        let marks = line.len() - line.trim_start_matches(['>', ' ', '\t']).len();
        Some(&line[line[..marks].rfind('>')? + 1..])
    }
    let quotations = || text.lines().filter_map(quoted);
    if !quotations().any(|line| is_row(line.trim()) && indicates_board(line)) {
        return text.lines().collect();
    }
    let space = usize::from(quotations().all(|line| line.is_empty() || line.starts_with(' ')));
    let unquoted = |line| quoted(line).map_or(line, |rest| rest.get(space..).unwrap_or_default());
    text.lines().map(unquoted).collect()
}

pub(super) fn classify<'a>(sources: &[&'a str]) -> Vec<TextLine<'a>> {
    let mut lines: Vec<TextLine<'_>> = Vec::with_capacity(sources.len());
    let mut open_comment = None;
    for source in sources {
        let follows_solution = matches!(
            lines.last(),
            Some(TextLine::Solution(_) | TextLine::Moves(_))
        );
        let line = classify_one(source, follows_solution);
        if let TextLine::Key(name, _) = line {
            match name.to_ascii_lowercase().as_str() {
                "comment" => open_comment = Some(lines.len()),
                "comment-end" | "comment_end" => {
                    let start = open_comment.take().unwrap_or(lines.len());
                    lines[start..].fill(TextLine::Comment);
                }
                _ => {}
            }
        }
        lines.push(line);
    }
    // A row too damaged to be known by itself must not cut its board in two.
    for index in 1..lines.len().saturating_sub(1) {
        if let [TextLine::Row(_), TextLine::Text(_), TextLine::Row(_)] =
            lines[index - 1..=index + 1]
            && !could_be_title(sources[index].trim())
        {
            lines[index] = TextLine::Row(sources[index]);
        }
    }
    for index in 0..lines.len() {
        let (before, after) = (
            index.checked_sub(1).map(|before| lines[before]),
            lines.get(index + 1).copied(),
        );
        let source = sources[index].trim();
        match lines[index] {
            // A wall with a note after it must not drop out of its board in silence.
            TextLine::Text(_)
                if source.starts_with("####")
                    && [before, after]
                        .iter()
                        .any(|line| matches!(line, Some(TextLine::Row(_)))) =>
            {
                lines[index] = TextLine::Row(sources[index]);
            }
            TextLine::Row(_)
                if matches!(before, Some(TextLine::Text(_))) && is_underline(source) =>
            {
                lines[index] = TextLine::Comment;
            }
            _ => {}
        }
    }
    lines
}

fn is_underline(line: &str) -> bool {
    line.len() > 2
        && ['*', '.']
            .iter()
            .any(|&symbol| line.chars().all(|own| own == symbol))
}

fn classify_one(source: &str, follows_solution: bool) -> TextLine<'_> {
    let trimmed = source.trim();
    let words = trimmed.trim_start_matches(';').trim_start();
    let (name, value) = words.split_once(':').unwrap_or((words, ""));
    let (name, value) = (name.trim_end(), value.trim_start());
    let is_date = name
        .get(..5)
        .is_some_and(|start| start.eq_ignore_ascii_case("date "));
    let is_key = name.len() < words.len()
        && (is_date || KEYS.split(' ').any(|key| key.eq_ignore_ascii_case(name)));
    if trimmed.is_empty() {
        TextLine::Blank
    } else if trimmed.starts_with("::") {
        TextLine::Comment
    } else if is_key {
        TextLine::Key(name, value)
    } else if announces_solution(name) {
        TextLine::Solution(value)
    } else if !trimmed.starts_with(';') && is_row(trimmed) {
        TextLine::Row(source)
    } else if is_moves(words, follows_solution) {
        TextLine::Moves(words)
    } else {
        TextLine::Text(words)
    }
}

/// `Solution`, `Solution/Moves`, `Best solution (12 pushes)` and the like.
fn announces_solution(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let rest = name
        .strip_prefix("best ")
        .unwrap_or(&name)
        .strip_prefix("solution");
    rest.is_some_and(|rest| !rest.trim_start().starts_with(char::is_alphabetic))
}

fn is_moves(words: &str, follows_solution: bool) -> bool {
    let is_letter = |symbol| "lurdLURD".contains(symbol);
    // "Dull" is a title: a solution ends on a push, unless it is long enough to be wrapped.
    let is_word = words.len() < 9 && words.ends_with(char::is_lowercase);
    words.contains(is_letter)
        && (words.chars()).all(|symbol| is_letter(symbol) || symbol == ' ' || is_repeat(symbol))
        && (follows_solution || !is_word)
}

fn is_repeat(symbol: char) -> bool {
    symbol.is_ascii_digit() || symbol == '(' || symbol == ')'
}

/// The letters that stand for tiles are left out, since words have them too.
fn is_tile(symbol: char) -> bool {
    !symbol.is_alphabetic() && board::tile(symbol).is_some()
}

fn is_well_formed(row: &str) -> bool {
    (row.chars()).all(|symbol| board::tile(symbol).is_some() || is_repeat(symbol) || symbol == '|')
}

/// `#12` or `#1 (b)`, which numbers a level.
fn is_number(line: &str) -> bool {
    let digits = line.strip_prefix('#').map_or("", str::trim_start);
    digits.starts_with(|symbol: char| symbol.is_ascii_digit())
        && !digits.contains(|symbol| symbol == '|' || (symbol != ' ' && is_tile(symbol)))
}

fn is_row(line: &str) -> bool {
    let tiles = line
        .matches(|symbol| symbol != ' ' && is_tile(symbol))
        .count();
    let unknown_symbols = line
        .matches(|symbol| symbol != '|' && !is_tile(symbol))
        .count();
    if !line.contains(['#', '|']) {
        // Some programs draw walls with `X`. Such a board is refused, and must not pass for notes.
        let has_other_walls = line.starts_with('X')
            && line.ends_with('X')
            && unknown_symbols == line.matches('X').count()
            && unknown_symbols < line.len();
        // With no wall to go by, "1." and "2-1" are titles.
        return has_other_walls
            || unknown_symbols == 0
            || (line.contains(['@', '$']) && tiles > 2 * unknown_symbols);
    }
    let is_walled = line.starts_with('#') && line.ends_with('#');
    !is_number(line) && (is_well_formed(line) || is_walled || tiles >= unknown_symbols)
}

fn could_be_title(line: &str) -> bool {
    line.starts_with(';')
        || is_number(line)
        || (!line.starts_with('#') && line.contains(char::is_alphanumeric))
}

/// Whether rows are only a rule or a banner of `#`: they have no room and nothing in one.
pub(super) fn is_decoration(rows: &[&str]) -> bool {
    // Two rows with floor in them are what is left of a board that is cut off, or split by a blank line.
    let has_floor = |row: &&str| row.trim().contains("  ");
    let is_room = (rows.len() > 2 || rows.len() == 2 && rows.iter().any(has_floor))
        && rows.iter().all(|row| is_well_formed(row.trim()));
    let has_objects = |row: &&str| {
        row.contains(['@', '$', '+', '|'])
            || (is_well_formed(row.trim()) && row.contains(['.', '*', 'p', 'P', 'b', 'B']))
    };
    !is_room && !rows.iter().any(has_objects)
}

/// Whether a row shows that its neighbours are a board, and not a rule or a banner in the notes.
pub(super) fn indicates_board(row: &str) -> bool {
    row.contains(['@', '$'])
        || (row.contains('#') && is_well_formed(row.trim()))
        || (row.contains('+') && row.matches('+').count() == 1)
}

/// Whether the first of some rows is no part of a board, but a title such as `#2.` or `...`.
pub(super) fn starts_with_title(rows: &[&str]) -> bool {
    let Some(first) = rows.first().map(|row| row.trim()) else {
        return false;
    };
    let is_numbered =
        first.contains(|symbol: char| symbol.is_ascii_digit()) && !first.ends_with('#');
    if first.contains(['@', '|'])
        || (first.contains('$') && first.starts_with('#') && first.ends_with('#'))
        || (first.contains(['+', 'p', 'P']) && is_well_formed(first) && !is_numbered)
    {
        return false;
    }
    let Some(second) = rows.get(1) else {
        return true;
    };
    // It is above the board's top wall, and could not be a wall itself.
    let floor = [' ', '-', '_', '\t'];
    let top = second.trim_matches(floor);
    let is_solid = top.chars().all(|symbol| symbol == '#');
    let is_top = top.contains('#')
        && top
            .chars()
            .all(|symbol| symbol == '#' || floor.contains(&symbol));
    let could_be_row = is_well_formed(first)
        && run_length::expand(first, board::MAX_SYMBOLS).is_ok_and(|row| {
            let (row, ends) = (row.trim_matches(floor), ['#', '*', 'B']);
            row.is_empty() || row.contains('$') || (row.starts_with(ends) && row.ends_with(ends))
        });
    is_top && !could_be_row && (is_solid || first.matches('#').count() < 2)
}
