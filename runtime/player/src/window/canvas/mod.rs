//! What a game's screens draw on: a rectangle of any size, measured in units that scale with it.

mod buttons;
mod ending;
mod gauges;
mod menus;
mod palette;
mod text;
mod text_field;

use std::fmt::Display;

pub use buttons::ButtonStyle;
use egui::{
    Align2, Color32, Id, Key, Rect, Response, Role, Sense, StrokeKind, Ui, Vec2, WidgetInfo, vec2,
};
pub use ending::{EndCard, FadeIn, MatchResult};
pub use menus::{PauseChoice, TopBar};
pub use palette::{CanvasPalette, text_color_on};
use playbench_core::{Art, Project, Text};
use playbench_sim::Direction;
use playbench_ui::art::Picture;
pub use text_field::TextField;

use super::keyboard::{Keyboard, TextInput, direction_of_key};
use super::{OnlinePlayers, language};
use crate::Options;

/// A screen is laid out for at least this many units across and down.
const MIN_UNITS: Vec2 = vec2(400.0, 440.0);

/// What a game's screens draw on and read their keys from, for one frame.
pub struct Canvas<'a> {
    /// For whatever the canvas has no method for.
    pub ui: &'a mut Ui,
    /// All of the screen.
    pub rect: Rect,
    /// Points to a unit.
    pub unit: f32,
    /// The game's colours.
    pub palette: CanvasPalette,
    /// The keys that were pressed in this frame, if the game has the keyboard.
    pub keys: &'a [Key],
    held: &'a [Key],
    edits: &'a [TextInput],
    /// Whether the player uses a touch screen, rather than keys and a mouse.
    pub uses_touch: bool,
    /// The language that the player reads.
    pub language: &'a str,
    /// The project that art and words come from.
    pub project: &'a Project,
    /// Who plays, if it is an online match.
    pub online: Option<&'a OnlinePlayers>,
}

impl<'a> Canvas<'a> {
    pub(crate) fn new(
        ui: &'a mut Ui,
        project: &'a Project,
        options: &Options,
        palette: CanvasPalette,
        keyboard: &'a Keyboard,
    ) -> Self {
        let rect = ui.max_rect();
        Self {
            ui,
            rect,
            unit: Self::unit_of(rect),
            palette,
            keys: &keyboard.pressed,
            held: &keyboard.held,
            edits: &keyboard.edits,
            uses_touch: keyboard.uses_touch,
            language: language::chosen(project, options),
            project,
            online: None,
        }
    }

    /// Points to a unit, on a canvas of this size.
    pub(super) fn unit_of(rect: Rect) -> f32 {
        (rect.size() / MIN_UNITS).min_elem().clamp(0.4, 3.0)
    }

    /// The word with this key, in the player's language. See [`playbench_core::GameDefinition::words`].
    pub fn word(&self, key: &'a str) -> &'a str {
        language::word(self.project, self.language, key)
    }

    /// Like [`Self::word`], for an instruction that is another on a touch screen.
    pub fn word_or_touch(&self, key: &'a str, touch_key: &'a str) -> &'a str {
        self.word(if self.uses_touch { touch_key } else { key })
    }

    /// Like [`Self::word`], with each `{name}` in it replaced by the value of that name.
    pub fn format_word(&self, key: &str, values: &[(&str, &dyn Display)]) -> String {
        language::fill_placeholders(language::word(self.project, self.language, key), values)
    }

    /// Content's text in the player's language, or `otherwise` if it has none in any.
    pub fn text_of<'b>(&self, text: &'b Text, otherwise: &'b str) -> &'b str {
        text.get(self.language).unwrap_or(otherwise)
    }

    /// Whether one of `keys` was pressed in this frame.
    pub fn is_pressed(&self, keys: &[Key]) -> bool {
        self.keys.iter().any(|key| keys.contains(key))
    }

    /// Whether one of `keys` is down.
    pub fn is_held(&self, keys: &[Key]) -> bool {
        self.held.iter().any(|key| keys.contains(key))
    }

