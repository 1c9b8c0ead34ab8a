//! The two bots that play any turn-based game.

use std::collections::HashMap;
use std::rc::Rc;

use playbench_sim::Random;
use serde_json::{Map, Value as Json};

use super::search::{Solvability, search};
use super::{Turn, TurnBased, hash_json};

/// A bot that has taken so many random actions gives up.
const MAX_RANDOM_STEPS: usize = 1000;
/// The searching bot looks breadth first at one in so many of its positions.
const BREADTH_FIRST_SHARE: usize = 4;
/// The stream of [`Random`] that chooses actions.
const STREAM: u64 = 2;

/// How a bot's play has gone.
#[derive(Default)]
pub(crate) struct Played {
    pub(crate) is_won: bool,
    /// How many actions it took.
    pub(crate) steps: usize,
    /// The last value that the game gave of each of its samples.
    pub(crate) samples: Map<String, Json>,
}

/// Takes any action on offer, each as likely.
pub(crate) fn play_at_random<G: TurnBased>(game: &mut G, seed: u32) -> Result<Played, G::Error> {
    let start = game.start()?;
    play_on(game, vec![start], seed)
}

/// Searches `states` positions, and plays the win that it finds. With none it goes to the most promising, and on at random.
pub(crate) fn play_by_search<G: TurnBased>(
    game: &mut G,
    seed: u32,
    states: usize,
) -> Result<Played, G::Error> {
    let found = search(game, states, states / BREADTH_FIRST_SHARE, seed)?;
    let turns = game.replay(&found.actions)?;
    let is_won = turns.last().is_some_and(Turn::is_won);
    if turns.len() <= found.actions.len() || is_won != (found.verdict == Solvability::Solved) {
        return Err(game.not_deterministic());
    }
    play_on(game, turns, seed)
}

/// Plays at random from the last of `turns`.
fn play_on<G: TurnBased>(game: &mut G, turns: Vec<Turn>, seed: u32) -> Result<Played, G::Error> {
    let mut played = Played::default();
    for turn in &turns {
        played.samples.extend(turn.samples.clone());
    }
    played.steps = turns.len().saturating_sub(1);
    let Some(mut turn) = turns.into_iter().last().map(Rc::new) else {
        return Ok(played);
    };
    let mut random = Random::new(seed.into(), STREAM);
    // A random walk comes back to the same positions, and the game need not be asked again.
    let mut known = HashMap::<(u128, usize), Rc<Turn>>::new();
    for _ in 0..MAX_RANDOM_STEPS {
        let Some(choice) = random.below(turn.actions.len()) else {
            break;
        };
        let action = &turn.actions[choice];
        let key = (hash_json(&turn.state), choice);
        turn = match known.get(&key) {
            Some(next) => next.clone(),
            None => Rc::new(game.after(&turn, action)?),
        };
        known.insert(key, turn.clone());
        played.samples.extend(turn.samples.clone());
        played.steps += 1;
    }
    played.is_won = turn.is_won();
    Ok(played)
}
