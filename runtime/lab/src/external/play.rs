//! Asks a game about one subject on one seed.

use playbench_core::Address;
use serde_json::value::RawValue;
use serde_json::{Map, Value as Json};

use super::connection::Connection;
use super::content::{Content, Exchange};
use super::error::{ExternalError, Fault, shown};
use super::pool::lock;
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

    /// Sends `count` lines, and reads each reply with `read`.
    fn ask<T>(
        &mut self,
        requests: String,
        count: usize,
        read: fn(Reply) -> Result<T, Reason>,
    ) -> Result<Vec<T>, ExternalError> {
        let should_stop = self.should_stop;
        if should_stop() {
            return Err(self.content.error(None, (Fault::Cancelled, Vec::new())));
        }
        let connection = match self.connection.take() {
            Some(connection) => Ok(connection),
            None => self.content.connect(should_stop),
        };
        let connection =
            connection.map_err(|fault| self.content.error(Some(self.playing()), fault))?;
        let connection = self.connection.insert(connection);
        let repeated = self.content.pool.should_repeat().then(|| requests.clone());
        let (mut answers, mut replies) = (Vec::with_capacity(count), Vec::new());
        let exchange = || {
            connection.send(requests)?;
            for _ in 0..count {
                let (reply, line) = connection.receive(should_stop)?;
                answers.push(read(reply).map_err(|reason| invalid(&reason, &line))?);
                if repeated.is_some() {
                    replies.push(line);
                }
            }
            Ok(())
        };
        exchange().map_err(|fault| self.fail(fault))?;
        if let Some(requests) = repeated {
            self.repeat_earlier(Exchange {
                playing: self.playing(),
                requests,
                replies,
            })?;
        }
        Ok(answers)
    }

    /// Asks again what was last noted, by this play or by another, and notes `latest` in its place.
    fn repeat_earlier(&mut self, latest: Exchange) -> Result<(), ExternalError> {
        let earlier = lock(&self.content.to_repeat).take();
        let exchange = earlier.as_ref().unwrap_or(&latest);
        if let Some(mut connection) = self.connection.take() {
            if let Err(fault) = repeat(&mut connection, exchange, self.should_stop) {
                let playing = Some(exchange.playing.clone());
                return Err(self.content.error(playing, (fault, connection.kill())));
            }
            self.connection = Some(connection);
        }
        *lock(&self.content.to_repeat) = Some(latest);
        Ok(())
    }
}

fn repeat(
    connection: &mut Connection,
    exchange: &Exchange,
    should_stop: ShouldStop<'_>,
) -> Result<(), Fault> {
    connection.send(exchange.requests.clone())?;
    for (request, first) in exchange.requests.lines().zip(&exchange.replies) {
        let (reply, second) = connection.receive(should_stop)?;
        if *first != second && !Reply::parse(first)?.is_some_and(|own| own.agrees_with(&reply)) {
            return Err(Fault::TwoAnswers {
                request: shown(request),
                first: shown(first),
                second: shown(&second),
            });
        }
    }
    Ok(())
}

impl TurnBased for Play<'_> {
    type Error = ExternalError;

    fn start(&mut self) -> Result<Turn, ExternalError> {
        let request = protocol::begin("start", &self.subject, self.seed);
        Ok(self.ask(request, 1, Reply::into_turn)?.remove(0))
    }

    fn act(&mut self, moves: &[(&RawValue, &Action)]) -> Result<Vec<Turn>, ExternalError> {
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
