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
) -> Option<Screen> {
    let (room, next) = header(canvas, context, canvas.say("Shop", "상점"), back);
    let (content, language) = (context.content, canvas.language);
    let name_of = |item: &Furniture| item.name.get(language).unwrap_or(&item.id).to_owned();
    let items: Vec<&Furniture> = content.shop().collect();
    canvas.cards(room, items.len(), [88.0, 108.0], |canvas, index, rect| {
        let (item, offer) = (
            items[index],
            context.state().progress.offer(content, items[index]),
        );
        let look = ButtonStyle::Plain.only_if(offer == Offer::ForSale);
        let card = canvas.card(
            rect,
            &canvas.say(
                format!("Buy {} for {}", name_of(item), item.price),
                format!("{} 사기, 코인 {}개", name_of(item), item.price),
            ),
            look,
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
        let say = |icon, words: &str, color| {
            canvas.text(
                tag,
                Align2::CENTER_CENTER,
                &with_icon(icon, words),
                11.0,
                color,
            );
        };
        match &offer {
            Offer::SoldOut => say(
                Icon::Check,
                canvas.say("Sold out", "품절"),
                canvas.palette.accent,
            ),
            Offer::Needs(id) => {
                let needed = content.item(id).map_or_else(|_| id.clone(), name_of);
                say(Icon::Lock, &needed, canvas.palette.faint());
                card.on_hover_text(canvas.say(
                    format!("Buy {needed} first"),
                    format!("먼저 필요해요: {needed}"),
                ));
            }
            Offer::Short(coins) => {
                canvas.amount(
                    &content.settings.pictures.coin,
                    tag,
                    item.price,
                    canvas.palette.faint(),
                );
                card.on_hover_text(canvas.say(
                    format!("{coins} more to earn"),
                    format!("코인이 {coins}개 모자라요"),
                ));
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
    });
    next
}
