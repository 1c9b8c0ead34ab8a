//! Has a bot play one online match with no window, and prints how it begins and ends.

use std::io::{self, Write};
use std::sync::mpsc;

use playbench_core::Project;
use playbench_net::{
    ClientConfig, DisconnectCause, EndReason, MatchContent, MatchEnding, MatchInfo, Name,
    OnlineStatus,
};
use playbench_sim::Game;
use serde_json::{Value as Json, json};

use crate::headless::print;
use crate::players::Connect;
use crate::{HeadlessError, OnlineSetup};

pub(crate) fn play<G: Game>(
    connect: Connect<G>,
    project: &Project,
    online: &OnlineSetup,
) -> Result<(), HeadlessError> {
    let content = match G::load(project) {
        Ok(content) => content,
        Err(findings) => {
            print(&json!({"event": "rejected", "findings": findings}))?;
            let lines = findings
                .iter()
                .take(10)
                .map(|finding| format!("\n{finding}"));
            return Err(HeadlessError::Refused(format!(
                "the game's content does not load:{}",
                String::from_iter(lines)
            )));
        }
    };
    let nickname: Name = online
        .nickname
        .as_deref()
        .unwrap_or("Bot")
        .parse::<Name>()
        .map_err(|error| HeadlessError::Refused(error.to_string()))?;
    let (waker, news) = mpsc::sync_channel(1);
    let on_update = Box::new(move || _ = waker.try_send(()));
    let client = connect(ClientConfig {
        address: online.address.clone(),
        nickname,
        is_bot: true,
        on_update,
    });
    client.request(
        online
            .request()
            .map_err(|error| HeadlessError::Refused(error.to_string()))?,
        MatchContent::new(project, &content),
    );
    let outcome = follow(|| news.recv().ok().map(|()| client.status()));
    client.close();
    outcome
}

fn no_match(reason: impl ToString) -> Result<(), HeadlessError> {
    print(&json!({"event": "error", "message": reason.to_string()}))?;
    Err(HeadlessError::Refused(reason.to_string()))
}

/// Prints each step, until there is no more to come.
fn follow(mut next: impl FnMut() -> Option<OnlineStatus>) -> Result<(), HeadlessError> {
    let (mut has_waited, mut has_matched) = (false, false);
    while let Some(status) = next() {
        if let OnlineStatus::Playing(facts) | OnlineStatus::Finished(facts, _) = &status
            && !std::mem::replace(&mut has_matched, true)
        {
            print(
                &json!({"event": "matched", "seat": facts.seat, "opponent": facts.opponent, "path": facts.path.word()}),
            )?;
        }
        match status {
            OnlineStatus::Waiting { .. } if !std::mem::replace(&mut has_waited, true) => {
                _ = writeln!(io::stderr(), "Waiting for an opponent");
            }
            OnlineStatus::Browsing {
                refusal: Some(refusal),
                ..
            } => return no_match(refusal),
            OnlineStatus::Failed(trouble) => return no_match(trouble),
            OnlineStatus::Finished(facts, ending) => {
                print(&finished(&facts, ending))?;
                let desync = HeadlessError::Refused(
                    "the two machines have computed different states, so the match is void"
                        .to_owned(),
                );
                return if ending.reason == EndReason::Desync {
                    Err(desync)
                } else {
                    Ok(())
                };
            }
            _ => {}
        }
    }
    Ok(())
}

fn finished(
    facts: &MatchInfo,
    MatchEnding {
        score,
        winner,
        reason,
    }: MatchEnding,
) -> Json {
    let (reason, cause) = match reason {
        EndReason::Score => ("score", None),
        EndReason::Desync => ("desync", None),
        EndReason::GaveUp | EndReason::Disconnect(DisconnectCause::Left) => {
            ("disconnect", Some("left"))
        }
        EndReason::Dropped => ("disconnect", Some("dropped")),
        EndReason::Disconnect(DisconnectCause::Silent) => ("disconnect", Some("silent")),
        EndReason::Disconnect(DisconnectCause::BadMessage) => ("disconnect", Some("bad_message")),
    };
    json!({"event": "finished", "seat": facts.seat, "score": score, "winner": winner, "reason": reason, "cause": cause, "path": facts.path.word()})
}
