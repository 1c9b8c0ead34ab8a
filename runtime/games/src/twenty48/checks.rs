//! The play findings: settings that load, but make a bad game.

use playbench_core::{Code, Finding, Project, RecordType};
use playbench_schemas::twenty48::Settings;

use crate::Fault;
use crate::bounds::{Bound, NEVER_REACHED};

pub(super) const CODES: &[Code] = &[NEVER_REACHED];

pub(super) fn check(project: &Project) -> Vec<Finding> {
    let fault = project
        .load_sound::<Settings>()
        .first()
        .and_then(|settings| {
            let cells = settings.board.width * settings.board.height;
            let address = Settings::address(&settings.id).field("starting_tiles");
            Bound::Reachable(cells.into(), "the cells of the board")
                .check(address, settings.starting_tiles)
        });
    Fault::findings(Vec::from_iter(fault), project)
}
