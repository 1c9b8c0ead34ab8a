//! Runs Git: to find a project's repository, and to register the merge driver in it.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{fs, io};

use playbench_core::files::real_path;
use playbench_core::save::write_atomically;
use playbench_core::text::line_break;

/// The lines of a project's `.gitattributes` that send its files to the merge driver.
pub const ATTRIBUTES: [&str; 2] = ["*.ron merge=playbench", "*.csv merge=playbench"];

/// Why Git gives no answer.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "each variant's message says what it is")]
pub enum GitError {
    #[error("`git` cannot be run: {0}")]
    NotRun(io::Error),
    /// The first line of what it printed.
    #[error("{0}")]
    Failed(String),
    #[error("the project's repository has no such commit")]
    NoCommit,
    #[error(
        "the project's repository has no such commit\nThis is a shallow clone, so it may have to be fetched"
    )]
    NoCommitInShallowClone,
    #[error("the submodule `{0}` lacks its commit {1}, so that has to be fetched")]
    NoCommitInSubmodule(String, String),
    #[error("`{}` cannot be written: {}", .0.display(), .1)]
    Unwritable(PathBuf, io::Error),
    #[error(transparent)]
    Checkout(#[from] io::Error),
}

/// The top of the work tree that `folder` is in.
pub fn repository_of(folder: &Path) -> Option<PathBuf> {
    let folder = real_path(folder)?;
    let top = folder.ancestors().find(|own| own.join(".git").exists())?;
    Some(top.to_owned())
}

/// Like [`repository_of`]. For a submodule, it is that of the outermost superproject.
pub fn superproject_of(folder: &Path) -> Option<PathBuf> {
    let mut top = repository_of(folder)?;
    while let Ok(outer) =
        output_of(git(&top).args(["rev-parse", "--show-superproject-working-tree"]))
        && let Some(outer) =
            real_path(outer.as_ref()).filter(|outer| *outer != top && top.starts_with(outer))
    {
        top = outer;
    }
    Some(top)
}

/// Whether the repository that `file` is in leaves it out.
pub fn is_ignored(file: &Path) -> bool {
    (file.parent().zip(file.file_name())).is_some_and(|(folder, name)| {
        bytes_of(
            git(folder)
                .args(["check-ignore", "--quiet", "--"])
                .arg(name),
        )
        .is_ok()
    })
}

/// Registers this program as the merge driver of the clone that the project at `root` is in, and adds [`ATTRIBUTES`] to the
/// project's `.gitattributes`. Returns whether that lacked any.
pub fn set_up_merging(root: &Path) -> Result<bool, GitError> {
    output_of(git(root).args(["rev-parse", "--git-dir"]))?;
    // A Git client may have another `PATH` than a terminal. Were the program gone, Git would keep our side with no markers.
    let program = dunce::simplified(&std::env::current_exe()?)
        .display()
        .to_string();
    let program = format!("'{}'", program.replace('\'', r"'\''").replace('%', "%%"));
    let driver = format!(
        "if test -f {program}; then {program} merge-driver %O %A %B %P; else git merge-file -L ours -L base -L theirs %A %O %B; fi"
    );
    for (key, value) in [
        ("name", "Playbench: by record, field and cell"),
        ("driver", &driver),
    ] {
        output_of(git(root).args([
            "config",
            "--local",
            "--replace-all",
            &format!("merge.playbench.{key}"),
            value,
        ]))?;
    }
    let path = root.join(".gitattributes");
    let unwritable = |error| GitError::Unwritable(path.clone(), error);
    let mut bytes = match fs::read(&path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
        read => read.map_err(unwritable)?,
    };
    let old = String::from_utf8_lossy(&bytes).into_owned();
    let has = |line: &str| {
        old.lines()
            .any(|own| own.split_whitespace().eq(line.split(' ')))
    };
    let missing = Vec::from_iter(ATTRIBUTES.into_iter().filter(|line| !has(line)));
    if missing.is_empty() {
        return Ok(false);
    }
    let ending = line_break(&old);
    if !old.is_empty() && !old.ends_with('\n') {
        bytes.extend(ending.bytes());
    }
    bytes.extend((missing.join(ending) + ending).bytes());
    write_atomically(&path, &bytes).map_err(unwritable)?;
    Ok(true)
}

pub(crate) fn git(folder: &Path) -> Command {
    let mut git = Command::new("git");
    git.current_dir(folder).stdin(Stdio::null());
    // A hook is run with these set for the top of the work tree, which the project need not be.
    git.env_remove("GIT_DIR")
        .env_remove("GIT_WORK_TREE")
        .env_remove("GIT_INDEX_FILE");
    git
}

/// The first line that Git printed.
pub(crate) fn output_of(git: &mut Command) -> Result<String, GitError> {
    bytes_of(git).map(|bytes| first_line(&bytes))
}

pub(crate) fn bytes_of(git: &mut Command) -> Result<Vec<u8>, GitError> {
    let output = git.output().map_err(GitError::NotRun)?;
    if output.status.success() {
        Ok(output.stdout)
    } else {
        Err(GitError::Failed(first_line(&output.stderr)))
    }
}

fn first_line(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes)
        .lines()
        .next()
        .unwrap_or_default()
        .trim_start_matches("fatal: ")
        .to_owned()
}
