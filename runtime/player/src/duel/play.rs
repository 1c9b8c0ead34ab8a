//! The screen that a match is played on: the arena, the words between rounds, the pause and the end.

use egui::emath::easing;
use egui::text::LayoutJob;
use egui::{Align2, Color32, FontId, Rect, Ui};
use playbench_games::duel::space::seconds_of;
use playbench_games::duel::{Content, Duel, Event, Input, Phase, Reason, Seat};

use super::face::Face;
use super::hud::{self, color_of, name_of};
use super::input::Hands;
use super::scene::Scene;
use super::stage::Stage;
use super::{Screen, Table, offer};
use crate::window::{Canvas, Keyboard};

/// The ticks from the last point to the card that ends the match, and those that it takes to come.
const END_DELAY: u32 = 60;
const END_SPRING: u32 = 24;

/// The size in units of a line about a card or a gimmick.
const STRIP: [f32; 2] = [384.0, 47.0];

#[derive(Clone, Copy)]
enum Choice {
    Resume,
    Restart,
    Options,
    Leave,
}

#[derive(Default)]
pub(super) struct PlayScreen {
    pub(super) is_paused: bool,
    pub(super) scene: Scene,
    hands: Hands,
    stage: Option<Stage>,
    /// The position in the offer that the keys are on.
    chosen: usize,
    /// What has been taken or drawn for the coming round.
    news: Vec<Event>,
}

