//! What comes over a battle while it stands still: the offer of augments, and the result.

use egui::emath::easing::cubic_out;
use egui::{Align2, Color32};
use playbench_player::window::{ButtonStyle, Canvas};

use super::{PlayContext, Screen, wording};
use crate::rules::{Ending, Input};

/// `fraction` is how far it has come in, from 0 to 1.
pub(super) fn show(
    canvas: &Canvas<'_>,
    context: &mut PlayContext<'_>,
    fraction: f32,
) -> Option<Screen> {
    let Some(ending) = context.state().fight.ending else {
        if let Some(picked) = offer(canvas, context, fraction)
            && fraction == 1.0
        {
            context.apply(&Input::Pick(picked));
        }
        return None;
    };
    let (content, game) = (context.content, context.state());
    let (score, is_won) = (game.fight.score(content), ending == Ending::Won);
    let card = canvas.end_card(
        fraction,
        if is_won {
            canvas.word("defense-victory")
        } else {
            canvas.word("defense-defeat")
        },
        206.0,
    );

    canvas.stars(
        card.row(54.0, [132.0, 38.0]),
        if is_won { content.stars(score) } else { 0 },
    );
    let wave = game.fight.wave.number();
    let text = if is_won {
        canvas.format_word("defense-gate-left", &[("score", &score)])
    } else {
        canvas.format_word("defense-held-out", &[("wave", &wave)])
    };
    card.line(112.0, &text, 15.0, canvas.palette.text);
    if let Some(best) = game.progress.best(content, game.fight.battle(content)) {
        let text = canvas.format_word("defense-best-score", &[("score", &best)]);
        card.line(131.0, &text, 12.0, canvas.palette.faint());
    }
    let again = (canvas.word("common-again"), Screen::Battle);
    let map = (canvas.word("defense-map"), Screen::Lobby);
    let next = if is_won {
        card.buttons(again, map)
    } else {
        card.buttons(map, again)
    }?;
    if next == Screen::Battle {
        context.apply(&Input::Restart);
    }
    Some(next)
}

/// Returns the number of the one that is picked.
fn offer(canvas: &Canvas<'_>, context: &PlayContext<'_>, fraction: f32) -> Option<usize> {
    const HEIGHT: f32 = 84.0;
    canvas.dim_screen(0.85 * fraction);
    let offer = &context.state().fight.offer;
    let top = -HEIGHT * (offer.len() as f32 - 1.0) / 2.0 + 26.0;
    canvas.label(
        canvas.centred([0.0, top - 76.0], [360.0, 30.0]),
        Align2::CENTER_CENTER,
        canvas.word("defense-choose-an-augment"),
        23.0,
        canvas.palette.text.gamma_multiply(fraction),
    );
    canvas.key_hint(
        canvas.centred([0.0, top - 52.0], [360.0, 16.0]),
        canvas.word("defense-augment-hint"),
    );
    let mut picked = None;
    for (index, augment) in offer
        .iter()
        .filter_map(|id| context.content.augment(id).ok())
        .enumerate()
    {
        let arrived = cubic_out((1.6 * fraction - 0.2 * index as f32).clamp(0.0, 1.0));
        let rect = canvas.centred(
            [
                (1.0 - arrived) * canvas.rect.width() / canvas.unit,
                top + HEIGHT * index as f32,
            ],
            [350.0, HEIGHT - 10.0],
        );
        let name = canvas.text_of(&augment.name, &augment.id);
        if canvas
            .card(rect, &format!("{}. {name}", index + 1), ButtonStyle::Plain)
            .clicked()
            || canvas.picked_by_digit() == Some(index)
        {
            picked = Some(index + 1);
        }
        canvas.art(
            &augment.icon,
            canvas.place(rect, Align2::LEFT_CENTER, [12.0, 0.0], [44.0; 2]),
            Color32::WHITE,
        );
        canvas.text(
            canvas.place(rect, Align2::RIGHT_TOP, [-10.0, 6.0], [20.0, 16.0]),
            Align2::RIGHT_TOP,
            &(index + 1).to_string(),
            13.0,
            canvas.palette.faint(),
        );
        let first = -8.0 * augment.effects.len() as f32;
        let line = |down| {
            canvas.place(
                rect,
                Align2::LEFT_CENTER,
                [68.0, first + down],
                [274.0, 18.0],
            )
        };
        canvas.text(
            line(-1.0),
            Align2::LEFT_CENTER,
            name,
            16.0,
            canvas.palette.accent,
        );
        for (effect, down) in augment.effects.iter().zip([17.0, 33.0, 49.0]) {
            canvas.text(
                line(down),
                Align2::LEFT_CENTER,
                &wording::effect(canvas, effect),
                12.0,
                canvas.palette.text,
            );
        }
    }
    picked
}
