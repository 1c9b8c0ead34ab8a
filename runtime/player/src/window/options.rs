//! The options that every game has: language, music and effects.

use egui::{Align2, Key, Rect};
use playbench_ui::Icon;

use super::canvas::{ButtonStyle, Canvas};
use super::language::name_of;
use crate::Options;
use crate::save::FULL_VOLUME;

const ROWS: usize = 3;

/// The whole screen. Returns whether it is being left.
pub fn show(canvas: &Canvas<'_>, options: &mut Options) -> bool {
    let top = canvas.top_bar(canvas.word("common-options"));
    let (before, current) = (options.clone(), canvas.cursor("options", ROWS));
    let row = |index: usize| OptionRow {
        rect: canvas.centred([0.0, -86.0 + index as f32 * 62.0], [370.0, 52.0]),
        has_keys: index == current,
    };
    let languages = canvas.project.languages();
    let (step, shown) = row(0).show(
        canvas,
        canvas.word("common-language"),
        [languages.len() > 1; 2],
    );
    canvas.heading(shown, name_of(canvas.project, canvas.language), 17.0);
    if step != 0 {
        let position = languages
            .iter()
            .position(|&language| language == canvas.language);
        let next = (position.unwrap_or(0) + languages.len()).wrapping_add_signed(step.into());
        options.language = Some(languages[next % languages.len()].to_owned());
    }
    for (index, name, volume) in [
        (1, canvas.word("common-music"), &mut options.music),
        (2, canvas.word("common-effects"), &mut options.effects),
    ] {
        let (step, shown) = row(index).show(canvas, name, [*volume > 0, *volume < FULL_VOLUME]);
        *volume = volume.saturating_add_signed(step);
        canvas.meter(
            canvas.place(shown, Align2::CENTER_CENTER, [0.0, 0.0], [124.0, 10.0]),
            f32::from(*volume) / f32::from(FULL_VOLUME),
        );
    }
    canvas.key_hint(
        canvas.centred([0.0, 90.0], [370.0, 16.0]),
        canvas.word("common-options-hint"),
    );
    if *options != before {
        canvas.ui.request_repaint();
    }
    top.is_leaving
}

/// One option: a name and two buttons.
struct OptionRow {
    rect: Rect,
    has_keys: bool,
}

impl OptionRow {
    /// Returns the step that was asked for, and the room between the buttons.
    fn show(
        &self,
        canvas: &Canvas<'_>,
        name: &str,
        [can_go_down, can_go_up]: [bool; 2],
    ) -> (i8, Rect) {
        if self.has_keys {
            canvas.outline(self.rect, 12.0, 1.5, canvas.palette.accent);
        }
        let at = |right: f32, width| {
            canvas.place(
                self.rect,
                Align2::RIGHT_CENTER,
                [right - 10.0, -1.0],
                [width, 34.0],
            )
        };
        canvas.text(
            at(-230.0, 114.0),
            Align2::LEFT_CENTER,
            name,
            17.0,
            canvas.palette.text,
        );
        let is_asked = |right, icon, sign, key, can_go| {
            canvas.icon_button(
                at(right, 40.0),
                icon,
                &format!("{name} {sign}"),
                ButtonStyle::Plain.only_if(can_go),
            ) || can_go && self.has_keys && canvas.is_pressed(&[key])
        };
        let down = is_asked(-184.0, Icon::ChevronLeft, '−', Key::ArrowLeft, can_go_down);
        let up = is_asked(0.0, Icon::ChevronRight, '+', Key::ArrowRight, can_go_up);
        (i8::from(up) - i8::from(down), at(-42.0, 140.0))
    }
}
