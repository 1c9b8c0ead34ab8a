//! Where furniture can stand in the cat's room.

use playbench_sim::records::ids_of;

use super::content::Content;
use super::progress::Progress;
use crate::level::Cell;
use crate::schema::{Furniture, Place, Room};

/// An item in the room, with its top left cell. The wall's rows come first, then the floor's.
#[derive(Clone, Copy, Debug)]
pub struct Placed<'a> {
    pub item: &'a Furniture,
    pub at: Cell,
}

/// Why an item cannot go somewhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlacementError {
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
    pub fn placement_error(self, room: Room, others: &[Placed<'_>]) -> Option<PlacementError> {
        let wall = usize::from(room.wall_height);
        let rows = if self.item.place == Place::Wall {
            0..wall
        } else {
            wall..wall + usize::from(room.floor_height)
        };
        let is_inside =
            self.end(0) <= room.width.into() && self.at[1] >= rows.start && self.end(1) <= rows.end;
        if !is_inside && !is_covering(self.item) {
            Some(PlacementError::OutOfPlace)
        } else if self.item.place == Place::OnTop
            && !others.iter().any(|&other| self.stands_on(other))
        {
            Some(PlacementError::NothingUnderIt)
        } else {
            others
                .iter()
                .any(|&other| other.item.id != self.item.id && self.overlaps(other))
                .then_some(PlacementError::Overlaps)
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
        .find(|placed| placed.placement_error(room, others).is_none())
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
            if let Some(placed) = placed
                && placed
                    .placement_error(content.settings.room, &room)
                    .is_none()
            {
                room.push(placed);
            }
        }
        room
    }

    /// Puts an owned item in the room, or moves it with all that stands on it. A new wallpaper or
    /// flooring takes the old one's place.
    pub(super) fn place(
        &mut self,
        content: &Content,
        placed: Placed<'_>,
    ) -> Result<(), PlacementError> {
        let room = self.room(content);
        if is_covering(placed.item) {
            for old in room.iter().filter(|old| old.overlaps(placed)) {
                self.put(content, old.item, None);
            }
        } else if let Some(error) = placed.placement_error(content.settings.room, &room) {
            return Err(error);
        }
        for (on_top, old) in items_on_top(&room, placed.item) {
            self.put(
                content,
                on_top.item,
                Some([0, 1].map(|axis| on_top.at[axis] - old.at[axis] + placed.at[axis])),
            );
        }
        self.put(content, placed.item, Some(placed.at));
        Ok(())
    }

    /// Takes an item out of the room, with all that stands on it.
    pub(super) fn store(&mut self, content: &Content, item: &Furniture) {
        for (on_top, _) in items_on_top(&self.room(content), item) {
            self.put(content, on_top.item, None);
        }
        self.put(content, item, None);
    }

    fn put(&mut self, content: &Content, item: &Furniture, at: Option<Cell>) {
        for id in ids_of(&content.furniture, item) {
            self.placed.remove(id);
        }
        if let Some(at) = at {
            self.placed.insert(item.id.clone(), at);
        }
    }
}

/// Each item that stands on `item`, with where `item` is.
fn items_on_top<'a>(
    room: &[Placed<'a>],
    item: &Furniture,
) -> impl Iterator<Item = (Placed<'a>, Placed<'a>)> {
    let under = room
        .iter()
        .copied()
        .find(|placed| placed.item.id == item.id);
    room.iter()
        .filter_map(move |&on_top| Some((on_top, under.filter(|&under| on_top.stands_on(under))?)))
}
