//! A diff for a terminal, with layers drawn in characters.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use playbench_authoring::comparison::{LayerDifference, LayerVersion, Subject};
use playbench_core::project::Change;
use playbench_core::{Finding, counted};

use super::{Diff, name_of};

/// The most columns and rows that are drawn. Two pictures then fit side by side in 120 characters.
const MAX_SIDE: usize = 18;
/// How many changed cells are named.
const MAX_NAMED: usize = 8;
const WALL: char = '█';

pub(super) fn render(diff: &Diff<'_>) -> String {
    let mut lines = Vec::new();
    for difference in &diff.differences {
        let mut line = format!("{}: {}", name_of(difference), difference.words);
        if let (Subject::Record(Change::Added(_)), Some([_, values])) =
            (&difference.subject, &difference.sides)
            && !values.is_empty()
        {
            line += &format!(", with {values}");
        }
        lines.push(line);
        for layer in diff.layers_of(difference) {
            lines.extend(picture(&layer).iter().map(|line| format!("    {line}")));
        }
    }
    lines.push(format!("{} since {}", diff.count(), diff.since));
    String::from_iter(lines.iter().map(|line| Finding::escape(line) + "\n"))
}

/// The versions of a layer side by side, with each changed cell in brackets, and a legend.
pub(super) fn picture(layer: &LayerDifference<'_>) -> Vec<String> {
    let versions = Vec::from_iter(layer.versions.iter().flatten());
    let symbols = symbols(&versions);
    let columns = Vec::from_iter(versions.iter().map(|version| rows(version, &symbols)));
    let mut lines = Vec::new();
    if versions[0].record.collection().layers.len() > 1 {
        lines.push(format!("{}:", versions[0].layer().field));
    }
    for y in 0..columns.iter().map(Vec::len).max().unwrap_or(0) {
        let row = |rows: &Vec<String>| {
            format!(
                "{:1$}",
                rows.get(y).map_or("", String::as_str),
                rows[0].chars().count()
            )
        };
        let line =
            Vec::from_iter(columns.iter().map(row)).join(if y == 0 { "  →  " } else { "     " });
        lines.push(line.trim_end().to_owned());
    }
    let newest = versions[versions.len() - 1];
    let legend = symbols.iter().filter(|(_, symbol)| **symbol != ' ');
    lines.push(
        Vec::from_iter(legend.map(|(code, symbol)| format!("{symbol} {}", newest.name_of(*code))))
            .join("   "),
    );
    lines.extend(notes(layer, MAX_SIDE));
    lines.retain(|line| !line.is_empty());
    lines
}

/// Which part of a layer is drawn, if not all is, and the first changed cells by name.
pub(super) fn notes(layer: &LayerDifference<'_>, max_side: usize) -> Vec<String> {
    let mut notes = Vec::new();
    if let Some(newest) = layer.versions.iter().flatten().last()
        && let [columns, rows] = newest.window(max_side)
        && let [width, height] = newest.grid.size()
        && [columns.len(), rows.len()] != [width, height]
    {
        let [first, last] = [[columns.start, rows.start], [columns.end - 1, rows.end - 1]]
            .map(|cell| newest.record.cell_name(newest.index, cell));
        notes.push(format!("{first} to {last}, of {width} × {height} cells"));
    }
    let mut cells = layer.repainted();
    let mut named = Vec::from_iter(cells.by_ref().take(MAX_NAMED));
    named.extend(
        Some(cells.count())
            .filter(|rest| *rest > 0)
            .map(|rest| format!("and {}", counted(rest, "other"))),
    );
    notes.extend((!named.is_empty()).then(|| named.join(", ")));
    notes
}

fn rows(version: &LayerVersion<'_>, symbols: &BTreeMap<i32, char>) -> Vec<String> {
    let [columns, rows] = version.window(MAX_SIDE);
    let drawn = |cell| match version.grid.get(cell).map_or(' ', |code| symbols[&code]) {
        symbol if version.is_changed(cell) => ['[', symbol, ']'],
        WALL => [WALL; 3],
        symbol => [' ', symbol, ' '],
    };
    rows.map(|y| columns.clone().flat_map(|x| drawn([x, y])).collect())
        .collect()
}

/// A character for each code that is drawn: a block and a dot for the commonest wall and floor, and else a letter of its name.
fn symbols(versions: &[&LayerVersion<'_>]) -> BTreeMap<i32, char> {
    let mut counts = HashMap::<i32, usize>::new();
    for version in versions {
        let [columns, rows] = version.window(MAX_SIDE);
        for code in rows.flat_map(|y| {
            columns
                .clone()
                .filter_map(move |x| version.grid.get([x, y]))
        }) {
            *counts.entry(code).or_default() += 1;
        }
    }
    let mut codes = Vec::from_iter(counts.keys().copied());
    codes.sort_by_key(|code| (Reverse(counts[code]), *code));
    let (newest, mut symbols) = (versions[versions.len() - 1], BTreeMap::new());
    let palette = &newest.layer().palette;
    for code in codes {
        let tile = palette.tile(code);
        let plain = match tile {
            _ if newest.is_solid(code) => Some(WALL),
            _ if code == palette.empty => Some(' '),
            Some(tile) if tile.art.is_some() || tile.over.is_some() => None,
            None if 4 * counts[&code] < counts.values().sum() => None,
            _ => Some('·'),
        };
        let name = tile.map_or("", |tile| &tile.name);
        let initial = name.chars().next().filter(char::is_ascii_alphabetic);
        let own = initial
            .into_iter()
            .flat_map(|letter| [letter.to_ascii_lowercase(), letter.to_ascii_uppercase()]);
        let mut candidates = plain
            .into_iter()
            .chain(own)
            .chain('a'..='z')
            .chain('A'..='Z')
            .chain('0'..='9');
        let symbol = candidates.find(|symbol| symbols.values().all(|taken| taken != symbol));
        symbols.insert(code, symbol.unwrap_or('?'));
    }
    symbols
}
