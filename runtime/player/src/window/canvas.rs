//! What a game's screens draw on: a rectangle of any size, measured in units that scale with it.

use egui::text::{LayoutJob, TextWrapping};
use egui::{
    Align2, Color32, CursorIcon, FontId, Key, Rect, Response, Role, Sense, Ui, Vec2, WidgetInfo,
    vec2,
};
use lucide_icons::Icon;
use playbench_core::{Art, Color, Project, Text};

use playbench_games::Direction;
use playbench_net::Match;
use playbench_schemas::Colors;

use super::art::Picture;
use super::fonts::is_language;
use super::keyboard::Keyboard;
use crate::save::Options;

/// A screen is laid out for at least this many units across and down.
const LEAST_UNITS: Vec2 = vec2(400.0, 440.0);

/// The colours of a game.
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

pub(crate) fn keys_of(direction: Direction) -> [Key; 2] {
    [
        [Key::ArrowLeft, Key::A],
        [Key::ArrowUp, Key::W],
        [Key::ArrowRight, Key::D],
        [Key::ArrowDown, Key::S],
    ][direction as usize]
}

/// How much a button asks to be pressed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Look {
    Main,
    Plain,
    Disabled,
}

impl Look {
    pub(crate) fn only_if(self, is_enabled: bool) -> Self {
        if is_enabled { self } else { Self::Disabled }
    }
}

pub(crate) struct Canvas<'a> {
    pub(crate) ui: &'a mut Ui,
    pub(crate) rect: Rect,
    /// Points to a unit.
    pub(crate) unit: f32,
    pub(crate) palette: Palette,
    /// The keys that were pressed in this frame, if the game has the keyboard.
    pub(crate) keys: &'a [Key],
    held: &'a [Key],
    /// The text that was typed in this frame.
    pub(crate) typed: &'a str,
    /// The language that the player reads.
    pub(crate) language: &'a str,
    pub(crate) project: &'a Project,
    /// Who plays, if it is an online match.
    pub(crate) online: Option<&'a Match>,
}

impl<'a> Canvas<'a> {
    pub(super) fn new(
        ui: &'a mut Ui,
        project: &'a Project,
        options: &Options,
        palette: Palette,
        keyboard: &'a Keyboard,
    ) -> Self {
        let languages = project.languages();
        let language = languages
            .iter()
            .find(|&&language| Some(language) == options.language.as_deref())
            .unwrap_or(&languages[0]);
        let rect = ui.max_rect();
        Self {
            ui,
            rect,
            unit: Self::unit_of(rect),
            palette,
            keys: &keyboard.pressed,
            held: &keyboard.held,
            typed: &keyboard.typed,
            language,
            project,
            online: None,
        }
    }

    /// Points to a unit, on a canvas of this size.
    pub(super) fn unit_of(rect: Rect) -> f32 {
        (rect.size() / LEAST_UNITS).min_elem().clamp(0.4, 3.0)
    }

    /// The game's own words, which it has in English and in Korean.
    pub(crate) fn say<T>(&self, english: T, korean: T) -> T {
        if is_language(self.language, "ko") {
            korean
        } else {
            english
        }
    }

    /// Content's text in the player's language, or `otherwise` if it has none in any.
    pub(crate) fn text_of<'b>(&self, text: &'b Text, otherwise: &'b str) -> &'b str {
        text.get(self.language).unwrap_or(otherwise)
    }

    pub(crate) fn is_pressed(&self, keys: &[Key]) -> bool {
        self.keys.iter().any(|key| keys.contains(key))
    }

    pub(crate) fn is_held(&self, keys: &[Key]) -> bool {
        self.held.iter().any(|key| keys.contains(key))
    }

    /// The directions whose arrow keys, or W, A, S and D, were pressed in this frame.
    pub(crate) fn directions(&self) -> impl Iterator<Item = Direction> {
        self.keys.iter().filter_map(|key| {
            Direction::ALL
                .into_iter()
                .find(|direction| keys_of(*direction).contains(key))
        })
    }

    /// Takes the keyboard from whatever is drawn next.
    pub(crate) fn drop_keys(&mut self) {
        (self.keys, self.held, self.typed) = (&[], &[], "");
    }

    /// A rectangle `size` units large. `align` picks a point of `within` and the same point of the
    /// rectangle, and they lie `offset` units apart.
    pub(crate) fn place(
        &self,
        within: Rect,
        align: Align2,
        offset: [f32; 2],
        size: [f32; 2],
    ) -> Rect {
        align
            .align_size_within_rect(Vec2::from(size) * self.unit, within)
            .translate(Vec2::from(offset) * self.unit)
    }

    pub(crate) fn fill(&self, rect: Rect, rounding: f32, color: Color32) {
        self.ui
            .painter()
            .rect_filled(rect, rounding * self.unit, color);
    }

