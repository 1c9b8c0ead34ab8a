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
use crate::setup::Connect;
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
            return Err(HeadlessError::Content(findings));
        }
    };
    let nickname: Name = online
        .nickname
        .as_deref()
        .unwrap_or("Bot")
        .parse()
        .map_err(HeadlessError::Name)?;
    let (waker, wake_ups) = mpsc::sync_channel(1);
    let on_update = Box::new(move || {
        let _ = waker.try_send(());
    });
    let client = connect(ClientConfig {
        address: online.address.clone(),
        nickname,
        is_bot: true,
        on_update,
    });
    client.request(
        online.request().map_err(HeadlessError::Name)?,
        MatchContent::new(project, &content),
    );
    let outcome = follow(|| wake_ups.recv().ok().map(|()| client.status()));
    client.close();
    outcome
}

fn no_match(error: HeadlessError) -> Result<(), HeadlessError> {
    print(&json!({"event": "error", "message": error.to_string()}))?;
    Err(error)
}

/// Prints each step, until there is no more to come.
fn follow(mut next: impl FnMut() -> Option<OnlineStatus>) -> Result<(), HeadlessError> {
    let (mut has_waited, mut has_matched) = (false, false);
    while let Some(status) = next() {
        if let OnlineStatus::Playing(info) | OnlineStatus::Finished(info, _) = &status
            && !std::mem::replace(&mut has_matched, true)
        {
            print(
                &json!({"event": "matched", "seat": info.seat, "opponent": info.opponent, "path": info.path.word()}),
            )?;
        }
        match status {
            OnlineStatus::Waiting { .. } if !std::mem::replace(&mut has_waited, true) => {
                let _ = writeln!(io::stderr(), "Waiting for an opponent");
            }
            OnlineStatus::Browsing {
                refusal: Some(refusal),
                ..
            } => return no_match(HeadlessError::Room(refusal)),
            OnlineStatus::Failed(error) => return no_match(HeadlessError::Online(error)),
            OnlineStatus::Finished(info, ending) => {
                print(&finished(&info, ending))?;
                return if ending.reason == EndReason::Desync {
                    Err(HeadlessError::Desync)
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
    info: &MatchInfo,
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
    json!({"event": "finished", "seat": info.seat, "score": score, "winner": winner, "reason": reason, "cause": cause, "path": info.path.word()})
}
