//! The screen that a match is played on, with its pause and its end.

use egui::{Color32, Rect, Ui};
use playbench_player::window::{Canvas, CanvasPalette, FadeIn, Keyboard, PauseChoice};
use playbench_sim::Seat;

use super::announcements::{self, STRIP};
use super::arena_view::ArenaView;
use super::card_view::CardView;
use super::hud::{self, color_of, name_of};
use super::input::PlayerInput;
use super::scene::Scene;
use super::{PlayContext, Screen, offer, slots};
use crate::rules::{Duel, Event, Input, Phase};

const END: FadeIn = FadeIn { delay: 60 };

#[derive(Default)]
pub(super) struct PlayScreen {
    pub(super) is_paused: bool,
    pub(super) scene: Scene,
    input: PlayerInput,
    arena_view: Option<ArenaView>,
    /// The position in the offer that the keys are on.
    chosen: usize,
    /// What has been taken or drawn for the coming round.
    round_events: Vec<Event>,
}

impl PlayScreen {
    pub(super) fn on_event(&mut self, event: &Event, context: &mut PlayContext<'_>) {
        let sounds = &context.content.settings.sounds;
        self.scene.on_event(event, context.content, context.state());
        match event {
            Event::Began | Event::Point(..) => {
                self.round_events.clear();
                self.chosen = 0;
            }
            Event::Took(..) | Event::GimmickBegan(_) => self.round_events.push(event.clone()),
            _ => {}
        }
        context.play_sound(match event {
            Event::Jumped(_) => &sounds.jump,
            Event::Used(..) => &sounds.swing,
            Event::Hit(..) => &sounds.hit,
            Event::HpChanged(_, 1..) => &sounds.heal,
            Event::Warned => &sounds.warning,
            Event::Offered(_) | Event::Took(..) => &sounds.card,
            Event::RoundBegan => &sounds.round,
            Event::Point(..) => &sounds.point,
            Event::Won(_) => &sounds.won,
            _ => &None,
        });
    }

    pub(super) fn read_input(
        &mut self,
        ui: &Ui,
        keyboard: &Keyboard,
        context: &mut PlayContext<'_>,
    ) {
        self.input
            .read_input(ui, keyboard, self.arena_view, context);
    }

    pub(super) fn tick(&mut self, context: &mut PlayContext<'_>) {
        self.input.tick(context);
        self.scene.tick(context.state());
    }

    pub(super) fn is_moving(&self, duel: &Duel) -> bool {
        duel.winner().is_none() || duel.phase_ticks < END.ticks()
    }

    pub(super) fn show(
        &mut self,
        canvas: &mut Canvas<'_>,
        context: &mut PlayContext<'_>,
        is_waiting: bool,
    ) -> Option<Screen> {
        let (content, duel) = (context.content, context.state());
        self.scene.online_seat = context.online_seat();
        let top = canvas.play_bar("");
        let area = top
            .body
            .with_max_y(top.body.bottom() - slots::HEIGHT * canvas.unit);
        // In a tall panel the arena stays by the slots, and its sky goes on above it.
        let fitted = ArenaView::fit(area, duel.fight.arena(content)).rect;
        let (above, area) = area.split_top_bottom_at_y(area.bottom() - fitted.height());
        let sky = CanvasPalette::color(content.theme_of(duel.fight.arena(content)).sky);
        canvas.ui.painter().rect_filled(
            above
                .with_max_y(above.bottom() + 1.0)
                .shrink2([fitted.left() - area.left(), 0.0].into()),
            0,
            sky,
        );
        let arena = self
            .arena_view
            .insert(
                self.scene
                    .paint(canvas.ui, canvas.project, area, content, duel),
            )
            .rect;
        canvas.name(
            arena,
            canvas.text_of(&duel.fight.arena(content).name, &duel.fight.arena),
        );
        hud::header(canvas, top.bar, content, duel, &self.scene);
        hud::gimmick(canvas, arena, content, duel);
        let footer = Rect::from_x_y_ranges(area.x_range(), area.bottom()..=top.body.bottom())
            .shrink2(
                egui::Vec2::X
                    * ((area.width() - arena.width().max(400.0 * canvas.unit)) / 2.0
                        - 8.0 * canvas.unit)
                        .max(0.0),
            );
        for seat in Seat::BOTH {
            slots::paint(canvas, footer, content, duel, seat);
        }
        if let Some(winner) = duel.winner().filter(|_| canvas.online.is_none()) {
            self.is_paused = false;
            return ending(canvas, context, winner, top.is_leaving);
        }
        self.is_paused ^= context.may_pause(top.is_leaving);
        let duel = context.state();
        if self.is_paused {
            return self.pause_menu(canvas, context);
        }
        match duel.phase.clone() {
            Phase::Ready | Phase::Fight if is_waiting => announcements::banner(
                canvas,
                arena,
                canvas.word_or_touch("duel-click-to-play", "duel-click-to-play-touch"),
                canvas.palette.text,
                "",
            ),
            Phase::Ready => announcements::ready(canvas, arena, content, duel, &self.round_events),
            Phase::Point(winner, reason) => {
                announcements::point(canvas, arena, content, winner, reason);
            }
            Phase::Pick(seat, cards) => {
                offer::show(canvas, context, top.body, seat, &cards, &mut self.chosen);
            }
            Phase::Fight | Phase::Over(_) => {}
        }
        None
    }

    fn pause_menu(&mut self, canvas: &Canvas<'_>, context: &mut PlayContext<'_>) -> Option<Screen> {
        let choice = canvas.pause_menu(
            &mut self.is_paused,
            Some(canvas.word("duel-new-match")),
            canvas.word("common-leave"),
        );
        let (content, gimmick) = (context.content, context.state().fight.gimmick.as_ref());
        if let Some(gimmick) = gimmick.and_then(|gimmick| content.gimmick(&gimmick.id).ok()) {
            announcements::strip(
                canvas,
                canvas.centred([0.0, 140.0], STRIP),
                canvas.word("duel-gimmick"),
                &CardView::of_gimmick(content, gimmick, canvas.language),
            );
        }
        match choice? {
            PauseChoice::Restart => {
                context.apply(&Input::Match);
                None
            }
            PauseChoice::Options => Some(Screen::Options),
            PauseChoice::Leave => Some(Screen::Title),
        }
    }
}

fn ending(
    canvas: &Canvas<'_>,
    context: &mut PlayContext<'_>,
    winner: Seat,
    is_leaving: bool,
) -> Option<Screen> {
    let (content, duel) = (context.content, context.state());
    let name = name_of(canvas, content, winner);
    let heading = canvas.format_word("duel-wins", &[("name", &name)]);
    let card = canvas.end_card(END.fraction(duel.phase_ticks)?, &heading, 250.0);
    canvas.art(
        &content.settings.players[winner as usize].art,
        card.row(48.0, [84.0; 2]),
        Color32::WHITE,
    );
    let score = format!("{} : {}", duel.score[0], duel.score[1]);
    card.line(147.0, &score, 24.0, color_of(content, winner));
    let subtitle = canvas.word("duel-winner-title");
    card.line(173.0, subtitle, 12.0, canvas.palette.faint());
    let next = card.buttons(
        (canvas.word("common-leave"), Screen::Title),
        (canvas.word("common-again"), Screen::Play),
    );
    if next == Some(Screen::Play) {
        context.apply(&Input::Match);
    }
    next.or(is_leaving.then_some(Screen::Title))
}
