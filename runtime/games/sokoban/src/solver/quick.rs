//! The search for any solution, in which several searches share the time.
//!
//! The greedy ones are complete, so whichever runs out of nodes has proved that there is no solution.
//! Any search that goes forward may meet any that goes backward.

use super::Puzzle;
use super::board::SearchDirection;
use super::budget::{BudgetTracker, SearchResult, Stopped};
use super::distances::DistanceCache;
use super::fess::{FeatureSearch, Runs};
use super::greedy::GreedySearch;
use super::macro_moves::MacroMover;
use super::tree::{SearchStep, SearchTree};

/// How many steps the searches by single pushes have alone. Small levels are done by then, in few pushes.
const STEPS_BEFORE_MACRO_MOVES: u64 = 2_000_000;

/// How many steps the feature space search takes for each of a greedy search, with and without a goal room.
const GOAL_ROOM_SHARE: u64 = 12;
const FEATURE_SHARE: u64 = 3;

/// Which of the searches one thread runs.
#[derive(Clone, Copy)]
pub(super) enum Searches {
    All,
    Greedy,
    Features(Runs),
    /// Other threads run them, while this one seeks the fewest pushes.
    None,
}

pub(super) struct QuickSearch<'a> {
    puzzle: &'a Puzzle,
    searches: Searches,
    forward: Vec<GreedySearch<'a>>,
    backward: Vec<GreedySearch<'a>>,
    distance_cache: DistanceCache,
    features: Option<FeatureSearch<'a>>,
    /// The work that the feature space search has had.
    feature_steps: u64,
}

impl<'a> QuickSearch<'a> {
    pub(super) fn new(
        puzzle: &'a Puzzle,
        searches: Searches,
        tracker: &mut BudgetTracker<'_>,
    ) -> SearchResult<Self> {
        let mut quick = Self {
            puzzle,
            searches,
            forward: Vec::new(),
            backward: Vec::new(),
            distance_cache: DistanceCache::default(),
            features: None,
            feature_steps: 0,
        };
        match searches {
            Searches::None => {}
            Searches::All | Searches::Greedy => quick.start_greedy(None, tracker)?,
            Searches::Features(runs) => quick.features = FeatureSearch::new(puzzle, runs, tracker)?,
        }
        Ok(quick)
    }

    /// Adds a search from each end: by macro moves if there is a `mover`, and else by single pushes.
    fn start_greedy(
        &mut self,
        mover: Option<&MacroMover>,
        tracker: &mut BudgetTracker<'_>,
    ) -> SearchResult<()> {
        let puzzle = self.puzzle;
        let mut search = |direction, distances| {
            let tree = SearchTree::new(&puzzle.board, direction, distances, tracker)?;
            GreedySearch::new(tree, mover.cloned(), tracker)
        };
        self.forward
            .push(search(SearchDirection::Forward, &puzzle.push_distances)?);
        if let Some(pulls) = &puzzle.pull_distances {
            self.backward
                .push(search(SearchDirection::Backward, pulls)?);
        }
        Ok(())
    }

    /// Adds the searches that move a box any distance in one step.
    pub(super) fn start_macro_moves(
        &mut self,
        tracker: &mut BudgetTracker<'_>,
    ) -> SearchResult<()> {
        let mover = MacroMover::new(&self.puzzle.board, tracker)?;
        self.start_greedy(Some(&mover), tracker)?;
        if matches!(self.searches, Searches::All) {
            self.features = FeatureSearch::new(self.puzzle, Runs::ALL, tracker)?;
        }
        Ok(())
    }

    /// Gives a turn to the search that has had the least of its share.
    pub(super) fn step(&mut self, tracker: &mut BudgetTracker<'_>) -> SearchResult<SearchStep> {
        if let [only] = &self.forward[..]
            && only.steps >= STEPS_BEFORE_MACRO_MOVES
        {
            self.start_macro_moves(tracker)?;
        }
        let min_steps =
            |searches: &[GreedySearch<'_>]| searches.iter().map(|search| search.steps).min();
        let (own, others) = match min_steps(&self.backward) {
            steps @ Some(_) if steps < min_steps(&self.forward) => {
                (&mut self.backward, &self.forward)
            }
            _ => (&mut self.forward, &self.backward),
        };
        let greedy = own.iter_mut().min_by_key(|search| search.steps);
        let Some(features) = &mut self.features else {
            return (greedy.ok_or(Stopped)?).step(others, &mut self.distance_cache, tracker);
        };
        let share = if features.has_goal_room() {
            GOAL_ROOM_SHARE
        } else {
            FEATURE_SHARE
        };
        if let Some(greedy) = greedy.filter(|greedy| greedy.steps * share < self.feature_steps) {
            return greedy.step(others, &mut self.distance_cache, tracker);
        }
        let steps_before = tracker.steps();
        let result = features.step(&self.backward, tracker);
        self.feature_steps += tracker.steps() - steps_before;
        result
    }
}
