//! When monsters come, and how a wave and a battle end.

use playbench_schemas::Identified;
use playbench_schemas::defense::{Battle, Group, Monster, Wave};
use serde::Serialize;

use super::combat::Foe;
use super::route::Route;
use super::{Content, Ending, Event, Fight};
use crate::{MOST_LIVING, Random, TICKS_PER_SECOND};

/// The nearest number of ticks.
pub(super) fn ticks(seconds: f64) -> u32 {
    (seconds * f64::from(TICKS_PER_SECOND)).round() as u32
}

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
}

impl WaveClock {
    pub(super) fn after_pause(index: usize, content: &Content) -> Self {
        Self {
            index,
            pause: ticks(content.settings.wave_pause),
            elapsed: 0,
            spawned: Vec::new(),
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
        events.extend((wave.elapsed == 0).then(|| Event::WaveBegan(wave.number())));
        let groups = wave.groups(battle);
        wave.spawned.resize(groups.len(), 0);
        for (group, spawned) in groups.iter().zip(&mut wave.spawned) {
            if *spawned < group.count
                && wave.elapsed >= ticks(group.delay + f64::from(*spawned) * group.interval)
            {
                *spawned += 1;
                let monster = content
                    .monster(group.monster.id())
                    .filter(|_| self.foes.len() < MOST_LIVING);
                self.foes
                    .extend(monster.map(|monster| Foe::new(self.next_serial, monster, route)));
                self.next_serial = self.next_serial.wrapping_add(1);
            }
        }
        wave.elapsed = wave.elapsed.saturating_add(1);
    }

    /// Ends the wave or the battle, if either is over.
    pub(super) fn conclude(
        &mut self,
        content: &Content,
        battle: &Battle,
        random: &mut Random,
        events: &mut Vec<Event>,
    ) {
        let is_wave_over =
            self.foes.is_empty() && self.wave.elapsed > 0 && self.wave.to_come(battle) == 0;
        if self.gate == 0 {
            self.ending = Some(Ending::Lost);
        } else if is_wave_over && self.wave.number() >= battle.waves.len() {
            self.ending = Some(Ending::Won);
        } else if is_wave_over {
            self.gold = self.gold.saturating_add(self.income(content));
            self.fill_offer(content, random);
            events.extend((!self.offer.is_empty()).then_some(Event::Offered));
        }
        events.extend(self.ending.map(Event::Ended));
    }

    pub(super) fn next_wave(&mut self, content: &Content) {
        self.offer.clear();
        // The battle may have lost its later waves while the offer was up. An empty one ends it.
        self.wave = WaveClock::after_pause(self.wave.index + 1, content);
    }

    /// Begins a wave at once, with the board and the gold as they are. A gate that has fallen stands again.
    pub(super) fn jump_to_wave(&mut self, content: &Content, number: usize) -> Result<(), String> {
        let count = self.battle(content).waves.len();
        if !(1..=count).contains(&number) {
            return Err(format!(
                "there is no wave {number}: this battle has waves 1 to {count}"
            ));
        }
        (self.wave, self.ending) = (
            WaveClock {
                pause: 0,
                ..WaveClock::after_pause(number - 1, content)
            },
            None,
        );
        (self.foes, self.offer) = Default::default();
        if self.gate == 0 {
            self.gate = content.settings.gate;
        }
        Ok(())
    }

    /// Gives each group of the new wave the count of the old group that it is: the next of its monster, or else the one in its place.
    pub(super) fn refit_wave(&mut self, old: &Battle, content: &Content) -> Option<String> {
        let battle = self.battle(content);
        let before = self.wave.groups(old);
        self.wave.follow(&old.waves, &battle.waves);
        let after = self.wave.groups(battle);
        let mut counts: Vec<Option<u32>> = (0..before.len())
            .map(|index| Some(self.wave.spawned.get(index).copied().unwrap_or(0)))
            .collect();
        let is_alike = |old: &Group, new: &Group| {
            Monster::find(&content.monsters, old.monster.id())
                .is_some_and(|monster| monster.id == new.monster.id())
        };
        let mut matched = vec![None; after.len()];
        let passes: [&dyn Fn(usize, usize) -> bool; 3] = [
            &|old, new| before[old] == after[new],
            &|old, new| is_alike(&before[old], &after[new]),
            &|old, new| old == new,
        ];
        for is_match in passes {
            for (new, count) in matched
                .iter_mut()
                .enumerate()
                .filter(|(_, count)| count.is_none())
            {
                *count = (0..before.len())
                    .filter(|old| is_match(*old, new))
                    .find_map(|old| counts[old].take());
            }
        }
        self.wave.spawned = matched
            .into_iter()
            .map(|count| count.unwrap_or(0))
            .collect();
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
