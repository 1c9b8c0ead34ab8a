//! What the online screens say, in the player's language.

use playbench_net::{
    DisconnectCause, EndReason, MatchInfo, NetworkPath, OnlineError, OnlineStatus, RoomError,
};

use crate::window::language::say;
use crate::window::{Canvas, Word};

/// The same words that a command prints, as a sentence.
fn sentence(words: &impl ToString) -> String {
    let mut words = words
        .to_string()
        .replacen('`', "“", 1)
        .replacen('`', "”", 1);
    words
        .get_mut(..1)
        .into_iter()
        .for_each(str::make_ascii_uppercase);
    words
}

/// The nickname of a player who gives none.
pub(super) fn anonymous(language: &str) -> &'static str {
    say(language, "Player", "플레이어")
}

/// What the bar under the game says.
pub(super) fn summary(language: &str, facts: Option<&MatchInfo>) -> String {
    let Some(MatchInfo { opponent, path, .. }) = facts else {
        return Word::Online.in_language(language).to_owned();
    };
    let way = match path {
        NetworkPath::Direct => say(language, "direct", "직접 연결"),
        NetworkPath::Relayed => say(language, "relayed by the lobby", "로비가 중계"),
    };
    say(
        language,
        format!("Online against {opponent}, {way}"),
        format!("{opponent} 님과 온라인 대전 중, {way}"),
    )
}

pub(super) fn hosting_hint(canvas: &Canvas<'_>) -> &'static str {
    canvas.say(
        "One player hosts, which opens a lobby to the local network, and the other connects to it. Both need the same content.",
        "한 사람이 같은 네트워크에 로비를 열고, 다른 사람이 거기에 접속해요. 두 사람의 콘텐츠가 같아야 해요.",
    )
}

pub(super) fn trouble(canvas: &Canvas<'_>, trouble: &OnlineError) -> String {
    let korean = match trouble {
        OnlineError::Unreachable(address, _) => {
            format!(
                "로비({address})에 접속할 수 없어요. 주소와 포트가 맞는지, 로비가 열려 있는지 확인하세요"
            )
        }
        OnlineError::LobbyLost => "로비와의 연결이 끊어졌어요".to_owned(),
        OnlineError::NoOpponent(opponent) => format!("{opponent} 님과 연결하지 못했어요"),
        OnlineError::OtherVersion {
            is_of_lobby,
            theirs,
            ours,
        } => format!(
            "{}의 Playbench 버전이 달라요: 그쪽은 {theirs}, 이쪽은 {ours}",
            if *is_of_lobby { "로비" } else { "상대" }
        ),
        OnlineError::OtherContent(files) => {
            format!("상대와 콘텐츠가 달라요: {}", OnlineError::listed(files))
        }
    };
    canvas.say(sentence(trouble), korean)
}

pub(super) fn refusal(canvas: &Canvas<'_>, refusal: &RoomError) -> String {
    let korean = match refusal {
        RoomError::RoomFull(room) => format!("“{room}” 방이 가득 찼어요"),
        RoomError::NoSuchRoom(room) => format!("“{room}” 방이 없어요"),
        RoomError::NameTaken(room) => format!("“{room}” 방이 이미 있어요"),
        RoomError::TooManyRooms => "로비에 방이 너무 많아요".to_owned(),
    };
    canvas.say(sentence(refusal), korean)
}

/// A heading and a line, for a time in which the player can only wait.
pub(super) fn wait(canvas: &Canvas<'_>, status: &OnlineStatus) -> [String; 2] {
    let starting = |opponent| {
        [
            canvas.say(format!("Against {opponent}"), format!("상대: {opponent}")),
            canvas
                .say("The match is starting…", "곧 시작해요…")
                .to_owned(),
        ]
    };
    match status {
        OnlineStatus::Waiting {
            opponent: Some(opponent),
            ..
        }
        | OnlineStatus::ConnectingToPeer(opponent) => starting(opponent),
        OnlineStatus::Waiting { room, .. } => [
            room.as_ref().map_or_else(
                || canvas.say("Quick match", "빠른 대전").to_owned(),
                ToString::to_string,
            ),
            canvas
                .say("Waiting for an opponent…", "상대를 기다리는 중…")
                .to_owned(),
        ],
        _ => [
            canvas.say("Connecting…", "접속하는 중…").to_owned(),
            String::new(),
        ],
    }
}

/// Why a match has ended, unless its score says.
pub(super) fn reason(
    canvas: &Canvas<'_>,
    MatchInfo { opponent, .. }: &MatchInfo,
    reason: EndReason,
) -> Option<String> {
    Some(match reason {
        EndReason::Score => return None,
        EndReason::GaveUp => canvas.say("You have given up.", "기권했어요.").to_owned(),
        EndReason::Disconnect(DisconnectCause::Left) => canvas.say(
            format!("{opponent} has left."),
            format!("{opponent} 님이 나갔어요."),
        ),
        EndReason::Disconnect(DisconnectCause::Silent) => canvas.say(
            format!("The connection to {opponent} is lost."),
            format!("{opponent} 님과의 연결이 끊어졌어요."),
        ),
        EndReason::Disconnect(DisconnectCause::BadMessage) => canvas.say(
            format!("{opponent} has sent something that is no part of the game."),
            format!("{opponent} 님이 잘못된 데이터를 보냈어요."),
        ),
        EndReason::Dropped => canvas
            .say(
                "This machine fell silent for too long, or sent what the other could not read.",
                "이 컴퓨터가 너무 오래 응답하지 않았거나 잘못된 데이터를 보냈어요.",
            )
            .to_owned(),
        EndReason::Desync => canvas
            .say(
                "The two machines no longer agree on the game.",
                "두 컴퓨터의 게임 상태가 어긋났어요.",
            )
            .to_owned(),
    })
}
