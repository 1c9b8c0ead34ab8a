//! How a game adds views of its own to those that every collection gets.

use egui::Ui;
use playbench_core::Finding;
use playbench_core::tooling::{Cell, Grid, Record};
use playbench_player::window::Icon;

use crate::desk::Desk;
use crate::panels::finding_note;

/// A view that a game has of its content as a whole.
pub(crate) struct Page {
    pub(crate) name: &'static str,
    pub(crate) icon: Icon,
}

/// What a game draws over a grid in the painter.
#[derive(Default)]
pub(crate) struct Overlay {
    pub(crate) shaded: Vec<Cell>,
    /// What is shown in place of the grid until the next stroke.
    pub(crate) shown: Option<Grid>,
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

/// Stands in for a view while these findings keep its game's content from loading.
pub(crate) fn not_loaded(ui: &mut Ui, findings: &[Finding]) {
    egui::Frame::new().inner_margin(14).show(ui, |ui| {
        ui.weak("This view needs all of the game's content to load.");
        for finding in findings.iter().take(10) {
            ui.monospace(format!("{}:{}", finding.file, finding.line));
            finding_note(ui, finding);
        }
    });
}

/// `value` to the nearest multiple of 1 / `parts`, so that a drag writes a short number.
pub(crate) fn snapped(value: f64, parts: f64) -> f64 {
    (value * parts).round() / parts + 0.0
}
