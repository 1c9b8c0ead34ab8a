//! The box and its fruit at any scale, as the game and the editor both draw them.

use egui::{Color32, CornerRadius, Pos2, Rect, Shape, Stroke, Ui, Vec2, pos2, vec2};
use playbench_core::Project;
use playbench_player::window::CanvasPalette;
use playbench_ui::art::Picture;

use crate::rules::Content;
use crate::schema::Fruit;

/// The thickness of the walls, as a fraction of the box's width.
const WALL: f32 = 0.035;
/// The side of a fruit's picture, as a fraction of its width. The corners of most pictures are empty.
const PICTURE: f32 = 0.74;

/// Where a box is on the screen.
#[derive(Clone, Copy)]
pub(crate) struct BoxView {
    /// All of it, with its walls and the room above its line.
    pub rect: Rect,
    /// Points to a unit of the box.
    pub scale: f32,
    /// The middle of its floor.
    origin: Pos2,
}

impl BoxView {
    /// The width and the height of a box in its own units, with `headroom` over its line.
    pub(crate) fn size(content: &Content, headroom: f32) -> Vec2 {
        let width = 2.0 * content.half_width();
        vec2(
            width * (1.0 + 2.0 * WALL),
            content.line_height() + headroom + width * WALL,
        )
    }

    /// As large as fits in the middle of `area`.
    pub(crate) fn fit(content: &Content, headroom: f32, area: Rect) -> Self {
        let size = Self::size(content, headroom);
        let scale = (area.size() / size).min_elem().max(1.0);
        let rect = Rect::from_center_size(area.center(), size * scale);
        let wall = 2.0 * content.half_width() * WALL * scale;
        Self {
            rect,
            scale,
            origin: rect.center_bottom() - vec2(0.0, wall),
        }
    }

    pub(crate) fn screen_from_box(&self, at: Pos2) -> Pos2 {
        self.origin + vec2(at.x, -at.y) * self.scale
    }

    pub(super) fn box_from_screen(&self, at: Pos2) -> Pos2 {
        pos2(at.x - self.origin.x, self.origin.y - at.y) / self.scale
    }

    /// From wall to wall, and from the floor to the line.
    pub(crate) fn inside(&self, content: &Content) -> Rect {
        Rect::from_two_pos(
            self.screen_from_box(pos2(-content.half_width(), content.line_height())),
            self.screen_from_box(pos2(content.half_width(), 0.0)),
        )
    }

    /// The walls, the floor and what is between them. They end a little over the line.
    #[cfg(feature = "window")]
    pub(crate) fn paint_box(&self, ui: &Ui, content: &Content) {
        self.paint_greyed_box(ui, content, 0.0);
    }

    /// Like [`Self::paint_box`], this fraction of the way to grey.
    pub(super) fn paint_greyed_box(&self, ui: &Ui, content: &Content, fraction: f32) {
        let (settings, inside) = (&content.settings, self.inside(content));
        let greyed =
            |color| CanvasPalette::color(color).lerp_to_gamma(Color32::from_gray(96), fraction);
        let wall = inside.width() * WALL;
        let inside = inside.with_min_y(inside.top() - 1.5 * wall);
        let outside = inside.expand(wall).with_min_y(inside.top());
        let round = wall as u8;
        ui.painter().rect_filled(
            outside,
            CornerRadius {
                nw: round / 2,
                ne: round / 2,
                sw: round,
                se: round,
            },
            greyed(settings.wall_color),
        );
        ui.painter()
            .rect_filled(inside, 0, greyed(settings.colors.floor));
    }

    /// The line, in dashes.
    pub(crate) fn paint_line(&self, ui: &Ui, content: &Content, stroke: Stroke) {
        let inside = self.inside(content);
        let dash = (inside.width() / 31.0).max(1.0);
        ui.painter().extend(Shape::dashed_line(
            &[inside.left_top(), inside.right_top()],
            stroke,
            dash,
            dash,
        ));
    }
}

/// A fruit as a disc on the screen.
#[derive(Clone, Copy)]
pub(crate) struct Disc {
    pub center: Pos2,
    pub radius: f32,
    /// Clockwise, in radians.
    pub angle: f32,
}

impl Disc {
    pub(crate) fn upright(center: Pos2, radius: f32) -> Self {
        Self {
            center,
            radius,
            angle: 0.0,
        }
    }

    pub(crate) fn paint(self, ui: &Ui, project: &Project, fruit: &Fruit, opacity: f32) {
        let color = CanvasPalette::color(fruit.color);
        let rim = (self.radius * 0.06).clamp(1.0, 4.0);
        let edge = color.lerp_to_gamma(Color32::BLACK, 0.28);
        ui.painter().circle(
            self.center,
            (self.radius - rim).max(0.0),
            color.gamma_multiply(opacity),
            (rim, edge.gamma_multiply(opacity)),
        );
        let side = 2.0 * self.radius * PICTURE;
        let picture = Picture::of(ui.ctx(), project, fruit.art.as_str(), side);
        let tint = Color32::WHITE.gamma_multiply(opacity);
        ui.painter()
            .add(picture.shape(self.center, Vec2::splat(side), self.angle, tint));
    }
}
