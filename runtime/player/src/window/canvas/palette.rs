//! The colours that a game's screens are drawn in.

use egui::Color32;
use playbench_core::Color;
use playbench_schemas::Colors;

/// A game's [`Colors`], as egui takes them.
#[derive(Clone, Copy)]
pub struct CanvasPalette {
    /// Behind everything.
    pub background: Color32,
    /// Of cards and plain buttons.
    pub card: Color32,
    /// Of text.
    pub text: Color32,
    /// Of the main button, and of whatever stands out.
    pub accent: Color32,
    /// Of the board, and of text fields.
    pub floor: Color32,
}

impl CanvasPalette {
    /// Converts the colours of a game's content.
    pub fn of(colors: &Colors) -> Self {
        let [background, card, text, accent, floor] = [
            colors.background,
            colors.card,
            colors.text,
            colors.accent,
            colors.floor,
        ]
        .map(Self::color);
        Self {
            background,
            card,
            text,
            accent,
            floor,
        }
    }

    /// Converts one colour.
    pub fn color(Color([red, green, blue, opacity]): Color) -> Color32 {
        Color32::from_rgba_unmultiplied(red, green, blue, opacity)
    }

    /// For text that matters less.
    pub fn faint(self) -> Color32 {
        self.text.lerp_to_gamma(self.background, 0.35)
    }
}

/// Dark or light, whichever can be read on `color`.
pub fn text_color_on(color: Color32) -> Color32 {
    if color.intensity() > 0.6 {
        Color32::from_rgb(0x33, 0x2b, 0x26)
    } else {
        Color32::WHITE
    }
}
