//! A small game to try the rules on: one straight path above the board, and monsters that come at once.

mod augments;
mod battles;
mod checks;
mod reloads;
mod rewinding;
mod shots;

use playbench_core::Project;
use playbench_testing::project_of;

use super::{Defense, Event};

type Play = playbench_testing::Play<Defense>;

const SETTINGS: &str = r#"(id: "settings", summon_cost: 10, summon_odds: [1], gate: 1000, stars: [20, 50, 90], offers: 3, wave_pause: 0)"#;
const MONSTERS: &str = r#"[
    (id: "ant", name: {"en": "Ant"}, art: "🐜", hp: 100, speed: 1),
    (id: "bat", name: {"en": "Bat"}, art: "🦇", hp: 50, speed: 2, reward: 10),
    (id: "boar", name: {"en": "Boar"}, art: "🐗", hp: 400, speed: 0.5),
]"#;
/// It is 10 cells long, and passes one cell above the top row.
const PATH: &str = "[(x: 0, y: -1), (x: 10, y: -1)]";
const ONE_UNIT: &str = "board 1,0,0,0/0,0,0,0/0,0,0,0/0,0,0,0";

/// Four ranks that deal 10, 20, 30 and 40 once a second, with these fields as well.
fn units(fields: &str) -> String {
    let unit = |rank| {
        format!(
            r##"(id: "u{rank}", name: {{"en": "U"}}, art: "🐤", color: "#ffffff", rank: {rank}, damage: {rank}0, cooldown: 1, {fields}),"##
        )
    };
    format!("[{}]", String::from_iter((1..=4).map(unit)))
}

/// Each wave is given as its groups, separated by `, `, such as `ant 2 0.5 1` for a count, an interval and a delay.
fn battle(id: &str, fields: &str, waves: &[&str]) -> String {
    let group = |group: &str| match Vec::from_iter(group.split(' '))[..] {
        [monster, count, interval, delay] => {
            format!("(monster: {monster:?}, count: {count}, interval: {interval}, delay: {delay}),")
        }
        [""] => String::new(),
        _ => format!("(monster: {group:?}, count: 1, interval: 0),"),
    };
    let waves = String::from_iter(waves.iter().map(|wave| {
        format!(
            "(groups: [{}]),",
            String::from_iter(wave.split(", ").map(group))
        )
    }));
    format!(
        r#"(id: "{id}", name: {{"en": "B"}}, art: "🌼", gold: 100, path: {PATH}, waves: [{waves}], {fields})"#
    )
}

/// They are called `a0`, `a1` and so on.
fn augments(effects: &[&str]) -> String {
    format!(
        "[{}]",
        String::from_iter(effects.iter().zip(0..).map(|(effects, number)| format!(
            r#"(id: "a{number}", name: {{"en": "A"}}, icon: "👛", effects: [{effects}]),"#
        )))
    )
}

/// The small game with these waves, and with these files in place of its own.
fn project(waves: &[&str], files: &[(&str, &str)]) -> Project {
    let units = units("range: 20");
    let battle = battle("first", "", waves);
    project_of::<Defense>(
        &[
            &[
                ("settings.ron", SETTINGS),
                ("monsters.ron", MONSTERS),
                ("units.ron", &units),
                ("battles.ron", &battle),
            ],
            files,
        ]
        .concat(),
    )
}

fn play(waves: &[&str], files: &[(&str, &str)]) -> Play {
    Play::on(&project(waves, files), 1)
}

fn hit_points(play: &Play) -> Vec<u32> {
    play.game
        .fight
        .enemies
        .iter()
        .map(|enemy| enemy.hp)
        .collect()
}

fn shots(events: &[Event]) -> usize {
    events
        .iter()
        .filter(|event| matches!(event, Event::Shot(..)))
        .count()
}
