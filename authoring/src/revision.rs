//! Opens another version of a project: one in a folder, or in a Git revision.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::path::Path;
use std::{fs, io};

use playbench_core::files::{File, real_path};
use playbench_core::project::read_folder;
use playbench_core::text::{line_break, with_line_break};
use playbench_core::{Address, GameDefinition, OpenError, Project, ProjectPath};
use sha2::{Digest, Sha256};
use tempfile::TempDir;

use crate::git::{GitError, bytes_of, git, output_of};

/// The revisions that may have what a merge or a rebase started from, whether that is under way or just done.
const RECENT: [&str; 6] = [
    "HEAD",
    "MERGE_HEAD",
    "REBASE_HEAD",
    "HEAD^1",
    "HEAD^2",
    "ORIG_HEAD",
];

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
            revision().or_else(|_| in_folder(games, project, folder, None))
        }
        Some(folder) => in_folder(games, project, folder, None),
        None => revision(),
    }
}

/// Its files get the line breaks that they have in `project`, since Git and other programs change those unasked.
fn in_folder(
    games: &[GameDefinition],
    project: &Project,
    folder: &Path,
    checkout: Option<TempDir>,
) -> Result<PastProject, RevisionError> {
    let folder = read_folder(folder)?;
    let mut files = folder.files.clone();
    for path in folder.files.paths() {
        if let [Some(old), Some(now)] =
            [&folder.files, project.files()].map(|own| own.contents(path)?.text())
            && let Cow::Owned(text) = with_line_break(old, line_break(now))
        {
            files.put(path, Some(File::Read(text.into())));
        }
    }
    Ok(PastProject {
        project: Project::from_files(&folder.root, games.to_vec(), files).with_unchecked_assets(),
        _checkout: checkout,
    })
}

impl PastProject {
    /// Whether the file at `path` has the same bytes as in `project`, whatever its date. A pointer of Git LFS stands for its file.
    pub fn has_same_bytes(&self, project: &Project, path: &ProjectPath) -> bool {
        let [Ok(old), Ok(new)] = [&self.project, project].map(|own| own.asset(path.as_str()))
        else {
            return false;
        };
        let points_to = |pointer: &str, bytes: &[u8]| {
            let digest = || {
                String::from_iter(
                    Sha256::digest(bytes)
                        .iter()
                        .map(|byte| format!("{byte:02x}")),
                )
            };
            pointer.starts_with("version https://git-lfs")
                && pointer.contains(&format!("oid sha256:{}", digest()))
        };
        old == new
            || match [&old, &new].map(|bytes| std::str::from_utf8(bytes)) {
                [Ok(old), Ok(new)] if old.lines().eq(new.lines()) => true,
                [old_text, new_text] => {
                    old_text.is_ok_and(|text| points_to(text, &new))
                        || new_text.is_ok_and(|text| points_to(text, &old))
                }
            }
    }
}

/// The records that are referred to under an id that they no longer have, each with its id now.
/// Where no record's `was` says so, the commits around the last merge do.
pub fn renamed_records(games: &[GameDefinition], project: &Project) -> Vec<(Address, String)> {
    let (mut missing, mut renamed) = (project.missing_records(), Vec::new());
    for address in missing.clone() {
        if let Some(record) = project.record_by_former_id(address.collection(), address.id()) {
            missing.remove(&address);
            renamed.push((address, record.id().to_owned()));
        }
    }
    for name in RECENT {
        let collections = BTreeSet::from_iter(
            missing
                .iter()
                .map(|address| address.collection().to_owned()),
        );
        if !collections.is_empty()
            && let Ok(past) = revision(games, project, name, false)
        {
            for (id, old) in collections
                .iter()
                .flat_map(|own| project.renamed_since(&past.project, own))
            {
                renamed.extend(
                    missing
                        .take(&old.address())
                        .map(|address| (address, id.to_owned())),
                );
            }
        }
    }
    renamed.sort();
    renamed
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
    let top = in_project(&["rev-parse", "--show-toplevel"]).map_err(unknown)?;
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
    let prefix = in_project(&["rev-parse", "--show-prefix"]).map_err(unreadable)?;
    let wanted = if links.is_empty() { &*prefix } else { "" };
    let scratch = tempfile::tempdir()
        .map_err(|error| RevisionError::NoTemporaryFolder(name.to_owned(), error))?;
    let folder = scratch.path().join("project");
    check_out(top.as_ref(), &commit, wanted, &folder, needs_assets).map_err(unreadable)?;
    let folder = folder.join(prefix);
    #[cfg(unix)]
    for link in links {
        // What the revision does not hold has only the one version, which is today's.
        let (link, today) = (folder.join(&link), real_path(&project.root().join(&link)));
        if let Some(today) = today.filter(|today| today.exists() && !link.exists()) {
            fs::remove_file(&link)
                .and_then(|()| std::os::unix::fs::symlink(today, &link))
                .map_err(|error| unreadable(error.into()))?;
        }
    }
    in_folder(games, project, &folder, Some(scratch))
}

/// Writes to `folder` what a commit of the work tree at `top` has under `prefix`, submodules too.
///
/// With an index of its own, it touches nothing of the user's. That holds the whole commit, whose `.gitattributes` may lie anywhere.
fn check_out(
    top: &Path,
    commit: &str,
    prefix: &str,
    folder: &Path,
    needs_assets: bool,
) -> Result<(), GitError> {
    let repository = output_of(git(top).args(["rev-parse", "--absolute-git-dir"]))?;
    let scratch = tempfile::tempdir()?;
    fs::create_dir_all(folder)?;
    let in_folder = |arguments: &[&str]| {
        let mut git = git(folder);
        git.env("GIT_DIR", &repository)
            .env("GIT_WORK_TREE", folder)
            .env("GIT_INDEX_FILE", scratch.path().join("index"))
            .env_remove("GIT_LFS_SKIP_SMUDGE");
        let large_files = if needs_assets {
            "lfs.fetchinclude="
        } else {
            "lfs.fetchinclude=*.ron,*.csv,*.json"
        };
        for setting in [
            "core.splitIndex=false",
            "core.fsmonitor=false",
            "core.sparseCheckout=false",
            large_files,
        ] {
            git.args(["-c", setting]);
        }
        git.arg("--literal-pathspecs").args(arguments);
        git
    };
    bytes_of(&mut in_folder(&[
        "read-tree",
        "--no-recurse-submodules",
        commit,
    ]))?;
    let wanted = format!("./{prefix}");
    let paths = scratch.path().join("paths");
    fs::write(
        &paths,
        bytes_of(&mut in_folder(&["ls-files", "-z", "--", &wanted]))?,
    )?;
    bytes_of(in_folder(&["checkout-index", "-z", "--stdin"]).stdin(fs::File::open(paths)?))?;
    let listing = bytes_of(&mut in_folder(&[
        "ls-files", "-z", "--stage", "--", &wanted,
    ]))?;
    for entry in String::from_utf8_lossy(&listing).split('\0') {
        // A submodule that is not checked out has no files today either.
        if let Some((commit, path)) = entry
            .strip_prefix("160000 ")
            .and_then(|rest| rest.split_once(" 0\t"))
            && let submodule = top.join(path)
            && submodule.join(".git").exists()
        {
            output_of(git(&submodule).args(["cat-file", "-e", commit]))
                .map_err(|_| GitError::NoCommitInSubmodule(path.to_owned(), commit.to_owned()))?;
            check_out(&submodule, commit, "", &folder.join(path), needs_assets)?;
        }
    }
    Ok(())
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
