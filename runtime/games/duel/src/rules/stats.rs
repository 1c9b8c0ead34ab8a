//! A fighter's stats, from its modifiers.

use crate::schema::{Measure, Modifier, Stat};

/// However many modifiers meet, no stat grows by more than this.
const MAX_FACTOR: f32 = 100.0;

/// The sum of a fighter's modifiers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stats {
    added: [f32; Stat::ALL.len()],
    factors: [f32; Stat::ALL.len()],
    pub is_stunned: bool,
    pub is_hidden: bool,
    pub is_blind: bool,
}

impl Default for Stats {
    fn default() -> Self {
        Self {
            added: [0.0; _],
            factors: [1.0; _],
            is_stunned: false,
            is_hidden: false,
            is_blind: false,
        }
    }
}

impl Stats {
    pub(super) fn take(&mut self, modifier: &Modifier, measure: impl FnOnce(Measure) -> f32) {
        match *modifier {
            Modifier::Change {
                stat,
                add,
                percent,
                per,
                most,
            } => {
                let units = per.map_or(1.0, |per| measure(per).min(most));
                self.added[stat as usize] += add * units;
                self.factors[stat as usize] =
                    (self.factor(stat) * (1.0 + percent * units / 100.0)).clamp(0.0, MAX_FACTOR);
            }
            Modifier::Stun => self.is_stunned = true,
            Modifier::Hide => self.is_hidden = true,
            Modifier::Blind => self.is_blind = true,
            Modifier::Replace { .. } => {}
        }
    }

    /// What becomes of `base`. It is never under 0.
    pub fn of(&self, stat: Stat, base: f32) -> f32 {
        (base + self.added(stat)).max(0.0) * self.factor(stat)
    }

    pub fn added(&self, stat: Stat) -> f32 {
        self.added[stat as usize]
    }

    pub fn factor(&self, stat: Stat) -> f32 {
        self.factors[stat as usize]
    }

    /// The stats that differ from their defaults.
    pub fn changed(&self) -> impl Iterator<Item = Stat> {
        Stat::ALL
            .into_iter()
            .filter(|stat| self.added(*stat) != 0.0 || self.factor(*stat) != 1.0)
    }
}
