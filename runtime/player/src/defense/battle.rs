//! The screen on which a battle is fought: the field, the gate's health above it, and the gold below.

use egui::{Align2, Color32, Key, Rect, vec2};
use playbench_games::defense::{Content, Event, Fight, Input};
use playbench_games::{Cell, TICKS_PER_SECOND};

use super::field::Field;
use super::scene::{HARM, HEALTH, ICE, Scene, paint_unit};
use super::{Screen, Table, overlays, wording};
use crate::window::sliding::{Swipe, point_of};
use crate::window::{Canvas, Look};

/// How long an offer or the result takes to come in. It takes no input until then, since a player may be pressing keys.
const ARRIVAL_TICKS: u8 = 30;
const SHAKE_TICKS: u8 = 14;

#[derive(Default)]
pub(super) struct BattleScreen {
    pub(super) is_paused: bool,
    /// Whether the battle stands still until it is clicked.
    pub(super) is_waiting: bool,
    pub(super) shows_ranges: bool,
    scene: Scene,
    swipe: Swipe,
    /// The unit whose range and numbers are shown.
    chosen: Option<Cell>,
    arrival_left: u8,
    shake_left: u8,
}

impl BattleScreen {
    pub(super) fn hear(&mut self, event: &Event, table: &Table<'_>) {
        self.scene.hear(event, &table.state().fight, table.content);
        match event {
            Event::Started => (self.chosen, self.is_paused) = (None, false),
            Event::Slid(slide) => {
                self.chosen = slide
                    .moves
                    .iter()
                    .find(|(from, ..)| Some(*from) == self.chosen)
                    .map(|(_, to, _)| *to)
            }
            Event::Offered | Event::Ended(_) => self.arrival_left = ARRIVAL_TICKS,
            Event::Breached(_) => self.shake_left = SHAKE_TICKS,
            _ => {}
        }
    }

    pub(super) fn tick(&mut self, table: &Table<'_>) {
        self.scene.tick();
        (self.arrival_left, self.shake_left) = (
            self.arrival_left.saturating_sub(1),
            self.shake_left.saturating_sub(1),
        );
        self.chosen
            .take_if(|cell| table.state().fight.board.get(*cell) == 0);
    }

    pub(super) fn is_animated(&self) -> bool {
        self.scene.is_moving() || self.arrival_left > 0 || self.shake_left > 0
    }

    pub(super) fn show(&mut self, canvas: &Canvas<'_>, table: &mut Table<'_>) -> Option<Screen> {
        let (top, content, fight) = (canvas.play_bar(""), table.content, &table.state().fight);
        self.status(canvas, top.bar, fight, content);
        let (room, foot) = top
            .room
            .split_top_bottom_at_y(top.room.bottom() - 92.0 * canvas.unit);
        let (battle, route) = content.field(&fight.battle(content).id);
        let field = Field::fit(
            room.shrink2(vec2(8.0 * canvas.unit, 0.0)),
            fight.board.size(),
            route,
            0.0,
        );
        field.paint(canvas.ui, canvas.project, content, battle, route);
        let ranged: Vec<Cell> = fight
            .board
            .tiles()
            .map(|(cell, _)| cell)
            .filter(|cell| self.shows_ranges || self.chosen == Some(*cell))
            .collect();
        self.scene.paint(canvas, &field, fight, content, &ranged);

        let (moves, click) = self.swipe.read(canvas, room);
        if let Some(click) = click {
            let clicked = fight
                .board
                .tiles()
                .map(|(cell, _)| cell)
                .find(|cell| field.square(point_of(*cell), 1.0).contains(click));
            self.chosen = clicked.filter(|cell| self.chosen != Some(*cell));
        }
        let is_summoned =
            self.foot(canvas, foot, fight, content) || canvas.is_pressed(&[Key::Space]);
        self.is_waiting &=
            click.is_none() && moves.is_empty() && !is_summoned && canvas.keys.is_empty();
        self.banner(canvas, &field, fight);
        self.is_paused ^= top.is_leaving;
        if self.is_paused {
            return self.pause_menu(canvas, table);
        }
        if !fight.is_on() {
            let share = 1.0 - f32::from(self.arrival_left) / f32::from(ARRIVAL_TICKS);
            return overlays::show(canvas, table, share);
        }
        moves
            .into_iter()
            .map(Input::Slide)
            .chain(is_summoned.then_some(Input::Summon))
            .for_each(|input| drop(table.give(&input)));
        None
    }

