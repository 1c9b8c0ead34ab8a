//! What stands around the field: the gate's health and the wave above it, and the gold and the chosen unit below.

use egui::{Align2, Color32, Rect};
use playbench_player::window::{ButtonStyle, Canvas};
use playbench_sim::Cell;

use super::scene::{DAMAGE, HEALTH, ICE, paint_unit};
use super::wording;
use crate::rules::{Content, Fight};

/// The gate's health, which shakes for `shake_ticks_left` more ticks, and the wave.
pub(super) fn header(
    canvas: &Canvas<'_>,
    bar: Rect,
    fight: &Fight,
    content: &Content,
    shake_ticks_left: u8,
) {
    let shake = (f32::from(shake_ticks_left) * 1.6).sin() * f32::from(shake_ticks_left) * 0.3;
    let meter = canvas.place(bar, Align2::CENTER_CENTER, [shake, 0.0], [196.0, 22.0]);
    let part =
        |points: u32| meter.width() * (points as f32 / content.settings.gate as f32).min(1.0);
    let score = fight.score(content);
    canvas.fill(
        meter.expand(2.0 * canvas.unit),
        8.0,
        Color32::from_black_alpha(140),
    );
    let color = if shake_ticks_left > 0 || content.stars(score) == 0 {
        DAMAGE
    } else if content.stars(score) == 1 {
        canvas.palette.accent
    } else {
        HEALTH
    };
    canvas.fill(
        meter.with_max_x(meter.left() + part(fight.gate)),
        6.0,
        color.lerp_to_gamma(Color32::BLACK, 0.3),
    );
    canvas.fill(
        meter
            .with_max_x(meter.left() + part(fight.shield))
            .with_min_y(meter.bottom() - 5.0 * canvas.unit),
        2.0,
        ICE,
    );
    for threshold in &content.settings.stars {
        canvas.ui.painter().vline(
            meter.left() + meter.width() * f32::from(*threshold) / 100.0,
            meter.top()..=meter.top() + 5.0 * canvas.unit,
            (canvas.unit, Color32::WHITE),
        );
    }
    let shield = if fight.shield > 0 {
        format!(" + {}", fight.shield)
    } else {
        String::new()
    };
    canvas.label(
        meter,
        Align2::CENTER_CENTER,
        &canvas.format_word(
            "defense-gate",
            &[("health", &format!("{}{shield}", fight.gate))],
        ),
        14.0,
        Color32::WHITE,
    );
    canvas.art(
        &content.settings.pictures.gate,
        canvas.place(meter, Align2::LEFT_CENTER, [-30.0, 0.0], [26.0; 2]),
        Color32::WHITE,
    );
    let waves = fight.battle(content).waves.len();
    let wave = format!("{} / {waves}", fight.wave.number().min(waves));
    canvas.counter(
        canvas.place(bar, Align2::RIGHT_CENTER, [-10.0, 0.0], [70.0, 40.0]),
        canvas.word("defense-wave"),
        &wave,
    );
}

/// The gold, the summon button and the augments, over the chosen unit's numbers. Returns whether the button was clicked.
pub(super) fn footer(
    canvas: &Canvas<'_>,
    footer: Rect,
    fight: &Fight,
    content: &Content,
    chosen: Option<Cell>,
) -> bool {
    let footer = canvas.place(footer, Align2::CENTER_CENTER, [0.0, 0.0], [384.0, 80.0]);
    let gold_box = canvas.place(footer, Align2::LEFT_TOP, [0.0, 0.0], [104.0, 38.0]);
    canvas.fill(gold_box, 9.0, canvas.palette.card);
    let (coin, gold) = (&content.settings.pictures.gold, fight.gold);
    canvas.amount(coin, gold_box, gold, canvas.palette.accent);
    canvas.name(
        gold_box,
        &canvas.format_word("defense-gold", &[("gold", &gold)]),
    );
    paint_augments(canvas, footer, fight, content);
    let line = |down| {
        canvas.place(
            footer,
            Align2::RIGHT_TOP,
            [0.0, down],
            [if chosen.is_some() { 344.0 } else { 384.0 }, 16.0],
        )
    };
    match chosen.map(|cell| fight.board.get(cell)) {
        Some(rank) => {
            paint_unit(
                canvas,
                content,
                canvas.place(footer, Align2::LEFT_BOTTOM, [0.0, 2.0], [34.0; 2]),
                rank,
            );
            let [numbers, attack] =
                wording::unit(canvas, content.unit(rank), fight.stats(content, rank));
            canvas.label(
                line(47.0),
                Align2::LEFT_CENTER,
                &numbers,
                12.0,
                canvas.palette.text,
            );
            canvas.label(
                line(64.0),
                Align2::LEFT_CENTER,
                &attack,
                11.0,
                canvas.palette.faint(),
            );
        }
        None => {
            canvas.hint(
                line(48.0),
                canvas.word_or_touch("defense-controls-hint", "defense-controls-hint-touch"),
            );
            canvas.hint(
                line(64.0),
                canvas.word_or_touch("defense-unit-hint", "defense-unit-hint-touch"),
            );
        }
    }
    let name = canvas.word("defense-summon");
    let style = ButtonStyle::Main.only_if(fight.can_summon(content));
    let button = canvas.row(footer, 0.0, [148.0, 36.0]);
    let is_clicked = canvas.card(button, name, style).clicked();
    let (text, price) = button
        .shrink(6.0 * canvas.unit)
        .split_left_right_at_fraction(0.6);
    canvas.text(
        text,
        Align2::CENTER_CENTER,
        name,
        17.0,
        canvas.color_on(style),
    );
    // The coin would be lost on the button's own colour.
    canvas.fill(price, 7.0, canvas.palette.background);
    let text_color = canvas.color_on(ButtonStyle::Plain.only_if(style == ButtonStyle::Main));
    canvas.amount(coin, price, fight.summon_cost(content), text_color);
    is_clicked
}

/// The latest, at the top right of `foot`, each with its effects on hover.
fn paint_augments(canvas: &Canvas<'_>, footer: Rect, fight: &Fight, content: &Content) {
    for (index, augment) in fight
        .augments
        .iter()
        .rev()
        .filter_map(|id| content.augment(id).ok())
        .take(12)
        .enumerate()
    {
        let rect = canvas.place(
            footer,
            Align2::RIGHT_TOP,
            [-19.0 * (index % 6) as f32, 19.0 * (index / 6) as f32],
            [18.0; 2],
        );
        canvas.art(&augment.icon, rect, Color32::WHITE);
        let lines = augment.effects.iter().fold(
            canvas.text_of(&augment.name, &augment.id).to_owned(),
            |lines, effect| lines + "\n" + &wording::effect(canvas, effect),
        );
        canvas
            .name(rect, canvas.text_of(&augment.name, &augment.id))
            .on_hover_text(lines);
    }
}
