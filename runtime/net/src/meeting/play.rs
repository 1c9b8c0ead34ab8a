//! Runs a match over the connection to the opponent, in real time.

use std::time::{Duration, Instant};

use playbench_sim::{Seat, TICKS_PER_SECOND};
use tokio::time::{MissedTickBehavior, interval};

use crate::link::{Break, Link};
use crate::message::{Message, Start};
use crate::netcode::Content;
use crate::online::Desk;
use crate::online_match::Match;
use crate::{DisconnectCause, MatchInfo, Netcode, OnlineStatus};

/// What a match sees to next, the most pressing first.
enum Turn {
    Leave,
    Hear(Result<Message, Break>),
    Tick,
}

pub(crate) async fn play<N: Netcode>(
    desk: &Desk<N::Game>,
    mut link: Link,
    start: Start,
    content: &Content<N>,
) {
    let seat = if start.has_first_seat {
        Seat::One
    } else {
        Seat::Two
    };
    let mut facts = MatchInfo {
        seat,
        nickname: desk.visitor.nickname.clone(),
        opponent: start.opponent,
        path: link.path(),
    };
    let mut online_match = Match::<N>::begin(content, start.seed, seat, desk.visitor.is_bot);
    desk.show(online_match.state(content), Vec::new());
    desk.report(OnlineStatus::Playing(facts.clone()));
    let (mut ticks, began) = (
        interval(Duration::from_secs(1) / TICKS_PER_SECOND),
        Instant::now(),
    );
    ticks.set_missed_tick_behavior(MissedTickBehavior::Skip);
    let ending = loop {
        let turn = tokio::select! {
            biased;
            () = desk.leaving() => Turn::Leave,
            message = link.next() => Turn::Hear(message),
            _ = ticks.tick() => Turn::Tick,
        };
        online_match.set_time(began.elapsed());
        match turn {
            Turn::Leave => online_match.leave(),
            Turn::Hear(Ok(message)) => online_match.receive(content, message),
            Turn::Hear(Err(Break::Closed)) => online_match.lose_opponent(DisconnectCause::Silent),
            Turn::Hear(Err(_)) => online_match.lose_opponent(DisconnectCause::BadMessage),
            Turn::Tick => {
                let inputs = std::mem::take(&mut desk.board().inputs);
                let events = online_match.tick(content, &inputs);
                desk.show(online_match.state(content), events);
                // A connection that is going has no path to tell of.
                if link.is_open() {
                    facts.path = link.path();
                    desk.report(OnlineStatus::Playing(facts.clone()));
                }
            }
        }
        online_match
            .take_outbox()
            .iter()
            .for_each(|message| link.send(message));
        if let Some(ending) = online_match.ending() {
            break ending;
        }
    };
    desk.show(online_match.state(content), Vec::new());
    desk.report(OnlineStatus::Finished(facts, ending));
    link.part().await;
}
