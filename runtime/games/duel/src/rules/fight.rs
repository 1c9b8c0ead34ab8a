//! Two fighters in an arena, with their cards and the gimmick: all that effects read and change.

use playbench_sim::Random;
use serde::Serialize;

use super::body::{Body, MovementStats};
use super::cause::Cause;
use super::entities::Entity;
use super::hand::{Hand, HeldCard};
use super::parts::{Branch, EffectPath, Id, Parts, Source};
use super::space::{Vector, direction_of, seconds_of};
use super::stats::Stats;
use super::terrain::Terrain;
use super::{Content, Controls, Seat, Slot};
use crate::schema::{Arena, Effect, MAX_HIT_POINTS, Measure, Modifier, Stat};

/// In ticks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Cooldown {
    pub left: u32,
    /// What it started from.
    pub whole: u32,
}

/// A `Status` effect that is on a fighter.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Status {
    /// Its part is the `Status` effect.
    pub cause: Cause,
    pub(super) age: u32,
    /// Its age when it was last given.
    pub(super) renewed: u32,
}

impl Status {
    /// The seconds since it was last given.
    pub fn seconds_run(&self) -> f32 {
        seconds_of(self.age - self.renewed)
    }
}

/// The state of one fighter in a round.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct FighterState {
    pub body: Body,
    /// -1 or 1.
    pub facing: f32,
    /// At 0 it is out.
    pub hp: u32,
    pub max_hp: u32,
    /// What a lower `max_hp` could not take without a knock-out, and so takes from its next rise.
    owed_hp: u32,
    /// The ticks left in which no hit lands.
    pub grace: u32,
    /// By slot.
    pub cooldowns: [Cooldown; 5],
    pub statuses: Vec<Status>,
    /// The round's clock when it was last hit, and when it last used each slot.
    pub(super) hit_at: u32,
    pub(super) used_at: [u32; 5],
    /// What `Perform(Last)` does.
    pub(super) last_used: Option<Slot>,
}

/// The state of a round.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Fight {
    pub arena: Id,
    /// The ticks that the round has run.
    pub clock: u32,
    pub fighters: [FighterState; 2],
    pub controls: [Controls; 2],
    pub hands: [Hand; 2],
    pub gimmick: Option<HeldCard>,
    /// The clock when the gimmick last started.
    pub(super) gimmick_since: u32,
    /// The oldest first.
    #[serde(rename = "things")]
    pub entities: Vec<Entity>,
    /// How often each `EveryNth` has been evaluated, for each holder.
    pub(super) tallies: Vec<(EffectPath, Option<Seat>, u32)>,
    pub(super) luck: Random,
}

/// A move, card, gimmick or status whose modifiers and rules apply to a fighter.
pub(super) struct Attachment<'fight, 'content> {
    pub(super) parts: Parts<'content>,
    pub(super) source: Source,
    /// If it is a status, not the record itself.
    pub(super) status: Option<&'fight Status>,
}

impl Attachment<'_, '_> {
    /// What its effects start from when they are set off on `seat`.
    pub(super) fn cause(&self, seat: Seat) -> Cause {
        match self.status {
            Some(status) => status.cause.clone().on(seat),
            None => Cause::of(self.source.clone(), Some(seat)),
        }
    }
}

impl Fight {
    pub(super) fn new(arena: &Arena, luck: Random) -> Self {
        Self {
            arena: arena.id.as_str().into(),
            clock: 0,
            fighters: Default::default(),
            controls: Default::default(),
            hands: Default::default(),
            gimmick: None,
            gimmick_since: 0,
            entities: Vec::new(),
            tallies: Vec::new(),
            luck,
        }
    }

    /// Sets the fighters at their spawns, unhurt, with nothing of the last round left.
    pub(super) fn reset(&mut self, content: &Content, arena: &Arena) {
        self.arena = arena.id.as_str().into();
        self.clock = 0;
        self.gimmick_since = 0;
        self.entities.clear();
        self.tallies.clear();
        self.fighters = Default::default();
        let holdings = self
            .hands
            .iter_mut()
            .flat_map(Hand::cards_mut)
            .chain(&mut self.gimmick);
        for holding in holdings {
            holding.rounds = holding.rounds.saturating_add(1);
        }
        for seat in Seat::BOTH {
            let [own, other] = [seat, seat.other()].map(|seat| arena.spawns[seat as usize]);
            let max_hp = max_hp(content, &self.stats(content, seat));
            self.fighters[seat] = FighterState {
                facing: (other.x - own.x).signum(),
                hp: max_hp,
                max_hp,
                ..FighterState::default()
            };
            self.put(content, seat, Vector::new(own.x, own.y));
        }
    }

    /// Puts a fighter down at rest, out of any wall.
    pub(super) fn put(&mut self, content: &Content, seat: Seat, at: Vector) {
        self.fighters[seat].body =
            Body::new(at).settled(&self.movement(content, seat), &self.terrain(content));
    }

