//! The views of a battle of Merge Defense: its waves on a timeline, and its path over the board.

mod incoming;
mod new_battles;
mod path;
mod play_bar;
mod timeline;

use std::collections::HashMap;

use egui::{Frame, Panel, Ui};
use playbench_core::project::Record;
use playbench_core::{Finding, RecordType};
use playbench_editor::{Amendment, Cache, EditorContext, EditorPlugin, show_load_errors};
use playbench_sim::Game;

use crate::rules::{Content, Defense};
use crate::schema::{Battle, NAME};

const WAVES: &str = "Waves";
const PATH: &str = "Path";

#[derive(Default)]
struct BattleViews {
    timeline: timeline::WaveTimeline,
    path: path::PathEditor,
    play_bar: play_bar::PlayBar,
}

/// What Merge Defense adds to the editor.
#[derive(Default)]
pub(crate) struct DefenseEditor {
    content: Cache<Result<Content, Vec<Finding>>>,
    /// By the id of their battle.
    battles: HashMap<String, BattleViews>,
}

impl EditorPlugin for DefenseEditor {
    fn game(&self) -> &'static str {
        NAME
    }

    fn amendment(&self) -> Option<Amendment> {
        Some(new_battles::make_playable)
    }

    fn record_tabs(&self, collection: &str) -> &'static [&'static str] {
        if collection == Battle::COLLECTION {
            &[WAVES, PATH]
        } else {
            &[]
        }
    }

    fn show_record_tab(
        &mut self,
        name: &str,
        ui: &mut Ui,
        context: &mut EditorContext,
        record: Record<'_>,
    ) {
        let project = context.project();
        let content = match self.content.get(&project, || Defense::load(&project)) {
            Ok(content) => content,
            Err(findings) => return show_load_errors(ui, context, findings),
        };
        let (battle, route) = content.battle_and_route(record.id());
        let views = self.battles.entry(record.id().to_owned()).or_default();
        let wave = views.timeline.wave.min(battle.waves.len() - 1);
        let bar = Frame::new().inner_margin(egui::Margin::symmetric(8, 5));
        Panel::bottom("play bar").frame(bar).show(ui, |ui| {
            ui.horizontal(|ui| views.play_bar.show(ui, context, content, battle, wave))
        });
        Frame::new().inner_margin(8).show(ui, |ui| match name {
            WAVES => views.timeline.show(ui, context, content, battle),
            _ => views.path.show(ui, context, content, battle, route),
        });
    }
}
