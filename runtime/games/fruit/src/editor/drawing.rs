//! One fruit of each level packed into the box, with a knob on everything that has a size.

use std::ops::RangeInclusive;

use egui::{
    Align2, Color32, CursorIcon, FontId, Pos2, Rect, Response, Role, Sense, Stroke, Ui, Vec2,
    WidgetInfo, pos2, vec2,
};
use playbench_core::{Address, RecordType};
use playbench_editor::EditorContext;
use playbench_editor::widgets::paint_knob;
use playbench_sim::round_to;
use playbench_ui::theme::colors;

use crate::rules::Content;
use crate::schema::{BOX_SIDES, Fruit, RADII, Settings};
use crate::screens::box_view::{BoxView, Disc};

/// How many places across the box are tried for each fruit.
const PLACES: u8 = 80;
const KNOB_RADIUS: f32 = 5.5;
/// Around the box, for its measures.
const MARGIN: Vec2 = vec2(44.0, 24.0);

/// To the hundredth, and within `range`.
pub(super) fn rounded(length: f64, range: &RangeInclusive<f64>) -> f64 {
    round_to(length, 100.0).clamp(*range.start(), *range.end())
}

/// The middle of each fruit of the chain, when the largest level goes in first and each lies as low as it can.
pub(super) fn pack(content: &Content) -> Vec<Pos2> {
    let mut placed: Vec<(Pos2, f32)> = Vec::new();
    for radius in content
        .chain
        .iter()
        .rev()
        .map(|fruit| content.radius(fruit))
    {
        let resting_at = |place: u8| {
            let x = (2.0 * f32::from(place) / f32::from(PLACES) - 1.0)
                * (content.half_width() - radius);
            let over = |(at, other): &(Pos2, f32)| {
                let rise = (radius + other).powi(2) - (x - at.x).powi(2);
                (rise > 0.0).then(|| at.y + rise.sqrt())
            };
            pos2(x, placed.iter().filter_map(over).fold(radius, f32::max))
        };
        let lowest = (0..=PLACES)
            .map(resting_at)
            .min_by(|one, other| one.y.total_cmp(&other.y));
        placed.extend(lowest.map(|at| (at, radius)));
    }
    placed.into_iter().rev().map(|(at, _)| at).collect()
}

/// Where everything is drawn.
#[derive(Clone)]
struct Arrangement {
    view: BoxView,
    middles: Vec<Pos2>,
}

/// A length in content, and the place at which it is taken hold of.
struct DragHandle {
    name: String,
    address: Address,
    length: f64,
    range: RangeInclusive<f64>,
    at: Pos2,
    /// How far the knob moves on the screen when the length grows by 1.
    direction: Vec2,
    cursor: CursorIcon,
}

#[derive(Default)]
pub(super) struct Drawing {
    /// While a knob is dragged: where things were when it was taken, which they keep, and the length then.
    held: Option<(Arrangement, f64)>,
}

impl Arrangement {
    fn of(content: &Content, room: Rect) -> Self {
        let middles = pack(content);
        let tops = content
            .chain
            .iter()
            .zip(&middles)
            .map(|(fruit, at)| at.y + content.radius(fruit));
        let top = tops.fold(
            content.line_height() + 0.15 * content.half_width(),
            f32::max,
        );
        let view = BoxView::fit(content, top - content.line_height(), room.shrink2(MARGIN));
        Self { view, middles }
    }
}

impl Drawing {
    pub(super) fn show(&mut self, ui: &mut Ui, context: &mut EditorContext, content: &Content) {
        let room = ui.available_rect_before_wrap();
        let arrangement = self
            .held
            .as_ref()
            .map_or_else(|| Arrangement::of(content, room), |(held, _)| held.clone());
        let view = arrangement.view;
        view.paint_box(ui, content);
        let [red, green, blue, _] = content.settings.warning_color.0;
        view.paint_line(
            ui,
            content,
            Stroke::new(2.0, Color32::from_rgb(red, green, blue)),
        );
        let mut knobs = Vec::new();
        for (fruit, middle) in content.chain.iter().zip(&arrangement.middles) {
            let disc = Disc::upright(
                view.screen_from_box(*middle),
                fruit.radius as f32 * view.scale,
            );
            knobs.push(show_fruit(ui, context, fruit, disc));
        }
        knobs.extend(box_knobs(ui, &view, content));
        let mut is_held = false;
        for knob in knobs {
            let response = knob.show(ui);
            if response.dragged() {
                let (_, start) = self
                    .held
                    .get_or_insert_with(|| (arrangement.clone(), knob.length));
                knob.drag(ui, context, &response, *start);
                is_held = true;
            }
        }
        if !is_held && self.held.take().is_some() {
            context.end_gesture();
            ui.request_repaint();
        }
    }
}

