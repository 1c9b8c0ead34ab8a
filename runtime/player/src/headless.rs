//! Plays over pipes: a command a line in, a JSON object a line out.

use std::io::{self, BufRead, Write};
use std::sync::mpsc::{self, SyncSender};

use playbench_core::{Finding, Project, ProjectWatcher, Watching, suggestion};
use playbench_sim::{Game, MAX_TICKS, RuleError};
use serde_json::{Value as Json, json};

use crate::host::{GameHost, ReloadOutcome};
use crate::{Setup, StartError};

/// The commands that every game has.
const COMMON_COMMANDS: [&str; 3] = ["state", "sync", "step N"];

/// How many lines are read ahead of the game.
const LINES_AHEAD: usize = 64;

/// Why headless play ended before its input did.
#[derive(Debug, thiserror::Error)]
pub enum HeadlessError {
    /// The game does not start.
    #[error(transparent)]
    Start(#[from] StartError),
    /// The content for an online match has these errors.
    #[error("the game's content does not load:{}", first_lines(.0))]
    Content(Vec<Finding>),
    /// The nickname, or the name of the room, is not valid.
    #[cfg(feature = "network")]
    #[error("{0}")]
    Name(playbench_net::NameError),
    /// The lobby refuses the room.
    #[cfg(feature = "network")]
    #[error("{0}")]
    Room(playbench_net::RoomError),
    /// No match could be made.
    #[cfg(feature = "network")]
    #[error("{0}")]
    Online(playbench_net::OnlineError),
    /// An online match has ended in a desync.
    #[error("the two machines have computed different states, so the match is void")]
    Desync,
    /// Standard output cannot be written.
    #[error(transparent)]
    Output(#[from] io::Error),
}

fn first_lines(findings: &[Finding]) -> String {
    const MAX_LISTED: usize = 10;
    String::from_iter(
        findings
            .iter()
            .take(MAX_LISTED)
            .map(|finding| format!("\n{finding}")),
    )
}

enum HeadlessMessage {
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
    let live = ProjectWatcher::start(project, watching, move || {
        let _ = waker.try_send(HeadlessMessage::ContentChanged);
    });
    std::thread::spawn(move || read_lines(&sender));
    let mut host = GameHost::<G>::new(setup)?;
    let played = load_project(&mut host, Some(project.clone()))
        .and_then(|()| run_commands(&mut host, &live, messages));
    host.write_recording()?;
    played
}

fn run_commands<G: Game>(
    host: &mut GameHost<G>,
    live: &ProjectWatcher,
    messages: mpsc::Receiver<HeadlessMessage>,
) -> Result<(), HeadlessError> {
    loop {
        let message = match host
            .flush_recording()
            .map(|wait| messages.recv_timeout(wait))
        {
            Some(Ok(message)) => message,
            Some(Err(mpsc::RecvTimeoutError::Timeout)) => continue,
            _ => messages.recv().unwrap_or(HeadlessMessage::End),
        };
        let line = match &message {
            HeadlessMessage::Line(line) => {
                line.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}')
            }
            HeadlessMessage::ContentChanged => "",
            HeadlessMessage::End => break,
        };
        load_project(
            host,
            if line == "sync" {
                live.sync()
            } else {
                live.poll()
            },
        )?;
        if !line.is_empty() {
            print(&run_command(host, line).map_or_else(
                |error| json!({"event": "error", "message": error.to_string()}),
                |state| json!({"event": "state", "state": state}),
            ))?;
        }
    }
    Ok(())
}

fn read_lines(sender: &SyncSender<HeadlessMessage>) {
    let lines = io::stdin()
        .lock()
        .split(b'\n')
        .map_while(Result::ok)
        .map(|line| HeadlessMessage::Line(String::from_utf8_lossy(&line).into_owned()));
    for message in lines.chain([HeadlessMessage::End]) {
        // Sending fails only once play has ended.
        if sender.send(message).is_err() {
            break;
        }
    }
}

pub(crate) fn print(event: &Json) -> io::Result<()> {
    let mut output = io::stdout().lock();
    writeln!(output, "{}", Finding::escape(&event.to_string()))?;
    output.flush()
}

/// Warnings go to standard error, so that each command is still answered by one line.
fn warn<G: Game>(host: &mut GameHost<G>) {
    for warning in host.take_warnings() {
        // With standard error closed there is nobody to warn.
        let _ = writeln!(io::stderr(), "warning: {}", Finding::escape(&warning));
    }
}

fn load_project<G: Game>(
    host: &mut GameHost<G>,
    project: Option<Project>,
) -> Result<(), HeadlessError> {
    let Some(project) = project else {
        return Ok(());
    };
    let outcome = host.load_project(&project)?;
    warn(host);
    let state = || host.play.as_ref().map(|play| play.report());
    Ok(print(&match outcome {
        ReloadOutcome::Unrelated => return Ok(()),
        ReloadOutcome::Ready => json!({"event": "ready", "state": state()}),
        ReloadOutcome::Reloaded {
            files,
            changes,
            notes,
        } => {
            let mut lines = Vec::from_iter(changes.iter().map(ToString::to_string));
            if lines.is_empty() {
                lines.extend(files.iter().map(|file| format!("{} reloaded", file.name())));
            }
            lines.extend(notes);
            json!({"event": "reloaded", "files": files, "notes": lines, "state": state()})
        }
        ReloadOutcome::Rejected => json!({"event": "rejected", "findings": host.findings}),
    })?)
}

/// Why a command is not carried out.
#[derive(Debug, thiserror::Error)]
pub(crate) enum CommandError {
    #[error("the game has not started, since its content does not load")]
    NotStarted,
    #[error("`step` needs a number of ticks from 0 to {MAX_TICKS}")]
    Ticks,
    #[error("`{0}` is used as `{1}`")]
    Usage(&'static str, &'static str),
    #[error("there is no such command: {suggestion}")]
    Unknown { suggestion: String },
    #[error(transparent)]
    Rule(#[from] RuleError),
}

fn split(line: &str) -> (&str, &str) {
    match line.split_once(char::is_whitespace) {
        Some((command, argument)) => (command, argument.trim()),
        None => (line, ""),
    }
}

/// Reads one of the game's own commands. `others` are the usages of those that the caller handles.
pub(crate) fn parse<G: Game>(
    line: &str,
    others: &[&'static str],
) -> Result<G::Input, CommandError> {
    let (command, argument) = split(line);
    G::parse(command, argument).ok_or_else(|| {
        let usages = || {
            G::COMMANDS
                .iter()
                .chain(others)
                .map(|usage| (split(usage).0, *usage))
        };
        match usages().find(|(name, _)| *name == command) {
            Some((name, usage)) => CommandError::Usage(name, usage),
            None => CommandError::Unknown {
                suggestion: suggestion(command, usages().map(|(name, _)| name)),
            },
        }
    })
}

/// Carries out a command, and returns the state after it.
fn run_command<G: Game>(host: &mut GameHost<G>, line: &str) -> Result<Json, CommandError> {
    let play = host.play.as_mut().ok_or(CommandError::NotStarted)?;
    match split(line) {
        ("state" | "sync", "") => return Ok(play.report()),
        ("step", ticks) => {
            let ticks = ticks.parse().ok().filter(|&ticks| ticks <= MAX_TICKS);
            for _ in 0..ticks.ok_or(CommandError::Ticks)? {
                play.session.tick(&play.content);
            }
        }
        _ => {
            play.session
                .apply(&play.content, &parse::<G>(line, &COMMON_COMMANDS)?)?;
        }
    }
    let state = play.report();
    host.write_save();
    warn(host);
    Ok(state)
}
