//! The hit points that a battle sends: wave by wave, and second by second within one.

use egui::{Align2, FontId, Rect, Role, Sense, Ui, WidgetInfo, pos2, vec2};
use playbench_ui::theme::colors;

use crate::rules::Content;
use crate::schema::{Battle, Group, Wave};

const BAR_WIDTHS: [f32; 2] = [34.0, 64.0];
const BARS_HEIGHT: f32 = 74.0;
const CAPTION_WIDTH: f32 = 60.0;

fn hit_points(content: &Content, battle: &Battle, group: &Group) -> f64 {
    content
        .monster(group.monster.id())
        .map_or(0.0, |monster| battle.hp_of(monster).into())
}

/// A number in at most five characters: `950`, `12k`, `1.2M`.
fn short(number: f64) -> String {
    let (divisor, suffix) = [(1e9, "G"), (1e6, "M"), (1e3, "k")]
        .into_iter()
        .find(|(divisor, _)| number >= *divisor)
        .unwrap_or((1.0, ""));
    let digits = usize::from(number / divisor < 10.0 && divisor > 1.0);
    format!("{:.digits$}{suffix}", number / divisor)
}

/// A bar for each wave. Returns the one that was clicked.
pub(super) fn by_wave(
    ui: &mut Ui,
    content: &Content,
    battle: &Battle,
    chosen: usize,
) -> Option<usize> {
    let total = |wave: &Wave| {
        wave.groups
            .iter()
            .map(|group| hit_points(content, battle, group) * f64::from(group.count))
            // A sum of no floats is negative zero.
            .fold(0.0, |sum, points| sum + points)
    };
    let totals = Vec::from_iter(battle.waves.iter().map(total));
    let colors = colors(ui);
    let max = totals.iter().copied().fold(1.0, f64::max);
    let width = ((ui.available_width() - CAPTION_WIDTH) / totals.len() as f32)
        .clamp(BAR_WIDTHS[0], BAR_WIDTHS[1]);
    let bar = |ui: &mut Ui, index: usize, total: f64| {
        let (rect, response) = ui.allocate_exact_size(vec2(width, BARS_HEIGHT), Sense::CLICK);
        response.widget_info(|| {
            WidgetInfo::selected(
                Role::Button,
                true,
                index == chosen,
                format!("Wave {}: {total} hit points", index + 1),
            )
        });
        let painter = ui.painter();
        let font = FontId::proportional(12.0);
        let room = rect.shrink2(vec2(5.0, 17.0));
        if index == chosen || response.hovered() {
            painter.rect_filled(
                rect,
                5,
                if index == chosen {
                    colors.selected
                } else {
                    colors.raised
                },
            );
        }
        let column = room.with_min_y(room.bottom() - 1.0 - room.height() * (total / max) as f32);
        painter.rect_filled(
            column,
            2,
            if index == chosen {
                colors.accent
            } else {
                colors.faint
            },
        );
        painter.text(
            column.center_top(),
            Align2::CENTER_BOTTOM,
            short(total),
            font.clone(),
            colors.faint,
        );
        painter.text(
            rect.center_bottom(),
            Align2::CENTER_BOTTOM,
            index + 1,
            font,
            colors.text,
        );
        response.clicked()
    };
    let bars = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        let (_, caption) = ui.allocate_space(vec2(CAPTION_WIDTH, BARS_HEIGHT));
        for (at, anchor, words) in [
            (caption.left_center(), Align2::LEFT_CENTER, "Hit points"),
            (caption.left_bottom(), Align2::LEFT_BOTTOM, "Wave"),
        ] {
            ui.painter()
                .text(at, anchor, words, FontId::proportional(12.0), colors.faint);
        }
        let mut clicked = None;
        for (index, &total) in totals.iter().enumerate() {
            if bar(ui, index, total) {
                clicked = Some(index);
            }
        }
        clicked
    };
    egui::ScrollArea::horizontal()
        .id_salt("waves")
        .show(ui, |ui| ui.horizontal(bars).inner)
        .inner
}

/// Plots in `rect`, which is `seconds` wide, the hit points that have come so far.
pub(super) fn by_second(
    ui: &Ui,
    rect: Rect,
    seconds: f64,
    content: &Content,
    battle: &Battle,
    wave: &Wave,
) {
    let so_far = |time: f64| {
        let spawned = |group: &Group| {
            if time < group.delay {
                0.0
            } else {
                (((time - group.delay) / group.interval.max(1e-9)).floor() + 1.0)
                    .min(group.count.into())
            }
        };
        wave.groups
            .iter()
            .map(|group| spawned(group) * hit_points(content, battle, group))
            .sum::<f64>()
    };
    let colors = colors(ui);
    let total = so_far(f64::MAX).max(1.0);
    let points: Vec<_> = (0..=rect.width() as u16)
        .map(|right| {
            pos2(
                rect.left() + f32::from(right),
                rect.bottom()
                    - rect.height()
                        * (so_far(f64::from(right) / f64::from(rect.width()) * seconds) / total)
                            as f32,
            )
        })
        .collect();
    let mut mesh = egui::Mesh::default();
    for point in &points {
        mesh.add_colored_rect(
            Rect::from_min_max(*point, pos2(point.x + 1.0, rect.bottom())),
            colors.accent.gamma_multiply(0.18),
        );
    }
    ui.painter().add(mesh);
    ui.painter().line(points, (1.5, colors.accent));
    let words = format!(
        "{} hit points\ncome in this wave",
        short(so_far(f64::MAX) + 0.0)
    );
    ui.painter().text(
        rect.left_top() - vec2(8.0, 0.0),
        Align2::RIGHT_TOP,
        words,
        FontId::proportional(12.0),
        colors.faint,
    );
}
