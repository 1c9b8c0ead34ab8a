//! The view of Fruit Merge: the chain drawn to scale in the box.

mod chain;
mod drawing;

use egui::Ui;
use playbench_editor::{EditorContext, EditorPlugin, PluginPage};
use playbench_ui::Icon;

use crate::schema::NAME;

/// What Fruit Merge adds to the editor.
#[derive(Default)]
pub(crate) struct FruitEditor {
    chain: chain::ChainPage,
}

impl EditorPlugin for FruitEditor {
    fn game(&self) -> &'static str {
        NAME
    }

    fn pages(&self) -> &'static [PluginPage] {
        &[PluginPage {
            name: "Fruit chain",
            icon: Icon::Cherry,
        }]
    }

    fn show_page(&mut self, _: &str, ui: &mut Ui, context: &mut EditorContext) {
        self.chain.show(ui, context);
    }
}