impl PlayScreen {
    pub(super) fn hear(&mut self, event: &Event, table: &mut Table<'_>) {
        let sounds = &table.content.settings.sounds;
        self.scene.hear(event, table.content, table.state());
        match event {
            Event::Began | Event::Point(..) => (self.news, self.chosen) = (Vec::new(), 0),
            Event::Took(..) | Event::GimmickBegan(_) => self.news.push(event.clone()),
            _ => {}
        }
        table.play(match event {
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

    pub(super) fn listen(&mut self, ui: &Ui, keyboard: &Keyboard, table: &mut Table<'_>) {
        self.hands.listen(ui, keyboard, self.stage, table);
    }

    pub(super) fn tick(&mut self, table: &mut Table<'_>) {
        self.hands.tick(table);
        self.scene.tick(table.state());
    }

    pub(super) fn is_moving(&self, duel: &Duel) -> bool {
        duel.winner().is_none() || duel.phase_ticks < END_DELAY + END_SPRING
    }

    pub(super) fn show(
        &mut self,
        canvas: &mut Canvas<'_>,
        table: &mut Table<'_>,
        is_waiting: bool,
    ) -> Option<Screen> {
        let (content, duel) = (table.content, table.state());
        self.scene.online_seat = table.online_seat();
        let top = canvas.play_bar("");
        let room = top
            .room
            .with_max_y(top.room.bottom() - hud::FOOT_HEIGHT * canvas.unit);
        // In a tall panel the arena stays by the hit points, and the slots by the arena.
        let room =
            room.with_max_y(room.top() + Stage::fit(room, duel.fight.arena(content)).rect.height());
        let arena = self
            .stage
            .insert(
                self.scene
                    .paint(canvas.ui, canvas.project, room, content, duel),
            )
            .rect;
        canvas.name(
            arena,
            canvas.text_of(&duel.fight.arena(content).name, &duel.fight.arena),
        );
        hud::head(canvas, top.bar, content, duel, &self.scene);
        hud::gimmick(canvas, arena, content, duel);
        let foot = Rect::from_x_y_ranges(room.x_range(), room.bottom()..=top.room.bottom())
            .shrink2(
                egui::Vec2::X
                    * ((room.width() - arena.width().max(400.0 * canvas.unit)) / 2.0
                        - 8.0 * canvas.unit)
                        .max(0.0),
            );
        Seat::BOTH
            .into_iter()
            .for_each(|seat| hud::foot(canvas, foot, content, duel, seat));
        if let Some(winner) = duel.winner().filter(|_| canvas.online.is_none()) {
            self.is_paused = false;
            return ending(canvas, table, winner, top.is_leaving);
        }
        self.is_paused ^= table.may_pause(top.is_leaving);
        let duel = table.state();
        if self.is_paused {
            return self.pause_menu(canvas, table);
        }
        match duel.phase.clone() {
            Phase::Fight if is_waiting => banner(
                canvas,
                arena,
                canvas.say("Click to play", "클릭하면 시작해요"),
                canvas.palette.text,
                "",
            ),
            Phase::Ready => self.ready(canvas, arena, content, duel),
            Phase::Point(winner, reason) => point(canvas, arena, content, winner, reason),
            Phase::Pick(seat, cards) => {
                offer::show(canvas, table, top.room, seat, &cards, &mut self.chosen)
            }
            Phase::Fight | Phase::Over(_) => {}
        }
        None
    }

    fn ready(&self, canvas: &Canvas<'_>, arena: Rect, content: &Content, duel: &Duel) {
        let place = duel.fight.arena(content);
        let theme = content.theme_of(place);
        let heading = canvas.text_of(&place.name, &place.id);
        let is_match_point = duel
            .score
            .iter()
            .any(|score| score + 1 >= content.settings.points_to_win);
        let note = if is_match_point {
            canvas.say("Match point", "매치 포인트")
        } else {
            canvas.text_of(&theme.name, &theme.id)
        };
        banner(canvas, arena, heading, canvas.palette.text, note);
        let countdown = canvas.place(arena, Align2::CENTER_TOP, [0.0, 80.0], [120.0, 4.0]);
        canvas.meter(
            countdown,
            seconds_of(duel.ticks_left(content)) / duel.phase_seconds(content).max(0.01),
        );
        let faces = self.news.iter().filter_map(|event| match event {
            Event::Took(seat, id) => Some((
                name_of(canvas, content, *seat),
                Face::of_card(content, content.card(id).ok()?, canvas.language),
            )),
            Event::GimmickBegan(id) => Some((
                canvas.say("New gimmick", "새 기믹"),
                Face::of_gimmick(content, content.gimmick(id).ok()?, canvas.language),
            )),
            _ => None,
        });
        for (index, (whose, face)) in faces.rev().take(2).enumerate() {
            strip(
                canvas,
                canvas.place(
                    arena,
                    Align2::CENTER_TOP,
                    [0.0, 92.0 + index as f32 * 50.0],
                    STRIP,
                ),
                whose,
                &face,
            );
        }
    }

    fn pause_menu(&mut self, canvas: &Canvas<'_>, table: &mut Table<'_>) -> Option<Screen> {
        let others = [
            (canvas.say("New match", "새 경기"), Choice::Restart),
            (canvas.say("Options", "설정"), Choice::Options),
            (canvas.say("Leave", "나가기"), Choice::Leave),
        ];
        let choice = canvas.pause_menu(Choice::Resume, &others);
        let (content, gimmick) = (table.content, table.state().fight.gimmick.as_ref());
        if let Some(gimmick) = gimmick.and_then(|gimmick| content.gimmick(&gimmick.id).ok()) {
            strip(
                canvas,
                canvas.centred([0.0, 140.0], STRIP),
                canvas.say("Gimmick", "기믹"),
                &Face::of_gimmick(content, gimmick, canvas.language),
            );
        }
        let choice = choice?;
        match choice {
            Choice::Resume => {}
            Choice::Restart => drop(table.give(&Input::Match)),
            Choice::Options => return Some(Screen::Options),
            Choice::Leave => {}
        }
        self.is_paused = false;
        canvas.ui.request_repaint();
        matches!(choice, Choice::Leave).then_some(Screen::Start)
    }
}

fn strip(canvas: &Canvas<'_>, strip: Rect, whose: &str, face: &Face<'_>) {
    canvas.fill(strip, 8.0, canvas.palette.background.gamma_multiply(0.9));
    canvas.art(
        face.art,
        canvas.place(strip, Align2::LEFT_CENTER, [6.0, 0.0], [28.0; 2]),
        Color32::WHITE,
    );
    let line = |down| canvas.place(strip, Align2::LEFT_TOP, [40.0, down], [340.0, 18.0]);
    canvas.label(
        line(3.0),
        Align2::LEFT_CENTER,
        &format!("{whose}: {}", face.name),
        14.0,
        face.color(),
    );
    let mut job = LayoutJob::simple(
        face.text.clone(),
        FontId::proportional((10.0 * canvas.unit).round()),
        canvas.palette.text,
        line(0.0).width(),
    );
    job.wrap.max_rows = 2;
    canvas.ui.painter().galley(
        line(20.0).min,
        canvas.ui.painter().layout_job(job),
        canvas.palette.text,
    );
}

fn banner(canvas: &Canvas<'_>, arena: Rect, heading: &str, color: Color32, note: &str) {
    let band = canvas.place(
        arena,
        Align2::CENTER_TOP,
        [0.0, 26.0],
        [
            arena.width() / canvas.unit,
            if note.is_empty() { 38.0 } else { 52.0 },
        ],
    );
    canvas.fill(band, 0.0, canvas.palette.background.gamma_multiply(0.65));
    canvas.label(
        canvas.place(band, Align2::CENTER_TOP, [0.0, 3.0], [380.0, 32.0]),
        Align2::CENTER_CENTER,
        heading,
        24.0,
        color,
    );
    canvas.text(
        canvas.place(band, Align2::CENTER_TOP, [0.0, 33.0], [380.0, 16.0]),
        Align2::CENTER_CENTER,
        note,
        12.0,
        canvas.palette.text,
    );
}

fn point(canvas: &Canvas<'_>, arena: Rect, content: &Content, winner: Seat, reason: Reason) {
    let name = name_of(canvas, content, winner);
    let why = match reason {
        Reason::KnockOut => canvas.say("Knock-out", "녹아웃"),
        Reason::Fall => canvas.say("A fall", "추락"),
        Reason::Time => canvas.say("Time: more hit points", "시간 종료: 체력 우세"),
        Reason::Lot => canvas.say("A tie, drawn by lot", "무승부: 제비뽑기"),
    };
    banner(
        canvas,
        arena,
        &canvas.say(format!("{name} scores"), format!("{name} 득점")),
        color_of(content, winner),
        why,
    );
}

fn ending(
    canvas: &Canvas<'_>,
    table: &mut Table<'_>,
    winner: Seat,
    is_leaving: bool,
) -> Option<Screen> {
    let (content, duel) = (table.content, table.state());
    let share = duel.phase_ticks.checked_sub(END_DELAY)? as f32 / END_SPRING as f32;
    let name = name_of(canvas, content, winner);
    canvas.veil(0.6 * easing::quadratic_out(share.min(1.0)));
    let card = canvas.end_card(
        share,
        &canvas.say(format!("{name} wins"), format!("{name} 승리")),
        250.0,
    );
    canvas.art(
        &content.settings.players[winner as usize].art,
        canvas.place(card, Align2::CENTER_TOP, [0.0, 48.0], [84.0; 2]),
        Color32::WHITE,
    );
    let line = |down| canvas.place(card, Align2::CENTER_TOP, [0.0, down], [230.0, 26.0]);
    canvas.label(
        line(134.0),
        Align2::CENTER_CENTER,
        &format!("{} : {}", duel.score[0], duel.score[1]),
        24.0,
        color_of(content, winner),
    );
    canvas.text(
        line(160.0),
        Align2::CENTER_CENTER,
        canvas.say(
            "The thirteenth animal of the zodiac",
            "열세 번째 띠가 되었어요",
        ),
        12.0,
        canvas.palette.faint(),
    );
    // The jump key confirms too, so the buttons wait until the card has come.
    match canvas
        .end_buttons(
            card,
            canvas.say("Leave", "나가기"),
            canvas.say("Again", "다시 하기"),
        )
        .filter(|_| share >= 1.0)
    {
        Some(true) => drop(table.give(&Input::Match)),
        Some(false) => return Some(Screen::Start),
        None => {}
    }
    is_leaving.then_some(Screen::Start)
}
