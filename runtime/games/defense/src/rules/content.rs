//! The game's records, loaded and put in order.

use std::collections::HashMap;

use playbench_core::{Finding, Project};
use playbench_schemas::MAX_RANK;
use playbench_sim::RuleError;
use playbench_sim::records::{Loader, find};

use super::route::{Coords, Route, distance};
use super::unlocks::Unlocks;
use crate::schema::{Augment, Battle, Monster, Settings, Unit};

/// All of the game's records.
#[derive(Clone, Debug)]
pub struct Content {
    /// In the order in which they unlock, with the drafts last. There is at least one.
    pub battles: Vec<Battle>,
    /// The route of each of them.
    routes: Vec<Route>,
    /// By rank, with a finished one before a draft. There is at least one.
    pub units: Vec<Unit>,
    pub monsters: Vec<Monster>,
    pub augments: Vec<Augment>,
    pub settings: Settings,
    /// The position in `units` of the unit for each rank from 0.
    by_rank: Vec<usize>,
    top_rank: u8,
    /// The position of each monster, which is looked up for every living one on every tick.
    monster_positions: HashMap<String, usize>,
    /// Likewise that of each battle.
    battle_positions: HashMap<String, usize>,
}

impl Content {
    pub(super) fn load(project: &Project) -> Result<Self, Vec<Finding>> {
        let mut loader = Loader::default();
        let battles: Vec<Battle> = loader.take(project.load_some());
        let mut units: Vec<Unit> = loader.take(project.load_some());
        let monsters: Vec<Monster> = loader.take(project.load());
        let augments = loader.take(project.load());
        let settings: Settings = loader.finish_with_settings(project)?;

        let mut ordered = Vec::from_iter(Unlocks::of(&battles).depths.into_iter().zip(battles));
        ordered.sort_by_key(|(depth, battle)| (battle.draft.0, *depth));
        let ordered = Vec::from_iter(ordered.into_iter().map(|(_, battle)| battle));
        units.sort_by_key(|unit| (unit.rank, unit.draft.0));
        // A rank that has no unit is played by the one below it.
        let position = |rank: u8| {
            let own = units
                .iter()
                .rev()
                .map(|unit| unit.rank)
                .find(|own| *own <= rank);
            units
                .iter()
                .position(|unit| Some(unit.rank) == own)
                .unwrap_or(0)
        };
        Ok(Self {
            routes: ordered
                .iter()
                .map(|battle| Route::through(&battle.path))
                .collect(),
            battle_positions: ordered.iter().map(|own| own.id.clone()).zip(0..).collect(),
            battles: ordered,
            by_rank: (0..=MAX_RANK).map(position).collect(),
            top_rank: units
                .iter()
                .filter(|unit| !unit.draft.0)
                .map(|unit| unit.rank)
                .max()
                .unwrap_or(1),
            monster_positions: monsters
                .iter()
                .zip(0..)
                .map(|(monster, position)| (monster.id.clone(), position))
                .collect(),
            units,
            monsters,
            augments,
            settings,
        })
    }

    pub fn battle(&self, id: &str) -> Result<&Battle, RuleError> {
        self.battle_positions.get(id).map_or_else(
            || find(&self.battles, id),
            |position| Ok(&self.battles[*position]),
        )
    }

    /// The battle of this id with its route, or else the first.
    pub fn battle_and_route(&self, id: &str) -> (&Battle, &Route) {
        let position = self.battle_positions.get(id).copied().unwrap_or(0);
        (&self.battles[position], &self.routes[position])
    }

    /// The battles that players come to.
    pub fn progression(&self) -> &[Battle] {
        &self.battles[..self.battles.partition_point(|battle| !battle.draft.0)]
    }

    pub fn unit(&self, rank: u8) -> &Unit {
        &self.units[self.by_rank[usize::from(rank.min(MAX_RANK))]]
    }

    /// The highest rank that merging leads to.
    pub fn top_rank(&self) -> u8 {
        self.top_rank
    }

    pub fn monster(&self, id: &str) -> Option<&Monster> {
        Some(&self.monsters[*self.monster_positions.get(id)?])
    }

    pub fn augment(&self, id: &str) -> Result<&Augment, RuleError> {
        find(&self.augments, id)
    }

    /// The augments that players are offered.
    pub fn pool(&self) -> impl Iterator<Item = &Augment> {
        self.augments.iter().filter(|augment| !augment.draft.0)
    }

    /// Whether a unit with this range reaches a place from some cell of the board.
    pub fn reaches(&self, range: f64, coords: Coords) -> bool {
        let sides = [self.settings.board.width, self.settings.board.height];
        distance(
            coords,
            [0, 1].map(|axis| coords[axis].round().clamp(0.0, f64::from(sides[axis] - 1))),
        ) <= range
    }

    /// The stars, from 0 to 3, that a win with this score earns.
    pub fn stars(&self, score: u8) -> u8 {
        self.settings
            .stars
            .iter()
            .filter(|min_score| score >= **min_score)
            .count() as u8
    }
}
