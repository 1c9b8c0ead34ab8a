use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};

use tempfile::TempDir;

use super::*;

const STEPS: [SaveStep; 8] = [
    SaveStep::Stage(0),
    SaveStep::Stage(1),
    SaveStep::Stage(2),
    SaveStep::Journal,
    SaveStep::Commit(0),
    SaveStep::Commit(1),
    SaveStep::Commit(2),
    SaveStep::Finish,
];
const OLD: [&str; 2] = ["a.ron: (x: 1, y: 1)", "b.ron: (x: 2, y: 2)"];
const NEW: [&str; 2] = ["a.ron: (x: 10, y: 1)", "c.ron: (x: 3)"];

fn save(root: &Path, writes: &[Write]) -> Result<(), SaveError> {
    super::save(root, &Lock::acquire(root)?, writes.to_vec())
}

/// A folder, and writes that change one file in it, delete one and create one.
fn three_writes() -> (TempDir, Vec<Write>) {
    let folder = tempfile::tempdir().unwrap();
    let write = |name, old: Option<&str>, new: Option<&str>| {
        if let Some(old) = old {
            fs::write(folder.path().join(name), old).unwrap();
        }
        Write {
            path: ProjectPath::new(name).unwrap(),
            old: old.map(Into::into),
            new: new.map(Into::into),
        }
    };
    let writes = vec![
        write("a.ron", Some("(x: 1, y: 1)"), Some("(x: 10, y: 1)")),
        write("b.ron", Some("(x: 2, y: 2)"), None),
        write("c.ron", None, Some("(x: 3)")),
    ];
    (folder, writes)
}

/// Every file, hidden ones too, as `name: text`.
fn listing(folder: &TempDir) -> Vec<String> {
    let entries = fs::read_dir(folder.path())
        .unwrap()
        .map(Result::unwrap)
        .filter(|entry| entry.file_name() != ".playbench-lock");
    let mut files: Vec<_> = entries
        .map(|entry| {
            format!(
                "{}: {}",
                entry.file_name().display(),
                fs::read_to_string(entry.path()).unwrap()
            )
        })
        .collect();
    files.sort();
    files
}

fn crash_at(step: SaveStep, folder: &TempDir, writes: &[Write]) {
    let mut crash = |now| {
        if now == step {
            std::panic::resume_unwind(Box::new(()))
        } else {
            Ok(())
        }
    };
    assert!(
        catch_unwind(AssertUnwindSafe(|| save_in_steps(
            folder.path(),
            writes.to_vec(),
            &mut crash
        )))
        .is_err()
    );
}

#[test]
fn a_save_leaves_only_the_new_files() {
    let (folder, writes) = three_writes();
    save(folder.path(), &writes).unwrap();
    assert_eq!(listing(&folder), NEW);
}

#[test]
fn a_failure_at_any_step_leaves_the_old_files_and_says_why() {
    for step in &STEPS[..7] {
        let (folder, writes) = three_writes();
        let mut fail = |now| {
            if now == *step {
                Err(io::ErrorKind::StorageFull.into())
            } else {
                Ok(())
            }
        };
        let error = save_in_steps(folder.path(), writes, &mut fail).unwrap_err();
        assert!(
            error
                .to_string()
                .contains("cannot be written: no storage space"),
            "{error}"
        );
        assert_eq!(listing(&folder), OLD, "{step:?}");
    }
}

#[test]
fn after_a_crash_at_any_step_the_project_is_wholly_old_or_wholly_new() {
    for (index, step) in STEPS.into_iter().enumerate() {
        let (folder, writes) = three_writes();
        crash_at(step, &folder, &writes);
        // A watcher may read the folder before anything recovers.
        crate::project::Folder::read(folder.path());
        let report = recover(folder.path()).unwrap();
        let (files, outcome) = match index {
            0..4 => (OLD, None),
            4 => (OLD, Some("undone")),
            _ => (NEW, Some("completed")),
        };
        assert_eq!(listing(&folder), files, "{step:?}");
        let words = "a save of `a.ron`, `b.ron` and `c.ron` was cut off, and is now";
        assert_eq!(report, outcome.map(|outcome| format!("{words} {outcome}")));
    }
}

#[test]
fn a_save_whose_files_were_put_back_after_a_crash_is_not_made_again() {
    for step in &STEPS[4..] {
        let (folder, writes) = three_writes();
        crash_at(*step, &folder, &writes);
        // Like `git reset --hard`, this leaves the new file and the hidden ones.
        for write in &writes[..2] {
            let (place, old) = (write.path.under(folder.path()), write.old.as_ref().unwrap());
            if fs::read(&place).ok().as_deref() != Some(old.bytes()) {
                fs::write(place, old.bytes()).unwrap();
            }
        }
        let report = recover(folder.path()).unwrap().unwrap();
        assert_eq!(listing(&folder), OLD, "{step:?}");
        assert!(report.contains("is now undone"), "{report}");
    }
}

#[test]
fn a_journal_of_version_0_1_is_completed_unless_a_file_is_newer() {
    for (age, expected) in [(0, NEW), (60, OLD)] {
        let (folder, writes) = three_writes();
        let journal = journal::path().under(folder.path());
        fs::write(&journal, stored::to_bytes(&writes, None).unwrap()).unwrap();
        let began = std::time::SystemTime::now() - std::time::Duration::from_secs(age);
        let file = fs::File::options().write(true).open(journal).unwrap();
        file.set_modified(began).unwrap();
        recover(folder.path()).unwrap();
        assert_eq!(listing(&folder), expected);
    }
}

