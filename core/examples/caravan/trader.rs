//! The rules. The state names content by id and copies none of it, so content can change under it.

use std::collections::BTreeMap;

use playbench_core::Text;

use crate::content::{Content, Hazard, Town};

pub(crate) const HELP: &str =
    "Type `buy GOOD`, `sell GOOD` (all you can, or add a count), `go TOWN` or `quit`.";

pub(crate) struct Trader {
    town: String,
    day: u64,
    coins: u64,
    cargo: BTreeMap<String, u64>,
}

impl Trader {
    pub(crate) fn new(content: &Content) -> Self {
        Self {
            town: content.journey.start.id().to_owned(),
            day: 1,
            coins: content.journey.coins.into(),
            cargo: BTreeMap::new(),
        }
    }

    /// A trader whose town was deleted is back at the start.
    fn town<'a>(&self, content: &'a Content) -> &'a Town {
        (content.town(&self.town))
            .or_else(|| content.town(content.journey.start.id()))
            .expect("content loads only if its references hold")
    }

    fn held(&self, good: &str) -> u64 {
        self.cargo.get(good).copied().unwrap_or(0)
    }

    /// The weight that the cart can still take.
    fn room(&self, content: &Content) -> u64 {
        let goods = content.goods.iter();
        let load = goods.map(|good| self.held(&good.id) * u64::from(good.weight));
        u64::from(content.journey.capacity).saturating_sub(load.sum())
    }

    /// Does what a line says, or says why not.
    pub(crate) fn obey(&mut self, line: &str, content: &Content) -> Result<(), String> {
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["go", town] => self.travel(town, content),
            [verb @ ("buy" | "sell"), good] => self.trade(verb == "buy", good, u64::MAX, content),
            [verb @ ("buy" | "sell"), good, count] => {
                let count = count.parse().map_err(|_| HELP)?;
                self.trade(verb == "buy", good, count, content)
            }
            _ => Err(HELP.to_owned()),
        }
    }

    fn trade(
        &mut self,
        is_buying: bool,
        id: &str,
        wanted: u64,
        content: &Content,
    ) -> Result<(), String> {
        let offer = content.good(id).zip(self.town(content).prices.get(id));
        let (good, &price) = offer.ok_or_else(|| format!("Nobody here trades in `{id}`."))?;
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

    fn travel(&mut self, to: &str, content: &Content) -> Result<(), String> {
        let road = self
            .town(content)
            .roads
            .iter()
            .find(|road| road.to.id() == to);
        let road = road.ok_or_else(|| format!("No road leads from here to `{to}`."))?;
        match &road.hazard {
            Some(Hazard::Toll(toll)) => self.coins = self.coins.saturating_sub((*toll).into()),
            Some(Hazard::Spoils(good)) => *self.cargo.entry(good.id().to_owned()).or_default() /= 2,
            None => {}
        }
        self.town = to.to_owned();
        self.day += u64::from(road.days);
        Ok(())
    }

    /// The last words, if the game is over.
    pub(crate) fn ending(&self, content: &Content) -> Option<String> {
        let (journey, coins) = (&content.journey, self.coins);
        if self.day > journey.days.into() {
            Some(format!(
                "The markets have closed. You lose, with {coins} coins."
            ))
        } else {
            (coins >= journey.goal.into())
                .then(|| format!("You win the journey `{}`, with {coins} coins.", journey.id))
        }
    }

    /// What the player sees.
    pub(crate) fn view(&self, content: &Content) -> String {
        let english = |text: &Text| text.get("en").unwrap_or_default().to_owned();
        let (town, journey) = (self.town(content), &content.journey);
        let heading = format!(
            "\n{}, day {} of {}. {} of {} coins. Room in the cart: {}.",
            english(&town.name),
            self.day,
            journey.days,
            self.coins,
            journey.goal,
            self.room(content),
        );
        let goods = content.goods.iter().map(|good| {
            let price = town.prices.get(&good.id);
            format!(
                "  {:8}{:16}price {:>3}, weight {}, you have {}",
                good.id,
                english(&good.name),
                price.map_or("-".to_owned(), u16::to_string),
                good.weight,
                self.held(&good.id),
            )
        });
        let roads = town.roads.iter().map(|road| {
            let hazard = match &road.hazard {
                Some(Hazard::Toll(toll)) => format!(", for a toll of {toll}"),
                Some(Hazard::Spoils(good)) => format!(", with half of your {}", good.id()),
                None => String::new(),
            };
            let arrival = self.day + u64::from(road.days);
            format!("  go {}: there on day {arrival}{hazard}", road.to.id())
        });
        let lines: Vec<String> = [heading].into_iter().chain(goods).chain(roads).collect();
        lines.join("\n")
    }
}
