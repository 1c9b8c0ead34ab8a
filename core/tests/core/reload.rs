//! Every way of saving. The waits are only bounds on a failure; no test is about speed.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::thread::sleep;
use std::time::Duration;

use playbench_authoring::Workspace;
use playbench_core::watch::Watcher;
use playbench_core::{Project, ProjectWatcher, Watching};
use tempfile::TempDir;

use crate::fixture::*;

const PATIENCE: Duration = Duration::from_secs(20);
const PAUSE: Duration = Duration::from_millis(60);

/// A watched project, and every version of it that is published.
struct Watched {
    folder: TempDir,
    versions: Receiver<Project>,
    _watcher: Watcher,
}

impl Watched {
    /// `prepare` may move things about, and returns the path by which the project is opened.
    fn start(watching: Watching, prepare: impl FnOnce(&Path) -> PathBuf) -> Self {
        let folder = tempfile::tempdir().unwrap();
        write_project(&folder.path().join("game"));
        let project = Project::open(&prepare(folder.path()), Vec::new()).unwrap();
        let (sender, versions) = mpsc::channel();
        let first = project.clone();
        let watcher = Watcher::start(&project, watching, move |files, _| {
            drop(sender.send(first.with_files(files.clone())));
        });
        watcher.sync();
        // The watcher reads everything once more as it starts, which would hide a lack of events.
        sleep(3 * PAUSE);
        Self {
            folder,
            versions,
            _watcher: watcher,
        }
    }

