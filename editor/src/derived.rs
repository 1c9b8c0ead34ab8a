//! What views work out from the project, kept until what it came from has changed.

use playbench_core::Project;

use crate::job::Job;

/// Work on up to this many records is quick enough to be done within a frame.
pub(crate) const FEW_RECORDS: usize = 1000;

/// What is worked out from a version of the project, until there is another.
pub(crate) struct Derived<T>(Option<(Project, T)>);

impl<T> Default for Derived<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T> Derived<T> {
    pub(crate) fn get(&mut self, project: &Project, work_out: impl FnOnce() -> T) -> &T {
        self.0.take_if(|(known, _)| !known.is_same(project));
        &self
            .0
            .get_or_insert_with(|| (project.clone(), work_out()))
            .1
    }
}

/// A version of the project, equal only to itself.
#[derive(Clone)]
pub(crate) struct Version(pub(crate) Project);

impl PartialEq for Version {
    fn eq(&self, other: &Self) -> bool {
        self.0.is_same(&other.0)
    }
}

/// Like [`Derived`], for work that is done on another thread if the project is large.
pub(crate) struct Reckoning<Key, T> {
    /// What the latest work was started on.
    key: Option<Key>,
    job: Option<Job<T>>,
    result: Option<T>,
    /// Whether `result` is for what was last asked.
    is_current: bool,
}

impl<Key, T> Default for Reckoning<Key, T> {
    fn default() -> Self {
        Self {
            key: None,
            job: None,
            result: None,
            is_current: false,
        }
    }
}

impl<Key: Clone + PartialEq + Send + 'static, T: Send + 'static> Reckoning<Key, T> {
    /// Has `work` done on `key`, unless it has been. One piece of work runs at a time. Returns whether there is a new result.
    pub(crate) fn follow(
        &mut self,
        context: &egui::Context,
        project: &Project,
        key: Key,
        work: impl FnOnce(&Project, Key) -> T + Send + 'static,
    ) -> bool {
        let mut new = Job::finish(&mut self.job);
        if self.job.is_none() && self.key.as_ref() != Some(&key) {
            self.key = Some(key.clone());
            if project.record_count() <= FEW_RECORDS {
                new = Some(work(project, key.clone()));
            } else {
                let (project, key) = (project.clone(), key.clone());
                self.job = Some(Job::start(context, move || work(&project, key)));
            }
        }
        self.is_current = self.job.is_none() && self.key == Some(key);
        new.map(|new| self.result = Some(new)).is_some()
    }

    /// The last result that there was, which may be out of date.
    pub(crate) fn latest(&self) -> Option<&T> {
        self.result.as_ref()
    }

    /// The result for what was last asked, once it is there.
    pub(crate) fn current(&self) -> Option<&T> {
        self.latest().filter(|_| self.is_current)
    }
}
