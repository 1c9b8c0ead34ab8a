//! The screens of Merge Defense.

mod battle;
pub(crate) mod field;
mod hud;
mod lobby;
mod overlays;
mod scene;
mod wording;

use battle::BattleScreen;
use egui::{DragValue, Ui};
use lobby::BattleSelect;
use playbench_core::{RecordType, Sound};
use playbench_player::window::{Canvas, ScreenTransition, Screens, TitleCard, TryRequest, options};
use playbench_schemas::Colors;
use playbench_ui::Icon;

use crate::rules::{Content, Defense, Ending, Event, Input};
use crate::schema::{Augment, Battle, Monster, Unit};

type PlayContext<'a> = playbench_player::window::PlayContext<'a, Defense>;

const TITLE_CARD: TitleCard = TitleCard {
    icon: Icon::Castle,
    name: "defense-title",
    motto: "defense-motto",
};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Screen {
    #[default]
    Title,
    Lobby,
    Battle,
    Options,
}

#[derive(Default)]
pub(crate) struct DefenseScreens {
    transition: ScreenTransition<Screen>,
    lobby: BattleSelect,
    battle: BattleScreen,
}

fn title(canvas: &Canvas<'_>, content: &Content) -> Option<Screen> {
    let pictures = [
        &content.unit(content.top_rank()).art,
        &content.settings.pictures.gate,
    ]
    .into_iter()
    .chain(content.monsters.last().map(|monster| &monster.art));
    canvas.title(&Vec::from_iter(pictures), &TITLE_CARD);
    canvas.menu(
        48.0,
        &[
            (canvas.word("common-play"), Screen::Lobby),
            (canvas.word("common-options"), Screen::Options),
        ],
    )
}

/// The first battle and wave, from 1, in which a monster comes.
fn first_appearance<'a>(content: &'a Content, monster: &str) -> Option<(&'a Battle, usize)> {
    let wave = |battle: &Battle| {
        battle.waves.iter().position(|wave| {
            wave.groups
                .iter()
                .any(|group| group.monster.id() == monster)
        })
    };
    content
        .battles
        .iter()
        .find_map(|battle| Some((battle, wave(battle)? + 1)))
}

impl Screens for DefenseScreens {
    type Game = Defense;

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
        self.battle.on_event(event, context);
        let sounds = &context.content.settings.sounds;
        context.play_sound(match event {
            Event::Summoned(_) => &sounds.summon,
            Event::Slid(slide) if slide.merges.is_empty() => &sounds.slide,
            Event::Slid(_) | Event::Picked(_) => &sounds.merge,
            Event::Killed { .. } => &sounds.kill,
            Event::Breached(_) => &sounds.gate,
            Event::Ended(Ending::Won) => &sounds.won,
            Event::Ended(Ending::Lost) => &sounds.lost,
            _ => &None,
        });
    }

    fn show(&mut self, canvas: &mut Canvas<'_>, context: &mut PlayContext<'_>) {
        self.transition.begin(canvas);
        let next = match self.transition.screen {
            Screen::Title => title(canvas, context.content),
            Screen::Lobby => self.lobby.show(canvas, context),
            Screen::Battle => self.battle.show(canvas, context),
            Screen::Options => {
                options::show(canvas, context.options).then_some(self.transition.previous)
            }
        };
        self.transition.finish(canvas, next);
    }

    fn tick(&mut self, context: &mut PlayContext<'_>) {
        self.transition.tick();
        self.lobby.tick();
        self.battle.tick(context);
    }

    fn is_moving(&self, state: &Defense) -> bool {
        self.transition.is_moving()
            || self.lobby.is_moving()
            || self.battle.is_animated()
            || self.is_playing() && state.fight.is_running()
    }

    fn is_playing(&self) -> bool {
        self.transition.screen == Screen::Battle
            && !self.transition.is_closing()
            && !self.battle.is_paused
            && !self.battle.is_waiting
    }

    fn skip_menus(&mut self) {
        self.transition.cut_to(Screen::Battle);
    }

    fn set_up_for_tester(&mut self, _: &mut PlayContext<'_>) {
        self.battle.is_waiting = true;
    }

    fn jump(&mut self) {
        let old = std::mem::take(&mut self.battle);
        self.battle.shows_ranges = old.shows_ranges;
    }

    /// Looking at a record leaves a battle that is under way alone. Playing one sets it up.
    fn try_out(
        &mut self,
        TryRequest {
            address, is_fresh, ..
        }: &TryRequest,
        context: &mut PlayContext<'_>,
    ) {
        let content = context.content;
        let id = address.id().to_owned();
        let fight = &context.state().fight;
        let is_other_battle =
            address.collection() == Battle::COLLECTION && fight.battle(content).id != id;
        let again = Input::Battle(fight.battle(content).id.clone());
        let inputs = match address.collection() {
            Battle::COLLECTION if *is_fresh || is_other_battle || context.is_unplayed() => {
                vec![Input::Battle(id)]
            }
            _ if !is_fresh => Vec::new(),
            Monster::COLLECTION => first_appearance(content, &id)
                .map_or_else(Vec::new, |(battle, wave)| {
                    vec![Input::Battle(battle.id.clone()), Input::Wave(wave)]
                }),
            Unit::COLLECTION => {
                let size = content.settings.board;
                let mut rows = vec![vec![0; size.width.into()]; size.height.into()];
                rows[0][0] = content
                    .units
                    .iter()
                    .find(|unit| unit.id == id)
                    .map_or(0, |unit| unit.rank);
                vec![again, Input::Board(rows)]
            }
            Augment::COLLECTION => fight
                .ending
                .map(|_| again)
                .into_iter()
                .chain([Input::Augment(id)])
                .collect(),
            _ => vec![again],
        };
        if matches!(inputs.first(), Some(Input::Battle(_))) {
            context.restart_timeline();
        }
        context.apply_all(inputs);
        // A battle that nobody has asked to play would only be lost, and keep the editor drawing.
        self.battle.is_waiting = !is_fresh
            && (self.battle.is_waiting
                || is_other_battle
                || self.transition.screen != Screen::Battle);
        self.battle.is_paused &= !is_fresh;
        self.skip_menus();
    }

    fn tools(&mut self, ui: &mut Ui, context: &mut PlayContext<'_>) {
        ui.checkbox(&mut self.lobby.is_all_unlocked, "Unlock all battles");
        ui.checkbox(&mut self.battle.shows_ranges, "Show every unit's range");
        let fight = &context.state().fight;
        let mut gold = fight.gold;
        let mut wave = fight.wave.number();
        let waves = fight.battle(context.content).waves.len();
        for (name, field) in [
            ("Gold", DragValue::new(&mut gold)),
            (
                "Wave",
                DragValue::new(&mut wave)
                    .range(1..=waves)
                    .clamp_existing_to_range(false)
                    .speed(0.05),
            ),
        ] {
            ui.horizontal(|ui| {
                let label = ui.label(name);
                ui.add(field).labelled_by(label.id);
            });
        }
        let inputs = [
            (gold != fight.gold).then_some(Input::Gold(gold)),
            (wave != fight.wave.number()).then_some(Input::Wave(wave)),
        ];
        context.apply_all(inputs.into_iter().flatten());
    }
}
