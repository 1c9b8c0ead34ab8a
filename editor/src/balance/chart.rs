//! Draws figures: a row for each, with its interval on an axis that they share.

use egui::{
    Align2, CollapsingHeader, Color32, FontId, Rangef, Rect, RichText, Role, Sense, Ui, UiBuilder,
    WidgetInfo, pos2, vec2,
};
use playbench_core::counted;
use playbench_sim::playtest::{Bin, Figure, Section};
use playbench_ui::Icon;
use playbench_ui::theme::colors;
use playbench_ui::widgets::small_icon_toggle;

use crate::widgets::paint_truncated;

const ROW_HEIGHT: f32 = 22.0;

const VALUE_WIDTH: f32 = 64.0;
const BUTTON_WIDTH: f32 = 32.0;
const HISTOGRAM: egui::Vec2 = vec2(170.0, 84.0);

#[derive(Clone, Copy)]
pub(super) enum Click {
    Record,
    Replay { is_highest: bool },
}

fn name_width(row: Rect) -> f32 {
    (0.25 * row.width()).clamp(118.0, 220.0)
}

/// Where the axis lies in a row.
fn axis_of(row: Rect) -> Rangef {
    let left = row.left() + name_width(row) + 12.0;
    Rangef::new(
        left,
        (row.right() - VALUE_WIDTH - BUTTON_WIDTH - 10.0).max(left + 20.0),
    )
}

pub(super) fn section<'a>(
    ui: &mut Ui,
    section: &Section<'a>,
    can_replay: bool,
) -> Option<(&'a Figure, Click)> {
    let body = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let (_, head) = ui.allocate_space(vec2(ui.available_width(), 16.0));
        for &mark in &section.marks {
            let at = pos2(
                egui::lerp(axis_of(head), section.along(mark) as f32),
                head.center().y,
            );
            ui.painter().text(
                at,
                Align2::CENTER_CENTER,
                section.unit.show_briefly(mark),
                FontId::proportional(11.0),
                colors(ui).faint,
            );
        }
        let mut click = None;
        for &figure in &section.figures {
            if let Some(clicked) = row(ui, section, figure, can_replay) {
                click = Some((figure, clicked));
            }
        }
        ui.horizontal_wrapped(|ui| {
            let spreads = section
                .figures
                .iter()
                .filter_map(|figure| Some((figure, figure.histogram.as_ref()?)));
            for (figure, bins) in spreads {
                histogram(
                    ui,
                    if figure.metric.label.is_some() {
                        "all runs"
                    } else {
                        figure.label()
                    },
                    bins,
                );
            }
        });
        click
    };
    CollapsingHeader::new(RichText::new(section.title).strong())
        .default_open(true)
        .show_unindented(ui, body)
        .body_returned
        .flatten()
}

fn color_of(ui: &Ui, figure: &Figure) -> Color32 {
    match figure {
        _ if figure.fails() => colors(ui).error,
        _ if figure.moved => colors(ui).warning,
        // Among figures that could all be even, those that are not stand out.
        _ if figure.metric.even.is_some() && !figure.is_uneven() => colors(ui).faint,
        _ => colors(ui).accent,
    }
}

