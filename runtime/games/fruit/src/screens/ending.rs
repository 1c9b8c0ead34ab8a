//! The cards that end a game: the name, the table, or the result of versus.
//!
//! They lie over the play and are no screens of their own, so a recording can go on into its next game.

use egui::{Align2, Key, Rect};
use playbench_player::window::{
    ButtonStyle, Canvas, EndCard, FadeIn, MatchResult, TextField, TextInput,
};
use playbench_ui::Icon;

use super::{PlayContext, Screen, ranking};
use crate::rules::{FruitMerge, Input, Name, VersusResult};

const END: FadeIn = FadeIn { delay: 40 };
const KEYS_IN_A_ROW: usize = 7;

#[derive(Default)]
pub(super) struct EndingScreen {
    /// The ticks since the game ended, until the card has come to rest.
    ticks: u32,
    /// What has been typed. It is offered again after the next game.
    name: String,
}

impl EndingScreen {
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
        let (fraction, game) = (END.fraction(self.ticks)?, context.state());
        if game.is_name_wanted() {
            let name = self.name_card(canvas, fraction, game)?;
            context.apply(&Input::Name(name));
            canvas.ui.request_repaint();
            return None;
        }
        let card = match game.versus_result() {
            Some(verdict) => result_card(canvas, fraction, game, verdict),
            None => table_card(canvas, fraction, context),
        };
        let next = card.buttons(
            (canvas.word("common-title"), Screen::Title),
            (canvas.word("common-again"), Screen::Play),
        );
        if next == Some(Screen::Play) {
            context.apply(&Input::Restart);
            canvas.ui.request_repaint();
        }
        next.or(canvas.is_pressed(&[Key::Escape]).then_some(Screen::Title))
    }

    /// Returns the name, once it is confirmed.
    fn name_card(&mut self, canvas: &Canvas<'_>, fraction: f32, game: &FruitMerge) -> Option<Name> {
        let card = canvas.end_card(fraction, canvas.word("fruit-high-score"), 326.0);
        let (score, place) = (game.player.score, game.place.unwrap_or(0) + 1);
        let text = canvas.format_word(
            "fruit-score-and-place",
            &[("score", &score), ("place", &place)],
        );
        card.line(59.0, &text, 16.0, canvas.palette.accent);
        let hint = canvas.word("fruit-type-your-name");
        let field = TextField {
            name: hint,
            hint,
            max_chars: Name::MAX_CHARS,
        };
        if let Some(edit) = letter_keys(canvas, card.row(124.0, [221.0, 133.0])) {
            field.apply(&edit, &mut self.name);
        }
        canvas.field(card.row(78.0, [221.0, 36.0]), &field, &mut self.name, true);
        let is_clicked = canvas.button(
            card.row(272.0, [221.0, 36.0]),
            canvas.word("fruit-done"),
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
            canvas.word("fruit-space"),
            TextInput::Add(" ".to_owned()),
        ),
        (
            27,
            Icon::Delete,
            canvas.word("fruit-erase"),
            TextInput::Erase,
        ),
    ] {
        if canvas.icon_button(key(index), icon, name, ButtonStyle::Plain) {
            edit = Some(own);
        }
    }
    edit
}

fn table_card<'a>(canvas: &'a Canvas<'_>, fraction: f32, context: &PlayContext<'_>) -> EndCard<'a> {
    let (game, height) = (context.state(), ranking::height(context.content));
    let card = canvas.end_card(fraction, canvas.word("common-game-over"), height + 146.0);
    let text = canvas.format_word("fruit-score", &[("score", &game.player.score)]);
    card.line(59.0, &text, 17.0, canvas.palette.accent);
    ranking::paint(canvas, card.row(80.0, [220.0, height]), context, game.place);
    card
}

fn result_card<'a>(
    canvas: &'a Canvas<'_>,
    fraction: f32,
    game: &FruitMerge,
    verdict: VersusResult,
) -> EndCard<'a> {
    let result = match verdict {
        VersusResult::Won => MatchResult::Won,
        VersusResult::Lost => MatchResult::Lost,
        VersusResult::Draw => MatchResult::Drawn,
    };
    let ([player, rival], rivals_score) = (
        super::names(canvas),
        game.rival.as_ref().map_or(0, |rival| rival.score),
    );
    canvas.match_card(
        fraction,
        result,
        [(player, game.player.score), (rival, rivals_score)],
        None,
    )
}
