//! Plays the game on a copy of its content.

use std::fs;
use std::io::{self, BufRead, BufReader};
use std::path::Path;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use tempfile::TempDir;

use crate::{PROJECT, content, play};

struct Session {
    project: TempDir,
    keyboard: Sender<String>,
    screen: Receiver<String>,
}

impl Session {
    fn start() -> Self {
        let project = tempfile::tempdir().unwrap();
        for name in ["playbench.ron", "goods.ron", "towns.ron", "journey.ron"] {
            fs::copy(Path::new(PROJECT).join(name), project.path().join(name)).unwrap();
        }
        let ((keyboard, lines), (shown, screen)) = (mpsc::channel(), mpsc::channel());
        let ((reader, mut writer), folder) = (io::pipe().unwrap(), project.path().to_owned());
        std::thread::spawn(move || play(&folder, &lines, &mut writer).is_ok());
        std::thread::spawn(move || {
            let mut lines = BufReader::new(reader).lines();
            lines.try_for_each(|line| shown.send(line.unwrap()))
        });
        let session = Self {
            project,
            keyboard,
            screen,
        };
        session.sees("Three Wells, day 1 of 8. 20 of 200 coins.");
        session
    }

    fn types(&self, lines: &str) {
        for line in lines.split(", ") {
            self.keyboard.send(line.to_owned()).unwrap();
        }
    }

    #[track_caller]
    fn sees(&self, words: &str) {
        let mut lines =
            std::iter::from_fn(|| self.screen.recv_timeout(Duration::from_secs(30)).ok());
        assert!(lines.any(|line| line.contains(words)), "no `{words}`");
    }

    fn edits(&self, name: &str, old: &str, new: &str) {
        let path = self.project.path().join(name);
        fs::write(&path, fs::read_to_string(&path).unwrap().replace(old, new)).unwrap();
    }
}

#[test]
fn the_committed_schemas_are_current() {
    let fresh = tempfile::tempdir().unwrap();
    content::write_schemas(fresh.path()).unwrap();
    for name in ["good", "town", "journey"] {
        let read =
            |project: &Path| fs::read(project.join(format!("schemas/{name}.schema.json"))).unwrap();
        assert!(
            read(fresh.path()) == read(Path::new(PROJECT)),
            "the schema of `{name}` is stale: run the example once"
        );
    }
}

#[test]
fn good_trades_win_and_idle_travel_loses() {
    let trader = Session::start();
    trader.types("buy salt, go ford, sell salt, buy tea, go peak, sell tea, buy copper, go ford");
    trader.types("sell copper, buy tea, go peak, sell tea");
    trader.sees("You win the journey `first`, with 229 coins.");
    let idler = Session::start();
    idler.types("buy copper, go peak, go wells, go peak");
    idler.sees("Nobody here trades in `copper`.");
    idler.sees("You lose, with 20 coins.");
}

#[test]
fn play_goes_on_through_a_change_a_fault_and_its_mending() {
    let session = Session::start();
    session.types("buy salt 5");
    session.sees("10 of 200 coins");
    session.edits("towns.ron", r#""salt": 2"#, r#""salt": 7"#);
    session.sees("price   7, weight 1, you have 5");
    session.edits("towns.ron", r#""salt": 7"#, r#""slat": 9"#);
    session.sees("towns.ron:6:18: there is no `slat` in `goods`");
    session.types("sell salt 1");
    session.sees("17 of 200 coins");
    session.edits("towns.ron", "slat", "salt");
    session.sees("price   9, weight 1, you have 4");
}