fn row(ui: &mut Ui, section: &Section<'_>, figure: &Figure, can_replay: bool) -> Option<Click> {
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), ROW_HEIGHT));
    if !ui.is_rect_visible(rect) {
        return None;
    }
    let (body, buttons) = rect.split_left_right_at_x(rect.right() - BUTTON_WIDTH);
    let name = figure.name();
    let id = ui.scope_id().with(figure.name());
    let response = ui
        .interact(body, id, Sense::click())
        .on_hover_cursor(egui::CursorIcon::PointingHand);
    response.widget_info(|| {
        WidgetInfo::labeled(
            Role::Button,
            true,
            format!("{name}: {}", figure.show(figure.interval)),
        )
    });
    let painter = ui.painter();
    let color = color_of(ui, figure);
    let theme = colors(ui);
    if response.hovered() || response.has_focus() {
        painter.rect_filled(rect, 3, theme.raised);
    }
    let text_color = if figure.fails() || figure.moved {
        color
    } else {
        theme.text
    };
    let font = FontId::proportional(13.0);
    let caption = Rect::from_x_y_ranges(
        rect.left() + 4.0..=rect.left() + name_width(rect),
        rect.y_range(),
    );
    paint_truncated(ui, caption, figure.label(), font.size, text_color);
    painter.text(
        body.right_center() - vec2(6.0, 0.0),
        Align2::RIGHT_CENTER,
        section.unit.show(figure.interval.value),
        font,
        text_color,
    );

    let x = |value: f64| egui::lerp(axis_of(rect), section.along(value) as f32);
    if let Some([min, max]) = figure.target.as_ref().map(|judged| judged.target.ends()) {
        painter.rect_filled(
            Rect::from_x_y_ranges(x(min)..=x(max), rect.y_range()),
            0,
            theme.good.gamma_multiply(0.13),
        );
    }
    for mark in &section.marks {
        painter.vline(x(*mark), rect.y_range(), (1.0, theme.line));
    }
    if let Some(even) = figure.metric.even {
        painter.vline(x(even), rect.y_range(), (1.0, theme.faint));
    }
    let y = rect.center().y;
    if let Some(before) = figure
        .before
        .filter(|before| before.value != figure.interval.value)
    {
        painter.circle_stroke(pos2(x(before.value), y), 3.5, (1.5, theme.faint));
    }
    painter.hline(
        x(figure.interval.low)..=x(figure.interval.high),
        y,
        (3.0, color.gamma_multiply(0.6)),
    );
    painter.circle_filled(pos2(x(figure.interval.value), y), 4.0, color);

    let is_clicked = response
        .on_hover_ui(|ui| {
            ui.label(format!("{name}: {}", figure.show(figure.interval)));
            if let Some(before) = figure.before {
                ui.weak(format!("Before: {}", figure.show(before)));
            }
            if let Some(judged) = figure.target.as_ref() {
                ui.weak(format!(
                    "Target {}: {}",
                    judged.target.show(section.unit),
                    judged.verdict.word()
                ));
            }
            ui.weak("Click to open it");
        })
        .clicked();
    if !can_replay {
        return is_clicked.then_some(Click::Record);
    }
    let mut ui = ui.new_child(
        UiBuilder::new()
            .id_salt(&name)
            .max_rect(buttons)
            .layout(egui::Layout::left_to_right(egui::Align::Center)),
    );
    let button = small_icon_toggle(
        &mut ui,
        Icon::CirclePlay,
        &format!("Watch a run of {name}"),
        false,
    );
    let runs = |ui: &mut Ui| {
        let is_clicked = ["Watch its lowest run", "Watch its highest run"]
            .map(|words| ui.button(words).clicked());
        if !is_clicked.contains(&true) {
            return None;
        }
        ui.close();
        Some(Click::Replay {
            is_highest: is_clicked[1],
        })
    };
    egui::Popup::menu(&button)
        .show(runs)
        .and_then(|menu| menu.inner)
        .or(is_clicked.then_some(Click::Record))
}

fn histogram(ui: &mut Ui, name: &str, bins: &[Bin]) {
    let (rect, response) = ui.allocate_exact_size(HISTOGRAM, Sense::hover());
    let room = rect.shrink2(vec2(6.0, 16.0)).with_min_y(rect.top() + 22.0);
    let font = FontId::proportional(11.0);
    let theme = colors(ui);
    let max = bins.iter().map(|bin| bin.count).max().unwrap_or(1);
    let width = room.width() / bins.len() as f32;
    for (index, bin) in bins.iter().enumerate() {
        let left = room.left() + index as f32 * width;
        let height = room.height() * bin.count as f32 / max as f32;
        ui.painter().rect_filled(
            Rect::from_min_size(
                pos2(left, room.bottom() - height),
                vec2(width - 1.0, height),
            ),
            0,
            theme.accent,
        );
    }
    let words = [
        (room.left_top(), Align2::LEFT_BOTTOM, name.to_owned()),
        (
            room.left_bottom(),
            Align2::LEFT_TOP,
            bins[0].from.to_string(),
        ),
        (
            room.right_bottom(),
            Align2::RIGHT_TOP,
            (bins[bins.len() - 1].to - 1.0).to_string(),
        ),
    ];
    for (at, anchor, text) in words {
        ui.painter()
            .text(at, anchor, text, font.clone(), theme.faint);
    }
    if let Some(bin) = response
        .hover_pos()
        .and_then(|at| bins.get(((at.x - room.left()) / width) as usize))
    {
        response.on_hover_text_at_pointer(format!(
            "{}: {}",
            bin.label(),
            counted(bin.count, "run")
        ));
    }
}
