//! Keeps unsaved work in a file outside the project, from which it is offered back after a crash.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::JoinHandle;
use std::time::{Duration, Instant, SystemTime};

use playbench_core::tooling::{UnsavedWork, write_atomically};

/// Edits that come within this time of each other are written together.
const GATHERING: Duration = Duration::from_millis(400);

/// A journal's file. Its editor holds a lock beside it, which the system lets go of when that editor dies.
pub(crate) struct Claim {
    pub(crate) file: PathBuf,
    _lock: File,
}

impl Claim {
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

/// The journal of an editor that is no longer running.
pub(crate) struct Orphan {
    pub(crate) claim: Claim,
    pub(crate) work: io::Result<UnsavedWork>,
    pub(crate) age: Option<Duration>,
}

/// The journals in `folder` that no editor holds, the oldest first.
pub(crate) fn orphans(folder: &Path) -> Vec<Orphan> {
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
    let orphan = |claim: Claim| Orphan {
        work: fs::read(&claim.file).and_then(|bytes| UnsavedWork::from_bytes(&bytes)),
        age: fs::metadata(&claim.file)
            .and_then(|file| file.modified())
            .ok()
            .and_then(|time| time.elapsed().ok()),
        claim,
    };
    files
        .into_iter()
        .filter_map(|file| Claim::of(file).ok())
        .map(orphan)
        .collect()
}

/// Work to write, and a journal that is no longer needed once it is written.
type Entry = (UnsavedWork, Option<Claim>);

/// Writes on a thread of its own. Dropping it waits for the last write, and leaves the file.
pub(crate) struct Journal {
    writer: Option<(Sender<Entry>, JoinHandle<()>)>,
    pub(crate) failures: Receiver<String>,
}

impl Journal {
    pub(crate) fn start(context: &egui::Context, folder: &Path) -> Self {
        let started = SystemTime::UNIX_EPOCH
            .elapsed()
            .unwrap_or_default()
            .as_nanos();
        let file = folder.join(format!("{started}-{}.json", std::process::id()));
        let ((sender, entries), (complain, failures), context) =
            (mpsc::channel(), mpsc::channel(), context.clone());
        let thread = std::thread::spawn(move || {
            keep(&file, &entries, |error| {
                let complaint = format!(
                    "Unsaved work would not outlast a crash: {} cannot be written: {error}",
                    file.display()
                );
                complain
                    .send(complaint)
                    .into_iter()
                    .for_each(|()| context.request_repaint());
            });
        });
        Self {
            writer: Some((sender, thread)),
            failures,
        }
    }

    /// Has `work` kept in place of all that came before. With none, the journal is removed.
    pub(crate) fn note(&self, work: UnsavedWork, replaced: Option<Claim>) {
        if let Some((sender, _)) = &self.writer {
            // The writer stops only when this is dropped.
            let _ = sender.send((work, replaced));
        }
    }
}

impl Drop for Journal {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.writer.take() {
            drop(sender);
            let _ = thread.join();
        }
    }
}

fn keep(file: &Path, entries: &Receiver<Entry>, complain: impl Fn(io::Error)) {
    let (mut own, mut replaced, mut is_failing) = (None::<Claim>, Vec::new(), false);
    while let Ok((mut work, claim)) = entries.recv() {
        replaced.extend(claim);
        let deadline = Instant::now() + GATHERING;
        while let Ok((newer, claim)) =
            entries.recv_timeout(deadline.saturating_duration_since(Instant::now()))
        {
            work = newer;
            replaced.extend(claim);
        }
        let mut write = || {
            if work.is_empty() {
                own.take().into_iter().for_each(Claim::remove);
                return Ok(());
            }
            if own.is_none() {
                own = Some(Claim::of(file.to_owned())?);
            }
            write_atomically(file, &work.to_bytes()?)
        };
        let result = write();
        let was_failing = std::mem::replace(&mut is_failing, result.is_err());
        match result {
            Ok(()) => replaced.drain(..).for_each(Claim::remove),
            Err(error) if !was_failing => complain(error),
            Err(_) => {}
        }
    }
}
