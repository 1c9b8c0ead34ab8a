//! Runs a match over the connection to the opponent, in real time.

use std::time::{Duration, Instant};

use playbench_games::TICKS_PER_SECOND;
use tokio::time::{MissedTickBehavior, interval};

use crate::contest::Contest;
use crate::link::{Break, Link};
use crate::message::{Message, Start};
use crate::online::Desk;
use crate::{Cause, Match, Seat, Status, Versus};

/// What a match sees to next, the most pressing first.
enum Turn {
    Leave,
    Hear(Result<Message, Break>),
    Tick,
}

pub(crate) async fn play<G: Versus>(
    desk: &Desk<G>,
    mut link: Link,
    start: Start,
    content: &G::Content,
) {
    let seat = if start.has_first_seat {
        Seat::One
    } else {
        Seat::Two
    };
    let mut facts = Match {
        seat,
        nickname: desk.visitor.nickname.clone(),
        opponent: start.opponent,
        path: link.path(),
    };
    let mut contest = Contest::<G>::begin(content, start.seed, seat, desk.visitor.is_bot);
    desk.show(contest.state(content), Vec::new());
    desk.report(Status::Playing(facts.clone()));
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
        contest.set_time(began.elapsed());
        match turn {
            Turn::Leave => contest.leave(),
            Turn::Hear(Ok(message)) => contest.hear(content, message),
            Turn::Hear(Err(Break::Closed)) => contest.lose_opponent(Cause::Silent),
            Turn::Hear(Err(_)) => contest.lose_opponent(Cause::BadMessage),
            Turn::Tick => {
                let inputs = std::mem::take(&mut desk.board().inputs);
                let events = contest.tick(content, &inputs);
                desk.show(contest.state(content), events);
                // A connection that is going has no path to tell of.
                if link.is_open() {
                    facts.path = link.path();
                    desk.report(Status::Playing(facts.clone()));
                }
            }
        }
        contest
            .take_outbox()
            .iter()
            .for_each(|message| link.send(message));
        if let Some(ending) = contest.ending() {
            break ending;
        }
    };
    desk.show(contest.state(content), Vec::new());
    desk.report(Status::Finished(facts, ending));
    link.part().await;
}