fn show_fruit(ui: &Ui, context: &mut EditorContext, fruit: &Fruit, disc: Disc) -> DragHandle {
    let Fruit {
        id,
        level,
        radius,
        score,
        ..
    } = fruit;
    let address = Fruit::address(&fruit.id);
    disc.paint(ui, &context.project(), fruit, 1.0);
    if context.findings_in(&address).next().is_some() {
        ui.painter()
            .circle_stroke(disc.center, disc.radius, (2.5, colors(ui).error));
    }
    let words = ui.painter().layout_no_wrap(
        format!("{level} · {radius:.2}"),
        FontId::proportional(11.0),
        Color32::WHITE,
    );
    let tag = Rect::from_center_size(disc.center + vec2(0.0, disc.radius * 0.62), words.size());
    ui.painter().rect_filled(
        tag.expand2(vec2(4.0, 1.0)),
        7,
        Color32::from_black_alpha(165),
    );
    ui.painter().galley(tag.min, words, Color32::WHITE);

    let square = Rect::from_center_size(disc.center, Vec2::splat(disc.radius * 1.4));
    let response = ui.interact(square, ui.scope_id().with(id), Sense::CLICK);
    response
        .widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Level {level}: {id}")));
    let response = response.on_hover_text(format!(
        "{id}: level {level}, radius {radius}. Merging two scores {score}"
    ));
    if response.on_hover_cursor(CursorIcon::PointingHand).clicked() {
        context.open_record(address.clone());
    }
    let outward = vec2(1.0, -1.0).normalized() * disc.radius;
    DragHandle {
        name: format!("Radius of {id}"),
        address: address.field("radius"),
        length: *radius,
        range: RADII,
        at: disc.center + outward,
        direction: outward / *radius as f32,
        cursor: CursorIcon::ResizeNeSw,
    }
}

/// Writes the box's measures beside it, and returns their knobs.
fn box_knobs(ui: &Ui, view: &BoxView, content: &Content) -> [DragHandle; 2] {
    let Settings {
        id,
        box_width,
        line_height,
        ..
    } = &content.settings;
    let inside = view.inside(content);
    let wall = view.rect.bottom() - inside.bottom();
    let write = |at, align, words: String| {
        ui.painter().text(
            at,
            align,
            words,
            FontId::proportional(12.0),
            colors(ui).faint,
        )
    };
    write(
        inside.center_bottom() + vec2(0.0, wall + 4.0),
        Align2::CENTER_TOP,
        format!("{box_width} wide"),
    );
    write(
        inside.left_top() - vec2(wall + 6.0, 0.0),
        Align2::RIGHT_CENTER,
        format!("{line_height}\nhigh"),
    );
    [
        DragHandle {
            name: "Width of the box".to_owned(),
            address: Settings::address(id).field("box_width"),
            length: *box_width,
            range: BOX_SIDES,
            at: inside.right_bottom() + Vec2::splat(wall / 2.0),
            direction: vec2(view.scale / 2.0, 0.0),
            cursor: CursorIcon::ResizeHorizontal,
        },
        DragHandle {
            name: "Height of the line".to_owned(),
            address: Settings::address(id).field("line_height"),
            length: *line_height,
            range: BOX_SIDES,
            at: inside.left_top() - vec2(wall / 2.0, 0.0),
            direction: vec2(0.0, -view.scale),
            cursor: CursorIcon::ResizeVertical,
        },
    ]
}

impl DragHandle {
    fn show(&self, ui: &Ui) -> Response {
        let rect = Rect::from_center_size(self.at, Vec2::splat(4.0 * KNOB_RADIUS));
        let response = ui.interact(rect, ui.scope_id().with(&self.name), Sense::DRAG);
        response.widget_info(|| WidgetInfo::slider(true, self.length, &self.name));
        paint_knob(ui, &response, self.at, KNOB_RADIUS, false);
        response
            .on_hover_and_drag_cursor(self.cursor)
            .on_hover_text(&self.name)
    }

    /// Sets the length to `start` and as much more as the pointer has gone along the knob's direction.
    fn drag(&self, ui: &Ui, context: &mut EditorContext, response: &Response, start: f64) {
        let origin = ui.input(|input| input.pointer.press_origin());
        let moved = response
            .interact_pointer_pos()
            .zip(origin)
            .map_or(Vec2::ZERO, |(now, origin)| now - origin);
        let length = rounded(
            start + f64::from(moved.dot(self.direction) / self.direction.length_sq()),
            &self.range,
        );
        // Taking hold of a knob must not round what it stands for.
        if length != self.length && (moved != Vec2::ZERO || self.length != start) {
            context.edit(&self.name, Some(response.id), |edit| {
                edit.set(&self.address, &length.into())
            });
        }
    }
}
