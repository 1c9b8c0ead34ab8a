//! The bot. A few times a second it tries manoeuvres out ahead, takes the best, and uses what its slots' effects suit.

mod chart;
mod manoeuvre;
mod reading;
mod survey;

pub(super) use chart::Chart;
use manoeuvre::{Manoeuvre, Pilot};
use playbench_sim::Random;
pub(super) use reading::Reading;
use survey::Survey;

use super::space::{Vector, degrees_of, seconds_of, ticks_of};
use super::{Content, Duel, Held, Input, Phase, Seat, Slot};
use crate::schema::Way;

/// The seconds that it looks at an offer, so that a person can see it too.
const PICK_SECONDS: f32 = 2.0;
/// With nothing ready that strikes from near, it keeps this far off.
const SAFE_DISTANCE: f32 = 7.0;
/// It waits this long within this distance of one place, before it tries other things.
const PATIENCE_SECONDS: f32 = 1.5;
const HAUNT_RADIUS: f32 = 2.5;
/// A clumsy bot runs off without looking in this share of its decisions, and takes this long to notice.
const SLIP_CHANCE: f64 = 0.1;
const SLIP_SECONDS: f32 = 0.4;
/// Its streams of chance come after those of the rules.
const FIRST_STREAM: u64 = 100;

#[derive(Clone, Debug, Default)]
pub struct Bot {
    minds: [Option<Mind>; 2],
    /// A place to go to in place of fighting.
    errand: Option<Vector>,
    is_clumsy: bool,
}

#[derive(Clone, Debug)]
struct Mind {
    random: Random,
    pilot: Pilot,
    /// The ticks until it next thinks.
    wait: u32,
    /// Where it last saw its foe.
    seen: Vector,
    /// Where it has been lingering, and since which tick.
    haunt: (Vector, u64),
    /// The slot that it uses on this tick, and the aim for that.
    order: Option<(Slot, Option<f32>)>,
}

impl Bot {
    /// A bot that only makes its way to a place.
    #[cfg(test)]
    pub(super) fn bound_for(place: Vector) -> Self {
        Self {
            errand: Some(place),
            ..Self::default()
        }
    }

    /// A bot that sets off without looking, and now and then does so again. The usual one hardly ever falls,
    /// so it could not tell a dangerous place from a safe one.
    pub fn clumsy() -> Self {
        Self {
            is_clumsy: true,
            ..Self::default()
        }
    }

    pub fn inputs(&mut self, duel: &Duel, content: &Content, seat: Seat) -> Vec<Input> {
        let fight = &duel.fight;
        let mind = self.minds[seat].get_or_insert_with(|| Mind {
            random: Random::new(duel.seed, FIRST_STREAM + seat as u64),
            pilot: Pilot::default(),
            wait: 0,
            seen: fight.at(seat.other()),
            haunt: (fight.at(seat), duel.tick),
            order: None,
        });
        let held = match &duel.phase {
            Phase::Fight => {
                if self.is_clumsy
                    && mind.wait == 0
                    && (fight.clock == 0 || mind.random.chance(SLIP_CHANCE))
                {
                    mind.slip();
                }
                mind.fight(duel, content, seat, self.errand)
            }
            // Each card is as likely, so that how cards fare says nothing of the bot's taste.
            Phase::Pick(picker, offer)
                if *picker == seat && duel.phase_ticks >= ticks_of(PICK_SECONDS) =>
            {
                return Vec::from_iter(
                    mind.random
                        .below(offer.len())
                        .map(|index| Input::Pick(index + 1)),
                );
            }
            _ => {
                (mind.pilot, mind.seen) = (Pilot::default(), fight.at(seat.other()));
                Held::default()
            }
        };
        let (controls, aim) = (
            fight.controls[seat],
            mind.order.take().and_then(|(_, aim)| aim),
        );
        [
            (held != controls.held).then_some(Input::Hold(seat, held)),
            (aim != controls.aim).then_some(Input::Aim(seat, aim)),
        ]
        .into_iter()
        .flatten()
        .collect()
    }
}

impl Mind {
    fn slip(&mut self) {
        let side = if self.random.chance(0.5) { -1.0 } else { 1.0 };
        (self.pilot, self.wait) = (Pilot::new(Manoeuvre::run(side)), ticks_of(SLIP_SECONDS));
    }

