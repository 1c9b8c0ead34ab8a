//! The bots: one that acts at random, and one that merges and keeps its units within reach of the monsters.

use std::collections::BTreeMap;

use playbench_sim::board::{Board, Merging};
use playbench_sim::{Cell, Direction, Random};

use super::route::{Coords, cell_centre, distance};
use super::{Content, Defense, Fight, Input};
use crate::schema::{Augment, Effect};

/// It acts four times a second, as a quick person might.
const TICKS_PER_ACTION: u64 = 15;
/// A slide must make the board this much better, or it would shuffle to and fro.
const MIN_SLIDE_GAIN: f64 = 1.003;
/// The least that a unit is worth, in units of the rank below. A merge also frees a cell.
const MIN_MERGE_FACTOR: f64 = 2.4;
/// How many slides it looks ahead.
const DEPTH: u8 = 2;

/// How well a bot plays.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Skill {
    Random,
    #[default]
    Competent,
}

/// Plays in the player's place.
#[derive(Clone, Default)]
pub struct Bot {
    skill: Skill,
    random: Option<Random>,
}

impl Bot {
    pub fn new(skill: Skill) -> Self {
        Self {
            skill,
            random: None,
        }
    }

    pub(super) fn input(&mut self, game: &Defense, content: &Content) -> Option<Input> {
        let fight = &game.fight;
        if fight.ending.is_some() || !game.tick.is_multiple_of(TICKS_PER_ACTION) {
            return None;
        }
        if self.skill == Skill::Random {
            // The game's random streams must stay as they would be with no bot, so it draws from a copy.
            let random = self.random.get_or_insert_with(|| {
                Random::new((game.random.offers.clone().fraction() * 1e15) as u64, 9)
            });
            let actions = [
                Direction::ALL.map(Input::Slide).as_slice(),
                &[Input::Summon],
            ]
            .concat();
            return random
                .below(fight.offer.len())
                .map(|offer| Input::Pick(offer + 1))
                .or_else(|| actions.get(random.below(actions.len())?).cloned());
        }
        let offers = fight.offer.iter().zip(1..).filter_map(|(id, number)| {
            Some((
                Self::augment_value(fight, content, content.augment(id).ok()?),
                number,
            ))
        });
        match offers.max_by(|(a, _), (b, _)| a.total_cmp(b)) {
            Some((_, number)) => Some(Input::Pick(number)),
            None if fight.can_summon(content) => Some(Input::Summon),
            None => BoardEvaluator::of(fight, content)
                .best(fight.board, DEPTH)
                .1
                .map(Input::Slide),
        }
    }

    /// By how much an augment would multiply the board's value, now and through the gold that it brings.
    fn augment_value(fight: &Fight, content: &Content, augment: &Augment) -> f64 {
        let value = |fight: &Fight| {
            fight
                .board
                .tiles()
                .map(|(_, rank)| strength(fight, content, rank))
                .sum::<f64>()
                .max(f64::EPSILON)
        };
        let mut after = fight.clone();
        after.take(content, augment);
        let cost = f64::from(fight.summon_cost(content));
        let later = fight.battle(content).waves.iter().skip(fight.wave.number());
        let rewards = later
            .clone()
            .flat_map(|wave| &wave.groups)
            .filter_map(|group| {
                Some(
                    f64::from(content.monster(group.monster.id())?.reward) * f64::from(group.count),
                )
            });
        let to_earn = rewards.sum::<f64>();
        let spent = fight
            .board
            .tiles()
            .map(|(_, rank)| f64::from(1_u32 << rank))
            .sum::<f64>()
            * cost
            / 3.0;
        let gold = |effect: &Effect| match *effect {
            Effect::Gold(gold) => f64::from(gold),
            Effect::Income(gold) => f64::from(gold) * (later.len() as f64 - 1.0),
            Effect::Bounty(percent) => to_earn * f64::from(percent) / 100.0,
            Effect::Discount(gold) | Effect::Refund(gold) => {
                to_earn * (f64::from(gold) / cost).min(1.0)
            }
            Effect::Shield(shield) => {
                spent * 0.2 * f64::from(shield) / f64::from(content.settings.gate)
            }
            Effect::Boost(_) | Effect::Raise(_) => 0.0,
        };
        value(&after) / value(fight)
            + augment.effects.iter().map(gold).sum::<f64>() / (spent + to_earn / 2.0).max(1.0)
    }
}

/// What a unit deals to a monster that passes. It is never less than what makes merging worthwhile.
fn strength(fight: &Fight, content: &Content, rank: u8) -> f64 {
    let unit = content.unit(rank);
    let stats = fight.stats(content, rank);
    let own = f64::from(stats.damage) * (1.0 + unit.critical_chance * (unit.critical_damage - 1.0))
        / stats.cooldown
        * stats.range.sqrt();
    if rank > 1 {
        own.max(MIN_MERGE_FACTOR * strength(fight, content, rank - 1))
    } else {
        own
    }
}

/// What units are worth in each cell, with the monsters where they are now.
struct BoardEvaluator<'a> {
    fight: &'a Fight,
    content: &'a Content,
    /// Where the monster is that is nearest to the gate.
    leader: Option<Coords>,
    /// The strength and the range of each rank.
    ranks: BTreeMap<u8, (f64, f64)>,
    values: BTreeMap<(u8, Cell), f64>,
}

impl<'a> BoardEvaluator<'a> {
    fn of(fight: &'a Fight, content: &'a Content) -> Self {
        let leader = fight
            .enemies
            .iter()
            .max_by(|a, b| a.along.total_cmp(&b.along));
        Self {
            fight,
            content,
            leader: leader.map(|enemy| enemy.at),
            ranks: BTreeMap::new(),
            values: BTreeMap::new(),
        }
    }

    /// The most that `board` can be made worth in `depth` slides, and the first of them.
    fn best(&mut self, board: Board, depth: u8) -> (f64, Option<Direction>) {
        let mut best = (
            board
                .tiles()
                .map(|(cell, rank)| self.value(cell, rank))
                .sum(),
            None,
        );
        if depth == 0 {
            return best;
        }
        for way in Direction::ALL {
            if let Some(next) = board.slid(way, Merging::Chain, self.content.top_rank()) {
                let value = self.best(next, depth - 1).0 / MIN_SLIDE_GAIN;
                if value > best.0 {
                    best = (value, Some(way));
                }
            }
        }
        best
    }

    fn value(&mut self, cell: Cell, rank: u8) -> f64 {
        *self.values.entry((rank, cell)).or_insert_with(|| {
            let (strength, range) = *self.ranks.entry(rank).or_insert_with(|| {
                (
                    strength(self.fight, self.content, rank),
                    self.fight.stats(self.content, rank).range,
                )
            });
            let reaches = |coords| distance(cell_centre(cell), coords) <= range;
            let is_busy = self.fight.enemies.iter().any(|enemy| reaches(enemy.at));
            let has_leader = self.leader.is_some_and(reaches);
            strength * (1.0 + f64::from(u8::from(is_busy)) + f64::from(u8::from(has_leader)) / 2.0)
        })
    }
}
