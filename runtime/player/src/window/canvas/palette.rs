//! The colours that a game's screens are drawn in.

use egui::Color32;
use playbench_core::Color;
use playbench_schemas::Colors;

#[derive(Clone, Copy)]
pub(crate) struct Palette {
    pub(crate) background: Color32,
    pub(crate) card: Color32,
    pub(crate) text: Color32,
    pub(crate) accent: Color32,
    pub(crate) floor: Color32,
}

impl Palette {
    pub(crate) fn of(colors: &Colors) -> Self {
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

    pub(crate) fn color(Color([red, green, blue, opacity]): Color) -> Color32 {
        Color32::from_rgba_unmultiplied(red, green, blue, opacity)
    }

    /// For words that matter less.
    pub(crate) fn faint(self) -> Color32 {
        self.text.lerp_to_gamma(self.background, 0.35)
    }
}

/// Dark or light, whichever can be read on `color`.
pub(crate) fn ink_on(color: Color32) -> Color32 {
    if color.intensity() > 0.6 {
        Color32::from_rgb(0x33, 0x2b, 0x26)
    } else {
        Color32::WHITE
    }
}