    fn fight(
        &mut self,
        duel: &Duel,
        content: &Content,
        seat: Seat,
        errand: Option<Vector>,
    ) -> Held {
        let fight = &duel.fight;
        if self.wait == 0 {
            // Uneven, so that two bots do not think in step.
            self.wait = ticks_of(
                content.settings.bot.think_seconds * (0.75 + self.random.share() as f32 / 2.0),
            )
            .max(1);
            self.think(duel, content, seat, errand);
        }
        self.wait -= 1;
        let held = self
            .pilot
            .held(&fight.fighters[seat].body, &fight.agility(content, seat));
        self.order
            .map_or(held, |(slot, _)| held.with(slot.button(), true))
    }

    fn think(&mut self, duel: &Duel, content: &Content, seat: Seat, errand: Option<Vector>) {
        let fight = &duel.fight;
        let (stats, foe) = (fight.stats(content, seat), &fight.fighters[seat.other()]);
        let sees = !stats.is_blind && !fight.stats(content, seat.other()).is_hidden;
        if sees {
            self.seen = foe.body.at;
        }
        if stats.is_stunned {
            return;
        }
        let is_ready = |slot: &Slot| {
            errand.is_none() && fight.fighters[seat].cooldowns[*slot as usize].left == 0
        };
        let ready = Vec::from_iter(
            Slot::ALL
                .into_iter()
                .filter(is_ready)
                .filter_map(|slot| Some((slot, Reading::of_slot(fight, content, seat, slot)?))),
        );
        let nearest = ready
            .iter()
            .map(|(_, reading)| reading.reach)
            .filter(|reach| *reach > 0.0)
            .fold(SAFE_DISTANCE / 0.6, f32::min);
        let mut survey = Survey::new(
            fight,
            content,
            seat,
            errand.unwrap_or(self.seen),
            errand.map_or(0.6 * nearest, |_| 0.0),
        );

        let escapes = ready
            .iter()
            .filter(|(_, reading)| reading.reach == 0.0)
            .filter_map(|(slot, reading)| Some((*slot, reading.lunge?)));
        if self.haunt.0.distance(fight.at(seat)) > HAUNT_RADIUS || survey.is_content() {
            self.haunt = (fight.at(seat), duel.tick);
        }
        // The chart may promise a jump that works only from just beside here, so a bot that gets nowhere grows restless.
        let whim = 0.08
            + (seconds_of((duel.tick - self.haunt.1) as u32) - PATIENCE_SECONDS).clamp(0.0, 4.0);
        let mut best = (survey.cost(self.pilot, None) - 0.08, self.pilot, None);
        for manoeuvre in Manoeuvre::all() {
            let cost = survey.cost(Pilot::new(manoeuvre), None) - self.random.share() as f32 * whim;
            if cost < best.0 {
                best = (cost, Pilot::new(manoeuvre), None);
            }
        }
        for (slot, lunge) in escapes {
            for side in [-1.0, 1.0] {
                let pilot = Pilot::new(Manoeuvre::run(side));
                let way = if lunge.way == Way::Up {
                    Vector::Y
                } else {
                    Vector::X * side
                };
                let cost = survey.cost(pilot, Some((lunge, way))) + 0.35;
                if cost < best.0 {
                    best = (cost, pilot, Some((slot, None)));
                }
            }
        }
        (_, self.pilot, self.order) = best;
        if self.order.is_some()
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
        for (slot, reading) in ready
            .iter()
            .rev()
            .filter(|(_, reading)| reading.suits(fight, seat, self.seen, &survey.now))
        {
            let aim = reading.aim(fight.at(seat), self.seen, foe_velocity);
            let way = |way| match way {
                Way::Up => Vector::Y,
                Way::Steered => Vector::X * fight.fighters[seat].facing,
                _ => aim,
            };
            let lunge = reading.lunge.map(|lunge| (lunge, way(lunge.way)));
            if lunge.is_none() || survey.is_safe(self.pilot, lunge) {
                let error =
                    (self.random.share() as f32 * 2.0 - 1.0) * content.settings.bot.aim_error;
                self.order = Some((*slot, Some((degrees_of(aim) + error).round() + 0.0)));
                return;
            }
        }
    }
}
