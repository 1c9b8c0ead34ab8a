//! The play findings: a chain of fruit that loads, but makes a bad game.

use playbench_core::{Code, Finding, Project, RecordType};
use playbench_sim::PlayFinding;
use playbench_sim::bounds::{Bound, NEVER_REACHED, OUT_OF_ORDER};

use super::Content;
use crate::schema::{Fruit, Settings};

const LEVEL_GAP: Code = Code::error("level-gap");
const REPEATED_LEVEL: Code = Code::error("repeated-level");
const FRUIT_TOO_WIDE: Code = Code::error("fruit-too-wide");
const FRUIT_NOT_LARGER: Code = Code::warning("fruit-not-larger");
const CAP_ABOVE_TOP: Code = Code::error("cap-above-top");

/// Every kind of play finding of this game.
pub(super) const CODES: &[Code] = &[
    LEVEL_GAP,
    REPEATED_LEVEL,
    FRUIT_TOO_WIDE,
    FRUIT_NOT_LARGER,
    CAP_ABOVE_TOP,
    OUT_OF_ORDER,
    NEVER_REACHED,
];

/// It waits for all of the content to load, since a broken fruit would look like a gap.
pub(super) fn check(project: &Project) -> Vec<Finding> {
    let Ok(content) = Content::load(project) else {
        return Vec::new();
    };
    let of_fruit = |fruit| {
        [
            check_level(&content, fruit),
            check_width(&content, fruit).or_else(|| check_height(&content, fruit)),
            check_growth(&content, fruit),
        ]
    };
    let findings = content
        .fruits
        .iter()
        .flat_map(of_fruit)
        .chain([check_cap(&content), check_warning(&content.settings)]);
    PlayFinding::findings(findings.flatten().collect(), project)
}

fn below<'a>(content: &'a Content, fruit: &Fruit) -> Option<&'a Fruit> {
    content
        .chain
        .iter()
        .rfind(|other| other.level < fruit.level)
}

fn check_level(content: &Content, fruit: &Fruit) -> Option<PlayFinding> {
    let Fruit { id, level, .. } = fruit;
    let address = Fruit::address(id).field("level");
    let holder = content.chain.iter().find(|other| other.level == *level);
    if let Some(holder) = holder.filter(|holder| holder.id != *id) {
        let message = format!(
            "`{id}` never appears: `{}` has level {level} already",
            holder.id
        );
        return Some(PlayFinding::new(
            REPEATED_LEVEL,
            address,
            message,
            "give each fruit a level of its own",
        ));
    }
    let expected = below(content, fruit).map_or(1, |below| below.level + 1);
    let missing = match level - expected {
        0 => return None,
        1 => format!("level {expected}"),
        _ => format!("levels {expected} to {}", level - 1),
    };
    Some(PlayFinding::new(
        LEVEL_GAP,
        address,
        format!("`{id}` has level {level}, but there is no fruit for {missing}"),
        "add what is missing, or number the levels from 1 without a gap",
    ))
}

fn check_width(content: &Content, fruit: &Fruit) -> Option<PlayFinding> {
    let width = 2.0 * fruit.radius;
    let box_width = content.settings.box_width;
    (width > box_width).then(|| {
        PlayFinding::new(
            FRUIT_TOO_WIDE,
            Fruit::address(&fruit.id).field("radius"),
            format!(
                "`{}` is {width} wide, and the box only {box_width}",
                fruit.id
            ),
            "make its radius smaller, or `box_width` in the settings larger",
        )
    })
}

/// A fruit that touches the line from the floor ends the game.
fn check_height(content: &Content, fruit: &Fruit) -> Option<PlayFinding> {
    let largest = content.settings.line_height / 2.0;
    Bound::Reachable(largest, "the radius of a fruit as tall as `line_height`")
        .check(Fruit::address(&fruit.id).field("radius"), fruit.radius)
}

/// Otherwise the line warns of any fruit at all.
fn check_warning(settings: &Settings) -> Option<PlayFinding> {
    let address = Settings::address(&settings.id).field("warning_distance");
    Bound::Below(settings.line_height, "the `line_height`")
        .check(address, settings.warning_distance)
}

fn check_growth(content: &Content, fruit: &Fruit) -> Option<PlayFinding> {
    let below = below(content, fruit).filter(|below| below.radius >= fruit.radius)?;
    Some(PlayFinding::new(
        FRUIT_NOT_LARGER,
        Fruit::address(&fruit.id).field("radius"),
        format!(
            "`{}` has radius {}, which is no more than the {} of `{}` below it",
            fruit.id, fruit.radius, below.radius, below.id
        ),
        "make each level larger than the last",
    ))
}

fn check_cap(content: &Content) -> Option<PlayFinding> {
    let Settings { id, drop_cap, .. } = &content.settings;
    let top = content.chain.last().filter(|top| top.level < *drop_cap)?;
    Some(PlayFinding::new(
        CAP_ABOVE_TOP,
        Settings::address(id).field("drop_cap"),
        format!(
            "the cap is level {drop_cap}, but the top level is {}",
            top.level
        ),
        "lower the cap, or add fruit",
    ))
}
