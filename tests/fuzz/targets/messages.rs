//! Network messages, at the lobby and at a player in the middle of a match. The first byte says which.

use std::sync::LazyLock;

use playbench_duel::netcode::Rollback;
use playbench_duel::rules::Duel;
use playbench_fruit::netcode::StateSync;
use playbench_fruit::rules::FruitMerge;
use playbench_net::fuzzing::{fuzz_lobby, fuzz_match, lobby_corpus, match_corpus};
use playbench_sim::Game;

use super::{PROJECT, Target};

pub(crate) const TARGET: Target = Target {
    name: "messages",
    run,
    seeds,
};

static DUEL: LazyLock<playbench_duel::rules::Content> =
    LazyLock::new(|| Duel::load(&PROJECT).expect("the fixture loads"));
static FRUIT: LazyLock<playbench_fruit::rules::Content> =
    LazyLock::new(|| FruitMerge::load(&PROJECT).expect("the fixture loads"));

/// Each message follows a byte that gives its length.
fn seeds() -> Vec<Vec<u8>> {
    let traffic = [
        lobby_corpus(),
        match_corpus::<Rollback>(&DUEL, 20),
        match_corpus::<StateSync>(&FRUIT, 150),
    ];
    let seed = |(listener, messages): (u8, Vec<Vec<u8>>)| {
        let framed = messages.into_iter().filter_map(|message| {
            Some([vec![u8::try_from(message.len()).ok()?], message].concat())
        });
        [listener].into_iter().chain(framed.flatten()).collect()
    };
    (0..).zip(traffic).map(seed).collect()
}

fn run(bytes: &[u8]) {
    let Some((listener, mut rest)) = bytes.split_first() else {
        return;
    };
    let messages = std::iter::from_fn(|| {
        let length = usize::from(*rest.split_off_first()?);
        rest.split_off(..length.min(rest.len()))
    });
    match listener % 3 {
        0 => fuzz_lobby(messages),
        1 => fuzz_match::<Rollback>(&DUEL, messages, |packet, opening| {
            packet.magic = opening[0].magic;
        }),
        _ => fuzz_match::<StateSync>(&FRUIT, messages, |_, _| ()),
    }
}
