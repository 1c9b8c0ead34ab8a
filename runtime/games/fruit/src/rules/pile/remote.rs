//! A pile that mirrors one on another machine. Its fruit has no body, and it is never ticked.

use playbench_sim::MAX_ENTITIES;

use super::{Piece, Pile};
use crate::rules::world::{Body, Motion};
use crate::rules::{BoxEvent, Content};
use crate::schema::Fruit;

impl Pile {
    pub(in crate::rules) fn add_remote(
        &mut self,
        content: &Content,
        serial: u32,
        fruit: &Fruit,
        [x, y]: [f32; 2],
    ) -> Option<Motion> {
        // Here an absorbed fruit stays until its merge is over.
        if serial <= self.last_serial || self.pieces.len() >= 2 * MAX_ENTITIES {
            return None;
        }
        let motion = Motion {
            x,
            y,
            turn: [1.0, 0.0],
            ..Motion::default()
        };
        self.last_serial = serial;
        self.pieces.push(Piece {
            serial,
            fruit: fruit.id.clone(),
            level: fruit.level,
            radius: content.radius(fruit),
            motion,
            absorbing: None,
            is_falling: true,
            fresh_ticks: 0,
            body: Body::invalid(),
        });
        Some(motion)
    }

    /// Nothing happens unless they are two of its fruit, of one level.
    pub(in crate::rules) fn merge_remote(
        &mut self,
        content: &Content,
        survivor: u32,
        absorbed: u32,
    ) -> Option<BoxEvent> {
        let [kept, lost] = [survivor, absorbed].map(|serial| {
            self.pieces
                .binary_search_by_key(&serial, |piece| piece.serial)
                .ok()
        });
        let (kept, lost) = kept.zip(lost).filter(|(kept, lost)| {
            kept != lost && self.pieces[*kept].level == self.pieces[*lost].level
        })?;
        let piece = &mut self.pieces[kept];
        let score = content.fruit(&piece.fruit).map_or(0, |fruit| fruit.score);
        if let Some(grown) = content.above(piece.level) {
            piece.fruit = grown.id.clone();
            piece.level = grown.level;
            piece.radius = content.radius(grown);
        }
        let merged = BoxEvent::Merged {
            survivor,
            level: piece.level,
            score,
        };
        self.pieces.remove(lost);
        Some(merged)
    }

    /// Each fruit's serial number and its motion. One that has sunk under `height` counts for the line from then on.
    pub(in crate::rules) fn motions_mut(
        &mut self,
        height: f32,
    ) -> impl Iterator<Item = (u32, &mut Motion)> {
        self.pieces.iter_mut().map(move |piece| {
            piece.is_falling &= piece.top() >= height;
            (piece.serial, &mut piece.motion)
        })
    }
}
