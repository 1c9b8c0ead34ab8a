//! The offer of cards, which come into view one after another.

use egui::{Align2, CursorIcon, Key, Rect, Role, Sense, StrokeKind, Vec2, WidgetInfo, vec2};
use playbench_player::window::Canvas;
use playbench_sim::Seat;

use super::PlayContext;
use super::face::{Face, SIZE};
use super::hud::{color_of, name_of};
use super::input::{cap_of, keyboard_key, lone_seat, players_of};
use crate::rules::space::seconds_of;
use crate::rules::{Button, Id, Input};

/// The seconds from one card's reveal to the next.
const STAGGER: f32 = 0.15;
/// Keys that are still being hammered from the fight must not take a card unseen.
const DEAF_SECONDS: f32 = 0.8;

/// In one row or two, whichever makes them larger.
fn lay_out(room: Rect, count: usize) -> Vec<Rect> {
    let cell = SIZE * vec2(1.1, 1.07);
    let scale_of = |columns: usize| {
        (room.size() / (cell * vec2(columns as f32, count.div_ceil(columns) as f32))).min_elem()
    };
    let columns = if scale_of(count) >= scale_of(count.div_ceil(2)) {
        count
    } else {
        count.div_ceil(2)
    };
    let (scale, last) = (
        scale_of(columns).max(0.05),
        vec2(columns as f32, count.div_ceil(columns) as f32) - Vec2::ONE,
    );
    (0..count)
        .map(|index| {
            Rect::from_center_size(
                room.center()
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
    room: Rect,
    seat: Seat,
    offer: &[Id],
    chosen: &mut usize,
) {
    let (content, duel, palette) = (context.content, context.state(), canvas.palette);
    let (seconds, color, name) = (
        seconds_of(duel.phase_ticks),
        color_of(content, seat),
        name_of(canvas, content, seat),
    );
    let players = if context.is_watched() {
        &[]
    } else {
        players_of(
            &content.settings.players,
            lone_seat(duel, context.online_seat()),
            seat,
        )
    };
    let is_open =
        !players.is_empty() && seconds >= DEAF_SECONDS.min(content.settings.pick_seconds / 2.0);
    canvas.fill(room, 0.0, palette.background.gamma_multiply(0.94));
    let line =
        |align, down: f32, height: f32| canvas.place(room, align, [0.0, down], [380.0, height]);
    canvas.label(
        line(Align2::CENTER_TOP, 2.0, 28.0),
        Align2::CENTER_CENTER,
        &canvas.say(
            format!("{name} picks a card"),
            format!("{name}의 카드 선택"),
        ),
        22.0,
        color,
    );
    canvas.meter(
        canvas.row(room, 33.0, [180.0, 5.0]),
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
    let has_mouse = players.iter().any(|player| player.aims_with_mouse);
    let mut taken = (is_pressed(Button::Melee) || canvas.is_pressed(&[Key::Enter]))
        .then_some(*chosen)
        .or(canvas
            .picked_by_digit()
            .filter(|index| *index < offer.len()));
    let places = lay_out(
        Rect::from_min_max(
            room.min + vec2(8.0, 44.0) * canvas.unit,
            room.max - vec2(8.0, 22.0) * canvas.unit,
        ),
        offer.len(),
    );
    for (index, (card, rect)) in offer
        .iter()
        .filter_map(|id| content.card(id).ok())
        .zip(places)
        .enumerate()
    {
        let face = Face::of_card(content, card, canvas.language);
        let response = canvas.ui.interact(
            rect,
            canvas.ui.scope_id().with(("offer", index)),
            Sense::CLICK,
        );
        response.widget_info(|| {
            WidgetInfo::labeled(
                Role::Button,
                is_open,
                format!("{}: {}", face.name, face.text),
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
            && !face.paint(canvas.ui, canvas.project, rect, own_seconds)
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
            [Button::Left, Button::Right, Button::Melee].map(|button| cap_of(player, button));
        let click = if has_mouse {
            canvas.say(" or a click", " 또는 클릭")
        } else {
            ""
        };
        let words = canvas.say(
            format!("{left} {right} choose  ·  {take}{click} takes it"),
            format!("{left} {right} 고르기  ·  {take}{click} 선택"),
        );
        canvas.hint(line(Align2::CENTER_BOTTOM, -4.0, 16.0), &words);
    }
    if let Some(index) = taken.filter(|_| is_open) {
        context.apply(&Input::Pick(index + 1));
    }
}
