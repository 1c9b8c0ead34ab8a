//! The views of Parcel Cat: the solver under the painter, the stage list, the room and the quest graph.

mod curve;
mod gallery;
mod gaps;
mod locks;
mod painting;
mod quest_graph;
mod room;
mod solver_cache;
mod stage_list;
mod verdict;

use std::collections::HashMap;
use std::error::Error;

use egui::Ui;
use playbench_core::grid::{Grid, Palette};
use playbench_core::project::Record;
use playbench_core::{Project, RecordType};
use playbench_editor::{Cache, EditorContext, EditorPlugin, GridPlugin, Overlay, PluginPage};
use playbench_ui::Icon;

use crate::formats;
use crate::schema::{Furniture, NAME, Quest, Settings, Stage, Tile};

const STAGE_LIST: &str = "Stage list";
const ROOM: &str = "Room and coins";
const QUEST_GRAPH: &str = "Quest graph";

/// What Parcel Cat adds to the editor.
#[derive(Default)]
pub(crate) struct SokobanEditor {
    /// By the id of their stage.
    verdicts: HashMap<String, verdict::VerdictBar>,
    settings: Cache<Settings>,
    stage_list: stage_list::StageList,
    room: room::RoomPage,
    quest_graph: quest_graph::QuestGraph,
}

impl EditorPlugin for SokobanEditor {
    fn game(&self) -> &'static str {
        NAME
    }

    fn pages(&self) -> &'static [PluginPage] {
        &[
            PluginPage {
                name: STAGE_LIST,
                icon: Icon::LayoutGrid,
            },
            PluginPage {
                name: ROOM,
                icon: Icon::Sofa,
            },
            PluginPage {
                name: QUEST_GRAPH,
                icon: Icon::Workflow,
            },
        ]
    }

    fn show_page(&mut self, name: &str, ui: &mut Ui, context: &mut EditorContext) {
        match name {
            STAGE_LIST => self.stage_list.show(ui, context),
            ROOM => self.room.show(ui, context),
            _ => self.quest_graph.show(ui, context),
        }
    }

    fn page_collection(&self, name: &str) -> Option<&'static str> {
        Some(match name {
            STAGE_LIST => Stage::COLLECTION,
            ROOM => Furniture::COLLECTION,
            _ => Quest::COLLECTION,
        })
    }

    fn grids(&mut self) -> Option<&mut dyn GridPlugin> {
        Some(self)
    }
}

impl GridPlugin for SokobanEditor {
    fn painter_bar(
        &mut self,
        ui: &mut Ui,
        context: &mut EditorContext,
        record: Record<'_>,
    ) -> Overlay {
        self.verdicts
            .entry(record.id().to_owned())
            .or_default()
            .show(ui, context, record)
    }

    fn restyle(&mut self, project: &Project, palette: &mut Palette) {
        painting::restyle(
            self.settings
                .get(project, || painting::settings_of(project)),
            palette,
        );
    }

    fn adjust_stroke(&self, before: &Grid, after: &mut Grid, brush: Option<i32>) {
        painting::adjust(before, after, brush);
    }

    fn block_to_text(&self, block: &Grid) -> String {
        formats::block_to_xsb(&Tile::rows_of(block.rows()))
    }

    fn block_from_text(&self, text: &str) -> Result<Grid, Box<dyn Error>> {
        Ok(grid_of(&formats::read_block(text)?))
    }
}

fn grid_of(tiles: &[Vec<Tile>]) -> Grid {
    Grid::from_rows(&Tile::codes_of(tiles), Tile::Outside as i32)
}
