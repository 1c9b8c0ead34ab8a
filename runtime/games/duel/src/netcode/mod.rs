//! The duel between two machines. Both run the same rules on both players' inputs, guessing the other's until they come.

mod packet;
mod pad;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;
use std::time::Duration;

use ggrs::{
    DesyncDetection, Frame, GgrsEvent, GgrsRequest, P2PSession, PlayerType, SessionBuilder,
};
pub use packet::Packet;
use packet::Post;
use pad::{Grip, Pad};
use playbench_net::{Netcode, NetcodeError, ProtocolViolation};
use playbench_sim::{Game, Seat, Start, TICKS_PER_SECOND};

use crate::rules::{Bot, Content, Duel, Event, Input};

/// A player's input counts from this many frames later, which spares most rollbacks on a quick connection.
/// It is kept here, since with its own delay ggrs reads no input until the first has been acknowledged.
const INPUT_DELAY: usize = 2;
/// How many frames are guessed before the game waits.
const MAX_GUESSED: usize = 12;
const FRAMES_PER_CHECKSUM: u32 = 30;
/// A side that runs ahead waits for the other, on every second tick and for at most this many at a time.
const LONGEST_YIELD: u32 = 12;
const STALL_TICKS: u32 = 10 * TICKS_PER_SECOND;

struct Rules;

impl ggrs::Config for Rules {
    type Input = Pad;
    type InputPredictor = ggrs::PredictRepeatLast;
    type State = Present;
    type Address = ();
}

#[derive(Clone)]
struct Present {
    duel: Duel,
    frame: Frame,
    /// The frame whose inputs ended the match.
    ended: Option<Frame>,
}

/// Rollback netcode, on ggrs.
pub struct Rollback {
    session: P2PSession<Rules>,
    post: Post,
    seat: Seat,
    grip: Grip,
    /// The player's pads for this frame and the next few.
    pads: VecDeque<Pad>,
    bot: Option<Bot>,
    present: Present,
    /// The events of the frames that may yet be played again, which the player has seen already.
    seen: VecDeque<(Frame, Event)>,
    /// The ticks that it has yet to spend on waiting for the other side.
    to_yield: u32,
    ticks_standing: u32,
    is_decided: bool,
}

fn session(seat: Seat, post: Post) -> Result<P2PSession<Rules>, ggrs::GgrsError> {
    SessionBuilder::new()
        .with_num_players(2)?
        .add_player(PlayerType::Local, seat as usize)?
        .add_player(PlayerType::Remote(()), seat.other() as usize)?
        .with_fps(TICKS_PER_SECOND as usize)?
        .with_max_prediction_window(MAX_GUESSED)
        .with_desync_detection_mode(DesyncDetection::On {
            interval: FRAMES_PER_CHECKSUM,
        })
        // Silence is the contest's to judge.
        .with_disconnect_timeout(Duration::from_secs(24 * 60 * 60))
        .start_p2p_session(post)
}

