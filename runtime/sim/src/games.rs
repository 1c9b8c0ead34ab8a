//! The games of one program, and the one checker: their play findings, joined to the load findings.

use std::sync::Arc;

use playbench_core::codes::LOAD_CODES;
use playbench_core::{Code, Finding, GameDefinition, Project};

use crate::playtest::{PeopleReport, Playtester, Shard, ShardError};
use crate::{
    GameError, Memo, Recording, ReplayError, Replayed, Rules, entity_checks, playtest,
    replay_tests, waivers,
};

/// The rules of every game that a program has. Clones share them.
#[derive(Clone, Default)]
pub struct Games(Arc<[Rules]>);

impl FromIterator<Rules> for Games {
    fn from_iter<I: IntoIterator<Item = Rules>>(rules: I) -> Self {
        Self(rules.into_iter().collect())
    }
}

impl Games {
    /// What a project is opened with.
    pub fn definitions(&self) -> Vec<GameDefinition> {
        self.0.iter().map(|rules| (rules.definition)()).collect()
    }

    /// Their names, in order.
    pub fn names(&self) -> Vec<&'static str> {
        Vec::from_iter(self.definitions().iter().map(|game| game.name))
    }

    /// Whether the game of this name has a playtest.
    pub fn has_playtest(&self, name: &str) -> bool {
        self.get(name).is_some_and(|rules| rules.playtest.is_some())
    }

    /// Every kind of finding. Games may share one.
    pub fn codes(&self) -> impl Iterator<Item = Code> {
        LOAD_CODES
            .iter()
            .chain(self.0.iter().flat_map(|rules| rules.codes))
            .chain(entity_checks::CODES)
            .chain(replay_tests::CODES)
            .chain(playtest::CODES)
            .chain(waivers::CODES)
            .chain(playbench_formulas::CODES)
            .copied()
    }

    /// Every finding on a project, load findings and play findings together, in their fixed order.
    pub fn check(&self, project: &Project, memo: &Memo) -> Vec<Finding> {
        with_load_findings(project, &self.play_findings(project, memo))
    }

    /// The slow half of [`Self::check`].
    pub fn play_findings(&self, project: &Project, memo: &Memo) -> Vec<Finding> {
        let mut findings = memo.evaluation(project).findings();
        for rules in project.games().filter_map(|game| self.get(game.name)) {
            findings.extend(rules.check(project, memo));
        }
        findings.extend(entity_checks::check(project));
        findings.extend(playtest::check_external(project));
        findings.extend(replay_tests::check(project, memo, |game| {
            self.in_project(project, game)
        }));
        findings.extend(waivers::check(project, &Vec::from_iter(self.codes())));
        findings
    }

    /// Plays a recording to its end, on the project's content.
    pub fn replay(
        &self,
        project: &Project,
        recording: &Recording,
    ) -> Result<Replayed, ReplayError> {
        let rules = self.in_project(project, &recording.game)?;
        (rules.replayer)(project)?.replay(recording)
    }

    /// Fails unless the game of this name can be played on the project's content.
    pub fn require_playable(&self, project: &Project, game: &str) -> Result<(), GameError> {
        (self.in_project(project, game)?.replayer)(project).map(drop)
    }

    /// Loads the content of the game of this name, for a playtest. Each run's seed is derived from `seed`.
    pub fn playtester(
        &self,
        project: &Project,
        game: &str,
        seed: u64,
    ) -> Result<Playtester, GameError> {
        let rules = self.in_project(project, game)?;
        let definition = (rules.definition)();
        let playtest = rules
            .playtest
            .ok_or(GameError::NoPlaytest(definition.name))?;
        Playtester::built_in(
            &definition,
            playtest,
            project,
            (rules.content_hash)(project),
            seed,
        )
    }

    /// Measures people's recordings of the game of this name as a playtest measures the bots.
    pub fn report_people(
        &self,
        project: &Project,
        game: &str,
        recordings: &[&Recording],
        should_stop: &dyn Fn() -> bool,
    ) -> Result<PeopleReport, GameError> {
        let rules = self.in_project(project, game)?;
        let playtest = rules
            .playtest
            .ok_or(GameError::NoPlaytest((rules.definition)().name))?;
        (playtest.report_people)(project, recordings, should_stop)
    }

    /// Reads the text of a shard's file.
    pub fn read_shard(&self, text: &str) -> Result<Shard, ShardError> {
        Shard::from_text(text, |game| {
            let rules = self.get(game)?;
            Some(((rules.definition)().title, rules.playtest?))
        })
    }

    fn get(&self, name: &str) -> Option<&Rules> {
        self.0
            .iter()
            .find(|rules| (rules.definition)().name == name)
    }

    /// The game of this name, if the project lists it.
    fn in_project(&self, project: &Project, name: &str) -> Result<&Rules, GameError> {
        if let Some(rules) = self.get(name)
            && project.games().any(|game| game.name == name)
        {
            return Ok(rules);
        }
        match project.findings().iter().find(|finding| finding.is_error()) {
            Some(error) if !project.has_valid_manifest() => {
                Err(GameError::Manifest(Box::new(error.clone())))
            }
            _ => Err(GameError::NotListed(name.to_owned())),
        }
    }
}

/// The quick half of [`Games::check`].
pub fn with_load_findings(project: &Project, play_findings: &[Finding]) -> Vec<Finding> {
    let mut findings = [project.findings(), play_findings].concat();
    Finding::sort(&mut findings);
    findings
}
