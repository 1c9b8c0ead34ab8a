//! The screen that is played on, alone or in versus: aiming, dropping and the pause.

use egui::{Align2, Color32, Key, Rect, Role, Sense};
use playbench_player::window::{CONFIRM, Canvas, PauseChoice, keys_of};
use playbench_sim::Direction;

use super::box_scene::BoxScene;
use super::box_view::BoxView;
use super::ending::EndingScreen;
use super::{PlayContext, Screen, layout};
use crate::rules::{BoxEvent, Event, FruitMerge, Input, Mode, Owner, VersusResult, bot_aim};

const OWNERS: [Owner; 2] = [Owner::Player, Owner::Rival];
/// The ticks that a held key takes to move the aim from wall to wall.
const CROSSING_TICKS: f32 = 80.0;

#[derive(Default)]
pub(super) struct PlayScreen {
    pub(super) is_paused: bool,
    /// By seat.
    scenes: [BoxScene; 2],
    /// The way that the held keys move the aim: -1, 0 or 1.
    steering: f32,
    ending: EndingScreen,
}

impl PlayScreen {
    pub(super) fn on_event(&mut self, event: Event, context: &mut PlayContext<'_>) {
        let (content, game) = (context.content, context.state());
        let sounds = &content.settings.sounds;
        let sound = match event {
            Event::Began(_) => {
                *self = Self {
                    ending: self.ending.for_next_game(),
                    ..Self::default()
                };
                &None
            }
            Event::In(seat, box_event) => {
                if let Some(fruit_box) = game.fruit_box(seat) {
                    self.scenes[seat as usize].on_event(box_event, content, fruit_box);
                }
                match box_event {
                    // The rival's box is silent for as long as the player has their own to listen to.
                    _ if seat == Owner::Rival && !game.player.is_out => &None,
                    BoxEvent::Dropped { .. } => &sounds.drop,
                    BoxEvent::Landed(_) => &sounds.land,
                    BoxEvent::Merged { .. } => &sounds.merge,
                    BoxEvent::ReachedLine => &sounds.warning,
                    BoxEvent::Out if !game.is_over() => &sounds.lose,
                    BoxEvent::Out | BoxEvent::Touched { .. } => &None,
                }
            }
            Event::Ended
                if game.place.is_some() || game.versus_result() == Some(VersusResult::Won) =>
            {
                &sounds.win
            }
            Event::Ended => &sounds.lose,
            Event::Named => &sounds.merge,
        };
        context.play_sound(sound);
    }

    pub(super) fn tick(&mut self, context: &PlayContext<'_>) {
        let (content, game) = (context.content, context.state());
        for (scene, seat) in self.scenes.iter_mut().zip(OWNERS) {
            if let Some(fruit_box) = game.fruit_box(seat) {
                scene.tick(fruit_box);
            }
        }
        self.steer(context, self.steering);
        if let Some(rival) = game
            .rival
            .as_ref()
            .filter(|rival| rival.is_ready() && context.online_seat().is_none())
        {
            let aim = &mut self.scenes[Owner::Rival as usize].aim;
            *aim += (bot_aim(content, rival) - *aim) * 0.15;
        }
        self.ending.tick(game);
    }

    pub(super) fn is_moving(&self, game: &FruitMerge) -> bool {
        let is_moving = |(scene, seat): (&BoxScene, Owner)| {
            game.fruit_box(seat)
                .is_some_and(|fruit_box| scene.is_moving(fruit_box))
        };
        // The bot thinks only while time passes.
        let is_rival_playing = game.rival.as_ref().is_some_and(|rival| !rival.is_out);
        self.scenes.iter().zip(OWNERS).any(is_moving)
            || is_rival_playing
            || self.steering != 0.0
            || self.ending.is_moving(game)
    }

    /// Moves the player's aim by what a key does in this many ticks, to the left if they are negative.
    fn steer(&mut self, context: &PlayContext<'_>, ticks: f32) {
        let (content, aim) = (
            context.content,
            &mut self.scenes[Owner::Player as usize].aim,
        );
        let radius = content.radius(context.state().player.coming(content)[0]);
        *aim = content.between_walls(
            *aim + ticks * 2.0 * content.half_width() / CROSSING_TICKS,
            radius,
        );
    }

