//! Augments and units in words, made from their numbers so that the two never disagree.

use playbench_player::window::Canvas;

use crate::rules::Stats;
use crate::schema::{Boost, Effect, Raised, Scaling, ShotEffect, Stat, Targeting, Unit};

pub(super) fn effect(canvas: &Canvas<'_>, effect: &Effect) -> String {
    match *effect {
        Effect::Gold(gold) => canvas.format_word("defense-effect-gold", &[("gold", &gold)]),
        Effect::Income(gold) => canvas.format_word("defense-effect-income", &[("gold", &gold)]),
        Effect::Bounty(percent) => {
            canvas.format_word("defense-effect-bounty", &[("percent", &percent)])
        }
        Effect::Discount(gold) => canvas.format_word("defense-effect-discount", &[("gold", &gold)]),
        Effect::Refund(gold) => canvas.format_word("defense-effect-refund", &[("gold", &gold)]),
        Effect::Shield(shield) => {
            canvas.format_word("defense-effect-shield", &[("shield", &shield)])
        }
        Effect::Boost(boost) => self::boost(canvas, boost),
        Effect::Raise(Raised::All) => canvas.word("defense-raise-all").to_owned(),
        Effect::Raise(Raised::Lowest) => canvas.word("defense-raise-lowest").to_owned(),
        Effect::Raise(Raised::Highest) => canvas.word("defense-raise-highest").to_owned(),
        Effect::Raise(Raised::Rank(rank)) => {
            canvas.format_word("defense-raise-rank", &[("rank", &rank)])
        }
    }
}

fn boost(
    canvas: &Canvas<'_>,
    Boost {
        stat,
        percent,
        from_rank,
        to_rank,
        per,
    }: Boost,
) -> String {
    let stat = match stat {
        Stat::Damage => canvas.word("defense-damage"),
        Stat::Range => canvas.word("defense-range"),
        Stat::Rate => canvas.word("defense-fire-rate"),
    };
    let percent = format!("{percent:+}");
    let boost = canvas.format_word("defense-boost", &[("percent", &percent), ("stat", &stat)]);
    let boost = match per {
        None => boost,
        Some(Scaling::Gold(gold)) => canvas.format_word(
            "defense-boost-per-gold",
            &[("boost", &boost), ("gold", &gold)],
        ),
        Some(Scaling::GateDamage(lost)) => canvas.format_word(
            "defense-boost-per-gate-damage",
            &[("boost", &boost), ("lost", &lost)],
        ),
    };
    match (from_rank, to_rank) {
        (1, None) => boost,
        (rank, None) => canvas.format_word(
            "defense-boost-from-rank",
            &[("rank", &rank), ("boost", &boost)],
        ),
        (rank, Some(to)) if rank == to => canvas.format_word(
            "defense-boost-of-rank",
            &[("rank", &rank), ("boost", &boost)],
        ),
        (from, Some(to)) => canvas.format_word(
            "defense-boost-of-ranks",
            &[("from", &from), ("to", &to), ("boost", &boost)],
        ),
    }
}

/// Two lines: a unit's numbers, and how it shoots.
pub(super) fn unit(
    canvas: &Canvas<'_>,
    unit: &Unit,
    Stats {
        damage,
        range,
        cooldown,
    }: Stats,
) -> [String; 2] {
    let name = canvas.text_of(&unit.name, &unit.id);
    let cooldown = format!("{cooldown:.2}");
    let range = format!("{range:.1}");
    let numbers = canvas.format_word(
        "defense-unit-numbers",
        &[
            ("name", &name),
            ("damage", &damage),
            ("cooldown", &cooldown),
            ("range", &range),
        ],
    );
    let targeting = match unit.targeting {
        Targeting::Nearest => canvas.word("defense-hits-the-nearest"),
        Targeting::Furthest => canvas.word("defense-hits-the-foremost"),
        Targeting::Strongest => canvas.word("defense-hits-the-strongest"),
        Targeting::Weakest => canvas.word("defense-hits-the-weakest"),
        Targeting::All => canvas.word("defense-hits-all"),
        Targeting::Line { .. } => canvas.word("defense-hits-in-line"),
    };
    let (chance, times) = ((unit.critical_chance * 100.0).round(), unit.critical_damage);
    let critical = (chance > 0.0).then(|| {
        canvas.format_word(
            "defense-critical",
            &[("chance", &chance), ("times", &times)],
        )
    });
    let effects = unit.effects.iter().map(|effect| match effect {
        ShotEffect::Splash { percent, .. } => {
            canvas.format_word("defense-splash", &[("percent", &percent)])
        }
        ShotEffect::Slow { percent, .. } => {
            canvas.format_word("defense-slows", &[("percent", &percent)])
        }
        ShotEffect::KnockBack(_) => canvas.word("defense-knocks-back").to_owned(),
    });
    [
        numbers,
        Vec::from_iter(
            [targeting.to_owned()]
                .into_iter()
                .chain(critical)
                .chain(effects),
        )
        .join("  ·  "),
    ]
}
