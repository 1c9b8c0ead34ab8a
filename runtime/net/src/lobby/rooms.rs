//! Who is in the lobby, in which room, and when their match starts. Times count from the lobby's opening.

use std::collections::BTreeMap;
use std::time::Duration;

use playbench_sim::Random;

use crate::message::{MatchStart, Message, PlayerId, ProtocolViolation, RoomState};
use crate::{MatchRequest, Name, RoomEntry, RoomError};

pub(crate) const MAX_ROOMS: usize = 250;
/// Rooms that can be joined are listed first.
const MAX_LISTED: usize = 50;
/// A player who has said nothing for this long has gone, and loses their place in a room or in the queue.
pub(crate) const CLIENT_TIMEOUT: Duration = Duration::from_secs(5);
pub(crate) const COUNTDOWN: Duration = Duration::from_millis(500);
/// Every player is sent an update this often, even if nothing has changed.
const UPDATE_INTERVAL: Duration = Duration::from_secs(1);
/// The list of rooms is sent no more often than this.
const MIN_LIST_INTERVAL: Duration = Duration::from_millis(250);

struct LobbyPlayer {
    /// Their game and their nickname, once they have said.
    entry: Option<(Name, Name)>,
    last_heard: Duration,
    /// The last update that they were sent, and when.
    last_update: Option<(Message, Duration)>,
}

struct LobbyRoom {
    game: Name,
    /// With none, it is a matchmaking ticket: a place in the queue for a quick match.
    name: Option<Name>,
    /// The one who has waited longer is first, and gets the first seat.
    members: Vec<(PlayerId, Name)>,
    filled_at: Duration,
    /// What each member was told, once the match has started. It stays so until both have gone.
    starts: Option<BTreeMap<PlayerId, MatchStart>>,
}

impl LobbyRoom {
    fn is_open(&self) -> bool {
        self.members.len() == 1 && self.starts.is_none()
    }

    fn has_member(&self, id: &PlayerId) -> bool {
        self.members.iter().any(|(member, _)| member == id)
    }
}

pub(crate) struct Rooms {
    players: BTreeMap<PlayerId, LobbyPlayer>,
    /// The oldest first.
    rooms: Vec<LobbyRoom>,
    random: Random,
    outbox: Vec<(PlayerId, Message)>,
}

impl Rooms {
    pub(crate) fn new(seed: u64) -> Self {
        Self {
            players: BTreeMap::new(),
            rooms: Vec::new(),
            random: Random::new(seed, 0),
            outbox: Vec::new(),
        }
    }

    pub(crate) fn take_outbox(&mut self) -> Vec<(PlayerId, Message)> {
        std::mem::take(&mut self.outbox)
    }

    pub(crate) fn has(&self, id: &PlayerId) -> bool {
        self.players.contains_key(id)
    }

    pub(crate) fn add_player(&mut self, id: PlayerId, now: Duration) {
        self.remove_player(&id);
        self.players.insert(
            id,
            LobbyPlayer {
                entry: None,
                last_heard: now,
                last_update: None,
            },
        );
    }

    pub(crate) fn remove_player(&mut self, id: &PlayerId) {
        self.players.remove(id);
        self.leave_room(id);
    }

    fn leave_room(&mut self, id: &PlayerId) {
        for room in &mut self.rooms {
            room.members.retain(|(member, _)| member != id);
        }
        self.rooms.retain(|room| !room.members.is_empty());
    }

    /// A message that no player would send removes its sender.
    pub(crate) fn receive(&mut self, id: PlayerId, message: Message, now: Duration) {
        if self.handle(id, message, now).is_err() {
            self.remove_player(&id);
        }
    }

    fn handle(
        &mut self,
        id: PlayerId,
        message: Message,
        now: Duration,
    ) -> Result<(), ProtocolViolation> {
        let player = self.players.get_mut(&id).ok_or(ProtocolViolation)?;
        player.last_heard = now;
        match (message, player.entry.clone()) {
            (Message::Enter { game, nickname }, None) => player.entry = Some((game, nickname)),
            (Message::Heartbeat, Some(_)) => {}
            // A request that arrives after the match has started is ignored.
            (Message::MatchRequest(_), Some(_))
                if self
                    .rooms
                    .iter()
                    .any(|room| room.starts.is_some() && room.has_member(&id)) => {}
            (Message::MatchRequest(request), Some((game, nickname))) => {
                player.last_update = None;
                self.leave_room(&id);
                let refusal = request
                    .and_then(|request| self.join_room((id, nickname), game, request, now).err());
                self.send_updates(now, Some(id));
                self.outbox.push((id, Message::Reply(refusal)));
            }
            _ => return Err(ProtocolViolation),
        }
        Ok(())
    }