    pub(super) fn show(
        &mut self,
        canvas: &mut Canvas<'_>,
        context: &mut PlayContext<'_>,
    ) -> Option<Screen> {
        let (content, game) = (context.content, context.state());
        let top = canvas.play_bar("");
        let views = layout::show(canvas, top.bar, content, game);
        for ((scene, seat), view) in self.scenes.iter().zip(OWNERS).zip(&views) {
            if let Some((fruit_box, view)) = game.fruit_box(seat).zip(view.as_ref()) {
                // Fruit that is heaped over the box must not hide the scores.
                let clip = canvas.ui.clip_rect();
                canvas
                    .ui
                    .shrink_clip_rect(clip.with_min_y(view.rect.top() - 2.0 * canvas.unit));
                scene.paint(canvas, view, content, fruit_box);
                canvas.ui.set_clip_rect(clip);
                if fruit_box.is_out && !game.is_over() {
                    paint_out(canvas, view, seat);
                }
            }
        }
        self.steering = 0.0;
        if game.is_over() && canvas.online.is_none() {
            self.is_paused = false;
            return self.ending.show(canvas, context);
        }
        self.is_paused ^= context.may_pause(top.is_leaving);
        if self.is_paused {
            return self.pause_menu(canvas, context);
        }
        if let [Some(view), _] = &views
            && !context.state().player.is_out
        {
            self.aim_and_drop(canvas, context, view, top.body);
        }
        None
    }

    fn aim_and_drop(
        &mut self,
        canvas: &Canvas<'_>,
        context: &mut PlayContext<'_>,
        view: &BoxView,
        area: Rect,
    ) {
        // A click just outside a wall still drops beside that wall.
        let area = Rect::from_x_y_ranges(
            view.rect.expand(10.0 * canvas.unit).x_range(),
            area.y_range(),
        );
        let response = canvas.area(
            area,
            Role::Button,
            canvas.word("fruit-drop"),
            Sense::CLICK | Sense::DRAG,
        );
        let is_let_go = response.clicked() || response.drag_stopped();
        // A pointer at rest must not take the aim back from the keys.
        let is_pointing = is_let_go
            || response.is_pointer_button_down_on()
            || canvas
                .ui
                .input(|input| input.pointer.delta() != egui::Vec2::ZERO);
        if let Some(pointer) = response
            .interact_pointer_pos()
            .or(response.hover_pos())
            .filter(|_| is_pointing)
        {
            self.scenes[Owner::Player as usize].aim = view.box_from_screen(pointer).x;
            self.steer(context, 0.0);
        }
        for (direction, sign) in [(Direction::Left, -1.0), (Direction::Right, 1.0)] {
            if canvas.is_held(&keys_of(direction)) {
                self.steering += sign;
            } else if canvas.is_pressed(&keys_of(direction)) {
                // It was let go again within one frame.
                self.steer(context, 2.0 * sign);
            }
        }
        let is_pressed =
            canvas.is_pressed(&CONFIRM) || canvas.is_pressed(&[Key::ArrowDown, Key::S]);
        if (is_let_go || is_pressed) && context.state().player.is_ready() {
            // Thousandths are finer than a pixel, and keep a recording short. A few are added,
            // since fruit dropped on exactly one spot would balance in a tower.
            let jitter = f64::from(context.state().player.drops % 5) * 4.0 - 8.0;
            let aim = f64::from(self.scenes[Owner::Player as usize].aim);
            let x = ((aim * 1000.0).round() + jitter) / 1000.0;
            context.apply(&Input::Drop(Owner::Player, x));
        }
    }

    fn pause_menu(&mut self, canvas: &Canvas<'_>, context: &mut PlayContext<'_>) -> Option<Screen> {
        let (restart, leave) = match context.state().mode() {
            Mode::Single => (
                Some(canvas.word("common-restart")),
                canvas.word("fruit-end-the-game"),
            ),
            Mode::Versus => (None, canvas.word("fruit-leave-and-lose")),
        };
        context.apply(
            &match canvas.pause_menu(&mut self.is_paused, restart, leave)? {
                PauseChoice::Restart => Input::Restart,
                PauseChoice::Options => return Some(Screen::Options),
                PauseChoice::Leave => Input::Leave,
            },
        );
        None
    }
}

/// The text on a box that is out, while the other plays on.
fn paint_out(canvas: &Canvas<'_>, view: &BoxView, seat: Owner) {
    let card = canvas.place(view.rect, Align2::CENTER_CENTER, [0.0, 0.0], [156.0, 62.0]);
    canvas.fill(card, 12.0, Color32::from_black_alpha(170));
    let (top, rest) = card.split_top_bottom_at_fraction(0.6);
    canvas.label(
        top,
        Align2::CENTER_BOTTOM,
        canvas.word("fruit-out"),
        24.0,
        Color32::WHITE,
    );
    let text = match seat {
        Owner::Player if canvas.online.is_some() => canvas.word("fruit-waiting-for-opponent"),
        Owner::Player => canvas.word("fruit-waiting-for-bot"),
        Owner::Rival => canvas.word("fruit-play-on"),
    };
    canvas.text(rest, Align2::CENTER_TOP, text, 12.0, Color32::WHITE);
}
