//! The play findings: content that loads, but makes a bad game.

use playbench_core::{Code, Finding, Project, RecordType, counted};
use playbench_sim::PlayFinding;
use playbench_sim::bounds::{Bound, NEVER_REACHED, OUT_OF_ORDER};

use super::content::Content;
use super::unlocks::Unlocks;
use crate::schema::{Augment, Battle, Boost, Effect, Raised, Scaling, Settings, Unit};

const NO_ODDS: Code = Code::error("no-odds");
const RANK_GAP: Code = Code::error("rank-gap");
const EMPTY_WAVE: Code = Code::error("empty-wave");
const PATH_OUT_OF_REACH: Code = Code::error("path-out-of-reach");
const TOO_FEW_AUGMENTS: Code = Code::error("too-few-augments");
const TOO_LITTLE_GOLD: Code = Code::error("too-little-gold");
const NO_SUCH_RANK: Code = Code::warning("no-such-rank");
const UNLOCK_CYCLE: Code = Code::error("unlock-cycle");

pub(super) const CODES: &[Code] = &[
    NO_ODDS,
    RANK_GAP,
    EMPTY_WAVE,
    PATH_OUT_OF_REACH,
    TOO_FEW_AUGMENTS,
    TOO_LITTLE_GOLD,
    NO_SUCH_RANK,
    UNLOCK_CYCLE,
    OUT_OF_ORDER,
    NEVER_REACHED,
];

pub(super) fn check(project: &Project) -> Vec<Finding> {
    let mut findings: Vec<PlayFinding> = project
        .load_valid::<Battle>()
        .iter()
        .flat_map(empty_waves)
        .collect();
    findings.extend(project.load_valid::<Settings>().first().and_then(stars));
    if let Ok(content) = Content::load(project) {
        findings.extend(unreached_rank(&content));
        findings.extend(unreached_scalings(&content));
        let cycles = Unlocks::of(&content.battles).cycles;
        findings.extend(
            cycles
                .iter()
                .map(|members| cycle(&content.battles, members)),
        );
        findings.extend(
            content
                .augments
                .iter()
                .flat_map(|augment| unused_effects(&content, augment)),
        );
        findings.extend(odds(&content).into_iter().chain(ranks(&content)));
        findings.extend(
            content
                .battles
                .iter()
                .flat_map(|battle| [reach, augments, gold].map(|check| check(&content, battle)))
                .flatten(),
        );
    }
    PlayFinding::findings(findings, project)
}

fn stars(settings: &Settings) -> Option<PlayFinding> {
    let address = Settings::address(&settings.id).field("stars");
    settings
        .stars
        .windows(2)
        .zip(0..)
        .find_map(|(pair, index)| {
            Bound::Below(pair[1].into(), "the percent for the next star")
                .check(address.item(index), pair[0])
        })
}

/// A rank takes a cell for each rank between it and the best summon, less those that augments raise.
fn unreached_rank(content: &Content) -> Option<PlayFinding> {
    let Settings {
        board, summon_odds, ..
    } = &content.settings;
    let best_summon = summon_odds.iter().rposition(|chance| *chance > 0.0)? + 1;
    let effects = content.pool().flat_map(|augment| &augment.effects);
    let raises = effects.filter(|effect| matches!(effect, Effect::Raise(_)));
    let highest = best_summon + usize::from(board.width * board.height) - 1 + raises.count();
    let bound = Bound::Reachable(
        highest as f64,
        "the highest rank that the board has room to merge",
    );
    let mut finished = content.units.iter().filter(|unit| !unit.draft.0);
    finished.find_map(|unit| bound.check(Unit::address(&unit.id).field("rank"), unit.rank))
}

fn unreached_scalings(content: &Content) -> Vec<PlayFinding> {
    let max_damage = f64::from(content.settings.gate - 1);
    let bound = Bound::Reachable(
        max_damage,
        "the most that the `gate` can lose and still stand",
    );
    let mut findings = Vec::new();
    for augment in &content.augments {
        for (index, effect) in augment.effects.iter().enumerate() {
            if let Effect::Boost(Boost {
                per: Some(Scaling::GateDamage(each)),
                ..
            }) = *effect
            {
                let address = Augment::address(&augment.id).field("effects").item(index);
                findings.extend(bound.check(address.field("per"), each));
            }
        }
    }
    findings
}

fn odds(content: &Content) -> Option<PlayFinding> {
    let odds = &content.settings.summon_odds;
    let address = Settings::address(&content.settings.id).field("summon_odds");
    match odds.iter().rposition(|chance| *chance > 0.0) {
        None => Some(PlayFinding::new(
            NO_ODDS,
            address,
            "the odds of a summon add up to nothing, so no unit can be summoned",
            "give at least one rank odds above 0",
        )),
        Some(last) => (last >= content.top_rank().into()).then(|| {
            PlayFinding::new(
                RANK_GAP,
                address.item(last),
                format!(
                    "a summon may be of rank {}, and no unit has that rank",
                    last + 1
                ),
                "add a unit of that rank, or take away its odds",
            )
        }),
    }
}

