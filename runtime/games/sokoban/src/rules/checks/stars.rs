//! Whether three stars, and two, can be earned.

use playbench_core::RecordType;
use playbench_sim::Memo;

use super::stages::quick_verdict;
use super::{NO_TWO_STARS, PAR_TOO_LOW, PlayFinding, UNDECIDED_PAR};
use crate::level::Level;
use crate::rules::content::Content;
use crate::schema::{Settings, Stage};
use crate::solver;
use crate::solver::{Budget, Mode, QUICK_STATES, Solvability};

/// The fewest pushes are searched for only if no solution at hand is within par.
pub(super) fn par_finding(stage: &Stage, memo: &Memo) -> Option<PlayFinding> {
    let (par, level) = (stage.par?, Level(&stage.grid));
    let stored = stage.solution.as_deref();
    let known = match stored.and_then(|lurd| solver::replay(level, lurd).ok()) {
        Some(solution) => Some(solution.pushes),
        None => match quick_verdict(stage, memo) {
            Solvability::Solved(solution) => Some(solution.pushes),
            Solvability::Undecided => None,
            Solvability::Unsolvable => return None,
        },
    };
    if known.is_some_and(|pushes| pushes <= par) {
        return None;
    }
    let (at_least, found) = memo.get(&("fewest pushes", &stage.grid), || fewest_pushes(level));
    let best = known.into_iter().chain(found).min();
    let address = Stage::address(&stage.id).field("par");
    if par < at_least {
        let (fewest, help) = match best {
            Some(best) if best == at_least => (best.to_string(), format!("make it {best} or more")),
            _ => (format!("at least {at_least}"), "raise it".to_owned()),
        };
        let message = format!(
            "no clear earns three stars: the par is {par}, and the fewest pushes are {fewest}"
        );
        return Some(PlayFinding::new(PAR_TOO_LOW, address, message, help));
    }
    // A stage with no known solution has a finding of its own.
    let best = best.filter(|&best| best > par)?;
    Some(PlayFinding::new(
        UNDECIDED_PAR,
        address,
        format!(
            "no solution within the par of {par} was found in {QUICK_STATES} positions: the best takes {best} pushes"
        ),
        "raise the par, or store a solution that meets it",
    ))
}

/// A lower bound on the pushes, and those of the best solution found.
fn fewest_pushes(level: Level<'_>) -> (u32, Option<u32>) {
    let budget = Budget::of_states(QUICK_STATES);
    match solver::solve(level, Mode::FewestPushes, budget, &|| false).verdict {
        Solvability::Solved(best) if best.is_optimal => (best.pushes, Some(best.pushes)),
        Solvability::Solved(best) => (solver::lower_bound(level), Some(best.pushes)),
        Solvability::Unsolvable | Solvability::Undecided => (solver::lower_bound(level), None),
    }
}

/// The longest par leaves the most room for two stars. A par of 1 is too short to judge the setting by.
pub(super) fn two_stars_finding(content: &Content) -> Option<PlayFinding> {
    let stage = content.progression().iter().max_by_key(|stage| stage.par)?;
    let par = stage.par.filter(|&par| par > 1)?;
    if content.stars(stage, par + 1) == 2 {
        return None;
    }
    let percent = content.settings.two_stars_percent;
    Some(PlayFinding::new(
        NO_TWO_STARS,
        Settings::address(&content.settings.id).field("two_stars_percent"),
        format!("no clear earns two stars: {percent}% of a par is never one push more than it"),
        "raise it",
    ))
}
