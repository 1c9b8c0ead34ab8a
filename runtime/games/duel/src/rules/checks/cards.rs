//! The checks on one card, move or gimmick: that it does something, says so truly, and warns.

use playbench_core::{Address, Code, Text, suggestion};
use playbench_sim::PlayFinding;
use serde::Serialize;

use crate::rules::text::{Numbers, TextPiece, pieces};
use crate::rules::{Branch, Parts};
use crate::schema::{Action, Condition, Effect, Modifier, Shape, Trigger};

pub(super) const DOES_NOTHING: Code = Code::error("does-nothing");
pub(super) const STUNS_FOR_GOOD: Code = Code::error("stuns-for-good");
pub(super) const UNKNOWN_PLACEHOLDER: Code = Code::error("unknown-placeholder");
pub(super) const NUMBER_IN_TEXT: Code = Code::warning("number-in-text");
pub(super) const NO_WARNING: Code = Code::warning("no-warning");

/// Whether anything in it can change a fighter.
fn has_any_effect(parts: Parts<'_>) -> bool {
    let changes = |modifier: &Modifier| match *modifier {
        Modifier::Change {
            add,
            percent,
            per,
            most,
            ..
        } => (add != 0.0 || percent != 0.0) && (per.is_none() || most > 0.0),
        _ => true,
    };
    parts.modifiers.iter().any(changes) || parts.effects().any(has_effect)
}

fn has_effect(effect: &Effect) -> bool {
    match effect {
        Effect::Damage(_)
        | Effect::Drain(_)
        | Effect::Heal(_)
        | Effect::Equalize
        | Effect::Teleport
        | Effect::Perform(_)
        | Effect::Wall { .. } => true,
        Effect::Cooldown {
            seconds: amount, ..
        }
        | Effect::Push { speed: amount, .. } => *amount != 0.0,
        Effect::If {
            when: Condition::Chance(0.0) | Condition::HpBelow(0.0),
            otherwise: possible,
            ..
        }
        | Effect::If {
            when: Condition::Chance(100.0),
            then: possible,
            ..
        } => possible.iter().any(has_effect),
        _ => has_any_effect(effect.into()),
    }
}

pub(super) fn does_nothing(address: &Address, parts: Parts<'_>) -> Option<PlayFinding> {
    (!has_any_effect(parts)).then(|| {
        PlayFinding::new(
            DOES_NOTHING,
            address.clone(),
            format!(
                "`{}` does nothing: no part of it can change a fighter",
                address.id()
            ),
            "give it a modifier, or an effect such as `Damage`, `Heal` or `Push` that can happen",
        )
    })
}

/// Whether a list is sure to stun a fighter for at least so long, with nothing to end it early.
fn stuns_for(effects: &[Effect], min_seconds: f32) -> bool {
    effects.iter().any(|effect| match effect {
        Effect::Status {
            seconds,
            until,
            modifiers,
            ..
        } => *seconds >= min_seconds && until.is_empty() && modifiers.contains(&Modifier::Stun),
        // A shorter stun will do where the clock renews it for that long.
        Effect::Repeat {
            times,
            every,
            effects,
            ..
        } if *every > 0.0 && *times as f32 * every >= min_seconds => {
            stuns_for(effects, min_seconds.min(*every))
        }
        Effect::Area {
            shape: Shape::Everywhere,
            seconds,
            every: Some(every),
            effects,
            ..
        } if *seconds >= min_seconds => stuns_for(effects, min_seconds.min(*every)),
        Effect::On { effects, .. }
        | Effect::Repeat { effects, .. }
        | Effect::Area {
            shape: Shape::Everywhere,
            effects,
            ..
        }
        | Effect::If {
            when: Condition::Chance(100.0),
            then: effects,
            ..
        } => stuns_for(effects, min_seconds),
        _ => false,
    })
}

