//! The screens of Parcel Cat.

mod board;
mod header;
mod menus;
mod quests;
mod room;
pub mod room_view;
mod shop;
mod stage;

use egui::{Align2, Color32, DragValue, Ui};
use playbench_core::{RecordType, Sound};
use playbench_games::sokoban::{Book, Content, Event, Input, Move, Sokoban};
use playbench_schemas::Colors;
use playbench_schemas::sokoban::{Achievement, Furniture, Quest, Stage};

use crate::window::{Canvas, Curtain, Screens, Trial, options};
use room::RoomScreen;
use stage::StageScreen;

type Table<'a> = crate::window::Table<'a, Sokoban>;

/// How long the news of a quest is shown.
const NEWS_TICKS: u32 = 150;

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
    /// The quests that were just done or paid, and for how long the first has been shown.
    news: Vec<Event>,
    news_ticks: u32,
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

    fn paint_news(&self, canvas: &Canvas<'_>, content: &Content) {
        let (book, id, words) = match self.news.first() {
            Some(Event::ReadyToClaim(book, id)) => (
                book,
                id,
                canvas.say("Ready to claim", "보상을 받을 수 있어요"),
            ),
            Some(Event::Completed(book, id)) => (book, id, canvas.say("Complete!", "완료!")),
            _ => return,
        };
        let Some(quest) = content.book(*book).iter().find(|quest| quest.id == *id) else {
            return;
        };
        let shown = egui::emath::easing::cubic_out(
            (self.news_ticks.min(NEWS_TICKS - self.news_ticks) as f32 / 12.0).min(1.0),
        );
        let card = canvas.place(
            canvas.rect,
            Align2::CENTER_TOP,
            [0.0, shown * 54.0 - 50.0],
            [210.0, 46.0],
        );
        canvas.fill(card, 12.0, canvas.palette.accent);
        canvas.art(
            &quest.icon,
            canvas.place(card, Align2::LEFT_CENTER, [9.0, 0.0], [30.0, 30.0]),
            Color32::WHITE,
        );
        let line = |down, words, size| {
            canvas.text(
                canvas.place(card, Align2::LEFT_CENTER, [48.0, down], [156.0, 18.0]),
                Align2::LEFT_CENTER,
                words,
                size,
                canvas.palette.background,
            )
        };
        line(-8.0, canvas.text_of(&quest.name, &quest.id), 15.0);
        line(10.0, words, 12.0);
    }
}

impl Screens for SokobanScreens {
    type Game = Sokoban;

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
        if matches!(event, Event::ReadyToClaim(..) | Event::Completed(..)) {
            self.news.push(event.clone());
        }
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
        self.paint_news(canvas, table.content);
        if self.curtain.finish(canvas, next).is_some() {
            self.note_way_back();
            table.play(&table.content.settings.sounds.curtain);
        }
    }

    fn tick(&mut self, table: &mut Table<'_>) {
        self.curtain.tick();
        self.stage.tick(table);
        self.news_ticks += u32::from(!self.news.is_empty());
        if self.news_ticks == NEWS_TICKS {
            self.news.remove(0);
            self.news_ticks = 0;
        }
    }

    fn is_moving(&self, state: &Sokoban) -> bool {
        self.curtain.is_moving()
            || !self.news.is_empty()
            || (self.curtain.screen == Screen::Stage && self.stage.is_moving(state))
    }

    fn is_playing(&self) -> bool {
        self.curtain.screen == Screen::Stage && !self.stage.is_paused
    }

    fn skip_menus(&mut self) {
        self.curtain.cut_to(Screen::Stage);
    }

    fn jump(&mut self) {
        (self.stage, self.news, self.news_ticks) = Default::default();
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
