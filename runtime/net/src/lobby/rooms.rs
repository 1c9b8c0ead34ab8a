//! Who is in the lobby, in which room, and when their match starts. Times count from the lobby's opening.

use std::collections::BTreeMap;
use std::time::Duration;

use playbench_sim::Random;

use crate::message::{self, Message, PlayerId, ProtocolViolation, Start};
use crate::{MatchRequest, Name, RoomEntry, RoomError};

pub(crate) const MAX_ROOMS: usize = 250;
/// Rooms that can be joined are listed first.
const MAX_LISTED: usize = 50;
/// A player who has said nothing for this long has gone, with their ticket or their place in a room.
pub(crate) const SILENCE: Duration = Duration::from_secs(5);
pub(crate) const COUNTDOWN: Duration = Duration::from_millis(500);
/// Everyone is told how things stand this often, changed or not, and at most this often.
const REMINDER: Duration = Duration::from_secs(1);
const LIST_PAUSE: Duration = Duration::from_millis(250);

struct Player {
    /// Their game and their nickname, once they have said.
    entry: Option<(Name, Name)>,
    heard: Duration,
    /// What they were last told of how things stand, and when.
    told: Option<(Message, Duration)>,
}

struct Room {
    game: Name,
    /// With none, it is a ticket for a quick match.
    name: Option<Name>,
    /// The one who has waited longer is first, and gets the first seat.
    members: Vec<(PlayerId, Name)>,
    filled: Duration,
    /// What each member was told, once the match has started. It stays so until both have gone.
    starts: Option<BTreeMap<PlayerId, Start>>,
}

impl Room {
    fn is_open(&self) -> bool {
        self.members.len() == 1 && self.starts.is_none()
    }

    fn holds(&self, id: &PlayerId) -> bool {
        self.members.iter().any(|(member, _)| member == id)
    }
}

pub(crate) struct Rooms {
    players: BTreeMap<PlayerId, Player>,
    /// The oldest first.
    rooms: Vec<Room>,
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

    pub(crate) fn admit(&mut self, id: PlayerId, now: Duration) {
        self.dismiss(&id);
        self.players.insert(
            id,
            Player {
                entry: None,
                heard: now,
                told: None,
            },
        );
    }

    pub(crate) fn dismiss(&mut self, id: &PlayerId) {
        self.players.remove(id);
        self.unseat(id);
    }

    fn unseat(&mut self, id: &PlayerId) {
        self.rooms
            .iter_mut()
            .for_each(|room| room.members.retain(|(member, _)| member != id));
        self.rooms.retain(|room| !room.members.is_empty());
    }

    /// A message that no player would send dismisses its sender.
    pub(crate) fn receive(&mut self, id: PlayerId, message: Message, now: Duration) {
        self.handle(id, message, now)
            .unwrap_or_else(|ProtocolViolation| self.dismiss(&id));
    }

    fn handle(
        &mut self,
        id: PlayerId,
        message: Message,
        now: Duration,
    ) -> Result<(), ProtocolViolation> {
        let player = self.players.get_mut(&id).ok_or(ProtocolViolation)?;
        player.heard = now;
        match (message, player.entry.clone()) {
            (Message::Enter { game, nickname }, None) => player.entry = Some((game, nickname)),
            (Message::Beat, Some(_)) => {}
            // It has crossed the start on its way, and the start stands.
            (Message::MatchRequest(_), Some(_))
                if self
                    .rooms
                    .iter()
                    .any(|room| room.starts.is_some() && room.holds(&id)) => {}
            (Message::MatchRequest(request), Some((game, nickname))) => {
                player.told = None;
                self.unseat(&id);
                let refusal =
                    request.and_then(|request| self.seat((id, nickname), game, request, now).err());
                self.tell(now, Some(id));
                self.outbox.push((id, Message::Answer(refusal)));
            }
            _ => return Err(ProtocolViolation),
        }
        Ok(())
    }

