//! The top of the screens, with the player's coins.

use egui::{Align2, Rect};
use playbench_player::window::{ButtonStyle, Canvas};

use super::{PlayContext, Screen};

/// Draws a way back, a title and the coins. Returns the area below them, and the screen that the player asks for.
pub(super) fn header(
    canvas: &Canvas<'_>,
    context: &PlayContext<'_>,
    title: &str,
    back: Screen,
) -> (Rect, Option<Screen>) {
    let top = canvas.top_bar(title);
    let shop = coins_button(canvas, context, top.bar);
    (top.body, top.is_leaving.then_some(back).or(shop))
}

/// The coins at the right of `bar`. A click on them asks for the shop.
pub(super) fn coins_button(
    canvas: &Canvas<'_>,
    context: &PlayContext<'_>,
    bar: Rect,
) -> Option<Screen> {
    let rect = canvas.place(bar, Align2::RIGHT_CENTER, [-10.0, 0.0], [80.0, 32.0]);
    let coins = context.state().progress.coins;
    let name = canvas.format_word("sokoban-coins", &[("coins", &coins)]);
    let card = canvas.card(rect, &name, ButtonStyle::Plain);
    canvas.amount(
        &context.content.settings.pictures.coin,
        rect,
        coins,
        canvas.palette.text,
    );
    card.on_hover_text(canvas.word("sokoban-shop"))
        .clicked()
        .then_some(Screen::Shop)
}
