//! The past of a play, to go back through: every step, and copies of the state at some of them.

use std::collections::VecDeque;
use std::sync::Arc;

use crate::snapshot::{Snapshot, Step};
use crate::{Game, Start};

/// Past this many steps the oldest are forgotten. An hour has 216,000 ticks, and a mouse may add an aim to each.
const MAX_STEPS: usize = 1_000_000;
const MAX_MARKS: usize = 128;
/// How often the state is copied. Older copies are thinned out.
const STEPS_PER_MARK: usize = 120;
/// Without the copy that a reload made, the steps up to the next copy cannot be gone back to. So it is this much dearer to drop.
const WORTH_OF_RELOAD: usize = 64;

/// Where a play is in its timeline. Steps are inputs and ticks, counted from its start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    /// The earliest step that can be gone back to.
    pub first: usize,
    pub at: usize,
    /// The furthest that the play has come.
    pub last: usize,
    /// The ticks before `at`, and before `last`.
    pub ticks: [u64; 2],
    /// Likewise the inputs, without those that have set the play up.
    pub inputs: [u64; 2],
}

impl Position {
    pub fn is_rewound(self) -> bool {
        self.at < self.last
    }
}

/// The play after some step, with the content that it went on under.
#[derive(Clone)]
struct Mark<G: Game> {
    at: usize,
    moment: Snapshot<G>,
    content: Arc<G::Content>,
    /// From this step to the next mark, the play was on content that is no longer kept.
    gap_from: Option<usize>,
}

