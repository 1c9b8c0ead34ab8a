//! The play findings: content that loads, but makes a bad game.

use playbench_core::{Address, Code, Finding, Project, RecordType, counted};
use playbench_schemas::sokoban::Stage;

use super::level::Level;

const NO_BOX: Code = Code::error("no-box");
const TOO_FEW_GOALS: Code = Code::error("too-few-goals");

/// Every kind of play finding of this game.
pub const CODES: &[Code] = &[NO_BOX, TOO_FEW_GOALS];

pub(super) fn check(project: &Project) -> Vec<Finding> {
    project
        .load_sound::<Stage>()
        .iter()
        .filter_map(|stage| check_stage(project, stage))
        .collect()
}

fn check_stage(project: &Project, stage: &Stage) -> Option<Finding> {
    let level = Level(&stage.grid);
    let (boxes, goals) = (level.boxes().len(), level.goals().len());
    let (code, message, help) = match boxes {
        0 => (
            NO_BOX,
            "the stage has no box, so there is nothing to do in it".to_owned(),
            "paint a box, and a goal for it",
        ),
        _ if goals < boxes => {
            let message = format!(
                "the stage has {boxes} {} but only {}",
                if boxes == 1 { "box" } else { "boxes" },
                counted(goals, "goal")
            );
            (TOO_FEW_GOALS, message, "every box needs a goal of its own")
        }
        _ => return None,
    };
    Some(
        project
            .play_finding(
                code,
                &Address::new(Stage::COLLECTION, &stage.id).field("grid"),
                message,
            )?
            .with_help(help),
    )
}
