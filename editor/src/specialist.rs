//! How a game adds views of its own to those that every collection gets.

use egui::Ui;
use playbench_core::tooling::{Cell, Grid, Record};
use playbench_player::window::Icon;

use crate::desk::Desk;

/// A view that a game has of its content as a whole.
pub(crate) struct Page {
    pub(crate) name: &'static str,
    pub(crate) icon: Icon,
}

/// What a game draws over a grid in the painter.
#[derive(Default)]
pub(crate) struct Overlay {
    pub(crate) shaded: Vec<Cell>,
    /// What the shade says of a cell.
    pub(crate) meaning: &'static str,
    /// What is shown in place of the grid until the next stroke.
    pub(crate) shown: Option<Grid>,
}

/// What the editor's keys do to a part of a record, such as a platform, while one is chosen.
#[derive(Clone, Copy)]
pub(crate) enum PartCommand {
    Duplicate,
    Remove,
}

/// A game's own views. They change content only by the transactions that forms make too.
pub(crate) trait Specialist {
    fn game(&self) -> &'static str;

    fn pages(&self) -> &'static [Page] {
        &[]
    }

    fn show_page(&mut self, _name: &str, _: &mut Ui, _: &mut Desk) {}

    /// The names of the views that a record of this collection has beside its form. It opens on the first.
    fn sides(&self, _collection: &str) -> &'static [&'static str] {
        &[]
    }

    fn show_side(&mut self, _name: &str, _: &mut Ui, _: &mut Desk, _: Record<'_>) {}

    /// Returns false if no part of the record is chosen, so that the command is for all of it.
    fn run_on_part(&mut self, _: PartCommand, _: &mut Desk, _: Record<'_>) -> bool {
        false
    }

    /// What the game adds to the painter, if it has a collection with a grid.
    fn grids(&mut self) -> Option<&mut dyn GridSpecialist> {
        None
    }
}

pub(crate) trait GridSpecialist {
    /// Draws what goes under the painter of one of the game's grids.
    fn painter_bar(&mut self, ui: &mut Ui, desk: &mut Desk, record: Record<'_>) -> Overlay;

    /// Tiles as the game's community writes them, for the clipboard.
    fn text_of(&self, block: &Grid) -> String;

    fn block_of(&self, text: &str) -> Result<Grid, String>;
}

/// Every game that has views of its own.
pub(crate) struct Specialists(Vec<Box<dyn Specialist>>);

impl Default for Specialists {
    fn default() -> Self {
        Self(vec![
            Box::new(crate::sokoban::SokobanViews::default()),
            Box::new(crate::defense::DefenseViews::default()),
            Box::new(crate::duel::DuelViews::default()),
            Box::new(crate::fruit::FruitViews::default()),
        ])
    }
}

impl Specialists {
    pub(crate) fn pages_of(&self, game: Option<&str>) -> &'static [Page] {
        self.0
            .iter()
            .find(|specialist| Some(specialist.game()) == game)
            .map_or(&[], |specialist| specialist.pages())
    }

    pub(crate) fn of(&mut self, game: Option<&str>) -> Option<&mut dyn Specialist> {
        Some(
            self.0
                .iter_mut()
                .find(|specialist| Some(specialist.game()) == game)?
                .as_mut(),
        )
    }
}
