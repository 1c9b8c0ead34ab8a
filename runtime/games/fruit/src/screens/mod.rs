//! The screens of Fruit Merge.

mod box_scene;
pub(crate) mod box_view;
mod ending;
mod layout;
mod menus;
mod play;
mod ranking;

use egui::Ui;
use play::PlayScreen;
use playbench_core::{RecordType, Sound};
use playbench_player::window::{Canvas, ScreenTransition, Screens, TitleCard, TryRequest, options};
use playbench_schemas::Colors;
use playbench_ui::Icon;

use crate::rules::{Content, Event, FruitMerge, Input, Mode};
use crate::schema::Fruit;

type PlayContext<'a> = playbench_player::window::PlayContext<'a, FruitMerge>;

const TITLE_CARD: TitleCard = TitleCard {
    icon: Icon::Cherry,
    name: "fruit-title",
    motto: "fruit-motto",
};

/// What the two boxes of versus are called, the player's first.
fn names<'a>(canvas: &Canvas<'a>) -> [&'a str; 2] {
    let rival = canvas.online.map_or(canvas.word("fruit-bot"), |online| {
        &online.names[online.seat.other()]
    });
    [canvas.word("fruit-you"), rival]
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Screen {
    #[default]
    Title,
    Lobby,
    /// Single play or versus, whichever the state is in.
    Play,
    Ranking,
    Options,
}

#[derive(Default)]
pub(crate) struct FruitScreens {
    transition: ScreenTransition<Screen>,
    play: PlayScreen,
}

impl Screens for FruitScreens {
    type Game = FruitMerge;

    fn title_card(&self) -> TitleCard {
        TITLE_CARD
    }

    fn colors<'a>(&self, content: &'a Content) -> &'a Colors {
        &content.settings.colors
    }

    fn music<'a>(&self, content: &'a Content) -> Option<&'a Sound> {
        content.settings.sounds.music.as_ref()
    }

    fn on_event(&mut self, event: &Event, context: &mut PlayContext<'_>) {
        self.play.on_event(*event, context);
    }

    fn show(&mut self, canvas: &mut Canvas<'_>, context: &mut PlayContext<'_>) {
        self.transition.begin(canvas);
        let next = match self.transition.screen {
            Screen::Title => menus::title(canvas, context),
            Screen::Lobby => menus::lobby(canvas, context),
            Screen::Play => self.play.show(canvas, context),
            Screen::Ranking => ranking::show(canvas, context),
            Screen::Options => {
                options::show(canvas, context.options).then_some(self.transition.previous)
            }
        };
        if self.transition.finish(canvas, next) {
            context.play_sound(&context.content.settings.sounds.curtain);
        }
    }

    fn tick(&mut self, context: &mut PlayContext<'_>) {
        if self.is_playing() {
            self.play.tick(context);
        }
        self.transition.tick();
    }

    fn is_moving(&self, state: &FruitMerge) -> bool {
        self.transition.is_moving() || self.is_playing() && self.play.is_moving(state)
    }

    fn is_playing(&self) -> bool {
        self.transition.screen == Screen::Play && !self.play.is_paused
    }

    fn skip_menus(&mut self) {
        self.transition.cut_to(Screen::Play);
    }

    fn jump(&mut self) {
        self.play = PlayScreen::default();
    }

    fn try_out(&mut self, request: &TryRequest, context: &mut PlayContext<'_>) {
        if request.is_fresh {
            context.restart_timeline();
            context.apply(&Input::Begin(Mode::Single));
            if request.address.collection() == Fruit::COLLECTION {
                context.apply(&Input::Next(request.address.id().to_owned()));
            }
        }
        self.skip_menus();
    }

    fn tools(&mut self, ui: &mut Ui, context: &mut PlayContext<'_>) {
        let content = context.content;
        ui.menu_button("Next fruit", |ui| {
            for fruit in &content.fruits {
                if ui
                    .button(format!("{}. {}", fruit.level, fruit.id))
                    .clicked()
                {
                    context.apply(&Input::Next(fruit.id.clone()));
                }
            }
        });
    }
}
