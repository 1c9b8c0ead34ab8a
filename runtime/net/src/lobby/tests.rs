//! A real lobby on 127.0.0.1 that is full, or that has started a player against one who is gone.

use std::path::Path;
use std::time::Duration;

use playbench_core::Project;
use playbench_games::Game;
use playbench_games::fruit::FruitMerge;
use tokio::time::{sleep, timeout};

use super::*;
use crate::message::Message;
use crate::transport::Door;
use crate::{Online, Stake, Status, Trouble, Visitor, Wish, visit};

const PATIENCE: Duration = Duration::from_secs(60);

async fn until(holds: impl AsyncFn() -> bool) {
    let wait = async {
        while !holds().await {
            sleep(Duration::from_millis(10)).await;
        }
    };
    timeout(PATIENCE, wait).await.expect("it happens");
}

async fn lobby_for(players: usize) -> (Lobby, String) {
    let lobby = Lobby::with_room_for(players, vec![(Ipv4Addr::LOCALHOST, 0).into()], || ());
    until(async || lobby.address().is_some()).await;
    let address = lobby.address().unwrap().unwrap().to_string();
    (lobby, address)
}

/// A player who has been seated, or turned away.
async fn player(address: &str, wish: Wish) -> Online<FruitMerge> {
    let content = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../content");
    let project = Project::open(&content, playbench_schemas::games()).unwrap();
    let online = Online::visit(Visitor {
        address: address.to_owned(),
        nickname: "Player".parse().unwrap(),
        is_bot: false,
        on_news: Box::new(|| ()),
    });
    online.wish(
        wish,
        Stake::new(&project, &FruitMerge::load(&project).unwrap()),
    );
    until(async || {
        !matches!(
            online.status(),
            Status::Connecting | Status::Browsing { .. }
        )
    })
    .await;
    online
}

/// Takes a quick match, and is gone as soon as the lobby counts on it.
async fn vanish_in_the_countdown(address: &str) {
    let door = Door::knock(address).await.unwrap();
    let (endpoint, mut link) = visit::enter(&door, &mut None).await.unwrap();
    link.send(&Message::Enter {
        game: "fruit".parse().unwrap(),
        nickname: "Ghost".parse().unwrap(),
    });
    link.send(&Message::Wish(Some(Wish::Quick)));
    // Leaving sooner would tell the lobby, as a player who is killed does not.
    while !matches!(link.next().await.unwrap(), Message::Start(_)) {
        link.send(&Message::Beat);
    }
    endpoint.close().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn one_whose_quick_match_has_gone_in_the_countdown_is_back_in_the_queue() {
    let (_lobby, address) = lobby_for(MOST_PLAYERS).await;
    let first = player(&address, Wish::Quick).await;
    let is_meeting = || matches!(first.status(), Status::Meeting(_));
    tokio::join!(
        vanish_in_the_countdown(&address),
        until(async || is_meeting())
    );
    until(async || matches!(first.status(), Status::Waiting { .. } | Status::Failed(_))).await;
    assert_eq!(
        first.status(),
        Status::Waiting {
            room: None,
            opponent: None
        }
    );

    let second = player(&address, Wish::Quick).await;
    until(async || {
        [&first, &second]
            .iter()
            .all(|player| matches!(player.status(), Status::Playing(_)))
    })
    .await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_full_lobby_says_so_and_takes_a_player_again_once_one_has_left() {
    let (_lobby, address) = lobby_for(2).await;
    let host = async |room: &str| player(&address, Wish::Create(room.parse().unwrap())).await;
    let is_waiting = |player: &Online<_>| matches!(player.status(), Status::Waiting { .. });
    let (first, second) = (host("a").await, host("b").await);
    assert!(is_waiting(&first) && is_waiting(&second));
    assert_eq!(
        host("c").await.status(),
        Status::Failed(Trouble::Unreachable(
            address.clone(),
            "it is full, with 2 players".to_owned()
        ))
    );
    // Two who read the sign at once may both see room, so the relay counts too.
    let door = Door::knock(&address).await.unwrap();
    assert!(timeout(rooms::SILENCE, door.endpoint()).await.is_err());

    first.leave();
    until(async || Door::knock(&address).await.unwrap().attendance.players == 1).await;
    assert!(is_waiting(&host("c").await) && is_waiting(&second));
}
