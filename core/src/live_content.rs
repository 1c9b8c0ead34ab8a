//! A game's typed content, which follows its files and outlasts their errors.

use std::fmt;
use std::path::Path;

use crate::finding::Finding;
use crate::project::{OpenError, Project};
use crate::watch::{ProjectWatcher, Watching};

/// Why content cannot be loaded. Its message has a line for each error, with the file and the place.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// The folder cannot be opened as a project.
    #[error(transparent)]
    Open(#[from] OpenError),
    /// The content has these errors.
    #[error("{}", .0.iter().map(Finding::to_string).collect::<Vec<_>>().join("\n"))]
    Content(Vec<Finding>),
}

impl From<Vec<Finding>> for LoadError {
    fn from(findings: Vec<Finding>) -> Self {
        Self::Content(findings)
    }
}

type LoadFn<T> = dyn Fn(&Project) -> Result<T, Vec<Finding>> + Send + Sync;

/// The last good content of a project, as the game's own type `T`.
///
/// Files are watched, parsed and checked on another thread, until this is dropped. The content
/// changes only in [`poll`](Self::poll) and [`sync`](Self::sync), and then as a whole.
///
/// ```no_run
/// # use playbench_core::{LiveContent, RecordType};
/// # #[derive(serde::Deserialize, schemars::JsonSchema)] struct Potion { id: String }
/// # #[derive(serde::Deserialize, schemars::JsonSchema)] struct Shop { id: String }
/// # impl RecordType for Potion { const COLLECTION: &str = "potions"; }
/// # impl RecordType for Shop { const COLLECTION: &str = "shops"; }
/// struct Content {
///     potions: Vec<Potion>,
///     shops: Vec<Shop>,
/// }
///
/// let content = LiveContent::open("content", |project| {
///     Ok(Content { potions: project.load()?, shops: project.load()? })
/// })?;
/// println!("{} shops", content.get().shops.len());
/// # Ok::<(), playbench_core::LoadError>(())
/// ```
pub struct LiveContent<T> {
    content: T,
    /// The project that `content` was loaded from.
    project: Project,
    load: Box<LoadFn<T>>,
    live: ProjectWatcher,
}

impl<T> LiveContent<T> {
    /// Opens the project in the folder `root`. `load` makes the content, now and after each save.
    pub fn open(
        root: impl AsRef<Path>,
        load: impl Fn(&Project) -> Result<T, Vec<Finding>> + Send + Sync + 'static,
    ) -> Result<Self, LoadError> {
        Self::open_with(root, Watching::default(), load)
    }

    /// Like [`open`](Self::open), with a choice of how saves are noticed.
    pub fn open_with(
        root: impl AsRef<Path>,
        watching: Watching,
        load: impl Fn(&Project) -> Result<T, Vec<Finding>> + Send + Sync + 'static,
    ) -> Result<Self, LoadError> {
        let project = Project::read(root)?;
        Ok(Self {
            content: load(&project)?,
            live: ProjectWatcher::start(&project, watching, || ()),
            load: Box::new(load),
            project,
        })
    }

    /// The content.
    pub fn get(&self) -> &T {
        &self.content
    }

    /// The project that the content was loaded from, for its assets, languages and warnings.
    pub fn project(&self) -> &Project {
        &self.project
    }

    /// Loads what was saved since the last call, and returns whether anything was. It never
    /// waits for the disk, so call it between any two frames.
    ///
    /// A save that does not load gives its error once, and the content stays as it was.
    pub fn poll(&mut self) -> Result<bool, LoadError> {
        self.reload(self.live.poll())
    }

    /// Like [`poll`](Self::poll), but reads all the files first, so that it misses no save.
    pub fn sync(&mut self) -> Result<bool, LoadError> {
        self.reload(self.live.sync())
    }

    fn reload(&mut self, saved: Option<Project>) -> Result<bool, LoadError> {
        let Some(project) = saved else {
            return Ok(false);
        };
        self.content = (self.load)(&project)?;
        self.project = project;
        Ok(true)
    }
}

impl<T: fmt::Debug> fmt::Debug for LiveContent<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("LiveContent")
            .field("content", &self.content)
            .finish_non_exhaustive()
    }
}
