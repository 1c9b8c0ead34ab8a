//! Keeps unsaved work in a file outside the project, from which it is offered back after a crash.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant, SystemTime};

use playbench_authoring::UnsavedWork;
use playbench_core::save::write_atomically;

use crate::job::Job;

/// Edits that come within this time of each other are written together.
const DEBOUNCE: Duration = Duration::from_millis(400);

/// An autosave's file. Its editor holds a lock beside it, which the system releases when that editor dies.
pub(crate) struct AutosaveFile {
    pub(crate) file: PathBuf,
    _lock: File,
}

impl AutosaveFile {
    fn of(file: PathBuf) -> io::Result<Self> {
        file.parent().map_or(Ok(()), fs::create_dir_all)?;
        let lock = File::options()
            .create(true)
            .append(true)
            .read(true)
            .open(file.with_extension("lock"))?;
        lock.try_lock()?;
        Ok(Self { file, _lock: lock })
    }

    pub(crate) fn remove(self) {
        // One that stays is only offered once more.
        let _ = fs::remove_file(&self.file)
            .and_then(|()| fs::remove_file(self.file.with_extension("lock")));
    }
}

/// The autosave of an editor that is no longer running.
pub(crate) struct OrphanedAutosave {
    pub(crate) autosave: AutosaveFile,
    pub(crate) work: io::Result<UnsavedWork>,
    pub(crate) age: Option<Duration>,
}

/// The autosaves in `folder` that no editor holds, the oldest first.
pub(crate) fn orphans(folder: &Path) -> Vec<OrphanedAutosave> {
    let mut files: Vec<PathBuf> = fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
        .collect();
    files.retain(|file| {
        file.extension()
            .is_some_and(|extension| extension == "json")
    });
    files.sort();
    let orphan = |autosave: AutosaveFile| OrphanedAutosave {
        work: fs::read(&autosave.file).and_then(|bytes| UnsavedWork::from_bytes(&bytes)),
        age: fs::metadata(&autosave.file)
            .and_then(|file| file.modified())
            .ok()
            .and_then(|time| time.elapsed().ok()),
        autosave,
    };
    files
        .into_iter()
        .filter_map(|file| AutosaveFile::of(file).ok())
        .map(orphan)
        .collect()
}

/// Work to write, and an autosave that is no longer needed once it is written.
type AutosaveMessage = (UnsavedWork, Option<AutosaveFile>);

/// Writes on a thread of its own. Dropping it waits for the last write, and leaves the file.
pub(crate) struct Autosaver {
    writer: Option<(Sender<AutosaveMessage>, Job<()>)>,
    pub(crate) errors: Receiver<String>,
}

impl Autosaver {
    pub(crate) fn start(ctx: &egui::Context, folder: &Path) -> Self {
        let started = SystemTime::UNIX_EPOCH
            .elapsed()
            .unwrap_or_default()
            .as_nanos();
        let file = folder.join(format!("{started}-{}.json", std::process::id()));
        let (sender, entries) = mpsc::channel();
        let (report, errors) = mpsc::channel();
        let egui = ctx.clone();
        let job = Job::start(ctx, move || {
            write_loop(&file, &entries, |error| {
                let message = format!(
                    "Unsaved work would not outlast a crash: {} cannot be written: {error}",
                    file.display()
                );
                if report.send(message).is_ok() {
                    egui.request_repaint();
                }
            });
        });
        Self {
            writer: Some((sender, job)),
            errors,
        }
    }

    /// Stores `work` in place of all that came before. With none, the autosave is removed.
    pub(crate) fn store(&self, work: UnsavedWork, replaced: Option<AutosaveFile>) {
        if let Some((sender, _)) = &self.writer {
            // The writer stops only when this is dropped.
            let _ = sender.send((work, replaced));
        }
    }
}

impl Drop for Autosaver {
    fn drop(&mut self) {
        if let Some((sender, job)) = self.writer.take() {
            drop(sender);
            let _ = job.wait();
        }
    }
}

fn write_loop(file: &Path, entries: &Receiver<AutosaveMessage>, report: impl Fn(io::Error)) {
    let mut current = None::<AutosaveFile>;
    let mut replaced = Vec::new();
    let mut is_failing = false;
    while let Ok((mut work, autosave)) = entries.recv() {
        replaced.extend(autosave);
        let deadline = Instant::now() + DEBOUNCE;
        while let Ok((newer, autosave)) =
            entries.recv_timeout(deadline.saturating_duration_since(Instant::now()))
        {
            work = newer;
            replaced.extend(autosave);
        }
        let mut write = || {
            if work.is_empty() {
                if let Some(autosave) = current.take() {
                    autosave.remove();
                }
                return Ok(());
            }
            if current.is_none() {
                current = Some(AutosaveFile::of(file.to_owned())?);
            }
            write_atomically(file, &work.to_bytes()?)
        };
        let result = write();
        let was_failing = std::mem::replace(&mut is_failing, result.is_err());
        match result {
            Ok(()) => {
                for autosave in replaced.drain(..) {
                    autosave.remove();
                }
            }
            Err(error) if !was_failing => report(error),
            Err(_) => {}
        }
    }
}
