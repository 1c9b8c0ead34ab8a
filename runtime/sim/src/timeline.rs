//! The past of a play, to go back through: every step, and checkpoints of the state at some of them.

use std::collections::VecDeque;
use std::sync::Arc;

use crate::snapshot::{PlayStep, Snapshot};
use crate::{Game, Start};

/// Past this many steps the oldest are forgotten. An hour has 216,000 ticks, and a mouse may add an aim to each.
const MAX_STEPS: usize = 1_000_000;
const MAX_CHECKPOINTS: usize = 128;
/// How often a checkpoint is made. Older ones are thinned out.
const STEPS_PER_CHECKPOINT: usize = 120;
/// Without the checkpoint of a reload, the steps up to the next one cannot be gone back to. So dropping it costs this many times more.
const RELOAD_COST_FACTOR: usize = 64;

/// Where a play is in its timeline. Steps are inputs and ticks, counted from its start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    /// The earliest step that can be gone back to.
    pub first: usize,
    /// The current step.
    pub at: usize,
    /// The furthest that the play has come.
    pub last: usize,
    /// The ticks before `at`, and before `last`.
    pub ticks: [u64; 2],
    /// Likewise the inputs, without those that have set the play up.
    pub inputs: [u64; 2],
    /// Whether there is more than set-up to go back through.
    pub has_past: bool,
}

impl Position {
    /// Whether there are steps after the current one.
    pub fn is_rewound(self) -> bool {
        self.at < self.last
    }
}

/// The play after some step, with the content that it went on under.
#[derive(Clone)]
struct Checkpoint<G: Game> {
    at: usize,
    snapshot: Snapshot<G>,
    content: Arc<G::Content>,
    /// From this step to the next checkpoint, the play was on content that is no longer kept.
    gap_from: Option<usize>,
}

#[derive(Clone)]
pub(crate) struct Timeline<G: Game> {
    pub(crate) start: Start,
    pub(crate) saved: Option<G::Saved>,
    /// Those from the first checkpoint on.
    steps: VecDeque<PlayStep<G::Input>>,
    /// In order. There is always one.
    checkpoints: VecDeque<Checkpoint<G>>,
    /// Where the last seek came to, so that the next can go on from there.
    cursor: Option<Checkpoint<G>>,
    at: usize,
    /// So many of the first steps only set the play up. Before them it is another stage, battle or arena.
    setup_steps: usize,
    /// Whether turns have been played after them, which ends set-up as a tick does.
    has_turns: bool,
    last_ticks: u64,
    content: Arc<G::Content>,
}

impl<G: Game> Timeline<G> {
    pub(crate) fn new(
        start: Start,
        saved: Option<G::Saved>,
        now: &Snapshot<G>,
        content: &G::Content,
    ) -> Self {
        let content = Arc::new(content.clone());
        Self {
            start,
            saved,
            steps: VecDeque::new(),
            checkpoints: [Checkpoint {
                at: 0,
                snapshot: now.clone(),
                content: content.clone(),
                gap_from: None,
            }]
            .into(),
            cursor: None,
            at: 0,
            setup_steps: 0,
            has_turns: false,
            last_ticks: 0,
            content,
        }
    }

    fn first(&self) -> usize {
        self.checkpoints[0].at
    }

    fn last(&self) -> usize {
        self.first() + self.steps.len()
    }

    pub(crate) fn position(&self, now: &Snapshot<G>) -> Position {
        let inputs = |steps: usize, ticks: u64| {
            (steps.saturating_sub(self.setup_steps) as u64).saturating_sub(ticks)
        };
        Position {
            first: self.first().max(self.setup_steps),
            at: self.at,
            last: self.last(),
            ticks: [now.ticks, self.last_ticks],
            inputs: [
                inputs(self.at, now.ticks),
                inputs(self.last(), self.last_ticks),
            ],
            has_past: self.has_past(),
        }
    }

    fn has_past(&self) -> bool {
        self.last_ticks > 0 || self.has_turns
    }

    pub(crate) fn end_set_up(&mut self) {
        if !self.has_past() && !self.is_rewound() {
            self.setup_steps = self.at;
        }
    }

