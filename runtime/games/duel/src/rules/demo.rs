//! A short scene that shows a card or a gimmick at work, again and again, for the editor's previews.

use playbench_sim::{Game, RuleError, Start};

use super::bot::EffectSummary;
use super::space::{Vector, degrees_of, ticks_of};
use super::{Bot, Content, Duel, Event, Input, Phase, PressedButtons, Seat, Slot, kind_of};
use crate::schema::CardKind;

/// When an active card is used, and how long its scene is.
const USE_SECONDS: f32 = 1.0;
const USE_SCENE_SECONDS: f32 = 4.5;

/// What a demo shows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Subject {
    Card(String),
    /// The basic move in this slot.
    Move(Slot),
    Gimmick {
        id: String,
        arena: String,
    },
}

/// A fight that plays by itself, and starts again when it ends.
#[derive(Clone)]
pub struct Demo {
    pub duel: Duel,
    subject: Subject,
    /// The slot that is used on the dummy. With none, bots play.
    slot: Option<Slot>,
    bot: Bot,
    /// The ticks since the scene began.
    pub ticks: u32,
}

impl Demo {
    /// The length of a scene with no dummy.
    pub const MAX_SECONDS: f32 = 30.0;

    /// It fails if the content lacks the subject.
    pub fn of(content: &Content, subject: Subject) -> Result<Self, RuleError> {
        Self::with_seed(content, subject, 1)
    }

    fn with_seed(content: &Content, subject: Subject, seed: u64) -> Result<Self, RuleError> {
        let practice = content.settings.practice_arena.id();
        let (arena, input, slot) = match &subject {
            Subject::Card(id) => (
                practice,
                Some(Input::Card(Seat::One, id.clone())),
                (kind_of(content.card(id)?) == CardKind::Active).then_some(Slot::Card1),
            ),
            Subject::Move(slot) => (practice, None, Some(*slot)),
            Subject::Gimmick { id, arena } => {
                (arena.as_str(), Some(Input::Gimmick(Some(id.clone()))), None)
            }
        };
        let mut duel = Duel::start(
            content,
            &Start {
                at: Some(arena.to_owned()),
                seed,
            },
            None,
        )?;
        // The round starts again, so that the subject's `RoundStart` rules fire.
        for input in [Input::Practice]
            .into_iter()
            .chain(input)
            .chain([Input::Arena(arena.to_owned())])
        {
            duel.apply(content, &input)?;
        }
        if let Some(slot) = slot {
            set_scene(&mut duel, content, slot);
        }
        Ok(Self {
            duel,
            subject,
            slot,
            bot: Bot::default(),
            ticks: 0,
        })
    }

    pub fn has_dummy(&self) -> bool {
        self.slot.is_some()
    }

    pub fn subject(&self) -> &Subject {
        &self.subject
    }

    pub fn tick(&mut self, content: &Content) -> Vec<Event> {
        self.ticks += 1;
        let length = if self.slot.is_some() {
            USE_SCENE_SECONDS
        } else {
            Self::MAX_SECONDS
        };
        // Each repetition has another seed.
        if self.ticks > ticks_of(length)
            && let Ok(again) = Self::with_seed(content, self.subject.clone(), self.duel.seed + 1)
        {
            *self = again;
            return vec![Event::RoundSetUp];
        }
        let inputs = match (self.slot, &self.subject) {
            (Some(slot), _) => vec![Input::Hold(
                Seat::One,
                PressedButtons::default().with(slot.button(), self.ticks == ticks_of(USE_SECONDS)),
            )],
            // They only stand there, so that a round lasts and what the gimmick does is plain.
            (None, Subject::Gimmick { .. }) if self.acts_by_itself(content) => Vec::new(),
            (None, _) => Seat::BOTH
                .into_iter()
                .flat_map(|seat| self.bot.inputs(&self.duel, content, seat))
                .collect(),
        };
        let mut events: Vec<_> = inputs
            .iter()
            .flat_map(|input| self.duel.apply(content, input).unwrap_or_default())
            .collect();
        events.extend(self.duel.tick(content));
        if self.slot.is_some() && self.duel.phase != Phase::Fight {
            self.ticks = self
                .ticks
                .max(ticks_of(length).saturating_sub(self.duel.ticks_left(content)) + 1);
        }
        events
    }

    /// Whether the gimmick acts by itself, or only changes how the fighters do.
    fn acts_by_itself(&self, content: &Content) -> bool {
        let parts = self
            .duel
            .fight
            .gimmick_source()
            .map(|source| content.parts(&source))
            .unwrap_or_default();
        !parts.main.is_empty()
            || parts
                .rules
                .iter()
                .any(|rule| matches!(rule.on, crate::schema::Trigger::Every(_)))
    }
}

/// Puts the dummy within reach, and leaves the holder something to heal, to recharge and to repeat.
fn set_scene(duel: &mut Duel, content: &Content, slot: Slot) {
    let fight = &mut duel.fight;
    let holder = &mut fight.fighters[Seat::One];
    holder.hp = (holder.max_hp * 2).div_ceil(3);
    holder.last_used = Some(Slot::Ranged);
    let summary = EffectSummary::of_slot(fight, content, Seat::One, slot).unwrap_or_default();
    let [one, two] = Seat::BOTH.map(|seat| fight.at(seat));
    let middle = one.midpoint(two);
    let way = (two - one).normalize_or(Vector::X);
    let distance = if summary.reach > 0.0 {
        (0.6 * summary.reach).min(5.0)
    } else {
        5.0
    };
    fight.put(content, Seat::One, middle - way * distance / 2.0);
    fight.put(content, Seat::Two, middle + way * distance / 2.0);
    let aim = summary.aim(fight.at(Seat::One), fight.at(Seat::Two), Vector::ZERO);
    fight.controls[Seat::One].aim = Some(degrees_of(aim));
    for basic in Slot::BASIC.into_iter().filter(|basic| *basic != slot) {
        let whole = ticks_of(content.basic(basic).cooldown);
        fight.fighters[Seat::One].cooldowns[basic as usize] =
            super::fight::Cooldown { left: whole, whole };
    }
}
