//! When monsters come, and how a wave and a battle end.

use playbench_schemas::Identified;
use playbench_sim::{MAX_ENTITIES, Random, RuleError, ticks_of};
use serde::Serialize;

use super::combat::Enemy;
use super::route::Route;
use super::{Content, Ending, Event, Fight};
use crate::schema::{Battle, Group, Monster, Wave};

/// How far a wave has got.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct WaveClock {
    index: usize,
    /// The ticks that are left before it begins.
    pub pause: u32,
    /// The ticks since it began.
    elapsed: u32,
    /// How many of each group have come.
    spawned: Vec<u32>,
    /// The groups that a reload has taken away after they had begun, the latest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    removed: Vec<Removed>,
}

/// What a group had sent when it was removed, which it does not send again if it comes back.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
struct Removed {
    monster: String,
    /// In ticks. It tells two groups of one monster apart.
    delay: u32,
    spawned: u32,
}

impl WaveClock {
    pub(super) fn after_pause(index: usize, content: &Content) -> Self {
        Self {
            index,
            pause: ticks_of(content.settings.wave_pause),
            elapsed: 0,
            spawned: Vec::new(),
            removed: Vec::new(),
        }
    }

    /// Counted from 1.
    pub fn number(&self) -> usize {
        self.index + 1
    }

    pub fn groups<'a>(&self, battle: &'a Battle) -> &'a [Group] {
        battle
            .waves
            .get(self.index)
            .map_or(&[], |wave| &wave.groups)
    }

    /// Follows the wave to its new place, if waves were added, removed or moved.
    fn follow(&mut self, old: &[Wave], new: &[Wave]) {
        let is_changed_in_place = old.len() == new.len()
            && (0..old.len()).all(|index| index == self.index || old[index] == new[index]);
        let places = (0..new.len())
            .filter(|index| !is_changed_in_place && new.get(*index) == old.get(self.index));
        self.index = places
            .min_by_key(|index| index.abs_diff(self.index))
            .unwrap_or(self.index);
    }

    /// Makes `spawned` that of the groups `after`. Each has the count of the group that it is: the same
    /// one, the next of its monster, or else the one in its place. A group that has come back counts too.
    fn carry_counts(&mut self, before: &[Group], after: &[Group], monsters: &[Monster]) {
        let present = before.iter().enumerate().map(|(index, group)| Removed {
            monster: group.monster.id().to_owned(),
            delay: ticks_of(group.delay),
            spawned: self.spawned.get(index).copied().unwrap_or(0),
        });
        let known = Vec::from_iter(present.chain(self.removed.drain(..)));
        let is_alike = |old: usize, new: usize| {
            Monster::find(monsters, &known[old].monster)
                .is_some_and(|monster| monster.id == after[new].monster.id())
        };
        let passes: [&dyn Fn(usize, usize) -> bool; 4] = [
            &|old, new| before.get(old) == Some(&after[new]),
            &|old, new| {
                old >= before.len()
                    && is_alike(old, new)
                    && known[old].delay == ticks_of(after[new].delay)
            },
            &is_alike,
            &|old, new| old < before.len() && old == new,
        ];
        let mut left = Vec::from_iter(0..known.len());
        let mut counts = vec![None; after.len()];
        for is_match in passes {
            for (new, count) in counts
                .iter_mut()
                .enumerate()
                .filter(|(_, count)| count.is_none())
            {
                let found = left.iter().position(|old| is_match(*old, new));
                *count = found.map(|position| known[left.remove(position)].spawned);
            }
        }
        self.spawned = Vec::from_iter(counts.into_iter().map(|count| count.unwrap_or(0)));
        let gone = left.into_iter().map(|old| known[old].clone());
        self.removed = gone.filter(|group| group.spawned > 0).collect();
    }

    /// How many of its monsters are still to come.
    pub fn to_come(&self, battle: &Battle) -> u32 {
        let spawned = self.spawned.iter().chain(std::iter::repeat(&0));
        self.groups(battle)
            .iter()
            .zip(spawned)
            .map(|(group, spawned)| group.count.saturating_sub(*spawned))
            .sum()
    }
}

