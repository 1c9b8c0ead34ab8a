//! Whole processes that meet through a lobby on loopback.

use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value as Json, json};

use crate::sandbox::*;

const PATIENCE: Duration = Duration::from_secs(120);

/// It is killed when this is dropped.
struct Process {
    child: Child,
    output: Receiver<String>,
    errors: Receiver<String>,
}

fn lines_of(pipe: impl Read + Send + 'static) -> Receiver<String> {
    let (sender, lines) = mpsc::channel();
    std::thread::spawn(move || {
        for line in BufReader::new(pipe).lines().map_while(Result::ok) {
            if sender.send(line).is_err() {
                break;
            }
        }
    });
    lines
}

impl Process {
    /// Its input stays open.
    fn start(sandbox: &Sandbox, arguments: &str) -> Self {
        let mut command = sandbox.command(&Vec::from_iter(arguments.split_whitespace()));
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        Self {
            output: lines_of(child.stdout.take().unwrap()),
            errors: lines_of(child.stderr.take().unwrap()),
            child,
        }
    }

    #[track_caller]
    fn event(&self, kind: &str) -> Json {
        let event: Json =
            serde_json::from_str(&self.output.recv_timeout(PATIENCE).unwrap()).unwrap();
        assert_eq!(event["event"], kind, "{event}");
        event
    }

    #[track_caller]
    fn once_waiting(self) -> Self {
        assert_eq!(
            self.errors.recv_timeout(PATIENCE).unwrap(),
            "Waiting for an opponent"
        );
        self
    }

