//! The search and the bots, on games in this process.

use std::collections::HashSet;

use playbench_sim::Random;
use serde_json::value::{RawValue, to_raw_value};

use super::search::search;
use super::*;

/// The rules of a game whose state is some whole numbers: the states that follow, and whether it is won.
struct Rules<F>(Vec<u64>, F);

impl<F: FnMut(&[u64]) -> (Vec<Vec<u64>>, bool)> Rules<F> {
    fn turn(&mut self, state: &[u64]) -> Turn {
        let (next, is_won) = self.1(state);
        let count = if is_won { 0 } else { next.len() };
        Turn {
            state: to_raw_value(state).unwrap(),
            actions: Vec::from_iter((0..count).map(|own| Action(to_raw_value(&own).unwrap()))),
            result: is_won.then_some(Outcome::Won),
            score: None,
            samples: Map::new(),
            view: Vec::new(),
        }
    }
}

impl<F: FnMut(&[u64]) -> (Vec<Vec<u64>>, bool)> TurnBased for Rules<F> {
    type Error = &'static str;

    fn start(&mut self) -> Result<Turn, Self::Error> {
        Ok(self.turn(&self.0.clone()))
    }

    fn act(&mut self, moves: &[(&RawValue, &Action)]) -> Result<Vec<Turn>, Self::Error> {
        let after = |(state, action): &(&RawValue, &Action)| {
            let state: Vec<u64> = serde_json::from_str(state.get()).unwrap();
            let next = self.1(&state).0.remove(action.to_string().parse().unwrap());
            self.turn(&next)
        };
        Ok(moves.iter().map(after).collect())
    }

    fn not_deterministic(&mut self) -> Self::Error {
        "not deterministic"
    }
}

#[test]
fn verdicts_on_random_graphs_are_those_of_a_plain_search() {
    let mut verdicts = Vec::new();
    for seed in 0..200 {
        let mut random = Random::new(seed, 0);
        let mut below = |count| random.below(count).unwrap();
        let edges =
            Vec::from_iter((0..300).map(|_| Vec::from_iter((0..below(4)).map(|_| below(300)))));
        let rules = |state: &[u64]| {
            let next = edges[state[0] as usize].iter().map(|own| vec![*own as u64]);
            (next.collect(), state[0] == 1)
        };
        let (mut seen, mut layer, mut distance) = (HashSet::from([0]), vec![0], 0);
        while !layer.is_empty() && !layer.contains(&1) {
            layer = Vec::from_iter(layer.iter().flat_map(|own| &edges[*own]).copied());
            layer.retain(|own| seen.insert(*own));
            distance += 1;
        }
        let proof = prove(&mut Rules(vec![0], rules), 300).unwrap();
        if layer.is_empty() {
            assert_eq!(
                (proof.verdict, proof.states),
                (Solvability::Unsolvable, seen.len())
            );
        } else {
            assert_eq!(
                (proof.verdict, proof.actions.len()),
                (Solvability::Solved, distance)
            );
        }
        // Walks and scores change the order alone.
        let mixed = search(&mut Rules(vec![0], rules), 300, 0, seed as u32).unwrap();
        assert_eq!(mixed.verdict, proof.verdict);
        verdicts.push(proof.verdict);
    }
    assert!(verdicts.contains(&Solvability::Solved) && verdicts.contains(&Solvability::Unsolvable));
}

#[test]
fn an_endless_game_is_undecided() {
    let proof = prove(
        &mut Rules(vec![0], |own: &[u64]| (vec![vec![own[0] + 1]], false)),
        50,
    )
    .unwrap();
    assert_eq!(
        (proof.verdict, proof.actions),
        (Solvability::Undecided, Vec::new())
    );
}

#[test]
fn a_win_that_does_not_replay_is_an_error() {
    let mut calls = 0;
    let rules = |state: &[u64]| {
        calls += 1;
        (vec![vec![1]], state[0] == 1 && calls < 4)
    };
    assert_eq!(
        prove(&mut Rules(vec![0], rules), 50),
        Err("not deterministic")
    );
}

#[test]
fn the_searching_bot_survives_a_long_game_of_chance_that_the_random_one_does_not() {
    // Each of 60 turns has three doors, and one in four of all doors is deadly.
    let rules = |state: &[u64]| {
        let mut dice = Random::new(state[1], state[0]);
        let doors = [(); 3].map(|()| vec![state[0] + 1, dice.below(1 << 30).unwrap() as u64]);
        let is_alive = state[0] == 0 || !state[1].is_multiple_of(4);
        (
            if is_alive { doors.to_vec() } else { Vec::new() },
            state[0] == 60,
        )
    };
    let mut wins = [0, 0];
    for seed in 0..20 {
        let mut game = Rules(vec![0, seed.into()], rules);
        let searching = play_by_search(&mut game, seed, 2000).unwrap();
        assert!(!searching.is_won || searching.steps == 60);
        wins[0] += usize::from(play_at_random(&mut game, seed).unwrap().is_won);
        wins[1] += usize::from(searching.is_won);
    }
    assert!(wins[0] == 0 && wins[1] >= 18, "{wins:?}");
}

#[test]
fn states_are_one_position_if_they_are_equal_json() {
    let hash = |text: &str| hash_json(serde_json::from_str(text).unwrap());
    assert_eq!(
        hash(r#"{"a":[1,{"b":"}\"","c":null}],"d":2}"#),
        hash(r#"{ "d": 2, "a": [1, {"c": null, "b": "}\""}] }"#)
    );
    let different = [
        "[1,2]",
        "[2,1]",
        "[[1],2]",
        "[1,[2]]",
        "[12]",
        "[]",
        "{}",
        "[[]]",
        r#""1""#,
        "1",
        r#"["a","b"]"#,
        r#"{"a":"b"}"#,
        r#"{"b":"a"}"#,
        r#"{"a":1,"b":2}"#,
        r#"{"a":2,"b":1}"#,
        r#""\\""#,
        "36893488147419103232",
        "36893488147419103233",
    ];
    assert_eq!(HashSet::from(different.map(hash)).len(), different.len());
}
