//! Draws the cat's room. The game and the editor's view of the catalog share it.

use egui::{Color32, Pos2, Rect, Ui, Vec2, vec2};
use playbench_core::Project;
use playbench_player::window::CanvasPalette;
use playbench_player::window::cells::vec_of;
use playbench_ui::art::Picture;

use crate::rules::Cell;
use crate::rules::room::{Placed, is_covering};
use crate::schema::{Place, Settings};

/// The room, fitted into a part of the screen.
pub(crate) struct RoomView<'a> {
    project: &'a Project,
    settings: &'a Settings,
    pub rect: Rect,
    pub side: f32,
}

impl<'a> RoomView<'a> {
    pub(crate) fn fit(project: &'a Project, settings: &'a Settings, within: Rect) -> Self {
        let room = settings.room;
        let cells = vec2(
            room.width.into(),
            f32::from(room.wall_height) + f32::from(room.floor_height),
        );
        let side = (within.size() / cells).min_elem().max(1.0).floor();
        Self {
            project,
            settings,
            side,
            rect: Rect::from_min_size((within.center() - cells * side / 2.0).round(), cells * side),
        }
    }

    pub(super) fn screen_from_placed(&self, placed: Placed<'_>) -> Rect {
        Rect::from_min_size(
            self.rect.min + vec_of(placed.at) * self.side,
            vec_of(placed.size()) * self.side,
        )
    }

    /// The top left cell of something of this size whose middle is nearest to `position`.
    pub(crate) fn cell_from_screen(&self, position: Pos2, size: [usize; 2]) -> Cell {
        let at = ((position - self.rect.min) / self.side - vec_of(size) / 2.0)
            .round()
            .min(self.rect.size() / self.side - vec_of(size));
        [at.x as usize, at.y as usize]
    }

    /// The item that is seen at `position`, unless that is only the wall or the floor.
    pub(crate) fn item_at<'b>(&self, room: &[Placed<'b>], position: Pos2) -> Option<Placed<'b>> {
        room.iter()
            .rev()
            .copied()
            .find(|&placed| !is_covering(placed.item) && self.picture_of(placed).contains(position))
    }

    /// What stands on another item is drawn smaller and higher.
    fn picture_of(&self, placed: Placed<'_>) -> Rect {
        let rect = self.screen_from_placed(placed);
        if placed.item.place == Place::OnTop {
            rect.shrink(self.side * 0.17)
                .translate(vec2(0.0, -0.4 * self.side))
        } else {
            rect.shrink(self.side * 0.04)
        }
    }

    pub(crate) fn paint(&self, ui: &Ui, room: &[Placed<'_>]) {
        let (wall, floor) = self.rect.split_top_bottom_at_y(
            self.rect.top() + f32::from(self.settings.room.wall_height) * self.side,
        );
        let bare = CanvasPalette::color(self.settings.colors.floor);
        for (rect, place, bare) in [
            (wall, Place::Wallpaper, bare),
            (
                floor,
                Place::Flooring,
                bare.lerp_to_gamma(Color32::BROWN, 0.22),
            ),
        ] {
            let covering = room
                .iter()
                .map(|placed| placed.item)
                .find(|item| item.place == place);
            ui.painter().rect_filled(
                rect,
                0,
                covering
                    .and_then(|item| item.color)
                    .map_or(bare, CanvasPalette::color),
            );
            let Some(pattern) = covering.map(|item| {
                Picture::of(ui.ctx(), self.project, item.art.as_str(), self.side / 2.0)
            }) else {
                continue;
            };
            let [columns, rows] =
                [rect.width(), rect.height()].map(|points| (points / self.side).round() as usize);
            for cell in (0..rows).flat_map(|y| (y % 2..columns).step_by(2).map(move |x| [x, y])) {
                let middle = rect.min + (vec_of(cell) + Vec2::splat(0.5)) * self.side;
                pattern.paint(
                    ui,
                    Rect::from_center_size(middle, Vec2::splat(self.side / 2.0)),
                    Color32::WHITE.gamma_multiply(0.4),
                );
            }
        }
        ui.painter().rect_filled(
            wall.with_min_y(wall.bottom() - self.side * 0.1),
            0,
            Color32::from_black_alpha(60),
        );
        for &placed in room.iter().filter(|placed| !is_covering(placed.item)) {
            self.paint_item(ui, placed, Color32::WHITE);
        }
    }

    pub(super) fn paint_item(&self, ui: &Ui, placed: Placed<'_>, tint: Color32) {
        let rect = self.picture_of(placed);
        if placed.item.place == Place::Floor {
            let footprint = self.screen_from_placed(placed).shrink(self.side * 0.05);
            ui.painter()
                .rect_filled(footprint, self.side * 0.2, Color32::from_black_alpha(22));
        }
        Picture::of(
            ui.ctx(),
            self.project,
            placed.item.art.as_str(),
            rect.size().max_elem(),
        )
        .paint(ui, rect, tint);
    }
}
