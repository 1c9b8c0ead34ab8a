//! Plays over pipes: a command a line in, a JSON object a line out.

use std::io::{self, BufRead, Write};
use std::sync::mpsc::{self, SyncSender};

use playbench_core::{Finding, Live, Project, Watching, suggestion};
use playbench_games::{Game, MOST_TICKS};
use serde_json::{Value as Json, json};

use crate::Setup;
use crate::host::{Arrival, Host};

/// The commands that every game has.
const COMMON_COMMANDS: [&str; 3] = ["state", "sync", "step N"];

/// How many lines are read ahead of the game.
const LINES_AHEAD: usize = 64;

/// Why headless play ended before its input did.
#[derive(Debug, thiserror::Error)]
pub enum HeadlessError {
    #[error("{0}")]
    Refused(String),
    #[error(transparent)]
    Output(#[from] io::Error),
}

enum Message {
    Line(String),
    ContentChanged,
    End,
}

pub(crate) fn play<G: Game>(
    project: &Project,
    setup: Setup,
    watching: Watching,
) -> Result<(), HeadlessError> {
    let (sender, messages) = mpsc::sync_channel(LINES_AHEAD);
    let waker = sender.clone();
    // If the channel is full the loop is awake anyway, and polls before its next line.
    let live = Live::start(project, watching, move || {
        drop(waker.try_send(Message::ContentChanged))
    });
    std::thread::spawn(move || read_lines(&sender));
    let mut host = Host::<G>::new(setup).map_err(HeadlessError::Refused)?;
    let played =
        offer(&mut host, Some(project.clone())).and_then(|()| converse(&mut host, &live, messages));
    host.write_recording()
        .map_err(HeadlessError::Refused)
        .and(played)
}

fn converse<G: Game>(
    host: &mut Host<G>,
    live: &Live,
    messages: mpsc::Receiver<Message>,
) -> Result<(), HeadlessError> {
    loop {
        let message = match host
            .keep_recording()
            .map(|wait| messages.recv_timeout(wait))
        {
            Some(Ok(message)) => message,
            Some(Err(mpsc::RecvTimeoutError::Timeout)) => continue,
            _ => messages.recv().unwrap_or(Message::End),
        };
        let line = match &message {
            Message::Line(line) => {
                line.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}')
            }
            Message::ContentChanged => "",
            Message::End => break,
        };
        offer(
            host,
            if line == "sync" {
                live.sync()
            } else {
                live.poll()
            },
        )?;
        if !line.is_empty() {
            print(&obey(host, line).map_or_else(
                |message| json!({"event": "error", "message": message}),
                |state| json!({"event": "state", "state": state}),
            ))?;
        }
    }
    Ok(())
}

fn read_lines(sender: &SyncSender<Message>) {
    let lines = io::stdin()
        .lock()
        .split(b'\n')
        .map_while(Result::ok)
        .map(|line| Message::Line(String::from_utf8_lossy(&line).into_owned()));
    // Sending fails only once play has ended.
    let _ = lines
        .chain([Message::End])
        .try_for_each(|message| sender.send(message));
}

pub(crate) fn print(event: &Json) -> io::Result<()> {
    let mut output = io::stdout().lock();
    writeln!(output, "{}", Finding::escape(&event.to_string()))?;
    output.flush()
}

/// Warnings go to standard error, so that each command is still answered by one line.
fn warn<G: Game>(host: &mut Host<G>) {
    // With standard error closed there is nobody to warn.
    let _ = host
        .take_warnings()
        .iter()
        .try_for_each(|warning| writeln!(io::stderr(), "warning: {}", Finding::escape(warning)));
}

fn offer<G: Game>(host: &mut Host<G>, project: Option<Project>) -> Result<(), HeadlessError> {
    let Some(project) = project else {
        return Ok(());
    };
    let arrival = host.offer(&project).map_err(HeadlessError::Refused)?;
    warn(host);
    let state = || host.play.as_ref().map(|play| play.report());
    Ok(print(&match arrival {
        Arrival::Unrelated => return Ok(()),
        Arrival::Ready => json!({"event": "ready", "state": state()}),
        Arrival::Reloaded { files, notes } => {
            json!({"event": "reloaded", "files": files, "notes": notes, "state": state()})
        }
        Arrival::Rejected => json!({"event": "rejected", "findings": host.findings}),
    })?)
}

/// Carries out a command, and returns the state after it.
fn obey<G: Game>(host: &mut Host<G>, line: &str) -> Result<Json, String> {
    let (command, argument) = line
        .split_once(char::is_whitespace)
        .map_or((line, ""), |(command, argument)| (command, argument.trim()));
    let play = host
        .play
        .as_mut()
        .ok_or("the game has not started, since its content does not load")?;
    match (command, argument, G::parse(command, argument)) {
        (.., Some(input)) => drop(play.session.give(&play.content, &input)?),
        ("state" | "sync", "", _) => return Ok(play.report()),
        ("step", ticks, _) => {
            let ticks = ticks
                .parse()
                .ok()
                .filter(|&ticks| ticks <= MOST_TICKS)
                .ok_or_else(|| format!("`step` needs a number of ticks from 0 to {MOST_TICKS}"))?;
            (0..ticks).for_each(|_: u32| drop(play.session.tick(&play.content)));
        }
        _ => return Err(misuse::<G>(command)),
    }
    let state = play.report();
    host.keep();
    warn(host);
    Ok(state)
}

fn misuse<G: Game>(command: &str) -> String {
    let usages = || {
        G::COMMANDS
            .iter()
            .chain(&COMMON_COMMANDS)
            .map(|usage| (usage.split(' ').next().unwrap_or_default(), usage))
    };
    match usages().find(|(name, _)| *name == command) {
        Some((_, usage)) => format!("`{command}` is used as `{usage}`"),
        None => format!(
            "there is no such command: {}",
            suggestion(command, usages().map(|(name, _)| name))
        ),
    }
}
