//! What the bot sees when it thinks: where it wants to be and what threatens it, and so what a manoeuvre costs.

use playbench_sim::Seat;

use super::chart::Chart;
use super::manoeuvre::{LONGEST, Outcome, Pilot};
use super::reading::{Lunge, Reading};
use crate::rules::space::{Vector, seconds_of, ticks_of};
use crate::rules::{Agility, Area, Body, Content, Fight, Terrain, Thing, is_moving};
use crate::schema::{Arena, Effect, Whom};

/// Costs are in seconds of travel.
const DEATH: f32 = 1000.0;
const STRIKE: f32 = 4.0;
const NOWHERE: f32 = 30.0;
/// It looks out for so many of the nearest things, so many ticks ahead.
const MAX_THREATS: usize = 12;
const FORESIGHT: u32 = 70;
/// It keeps this much clear of them.
const MARGIN: f32 = 0.25;

struct Threat<'a> {
    thing: &'a Thing,
    /// In so many ticks it starts to work, and in so many it stops.
    from: u32,
    until: u32,
    form: Form,
}

enum Form {
    /// With whether it harms only those on the ground.
    Area(Area, bool),
    /// With its radius.
    Projectile(f32),
}

impl Threat<'_> {
    fn strikes(&self, ticks: u32, at: Vector, radius: f32, is_grounded: bool) -> bool {
        (self.from..=self.until).contains(&ticks)
            && match self.form {
                Form::Area(cover, needs_ground) => {
                    (is_grounded || !needs_ground) && cover.touches(at, radius + MARGIN)
                }
                Form::Projectile(own) => {
                    let (thing, seconds) = (self.thing, seconds_of(ticks - self.from));
                    let place = thing.at
                        + (thing.direction * thing.speed
                            - Vector::Y * thing.gravity * seconds / 2.0)
                            * seconds;
                    place.distance(at) < own + radius + MARGIN
                }
            }
    }
}

pub(super) struct Survey<'a> {
    pub(super) now: Terrain,
    /// The arena on each of the next ticks, if it moves.
    later: Vec<Terrain>,
    chart: &'a Chart,
    body: Body,
    agility: Agility,
    threats: Vec<Threat<'a>>,
    goal: Vector,
    /// How far from the goal it wants to be.
    distance: f32,
    /// For each spot that has been asked about, the cost of the best way on from there.
    onward: Vec<Option<f32>>,
    /// How bad each spot is to stay at.
    discomforts: Vec<f32>,
}

fn later(arena: &Arena, now: &Terrain, clock: u32) -> Vec<Terrain> {
    let at = |ticks| {
        let mut terrain = now.clone();
        let moving = terrain
            .slabs
            .iter_mut()
            .zip(&arena.platforms)
            .filter(|(_, platform)| is_moving(platform));
        moving.for_each(|(slab, platform)| *slab = crate::rules::Slab::of(platform, clock + ticks));
        terrain
    };
    if arena.platforms.iter().any(is_moving) {
        (1..=LONGEST).map(at).collect()
    } else {
        Vec::new()
    }
}

impl<'a> Survey<'a> {
    pub(super) fn new(
        fight: &'a Fight,
        content: &'a Content,
        seat: Seat,
        mut goal: Vector,
        mut distance: f32,
    ) -> Self {
        let (now, fighter, chart) = (
            fight.terrain(content),
            &fight.fighters[seat],
            content.chart(&fight.arena),
        );
        let (mut things, mut threats) = (Vec::from_iter(&fight.things), Vec::new());
        things.sort_by(|a, b| {
            a.at.distance(fighter.body.at)
                .total_cmp(&b.at.distance(fighter.body.at))
        });
        for thing in things.into_iter().take(4 * MAX_THREATS) {
            let Some(effect) = content.effect(&thing.cause.part) else {
                continue;
            };
            let reading = Reading::of_contact(effect, content);
            let form = match effect {
                Effect::Projectile { radius, .. } if thing.cause.means(Whom::Foe, seat) => {
                    Form::Projectile(*radius)
                }
                Effect::Area { shape, touches, .. }
                    if thing.cause.means(*touches, seat) && !thing.is_spent_on(seat) =>
                {
                    Form::Area(thing.cover(*shape, &now), reading.needs_ground)
                }
                _ => continue,
            };
            let (warning, life) = Thing::times(effect);
            if reading.reach == 0.0
                && reading.heal > 0
                && fighter.max_hp - fighter.hp >= reading.heal
            {
                (goal, distance) = (thing.at, 0.0);
            } else if threats.len() < MAX_THREATS && reading.reach > 0.0 {
                threats.push(Threat {
                    thing,
                    from: warning.saturating_sub(thing.age),
                    until: (warning + life).saturating_sub(thing.age),
                    form,
                });
            }
        }
        let mut survey = Self {
            later: later(fight.arena(content), &now, fight.clock),
            now,
            chart,
            body: fighter.body,
            agility: fight.agility(content, seat),
            threats,
            goal,
            distance,
            onward: vec![None; chart.count()],
            discomforts: Vec::new(),
        };
        survey.discomforts = (0..chart.count())
            .map(|spot| survey.discomfort(chart.place(spot, &survey.now)))
            .collect();
        survey
    }