    pub(crate) fn begin_play(&mut self) {
        self.has_turns = G::IS_TURN_BASED && self.last() > self.setup_steps;
    }

    pub(crate) fn is_rewound(&self) -> bool {
        self.at < self.last()
    }

    /// The steps from the start of the play to here, unless the oldest are forgotten.
    pub(crate) fn steps_so_far(&self) -> Option<impl Iterator<Item = &PlayStep<G::Input>>> {
        (self.first() == 0).then(|| self.steps.range(..self.at))
    }

    /// Adds a step that has just led to `now`.
    pub(crate) fn push(&mut self, step: PlayStep<G::Input>, now: &Snapshot<G>) {
        self.steps.push_back(step);
        self.last_ticks = now.ticks;
        self.advance(now);
        if self.steps.len() >= MAX_STEPS && self.checkpoints.len() > 1 {
            let forgotten = self.checkpoints[1].at - self.first();
            self.steps.drain(..forgotten);
            self.checkpoints.pop_front();
            self.cursor = None;
        }
    }

    /// Takes the next step again on today's content, if the play is rewound. Returns whether it was a tick, and its events.
    pub(crate) fn redo(&mut self, now: &mut Snapshot<G>) -> Option<(bool, Vec<G::Event>)> {
        let step = self.steps.get(self.at - self.first())?.clone();
        if !Arc::ptr_eq(&self.checkpoint_before(self.at).content, &self.content) {
            self.branch(now);
        }
        let events = now.step(&self.content, &step).unwrap_or_default();
        self.advance(now);
        Some((matches!(step, PlayStep::Tick), events))
    }

    fn advance(&mut self, now: &Snapshot<G>) {
        self.at += 1;
        if self.is_checkpoint_due(self.at) {
            self.add_checkpoint(Checkpoint {
                at: self.at,
                snapshot: now.clone(),
                content: self.content.clone(),
                gap_from: None,
            });
        }
    }

    /// The step that a seek to `target` ends at: the first from there on that can be shown as it happened.
    pub(crate) fn destination(&self, target: usize) -> usize {
        let target = target.clamp(self.first().max(self.setup_steps), self.last());
        let next = self
            .checkpoints
            .partition_point(|checkpoint| checkpoint.at <= target);
        match (
            self.checkpoints[next - 1].gap_from,
            self.checkpoints.get(next),
        ) {
            (Some(from), Some(next)) if target >= from => next.at,
            _ => target,
        }
    }

    /// Moves towards step `target`, playing at most `max_steps`. Returns the play there, fitted to today's content.
    pub(crate) fn seek(&mut self, target: usize, max_steps: usize) -> Snapshot<G> {
        let target = self.destination(target);
        let known = self.cursor.take();
        let checkpoint = self.checkpoint_before(target);
        let mut cursor = known
            .filter(|cursor| cursor.at > checkpoint.at && cursor.at <= target)
            .unwrap_or_else(|| checkpoint.clone());
        for _ in 0..max_steps.min(target - cursor.at) {
            // An input that the content no longer has does nothing.
            let _ = cursor
                .snapshot
                .step(&cursor.content, &self.steps[cursor.at - self.first()]);
            cursor.at += 1;
            if self.is_checkpoint_due(cursor.at) {
                self.add_checkpoint(cursor.clone());
            }
        }
        let mut now = cursor.snapshot.clone();
        if !Arc::ptr_eq(&cursor.content, &self.content) {
            now.state.reload(&cursor.content, &self.content);
        }
        self.at = cursor.at;
        self.cursor = Some(cursor);
        now
    }

    /// From here on the steps are played on this content, which `now` has been fitted to.
    pub(crate) fn reload(&mut self, now: &mut Snapshot<G>, content: &G::Content) {
        self.content = Arc::new(G::Content::clone(content));
        self.branch(now);
    }

    /// Forgets the steps after this one.
    pub(crate) fn truncate(&mut self, now: &mut Snapshot<G>) {
        self.steps.truncate(self.at - self.first());
        self.has_turns &= self.at > self.setup_steps;
        self.last_ticks = now.ticks;
        self.branch(now);
    }

