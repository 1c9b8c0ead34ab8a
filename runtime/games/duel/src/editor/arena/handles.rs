//! What the arena editor's handles share: the grid that they snap to, and following a drag.

use egui::{Color32, PointerButton, Pos2, Rect, Response, Role, Sense, Ui, WidgetInfo};
use playbench_editor::EditorContext;
use playbench_sim::round_to;
use serde::Serialize;
use serde_json::{Value as Json, json};

use crate::rules::Collider;
use crate::rules::space::Vector;
use crate::schema::{Arena, MAX_LENGTH, Platform};
use crate::screens::arena_view::ArenaView;

/// The steps in which lengths and angles change.
#[derive(Clone, Copy)]
pub(super) struct Snap {
    pub(super) is_on: bool,
}

impl Snap {
    /// The steps in a metre.
    pub(super) fn steps(self) -> f64 {
        if self.is_on { 4.0 } else { 100.0 }
    }

    pub(super) fn length(self, length: f32) -> f32 {
        round_to(length.clamp(-MAX_LENGTH, MAX_LENGTH).into(), self.steps()) as f32
    }

    pub(super) fn place(self, place: Vector) -> Vector {
        place.map(|along| self.length(along))
    }

    pub(super) fn degrees(self, degrees: f32) -> f32 {
        let step = if self.is_on { 5.0 } else { 1.0 };
        (degrees / step).round() * step
    }
}

/// A value with its numbers as a designer would type them.
pub(super) fn rounded_json(value: impl Serialize) -> Json {
    match json!(value) {
        Json::Number(number) => round_to(number.as_f64().unwrap_or_default(), 1000.0).into(),
        Json::Object(fields) => fields
            .into_iter()
            .map(|(name, value)| (name, rounded_json(value)))
            .collect(),
        other => other,
    }
}

/// What the handles of one frame work with.
pub(super) struct ArenaCanvas<'a> {
    pub(super) ui: &'a Ui,
    pub(super) context: &'a mut EditorContext,
    pub(super) arena_view: ArenaView,
    pub(super) snap: Snap,
    /// Where the last press was.
    pub(super) origin: Option<Pos2>,
}

impl ArenaCanvas<'_> {
    pub(super) fn handle(&self, rect: Rect, name: &str) -> Response {
        let response = self.ui.interact(
            rect,
            self.ui.scope_id().with(name),
            Sense::CLICK | Sense::DRAG,
        );
        response.widget_info(|| WidgetInfo::labeled(Role::Slider, true, name));
        response
    }

    /// Where a drag began and where it is, in the arena, up to the frame in which it is let go.
    pub(super) fn drag(&self, response: &Response) -> Option<[Vector; 2]> {
        let ends = [
            self.origin?,
            response.interact_pointer_pos().filter(|_| {
                response.dragged_by(PointerButton::Primary)
                    || response.drag_stopped_by(PointerButton::Primary)
            })?,
        ];
        Some(ends.map(|end| self.arena_view.arena_from_screen(end)))
    }

    /// The nearest place in the arena. Anything outside it could not be dragged back.
    pub(super) fn inside(&self, place: Vector) -> Vector {
        self.arena_view.arena_from_screen(
            self.arena_view
                .rect
                .clamp(self.arena_view.screen_from_arena(place)),
        )
    }

    pub(super) fn outline(&self, platform: &Platform) -> Vec<Pos2> {
        Collider::of(platform, 0)
            .corners()
            .map(|corner| self.arena_view.screen_from_arena(corner))
            .into()
    }
}

/// A line for each metre, and a stronger one down the middle.
pub(super) fn paint_grid(ui: &Ui, arena_view: ArenaView, arena: &Arena) {
    let half = (arena.width / 2.0) as i8;
    for x in -half..=half {
        ui.painter().vline(
            arena_view.screen_from_arena(Vector::X * f32::from(x)).x,
            arena_view.rect.y_range(),
            (1.0, Color32::from_white_alpha(if x == 0 { 40 } else { 12 })),
        );
    }
    for y in 1..=arena.height as u8 {
        ui.painter().hline(
            arena_view.rect.x_range(),
            arena_view.screen_from_arena(Vector::Y * f32::from(y)).y,
            (1.0, Color32::from_white_alpha(12)),
        );
    }
}
