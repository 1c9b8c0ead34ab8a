//! The bot, which aims for a matching fruit. It looks only at where a drop would land, and remembers nothing.

use playbench_sim::{BotSeats, Random, ticks_of};

use super::{Content, FruitBox, FruitMerge, Input, Name, Owner};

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

/// Where the bot would drop the next fruit of this box, without its aiming error.
pub fn aim(content: &Content, fruit_box: &FruitBox) -> f32 {
    let [fruit, _] = fruit_box.coming(content);
    let radius = content.radius(fruit);
    let matches = fruit_box
        .pile
        .pieces()
        .iter()
        .filter(|piece| piece.level == fruit.level);
    let columns = (0..=COLUMNS)
        .map(|column| (2.0 * f32::from(column) / f32::from(COLUMNS) - 1.0) * content.half_width());
    let rate = |x: f32| {
        let x = content.between_walls(x, radius);
        let (height, under) = fruit_box.pile.landing(x, radius);
        let rating = match under {
            Some(piece) if piece.level == fruit.level && piece.absorbing.is_none() => {
                (Landing::OnMatch, (x - piece.motion.x).abs())
            }
            Some(piece) if piece.level < fruit.level => (Landing::OnSmaller, height),
            _ => (Landing::InTheOpen, height),
        };
        (rating, x)
    };
    let rated = matches.map(|piece| piece.motion.x).chain(columns).map(rate);
    let best = rated.reduce(|best, other| if other.0 < best.0 { other } else { best });
    best.map_or(0.0, |(_, x)| x)
}

/// Where it drops the fruit of this box on this tick, if it does. Two bots with one seed differ by their `bot_index`, 0 or 1.
pub(super) fn drop_in(
    fruit_box: &FruitBox,
    content: &Content,
    seed: u64,
    bot_index: u64,
) -> Option<f64> {
    let bot = content.settings.bot;
    (fruit_box.is_ready() && fruit_box.held_ticks >= ticks_of(bot.think_seconds)).then(|| {
        let stream = (u64::from(fruit_box.drops) + 1) * 2 + bot_index;
        let aim_offset = (Random::new(seed, stream).fraction() * 2.0 - 1.0) * bot.aim_error;
        // Hundredths keep a recording short.
        ((f64::from(aim(content, fruit_box)) + aim_offset) * 100.0).round() / 100.0
    })
}

pub(super) fn inputs(game: &FruitMerge, content: &Content, seats: BotSeats) -> Vec<Input> {
    let drop_for = |owner| {
        Some(Input::Drop(
            owner,
            drop_in(game.fruit_box(owner)?, content, game.seed, owner as u64)?,
        ))
    };
    let mut inputs = Vec::from_iter(drop_for(Owner::Rival));
    if seats == BotSeats::All {
        inputs.extend(drop_for(Owner::Player));
        if game.is_name_wanted() {
            inputs.push(Input::Name(Name::new("Bot")));
        }
    }
    inputs
}
