//! A turn-based external game in the play panel. Each edit replays the actions so far, and searches the level again.

mod view;

use std::sync::Arc;

use egui::Context;
use playbench_core::Address;
use playbench_core::project::ExternalGame;
use playbench_lab::external::Content;
use playbench_lab::turns::{Action, Proof, Turn, TurnBased, prove};
use playbench_lab::{Lab, LabError};

use crate::cache::{ChangeTracker, ProjectVersion};
use crate::context::EditorContext;
use crate::job::Job;

/// How many positions are searched after an edit.
const MAX_STATES: usize = 100_000;

/// One level on one version of the content, and the play of it so far.
#[derive(Clone)]
struct Line {
    content: Arc<Content>,
    level: Address,
    seed: u32,
    /// The first position, and that after each action.
    turns: Vec<Arc<Turn>>,
}

/// There is no line in a game that has no level.
type Answer = Result<Option<Line>, LabError>;

pub(super) struct ExternalPlay {
    pub(super) game: String,
    /// It is there while the game's entry in the manifest is approved and unchanged.
    lab: Option<(ExternalGame, Lab)>,
    /// The last record that was opened, until it is known whether that is a level.
    wanted: Option<Address>,
    seed: u32,
    /// All that was done. After an edit, the game may no longer offer some of it.
    actions: Vec<Action>,
    /// After how many of them the play is shown.
    position: usize,
    line: Option<Line>,
    error: Option<LabError>,
    asking: Option<Job<Answer>>,
    /// What `line` is, or is about to be, a play of.
    loaded: ChangeTracker<(ProjectVersion, u32)>,
    needs_replay: bool,
    proving: Option<Job<Result<Proof, LabError>>>,
    proof: Option<Arc<Proof>>,
    proved: ChangeTracker<(ProjectVersion, Address, u32)>,
}

impl ExternalPlay {
    pub(super) fn new(game: &str) -> Self {
        Self {
            game: game.to_owned(),
            lab: None,
            wanted: None,
            seed: 1,
            actions: Vec::new(),
            position: 0,
            line: None,
            error: None,
            asking: None,
            loaded: ChangeTracker::default(),
            needs_replay: false,
            proving: None,
            proof: None,
            proved: ChangeTracker::default(),
        }
    }

    /// Plays this record from its start if it is another level, or with `is_fresh` any level.
    pub(super) fn choose(&mut self, record: &Address, is_fresh: bool) {
        let is_left_alone = self.line.as_ref().is_some_and(|line| {
            line.content.turns() != Some(record.collection()) || line.level == *record && !is_fresh
        });
        if !is_left_alone {
            self.wanted = Some(record.clone());
            self.follow(Vec::new());
        }
    }

    /// Replaces the actions, and goes back to before the first.
    fn follow(&mut self, actions: Vec<Action>) {
        (self.actions, self.position) = (actions, 0);
        (self.needs_replay, self.asking) = (true, None);
    }

    /// Ends the game's processes. New ones go on with the same play.
    fn restart(&mut self) {
        *self = Self {
            wanted: self
                .wanted
                .take()
                .or(self.line.take().map(|line| line.level)),
            seed: self.seed,
            actions: std::mem::take(&mut self.actions),
            position: self.position,
            ..Self::new(&self.game)
        };
    }

    /// The level that is played, with its verdict on the content as it is now.
    pub(super) fn verdict(&self) -> Option<(Address, Option<Arc<Proof>>)> {
        let line = self.line.as_ref().filter(|_| self.error.is_none())?;
        Some((line.level.clone(), self.proof.clone()))
    }

    pub(super) fn poll(&mut self, ctx: &Context, context: &EditorContext) {
        let project = context.project();
        let Some(game) = project.external_game(&self.game) else {
            self.proof = None;
            self.proved = ChangeTracker::default();
            return;
        };
        if self.lab.as_ref().is_some_and(|(own, _)| own != game) {
            self.restart();
        }
        if self.lab.is_none() {
            self.lab = context.lab(&self.game).map(|lab| (game.clone(), lab));
        }
        let Some((_, lab)) = self.lab.clone() else {
            return;
        };
        match Job::finish(&mut self.asking) {
            Some(Ok(line)) => {
                self.position = self
                    .position
                    .min(line.as_ref().map_or(0, |own| own.turns.len() - 1));
                (self.line, self.error, self.wanted) = (line, None, None);
            }
            Some(Err(error)) => self.error = Some(error),
            None => {}
        }
        self.needs_replay |= self
            .loaded
            .has_changed((ProjectVersion::from(&project), self.seed));
        if self.asking.is_none() && std::mem::take(&mut self.needs_replay) {
            let (last, wanted) = (self.line.clone(), self.wanted.clone());
            let (project, seed, actions) = (project.clone(), self.seed, self.actions.clone());
            self.asking = Some(Job::start_stoppable(ctx, move |should_stop| {
                let content = match &last {
                    Some(last) if last.content.project().is_same(&project) => last.content.clone(),
                    _ => Arc::new(lab.turn_based(&project, should_stop)?),
                };
                let levels = content.levels();
                let choices = wanted.into_iter().chain(last.map(|last| last.level));
                let mut choices = choices.chain(levels.first().cloned());
                let Some(level) = choices.find(|own| levels.contains(own)) else {
                    return Ok(None);
                };
                let turns = content.play(&level, seed, should_stop).replay(&actions)?;
                Ok(Some(Line {
                    turns: turns.into_iter().map(Arc::new).collect(),
                    content,
                    level,
                    seed,
                }))
            }));
        }
        self.poll_proof(ctx, context);
    }

    fn poll_proof(&mut self, ctx: &Context, context: &EditorContext) {
        let project = context.workspace.project();
        let is_current =
            |line: &Line| line.content.project().is_same(project) && line.seed == self.seed;
        let Some(line) = self.line.clone().filter(is_current) else {
            (self.proof, self.proving, self.proved) = Default::default();
            return;
        };
        if self
            .proved
            .has_changed((project.into(), line.level.clone(), line.seed))
        {
            self.proof = None;
            self.proving = Some(Job::start_stoppable(ctx, move |should_stop| {
                let mut play = line.content.play(&line.level, line.seed, should_stop);
                Ok(prove(&mut play, MAX_STATES)?)
            }));
        }
        match Job::finish(&mut self.proving) {
            Some(Ok(proof)) => self.proof = Some(Arc::new(proof)),
            Some(Err(error)) => self.error = Some(error),
            None => {}
        }
    }

    /// Takes an action in the position that is shown. What came after that is discarded.
    fn act(&mut self, ctx: &Context, mut line: Line, action: Action) {
        line.turns.truncate(self.position + 1);
        self.actions.truncate(self.position);
        self.actions.push(action.clone());
        self.position += 1;
        self.asking = Some(Job::start_stoppable(ctx, move |should_stop| {
            let last = &line.turns[line.turns.len() - 1];
            let next =
                (line.content.play(&line.level, line.seed, should_stop)).after(last, &action)?;
            line.turns.push(Arc::new(next));
            Ok(Some(line))
        }));
    }
}
