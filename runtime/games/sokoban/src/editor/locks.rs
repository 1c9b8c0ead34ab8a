//! A picture of a stage, in which cells are locked and unlocked by clicking and dragging.

use egui::emath::RectTransform;
use egui::{Align2, Color32, FontId, Id, Rect, Role, Sense, Ui, Vec2, WidgetInfo, pos2};
use playbench_core::Project;
use playbench_core::grid::Palette;
use playbench_editor::paint_grid;
use playbench_editor::widgets::labelled_button_if;
use playbench_ui::Icon;

use super::grid_of;
use crate::generator::Locked;
use crate::level::{Cell, Level, TileRows};

pub(super) const PICTURE_SIDE: f32 = 240.0;

pub(super) struct LockPicker {
    /// Under this the window remembers the stage's locks.
    id: Id,
    /// The cell where a drag began, and the locks as they were then.
    drag: Option<(Cell, Locked)>,
}

impl LockPicker {
    pub(super) fn new(stage: &str) -> Self {
        Self {
            id: Id::unique(("locked cells", stage)),
            drag: None,
        }
    }

    /// Returns the cells that are locked.
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        project: &Project,
        palette: &Palette,
        grid: &TileRows,
    ) -> Locked {
        let id = self.id.with(Level(grid).size());
        let mut locked: Locked = ui.data(|data| data.get_temp(id)).unwrap_or_default();
        let (rect, response) =
            ui.allocate_exact_size(Vec2::splat(PICTURE_SIDE), Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Cells to lock"));
        let to_screen = paint_grid(ui, project, palette, &grid_of(grid), rect);
        if let Some(pointer) = response.interact_pointer_pos() {
            let point = to_screen.inverse() * pointer;
            locked = self.drag_to([point.x as usize, point.y as usize], Level(grid), locked);
        }
        self.drag.take_if(|_| !response.is_pointer_button_down_on());
        for &cell in &locked {
            let rect = cell_rect(to_screen, cell);
            ui.painter()
                .rect_filled(rect, 0, Color32::from_black_alpha(110));
            let font = FontId::proportional((rect.height() * 0.5).round().max(1.0));
            ui.painter().text(
                rect.right_bottom(),
                Align2::RIGHT_BOTTOM,
                Icon::Lock.unicode(),
                font,
                Color32::WHITE,
            );
        }
        ui.weak("Click or drag to lock cells. No version changes a locked cell.");
        if labelled_button_if(ui, !locked.is_empty(), Icon::LockOpen, "Unlock all").clicked() {
            locked.clear();
        }
        ui.data_mut(|data| data.insert_temp(id, locked.clone()));
        locked
    }

    /// Locks the rectangle from where the drag began, or unlocks it if that cell was locked.
    fn drag_to(&mut self, cell: Cell, level: Level<'_>, locked: Locked) -> Locked {
        let (start, before) = self.drag.get_or_insert((cell, locked));
        let [columns, rows] =
            [0, 1].map(|axis| start[axis].min(cell[axis])..=start[axis].max(cell[axis]));
        let is_spanned = |[x, y]: &Cell| columns.contains(x) && rows.contains(y);
        let spanned = Locked::from_iter(level.cells().filter(is_spanned));
        if before.contains(start) {
            &*before - &spanned
        } else {
            &*before | &spanned
        }
    }
}

pub(super) fn cell_rect(to_screen: RectTransform, [x, y]: Cell) -> Rect {
    to_screen.transform_rect(Rect::from_min_size(
        pos2(x as f32, y as f32),
        Vec2::splat(1.0),
    ))
}
