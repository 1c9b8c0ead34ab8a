//! The views of Parcel Cat: the solver under the painter, the stage list, the room and the quest graph.

mod oracle;
mod quest_graph;
mod room;
mod stage_list;
mod verdict;

use std::collections::HashMap;

use egui::Ui;
use playbench_core::tooling::{Grid, Record};
use playbench_games::sokoban::formats;
use playbench_player::window::Icon;
use playbench_schemas::sokoban::Tile;

use crate::desk::Desk;
use crate::specialist::{GridSpecialist, Overlay, Page, Specialist};

const STAGE_LIST: &str = "Stage list";
const ROOM: &str = "Room and coins";
const QUEST_GRAPH: &str = "Quest graph";

#[derive(Default)]
pub(crate) struct SokobanViews {
    /// By the id of their stage.
    verdicts: HashMap<String, verdict::VerdictBar>,
    stage_list: stage_list::StageList,
    room: room::RoomPage,
    quest_graph: quest_graph::QuestGraph,
}

impl Specialist for SokobanViews {
    fn game(&self) -> &'static str {
        playbench_schemas::sokoban::NAME
    }

    fn pages(&self) -> &'static [Page] {
        &[
            Page {
                name: STAGE_LIST,
                icon: Icon::LayoutGrid,
            },
            Page {
                name: ROOM,
                icon: Icon::Sofa,
            },
            Page {
                name: QUEST_GRAPH,
                icon: Icon::Workflow,
            },
        ]
    }

    fn show_page(&mut self, name: &str, ui: &mut Ui, desk: &mut Desk) {
        match name {
            STAGE_LIST => self.stage_list.show(ui, desk),
            ROOM => self.room.show(ui, desk),
            _ => self.quest_graph.show(ui, desk),
        }
    }

    fn grids(&mut self) -> Option<&mut dyn GridSpecialist> {
        Some(self)
    }
}

impl GridSpecialist for SokobanViews {
    fn painter_bar(&mut self, ui: &mut Ui, desk: &mut Desk, record: Record<'_>) -> Overlay {
        self.verdicts
            .entry(record.id().to_owned())
            .or_default()
            .show(ui, desk, record)
    }

    fn text_of(&self, block: &Grid) -> String {
        formats::block_to_xsb(&Tile::rows_of(block.rows()))
    }

    fn block_of(&self, text: &str) -> Result<Grid, String> {
        formats::read_block(text).map(|tiles| grid_of(&tiles))
    }
}

fn grid_of(tiles: &[Vec<Tile>]) -> Grid {
    Grid::from_rows(&Tile::codes_of(tiles), Tile::Outside as i32)
}
