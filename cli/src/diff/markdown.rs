//! A diff for a pull request: a table, and then the pictures of layers.

use playbench_authoring::comparison::Subject;
use playbench_core::counted;
use playbench_core::project::Change;

use super::{Diff, name_of, text};
use crate::markup::{code, code_block, code_in_table};

/// A comment on GitHub may have 65,536 characters.
const MAX_BYTES: usize = 60_000;
const MAX_CELL_CHARACTERS: usize = 1000;

pub(super) fn render(diff: &Diff<'_>) -> String {
    let (mut rows, mut pictures, mut listed) = (String::new(), String::new(), 0);
    for difference in &diff.differences {
        let name = name_of(difference);
        let kind = match &difference.subject {
            Subject::Record(Change::Added(_)) => " **added**",
            Subject::Record(Change::Removed(_)) => " **deleted**",
            Subject::Record(Change::Renamed(..)) => " **renamed**",
            _ => "",
        };
        let sides = difference
            .sides
            .clone()
            .unwrap_or([String::new(), difference.words.clone()]);
        let [before, after] =
            sides.map(|side| match side.char_indices().nth(MAX_CELL_CHARACTERS) {
                Some((end, _)) => code_in_table(&side[..end]) + "…",
                None => code_in_table(&side),
            });
        let row = format!("| {}{kind} | {before} | {after} |\n", code_in_table(&name));
        let lines = Vec::from_iter(diff.layers_of(difference).iter().flat_map(text::picture));
        let picture = if lines.is_empty() {
            String::new()
        } else {
            format!("\n{}\n\n{}\n", code(&name), code_block(&lines))
        };
        if rows.len() + pictures.len() + row.len() + picture.len() > MAX_BYTES {
            break;
        }
        (rows, pictures, listed) = (rows + &row, pictures + &picture, listed + 1);
    }
    let mut text = format!(
        "## Content\n\n{} since {}.\n",
        diff.count(),
        code(diff.since)
    );
    if listed > 0 {
        text += &format!("\n| What | Before | After |\n|---|---|---|\n{rows}{pictures}");
    }
    if listed < diff.differences.len() {
        let rest = counted(diff.differences.len() - listed, "more change");
        text += &format!("\nThere is no room for {rest}. The other formats list all.\n");
    }
    text
}
