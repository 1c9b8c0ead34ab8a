//! The duel between two machines. Both run the same rules on both players' inputs, predicting the other's until they come.

mod input;
mod packet;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;
use std::time::Duration;

use ggrs::{
    DesyncDetection, Frame, GgrsEvent, GgrsRequest, P2PSession, PlayerType, SessionBuilder,
};
use input::{FrameInput, InputCollector};
pub use packet::Packet;
use packet::Socket;
use playbench_net::{Netcode, NetcodeError, ProtocolViolation};
use playbench_sim::{Game, Seat, Start, TICKS_PER_SECOND};

use crate::rules::{Bot, Content, Duel, Event, Input};

/// A player's input counts from this many frames later, which spares most rollbacks on a quick connection.
/// It is kept here, since with its own delay ggrs reads no input until the first has been acknowledged.
const INPUT_DELAY: usize = 2;
/// How many frames are predicted before the game waits.
const MAX_PREDICTED_FRAMES: usize = 12;
const FRAMES_PER_CHECKSUM: u32 = 30;
/// A side that runs ahead waits for the other, on every second tick and for at most this many at a time.
const MAX_SKIPPED_FRAMES: u32 = 12;
const MAX_STALLED_TICKS: u32 = 10 * TICKS_PER_SECOND;

struct GgrsConfig;

impl ggrs::Config for GgrsConfig {
    type Input = FrameInput;
    type InputPredictor = ggrs::PredictRepeatLast;
    type State = FrameState;
    type Address = ();
}

/// What is saved, and restored in a rollback.
#[derive(Clone)]
struct FrameState {
    duel: Duel,
    frame: Frame,
    /// The frame whose inputs ended the match.
    ended: Option<Frame>,
}

/// Rollback netcode, on ggrs.
pub struct Rollback {
    session: P2PSession<GgrsConfig>,
    socket: Socket,
    seat: Seat,
    collector: InputCollector,
    /// The player's inputs for this frame and the next few.
    delayed_inputs: VecDeque<FrameInput>,
    bot: Option<Bot>,
    current: FrameState,
    /// The events of the frames that may yet be played again, which the player has seen already.
    seen: VecDeque<(Frame, Event)>,
    /// The ticks that it has yet to spend on waiting for the other side.
    ticks_to_wait: u32,
    stalled_ticks: u32,
    is_decided: bool,
}

fn session(seat: Seat, socket: Socket) -> Result<P2PSession<GgrsConfig>, ggrs::GgrsError> {
    SessionBuilder::new()
        .with_num_players(2)?
        .add_player(PlayerType::Local, seat as usize)?
        .add_player(PlayerType::Remote(()), seat.other() as usize)?
        .with_fps(TICKS_PER_SECOND as usize)?
        .with_max_prediction_window(MAX_PREDICTED_FRAMES)
        .with_desync_detection_mode(DesyncDetection::On {
            interval: FRAMES_PER_CHECKSUM,
        })
        // `playbench_net` detects a timeout itself.
        .with_disconnect_timeout(Duration::from_secs(24 * 60 * 60))
        .start_p2p_session(socket)
}

