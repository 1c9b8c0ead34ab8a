//! The bot. A few times a second it simulates some plans, takes the best, and uses a slot whose effects are useful now.

mod evaluator;
mod nav_graph;
mod plan;
mod summary;

use evaluator::Evaluator;
pub(super) use nav_graph::NavGraph;
use plan::{MovePlan, PlanRunner};
use playbench_sim::Random;
pub(super) use summary::EffectSummary;

use super::space::{Vector, degrees_of, seconds_of, ticks_of};
use super::{Content, Duel, Input, Phase, PressedButtons, Seat, Slot};
use crate::schema::Way;

/// The seconds that it looks at an offer, so that a person can see it too.
const PICK_SECONDS: f32 = 2.0;
/// With nothing ready that strikes from near, it keeps this far off.
const SAFE_DISTANCE: f32 = 7.0;
/// It waits this long within this distance of one place, before it counts as stuck.
const STUCK_SECONDS: f32 = 1.5;
const STUCK_RADIUS: f32 = 2.5;
/// A clumsy bot runs off without looking in this share of its decisions, and takes this long to notice.
const SLIP_CHANCE: f64 = 0.1;
const SLIP_SECONDS: f32 = 0.4;
/// Its random streams come after those of the rules.
const FIRST_STREAM: u64 = 100;

/// Plays either seat, or both.
#[derive(Clone, Debug, Default)]
pub struct Bot {
    states: [Option<BotState>; 2],
    /// A place to go to in place of fighting.
    destination: Option<Vector>,
    is_clumsy: bool,
}

/// What the bot remembers for one seat.
#[derive(Clone, Debug)]
struct BotState {
    random: Random,
    runner: PlanRunner,
    /// The ticks until it next thinks.
    wait: u32,
    /// Where it last saw its foe.
    foe_at: Vector,
    /// The place that it has stayed near, and since which tick.
    stuck_at: (Vector, u64),
    /// The slot that it uses on this tick, and the aim for that.
    slot_use: Option<(Slot, Option<f32>)>,
}

impl Bot {
    /// A bot that only makes its way to a place.
    #[cfg(test)]
    pub(super) fn with_destination(place: Vector) -> Self {
        Self {
            destination: Some(place),
            ..Self::default()
        }
    }

    /// A bot that sets off without looking, and now and then does so again. The default one hardly ever falls,
    /// so it could not tell a dangerous place from a safe one.
    pub fn clumsy() -> Self {
        Self {
            is_clumsy: true,
            ..Self::default()
        }
    }

    pub fn inputs(&mut self, duel: &Duel, content: &Content, seat: Seat) -> Vec<Input> {
        let fight = &duel.fight;
        let state = self.states[seat].get_or_insert_with(|| BotState {
            random: Random::new(duel.seed, FIRST_STREAM + seat as u64),
            runner: PlanRunner::default(),
            wait: 0,
            foe_at: fight.at(seat.other()),
            stuck_at: (fight.at(seat), duel.tick),
            slot_use: None,
        });
        let held = match &duel.phase {
            Phase::Fight => {
                if self.is_clumsy
                    && state.wait == 0
                    && (fight.clock == 0 || state.random.chance(SLIP_CHANCE))
                {
                    state.slip();
                }
                state.fight(duel, content, seat, self.destination)
            }
            // Each card is as likely, so that how cards fare does not depend on the bot's preferences.
            Phase::Pick(picker, offer)
                if *picker == seat && duel.phase_ticks >= ticks_of(PICK_SECONDS) =>
            {
                return Vec::from_iter(
                    state
                        .random
                        .below(offer.len())
                        .map(|index| Input::Pick(index + 1)),
                );
            }
            _ => {
                state.runner = PlanRunner::default();
                state.foe_at = fight.at(seat.other());
                PressedButtons::default()
            }
        };
        let controls = fight.controls[seat];
        let aim = state.slot_use.take().and_then(|(_, aim)| aim);
        let mut inputs = Vec::new();
        if held != controls.held {
            inputs.push(Input::Hold(seat, held));
        }
        if aim != controls.aim {
            inputs.push(Input::Aim(seat, aim));
        }
        inputs
    }
}

impl BotState {
    fn slip(&mut self) {
        let side = if self.random.chance(0.5) { -1.0 } else { 1.0 };
        self.runner = PlanRunner::new(MovePlan::run(side));
        self.wait = ticks_of(SLIP_SECONDS);
    }