impl Fight {
    /// A group sends at most one monster a tick, also when a change has made several of them overdue.
    pub(super) fn spawn(
        &mut self,
        content: &Content,
        battle: &Battle,
        route: &Route,
        events: &mut Vec<Event>,
    ) {
        let wave = &mut self.wave;
        if wave.pause > 0 {
            wave.pause -= 1;
            return;
        }
        if wave.elapsed == 0 {
            events.push(Event::WaveBegan(wave.number()));
        }
        let groups = wave.groups(battle);
        wave.spawned.resize(groups.len(), 0);
        for (group, spawned) in groups.iter().zip(&mut wave.spawned) {
            if *spawned < group.count
                && wave.elapsed >= ticks_of(group.delay + f64::from(*spawned) * group.interval)
            {
                *spawned += 1;
                if self.enemies.len() < MAX_ENTITIES
                    && let Some(monster) = content.monster(group.monster.id())
                {
                    self.enemies
                        .push(Enemy::new(self.next_serial, monster, battle, route));
                }
                self.next_serial = self.next_serial.wrapping_add(1);
            }
        }
        wave.elapsed = wave.elapsed.saturating_add(1);
    }

    /// Ends the wave or the battle, if either is over.
    pub(super) fn end_wave_if_over(
        &mut self,
        content: &Content,
        battle: &Battle,
        random: &mut Random,
        events: &mut Vec<Event>,
    ) {
        let is_wave_over =
            self.enemies.is_empty() && self.wave.elapsed > 0 && self.wave.to_come(battle) == 0;
        if self.gate == 0 {
            self.ending = Some(Ending::Lost);
        } else if is_wave_over && self.wave.number() >= battle.waves.len() {
            self.ending = Some(Ending::Won);
        } else if is_wave_over {
            self.gold = self.gold.saturating_add(self.bonuses.income);
            self.fill_offer(content, random);
            if !self.offer.is_empty() {
                events.push(Event::Offered);
            }
        }
        if let Some(ending) = self.ending {
            events.push(Event::Ended(ending));
        }
    }

    pub(super) fn next_wave(&mut self, content: &Content) {
        self.offer.clear();
        // The battle may have lost its later waves while the offer was up. An empty one ends it.
        self.wave = WaveClock::after_pause(self.wave.index + 1, content);
    }

    /// Begins a wave at once, with the board and the gold as they are. A gate that has fallen stands again.
    pub(super) fn jump_to_wave(
        &mut self,
        content: &Content,
        number: usize,
    ) -> Result<(), RuleError> {
        let count = self.battle(content).waves.len();
        if !(1..=count).contains(&number) {
            return Err(RuleError::Invalid(format!(
                "there is no wave {number}: this battle has waves 1 to {count}"
            )));
        }
        self.wave = WaveClock {
            pause: 0,
            ..WaveClock::after_pause(number - 1, content)
        };
        self.ending = None;
        self.enemies.clear();
        self.offer.clear();
        if self.gate == 0 {
            self.gate = content.settings.gate;
        }
        Ok(())
    }

    /// Goes on with the wave as the new content has it. What has come does not come again.
    pub(super) fn reload_wave(&mut self, old: &Battle, content: &Content) -> Option<String> {
        let battle = self.battle(content);
        let before = self.wave.groups(old);
        self.wave.follow(&old.waves, &battle.waves);
        let after = self.wave.groups(battle);
        self.wave.carry_counts(before, after, &content.monsters);
        let is_gone = self.wave.index >= battle.waves.len()
            && self.wave.index < old.waves.len()
            && self.ending.is_none();
        is_gone.then(|| {
            format!(
                "Wave {} is gone, so the battle ends with the monsters that have come",
                self.wave.number()
            )
        })
    }
}
