//! Paths to the effects of a card, a move or a gimmick. A state holds the path, never the effect.

use std::sync::Arc;

use playbench_core::Address;
use serde::Serialize;

use super::Slot;
use crate::schema::{Effect, Gimmick, Modifier, Move, Rule, Skill};

/// A record's id, cheap to clone.
pub type Id = Arc<str>;

/// A record that has effects.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub enum Source {
    /// Whichever the settings have in this slot.
    Move(Slot),
    Card(Id),
    Gimmick(Id),
}

/// One of the lists of effects that a record or an effect has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Branch {
    Main,
    /// `otherwise`, `impact` or `end`.
    Other,
    Rule(usize),
    /// The effects of a `Replace`.
    Modifier(usize),
}

/// The path to a record, or to an effect somewhere in it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct EffectPath {
    pub source: Source,
    pub(super) path: Vec<(Branch, usize)>,
}

impl From<Source> for EffectPath {
    fn from(source: Source) -> Self {
        Self {
            source,
            path: Vec::new(),
        }
    }
}

impl EffectPath {
    pub(super) fn inner(&self, branch: Branch, index: usize) -> Self {
        Self {
            source: self.source.clone(),
            path: [&self.path[..], &[(branch, index)]].concat(),
        }
    }
}

/// The effects, modifiers and rules of a record or of an effect.
#[derive(Clone, Copy, Default)]
pub struct Parts<'a> {
    pub main: &'a [Effect],
    pub other: &'a [Effect],
    pub modifiers: &'a [Modifier],
    pub rules: &'a [Rule],
    /// The fields that `main`, `other` and `rules` are.
    fields: [&'static str; 3],
}

const DEFAULT_FIELDS: [&str; 3] = ["effects", "impact", "rules"];

impl<'a> From<&'a Skill> for Parts<'a> {
    fn from(card: &'a Skill) -> Self {
        Self {
            main: &card.effects,
            other: &[],
            modifiers: &card.modifiers,
            rules: &card.rules,
            fields: DEFAULT_FIELDS,
        }
    }
}

impl<'a> From<&'a Move> for Parts<'a> {
    fn from(basic: &'a Move) -> Self {
        Self {
            main: &basic.effects,
            other: &[],
            modifiers: &basic.modifiers,
            rules: &basic.rules,
            fields: DEFAULT_FIELDS,
        }
    }
}

impl<'a> From<&'a Gimmick> for Parts<'a> {
    fn from(gimmick: &'a Gimmick) -> Self {
        Self {
            main: &gimmick.start,
            other: &gimmick.end,
            modifiers: &gimmick.modifiers,
            rules: &gimmick.update,
            fields: ["start", "end", "update"],
        }
    }
}

impl<'a> From<&'a Effect> for Parts<'a> {
    fn from(effect: &'a Effect) -> Self {
        let empty = Self {
            fields: DEFAULT_FIELDS,
            ..Self::default()
        };
        match effect {
            Effect::Status {
                modifiers, rules, ..
            } => Self {
                modifiers,
                rules,
                ..empty
            },
            Effect::Projectile {
                effects, impact, ..
            } => Self {
                main: effects,
                other: impact,
                ..empty
            },
            Effect::Area { effects, .. }
            | Effect::Repeat { effects, .. }
            | Effect::On { effects, .. } => Self {
                main: effects,
                ..empty
            },
            Effect::If {
                then, otherwise, ..
            } => Self {
                main: then,
                other: otherwise,
                fields: ["then", "otherwise", ""],
                ..empty
            },
            Effect::OneOf(effects) => Self::of_list(effects),
            Effect::Damage(_)
            | Effect::Drain(_)
            | Effect::Heal(_)
            | Effect::Equalize
            | Effect::Cooldown { .. }
            | Effect::Push { .. }
            | Effect::Teleport
            | Effect::Perform(_)
            | Effect::Wall { .. } => empty,
        }
    }
}

impl<'a> Parts<'a> {
    pub(super) fn of_list(main: &'a [Effect]) -> Self {
        Self {
            main,
            ..Self::default()
        }
    }

    pub fn list(self, branch: Branch) -> &'a [Effect] {
        match branch {
            Branch::Main => self.main,
            Branch::Other => self.other,
            Branch::Rule(index) => self.rules.get(index).map_or(&[], |rule| &rule.effects),
            Branch::Modifier(index) => match self.modifiers.get(index) {
                Some(Modifier::Replace { effects, .. }) => effects,
                _ => &[],
            },
        }
    }

    pub fn branches(self) -> impl Iterator<Item = Branch> {
        [Branch::Main, Branch::Other]
            .into_iter()
            .chain((0..self.modifiers.len()).map(Branch::Modifier))
            .chain((0..self.rules.len()).map(Branch::Rule))
    }

    /// The effects in all of its lists, but not those inside them.
    pub fn effects(self) -> impl Iterator<Item = &'a Effect> {
        self.branches().flat_map(move |branch| self.list(branch))
    }

    /// Whether `holds` is true of any effect in it, however deep.
    pub fn has(self, holds: &impl Fn(&Effect) -> bool) -> bool {
        self.effects()
            .any(|effect| holds(effect) || Parts::from(effect).has(holds))
    }

    pub(super) fn rule_address(self, own: &Address, index: usize) -> Address {
        own.field(self.fields[2]).item(index)
    }

    /// The address of one of its lists, where `own` is that of the record or the effect.
    pub fn address(self, own: &Address, branch: Branch) -> Address {
        let [main, other, _] = self.fields;
        match branch {
            Branch::Main if main.is_empty() => own.clone(),
            Branch::Main => own.field(main),
            Branch::Other => own.field(other),
            Branch::Rule(index) => self.rule_address(own, index).field("effects"),
            Branch::Modifier(index) => own.field("modifiers").item(index).field("effects"),
        }
    }
}
