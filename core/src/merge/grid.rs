//! Merges grids cell by cell.

use super::{MergeSide, MergedFile, MergedText, Versions};
use crate::files::Contents;
use crate::grid::{Grid, GridFile, GridFormat, GridText, shifted};
use crate::text::Encoding;
use crate::wording::counted;

/// There is nothing if it is for a merge by lines: a version is no grid, both have a new title, or rows have come or gone within it.
pub(super) fn merge(versions: Versions<&Contents>) -> Option<MergedFile> {
    let files = versions.map(|contents| GridFile::parse(contents, GridFormat::default()));
    if !files.all(|file| file.grid.width() > 0 && !file.grid.has(Grid::UNREADABLE)) {
        return None;
    }
    let (grids, titles) = (
        files.as_ref().map(|file| &file.grid),
        files.as_ref().map(GridFile::title),
    );
    let words = titles.map(|title| {
        Vec::from_iter(
            title
                .split(|c: char| c.is_whitespace() || ",;\u{feff}".contains(c))
                .filter(|word| !word.is_empty()),
        )
    });
    words.as_ref().agreed()?;
    // The cells are written into the side that has a new title, or else into one that has a new dialect.
    let has_our_title = words.ours != words.base;
    let has_their_dialect =
        files.base.with_grid(grids.theirs).ok().as_ref() != Some(versions.theirs);
    let frame = if has_our_title || !has_their_dialect {
        &files.ours
    } else {
        &files.theirs
    };
    let [ours, theirs] = match MergeSide::BOTH.map(|side| cells(grids, side)) {
        [Some(ours), Some(theirs)] => [ours, theirs],
        _ if has_other_rows_within(grids) => return None,
        _ => return Some(as_one_conflict(versions)),
    };
    let written = [frame.with_grid(&ours).ok()?, frame.with_grid(&theirs).ok()?];
    let [our_file, their_file] = written
        .each_ref()
        .map(|contents| GridFile::parse(contents, GridFormat::default()));
    let (mut text, mut at) = (MergedText::default(), 0);
    for (y, (our_row, their_row)) in ours.rows().zip(theirs.rows()).enumerate() {
        let columns = Vec::from_iter((0..our_row.len()).filter(|&x| our_row[x] != their_row[x]));
        let Some((&first, others)) = columns.split_first() else {
            continue;
        };
        let mut place = format!("cell {}", our_file.name_of([first, y]));
        if !others.is_empty() {
            place += &format!(" and {} in its row", counted(others.len(), "other"));
        }
        let [our_span, their_span] = [&our_file, &their_file].map(|file| file.span_of_row(y));
        text.push_str(&our_file.text[at..our_span.start()]);
        text.append(MergedText::conflict(
            &place,
            &our_file.text[our_span.range()],
            &their_file.text[their_span.range()],
        ));
        at = our_span.end();
    }
    text.push_str(&our_file.text[at..]);
    let encoding = GridText::of(&written[0], Encoding::default()).encoding;
    Some(MergedFile { text, encoding })
}

fn as_one_conflict(versions: Versions<&Contents>) -> MergedFile {
    let texts = versions.map(|contents| GridText::of(contents, Encoding::default()));
    MergedFile {
        text: MergedText::conflict("", &texts.ours.text, &texts.theirs.text),
        encoding: texts.ours.encoding,
    }
}

/// The grid with both sides' changes, where `side` wins a cell. There is none if it is not plain where the cells go.
fn cells(grids: Versions<&Grid>, side: MergeSide) -> Option<Grid> {
    if grids.all(|grid| grid.size() == grids.base.size()) {
        return Some(Grid::from_fn(
            grids.base.width(),
            grids.base.height(),
            |cell| {
                let codes = grids.map(|grid| grid.get(cell).unwrap_or(Grid::BLANK));
                codes.agreed().unwrap_or(side.of(codes.ours, codes.theirs))
            },
        ));
    }
    (grids.agreed().cloned())
        .or_else(|| onto_resized(grids.base, grids.ours, grids.theirs))
        .or_else(|| onto_resized(grids.base, grids.theirs, grids.ours))
}

/// Whether the rows are all as wide, and each side that has more or fewer is no mere resizing.
fn has_other_rows_within(grids: Versions<&Grid>) -> bool {
    let is_plain =
        |own: &&Grid| own.size() == grids.base.size() || shifts(grids.base, own).is_empty();
    grids.all(|grid| grid.width() == grids.base.width()) && grids.all(is_plain)
}

/// How far the cells of `base` may have moved, if `resized` is only that in another size.
fn shifts(base: &Grid, resized: &Grid) -> Vec<[isize; 2]> {
    let mut shifts = base.shifts_to(resized.size());
    shifts.retain(|&shift| {
        base.cells().all(|(cell, code)| {
            resized
                .get(shifted(cell, shift))
                .is_none_or(|own| own == code)
        })
    });
    shifts
}

/// The cells that were `painted`, put on a grid that was only `resized`, if it is plain where they go.
fn onto_resized(base: &Grid, painted: &Grid, resized: &Grid) -> Option<Grid> {
    if painted.size() != base.size() {
        return None;
    }
    let ([shift], mut merged) = (
        <[_; 1]>::try_from(shifts(base, resized)).ok()?,
        resized.clone(),
    );
    for (cell, code) in painted
        .cells()
        .filter(|&(cell, code)| base.get(cell) != Some(code))
    {
        merged.get(shifted(cell, shift))?;
        merged.set(shifted(cell, shift), code);
    }
    Some(merged)
}
