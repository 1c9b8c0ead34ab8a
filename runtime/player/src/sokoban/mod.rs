//! The screens of Parcel Cat.

mod board;
mod controls;
mod header;
mod menus;
mod news;
mod quests;
mod room;
pub mod room_view;
mod shop;
mod stage;
mod wording;

use egui::{DragValue, Ui};
use playbench_core::{RecordType, Sound};
use playbench_games::sokoban::{Book, Content, Event, Input, Move, Sokoban};
use playbench_schemas::Colors;
use playbench_schemas::sokoban::{Achievement, Furniture, Quest, Stage, TITLE};

use crate::window::{Canvas, Cover, Curtain, Icon, Screens, Trial, options};
use news::News;
use room::RoomScreen;
use stage::StageScreen;

type Table<'a> = crate::window::Table<'a, Sokoban>;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Screen {
    #[default]
    Title,
    StageSelect,
    Stage,
    Shop,
    Room,
    Quests,
    Options,
}

#[derive(Default)]
pub(crate) struct SokobanScreens {
    curtain: Curtain<Screen>,
    /// The screen that the shop, the room, the quests and the options lead back to.
    way_back: Screen,
    stage: StageScreen,
    room: RoomScreen,
    book: Book,
    news: News,
    is_all_unlocked: bool,
}

impl SokobanScreens {
    fn note_way_back(&mut self) {
        if matches!(
            self.curtain.screen,
            Screen::Title | Screen::StageSelect | Screen::Stage
        ) {
            self.way_back = self.curtain.screen;
        }
    }
}

impl Screens for SokobanScreens {
    type Game = Sokoban;

    const COVER: Cover = Cover {
        icon: Icon::Cat,
        english: [TITLE, "Push every parcel onto a spot"],
        korean: ["택배 고양이", "소포를 모두 제자리로 밀어 주세요"],
    };

    const IS_TURN_BASED: bool = true;

    fn colors(content: &Content) -> &Colors {
        &content.settings.colors
    }

    fn music(content: &Content) -> Option<&Sound> {
        content.settings.sounds.music.as_ref()
    }

    fn hear(&mut self, event: &Event, table: &mut Table<'_>) {
        self.stage.hear(event, table.state());
        let sounds = &table.content.settings.sounds;
        table.play(match event {
            Event::Moved(Move { is_push: true, .. }) | Event::Placed(_) => &sounds.push,
            Event::Moved(_) | Event::Undid(_) | Event::Stored(_) | Event::Cancelled(_) => {
                &sounds.step
            }
            Event::Blocked(_) | Event::NotBought(_) | Event::NotPlaced(_) => &sounds.blocked,
            Event::Cleared { .. } => &sounds.clear,
            Event::Bought(_) => &sounds.buy,
            Event::Accepted(_) | Event::ReadyToClaim(..) | Event::Completed(..) => &sounds.quest,
            Event::Started(_) => &None,
        });
        self.news.hear(event);
    }

    fn show(&mut self, canvas: &mut Canvas<'_>, table: &mut Table<'_>) {
        self.curtain.begin(canvas);
        let next = match self.curtain.screen {
            Screen::Title => menus::title(canvas, table),
            Screen::StageSelect => {
                menus::stage_select(canvas, table, &mut self.stage, self.is_all_unlocked)
            }
            Screen::Stage => self.stage.show(canvas, table),
            Screen::Shop => shop::show(canvas, table, self.way_back),
            Screen::Room => self.room.show(canvas, table, self.way_back),
            Screen::Quests => quests::show(canvas, table, &mut self.book, self.way_back),
            Screen::Options => options::show(canvas, table.options).then_some(self.way_back),
        };
        self.news.paint(canvas, table.content);
        if self.curtain.finish(canvas, next) {
            self.note_way_back();
            table.play(&table.content.settings.sounds.curtain);
        }
    }

    fn tick(&mut self, table: &mut Table<'_>) {
        self.curtain.tick();
        self.stage.tick(table);
        self.news.tick();
    }

    fn is_moving(&self, state: &Sokoban) -> bool {
        self.curtain.is_moving()
            || self.news.is_moving()
            || (self.curtain.screen == Screen::Stage && self.stage.is_moving(state))
    }

    fn is_playing(&self) -> bool {
        self.curtain.screen == Screen::Stage && !self.stage.is_paused
    }

    fn skip_menus(&mut self) {
        self.curtain.cut_to(Screen::Stage);
    }

    fn jump(&mut self) {
        (self.stage, self.news) = Default::default();
    }

    fn try_out(
        &mut self,
        Trial {
            address, is_fresh, ..
        }: &Trial,
        table: &mut Table<'_>,
    ) {
        self.note_way_back();
        self.book = if address.collection() == Achievement::COLLECTION {
            Book::Achievements
        } else {
            Book::Quests
        };
        if address.collection() == Stage::COLLECTION
            && (*is_fresh
                || table.is_unplayed()
                || table.state().stage(table.content).id != address.id())
        {
            table.begin_anew();
            self.stage
                .give(table, &Input::Stage(address.id().to_owned()));
        }
        self.curtain.cut_to(match address.collection() {
            Furniture::COLLECTION => Screen::Shop,
            Quest::COLLECTION | Achievement::COLLECTION => Screen::Quests,
            _ => Screen::Stage,
        });
    }

    fn tools(&mut self, ui: &mut Ui, table: &mut Table<'_>) {
        ui.checkbox(&mut self.is_all_unlocked, "Unlock all stages");
        ui.horizontal(|ui| {
            let (label, mut coins) = (ui.label("Coins"), table.state().progress.coins);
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
