//! A thousand saves under a running game.

use std::fs;

use crate::headless::Game;
use crate::sandbox::*;

const SAVES: u64 = 1000;
const FURNISHED: &str = r#"[(id: "desk", name: {"en": "Desk"}, art: "🪑", price: PRICE)]"#;

/// A file of 100 KB, so that keeping each version would show.
fn save(sandbox: &Sandbox, price: u64) {
    let text = format!(
        "{}\n// {}\n",
        FURNISHED.replace("PRICE", &price.to_string()),
        "-".repeat(100_000)
    );
    match price % 3 {
        0 => sandbox.write(FURNITURE, text),
        1 => {
            sandbox.write(".new", text);
            fs::rename(sandbox.path(".new"), sandbox.path(FURNITURE)).unwrap();
        }
        _ => {
            fs::remove_file(sandbox.path(FURNITURE)).unwrap();
            sandbox.write(FURNITURE, text);
        }
    }
}

fn start(flags: &[&str]) -> (Sandbox, Game) {
    let sandbox = Sandbox::empty();
    sandbox.write("playbench.ron", r#"(format: 1, games: ["sokoban"])"#);
    sandbox.write(
        "sokoban/stages/lane.csv",
        "0,0,0,0,0,0\n0,5,1,3,2,0\n0,0,0,0,0,0\n",
    );
    save(&sandbox, 0);
    let mut game = Game::start(&sandbox, flags);
    game.expect("ready");
    game.apply("right");
    (sandbox, game)
}

/// Waits, without asking, until the game has this price. It may see any earlier version on the way, but none twice.
fn follow(game: &Game, last: u64) {
    let mut seen = None;
    while seen != Some(last) {
        let event = game.next_event();
        if event["event"] == "reloaded" {
            assert_eq!(event["state"]["moves"], 1);
            let price = event["state"]["shop"]["desk"].as_u64();
            assert!(
                price.is_none() || price >= seen,
                "{price:?} came after {seen:?}"
            );
            seen = price.or(seen);
        }
    }
}

#[test]
fn the_game_ends_on_the_last_of_a_thousand_saves() {
    for flags in [&[][..], &["--poll"]] {
        let (sandbox, mut game) = start(flags);
        for price in 1..=SAVES {
            save(&sandbox, price);
        }
        follow(&game, SAVES);
        assert_eq!(game.apply("sync")["shop"]["desk"], SAVES);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_thousand_reloads_leave_the_memory_flat() {
    let (sandbox, game) = start(&[]);
    let kilobytes_after = |prices: std::ops::RangeInclusive<u64>| {
        for price in prices {
            save(&sandbox, price);
            follow(&game, price);
        }
        let status = fs::read_to_string(format!("/proc/{}/status", game.process())).unwrap();
        let line = status
            .lines()
            .find_map(|line| line.strip_prefix("RssAnon:"))
            .unwrap();
        line.trim().trim_end_matches(" kB").parse::<u64>().unwrap()
    };
    let (early, late) = (kilobytes_after(1..=100), kilobytes_after(101..=SAVES));
    assert!(late < early + 2000, "{early} kB became {late} kB");
}
