use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value as Json, json};

use crate::sandbox::*;

const DOORSTEP: &str = "sokoban/stages/doorstep.csv";

/// A running `play GAME --headless`.
pub(crate) struct Game {
    child: Child,
    events: Receiver<Json>,
}

impl Game {
    pub(crate) fn start(sandbox: &Sandbox, flags: &[&str]) -> Self {
        Self::of(sandbox, "sokoban", flags)
    }

    pub(crate) fn of(sandbox: &Sandbox, game: &str, flags: &[&str]) -> Self {
        let mut child = sandbox
            .command(&["play", game, "--headless"])
            .args(flags)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (output, (sender, events)) = (
            BufReader::new(child.stdout.take().unwrap()),
            mpsc::channel(),
        );
        std::thread::spawn(move || {
            for line in output.lines() {
                if sender
                    .send(serde_json::from_str(&line.unwrap()).unwrap())
                    .is_err()
                {
                    break;
                }
            }
        });
        Self { child, events }
    }

    #[cfg(target_os = "linux")]
    pub(crate) fn process(&self) -> u32 {
        self.child.id()
    }

    #[track_caller]
    pub(crate) fn next_event(&self) -> Json {
        self.events
            .recv_timeout(Duration::from_secs(30))
            .expect("an event")
    }

    /// The next event, which must be of this kind.
    #[track_caller]
    pub(crate) fn expect(&self, kind: &str) -> Json {
        let event = self.next_event();
        assert_eq!(event["event"], kind, "{event}");
        event
    }

    pub(crate) fn send(&mut self, line: impl AsRef<[u8]>) {
        self.child
            .stdin
            .as_mut()
            .unwrap()
            .write_all(&[line.as_ref(), b"\n"].concat())
            .unwrap();
    }

    /// Gives commands, separated by commas, and returns the state after the last.
    #[track_caller]
    pub(crate) fn apply(&mut self, commands: &str) -> Json {
        let mut state = Json::Null;
        for command in commands.split(", ") {
            self.send(command);
            state = self.expect("state")["state"].take();
        }
        state
    }
}

impl Drop for Game {
    /// The game ends with its input.
    fn drop(&mut self) {
        drop(self.child.stdin.take());
        let status = self.child.wait().unwrap();
        assert!(status.success() || std::thread::panicking());
    }
}

#[test]
fn a_stage_is_cleared_and_its_coins_are_spent() {
    let sandbox = Sandbox::sample();
    let mut game = Game::start(&sandbox, &[]);
    let ready = game.expect("ready")["state"].take();
    assert_eq!(
        [
            &ready["stage"],
            &ready["player"],
            &ready["boxes"],
            &ready["tick"]
        ],
        [
            &json!("doorstep"),
            &json!([1, 2]),
            &json!([[3, 2]]),
            &json!(0)
        ]
    );
    assert_eq!(game.apply("left, state, buy chair, sync"), ready);
    let cleared = game.apply("right, right, right");
    assert_eq!(
        [
            &cleared["solved"],
            &cleared["moves"],
            &cleared["pushes"],
            &cleared["coins"]
        ],
        [&json!(true), &json!(3), &json!(2), &json!(10)]
    );
    let last = game.apply("buy chair, buy chair, step 90");
    assert_eq!(
        [
            &last["owned"],
            &last["coins"],
            &last["tick"],
            &last["stage"]
        ],
        [&json!(["chair"]), &json!(0), &json!(90), &json!("doorstep")]
    );
    assert_ne!(last["hash"], cleared["hash"]);
}

#[test]
fn each_bad_command_gets_one_error_and_a_blank_line_gets_nothing() {
    let sandbox = Sandbox::sample();
    let mut game = Game::start(&sandbox, &["--start", "kitchen"]);
    let ready = game.expect("ready")["state"].take();
    let errors: [(&[u8], &str); 7] = [
        (b"rigth", "did you mean `right`?"),
        (b"left 2", "is used as `left`"),
        (b"stage kichen", "did you mean `kitchen`?"),
        (b"buy", "is used as `buy ID`"),
        (b"coins -1", "is used as `coins N`"),
        (b"step 99999999999999", "needs a number"),
        (b"\xff\xfe", "no such command"),
    ];
    for (line, words) in errors {
        game.send(" \r");
        game.send(line);
        assert!(
            game.expect("error")["message"]
                .as_str()
                .unwrap()
                .contains(words),
            "{words}"
        );
    }
    assert_eq!(
        (game.apply("state\r"), &ready["stage"]),
        (ready.clone(), &json!("kitchen"))
    );
    sandbox
        .run(&["play", "sokoban", "--headless", "--start", "kichen"])
        .failed_with(1, "did you mean `kitchen`?");
}

