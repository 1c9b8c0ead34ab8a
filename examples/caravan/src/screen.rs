//! The game in a window: a town's market, and the roads that leave it.

use playbench::player::window::egui::Align2;
use playbench::player::window::{ButtonStyle, Canvas, PlayContext, Screens};

use crate::content::Hazard;
use crate::rules::{Action, Trader};

#[derive(Default)]
pub(crate) struct Market;

impl Screens for Market {
    type Game = Trader;

    fn show(&mut self, canvas: &mut Canvas<'_>, context: &mut PlayContext<'_, Trader>) {
        let (trader, content) = (context.state().clone(), context.content);
        let (town, journey) = (trader.town(content), &content.journey);
        let mut down = 0.0;
        let mut next_row = || {
            down += 38.0;
            canvas.row(canvas.rect, down - 26.0, [376.0, 32.0])
        };
        canvas.heading(next_row(), canvas.text_of(&town.name, &town.id), 26.0);
        let key = match trader.is_won(content) {
            Some(true) => "caravan-won",
            Some(false) => "caravan-lost",
            None => "caravan-status",
        };
        let status = canvas.format_word(
            key,
            &[
                ("day", &trader.day),
                ("days", &journey.days),
                ("coins", &trader.coins),
                ("goal", &journey.goal),
                ("room", &trader.room(content)),
            ],
        );
        canvas.heading(next_row(), &status, 15.0);
        for good in &content.goods {
            let Some(price) = town.prices.get(&good.id) else {
                continue;
            };
            let (row, name) = (next_row(), canvas.text_of(&good.name, &good.id));
            let held = trader.held(&good.id);
            let words = canvas.format_word(
                "caravan-good",
                &[("name", &name), ("price", &price), ("held", &held)],
            );
            canvas.label(row, Align2::LEFT_CENTER, &words, 14.0, canvas.palette.text);
            let button =
                |right| canvas.place(row, Align2::RIGHT_CENTER, [right, 0.0], [56.0, 30.0]);
            let [buy, sell] = ["caravan-buy", "caravan-sell"].map(|key| canvas.word(key));
            if canvas.button(button(-62.0), buy, ButtonStyle::Plain) {
                context.apply(&Action::Buy(good.id.clone(), None));
            }
            if canvas.button(button(0.0), sell, ButtonStyle::Plain) {
                context.apply(&Action::Sell(good.id.clone(), None));
            }
        }
        for road in &town.roads {
            let Some(to) = content.town(road.to.id()) else {
                continue;
            };
            let day = trader.day + u64::from(road.days);
            let (key, loss) = match &road.hazard {
                Some(Hazard::Toll(toll)) => ("caravan-road-toll", toll.to_string()),
                Some(Hazard::Spoils(good)) => {
                    let name = content
                        .good(good.id())
                        .map(|good| canvas.text_of(&good.name, &good.id));
                    ("caravan-road-spoils", name.unwrap_or_default().to_owned())
                }
                None => ("caravan-road", String::new()),
            };
            let name = canvas.text_of(&to.name, &to.id);
            let words = canvas.format_word(key, &[("town", &name), ("day", &day), ("loss", &loss)]);
            if canvas.button(next_row(), &words, ButtonStyle::Main) {
                context.apply(&Action::Go(to.id.clone()));
            }
        }
    }
}
