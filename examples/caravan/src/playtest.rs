//! The bot, and the experiment that `playtest` runs with it.

use playbench::core::{Address, RecordType};
use playbench::sim::Random;
use playbench::sim::playtest::{Playtest, PlaytestError, Run};

use crate::content::{Content, Journey};
use crate::metrics::{COINS, Metrics, WIN_RATE};
use crate::rules::{Action, Trader};

/// The bot takes any road, with the good that gains the most at its end.
pub(crate) fn bot_turn(trader: &Trader, content: &Content) -> Option<Vec<Action>> {
    let here = trader.town(content);
    let road = Random::new(trader.seed, trader.day).below(here.roads.len())?;
    let there = content.town(here.roads[road].to.id())?;
    let (mut actions, mut best) = (Vec::new(), (0, None));
    for good in &content.goods {
        let Some(&price) = here.prices.get(&good.id) else {
            continue;
        };
        actions.push(Action::Sell(good.id.clone(), None));
        let later = there.prices.get(&good.id).copied().unwrap_or(0);
        if later.saturating_sub(price) > best.0 {
            best = (later - price, Some(Action::Buy(good.id.clone(), None)));
        }
    }
    actions.extend(best.1);
    actions.push(Action::Go(there.id.clone()));
    Some(actions)
}

impl Playtest for Trader {
    type Metrics = Metrics;
    const SETTINGS: &str = Journey::COLLECTION;

    fn subjects(content: &Content) -> Vec<Address> {
        vec![Journey::address(&content.journey.id)]
    }

    fn experiment(content: &Content, run: &mut Run<'_>) -> Result<(), PlaytestError> {
        let journey = Journey::address(&content.journey.id);
        let mut play = run.begin::<Self>(content, None)?;
        run.play_out(&mut play, &journey)?;
        let is_won = play.state().is_won(content) == Some(true);
        run.note(&WIN_RATE, &journey, is_won);
        run.note(&COINS, &journey, play.state().coins as f64);
        Ok(())
    }
}
