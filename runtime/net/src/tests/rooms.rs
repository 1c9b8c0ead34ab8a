//! The lobby's rooms, and what a player makes of its messages.

use std::time::Duration;

use super::name;
use crate::client::LobbyView;
use crate::lobby::rooms::{CLIENT_TIMEOUT, COUNTDOWN, MAX_ROOMS, Rooms};
use crate::message::{MatchStart, Message, PlayerId};
use crate::{MatchRequest, Name, OnlineStatus, RoomError};

const STEP: Duration = Duration::from_millis(50);

struct TestPlayer {
    view: LobbyView,
    received: Vec<Message>,
    starts: Vec<(Duration, MatchStart)>,
    is_alive: bool,
}

struct TestLobby {
    rooms: Rooms,
    players: Vec<TestPlayer>,
    now: Duration,
}

fn id(number: usize) -> PlayerId {
    let mut id = [0; 32];
    id[..8].copy_from_slice(&(number as u64).to_le_bytes());
    id
}

impl TestLobby {
    fn new() -> Self {
        Self {
            rooms: Rooms::new(1),
            players: Vec::new(),
            now: Duration::ZERO,
        }
    }

    /// Another player enters. They are called `p0`, `p1` and so on.
    fn enter(&mut self, game: &str, request: Option<MatchRequest>) -> &mut Self {
        let number = self.players.len();
        self.players.push(TestPlayer {
            view: LobbyView::default(),
            received: Vec::new(),
            starts: Vec::new(),
            is_alive: true,
        });
        self.rooms.add_player(id(number), self.now);
        self.send(
            number,
            Message::Enter {
                game: name(game),
                nickname: name(&format!("p{number}")),
            },
        )
        .send(number, Message::MatchRequest(request))
    }

    fn send(&mut self, number: usize, message: Message) -> &mut Self {
        self.rooms.receive(id(number), message, self.now);
        self
    }

    fn wait(&mut self, time: Duration) -> &mut Self {
        for _ in 0..time.as_millis() / STEP.as_millis() {
            self.now += STEP;
            for number in (0..self.players.len()).filter(|number| self.players[*number].is_alive) {
                self.rooms.receive(id(number), Message::Heartbeat, self.now);
            }
            self.rooms.tick(self.now);
            for (to, message) in self.rooms.take_outbox() {
                let player = &mut self.players[usize::from_le_bytes(to[..8].try_into().unwrap())];
                player.received.push(message.clone());
                if let Some(start) = player.view.receive(message).unwrap() {
                    player.starts.push((self.now, start));
                }
            }
        }
        self
    }

    fn opponent_of(&self, number: usize) -> Option<&str> {
        Some(self.players[number].starts.first()?.1.opponent.as_str())
    }

    /// The rooms that a player is shown, each with whether it is full, and their last refusal.
    fn view_of(&self, number: usize) -> (Vec<(&str, bool)>, Option<RoomError>) {
        let OnlineStatus::Browsing { rooms, refusal } = &self.players[number].view.status else {
            panic!("{:?}", self.players[number].view)
        };
        (
            rooms
                .iter()
                .map(|room| (room.name.as_str(), room.is_full))
                .collect(),
            refusal.clone(),
        )
    }
}

#[test]
fn a_match_starts_half_a_second_after_the_room_fills_and_only_once() {
    let mut lobby = TestLobby::new();
    lobby
        .enter("duel", Some(MatchRequest::Create(name("Den"))))
        .wait(CLIENT_TIMEOUT * 2);
    let filled = lobby.now;
    lobby
        .enter("duel", Some(MatchRequest::Join(name("den"))))
        .wait(CLIENT_TIMEOUT);
    let [[(when, first)], [(_, second)]] =
        [0, 1].map(|number| <[_; 1]>::try_from(lobby.players[number].starts.clone()).unwrap());
    assert_eq!(
        (
            when - filled,
            first.has_first_seat,
            second.has_first_seat,
            first.seed
        ),
        (COUNTDOWN, true, false, second.seed)
    );
    assert_eq!((first.peer, second.peer), (id(1), id(0)));

    // The start message may be missed, come last or come twice, and the room's state may say the same.
    let received = &lobby.players[0].received;
    let (starts, others): (Vec<_>, Vec<_>) = received
        .iter()
        .cloned()
        .partition(|message| matches!(message, Message::Start(_)));
    for order in [
        others.clone(),
        [others, starts.clone()].concat(),
        [starts.clone(), starts, received.clone()].concat(),
    ] {
        let mut view = LobbyView::default();
        assert_eq!(
            Vec::from_iter(
                order
                    .into_iter()
                    .filter_map(|message| view.receive(message).unwrap())
            ),
            std::slice::from_ref(&first)
        );
        assert_eq!(view.status, OnlineStatus::ConnectingToPeer(name("p1")));
    }
}

