//! What lies over an online match: the question whether to give up, and the result.

use egui::{Align2, Key};
use playbench_net::{EndReason, MatchEnding, MatchInfo};

use super::{Choice, wording};
use crate::window::{Canvas, MatchResult};

pub(super) fn give_up(canvas: &Canvas<'_>) -> Option<Choice> {
    canvas.menu_overlay(canvas.word("online-give-up-question"), -84.0);
    let text = canvas.word("online-give-up-warning");
    canvas.paragraph(
        canvas.centred([0.0, -36.0], [240.0, 40.0]),
        Align2::CENTER_TOP,
        text,
        13.0,
        canvas.palette.faint(),
    );
    let entries = [
        (canvas.word("online-play-on"), Choice::PlayOn),
        (canvas.word("online-give-up"), Choice::GiveUp),
    ];
    canvas
        .menu(18.0, &entries)
        .or(canvas.is_pressed(&[Key::Escape]).then_some(Choice::PlayOn))
}

/// It springs in as `fraction` goes from 0 to 1.
pub(super) fn result(
    canvas: &Canvas<'_>,
    info: &MatchInfo,
    ending: MatchEnding,
    fraction: f32,
) -> Option<Choice> {
    let result = match ending.winner {
        Some(winner) if winner == info.seat => MatchResult::Won,
        Some(_) => MatchResult::Lost,
        None if ending.reason == EndReason::Desync => MatchResult::Void,
        None => MatchResult::Drawn,
    };
    let sides = [info.seat, info.seat.other()]
        .map(|seat| (info.name_in(seat).as_str(), ending.score[seat]));
    let why = wording::reason(canvas, info, ending.reason);
    canvas
        .match_card(fraction, result, sides, why.as_deref())
        .buttons(
            (canvas.word("common-leave"), Choice::GoOffline),
            (canvas.word("online-lobby"), Choice::Again),
        )
        .or((fraction >= 1.0 && canvas.is_pressed(&[Key::Escape])).then_some(Choice::Again))
        // Space plays the game too, and must not dismiss the result.
        .filter(|_| !canvas.is_pressed(&[Key::Space]))
}
