//! The view of Fruit Merge: the chain drawn to scale in the box.

mod chain;
mod drawing;

use egui::Ui;
use playbench_player::window::Icon;

use crate::desk::Desk;
use crate::specialist::{Page, Specialist};

#[derive(Default)]
pub(crate) struct FruitViews {
    chain: chain::ChainPage,
}

impl Specialist for FruitViews {
    fn game(&self) -> &'static str {
        playbench_schemas::fruit::NAME
    }

    fn pages(&self) -> &'static [Page] {
        &[Page {
            name: "Fruit chain",
            icon: Icon::Cherry,
        }]
    }

    fn show_page(&mut self, _: &str, ui: &mut Ui, desk: &mut Desk) {
        self.chain.show(ui, desk);
    }
}