#[test]
fn a_saved_wall_and_price_arrive_with_the_cat_where_it_was() {
    for flags in [&[][..], &["--poll"]] {
        let sandbox = Sandbox::sample();
        let mut game = Game::start(&sandbox, flags);
        game.expect("ready");
        game.apply("right, right");
        sandbox.write(
            DOORSTEP,
            sandbox
                .read(DOORSTEP)
                .replacen("0,1,1,1,1,1,0", "0,1,1,0,1,1,0", 1),
        );
        let reloaded = game.expect("reloaded");
        assert_eq!(
            [
                &reloaded["files"],
                &reloaded["state"]["player"],
                &reloaded["state"]["boxes"]
            ],
            [&json!([DOORSTEP]), &json!([3, 2]), &json!([[4, 2]])]
        );
        assert_eq!(game.apply("up")["player"], json!([3, 2]));
        sandbox
            .run(&["set", "furniture/desk.price", "30"])
            .succeeded();
        let reloaded = game.expect("reloaded");
        assert_eq!(
            [
                &reloaded["notes"],
                &reloaded["state"]["shop"]["desk"],
                &reloaded["state"]["moves"]
            ],
            [&json!(["desk.price 20 → 30"]), &json!(30), &json!(2)]
        );
    }
}

#[test]
fn a_broken_file_leaves_the_game_on_the_last_good_content() {
    let sandbox = Sandbox::sample();
    let (mut game, good) = (Game::start(&sandbox, &[]), sandbox.read(FURNITURE));
    game.expect("ready");
    sandbox.write(FURNITURE, good.replacen("price: 20,", "price: 99", 1));
    let findings = game.expect("rejected")["findings"].take();
    assert_eq!(
        [&findings[0]["code"], &findings[0]["file"]],
        [&json!("syntax"), &json!(FURNITURE)]
    );
    assert_eq!(game.apply("right, sync")["shop"]["desk"], 20);
    sandbox.write(FURNITURE, good);
    assert_eq!(game.expect("reloaded")["state"]["moves"], 1);
}

#[test]
fn content_that_is_broken_at_the_start_is_waited_for() {
    for file in [DOORSTEP, "playbench.ron"] {
        let sandbox = Sandbox::sample();
        let good = sandbox.read(file);
        sandbox.write(file, "(0,x");
        let mut game = Game::start(&sandbox, &[]);
        assert_eq!(game.expect("rejected")["findings"][0]["file"], file);
        game.send("right");
        game.expect("error");
        sandbox.write(file, good);
        game.expect("ready");
    }
}

#[test]
fn other_collections_and_play_findings_block_nothing() {
    let sandbox = Sandbox::of("tests/fixtures/garden");
    copy_folder(&source("content/sokoban"), &sandbox.path("sokoban"));
    sandbox.write(
        "playbench.ron",
        sandbox
            .read("playbench.ron")
            .replace("format: 1,", "format: 1, games: [\"sokoban\"],"),
    );
    let mut game = Game::start(&sandbox, &[]);
    game.expect("ready");
    sandbox.write("plants/vegetables.ron", "[(");
    game.apply("sync");
    sandbox.write("sokoban/stages/Dropped In.CSV", "Title\r\n0;5;3;3;2;0\r\n");
    game.send("sync");
    game.expect("reloaded");
    game.expect("state");
    assert_eq!(
        game.apply("stage Dropped In")["boxes"],
        json!([[2, 0], [3, 0]])
    );
}

#[test]
fn art_reloads_too() {
    let sandbox = Sandbox::sample();
    let game = Game::start(&sandbox, &[]);
    game.expect("ready");
    sandbox.write("sokoban/art/wall.svg", sandbox.read("sokoban/art/spot.svg"));
    assert_eq!(
        game.expect("reloaded")["files"],
        json!(["sokoban/art/wall.svg"])
    );
}

#[test]
fn a_game_that_the_project_lacks_is_refused() {
    Sandbox::of("tests/fixtures/garden")
        .run(&["play", "sokoban", "--headless"])
        .failed_with(1, "add it to `games`");
}