impl Rollback {
    /// Does as ggrs asks. Returns the events that the player has not seen: the opponent's deeds come to light only in a rollback.
    fn grant(&mut self, content: &Content, requests: Vec<GgrsRequest<Rules>>) -> Vec<Event> {
        let (mut news, mut seen_before) = (Vec::new(), Vec::new());
        for request in requests {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => {
                    let checksum = (frame as u32)
                        .is_multiple_of(FRAMES_PER_CHECKSUM)
                        .then(|| self.present.duel.hash().into());
                    cell.save(frame, Some(self.present.clone()), checksum);
                }
                GgrsRequest::LoadGameState { cell, frame } => {
                    self.present = cell.load().expect("every frame is saved");
                    seen_before = self
                        .seen
                        .iter()
                        .filter(|(when, _)| *when >= frame)
                        .map(|(_, event)| event.clone())
                        .collect();
                }
                GgrsRequest::AdvanceFrame { inputs } => {
                    let Present { duel, frame, ended } = &mut self.present;
                    let given = Vec::from_iter(
                        Seat::BOTH
                            .into_iter()
                            .flat_map(|seat| inputs[seat as usize].0.inputs(duel, seat)),
                    );
                    let mut events = Vec::from_iter(
                        given
                            .iter()
                            .flat_map(|input| duel.apply(content, input).unwrap_or_default()),
                    );
                    events.extend(duel.tick(content));
                    for event in events {
                        match seen_before.iter().position(|seen| *seen == event) {
                            Some(position) => drop(seen_before.remove(position)),
                            None => {
                                self.seen.push_back((*frame, event.clone()));
                                news.push(event);
                            }
                        }
                    }
                    (*ended, *frame) = (ended.or(duel.winner().map(|_| *frame)), *frame + 1);
                }
            }
        }
        self.seen
            .retain(|(when, _)| *when + 2 * MAX_GUESSED as Frame > self.present.frame);
        news
    }

    /// Gathers the person's inputs or the bot's, and makes them a pad if a frame has used one up.
    fn take_pad(&mut self, content: &Content, persons: &[Input]) {
        let is_due = self.pads.len() <= INPUT_DELAY;
        let shown = (self.bot.is_some() && is_due).then(|| self.state(content));
        let inputs = match (&mut self.bot, shown) {
            (None, _) => persons.to_vec(),
            (Some(bot), shown) => shown
                .map(|duel| bot.inputs(&duel, content, self.seat))
                .unwrap_or_default(),
        };
        inputs
            .iter()
            .for_each(|input| self.grip.take(input, self.seat));
        self.pads.extend(is_due.then(|| self.grip.release()));
    }

    /// Plays a frame if it may, and any frames again that were guessed wrong.
    fn advance(&mut self, content: &Content) -> Vec<Event> {
        // Until both sides have shaken hands, ggrs refuses.
        let added = self
            .session
            .add_local_input(self.seat as usize, self.pads[0]);
        let Ok(requests) = added.and_then(|()| self.session.advance_frame()) else {
            return Vec::new();
        };
        let (before, events) = (self.present.frame, self.grant(content, requests));
        if self.present.frame > before {
            self.pads.pop_front();
        }
        self.is_decided |= self
            .present
            .ended
            .is_some_and(|frame| frame <= self.session.confirmed_frame());
        events
    }
}

impl Netcode for Rollback {
    type Game = Duel;
    type Message = Packet;

    fn is_reliable(packet: &Packet) -> bool {
        packet.is_handshake()
    }

    fn begin(content: &Content, seed: u64, seat: Seat, is_bot: bool) -> Self {
        let (mut duel, post) = (
            Duel::start(content, &Start { at: None, seed }, None)
                .expect("a start that names nothing cannot fail"),
            Post::default(),
        );
        let _ = duel.apply(content, &Input::Match);
        Self {
            session: session(seat, post.clone()).expect("two players make a session"),
            post,
            seat,
            grip: Grip::default(),
            pads: [Pad::default(); INPUT_DELAY].into(),
            bot: is_bot.then(Bot::default),
            present: Present {
                duel,
                frame: 0,
                ended: None,
            },
            seen: VecDeque::new(),
            to_yield: 0,
            ticks_standing: 0,
            is_decided: false,
        }
    }

    fn receive(&mut self, _: &Content, packet: Packet) -> Result<(), ProtocolViolation> {
        self.post.deliver(&packet, self.present.frame)
    }

    fn tick(
        &mut self,
        content: &Content,
        inputs: &[Input],
        outbox: &mut Vec<Packet>,
    ) -> Result<Vec<Event>, NetcodeError> {
        self.to_yield = self.to_yield.saturating_sub(1);
        let (is_yielding, before) = (self.to_yield % 2 == 1, self.present.frame);
        self.take_pad(content, inputs);
        let events = if is_yielding {
            self.session.poll_remote_clients();
            Vec::new()
        } else {
            self.advance(content)
        };
        outbox.extend(self.post.collect());
        self.ticks_standing = if self.present.frame > before {
            0
        } else {
            self.ticks_standing + 1
        };
        for event in self.session.events() {
            match event {
                GgrsEvent::DesyncDetected { .. } => return Err(NetcodeError::Desync),
                GgrsEvent::Disconnected { .. } => return Err(NetcodeError::Stalled),
                GgrsEvent::WaitRecommendation { skip_frames } => {
                    self.to_yield = 2 * skip_frames.min(LONGEST_YIELD);
                }
                _ => {}
            }
        }
        if self.ticks_standing > STALL_TICKS {
            Err(NetcodeError::Stalled)
        } else {
            Ok(events)
        }
    }

    /// The player's own controls are as they hold them now, though the rules get them a little later.
    fn state(&self, content: &Content) -> Duel {
        let mut duel = self.present.duel.clone();
        self.grip
            .now
            .controls(self.seat)
            .iter()
            .for_each(|input| drop(duel.apply(content, input)));
        duel
    }

    fn score(&self) -> [u64; 2] {
        self.present.duel.score.map(u64::from)
    }

    fn is_decided(&self) -> bool {
        self.is_decided
    }
}
