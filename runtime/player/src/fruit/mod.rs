//! The screens of Fruit Merge.

pub mod box_view;
mod ending;
mod layout;
mod menus;
mod play;
mod ranking;
mod side;

use egui::Ui;
use play::PlayScreen;
use playbench_core::{RecordType, Sound};
use playbench_games::fruit::{Content, Event, FruitMerge, Input, Mode};
use playbench_net::Online;
use playbench_schemas::Colors;
use playbench_schemas::fruit::{Fruit, TITLE};

use crate::window::{Canvas, Cover, Curtain, Icon, Screens, Trial, Visit, options};

type Table<'a> = crate::window::Table<'a, FruitMerge>;

/// What the two boxes of versus are called, the player's first.
fn names<'a>(canvas: &Canvas<'a>) -> [&'a str; 2] {
    let rival = canvas
        .online
        .map_or(canvas.say("Bot", "봇"), |online| online.opponent.as_str());
    [canvas.say("You", "나"), rival]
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
    curtain: Curtain<Screen>,
    play: PlayScreen,
}

impl Screens for FruitScreens {
    type Game = FruitMerge;

    const COVER: Cover = Cover {
        icon: Icon::Cherry,
        english: [TITLE, "Two of a kind make the next"],
        korean: ["과일 합치기", "같은 과일 둘이 만나면 더 큰 과일이 돼요"],
    };

    const VISIT: Option<Visit<FruitMerge>> = Some(Online::visit);

    fn colors(content: &Content) -> &Colors {
        &content.settings.colors
    }

    fn music(content: &Content) -> Option<&Sound> {
        content.settings.sounds.music.as_ref()
    }

    fn hear(&mut self, event: &Event, table: &mut Table<'_>) {
        self.play.hear(*event, table);
    }

    fn show(&mut self, canvas: &mut Canvas<'_>, table: &mut Table<'_>) {
        self.curtain.begin(canvas);
        let next = match self.curtain.screen {
            Screen::Title => menus::title(canvas, table),
            Screen::Lobby => menus::lobby(canvas, table),
            Screen::Play => self.play.show(canvas, table),
            Screen::Ranking => ranking::show(canvas, table),
            Screen::Options => {
                options::show(canvas, table.options).then_some(self.curtain.previous)
            }
        };
        if self.curtain.finish(canvas, next) {
            table.play(&table.content.settings.sounds.curtain);
        }
    }

    fn tick(&mut self, table: &mut Table<'_>) {
        if self.is_playing() {
            self.play.tick(table);
        }
        self.curtain.tick();
    }

    fn is_moving(&self, state: &FruitMerge) -> bool {
        self.curtain.is_moving() || self.is_playing() && self.play.is_moving(state)
    }

    fn is_playing(&self) -> bool {
        self.curtain.screen == Screen::Play && !self.play.is_paused
    }

    fn skip_menus(&mut self) {
        self.curtain.cut_to(Screen::Play);
    }

    fn jump(&mut self) {
        self.play = PlayScreen::default();
    }

    fn try_out(&mut self, trial: &Trial, table: &mut Table<'_>) {
        if trial.is_fresh {
            table.begin_anew();
            table.give(&Input::Begin(Mode::Single));
            if trial.address.collection() == Fruit::COLLECTION {
                table.give(&Input::Next(trial.address.id().to_owned()));
            }
        }
        self.skip_menus();
    }

    fn tools(&mut self, ui: &mut Ui, table: &mut Table<'_>) {
        let content = table.content;
        ui.menu_button("Next fruit", |ui| {
            for fruit in &content.fruits {
                if ui
                    .button(format!("{}. {}", fruit.level, fruit.id))
                    .clicked()
                {
                    table.give(&Input::Next(fruit.id.clone()));
                }
            }
        });
    }
}
