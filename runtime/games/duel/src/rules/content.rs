//! The game's records, loaded and indexed.

use std::collections::HashMap;
use std::sync::OnceLock;

use playbench_core::{Art, Color, Finding, Project};
use playbench_schemas::Identified;
use playbench_sim::RuleError;
use playbench_sim::records::{Loader, find};

use super::bot::NavGraph;
use super::parts::{EffectPath, Parts, Source};
use super::text::Numbers;
use super::{Seat, Slot};
use crate::schema::{
    Animal, Arena, CardKind, Effect, Gimmick, Move, Reveal, Settings, Skill, Theme,
};

/// All of the game's records.
#[derive(Clone, Debug)]
pub struct Content {
    pub cards: Vec<Skill>,
    pub gimmicks: Vec<Gimmick>,
    /// There is at least one.
    pub arenas: Vec<Arena>,
    pub moves: Vec<Move>,
    /// By the points that they start from. There is at least one.
    pub themes: Vec<Theme>,
    pub animals: Vec<Animal>,
    pub reveals: Vec<Reveal>,
    pub settings: Settings,
    /// The position of each card, gimmick and arena. Those in play are looked up on every tick.
    card_positions: HashMap<String, usize>,
    gimmick_positions: HashMap<String, usize>,
    arena_positions: HashMap<String, usize>,
    /// The position of the move in each basic slot.
    basics: [usize; 3],
    /// For each arena, worked out when a bot first plays on it.
    nav_graphs: Vec<OnceLock<NavGraph>>,
    /// For each card and each gimmick, gathered when its text is first shown.
    card_numbers: Vec<OnceLock<Numbers>>,
    gimmick_numbers: Vec<OnceLock<Numbers>>,
}

pub fn kind_of(card: &Skill) -> CardKind {
    if card.effects.is_empty() {
        CardKind::Passive
    } else {
        CardKind::Active
    }
}

fn numbers_at<'a>(
    records: &[impl serde::Serialize],
    known: &'a [OnceLock<Numbers>],
    position: Option<usize>,
) -> &'a Numbers {
    position.map_or(Numbers::NONE, |position| {
        known[position].get_or_init(|| Numbers::of(&records[position]))
    })
}

impl Content {
    pub(super) fn load(project: &Project) -> Result<Self, Vec<Finding>> {
        let mut loader = Loader::default();
        let cards: Vec<Skill> = loader.take(project.load());
        let gimmicks: Vec<Gimmick> = loader.take(project.load());
        let animals = loader.take(project.load());
        let reveals = loader.take(project.load());
        let arenas: Vec<Arena> = loader.take(project.load_some());
        let moves: Vec<Move> = loader.take(project.load_some());
        let mut themes: Vec<Theme> = loader.take(project.load_some());
        let settings: Settings = loader.finish_with_settings(project)?;
        themes.sort_by_key(|theme| theme.from_points);
        Ok(Self {
            card_positions: cards.iter().map(|card| card.id.clone()).zip(0..).collect(),
            gimmick_positions: gimmicks.iter().map(|own| own.id.clone()).zip(0..).collect(),
            arena_positions: arenas.iter().map(|own| own.id.clone()).zip(0..).collect(),
            basics: [&settings.melee, &settings.ranged, &settings.dash].map(|basic| {
                moves
                    .iter()
                    .position(|other| other.id == basic.id())
                    .unwrap_or(0)
            }),
            nav_graphs: vec![OnceLock::new(); arenas.len()],
            card_numbers: vec![OnceLock::new(); cards.len()],
            gimmick_numbers: vec![OnceLock::new(); gimmicks.len()],
            cards,
            gimmicks,
            arenas,
            moves,
            themes,
            animals,
            reveals,
            settings,
        })
    }

    pub fn card(&self, id: &str) -> Result<&Skill, RuleError> {
        self.card_positions.get(id).map_or_else(
            || find(&self.cards, id),
            |position| Ok(&self.cards[*position]),
        )
    }

    pub fn gimmick(&self, id: &str) -> Result<&Gimmick, RuleError> {
        self.gimmick_positions.get(id).map_or_else(
            || find(&self.gimmicks, id),
            |position| Ok(&self.gimmicks[*position]),
        )
    }

    /// The numbers that the text of a card can quote. One that is gone has none.
    pub fn card_numbers(&self, id: &str) -> &Numbers {
        numbers_at(
            &self.cards,
            &self.card_numbers,
            self.card_positions.get(id).copied(),
        )
    }

