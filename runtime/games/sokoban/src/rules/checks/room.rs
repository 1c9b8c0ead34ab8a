//! Whether each item has a place in the room.

use std::collections::BTreeSet;

use playbench_core::RecordType;

use super::{FITS_NOWHERE, PlayFinding};
use crate::rules::content::Content;
use crate::schema::{Furniture, Place};

fn size_of(item: &Furniture) -> [u8; 2] {
    [item.footprint.width, item.footprint.height]
}

fn fits(item: &Furniture, [width, height]: [u8; 2]) -> bool {
    item.footprint.width <= width && item.footprint.height <= height
}

pub(super) fn findings(content: &Content) -> impl Iterator<Item = PlayFinding> {
    let room = content.settings.room;
    let (wall, floor) = (
        [room.width, room.wall_height],
        [room.width, room.floor_height],
    );
    let supports: BTreeSet<[u8; 2]> = content
        .shop()
        .filter(|item| item.place == Place::Floor && fits(item, floor))
        .map(size_of)
        .collect();
    let too_small = |part: &str, [width, height]: [u8; 2]| {
        (
            format!("the {part} is {width} × {height}"),
            "make it smaller, or the room in the settings larger",
        )
    };
    content.furniture.iter().filter_map(move |item| {
        let (reason, help) = match item.place {
            Place::Wall if !fits(item, wall) => too_small("wall", wall),
            Place::Floor if !fits(item, floor) => too_small("floor", floor),
            Place::OnTop if !supports.iter().any(|&support| fits(item, support)) => (
                "no item on the floor is large enough to put it on".to_owned(),
                "make it smaller, or add a larger item for the floor",
            ),
            _ => return None,
        };
        let [width, height] = size_of(item);
        Some(PlayFinding::new(
            FITS_NOWHERE,
            Furniture::address(&item.id).field("footprint"),
            format!(
                "`{}` fits nowhere: it is {width} × {height}, and {reason}",
                item.id
            ),
            help,
        ))
    })
}