    fn join_room(
        &mut self,
        member: (PlayerId, Name),
        game: Name,
        request: MatchRequest,
        now: Duration,
    ) -> Result<(), RoomError> {
        let (name, is_at_max_rooms) = match &request {
            MatchRequest::Create(name)
            | MatchRequest::Join(name)
            | MatchRequest::JoinOrCreate(name) => (
                Some(name.clone()),
                self.rooms.iter().filter(|room| room.name.is_some()).count() >= MAX_ROOMS,
            ),
            // There are never more tickets than players.
            MatchRequest::Quick => (None, false),
        };
        let is_named = |room: &&mut LobbyRoom| {
            room.game == game
                && room
                    .name
                    .as_ref()
                    .zip(name.as_ref())
                    .is_some_and(|(own, name)| own.eq_ignore_case(name))
        };
        match (request, self.rooms.iter_mut().find(is_named)) {
            (MatchRequest::Create(name), Some(_)) => return Err(RoomError::NameTaken(name)),
            (MatchRequest::Join(name), None) => return Err(RoomError::NoSuchRoom(name)),
            (MatchRequest::Join(name) | MatchRequest::JoinOrCreate(name), Some(room))
                if !room.is_open() =>
            {
                return Err(RoomError::RoomFull(name));
            }
            (_, Some(room)) => {
                room.members.push(member);
                room.filled_at = now;
            }
            (_, None) if is_at_max_rooms => return Err(RoomError::TooManyRooms),
            (_, None) => self.rooms.push(LobbyRoom {
                game,
                name,
                members: vec![member],
                filled_at: now,
                starts: None,
            }),
        }
        Ok(())
    }

    pub(crate) fn tick(&mut self, now: Duration) {
        let timed_out = Vec::from_iter(
            self.players
                .iter()
                .filter(|(_, player)| now > player.last_heard + CLIENT_TIMEOUT)
                .map(|(id, _)| *id),
        );
        for id in &timed_out {
            self.remove_player(id);
        }
        self.pair_tickets(now);
        self.start_matches(now);
        self.send_updates(now, None);
    }

    fn pair_tickets(&mut self, now: Duration) {
        let is_ticket = |room: &LobbyRoom| room.name.is_none() && room.is_open();
        for later in 1..self.rooms.len() {
            if let (earlier, [later, ..]) = self.rooms.split_at_mut(later)
                && is_ticket(later)
                && let Some(room) = earlier
                    .iter_mut()
                    .find(|room| is_ticket(room) && room.game == later.game)
            {
                room.members.append(&mut later.members);
                room.filled_at = now;
            }
        }
        self.rooms.retain(|room| !room.members.is_empty());
    }

    /// Both must have been heard since their room filled, so that nobody is started against one who has just gone.
    fn start_matches(&mut self, now: Duration) {
        for room in self
            .rooms
            .iter_mut()
            .filter(|room| room.starts.is_none() && now >= room.filled_at + COUNTDOWN)
        {
            let is_there = |(id, _): &(PlayerId, Name)| {
                self.players
                    .get(id)
                    .is_some_and(|player| player.last_heard >= room.filled_at)
            };
            if let [first, second] = &room.members[..]
                && room.members.iter().all(is_there)
            {
                let seed = (self.random.fraction() * f64::from(u32::MAX)) as u64;
                let starts = [(first, second, true), (second, first, false)].map(
                    |((id, _), (peer, opponent), has_first_seat)| {
                        (
                            *id,
                            MatchStart {
                                has_first_seat,
                                seed,
                                opponent: opponent.clone(),
                                peer: *peer,
                            },
                        )
                    },
                );
                self.outbox.extend(
                    starts
                        .clone()
                        .map(|(id, start)| (id, Message::Start(start))),
                );
                room.starts = Some(starts.into());
            }
        }
    }

    /// Sends every player, or `only` one, the state of their room or the list of rooms.
    fn send_updates(&mut self, now: Duration, only: Option<PlayerId>) {
        let room_of = BTreeMap::from_iter(
            self.rooms
                .iter()
                .flat_map(|room| room.members.iter().map(move |(id, _)| (id, room))),
        );
        let mut lists = BTreeMap::new();
        for (id, player) in self
            .players
            .iter_mut()
            .filter(|(id, _)| only.is_none_or(|only| only == **id))
        {
            let Some((game, _)) = &player.entry else {
                continue;
            };
            let age = player
                .last_update
                .as_ref()
                .map_or(Duration::MAX, |(_, when)| now - *when);
            let message = match room_of.get(id) {
                Some(room) => Message::InRoom(RoomState {
                    name: room.name.clone(),
                    opponent: room
                        .members
                        .iter()
                        .find(|(member, _)| member != id)
                        .map(|(_, nickname)| nickname.clone()),
                    start: room
                        .starts
                        .as_ref()
                        .and_then(|starts| starts.get(id).cloned()),
                }),
                None if age < MIN_LIST_INTERVAL => continue,
                None => Message::Rooms(
                    lists
                        .entry(game.to_string())
                        .or_insert_with(|| list(&self.rooms, game))
                        .clone(),
                ),
            };
            let has_changed = player
                .last_update
                .as_ref()
                .is_none_or(|(last_update, _)| *last_update != message);
            if has_changed || age >= UPDATE_INTERVAL {
                // A list may be long, so it is not repeated.
                let is_repeated_list = !has_changed && matches!(message, Message::Rooms(_));
                self.outbox.push((
                    *id,
                    if is_repeated_list {
                        Message::Heartbeat
                    } else {
                        message.clone()
                    },
                ));
                player.last_update = Some((message, now));
            }
        }
    }
}

fn list(rooms: &[LobbyRoom], game: &Name) -> Vec<RoomEntry> {
    let entry = |room: &LobbyRoom| {
        Some(RoomEntry {
            name: room.name.clone()?,
            owner: room.members.first()?.1.clone(),
            is_full: !room.is_open(),
        })
    };
    let mut entries = Vec::from_iter(
        rooms
            .iter()
            .rev()
            .filter(|room| room.game == *game)
            .filter_map(entry),
    );
    entries.sort_by_key(|entry| entry.is_full);
    entries.truncate(MAX_LISTED);
    entries
}
