//! The context of an effect: its holder, targets, place and direction.

use serde::Serialize;

use super::fight::Fight;
use super::parts::{EffectPath, Source};
use super::space::{Vector, direction_of};
use super::{Seat, Slot};
use crate::schema::{Way, Whom};

/// Where an effect happens.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(super) enum EffectPlace {
    /// Wherever the fighter is by then.
    Fighter(Seat),
    Point([f32; 2]),
    /// The middle of the arena.
    Middle,
}

/// The context in which an effect runs.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Cause {
    pub part: EffectPath,
    /// What a gimmick does by its clock is nobody's.
    pub holder: Option<Seat>,
    /// By seat.
    pub(super) targets: [bool; 2],
    pub(super) place: EffectPlace,
    /// Without one, it is the holder's aim at a fighter, and elsewhere the way to the nearest foe.
    pub(super) direction: Option<[f32; 2]>,
    /// The degrees that a `Repeat` has turned the direction by.
    pub(super) turn: f32,
    /// The slot whose use it comes from, and one that this has repeated.
    pub(super) slots: [Option<Slot>; 2],
    /// How many triggers and `Perform`s have led to it.
    pub(super) depth: u8,
    /// Whether it ends with the gimmick.
    pub(super) is_gimmicks: bool,
}

pub(super) fn only(seat: Seat) -> [bool; 2] {
    Seat::BOTH.map(|other| other == seat)
}

impl Cause {
    pub(super) fn of(source: Source, holder: Option<Seat>) -> Self {
        Self {
            is_gimmicks: matches!(source, Source::Gimmick(_)),
            part: source.into(),
            holder,
            targets: holder.map_or([true; 2], only),
            place: holder.map_or(EffectPlace::Middle, EffectPlace::Fighter),
            direction: None,
            turn: 0.0,
            slots: [None; 2],
            depth: 0,
        }
    }

    /// The same with a fighter as its target and its place.
    pub(super) fn on(self, seat: Seat) -> Self {
        Self {
            targets: only(seat),
            place: EffectPlace::Fighter(seat),
            direction: None,
            turn: 0.0,
            ..self
        }
    }

    pub(super) fn at(self, point: Vector, direction: Option<Vector>) -> Self {
        Self {
            place: EffectPlace::Point(point.into()),
            direction: direction.map(Into::into),
            turn: 0.0,
            ..self
        }
    }

    pub(super) fn targets(&self) -> impl Iterator<Item = Seat> + use<> {
        let targets = self.targets;
        Seat::BOTH.into_iter().filter(move |seat| targets[*seat])
    }

    /// Whether a seat is among `whom`. To what is nobody's, both are all three.
    pub fn means(&self, whom: Whom, seat: Seat) -> bool {
        self.holder.is_none_or(|holder| match whom {
            Whom::Foe => seat != holder,
            Whom::Me => seat == holder,
            Whom::Both => true,
        })
    }
}

impl Fight {
    pub(super) fn place_of(&self, cause: &Cause, height: f32) -> Vector {
        match cause.place {
            EffectPlace::Fighter(seat) => self.at(seat),
            EffectPlace::Point(point) => point.into(),
            EffectPlace::Middle => Vector::Y * height / 2.0,
        }
    }

    /// The direction that `way` names at `place`, for a target if there is one.
    pub(super) fn direction_of(
        &self,
        cause: &Cause,
        way: Way,
        place: Vector,
        target: Option<Seat>,
    ) -> Vector {
        let to_foe = |from: Vector, but: Option<Seat>| {
            let foes = Seat::BOTH
                .into_iter()
                .filter(|seat| Some(*seat) != but)
                .map(|seat| self.at(seat) - from);
            foes.min_by(|a, b| a.length().total_cmp(&b.length()))?
                .try_normalize()
        };
        let ahead = || match (cause.direction, cause.place) {
            (Some(direction), _) => direction.into(),
            (None, EffectPlace::Fighter(seat)) => self.aim(cause.holder.unwrap_or(seat)),
            (None, _) => to_foe(place, cause.holder).unwrap_or(Vector::Y),
        };
        let named = match way {
            Way::Ahead => None,
            Way::Steered => target.or(cause.holder).map(|seat| self.steering(seat)),
            Way::Away => target
                .or(cause.targets().next())
                .and_then(|seat| (self.at(seat) - place).try_normalize()),
            Way::ToFoe => target.map_or_else(
                || to_foe(place, cause.holder),
                |seat| to_foe(self.at(seat), target),
            ),
            Way::Up => Some(Vector::Y),
        };
        direction_of(cause.turn).rotate(named.unwrap_or_else(ahead))
    }
}
