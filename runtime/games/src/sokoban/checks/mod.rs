//! The play findings: content that loads, but makes a bad game.

mod past;
mod prospects;
mod stages;

use playbench_core::{Code, Finding, Project, RecordType};
use playbench_schemas::sokoban::{Furniture, Place, Settings};
pub use prospects::Prospects;

use super::content::Content;
use super::room::{Placed, first_free};
use crate::{Fault, Memo};

const NO_BOX: Code = Code::error("no-box");
const TOO_FEW_GOALS: Code = Code::error("too-few-goals");
const UNSOLVABLE: Code = Code::error("unsolvable");
const UNDECIDED: Code = Code::warning("undecided");
const STALE_SOLUTION: Code = Code::warning("stale-solution");
const OPEN_STAGE: Code = Code::warning("open-stage");
const REPEATED_STAGE: Code = Code::warning("repeated-stage");
const REQUIREMENT_CYCLE: Code = Code::error("requirement-cycle");
const FITS_NOWHERE: Code = Code::error("fits-nowhere");
const UNAFFORDABLE: Code = Code::error("unaffordable");
const SHOP_TOO_DEAR: Code = Code::warning("shop-too-dear");
const CANNOT_START: Code = Code::error("quest-cannot-start");
const CANNOT_FINISH: Code = Code::error("quest-cannot-finish");

/// Every kind of play finding of this game.
pub(super) const CODES: &[Code] = &[
    NO_BOX,
    TOO_FEW_GOALS,
    UNSOLVABLE,
    UNDECIDED,
    STALE_SOLUTION,
    OPEN_STAGE,
    REPEATED_STAGE,
    REQUIREMENT_CYCLE,
    FITS_NOWHERE,
    UNAFFORDABLE,
    SHOP_TOO_DEAR,
    CANNOT_START,
    CANNOT_FINISH,
];

/// Stages are checked one by one, whatever else is broken. Progress needs all of the content.
pub(super) fn check(project: &Project, memo: &Memo) -> Vec<Finding> {
    let mut faults = stages::check(project.load_sound(), memo);
    if let Ok(content) = Content::load(project) {
        faults.extend(
            content
                .furniture
                .iter()
                .filter_map(|item| room_fault(&content, item)),
        );
        faults.extend(Prospects::of(&content).faults());
    }
    Fault::findings(faults, project)
}

fn room_fault(content: &Content, item: &Furniture) -> Option<Fault> {
    let Settings { room, .. } = content.settings;
    let fits = |others: &[Placed<'_>]| first_free(item, room, others).is_some();
    let mut supports = content
        .shop()
        .filter(|other| other.place == Place::Floor)
        .filter_map(|other| first_free(other, room, &[]));
    let (message, help) = match item.place {
        Place::OnTop if supports.any(|support| fits(&[support])) => return None,
        Place::OnTop => (
            "no item on the floor is large enough to put it on".to_owned(),
            "make it smaller, or add a larger item for the floor",
        ),
        _ if fits(&[]) => return None,
        Place::Wall => (
            format!("the wall is {} × {}", room.width, room.wall_height),
            "make it smaller, or the room in the settings larger",
        ),
        _ => (
            format!("the floor is {} × {}", room.width, room.floor_height),
            "make it smaller, or the room in the settings larger",
        ),
    };
    let message = format!(
        "`{}` fits nowhere: it is {} × {}, and {message}",
        item.id, item.footprint.width, item.footprint.height
    );
    Some(Fault::new(
        FITS_NOWHERE,
        Furniture::address(&item.id).field("footprint"),
        message,
        help,
    ))
}
