//! Bots on the sample: they get everywhere, use everything, and leave the state valid.

use playbench_sim::{BotSeats, Game, Random, Seat, Session, Start};
use rayon::prelude::*;

use super::*;
use crate::rules::space::Vector;
use crate::rules::{Bot, Content, Event, Input, Phase, Reason, Slot};

fn content() -> Content {
    Duel::load(&sample()).unwrap()
}

fn session(content: &Content, arena: Option<&str>, seed: u64) -> Session<Duel> {
    Session::start(
        content,
        &Start {
            at: arena.map(str::to_owned),
            seed,
        },
        None,
        BotSeats::All,
    )
    .unwrap()
}

/// Lets a tick pass, with a bot in the first seat alone.
fn tick_alone(play: &mut Play, bot: &mut Bot) -> Vec<Event> {
    for input in bot.inputs(&play.game, &play.content, Seat::One) {
        play.game.apply(&play.content, &input).unwrap();
    }
    play.game.tick(&play.content)
}

#[track_caller]
fn assert_valid(duel: &Duel, content: &Content) {
    let fight = &duel.fight;
    let radius = content.settings.fighter.radius;
    let terrain = fight.terrain(content);
    assert!(fight.entities.iter().all(|entity| entity.at.is_finite()
        && entity.direction.is_finite()
        && entity.speed.is_finite()));
    for (seat, fighter) in Seat::BOTH.into_iter().zip(&fight.fighters) {
        let at = fighter.body.at;
        assert!(
            at.is_finite() && fighter.body.velocity.is_finite() && fighter.hp <= fighter.max_hp
        );
        assert!(
            at.x.abs() < terrain.half_width
                && at.y < terrain.height
                && (at.y >= -radius || duel.phase != Phase::Fight),
            "{}: lost at {at}",
            fight.arena
        );
        // A card's wall may have been put up on this very tick.
        let arena = crate::rules::Terrain::of(fight.arena(content), fight.clock);
        assert!(
            !arena.is_blocked(at, 0.6 * radius, Some(seat)),
            "{}: in a wall at {at}",
            fight.arena
        );
    }
}

#[test]
fn matches_on_every_arena_with_random_cards_and_gimmicks_end_soundly() {
    let content = content();
    content
        .arenas
        .par_iter()
        .enumerate()
        .for_each(|(seed, arena)| {
            let mut session = session(&content, Some(&arena.id), seed as u64);
            let mut random = Random::new(seed as u64, 9);
            for _ in 0..21 * 80 * 60 {
                if session.tick(&content).contains(&Event::RoundSetUp) {
                    let gimmick = &content.gimmicks[random.below(content.gimmicks.len()).unwrap()];
                    let cards = Seat::BOTH.map(|seat| {
                        Input::Card(
                            seat,
                            content.cards[random.below(content.cards.len()).unwrap()]
                                .id
                                .clone(),
                        )
                    });
                    for input in cards.into_iter().chain([
                        Input::Gimmick(Some(gimmick.id.clone())),
                        Input::Arena(arena.id.clone()),
                    ]) {
                        session.apply(&content, &input).unwrap();
                    }
                }
                assert_valid(session.state(), &content);
                if session.state().winner().is_some() {
                    return;
                }
            }
            panic!("the match on {} has not ended", arena.id);
        });
}

#[test]
fn the_bot_gets_across_every_arena_both_ways() {
    let mut play = Play::on(&sample(), 1);
    let mut failures = Vec::new();
    for (arena, [from, to]) in play
        .content
        .arenas
        .clone()
        .iter()
        .flat_map(|arena| [(arena, [0, 1]), (arena, [1, 0])])
    {
        let [from, to] = [from, to]
            .map(|spawn: usize| Vector::new(arena.spawns[spawn].x, arena.spawns[spawn].y));
        play.apply(&format!(
            "score 0 0, arena {}, place 1 {} {}",
            arena.id, from.x, from.y
        ));
        let mut bot = Bot::with_destination(to);
        let arrives = (0..20 * 60).any(|_| {
            tick_alone(&mut play, &mut bot);
            play.game.fight.at(Seat::One).distance(to) < 1.0
        });
        failures.extend(
            (!arrives || play.game.points() > 0)
                .then(|| format!("{} to {to}: at {}", arena.id, play.game.fight.at(Seat::One))),
        );
    }
    assert_eq!(failures, [""; 0]);
}