    /// Forgets what the steps after this one led to.
    fn branch(&mut self, now: &mut Snapshot<G>) {
        // At the very start, what a game reads only as it begins counts too.
        if self.at == self.setup_steps
            && self.first() == 0
            && self.is_rewound()
            && let Ok(fresh) = Snapshot::<G>::start(&self.content, &self.start, self.saved.clone())
        {
            *now = fresh;
            for step in self.steps.range(..self.at) {
                let _ = now.step(&self.content, step);
            }
        }
        self.checkpoints
            .retain(|checkpoint| checkpoint.at < self.at);
        if let Some(last) = self.checkpoints.back_mut() {
            last.gap_from = last.gap_from.filter(|from| *from < self.at);
        }
        self.cursor = None;
        self.add_checkpoint(Checkpoint {
            at: self.at,
            snapshot: now.clone(),
            content: self.content.clone(),
            gap_from: None,
        });
    }

    fn checkpoint_before(&self, at: usize) -> &Checkpoint<G> {
        &self.checkpoints[self
            .checkpoints
            .partition_point(|checkpoint| checkpoint.at <= at)
            - 1]
    }

    fn is_checkpoint_due(&self, at: usize) -> bool {
        self.checkpoints
            .back()
            .is_some_and(|last| at >= last.at + STEPS_PER_CHECKPOINT)
    }

    /// Adds a checkpoint after all others, and drops the one that is missed least if there are too many.
    fn add_checkpoint(&mut self, checkpoint: Checkpoint<G>) {
        self.checkpoints.push_back(checkpoint);
        if self.checkpoints.len() > MAX_CHECKPOINTS {
            let drop_cost = |&index: &usize| {
                let [before, own, after] =
                    [index - 1, index, index + 1].map(|index| &self.checkpoints[index]);
                let is_reload = !Arc::ptr_eq(&before.content, &own.content);
                (after.at - before.at) * if is_reload { RELOAD_COST_FACTOR } else { 1 }
            };
            if let Some(index) = (1..MAX_CHECKPOINTS).min_by_key(drop_cost)
                && let Some(dropped) = self.checkpoints.remove(index)
            {
                let before = &mut self.checkpoints[index - 1];
                let is_reload = !Arc::ptr_eq(&before.content, &dropped.content);
                let gap_from = is_reload.then_some(dropped.at).or(dropped.gap_from);
                before.gap_from = before.gap_from.or(gap_from);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::TICKS_PER_SECOND;
    use crate::testing::{Addend, Sum};

    #[test]
    fn hours_of_play_keep_a_bounded_number_of_steps_and_copies() {
        const HOUR: usize = 60 * 60 * TICKS_PER_SECOND as usize;
        let start = Start::default();
        let mut now = Snapshot::<Sum>::start(&(), &start, None).unwrap();
        let mut timeline = Timeline::new(start, None, &now, &());
        let mut hashes = Vec::new();
        for tick in 0..4 * HOUR {
            let input = Addend([tick as u64, 0, 0]);
            for step in [PlayStep::Input(input), PlayStep::Tick] {
                now.step(&(), &step).unwrap();
                timeline.push(step, &now);
            }
            if tick % 10_000 == 0 {
                hashes.push((timeline.at, now.state.hash()));
            }
            assert!(
                timeline.steps.len() < MAX_STEPS && timeline.checkpoints.len() <= MAX_CHECKPOINTS
            );
            assert!(tick > HOUR || timeline.first() == 0, "a whole hour is kept");
        }
        assert!(timeline.first() > 0 && timeline.steps_so_far().is_none());
        assert!(timeline.steps.capacity() * size_of::<PlayStep<Addend>>() < 64 << 20);
        let gaps = timeline
            .checkpoints
            .iter()
            .zip(timeline.checkpoints.iter().skip(1))
            .map(|(a, b)| b.at - a.at);
        assert!(
            gaps.max().unwrap() < 4 * MAX_STEPS / MAX_CHECKPOINTS,
            "no step is far from a copy"
        );
        hashes.retain(|(step, _)| *step >= timeline.first());
        assert!(hashes.len() > 40);
        for (step, hash) in hashes {
            assert_eq!(timeline.seek(step, usize::MAX).state.hash(), hash);
        }
    }
}