#[derive(Clone)]
pub(crate) struct Timeline<G: Game> {
    pub(crate) start: Start,
    pub(crate) saved: Option<G::Saved>,
    /// Those from the first mark on.
    steps: VecDeque<Step<G::Input>>,
    /// In order. There is always one.
    marks: VecDeque<Mark<G>>,
    /// Where the last seek came to, so that the next can go on from there.
    scout: Option<Mark<G>>,
    at: usize,
    /// So many of the first steps only set the play up. Before them it is another stage, battle or arena.
    set_up: usize,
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
            marks: [Mark {
                at: 0,
                moment: now.clone(),
                content: content.clone(),
                gap_from: None,
            }]
            .into(),
            scout: None,
            at: 0,
            set_up: 0,
            last_ticks: 0,
            content,
        }
    }

    fn first(&self) -> usize {
        self.marks[0].at
    }

    fn last(&self) -> usize {
        self.first() + self.steps.len()
    }

    pub(crate) fn position(&self, now: &Snapshot<G>) -> Position {
        let inputs = |steps: usize, ticks: u64| {
            (steps.saturating_sub(self.set_up) as u64).saturating_sub(ticks)
        };
        Position {
            first: self.first().max(self.set_up),
            at: self.at,
            last: self.last(),
            ticks: [now.ticks, self.last_ticks],
            inputs: [
                inputs(self.at, now.ticks),
                inputs(self.last(), self.last_ticks),
            ],
        }
    }

    pub(crate) fn end_set_up(&mut self) {
        self.set_up = self.at;
    }

    pub(crate) fn is_rewound(&self) -> bool {
        self.at < self.last()
    }

    /// The steps from the start of the play to here, unless the oldest are forgotten.
    pub(crate) fn steps_so_far(&self) -> Option<impl Iterator<Item = &Step<G::Input>>> {
        (self.first() == 0).then(|| self.steps.range(..self.at))
    }

    /// Adds a step that has just led to `now`.
    pub(crate) fn push(&mut self, step: Step<G::Input>, now: &Snapshot<G>) {
        self.steps.push_back(step);
        self.last_ticks = now.ticks;
        self.advance(now);
        if self.steps.len() >= MAX_STEPS && self.marks.len() > 1 {
            let forgotten = self.marks[1].at - self.first();
            self.steps.drain(..forgotten);
            self.marks.pop_front();
            self.scout = None;
        }
    }

    /// Takes the next step again on today's content, if the play is rewound. Returns whether it was a tick, and its events.
    pub(crate) fn redo(&mut self, now: &mut Snapshot<G>) -> Option<(bool, Vec<G::Event>)> {
        let step = self.steps.get(self.at - self.first())?.clone();
        if !Arc::ptr_eq(&self.mark_before(self.at).content, &self.content) {
            self.branch(now);
        }
        let events = now.take(&self.content, &step).unwrap_or_default();
        self.advance(now);
        Some((matches!(step, Step::Tick), events))
    }

    fn advance(&mut self, now: &Snapshot<G>) {
        self.at += 1;
        if self.is_mark_due(self.at) {
            self.mark(Mark {
                at: self.at,
                moment: now.clone(),
                content: self.content.clone(),
                gap_from: None,
            });
        }
    }

    /// The step that a seek to `target` ends at: the first from there on that can be shown as it happened.
    pub(crate) fn destination(&self, target: usize) -> usize {
        let target = target.clamp(self.first().max(self.set_up), self.last());
        let next = self.marks.partition_point(|mark| mark.at <= target);
        match (self.marks[next - 1].gap_from, self.marks.get(next)) {
            (Some(from), Some(next)) if target >= from => next.at,
            _ => target,
        }
    }

    /// Moves towards step `target`, playing at most `most_steps`. Returns the play there, fitted to today's content.
    pub(crate) fn seek(&mut self, target: usize, most_steps: usize) -> Snapshot<G> {
        let target = self.destination(target);
        let known = self.scout.take();
        let mark = self.mark_before(target);
        let mut scout = known
            .filter(|scout| scout.at > mark.at && scout.at <= target)
            .unwrap_or_else(|| mark.clone());
        for _ in 0..most_steps.min(target - scout.at) {
            // An input that the content no longer has does nothing.
            let _ = scout
                .moment
                .take(&scout.content, &self.steps[scout.at - self.first()]);
            scout.at += 1;
            if self.is_mark_due(scout.at) {
                self.mark(scout.clone());
            }
        }
        let mut now = scout.moment.clone();
        if !Arc::ptr_eq(&scout.content, &self.content) {
            now.state.reload(&scout.content, &self.content);
        }
        (self.at, self.scout) = (scout.at, Some(scout));
        now
    }

    /// From here on the steps are played on this content, which `now` has been fitted to.
    pub(crate) fn reload(&mut self, now: &mut Snapshot<G>, content: &G::Content) {
        self.content = Arc::new(G::Content::clone(content));
        self.branch(now);
    }

    /// Forgets the steps after this one.
    pub(crate) fn cut(&mut self, now: &mut Snapshot<G>) {
        self.steps.truncate(self.at - self.first());
        self.last_ticks = now.ticks;
        self.branch(now);
    }

    /// Forgets what the steps after this one led to.
    fn branch(&mut self, now: &mut Snapshot<G>) {
        // At the very start, what a game reads only as it begins counts too.
        if self.at == self.set_up
            && self.first() == 0
            && self.is_rewound()
            && let Ok(fresh) = Snapshot::<G>::start(&self.content, &self.start, self.saved.clone())
        {
            *now = fresh;
            self.steps
                .range(..self.at)
                .for_each(|step| drop(now.take(&self.content, step)));
        }
        self.marks.retain(|mark| mark.at < self.at);
        if let Some(last) = self.marks.back_mut() {
            last.gap_from = last.gap_from.filter(|from| *from < self.at);
        }
        self.scout = None;
        self.mark(Mark {
            at: self.at,
            moment: now.clone(),
            content: self.content.clone(),
            gap_from: None,
        });
    }

    fn mark_before(&self, at: usize) -> &Mark<G> {
        &self.marks[self.marks.partition_point(|mark| mark.at <= at) - 1]
    }

    fn is_mark_due(&self, at: usize) -> bool {
        self.marks
            .back()
            .is_some_and(|last| at >= last.at + STEPS_PER_MARK)
    }

    /// Adds a mark after all others, and drops the one that is missed least if there are too many.
    fn mark(&mut self, mark: Mark<G>) {
        self.marks.push_back(mark);
        if self.marks.len() > MAX_MARKS {
            let worth = |&index: &usize| {
                let [before, own, after] =
                    [index - 1, index, index + 1].map(|index| &self.marks[index]);
                let is_reload = !Arc::ptr_eq(&before.content, &own.content);
                (after.at - before.at) * if is_reload { WORTH_OF_RELOAD } else { 1 }
            };
            if let Some(index) = (1..MAX_MARKS).min_by_key(worth)
                && let Some(dropped) = self.marks.remove(index)
            {
                let before = &mut self.marks[index - 1];
                let is_reload = !Arc::ptr_eq(&before.content, &dropped.content);
                let gap_from = is_reload.then_some(dropped.at).or(dropped.gap_from);
                before.gap_from = before.gap_from.or(gap_from);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use playbench_core::{Finding, GameDefinition, Project};
    use serde_json::Value as Json;

    use super::*;
    use crate::{RuleError, TICKS_PER_SECOND};

    /// As large as a game's input that holds a list.
    #[derive(Clone)]
    struct Input([u64; 3]);

    impl std::fmt::Display for Input {
        fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            write!(formatter, "add {}", self.0[0])
        }
    }

    /// A game whose state depends on every input, and on their order.
    #[derive(Clone, serde::Serialize)]
    struct Sum(u64);

    impl Game for Sum {
        type Content = ();
        type Input = Input;
        type Event = ();
        type Saved = ();
        type Bot = ();
        const COMMANDS: &[&str] = &["add N"];

        fn definition() -> GameDefinition {
            GameDefinition {
                name: "sum",
                title: "Sum",
                collections: Vec::new(),
            }
        }

        fn load(_: &Project) -> Result<(), Vec<Finding>> {
            Ok(())
        }

        fn start((): &(), _: &Start, _: Option<()>) -> Result<Self, RuleError> {
            Ok(Self(0))
        }

        fn apply(&mut self, (): &(), input: &Input) -> Result<Vec<()>, RuleError> {
            self.0 = self.0.wrapping_mul(31).wrapping_add(input.0[0]);
            Ok(Vec::new())
        }

        fn tick(&mut self, (): &()) -> Vec<()> {
            self.0 = self.0.rotate_left(1);
            Vec::new()
        }

        fn has_ended(&self, (): &()) -> bool {
            false
        }

        fn outcome(&self, (): &()) -> Json {
            self.0.into()
        }

        fn saved(&self, (): &()) {}

        fn parse(_: &str, number: &str) -> Option<Input> {
            Some(Input([number.parse().ok()?, 0, 0]))
        }
    }

    #[test]
    fn hours_of_play_keep_a_bounded_number_of_steps_and_copies() {
        const HOUR: usize = 60 * 60 * TICKS_PER_SECOND as usize;
        let start = Start::default();
        let mut now = Snapshot::<Sum>::start(&(), &start, None).unwrap();
        let (mut timeline, mut hashes) = (Timeline::new(start, None, &now, &()), Vec::new());
        for tick in 0..4 * HOUR {
            let input = Input([tick as u64, 0, 0]);
            for step in [Step::Input(input), Step::Tick] {
                now.take(&(), &step).unwrap();
                timeline.push(step, &now);
            }
            hashes.extend((tick % 10_000 == 0).then(|| (timeline.at, now.state.hash())));
            assert!(timeline.steps.len() < MAX_STEPS && timeline.marks.len() <= MAX_MARKS);
            assert!(tick > HOUR || timeline.first() == 0, "a whole hour is kept");
        }
        assert!(timeline.first() > 0 && timeline.steps_so_far().is_none());
        assert!(timeline.steps.capacity() * size_of::<Step<Input>>() < 64 << 20);
        let gaps = timeline
            .marks
            .iter()
            .zip(timeline.marks.iter().skip(1))
            .map(|(a, b)| b.at - a.at);
        assert!(
            gaps.max().unwrap() < 4 * MAX_STEPS / MAX_MARKS,
            "no step is far from a copy"
        );
        hashes.retain(|(step, _)| *step >= timeline.first());
        assert!(hashes.len() > 40);
        for (step, hash) in hashes {
            assert_eq!(timeline.seek(step, usize::MAX).state.hash(), hash);
        }
    }
}