    /// Its last event, after which it exits with `status`.
    #[track_caller]
    fn last(mut self, kind: &str, status: i32) -> Json {
        let event = self.event(kind);
        assert_eq!(
            self.output.recv_timeout(PATIENCE),
            Err(mpsc::RecvTimeoutError::Disconnected)
        );
        assert_eq!(self.child.wait().unwrap().code(), Some(status));
        event
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn lobby() -> (Process, String) {
    let lobby = Process::start(&Sandbox::empty(), "lobby --listen 127.0.0.1:0");
    let address = lobby
        .output
        .recv_timeout(PATIENCE)
        .unwrap()
        .strip_prefix("listening on ")
        .unwrap()
        .to_owned();
    (lobby, address)
}

/// The sample, with matches that take seconds.
fn brief() -> Sandbox {
    let sandbox = Sandbox::sample();
    for (address, value) in [
        ("duel_settings/settings.points_to_win", "1"),
        ("fruit_settings/settings.box_width", "3.2"),
        ("fruit_settings/settings.line_height", "2.5"),
        ("fruit_settings/settings.line_seconds", "0.5"),
        ("fruit_settings/settings.drop_seconds", "0.4"),
        ("fruit_settings/settings.bot.think_seconds", "0.1"),
    ] {
        sandbox.run(&["set", address, value]).succeeded();
    }
    sandbox
}

fn player(sandbox: &Sandbox, address: &str, arguments: &str) -> Process {
    Process::start(
        sandbox,
        &format!("play --headless --bot --lobby {address} {arguments}"),
    )
}

fn assert_agree([first, second]: [Process; 2]) {
    let [first, second] = [first, second].map(|player| player.last("finished", 0));
    assert_eq!(
        json!([
            first["seat"],
            second["seat"],
            first["reason"],
            second["reason"]
        ]),
        json!([1, 2, "score", "score"])
    );
    assert_eq!(
        [&first["score"], &first["winner"]],
        [&second["score"], &second["winner"]]
    );
    let [one, two] = [0, 1].map(|seat| first["score"][seat].as_u64().unwrap());
    assert!(
        one + two > 0 && first["winner"] == json!((one != two).then_some(1 + u8::from(two > one))),
        "{first}"
    );
}

#[test]
fn two_processes_meet_by_a_room_or_a_quick_match_and_agree_on_each_game() {
    let ((_lobby, address), sandbox) = (lobby(), brief());
    for way in ["--room den", ""] {
        let waiting = ["duel", "fruit"].map(|game| {
            (
                game,
                player(&sandbox, &address, &format!("{game} {way} --nickname 치즈")).once_waiting(),
            )
        });
        let pairs = waiting
            .map(|(game, first)| [first, player(&sandbox, &address, &format!("{game} {way}"))]);
        for pair in pairs {
            assert_eq!(
                pair.each_ref()
                    .map(|player| player.event("matched")["opponent"].clone()),
                ["Bot", "치즈"]
            );
            assert_agree(pair);
        }
    }
}

#[test]
fn a_direct_match_survives_the_lobby() {
    let ((lobby, address), sandbox) = (lobby(), brief());
    let pair = [
        player(&sandbox, &address, "duel").once_waiting(),
        player(&sandbox, &address, "duel"),
    ];
    assert_eq!(
        pair.each_ref()
            .map(|player| player.event("matched")["path"].clone()),
        ["direct"; 2]
    );
    drop(lobby);
    assert_agree(pair);
}

#[test]
fn a_third_player_is_refused_and_a_killed_one_loses() {
    let ((_lobby, address), sandbox) = (lobby(), Sandbox::sample());
    let [first, second] = [
        player(&sandbox, &address, "fruit --room den").once_waiting(),
        player(&sandbox, &address, "fruit --room den"),
    ];
    for player in [&first, &second].iter() {
        player.event("matched");
    }
    assert_eq!(
        player(&sandbox, &address, "fruit --room DEN").last("error", 1)["message"],
        "the room `DEN` is full"
    );
    drop(first);
    let ending = second.last("finished", 0);
    assert_eq!(
        json!([ending["winner"], ending["reason"], ending["cause"]]),
        json!([2, "disconnect", "silent"])
    );
}

#[test]
fn different_content_is_refused_by_its_files_while_comments_and_other_games_do_not_count() {
    let ((_lobby, address), ours, theirs) = (lobby(), Sandbox::sample(), Sandbox::sample());
    theirs
        .run(&["set", "skills/hind_kick.cooldown", "1.0"])
        .succeeded();
    std::fs::remove_file(theirs.path("duel/arenas/fox_den.ron")).unwrap();
    theirs.write(
        "fruit/fruits.ron",
        theirs
            .read("fruit/fruits.ron")
            .replace('\n', " // A note\r\n"),
    );
    for player in [&ours, &theirs].map(|sandbox| player(sandbox, &address, "duel")) {
        assert_eq!(
            player.last("error", 1)["message"],
            "the opponent has different content, in duel/arenas/fox_den.ron, duel/skills/horse.ron"
        );
    }
    for player in [&ours, &theirs]
        .map(|sandbox| player(sandbox, &address, "fruit"))
        .iter()
    {
        player.event("matched");
    }
}

#[test]
fn a_lobby_that_is_not_there_or_cannot_listen_gets_a_clear_message() {
    let (sandbox, mute) = (
        Sandbox::sample(),
        std::net::TcpListener::bind("127.0.0.1:0").unwrap(),
    );
    let address = mute.local_addr().unwrap().to_string();
    let message = || {
        player(&sandbox, &address, "duel").last("error", 1)["message"]
            .as_str()
            .unwrap()
            .to_owned()
    };
    assert_eq!(
        message(),
        format!("the lobby at {address} cannot be reached: nothing answers there")
    );
    sandbox
        .run(&["lobby", "--listen", &address])
        .failed_with(1, "cannot listen on");
    drop(mute);
    assert!(message().contains("cannot be reached: nothing listens on port"));

    let long = "x".repeat(33);
    for (arguments, words) in [
        (&["sokoban", "--bot"][..], "These are: duel, fruit"),
        (&["duel"], "add --bot"),
        (&["duel", "--bot", "--room", &long], "at most 32 characters"),
    ] {
        sandbox
            .run(&[&["play", "--headless", "--lobby", &address], arguments].concat())
            .failed_with(2, words);
    }
}
