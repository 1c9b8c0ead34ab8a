//! Asks a game some things twice, to find one whose answers cannot be relied on.
//!
//! An exchange is repeated at once, again before a later play, which is often in another process, and after a
//! second `hello` in a process that has had only that one.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use playbench_core::Address;

use super::connection::{Connection, LoggedFault};
use super::content::Content;
use super::error::{Fault, shown};
use super::pool::lock;
use super::protocol::Reply;
use crate::ShouldStop;

/// So many of a game's first exchanges are repeated, and then one in so many. It is a prime, so that the turn
/// comes to every subject.
const PERIOD: u64 = 31;
/// A `run` is costly, so only this many are also repeated at once.
const RUNS_REPEATED_AT_ONCE: u64 = 4;
/// The versions of the content, by their numbers, that are compared with a new process.
const COMPARED_VERSIONS: [u64; 4] = [1, 4, 8, 16];

/// Requests that a game has answered, with the lines of its replies.
pub(super) struct Exchange {
    pub(super) playing: (Address, u32),
    /// The `start` that came before them.
    pub(super) start: Option<String>,
    pub(super) requests: String,
    pub(super) replies: Vec<String>,
}

/// How an exchange is to be repeated.
#[derive(Clone, Copy)]
pub(super) struct Repeats {
    at_once: bool,
    later: bool,
    in_new_process: bool,
}

/// The repeats of one version of the content.
#[derive(Default)]
pub(super) struct Checks {
    for_later: Mutex<Option<Exchange>>,
    /// How many exchanges were with a process that has had other content before.
    after_reload: AtomicU64,
    new_process: Mutex<Option<Connection>>,
}

impl Content {
    /// Counts an exchange that is about to be made, and says how it is to be repeated, if at all.
    pub(super) fn repeats(&self, connection: &Connection, is_turn: bool) -> Option<Repeats> {
        let count = self.pool.exchanges.fetch_add(1, Ordering::Relaxed);
        let later = count < PERIOD || count.is_multiple_of(PERIOD);
        let in_new_process = connection.greetings > 1
            && COMPARED_VERSIONS.contains(&self.number)
            && self.checks.after_reload.fetch_add(1, Ordering::Relaxed) < PERIOD;
        (later || in_new_process).then_some(Repeats {
            at_once: later && (is_turn || count < RUNS_REPEATED_AT_ONCE),
            later,
            in_new_process,
        })
    }

    /// The exchange that waits to be repeated before a play.
    pub(super) fn take_earlier(&self) -> Option<Exchange> {
        lock(&self.checks.for_later).take()
    }

    /// Repeats an exchange that `connection` has just had. A fault in another process comes with the log of that.
    pub(super) fn check(
        &self,
        connection: &mut Connection,
        exchange: Exchange,
        repeats: Repeats,
        should_stop: ShouldStop<'_>,
    ) -> Result<(), LoggedFault> {
        if repeats.at_once {
            let repeated = self.repeat(connection, &exchange, should_stop);
            repeated.map_err(|fault| (fault, Vec::new()))?;
        }
        if repeats.in_new_process {
            let mut slot = lock(&self.checks.new_process);
            let mut new = match slot.take() {
                Some(new) => new,
                None => self.greet(self.pool.start(should_stop)?, should_stop)?.0,
            };
            match self.repeat(&mut new, &exchange, should_stop) {
                Ok(()) => *slot = Some(new),
                Err(Fault::TwoAnswers(answers)) => {
                    return Err((Fault::NotReloaded(answers), Vec::new()));
                }
                Err(fault) => return Err((fault, new.kill())),
            }
        }
        if repeats.later {
            *lock(&self.checks.for_later) = Some(exchange);
        }
        Ok(())
    }

    /// Makes an exchange again, and compares the replies.
    pub(super) fn repeat(
        &self,
        connection: &mut Connection,
        exchange: &Exchange,
        should_stop: ShouldStop<'_>,
    ) -> Result<(), Fault> {
        if let Some(start) = &exchange.start {
            connection.send(start.clone())?;
            connection.receive(should_stop)?;
        }
        connection.send(exchange.requests.clone())?;
        for (request, first) in exchange.requests.lines().zip(&exchange.replies) {
            let (reply, second) = connection.receive(should_stop)?;
            let agrees = |own: Reply| own.agrees_with(&reply, self.metrics());
            if *first != second && !Reply::parse(first)?.is_some_and(agrees) {
                let [request, first, second] = [request, first, &second].map(shown);
                let answers =
                    format!("\n  Asked:  {request}\n  First:  {first}\n  Second: {second}");
                return Err(Fault::TwoAnswers(answers));
            }
        }
        Ok(())
    }
}
