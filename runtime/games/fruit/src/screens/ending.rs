//! The cards that end a game: the name, the table, or the result of versus.
//!
//! They lie over the play and are no screens of their own, so a recording can go on into its next game.

use egui::{Align2, Key, Rect};
use playbench_player::window::{
    ButtonStyle, Canvas, EndCard, FadeIn, MatchResult, TextField, TextInput, Word,
};
use playbench_ui::Icon;

use super::{PlayContext, Screen, ranking};
use crate::rules::{FruitMerge, Input, Name, VersusResult};

const END: FadeIn = FadeIn { delay: 40 };
const KEYS_IN_A_ROW: usize = 7;

#[derive(Default)]
pub(super) struct Ending {
    /// The ticks since the game ended, until the card has come to rest.
    ticks: u32,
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
        self.ticks += u32::from(self.is_moving(game));
    }

    pub(super) fn is_moving(&self, game: &FruitMerge) -> bool {
        game.is_over() && self.ticks < END.ticks()
    }

    pub(super) fn show(
        &mut self,
        canvas: &Canvas<'_>,
        context: &mut PlayContext<'_>,
    ) -> Option<Screen> {
        let (share, game) = (END.share(self.ticks)?, context.state());
        if game.is_name_wanted() {
            let name = self.name_card(canvas, share, game)?;
            context.apply(&Input::Name(name));
            canvas.ui.request_repaint();
            return None;
        }
        let card = match game.versus_result() {
            Some(verdict) => result_card(canvas, share, game, verdict),
            None => table_card(canvas, share, context),
        };
        let next = card.buttons(
            (canvas.word(Word::Title), Screen::Title),
            (canvas.word(Word::Again), Screen::Play),
        );
        if next == Some(Screen::Play) {
            context.apply(&Input::Restart);
            canvas.ui.request_repaint();
        }
        next.or(canvas.is_pressed(&[Key::Escape]).then_some(Screen::Title))
    }

    /// Returns the name, once it is confirmed.
    fn name_card(&mut self, canvas: &Canvas<'_>, share: f32, game: &FruitMerge) -> Option<Name> {
        let card = canvas.end_card(share, canvas.say("High score!", "기록 달성!"), 326.0);
        let (score, place) = (game.player.score, game.place.unwrap_or(0) + 1);
        let words = canvas.say(
            format!("Score {score}  ·  No. {place}"),
            format!("{score}점  ·  {place}위"),
        );
        card.line(59.0, &words, 16.0, canvas.palette.accent);
        let hint = canvas.say("Type your name", "이름을 입력하세요");
        let field = TextField {
            name: hint,
            hint,
            longest: Name::MAX_CHARS,
        };
        if let Some(edit) = letter_keys(canvas, card.row(124.0, [221.0, 133.0])) {
            field.apply(&edit, &mut self.name);
        }
        canvas.field(card.row(78.0, [221.0, 36.0]), &field, &mut self.name, true);
        let is_clicked = canvas.button(
            card.row(272.0, [221.0, 36.0]),
            canvas.say("Done", "확인"),
            ButtonStyle::Main,
        );
        (is_clicked || canvas.is_pressed(&[Key::Enter])).then(|| Name::new(&self.name))
    }
}

/// Keys to click, for a player whose hand is on the mouse. Returns what the one that was clicked does.
fn letter_keys(canvas: &Canvas<'_>, rect: Rect) -> Option<TextInput> {
    let key = |index: usize| {
        let [column, row] = [index % KEYS_IN_A_ROW, index / KEYS_IN_A_ROW].map(|step| step as f32);
        canvas.place(
            rect,
            Align2::LEFT_TOP,
            [column * 32.0, row * 35.0],
            [29.0, 28.0],
        )
    };
    let mut edit = None;
    for (index, letter) in ('A'..='Z').map(String::from).enumerate() {
        if canvas.button(key(index), &letter, ButtonStyle::Plain) {
            edit = Some(TextInput::Add(letter));
        }
    }
    for (index, icon, name, own) in [
        (
            26,
            Icon::Space,
            canvas.say("Space", "띄어쓰기"),
            TextInput::Add(" ".to_owned()),
        ),
        (
            27,
            Icon::Delete,
            canvas.say("Erase", "지우기"),
            TextInput::Erase,
        ),
    ] {
        if canvas.icon_button(key(index), icon, name, ButtonStyle::Plain) {
            edit = Some(own);
        }
    }
    edit
}

fn table_card<'a>(canvas: &'a Canvas<'_>, share: f32, context: &PlayContext<'_>) -> EndCard<'a> {
    let (game, height) = (context.state(), ranking::height(context.content));
    let card = canvas.end_card(share, canvas.word(Word::GameOver), height + 146.0);
    let words = format!("{} {}", canvas.word(Word::Score), game.player.score);
    card.line(59.0, &words, 17.0, canvas.palette.accent);
    ranking::paint(canvas, card.row(80.0, [220.0, height]), context, game.place);
    card
}

fn result_card<'a>(
    canvas: &'a Canvas<'_>,
    share: f32,
    game: &FruitMerge,
    verdict: VersusResult,
) -> EndCard<'a> {
    let standing = match verdict {
        VersusResult::Won => MatchResult::Won,
        VersusResult::Lost => MatchResult::Lost,
        VersusResult::Draw => MatchResult::Drawn,
    };
    let ([player, rival], rivals_score) = (
        super::names(canvas),
        game.rival.as_ref().map_or(0, |rival| rival.score),
    );
    canvas.match_card(
        share,
        standing,
        [(player, game.player.score), (rival, rivals_score)],
        None,
    )
}
