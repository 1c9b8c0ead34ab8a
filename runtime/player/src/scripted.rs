//! Has a bot play one online match with no window, and prints how it begins and ends.

use std::io::{self, Write};
use std::sync::mpsc;

use playbench_core::Project;
use playbench_net::{Cause, Ending, Match, Name, Online, Reason, Stake, Status, Versus, Visitor};
use serde_json::{Value as Json, json};

use crate::headless::print;
use crate::{HeadlessError, Rendezvous};

pub(crate) fn play<G: Versus>(
    project: &Project,
    rendezvous: &Rendezvous,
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
    let nickname: Name = rendezvous
        .nickname
        .as_deref()
        .unwrap_or("Bot")
        .parse()
        .map_err(HeadlessError::Refused)?;
    let (waker, news) = mpsc::sync_channel(1);
    let on_news = Box::new(move || _ = waker.try_send(()));
    let online = Online::<G>::visit(Visitor {
        address: rendezvous.address.clone(),
        nickname,
        is_bot: true,
        on_news,
    });
    online.wish(
        rendezvous.wish().map_err(HeadlessError::Refused)?,
        Stake::new(project, &content),
    );
    let outcome = follow(|| news.recv().ok().map(|()| online.status()));
    online.close();
    outcome
}

fn no_match(reason: impl ToString) -> Result<(), HeadlessError> {
    print(&json!({"event": "error", "message": reason.to_string()}))?;
    Err(HeadlessError::Refused(reason.to_string()))
}

/// Prints each step, until there is no more to come.
fn follow(mut next: impl FnMut() -> Option<Status>) -> Result<(), HeadlessError> {
    let (mut has_waited, mut has_matched) = (false, false);
    while let Some(status) = next() {
        if let Status::Playing(facts) | Status::Finished(facts, _) = &status
            && !std::mem::replace(&mut has_matched, true)
        {
            print(
                &json!({"event": "matched", "seat": facts.seat, "opponent": facts.opponent, "path": facts.path.word()}),
            )?;
        }
        match status {
            Status::Waiting { .. } if !std::mem::replace(&mut has_waited, true) => {
                _ = writeln!(io::stderr(), "Waiting for an opponent")
            }
            Status::Browsing {
                refusal: Some(refusal),
                ..
            } => return no_match(refusal),
            Status::Failed(trouble) => return no_match(trouble),
            Status::Finished(facts, ending) => {
                print(&finished(&facts, ending))?;
                let desync = HeadlessError::Refused(
                    "the two machines have computed different states, so the match is void"
                        .to_owned(),
                );
                return if ending.reason == Reason::Desync {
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
    facts: &Match,
    Ending {
        score,
        winner,
        reason,
    }: Ending,
) -> Json {
    let (reason, cause) = match reason {
        Reason::Score => ("score", None),
        Reason::Desync => ("desync", None),
        Reason::GaveUp | Reason::Disconnect(Cause::Left) => ("disconnect", Some("left")),
        Reason::Dropped => ("disconnect", Some("dropped")),
        Reason::Disconnect(Cause::Silent) => ("disconnect", Some("silent")),
        Reason::Disconnect(Cause::BadMessage) => ("disconnect", Some("bad_message")),
    };
    json!({"event": "finished", "seat": facts.seat, "score": score, "winner": winner, "reason": reason, "cause": cause, "path": facts.path.word()})
}
