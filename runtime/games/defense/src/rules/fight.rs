//! The state of one battle, and what the player does in it: summoning and sliding.

use std::sync::Arc;

use playbench_schemas::MAX_BOARD_SIDE;
use playbench_sim::board::{Board, Merging, Slide};
use playbench_sim::{Cell, Direction, Random};
use serde::Serialize;

use super::bonuses::Bonuses;
use super::waves::WaveClock;
use super::{Content, Enemy};
use crate::schema::Battle;

/// The result of a battle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Ending {
    Won,
    Lost,
}

/// For each cell, the ticks until its unit can shoot.
pub(super) type Cooldowns = [[u32; MAX_BOARD_SIDE as usize]; MAX_BOARD_SIDE as usize];

/// One battle, from its start to its result.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Fight {
    pub(super) battle: String,
    pub board: Board,
    pub(super) cooldowns: Cooldowns,
    pub gold: u32,
    /// Hundredths of gold that bounties have earned.
    pub(super) change: u32,
    pub gate: u32,
    pub shield: u32,
    pub wave: WaveClock,
    /// In the order in which they came.
    #[serde(rename = "foes")]
    pub enemies: Vec<Enemy>,
    pub(super) next_serial: u32,
    /// The augments that were taken.
    pub augments: Vec<String>,
    /// It follows from them and the content, so it is no part of the hash.
    #[serde(skip)]
    pub(super) bonuses: Arc<Bonuses>,
    /// While there are any, play waits for one to be picked.
    pub offer: Vec<String>,
    pub ending: Option<Ending>,
}

/// As much of the `new` hit points as `left` is of the `old`. What is alive stays alive.
pub(super) fn scale_hp(left: u32, old: u32, new: u32) -> u32 {
    (u64::from(left) * u64::from(new)).div_ceil(old.into()) as u32
}

impl Fight {
    pub(super) fn new(content: &Content, battle: &Battle) -> Self {
        Self {
            battle: battle.id.clone(),
            board: Board::empty(content.settings.board),
            cooldowns: Cooldowns::default(),
            gold: battle.gold,
            change: 0,
            gate: content.settings.gate,
            shield: 0,
            wave: WaveClock::after_pause(0, content),
            enemies: Vec::new(),
            next_serial: 0,
            augments: Vec::new(),
            bonuses: Arc::default(),
            offer: Vec::new(),
            ending: None,
        }
    }

    pub fn battle<'a>(&self, content: &'a Content) -> &'a Battle {
        content.battle_and_route(&self.battle).0
    }

    /// The percent of the gate that is left.
    pub fn score(&self, content: &Content) -> u8 {
        (u64::from(self.gate) * 100 / u64::from(content.settings.gate)).min(100) as u8
    }

    /// Whether time passes, and the player can summon and slide.
    pub fn is_running(&self) -> bool {
        self.ending.is_none() && self.offer.is_empty()
    }

    pub fn can_summon(&self, content: &Content) -> bool {
        self.is_running()
            && self.gold >= self.summon_cost(content)
            && self.board.empty_cells().next().is_some()
    }

    pub(super) fn summon(&mut self, content: &Content, random: &mut Random) -> Option<Cell> {
        if !self.can_summon(content) {
            return None;
        }
        let rank = random.weighted(content.settings.summon_odds.iter().copied())? as u8 + 1;
        let cell @ [x, y] = self.board.random_empty_cell(random)?;
        self.board.set(cell, rank.min(content.top_rank()));
        self.gold -= self.summon_cost(content);
        self.cooldowns[y][x] = 0;
        Some(cell)
    }

    /// Units take their cooldowns with them, and a merged one has the longest, so that sliding gives no free shot.
    pub(super) fn slide(&mut self, content: &Content, direction: Direction) -> Option<Slide> {
        if !self.is_running() {
            return None;
        }
        let slide = self
            .board
            .slide(direction, Merging::Chain, content.top_rank())?;
        let before = std::mem::take(&mut self.cooldowns);
        for &([from_x, from_y], [x, y], _) in &slide.moves {
            self.cooldowns[y][x] = self.cooldowns[y][x].max(before[from_y][from_x]);
        }
        self.gold = self.gold.saturating_add(
            self.bonuses
                .refund
                .saturating_mul(slide.merges.len() as u32),
        );
        Some(slide)
    }
}