/// A stun that holds as long as its record does, outlasts the round, or is renewed before it ends.
pub(super) fn endless_stun(
    address: &Address,
    parts: Parts<'_>,
    round_seconds: f32,
) -> Option<PlayFinding> {
    let is_endless = |branch: &Branch| {
        let min_seconds = match *branch {
            Branch::Modifier(index) if parts.modifiers[index] == Modifier::Stun => return true,
            Branch::Rule(index) => match parts.rules[index].on {
                Trigger::Every(seconds) => seconds.min(round_seconds),
                _ => round_seconds,
            },
            _ => round_seconds,
        };
        stuns_for(parts.list(*branch), min_seconds)
    };
    let place = match parts.branches().find(is_endless)? {
        Branch::Modifier(index) => address.field("modifiers").item(index),
        branch => parts.address(address, branch),
    };
    Some(PlayFinding::new(
        STUNS_FOR_GOOD,
        place,
        format!("`{}` stuns a fighter for good", address.id()),
        "put `Stun` in a `Status` that ends before the round does, and before it is given again",
    ))
}

/// What a gimmick sets up as it ends goes with it, before it can work.
pub(super) fn lasting_end(address: &Address, end: &[Effect]) -> Option<PlayFinding> {
    let lasts = |effect: &Effect| match effect {
        Effect::Repeat { delay, every, .. } => *delay > 0.0 || *every > 0.0,
        _ => matches!(
            effect,
            Effect::Status { .. }
                | Effect::Projectile { .. }
                | Effect::Area { .. }
                | Effect::Wall { .. }
        ),
    };
    Parts::of_list(end).has(&lasts).then(|| {
        PlayFinding::new(
            DOES_NOTHING,
            address.field("end"),
            format!(
                "what `{}` sets up as it ends goes with it at once",
                address.id()
            ),
            "use only what works at once here, such as `Heal`, `Cooldown` or `Push`",
        )
    })
}

pub(super) fn text_findings(
    address: &Address,
    text: &Text,
    record: &impl Serialize,
    languages: &[&str],
) -> Vec<PlayFinding> {
    let numbers = Numbers::of(record);
    let written = serde_json::to_value(text).unwrap_or_default();
    let finding = |language: &str| {
        let pieces = pieces(written[language].as_str()?);
        let address = address.field("text").field(language);
        let unknown = pieces.iter().find_map(|piece| match piece {
            TextPiece::Placeholder(name) if numbers.quote(name).is_none() => Some(name),
            _ => None,
        });
        if let Some(name) = unknown {
            return Some(PlayFinding::new(
                UNKNOWN_PLACEHOLDER,
                address.clone(),
                format!("`{{{name}}}` names no number of `{}`", address.id()),
                suggestion(
                    name.trim_start_matches('+'),
                    numbers.iter().map(|(name, _)| name),
                ),
            ));
        }
        let has_digit = pieces.iter().any(|piece| match piece {
            TextPiece::Words(words) => words.contains(|letter: char| letter.is_ascii_digit()),
            _ => false,
        });
        has_digit.then(|| {
            PlayFinding::new(
                NUMBER_IN_TEXT,
                address.clone(),
                format!(
                    "the text of `{}` spells a number out, so it will not follow a change",
                    address.id()
                ),
                "quote it with a placeholder, such as `{damage}`",
            )
        })
    };
    languages.iter().copied().filter_map(finding).collect()
}

/// Whether an effect harms a fighter by itself, or through a status.
fn harms(effect: &Effect) -> bool {
    match effect {
        Effect::Damage(_)
        | Effect::Drain(_)
        | Effect::Perform(Action::Melee | Action::Ranged | Action::Last) => true,
        Effect::Status { modifiers, .. } => modifiers
            .iter()
            .any(|modifier| matches!(modifier, Modifier::Stun | Modifier::Blind)),
        _ => false,
    }
}

/// The places in a gimmick that strike with no warning first.
pub(super) fn missing_warnings(address: &Address, parts: Parts<'_>) -> Vec<PlayFinding> {
    let effects = parts
        .branches()
        .filter(|branch| !matches!(branch, Branch::Modifier(_)))
        .flat_map(|branch| {
            parts
                .list(branch)
                .iter()
                .enumerate()
                .map(move |(index, effect)| (parts.address(address, branch).item(index), effect))
        });
    let findings = |(address, effect): (Address, &Effect)| match effect {
        Effect::Projectile { warning, .. } | Effect::Area { warning, .. } if *warning > 0.0 => {
            Vec::new()
        }
        _ if harms(effect) => vec![PlayFinding::new(
            NO_WARNING,
            address.clone(),
            format!("`{}` strikes with no warning", address.id()),
            "put this in an `Area` or a `Projectile` that has a `warning`",
        )],
        _ => missing_warnings(&address, effect.into()),
    };
    effects.flat_map(findings).collect()
}
