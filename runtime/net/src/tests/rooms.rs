//! The lobby's rooms, and what a player makes of its messages.

use std::time::Duration;

use super::name;
use crate::lobby::rooms::{COUNTDOWN, MAX_ROOMS, Rooms, SILENCE};
use crate::message::{Message, PlayerId, Start};
use crate::visit::Standing;
use crate::{MatchRequest, Name, OnlineStatus, RoomError};

const STEP: Duration = Duration::from_millis(50);

struct Player {
    standing: Standing,
    heard: Vec<Message>,
    starts: Vec<(Duration, Start)>,
    is_alive: bool,
}

struct Hall {
    rooms: Rooms,
    players: Vec<Player>,
    now: Duration,
}

fn id(number: usize) -> PlayerId {
    let mut id = [0; 32];
    id[..8].copy_from_slice(&(number as u64).to_le_bytes());
    id
}

impl Hall {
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
        self.players.push(Player {
            standing: Standing::default(),
            heard: Vec::new(),
            starts: Vec::new(),
            is_alive: true,
        });
        self.rooms.admit(id(number), self.now);
        self.say(
            number,
            Message::Enter {
                game: name(game),
                nickname: name(&format!("p{number}")),
            },
        )
        .say(number, Message::MatchRequest(request))
    }

    fn say(&mut self, number: usize, message: Message) -> &mut Self {
        self.rooms.receive(id(number), message, self.now);
        self
    }

    fn wait(&mut self, time: Duration) -> &mut Self {
        for _ in 0..time.as_millis() / STEP.as_millis() {
            self.now += STEP;
            for number in (0..self.players.len()).filter(|number| self.players[*number].is_alive) {
                self.rooms.receive(id(number), Message::Beat, self.now);
            }
            self.rooms.tick(self.now);
            for (to, message) in self.rooms.take_outbox() {
                let player = &mut self.players[usize::from_le_bytes(to[..8].try_into().unwrap())];
                player.heard.push(message.clone());
                player.starts.extend(
                    player
                        .standing
                        .receive(message)
                        .unwrap()
                        .map(|start| (self.now, start)),
                );
            }
        }
        self
    }

    fn opponent_of(&self, number: usize) -> Option<&str> {
        Some(self.players[number].starts.first()?.1.opponent.as_str())
    }

    /// The rooms that a player is shown, each with whether it is full, and their last refusal.
    fn view_of(&self, number: usize) -> (Vec<(&str, bool)>, Option<RoomError>) {
        let OnlineStatus::Browsing { rooms, refusal } = &self.players[number].standing.status
        else {
            panic!("{:?}", self.players[number].standing)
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
    let mut hall = Hall::new();
    hall.enter("duel", Some(MatchRequest::Create(name("Den"))))
        .wait(SILENCE * 2);
    let filled = hall.now;
    hall.enter("duel", Some(MatchRequest::Join(name("den"))))
        .wait(SILENCE);
    let [[(when, first)], [(_, second)]] =
        [0, 1].map(|number| <[_; 1]>::try_from(hall.players[number].starts.clone()).unwrap());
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
    let heard = &hall.players[0].heard;
    let (starts, others): (Vec<_>, Vec<_>) = heard
        .iter()
        .cloned()
        .partition(|message| matches!(message, Message::Start(_)));
    for order in [
        others.clone(),
        [others, starts.clone()].concat(),
        [starts.clone(), starts, heard.clone()].concat(),
    ] {
        let mut standing = Standing::default();
        assert_eq!(
            Vec::from_iter(
                order
                    .into_iter()
                    .filter_map(|message| standing.receive(message).unwrap())
            ),
            std::slice::from_ref(&first)
        );
        assert_eq!(standing.status, OnlineStatus::Meeting(name("p1")));
    }
}

#[test]
fn a_third_player_is_told_that_the_room_is_full_and_never_learns_an_address() {
    let (mut hall, den) = (Hall::new(), || name("den"));
    hall.enter("duel", None)
        .enter("duel", Some(MatchRequest::Meet(den())))
        .wait(COUNTDOWN);
    assert_eq!(hall.view_of(0), (vec![("den", false)], None));
    hall.enter("duel", Some(MatchRequest::Meet(den())))
        .enter("duel", Some(MatchRequest::Meet(den())))
        .wait(SILENCE);
    assert_eq!(
        hall.view_of(3),
        (vec![("den", true)], Some(RoomError::RoomFull(den())))
    );
    assert_eq!(
        hall.say(0, Message::MatchRequest(Some(MatchRequest::Create(den()))))
            .wait(STEP)
            .view_of(0)
            .1,
        Some(RoomError::NameTaken(den()))
    );
    assert_eq!(
        hall.enter("fruit", Some(MatchRequest::Join(den())))
            .wait(STEP)
            .view_of(4),
        (vec![], Some(RoomError::NoSuchRoom(den())))
    );
    assert_eq!([0, 3, 4].map(|number| hall.opponent_of(number)), [None; 3]);

    // One has gone, and the other is still in that match.
    hall.rooms.dismiss(&id(1));
    assert_eq!(hall.wait(COUNTDOWN).view_of(0).0, [("den", true)]);
    hall.rooms.dismiss(&id(2));
    assert_eq!(hall.wait(COUNTDOWN).view_of(0).0, []);
}

#[test]
fn stale_tickets_and_rooms_expire_and_nobody_is_started_against_one() {
    let mut hall = Hall::new();
    hall.enter("duel", Some(MatchRequest::Quick))
        .enter("duel", Some(MatchRequest::Create(name("den"))))
        .enter("duel", None)
        .wait(COUNTDOWN);
    (hall.players[0].is_alive, hall.players[1].is_alive) = (false, false);
    hall.wait(STEP)
        .enter("duel", Some(MatchRequest::Quick))
        .enter("fruit", Some(MatchRequest::Quick))
        .enter("duel", Some(MatchRequest::Quick))
        .wait(SILENCE / 2);
    assert_eq!((hall.opponent_of(3), hall.view_of(2).0.len()), (None, 1));
    hall.wait(SILENCE);
    assert_eq!(
        [3, 4, 5].map(|number| hall.opponent_of(number)),
        [Some("p5"), None, Some("p3")]
    );
    assert!(hall.view_of(2).0.is_empty() && !hall.rooms.has(&id(0)));
}

#[test]
fn one_who_withdraws_in_time_leaves_the_other_waiting() {
    let mut hall = Hall::new();
    hall.enter("duel", Some(MatchRequest::Quick))
        .enter("duel", Some(MatchRequest::Quick))
        .wait(COUNTDOWN / 2)
        .say(0, Message::MatchRequest(None))
        .wait(SILENCE);
    assert_eq!(
        hall.players[1].standing.status,
        OnlineStatus::Waiting {
            room: None,
            opponent: None
        }
    );
    assert_eq!(hall.view_of(0), (vec![], None));
}

#[test]
fn rooms_and_names_are_limited_and_a_message_out_of_turn_drops_its_sender() {
    let mut hall = Hall::new();
    (0..=MAX_ROOMS).for_each(|number| {
        _ = hall.enter(
            "duel",
            Some(MatchRequest::Create(name(&number.to_string()))),
        );
    });
    assert_eq!(
        hall.wait(STEP).view_of(MAX_ROOMS).1,
        Some(RoomError::TooManyRooms)
    );
    assert_eq!(hall.view_of(MAX_ROOMS).0.len(), 50);
    hall.say(0, Message::Leave).say(
        1,
        Message::Enter {
            game: name("duel"),
            nickname: name("again"),
        },
    );
    assert_eq!(
        [0, 1, 2].map(|number| hall.rooms.has(&id(number))),
        [false, false, true]
    );
    for bad in [
        "",
        " ",
        "a\nb",
        "a\u{202e}b",
        &"가".repeat(Name::LONGEST + 1),
    ] {
        assert!(
            bad.parse::<Name>().is_err()
                && postcard::from_bytes::<Name>(&postcard::to_stdvec(bad).unwrap()).is_err()
        );
    }
}
