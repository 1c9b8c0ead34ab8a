//! What cards and gimmicks do.

use playbench_core::{Art, Color};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    Condition, MAX_HIT_POINTS, MAX_LENGTH, MAX_PARTS, MAX_SECONDS, MAX_SPEED, Modifier, Rule,
    Slots, Trigger, number,
};

/// Something that happens: to a target, at a place, in a direction.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub enum Effect {
    /// Hits the target for this much. If the hit does not land, the target is spared the rest of the list.
    Damage(#[schemars(range(min = 1, max = MAX_HIT_POINTS), extend("default" = 10))] u32),
    /// Takes hit points from the target without a hit: it cannot be dodged, and sets off no trigger.
    Drain(#[schemars(range(min = 1, max = MAX_HIT_POINTS), extend("default" = 5))] u32),
    /// Gives the target hit points back.
    Heal(#[schemars(range(min = 1, max = MAX_HIT_POINTS), extend("default" = 10))] u32),
    /// Both fighters' hit points become their average.
    Equalize,
    /// Lengthens or shortens the target's cooldowns, except those of the slots which this came from.
    Cooldown {
        /// Whose cooldowns.
        #[serde(default)]
        slots: Slots,
        /// What is added. Less than 0 shortens them.
        #[schemars(range(min = -MAX_SECONDS, max = MAX_SECONDS), extend("default" = -1.0))]
        seconds: f32,
    },
    /// Moves the target.
    Push {
        /// Which way.
        #[serde(default)]
        way: Way,
        /// How fast. Less than 0 is the opposite way.
        #[schemars(range(min = -MAX_SPEED, max = MAX_SPEED), extend("default" = 12.0))]
        speed: f32,
        /// For so long it flies straight, and cannot steer. At 0 it only gets the speed.
        #[serde(default)]
        #[schemars(range(min = 0, max = 5))]
        seconds: f32,
    },
    /// Puts the target at the place, or at the nearest that is free.
    Teleport,
    /// Does what a slot does, whatever its cooldown.
    Perform(Action),
    /// Something that stays on the target. Giving it again starts its time again.
    Status {
        /// How long it lasts at the most.
        #[schemars(range(min = 0.05, max = MAX_SECONDS), extend("default" = 3.0))]
        seconds: f32,
        /// What ends it early, once its rules have heard of it.
        #[serde(default)]
        #[schemars(length(max = MAX_PARTS))]
        until: Vec<Trigger>,
        /// What holds meanwhile.
        #[serde(default)]
        #[schemars(length(max = MAX_PARTS))]
        modifiers: Vec<Modifier>,
        /// What happens meanwhile.
        #[serde(default)]
        #[schemars(length(max = MAX_PARTS))]
        rules: Vec<Rule>,
        /// Its picture, if not the card's.
        art: Option<Art>,
    },
    /// Something that flies from the place until it meets a wall or the foe.
    Projectile {
        /// Which way.
        #[serde(default)]
        way: Way,
        /// How fast.
        #[schemars(range(min = 0, max = MAX_SPEED), extend("default" = 16.0))]
        speed: f32,
        /// Its size.
        #[serde(default = "number::<25>")]
        #[schemars(range(min = 0.1, max = 5))]
        radius: f32,
        /// The pull on it, in metres a second each second.
        #[serde(default)]
        #[schemars(range(min = 0, max = 200))]
        gravity: f32,
        /// How long it flies at the most.
        #[serde(default = "number::<200>")]
        #[schemars(range(min = 0.05, max = 60))]
        seconds: f32,
        /// How often it comes back off a wall.
        #[serde(default)]
        #[schemars(range(max = 100))]
        bounces: u8,
        /// For so many seconds its way is only shown.
        #[serde(default)]
        #[schemars(range(min = 0, max = 60))]
        warning: f32,
        /// What happens to the fighter that it meets.
        #[schemars(length(max = MAX_PARTS))]
        effects: Vec<Effect>,
        /// What happens where it ends on a wall or a fighter, with the target that it was sent with.
        #[serde(default)]
        #[schemars(length(max = MAX_PARTS))]
        impact: Vec<Effect>,
        /// Its picture. Without one it is a ball.
        art: Option<Art>,
        /// Its colour, if not the animal's.
        color: Option<Color>,
    },
    /// A part of the arena, at the place, that does something to the fighters in it.
    Area {
        /// Its outline.
        shape: Shape,
        /// The fighters that it works on.
        #[serde(default)]
        touches: Whom,
        /// For so many seconds it is only shown.
        #[serde(default)]
        #[schemars(range(min = 0, max = 60))]
        warning: f32,
        /// How long it then works.
        #[serde(default = "number::<25>")]
        #[schemars(range(min = 0.05, max = MAX_SECONDS))]
        seconds: f32,
        /// The seconds until it works on the same fighter again. Without them it does so once.
        #[schemars(range(min = 0.05, max = MAX_SECONDS))]
        every: Option<f32>,
        /// Whether it moves with the fighter that it starts at.
        #[serde(default)]
        follows: bool,
        /// What happens to those in it.
        #[schemars(length(max = MAX_PARTS))]
        effects: Vec<Effect>,
        /// A picture in it.
        art: Option<Art>,
        /// Its colour, if not the animal's.
        color: Option<Color>,
    },
    /// A wall at the place, across the direction. It stops all but the holder and the holder's attacks.
    Wall {
        /// From end to end.
        #[schemars(range(min = 0.5, max = MAX_LENGTH), extend("default" = 3.0))]
        length: f32,
        /// How long it stands.
        #[schemars(range(min = 0.05, max = MAX_SECONDS), extend("default" = 3.0))]
        seconds: f32,
    },
    /// Chooses by a condition, for each target.
    If {
        /// What is asked.
        when: Condition,
        /// What happens if it holds.
        #[schemars(length(max = MAX_PARTS))]
        then: Vec<Effect>,
        /// What happens if it does not.
        #[serde(default)]
        #[schemars(length(max = MAX_PARTS))]
        otherwise: Vec<Effect>,
    },
    /// One of these, each as likely.
    OneOf(#[schemars(length(max = MAX_PARTS))] Vec<Effect>),
    /// Effects several times, or later, or fanned out.
    Repeat {
        /// How often.
        #[schemars(range(min = 1, max = 1000), extend("default" = 3))]
        times: u32,
        /// The seconds before the first.
        #[serde(default)]
        #[schemars(range(min = 0, max = MAX_SECONDS))]
        delay: f32,
        /// The seconds from one to the next.
        #[serde(default)]
        #[schemars(range(min = 0, max = MAX_SECONDS))]
        every: f32,
        /// The degrees from one to the next. The middle one goes straight.
        #[serde(default)]
        #[schemars(range(min = -360, max = 360))]
        turn: f32,
        /// What happens each time.
        #[schemars(length(max = MAX_PARTS))]
        effects: Vec<Effect>,
    },
    /// Effects on another target, or at another place.
    On {
        /// Who, or where.
        target: Target,
        /// What happens there.
        #[schemars(length(max = MAX_PARTS))]
        effects: Vec<Effect>,
    },
}

/// Where an `On` leads. A fighter is both a target and a place; the others leave the target as it is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub enum Target {
    /// The other fighter.
    Foe,
    /// The holder of the card.
    Me,
    /// Both fighters, at the place as it is.
    Both,
    /// So far on in the direction.
    Ahead(#[schemars(range(min = -MAX_LENGTH, max = MAX_LENGTH), extend("default" = 3.0))] f32),
    /// So many random places to stand on, well apart. The direction is to the nearest foe.
    FreeSpots(#[schemars(range(min = 1, max = 16))] u8),
    /// A random place on one of the arena's four edges. The direction is straight across.
    Edge,
    /// A random place on its upper edge. The direction is down.
    Sky,
}

/// The fighters that an area works on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum Whom {
    /// All but the holder.
    #[default]
    Foe,
    /// Only the holder.
    Me,
    /// Whoever is in it.
    Both,
}

/// Which way something is sent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum Way {
    /// The direction: the holder's aim, or the way of the projectile or area that this is in.
    #[default]
    Ahead,
    /// Where the target's direction keys point, or else where it faces.
    Steered,
    /// From the place to the target.
    Away,
    /// To the nearest foe.
    ToFoe,
    /// Straight up.
    Up,
}

/// The outline of an area.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub enum Shape {
    /// A circle, or a slice of one that opens in the direction.
    Round {
        /// From its middle to its rim.
        #[schemars(range(min = 0.1, max = MAX_LENGTH), extend("default" = 2.0))]
        radius: f32,
        /// How wide it opens.
        #[serde(default = "number::<36000>")]
        #[schemars(range(min = 1, max = 360))]
        degrees: f32,
    },
    /// A band in the direction.
    Beam {
        /// How far it goes.
        #[schemars(range(min = 0.1, max = 2.0 * MAX_LENGTH), extend("default" = 10.0))]
        length: f32,
        /// From side to side.
        #[serde(default = "number::<50>")]
        #[schemars(range(min = 0.1, max = MAX_LENGTH))]
        width: f32,
        /// Whether it goes on behind a wall.
        #[serde(default)]
        through_walls: bool,
    },
    /// The whole arena.
    Everywhere,
}

/// What a `Perform` does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum Action {
    /// The basic melee attack, even if it is replaced.
    Melee,
    /// The basic ranged attack, even if it is replaced.
    Ranged,
    /// The basic dash, even if it is replaced.
    Dash,
    /// The slot that the holder used last in this round, other than one that repeats.
    Last,
}
