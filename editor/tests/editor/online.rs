//! The online screens, in two editors' play panels, with a lobby on loopback.

use std::sync::mpsc;

use egui::Key;
use playbench_net::Lobby;

use crate::driver::*;

fn lobby() -> (Lobby, String) {
    let (sender, is_ready) = mpsc::channel();
    let lobby = Lobby::start(vec!["127.0.0.1:0".parse().unwrap()], move || {
        _ = sender.send(())
    });
    is_ready.recv().unwrap();
    let address = lobby.address().unwrap().unwrap().to_string();
    (lobby, address)
}

/// A player of the duel who has asked for the lobby at `address`.
fn connecting(nickname: &str, address: &str) -> Driver {
    let mut driver = Driver::on_game("duel", |_| ());
    driver
        .click("Menu")
        .click("Leave")
        .wait_until(|driver| driver.shows("Two players"));
    driver
        .click("Online")
        .write(nickname)
        .press(&[Key::Tab])
        .write(address)
        .click("Connect");
    driver
}

#[test]
fn a_room_is_created_and_joined_and_giving_up_loses() {
    let (_lobby, address) = lobby();
    let [mut owner, mut guest] = ["Ginger", "연탄"].map(|nickname| connecting(nickname, &address));
    guest
        .wait_until(|driver| driver.shows("Quick match"))
        .write("den")
        .click("Join")
        .wait_until(|driver| driver.shows("There is no room “den”"));
    owner
        .wait_until(|driver| driver.shows("There is no room yet"))
        .write("den")
        .click("Create");
    owner.wait_until(|driver| driver.shows("Waiting for an opponent"));
    guest
        .click("Join")
        .wait_until(|driver| driver.shows("Online against Ginger"));
    owner.wait_until(|driver| driver.shows("연탄 90/90"));

    let settings = owner.read("duel/settings.ron");
    std::fs::write(
        owner.path("duel/settings.ron"),
        settings.replace("hp: 90", "hp: 95"),
    )
    .unwrap();
    owner.wait_until(|driver| driver.shows("The new content waits"));
    assert!(guest.press(&[Key::F5]).shows("Leave online play first"));
    guest
        .click("Menu")
        .click("Give up")
        .wait_until(|driver| driver.shows("You have given up"));
    owner.wait_until(|driver| driver.shows("You win!") && driver.shows("연탄 has left"));

    for driver in [&mut owner, &mut guest] {
        driver.harness.run_steps(10);
        driver
            .click("Lobby")
            .wait_until(|driver| driver.shows("Quick match"))
            .click("Quick match");
    }
    guest.wait_until(|driver| {
        driver.shows("The opponent has different content, in duel/settings.ron")
    });
    guest.wait_until(|driver| driver.shows("Quick match"));
    assert!(guest.click("Back").click("Back").shows("Two players"));
}

#[test]
fn a_lobby_that_is_not_there_gets_a_clear_message() {
    let address = std::net::TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap()
        .to_string();
    assert!(
        connecting("Ginger", &address)
            .wait_until(|driver| driver.shows("cannot be reached"))
            .shows("Host on this machine")
    );
}
