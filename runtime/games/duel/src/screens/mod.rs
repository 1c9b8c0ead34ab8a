//! The screens of Zodiac Duel, and the drawing that the editor's previews share.

mod announcements;
pub(crate) mod arena_view;
pub(crate) mod card_view;
mod entities;
mod fighters;
mod hud;
mod input;
mod offer;
mod play;
mod reveal;
pub(crate) mod scene;
mod slots;
mod title;

use egui::Ui;
use play::PlayScreen;
use playbench_core::{RecordType, Sound};
use playbench_player::window::{
    Canvas, Keyboard, ScreenTransition, Screens, TitleCard, TouchButton, TryRequest, options,
};
use playbench_schemas::Colors;
use playbench_sim::Seat;
use playbench_ui::Icon;

use crate::rules::{Content, Duel, Event, Input};
use crate::schema::{Arena, Gimmick, Skill};

type PlayContext<'a> = playbench_player::window::PlayContext<'a, Duel>;

const TITLE_CARD: TitleCard = TitleCard {
    icon: Icon::Swords,
    name: "duel-title",
    motto: "duel-motto",
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Screen {
    #[default]
    Title,
    Play,
    Options,
}

#[derive(Default)]
pub(crate) struct DuelScreens {
    transition: ScreenTransition<Screen>,
    play: PlayScreen,
    /// Whether the play waits for a first press, since a designer has only looked at a record or a tester has followed a link.
    is_waiting: bool,
}

/// A menu of ids. Returns the one that was clicked.
fn pick<'a>(ui: &mut Ui, name: &str, ids: impl Iterator<Item = &'a String>) -> Option<String> {
    let list = |ui: &mut Ui| {
        let mut picked = None;
        for id in ids {
            if ui.button(id).clicked() {
                picked = Some(id.clone());
            }
        }
        picked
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
        self.play.on_event(event, context);
    }

    fn read_input(&mut self, ui: &Ui, keyboard: &Keyboard, context: &mut PlayContext<'_>) {
        self.is_waiting &= !keyboard.has_any_press;
        if self.is_playing() && !self.is_waiting {
            self.play.read_input(ui, keyboard, context);
        }
    }

    fn touch_buttons(&self) -> &'static [TouchButton] {
        match self.transition.screen {
            Screen::Play => &input::TOUCH_BUTTONS,
            Screen::Title | Screen::Options => &[],
        }
    }

    fn show(&mut self, canvas: &mut Canvas<'_>, context: &mut PlayContext<'_>) {
        self.transition.begin(canvas);
        let next = match self.transition.screen {
            Screen::Title => title::show(canvas, context),
            Screen::Play => self.play.show(canvas, context, self.is_waiting),
            Screen::Options => {
                options::show(canvas, context.options).then_some(self.transition.previous)
            }
        };
        self.transition.finish(canvas, next);
    }

    fn tick(&mut self, context: &mut PlayContext<'_>) {
        if self.is_playing() {
            self.play.tick(context);
        }
        self.transition.tick();
    }

    fn is_moving(&self, duel: &Duel) -> bool {
        self.transition.is_moving()
            || self.is_playing() && !self.is_waiting && self.play.is_moving(duel)
    }

    fn is_playing(&self) -> bool {
        self.transition.screen == Screen::Play && !self.play.is_paused
    }

    fn skip_menus(&mut self) {
        self.transition.cut_to(Screen::Play);
    }

    fn set_up_for_tester(&mut self, context: &mut PlayContext<'_>) {
        context.apply(&Input::Bot(true));
        self.is_waiting = true;
    }

    fn jump(&mut self) {
        let (old, new) = (std::mem::take(&mut self.play).scene, &mut self.play.scene);
        new.shows_colliders = old.shows_colliders;
        new.shows_stats = old.shows_stats;
        self.is_waiting = false;
    }

    fn try_out(
        &mut self,
        TryRequest {
            address, is_fresh, ..
        }: &TryRequest,
        context: &mut PlayContext<'_>,
    ) {
        let (id, fight) = (address.id().to_owned(), &context.state().fight);
        let is_other_arena = address.collection() == Arena::COLLECTION && *fight.arena != *id;
        // Looking at a card must not end the round in which it is being tuned.
        if !(*is_fresh
            || is_other_arena
            || self.is_waiting
            || self.transition.screen != Screen::Play)
        {
            return;
        }
        let default_arena = context.content.settings.practice_arena.id().to_owned();
        let (setup, arena) = match address.collection() {
            Skill::COLLECTION => (Some(Input::Card(Seat::One, id)), default_arena),
            Gimmick::COLLECTION => (Some(Input::Gimmick(Some(id))), default_arena),
            Arena::COLLECTION => (None, id),
            _ => (None, default_arena),
        };
        let has_bot = context.state().has_bot;
        context.restart_timeline();
        context.apply_all(
            [Input::Bot(has_bot), Input::Practice]
                .into_iter()
                .chain(setup)
                .chain([Input::Arena(arena)]),
        );
        self.is_waiting = !is_fresh;
        self.play.is_paused = false;
        self.skip_menus();
    }

    fn tools(&mut self, ui: &mut Ui, context: &mut PlayContext<'_>) {
        let (content, mut has_bot) = (context.content, context.state().has_bot);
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
                context.state().fight.gimmick.is_some(),
                egui::Button::new("End the gimmick"),
            )
            .clicked()
            .then_some(Input::Gimmick(None)),
            ui.button("Begin a match").clicked().then_some(Input::Match),
        ]);
        for input in inputs.into_iter().flatten() {
            context.apply(&input);
            self.is_waiting = false;
            self.skip_menus();
        }
    }
}
