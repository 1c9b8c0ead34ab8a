//! The screens of Zodiac Duel, and the drawing that the editor's previews share.

mod announcements;
pub mod face;
mod fighters;
mod hud;
mod input;
mod offer;
mod play;
mod reveal;
pub mod scene;
mod slots;
pub mod stage;
mod things;
mod title;

use egui::Ui;
use play::PlayScreen;
use playbench_core::{RecordType, Sound};
use playbench_games::duel::{Content, Duel, Event, Input, Seat};
use playbench_net::Online;
use playbench_schemas::Colors;
use playbench_schemas::duel::{Arena, Gimmick, Skill, TITLE};

use crate::window::{Canvas, Cover, Curtain, Icon, Keyboard, Screens, Trial, Visit, options};

type Table<'a> = crate::window::Table<'a, Duel>;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Screen {
    #[default]
    Title,
    Play,
    Options,
}

#[derive(Default)]
pub(crate) struct DuelScreens {
    curtain: Curtain<Screen>,
    play: PlayScreen,
    /// Whether a designer has only looked at a record, and has yet to take up the play that shows it.
    is_waiting: bool,
}

/// A menu of ids. Returns the one that was clicked.
fn pick<'a>(ui: &mut Ui, name: &str, ids: impl Iterator<Item = &'a String>) -> Option<String> {
    let list = |ui: &mut Ui| {
        ids.fold(None, |picked, id| {
            picked.or(ui.button(id).clicked().then(|| id.clone()))
        })
    };
    ui.menu_button(name, |ui| {
        egui::ScrollArea::vertical()
            .max_height(300.0)
            .show(ui, list)
            .inner
    })
    .inner?
}

impl Screens for DuelScreens {
    type Game = Duel;

    const COVER: Cover = Cover {
        icon: Icon::Swords,
        english: [TITLE, "Two cats, and one place as the thirteenth animal"],
        korean: ["십이지 결투", "고양이는 둘, 열세 번째 자리는 하나"],
    };

    const VISIT: Option<Visit<Duel>> = Some(Online::visit);

    fn colors(content: &Content) -> &Colors {
        &content.settings.colors
    }

    fn music(content: &Content) -> Option<&Sound> {
        content.settings.sounds.music.as_ref()
    }

    fn hear(&mut self, event: &Event, table: &mut Table<'_>) {
        self.play.hear(event, table);
    }

    fn listen(&mut self, ui: &Ui, keyboard: &Keyboard, table: &mut Table<'_>) {
        self.is_waiting &= !keyboard.is_games;
        if self.is_playing() && !self.is_waiting {
            self.play.listen(ui, keyboard, table);
        }
    }

    fn show(&mut self, canvas: &mut Canvas<'_>, table: &mut Table<'_>) {
        self.curtain.begin(canvas);
        let next = match self.curtain.screen {
            Screen::Title => title::show(canvas, table),
            Screen::Play => self.play.show(canvas, table, self.is_waiting),
            Screen::Options => {
                options::show(canvas, table.options).then_some(self.curtain.previous)
            }
        };
        self.curtain.finish(canvas, next);
    }

    fn tick(&mut self, table: &mut Table<'_>) {
        if self.is_playing() {
            self.play.tick(table);
        }
        self.curtain.tick();
    }

    fn is_moving(&self, duel: &Duel) -> bool {
        self.curtain.is_moving()
            || self.is_playing() && !self.is_waiting && self.play.is_moving(duel)
    }

    fn is_playing(&self) -> bool {
        self.curtain.screen == Screen::Play && !self.play.is_paused
    }

    fn skip_menus(&mut self) {
        self.curtain.cut_to(Screen::Play);
    }

    fn jump(&mut self) {
        let (old, new) = (std::mem::take(&mut self.play).scene, &mut self.play.scene);
        (new.shows_colliders, new.shows_stats, self.is_waiting) =
            (old.shows_colliders, old.shows_stats, false);
    }

    fn try_out(
        &mut self,
        Trial {
            address, is_fresh, ..
        }: &Trial,
        table: &mut Table<'_>,
    ) {
        let (id, fight) = (address.id().to_owned(), &table.state().fight);
        let is_other_arena = address.collection() == Arena::COLLECTION && *fight.arena != *id;
        // Looking at a card must not end the round in which it is being tuned.
        if !(*is_fresh || is_other_arena || self.is_waiting || self.curtain.screen != Screen::Play)
        {
            return;
        }
        let usual = table.content.settings.practice_arena.id().to_owned();
        let (gift, arena) = match address.collection() {
            Skill::COLLECTION => (Some(Input::Card(Seat::One, id)), usual),
            Gimmick::COLLECTION => (Some(Input::Gimmick(Some(id))), usual),
            Arena::COLLECTION => (None, id),
            _ => (None, usual),
        };
        let has_bot = table.state().has_bot;
        table.begin_anew();
        table.give_all(
            [Input::Bot(has_bot), Input::Practice]
                .into_iter()
                .chain(gift)
                .chain([Input::Arena(arena)]),
        );
        (self.is_waiting, self.play.is_paused) = (!is_fresh, false);
        self.skip_menus();
    }

    fn tools(&mut self, ui: &mut Ui, table: &mut Table<'_>) {
        let (content, mut has_bot) = (table.content, table.state().has_bot);
        ui.checkbox(&mut self.play.scene.shows_colliders, "Colliders");
        ui.checkbox(&mut self.play.scene.shows_stats, "Effective stats");
        let mut inputs = vec![
            ui.checkbox(&mut has_bot, "A bot plays player 2")
                .changed()
                .then_some(Input::Bot(has_bot)),
        ];
        for seat in Seat::BOTH {
            inputs.push(
                pick(
                    ui,
                    &format!("Card for player {}", seat.number()),
                    content.cards.iter().map(|card| &card.id),
                )
                .map(|id| Input::Card(seat, id)),
            );
        }
        inputs.extend([
            pick(
                ui,
                "Gimmick",
                content.gimmicks.iter().map(|gimmick| &gimmick.id),
            )
            .map(|id| Input::Gimmick(Some(id))),
            pick(ui, "Arena", content.arenas.iter().map(|arena| &arena.id)).map(Input::Arena),
            ui.add_enabled(
                table.state().fight.gimmick.is_some(),
                egui::Button::new("End the gimmick"),
            )
            .clicked()
            .then_some(Input::Gimmick(None)),
            ui.button("Begin a match").clicked().then_some(Input::Match),
        ]);
        for input in inputs.into_iter().flatten() {
            table.give(&input);
            self.is_waiting = false;
            self.skip_menus();
        }
    }
}
