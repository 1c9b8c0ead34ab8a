//! The screens of 2048.

use egui::{Align2, Color32, Key, Pos2, Rect, Ui, Vec2, vec2};
use playbench_core::Sound;
use playbench_player::window::cells::point_of;
use playbench_player::window::sliding::{Sprite, Swipe, TileMotion};
use playbench_player::window::{
    ButtonStyle, Canvas, CanvasPalette, FadeIn, Particle, Particles, PauseChoice, ScreenTransition,
    Screens, TitleCard, TryRequest, options, text_color_on,
};
use playbench_schemas::Colors;
use playbench_sim::board::Board;
use playbench_ui::Icon;

use crate::rules::{Event, Input, Twenty48, value_of};
use crate::schema::Settings;

type PlayContext<'a> = playbench_player::window::PlayContext<'a, Twenty48>;

const TITLE_CARD: TitleCard = TitleCard {
    icon: Icon::Grid2x2,
    name: "2048-title",
    motto: "2048-motto",
};

const END: FadeIn = FadeIn { delay: 40 };

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Screen {
    #[default]
    Title,
    Play,
    Options,
}

#[derive(Default)]
pub(crate) struct Twenty48Screens {
    transition: ScreenTransition<Screen>,
    is_paused: bool,
    motion: TileMotion,
    swipe: Swipe,
    particles: Particles,
    /// The ticks that showing the end still takes.
    ending_left: u32,
}

fn tile_color(settings: &Settings, rank: u8) -> Color32 {
    settings
        .tiles
        .get(usize::from(rank) - 1)
        .or(settings.tiles.last())
        .copied()
        .map_or(Color32::GRAY, CanvasPalette::color)
}

fn paint_tile(canvas: &Canvas<'_>, settings: &Settings, rect: Rect, rank: u8) {
    let (color, digits) = (tile_color(settings, rank), value_of(rank).to_string());
    canvas.fill(rect, rect.width() / canvas.unit * 0.1, color);
    let size = rect.width() / canvas.unit * 0.46_f32.min(1.5 / digits.len() as f32);
    if size >= 1.0 {
        canvas.text(
            rect,
            Align2::CENTER_CENTER,
            &digits,
            size,
            text_color_on(color),
        );
    }
}

fn title(canvas: &Canvas<'_>, settings: &Settings) -> Option<Screen> {
    for (rank, right) in (8..).zip([-126.0, -42.0, 42.0, 126.0]) {
        paint_tile(
            canvas,
            settings,
            canvas.centred([right, -138.0], [76.0; 2]),
            rank,
        );
    }
    canvas.title(&[], &TITLE_CARD);
    canvas.menu(
        48.0,
        &[
            (canvas.word("common-play"), Screen::Play),
            (canvas.word("common-options"), Screen::Options),
        ],
    )
}

impl Twenty48Screens {
    fn play(&mut self, canvas: &Canvas<'_>, context: &mut PlayContext<'_>) -> Option<Screen> {
        let top = canvas.play_bar("");
        let game = context.state();
        let is_over = context.state().is_over(context.content);
        canvas.counter(
            canvas.place(top.bar, Align2::CENTER_CENTER, [-54.0, 2.0], [100.0, 40.0]),
            canvas.word("common-score"),
            &game.score.to_string(),
        );
        canvas.counter(
            canvas.place(top.bar, Align2::CENTER_CENTER, [54.0, 2.0], [100.0, 40.0]),
            canvas.word("common-best"),
            &game.progress.best.to_string(),
        );
        let is_restarted = canvas.icon_button(
            canvas.place(top.bar, Align2::RIGHT_CENTER, [-10.0, 0.0], [38.0, 32.0]),
            Icon::RotateCcw,
            canvas.word("2048-new-game"),
            ButtonStyle::Plain,
        );
        let (area, footer) = top
            .body
            .split_top_bottom_at_y(top.body.bottom() - 30.0 * canvas.unit);
        canvas.hint(
            footer,
            canvas.word_or_touch("2048-controls-hint", "2048-controls-hint-touch"),
        );
        self.paint_board(
            canvas,
            context.content,
            &game.board,
            area.shrink(10.0 * canvas.unit),
        );

        let (moves, _) = self.swipe.read(canvas, area);
        self.is_paused ^= top.is_leaving;
        if self.is_paused {
            return match canvas.pause_menu(
                &mut self.is_paused,
                None,
                canvas.word("common-title"),
            )? {
                PauseChoice::Options => Some(Screen::Options),
                PauseChoice::Restart | PauseChoice::Leave => Some(Screen::Title),
            };
        }
        context.apply_all(moves.into_iter().map(Input::Slide));
        let next = if is_over {
            self.end(canvas, context.state())
        } else {
            None
        };
        if is_restarted || next.is_some() || canvas.is_pressed(&[Key::R]) {
            context.apply(&Input::Restart);
        }
        next
    }

