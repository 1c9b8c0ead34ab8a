//! The title and the lobby.

use egui::{Align2, Color32};
use playbench_player::window::Canvas;

use super::box_view::Disc;
use super::{PlayContext, Screen};
use crate::rules::{Input, Mode};

/// The most fruits in the row over the title.
const TITLE_FRUITS: usize = 5;

pub(super) fn title(canvas: &Canvas<'_>, context: &mut PlayContext<'_>) -> Option<Screen> {
    paint_fruit_row(canvas, context);
    canvas.title(&[], &super::TITLE_CARD);
    let entries = [
        (canvas.word("fruit-single-play"), Screen::Play),
        (canvas.word("fruit-versus"), Screen::Lobby),
        (canvas.word("fruit-ranking"), Screen::Ranking),
        (canvas.word("common-options"), Screen::Options),
    ];
    let chosen = canvas.menu(42.0, &entries)?;
    if chosen == Screen::Play {
        context.apply(&Input::Begin(Mode::Single));
    }
    Some(chosen)
}

/// Fruit from along the chain, side by side and growing, up to the top one.
fn paint_fruit_row(canvas: &Canvas<'_>, context: &PlayContext<'_>) {
    let chain = &context.content.chain;
    let count = chain.len().min(TITLE_FRUITS);
    let radius_at = |index: usize| (46.0 - 7.0 * (count - 1 - index) as f32) * canvas.unit;
    let mut base = canvas.centred([0.0, -90.0], [0.0; 2]).center();
    base.x -= (0..count).map(radius_at).sum::<f32>();
    for index in 0..count {
        let fruit = &chain[index * (chain.len() - 1) / (count - 1).max(1)];
        let radius = radius_at(index);
        Disc::upright(base + egui::vec2(radius, -radius), radius).paint(
            canvas.ui,
            canvas.project,
            fruit,
            1.0,
        );
        base.x += 2.0 * radius;
    }
}

pub(super) fn lobby(canvas: &Canvas<'_>, context: &mut PlayContext<'_>) -> Option<Screen> {
    let (top, palette) = (canvas.top_bar(canvas.word("fruit-versus")), canvas.palette);
    for ((right, picture), name) in [(-98.0, "🙂"), (98.0, "🤖")]
        .into_iter()
        .zip(super::names(canvas))
    {
        let card = canvas.centred([right, -72.0], [124.0, 136.0]);
        canvas.fill(card, 14.0, palette.card);
        canvas.art(
            &picture.into(),
            canvas.row(card, 18.0, [72.0; 2]),
            Color32::WHITE,
        );
        let caption = canvas.place(card, Align2::CENTER_BOTTOM, [0.0, -12.0], [110.0, 24.0]);
        canvas.heading(caption, name, 18.0);
    }
    canvas.text(
        canvas.centred([0.0, -72.0], [60.0, 40.0]),
        Align2::CENTER_CENTER,
        canvas.word("fruit-vs"),
        28.0,
        palette.accent,
    );
    let rules = [
        canvas.word("fruit-versus-rule-luck"),
        canvas.word("fruit-versus-rule-score"),
        canvas.word("fruit-versus-rule-leaving"),
    ];
    for (down, rule) in [26.0, 48.0, 70.0].into_iter().zip(rules) {
        canvas.label(
            canvas.centred([0.0, down], [380.0, 20.0]),
            Align2::CENTER_CENTER,
            rule,
            14.0,
            palette.faint(),
        );
    }
    let entries = [
        (canvas.word("common-play-the-bot"), false),
        (canvas.word("common-online"), true),
    ];
    let is_online = canvas.menu(122.0, &entries[..=usize::from(context.can_go_online)]);
    context.wants_online = is_online == Some(true);
    if is_online == Some(false) {
        context.apply(&Input::Begin(Mode::Versus));
        return Some(Screen::Play);
    }
    top.is_leaving.then_some(Screen::Title)
}
