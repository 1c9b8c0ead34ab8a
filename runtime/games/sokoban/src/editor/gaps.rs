//! The places where the stages' difficulty lacks a step, and the stages that fill them.

use std::ops::RangeInclusive;

use crate::difficulty::Difficulty;
use crate::generator::{self, Invention, Locked, Request, ShouldStop};
use crate::level::TileRows;
use crate::schema::Stage;

/// A rise of less than this from one stage to the next is no gap.
const MIN_GAP: u32 = 4;

/// How much harder than the hardest a stage that is added at the end is.
const HARDER_BY: RangeInclusive<u32> = 1..=5;

/// By the highest difficulty that they are used for: the boxes and the size of a new stage. None is harder.
const SHAPES: [(u32, usize, [usize; 2]); 5] = [
    (12, 1, [7, 6]),
    (32, 2, [7, 7]),
    (44, 2, [8, 8]),
    (62, 3, [9, 8]),
    (75, 4, [9, 9]),
];

/// A place for a new stage.
#[derive(Clone)]
pub(super) struct Gap {
    /// The id of the stage that it follows. There is none in an empty list.
    pub(super) after: Option<String>,
    pub(super) difficulty: RangeInclusive<u32>,
    /// The stage just below it in difficulty.
    pub(super) easier: Option<Stage>,
}

/// A stage for a gap, and whether it is a version of the easier one.
pub(super) type Filling = (Invention, bool);

/// The middle half of the largest rise from one stage to the next.
pub(super) fn largest_gap(curve: &[(&Stage, Option<Difficulty>)]) -> Option<Gap> {
    let rises = curve.windows(2).filter_map(|pair| {
        let (low, high) = (pair[0].1?.figure, pair[1].1?.figure);
        (high >= low + MIN_GAP).then_some((pair[0].0, low, high))
    });
    let (before, low, high) = rises.rev().max_by_key(|(_, low, high)| high - low)?;
    let margin = (high - low).div_ceil(4);
    Some(Gap {
        after: Some(before.id.clone()),
        difficulty: low + margin..=high - margin,
        easier: Some(before.clone()),
    })
}

pub(super) fn after_the_hardest(curve: &[(&Stage, Option<Difficulty>)]) -> Gap {
    let rated = curve
        .iter()
        .filter_map(|&(stage, own)| Some((stage, own?.figure)));
    let (easier, hardest) = rated.max_by_key(|&(_, figure)| figure).unzip();
    let hardest = hardest.unwrap_or(4);
    Gap {
        after: curve.last().map(|(stage, _)| stage.id.clone()),
        difficulty: hardest + HARDER_BY.start()..=hardest + HARDER_BY.end(),
        easier: easier.cloned(),
    }
}

fn invent(
    difficulty: RangeInclusive<u32>,
    existing: &[TileRows],
    seed: u64,
    should_stop: ShouldStop<'_>,
) -> Option<Invention> {
    let &(_, boxes, size) = SHAPES.iter().find(|shape| *difficulty.end() <= shape.0)?;
    let request = Request {
        count: 1,
        boxes,
        size,
        pushes: 2.max(difficulty.start() / 4)..=*difficulty.end(),
        difficulty,
        seed,
    };
    let existing = Vec::from_iter(existing);
    generator::generate(&request, &existing, &|| (), should_stop)
        .ok()?
        .pop()
}

/// A stage in a new room or, where none is found, a version of the easier stage.
pub(super) fn fill(
    gap: &Gap,
    existing: &[TileRows],
    seed: u64,
    should_stop: ShouldStop<'_>,
) -> Option<Filling> {
    if let Some(stage) = invent(gap.difficulty.clone(), existing, seed, should_stop) {
        return Some((stage, false));
    }
    let versions = generator::suggest(
        &gap.easier.as_ref()?.grid,
        &Locked::new(),
        seed,
        should_stop,
    );
    let fits = |version: &Invention| gap.difficulty.contains(&version.difficulty.figure);
    Some((versions.into_iter().rfind(fits)?, true))
}
