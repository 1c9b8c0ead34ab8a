//! Monsters on the path, and the shots at them.

use playbench_core::counted;
use playbench_schemas::Identified;
use playbench_sim::{Cell, Random, TICKS_PER_SECOND, ticks_of};
use serde::Serialize;

use super::route::{Coords, Route, cell_centre, distance};
use super::{Content, Event, Fight, scale_hp};
use crate::schema::{Battle, Monster, ShotEffect, Targeting, Unit};

/// How many shots splash in one tick, since each splash looks at every monster.
const MAX_SPLASHES: usize = 64;

/// A monster on the path.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Enemy {
    pub serial: u32,
    /// The id of its kind.
    pub id: String,
    pub hp: u32,
    /// How far along the path it is.
    pub along: f64,
    /// Where that is.
    pub at: Coords,
    /// The percent of its speed that it lacks, and for how many more ticks.
    pub slow: Option<(u8, u32)>,
}

impl Enemy {
    pub(super) fn new(serial: u32, monster: &Monster, battle: &Battle, route: &Route) -> Self {
        Self {
            serial,
            id: monster.id.clone(),
            hp: battle.hp_of(monster),
            along: 0.0,
            at: route.at(0.0),
            slow: None,
        }
    }

    fn hurt(&mut self, damage: u32, is_critical: bool) -> Event {
        self.hp = self.hp.saturating_sub(damage);
        Event::Hit {
            serial: self.serial,
            at: self.at,
            damage,
            is_critical,
        }
    }
}

impl Fight {
    pub(super) fn move_enemies(
        &mut self,
        content: &Content,
        route: &Route,
        events: &mut Vec<Event>,
    ) {
        self.enemies.retain_mut(|enemy| {
            let speed = content
                .monster(&enemy.id)
                .map_or(0.0, |monster| monster.speed);
            enemy.along += speed * f64::from(100 - enemy.slow.map_or(0, |(percent, _)| percent))
                / 100.0
                / f64::from(TICKS_PER_SECOND);
            enemy.at = route.at(enemy.along);
            enemy.slow = enemy
                .slow
                .filter(|(_, left)| *left > 1)
                .map(|(percent, left)| (percent, left - 1));
            if enemy.along < route.length() {
                return true;
            }
            let absorbed = enemy.hp.min(self.shield);
            self.shield -= absorbed;
            self.gate = self.gate.saturating_sub(enemy.hp - absorbed);
            events.push(Event::Breached(enemy.hp));
            false
        });
    }

    pub(super) fn shoot(
        &mut self,
        content: &Content,
        route: &Route,
        random: &mut Random,
        events: &mut Vec<Event>,
    ) {
        // What a kill pays counts for boosts from the next tick on.
        let board = self.board;
        let gold = self.gold;
        let mut splashes_left = MAX_SPLASHES;
        for (cell @ [x, y], rank) in board.tiles() {
            self.cooldowns[y][x] = self.cooldowns[y][x].saturating_sub(1);
            if self.cooldowns[y][x] > 0 || self.enemies.is_empty() {
                continue;
            }
            let unit = content.unit(rank);
            let stats = self.stats_with(content, rank, gold);
            let targets = self.targets(cell, unit.targeting, stats.range, events);
            if !targets.is_empty() {
                self.cooldowns[y][x] = ticks_of(stats.cooldown).max(1);
                let is_critical = random.chance(unit.critical_chance);
                let damage = if is_critical {
                    (f64::from(stats.damage) * unit.critical_damage).round() as u32
                } else {
                    stats.damage
                };
                for target in targets {
                    events.push(self.enemies[target].hurt(damage, is_critical));
                    self.apply_shot_effects(
                        unit,
                        target,
                        damage,
                        &mut splashes_left,
                        route,
                        events,
                    );
                }
                self.remove_dead(content, events);
            }
        }
    }

