//! Asks a game about one subject on one seed.

use playbench_core::Address;
use serde_json::value::RawValue;
use serde_json::{Map, Value as Json};

use super::connection::Connection;
use super::content::Content;
use super::determinism::Exchange;
use super::error::{ExternalError, Fault};
use super::protocol::{self, Reason, Reply, invalid};
use crate::ShouldStop;
use crate::turns::{Action, Turn, TurnBased};

/// One subject of an external game, on one seed. It holds one of the game's processes while it is in use.
pub struct Play<'a> {
    content: &'a Content,
    subject: Address,
    seed: u32,
    should_stop: ShouldStop<'a>,
    connection: Option<Connection>,
    /// The `start` that its process has had.
    start: Option<String>,
}

impl Content {
    /// A play of `subject`, in which nothing has been asked yet.
    pub fn play<'a>(
        &'a self,
        subject: &Address,
        seed: u32,
        should_stop: ShouldStop<'a>,
    ) -> Play<'a> {
        Play {
            content: self,
            subject: subject.clone(),
            seed,
            should_stop,
            connection: None,
            start: None,
        }
    }
}

impl Play<'_> {
    /// Has the game's own bot play, and returns its samples.
    pub(super) fn run(&mut self) -> Result<Map<String, Json>, ExternalError> {
        let request = protocol::begin("run", &self.subject, self.seed);
        Ok(self.ask(request, 1, Reply::into_samples)?.remove(0))
    }

    /// Ends the process that this play holds, for a fault of the game.
    pub(super) fn fail(&mut self, fault: Fault) -> ExternalError {
        let log = self.connection.take().map(Connection::kill);
        (self.content).error(Some(self.playing()), (fault, log.unwrap_or_default()))
    }

    fn playing(&self) -> (Address, u32) {
        (self.subject.clone(), self.seed)
    }

    /// A process that has the content. No other play's requests come between this play's, so a game may keep what `start` names.
    fn connect(&self) -> Result<Connection, ExternalError> {
        let connected = self.content.connect(self.should_stop);
        let mut connection =
            connected.map_err(|fault| self.content.error(Some(self.playing()), fault))?;
        if let Some(earlier) = self.content.take_earlier()
            && let Err(fault) = self
                .content
                .repeat(&mut connection, &earlier, self.should_stop)
        {
            return Err(self
                .content
                .error(Some(earlier.playing), (fault, connection.kill())));
        }
        Ok(connection)
    }

    /// Sends `count` lines, and reads each reply with `read`.
    fn ask<T>(
        &mut self,
        requests: String,
        count: usize,
        read: fn(Reply) -> Result<T, Reason>,
    ) -> Result<Vec<T>, ExternalError> {
        let (content, should_stop) = (self.content, self.should_stop);
        if should_stop() {
            return Err(content.error(None, (Fault::Cancelled, Vec::new())));
        }
        let mut connection = self.connection.take().map_or_else(|| self.connect(), Ok)?;
        let is_turn = content.turns() == Some(self.subject.collection());
        let repeats = content.repeats(&connection, is_turn);
        let mut noted = repeats.map(|_| Exchange {
            playing: self.playing(),
            start: self.start.clone(),
            requests: requests.clone(),
            replies: Vec::new(),
        });
        let mut answers = Vec::with_capacity(count);
        let exchange = || {
            connection.send(requests)?;
            for _ in 0..count {
                let (reply, line) = connection.receive(should_stop)?;
                answers.push(read(reply).map_err(|reason| invalid(&reason, &line))?);
                if let Some(noted) = &mut noted {
                    noted.replies.push(line);
                }
            }
            Ok(())
        };
        let mut outcome = exchange().map_err(|fault| (fault, Vec::new()));
        if let (Ok(()), Some((noted, repeats))) = (&outcome, noted.zip(repeats)) {
            outcome = content.check(&mut connection, noted, repeats, should_stop);
        }
        if let Err((fault, other_log)) = outcome {
            let own_log = connection.kill();
            let log = if other_log.is_empty() {
                own_log
            } else {
                other_log
            };
            return Err(content.error(Some(self.playing()), (fault, log)));
        }
        self.connection = Some(connection);
        Ok(answers)
    }
}

impl TurnBased for Play<'_> {
    type Error = ExternalError;

    fn start(&mut self) -> Result<Turn, ExternalError> {
        let request = protocol::begin("start", &self.subject, self.seed);
        let turn = self.ask(request.clone(), 1, Reply::into_turn)?.remove(0);
        self.start = Some(request);
        Ok(turn)
    }

    fn act(&mut self, moves: &[(&RawValue, &Action)]) -> Result<Vec<Turn>, ExternalError> {
        if self.start.is_none() {
            self.start()?;
        }
        let mut requests = String::new();
        for (state, action) in moves {
            protocol::add_act(&mut requests, state, action);
        }
        self.ask(requests, moves.len(), Reply::into_turn)
    }

    fn not_deterministic(&mut self) -> ExternalError {
        self.fail(Fault::NotReplayed)
    }
}

impl Drop for Play<'_> {
    fn drop(&mut self) {
        if let Some(connection) = self.connection.take() {
            self.content.pool.put_back(connection);
        }
    }
}
