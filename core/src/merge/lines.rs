//! Merges text line by line: comments, JSON, and RON that does not parse.
//!
//! The diffs are `similar`'s. Its `TextMerge` is not used, because it makes a conflict of changes to
//! adjacent lines, such as two neighbouring fields.

use std::ops::Range;

use similar::{Algorithm, DiffTag};

use super::{MergedText, Versions};

/// Lines of the base, and the lines that one side has in their place.
struct Hunk {
    base: Range<usize>,
    own: Range<usize>,
}

fn hunks(base: &[&str], own: &[&str]) -> Vec<Hunk> {
    let operations = similar::capture_diff_slices(Algorithm::Myers, base, own);
    let (mut hunks, mut at): (Vec<Hunk>, _) = (Vec::new(), [0, 0]);
    for (tag, old, new) in operations.iter().map(|operation| operation.as_tag_tuple()) {
        let end = [at[0] + old.len(), at[1] + new.len()];
        if tag != DiffTag::Equal {
            hunks.push(Hunk {
                base: at[0]..end[0],
                own: at[1]..end[1],
            });
        }
        at = end;
    }
    hunks
}

/// The text that one side has for the lines `range` of the base, which holds all of `hunks`.
fn text_for(range: &Range<usize>, hunks: &[Hunk], base: &[&str], own: &[&str]) -> String {
    match (hunks.first(), hunks.last()) {
        (Some(first), Some(last)) => own[first.own.start - (first.base.start - range.start)
            ..last.own.end + (range.end - last.base.end)]
            .concat(),
        _ => base[range.clone()].concat(),
    }
}

/// `place` is what a conflict is said to be in. Without one, it is named by its line.
pub(super) fn merge(texts: Versions<&str>, place: Option<&str>) -> MergedText {
    let lines = texts.map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let sides = [
        hunks(&lines.base, &lines.ours),
        hunks(&lines.base, &lines.theirs),
    ];
    let (mut merged, mut at, mut next) = (MergedText::default(), 0, [0, 0]);
    while let Some(start) = (0..2)
        .filter_map(|side| sides[side].get(next[side]))
        .map(|hunk| hunk.base.start)
        .min()
    {
        let (mut range, first) = (start..start, next);
        while let Some(side) = (0..2).find(|&side| {
            sides[side]
                .get(next[side])
                .is_some_and(|hunk| hunk.base.start < range.end || hunk.base.start == start)
        }) {
            range.end = range.end.max(sides[side][next[side]].base.end);
            next[side] += 1;
        }
        let ours = text_for(
            &range,
            &sides[0][first[0]..next[0]],
            &lines.base,
            &lines.ours,
        );
        let theirs = text_for(
            &range,
            &sides[1][first[1]..next[1]],
            &lines.base,
            &lines.theirs,
        );
        merged.push_str(&lines.base[at..range.start].concat());
        let base = lines.base[range.clone()].concat();
        match (Versions {
            base: &base,
            ours: &ours,
            theirs: &theirs,
        })
        .agreed()
        {
            Some(agreed) => merged.push_str(agreed),
            None => {
                let line = format!("line {}", range.start + 1);
                merged.append(MergedText::conflict_of_lines(
                    place.unwrap_or(&line),
                    &ours,
                    &theirs,
                ));
            }
        }
        at = range.end;
    }
    merged.push_str(&lines.base[at..].concat());
    merged
}
