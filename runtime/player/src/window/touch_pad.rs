//! Buttons beside a game on a touch screen, which several fingers can hold at once.

use std::collections::BTreeMap;

use egui::os::OperatingSystem;
use egui::{Align2, Context, Event, Pos2, Rect, Role, Sense, TouchId, TouchPhase, Ui, Vec2};
use playbench_ui::Icon;

use super::{Canvas, Keyboard, text_color_on};

/// Each thumb has a square of so many cells across and down.
const CELLS: u8 = 3;
/// In points.
const MAX_CELL_SIDE: f32 = 60.0;

/// One of [`super::Screens::touch_buttons`].
pub struct TouchButton {
    /// The key of the word under its icon.
    pub name: &'static str,
    /// What it shows.
    pub icon: Icon,
    /// Its column and row. The left thumb has the columns 0 to 2, the right one 3 to 5, and both the rows 0 to 2.
    pub cell: [u8; 2],
}

#[derive(Default)]
pub(super) struct TouchPad {
    fingers: BTreeMap<TouchId, Pos2>,
    /// Whether a touch has come later than any key. There is nothing before the first of either.
    was_touched_last: Option<bool>,
}

/// Keeps a finger that rests from becoming a right click, which would end its press. Only for a window with no context menu.
pub(crate) fn allow_long_presses(context: &Context) {
    context.options_mut(|options| options.input_options.max_click_duration = f64::INFINITY);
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

impl TouchButton {
    fn rect(&self, squares: [Rect; 2]) -> Rect {
        let [column, row] = self.cell;
        let square = squares[usize::from(column >= CELLS)];
        let side = square.width() / f32::from(CELLS);
        let offset = side * Vec2::new((column % CELLS).into(), row.into());
        Rect::from_min_size(square.min + offset, Vec2::splat(side))
    }
}

impl TouchPad {
    /// Follows the fingers. Returns where they are, and where any came down in this frame.
    fn touches(&mut self, events: &[Event]) -> Vec<Pos2> {
        let mut touches = Vec::new();
        for event in events {
            if matches!(event, Event::Key { .. }) {
                self.was_touched_last = Some(false);
            }
            let &Event::Touch { id, phase, pos, .. } = event else {
                continue;
            };
            self.was_touched_last = Some(true);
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

    /// Notes in `keys` whether the player uses touch, and which of the `buttons` are held.
    pub(super) fn read(
        &mut self,
        ui: &Ui,
        whole: Rect,
        buttons: &[TouchButton],
        keys: &mut Keyboard,
    ) {
        let touches = ui.input(|input| self.touches(&input.events));
        let is_phone = matches!(
            ui.ctx().os(),
            OperatingSystem::Android | OperatingSystem::IOS
        );
        keys.uses_touch = self.was_touched_last.unwrap_or(is_phone);
        let (_, squares) = layout(whole);
        for (index, button) in buttons.iter().enumerate() {
            if touches
                .iter()
                .any(|touch| button.rect(squares).contains(*touch))
            {
                keys.touched.push(index);
            }
        }
    }
}

/// Draws the buttons, of which those at the positions `held` are down. Returns the part of `whole` that is left for the game.
pub(super) fn paint(
    canvas: &Canvas<'_>,
    whole: Rect,
    buttons: &[TouchButton],
    held: &[usize],
) -> Rect {
    if buttons.is_empty() {
        return whole;
    }
    let ((game, squares), palette) = (layout(whole), canvas.palette);
    canvas.fill(whole, 0.0, palette.background);
    for (index, button) in buttons.iter().enumerate() {
        let (rect, name) = (button.rect(squares).shrink(2.0), canvas.word(button.name));
        let side = rect.width() / canvas.unit;
        let fill = if held.contains(&index) {
            palette.accent
        } else {
            palette.card
        };
        canvas.fill(rect, side / 4.0, fill);
        let (above, below) = rect.split_top_bottom_at_fraction(0.66);
        canvas.icon(above, button.icon, 0.44 * side, text_color_on(fill));
        canvas.text(
            below,
            Align2::CENTER_TOP,
            name,
            0.2 * side,
            text_color_on(fill),
        );
        canvas.area(rect, Role::Button, name, Sense::hover());
    }
    game
}
