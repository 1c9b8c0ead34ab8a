//! The play findings: content that loads, but makes a bad game.

mod cards;
mod limits;
mod loops;
mod unreached;

use playbench_core::{Address, Code, Finding, Project, RecordType, counted};
use playbench_sim::PlayFinding;
use playbench_sim::bounds::NEVER_REACHED;

use super::space::{Vector, ticks_of};
use super::{Body, Button, Content, MovementStats, Parts, PressedButtons, Stats, Terrain};
use crate::schema::{Arena, CardKind, Fighter, Gimmick, Move, Settings, Skill, Theme};

const SPAWN_IN_WALL: Code = Code::error("spawn-in-wall");
const SPAWN_OVER_KILL_ZONE: Code = Code::error("spawn-over-kill-zone");
const THEME_WITHOUT_ARENA: Code = Code::error("theme-without-arena");
const TOO_FEW_CARDS: Code = Code::error("too-few-cards");
const SHARED_KEY: Code = Code::warning("shared-key");

pub(super) const CODES: &[Code] = &[
    SPAWN_IN_WALL,
    SPAWN_OVER_KILL_ZONE,
    THEME_WITHOUT_ARENA,
    TOO_FEW_CARDS,
    SHARED_KEY,
    NEVER_REACHED,
    loops::FEEDS_ITSELF,
    limits::FLOODS_ARENA,
    cards::STUNS_FOR_GOOD,
    cards::DOES_NOTHING,
    cards::UNKNOWN_PLACEHOLDER,
    cards::NUMBER_IN_TEXT,
    cards::NO_WARNING,
];

/// A fighter that does nothing must be safe for this long after it has landed from its spawn.
const SAFE_SECONDS: f32 = 2.0;
const MAX_FALL_SECONDS: f32 = 120.0;

/// What needs only one record is checked while others are broken.
pub(super) fn check(project: &Project) -> Vec<Finding> {
    let content = Content::load(project).ok();
    let mut findings = Vec::new();
    let languages = project.languages();
    let content = content.as_ref();
    let settings = project.load_valid::<Settings>();
    let settings = settings.first();
    for card in project.load_valid::<Skill>() {
        let address = Skill::address(&card.id);
        findings.extend(shared_findings(
            &address,
            (&card).into(),
            Some(card.cooldown),
            settings,
        ));
        findings.extend(cards::text_findings(
            &address, &card.text, &card, &languages,
        ));
    }
    for gimmick in project.load_valid::<Gimmick>() {
        let address = Gimmick::address(&gimmick.id);
        findings.extend(shared_findings(&address, (&gimmick).into(), None, settings));
        findings.extend(cards::text_findings(
            &address,
            &gimmick.text,
            &gimmick,
            &languages,
        ));
        findings.extend(cards::missing_warnings(&address, (&gimmick).into()));
        findings.extend(cards::lasting_end(&address, &gimmick.end));
    }
    for basic in project.load_valid::<Move>() {
        let address = Move::address(&basic.id);
        findings.extend(shared_findings(
            &address,
            (&basic).into(),
            Some(basic.cooldown),
            settings,
        ));
    }
    if let Some(settings) = settings {
        findings.extend(shared_keys(settings));
        for arena in project.load_valid::<Arena>() {
            findings.extend(
                (0..arena.spawns.len()).filter_map(|index| spawn(&arena, index, settings.fighter)),
            );
        }
    }
    if let Some(content) = content {
        findings.extend(
            content
                .themes
                .iter()
                .filter_map(|theme| empty_theme(content, theme)),
        );
        findings.extend(
            [CardKind::Active, CardKind::Passive]
                .into_iter()
                .filter_map(|kind| short_offer(content, kind)),
        );
        findings.extend(loops::check(content));
        findings.extend(unreached::scores(content));
    }
    PlayFinding::findings(findings, project)
}

/// The checks that cards, gimmicks and moves share. `cooldown` is that of one that takes a slot.
fn shared_findings(
    address: &Address,
    parts: Parts<'_>,
    cooldown: Option<f32>,
    settings: Option<&Settings>,
) -> Vec<PlayFinding> {
    let mut findings = Vec::from_iter(cards::does_nothing(address, parts));
    if let Some(&Settings { round_seconds, .. }) = settings {
        findings.extend(cards::endless_stun(address, parts, round_seconds));
        findings.extend(limits::check(address, parts, cooldown, round_seconds));
        findings.extend(unreached::times(address, parts, round_seconds));
    }
    findings
}

