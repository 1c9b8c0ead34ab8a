//! What the screens share: their top bar, and how coins are shown.

use egui::{Align2, Color32, Rect};
use playbench_games::sokoban::Content;

use super::{Screen, Table};
use crate::window::{Canvas, Look};

/// Draws the top of a screen: a way back, a title and the coins.
/// Returns the room below it, and the screen that the player asks for.
pub(super) fn header(
    canvas: &Canvas<'_>,
    table: &Table<'_>,
    title: &str,
    back: Screen,
) -> (Rect, Option<Screen>) {
    let top = canvas.top_bar(title);
    let purse = canvas.place(top.bar, Align2::RIGHT_CENTER, [-10.0, 0.0], [80.0, 32.0]);
    let coins = table.state().progress.coins;
    let wants_shop = canvas
        .card(purse, &format!("{coins} coins"), Look::Plain)
        .on_hover_text(canvas.say("Shop", "상점"))
        .clicked();
    amount(canvas, table.content, purse, coins, canvas.palette.text);
    let next = if top.is_leaving {
        Some(back)
    } else {
        wants_shop.then_some(Screen::Shop)
    };
    (top.room, next)
}

/// A coin and a number, in the middle of `rect`.
pub(super) fn amount(
    canvas: &Canvas<'_>,
    content: &Content,
    rect: Rect,
    coins: u32,
    color: Color32,
) {
    let digits = coins.to_string();
    let size = 16_f32.min(90.0 / digits.len() as f32);
    let whole = canvas.place(
        rect,
        Align2::CENTER_CENTER,
        [0.0, 0.0],
        [22.0 + digits.len() as f32 * size * 0.62, 18.0],
    );
    canvas.art(
        &content.settings.pictures.coin,
        canvas.place(whole, Align2::LEFT_CENTER, [0.0, 0.0], [17.0, 17.0]),
        Color32::WHITE,
    );
    canvas.text(whole, Align2::RIGHT_CENTER, &digits, size, color);
}
