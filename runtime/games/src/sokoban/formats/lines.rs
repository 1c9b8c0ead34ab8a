//! Tells what each line of a text collection is.

use super::board;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Line<'a> {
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
    Remark,
}

/// The keys that are common enough not to be mistaken for a title with a colon in it.
const KEYS: &str = "title author authors outside id comment comments comment-end comment_end \
    collection set copyright date description difficulty email homepage note notes stage-id url website";

pub(super) fn classify(text: &str) -> Vec<Line<'_>> {
    let sources: Vec<&str> = text.lines().collect();
    let mut lines: Vec<Line<'_>> = Vec::with_capacity(sources.len());
    let mut open_comment = None;
    for source in &sources {
        let follows_solution = matches!(lines.last(), Some(Line::Solution(_) | Line::Moves(_)));
        let line = classify_one(source, follows_solution);
        if let Line::Key(name, _) = line {
            match name.to_ascii_lowercase().as_str() {
                "comment" => open_comment = Some(lines.len()),
                "comment-end" | "comment_end" => {
                    let start = open_comment.take().unwrap_or(lines.len());
                    lines[start..].fill(Line::Remark);
                }
                _ => {}
            }
        }
        lines.push(line);
    }
    // A row too damaged to be known by itself must not cut its board in two.
    for index in 1..lines.len().saturating_sub(1) {
        if let [Line::Row(_), Line::Text(_), Line::Row(_)] = lines[index - 1..=index + 1]
            && !could_be_title(sources[index].trim())
        {
            lines[index] = Line::Row(sources[index]);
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
            Line::Text(_)
                if source.starts_with("####")
                    && [before, after]
                        .iter()
                        .any(|line| matches!(line, Some(Line::Row(_)))) =>
            {
                lines[index] = Line::Row(sources[index])
            }
            Line::Row(_) if matches!(before, Some(Line::Text(_))) && is_underline(source) => {
                lines[index] = Line::Remark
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

fn classify_one(source: &str, follows_solution: bool) -> Line<'_> {
    let trimmed = source.trim();
    let words = trimmed.trim_start_matches(';').trim_start();
    let (name, value) = words.split_once(':').unwrap_or((words, ""));
    let (name, value) = (name.trim_end(), value.trim_start());
    let is_key =
        name.len() < words.len() && KEYS.split(' ').any(|key| key.eq_ignore_ascii_case(name));
    if trimmed.is_empty() {
        Line::Blank
    } else if trimmed.starts_with("::") {
        Line::Remark
    } else if is_key {
        Line::Key(name, value)
    } else if announces_solution(name) {
        Line::Solution(value)
    } else if !trimmed.starts_with(';') && is_row(trimmed) {
        Line::Row(source)
    } else if is_moves(words, follows_solution) {
        Line::Moves(words)
    } else {
        Line::Text(words)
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
    let strays = line
        .matches(|symbol| symbol != '|' && !is_tile(symbol))
        .count();
    if !line.contains(['#', '|']) {
        // With no wall to go by, "1." and "2-1" are titles.
        return strays == 0 || (line.contains(['@', '$']) && tiles > 2 * strays);
    }
    let is_walled = line.starts_with('#') && line.ends_with('#');
    !is_number(line) && (is_well_formed(line) || is_walled || tiles >= strays)
}

fn could_be_title(line: &str) -> bool {
    line.starts_with(';')
        || is_number(line)
        || (!line.starts_with('#') && line.contains(char::is_alphanumeric))
}

/// Whether rows are only a rule or a banner of `#`: they have no room and nothing in one.
pub(super) fn is_decoration(rows: &[&str]) -> bool {
    let is_room = rows.len() > 2 && rows.iter().all(|row| is_well_formed(row.trim()));
    let has_things = |row: &&str| {
        row.contains(['@', '$', '+', '|'])
            || (is_well_formed(row.trim()) && row.contains(['.', '*', 'p', 'P', 'b', 'B']))
    };
    !is_room && !rows.iter().any(has_things)
}

/// Whether a row shows that its neighbours are a board, and not a rule or a banner in the notes.
pub(super) fn is_telling(row: &str) -> bool {
    row.contains(['@', '$'])
        || (row.contains('#') && is_well_formed(row.trim()))
        || (row.contains('+') && row.matches('+').count() == 1)
}
