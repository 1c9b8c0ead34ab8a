//! Buttons beside a game on a touch screen, which several fingers can hold at once.

use std::collections::BTreeMap;

use egui::{
    Align2, Event, FontId, Pos2, Rect, Role, Sense, TouchId, TouchPhase, Ui, Vec2, WidgetInfo,
};
use playbench_ui::Icon;

use super::{CanvasPalette, Keyboard, text_color_on};

/// Each thumb has a square of so many cells across and down.
const CELLS: u8 = 3;
/// In points.
const MAX_CELL_SIDE: f32 = 60.0;

/// One of [`super::Screens::touch_buttons`].
pub struct TouchButton {
    /// What a screen reader calls it.
    pub name: &'static str,
    /// What it shows.
    pub icon: Icon,
    /// Its column and row. The left thumb has the columns 0 to 2, the right one 3 to 5, and both the rows 0 to 2.
    pub cell: [u8; 2],
}

#[derive(Default)]
pub(super) struct TouchPad {
    fingers: BTreeMap<TouchId, Pos2>,
}

/// The game's part of `whole`, and the square of each thumb: under the game on an upright screen, and else beside it.
fn layout(whole: Rect) -> (Rect, [Rect; 2]) {
    let is_upright = whole.height() > whole.width();
    let share = if is_upright { 0.46 } else { 0.19 };
    let side = (share * whole.width()).min(MAX_CELL_SIDE * f32::from(CELLS));
    let margin = side / 16.0;
    let game = if is_upright {
        whole.with_max_y(whole.bottom() - side - 2.0 * margin)
    } else {
        whole.shrink2(Vec2::X * (side + margin))
    };
    let squares = [Align2::LEFT_BOTTOM, Align2::RIGHT_BOTTOM]
        .map(|corner| corner.align_size_within_rect(Vec2::splat(side), whole.shrink(margin)));
    (game, squares)
}

impl TouchPad {
    /// Follows the fingers. Returns where they are, and where any came down in this frame.
    fn touches(&mut self, events: &[Event]) -> Vec<Pos2> {
        let mut touches = Vec::new();
        for event in events {
            let &Event::Touch { id, phase, pos, .. } = event else {
                continue;
            };
            match phase {
                TouchPhase::Start | TouchPhase::Move => self.fingers.insert(id, pos),
                TouchPhase::End | TouchPhase::Cancel => self.fingers.remove(&id),
            };
            if phase == TouchPhase::Start {
                touches.push(pos);
            }
        }
        touches.extend(self.fingers.values());
        touches
    }

    /// Draws the buttons, once the screen has been touched. Returns the part of `whole` that is left for the game.
    pub(super) fn show(
        &mut self,
        ui: &Ui,
        whole: Rect,
        buttons: &[TouchButton],
        palette: CanvasPalette,
        keys: &mut Keyboard,
    ) -> Rect {
        let touches = ui.input(|input| self.touches(&input.events));
        if buttons.is_empty() || !ui.input(egui::InputState::has_touch_screen) {
            return whole;
        }
        let (game, squares) = layout(whole);
        ui.painter().rect_filled(whole, 0, palette.background);
        for (index, button) in buttons.iter().enumerate() {
            let [column, row] = button.cell;
            let square = squares[usize::from(column >= CELLS)];
            let side = square.width() / f32::from(CELLS);
            let offset = side * Vec2::new((column % CELLS).into(), row.into());
            let rect = Rect::from_min_size(square.min + offset, Vec2::splat(side));
            let mut color = palette.card;
            if touches.iter().any(|touch| rect.contains(*touch)) {
                keys.touched.push(index);
                color = palette.accent;
            }
            let painter = ui.painter();
            painter.rect_filled(rect.shrink(2.0), side / 4.0, color);
            painter.text(
                rect.center(),
                Align2::CENTER_CENTER,
                button.icon.unicode(),
                FontId::proportional(side / 2.0),
                text_color_on(color),
            );
            ui.interact(rect, ui.scope_id().with(button.name), Sense::hover())
                .widget_info(|| WidgetInfo::labeled(Role::Button, true, button.name));
        }
        game
    }
}
