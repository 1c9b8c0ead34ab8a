//! Opens another version of a project: one in a folder, or in a Git revision.

use std::io;
use std::path::Path;
use std::process::{Command, Stdio};

use playbench_core::files::real_path;
use playbench_core::{GameDefinition, OpenError, Project, ProjectPath};
use tempfile::TempDir;

/// Why that version cannot be opened. Each names the revision first.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "each variant's message says what it is")]
pub enum RevisionError {
    #[error("`{0}` is neither a folder with a playbench.ron nor a Git revision: {1}")]
    Unknown(String, GitError),
    #[error("the revision `{0}` has no project at this place: it has no playbench.ron there")]
    NoProject(String),
    #[error("the revision `{0}` cannot be read: {1}")]
    Unreadable(String, GitError),
    #[error("there is no temporary folder for `{0}`: {1}")]
    NoTemporaryFolder(String, io::Error),
    #[error(transparent)]
    Open(#[from] OpenError),
}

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
    #[error(transparent)]
    Checkout(#[from] io::Error),
}

/// Another version of the project.
pub struct PastProject {
    /// Its content.
    pub project: Project,
    /// Its assets can be read for as long as this is kept.
    _checkout: Option<TempDir>,
}

/// The version in the folder `name`, or else in the revision of that name.
/// With `needs_assets`, a revision's large files are fetched too.
pub fn open(
    games: &[GameDefinition],
    project: &Project,
    name: &str,
    needs_assets: bool,
) -> Result<PastProject, RevisionError> {
    let revision = || revision(games, project, name, needs_assets);
    let folders = [Path::new(name).to_owned(), Path::new(name).join("content")];
    match folders
        .iter()
        .find(|folder| !name.is_empty() && ProjectPath::manifest().under(folder).exists())
    {
        // A branch may have the name of the project's own folder, and is then the likelier to be meant.
        Some(folder) if real_path(folder) == real_path(project.root()) => {
            revision().or_else(|_| in_folder(games, folder, None))
        }
        Some(folder) => in_folder(games, folder, None),
        None => revision(),
    }
}

fn in_folder(
    games: &[GameDefinition],
    folder: &Path,
    checkout: Option<TempDir>,
) -> Result<PastProject, RevisionError> {
    Ok(PastProject {
        project: Project::open(folder, games.to_vec())?.with_unchecked_assets(),
        _checkout: checkout,
    })
}

/// The version in a revision of the repository that the project is in.
pub fn revision(
    games: &[GameDefinition],
    project: &Project,
    name: &str,
    needs_assets: bool,
) -> Result<PastProject, RevisionError> {
    let unknown = |error| RevisionError::Unknown(name.to_owned(), error);
    let in_project = |arguments: &[&str]| output_of(git(project.root()).args(arguments));
    let repository = in_project(&["rev-parse", "--absolute-git-dir"]).map_err(unknown)?;
    let commit = in_project(&["rev-parse", "--quiet", "--verify", "--end-of-options", name])
        .and_then(|object| {
            in_project(&[
                "rev-parse",
                "--quiet",
                "--verify",
                &format!("{object}^{{commit}}"),
            ])
        })
        .map_err(|_| {
            let is_shallow = in_project(&["rev-parse", "--is-shallow-repository"])
                .is_ok_and(|answer| answer == "true");
            unknown(if is_shallow {
                GitError::NoCommitInShallowClone
            } else {
                GitError::NoCommit
            })
        })?;
    let absent = |_| RevisionError::NoProject(name.to_owned());
    in_project(&["cat-file", "-e", &format!("{commit}:./playbench.ron")]).map_err(absent)?;
    let unreadable = |error| RevisionError::Unreadable(name.to_owned(), error);
    // A symbolic link may lead anywhere in the repository.
    let links = links_in(project, &commit).map_err(unreadable)?;
    let (tree, prefix) = if links.is_empty() {
        (format!("{commit}:./"), String::new())
    } else {
        let prefix = in_project(&["rev-parse", "--show-prefix"]).map_err(unreadable)?;
        (format!("{commit}:"), prefix)
    };
    let tree = in_project(&["rev-parse", &tree]).map_err(absent)?;

    // With an index and a folder of its own, the checkout touches nothing of the user's.
    let scratch = tempfile::tempdir()
        .map_err(|error| RevisionError::NoTemporaryFolder(name.to_owned(), error))?;
    let folder = scratch.path().join("project");
    let check_out = || {
        std::fs::create_dir(&folder)?;
        let mut git = git(&folder);
        git.env("GIT_DIR", &repository)
            .env("GIT_WORK_TREE", &folder)
            .env("GIT_INDEX_FILE", scratch.path().join("index"));
        if !needs_assets {
            git.env("GIT_LFS_SKIP_SMUDGE", "1");
        }
        git.args(["-c", "core.splitIndex=false", "-c", "core.fsmonitor=false"]);
        output_of(git.args([
            "read-tree",
            "--reset",
            "-u",
            "--no-sparse-checkout",
            "--no-recurse-submodules",
            &tree,
        ]))
    };
    check_out().map_err(unreadable)?;
    let folder = folder.join(prefix);
    #[cfg(unix)]
    for link in links {
        // What the revision does not hold has only the one version, which is today's.
        let (link, today) = (folder.join(&link), real_path(&project.root().join(&link)));
        if let Some(today) = today.filter(|today| today.exists() && !link.exists()) {
            std::fs::remove_file(&link)
                .and_then(|()| std::os::unix::fs::symlink(today, &link))
                .map_err(|error| unreadable(error.into()))?;
        }
    }
    in_folder(games, &folder, Some(scratch))
}

/// The symbolic links that the project has in a commit, by their paths in it.
fn links_in(project: &Project, commit: &str) -> Result<Vec<String>, GitError> {
    let listing = bytes_of(git(project.root()).args(["ls-tree", "-r", "-z", commit]))?;
    let path_of_link = |entry: &str| {
        let (_, path) = entry.strip_prefix("120000 ")?.split_once('\t')?;
        Some(path.to_owned())
    };
    let listing = String::from_utf8_lossy(&listing);
    Ok(listing.split('\0').filter_map(path_of_link).collect())
}

fn git(folder: &Path) -> Command {
    let mut git = Command::new("git");
    git.current_dir(folder).stdin(Stdio::null());
    // A hook is run with these set for the top of the work tree, which the project need not be.
    git.env_remove("GIT_DIR")
        .env_remove("GIT_WORK_TREE")
        .env_remove("GIT_INDEX_FILE");
    git
}

/// The first line that Git printed.
fn output_of(git: &mut Command) -> Result<String, GitError> {
    bytes_of(git).map(|bytes| first_line(&bytes))
}

fn bytes_of(git: &mut Command) -> Result<Vec<u8>, GitError> {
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
