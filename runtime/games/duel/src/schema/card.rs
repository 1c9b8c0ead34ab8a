//! Cards, gimmicks and the basic moves, and how a card looks.

use playbench_core::{Art, Color, Ref, Text};
use playbench_schemas::{Allow, Draft, Targets, Was, record_type};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{DuelMetric, Effect, MAX_PARTS, MAX_SECONDS, Modifier, Rule, number};

/// A card. With `effects` it is active and takes a slot; without, it is passive.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Skill {
    /// Its name in files and in commands.
    pub id: String,
    /// What players see it called.
    pub name: Text,
    /// What it does, in words. A placeholder such as {damage} or {status.seconds} quotes one of its numbers.
    #[serde(default)]
    pub text: Text,
    /// The sign that it belongs to.
    pub animal: Ref<Animal>,
    /// Its picture.
    pub art: Art,
    /// How it comes into view when it is offered.
    pub reveal: Ref<Reveal>,
    /// The seconds until an active card can be used again.
    #[serde(default = "number::<800>")]
    #[schemars(range(min = 0.1, max = MAX_SECONDS))]
    pub cooldown: f32,
    /// What happens when it is used, starting on the holder.
    #[serde(default)]
    #[schemars(length(max = MAX_PARTS))]
    pub effects: Vec<Effect>,
    /// What holds for the holder.
    #[serde(default)]
    #[schemars(length(max = MAX_PARTS))]
    pub modifiers: Vec<Modifier>,
    /// What happens by itself.
    #[serde(default)]
    #[schemars(length(max = MAX_PARTS))]
    pub rules: Vec<Rule>,
    #[serde(default)]
    pub targets: Targets<DuelMetric>,
    #[serde(default)]
    pub draft: Draft,
    #[serde(default)]
    pub was: Was,
    #[serde(default)]
    pub allow: Allow,
}

record_type!(Skill, "skills");

/// A basic move: a card that both fighters always hold.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Move {
    /// What the settings know it by.
    pub id: String,
    /// What players see it called.
    pub name: Text,
    /// Its picture.
    pub art: Art,
    /// The seconds until it can be used again.
    #[schemars(range(min = 0.1, max = MAX_SECONDS), extend("default" = 3.0))]
    pub cooldown: f32,
    /// What happens when it is used, starting on the holder.
    #[serde(default)]
    #[schemars(length(max = MAX_PARTS))]
    pub effects: Vec<Effect>,
    /// What holds for the holder.
    #[serde(default)]
    #[schemars(length(max = MAX_PARTS))]
    pub modifiers: Vec<Modifier>,
    /// What happens by itself.
    #[serde(default)]
    #[schemars(length(max = MAX_PARTS))]
    pub rules: Vec<Rule>,
    #[serde(default)]
    pub draft: Draft,
    #[serde(default)]
    pub was: Was,
    #[serde(default)]
    pub allow: Allow,
}

record_type!(Move, "duel_moves");

/// A rule of the arena, for both fighters. When it ends, all that it has set up or given goes with it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Gimmick {
    /// Its name in files and in commands.
    pub id: String,
    /// What players see it called.
    pub name: Text,
    /// What it does, in words, with placeholders as on a card.
    #[serde(default)]
    pub text: Text,
    /// The sign that it belongs to.
    pub animal: Ref<Animal>,
    /// Its picture.
    pub art: Art,
    /// What happens when it is drawn, and again as each later round begins.
    #[serde(default)]
    #[schemars(length(max = MAX_PARTS))]
    pub start: Vec<Effect>,
    /// What holds for both fighters.
    #[serde(default)]
    #[schemars(length(max = MAX_PARTS))]
    pub modifiers: Vec<Modifier>,
    /// What happens while it lasts.
    #[serde(default)]
    #[schemars(length(max = MAX_PARTS))]
    pub update: Vec<Rule>,
    /// What happens as it gives way. Nothing of it lasts.
    #[serde(default)]
    #[schemars(length(max = MAX_PARTS))]
    pub end: Vec<Effect>,
    #[serde(default)]
    pub targets: Targets<DuelMetric>,
    #[serde(default)]
    pub draft: Draft,
    #[serde(default)]
    pub was: Was,
    #[serde(default)]
    pub allow: Allow,
}

record_type!(Gimmick, "gimmicks");

/// A sign of the zodiac. The gallery has them in the order of their file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Animal {
    /// What cards and gimmicks know it by.
    pub id: String,
    /// What players see it called.
    pub name: Text,
    /// Its picture.
    pub art: Art,
    /// The colour of its cards, and of what they do.
    pub color: Color,
    #[serde(default)]
    pub draft: Draft,
    #[serde(default)]
    pub was: Was,
    #[serde(default)]
    pub allow: Allow,
}

record_type!(Animal, "duel_animals");

/// How a card comes into view. After the last keyframe the card is as it was.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Reveal {
    /// What cards know it by.
    pub id: String,
    /// The card starts as the first has it, and stays so for that one's seconds.
    #[schemars(length(min = 1, max = 32))]
    pub keyframes: Vec<Keyframe>,
    #[serde(default)]
    pub draft: Draft,
    #[serde(default)]
    pub was: Was,
    #[serde(default)]
    pub allow: Allow,
}

record_type!(Reveal, "duel_reveals");

/// How a card looks at one moment. What is left out is as at rest.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Keyframe {
    /// How long it takes to get here.
    #[schemars(range(min = 0, max = 5))]
    pub seconds: f32,
    /// How it gets here.
    pub ease: Ease,
    /// To the right, in card widths.
    #[schemars(range(min = -10, max = 10))]
    pub x: f32,
    /// Up, in card heights.
    #[schemars(range(min = -10, max = 10))]
    pub y: f32,
    /// Its size.
    #[schemars(range(min = 0, max = 5))]
    pub scale: f32,
    /// Degrees anticlockwise.
    #[schemars(range(min = -3600, max = 3600))]
    pub turn: f32,
    /// Degrees round its upright axis. At 180 its back shows.
    #[schemars(range(min = -3600, max = 3600))]
    pub flip: f32,
    /// From 0, unseen, to 1.
    #[schemars(range(min = 0, max = 1))]
    pub opacity: f32,
    /// A halo in the animal's colour, from 0 to 1.
    #[schemars(range(min = 0, max = 1))]
    pub glow: f32,
}

impl Default for Keyframe {
    fn default() -> Self {
        Self {
            seconds: 0.25,
            ease: Ease::Smooth,
            x: 0.0,
            y: 0.0,
            scale: 1.0,
            turn: 0.0,
            flip: 0.0,
            opacity: 1.0,
            glow: 0.0,
        }
    }
}

/// How a change is spread over its time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum Ease {
    /// Slow at both ends.
    Smooth,
    /// Evenly.
    Linear,
    /// Slow at first.
    In,
    /// Slow at the end.
    Out,
    /// A little too far, and back.
    Spring,
}
