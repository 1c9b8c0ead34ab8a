//! The options that every game has: language, music and effects.

use egui::{Align2, Rect};
use lucide_icons::Icon;

use super::canvas::{Canvas, Look};
use crate::save::{FULL_VOLUME, Options};

/// A language as those who speak it call it.
fn name_of(language: &str) -> &str {
    match language {
        "en" => "English",
        "ko" => "한국어",
        code => code,
    }
}

/// The whole screen. Returns whether it is being left.
pub(crate) fn show(canvas: &Canvas<'_>, options: &mut Options) -> bool {
    let top = canvas.top_bar(canvas.say("Options", "설정"));
    let room = top.room;
    let before = options.clone();
    let row = |index: f32| {
        canvas.place(
            room,
            Align2::CENTER_TOP,
            [0.0, 40.0 + index * 62.0],
            [350.0, 36.0],
        )
    };
    let languages = canvas.project.languages();
    let current = languages
        .iter()
        .position(|&language| language == canvas.language)
        .unwrap_or(0);
    let (step, shown) = stepper(
        canvas,
        row(0.0),
        canvas.say("Language", "언어"),
        [languages.len() > 1; 2],
    );
    canvas.label(
        shown,
        Align2::CENTER_CENTER,
        name_of(canvas.language),
        17.0,
        canvas.palette.text,
    );
    if step != 0 {
        options.language = Some(
            languages
                [(current + languages.len()).wrapping_add_signed(step.into()) % languages.len()]
            .to_owned(),
        );
    }
    for (index, name, volume) in [
        (1.0, canvas.say("Music", "음악"), &mut options.music),
        (2.0, canvas.say("Effects", "효과음"), &mut options.effects),
    ] {
        let (step, shown) = stepper(
            canvas,
            row(index),
            name,
            [*volume > 0, *volume < FULL_VOLUME],
        );
        *volume = volume.saturating_add_signed(step);
        canvas.meter(
            canvas.place(shown, Align2::CENTER_CENTER, [0.0, 0.0], [124.0, 10.0]),
            f32::from(*volume) / f32::from(FULL_VOLUME),
        );
    }
    if *options != before {
        canvas.ui.request_repaint();
    }
    top.is_leaving
}

/// A name and two buttons. Returns the step that was asked for, and the room between the buttons.
fn stepper(
    canvas: &Canvas<'_>,
    row: Rect,
    name: &str,
    [can_go_down, can_go_up]: [bool; 2],
) -> (i8, Rect) {
    canvas.text(row, Align2::LEFT_CENTER, name, 17.0, canvas.palette.text);
    let at = |right, width| canvas.place(row, Align2::RIGHT_CENTER, [right, 0.0], [width, 34.0]);
    let down = canvas.icon_button(
        at(-184.0, 40.0),
        Icon::ChevronLeft,
        &format!("{name} −"),
        Look::Plain.only_if(can_go_down),
    );
    let up = canvas.icon_button(
        at(0.0, 40.0),
        Icon::ChevronRight,
        &format!("{name} +"),
        Look::Plain.only_if(can_go_up),
    );
    (i8::from(up) - i8::from(down), at(-42.0, 140.0))
}
