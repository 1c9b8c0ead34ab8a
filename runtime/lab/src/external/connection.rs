//! Lines to and from one process of a game. Threads do the reading and the writing, so no game can block a caller.

use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use playbench_core::project::{ExternalGame, Transport};

use super::error::{Fault, MAX_LINE_BYTES, shown};
use super::log::{Log, read_line};
use super::process::{self, Process};
use super::protocol::Reply;
use super::tcp::Listener;
use super::writer::Writer;
use crate::ShouldStop;

/// How often a wait looks for an exit, a flood or a cancellation.
const POLL_INTERVAL: Duration = Duration::from_millis(20);
/// How long a game gets to end by itself, and its last output to arrive.
const GRACE: Duration = Duration::from_millis(300);
/// So many replies are read before any is taken.
const MAX_QUEUED_LINES: usize = 64;

/// What has gone wrong, and the last lines of the game's log.
pub(super) type LoggedFault = (Fault, Vec<String>);

pub(super) struct Connection {
    /// It is there until the connection fails.
    process: Option<Process>,
    /// Closing it closes the game's input.
    requests: Option<Writer>,
    /// The lines that may be replies.
    lines: Option<Receiver<String>>,
    log: Arc<Log>,
    readers: Vec<JoinHandle<()>>,
    timeout_seconds: u32,
    /// The number of the content that the game has last been given.
    pub(super) content: Option<u64>,
    /// How many versions it has been given.
    pub(super) greetings: usize,
}

impl Connection {
    /// Starts the game in `folder`.
    pub(super) fn open(
        game: &ExternalGame,
        folder: &Path,
        should_stop: ShouldStop<'_>,
    ) -> Result<Self, LoggedFault> {
        let mut connection = Self {
            process: None,
            requests: None,
            lines: None,
            log: Arc::default(),
            readers: Vec::new(),
            timeout_seconds: game.timeout_seconds,
            content: None,
            greetings: 0,
        };
        match connection.start(game, folder, should_stop) {
            Ok(()) => Ok(connection),
            Err(fault) => Err((fault, connection.kill())),
        }
    }

