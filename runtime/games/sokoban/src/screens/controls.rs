//! How a stage is played: its keys, and under it the counts and the buttons that do the same.

use egui::{Align2, Key, Rect, vec2};
use playbench_player::window::cells::step_of;
use playbench_player::window::{ButtonStyle, Canvas, Word, direction_of_key};
use playbench_ui::Icon;

use super::PlayContext;
use crate::rules::{Direction, Input};

/// Each direction's icon and name.
const ARROWS: [(Direction, Icon, [&str; 2]); 4] = [
    (Direction::Left, Icon::ArrowLeft, ["Left", "왼쪽"]),
    (Direction::Up, Icon::ArrowUp, ["Up", "위"]),
    (Direction::Right, Icon::ArrowRight, ["Right", "오른쪽"]),
    (Direction::Down, Icon::ArrowDown, ["Down", "아래"]),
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
pub(super) fn show(canvas: &Canvas<'_>, context: &PlayContext<'_>, foot: Rect) -> Option<Input> {
    let rect = canvas.place(foot, Align2::CENTER_CENTER, [0.0, 0.0], [380.0, 76.0]);
    let (attempt, par) = (
        &context.state().attempt,
        context.state().stage(context.content).par,
    );
    let counts = [
        Some(format!("{} {}", canvas.say("Moves", "이동"), attempt.moves)),
        Some(format!(
            "{} {}",
            canvas.say("Pushes", "밀기"),
            attempt.pushes
        )),
        par.map(|par| format!("{} {par}", canvas.say("Par", "기준"))),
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
            canvas.say("Undo move", "되돌리기"),
            attempt.can_undo(),
        ),
        (
            Key::Y,
            Icon::Redo2,
            canvas.say("Redo move", "다시 실행"),
            attempt.can_redo(),
        ),
        (Key::R, Icon::RotateCcw, canvas.word(Word::Restart), true),
    ];
    let mut clicked = None;
    for (left, (key, icon, name, is_enabled)) in [0.0, 50.0, 100.0].into_iter().zip(history) {
        let button = canvas.place(rect, Align2::LEFT_TOP, [left, 27.0], [44.0, 32.0]);
        canvas.hint(canvas.row(button, 36.0, [44.0, 14.0]), key.name());
        if canvas.icon_button(button, icon, name, ButtonStyle::Plain.only_if(is_enabled)) {
            clicked = input_of(key);
        }
    }
    for (direction, icon, [english, korean]) in ARROWS {
        // They lie as the arrow keys do, with down between left and right.
        let [right, down] = step_of(direction).min(vec2(1.0, 0.0)).into();
        let offset = [(right - 1.0) * 44.0, down * 38.0 - 3.0];
        let button = canvas.place(rect, Align2::RIGHT_BOTTOM, offset, [39.0, 32.0]);
        if canvas.icon_button(
            button,
            icon,
            canvas.say(english, korean),
            ButtonStyle::Plain,
        ) {
            clicked = Some(Input::Move(direction));
        }
    }
    clicked
}
