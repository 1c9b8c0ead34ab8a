//! The numbers and the look of the game as a whole.

use playbench_core::{Art, Color, RecordType, Ref, Sound, Text};
use playbench_schemas::{Colors, Targets};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Arena, DuelMetric, Keys, MAX_HIT_POINTS, MAX_SECONDS, MAX_SPEED, Move};

/// The settings of Zodiac Duel.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    /// The game reads the first record, whatever its id.
    pub id: String,
    pub fighter: Fighter,
    /// The move in the first slot.
    pub melee: Ref<Move>,
    /// The move in the second.
    pub ranged: Ref<Move>,
    /// The move in the third.
    pub dash: Ref<Move>,
    /// The score that wins a match.
    #[schemars(range(min = 1, max = 99))]
    pub points_to_win: u8,
    /// After so long, the fighter with more hit points takes the round.
    #[schemars(range(min = 1, max = MAX_SECONDS))]
    pub round_seconds: f32,
    /// The wait before a round.
    #[schemars(range(min = 0, max = 10))]
    pub ready_seconds: f32,
    /// The wait before the first round of a gimmick, to read it in.
    #[schemars(range(min = 0, max = 10))]
    pub gimmick_seconds: f32,
    /// The wait after a point.
    #[schemars(range(min = 0, max = 10))]
    pub point_seconds: f32,
    /// The scores at which the other player picks a card.
    #[schemars(length(max = 99))]
    pub picks: Vec<Pick>,
    /// How many cards are offered.
    #[schemars(range(min = 1, max = 6))]
    pub offer: u8,
    /// After so long the pick is random.
    #[schemars(range(min = 1, max = MAX_SECONDS))]
    pub pick_seconds: f32,
    /// A gimmick is drawn when the sum of the scores is a multiple of this.
    #[schemars(range(min = 1, max = 200))]
    pub gimmick_every: u8,
    /// A plain arena, in which cards are previewed and tried.
    pub practice_arena: Ref<Arena>,
    /// The first player and the second.
    #[schemars(length(equal = 2))]
    pub players: Vec<Player>,
    pub bot: BotSettings,
    /// What is heard. Where there is no sound, there is silence.
    #[serde(default)]
    pub sounds: Sounds,
    #[serde(default)]
    pub colors: Colors,
    #[serde(default)]
    pub targets: Targets<DuelMetric>,
}

impl RecordType for Settings {
    const COLLECTION: &'static str = "duel_settings";
}

/// What both fighters are before any card.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Fighter {
    /// Its hit points.
    #[schemars(range(min = 1, max = MAX_HIT_POINTS))]
    pub hp: u32,
    /// For so many seconds after a hit, no other lands.
    #[schemars(range(min = 0, max = 10))]
    pub grace_seconds: f32,
    /// Its size. It is round.
    #[schemars(range(min = 0.25, max = 2))]
    pub radius: f32,
    /// How fast it runs.
    #[schemars(range(min = 0.5, max = MAX_SPEED))]
    pub speed: f32,
    /// The seconds that it takes on the ground to get to that speed, or to stop.
    #[schemars(range(min = 0.01, max = 5))]
    pub ground_seconds: f32,
    /// The same in the air.
    #[schemars(range(min = 0.01, max = 5))]
    pub air_seconds: f32,
    /// The pull on it, in metres a second each second.
    #[schemars(range(min = 1, max = 200))]
    pub gravity: f32,
    /// How fast it can fall.
    #[schemars(range(min = 1, max = MAX_SPEED))]
    pub fall_speed: f32,
    /// How high it jumps while the key is held.
    #[schemars(range(min = 0, max = 50))]
    pub jump_height: f32,
    /// The share of its speed that a jump keeps when the key is let go.
    #[schemars(range(min = 0, max = 1))]
    pub jump_cut: f32,
    /// For so long after it has left a ledge or a wall, it can still jump.
    #[schemars(range(min = 0, max = 1))]
    pub ledge_seconds: f32,
    /// A jump that is pressed this much too early still counts.
    #[schemars(range(min = 0, max = 1))]
    pub buffer_seconds: f32,
    /// How fast it slides down a wall that it holds on to.
    #[schemars(range(min = 0, max = MAX_SPEED))]
    pub slide_speed: f32,
    /// How fast a jump takes it away from a wall.
    #[schemars(range(min = 0, max = MAX_SPEED))]
    pub wall_jump_speed: f32,
    /// For so long after that it cannot steer.
    #[schemars(range(min = 0, max = 1))]
    pub wall_jump_seconds: f32,
}

/// An offer of cards.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Pick {
    /// The score that the one who does not pick has reached.
    #[schemars(range(min = 1, max = 99))]
    pub score: u8,
    /// What is offered.
    pub kind: CardKind,
}

/// The two kinds of card.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum CardKind {
    /// It is used from one of two slots. A third takes the place of the second.
    Active,
    /// It works by itself.
    Passive,
}

/// One of the two.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Player {
    /// What the cat is called.
    pub name: Text,
    /// The cat, facing right.
    pub art: Art,
    /// The colour of its hit points and its basic moves.
    pub color: Color,
    #[serde(default)]
    pub keys: Keys,
    /// Whether it aims at the pointer, from a move of the mouse until an attack by key.
    #[serde(default)]
    pub aims_with_mouse: bool,
}

/// How well the bot plays.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct BotSettings {
    /// The seconds from one of its decisions to the next.
    #[schemars(range(min = 0.05, max = 1))]
    pub think_seconds: f32,
    /// The degrees by which it may miss its aim.
    #[schemars(range(min = 0, max = 180))]
    pub aim_error: f32,
    /// The percent of chances to attack that it lets pass.
    #[schemars(range(min = 0, max = 100))]
    pub hesitation: f32,
}

/// What is heard.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Sounds {
    /// Played round and round.
    pub music: Option<Sound>,
    /// A fighter jumps.
    pub jump: Option<Sound>,
    /// A slot is used.
    pub swing: Option<Sound>,
    /// A hit lands.
    pub hit: Option<Sound>,
    /// A fighter is healed.
    pub heal: Option<Sound>,
    /// Something gives a warning.
    pub warning: Option<Sound>,
    /// Cards are offered, or one is taken.
    pub card: Option<Sound>,
    /// A round begins.
    pub round: Option<Sound>,
    /// A point is scored.
    pub point: Option<Sound>,
    /// The match is won.
    pub won: Option<Sound>,
}
