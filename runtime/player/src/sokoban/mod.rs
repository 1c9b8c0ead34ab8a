//! The screens of Parcel Cat.

mod board;
mod menus;
mod shop;
mod stage;

use egui::{Align2, Color32, DragValue, Key, Rect, Ui};
use playbench_core::RecordType;
use playbench_games::sokoban::{Content, Input, Sokoban};
use playbench_schemas::sokoban::{Furniture, Stage};

use crate::window::{Canvas, Icon, Look, Palette, Screens, Trial};
use stage::StageScreen;

type Table<'a> = crate::window::Table<'a, Sokoban>;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Screen {
    #[default]
    Title,
    StageSelect,
    Stage,
    Shop,
}

#[derive(Default)]
pub(crate) struct SokobanScreens {
    screen: Screen,
    /// The screen that the shop was entered from.
    before_shop: Screen,
    stage: StageScreen,
    is_all_unlocked: bool,
}

impl SokobanScreens {
    fn go(&mut self, screen: Screen) {
        if screen == Screen::Shop && self.screen != Screen::Shop {
            self.before_shop = self.screen;
        }
        self.screen = screen;
    }
}

impl Screens for SokobanScreens {
    type Game = Sokoban;

    fn palette(content: &Content) -> Palette {
        let colors = &content.settings.colors;
        let [background, card, text, accent] =
            [colors.background, colors.card, colors.text, colors.accent].map(Palette::color);
        Palette {
            background,
            card,
            text,
            accent,
        }
    }

    fn show(&mut self, canvas: &mut Canvas<'_>, table: &mut Table<'_>) {
        let next = match self.screen {
            Screen::Title => menus::title(canvas, table),
            Screen::StageSelect => {
                menus::stage_select(canvas, table, &mut self.stage, self.is_all_unlocked)
            }
            Screen::Stage => self.stage.show(canvas, table),
            Screen::Shop => shop::show(canvas, table, self.before_shop),
        };
        if let Some(next) = next {
            self.go(next);
            canvas.ui.request_repaint();
        }
    }

    fn tick(&mut self, table: &mut Table<'_>) {
        self.stage.tick(table);
    }

    fn is_moving(&self, state: &Sokoban) -> bool {
        self.screen == Screen::Stage && self.stage.is_moving(state)
    }

    fn skip_menus(&mut self) {
        self.go(Screen::Stage);
    }

    fn try_out(&mut self, Trial { address, is_fresh }: &Trial, table: &mut Table<'_>) {
        match address.collection() {
            Stage::COLLECTION => {
                if *is_fresh || table.state.stage(table.content).id != address.id() {
                    self.stage
                        .give(table, &Input::Stage(address.id().to_owned()));
                }
                self.go(Screen::Stage);
            }
            Furniture::COLLECTION => self.go(Screen::Shop),
            _ => self.go(Screen::Stage),
        }
    }

    fn tools(&mut self, ui: &mut Ui, table: &mut Table<'_>) {
        ui.checkbox(&mut self.is_all_unlocked, "Unlock all stages");
        ui.horizontal(|ui| {
            let (label, mut coins) = (ui.label("Coins"), table.state.progress.coins);
            if ui
                .add(DragValue::new(&mut coins))
                .labelled_by(label.id)
                .changed()
            {
                table.give(&Input::Coins(coins));
            }
        });
    }
}

/// Draws the top of a screen: a way back, a title and the coins.
/// Returns the room below it, and the screen that the player asks for.
fn header(
    canvas: &Canvas<'_>,
    table: &Table<'_>,
    title: &str,
    back: Screen,
) -> (Rect, Option<Screen>) {
    let (bar, rest) = canvas
        .rect
        .split_top_bottom_at_y(canvas.rect.top() + 54.0 * canvas.unit);
    let is_leaving = canvas.icon_button(
        canvas.place(bar, Align2::LEFT_CENTER, [10.0, 0.0], [38.0, 32.0]),
        Icon::ChevronLeft,
        "Back",
        Look::Plain,
    );
    canvas.label(
        bar.shrink2([96.0 * canvas.unit, 0.0].into()),
        Align2::CENTER_CENTER,
        title,
        21.0,
        canvas.palette.text,
    );
    let purse = canvas.place(bar, Align2::RIGHT_CENTER, [-10.0, 0.0], [80.0, 32.0]);
    let coins = table.state.progress.coins;
    let wants_shop = canvas
        .card(purse, &format!("{coins} coins"), Look::Plain)
        .on_hover_text("Shop")
        .clicked();
    amount(canvas, table.content, purse, coins, canvas.palette.text);
    let next = if is_leaving || canvas.is_pressed(&[Key::Escape]) {
        Some(back)
    } else {
        wants_shop.then_some(Screen::Shop)
    };
    (rest, next)
}

/// A coin and a number, in the middle of `rect`.
fn amount(canvas: &Canvas<'_>, content: &Content, rect: Rect, coins: u32, color: Color32) {
    let digits = coins.to_string();
    let size = 16_f32.min(90.0 / digits.len() as f32);
    let whole = canvas.place(
        rect,
        Align2::CENTER_CENTER,
        [0.0, 0.0],
        [22.0 + digits.len() as f32 * size * 0.62, 18.0],
    );
    canvas.art(
        &content.settings.pictures.coin,
        canvas.place(whole, Align2::LEFT_CENTER, [0.0, 0.0], [17.0, 17.0]),
        Color32::WHITE,
    );
    canvas.text(whole, Align2::RIGHT_CENTER, &digits, size, color);
}

/// Three stars across `rect`, of which `earned` are lit.
fn stars(canvas: &Canvas<'_>, rect: Rect, earned: u8) {
    for (index, align) in (0..).zip([
        Align2::LEFT_CENTER,
        Align2::CENTER_CENTER,
        Align2::RIGHT_CENTER,
    ]) {
        let tint = if index < earned {
            Color32::WHITE
        } else {
            Color32::from_black_alpha(90)
        };
        canvas.art(
            &"⭐".into(),
            align.align_size_within_rect(egui::Vec2::splat(rect.height()), rect),
            tint,
        );
    }
}

fn title_of<'a>(canvas: &Canvas<'_>, stage: &'a Stage) -> &'a str {
    stage.title.get(canvas.language()).unwrap_or(&stage.id)
}