    /// The directions whose arrow keys, or W, A, S and D, were pressed in this frame.
    pub fn directions(&self) -> impl Iterator<Item = Direction> {
        self.keys.iter().copied().filter_map(direction_of_key)
    }

    /// The position, from 0, that a digit key from 1 to 9 has picked in this frame.
    pub fn picked_by_digit(&self) -> Option<usize> {
        self.keys
            .iter()
            .find_map(|key| key.name().parse::<usize>().ok()?.checked_sub(1))
    }

    /// Takes the keyboard from whatever is drawn next.
    pub fn drop_keys(&mut self) {
        self.keys = &[];
        self.held = &[];
        self.edits = &[];
    }

    /// A rectangle `size` units large. `align` picks a point of `within` and the same point of the
    /// rectangle, and they lie `offset` units apart.
    pub fn place(&self, within: Rect, align: Align2, offset: [f32; 2], size: [f32; 2]) -> Rect {
        align
            .align_size_within_rect(Vec2::from(size) * self.unit, within)
            .translate(Vec2::from(offset) * self.unit)
    }

    /// A rectangle of `size` units whose middle is `offset` units from that of the screen.
    pub fn centred(&self, offset: [f32; 2], size: [f32; 2]) -> Rect {
        self.place(self.rect, Align2::CENTER_CENTER, offset, size)
    }

    /// A rectangle of `size` units, centred, and `down` units under the top of `within`.
    pub fn row(&self, within: Rect, down: f32, size: [f32; 2]) -> Rect {
        self.place(within, Align2::CENTER_TOP, [0.0, down], size)
    }

    /// A line of `width` units along the inside of `rect`.
    pub fn outline(&self, rect: Rect, rounding: f32, width: f32, color: Color32) {
        self.ui.painter().rect_stroke(
            rect,
            rounding * self.unit,
            (width * self.unit, color),
            StrokeKind::Inside,
        );
    }

    /// Fills `rect`, with corners of `rounding` units.
    pub fn fill(&self, rect: Rect, rounding: f32, color: Color32) {
        self.ui
            .painter()
            .rect_filled(rect, rounding * self.unit, color);
    }

    /// Watches the pointer in `rect`, which a screen reader knows as `name`. It draws nothing.
    pub fn area(&self, rect: Rect, role: Role, name: &str, sense: Sense) -> Response {
        let response = self.ui.interact(rect, self.id_at(rect, name), sense);
        response.widget_info(|| WidgetInfo::labeled(role, true, name));
        response
    }

    /// Tells a screen reader what is drawn in `rect`.
    pub fn name(&self, rect: Rect, text: &str) -> Response {
        self.area(rect, Role::Label, text, Sense::hover())
    }

    /// Two things may have one name, but never one place as well.
    fn id_at(&self, rect: Rect, name: &str) -> Id {
        self.ui
            .scope_id()
            .with((name, rect.left() as i32, rect.top() as i32))
    }

    /// Changes the state that is stored under `name`, and returns it. It starts anew after any frame that has not asked for it.
    fn frame_state<T: Clone + Default + Send + Sync + 'static>(
        &self,
        name: &str,
        change: impl FnOnce(&mut T),
    ) -> T {
        let id = self.ui.scope_id().with(("kept", name));
        let pass = self.ui.ctx().cumulative_pass_nr();
        let mut value = self
            .ui
            .data(|data| data.get_temp::<(u64, T)>(id))
            .filter(|(seen, _)| seen + 1 >= pass)
            .map_or_else(T::default, |(_, value)| value);
        change(&mut value);
        self.ui
            .data_mut(|data| data.insert_temp(id, (pass, value.clone())));
        value
    }

    /// The texture of `art`, to be drawn `side` points large.
    pub fn picture(&self, art: &Art, side: f32) -> Picture {
        Picture::of(self.ui.ctx(), self.project, art.as_str(), side)
    }

    /// Draws `art` as large as fits in `rect`.
    pub fn art(&self, art: &Art, rect: Rect, tint: Color32) {
        self.picture(art, rect.size().max_elem())
            .paint(self.ui, rect, tint);
    }
}