    pub fn arena<'a>(&self, content: &'a Content) -> &'a Arena {
        &content.arenas[content.arena_position(&self.arena)]
    }

    /// The arena as it is now, with the walls that cards have put up.
    pub fn terrain(&self, content: &Content) -> Terrain {
        let mut terrain = Terrain::of(self.arena(content), self.clock);
        terrain.colliders.extend(
            self.entities
                .iter()
                .filter_map(|entity| entity.wall(content))
                .take(super::entities::MAX_WALLS),
        );
        terrain
    }

    pub fn at(&self, seat: Seat) -> Vector {
        self.fighters[seat].body.at
    }

    /// Where a fighter's direction keys point, or else where it faces.
    pub(super) fn steering(&self, seat: Seat) -> Vector {
        self.controls[seat]
            .held
            .stick()
            .normalize_or(Vector::X * self.fighters[seat].facing)
    }

    pub fn aim(&self, seat: Seat) -> Vector {
        self.controls[seat]
            .aim
            .map_or_else(|| self.steering(seat), direction_of)
    }

    pub(super) fn gimmick_source(&self) -> Option<Source> {
        Some(Source::Gimmick(self.gimmick.as_ref()?.id.clone()))
    }

    /// A fighter's moves, its cards, the gimmick and its statuses, in that order.
    pub(super) fn attachments<'fight, 'content>(
        &'fight self,
        content: &'content Content,
        seat: Seat,
    ) -> impl Iterator<Item = Attachment<'fight, 'content>> {
        let cards = self.hands[seat]
            .cards()
            .map(|card| Source::Card(card.id.clone()));
        let records = Slot::BASIC
            .map(Source::Move)
            .into_iter()
            .chain(cards)
            .chain(self.gimmick_source());
        let statuses = self.fighters[seat].statuses.iter().filter_map(|status| {
            Some(Attachment {
                parts: content.effect(&status.cause.part)?.into(),
                source: status.cause.part.source.clone(),
                status: Some(status),
            })
        });
        records
            .map(|source| Attachment {
                parts: content.parts(&source),
                source,
                status: None,
            })
            .chain(statuses)
    }

    pub fn stats(&self, content: &Content, seat: Seat) -> Stats {
        let mut stats = Stats::default();
        for attachment in self.attachments(content, seat) {
            for modifier in attachment.parts.modifiers {
                stats.take(modifier, |measure| {
                    self.measure(seat, measure, &attachment.source)
                });
            }
        }
        stats
    }

    pub(super) fn movement(&self, content: &Content, seat: Seat) -> MovementStats {
        MovementStats::new(
            content.settings.fighter,
            &self.stats(content, seat),
            Some(seat),
        )
    }

    fn measure(&self, seat: Seat, measure: Measure, source: &Source) -> f32 {
        let fighter = &self.fighters[seat];
        let since = |then: u32| seconds_of(self.clock.saturating_sub(then));
        match measure {
            Measure::RoundSecond => since(0),
            Measure::SecondUnhurt => since(fighter.hit_at),
            Measure::SecondUnused(slots) => since(
                Slot::all_of(slots)
                    .map(|slot| fighter.used_at[slot as usize])
                    .max()
                    .unwrap_or(0),
            ),
            Measure::MetreFallen => fighter.body.fallen,
            Measure::RoundHeld => {
                let holding = match source {
                    Source::Move(_) => None,
                    Source::Card(id) => [seat, seat.other()]
                        .into_iter()
                        .flat_map(|seat| self.hands[seat].cards())
                        .find(|card| card.id == *id),
                    Source::Gimmick(_) => self.gimmick.as_ref(),
                };
                holding.map_or(0.0, |holding| holding.rounds as f32)
            }
        }
    }

    /// What a slot would do now, unless it is empty.
    pub fn action<'a>(
        &self,
        content: &'a Content,
        seat: Seat,
        slot: Slot,
    ) -> Option<(Cause, Branch, &'a [Effect])> {
        let own = self.hands[seat].source(slot)?;
        let replacement = |attachment: Attachment<'_, 'a>| {
            let replaces = |modifier: &Modifier| match modifier {
                Modifier::Replace { slots, .. } => slot.is_among(*slots),
                _ => false,
            };
            let branch = Branch::Modifier(attachment.parts.modifiers.iter().rposition(replaces)?);
            Some((
                Cause {
                    holder: Some(seat),
                    ..attachment.cause(seat)
                },
                branch,
                attachment.parts.list(branch),
            ))
        };
        let default = || {
            (
                Cause::of(own.clone(), Some(seat)),
                Branch::Main,
                content.parts(&own).main,
            )
        };
        Some(
            self.attachments(content, seat)
                .filter_map(replacement)
                .last()
                .unwrap_or_else(default),
        )
    }

    /// Moves a fighter's hit points with their maximum, so that a change to that undoes itself when it ends. It knocks nobody out.
    pub(super) fn follow_max_hp(&mut self, content: &Content, seat: Seat, stats: &Stats) {
        let new_max = max_hp(content, stats);
        let fighter = &mut self.fighters[seat];
        if fighter.hp > 0 {
            let has = fighter.hp + new_max;
            let loses = fighter.max_hp + fighter.owed_hp;
            if new_max != fighter.max_hp {
                fighter.hp = has.saturating_sub(loses).max(1);
                fighter.owed_hp = (loses + 1).saturating_sub(has);
            }
        }
        fighter.max_hp = new_max;
    }
}

pub(super) fn max_hp(content: &Content, stats: &Stats) -> u32 {
    (stats
        .of(Stat::MaxHp, content.settings.fighter.hp as f32)
        .round() as u32)
        .clamp(1, MAX_HIT_POINTS)
}
