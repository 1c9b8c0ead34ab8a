//! How a stage is played: its keys, and under it the counts and the buttons that do the same.

use egui::{Align2, Key, Rect, vec2};
use playbench_player::window::cells::step_of;
use playbench_player::window::{ButtonStyle, Canvas, direction_of_key};
use playbench_ui::Icon;

use super::PlayContext;
use crate::rules::{Direction, Input};

/// Each direction's icon, and the key of its name.
const ARROWS: [(Direction, Icon, &str); 4] = [
    (Direction::Left, Icon::ArrowLeft, "sokoban-left"),
    (Direction::Up, Icon::ArrowUp, "sokoban-up"),
    (Direction::Right, Icon::ArrowRight, "sokoban-right"),
    (Direction::Down, Icon::ArrowDown, "sokoban-down"),
];

pub(super) fn input_of(key: Key) -> Option<Input> {
    match key {
        Key::Z | Key::Backspace => Some(Input::Undo),
        Key::Y => Some(Input::Redo),
        Key::R => Some(Input::Restart),
        key => direction_of_key(key).map(Input::Move),
    }
}

/// Returns the input whose button was clicked.
pub(super) fn show(canvas: &Canvas<'_>, context: &PlayContext<'_>, footer: Rect) -> Option<Input> {
    let rect = canvas.place(footer, Align2::CENTER_CENTER, [0.0, 0.0], [380.0, 76.0]);
    let attempt = &context.state().attempt;
    let par = context.state().stage(context.content).par;
    let counts = [
        Some(canvas.format_word("sokoban-moves", &[("count", &attempt.moves)])),
        Some(canvas.format_word("sokoban-pushes", &[("count", &attempt.pushes)])),
        par.map(|par| canvas.format_word("sokoban-par", &[("count", &par)])),
    ];
    canvas.label(
        canvas.place(rect, Align2::LEFT_TOP, [2.0, 0.0], [285.0, 22.0]),
        Align2::LEFT_CENTER,
        &Vec::from_iter(counts.into_iter().flatten()).join("  ·  "),
        14.0,
        canvas.palette.text,
    );
    let history = [
        (
            Key::Z,
            Icon::Undo2,
            canvas.word("sokoban-undo-move"),
            attempt.can_undo(),
        ),
        (
            Key::Y,
            Icon::Redo2,
            canvas.word("sokoban-redo-move"),
            attempt.can_redo(),
        ),
        (Key::R, Icon::RotateCcw, canvas.word("common-restart"), true),
    ];
    let mut clicked = None;
    for (left, (key, icon, name, is_enabled)) in [0.0, 50.0, 100.0].into_iter().zip(history) {
        let button = canvas.place(rect, Align2::LEFT_TOP, [left, 27.0], [44.0, 32.0]);
        canvas.key_hint(canvas.row(button, 36.0, [44.0, 14.0]), key.name());
        if canvas.icon_button(button, icon, name, ButtonStyle::Plain.only_if(is_enabled)) {
            clicked = input_of(key);
        }
    }
    for (direction, icon, key) in ARROWS {
        // They lie as the arrow keys do, with down between left and right.
        let [right, down] = step_of(direction).min(vec2(1.0, 0.0)).into();
        let offset = [(right - 1.0) * 44.0, down * 38.0 - 3.0];
        let button = canvas.place(rect, Align2::RIGHT_BOTTOM, offset, [39.0, 32.0]);
        if canvas.icon_button(button, icon, canvas.word(key), ButtonStyle::Plain) {
            clicked = Some(Input::Move(direction));
        }
    }
    clicked
}