    fn paint_board(&self, canvas: &Canvas<'_>, settings: &Settings, board: &Board, area: Rect) {
        const GAP: f32 = 0.1;
        let cells = vec2(board.size().width.into(), board.size().height.into());
        let side = (area.size() / (cells + Vec2::splat(GAP))).min_elem();
        let screen_from_board =
            |at: Pos2| area.center() + (at.to_vec2() - (cells - Vec2::splat(1.0)) / 2.0) * side;
        let tile = |at: Pos2, scale: f32| {
            Rect::from_center_size(
                screen_from_board(at),
                Vec2::splat(side * (1.0 - GAP) * scale),
            )
        };
        canvas.fill(
            Rect::from_center_size(area.center(), (cells + Vec2::splat(GAP)) * side),
            side / canvas.unit * 0.14,
            canvas.palette.card,
        );
        for (cell, _) in board.cells() {
            canvas.fill(
                tile(point_of(cell), 1.0),
                side / canvas.unit * 0.09,
                canvas.palette.floor,
            );
        }
        for Sprite { at, rank, scale } in self.motion.sprites(board) {
            paint_tile(canvas, settings, tile(at, scale), rank);
        }
        self.particles.paint(canvas, screen_from_board);
    }

    /// Returns the screen on which the next game is to begin, once the player has said.
    fn end(&self, canvas: &Canvas<'_>, game: &Twenty48) -> Option<Screen> {
        let fraction = END.fraction(END.ticks() - self.ending_left)?;
        let card = canvas.end_card(fraction, canvas.word("common-game-over"), 176.0);
        card.line(71.0, &game.score.to_string(), 32.0, canvas.palette.accent);
        let text = if game.score > 0 && game.score == game.progress.best {
            canvas.word("2048-new-best").to_owned()
        } else {
            canvas.format_word("2048-best-score", &[("score", &game.progress.best)])
        };
        card.line(101.0, &text, 14.0, canvas.palette.faint());
        card.buttons(
            (canvas.word("common-title"), Screen::Title),
            (canvas.word("common-again"), Screen::Play),
        )
    }
}

impl Screens for Twenty48Screens {
    type Game = Twenty48;

    fn title_card(&self) -> TitleCard {
        TITLE_CARD
    }

    fn colors<'a>(&self, settings: &'a Settings) -> &'a Colors {
        &settings.colors
    }

    fn music<'a>(&self, settings: &'a Settings) -> Option<&'a Sound> {
        settings.sounds.music.as_ref()
    }

    fn on_event(&mut self, event: &Event, context: &mut PlayContext<'_>) {
        let sounds = &context.content.sounds;
        match event {
            Event::Started => self.motion = TileMotion::default(),
            Event::Slid { slide, .. } => {
                self.motion.slid(slide);
                for &(cell, rank) in &slide.merges {
                    self.particles.add(
                        point_of(cell),
                        tile_color(context.content, rank),
                        Particle::Burst(0.75),
                    );
                    self.particles.add(
                        point_of(cell) - vec2(0.0, 0.3),
                        Color32::WHITE,
                        Particle::Text(format!("+{}", value_of(rank)), 17.0),
                    );
                }
                context.play_sound(if slide.merges.is_empty() {
                    &sounds.slide
                } else {
                    &sounds.merge
                });
            }
            Event::Spawned(cell) => self.motion.spawned(*cell),
            Event::Over => {
                self.ending_left = END.ticks();
                context.play_sound(&sounds.over);
            }
        }
    }

    fn show(&mut self, canvas: &mut Canvas<'_>, context: &mut PlayContext<'_>) {
        self.transition.begin(canvas);
        let next = match self.transition.screen {
            Screen::Title => title(canvas, context.content),
            Screen::Play => self.play(canvas, context),
            Screen::Options => {
                options::show(canvas, context.options).then_some(self.transition.previous)
            }
        };
        self.transition.finish(canvas, next);
    }

    fn tick(&mut self, _: &mut PlayContext<'_>) {
        self.transition.tick();
        self.motion.tick();
        self.particles.tick();
        self.ending_left = self.ending_left.saturating_sub(1);
    }

    fn is_moving(&self, _: &Twenty48) -> bool {
        self.transition.is_moving()
            || self.motion.is_moving()
            || self.particles.is_moving()
            || self.ending_left > 0
    }

    fn is_playing(&self) -> bool {
        self.transition.screen == Screen::Play && !self.is_paused
    }

    fn skip_menus(&mut self) {
        self.transition.cut_to(Screen::Play);
    }

    fn jump(&mut self) {
        *self = Self::default();
    }

    fn try_out(&mut self, request: &TryRequest, context: &mut PlayContext<'_>) {
        self.skip_menus();
        self.is_paused = false;
        if request.is_fresh {
            context.restart_timeline();
            context.apply(&Input::Restart);
        }
    }

    fn tools(&mut self, ui: &mut Ui, context: &mut PlayContext<'_>) {
        if ui.button("Show every kind of tile").clicked() {
            let size = context.state().board.size();
            let mut kinds = (1..=context.content.tiles.len() as u8).map(value_of);
            context.apply(&Input::Board(
                (0..size.height)
                    .map(|_| (0..size.width).map(|_| kinds.next().unwrap_or(0)).collect())
                    .collect(),
            ));
        }
    }
}
