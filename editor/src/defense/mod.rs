//! The views of a battle of Merge Defense: its waves on a timeline, and its path over the board.

mod incoming;
mod path;
mod timeline;
mod trial;

use std::collections::HashMap;

use egui::{Frame, Panel, Ui};
use playbench_core::tooling::Record;
use playbench_core::{Finding, RecordType};
use playbench_games::Game;
use playbench_games::defense::{Content, Defense};
use playbench_schemas::defense::{Battle, NAME};

use crate::derived::Derived;
use crate::desk::Desk;
use crate::panels::not_loaded;
use crate::specialist::Specialist;

const WAVES: &str = "Waves";
const PATH: &str = "Path";

#[derive(Default)]
struct BattleViews {
    timeline: timeline::Timeline,
    path: path::PathEditor,
    trial: trial::TrialBar,
}

#[derive(Default)]
pub(crate) struct DefenseViews {
    content: Derived<Result<Content, Vec<Finding>>>,
    /// By the id of their battle.
    battles: HashMap<String, BattleViews>,
}

impl Specialist for DefenseViews {
    fn game(&self) -> &'static str {
        NAME
    }

    fn sides(&self, collection: &str) -> &'static [&'static str] {
        if collection == Battle::COLLECTION {
            &[WAVES, PATH]
        } else {
            &[]
        }
    }

    fn show_side(&mut self, name: &str, ui: &mut Ui, desk: &mut Desk, record: Record<'_>) {
        let project = desk.project();
        let content = match self.content.get(&project, || Defense::load(&project)) {
            Ok(content) => content,
            Err(findings) => return not_loaded(ui, desk, findings),
        };
        let ((battle, route), views) = (
            content.field(record.id()),
            self.battles.entry(record.id().to_owned()).or_default(),
        );
        let wave = views.timeline.wave.min(battle.waves.len() - 1);
        let bar = Frame::new().inner_margin(egui::Margin::symmetric(8, 5));
        Panel::bottom("trial").frame(bar).show(ui, |ui| {
            ui.horizontal(|ui| views.trial.show(ui, desk, content, battle, wave))
        });
        Frame::new().inner_margin(8).show(ui, |ui| match name {
            WAVES => views.timeline.show(ui, desk, content, battle),
            _ => views.path.show(ui, desk, content, battle, route),
        });
    }
}
