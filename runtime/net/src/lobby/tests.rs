//! A real lobby on 127.0.0.1 that is full, or that has started a player against one who is gone.

use std::time::Duration;

use playbench_sim::testing::Sum;
use tokio::time::{sleep, timeout};

use super::*;
use crate::message::Message;
use crate::tests::{Idle, match_content};
use crate::transport::LobbyEndpoint;
use crate::{ClientConfig, MatchRequest, Online, OnlineError, OnlineStatus, client};

const TIMEOUT: Duration = Duration::from_secs(60);

async fn until(holds: impl AsyncFn() -> bool) {
    let wait = async {
        while !holds().await {
            sleep(Duration::from_millis(10)).await;
        }
    };
    timeout(TIMEOUT, wait).await.expect("it happens");
}

async fn lobby_for(players: usize) -> (Lobby, String) {
    let lobby = Lobby::with_max_players(players, vec![(Ipv4Addr::LOCALHOST, 0).into()], || ());
    until(async || lobby.address().is_some()).await;
    let address = lobby.address().unwrap().unwrap().to_string();
    (lobby, address)
}

/// A player who has been given a room, or refused.
async fn player(address: &str, request: MatchRequest) -> Online<Sum> {
    let online = Online::connect::<Idle>(ClientConfig {
        address: address.to_owned(),
        nickname: "Player".parse().unwrap(),
        is_bot: false,
        on_update: Box::new(|| ()),
    });
    online.request(request, match_content());
    until(async || {
        !matches!(
            online.status(),
            OnlineStatus::Connecting | OnlineStatus::Browsing { .. }
        )
    })
    .await;
    online
}

/// Takes a quick match, and is gone as soon as the lobby counts on it.
async fn vanish_in_the_countdown(address: &str) {
    let lobby_endpoint = LobbyEndpoint::discover(address).await.unwrap();
    let (endpoint, mut link) = client::enter(&lobby_endpoint, &mut None).await.unwrap();
    link.send(&Message::Enter {
        game: "sum".parse().unwrap(),
        nickname: "Ghost".parse().unwrap(),
    });
    link.send(&Message::MatchRequest(Some(MatchRequest::Quick)));
    // Leaving sooner would tell the lobby, as a player who is killed does not.
    while !matches!(link.next().await.unwrap(), Message::Start(_)) {
        link.send(&Message::Heartbeat);
    }
    endpoint.close().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn one_whose_quick_match_has_gone_in_the_countdown_is_back_in_the_queue() {
    let (_lobby, address) = lobby_for(MAX_PLAYERS).await;
    let first = player(&address, MatchRequest::Quick).await;
    let is_connecting = || matches!(first.status(), OnlineStatus::ConnectingToPeer(_));
    tokio::join!(
        vanish_in_the_countdown(&address),
        until(async || is_connecting())
    );
    until(async || {
        matches!(
            first.status(),
            OnlineStatus::Waiting { .. } | OnlineStatus::Failed(_)
        )
    })
    .await;
    assert_eq!(
        first.status(),
        OnlineStatus::Waiting {
            room: None,
            opponent: None
        }
    );

    let second = player(&address, MatchRequest::Quick).await;
    until(async || {
        [&first, &second]
            .iter()
            .all(|player| matches!(player.status(), OnlineStatus::Playing(_)))
    })
    .await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_full_lobby_says_so_and_takes_a_player_again_once_one_has_left() {
    let (_lobby, address) = lobby_for(2).await;
    let host =
        async |room: &str| player(&address, MatchRequest::Create(room.parse().unwrap())).await;
    let is_waiting = |player: &Online<_>| matches!(player.status(), OnlineStatus::Waiting { .. });
    let (first, second) = (host("a").await, host("b").await);
    assert!(is_waiting(&first) && is_waiting(&second));
    assert_eq!(
        host("c").await.status(),
        OnlineStatus::Failed(OnlineError::Unreachable(
            address.clone(),
            LobbyError::Full(2)
        ))
    );
    assert_eq!(
        LobbyError::Full(2).to_string(),
        "it is full, with 2 players"
    );
    // Two who read the status page at once may both see room, so the relay counts too.
    let lobby_endpoint = LobbyEndpoint::discover(&address).await.unwrap();
    assert!(
        timeout(rooms::CLIENT_TIMEOUT, lobby_endpoint.endpoint())
            .await
            .is_err()
    );

    first.leave();
    until(async || {
        LobbyEndpoint::discover(&address)
            .await
            .unwrap()
            .occupancy
            .players
            == 1
    })
    .await;
    assert!(is_waiting(&host("c").await) && is_waiting(&second));
}
