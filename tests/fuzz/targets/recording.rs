//! A recording: read, and played for a moment, its inputs and its saved progress included.

use std::sync::LazyLock;

use playbench_2048::rules::Twenty48;
use playbench_defense::rules::Defense;
use playbench_duel::rules::Duel;
use playbench_fruit::rules::FruitMerge;
use playbench_sim::{Game, Recording, Session};
use playbench_sokoban::rules::Sokoban;
use serde_json::Value as Json;

use super::{PROJECT, Target, fixture};

pub(crate) const TARGET: Target = Target {
    name: "recording",
    run,
    seeds,
};

/// Enough for every input of a seed to be given.
const TICKS: usize = 40;

/// The recordings of the fixture, without blanks and long waits, each with its game's saved progress.
fn seeds() -> Vec<Vec<u8>> {
    let read =
        |name: String| serde_json::from_slice::<Json>(&std::fs::read(fixture(&name)).ok()?).ok();
    let seed = |game: &str| {
        let mut recording = read(format!("recordings/{game}.json"))?;
        recording["progress"] =
            read(format!("saves/{game}.json")).unwrap_or_default()["progress"].take();
        let inputs = recording["inputs"].as_array_mut()?;
        inputs.truncate(TICKS / 2);
        let is_wait = |input: &&mut Json| {
            input
                .as_str()
                .is_some_and(|input| input.starts_with("step"))
        };
        for wait in inputs.iter_mut().filter(is_wait) {
            *wait = "step 2".into();
        }
        Some(recording.to_string().into_bytes())
    };
    PROJECT.games().filter_map(|game| seed(game.name)).collect()
}

type Player = Box<dyn Fn(&Recording) + Send + Sync>;

fn player<G: Game>() -> Player {
    let (name, content) = (
        G::definition().name,
        G::load(&PROJECT).expect("the fixture loads"),
    );
    Box::new(move |recording| {
        if recording.game == name
            && let Ok(mut session) = Session::<G>::replay(&content, recording)
        {
            for _ in 0..TICKS {
                session.tick(&content);
            }
            drop(session.state().full_report(&content));
            drop(recording.difference(&session.endings(), &session.state().outcome(&content)));
        }
    })
}

fn run(bytes: &[u8]) {
    static PLAYERS: LazyLock<[Player; 5]> = LazyLock::new(|| {
        [
            player::<Sokoban>(),
            player::<Twenty48>(),
            player::<Defense>(),
            player::<Duel>(),
            player::<FruitMerge>(),
        ]
    });
    if let Ok(recording) = Recording::from_bytes(bytes) {
        assert_eq!(
            Recording::from_bytes(&recording.to_bytes()).as_ref(),
            Ok(&recording)
        );
        drop(recording.outcome_in_words());
        for play in PLAYERS.iter() {
            play(&recording);
        }
    }
}
