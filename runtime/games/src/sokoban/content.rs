//! The game's records, loaded and put in order.

use playbench_core::{Finding, Project, RecordType, suggestion};
use playbench_schemas::Identified;
use playbench_schemas::sokoban::{Furniture, Settings, Stage};

#[derive(Clone, Debug)]
pub struct Content {
    /// The finished stages in the order of play, then the drafts. There is at least one.
    pub stages: Vec<Stage>,
    pub furniture: Vec<Furniture>,
    pub settings: Settings,
}

impl Content {
    pub(super) fn load(project: &Project) -> Result<Self, Vec<Finding>> {
        match (
            project.load_some::<Stage>(),
            project.load::<Furniture>(),
            project.load::<Settings>(),
        ) {
            (Ok(stages), Ok(furniture), Ok(settings)) => Ok(Self::new(stages, furniture, settings)),
            (stages, furniture, settings) => Err(crate::errors_of([
                stages.err(),
                furniture.err(),
                settings.err(),
            ])),
        }
    }

    pub(super) fn new(
        mut stages: Vec<Stage>,
        furniture: Vec<Furniture>,
        settings: Vec<Settings>,
    ) -> Self {
        let rank = |stage: &Stage| (stage.draft.0, stage.order.unwrap_or(u32::MAX));
        stages.sort_by(|a, b| {
            rank(a)
                .cmp(&rank(b))
                .then_with(|| alphanumeric_sort::compare_str(&a.id, &b.id))
        });
        Self {
            stages,
            furniture,
            settings: settings.into_iter().next().unwrap_or_default(),
        }
    }

    pub fn stage(&self, id: &str) -> Result<&Stage, String> {
        find(&self.stages, id)
    }

    pub fn item(&self, id: &str) -> Result<&Furniture, String> {
        find(&self.furniture, id)
    }

    /// The stages that players come to, in order.
    pub fn progression(&self) -> &[Stage] {
        &self.stages[..self.stages.partition_point(|stage| !stage.draft.0)]
    }

    /// The stage that players come to after the one with this id.
    pub fn stage_after(&self, id: &str) -> Option<&Stage> {
        self.progression()
            .iter()
            .skip_while(|stage| stage.id != id)
            .nth(1)
    }

    /// What the shop sells.
    pub fn shop(&self) -> impl Iterator<Item = &Furniture> {
        self.furniture.iter().filter(|item| !item.draft.0)
    }

    pub fn reward(&self, stage: &Stage) -> u32 {
        stage.reward.unwrap_or(self.settings.reward)
    }

    /// The stars, from 1 to 3, that a clear in this many pushes earns.
    pub fn stars(&self, stage: &Stage, pushes: u32) -> u8 {
        let is_within = |percent: u32| {
            stage
                .par
                .is_none_or(|par| u64::from(pushes) * 100 <= u64::from(par) * u64::from(percent))
        };
        1 + u8::from(is_within(self.settings.two_stars_percent)) + u8::from(is_within(100))
    }
}

fn find<'a, T: Identified + RecordType>(records: &'a [T], id: &str) -> Result<&'a T, String> {
    T::find(records, id).ok_or_else(|| {
        format!(
            "there is no `{id}` in `{}`: {}",
            T::COLLECTION,
            suggestion(id, records.iter().map(T::id))
        )
    })
}
