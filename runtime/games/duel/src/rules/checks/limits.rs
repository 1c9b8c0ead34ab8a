//! Finds a card, move or gimmick that exceeds the limits on entities or on effects per tick.

use playbench_core::{Address, Code};
use playbench_sim::PlayFinding;

use super::loops::probability;
use crate::rules::interpreter::MAX_EFFECTS;
use crate::rules::{Branch, Parts};
use crate::schema::{Effect, Target, Trigger};

pub(super) const FLOODS_ARENA: Code = Code::warning("floods-arena");

/// The most projectiles, areas and walls that one list of effects should keep in the arena.
const MAX_LIVE_ENTITIES: f64 = 1000.0;

/// How often a list of effects can run within so many seconds.
type RunCount<'a> = &'a dyn Fn(f32) -> f64;

/// The most that is expected at one time.
#[derive(Clone, Copy, Default)]
struct Load {
    effects: f64,
    entities: f64,
}

/// How often something happens within `window`, if it does so every `period`.
fn times_within(window: f32, period: f32) -> f64 {
    f64::from((window / period).ceil().max(1.0))
}

impl Load {
    fn add(&mut self, other: Self, times: f64) {
        if times > 0.0 {
            self.effects += other.effects * times;
            self.entities += other.entities * times;
        }
    }

    fn of(effects: &[Effect], runs: RunCount<'_>) -> Self {
        let mut load = Self::default();
        for effect in effects {
            load.effects += runs(0.0);
            load.add_inner(effect, runs);
        }
        load
    }

    fn add_inner(&mut self, effect: &Effect, runs: RunCount<'_>) {
        let parts = Parts::from(effect);
        let (mut main, mut other) = (1.0, 1.0);
        // The list runs up to `times` times, `every` seconds apart, for each run of the effect.
        let (mut times, mut every) = (1.0, 0.0);
        match *effect {
            Effect::Projectile {
                warning, seconds, ..
            } => self.entities += runs(warning + seconds),
            Effect::Wall { seconds, .. } => self.entities += runs(seconds),
            Effect::Area {
                warning,
                seconds,
                every: period,
                ..
            } => {
                self.entities += runs(warning + seconds);
                if let Some(period) = period {
                    times = times_within(seconds, period);
                    every = period;
                }
            }
            Effect::Repeat {
                times: count,
                every: period,
                ..
            } => (times, every) = (count.into(), period),
            Effect::On {
                target: Target::FreeSpots(count),
                ..
            } => times = count.into(),
            Effect::OneOf(ref effects) => main = 1.0 / effects.len().max(1) as f64,
            Effect::If { when, .. } => {
                if let Some(probability) = probability(when) {
                    main = probability;
                    other = 1.0 - probability;
                }
            }
            // A status does not stack, so how often it is given does not count.
            Effect::Status { seconds, .. } => {
                for rule in parts.rules {
                    let runs = |window: f32| match rule.on {
                        Trigger::Every(period) => times_within(window.min(seconds), period),
                        _ => 1.0,
                    };
                    self.add(Self::of(&rule.effects, &runs), 1.0);
                }
            }
            _ => {}
        }
        let inner_runs = |window: f32| {
            if every > 0.0 {
                runs(window + (times - 1.0) as f32 * every) * times_within(window, every).min(times)
            } else {
                runs(window) * times
            }
        };
        self.add(Self::of(parts.main, &inner_runs), main);
        self.add(Self::of(parts.other, &inner_runs), other);
    }
}

/// The first list of a record that exceeds a limit. `cooldown` is that of its `effects`, if it takes a slot.
pub(super) fn check(
    address: &Address,
    parts: Parts<'_>,
    cooldown: Option<f32>,
    round_seconds: f32,
) -> Option<PlayFinding> {
    for branch in parts.branches() {
        let period = match branch {
            Branch::Main => cooldown,
            Branch::Rule(index) => match parts.rules[index].on {
                Trigger::Every(period) => Some(period),
                _ => None,
            },
            Branch::Other | Branch::Modifier(_) => None,
        };
        let runs = |window: f32| {
            period.map_or(1.0, |period| {
                times_within(window.min(round_seconds), period)
            })
        };
        let load = Load::of(parts.list(branch), &runs);
        let excess = if load.entities > MAX_LIVE_ENTITIES {
            format!("keep more than {MAX_LIVE_ENTITIES} projectiles, areas and walls in the arena")
        } else if load.effects > MAX_EFFECTS.into() {
            format!("have more than {MAX_EFFECTS} effects in one tick, and the rest are dropped")
        } else {
            continue;
        };
        return Some(PlayFinding::new(
            FLOODS_ARENA,
            parts.address(address, branch),
            format!("`{}` can {excess}", address.id()),
            "make fewer at a time, less often, or with fewer `seconds`",
        ));
    }
    None
}
