//! The cards that end a game: the name, the table, or the result of versus.
//!
//! They lie over the play and are no screens of their own, so a recording can go on into its next game.

use egui::{Align2, Key, Rect};
use playbench_games::fruit::{FruitMerge, Input, Name, Verdict};

use super::{Screen, Table, ranking};
use crate::window::{Canvas, Icon, Look};

/// How long the last of the box is seen before the card comes. A key meant for one more drop then does nothing.
const PAUSE_TICKS: u8 = 40;
const SPRING_TICKS: u8 = 16;
const KEYS_IN_A_ROW: usize = 7;

#[derive(Default)]
pub(super) struct Ending {
    /// The ticks since the game ended, until the card has come to rest.
    ticks: u8,
    /// What has been typed. It is offered again after the next game.
    name: String,
}

impl Ending {
    pub(super) fn for_next_game(&self) -> Self {
        Self {
            ticks: 0,
            name: self.name.clone(),
        }
    }

    pub(super) fn tick(&mut self, game: &FruitMerge) {
        self.ticks += u8::from(self.is_moving(game));
    }

    pub(super) fn is_moving(&self, game: &FruitMerge) -> bool {
        game.is_over() && self.ticks < PAUSE_TICKS + SPRING_TICKS
    }

    pub(super) fn show(&mut self, canvas: &Canvas<'_>, table: &mut Table<'_>) -> Option<Screen> {
        let share = f32::from(self.ticks.checked_sub(PAUSE_TICKS)?) / f32::from(SPRING_TICKS);
        canvas.veil(0.6 * share);
        let game = table.state();
        if game.is_name_wanted() {
            let name = self.name_card(canvas, share, game)?;
            table.give(&Input::Name(name));
            canvas.ui.request_repaint();
            return None;
        }
        let card = match game.verdict() {
            Some(verdict) => result_card(canvas, share, game, verdict),
            None => table_card(canvas, share, table),
        };
        let pressed = canvas.end_buttons(
            card,
            canvas.say("Title", "처음으로"),
            canvas.say("Play again", "다시 하기"),
        );
        if pressed == Some(true) {
            table.give(&Input::Restart);
            canvas.ui.request_repaint();
        }
        (pressed == Some(false) || canvas.is_pressed(&[Key::Escape])).then_some(Screen::Start)
    }

    /// Returns the name, once it is confirmed.
    fn name_card(&mut self, canvas: &Canvas<'_>, share: f32, game: &FruitMerge) -> Option<Name> {
        let card = canvas.end_card(share, canvas.say("High score!", "기록 달성!"), 326.0);
        let row = |down, size| canvas.place(card, Align2::CENTER_TOP, [0.0, down], size);
        let (score, place) = (game.player.score, game.place.unwrap_or(0) + 1);
        let words = canvas.say(
            format!("Score {score}, place {place}"),
            format!("{score}점, {place}위"),
        );
        canvas.label(
            row(48.0, [230.0, 22.0]),
            Align2::CENTER_CENTER,
            &words,
            16.0,
            canvas.palette.accent,
        );

        let mut typed = canvas.typed.to_owned();
        let mut erased = canvas
            .keys
            .iter()
            .filter(|key| **key == Key::Backspace)
            .count();
        let letters = row(124.0, [221.0, 133.0]);
        let key = |index: usize| {
            let offset = [index % KEYS_IN_A_ROW, index / KEYS_IN_A_ROW].map(|step| step as f32);
            canvas.place(
                letters,
                Align2::LEFT_TOP,
                [offset[0] * 32.0, offset[1] * 35.0],
                [29.0, 28.0],
            )
        };
        for (index, letter) in ('A'..='Z').enumerate() {
            typed.extend(
                canvas
                    .button(key(index), &letter.to_string(), Look::Plain)
                    .then_some(letter),
            );
        }
        typed.extend(
            canvas
                .icon_button(
                    key(26),
                    Icon::Space,
                    canvas.say("Space", "띄어쓰기"),
                    Look::Plain,
                )
                .then_some(' '),
        );
        erased += usize::from(canvas.icon_button(
            key(27),
            Icon::Delete,
            canvas.say("Erase", "지우기"),
            Look::Plain,
        ));
        let kept = self
            .name
            .chars()
            .take(self.name.chars().count().saturating_sub(erased));
        let characters = kept.chain(typed.chars().filter(|character| !character.is_control()));
        self.name = characters
            .skip_while(|character| character.is_whitespace())
            .take(Name::LONGEST)
            .collect();
        let hint = canvas.say("Type your name", "이름을 입력하세요");
        canvas.field(row(78.0, [221.0, 36.0]), hint, &self.name, hint, true);

        let is_clicked = canvas.button(
            row(272.0, [221.0, 36.0]),
            canvas.say("Done", "확인"),
            Look::Main,
        );
        (is_clicked || canvas.is_pressed(&[Key::Enter])).then(|| Name::new(&self.name))
    }
}

fn table_card(canvas: &Canvas<'_>, share: f32, table: &Table<'_>) -> Rect {
    let (game, height) = (table.state(), ranking::height(table.content));
    let card = canvas.end_card(share, canvas.say("Game over", "게임 끝"), height + 146.0);
    let row = |down, size| canvas.place(card, Align2::CENTER_TOP, [0.0, down], size);
    let words = format!("{} {}", canvas.say("Score", "점수"), game.player.score);
    canvas.label(
        row(48.0, [230.0, 22.0]),
        Align2::CENTER_CENTER,
        &words,
        17.0,
        canvas.palette.accent,
    );
    ranking::paint(canvas, row(80.0, [220.0, height]), table, game.place);
    card
}

fn result_card(canvas: &Canvas<'_>, share: f32, game: &FruitMerge, verdict: Verdict) -> Rect {
    let heading = match verdict {
        Verdict::Won => canvas.say("You win!", "승리!"),
        Verdict::Lost => canvas.say("You lose", "패배"),
        Verdict::Draw => canvas.say("Draw", "무승부"),
    };
    let card = canvas.end_card(share, heading, 180.0);
    let scores = [
        (-57.0, canvas.say("YOU", "나"), game.player.score),
        (
            57.0,
            super::rivals_name(canvas),
            game.rival.as_ref().map_or(0, |rival| rival.score),
        ),
    ];
    for (right, name, score) in scores {
        canvas.counter(
            canvas.place(card, Align2::CENTER_TOP, [right, 58.0], [106.0, 52.0]),
            name,
            &score.to_string(),
        );
    }
    card
}
