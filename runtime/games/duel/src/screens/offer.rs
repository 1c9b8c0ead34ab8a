//! The offer of cards, which come into view one after another.

use egui::{Align2, CursorIcon, Key, Rect, Role, Sense, StrokeKind, Vec2, WidgetInfo, vec2};
use playbench_player::window::Canvas;
use playbench_sim::Seat;

use super::PlayContext;
use super::card_view::{CardView, SIZE};
use super::hud::{color_of, name_of};
use super::input::{key_label, keyboard_key, only_local_seat, players_of};
use crate::rules::space::seconds_of;
use crate::rules::{Button, Id, Input};

/// The seconds from one card's reveal to the next.
const STAGGER: f32 = 0.15;
/// Keys that are still being pressed from the fight must not take a card unseen.
const INPUT_DELAY_SECONDS: f32 = 0.8;

/// In one row or two, whichever makes them larger.
fn lay_out(area: Rect, count: usize) -> Vec<Rect> {
    let cell = SIZE * vec2(1.1, 1.07);
    let scale_of = |columns: usize| {
        (area.size() / (cell * vec2(columns as f32, count.div_ceil(columns) as f32))).min_elem()
    };
    let columns = if scale_of(count) >= scale_of(count.div_ceil(2)) {
        count
    } else {
        count.div_ceil(2)
    };
    let scale = scale_of(columns).max(0.05);
    let last = vec2(columns as f32, count.div_ceil(columns) as f32) - Vec2::ONE;
    (0..count)
        .map(|index| {
            Rect::from_center_size(
                area.center()
                    + (vec2((index % columns) as f32, (index / columns) as f32) - last / 2.0)
                        * cell
                        * scale,
                SIZE * scale,
            )
        })
        .collect()
}

/// `chosen` is the position of the card that the keys are on.
pub(super) fn show(
    canvas: &Canvas<'_>,
    context: &mut PlayContext<'_>,
    area: Rect,
    seat: Seat,
    offer: &[Id],
    chosen: &mut usize,
) {
    let (content, duel, palette) = (context.content, context.state(), canvas.palette);
    let seconds = seconds_of(duel.phase_ticks);
    let color = color_of(content, seat);
    let name = name_of(canvas, content, seat);
    let players = if context.is_autoplay() {
        &[]
    } else {
        players_of(
            &content.settings.players,
            only_local_seat(duel, context.online_seat()),
            seat,
        )
    };
    let is_open = !players.is_empty()
        && seconds >= INPUT_DELAY_SECONDS.min(content.settings.pick_seconds / 2.0);
    canvas.fill(area, 0.0, palette.background.gamma_multiply(0.94));
    let line =
        |align, down: f32, height: f32| canvas.place(area, align, [0.0, down], [380.0, height]);
    canvas.label(
        line(Align2::CENTER_TOP, 2.0, 28.0),
        Align2::CENTER_CENTER,
        &canvas.format_word("duel-picks", &[("name", &name)]),
        22.0,
        color,
    );
    canvas.meter(
        canvas.row(area, 33.0, [180.0, 5.0]),
        seconds_of(duel.ticks_left(content)) / content.settings.pick_seconds,
    );

    let is_pressed = |button: Button| {
        players
            .iter()
            .flat_map(|player| player.keys.by_action()[button as usize])
            .filter_map(|key| keyboard_key(*key))
            .any(|key| canvas.is_pressed(&[key]))
    };
    *chosen = (*chosen
        + usize::from(is_pressed(Button::Right))
        + usize::from(is_pressed(Button::Left)) * (offer.len() - 1))
        % offer.len();
    // The other player may still be attacking with it.
    let has_mouse = players
        .iter()
        .any(|player| player.aims_with_mouse || canvas.uses_touch);
    let mut taken = (is_pressed(Button::Melee) || canvas.is_pressed(&[Key::Enter]))
        .then_some(*chosen)
        .or(canvas
            .picked_by_digit()
            .filter(|index| *index < offer.len()));
    let places = lay_out(
        Rect::from_min_max(
            area.min + vec2(8.0, 44.0) * canvas.unit,
            area.max - vec2(8.0, 22.0) * canvas.unit,
        ),
        offer.len(),
    );
    for (index, (card, rect)) in offer
        .iter()
        .filter_map(|id| content.card(id).ok())
        .zip(places)
        .enumerate()
    {
        let card_view = CardView::of_card(content, card, canvas.language);
        let response = canvas.ui.interact(
            rect,
            canvas.ui.scope_id().with(("offer", index)),
            Sense::CLICK,
        );
        response.widget_info(|| {
            WidgetInfo::labeled(
                Role::Button,
                is_open,
                format!("{}: {}", card_view.name, card_view.text),
            )
        });
        if has_mouse && is_open && response.hovered() {
            canvas.ui.set_cursor_icon(CursorIcon::PointingHand);
            *chosen = if canvas.ui.input(|input| input.pointer.delta() != Vec2::ZERO) {
                index
            } else {
                *chosen
            };
        }
        taken = taken.or((has_mouse && response.clicked()).then_some(index));
        let own_seconds = seconds - STAGGER * index as f32;
        if own_seconds >= 0.0
            && !card_view.paint(canvas.ui, canvas.project, rect, own_seconds)
            && is_open
            && index == *chosen
        {
            canvas.ui.painter().rect_stroke(
                rect.expand(rect.width() / 80.0),
                rect.width() / 11.0,
                (rect.width() / 45.0, palette.text),
                StrokeKind::Outside,
            );
        }
    }
    if let Some(player) = players.first() {
        let [left, right, take] =
            [Button::Left, Button::Right, Button::Melee].map(|button| key_label(player, button));
        let key = if has_mouse {
            "duel-pick-hint-mouse"
        } else {
            "duel-pick-hint"
        };
        let text = canvas.format_word(key, &[("left", &left), ("right", &right), ("take", &take)]);
        canvas.key_hint(line(Align2::CENTER_BOTTOM, -4.0, 16.0), &text);
    }
    if let Some(index) = taken.filter(|_| is_open) {
        context.apply(&Input::Pick(index + 1));
    }
}
