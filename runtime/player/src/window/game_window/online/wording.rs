//! What the online screens say, in the player's language.

use playbench_core::Project;
use playbench_net::{
    DisconnectCause, EndReason, MatchInfo, NetworkPath, OnlineError, OnlineStatus, RoomError,
};

use crate::window::Canvas;
use crate::window::language::{fill_placeholders, word};

/// What the bar under the game says.
pub(super) fn summary(project: &Project, language: &str, info: Option<&MatchInfo>) -> String {
    let Some(MatchInfo { opponent, path, .. }) = info else {
        return word(project, language, "common-online").to_owned();
    };
    let key = match path {
        NetworkPath::Direct => "online-direct",
        NetworkPath::Relayed => "online-relayed",
    };
    fill_placeholders(word(project, language, key), &[("opponent", opponent)])
}

pub(super) fn online_error(canvas: &Canvas<'_>, error: &OnlineError) -> String {
    match error {
        OnlineError::Unreachable(address, reason) => {
            let reason = reason
                .to_string()
                .replacen('`', "“", 1)
                .replacen('`', "”", 1);
            canvas.format_word(
                "online-unreachable",
                &[("address", &address), ("reason", &reason)],
            )
        }
        OnlineError::LobbyLost => canvas.word("online-lobby-lost").to_owned(),
        OnlineError::NoOpponent(opponent) => {
            canvas.format_word("online-no-opponent", &[("opponent", &opponent)])
        }
        OnlineError::OtherVersion {
            is_of_lobby,
            theirs,
            ours,
        } => {
            let key = if *is_of_lobby {
                "online-lobby-version"
            } else {
                "online-opponent-version"
            };
            canvas.format_word(key, &[("theirs", theirs), ("ours", ours)])
        }
        OnlineError::OtherContent(files) => canvas.format_word(
            "online-other-content",
            &[("files", &OnlineError::listed(files))],
        ),
    }
}

pub(super) fn room_error(canvas: &Canvas<'_>, refusal: &RoomError) -> String {
    let (key, room) = match refusal {
        RoomError::RoomFull(room) => ("online-room-full", room),
        RoomError::NoSuchRoom(room) => ("online-no-such-room", room),
        RoomError::NameTaken(room) => ("online-room-exists", room),
        RoomError::TooManyRooms => return canvas.word("online-too-many-rooms").to_owned(),
    };
    canvas.format_word(key, &[("room", room)])
}

/// A heading and a line, for a time in which the player can only wait.
pub(super) fn wait(canvas: &Canvas<'_>, status: &OnlineStatus) -> [String; 2] {
    match status {
        OnlineStatus::Waiting {
            opponent: Some(opponent),
            ..
        }
        | OnlineStatus::ConnectingToPeer(opponent) => [
            canvas.format_word("online-against", &[("opponent", &opponent)]),
            canvas.word("online-starting").to_owned(),
        ],
        OnlineStatus::Waiting { room, .. } => [
            room.as_ref().map_or_else(
                || canvas.word("online-quick-match").to_owned(),
                ToString::to_string,
            ),
            canvas.word("online-waiting").to_owned(),
        ],
        _ => [canvas.word("online-connecting").to_owned(), String::new()],
    }
}

/// Why a match has ended, unless its score says.
pub(super) fn reason(
    canvas: &Canvas<'_>,
    MatchInfo { opponent, .. }: &MatchInfo,
    reason: EndReason,
) -> Option<String> {
    let key = match reason {
        EndReason::Score => return None,
        EndReason::GaveUp => "online-gave-up",
        EndReason::Disconnect(DisconnectCause::Left) => "online-opponent-left",
        EndReason::Disconnect(DisconnectCause::Silent) => "online-opponent-lost",
        EndReason::Disconnect(DisconnectCause::BadMessage) => "online-bad-message",
        EndReason::Dropped => "online-dropped",
        EndReason::Desync => "online-desync",
    };
    Some(canvas.format_word(key, &[("opponent", opponent)]))
}
