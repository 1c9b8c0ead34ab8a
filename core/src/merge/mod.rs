//! Three-way merging of a file that was changed both here and on disk.

mod lines;
mod structure;

use crate::files::Contents;
use crate::grid::{Cell, Grid, GridFile, GridFormat};
use crate::path::ProjectPath;
use crate::ron::Document;
use crate::text::Encoding;

/// Whose change is kept where two changes conflict.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MergeSide {
    /// The unsaved edit.
    Ours,
    /// The change on disk.
    Theirs,
}

impl MergeSide {
    fn of<T>(self, ours: T, theirs: T) -> T {
        if self == Self::Ours { ours } else { theirs }
    }
}

/// A place that both sides changed, each in its own way.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MergeConflict {
    /// Where, for a designer: `desk.price`, `cell C4`, `line 3`.
    pub place: String,
    /// What the unsaved edit has there. There is nothing if it deleted it.
    pub ours: Option<String>,
    /// What the disk has there.
    pub theirs: Option<String>,
}

/// The three versions of something that is merged.
#[derive(Clone, Copy)]
pub struct Versions<T> {
    /// What both sides started from.
    pub base: T,
    /// The version with the unsaved edits.
    pub ours: T,
    /// The version on disk.
    pub theirs: T,
}

impl<T> Versions<T> {
    fn map<U>(self, mut convert: impl FnMut(T) -> U) -> Versions<U> {
        Versions {
            base: convert(self.base),
            ours: convert(self.ours),
            theirs: convert(self.theirs),
        }
    }

    fn as_ref(&self) -> Versions<&T> {
        Versions {
            base: &self.base,
            ours: &self.ours,
            theirs: &self.theirs,
        }
    }

    fn all(&self, holds: impl Fn(&T) -> bool) -> bool {
        holds(&self.base) && holds(&self.ours) && holds(&self.theirs)
    }

    /// The result, if at most one side has changed or both have changed alike.
    fn agreed(self) -> Option<T>
    where
        T: PartialEq,
    {
        if self.ours == self.base || self.ours == self.theirs {
            Some(self.theirs)
        } else {
            (self.theirs == self.base).then_some(self.ours)
        }
    }
}

impl<T> Versions<Option<T>> {
    fn transpose(self) -> Option<Versions<T>> {
        Some(Versions {
            base: self.base?,
            ours: self.ours?,
            theirs: self.theirs?,
        })
    }
}

/// Merges one file, and gathers the conflicts.
struct Merger<'m> {
    id_fields: &'m [&'m str],
    side: MergeSide,
    conflicts: Vec<MergeConflict>,
}

impl Merger<'_> {
    fn conflict(&mut self, place: impl Into<String>, ours: Option<&str>, theirs: Option<&str>) {
        let shown = |text: &str| text.trim().to_owned();
        self.conflicts.push(MergeConflict {
            place: place.into(),
            ours: ours.map(shown),
            theirs: theirs.map(shown),
        });
    }

    fn contents(&mut self, path: &ProjectPath, versions: Versions<&Contents>) -> Option<Contents> {
        if path.has_extension("csv") {
            return self
                .grid(versions.map(|contents| GridFile::parse(contents, GridFormat::default())));
        }
        let texts = versions.map(Contents::text).transpose()?;
        let documents = texts.map(|text| Document::parse(text.clone()));
        let is_whole =
            path.has_extension("ron") && documents.all(|document| !document.has_syntax_error());
        Some(
            if is_whole {
                self.documents(documents.as_ref())
            } else {
                self.lines(texts.map(|text| text.as_str()), None)
            }
            .into(),
        )
    }

    /// Cell by cell, in the dialect on disk.
    fn grid(&mut self, sheets: Versions<GridFile>) -> Option<Contents> {
        let grids = sheets.as_ref().map(|sheet| &sheet.grid);
        let titles = sheets.as_ref().map(GridFile::title);
        let frame = if titles.ours != titles.base {
            titles.agreed().map(|_| &sheets.ours)?
        } else {
            &sheets.theirs
        };
        let merged = grids
            .agreed()
            .cloned()
            .or_else(|| onto_resized(grids.base, grids.ours, grids.theirs))
            .or_else(|| onto_resized(grids.base, grids.theirs, grids.ours))
            .or_else(|| {
                grids.all(|grid| grid.size() == grids.base.size()).then(|| {
                    Grid::from_fn(grids.base.width(), grids.base.height(), |cell| {
                        let codes = grids.map(|grid| grid.get(cell).unwrap_or(Grid::BLANK));
                        codes.agreed().unwrap_or_else(|| {
                            let texts = sheets.as_ref().map(|sheet| sheet.text_of(cell));
                            self.conflict(
                                format!("cell {}", sheets.theirs.name_of(cell)),
                                Some(&texts.ours),
                                Some(&texts.theirs),
                            );
                            self.side.of(codes.ours, codes.theirs)
                        })
                    })
                })
            })?;
        frame.with_grid(&merged).ok()
    }
}

/// The cells that were `painted`, put on a grid that was only `resized`, if it is plain where they go.
fn onto_resized(base: &Grid, painted: &Grid, resized: &Grid) -> Option<Grid> {
    if painted.size() != base.size() || resized.size() == base.size() {
        return None;
    }
    let [across, down] =
        [0, 1].map(|axis| resized.size()[axis] as isize - base.size()[axis] as isize);
    let moved = |[x, y]: Cell, [right, down]: [isize; 2]| {
        [x.wrapping_add_signed(right), y.wrapping_add_signed(down)]
    };
    let mut shifts: Vec<_> = [0, across / 2, across]
        .into_iter()
        .flat_map(|x| [0, down / 2, down].map(|y| [x, y]))
        .collect();
    shifts.sort_unstable();
    shifts.dedup();
    shifts.retain(|&shift| {
        base.cells().all(|(cell, code)| {
            resized
                .get(moved(cell, shift))
                .is_none_or(|own| own == code)
        })
    });
    let ([shift], mut merged) = (<[_; 1]>::try_from(shifts).ok()?, resized.clone());
    for (cell, code) in painted
        .cells()
        .filter(|&(cell, code)| base.get(cell) != Some(code))
    {
        merged.get(moved(cell, shift))?;
        merged.set(moved(cell, shift), code);
    }
    Some(merged)
}

/// Merges two changed versions of a file, of which any may be absent. Where they conflict, `side` wins.
///
/// A list's items are told apart by their `id_fields`, or else by a field `id`.
pub fn merge(
    path: &ProjectPath,
    id_fields: &[&str],
    versions: Versions<Option<&Contents>>,
    side: MergeSide,
) -> (Option<Contents>, Vec<MergeConflict>) {
    if let Some(agreed) = versions.agreed() {
        return (agreed.cloned(), Vec::new());
    }
    let mut merger = Merger {
        id_fields,
        side,
        conflicts: Vec::new(),
    };
    if let Some(merged) = versions
        .transpose()
        .and_then(|versions| merger.contents(path, versions))
    {
        return (Some(merged), merger.conflicts);
    }
    let shown = |contents: &Contents| Encoding::default().decode_lossily(contents.bytes());
    let whole = MergeConflict {
        place: "the whole file".to_owned(),
        ours: versions.ours.map(shown),
        theirs: versions.theirs.map(shown),
    };
    (
        side.of(versions.ours, versions.theirs).cloned(),
        vec![whole],
    )
}