    fn seat(
        &mut self,
        member: (PlayerId, Name),
        game: Name,
        request: MatchRequest,
        now: Duration,
    ) -> Result<(), RoomError> {
        let (name, is_crowded) = match &request {
            MatchRequest::Create(name) | MatchRequest::Join(name) | MatchRequest::Meet(name) => (
                Some(name.clone()),
                self.rooms.iter().filter(|room| room.name.is_some()).count() >= MAX_ROOMS,
            ),
            // There are never more tickets than players.
            MatchRequest::Quick => (None, false),
        };
        let is_named = |room: &&mut Room| {
            room.game == game
                && room
                    .name
                    .as_ref()
                    .zip(name.as_ref())
                    .is_some_and(|(own, name)| own.is_like(name))
        };
        match (request, self.rooms.iter_mut().find(is_named)) {
            (MatchRequest::Create(name), Some(_)) => return Err(RoomError::NameTaken(name)),
            (MatchRequest::Join(name), None) => return Err(RoomError::NoSuchRoom(name)),
            (MatchRequest::Join(name) | MatchRequest::Meet(name), Some(room))
                if !room.is_open() =>
            {
                return Err(RoomError::RoomFull(name));
            }
            (_, Some(room)) => {
                room.members.push(member);
                room.filled = now;
            }
            (_, None) if is_crowded => return Err(RoomError::TooManyRooms),
            (_, None) => self.rooms.push(Room {
                game,
                name,
                members: vec![member],
                filled: now,
                starts: None,
            }),
        }
        Ok(())
    }

    pub(crate) fn tick(&mut self, now: Duration) {
        let quiet = Vec::from_iter(
            self.players
                .iter()
                .filter(|(_, player)| now > player.heard + SILENCE)
                .map(|(id, _)| *id),
        );
        quiet.iter().for_each(|id| self.dismiss(id));
        self.pair_tickets(now);
        self.start_matches(now);
        self.tell(now, None);
    }

    fn pair_tickets(&mut self, now: Duration) {
        let is_ticket = |room: &Room| room.name.is_none() && room.is_open();
        for later in 1..self.rooms.len() {
            if let (earlier, [later, ..]) = self.rooms.split_at_mut(later)
                && is_ticket(later)
                && let Some(room) = earlier
                    .iter_mut()
                    .find(|room| is_ticket(room) && room.game == later.game)
            {
                room.members.append(&mut later.members);
                room.filled = now;
            }
        }
        self.rooms.retain(|room| !room.members.is_empty());
    }

    /// Both must have been heard since their room filled, so that nobody is started against one who has just gone.
    fn start_matches(&mut self, now: Duration) {
        for room in self
            .rooms
            .iter_mut()
            .filter(|room| room.starts.is_none() && now >= room.filled + COUNTDOWN)
        {
            let is_there = |(id, _): &(PlayerId, Name)| {
                self.players
                    .get(id)
                    .is_some_and(|player| player.heard >= room.filled)
            };
            if let [first, second] = &room.members[..]
                && room.members.iter().all(is_there)
            {
                let seed = (self.random.share() * f64::from(u32::MAX)) as u64;
                let starts = [(first, second, true), (second, first, false)].map(
                    |((id, _), (peer, opponent), has_first_seat)| {
                        (
                            *id,
                            Start {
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

    /// Tells everyone, or `only` one, how things stand.
    fn tell(&mut self, now: Duration, only: Option<PlayerId>) {
        let seats = BTreeMap::from_iter(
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
                .told
                .as_ref()
                .map_or(Duration::MAX, |(_, when)| now - *when);
            let message = match seats.get(id) {
                Some(room) => Message::Seated(message::Room {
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
                None if age < LIST_PAUSE => continue,
                None => Message::Rooms(
                    lists
                        .entry(game.to_string())
                        .or_insert_with(|| list(&self.rooms, game))
                        .clone(),
                ),
            };
            let is_news = player
                .told
                .as_ref()
                .is_none_or(|(told, _)| *told != message);
            if is_news || age >= REMINDER {
                // A list may be long, so it is not repeated.
                let is_repeated_list = !is_news && matches!(message, Message::Rooms(_));
                self.outbox.push((
                    *id,
                    if is_repeated_list {
                        Message::Beat
                    } else {
                        message.clone()
                    },
                ));
                player.told = Some((message, now));
            }
        }
    }
}

fn list(rooms: &[Room], game: &Name) -> Vec<RoomEntry> {
    let entry = |room: &Room| {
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
