//! Draws a stage's grid, with the cat and the parcels on it.

use egui::{Color32, Pos2, Rect, Vec2};
use playbench_player::window::cells::vec_of;
use playbench_player::window::{Canvas, CanvasPalette};

use crate::rules::{Cell, Level};
use crate::schema::{Settings, Tile};

/// A cell is never larger than this many units, however small the stage.
const MAX_CELL_UNITS: f32 = 64.0;

/// A grid, fitted into a part of the screen.
pub(super) struct BoardView<'a> {
    level: Level<'a>,
    settings: &'a Settings,
    pub(super) rect: Rect,
    side: f32,
}

impl<'a> BoardView<'a> {
    pub(super) fn fit(
        canvas: &Canvas<'_>,
        level: Level<'a>,
        settings: &'a Settings,
        area: Rect,
    ) -> Self {
        let cells = vec_of(level.size()).max(Vec2::splat(1.0));
        let side = (area.size() / cells)
            .min_elem()
            .clamp(0.1, MAX_CELL_UNITS * canvas.unit);
        // Whole pixels keep seams from showing between cells.
        let side = if side > 4.0 { side.floor() } else { side };
        Self {
            level,
            settings,
            side,
            rect: Rect::from_min_size((area.center() - cells * side / 2.0).round(), cells * side),
        }
    }

    fn screen_from_grid(&self, at: Vec2) -> Rect {
        Rect::from_min_size(self.rect.min + at * self.side, Vec2::splat(self.side))
    }

    pub(super) fn cell_from_screen(&self, position: Pos2) -> Cell {
        let at = (position - self.rect.min) / self.side;
        [at.x as usize, at.y as usize]
    }

    /// Draws the grid, with the cat and the parcels at these spots.
    pub(super) fn paint(&self, canvas: &Canvas<'_>, cat: Vec2, parcels: &[Vec2]) {
        let pictures = &self.settings.pictures;
        let [wall, goal, parcel, player] = [
            &pictures.wall,
            &pictures.spot,
            &pictures.parcel,
            &pictures.cat,
        ]
        .map(|art| canvas.picture(art, self.side));
        let floor = CanvasPalette::color(self.settings.colors.floor);
        for cell in self
            .level
            .cells()
            .filter(|&cell| self.level.tile(cell) != Tile::Outside)
        {
            let rect = self.screen_from_grid(vec_of(cell));
            if self.level.is_open(cell) {
                canvas.fill(
                    rect,
                    0.0,
                    floor.lerp_to_gamma(
                        Color32::BLACK,
                        if (cell[0] + cell[1]) % 2 == 0 {
                            0.0
                        } else {
                            0.045
                        },
                    ),
                );
            } else {
                wall.paint(canvas.ui, rect, Color32::WHITE);
            }
            if self.level.is_goal(cell) {
                goal.paint(canvas.ui, rect.shrink(self.side * 0.08), Color32::WHITE);
            }
        }
        for &at in parcels {
            let rect = self.screen_from_grid(at);
            if self.level.is_goal(self.cell_from_screen(rect.center())) {
                canvas.ui.painter().rect_filled(
                    rect.shrink(self.side * 0.03),
                    self.side * 0.2,
                    canvas.palette.accent,
                );
            }
            parcel.paint(canvas.ui, rect.shrink(self.side * 0.1), Color32::WHITE);
        }
        player.paint(
            canvas.ui,
            self.screen_from_grid(cat).shrink(self.side * 0.08),
            Color32::WHITE,
        );
    }

    /// Draws the grid as it starts.
    pub(super) fn paint_start(&self, canvas: &Canvas<'_>) {
        self.paint(
            canvas,
            vec_of(self.level.player()),
            &self
                .level
                .boxes()
                .into_iter()
                .map(vec_of)
                .collect::<Vec<_>>(),
        );
    }
}