fn spawn(arena: &Arena, index: usize, fighter: Fighter) -> Option<PlayFinding> {
    let address = Arena::address(&arena.id).field("spawns").item(index);
    let player = index + 1;
    let at = Vector::new(arena.spawns[index].x, arena.spawns[index].y);
    let terrain = Terrain::of(arena, 0);
    let wall = terrain.colliders.iter().position(|collider| {
        collider.stops(None) && collider.contact(at, 0.7 * fighter.radius, 0.0).is_some()
    });
    if wall.is_some() || terrain.confine(at, 0.0) != at {
        let place = wall.map_or_else(
            || "outside the arena".to_owned(),
            |wall| format!("inside `platforms[{wall}]`"),
        );
        return Some(PlayFinding::new(
            SPAWN_IN_WALL,
            address,
            format!("in `{}`, player {player} starts {place}", arena.id),
            format!(
                "a spawn is the middle of a fighter, so put it {} above a floor",
                fighter.radius
            ),
        ));
    }
    let movement = MovementStats::new(fighter, &Stats::default(), None);
    let mut body = Body::new(at).settled(&movement, &terrain);
    let (mut clock, mut landed_at) = (0, None);
    let dies = loop {
        clock += 1;
        let terrain = Terrain::of(arena, clock);
        body.step(PressedButtons::default(), &movement, &terrain);
        landed_at = landed_at.or(body.ground.map(|_| clock));
        let is_deadly = terrain.is_deadly(body.at, fighter.radius);
        if is_deadly
            || clock
                >= landed_at.map_or(ticks_of(MAX_FALL_SECONDS), |then| {
                    then + ticks_of(SAFE_SECONDS)
                })
        {
            break is_deadly;
        }
    };
    let end = if body.at.y < -fighter.radius {
        "falls out of the arena"
    } else {
        "gets into a kill zone"
    };
    dies.then(|| {
        PlayFinding::new(
            SPAWN_OVER_KILL_ZONE,
            address,
            format!(
                "in `{}`, player {player} {end} without having moved",
                arena.id
            ),
            "put the spawn over a platform that stays under it",
        )
    })
}

fn empty_theme(content: &Content, theme: &Theme) -> Option<PlayFinding> {
    let has_arena = content
        .arenas
        .iter()
        .any(|arena| !arena.draft.0 && arena.theme.id() == theme.id);
    (!has_arena).then(|| {
        PlayFinding::new(
            THEME_WITHOUT_ARENA,
            Theme::address(&theme.id),
            format!("no finished arena has the theme `{}`", theme.id),
            "give an arena this theme, or remove it",
        )
    })
}

/// The last offer of a kind comes to a player who has taken one card from each before it.
fn short_offer(content: &Content, kind: CardKind) -> Option<PlayFinding> {
    let settings = &content.settings;
    let picks = content.picks(kind);
    let needed = picks.checked_sub(1)? + usize::from(settings.offer);
    let count = content.pool(kind).count();
    let cards = if kind == CardKind::Active {
        "active card"
    } else {
        "passive card"
    };
    (count < needed).then(|| {
        PlayFinding::new(
            TOO_FEW_CARDS,
            Settings::address(&settings.id).field("offer"),
            format!(
                "{} of {} can take {}, but the game has {count}",
                counted(picks, "offer"),
                settings.offer,
                counted(needed, cards)
            ),
            "add cards, finish drafts, or offer fewer",
        )
    })
}

fn shared_keys(settings: &Settings) -> impl Iterator<Item = PlayFinding> {
    let [first, second] = [0, 1].map(|player| settings.players[player].keys.by_action());
    Button::ALL
        .into_iter()
        .zip(second)
        .filter_map(move |(button, keys)| {
            let key = keys
                .iter()
                .find(|key| first.iter().any(|theirs| theirs.contains(key)))?;
            Some(PlayFinding::new(
                SHARED_KEY,
                Settings::address(&settings.id)
                    .field("players")
                    .item(1)
                    .field("keys")
                    .field(button.word()),
                format!("both players have the key `{key:?}`"),
                "give each player keys of their own",
            ))
        })
}
