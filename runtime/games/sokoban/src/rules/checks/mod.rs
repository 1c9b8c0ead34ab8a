//! The play findings: content that loads, but makes a bad game.

mod best_case;
mod graph;
mod prices;
mod reachability;
mod room;
mod simulation;
mod stages;
mod stars;
mod worst_case;

use playbench_core::{Code, Finding, Project};
use playbench_sim::{Memo, PlayFinding};
pub use reachability::Reachability;

use super::content::Content;

const NO_BOX: Code = Code::error("no-box");
const TOO_FEW_GOALS: Code = Code::error("too-few-goals");
const UNSOLVABLE: Code = Code::error("unsolvable");
const UNDECIDED: Code = Code::warning("undecided");
const STALE_SOLUTION: Code = Code::warning("stale-solution");
const OPEN_STAGE: Code = Code::warning("open-stage");
const REPEATED_STAGE: Code = Code::warning("repeated-stage");
const PAR_TOO_LOW: Code = Code::error("par-too-low");
const UNDECIDED_PAR: Code = Code::warning("undecided-par");
const NO_TWO_STARS: Code = Code::warning("no-two-stars");
const REQUIREMENT_CYCLE: Code = Code::error("requirement-cycle");
const FITS_NOWHERE: Code = Code::error("fits-nowhere");
const UNAFFORDABLE: Code = Code::error("unaffordable");
const SHOP_TOO_DEAR: Code = Code::warning("shop-too-dear");
const CANNOT_START: Code = Code::error("quest-cannot-start");
const CANNOT_FINISH: Code = Code::error("quest-cannot-finish");
const CANNOT_CANCEL: Code = Code::warning("quest-cannot-cancel");
const STRANDED_QUEST: Code = Code::error("stranded-quest");
const UNDECIDED_QUEST: Code = Code::warning("undecided-quest");

/// Every kind of play finding of this game.
pub(super) const CODES: &[Code] = &[
    NO_BOX,
    TOO_FEW_GOALS,
    UNSOLVABLE,
    UNDECIDED,
    STALE_SOLUTION,
    OPEN_STAGE,
    REPEATED_STAGE,
    PAR_TOO_LOW,
    UNDECIDED_PAR,
    NO_TWO_STARS,
    REQUIREMENT_CYCLE,
    FITS_NOWHERE,
    UNAFFORDABLE,
    SHOP_TOO_DEAR,
    CANNOT_START,
    CANNOT_FINISH,
    CANNOT_CANCEL,
    STRANDED_QUEST,
    UNDECIDED_QUEST,
];

/// Stages are checked one by one, whatever else is broken. Progress needs all of the content.
pub(super) fn check(project: &Project, memo: &Memo) -> Vec<Finding> {
    let mut findings = stages::check(project.load_valid(), memo);
    if let Ok(content) = Content::load(project) {
        findings.extend(stars::two_stars_finding(&content));
        findings.extend(room::findings(&content));
        findings.extend(Reachability::of(&content).findings());
    }
    PlayFinding::findings(findings, project)
}
