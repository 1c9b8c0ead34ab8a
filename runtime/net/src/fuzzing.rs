//! The fuzzer's way in: any bytes as messages to a lobby or to a player, with no network.

use std::time::Duration;

use playbench_games::Game;

use crate::contest::{Contest, Played};
use crate::lobby::rooms::Rooms;
use crate::message::Message;
use crate::{Name, Seat, Versus, Wish};

const VISITORS: u8 = 3;
const PAUSE: Duration = Duration::from_millis(100);
/// A duel's two sides have shaken hands by then.
const OPENING_TICKS: usize = 14;

/// What visitors say to a lobby, each in turn.
pub fn from_visitors() -> Vec<Vec<u8>> {
    let name = || "a".parse::<Name>().expect("it is a name");
    let enter = (0..VISITORS).map(|_| Message::Enter {
        game: name(),
        nickname: name(),
    });
    let wishes = [
        Wish::Create(name()),
        Wish::Join(name()),
        Wish::Meet(name()),
        Wish::Quick,
        Wish::Quick,
    ];
    let rest = wishes
        .map(Some)
        .map(Message::Wish)
        .into_iter()
        .chain([Message::Wish(None), Message::Beat]);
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
            .for_each(|message| rooms.hear(id, message, now));
        now += PAUSE;
        rooms.tick(now);
        for (_, answer) in rooms.take_outbox() {
            assert_eq!(Message::from_bytes(&answer.to_bytes()), Ok(answer));
        }
    }
}

/// Two bots in a match. Returns what the second has sent on each tick, too.
fn play<G: Played>(content: &G::Content, ticks: usize) -> (Contest<G>, Vec<Vec<Message>>) {
    let [mut first, mut second] =
        [Seat::One, Seat::Two].map(|seat| Contest::<G>::begin(content, 1, seat, true));
    let tick = |_| {
        first.tick(content, &[]);
        first
            .take_outbox()
            .into_iter()
            .for_each(|message| second.hear(content, message));
        second.tick(content, &[]);
        let sent = second.take_outbox();
        sent.iter()
            .for_each(|message| first.hear(content, message.clone()));
        sent
    };
    let sent = (0..ticks).map(tick).collect();
    (first, sent)
}

/// What an honest opponent says in the `ticks` after the opening.
pub fn from_player<G: Versus>(content: &G::Content, ticks: usize) -> Vec<Vec<u8>> {
    let (_, sent) = play::<G>(content, OPENING_TICKS + ticks);
    sent[OPENING_TICKS..]
        .iter()
        .flatten()
        .map(Message::to_bytes)
        .collect()
}

/// After an honest opening, the opponent says these, one on each tick.
pub fn at_player<'a, G: Versus>(content: &G::Content, messages: impl Iterator<Item = &'a [u8]>) {
    let (mut player, sent) = play::<G>(content, OPENING_TICKS);
    // ggrs ignores a packet that lacks the number which its sender drew at random.
    let magic = sent.iter().flatten().find_map(|message| match message {
        Message::Rollback(packet) => Some(packet.magic),
        _ => None,
    });
    for mut message in messages.flat_map(Message::from_bytes) {
        if let (Message::Rollback(packet), Some(magic)) = (&mut message, magic) {
            packet.magic = magic;
        }
        player.hear(content, message);
        player.tick(content, &[]);
    }
    drop(Game::full_report(&player.state(content), content));
}
