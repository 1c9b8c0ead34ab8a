//! PI-corrals: floor that the player is shut out of, and that may as well be dealt with first.
//!
//! Take some shut regions and a fence of boxes that includes all their neighbours. Suppose that
//! some box of the fence has to move, and that whichever moves first can only go inward, by a push
//! that the player can make right now. Then any solution can make that push before all its others,
//! since it gets in the way of nothing outside. So no other push need be tried, and the fewest
//! pushes stay the same.

use super::board::{Board, Motion, Shift, Square};
use super::chart::Chart;
use super::layout::{BLOCKED, Label, Layout, PLAYER_REGION, Regions};
use super::meter::{Meter, Metered};

/// A position with all its regions labelled.
#[derive(Clone, Copy)]
pub(super) struct Scene<'a> {
    pub(super) board: &'a Board,
    pub(super) chart: &'a Chart,
    pub(super) layout: &'a Layout,
    pub(super) regions: &'a Regions,
}

/// A corral as it is being grown.
pub(super) struct Corral {
    is_member: Vec<bool>,
    members: Vec<Square>,
    fence: Vec<Square>,
    pushes: Vec<Shift>,
}

impl Corral {
    pub(super) fn new(board: &Board) -> Self {
        Self {
            is_member: vec![false; board.size()],
            members: Vec::new(),
            fence: Vec::new(),
            pushes: Vec::new(),
        }
    }

    /// Cuts `pushes` down to those of the corral that has the fewest, if there is one.
    pub(super) fn narrow(
        &mut self,
        scene: Scene<'_>,
        pushes: &mut Vec<Shift>,
        meter: &mut Meter<'_>,
    ) -> Metered<()> {
        for region in PLAYER_REGION + 1..=scene.regions.count() {
            self.start(scene, region);
            if self.close(scene) && self.pushes.len() < pushes.len() && self.is_unfinished(scene) {
                pushes.clone_from(&self.pushes);
            }
            meter.spend(2 * self.members.len() + 8 * self.fence.len())?;
        }
        Ok(())
    }

    /// Begins again with one region and the boxes beside it.
    pub(super) fn start(&mut self, scene: Scene<'_>, region: Label) {
        for square in self.members.drain(..) {
            self.is_member[square as usize] = false;
        }
        self.fence.clear();
        self.pushes.clear();
        self.add_region(scene, region);
    }

    /// Adds the boxes that touch the fence.
    pub(super) fn thicken(&mut self, scene: Scene<'_>) {
        for index in 0..self.fence.len() {
            self.add_boxes_around(scene, self.fence[index]);
        }
    }

    pub(super) fn fence(&self) -> &[Square] {
        &self.fence
    }

    /// Whether a square is inside or on the fence.
    pub(super) fn contains(&self, square: Square) -> bool {
        self.is_member[square as usize]
    }

    fn add_region(&mut self, scene: Scene<'_>, region: Label) {
        for &square in scene.regions.squares(region) {
            self.is_member[square as usize] = true;
            self.members.push(square);
            self.add_boxes_around(scene, square);
        }
    }

    fn add_boxes_around(&mut self, scene: Scene<'_>, square: Square) {
        for next in scene.board.neighbours(square) {
            if scene.layout.has_box(next) && !self.contains(next) {
                self.add_box(next);
            }
        }
    }

    fn add_box(&mut self, square: Square) {
        self.is_member[square as usize] = true;
        self.members.push(square);
        self.fence.push(square);
    }

    /// Takes in whatever hinders a push of the fence. False if a box can be pushed outward.
    fn close(&mut self, scene: Scene<'_>) -> bool {
        let Scene { board, regions, .. } = scene;
        let mut head = 0;
        while let Some(&square) = self.fence.get(head) {
            for push in board.shifts(Motion::Push, square) {
                let is_held = self.contains(push.player_before)
                    || (self.contains(push.to) && scene.layout.has_box(push.to));
                if is_held || !scene.chart.allows(push) {
                    continue;
                }
                let can_stand = regions.can_walk_to(push.player_before);
                let hindrance = if can_stand {
                    push.to
                } else {
                    push.player_before
                };
                match regions.label(hindrance) {
                    PLAYER_REGION => return false,
                    BLOCKED => self.add_box(hindrance),
                    region if !self.contains(hindrance) => self.add_region(scene, region),
                    _ => {}
                }
                if can_stand && scene.layout.is_free(push.to) {
                    self.pushes.push(push);
                }
            }
            head += 1;
        }
        true
    }

    /// Whether a box of the fence has to move. An empty goal asks for that only if none is spare.
    fn is_unfinished(&self, Scene { board, layout, .. }: Scene<'_>) -> bool {
        self.members.iter().any(|&square| {
            if layout.has_box(square) {
                !board.is_goal(square)
            } else {
                board.is_goal(square) && !board.has_spare_goals()
            }
        })
    }
}
