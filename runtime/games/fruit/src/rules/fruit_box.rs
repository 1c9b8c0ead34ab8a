//! One player's box, which knows of no other: its fruit, what comes next, its score and its line.

use playbench_sim::{Random, ticks_of};
use serde::Serialize;

use super::Content;
use super::pile::{Piece, Pile};
use super::world::Motion;
use crate::schema::Fruit;

/// The stream of a game's seed that its fruit is drawn from.
const FRUIT_STREAM: u64 = 0;

/// Something that has happened in one box. It names fruit by serial number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BoxEvent {
    Dropped {
        serial: u32,
        x: f32,
    },
    Landed(u32),
    /// One has begun to be drawn into the other.
    Touched {
        survivor: u32,
        absorbed: u32,
    },
    /// The survivor has grown to `level`.
    Merged {
        survivor: u32,
        level: u8,
        score: u32,
    },
    ReachedLine,
    Out,
}

/// One player's box.
#[derive(Clone, Serialize)]
pub struct FruitBox {
    pub pile: Pile,
    pub score: u64,
    /// The highest level that a merge has made.
    pub highest: u8,
    pub is_out: bool,
    /// How many fruits have been dropped.
    pub drops: u32,
    /// The ids of the fruit that is dropped next, and of the one after it.
    coming: [String; 2],
    /// The ticks until the next fruit appears.
    waiting_ticks: u32,
    /// The ticks since it appeared.
    pub held_ticks: u32,
    /// The ticks for which fruit has touched the line without a break.
    pub(super) line_ticks: u32,
    random: Random,
}

impl FruitBox {
    pub(super) fn new(content: &Content, seed: u64) -> Self {
        let first = &content.chain[0];
        Self {
            pile: Pile::new(content),
            score: 0,
            highest: first.level,
            is_out: false,
            drops: 0,
            coming: [first.id.clone(), first.id.clone()],
            waiting_ticks: 0,
            held_ticks: 0,
            line_ticks: 0,
            random: Random::new(seed, FRUIT_STREAM),
        }
    }

