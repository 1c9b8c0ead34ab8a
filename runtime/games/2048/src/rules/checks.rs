//! The play findings: settings that load, but make a bad game.

use playbench_core::{Code, Finding, Project, RecordType};
use playbench_sim::PlayFinding;
use playbench_sim::bounds::{Bound, NEVER_REACHED};

use crate::schema::Settings;

pub(super) const CODES: &[Code] = &[NEVER_REACHED];

pub(super) fn check(project: &Project) -> Vec<Finding> {
    let finding = project
        .load_valid::<Settings>()
        .first()
        .and_then(|settings| {
            let cells = settings.board.width * settings.board.height;
            let address = Settings::address(&settings.id).field("starting_tiles");
            Bound::Reachable(cells.into(), "the cells of the board")
                .check(address, settings.starting_tiles)
        });
    PlayFinding::findings(Vec::from_iter(finding), project)
}
