//! The bot, and the experiment that `playtest` runs with it.

use playbench::core::{Address, RecordType};
use playbench::sim::Random;
use playbench::sim::playtest::{Playtest, PlaytestError, Run};

use crate::content::{Content, Journey};
use crate::metrics::{COINS, Metrics, WIN_RATE};
use crate::rules::{Action, Trader};

/// The bot waits this long between turns, so that a person can follow it.
const TICKS_PER_TURN: u64 = 30;

/// It takes any road, with the good that gains the most at its end.
#[derive(Clone, Default)]
pub(crate) struct Bot {
    seed: u64,
    ticks: u64,
}

impl Bot {
    pub(crate) fn turn(&mut self, trader: &Trader, content: &Content) -> Vec<Action> {
        self.ticks += 1;
        let here = trader.town(content);
        let road = Random::new(self.seed, trader.day).below(here.roads.len());
        let there = road.and_then(|road| content.town(here.roads[road].to.id()));
        let Some(there) = there.filter(|_| {
            self.ticks.is_multiple_of(TICKS_PER_TURN) && trader.is_won(content).is_none()
        }) else {
            return Vec::new();
        };
        let (mut actions, mut best) = (Vec::new(), (0, None));
        for good in &content.goods {
            let Some(&price) = here.prices.get(&good.id) else {
                continue;
            };
            actions.push(Action::Sell(good.id.clone(), None));
            let gain = there
                .prices
                .get(&good.id)
                .map_or(0, |later| later.saturating_sub(price));
            if gain > best.0 {
                best = (gain, Some(Action::Buy(good.id.clone(), None)));
            }
        }
        actions.extend(best.1);
        actions.push(Action::Go(there.id.clone()));
        actions
    }
}

impl Playtest for Trader {
    type Metrics = Metrics;
    const SETTINGS: &str = Journey::COLLECTION;

    fn subjects(content: &Content) -> Vec<Address> {
        vec![Journey::address(&content.journey.id)]
    }

    fn experiment(content: &Content, run: &mut Run<'_>) -> Result<(), PlaytestError> {
        let journey = Journey::address(&content.journey.id);
        let bot = Bot {
            seed: run.seed(),
            ticks: 0,
        };
        let mut play = run.begin::<Self>(content, None)?.with_bot(bot);
        run.play_out(&mut play, &journey)?;
        run.note(
            &WIN_RATE,
            &journey,
            play.state().is_won(content) == Some(true),
        );
        run.note(&COINS, &journey, play.state().coins as f64);
        Ok(())
    }
}
