//! The bot, which aims for a matching fruit. It looks only at where a drop would land, and remembers nothing.

use playbench_sim::{BotSeats, Random, ticks_of};

use super::{Basket, Content, FruitMerge, Input, Name, Seat};

/// How many evenly spaced places it tries, besides those over a matching fruit.
const COLUMNS: u8 = 16;

/// What a drop would land on, from the best to the worst.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Landing {
    OnMatch,
    /// On the floor, or on a larger fruit.
    InTheOpen,
    /// It would bury a fruit that is still to be matched.
    OnSmaller,
}

/// Where the bot would drop the next fruit of this box, if its hand were steady.
pub fn aim(content: &Content, basket: &Basket) -> f32 {
    let [fruit, _] = basket.coming(content);
    let radius = content.radius(fruit);
    let matches = basket
        .pile
        .pieces()
        .iter()
        .filter(|piece| piece.level == fruit.level);
    let columns = (0..=COLUMNS)
        .map(|column| (2.0 * f32::from(column) / f32::from(COLUMNS) - 1.0) * content.half_width());
    let judge = |x: f32| {
        let x = content.between_walls(x, radius);
        let (height, under) = basket.pile.landing(x, radius);
        let merit = match under {
            Some(piece) if piece.level == fruit.level && piece.swallowing.is_none() => {
                (Landing::OnMatch, (x - piece.motion.x).abs())
            }
            Some(piece) if piece.level < fruit.level => (Landing::OnSmaller, height),
            _ => (Landing::InTheOpen, height),
        };
        (merit, x)
    };
    let judged = matches
        .map(|piece| piece.motion.x)
        .chain(columns)
        .map(judge);
    let best = judged.reduce(|best, other| if other.0 < best.0 { other } else { best });
    best.map_or(0.0, |(_, x)| x)
}

/// Where it drops the fruit of this box on this tick, if it does. Two bots with one seed differ by their `hand`, 0 or 1.
pub(super) fn drop_in(basket: &Basket, content: &Content, seed: u64, hand: u64) -> Option<f64> {
    let bot = content.settings.bot;
    (basket.is_ready() && basket.held_ticks >= ticks_of(bot.think_seconds)).then(|| {
        let stream = (u64::from(basket.drops) + 1) * 2 + hand;
        let slip = (Random::new(seed, stream).share() * 2.0 - 1.0) * bot.aim_error;
        // Hundredths keep a recording short.
        ((f64::from(aim(content, basket)) + slip) * 100.0).round() / 100.0
    })
}

pub(super) fn inputs(game: &FruitMerge, content: &Content, seats: BotSeats) -> Vec<Input> {
    let drop_for = |seat| {
        Some(Input::Drop(
            seat,
            drop_in(game.basket(seat)?, content, game.seed, seat as u64)?,
        ))
    };
    let mut inputs = Vec::from_iter(drop_for(Seat::Rival));
    if seats == BotSeats::All {
        inputs.extend(drop_for(Seat::Player));
        inputs.extend(game.is_name_wanted().then(|| Input::Name(Name::new("Bot"))));
    }
    inputs
}