fn ranks(content: &Content) -> Vec<PlayFinding> {
    let mut below: Option<&Unit> = None;
    let mut findings = Vec::new();
    for unit in content.units.iter().filter(|unit| !unit.draft.0) {
        let last = below.replace(unit);
        let expected = last.map_or(1, |last| last.rank + 1);
        let address = Unit::address(&unit.id).field("rank");
        let message = match last {
            Some(twin) if twin.rank == unit.rank => format!(
                "`{}` has rank {} too, so `{}` is never played",
                twin.id, unit.rank, unit.id
            ),
            _ if unit.rank > expected => format!(
                "no unit has rank {expected}, which lies below this one's {}",
                unit.rank
            ),
            _ => continue,
        };
        findings.push(PlayFinding::new(
            RANK_GAP,
            address,
            message,
            "ranks go up from 1, with one unit for each",
        ));
    }
    findings
}

fn unused_effects(content: &Content, augment: &Augment) -> impl Iterator<Item = PlayFinding> {
    let top = content.top_rank();
    let is_unused = move |(_, effect): &(usize, &Effect)| match effect {
        Effect::Boost(boost) => boost.from_rank > boost.to_rank.unwrap_or(top).min(top),
        Effect::Raise(Raised::Rank(rank)) => *rank >= top,
        _ => false,
    };
    augment
        .effects
        .iter()
        .enumerate()
        .filter(is_unused)
        .map(move |(index, _)| {
            let message = format!(
                "effect {} of `{}` applies to no unit",
                index + 1,
                augment.id
            );
            PlayFinding::new(
                NO_SUCH_RANK,
                Augment::address(&augment.id).field("effects").item(index),
                message,
                format!("ranks go from 1 to {top}, and the last cannot be raised"),
            )
        })
}

fn empty_waves(battle: &Battle) -> impl Iterator<Item = PlayFinding> {
    battle
        .waves
        .iter()
        .enumerate()
        .filter(|(_, wave)| wave.groups.is_empty())
        .map(|(index, _)| {
            let address = Battle::address(&battle.id).field("waves").item(index);
            PlayFinding::new(
                EMPTY_WAVE,
                address,
                format!("wave {} of `{}` has no monsters", index + 1, battle.id),
                "add a group, or remove the wave",
            )
        })
}

/// Units that reach nothing earn no gold, so those that the starting gold can make must reach the path.
fn reach(content: &Content, battle: &Battle) -> Option<PlayFinding> {
    let route = content.battle_and_route(&battle.id).1;
    let settings = &content.settings;
    let best_summon = settings
        .summon_odds
        .iter()
        .rposition(|chance| *chance > 0.0)? as u32
        + 1;
    let highest = best_summon + (battle.gold / settings.summon_cost).max(1).ilog2();
    let range = content
        .units
        .iter()
        .filter(|unit| !unit.draft.0 && u32::from(unit.rank) <= highest)
        .map(|unit| unit.range)
        .reduce(f64::max)?;
    (route.length_where(|coords| content.reaches(range, coords)) == 0.0).then(|| {
        let help = if route.length() == 0.0 {
            "it has no length: move its points apart".to_owned()
        } else {
            format!(
                "move it nearer to the board: the units that the starting gold can make reach \
                 {range} cells"
            )
        };
        PlayFinding::new(
            PATH_OUT_OF_REACH,
            Battle::address(&battle.id).field("path"),
            format!("no unit can reach the path of `{}`", battle.id),
            help,
        )
    })
}

fn augments(content: &Content, battle: &Battle) -> Option<PlayFinding> {
    // One leaves the pool with each pick but the last.
    let needed = battle.waves.len().checked_sub(2)? + usize::from(content.settings.offers);
    let pool = content.pool().count();
    (pool < needed).then(|| {
        let message = format!(
            "the {} waves of `{}` need {} to fill every offer, and there are {pool}",
            battle.waves.len(),
            battle.id,
            counted(needed, "augment")
        );
        PlayFinding::new(
            TOO_FEW_AUGMENTS,
            Battle::address(&battle.id).field("waves"),
            message,
            "add augments, or remove waves",
        )
    })
}

fn gold(content: &Content, battle: &Battle) -> Option<PlayFinding> {
    let cost = content.settings.summon_cost;
    (battle.gold < cost).then(|| {
        let message = format!(
            "`{}` starts with {} gold, too little for a first unit",
            battle.id, battle.gold
        );
        PlayFinding::new(
            TOO_LITTLE_GOLD,
            Battle::address(&battle.id).field("gold"),
            message,
            format!("a summon costs {cost}"),
        )
    })
}

/// A cycle is one finding, at the battle of it whose id comes first.
fn cycle(battles: &[Battle], members: &[usize]) -> PlayFinding {
    let mut ids = Vec::from_iter(
        members
            .iter()
            .map(|position| battles[*position].id.as_str()),
    );
    let first = (0..ids.len()).min_by_key(|position| ids[*position]);
    ids.rotate_left(first.unwrap_or(0));
    let id = ids[0];
    PlayFinding::new(
        UNLOCK_CYCLE,
        Battle::address(id).field("after"),
        format!(
            "`{id}` can never be unlocked: {} comes after {id}",
            ids.join(" comes after ")
        ),
        "let one of them come after another battle, or after none",
    )
}
