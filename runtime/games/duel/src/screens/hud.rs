//! What stands over the arena: the players with their hit points, the score, the clock and the gimmick.

use egui::{Align2, Color32, Rect};
use playbench_player::window::{Canvas, CanvasPalette};
use playbench_sim::Seat;

use super::card_view::CardView;
use super::fighters::hp_fraction;
use super::scene::Scene;
use crate::rules::space::seconds_of;
use crate::rules::{Content, Duel, Phase};

/// The first player's things stand at the left, and the second's mirror them.
pub(super) fn side_of(seat: Seat) -> (Align2, f32) {
    [(Align2::LEFT_TOP, 1.0), (Align2::RIGHT_TOP, -1.0)][seat]
}

pub(super) fn name_of<'a>(canvas: &Canvas<'a>, content: &'a Content, seat: Seat) -> &'a str {
    if let Some(online) = canvas.online {
        return &online.names[seat];
    }
    canvas.text_of(
        &content.settings.players[seat as usize].name,
        ["1", "2"][seat],
    )
}

pub(super) fn color_of(content: &Content, seat: Seat) -> Color32 {
    CanvasPalette::color(content.settings.players[seat as usize].color)
}

pub(super) fn header(
    canvas: &Canvas<'_>,
    bar: Rect,
    content: &Content,
    duel: &Duel,
    scene: &Scene,
) {
    let palette = canvas.palette;
    let width = (bar.width() / canvas.unit / 2.0 - 104.0).min(230.0);
    for seat in Seat::BOTH {
        let fighter = &duel.fight.fighters[seat];
        let (align, sign) = side_of(seat);
        let color = color_of(content, seat);
        let row = |down: f32, height: f32| {
            canvas.place(
                bar,
                Align2::CENTER_TOP,
                [-sign * (48.0 + width / 2.0), down],
                [width, height],
            )
        };
        let (name, meter) = (name_of(canvas, content, seat), row(27.0, 14.0));
        let is_bot = duel.has_bot && seat == Seat::Two;
        // The hit points stand at the other end of the same row.
        let name_row = row(9.0, 16.0);
        canvas.text(
            align.align_size_within_rect(
                name_row.size() - egui::Vec2::X * 26.0 * canvas.unit,
                name_row,
            ),
            align,
            &if is_bot {
                canvas.format_word("duel-name-of-bot", &[("name", &name)])
            } else if canvas.online.is_some_and(|online| online.seat == seat) {
                canvas.format_word("duel-name-of-you", &[("name", &name)])
            } else {
                name.to_owned()
            },
            13.0,
            color,
        );
        canvas.fill(meter, 4.0, Color32::from_black_alpha(120));
        for (fraction, color) in [
            (scene.sprites[seat].lagging_hp, Color32::WHITE),
            (hp_fraction(fighter), color),
        ] {
            canvas.fill(
                align.align_size_within_rect(
                    meter.size() * egui::vec2(fraction.min(1.0), 1.0),
                    meter,
                ),
                4.0,
                color,
            );
        }
        canvas.text(
            row(9.0, 16.0),
            side_of(seat.other()).0,
            &fighter.hp.to_string(),
            13.0,
            palette.text,
        );
        canvas.name(meter, &format!("{name} {}/{}", fighter.hp, fighter.max_hp));
    }
    let score = if duel.is_practice {
        canvas.word("duel-practice").to_owned()
    } else {
        format!("{} : {}", duel.score[0], duel.score[1])
    };
    canvas.heading(
        canvas.row(bar, 4.0, [92.0, 28.0]),
        &score,
        if duel.is_practice { 17.0 } else { 24.0 },
    );
    let left = (content.settings.round_seconds - seconds_of(duel.fight.clock))
        .max(0.0)
        .ceil();
    let color = if left <= 10.0 && duel.phase == Phase::Fight {
        palette.accent
    } else {
        palette.faint()
    };
    canvas.text(
        canvas.row(bar, 31.0, [60.0, 16.0]),
        Align2::CENTER_CENTER,
        &left.to_string(),
        13.0,
        color,
    );
}

/// The gimmick's name at the top of the arena, with its rule on hover.
pub(super) fn gimmick(
    canvas: &Canvas<'_>,
    arena: Rect,
    content: &Content,
    duel: &Duel,
) -> Option<()> {
    let card_view = CardView::of_gimmick(
        content,
        content.gimmick(&duel.fight.gimmick.as_ref()?.id).ok()?,
        canvas.language,
    );
    let chip = canvas.row(arena, 3.0, [116.0, 18.0]);
    canvas.fill(chip, 9.0, Color32::from_black_alpha(190));
    canvas.art(
        card_view.art,
        canvas.place(chip, Align2::LEFT_CENTER, [5.0, 0.0], [14.0; 2]),
        Color32::WHITE,
    );
    canvas.text(
        canvas.place(chip, Align2::RIGHT_CENTER, [-6.0, 0.0], [90.0, 16.0]),
        Align2::CENTER_CENTER,
        card_view.name,
        11.0,
        card_view.color(),
    );
    canvas
        .name(chip, card_view.name)
        .on_hover_text(&card_view.text);
    Some(())
}