    fn fight(
        &mut self,
        duel: &Duel,
        content: &Content,
        seat: Seat,
        destination: Option<Vector>,
    ) -> PressedButtons {
        let fight = &duel.fight;
        if self.wait == 0 {
            // Uneven, so that two bots do not think in step.
            self.wait = ticks_of(
                content.settings.bot.think_seconds * (0.75 + self.random.fraction() as f32 / 2.0),
            )
            .max(1);
            self.think(duel, content, seat, destination);
        }
        self.wait -= 1;
        let held = self
            .runner
            .held(&fight.fighters[seat].body, &fight.movement(content, seat));
        self.slot_use
            .map_or(held, |(slot, _)| held.with(slot.button(), true))
    }

    fn think(&mut self, duel: &Duel, content: &Content, seat: Seat, destination: Option<Vector>) {
        let fight = &duel.fight;
        let stats = fight.stats(content, seat);
        let foe = &fight.fighters[seat.other()];
        let sees = !stats.is_blind && !fight.stats(content, seat.other()).is_hidden;
        if sees {
            self.foe_at = foe.body.at;
        }
        if stats.is_stunned {
            return;
        }
        let is_ready = |slot: &Slot| {
            destination.is_none() && fight.fighters[seat].cooldowns[*slot as usize].left == 0
        };
        let ready =
            Vec::from_iter(Slot::ALL.into_iter().filter(is_ready).filter_map(|slot| {
                Some((slot, EffectSummary::of_slot(fight, content, seat, slot)?))
            }));
        let nearest = ready
            .iter()
            .map(|(_, summary)| summary.reach)
            .filter(|reach| *reach > 0.0)
            .fold(SAFE_DISTANCE / 0.6, f32::min);
        let mut evaluator = Evaluator::new(
            fight,
            content,
            seat,
            destination.unwrap_or(self.foe_at),
            destination.map_or(0.6 * nearest, |_| 0.0),
        );

        let escapes = ready
            .iter()
            .filter(|(_, summary)| summary.reach == 0.0)
            .filter_map(|(slot, summary)| Some((*slot, summary.displacement?)));
        if self.stuck_at.0.distance(fight.at(seat)) > STUCK_RADIUS || evaluator.is_in_position() {
            self.stuck_at = (fight.at(seat), duel.tick);
        }
        // The graph may have a jump that works only from just beside here, so a stuck bot chooses more randomly.
        let noise = 0.08
            + (seconds_of((duel.tick - self.stuck_at.1) as u32) - STUCK_SECONDS).clamp(0.0, 4.0);
        let mut best = (evaluator.cost(self.runner, None) - 0.08, self.runner, None);
        for plan in MovePlan::all() {
            let cost =
                evaluator.cost(PlanRunner::new(plan), None) - self.random.fraction() as f32 * noise;
            if cost < best.0 {
                best = (cost, PlanRunner::new(plan), None);
            }
        }
        for (slot, displacement) in escapes {
            for side in [-1.0, 1.0] {
                let runner = PlanRunner::new(MovePlan::run(side));
                let way = if displacement.way == Way::Up {
                    Vector::Y
                } else {
                    Vector::X * side
                };
                let cost = evaluator.cost(runner, Some((displacement, way))) + 0.35;
                if cost < best.0 {
                    best = (cost, runner, Some((slot, None)));
                }
            }
        }
        (_, self.runner, self.slot_use) = best;
        if self.slot_use.is_some()
            || self
                .random
                .chance(f64::from(content.settings.bot.hesitation) / 100.0)
        {
            return;
        }
        let foe_velocity = if sees {
            foe.body.velocity
        } else {
            Vector::ZERO
        };
        // The cards come first, since they are the likelier to be worth more.
        for (slot, summary) in ready
            .iter()
            .rev()
            .filter(|(_, summary)| summary.is_useful(fight, seat, self.foe_at, &evaluator.now))
        {
            let aim = summary.aim(fight.at(seat), self.foe_at, foe_velocity);
            let way = |way| match way {
                Way::Up => Vector::Y,
                Way::Steered => Vector::X * fight.fighters[seat].facing,
                _ => aim,
            };
            let displacement = summary
                .displacement
                .map(|displacement| (displacement, way(displacement.way)));
            if displacement.is_none() || evaluator.is_safe(self.runner, displacement) {
                let error =
                    (self.random.fraction() as f32 * 2.0 - 1.0) * content.settings.bot.aim_error;
                self.slot_use = Some((*slot, Some((degrees_of(aim) + error).round() + 0.0)));
                return;
            }
        }
    }
}