#[test]
fn the_bot_beats_a_fighter_that_stands_still_on_every_arena() {
    let mut play = Play::on(&sample(), 1);
    let mut failures = Vec::new();
    for arena in play.content.arenas.clone() {
        play.apply(&format!("score 0 0, arena {}", arena.id));
        let mut bot = Bot::default();
        while play.game.phase == Phase::Fight {
            tick_alone(&mut play, &mut bot);
        }
        failures.extend(
            (!matches!(
                play.game.phase,
                Phase::Point(Seat::One, Reason::KnockOut | Reason::Fall)
            ))
            .then_some((arena.id, play.game.phase.clone())),
        );
    }
    assert_eq!(failures, []);
}

#[test]
fn the_bot_avoids_what_gives_a_warning() {
    let strike = |warning: f32| {
        format!(
            "update: [(on: Every(2), effects: [On(target: Both, effects: [On(target: Me, effects: [Area(shape: Round(radius: 2), touches: Both, warning: {warning}, effects: [Damage(1)])])])])]"
        )
    };
    let lost = |warning| {
        let mut play = Play::on(&with_gimmick(&strike(warning)), 1);
        play.apply(&format!("arena {FLAT}, gimmick new"));
        let mut bot = Bot::with_destination(play.game.fight.at(Seat::One));
        for _ in 0..41 * 60 {
            tick_alone(&mut play, &mut bot);
        }
        90 - hit_points(&play)[0]
    };
    assert_eq!([lost(0.0), lost(0.9)], [20, 0]);
}

#[test]
fn the_bot_uses_every_active_card_and_one_that_it_has_never_seen() {
    let content = Duel::load(&with_card("effects: [On(target: Ahead(2), effects: [Area(shape: Beam(length: 3), effects: [Drain(9)])])]")).unwrap();
    let unused = content
        .cards
        .par_iter()
        .filter(|card| !card.effects.is_empty())
        .filter(|card| {
            let mut session = session(&content, Some(FLAT), 1);
            for input in [Input::Practice, Input::Card(Seat::One, card.id.clone())] {
                session.apply(&content, &input).unwrap();
            }
            !(0..60 * 60).any(|_| {
                session
                    .tick(&content)
                    .contains(&Event::Used(Seat::One, Slot::Card1))
            })
        });
    assert_eq!(
        unused.map(|card| card.id.as_str()).collect::<Vec<_>>(),
        [""; 0]
    );
}

#[test]
fn rewinding_eight_ticks_and_playing_them_again_gives_the_same_hash_throughout_a_match() {
    let content = content();
    let mut bot = Bot::default();
    let mut duel = Duel::start(&content, &Start::default(), None).unwrap();
    let step = |duel: &mut Duel, inputs: &[Input]| {
        for input in inputs {
            duel.apply(&content, input).unwrap();
        }
        duel.tick(&content);
    };
    let mut history = std::collections::VecDeque::new();
    while duel.winner().is_none() {
        let inputs = duel.bot_inputs(&content, &mut bot, BotSeats::All);
        history.push_back((duel.clone(), inputs.clone()));
        step(&mut duel, &inputs);
        if history.len() == 8 {
            let mut again = history[0].0.clone();
            for (_, inputs) in &history {
                step(&mut again, inputs);
            }
            assert_eq!(again.hash(), duel.hash());
            history.pop_front();
        }
    }
    assert!(
        duel.fight.gimmick.is_some()
            && duel
                .fight
                .hands
                .iter()
                .any(|hand| hand.cards().count() == 5)
    );
}

#[test]
fn a_recording_replays_tick_for_tick() {
    playbench_testing::assert_replays_tick_for_tick::<Duel>(4000);
}

#[test]
fn a_hurt_bot_goes_to_what_heals_it_and_dodges_what_heals_its_foe() {
    let hp_after = |effect: &str| {
        let mut play = Play::on(&with_card(&format!("effects: [{effect}]")), 1);
        play.apply(&format!(
            "arena {FLAT}, hp 1 40, card 2 new, hold 2 card1, step 1, hold 2"
        ));
        let mut bot = Bot::with_destination(play.game.fight.at(Seat::One));
        for _ in 0..240 {
            tick_alone(&mut play, &mut bot);
        }
        hit_points(&play)[0]
    };
    assert_eq!(
        hp_after("Area(shape: Round(radius: 1), seconds: 9, effects: [Heal(10)])"),
        50
    );
    assert_eq!(
        hp_after(
            "Projectile(speed: 9, seconds: 9, effects: [Damage(15), On(target: Me, effects: [Heal(10)])])"
        ),
        40
    );
}
