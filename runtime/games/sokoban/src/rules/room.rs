//! Where furniture can stand in the cat's room.

use playbench_sim::records::ids_of;

use super::content::Content;
use super::level::Cell;
use super::progress::Progress;
use crate::schema::{Furniture, Place, Room};

/// An item in the room, with its top left cell. The wall's rows come first, then the floor's.
#[derive(Clone, Copy, Debug)]
pub struct Placed<'a> {
    pub item: &'a Furniture,
    pub at: Cell,
}

/// Why an item cannot go somewhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Misfit {
    /// It is not wholly on the wall, or the floor, where it belongs.
    OutOfPlace,
    Overlaps,
    NothingUnderIt,
}

/// Whether an item covers the whole wall or floor, and so has no cell of its own.
pub fn is_covering(item: &Furniture) -> bool {
    matches!(item.place, Place::Wallpaper | Place::Flooring)
}

impl Placed<'_> {
    pub fn size(self) -> [usize; 2] {
        [self.item.footprint.width, self.item.footprint.height].map(usize::from)
    }

    fn end(self, axis: usize) -> usize {
        self.at[axis].saturating_add(self.size()[axis])
    }

    fn overlaps(self, other: Placed<'_>) -> bool {
        self.item.place == other.item.place
            && (is_covering(self.item)
                || (0..2)
                    .all(|axis| self.at[axis] < other.end(axis) && other.at[axis] < self.end(axis)))
    }

    fn stands_on(self, other: Placed<'_>) -> bool {
        (self.item.place, other.item.place) == (Place::OnTop, Place::Floor)
            && (0..2)
                .all(|axis| other.at[axis] <= self.at[axis] && self.end(axis) <= other.end(axis))
    }

    /// Why it cannot stand among `others`, if it cannot. Its own old place is no obstacle.
    pub fn misfit(self, room: Room, others: &[Placed<'_>]) -> Option<Misfit> {
        let wall = usize::from(room.wall_height);
        let rows = if self.item.place == Place::Wall {
            0..wall
        } else {
            wall..wall + usize::from(room.floor_height)
        };
        let is_inside =
            self.end(0) <= room.width.into() && self.at[1] >= rows.start && self.end(1) <= rows.end;
        if !is_inside && !is_covering(self.item) {
            Some(Misfit::OutOfPlace)
        } else if self.item.place == Place::OnTop
            && !others.iter().any(|&other| self.stands_on(other))
        {
            Some(Misfit::NothingUnderIt)
        } else {
            others
                .iter()
                .any(|&other| other.item.id != self.item.id && self.overlaps(other))
                .then_some(Misfit::Overlaps)
        }
    }
}

/// The first cell, row by row, at which `item` can stand among `others`.
pub fn first_free<'a>(
    item: &'a Furniture,
    room: Room,
    others: &[Placed<'_>],
) -> Option<Placed<'a>> {
    let cells = (0..usize::from(room.wall_height) + usize::from(room.floor_height))
        .flat_map(|y| (0..room.width.into()).map(move |x| [x, y]));
    cells
        .map(|at| Placed { item, at })
        .find(|placed| placed.misfit(room, others).is_none())
}

/// Furniture in the order in which it is put down: what stands on top comes last.
pub fn bottom_up<'a>(items: impl Iterator<Item = &'a Furniture>) -> Vec<&'a Furniture> {
    let mut items: Vec<_> = items.collect();
    items.sort_by_key(|item| (item.place == Place::OnTop, !is_covering(item)));
    items
}

impl Progress {
    /// What stands in the room, bottom up. An item that changed content no longer lets stand where
    /// it was put counts as stored, and is back if the content changes back.
    pub fn room<'a>(&self, content: &'a Content) -> Vec<Placed<'a>> {
        let mut room = Vec::new();
        for item in bottom_up(
            content
                .furniture
                .iter()
                .filter(|item| self.owns(content, item)),
        ) {
            let placed = ids_of(&content.furniture, item)
                .find_map(|id| self.placed.get(id))
                .map(|&at| Placed { item, at });
            room.extend(
                placed.filter(|placed| placed.misfit(content.settings.room, &room).is_none()),
            );
        }
        room
    }

    /// Puts an owned item in the room, or moves it with all that stands on it. A new wallpaper or
    /// flooring takes the old one's place.
    pub(super) fn place(&mut self, content: &Content, placed: Placed<'_>) -> Result<(), Misfit> {
        let room = self.room(content);
        if is_covering(placed.item) {
            room.iter()
                .filter(|old| old.overlaps(placed))
                .for_each(|old| self.put(content, old.item, None));
        } else {
            placed
                .misfit(content.settings.room, &room)
                .map_or(Ok(()), Err)?;
        }
        for (rider, old) in riders(&room, placed.item) {
            self.put(
                content,
                rider.item,
                Some([0, 1].map(|axis| rider.at[axis] - old.at[axis] + placed.at[axis])),
            );
        }
        self.put(content, placed.item, Some(placed.at));
        Ok(())
    }

    /// Takes an item out of the room, with all that stands on it.
    pub(super) fn store(&mut self, content: &Content, item: &Furniture) {
        riders(&self.room(content), item)
            .for_each(|(rider, _)| self.put(content, rider.item, None));
        self.put(content, item, None);
    }

    fn put(&mut self, content: &Content, item: &Furniture, at: Option<Cell>) {
        ids_of(&content.furniture, item).for_each(|id| _ = self.placed.remove(id));
        self.placed.extend(at.map(|at| (item.id.clone(), at)));
    }
}

/// Each item that stands on `item`, with where `item` is.
fn riders<'a>(
    room: &[Placed<'a>],
    item: &Furniture,
) -> impl Iterator<Item = (Placed<'a>, Placed<'a>)> {
    let under = room
        .iter()
        .copied()
        .find(|placed| placed.item.id == item.id);
    room.iter()
        .filter_map(move |&rider| Some((rider, under.filter(|&under| rider.stands_on(under))?)))
}