    /// How far a place is from being as far from the goal as wanted, with nothing in between.
    fn discomfort(&self, at: Vector) -> f32 {
        let offset = self.goal - at;
        let miss = (offset.length() - self.distance).abs();
        let is_screened = offset.length() < self.distance + 3.0
            && offset.try_normalize().is_some_and(|way| {
                self.now.clear_length(at, way, offset.length(), None) < offset.length()
            });
        // Too near is less bad than too far, or it would cross the arena to back off.
        miss * if offset.length() < self.distance {
            0.3
        } else {
            1.5
        } + if is_screened { 3.0 } else { 0.0 }
    }

    /// Whether it is about where it wants to be.
    pub(super) fn is_content(&self) -> bool {
        self.discomfort(self.body.at) < 1.0
    }

    fn terrain(&self, ticks: u32) -> &Terrain {
        self.later.get(ticks as usize - 1).unwrap_or(&self.now)
    }

    /// Returns how many threats would strike too.
    fn rehearse(&self, pilot: Pilot, lunge: Option<(Lunge, Vector)>) -> (Outcome, u32) {
        let (mut body, radius, mut struck) = (self.body, self.agility.radius(), 0_u16);
        if let Some((lunge, way)) = lunge {
            body.at = if lunge.blink == 0.0 {
                body.at
            } else {
                self.now
                    .free_near(body.at + way * lunge.blink, radius, None)
            };
            body.push(way * lunge.speed, ticks_of(lunge.seconds));
        }
        let mut watch = |ticks: u32, at, is_grounded| {
            for (index, threat) in self
                .threats
                .iter()
                .enumerate()
                .filter(|_| ticks.is_multiple_of(2))
            {
                struck |= u16::from(threat.strikes(ticks, at, radius, is_grounded)) << index;
            }
        };
        let end = pilot.rehearse(
            body,
            &self.agility,
            |ticks| self.terrain(ticks),
            |ticks, body| watch(ticks, body.at, body.ground.is_some()),
        );
        // As if it then stayed there. What is far off in time can still be dodged later.
        (end.ticks..FORESIGHT.min(end.ticks + 20))
            .for_each(|ticks| watch(ticks, end.body.at, true));
        (end, struck.count_ones())
    }

    pub(super) fn is_safe(&self, pilot: Pilot, lunge: Option<(Lunge, Vector)>) -> bool {
        !self.rehearse(pilot, lunge).0.is_deadly
    }

    pub(super) fn cost(&mut self, pilot: Pilot, lunge: Option<(Lunge, Vector)>) -> f32 {
        let (end, strikes) = self.rehearse(pilot, lunge);
        if end.is_deadly {
            return DEATH - seconds_of(end.ticks);
        }
        let here = self.discomfort(end.body.at)
            + if end.body.ground.is_none() {
                NOWHERE
            } else {
                0.0
            };
        let onward = self
            .chart
            .under(&end.body, self.terrain(end.ticks))
            .map_or(here, |spot| {
                let best = || {
                    self.discomforts
                        .iter()
                        .enumerate()
                        .map(|(to, discomfort)| self.chart.seconds(spot, to) + discomfort)
                        .fold(f32::INFINITY, f32::min)
                };
                *self.onward[spot].get_or_insert_with(best)
            });
        // Time counts for less than the chart has it, so that standing still is never the quickest way.
        0.4 * seconds_of(end.ticks) + onward.min(here) + STRIKE * strikes as f32
    }
}