#[test]
fn a_third_player_is_told_that_the_room_is_full_and_never_learns_an_address() {
    let mut lobby = TestLobby::new();
    let den = || name("den");
    lobby
        .enter("duel", None)
        .enter("duel", Some(MatchRequest::JoinOrCreate(den())))
        .wait(COUNTDOWN);
    assert_eq!(lobby.view_of(0), (vec![("den", false)], None));
    lobby
        .enter("duel", Some(MatchRequest::JoinOrCreate(den())))
        .enter("duel", Some(MatchRequest::JoinOrCreate(den())))
        .wait(CLIENT_TIMEOUT);
    assert_eq!(
        lobby.view_of(3),
        (vec![("den", true)], Some(RoomError::RoomFull(den())))
    );
    assert_eq!(
        lobby
            .send(0, Message::MatchRequest(Some(MatchRequest::Create(den()))))
            .wait(STEP)
            .view_of(0)
            .1,
        Some(RoomError::NameTaken(den()))
    );
    assert_eq!(
        lobby
            .enter("fruit", Some(MatchRequest::Join(den())))
            .wait(STEP)
            .view_of(4),
        (vec![], Some(RoomError::NoSuchRoom(den())))
    );
    assert_eq!([0, 3, 4].map(|number| lobby.opponent_of(number)), [None; 3]);

    // One has gone, and the other is still in that match.
    lobby.rooms.remove_player(&id(1));
    assert_eq!(lobby.wait(COUNTDOWN).view_of(0).0, [("den", true)]);
    lobby.rooms.remove_player(&id(2));
    assert_eq!(lobby.wait(COUNTDOWN).view_of(0).0, []);
}

#[test]
fn stale_tickets_and_rooms_expire_and_nobody_is_started_against_one() {
    let mut lobby = TestLobby::new();
    lobby
        .enter("duel", Some(MatchRequest::Quick))
        .enter("duel", Some(MatchRequest::Create(name("den"))))
        .enter("duel", None)
        .wait(COUNTDOWN);
    lobby.players[0].is_alive = false;
    lobby.players[1].is_alive = false;
    lobby
        .wait(STEP)
        .enter("duel", Some(MatchRequest::Quick))
        .enter("fruit", Some(MatchRequest::Quick))
        .enter("duel", Some(MatchRequest::Quick))
        .wait(CLIENT_TIMEOUT / 2);
    assert_eq!((lobby.opponent_of(3), lobby.view_of(2).0.len()), (None, 1));
    lobby.wait(CLIENT_TIMEOUT);
    assert_eq!(
        [3, 4, 5].map(|number| lobby.opponent_of(number)),
        [Some("p5"), None, Some("p3")]
    );
    assert!(lobby.view_of(2).0.is_empty() && !lobby.rooms.has(&id(0)));
}

#[test]
fn one_who_withdraws_in_time_leaves_the_other_waiting() {
    let mut lobby = TestLobby::new();
    lobby
        .enter("duel", Some(MatchRequest::Quick))
        .enter("duel", Some(MatchRequest::Quick))
        .wait(COUNTDOWN / 2)
        .send(0, Message::MatchRequest(None))
        .wait(CLIENT_TIMEOUT);
    assert_eq!(
        lobby.players[1].view.status,
        OnlineStatus::Waiting {
            room: None,
            opponent: None
        }
    );
    assert_eq!(lobby.view_of(0), (vec![], None));
}

#[test]
fn rooms_and_names_are_limited_and_a_message_out_of_turn_drops_its_sender() {
    let mut lobby = TestLobby::new();
    for number in 0..=MAX_ROOMS {
        lobby.enter(
            "duel",
            Some(MatchRequest::Create(name(&number.to_string()))),
        );
    }
    assert_eq!(
        lobby.wait(STEP).view_of(MAX_ROOMS).1,
        Some(RoomError::TooManyRooms)
    );
    assert_eq!(lobby.view_of(MAX_ROOMS).0.len(), 50);
    lobby.send(0, Message::Leave).send(
        1,
        Message::Enter {
            game: name("duel"),
            nickname: name("again"),
        },
    );
    assert_eq!(
        [0, 1, 2].map(|number| lobby.rooms.has(&id(number))),
        [false, false, true]
    );
    for bad in [
        "",
        " ",
        "a\nb",
        "a\u{202e}b",
        &"가".repeat(Name::MAX_LENGTH + 1),
    ] {
        assert!(
            bad.parse::<Name>().is_err()
                && postcard::from_bytes::<Name>(&postcard::to_stdvec(bad).unwrap()).is_err()
        );
    }
}
