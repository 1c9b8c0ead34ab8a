//! The shop.

use egui::{Align2, Color32};
use playbench_player::window::{ButtonStyle, Canvas};
use playbench_ui::Icon;
use playbench_ui::widgets::with_icon;

use super::header::header;
use super::{PlayContext, Screen};
use crate::rules::{Input, Offer};
use crate::schema::Furniture;

pub(super) fn show(
    canvas: &mut Canvas<'_>,
    context: &mut PlayContext<'_>,
    back: Screen,
    revealed: Option<String>,
) -> Option<Screen> {
    let (area, next) = header(canvas, context, canvas.word("sokoban-shop"), back);
    let (content, language) = (context.content, canvas.language);
    let name_of = |item: &Furniture| item.name.get(language).unwrap_or(&item.id).to_owned();
    let items: Vec<&Furniture> = content.shop().collect();
    let revealed = items
        .iter()
        .position(|item| Some(&item.id) == revealed.as_ref());
    canvas.cards_revealing(
        area,
        items.len(),
        [88.0, 108.0],
        revealed,
        |canvas, index, rect| {
            let item = items[index];
            let offer = context.state().progress.offer(content, items[index]);
            let style = ButtonStyle::Plain.only_if(offer == Offer::ForSale);
            let card = canvas.card(
                rect,
                &canvas.format_word(
                    "sokoban-buy",
                    &[("item", &name_of(item)), ("price", &item.price)],
                ),
                style,
            );
            let is_faded = matches!(offer, Offer::SoldOut | Offer::Needs(_));
            canvas.art(
                &item.art,
                canvas.row(rect, 10.0, [44.0, 44.0]),
                Color32::WHITE.gamma_multiply(if is_faded { 0.35 } else { 1.0 }),
            );
            let name = canvas.row(rect, 59.0, [82.0, 16.0]);
            canvas.text(
                name,
                Align2::CENTER_CENTER,
                &name_of(item),
                12.0,
                if is_faded {
                    canvas.palette.faint()
                } else {
                    canvas.palette.text
                },
            );
            let tag = canvas.place(rect, Align2::CENTER_BOTTOM, [0.0, -6.0], [82.0, 20.0]);
            let paint_tag = |icon, text: &str, color| {
                canvas.text(
                    tag,
                    Align2::CENTER_CENTER,
                    &with_icon(icon, text),
                    11.0,
                    color,
                );
            };
            match &offer {
                Offer::SoldOut => paint_tag(
                    Icon::Check,
                    canvas.word("sokoban-sold-out"),
                    canvas.palette.accent,
                ),
                Offer::Needs(id) => {
                    let needed = content.item(id).map_or_else(|_| id.clone(), name_of);
                    paint_tag(Icon::Lock, &needed, canvas.palette.faint());
                    card.on_hover_text(
                        canvas.format_word("sokoban-buy-first", &[("needed", &needed)]),
                    );
                }
                Offer::Short(coins) => {
                    canvas.amount(
                        &content.settings.pictures.coin,
                        tag,
                        item.price,
                        canvas.palette.faint(),
                    );
                    card.on_hover_text(
                        canvas.format_word("sokoban-coins-short", &[("coins", &coins)]),
                    );
                }
                Offer::ForSale | Offer::NotInShop => {
                    canvas.amount(
                        &content.settings.pictures.coin,
                        tag,
                        item.price,
                        canvas.palette.accent,
                    );
                    if card.clicked() {
                        context.apply(&Input::Buy(item.id.clone()));
                    }
                }
            }
        },
    );
    next
}
