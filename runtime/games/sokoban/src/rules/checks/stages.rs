//! Whether each stage is a stage at all, can be solved, and is not another one again.

use std::collections::BTreeMap;

use playbench_core::{Address, RecordType, counted};
use playbench_sim::Memo;
use rayon::prelude::*;

use super::stars::par_finding;
use super::{
    NO_BOX, OPEN_STAGE, PlayFinding, REPEATED_STAGE, STALE_SOLUTION, TOO_FEW_GOALS, UNDECIDED,
    UNSOLVABLE,
};
use crate::level::{Cell, Direction, Level};
use crate::rules::content::sort_stages;
use crate::schema::{Stage, Tile};
use crate::solver;
use crate::solver::{QUICK_STATES, Solvability};

pub(super) fn check(mut stages: Vec<Stage>, memo: &Memo) -> Vec<PlayFinding> {
    sort_stages(&mut stages);
    let mut findings: Vec<PlayFinding> = stages
        .par_iter()
        .flat_map_iter(|stage| {
            [
                open_stage_finding(stage),
                solvability_finding(stage, memo),
                par_finding(stage, memo),
            ]
        })
        .flatten()
        .collect();
    let mut first_by_form = BTreeMap::new();
    for stage in &stages {
        let first = *first_by_form
            .entry(memo.get(&("shape", &stage.grid), || {
                Level(&stage.grid).canonical_form()
            }))
            .or_insert(&stage.id);
        if *first != stage.id {
            let message =
                format!("this is the same puzzle as `{first}`, at most turned or mirrored");
            findings.push(PlayFinding::new(
                REPEATED_STAGE,
                grid_of(stage),
                message,
                "change one of them, or delete one",
            ));
        }
    }
    findings
}

fn grid_of(stage: &Stage) -> Address {
    Stage::address(&stage.id).field("grid")
}

fn open_stage_finding(stage: &Stage) -> Option<PlayFinding> {
    let level = Level(&stage.grid);
    let is_gap = |cell: &Cell| {
        Direction::ALL
            .iter()
            .any(|direction| level.tile(direction.from(*cell)) == Tile::Outside)
    };
    let [x, y] = level
        .area(level.player(), |_| true)
        .into_iter()
        .find(is_gap)?;
    let message = "the wall has a gap here: the cat can walk up to the outside";
    Some(PlayFinding::new(
        OPEN_STAGE,
        grid_of(stage).item(y).item(x),
        message,
        "close the stage with walls",
    ))
}

pub(super) fn quick_verdict(stage: &Stage, memo: &Memo) -> Solvability {
    memo.get(&("verdict", &stage.grid), || {
        solver::quick_verdict(Level(&stage.grid))
    })
}

/// Why it is not certain that the stage can be solved, if it is not.
fn solvability_finding(stage: &Stage, memo: &Memo) -> Option<PlayFinding> {
    let level = Level(&stage.grid);
    let finding = |code, message: String, help: &str| {
        Some(PlayFinding::new(code, grid_of(stage), message, help))
    };
    match (level.boxes().len(), level.goals().len()) {
        (0, _) => {
            return finding(
                NO_BOX,
                "the stage has no box, so there is nothing to do in it".to_owned(),
                "paint a box, and a goal for it",
            );
        }
        (boxes, goals) if goals < boxes => {
            let message = format!(
                "the stage has {boxes} {} but only {}",
                if boxes == 1 { "box" } else { "boxes" },
                counted(goals, "goal")
            );
            return finding(TOO_FEW_GOALS, message, "every box needs a goal of its own");
        }
        _ => {}
    }
    let stale = match stage
        .solution
        .as_deref()
        .map(|lurd| solver::replay(level, lurd))
    {
        Some(Ok(_)) => return None,
        replayed => replayed.and_then(Result::err),
    };

    match quick_verdict(stage, memo) {
        Solvability::Solved(_) => {
            let address = Stage::address(&stage.id).field("solution");
            stale.map(|reason| {
                PlayFinding::new(
                    STALE_SOLUTION,
                    address,
                    format!("the stored solution no longer clears the stage: {reason}"),
                    "the stage can still be solved: store a new solution in the painter",
                )
            })
        }
        Solvability::Unsolvable => Some(unsolvable(stage)),
        Solvability::Undecided => finding(
            UNDECIDED,
            format!("no solution was found in {QUICK_STATES} positions, and there may be none"),
            "play the stage in the editor, and store your solution",
        ),
    }
}

fn unsolvable(stage: &Stage) -> PlayFinding {
    let level = Level(&stage.grid);
    match solver::dead_squares(level)
        .into_iter()
        .find(|&cell| level.tile(cell).has_box())
    {
        Some([x, y]) => PlayFinding::new(
            UNSOLVABLE,
            grid_of(stage).item(y).item(x),
            "the stage is unsolvable: this box can never be pushed to a goal",
            "move the box, or a goal",
        ),
        None => PlayFinding::new(
            UNSOLVABLE,
            grid_of(stage),
            "the stage is unsolvable: every way of pushing ends with a box that is not on a goal",
            "give the cat more room, or move a box or a goal",
        ),
    }
}
