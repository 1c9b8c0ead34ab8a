//! The online screens, in two editors' play panels, with a lobby on loopback.

use std::sync::mpsc;

use egui::{Event, ImeEvent, Key};
use egui_kittest::kittest::Queryable;
use playbench_net::Lobby;

use crate::driver::*;

fn lobby() -> (Lobby, String) {
    let (sender, is_ready) = mpsc::channel();
    let lobby = Lobby::start(vec!["127.0.0.1:0".parse().unwrap()], move || {
        _ = sender.send(());
    });
    is_ready.recv().unwrap();
    let address = lobby.address().unwrap().unwrap().to_string();
    (lobby, address)
}

/// A player of the duel at its title.
fn at_the_title() -> Driver {
    let mut driver = Driver::on_game("duel", |_| ());
    driver
        .click("Menu")
        .click("Leave")
        .wait_until(|driver| driver.shows("Two players"));
    driver
}

/// A player of the duel who has asked for the lobby at `address`.
fn connecting(nickname: &str, address: &str) -> Driver {
    let mut driver = at_the_title();
    driver
        .click("Online")
        .write(nickname)
        .press(&[Key::Tab])
        .write(address)
        .click("Connect");
    driver
}

#[test]
fn closing_the_window_says_goodbye_and_the_bar_is_in_the_players_language() {
    let (_lobby, address) = lobby();
    let mut leaver = connecting("Ginger", &address);
    let mut stayer = at_the_title();
    stayer
        .click("Options")
        .wait_until(|driver| driver.shows("Language +"));
    stayer
        .click("Language +")
        .click("뒤로")
        .wait_until(|driver| driver.shows("둘이서 하기"));
    stayer
        .click("온라인 대전")
        .press(&[Key::Tab])
        .write(&address)
        .click("접속");
    stayer
        .wait_until(|driver| driver.shows("빠른 대전"))
        .click("빠른 대전");
    leaver
        .wait_until(|driver| driver.shows("Quick match"))
        .click("Quick match");
    leaver.wait_until(|driver| driver.shows("Online against 플레이어"));
    stayer.wait_until(|driver| driver.shows("Ginger 님과 온라인 대전 중"));
    drop(leaver);
    assert!(
        stayer
            .wait_until(|driver| driver.shows("승리!"))
            .shows("Ginger 님이 나갔어요")
    );
}

#[test]
fn a_field_shows_a_syllable_while_it_is_composed() {
    let composed = |text: &str| {
        Event::Ime(ImeEvent::Preedit {
            text: text.to_owned(),
            active_range_chars: None,
        })
    };
    let erase = Event::Key {
        key: Key::Backspace,
        physical_key: None,
        pressed: true,
        repeat: false,
        modifiers: Default::default(),
    };
    let mut driver = at_the_title();
    driver.click("Online");
    for (events, shown) in [
        (vec![composed("ㅇ"), composed("연")], "연"),
        (
            vec![
                composed(""),
                Event::Ime(ImeEvent::Commit("연".to_owned())),
                composed("탄"),
            ],
            "연탄",
        ),
        (vec![erase.clone(), composed("타")], "연타"),
        (vec![composed("")], "연"),
        (
            vec![
                Event::Text("ab".to_owned()),
                erase,
                Event::Text("c".to_owned()),
            ],
            "연ac",
        ),
        (vec![Event::Paste(" pasted\n".to_owned())], "pasted"),
    ] {
        driver.harness.input_mut().events.extend(events);
        let field = driver.settle().harness.get_by_label("Your nickname");
        assert_eq!(field.value().as_deref(), Some(shown));
    }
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