    /// A bar that is filled up to `share`, from 0 to 1.
    pub(crate) fn meter(&self, rect: Rect, share: f32) {
        self.fill(rect, 6.0, Color32::from_black_alpha(70));
        if share > 0.0 {
            self.fill(
                rect.with_max_x(rect.left() + (rect.width() * share.min(1.0)).max(rect.height())),
                6.0,
                self.palette.accent,
            );
        }
    }

    /// One line of words in `rect`, `size` units high, cut short if they do not fit.
    pub(crate) fn text(&self, rect: Rect, align: Align2, words: &str, size: f32, color: Color32) {
        let mut job = LayoutJob::simple_singleline(
            words.to_owned(),
            FontId::proportional((size * self.unit).round()),
            color,
        );
        job.wrap = TextWrapping::truncate_at_width(rect.width());
        let galley = self.ui.painter().layout_job(job);
        self.ui.painter().galley(
            align.align_size_within_rect(galley.size(), rect).min,
            galley,
            color,
        );
    }

    /// Like [`Self::text`], for words that a screen reader should find.
    pub(crate) fn label(&self, rect: Rect, align: Align2, words: &str, size: f32, color: Color32) {
        self.text(rect, align, words, size, color);
        self.name(rect, words);
    }

    /// Tells a screen reader what is drawn in `rect`.
    pub(crate) fn name(&self, rect: Rect, words: &str) -> egui::Response {
        let response = self
            .ui
            .interact(rect, self.id_at(rect, words), Sense::hover());
        response.widget_info(|| WidgetInfo::labeled(Role::Label, true, words));
        response
    }

    /// Two things may have one name, but never one place as well.
    fn id_at(&self, rect: Rect, name: &str) -> egui::Id {
        self.ui
            .scope_id()
            .with((name, rect.left() as i32, rect.top() as i32))
    }

    pub(crate) fn picture(&self, art: &Art, side: f32) -> Picture {
        Picture::of(self.ui.ctx(), self.project, art.as_str(), side)
    }

    pub(crate) fn art(&self, art: &Art, rect: Rect, tint: Color32) {
        self.picture(art, rect.size().max_elem())
            .paint(self.ui, rect, tint);
    }

    /// A rounded area that can be clicked, known as `name`. It leaves the keyboard with the game.
    pub(crate) fn card(&self, rect: Rect, name: &str, look: Look) -> Response {
        let is_enabled = look != Look::Disabled;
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
        let Palette {
            background,
            card,
            text,
            accent,
            ..
        } = self.palette;
        let color = match look {
            Look::Main => accent,
            Look::Plain => card,
            Look::Disabled => card.lerp_to_gamma(background, 0.55),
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

    /// A button with words on it. Returns whether it was clicked.
    pub(crate) fn button(&self, rect: Rect, words: &str, look: Look) -> bool {
        self.button_showing(rect, words, words, look).clicked()
    }

    /// A button with an icon on it, and its name on hover. Returns whether it was clicked.
    pub(crate) fn icon_button(&self, rect: Rect, icon: Icon, name: &str, look: Look) -> bool {
        self.button_showing(rect, &icon.unicode().to_string(), name, look)
            .on_hover_text(name)
            .clicked()
    }

    /// A button that shows one thing, and is known by another name.
    pub(crate) fn button_showing(
        &self,
        rect: Rect,
        shown: &str,
        name: &str,
        look: Look,
    ) -> Response {
        let response = self.card(rect, name, look);
        self.text(
            rect.shrink(2.0 * self.unit),
            Align2::CENTER_CENTER,
            shown,
            17_f32.min(0.55 * rect.height() / self.unit),
            self.color_on(look),
        );
        response
    }

    /// The colour of words on a card of this look.
    pub(crate) fn color_on(&self, look: Look) -> Color32 {
        match look {
            Look::Main => self.palette.background,
            Look::Plain => self.palette.text,
            Look::Disabled => self
                .palette
                .text
                .lerp_to_gamma(self.palette.background, 0.55),
        }
    }

    /// Lays `count` cards of `size` units out in as many columns as fit in `rect`, scrolling if need be.
    pub(crate) fn cards(
        &mut self,
        rect: Rect,
        count: usize,
        size: [f32; 2],
        mut show: impl FnMut(&Canvas<'_>, usize, Rect),
    ) {
        let (gap, size) = (8.0 * self.unit, Vec2::from(size) * self.unit);
        let columns = (((rect.width() - gap) / (size.x + gap)) as usize).max(1);
        let left = rect.center().x - (columns as f32 * (size.x + gap) - gap) / 2.0;
        let mut ui = self.ui.new_child(egui::UiBuilder::new().max_rect(rect));
        ui.spacing_mut().item_spacing.y = gap;
        egui::ScrollArea::vertical().auto_shrink(false).show_rows(
            &mut ui,
            size.y,
            count.div_ceil(columns),
            |ui, rows| {
                for row in rows {
                    let top = ui.allocate_space(vec2(rect.width(), size.y)).1.top();
                    let canvas = Canvas {
                        ui,
                        rect,
                        unit: self.unit,
                        palette: self.palette,
                        keys: &[],
                        held: &[],
                        typed: "",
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
            },
        );
    }
}
