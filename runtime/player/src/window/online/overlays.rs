//! What lies over an online match: the question whether to give up, and the result.

use egui::{Align2, Key};
use playbench_net::{Ending, Match, Reason};

use super::foyer::Choice;
use super::wording;
use crate::window::Canvas;

pub(super) fn give_up(canvas: &Canvas<'_>) -> Option<Choice> {
    canvas.veil(0.8);
    canvas.label(
        canvas.centred([0.0, -84.0], [240.0, 40.0]),
        Align2::CENTER_CENTER,
        canvas.say("Give up?", "기권할까요?"),
        30.0,
        canvas.palette.text,
    );
    let words = canvas.say(
        "The match goes on meanwhile.\nLeaving loses.",
        "대전은 멈추지 않아요.\n나가면 져요.",
    );
    canvas.paragraph(
        canvas.centred([0.0, -36.0], [240.0, 40.0]),
        words,
        13.0,
        canvas.palette.faint(),
    );
    let gives_up = canvas.menu(
        18.0,
        &[
            (canvas.say("Play on", "계속하기"), false),
            (canvas.say("Give up", "기권"), true),
        ],
    );
    gives_up
        .or(canvas.is_pressed(&[Key::Escape]).then_some(false))
        .map(|gives_up| {
            if gives_up {
                Choice::GiveUp
            } else {
                Choice::PlayOn
            }
        })
}

/// It springs in as `share` goes from 0 to 1.
pub(super) fn result(
    canvas: &Canvas<'_>,
    facts: &Match,
    ending: Ending,
    share: f32,
) -> Option<Choice> {
    let heading = match ending.winner {
        Some(winner) if winner == facts.seat => canvas.say("You win!", "승리!"),
        Some(_) => canvas.say("You lose", "패배"),
        None if ending.reason == Reason::Desync => canvas.say("No result", "무효"),
        None => canvas.say("Draw", "무승부"),
    };
    canvas.veil(0.6 * share.min(1.0));
    let why = wording::reason(canvas, facts, ending.reason);
    let card = canvas.end_card(share, heading, if why.is_some() { 226.0 } else { 180.0 });
    for (right, seat) in [(-57.0, facts.seat), (57.0, facts.seat.other())] {
        let rect = canvas.place(card, Align2::CENTER_TOP, [right, 58.0], [106.0, 52.0]);
        canvas.counter(
            rect,
            facts.name_in(seat).as_str(),
            &ending.score[seat].to_string(),
        );
    }
    why.inspect(|why| {
        canvas.paragraph(
            canvas.place(card, Align2::CENTER_TOP, [0.0, 118.0], [226.0, 50.0]),
            why,
            13.0,
            canvas.palette.faint(),
        )
    });
    // Space plays the game too, and must not sweep the result away.
    let is_again = canvas
        .end_buttons(
            card,
            canvas.say("Leave", "나가기"),
            canvas.say("Lobby", "로비로"),
        )
        .or(canvas.is_pressed(&[Key::Escape]).then_some(true))
        .filter(|_| share >= 1.0 && !canvas.is_pressed(&[Key::Space]))?;
    Some(if is_again {
        Choice::Again
    } else {
        Choice::ComeBack
    })
}
