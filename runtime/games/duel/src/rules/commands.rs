//! The commands of headless play, and the state that it reports.

use std::fmt;

use heck::ToSnakeCase;
use playbench_sim::commands::{finite, keyed};
use serde_json::{Map, Value as Json, json};

use super::space::{degrees_of, seconds_of};
use super::{Button, Content, Duel, Entity, Fight, Input, Phase, Seat, Slot, Status};
use crate::schema::Effect;

pub(super) const USAGES: &[&str] = &[
    "hold PLAYER [left right up down jump melee ranged dash card1 card2]",
    "aim PLAYER [DEGREES]",
    "pick N",
    "match",
    "practice",
    "bot on|off",
    "card PLAYER ID",
    "gimmick [ID]",
    "arena ID",
    "score A B",
    "place PLAYER X Y",
    "hp PLAYER N",
];

pub(super) fn parse(command: &str, argument: &str) -> Option<Input> {
    let (first, rest) = argument
        .split_once(char::is_whitespace)
        .map_or((argument, ""), |(first, rest)| (first, rest.trim()));
    let seat = || {
        Seat::BOTH
            .into_iter()
            .find(|seat| first.parse() == Ok(seat.number()))
    };
    let id = |text: &str| (!text.is_empty()).then(|| text.to_owned());
    Some(match (command, argument) {
        ("hold", _) => Input::Hold(
            seat()?,
            rest.split_whitespace()
                .map(|word| Button::ALL.into_iter().find(|button| button.word() == word))
                .collect::<Option<_>>()?,
        ),
        ("aim", _) if rest.is_empty() => Input::Aim(seat()?, None),
        ("aim", _) => Input::Aim(seat()?, Some(finite(rest)?)),
        ("pick", number) => Input::Pick(number.parse().ok()?),
        ("match", "") => Input::Match,
        ("practice", "") => Input::Practice,
        ("bot", "on" | "off") => Input::Bot(argument == "on"),
        ("card", _) => Input::Card(seat()?, id(rest)?),
        ("gimmick", _) => Input::Gimmick(id(argument)),
        ("arena", _) => Input::Arena(id(argument)?),
        ("score", _) => Input::Score([first.parse().ok()?, rest.parse().ok()?]),
        ("place", _) => {
            let (x, y) = rest.split_once(char::is_whitespace)?;
            Input::Place(seat()?, [finite(x)?, finite(y.trim())?])
        }
        ("hp", _) => Input::Hp(seat()?, rest.parse().ok()?),
        _ => return None,
    })
}

impl fmt::Display for Input {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Hold(seat, held) => {
                write!(formatter, "hold {}", seat.number())?;
                for button in held.buttons() {
                    write!(formatter, " {}", button.word())?;
                }
                Ok(())
            }
            Self::Aim(seat, None) => write!(formatter, "aim {}", seat.number()),
            Self::Aim(seat, Some(degrees)) => write!(formatter, "aim {} {degrees}", seat.number()),
            Self::Pick(number) => write!(formatter, "pick {number}"),
            Self::Match => formatter.write_str("match"),
            Self::Practice => formatter.write_str("practice"),
            Self::Bot(has_bot) => write!(formatter, "bot {}", if *has_bot { "on" } else { "off" }),
            Self::Card(seat, id) => write!(formatter, "card {} {id}", seat.number()),
            Self::Gimmick(None) => formatter.write_str("gimmick"),
            Self::Gimmick(Some(id)) => write!(formatter, "gimmick {id}"),
            Self::Arena(id) => write!(formatter, "arena {id}"),
            Self::Score([one, two]) => write!(formatter, "score {one} {two}"),
            Self::Place(seat, [x, y]) => write!(formatter, "place {} {x} {y}", seat.number()),
            Self::Hp(seat, hp) => write!(formatter, "hp {} {hp}", seat.number()),
        }
    }
}

/// To three decimals, which is as far as the rules mean it.
fn rounded(number: f32) -> f64 {
    playbench_sim::round_to(number.into(), 1e3)
}