    /// The positions of the monsters that the unit in `cell` shoots.
    fn targets(
        &self,
        cell: Cell,
        targeting: Targeting,
        range: f64,
        events: &mut Vec<Event>,
    ) -> Vec<usize> {
        let from = cell_centre(cell);
        let in_range = || {
            self.enemies
                .iter()
                .enumerate()
                .filter(|(_, enemy)| distance(from, enemy.at) <= range)
        };
        let rank = |enemy: &Enemy| match targeting {
            Targeting::Nearest => distance(from, enemy.at),
            Targeting::Strongest => -f64::from(enemy.hp),
            Targeting::Weakest => f64::from(enemy.hp),
            Targeting::Furthest | Targeting::All | Targeting::Line { .. } => -enemy.along,
        };
        let Some((first, aim)) = in_range()
            .min_by(|(_, a), (_, b)| rank(a).total_cmp(&rank(b)))
            .map(|(position, enemy)| (position, enemy.at))
        else {
            return Vec::new();
        };
        let (end, targets) = match targeting {
            Targeting::All => (aim, in_range().map(|(position, _)| position).collect()),
            Targeting::Line { width } => {
                let way = [0, 1]
                    .map(|axis| (aim[axis] - from[axis]) / distance(from, aim).max(f64::EPSILON));
                let is_on_line = |[x, y]: Coords| {
                    let [x, y] = [x - from[0], y - from[1]];
                    x * way[0] + y * way[1] >= 0.0 && (x * way[1] - y * way[0]).abs() <= width / 2.0
                };
                (
                    [0, 1].map(|axis| from[axis] + way[axis] * range),
                    in_range()
                        .filter(|(_, enemy)| is_on_line(enemy.at))
                        .map(|(position, _)| position)
                        .collect(),
                )
            }
            _ => (aim, vec![first]),
        };
        events.push(Event::Shot(cell, end));
        targets
    }

    fn apply_shot_effects(
        &mut self,
        unit: &Unit,
        target: usize,
        damage: u32,
        splashes_left: &mut usize,
        route: &Route,
        events: &mut Vec<Event>,
    ) {
        let at = self.enemies[target].at;
        for effect in &unit.effects {
            let enemy = &mut self.enemies[target];
            match *effect {
                ShotEffect::Splash { radius, percent } if *splashes_left > 0 => {
                    *splashes_left -= 1;
                    events.push(Event::Splashed { at, radius });
                    let damage = (u64::from(damage) * u64::from(percent)).div_ceil(100) as u32;
                    let near = self
                        .enemies
                        .iter_mut()
                        .enumerate()
                        .filter(|(position, enemy)| {
                            *position != target && distance(at, enemy.at) <= radius
                        });
                    for (_, enemy) in near {
                        enemy.hp = enemy.hp.saturating_sub(damage);
                    }
                }
                ShotEffect::Splash { .. } => {}
                ShotEffect::Slow { percent, seconds } => {
                    enemy.slow = enemy.slow.max(Some((percent, ticks_of(seconds))));
                }
                ShotEffect::KnockBack(cells) => {
                    enemy.along = (enemy.along - cells).max(0.0);
                    enemy.at = route.at(enemy.along);
                }
            }
        }
    }

    fn remove_dead(&mut self, content: &Content, events: &mut Vec<Event>) {
        let dead: Vec<Enemy> = self.enemies.extract_if(.., |enemy| enemy.hp == 0).collect();
        for enemy in dead {
            let reward = content
                .monster(&enemy.id)
                .map_or(0, |monster| monster.reward);
            let hundredths =
                u64::from(reward) * (100 + u64::from(self.bonuses.bounty)) + u64::from(self.change);
            let gold = u32::try_from(hundredths / 100).unwrap_or(u32::MAX);
            self.gold = self.gold.saturating_add(gold);
            self.change = (hundredths % 100) as u32;
            events.push(Event::Killed { at: enemy.at, gold });
        }
    }

    /// Each monster keeps its share of its hit points, and of the way to the gate.
    pub(super) fn reload_enemies(
        &mut self,
        old: &Content,
        (old_battle, old_route): (&Battle, &Route),
        new: &Content,
    ) -> Option<String> {
        let (battle, route) = new.battle_and_route(&self.battle);
        let count = self.enemies.len();
        self.enemies.retain_mut(|enemy| {
            let Some((before, after)) = old
                .monster(&enemy.id)
                .zip(Monster::find(&new.monsters, &enemy.id))
            else {
                return false;
            };
            enemy.id.clone_from(&after.id);
            enemy.hp = scale_hp(enemy.hp, old_battle.hp_of(before), battle.hp_of(after));
            if route.length() != old_route.length() {
                enemy.along *= route.length() / old_route.length().max(f64::EPSILON);
            }
            enemy.at = route.at(enemy.along);
            true
        });
        (self.enemies.len() < count).then(|| {
            format!(
                "Removed {} whose kind is gone",
                counted(count - self.enemies.len(), "monster")
            )
        })
    }
}