    fn pause_menu(&mut self, canvas: &Canvas<'_>, table: &mut Table<'_>) -> Option<Screen> {
        let others = [
            (canvas.say("Restart", "처음부터"), None),
            (canvas.say("Options", "설정"), Some(Screen::Options)),
            (
                canvas.say("Leave the battle", "전투 나가기"),
                Some(Screen::Lobby),
            ),
        ];
        let next = canvas.pause_menu(Some(Screen::Battle), &others)?;
        self.is_paused = next == Some(Screen::Options);
        next.is_none().then(|| table.give(&Input::Restart));
        next
    }

    /// The gate's health and the wave.
    fn status(&self, canvas: &Canvas<'_>, bar: Rect, fight: &Fight, content: &Content) {
        let shake = (f32::from(self.shake_left) * 1.6).sin() * f32::from(self.shake_left) * 0.3;
        let meter = canvas.place(bar, Align2::CENTER_CENTER, [shake, 0.0], [196.0, 22.0]);
        let part =
            |points: u32| meter.width() * (points as f32 / content.settings.gate as f32).min(1.0);
        let score = fight.score(content);
        canvas.fill(
            meter.expand(2.0 * canvas.unit),
            8.0,
            Color32::from_black_alpha(140),
        );
        let color = if self.shake_left > 0 || content.stars(score) == 0 {
            HARM
        } else if content.stars(score) == 1 {
            canvas.palette.accent
        } else {
            HEALTH
        };
        canvas.fill(
            meter.with_max_x(meter.left() + part(fight.gate)),
            6.0,
            color.lerp_to_gamma(Color32::BLACK, 0.3),
        );
        canvas.fill(
            meter
                .with_max_x(meter.left() + part(fight.shield))
                .with_min_y(meter.bottom() - 5.0 * canvas.unit),
            2.0,
            ICE,
        );
        for least in &content.settings.stars {
            canvas.ui.painter().vline(
                meter.left() + meter.width() * f32::from(*least) / 100.0,
                meter.top()..=meter.top() + 5.0 * canvas.unit,
                (canvas.unit, Color32::WHITE),
            );
        }
        let shield = if fight.shield > 0 {
            format!(" + {}", fight.shield)
        } else {
            String::new()
        };
        canvas.label(
            meter,
            Align2::CENTER_CENTER,
            &format!("{} {}{shield}", canvas.say("Gate", "성문"), fight.gate),
            14.0,
            Color32::WHITE,
        );
        canvas.art(
            &content.settings.pictures.gate,
            canvas.place(meter, Align2::LEFT_CENTER, [-30.0, 0.0], [26.0; 2]),
            Color32::WHITE,
        );
        let waves = fight.battle(content).waves.len();
        let wave = format!("{} / {waves}", fight.wave.number().min(waves));
        canvas.counter(
            canvas.place(bar, Align2::RIGHT_CENTER, [-10.0, 0.0], [70.0, 40.0]),
            canvas.say("Wave", "웨이브"),
            &wave,
        );
    }

    fn banner(&self, canvas: &Canvas<'_>, field: &Field, fight: &Fight) {
        let (wave, seconds) = (
            fight.wave.number(),
            fight.wave.pause.div_ceil(TICKS_PER_SECOND),
        );
        let words = match seconds {
            _ if self.is_waiting => canvas.say("Click to start", "클릭하면 시작해요").to_owned(),
            1.. if fight.is_on() => canvas.say(
                format!("Wave {wave} in {seconds}"),
                format!("{seconds}초 뒤 웨이브 {wave}"),
            ),
            _ => return,
        };
        let rect = canvas.place(field.rect, Align2::CENTER_TOP, [0.0, 4.0], [150.0, 24.0]);
        canvas.fill(rect, 12.0, canvas.palette.background.gamma_multiply(0.9));
        canvas.label(
            rect,
            Align2::CENTER_CENTER,
            &words,
            14.0,
            canvas.palette.accent,
        );
    }

