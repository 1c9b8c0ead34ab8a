//! Runs `scenarios.ron`: what each card and gimmick of the sample does.

use playbench_core::Address;
use playbench_sim::{Game, Seat, Start};
use serde::Deserialize;

use super::*;
use crate::rules::Content;
use crate::rules::text::Numbers;

const SEEDS: u64 = 200;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Scenario {
    of: String,
    script: String,
    /// The percent of seeds on which it holds, if not on all.
    chance: Option<String>,
}

fn scenarios() -> Vec<Scenario> {
    ron::from_str(include_str!("scenarios.ron")).unwrap()
}

/// Sums of products, with spaces round each sign.
#[track_caller]
fn evaluate(sum: &str) -> f64 {
    let product = |term: &str| {
        term.split(" * ")
            .map(|factor| {
                factor
                    .trim()
                    .parse::<f64>()
                    .unwrap_or_else(|_| panic!("`{factor}` in `{sum}`"))
            })
            .product::<f64>()
    };
    sum.replace(" - ", " + -1 * ")
        .split(" + ")
        .map(product)
        .sum()
}

fn holds(play: &Play, expectation: &str) -> Result<(), String> {
    let [path, sign, expected] = Vec::from_iter(expectation.splitn(3, ' '))[..] else {
        panic!("{expectation}")
    };
    let found = value(play, path);
    let is_met = match (sign, found.as_f64()) {
        ("is", _) => found == serde_json::from_str::<Json>(expected).unwrap(),
        ("=", Some(found)) => {
            (found - evaluate(expected)).abs() <= if path.ends_with("hp") { 0.5 } else { 0.06 }
        }
        ("<", Some(found)) => found < evaluate(expected),
        (">", Some(found)) => found > evaluate(expected),
        (_, found) => {
            assert!(found.is_none(), "{expectation}");
            false
        }
    };
    is_met
        .then_some(())
        .ok_or_else(|| format!("`{expectation}`, but it is {found}"))
}

impl Scenario {
    fn numbers(&self, content: &Content) -> (String, Numbers) {
        let address: Address = self.of.parse().unwrap();
        match address.collection() {
            "skills" => (
                format!("card 1 {}", address.id()),
                Numbers::of(content.card(address.id()).unwrap()),
            ),
            _ => (
                format!("gimmick {}", address.id()),
                Numbers::of(content.gimmick(address.id()).unwrap()),
            ),
        }
    }

    fn run(&self, play: &mut Play, seed: u64, has_it: bool) -> Result<(), String> {
        let (gift, numbers) = self.numbers(&play.content);
        play.game = Duel::start(&play.content, &Start { at: None, seed }, None).unwrap();
        if has_it {
            play.apply(&gift);
        }
        play.apply(&format!("arena {FLAT}, place 1 0 2, place 2 1.5 2"));
        for line in numbers
            .fill(&self.script)
            .split([',', '\n'])
            .map(str::trim)
            .filter(|line| !line.is_empty())
        {
            match line.split_once(' ').unwrap_or((line, "")) {
                ("expect", expectation) => holds(play, expectation)?,
                ("wait", seconds) => {
                    play.apply(&format!("step {}", (evaluate(seconds) * 60.0).round()));
                }
                ("tap", buttons) => {
                    play.apply(&format!("hold {buttons}, step 1, hold {}", &buttons[..1]));
                }
                ("enter", player) => {
                    let entity = play
                        .game
                        .fight
                        .entities
                        .first()
                        .ok_or("there is nothing to enter")?;
                    let at = entity.at
                        + entity.direction
                            * if matches!(entity.at.x.abs(), 12.0)
                                || matches!(entity.at.y, 0.0 | 13.5)
                            {
                                2.0
                            } else {
                                0.0
                            };
                    play.apply(&format!("place {player} {} {}", at.x, at.y));
                }
                _ => {
                    play.apply(line);
                }
            }
        }
        Ok(())
    }
}

#[test]
fn every_card_and_gimmick_does_what_its_scenarios_say_and_they_fail_without_it() {
    let mut play = Play::on(&sample(), 1);
    let mut failures = Vec::new();
    for scenario in scenarios() {
        let chance = scenario
            .chance
            .as_ref()
            .map(|chance| evaluate(&scenario.numbers(&play.content).1.fill(chance)));
        let seeds = if chance.is_some() { SEEDS } else { 3 };
        let mut percent = |has_it| {
            (1..=seeds)
                .filter(|seed| scenario.run(&mut play, *seed, has_it).is_ok())
                .count() as f64
                * 100.0
                / seeds as f64
        };
        let with = percent(true);
        let without = percent(false);
        if (with - chance.unwrap_or(100.0)).abs() > chance.map_or(0.0, |_| 10.0) || without > 0.0 {
            let reason = (1..=seeds).find_map(|seed| scenario.run(&mut play, seed, true).err());
            failures.push(format!(
                "{}: holds {with}% with it and {without}% without: {reason:?}",
                scenario.of
            ));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn every_card_and_gimmick_has_a_scenario() {
    let project = sample();
    let scenarios = scenarios();
    for record in project.records("skills").chain(project.records("gimmicks")) {
        assert!(
            scenarios
                .iter()
                .any(|scenario| scenario.of == record.address().to_string()),
            "{}",
            record.id()
        );
    }
}

/// Hit points, places and the random numbers that it has drawn are its results. All else must be as if it had never been.
#[test]
fn ending_a_gimmick_leaves_nothing_of_it() {
    let project = with_gimmick(
        "start: [Status(seconds: 600, modifiers: [Change(stat: MaxHp, percent: -50)]), On(target: Me, effects: [Wall(length: 2, seconds: 600)])], modifiers: [Hide],
        update: [(on: Every(1), effects: [If(when: EveryNth(100), then: [Heal(1)]), Repeat(times: 9, every: 9, effects: [Heal(1)])])],
        end: [Status(seconds: 600, modifiers: [Stun])]",
    );
    let mut plain = Play::on(&project, 1);
    plain.apply(&format!("arena {FLAT}, step 740"));
    for id in project.records("gimmicks").map(|record| record.id()) {
        let mut play = Play::on(&project, 1);
        play.apply(&format!("arena {FLAT}, gimmick {id}"));
        for _ in 0..74 {
            play.apply("step 10");
            for fighter in &mut play.game.fight.fighters {
                fighter.hp = fighter.max_hp;
            }
        }
        play.apply("gimmick");
        let fight = &play.game.fight;
        let mut expected = plain.game.fight.clone();
        expected.luck = fight.luck.clone();
        for seat in Seat::BOTH {
            let own = &mut expected.fighters[seat];
            let other = &fight.fighters[seat];
            own.body = other.body;
            own.hit_at = other.hit_at;
            own.grace = other.grace;
            assert_eq!(
                fight.stats(&play.content, seat),
                plain.game.fight.stats(&play.content, seat),
                "{id}"
            );
        }
        assert_eq!(*fight, expected, "{id}");
    }
}