#[test]
fn undoing_spares_a_file_that_was_given_the_same_bytes_later_and_one_deleted_later() {
    let (folder, writes) = three_writes();
    crash_at(SaveStep::Commit(1), &folder, &writes);
    let later = std::time::SystemTime::now() + std::time::Duration::from_secs(60);
    let file = fs::File::options()
        .write(true)
        .open(folder.path().join("a.ron"));
    file.unwrap().set_modified(later).unwrap();
    fs::remove_file(folder.path().join("b.ron")).unwrap();
    fs::write(folder.path().join("c.ron"), "(x: 4)").unwrap();
    let report = recover(folder.path()).unwrap().unwrap();
    let mut files = listing(&folder);
    files.retain(|file| !file.contains(".unsaved"));
    assert_eq!(files, [NEW[0], "c.ron: (x: 4)"]);
    assert!(
        report.contains("Later changes to `c.ron` are kept"),
        "{report}"
    );
}

#[test]
fn recovery_keeps_a_later_edit_to_a_file_that_was_saved() {
    let (folder, writes) = three_writes();
    crash_at(SaveStep::Commit(1), &folder, &writes);
    fs::write(folder.path().join("a.ron"), "(x: 10, y: 5)").unwrap();
    recover(folder.path()).unwrap();
    assert_eq!(listing(&folder), ["a.ron: (x: 10, y: 5)", NEW[1]]);
}

#[test]
fn recovery_goes_back_rather_than_overwrite_a_later_edit() {
    let (folder, writes) = three_writes();
    crash_at(SaveStep::Commit(1), &folder, &writes);
    fs::write(folder.path().join("b.ron"), "(x: 2, y: 5)").unwrap();
    recover(folder.path()).unwrap();
    assert_eq!(
        listing(&folder),
        [
            "a.ron.unsaved: (x: 10, y: 1)",
            OLD[0],
            "b.ron: (x: 2, y: 5)",
            "c.ron.unsaved: (x: 3)"
        ]
    );
}

#[test]
fn a_change_made_just_before_the_rename_is_not_overwritten() {
    let (folder, writes) = three_writes();
    let mut interfere = |now| {
        if now == SaveStep::Commit(2) {
            fs::write(folder.path().join("c.ron"), "(theirs: 1)")
        } else {
            Ok(())
        }
    };
    let error = save_in_steps(folder.path(), writes, &mut interfere).unwrap_err();
    assert!(matches!(error, SaveError::ChangedOnDisk(path) if path.as_str() == "c.ron"));
    assert_eq!(listing(&folder), [OLD[0], OLD[1], "c.ron: (theirs: 1)"]);
}

#[test]
fn a_read_only_file_is_refused_before_any_is_written() {
    let (folder, writes) = three_writes();
    let file = folder.path().join("b.ron");
    let mut permissions = fs::metadata(&file).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&file, permissions).unwrap();
    assert!(
        matches!(save(folder.path(), &writes), Err(SaveError::ReadOnly(path)) if path.as_str() == "b.ron")
    );
    assert_eq!(listing(&folder), OLD);
}

#[cfg(unix)]
#[test]
fn links_and_permissions_survive() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let (folder, writes) = three_writes();
    let (link, target) = (folder.path().join("a.ron"), folder.path().join("real.ron"));
    fs::rename(&link, &target).unwrap();
    symlink("real.ron", &link).unwrap();
    fs::set_permissions(&target, fs::Permissions::from_mode(0o640)).unwrap();
    save(folder.path(), &writes[..1]).unwrap();
    assert!(link.is_symlink());
    assert_eq!(fs::read_to_string(&target).unwrap(), "(x: 10, y: 1)");
    assert_eq!(
        fs::metadata(&target).unwrap().permissions().mode() & 0o777,
        0o640
    );
}

#[test]
fn a_held_file_is_tried_again_and_then_refused() {
    let held_for = |mut tries: u32| {
        replace::with_retries(move || {
            let left = tries.checked_sub(1);
            tries = left.unwrap_or(0);
            left.map_or(Ok(()), |_| Err(io::ErrorKind::ResourceBusy.into()))
        })
    };
    held_for(2).unwrap();
    assert!(
        held_for(100)
            .unwrap_err()
            .to_string()
            .contains("another program has it open")
    );
}

#[test]
fn reading_a_project_sweeps_a_dead_saves_temporary_file_and_spares_a_live_ones() {
    let (folder, _) = three_writes();
    let left = replace::temporary(&folder.path().join("a.ron"));
    let other = folder.path().join(".playbench-notes.tmp");
    for file in [&left, &other] {
        fs::write(file, "(x: 1").unwrap();
    }
    let saving = Lock::acquire(folder.path()).unwrap();
    crate::project::Folder::read(folder.path());
    assert!(left.exists());
    drop(saving);
    crate::project::Folder::read(folder.path());
    assert!(!left.exists() && other.exists());
}

#[test]
fn a_second_writer_waits_for_the_first() {
    let (folder, writes) = three_writes();
    let first = Lock::acquire(folder.path()).unwrap();
    std::thread::scope(|scope| {
        let second = scope.spawn(|| save(folder.path(), &writes));
        std::thread::sleep(std::time::Duration::from_millis(100));
        assert_eq!(listing(&folder), OLD);
        drop(first);
        second.join().unwrap().unwrap();
    });
    assert_eq!(listing(&folder), NEW);
}
