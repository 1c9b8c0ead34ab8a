//! Entry points for fuzzing: any bytes as messages to a lobby or to a player, with no network.

use std::time::Duration;

use playbench_sim::{Game, Seat};

use crate::lobby::rooms::Rooms;
use crate::message::Message;
use crate::netcode::Content;
use crate::online_match::Match;
use crate::{MatchRequest, Name, Netcode};

const CLIENTS: u8 = 3;
const MESSAGE_INTERVAL: Duration = Duration::from_millis(100);
/// The two sides have shaken hands by then.
const OPENING_TICKS: usize = 14;

/// A seed corpus: what clients send to a lobby, each in turn.
pub fn lobby_corpus() -> Vec<Vec<u8>> {
    let name = || "a".parse::<Name>().expect("it is a name");
    let enter = (0..CLIENTS).map(|_| Message::Enter {
        game: name(),
        nickname: name(),
    });
    let requests = [
        MatchRequest::Create(name()),
        MatchRequest::Join(name()),
        MatchRequest::JoinOrCreate(name()),
        MatchRequest::Quick,
        MatchRequest::Quick,
    ];
    let rest = requests
        .map(Some)
        .map(Message::MatchRequest)
        .into_iter()
        .chain([Message::MatchRequest(None), Message::Heartbeat]);
    enter
        .chain(rest)
        .map(|message| message.to_bytes())
        .collect()
}

/// Gives a lobby these messages, from three clients in turn. Panics if a reply does not parse back.
pub fn fuzz_lobby<'a>(messages: impl Iterator<Item = &'a [u8]>) {
    let mut rooms = Rooms::new(1);
    let mut now = Duration::ZERO;
    for (client, bytes) in (0..CLIENTS).cycle().zip(messages) {
        let id = [client; 32];
        if !rooms.has(&id) {
            rooms.add_player(id, now);
        }
        if let Ok(message) = Message::from_bytes(bytes) {
            rooms.receive(id, message, now);
        }
        now += MESSAGE_INTERVAL;
        rooms.tick(now);
        for (_, answer) in rooms.take_outbox() {
            assert_eq!(Message::from_bytes(&answer.to_bytes()), Ok(answer));
        }
    }
}

/// Two bots in a match. Returns what the second has sent on each tick, too.
fn play<N: Netcode>(content: &Content<N>, ticks: usize) -> (Match<N>, Vec<Vec<Message>>) {
    let [mut first, mut second] =
        [Seat::One, Seat::Two].map(|seat| Match::<N>::begin(content, 1, seat, true));
    let mut all_sent = Vec::new();
    for _ in 0..ticks {
        first.tick(content, &[]);
        for message in first.take_outbox() {
            second.receive(content, message);
        }
        second.tick(content, &[]);
        let sent = second.take_outbox();
        for message in &sent {
            first.receive(content, message.clone());
        }
        all_sent.push(sent);
    }
    (first, all_sent)
}

/// A seed corpus: what an honest opponent sends in the `ticks` after the opening.
pub fn match_corpus<N: Netcode>(content: &Content<N>, ticks: usize) -> Vec<Vec<u8>> {
    let (_, sent) = play::<N>(content, OPENING_TICKS + ticks);
    sent[OPENING_TICKS..]
        .iter()
        .flatten()
        .map(Message::to_bytes)
        .collect()
}

/// After an honest opening, the opponent says these, one on each tick.
///
/// `adapt` is given each that parses, and the opening. It lets a message past a check that no fuzzer could guess.
pub fn fuzz_match<'a, N: Netcode>(
    content: &Content<N>,
    messages: impl Iterator<Item = &'a [u8]>,
    adapt: impl Fn(&mut N::Message, &[N::Message]),
) {
    let (mut player, sent) = play::<N>(content, OPENING_TICKS);
    let opening = Vec::from_iter(sent.iter().flatten().flat_map(Message::to_game::<N>));
    for mut message in messages.flat_map(Message::from_bytes) {
        if let Ok(mut own) = message.to_game::<N>() {
            adapt(&mut own, &opening);
            message = Message::of_game::<N>(&own);
        }
        player.receive(content, message);
        player.tick(content, &[]);
    }
    // Whatever state they have led to must still be printable.
    player.state(content).full_report(content);
}
