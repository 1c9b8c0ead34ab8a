//! Whole matches over a bad connection, in simulated time. It is for a game's tests of its [`Netcode`].

use std::time::Duration;

use playbench_sim::{Seat, TICKS_PER_SECOND};

use crate::message::Message;
use crate::netcode::{Content, Event, Input};
use crate::online_match::Match;
use crate::{DisconnectCause, EndReason, MatchEnding, Netcode};

const TICK: Duration = Duration::from_nanos(1_000_000_000 / TICKS_PER_SECOND as u64);
const DELAY: Duration = Duration::from_millis(100);
/// Several ticks, so that datagrams overtake each other.
const JITTER: Duration = Duration::from_millis(60);
const LOSS: f64 = 0.1;

struct Side<N: Netcode> {
    content: Content<N>,
    online_match: Match<N>,
    events: Vec<Event<N>>,
    /// What is on its way to this side, and when it comes.
    in_flight: Vec<(Duration, Vec<u8>)>,
    last_reliable: Duration,
}

/// Two players with 100 to 160 ms between them, who lose one message in ten.
pub struct Pair<N: Netcode> {
    sides: [Side<N>; 2],
    now: Duration,
    random: fastrand::Rng,
    /// While it is set, nothing arrives.
    pub is_cut: bool,
    /// The player whose machine stands still.
    pub frozen: Option<Seat>,
}

impl<N: Netcode> Pair<N> {
    /// Each side has its own content.
    pub fn new(contents: [Content<N>; 2], seed: u64, are_bots: bool) -> Self {
        let side = |seat: Seat| Side {
            online_match: Match::begin(&contents[seat], seed, seat, are_bots),
            content: contents[seat].clone(),
            events: Vec::new(),
            in_flight: Vec::new(),
            last_reliable: Duration::ZERO,
        };
        Self {
            sides: Seat::BOTH.map(side),
            now: Duration::ZERO,
            random: fastrand::Rng::with_seed(seed),
            is_cut: false,
            frozen: None,
        }
    }

    /// Lets a tick pass on both sides, with each player's inputs.
    pub fn tick(&mut self, inputs: [&[Input<N>]; 2]) {
        self.now += TICK;
        for seat in Seat::BOTH {
            let side = &mut self.sides[seat];
            let now = self.now;
            if self.frozen == Some(seat) {
                continue;
            }
            side.online_match.set_time(now);
            side.in_flight.sort_by_key(|(when, _)| *when);
            for (_, bytes) in side
                .in_flight
                .extract_if(.., |(when, _)| *when <= now)
                .filter(|_| !self.is_cut)
            {
                side.online_match
                    .receive(&side.content, Message::from_bytes(&bytes).unwrap());
            }
            side.events
                .extend(side.online_match.tick(&side.content, inputs[seat]));
            for message in side.online_match.take_outbox() {
                let other = &mut self.sides[seat.other()];
                let mut when = now + DELAY + JITTER.mul_f64(self.random.f64());
                if message.is_reliable() {
                    // A loss costs it a round trip, and holds up all that is behind it.
                    while self.random.f64() < LOSS {
                        when += 2 * DELAY;
                    }
                    when = when.max(other.last_reliable);
                    other.last_reliable = when;
                } else if self.random.f64() < LOSS {
                    continue;
                }
                other.in_flight.push((when, message.to_bytes()));
            }
        }
    }

    /// Lets ticks pass with no input from a person.
    pub fn wait(&mut self, ticks: u32) -> &mut Self {
        for _ in 0..ticks {
            self.tick([&[], &[]]);
        }
        self
    }

    /// Waits until the match has ended on both sides, and panics if it does not.
    pub fn play_out(&mut self) -> [MatchEnding; 2] {
        for _ in 0..20 * 60 * TICKS_PER_SECOND {
            if let [Some(first), Some(second)] =
                self.sides.each_ref().map(|side| side.online_match.ending())
            {
                return [first, second];
            }
            self.wait(1);
        }
        panic!("the match has no end");
    }

    /// What the player in `seat` is shown.
    pub fn state(&self, seat: Seat) -> N::Game {
        self.sides[seat]
            .online_match
            .state(&self.sides[seat].content)
    }

    /// All that has happened, as the player in `seat` has seen it.
    pub fn events(&self, seat: Seat) -> &[Event<N>] {
        &self.sides[seat].events
    }

    /// The ticks that have passed.
    pub fn ticks(&self) -> f64 {
        self.now.div_duration_f64(TICK)
    }

    /// The player in `seat` gives up.
    pub fn leave(&mut self, seat: Seat) {
        self.sides[seat].online_match.leave();
    }

    /// Has the first seat receive this, or with none a message of the lobby's. Returns why its match is then over.
    pub fn reason_after(&mut self, message: Option<&N::Message>) -> Option<EndReason> {
        let side = &mut self.sides[0];
        side.online_match.receive(
            &side.content,
            message.map_or(Message::Heartbeat, Message::of_game::<N>),
        );
        Some(self.wait(3).sides[0].online_match.ending()?.reason)
    }
}

/// Cuts a match between bots, and panics unless both sides win three seconds later.
pub fn assert_both_win_after_a_partition<N: Netcode>(mut pair: Pair<N>) {
    pair.wait(300).is_cut = true;
    let cut_at = pair.now;
    let endings = pair.play_out();
    assert_eq!(
        endings.map(|ending| (ending.reason, ending.winner)),
        Seat::BOTH.map(|seat| (EndReason::Disconnect(DisconnectCause::Silent), Some(seat)))
    );
    assert!((2.7..3.1).contains(&(pair.now - cut_at).as_secs_f64()));
}

/// Changes a few bytes of real messages, which gets much further than noise does. Returns how many were still messages.
pub fn survive_corruption<N: Netcode>(mut pair: Pair<N>) -> usize {
    let mut random = fastrand::Rng::with_seed(1);
    let mut parsed = 0;
    for _ in 0..6000 {
        if pair
            .sides
            .iter()
            .any(|side| side.online_match.ending().is_some())
        {
            for seat in Seat::BOTH {
                let side = &mut pair.sides[seat];
                side.online_match = Match::begin(&side.content, 1, seat, true);
                side.in_flight.clear();
                side.last_reliable = Duration::ZERO;
            }
            pair.now = Duration::ZERO;
        }
        let side = &mut pair.sides[0];
        if let Some((_, mut bytes)) = random
            .choice(&side.in_flight)
            .cloned()
            .filter(|_| random.u8(..4) == 0)
        {
            let at = random.usize(..bytes.len());
            bytes.splice(
                at..at + random.usize(..2),
                (0..random.usize(..3))
                    .map(|_| [0, 0x7f, 0x80, 0xff, random.u8(..)][random.usize(..5)]),
            );
            if let Ok(message) = Message::from_bytes(&bytes) {
                let is_message =
                    !matches!(message, Message::Game { .. }) || message.to_game::<N>().is_ok();
                side.online_match.receive(&side.content, message);
                parsed += usize::from(is_message);
            }
        }
        pair.wait(1);
    }
    parsed
}
