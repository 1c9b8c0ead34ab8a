//! The text over the arena between rounds: where the next is fought, what is new in it, and who has scored.

use egui::{Align2, Color32, Rect};
use playbench_player::window::Canvas;
use playbench_sim::Seat;

use super::card_view::CardView;
use super::hud::{color_of, name_of};
use crate::rules::space::seconds_of;
use crate::rules::{Content, Duel, Event, Reason};

/// The size in units of a line about a card or a gimmick.
pub(super) const STRIP: [f32; 2] = [384.0, 47.0];

/// `round_events` are what has been taken or drawn for the coming round.
pub(super) fn ready(
    canvas: &Canvas<'_>,
    arena: Rect,
    content: &Content,
    duel: &Duel,
    round_events: &[Event],
) {
    let place = duel.fight.arena(content);
    let theme = content.theme_of(place);
    let heading = canvas.text_of(&place.name, &place.id);
    let is_match_point = duel
        .score
        .iter()
        .any(|score| score + 1 >= content.settings.points_to_win);
    let note = if is_match_point {
        canvas.word("duel-match-point")
    } else {
        canvas.text_of(&theme.name, &theme.id)
    };
    banner(canvas, arena, heading, canvas.palette.text, note);
    let countdown = canvas.row(arena, 80.0, [120.0, 4.0]);
    canvas.meter(
        countdown,
        seconds_of(duel.ticks_left(content)) / duel.phase_seconds(content).max(0.01),
    );
    let card_views = round_events.iter().filter_map(|event| match event {
        Event::Took(seat, id) => Some((
            name_of(canvas, content, *seat),
            CardView::of_card(content, content.card(id).ok()?, canvas.language),
        )),
        Event::GimmickBegan(id) => Some((
            canvas.word("duel-new-gimmick"),
            CardView::of_gimmick(content, content.gimmick(id).ok()?, canvas.language),
        )),
        _ => None,
    });
    for (index, (owner_name, card_view)) in card_views.rev().take(2).enumerate() {
        strip(
            canvas,
            canvas.row(arena, 92.0 + index as f32 * 50.0, STRIP),
            owner_name,
            &card_view,
        );
    }
}

pub(super) fn strip(canvas: &Canvas<'_>, strip: Rect, owner_name: &str, card_view: &CardView<'_>) {
    canvas.fill(strip, 8.0, canvas.palette.background.gamma_multiply(0.9));
    canvas.art(
        card_view.art,
        canvas.place(strip, Align2::LEFT_CENTER, [6.0, 0.0], [28.0; 2]),
        Color32::WHITE,
    );
    let line = |down, height| canvas.place(strip, Align2::LEFT_TOP, [40.0, down], [340.0, height]);
    canvas.label(
        line(3.0, 18.0),
        Align2::LEFT_CENTER,
        &format!("{owner_name}: {}", card_view.name),
        14.0,
        card_view.color(),
    );
    canvas.paragraph(
        line(19.0, 27.0),
        Align2::LEFT_CENTER,
        &card_view.text,
        11.0,
        canvas.palette.text,
    );
}

pub(super) fn banner(canvas: &Canvas<'_>, arena: Rect, heading: &str, color: Color32, note: &str) {
    let band = canvas.row(
        arena,
        26.0,
        [
            arena.width() / canvas.unit,
            if note.is_empty() { 38.0 } else { 52.0 },
        ],
    );
    canvas.fill(band, 0.0, canvas.palette.background.gamma_multiply(0.65));
    canvas.label(
        canvas.row(band, 3.0, [380.0, 32.0]),
        Align2::CENTER_CENTER,
        heading,
        24.0,
        color,
    );
    canvas.text(
        canvas.row(band, 33.0, [380.0, 16.0]),
        Align2::CENTER_CENTER,
        note,
        12.0,
        canvas.palette.text,
    );
}

pub(super) fn point(
    canvas: &Canvas<'_>,
    arena: Rect,
    content: &Content,
    winner: Seat,
    reason: Reason,
) {
    let name = name_of(canvas, content, winner);
    let why = match reason {
        Reason::KnockOut => canvas.word("duel-by-knock-out"),
        Reason::Fall => canvas.word("duel-by-fall"),
        Reason::Time => canvas.word("duel-by-time"),
        Reason::Lot => canvas.word("duel-by-lot"),
    };
    banner(
        canvas,
        arena,
        &canvas.format_word("duel-scores", &[("name", &name)]),
        color_of(content, winner),
        why,
    );
}
