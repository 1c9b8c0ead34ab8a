//! What a game implements to have a playtest.

use playbench_core::{Address, Project};

use super::{Metric, MetricSet, PeopleReport, PersonPlay, PlaytestError, Run, people};
use crate::{Game, GameError, Recording};

/// How a game is playtested: what is measured, of which records, and what the bots play to measure it.
pub trait Playtest: Game {
    /// What is measured.
    type Metrics: MetricSet;
    /// The collection of its settings, whose targets hold for every record that states none.
    const SETTINGS: &'static str;

    /// The records that are measured, those of each collection in the order of play.
    fn subjects(content: &Self::Content) -> Vec<Address>;

    /// Plays each experiment that `run` wants once.
    fn experiment(content: &Self::Content, run: &mut Run<'_>) -> Result<(), PlaytestError>;

    /// Notes those of the metrics that a person's play shows too.
    fn observe(_: &Self::Content, _: &mut PersonPlay<'_, Self>) {}
}

/// The rules of a game on one version of its content, in this program or in another. It is all that a playtest plays.
pub trait Experiments: Send + Sync {
    /// The records that are measured, those of each collection in the order of play.
    fn subjects(&self) -> Vec<Address>;

    /// Plays each experiment that `run` wants once.
    fn play(&self, run: &mut Run<'_>) -> Result<(), PlaytestError>;
}

struct BuiltIn<G: Playtest>(G::Content);

impl<G: Playtest> Experiments for BuiltIn<G> {
    fn subjects(&self) -> Vec<Address> {
        G::subjects(&self.0)
    }

    fn play(&self, run: &mut Run<'_>) -> Result<(), PlaytestError> {
        G::experiment(&self.0, run)
    }
}

type ReportPeople =
    fn(&Project, &[&Recording], &dyn Fn() -> bool) -> Result<PeopleReport, GameError>;

/// A [`Playtest`], with its types erased.
#[derive(Clone, Copy)]
pub(crate) struct PlaytestRules {
    pub(super) metrics: &'static [Metric],
    pub(super) settings: &'static str,
    /// Loads the content.
    pub(super) load: fn(&Project) -> Result<Box<dyn Experiments>, GameError>,
    pub(crate) report_people: ReportPeople,
}

impl PlaytestRules {
    pub(crate) fn of<G: Playtest>() -> Self {
        Self {
            metrics: G::Metrics::ALL,
            settings: G::SETTINGS,
            report_people: people::report::<G>,
            load: |project| {
                let content = G::load(project).map_err(GameError::Content)?;
                Ok(Box::new(BuiltIn::<G>(content)))
            },
        }
    }
}
