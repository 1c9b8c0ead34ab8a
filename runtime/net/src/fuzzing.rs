//! The fuzzer's way in: any bytes as messages to a lobby or to a player, with no network.

use std::time::Duration;

use playbench_sim::{Game, Seat};

use crate::lobby::rooms::Rooms;
use crate::message::Message;
use crate::netcode::Content;
use crate::online_match::Match;
use crate::{MatchRequest, Name, Netcode};

const VISITORS: u8 = 3;
const PAUSE: Duration = Duration::from_millis(100);
/// The two sides have shaken hands by then.
const OPENING_TICKS: usize = 14;

/// What visitors say to a lobby, each in turn.
pub fn from_visitors() -> Vec<Vec<u8>> {
    let name = || "a".parse::<Name>().expect("it is a name");
    let enter = (0..VISITORS).map(|_| Message::Enter {
        game: name(),
        nickname: name(),
    });
    let wishes = [
        MatchRequest::Create(name()),
        MatchRequest::Join(name()),
        MatchRequest::Meet(name()),
        MatchRequest::Quick,
        MatchRequest::Quick,
    ];
    let rest = wishes
        .map(Some)
        .map(Message::MatchRequest)
        .into_iter()
        .chain([Message::MatchRequest(None), Message::Beat]);
    enter
        .chain(rest)
        .map(|message| message.to_bytes())
        .collect()
}

pub fn at_lobby<'a>(messages: impl Iterator<Item = &'a [u8]>) {
    let (mut rooms, mut now) = (Rooms::new(1), Duration::ZERO);
    for (visitor, bytes) in (0..VISITORS).cycle().zip(messages) {
        let id = [visitor; 32];
        if !rooms.has(&id) {
            rooms.admit(id, now);
        }
        Message::from_bytes(bytes)
            .into_iter()
            .for_each(|message| rooms.receive(id, message, now));
        now += PAUSE;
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
    let tick = |_| {
        first.tick(content, &[]);
        first
            .take_outbox()
            .into_iter()
            .for_each(|message| second.receive(content, message));
        second.tick(content, &[]);
        let sent = second.take_outbox();
        sent.iter()
            .for_each(|message| first.receive(content, message.clone()));
        sent
    };
    let sent = (0..ticks).map(tick).collect();
    (first, sent)
}

/// What an honest opponent says in the `ticks` after the opening.
pub fn from_player<N: Netcode>(content: &Content<N>, ticks: usize) -> Vec<Vec<u8>> {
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
pub fn at_player<'a, N: Netcode>(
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
    drop(Game::full_report(&player.state(content), content));
}