    fn plain() -> Self {
        Self::start(Watching::Events, |folder| folder.join("game"))
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn items(&self) -> PathBuf {
        self.path("game/items/all.ron")
    }

    fn next(&self) -> Project {
        self.versions.recv_timeout(PATIENCE).expect("a reload")
    }

    /// Asserts that the very next version is whole and has this price.
    fn expect(&self, price: u32) {
        let project = self.next();
        assert_eq!(
            (
                report(&project).as_str(),
                get(&project, "items/sword.price")
            ),
            ("", price.into())
        );
    }

    /// Asserts that one save gave one reload, and that the watcher still hears the save after it.
    fn expect_only(&self, price: u32) {
        self.expect(price);
        sleep(PAUSE);
        fs::write(self.items(), priced(777)).unwrap();
        self.expect(777);
    }
}

fn priced(price: u32) -> String {
    ITEMS.replace("0x10", &price.to_string())
}

#[test]
fn in_place() {
    let watched = Watched::plain();
    fs::write(watched.items(), priced(20)).unwrap();
    watched.expect_only(20);
}

#[test]
fn rename_over() {
    let watched = Watched::plain();
    fs::write(watched.path("game/items/sed1a2b"), priced(20)).unwrap();
    fs::rename(watched.path("game/items/sed1a2b"), watched.items()).unwrap();
    watched.expect_only(20);
}

#[test]
fn delete_then_create() {
    let watched = Watched::plain();
    fs::rename(watched.items(), watched.path("game/items/all.ron~")).unwrap();
    sleep(PAUSE);
    fs::write(watched.items(), priced(20)).unwrap();
    watched.expect(20);
    fs::remove_file(watched.items()).unwrap();
    sleep(PAUSE);
    fs::write(watched.items(), priced(21)).unwrap();
    watched.expect_only(21);
}

#[test]
fn two_writes_of_one_length_and_time() {
    let watched = Watched::plain();
    let time = fs::metadata(watched.items()).unwrap().modified().unwrap();
    for price in [20, 21] {
        let mut file = File::create(watched.items()).unwrap();
        file.write_all(priced(price).as_bytes())
            .and_then(|()| file.set_modified(time))
            .unwrap();
    }
    while get(&watched.next(), "items/sword.price") != 21 {}
}

#[test]
fn a_write_that_pauses_halfway() {
    for watching in [Watching::Events, Watching::Polling] {
        let watched = Watched::start(watching, |folder| folder.join("game"));
        let (text, mut file) = (priced(20), File::create(watched.items()).unwrap());
        file.write_all(&text.as_bytes()[..100]).unwrap();
        sleep(3 * PAUSE);
        file.write_all(&text.as_bytes()[100..]).unwrap();
        drop(file);
        watched.expect_only(20);
    }
}

#[test]
fn a_grid_that_pauses_at_the_end_of_a_row() {
    let watched = Watched::start(Watching::Polling, |folder| folder.join("game"));
    let mut file = File::create(watched.path("game/rooms/hall.csv")).unwrap();
    file.write_all(b"0,0,0\n0,5,1\n").unwrap();
    sleep(4 * PAUSE);
    file.write_all(b"0,0,1\n").unwrap();
    assert_eq!(
        text(&watched.next(), "rooms/hall.csv"),
        "0,0,0\n0,5,1\n0,0,1\n"
    );
}

/// Windows does not rename a folder while one inside it is watched.
#[cfg(not(windows))]
#[test]
fn a_folder_above_the_root_replaced() {
    let watched = Watched::start(Watching::Events, |folder| {
        write_project(&folder.join("up/game"));
        folder.join("up/game")
    });
    write_project(&watched.path("next/game"));
    fs::write(watched.path("next/game/items/all.ron"), priced(20)).unwrap();
    fs::rename(watched.path("up"), watched.path("old"))
        .and_then(|()| fs::rename(watched.path("next"), watched.path("up")))
        .unwrap();
    watched.expect(20);
    sleep(3 * PAUSE);
    fs::write(watched.path("up/game/items/all.ron"), priced(21)).unwrap();
    watched.expect(21);
}

#[test]
fn a_folder_removed_and_restored() {
    let watched = Watched::plain();
    fs::remove_dir_all(watched.path("game/items")).unwrap();
    sleep(PAUSE);
    fs::create_dir(watched.path("game/items")).unwrap();
    fs::write(watched.items(), priced(20)).unwrap();
    watched.expect_only(20);
}

#[test]
fn the_root_removed_and_restored() {
    let watched = Watched::plain();
    write_project(&watched.path("next"));
    fs::write(watched.path("next/items/all.ron"), priced(20)).unwrap();
    fs::remove_dir_all(watched.path("game")).unwrap();
    sleep(PAUSE);
    fs::rename(watched.path("next"), watched.path("game")).unwrap();
    watched.expect_only(20);
}

#[test]
fn a_project_reached_through_dots() {
    let watched = Watched::start(Watching::Events, |folder| folder.join("game/items/.."));
    fs::write(watched.items(), priced(20)).unwrap();
    watched.expect_only(20);
}

#[cfg(unix)]
#[test]
fn a_project_reached_through_a_link() {
    let watched = Watched::start(Watching::Events, |folder| {
        std::os::unix::fs::symlink("game", folder.join("link")).unwrap();
        folder.join("link")
    });
    fs::write(watched.items(), priced(20)).unwrap();
    watched.expect_only(20);
}

#[cfg(unix)]
#[test]
fn the_target_of_a_linked_file_or_folder() {
    for (link, target, file) in [
        ("game/items/all.ron", "far/all.ron", "far/all.ron"),
        ("game/items", "far/items", "far/items/all.ron"),
    ] {
        let watched = Watched::start(Watching::Events, |folder| {
            fs::create_dir(folder.join("far")).unwrap();
            fs::rename(folder.join(link), folder.join(target)).unwrap();
            std::os::unix::fs::symlink(folder.join(target), folder.join(link)).unwrap();
            folder.join("game")
        });
        fs::write(watched.path("far/new"), priced(20)).unwrap();
        fs::rename(watched.path("far/new"), watched.path(file)).unwrap();
        watched.expect_only(20);
    }
}

#[test]
fn reading_touching_and_temporary_files_give_no_reload() {
    let watched = Watched::plain();
    fs::write(watched.items(), fs::read(watched.items()).unwrap()).unwrap();
    for litter in [
        "all.ron~",
        ".all.ron.swp",
        "~$all.ron",
        ".~lock.all.ron#",
        ".#all.ron",
    ] {
        fs::write(watched.path("game/items").join(litter), "(").unwrap();
    }
    sleep(PAUSE);
    fs::write(watched.items(), priced(20)).unwrap();
    watched.expect_only(20);
}

#[test]
fn our_own_save_of_several_files_is_one_reload() {
    let watched = Watched::plain();
    let mut workspace = Workspace::open(&watched.path("game"), Vec::new()).unwrap();
    workspace
        .edit("Price", |edit| edit.set_ron(&at("items/sword.price"), "20"))
        .unwrap();
    workspace
        .edit("Room", |edit| edit.duplicate(&at("rooms/hall"), "attic"))
        .unwrap();
    workspace.save().unwrap();
    let project = watched.next();
    assert_eq!(
        (
            get(&project, "items/sword.price"),
            project.records("rooms").count()
        ),
        (20.into(), 2)
    );
}

#[test]
fn a_broken_or_deleted_file_does_arrive() {
    let watched = Watched::plain();
    fs::write(watched.items(), "[").unwrap();
    assert_eq!(watched.next().findings()[0].code, "syntax");
    fs::remove_file(watched.items()).unwrap();
    assert_eq!(watched.next().records("items").count(), 0);
}

#[test]
fn live_publishes_the_last_write_and_says_what_changed() {
    let (folder, workspace) = workspace();
    let live = ProjectWatcher::start(workspace.project(), Watching::Events, || ());
    assert!(live.sync().is_none());
    for price in 20..=30 {
        fs::write(folder.path().join("items/all.ron"), priced(price)).unwrap();
    }
    let changes = live
        .sync()
        .unwrap()
        .changes_since(workspace.project(), "items");
    assert_eq!(
        changes.iter().map(ToString::to_string).collect::<Vec<_>>(),
        ["sword.price 16 → 30"]
    );
    assert!(live.poll().is_none());
}