    /// The gold, the summon button and the augments, over the chosen unit's numbers. Returns whether the button was clicked.
    fn foot(&self, canvas: &Canvas<'_>, foot: Rect, fight: &Fight, content: &Content) -> bool {
        let foot = canvas.place(foot, Align2::CENTER_CENTER, [0.0, 0.0], [384.0, 80.0]);
        let purse = canvas.place(foot, Align2::LEFT_TOP, [0.0, 0.0], [104.0, 38.0]);
        canvas.fill(purse, 9.0, canvas.palette.card);
        canvas.art(
            &content.settings.pictures.gold,
            canvas.place(purse, Align2::LEFT_CENTER, [8.0, 0.0], [22.0; 2]),
            Color32::WHITE,
        );
        canvas.text(
            canvas.place(purse, Align2::RIGHT_CENTER, [-10.0, 0.0], [62.0, 24.0]),
            Align2::RIGHT_CENTER,
            &fight.gold.to_string(),
            18.0,
            canvas.palette.accent,
        );
        canvas.name(purse, &format!("{} gold", fight.gold));
        for (index, augment) in fight
            .augments
            .iter()
            .rev()
            .filter_map(|id| content.augment(id).ok())
            .take(12)
            .enumerate()
        {
            let rect = canvas.place(
                foot,
                Align2::RIGHT_TOP,
                [-19.0 * (index % 6) as f32, 19.0 * (index / 6) as f32],
                [18.0; 2],
            );
            canvas.art(&augment.icon, rect, Color32::WHITE);
            let lines = augment.effects.iter().fold(
                canvas.text_of(&augment.name, &augment.id).to_owned(),
                |lines, effect| lines + "\n" + &wording::effect(canvas, effect),
            );
            canvas
                .name(rect, canvas.text_of(&augment.name, &augment.id))
                .on_hover_text(lines);
        }

        let line = |down| {
            canvas.place(
                foot,
                Align2::RIGHT_TOP,
                [0.0, down],
                [if self.chosen.is_some() { 344.0 } else { 384.0 }, 16.0],
            )
        };
        match self.chosen.map(|cell| fight.board.get(cell)) {
            Some(rank) => {
                paint_unit(
                    canvas,
                    content,
                    canvas.place(foot, Align2::LEFT_BOTTOM, [0.0, 2.0], [34.0; 2]),
                    rank,
                );
                let [numbers, ways] =
                    wording::unit(canvas, content.unit(rank), fight.stats(content, rank));
                canvas.label(
                    line(47.0),
                    Align2::LEFT_CENTER,
                    &numbers,
                    12.0,
                    canvas.palette.text,
                );
                canvas.label(
                    line(64.0),
                    Align2::LEFT_CENTER,
                    &ways,
                    11.0,
                    canvas.palette.faint(),
                );
            }
            None => {
                canvas.text(
                    line(48.0),
                    Align2::CENTER_CENTER,
                    canvas.say(
                        "Arrow keys or drag to slide  ·  Space to summon",
                        "방향키나 드래그로 밀기  ·  스페이스로 소환",
                    ),
                    12.0,
                    canvas.palette.faint(),
                );
                canvas.text(
                    line(64.0),
                    Align2::CENTER_CENTER,
                    canvas.say(
                        "Click a unit for its range and numbers",
                        "유닛을 클릭하면 사거리와 능력치가 보여요",
                    ),
                    12.0,
                    canvas.palette.faint(),
                );
            }
        }
        let (name, look) = (
            canvas.say("Summon", "소환"),
            Look::Main.only_if(fight.can_summon(content)),
        );
        let shown = format!("{name}  {}", fight.summon_cost(content));
        canvas
            .button_showing(
                canvas.place(foot, Align2::CENTER_TOP, [0.0, 0.0], [140.0, 36.0]),
                &shown,
                name,
                look,
            )
            .clicked()
    }
}
