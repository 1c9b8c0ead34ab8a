//! Quests, which a player accepts, and achievements, which run from the start.

use playbench_core::{Art, Ref, Text};
use playbench_schemas::{Allow, Draft, Was, record_type};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Furniture, MAX_COINS, Stage};

fn yes() -> bool {
    true
}

/// Something to do for a reward. The player accepts it first.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Quest {
    /// What other content and players' saves know it by.
    pub id: String,
    /// What players see it called.
    pub name: Text,
    /// The kind of quest, shown beside its name.
    #[serde(default)]
    pub category: Text,
    /// Its picture.
    pub icon: Art,
    /// A line of story.
    #[serde(default)]
    pub description: Text,
    /// All that must hold for it to be accepted.
    #[serde(default)]
    pub accept_when: Vec<Condition>,
    /// All that must hold for it to be cancelled.
    #[serde(default)]
    pub cancel_when: Vec<Condition>,
    /// Its steps, in order. Only the current one counts clears and pushes.
    #[schemars(length(min = 1))]
    pub groups: Vec<TaskGroup>,
    /// What it pays, once.
    #[serde(default)]
    pub rewards: Vec<Reward>,
    /// Whether it pays as soon as it is done, without being claimed.
    #[serde(default)]
    pub completes_by_itself: bool,
    /// Whether the player can give it up. It can then be accepted again.
    #[serde(default = "yes")]
    pub can_be_cancelled: bool,
    /// Whether progress on it outlasts quitting. That it is complete always does.
    #[serde(default = "yes")]
    pub is_saved: bool,
    #[serde(default)]
    pub draft: Draft,
    #[serde(default)]
    pub was: Was,
    #[serde(default)]
    pub allow: Allow,
}

record_type!(Quest, "quests");

/// A quest that runs from the start and cannot be cancelled.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Achievement {
    /// What players' saves know it by.
    pub id: String,
    /// What players see it called.
    pub name: Text,
    /// Its picture.
    pub icon: Art,
    /// A line of story.
    #[serde(default)]
    pub description: Text,
    /// Its steps, in order. Only the current one counts clears and pushes.
    #[schemars(length(min = 1))]
    pub groups: Vec<TaskGroup>,
    /// What it pays, once.
    #[serde(default)]
    pub rewards: Vec<Reward>,
    /// Whether it pays as soon as it is done, without being claimed.
    #[serde(default = "yes")]
    pub completes_by_itself: bool,
    #[serde(default)]
    pub draft: Draft,
    #[serde(default)]
    pub was: Was,
    #[serde(default)]
    pub allow: Allow,
}

record_type!(Achievement, "achievements");

impl From<Achievement> for Quest {
    fn from(achievement: Achievement) -> Self {
        let Achievement {
            id,
            name,
            icon,
            description,
            groups,
            rewards,
            completes_by_itself,
            draft,
            was,
            allow,
        } = achievement;
        Self {
            id,
            name,
            category: Text::default(),
            icon,
            description,
            accept_when: Vec::new(),
            cancel_when: Vec::new(),
            groups,
            rewards,
            completes_by_itself,
            can_be_cancelled: false,
            is_saved: true,
            draft,
            was,
            allow,
        }
    }
}

/// Something that is true of a player, or not.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub enum Condition {
    /// The player has completed this quest.
    QuestComplete(Ref<Quest>),
    /// The player has cleared this stage.
    StageCleared(Ref<Stage>),
    /// The player owns this item.
    ItemOwned(Ref<Furniture>),
    /// The player has at least this many coins.
    CoinsHeld(#[schemars(range(max = MAX_COINS))] u32),
}

/// Tasks that are done in any order.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TaskGroup {
    /// All of them must be done.
    #[schemars(length(min = 1))]
    pub tasks: Vec<Task>,
}

/// A count to reach.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Task {
    /// What is counted.
    pub counts: Counted,
    /// The number to reach.
    #[schemars(range(min = 1, max = 1_000_000))]
    pub amount: u32,
}

/// What a task counts: a kind of thing that the player does, perhaps only with one target.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
pub enum Counted {
    /// Different stages that are cleared. One that was cleared before counts when it is cleared again.
    Clears,
    /// Each clear of this stage.
    ClearsOf(Ref<Stage>),
    /// Pushes in any stage.
    Pushes,
    /// Pushes in this stage.
    PushesIn(Ref<Stage>),
    /// Coins that stages, quests and achievements have paid, also before the quest.
    CoinsEarned,
    /// Items that the player owns, whenever they were bought or given.
    Purchases,
    /// Owning this item, whenever it was bought or given.
    PurchaseOf(Ref<Furniture>),
}

/// What a quest pays.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub enum Reward {
    /// This many coins.
    Coins(#[schemars(range(max = MAX_COINS))] u32),
    /// This item, for nothing.
    Item(Ref<Furniture>),
}
