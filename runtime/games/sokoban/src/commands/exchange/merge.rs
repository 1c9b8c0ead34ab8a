//! Merges one level into its stage three ways: what it was when exported, what it is, and what the stage is.

use playbench_authoring::sheets::Prefer;
use playbench_core::{Address, RecordType};
use serde_json::{Value as Json, json};

use super::{as_entry, round_tripped_grid};
use crate::formats::{Entry, Hashes};
use crate::rules::Level;
use crate::schema::Stage;
use crate::solver;

/// A field of a stage that a level can have.
#[derive(Clone, Copy, PartialEq, Eq)]
enum StageField {
    Grid,
    Title,
    Author,
    Solution,
}

const STAGE_FIELDS: [StageField; 4] = [
    StageField::Grid,
    StageField::Title,
    StageField::Author,
    StageField::Solution,
];

impl StageField {
    fn address(self, id: &str, language: &str) -> Address {
        let stage = Stage::address(id);
        match self {
            Self::Grid => stage.field("grid"),
            Self::Title => stage.field("title").field(language),
            Self::Author => stage.field("author"),
            Self::Solution => stage.field("solution"),
        }
    }

    fn value(self, entry: &Entry) -> Option<Json> {
        match self {
            Self::Grid => Some(json!(entry.grid)),
            Self::Title => entry.title.clone().map(Json::from),
            Self::Author => entry.author.clone().map(Json::from),
            Self::Solution => entry.solution.clone().map(Json::from),
        }
    }

    fn hash(self, hashes: &Hashes) -> u32 {
        match self {
            Self::Grid => hashes.grid,
            Self::Title => hashes.title,
            Self::Author => hashes.author,
            Self::Solution => hashes.solution,
        }
    }
}

/// What a level was when it was exported. A copy that was given another id is a new level.
pub(super) fn base(entry: &Entry) -> Option<Hashes> {
    entry
        .exported
        .filter(|base| base.id == Hashes::of(entry).id)
}

/// Whether a level says anything that it did not say when it was exported.
pub(super) fn is_edited(entry: &Entry, base: &Hashes) -> bool {
    let now = Hashes::of(entry);
    STAGE_FIELDS
        .iter()
        .any(|part| part.hash(&now) != part.hash(base) && part.value(entry).is_some())
}

#[derive(Default)]
pub(super) struct Merged {
    pub(super) edits: Vec<(Address, Option<Json>)>,
    /// Each place that the file and the project have both changed, in words.
    pub(super) conflicts: Vec<String>,
    /// Whether the stage keeps a change that the level lacks.
    pub(super) is_stage_newer: bool,
}

/// What the level does not say stays. There is no `stage` if that has a load error.
pub(super) fn merge(
    id: &str,
    stage: Option<&Stage>,
    entry: &Entry,
    language: &str,
    prefer: Option<Prefer>,
) -> Merged {
    let stored = stage.map(|stage| as_entry(stage, language));
    let (base, in_file, in_project) = (
        base(entry),
        Hashes::of(entry),
        stored.as_ref().map(Hashes::of),
    );
    let mut merged = Merged::default();
    let mut grid = stage.map(|stage| &stage.grid);
    for part in STAGE_FIELDS {
        let Some(value) = part.value(entry) else {
            continue;
        };
        let (ours, theirs) = (
            part.hash(&in_file),
            in_project.as_ref().map(|hashes| part.hash(hashes)),
        );
        let is_same = theirs == Some(ours)
            || (part == StageField::Grid
                && stage.and_then(round_tripped_grid).as_ref() == Some(&entry.grid));
        if is_same {
            continue;
        }
        let (address, base) = (
            part.address(id, language),
            base.as_ref().map(|base| part.hash(base)),
        );
        let is_conflict = base.is_some() && base != theirs;
        if base == Some(ours) || is_conflict && prefer == Some(Prefer::Project) {
            merged.is_stage_newer = true;
        } else if is_conflict && prefer.is_none() {
            let shown = stored
                .as_ref()
                .map(|stored| part.value(stored).unwrap_or_default());
            merged.conflicts.push(match shown {
                Some(shown) if part != StageField::Grid => format!(
                    "`{address}` was changed to {value} in the file, and to {shown} in the project"
                ),
                Some(_) => format!("`{address}` was changed both in the file and in the project"),
                None => format!(
                    "`{address}` was changed in the file, and the stage has an error in the project"
                ),
            });
        } else if part == StageField::Solution
            && let Some((grid, lurd)) = grid.zip(value.as_str())
            && merged.conflicts.is_empty()
            && solver::replay(Level(grid), lurd).is_err()
        {
            merged.conflicts.push(format!(
                "`{address}` was changed in the file, and does not solve the grid, which was changed in the project"
            ));
        } else {
            if part == StageField::Grid {
                grid = Some(&entry.grid);
            }
            merged.edits.push((address, Some(value)));
        }
    }
    merged
}
