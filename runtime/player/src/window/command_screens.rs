//! The screen of a game that has none of its own: its state as headless play prints it, and a field for its commands.

use std::marker::PhantomData;

use egui::{Align2, Key, RichText, ScrollArea, UiBuilder};
use playbench_sim::Game;

use super::{Canvas, PlayContext, Screens, TextField};

pub(crate) struct CommandScreens<G> {
    typed: String,
    /// Why the last command was not carried out.
    error: Option<String>,
    game: PhantomData<G>,
}

impl<G> Default for CommandScreens<G> {
    fn default() -> Self {
        Self {
            typed: String::new(),
            error: None,
            game: PhantomData,
        }
    }
}

impl<G: Game> Screens for CommandScreens<G> {
    type Game = G;

    fn show(&mut self, canvas: &mut Canvas<'_>, context: &mut PlayContext<'_, G>) {
        let (above, below) = canvas
            .rect
            .split_top_bottom_at_y(canvas.rect.bottom() - 96.0 * canvas.unit);
        let state = format!(
            "{:#}",
            serde_json::Value::from(context.state().report(context.content))
        );
        let state = RichText::new(state).monospace().color(canvas.palette.text);
        canvas
            .ui
            .scope_builder(UiBuilder::new().max_rect(above.shrink(12.0)), |ui| {
                ScrollArea::vertical()
                    .auto_shrink(false)
                    .show(ui, |ui| ui.add(egui::Label::new(state).selectable(false)));
            });

        let field = TextField {
            name: "Command",
            hint: "Type a command, and press Enter",
            max_chars: 200,
        };
        canvas.field(
            canvas.row(below, 4.0, [376.0, 32.0]),
            &field,
            &mut self.typed,
            true,
        );
        if canvas.is_pressed(&[Key::Enter]) && !self.typed.is_empty() {
            self.error = match crate::headless::parse::<G>(self.typed.trim(), &[]) {
                Ok(input) => context
                    .try_apply(&input)
                    .err()
                    .map(|error| error.to_string()),
                Err(error) => Some(error.to_string()),
            };
            if self.error.is_none() {
                self.typed.clear();
            }
        }
        let (text, color) = match &self.error {
            Some(error) => (error.clone(), canvas.palette.accent),
            None => (G::COMMANDS.join("  ·  "), canvas.palette.faint()),
        };
        canvas.paragraph(
            canvas.row(below, 42.0, [376.0, 50.0]),
            Align2::CENTER_TOP,
            &text,
            11.0,
            color,
        );
    }
}