impl Rollback {
    /// Handles ggrs's requests. Returns the events that the player has not seen: the opponent's actions show only in a rollback.
    fn handle_requests(
        &mut self,
        content: &Content,
        requests: Vec<GgrsRequest<GgrsConfig>>,
    ) -> Vec<Event> {
        let mut new_events = Vec::new();
        let mut seen_before = Vec::new();
        for request in requests {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => {
                    let checksum = (frame as u32)
                        .is_multiple_of(FRAMES_PER_CHECKSUM)
                        .then(|| self.current.duel.hash().into());
                    cell.save(frame, Some(self.current.clone()), checksum);
                }
                GgrsRequest::LoadGameState { cell, frame } => {
                    self.current = cell.load().expect("every frame is saved");
                    seen_before = self
                        .seen
                        .iter()
                        .filter(|(when, _)| *when >= frame)
                        .map(|(_, event)| event.clone())
                        .collect();
                }
                GgrsRequest::AdvanceFrame { inputs } => {
                    let FrameState { duel, frame, ended } = &mut self.current;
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
                            Some(position) => {
                                seen_before.remove(position);
                            }
                            None => {
                                self.seen.push_back((*frame, event.clone()));
                                new_events.push(event);
                            }
                        }
                    }
                    if ended.is_none() && duel.winner().is_some() {
                        *ended = Some(*frame);
                    }
                    *frame += 1;
                }
            }
        }
        self.seen
            .retain(|(when, _)| *when + 2 * MAX_PREDICTED_FRAMES as Frame > self.current.frame);
        new_events
    }

    /// Gathers the person's inputs or the bot's, and queues a frame's input if one has been used.
    fn collect_inputs(&mut self, content: &Content, player_inputs: &[Input]) {
        let is_due = self.delayed_inputs.len() <= INPUT_DELAY;
        let shown = (self.bot.is_some() && is_due).then(|| self.state(content));
        let inputs = match (&mut self.bot, shown) {
            (None, _) => player_inputs.to_vec(),
            (Some(bot), shown) => shown
                .map(|duel| bot.inputs(&duel, content, self.seat))
                .unwrap_or_default(),
        };
        for input in &inputs {
            self.collector.add(input, self.seat);
        }
        if is_due {
            self.delayed_inputs.push_back(self.collector.next_frame());
        }
    }

    /// Plays a frame if it may, and any frames again that were predicted wrong.
    fn advance(&mut self, content: &Content) -> Vec<Event> {
        // Until both sides have shaken hands, ggrs refuses.
        let added = self
            .session
            .add_local_input(self.seat as usize, self.delayed_inputs[0]);
        let Ok(requests) = added.and_then(|()| self.session.advance_frame()) else {
            return Vec::new();
        };
        let before = self.current.frame;
        let events = self.handle_requests(content, requests);
        if self.current.frame > before {
            self.delayed_inputs.pop_front();
        }
        self.is_decided |= self
            .current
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
        let mut duel = Duel::start(content, &Start { at: None, seed }, None)
            .expect("a start that names nothing cannot fail");
        let socket = Socket::default();
        let _ = duel.apply(content, &Input::Match);
        Self {
            session: session(seat, socket.clone()).expect("two players make a session"),
            socket,
            seat,
            collector: InputCollector::default(),
            delayed_inputs: [FrameInput::default(); INPUT_DELAY].into(),
            bot: is_bot.then(Bot::default),
            current: FrameState {
                duel,
                frame: 0,
                ended: None,
            },
            seen: VecDeque::new(),
            ticks_to_wait: 0,
            stalled_ticks: 0,
            is_decided: false,
        }
    }

    fn receive(&mut self, _: &Content, packet: Packet) -> Result<(), ProtocolViolation> {
        self.socket.deliver(&packet, self.current.frame)
    }

    fn tick(
        &mut self,
        content: &Content,
        inputs: &[Input],
        outbox: &mut Vec<Packet>,
    ) -> Result<Vec<Event>, NetcodeError> {
        self.ticks_to_wait = self.ticks_to_wait.saturating_sub(1);
        let is_waiting = self.ticks_to_wait % 2 == 1;
        let before = self.current.frame;
        self.collect_inputs(content, inputs);
        let events = if is_waiting {
            self.session.poll_remote_clients();
            Vec::new()
        } else {
            self.advance(content)
        };
        outbox.extend(self.socket.take_outgoing());
        self.stalled_ticks = if self.current.frame > before {
            0
        } else {
            self.stalled_ticks + 1
        };
        for event in self.session.events() {
            match event {
                GgrsEvent::DesyncDetected { .. } => return Err(NetcodeError::Desync),
                GgrsEvent::Disconnected { .. } => return Err(NetcodeError::Stalled),
                GgrsEvent::WaitRecommendation { skip_frames } => {
                    self.ticks_to_wait = 2 * skip_frames.min(MAX_SKIPPED_FRAMES);
                }
                _ => {}
            }
        }
        if self.stalled_ticks > MAX_STALLED_TICKS {
            Err(NetcodeError::Stalled)
        } else {
            Ok(events)
        }
    }

    /// The player's own controls are as they hold them now, though the rules get them a little later.
    fn state(&self, content: &Content) -> Duel {
        let mut duel = self.current.duel.clone();
        for input in &self.collector.now.controls(self.seat) {
            let _ = duel.apply(content, input);
        }
        duel
    }

    fn score(&self) -> [u64; 2] {
        self.current.duel.score.map(u64::from)
    }

    fn is_decided(&self) -> bool {
        self.is_decided
    }
}
