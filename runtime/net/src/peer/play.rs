//! Runs a match over the connection to the opponent, in real time.

use std::time::{Duration, Instant};

use playbench_sim::{Seat, TICKS_PER_SECOND};
use tokio::time::{MissedTickBehavior, interval};

use crate::client_state::ClientContext;
use crate::link::{Link, LinkError};
use crate::message::{MatchStart, Message};
use crate::netcode::Content;
use crate::online_match::Match;
use crate::{DisconnectCause, MatchInfo, Netcode, OnlineStatus};

/// What a match handles next, in the order of priority.
enum MatchEvent {
    Leave,
    Received(Result<Message, LinkError>),
    Tick,
}

pub(crate) async fn play<N: Netcode>(
    context: &ClientContext<N::Game>,
    mut link: Link,
    start: MatchStart,
    content: &Content<N>,
) {
    let seat = if start.has_first_seat {
        Seat::One
    } else {
        Seat::Two
    };
    let mut info = MatchInfo {
        seat,
        nickname: context.config.nickname.clone(),
        opponent: start.opponent,
        path: link.path(),
    };
    let mut online_match = Match::<N>::begin(content, start.seed, seat, context.config.is_bot);
    context.publish(online_match.state(content), Vec::new());
    context.set_status(OnlineStatus::Playing(info.clone()));
    let mut ticks = interval(Duration::from_secs(1) / TICKS_PER_SECOND);
    let began = Instant::now();
    ticks.set_missed_tick_behavior(MissedTickBehavior::Skip);
    let ending = loop {
        let event = tokio::select! {
            biased;
            () = context.wait_for_leave() => MatchEvent::Leave,
            message = link.next() => MatchEvent::Received(message),
            _ = ticks.tick() => MatchEvent::Tick,
        };
        online_match.set_time(began.elapsed());
        match event {
            MatchEvent::Leave => online_match.leave(),
            MatchEvent::Received(Ok(message)) => online_match.receive(content, message),
            MatchEvent::Received(Err(LinkError::Closed)) => {
                online_match.drop_opponent(DisconnectCause::Silent);
            }
            MatchEvent::Received(Err(_)) => online_match.drop_opponent(DisconnectCause::BadMessage),
            MatchEvent::Tick => {
                let inputs = std::mem::take(&mut context.shared().inputs);
                let events = online_match.tick(content, &inputs);
                context.publish(online_match.state(content), events);
                // A connection that is closing has no path.
                if link.is_open() {
                    info.path = link.path();
                    context.set_status(OnlineStatus::Playing(info.clone()));
                }
            }
        }
        for message in online_match.take_outbox() {
            link.send(&message);
        }
        if let Some(ending) = online_match.ending() {
            break ending;
        }
    };
    context.publish(online_match.state(content), Vec::new());
    context.set_status(OnlineStatus::Finished(info, ending));
    link.close().await;
}
