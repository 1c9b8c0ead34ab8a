//! The colours that a game's screens are drawn in.

use egui::Color32;
use playbench_core::Color;
use playbench_schemas::Colors;

#[derive(Clone, Copy)]
pub struct CanvasPalette {
    pub background: Color32,
    pub card: Color32,
    pub text: Color32,
    pub accent: Color32,
    pub floor: Color32,
}

impl CanvasPalette {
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

    pub fn color(Color([red, green, blue, opacity]): Color) -> Color32 {
        Color32::from_rgba_unmultiplied(red, green, blue, opacity)
    }

    /// For words that matter less.
    pub fn faint(self) -> Color32 {
        self.text.lerp_to_gamma(self.background, 0.35)
    }
}

/// Dark or light, whichever can be read on `color`.
pub fn ink_on(color: Color32) -> Color32 {
    if color.intensity() > 0.6 {
        Color32::from_rgb(0x33, 0x2b, 0x26)
    } else {
        Color32::WHITE
    }
}
