//! Caches of what views compute from the project, and the one way to ask whether it has changed.

use playbench_core::Project;

use crate::job::Job;

/// Work on up to this many records is quick enough to be done within a frame.
pub(crate) const MAX_RECORDS_PER_FRAME: usize = 1000;

/// A cache key that changes with any edit of the project. It is made from a `&Project`.
#[derive(Clone)]
pub struct ProjectVersion(Project);

impl From<&Project> for ProjectVersion {
    fn from(project: &Project) -> Self {
        Self(project.clone())
    }
}

impl PartialEq for ProjectVersion {
    fn eq(&self, other: &Self) -> bool {
        self.0.is_same(&other.0)
    }
}

/// A cache key that changes with which records a collection has, and not with their values.
pub(crate) struct CollectionVersion {
    project: Project,
    name: String,
}

impl CollectionVersion {
    pub(crate) fn of(project: &Project, name: &str) -> Self {
        Self {
            project: project.clone(),
            name: name.to_owned(),
        }
    }
}

impl PartialEq for CollectionVersion {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name && self.project.has_same_records(&other.project, &self.name)
    }
}

/// A value that is computed again only when its key changes. By default the key is the project.
pub struct Cache<T, Key = ProjectVersion>(Option<(Key, T)>);

impl<T, Key> Default for Cache<T, Key> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T, Key: PartialEq> Cache<T, Key> {
    /// The value for `key`. `compute` is called only if the last call had another key.
    pub fn get(&mut self, key: impl Into<Key>, compute: impl FnOnce() -> T) -> &T {
        let key = key.into();
        let value = match self.0.take().filter(|(known, _)| *known == key) {
            Some((_, value)) => value,
            None => compute(),
        };
        &self.0.insert((key, value)).1
    }
}

/// A [`Cache`] with no value, for a view that only needs to know when its key changes.
pub type ChangeTracker<Key = ProjectVersion> = Cache<(), Key>;

impl<Key: PartialEq> ChangeTracker<Key> {
    /// Whether the last call had another key. The first call returns true.
    pub fn has_changed(&mut self, key: impl Into<Key>) -> bool {
        let mut has_changed = false;
        self.get(key, || has_changed = true);
        has_changed
    }
}

/// Like [`Cache`], for work that is done on another thread if the project is large.
pub(crate) struct BackgroundCache<Key, T> {
    /// What the latest work was started on.
    key: Option<Key>,
    job: Option<Job<T>>,
    result: Option<T>,
    /// Whether `result` is for what was last asked.
    is_current: bool,
}

impl<Key, T> Default for BackgroundCache<Key, T> {
    fn default() -> Self {
        Self {
            key: None,
            job: None,
            result: None,
            is_current: false,
        }
    }
}

impl<Key: Clone + PartialEq + Send + 'static, T: Send + 'static> BackgroundCache<Key, T> {
    /// Runs `work` on `key`, unless it has been run. One piece of work runs at a time. Returns whether there is a new result.
    pub(crate) fn update(
        &mut self,
        ctx: &egui::Context,
        project: &Project,
        key: Key,
        work: impl FnOnce(&Project, Key) -> T + Send + 'static,
    ) -> bool {
        let mut new = Job::finish(&mut self.job);
        if self.job.is_none() && self.key.as_ref() != Some(&key) {
            self.key = Some(key.clone());
            if project.record_count() <= MAX_RECORDS_PER_FRAME {
                new = Some(work(project, key.clone()));
            } else {
                let project = project.clone();
                let key = key.clone();
                self.job = Some(Job::start(ctx, move || work(&project, key)));
            }
        }
        self.is_current = self.job.is_none() && self.key == Some(key);
        let is_new = new.is_some();
        if let Some(old) = new.and_then(|new| self.result.replace(new))
            && project.record_count() > MAX_RECORDS_PER_FRAME
        {
            // Freeing it may take longer than a frame.
            std::thread::spawn(move || drop(old));
        }
        is_new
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
