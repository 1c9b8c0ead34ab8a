//! The table of the best scores, and the screen that shows it.

use egui::{Align2, Color32, Rect, vec2};
use playbench_player::window::Canvas;

use super::{PlayContext, Screen};
use crate::rules::Content;

const MEDALS: [&str; 3] = ["🥇", "🥈", "🥉"];

/// The table's height in units. Many places share what fits on a card in the smallest window.
pub(super) fn height(content: &Content) -> f32 {
    (f32::from(content.settings.ranking_places) * 40.0).min(270.0)
}

/// A row for each place, taken or not. The one at `highlighted` stands out.
pub(super) fn paint(
    canvas: &Canvas<'_>,
    rect: Rect,
    context: &PlayContext<'_>,
    highlighted: Option<usize>,
) {
    let places = context.content.settings.ranking_places;
    let (entries, palette) = (context.state().ranking.best(places), canvas.palette);
    let step = rect.height() / f32::from(places);
    let size = (0.4 * step / canvas.unit).clamp(12.0, 21.0);
    for place in 0..usize::from(places) {
        let row = Rect::from_min_size(
            rect.min + vec2(0.0, place as f32 * step),
            vec2(rect.width(), step * 0.88),
        );
        let (fill, text_color) = if highlighted == Some(place) {
            (palette.accent, palette.background)
        } else {
            (palette.card, palette.text)
        };
        canvas.fill(row, 8.0, fill);
        let (badge, rest) = row.split_left_right_at_x(row.left() + row.height());
        match MEDALS.get(place) {
            Some(&medal) => canvas.art(
                &medal.into(),
                badge.shrink(row.height() * 0.14),
                Color32::WHITE,
            ),
            None => canvas.text(
                badge,
                Align2::CENTER_CENTER,
                &(place + 1).to_string(),
                size,
                text_color,
            ),
        }
        let rest = rest.with_max_x(rest.right() - 10.0 * canvas.unit);
        let Some(entry) = entries.get(place) else {
            canvas.text(
                rest,
                Align2::LEFT_CENTER,
                canvas.word("fruit-no-score-yet"),
                size * 0.85,
                palette.faint(),
            );
            continue;
        };
        let name = Some(entry.name.as_str()).filter(|name| !name.is_empty());
        let name = name.unwrap_or(canvas.word("fruit-no-name"));
        let (left, right) = rest.split_left_right_at_fraction(0.66);
        canvas.text(left, Align2::LEFT_CENTER, name, size, text_color);
        canvas.text(
            right,
            Align2::RIGHT_CENTER,
            &entry.score.to_string(),
            size,
            text_color,
        );
        canvas.name(row, &format!("{}. {name} {}", place + 1, entry.score));
    }
}

pub(super) fn show(canvas: &Canvas<'_>, context: &PlayContext<'_>) -> Option<Screen> {
    let top = canvas.top_bar(canvas.word("fruit-ranking"));
    let size = [330.0, (height(context.content) * 1.6).min(350.0)];
    paint(
        canvas,
        canvas.place(top.body, Align2::CENTER_CENTER, [0.0, -12.0], size),
        context,
        None,
    );
    top.is_leaving.then_some(Screen::Title)
}
