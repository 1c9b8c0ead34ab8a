//! The rules. The state names content by id and copies none of it, so content can change under it.

use std::collections::BTreeMap;

use playbench::sim::RuleError;
use serde::Serialize;

use crate::content::{Content, Hazard, Town};

/// With no count, as many as can be are traded.
#[derive(Clone)]
pub(crate) enum Action {
    Buy(String, Option<u64>),
    Sell(String, Option<u64>),
    Go(String),
}

#[derive(Clone, Serialize)]
pub(crate) struct Trader {
    pub(crate) seed: u64,
    town: String,
    pub(crate) day: u64,
    pub(crate) coins: u64,
    cargo: BTreeMap<String, u64>,
}

impl Trader {
    pub(crate) fn new(content: &Content, seed: u64) -> Self {
        Self {
            seed,
            town: content.journey.start.id().to_owned(),
            day: 1,
            coins: content.journey.coins.into(),
            cargo: BTreeMap::new(),
        }
    }

    /// A trader whose town was deleted is back at the start.
    pub(crate) fn town<'a>(&self, content: &'a Content) -> &'a Town {
        (content.town(&self.town))
            .or_else(|| content.town(content.journey.start.id()))
            .expect("content loads only if its references hold")
    }

    pub(crate) fn held(&self, good: &str) -> u64 {
        self.cargo.get(good).copied().unwrap_or(0)
    }

    /// The weight that the cart can still take.
    pub(crate) fn room(&self, content: &Content) -> u64 {
        let goods = content.goods.iter();
        let load = goods.map(|good| self.held(&good.id) * u64::from(good.weight));
        u64::from(content.journey.capacity).saturating_sub(load.sum())
    }

    /// Once the game is over, nothing happens.
    pub(crate) fn act(&mut self, action: &Action, content: &Content) -> Result<(), RuleError> {
        match action {
            _ if self.is_won(content).is_some() => Ok(()),
            Action::Buy(good, count) => self.trade(true, good, count.unwrap_or(u64::MAX), content),
            Action::Sell(good, count) => {
                self.trade(false, good, count.unwrap_or(u64::MAX), content)
            }
            Action::Go(town) => self.travel(town, content),
        }
    }

    fn trade(
        &mut self,
        is_buying: bool,
        id: &str,
        wanted: u64,
        content: &Content,
    ) -> Result<(), RuleError> {
        let offer = content.good(id).zip(self.town(content).prices.get(id));
        let (good, &price) =
            offer.ok_or_else(|| RuleError::Invalid(format!("nobody here trades in `{id}`")))?;
        let (price, held) = (u64::from(price), self.held(id));
        if is_buying {
            let count = wanted
                .min(self.room(content) / u64::from(good.weight.max(1)))
                .min(self.coins.checked_div(price).unwrap_or(u64::MAX));
            self.coins -= count * price;
            self.cargo.insert(id.to_owned(), held + count);
        } else {
            let count = wanted.min(held);
            self.coins += count * price;
            self.cargo.insert(id.to_owned(), held - count);
        }
        Ok(())
    }

    fn travel(&mut self, to: &str, content: &Content) -> Result<(), RuleError> {
        let road = self
            .town(content)
            .roads
            .iter()
            .find(|road| road.to.id() == to);
        let road =
            road.ok_or_else(|| RuleError::Invalid(format!("no road leads from here to `{to}`")))?;
        match &road.hazard {
            Some(Hazard::Toll(toll)) => self.coins = self.coins.saturating_sub((*toll).into()),
            Some(Hazard::Spoils(good)) => *self.cargo.entry(good.id().to_owned()).or_default() /= 2,
            None => {}
        }
        self.town = to.to_owned();
        self.day += u64::from(road.days);
        Ok(())
    }

    /// There is no answer until the game is over.
    pub(crate) fn is_won(&self, content: &Content) -> Option<bool> {
        if self.day > content.journey.days.into() {
            Some(false)
        } else {
            (self.coins >= content.journey.goal.into()).then_some(true)
        }
    }
}
