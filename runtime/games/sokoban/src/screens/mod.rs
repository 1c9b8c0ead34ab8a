//! The screens of Parcel Cat.

mod board;
mod controls;
mod header;
mod menus;
mod quests;
mod room;
pub(crate) mod room_view;
mod shop;
mod stage;
mod toasts;
mod wording;

use egui::{DragValue, Ui};
use playbench_core::{RecordType, Sound};
use playbench_player::window::{Canvas, ScreenTransition, Screens, TitleCard, TryRequest, options};
use playbench_schemas::Colors;
use playbench_ui::Icon;
use room::RoomScreen;
use stage::StageScreen;
use toasts::Toasts;

use crate::rules::{Content, Event, Input, PlayerMove, QuestKind, Sokoban};
use crate::schema::{Achievement, Furniture, Quest, Stage};

type PlayContext<'a> = playbench_player::window::PlayContext<'a, Sokoban>;

const TITLE_CARD: TitleCard = TitleCard {
    icon: Icon::Cat,
    name: "sokoban-title",
    motto: "sokoban-motto",
};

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
    transition: ScreenTransition<Screen>,
    /// The screen that the shop, the room, the quests and the options lead back to.
    back_screen: Screen,
    stage: StageScreen,
    room: RoomScreen,
    quest_kind: QuestKind,
    /// The id of the item or the quest to scroll to.
    revealed: Option<String>,
    toasts: Toasts,
    is_all_unlocked: bool,
}

impl SokobanScreens {
    fn remember_back_screen(&mut self) {
        if matches!(
            self.transition.screen,
            Screen::Title | Screen::StageSelect | Screen::Stage
        ) {
            self.back_screen = self.transition.screen;
        }
    }
}

impl Screens for SokobanScreens {
    type Game = Sokoban;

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
        self.stage.on_event(event, context.state());
        let sounds = &context.content.settings.sounds;
        context.play_sound(match event {
            Event::Moved(PlayerMove { is_push: true, .. }) | Event::Placed(_) => &sounds.push,
            Event::Moved(_) | Event::Undid(_) | Event::Stored(_) | Event::Cancelled(_) => {
                &sounds.step
            }
            Event::Blocked(_) | Event::NotBought(_) | Event::NotPlaced(_) => &sounds.blocked,
            Event::Cleared { .. } => &sounds.clear,
            Event::Bought(_) => &sounds.buy,
            Event::Accepted(_) | Event::ReadyToClaim(..) | Event::Completed(..) => &sounds.quest,
            Event::Started(_) => &None,
        });
        self.toasts.on_event(event);
    }

    fn show(&mut self, canvas: &mut Canvas<'_>, context: &mut PlayContext<'_>) {
        self.transition.begin(canvas);
        let next = match self.transition.screen {
            Screen::Title => menus::title(canvas, context),
            Screen::StageSelect => {
                menus::stage_select(canvas, context, &mut self.stage, self.is_all_unlocked)
            }
            Screen::Stage => self.stage.show(canvas, context),
            Screen::Shop => shop::show(canvas, context, self.back_screen, self.revealed.take()),
            Screen::Room => self.room.show(canvas, context, self.back_screen),
            Screen::Quests => quests::show(
                canvas,
                context,
                &mut self.quest_kind,
                self.back_screen,
                self.revealed.take(),
            ),
            Screen::Options => options::show(canvas, context.options).then_some(self.back_screen),
        };
        self.toasts.paint(canvas, context.content);
        if self.transition.finish(canvas, next) {
            self.remember_back_screen();
            context.play_sound(&context.content.settings.sounds.curtain);
        }
    }

    fn tick(&mut self, context: &mut PlayContext<'_>) {
        self.transition.tick();
        self.stage.tick(context);
        self.toasts.tick();
    }

    fn is_moving(&self, state: &Sokoban) -> bool {
        self.transition.is_moving()
            || self.toasts.is_moving()
            || (self.transition.screen == Screen::Stage && self.stage.is_moving(state))
    }

    fn is_playing(&self) -> bool {
        self.transition.screen == Screen::Stage && !self.stage.is_paused
    }

    fn skip_menus(&mut self) {
        self.transition.cut_to(Screen::Stage);
    }

    fn jump(&mut self) {
        self.stage = StageScreen::default();
        self.toasts = Toasts::default();
    }

    fn try_out(
        &mut self,
        TryRequest {
            address, is_fresh, ..
        }: &TryRequest,
        context: &mut PlayContext<'_>,
    ) {
        self.remember_back_screen();
        self.quest_kind = if address.collection() == Achievement::COLLECTION {
            QuestKind::Achievements
        } else {
            QuestKind::Quests
        };
        if address.collection() == Stage::COLLECTION
            && (*is_fresh
                || context.is_unplayed()
                || context.state().stage(context.content).id != address.id())
        {
            context.restart_timeline();
            self.stage
                .apply(context, &Input::Stage(address.id().to_owned()));
        }
        let is_listed = [
            Furniture::COLLECTION,
            Quest::COLLECTION,
            Achievement::COLLECTION,
        ]
        .contains(&address.collection());
        self.revealed = is_listed.then(|| address.id().to_owned());
        self.transition.cut_to(match address.collection() {
            Furniture::COLLECTION => Screen::Shop,
            Quest::COLLECTION | Achievement::COLLECTION => Screen::Quests,
            _ => Screen::Stage,
        });
    }

    fn tools(&mut self, ui: &mut Ui, context: &mut PlayContext<'_>) {
        ui.checkbox(&mut self.is_all_unlocked, "Unlock all stages");
        ui.horizontal(|ui| {
            let (label, mut coins) = (ui.label("Coins"), context.state().progress.coins);
            if ui
                .add(DragValue::new(&mut coins))
                .labelled_by(label.id)
                .changed()
            {
                context.apply(&Input::Coins(coins));
            }
        });
    }
}