    fn start(
        &mut self,
        game: &ExternalGame,
        folder: &Path,
        should_stop: ShouldStop<'_>,
    ) -> Result<(), Fault> {
        let not_started = |error| Fault::NotStarted(shown(&game.command.join(" ")), error);
        let mut command = process::command(&game.command, folder).map_err(not_started)?;
        // A client chooses its transport by whether these are set.
        command
            .env_remove("PLAYBENCH_ADDRESS")
            .env_remove("PLAYBENCH_TOKEN");
        let listener = (game.transport == Transport::Tcp).then(|| Listener::open(&mut command));
        let listener = listener.transpose().map_err(Fault::NoListener)?;
        let process = Process::start(command).map_err(not_started)?;
        let child = &mut self.process.insert(process).child;
        let (Some(input), Some(output), Some(errors)) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            return Err(Fault::Closed);
        };
        self.log_from(errors).map_err(not_started)?;
        let Some(mut listener) = listener else {
            let input = Writer::of_pipe(input).map_err(not_started)?;
            return self
                .attach(input, BufReader::new(output))
                .map_err(not_started);
        };
        self.log_from(output).map_err(not_started)?;
        let since = Instant::now();
        loop {
            if let Some(stream) = listener.poll().map_err(Fault::NoListener)? {
                let input = Writer::of_socket(stream.get_ref()).map_err(Fault::NoListener)?;
                return self.attach(input, stream).map_err(not_started);
            }
            match self.fault_in_wait(since, should_stop) {
                Some(Fault::TimedOut(seconds)) => return Err(Fault::NotConnected(seconds)),
                Some(fault) => return Err(fault),
                None => thread::sleep(Duration::from_millis(2)),
            }
        }
    }

    fn log_from(&mut self, stream: impl Read + Send + 'static) -> std::io::Result<()> {
        let log = self.log.clone();
        self.readers
            .push(thread::Builder::new().spawn(move || log.follow(stream))?);
        Ok(())
    }

    fn attach(
        &mut self,
        input: Writer,
        output: impl BufRead + Send + 'static,
    ) -> std::io::Result<()> {
        let (sender, lines) = mpsc::sync_channel(MAX_QUEUED_LINES);
        let log = self.log.clone();
        self.readers
            .push(thread::Builder::new().spawn(move || read_output(output, &sender, &log))?);
        (self.requests, self.lines) = (Some(input), Some(lines));
        Ok(())
    }

    /// Sends whole lines. The earlier ones must all have had their replies.
    pub(super) fn send(&mut self, requests: String) -> Result<(), Fault> {
        while let Some(line) = self.lines.as_ref().and_then(|lines| lines.try_recv().ok()) {
            match Reply::parse(&line) {
                Ok(None) => self.log.add(&line),
                _ => return Err(Fault::Unasked(shown(&line))),
            }
        }
        if let Some(writer) = &self.requests {
            writer.write(requests);
        }
        Ok(())
    }

    /// The next reply, with its line.
    pub(super) fn receive(
        &mut self,
        should_stop: ShouldStop<'_>,
    ) -> Result<(Reply, String), Fault> {
        let since = Instant::now();
        loop {
            let lines = self.lines.as_ref().ok_or(Fault::Closed)?;
            match lines.recv_timeout(POLL_INTERVAL) {
                Ok(line) if line.len() > MAX_LINE_BYTES => return Err(Fault::LongLine),
                Ok(line) => match Reply::parse(&line)? {
                    Some(reply) => {
                        self.log.note_reply();
                        return Ok((reply, line));
                    }
                    None => self.log.add(&line),
                },
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    let status = self
                        .process
                        .as_mut()
                        .and_then(|own| own.status_within(GRACE));
                    return Err(status.map_or(Fault::Closed, Fault::Exited));
                }
            }
            match self.fault_in_wait(since, should_stop) {
                // Its last reply may still be on its way.
                Some(Fault::Exited(_)) if since.elapsed() < GRACE => {}
                Some(fault) => return Err(fault),
                None => {}
            }
        }
    }

    fn fault_in_wait(&mut self, since: Instant, should_stop: ShouldStop<'_>) -> Option<Fault> {
        if should_stop() {
            Some(Fault::Cancelled)
        } else if self.log.is_flooded() {
            Some(Fault::Flood)
        } else if since.elapsed().as_secs() >= self.timeout_seconds.into() {
            Some(Fault::TimedOut(self.timeout_seconds))
        } else {
            let status = self.process.as_mut()?.status_within(Duration::ZERO);
            // A launcher may end well, and leave its streams to the game.
            let is_closed = || self.readers.iter().all(JoinHandle::is_finished);
            status
                .filter(|status| !status.success() || is_closed())
                .map(Fault::Exited)
        }
    }

    /// Ends the game at once, and returns its last log lines.
    pub(super) fn kill(mut self) -> Vec<String> {
        (self.process, self.lines) = (None, None);
        let since = Instant::now();
        while !self.readers.iter().all(JoinHandle::is_finished) && since.elapsed() < GRACE {
            thread::sleep(Duration::from_millis(1));
        }
        self.log.last_lines()
    }

    /// Closes the game's input, which tells it to end.
    pub(super) fn close(&mut self) {
        self.requests = None;
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.close();
        if let Some(process) = &mut self.process {
            process.status_within(GRACE);
        }
    }
}

/// Hands on each line that may be a reply, and logs the others.
fn read_output(mut output: impl BufRead, lines: &SyncSender<String>, log: &Log) {
    while let Some(line) = read_line(&mut output) {
        if !line.trim_start().starts_with('{') && line.len() <= MAX_LINE_BYTES {
            log.add(&line);
        } else if lines.send(line).is_err() {
            return;
        }
    }
}
