//! What lies over an online match: the question whether to give up, and the result.

use egui::{Align2, Key};
use playbench_net::{EndReason, MatchEnding, MatchInfo};

use super::{Choice, wording};
use crate::window::{Canvas, MatchResult, Word};

pub(super) fn give_up(canvas: &Canvas<'_>) -> Option<Choice> {
    canvas.interrupt(canvas.say("Give up?", "기권할까요?"), -84.0);
    let words = canvas.say(
        "The match goes on meanwhile.\nLeaving loses.",
        "대전은 멈추지 않아요.\n나가면 져요.",
    );
    canvas.paragraph(
        canvas.centred([0.0, -36.0], [240.0, 40.0]),
        Align2::CENTER_TOP,
        words,
        13.0,
        canvas.palette.faint(),
    );
    let entries = [
        (canvas.say("Play on", "계속하기"), Choice::PlayOn),
        (canvas.say("Give up", "기권"), Choice::GiveUp),
    ];
    canvas
        .menu(18.0, &entries)
        .or(canvas.is_pressed(&[Key::Escape]).then_some(Choice::PlayOn))
}

/// It springs in as `share` goes from 0 to 1.
pub(super) fn result(
    canvas: &Canvas<'_>,
    facts: &MatchInfo,
    ending: MatchEnding,
    share: f32,
) -> Option<Choice> {
    let standing = match ending.winner {
        Some(winner) if winner == facts.seat => MatchResult::Won,
        Some(_) => MatchResult::Lost,
        None if ending.reason == EndReason::Desync => MatchResult::Void,
        None => MatchResult::Drawn,
    };
    let sides = [facts.seat, facts.seat.other()]
        .map(|seat| (facts.name_in(seat).as_str(), ending.score[seat]));
    let why = wording::reason(canvas, facts, ending.reason);
    canvas
        .match_card(share, standing, sides, why.as_deref())
        .buttons(
            (canvas.word(Word::Leave), Choice::ComeBack),
            (canvas.say("Lobby", "로비로"), Choice::Again),
        )
        .or((share >= 1.0 && canvas.is_pressed(&[Key::Escape])).then_some(Choice::Again))
        // Space plays the game too, and must not sweep the result away.
        .filter(|_| !canvas.is_pressed(&[Key::Space]))
}
