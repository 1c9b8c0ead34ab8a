//! A player's way through the lobby, up to the start of their match.

use std::time::Duration;

use iroh::Endpoint;
use playbench_games::Game;
use tokio::time::{Instant, MissedTickBehavior, interval, timeout};

use crate::link::{Limits, Link};
use crate::lobby::rooms::SILENCE;
use crate::message::{Breach, Message, PROTOCOL, Start};
use crate::online::{Desk, Wishes};
use crate::transport::{ALPN, Door};
use crate::{Stake, Status, Trouble, Versus, meeting};

const KNOCK_TIME: Duration = Duration::from_secs(5);
/// Where UDP is blocked, finding that out takes three seconds of this.
const ENTRY_TIME: Duration = Duration::from_secs(15);
const CLOSING_TIME: Duration = Duration::from_secs(1);
const BEAT: Duration = Duration::from_secs(1);

/// What a player knows of the lobby.
#[derive(Debug)]
pub(crate) struct Standing {
    pub(crate) status: Status,
    has_started: bool,
}

impl Default for Standing {
    fn default() -> Self {
        Self {
            status: Status::Connecting,
            has_started: false,
        }
    }
}

impl Standing {
    /// Takes in what the lobby says. Returns the start of the match, the first time that it is heard of in either way.
    pub(crate) fn hear(&mut self, message: Message) -> Result<Option<Start>, Breach> {
        let (rooms, refusal) = match &self.status {
            Status::Browsing { rooms, refusal } => (rooms.clone(), refusal.clone()),
            _ => Default::default(),
        };
        let (status, start) = match message {
            Message::Beat => return Ok(None),
            Message::Rooms(rooms) => (Status::Browsing { rooms, refusal }, None),
            Message::Answer(refusal) if matches!(self.status, Status::Browsing { .. }) => {
                (Status::Browsing { rooms, refusal }, None)
            }
            Message::Answer(_) => return Ok(None),
            Message::Start(start)
            | Message::Seated(crate::message::Room {
                start: Some(start), ..
            }) => (Status::Meeting(start.opponent.clone()), Some(start)),
            Message::Seated(room) => (
                Status::Waiting {
                    room: room.name,
                    opponent: room.opponent,
                },
                None,
            ),
            _ => return Err(Breach),
        };
        if self.has_started {
            return Ok(None);
        }
        (self.status, self.has_started) = (status, start.is_some());
        Ok(start)
    }
}

pub(crate) async fn run<G: Versus>(desk: &Desk<G>, wishes: Wishes<G>) {
    let mut endpoint = None;
    let met = tokio::select! {
        met = find_opponent(desk, wishes, &mut endpoint) => Some(met),
        () = desk.leaving() => None,
    };
    match met {
        Some(Ok((link, start, stake))) => meeting::play(desk, link, start, &stake.content).await,
        Some(Err(trouble)) => desk.report(Status::Failed(trouble)),
        None => {}
    }
    if let Some(endpoint) = endpoint {
        let _ = timeout(CLOSING_TIME, endpoint.close()).await;
    }
}

/// The endpoint is left in `kept`, to be closed however this ends.
async fn find_opponent<G: Versus>(
    desk: &Desk<G>,
    wishes: Wishes<G>,
    kept: &mut Option<Endpoint>,
) -> Result<(Link, Start, Stake<G>), Trouble> {
    let address = desk.visitor.address.trim();
    let unreachable = |reason: &str| Trouble::Unreachable(address.to_owned(), reason.to_owned());
    let door = timeout(KNOCK_TIME, Door::knock(address))
        .await
        .map_err(|_| unreachable("nothing answers there"))?
        .map_err(|reason| unreachable(&reason))?;
    if door.protocol != PROTOCOL {
        return Err(meeting::other_protocol(true, door.protocol));
    }
    let enter = async {
        let endpoint = kept.insert(door.endpoint().await?).clone();
        let connection = endpoint
            .connect(door.way_to(door.id)?, ALPN)
            .await
            .map_err(|error| error.to_string())?;
        let link = Link::open(connection, Limits::OF_LOBBY)
            .await
            .map_err(|_| "it has closed the connection")?;
        Ok::<_, String>((endpoint, link))
    };
    let entered = timeout(ENTRY_TIME, enter)
        .await
        .map_err(|_| unreachable("it answers, but lets nobody in, and may be full"))?;
    let (endpoint, mut lobby) = entered.map_err(|reason| unreachable(&reason))?;
    let (start, stake) = wait_for_start(desk, wishes, &mut lobby)
        .await
        .ok_or(Trouble::LobbyLost)?;
    tokio::spawn(hold_the_room(lobby));
    Ok((
        meeting::connect(&endpoint, &door, &start, &stake.greeting).await?,
        start,
        stake,
    ))
}

async fn wait_for_start<G: Game>(
    desk: &Desk<G>,
    mut wishes: Wishes<G>,
    lobby: &mut Link,
) -> Option<(Start, Stake<G>)> {
    lobby.send(&Message::Enter {
        game: G::definition().name.parse().ok()?,
        nickname: desk.visitor.nickname.clone(),
    });
    let (mut standing, mut stake, mut beats, mut heard) =
        (Standing::default(), None, interval(BEAT), Instant::now());
    beats.set_missed_tick_behavior(MissedTickBehavior::Delay);
    loop {
        tokio::select! {
            message = lobby.next() => {
                let is_answer = matches!(message, Ok(Message::Answer(_)));
                let start = standing.hear(message.ok()?).ok()?;
                heard = Instant::now();
                desk.report(standing.status.clone());
                if is_answer {
                    desk.note_answer();
                }
                if let Some(start) = start {
                    return Some((start, stake?));
                }
                // The match starts only once both have been heard from in the full room.
                if matches!(standing.status, Status::Waiting { opponent: Some(_), .. }) {
                    lobby.send(&Message::Beat);
                }
            }
            Some(wished) = wishes.recv() => {
                let (wish, new_stake) = wished.unzip();
                stake = new_stake.or(stake);
                lobby.send(&Message::Wish(wish));
            }
            _ = beats.tick() => {
                (heard.elapsed() < SILENCE).then_some(())?;
                lobby.send(&Message::Beat);
            }
        }
    }
}

/// Keeps the room full during the match. If the lobby goes, the match need not.
async fn hold_the_room(mut lobby: Link) {
    let mut beats = interval(BEAT);
    beats.set_missed_tick_behavior(MissedTickBehavior::Delay);
    loop {
        tokio::select! {
            message = lobby.next() => if message.is_err() { return },
            _ = beats.tick() => lobby.send(&Message::Beat),
        }
    }
}