    /// The fruit that is dropped next, and the one after it.
    pub fn coming<'a>(&self, content: &'a Content) -> [&'a Fruit; 2] {
        self.coming
            .each_ref()
            .map(|id| content.fruit(id).unwrap_or(&content.chain[0]))
    }

    /// Whether there is a fruit to drop.
    pub fn is_ready(&self) -> bool {
        !self.is_out && self.waiting_ticks == 0
    }

    /// Whether a tick would change nothing that can be seen.
    pub fn is_at_rest(&self) -> bool {
        self.is_out || self.waiting_ticks == 0 && self.line_ticks == 0 && self.pile.is_at_rest()
    }

    fn reaches(&self, height: f32) -> bool {
        let reaches = |piece: &Piece| piece.counts() && piece.top() >= height;
        self.pile.pieces().iter().any(reaches)
    }

    /// Whether fruit is so near the line that it warns.
    pub fn is_warned(&self, content: &Content) -> bool {
        self.reaches(content.line_height() - content.settings.warning_distance as f32)
    }

    /// While fruit touches the line, the ticks until that ends the game.
    pub fn ticks_left(&self, content: &Content) -> Option<u32> {
        (self.line_ticks > 0)
            .then(|| ticks_of(content.settings.line_seconds).saturating_sub(self.line_ticks))
    }

    /// Lets the next fruit go from just over the line, if it has appeared.
    pub(super) fn drop_at(&mut self, content: &Content, x: f32) -> Option<BoxEvent> {
        if !self.is_ready() {
            return None;
        }
        let [fruit, _] = self.coming(content);
        let radius = content.radius(fruit);
        let x = content.between_walls(x, radius);
        // A ball that lands dead on top of another would balance there for good.
        let is_dead_on = self.pile.pieces().iter().any(|piece| piece.motion.x == x);
        let x = if is_dead_on {
            content.between_walls(x - (0.04 * radius).copysign(x), radius)
        } else {
            x
        };
        let serial = self
            .pile
            .add(content, fruit, [x, content.line_height() + radius], true)?;
        // Every draw takes one number, so that two boxes with one seed stay in step.
        let choices = content.droppable(self.highest);
        let drawn = &choices[self.random.below(choices.len()).unwrap_or(0)];
        self.coming.swap(0, 1);
        self.coming[1].clone_from(&drawn.id);
        self.drops += 1;
        self.waiting_ticks = ticks_of(content.settings.drop_seconds);
        self.held_ticks = 0;
        Some(BoxEvent::Dropped { serial, x })
    }

    pub(super) fn set_next(&mut self, fruit: &Fruit) {
        self.coming[0].clone_from(&fruit.id);
    }

    /// Puts a fruit as near to a place as the box allows. It is refused in the middle of another,
    /// because a heap on one spot would cost the square of its size.
    pub(super) fn put(&mut self, content: &Content, fruit: &Fruit, [x, y]: [f32; 2]) {
        let radius = content.radius(fruit);
        let x = content.between_walls(x, radius);
        let y = y.clamp(radius, content.line_height() + radius);
        let is_in_the_way = |piece: &Piece| {
            let across = piece.motion.x - x;
            let up = piece.motion.y - y;
            (across * across + up * up).sqrt() < piece.radius.max(radius)
        };
        if !self.is_out && !self.pile.pieces().iter().any(is_in_the_way) {
            self.pile.add(content, fruit, [x, y], false);
        }
    }

    pub(super) fn set_coming(&mut self, fruits: [&Fruit; 2]) {
        self.coming = fruits.map(|fruit| fruit.id.clone());
    }

    /// Shows the next fruit as dropped on another machine. Returns where it is, unless it cannot be.
    pub(super) fn drop_remote(&mut self, content: &Content, serial: u32, x: f32) -> Option<Motion> {
        let [fruit, _] = self.coming(content);
        let radius = content.radius(fruit);
        self.waiting_ticks = ticks_of(content.settings.drop_seconds);
        self.held_ticks = 0;
        self.pile.add_remote(
            content,
            serial,
            fruit,
            [
                content.between_walls(x, radius),
                content.line_height() + radius,
            ],
        )
    }

    /// Lets a tick pass for the fruit that waits to be dropped.
    pub(super) fn pass_time(&mut self) {
        self.held_ticks = self.held_ticks.saturating_add(self.is_ready().into());
        self.waiting_ticks = self.waiting_ticks.saturating_sub(1);
    }

    pub(super) fn tick(&mut self, content: &Content) -> Vec<BoxEvent> {
        let mut box_events = Vec::new();
        if self.is_out {
            return box_events;
        }
        self.pass_time();
        self.pile.tick(content, &mut box_events);
        self.count_merges(&box_events);
        self.line_ticks = if self.reaches(content.line_height()) {
            self.line_ticks + 1
        } else {
            0
        };
        if self.line_ticks == 1 {
            box_events.push(BoxEvent::ReachedLine);
        }
        if self.ticks_left(content) == Some(0) {
            box_events.extend(self.end_play(content));
        }
        box_events
    }

    /// Ends the play in this box. The merges that are under way still score.
    pub(super) fn end_play(&mut self, content: &Content) -> Vec<BoxEvent> {
        let mut box_events = Vec::new();
        if !self.is_out {
            self.is_out = true;
            self.pile.finish_merges(content, &mut box_events, |_| true);
            self.count_merges(&box_events);
            box_events.push(BoxEvent::Out);
        }
        box_events
    }

    fn count_merges(&mut self, box_events: &[BoxEvent]) {
        for box_event in box_events {
            if let BoxEvent::Merged { level, score, .. } = *box_event {
                self.score = self.score.saturating_add(score.into());
                self.highest = self.highest.max(level);
            }
        }
    }

    /// Returns how many fruits went because their kind is gone.
    pub(super) fn reload(&mut self, content: &Content) -> usize {
        self.coming = self.coming(content).map(|fruit| fruit.id.clone());
        self.waiting_ticks = self
            .waiting_ticks
            .min(ticks_of(content.settings.drop_seconds));
        self.pile.reload(content)
    }
}