    /// Like [`Self::card_numbers`].
    pub fn gimmick_numbers(&self, id: &str) -> &Numbers {
        let position = self.gimmick_positions.get(id).copied();
        numbers_at(&self.gimmicks, &self.gimmick_numbers, position)
    }

    pub fn arena(&self, id: &str) -> Result<&Arena, RuleError> {
        find(&self.arenas, id)
    }

    /// The position of the arena of this id, or else of the first.
    pub(super) fn arena_position(&self, id: &str) -> usize {
        self.arena_positions.get(id).copied().unwrap_or(0)
    }

    pub(super) fn nav_graph(&self, arena: &str) -> &NavGraph {
        let position = self.arena_position(arena);
        self.nav_graphs[position]
            .get_or_init(|| NavGraph::of(&self.arenas[position], self.settings.fighter))
    }

    pub fn animal(&self, id: &str) -> Option<&Animal> {
        Animal::find(&self.animals, id)
    }

    pub fn theme_of(&self, arena: &Arena) -> &Theme {
        Theme::find(&self.themes, arena.theme.id()).unwrap_or(&self.themes[0])
    }

    /// The theme for this sum of the scores.
    pub fn theme_at(&self, points: u8) -> &Theme {
        let mut finished = self.themes.iter().filter(|theme| !theme.draft.0);
        finished
            .clone()
            .rfind(|theme| theme.from_points <= points)
            .or(finished.next())
            .unwrap_or(&self.themes[0])
    }

    /// The cards of one kind that players are offered.
    pub fn pool(&self, kind: CardKind) -> impl Iterator<Item = &Skill> {
        self.cards
            .iter()
            .filter(move |card| !card.draft.0 && kind_of(card) == kind)
    }

    /// How many cards of one kind a player can be offered in a match.
    pub(super) fn picks(&self, kind: CardKind) -> usize {
        let Settings {
            picks,
            points_to_win,
            ..
        } = &self.settings;
        let reached = picks.iter().filter(|pick| pick.score < *points_to_win);
        reached.filter(|pick| pick.kind == kind).count()
    }

    /// The move in a basic slot.
    pub fn basic(&self, slot: Slot) -> &Move {
        &self.moves[self.basics[(slot as usize).min(2)]]
    }

    /// What a record holds. One that is gone holds nothing.
    pub fn parts(&self, source: &Source) -> Parts<'_> {
        match source {
            Source::Move(slot) => self.basic(*slot).into(),
            Source::Card(id) => self.card(id).map(Parts::from).unwrap_or_default(),
            Source::Gimmick(id) => self.gimmick(id).map(Parts::from).unwrap_or_default(),
        }
    }

    pub fn effect(&self, part: &EffectPath) -> Option<&Effect> {
        let mut parts = self.parts(&part.source);
        let mut effect = None;
        for &(branch, index) in &part.path {
            let inner = parts.list(branch).get(index)?;
            effect = Some(inner);
            parts = inner.into();
        }
        effect
    }

    /// The seconds that a slot with this in it takes.
    pub fn cooldown(&self, source: &Source) -> f32 {
        match source {
            Source::Move(slot) => self.basic(*slot).cooldown,
            Source::Card(id) => self.card(id).map_or(0.0, |card| card.cooldown),
            Source::Gimmick(_) => 0.0,
        }
    }

    pub fn id_of<'a>(&'a self, source: &'a Source) -> &'a str {
        match source {
            Source::Move(slot) => &self.basic(*slot).id,
            Source::Card(id) | Source::Gimmick(id) => id,
        }
    }

    /// A record's picture, and the colour of what it does: its animal's, or for a move its holder's.
    pub fn look(&self, source: &Source, holder: Option<Seat>) -> Option<(&Art, Color)> {
        let (art, animal) = match source {
            Source::Move(slot) => {
                return Some((
                    &self.basic(*slot).art,
                    self.settings.players[holder.unwrap_or(Seat::One) as usize].color,
                ));
            }
            Source::Card(id) => self.card(id).map(|card| (&card.art, &card.animal)).ok()?,
            Source::Gimmick(id) => self
                .gimmick(id)
                .map(|gimmick| (&gimmick.art, &gimmick.animal))
                .ok()?,
        };
        Some((art, self.animal(animal.id())?.color))
    }
}
