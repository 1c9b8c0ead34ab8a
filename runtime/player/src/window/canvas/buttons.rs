//! What can be clicked on a canvas: cards, buttons, and a grid of cards that scrolls.

use egui::{Align2, Color32, CursorIcon, Rect, Response, Role, Sense, Vec2, WidgetInfo, vec2};
use playbench_ui::Icon;

use super::{Canvas, CanvasPalette};

/// How prominent a button is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ButtonStyle {
    /// The default action, in the accent colour.
    Main,
    /// Any other action.
    Plain,
    /// It cannot be pressed.
    Disabled,
}

impl ButtonStyle {
    /// [`Self::Main`] or [`Self::Plain`].
    pub fn main_if(is_main: bool) -> Self {
        if is_main { Self::Main } else { Self::Plain }
    }

    /// This style, or else [`Self::Disabled`].
    pub fn only_if(self, is_enabled: bool) -> Self {
        if is_enabled { self } else { Self::Disabled }
    }
}

impl Canvas<'_> {
    /// A rounded area that can be clicked, known as `name`. It leaves the keyboard with the game.
    pub fn card(&self, rect: Rect, name: &str, style: ButtonStyle) -> Response {
        let is_enabled = style != ButtonStyle::Disabled;
        let response = self.ui.interact(
            rect,
            self.id_at(rect, name),
            if is_enabled {
                Sense::CLICK
            } else {
                Sense::hover()
            },
        );
        response.widget_info(|| WidgetInfo::labeled(Role::Button, is_enabled, name));
        let CanvasPalette {
            background,
            card,
            text,
            accent,
            ..
        } = self.palette;
        let color = match style {
            ButtonStyle::Main => accent,
            ButtonStyle::Plain => card,
            ButtonStyle::Disabled => card.lerp_to_gamma(background, 0.55),
        };
        if is_enabled {
            self.fill(
                rect.translate(vec2(0.0, 2.5 * self.unit)),
                9.0,
                color.lerp_to_gamma(Color32::BLACK, 0.35),
            );
        }
        self.fill(
            rect,
            9.0,
            if is_enabled && response.hovered() {
                color.lerp_to_gamma(text, 0.15)
            } else {
                color
            },
        );
        if response.clicked() {
            self.ui.request_repaint();
        }
        if is_enabled {
            response.on_hover_cursor(CursorIcon::PointingHand)
        } else {
            response
        }
    }

    /// A button with text on it. Returns whether it was clicked.
    pub fn button(&self, rect: Rect, text: &str, style: ButtonStyle) -> bool {
        self.button_showing(rect, text, text, style).clicked()
    }

    /// A button with an icon on it, and its name on hover. Returns whether it was clicked.
    pub fn icon_button(&self, rect: Rect, icon: Icon, name: &str, style: ButtonStyle) -> bool {
        self.button_showing(rect, &icon.unicode().to_string(), name, style)
            .on_hover_text(name)
            .clicked()
    }

    /// A button that shows one thing, and is known by another name.
    pub fn button_showing(
        &self,
        rect: Rect,
        shown: &str,
        name: &str,
        style: ButtonStyle,
    ) -> Response {
        let response = self.card(rect, name, style);
        self.text(
            rect.shrink(2.0 * self.unit),
            Align2::CENTER_CENTER,
            shown,
            17_f32.min(0.55 * rect.height() / self.unit),
            self.color_on(style),
        );
        response
    }

    /// The colour of text on a card of this style.
    pub fn color_on(&self, style: ButtonStyle) -> Color32 {
        match style {
            ButtonStyle::Main => self.palette.background,
            ButtonStyle::Plain => self.palette.text,
            ButtonStyle::Disabled => self
                .palette
                .text
                .lerp_to_gamma(self.palette.background, 0.55),
        }
    }

    /// Lays `count` cards of `size` units out in as many columns as fit in `rect`, scrolling if need be.
    pub fn cards(
        &mut self,
        rect: Rect,
        count: usize,
        size: [f32; 2],
        show: impl FnMut(&Canvas<'_>, usize, Rect),
    ) {
        self.cards_revealing(rect, count, size, None, show);
    }

    /// Like [`Self::cards`], and scrolls to the card at the position `revealed`.
    pub fn cards_revealing(
        &mut self,
        rect: Rect,
        count: usize,
        size: [f32; 2],
        revealed: Option<usize>,
        mut show: impl FnMut(&Canvas<'_>, usize, Rect),
    ) {
        let (gap, size) = (8.0 * self.unit, Vec2::from(size) * self.unit);
        let columns = (((rect.width() - gap) / (size.x + gap)) as usize)
            .min(count)
            .max(1);
        let left = rect.center().x - (columns as f32 * (size.x + gap) - gap) / 2.0;
        let mut ui = self.ui.new_child(egui::UiBuilder::new().max_rect(rect));
        ui.spacing_mut().item_spacing.y = gap;
        let mut area = egui::ScrollArea::vertical().auto_shrink(false);
        if let Some(card) = revealed {
            let [top, end] =
                [card / columns, count.div_ceil(columns)].map(|row| row as f32 * (size.y + gap));
            area = area.vertical_scroll_offset(
                (top - (rect.height() - size.y) / 2.0)
                    .min(end - rect.height())
                    .max(0.0),
            );
        }
        area.show_rows(&mut ui, size.y, count.div_ceil(columns), |ui, rows| {
            for row in rows {
                let top = ui.allocate_space(vec2(rect.width(), size.y)).1.top();
                let canvas = Canvas {
                    ui,
                    rect,
                    unit: self.unit,
                    palette: self.palette,
                    keys: &[],
                    held: &[],
                    edits: &[],
                    uses_touch: self.uses_touch,
                    language: self.language,
                    project: self.project,
                    online: self.online,
                };
                for (column, index) in (row * columns..count).take(columns).enumerate() {
                    show(
                        &canvas,
                        index,
                        Rect::from_min_size(
                            egui::pos2(left + column as f32 * (size.x + gap), top),
                            size - vec2(0.0, 2.5 * self.unit),
                        ),
                    );
                }
            }
        });
    }
}
