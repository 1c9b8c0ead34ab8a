//! What stands under the arena for each player: their slots and passive cards, and their keys.

use egui::{Align2, Color32, Rect};
use playbench_player::window::Canvas;
use playbench_sim::Seat;

use super::card_view::CardView;
use super::hud::{color_of, side_of};
use super::input::{TOUCH_BUTTONS, key_label, only_local_seat, players_of};
use crate::rules::space::seconds_of;
use crate::rules::{Button, Content, Duel, Slot, Source};

/// In units.
pub(super) const HEIGHT: f32 = 60.0;
const SLOT: f32 = 33.0;

pub(super) fn paint(canvas: &Canvas<'_>, area: Rect, content: &Content, duel: &Duel, seat: Seat) {
    let ((align, sign), palette, hand) = (side_of(seat), canvas.palette, &duel.fight.hands[seat]);
    let only_local = only_local_seat(duel, canvas.online.map(|online| online.seat));
    let player = players_of(&content.settings.players, only_local, seat).first();
    let row = canvas.place(
        area,
        align,
        [sign * 8.0, 5.0],
        [5.0 * (SLOT + 3.0) - 3.0, SLOT],
    );
    for (index, slot) in Slot::ALL.into_iter().enumerate() {
        let rect = canvas.place(
            row,
            Align2::LEFT_TOP,
            [index as f32 * (SLOT + 3.0), 0.0],
            [SLOT; 2],
        );
        paint_slot(canvas, rect, content, duel, seat, slot);
        let cap = if canvas.uses_touch && seat == only_local.unwrap_or(Seat::One) {
            Some(
                TOUCH_BUTTONS[slot.button() as usize]
                    .icon
                    .unicode()
                    .to_string(),
            )
        } else {
            player.map(|player| key_label(player, slot.button()))
        };
        if let Some(cap) = cap.filter(|cap| !cap.is_empty()) {
            let tag = canvas.place(
                rect,
                Align2::LEFT_TOP,
                [-2.0, -2.0],
                [6.0 + 6.0 * cap.chars().count().min(4) as f32, 12.0],
            );
            canvas.fill(tag, 3.0, palette.text);
            canvas.text(tag, Align2::CENTER_CENTER, &cap, 9.0, palette.background);
        }
    }
    // Passive cards stand beside the slots where there is room, and else take the place of the keys.
    let is_wide = area.width() / canvas.unit > 580.0;
    for (index, card) in hand
        .passives
        .iter()
        .rev()
        .take(if is_wide { 4 } else { 8 })
        .rev()
        .filter_map(|holding| content.card(&holding.id).ok())
        .enumerate()
    {
        let along = index as f32 * 22.0;
        let offset = if is_wide {
            [sign * (row.width() / canvas.unit + 8.0 + along), 7.0]
        } else {
            [sign * along, SLOT + 2.0]
        };
        let rect = canvas.place(row, align, offset, [19.0; 2]);
        let card_view = CardView::of_card(content, card, canvas.language);
        canvas.fill(
            rect,
            10.0,
            palette.card.lerp_to_gamma(card_view.color(), 0.3),
        );
        canvas.art(
            card_view.art,
            rect.shrink(2.5 * canvas.unit),
            Color32::WHITE,
        );
        canvas
            .name(rect, card_view.name)
            .on_hover_text(format!("{}\n{}", card_view.name, card_view.text));
    }
    if let Some(player) =
        player.filter(|_| !canvas.uses_touch && (is_wide || hand.passives.is_empty()))
    {
        let [left, right, up, down, jump] = [
            Button::Left,
            Button::Right,
            Button::Up,
            Button::Down,
            Button::Jump,
        ]
        .map(|button| key_label(player, button));
        let key = if player.aims_with_mouse && is_wide {
            "duel-controls-hint-mouse"
        } else {
            "duel-controls-hint"
        };
        let text = canvas.format_word(
            key,
            &[
                ("left", &left),
                ("right", &right),
                ("jump", &jump),
                ("up", &up),
                ("down", &down),
            ],
        );
        canvas.text(
            canvas.place(
                row,
                align,
                [0.0, SLOT + 4.0],
                [area.width() / canvas.unit / 2.0 - 10.0, 14.0],
            ),
            align,
            &text,
            10.0,
            palette.faint(),
        );
    }
}

fn paint_slot(
    canvas: &Canvas<'_>,
    rect: Rect,
    content: &Content,
    duel: &Duel,
    seat: Seat,
    slot: Slot,
) {
    let (fight, palette) = (&duel.fight, canvas.palette);
    canvas.fill(
        rect,
        6.0,
        palette.card.lerp_to_gamma(palette.background, 0.6),
    );
    // A slot that has been replaced shows what has replaced it.
    let Some((cause, ..)) = fight.action(content, seat, slot) else {
        return;
    };
    let source = &cause.part.source;
    let cooldown = fight.fighters[seat].cooldowns[slot as usize];
    let fraction = 1.0 - cooldown.left as f32 / cooldown.whole.max(1) as f32;
    canvas.fill(
        rect.with_min_y(rect.bottom() - rect.height() * fraction),
        6.0,
        palette.card.lerp_to_gamma(palette.text, 0.2),
    );
    let tint = if cooldown.left == 0 {
        Color32::WHITE
    } else {
        Color32::from_gray(150).gamma_multiply(0.45)
    };
    if let Some((art, _)) = content.look(source, Some(seat)) {
        canvas.art(art, rect.shrink(5.0 * canvas.unit), tint);
    }
    if cooldown.left == 0 {
        canvas.outline(rect, 6.0, 1.5, color_of(content, seat));
    } else {
        let seconds = seconds_of(cooldown.left);
        canvas.text(
            rect,
            Align2::CENTER_CENTER,
            &format!("{seconds:.*}", usize::from(seconds < 9.95)),
            13.0,
            palette.text,
        );
    }
    let (name, text) = match source {
        Source::Move(slot) => (
            canvas.text_of(&content.basic(*slot).name, &content.basic(*slot).id),
            String::new(),
        ),
        Source::Card(id) => content
            .card(id)
            .map(|card| CardView::of_card(content, card, canvas.language))
            .map(|card_view| (card_view.name, card_view.text))
            .unwrap_or_default(),
        Source::Gimmick(id) => content
            .gimmick(id)
            .map(|gimmick| CardView::of_gimmick(content, gimmick, canvas.language))
            .map(|card_view| (card_view.name, card_view.text))
            .unwrap_or_default(),
    };
    canvas
        .name(rect, name)
        .on_hover_text(format!("{name}\n{text}").trim_end());
}
