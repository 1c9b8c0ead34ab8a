//! Invents stages, and versions of a stage. `docs/inventing.md` describes the method.
//!
//! All work is counted in the solver's states and all chance is seeded, so every machine gets the same stages.

mod edits;
mod local_search;
mod mending;
mod rooms;
mod stages;
#[cfg(test)]
mod tests;
mod versions;

use std::collections::BTreeSet;

pub use mending::mend;
use playbench_authoring::new_id_error;
use playbench_core::{Project, RecordType};
use rayon::prelude::*;
use serde_json::{Map, Value as Json, json};
pub use stages::{MAX_BOXES, Request, SIDES, Unmet, generate};
pub use versions::{place_boxes, suggest};

use crate::difficulty::Difficulty;
use crate::level::{Cell, Level, TileRows};
use crate::schema::Stage;
use crate::solver::Solution;

/// The cells that must stay as they are.
pub type Locked = BTreeSet<Cell>;

/// Asked now and then, from any thread, whether the work is still wanted.
pub type ShouldStop<'a> = &'a (dyn Fn() -> bool + Sync);

/// A stage that is known to be solvable.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Invention {
    pub grid: TileRows,
    pub solution: Solution,
    pub difficulty: Difficulty,
}

impl Invention {
    fn new(grid: TileRows, solution: Solution, should_stop: ShouldStop<'_>) -> Option<Self> {
        Some(Self {
            difficulty: Difficulty::of(Level(&grid), should_stop)?,
            grid,
            solution,
        })
    }

    /// The fields of a new stage.
    pub(crate) fn fields(&self, id: &str, is_draft: bool) -> Map<String, Json> {
        let fields = [
            ("id", id.into()),
            ("grid", json!(self.grid)),
            ("par", self.solution.pushes.into()),
            ("solution", self.solution.lurd.as_str().into()),
        ];
        let all = fields
            .into_iter()
            .chain(is_draft.then(|| ("draft", true.into())));
        all.map(|(name, value)| (name.to_owned(), value)).collect()
    }
}

/// Maps items on all cores, in order. It has threads of its own, so that loading and checking never wait behind a search.
fn map_in_parallel<T: Send, U: Send>(items: Vec<T>, map: impl Fn(T) -> U + Send + Sync) -> Vec<U> {
    let threads = rayon::ThreadPoolBuilder::new().num_threads(rayon::current_num_threads());
    match threads.build() {
        Ok(pool) => pool.install(|| items.into_par_iter().with_max_len(1).map(map).collect()),
        Err(_) => items.into_iter().map(map).collect(),
    }
}

/// The ids `stage_001` and so on that no stage has, or had.
pub(crate) fn free_ids(project: &Project) -> impl Iterator<Item = String> {
    let ids = (1..=u32::from(u16::MAX)).map(|number| format!("stage_{number:03}"));
    ids.filter(|id| new_id_error(project, Stage::COLLECTION, id).is_none())
}
