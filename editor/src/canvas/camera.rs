//! Zooming and panning.

use egui::{Key, PointerButton, Rect, Response, Ui, Vec2};
use playbench_ui::Icon;
use playbench_ui::widgets::icon_button;

/// How a view differs from its content being fitted into it.
#[derive(Clone, Copy)]
pub struct Camera {
    zoom: f32,
    pan: Vec2,
    /// How much larger than `zoom` says the content is drawn, so that its pixels are whole.
    rounding: f32,
}

impl Default for Camera {
    fn default() -> Self {
        Self {
            zoom: 1.0,
            pan: Vec2::ZERO,
            rounding: 1.0,
        }
    }
}

impl Camera {
    /// `fixed` is the point that stays where it is, from the middle of the view.
    fn zoom_by(&mut self, factor: f32, fixed: Vec2) {
        let (zoom, fixed) = (
            (self.zoom * factor).clamp(0.25, 128.0),
            fixed / self.rounding,
        );
        self.pan = fixed + (self.pan - fixed) * zoom / self.zoom;
        self.zoom = zoom;
    }

    /// Where content that would be fitted into `view` is to be fitted instead.
    pub fn frame(self, view: Rect) -> Rect {
        Rect::from_center_size(
            view.center() + self.pan * self.rounding,
            view.size() * self.zoom * self.rounding,
        )
    }

    /// Zooms a `length` of the fitted content, and has `round` choose the nearest at which to draw it.
    pub(crate) fn zoom_rounded(&mut self, length: f32, round: impl FnOnce(f32) -> f32) -> f32 {
        let rounded = round(length * self.zoom);
        self.rounding = rounded / (length * self.zoom);
        rounded
    }

    /// Whether the pointer's drags pan, and are meant for nothing else.
    pub fn is_panning(ui: &Ui) -> bool {
        ui.input(|input| {
            input.key_down(Key::Space) || input.pointer.button_down(PointerButton::Middle)
        })
    }

    /// The wheel zooms over `canvas`. The middle button, or Space with the left one, pans.
    pub fn handle_pointer(&mut self, ui: &Ui, canvas: &Response) {
        let Some(pointer) = ui
            .pointer_hover_pos()
            .filter(|_| canvas.contains_pointer() || canvas.dragged())
        else {
            return;
        };
        let factor =
            ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y / 300.0).exp());
        self.zoom_by(factor, pointer - canvas.rect.center());
        let began_here = ui
            .input(|input| input.pointer.press_origin())
            .is_some_and(|origin| canvas.rect.contains(origin));
        if began_here && Self::is_panning(ui) {
            self.pan += ui.input(|input| input.pointer.delta()) / self.rounding;
        }
    }

    /// The buttons that zoom, and that fit the content into view again.
    pub fn buttons(&mut self, ui: &mut Ui) {
        for (icon, name, factor) in [
            (Icon::ZoomOut, "Zoom out", 1.0 / 1.5),
            (Icon::ZoomIn, "Zoom in", 1.5),
        ] {
            if icon_button(ui, icon, name).clicked() {
                self.zoom_by(factor, Vec2::ZERO);
            }
        }
        if icon_button(ui, Icon::Scan, "Fit to view").clicked() {
            *self = Self::default();
        }
    }
}