fn fighter(fight: &Fight, content: &Content, seat: Seat) -> Json {
    let fighter = &fight.fighters[seat];
    let hand = &fight.hands[seat];
    let stats = fight.stats(content, seat);
    let by_slot = |value: &dyn Fn(Slot) -> Json| {
        Map::from_iter(Slot::ALL.map(|slot| (slot.button().word().to_owned(), value(slot))))
    };
    let status = |status: &Status| match content.effect(&status.cause.part)? {
        Effect::Status { seconds, .. } => Some(
            json!({"source": content.id_of(&status.cause.part.source), "seconds": rounded(seconds - status.seconds_run())}),
        ),
        _ => None,
    };
    let changes = stats.changed().map(|stat| {
        (
            format!("{stat:?}").to_snake_case(),
            json!({"add": rounded(stats.added(stat)), "factor": rounded(stats.factor(stat))}),
        )
    });
    json!({
        "hp": fighter.hp, "max_hp": fighter.max_hp, "x": rounded(fighter.body.at.x), "y": rounded(fighter.body.at.y),
        "vx": rounded(fighter.body.velocity.x), "vy": rounded(fighter.body.velocity.y), "grounded": fighter.body.ground.is_some(),
        "aim": rounded(degrees_of(fight.aim(seat))),
        "cards": Vec::from_iter(hand.cards().map(|card| &card.id)),
        "slots": by_slot(&|slot| json!(hand.source(slot).as_ref().map(|source| content.id_of(source)))),
        "cooldowns": by_slot(&|slot| json!(rounded(seconds_of(fighter.cooldowns[slot as usize].left)))),
        "statuses": Vec::from_iter(fighter.statuses.iter().filter_map(status)),
        "stunned": stats.is_stunned, "hidden": stats.is_hidden, "blind": stats.is_blind, "stats": Map::from_iter(changes),
    })
}

fn entity(entity: &Entity, content: &Content) -> Option<Json> {
    let effect = content.effect(&entity.cause.part)?;
    let kind = match effect {
        Effect::Projectile { .. } => "projectile",
        Effect::Area { .. } => "area",
        Effect::Wall { .. } => "wall",
        _ => return None,
    };
    Some(
        json!({"kind": kind, "source": content.id_of(&entity.cause.part.source), "holder": entity.cause.holder,
        "x": rounded(entity.at.x), "y": rounded(entity.at.y), "warning": entity.age < Entity::durations(effect).0}),
    )
}

pub(super) fn report(duel: &Duel, content: &Content) -> Map<String, Json> {
    let fight = &duel.fight;
    let (phase, picker, offer) = match &duel.phase {
        Phase::Ready => ("ready", None, &[][..]),
        Phase::Fight => ("fight", None, &[][..]),
        Phase::Point(..) => ("point", None, &[][..]),
        Phase::Pick(seat, offer) => ("pick", Some(seat), &offer[..]),
        Phase::Over(_) => ("over", None, &[][..]),
    };
    keyed([
        ("tick", json!(duel.tick)),
        ("phase", json!(phase)),
        (
            "seconds_left",
            json!(rounded(seconds_of(duel.ticks_left(content)))),
        ),
        ("score", json!(duel.score)),
        ("arena", json!(fight.arena)),
        ("theme", json!(fight.arena(content).theme.id())),
        (
            "gimmick",
            json!(fight.gimmick.as_ref().map(|gimmick| &gimmick.id)),
        ),
        ("offer", json!(offer)),
        ("picker", json!(picker)),
        ("winner", json!(duel.winner())),
        ("bot", json!(duel.has_bot)),
        ("practice", json!(duel.is_practice)),
        (
            "fighters",
            Seat::BOTH.map(|seat| fighter(fight, content, seat)).into(),
        ),
        (
            "things",
            fight
                .entities
                .iter()
                .filter_map(|own| entity(own, content))
                .collect(),
        ),
    ])
}
