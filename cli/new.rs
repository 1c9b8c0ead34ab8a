//! `new`: writes a project from the sample that is embedded in the binary.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use include_dir::{Dir, DirEntry, include_dir};
use playbench_core::tooling::FORMAT;

use crate::arguments::New;
use crate::failure::Failure;
use crate::output;

static SAMPLE: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/content");
const WORKFLOW: &str = include_str!("workflow.yml");
const PLAYTEST_JOBS: &str = include_str!("workflow_playtest.yml");
const IGNORED: &str = "# What Playbench keeps here while it saves.\n.playbench-*\n\
                       # By this file, an export knows its own files from a person's.\n\
                       !.playbench-export.json\n";

pub(crate) fn run(
    New {
        folder,
        games,
        empty,
    }: &New,
) -> Result<(), Failure> {
    let is_chosen = |name: &&str| {
        games
            .as_ref()
            .map_or(!empty, |games| games.iter().any(|game| game == name))
    };
    write(
        folder,
        &all_games()
            .into_iter()
            .filter(is_chosen)
            .collect::<Vec<_>>(),
        *empty,
    )
    .map_err(Failure::Refused)?;
    Ok(output::line(format_args!(
        "Made a project in {0}. Open it with `playbench -C {0}`",
        folder.display()
    ))?)
}

/// Writes the whole sample, as the editor's welcome screen does.
#[cfg(feature = "window")]
pub(crate) fn write_sample(folder: &Path) -> Result<(), String> {
    write(folder, &all_games(), false)
}

fn all_games() -> Vec<&'static str> {
    playbench_schemas::games()
        .iter()
        .map(|game| game.name)
        .collect()
}

fn write(folder: &Path, games: &[&str], is_empty: bool) -> Result<(), String> {
    let cannot =
        |path: &Path, error: io::Error| format!("`{}` cannot be written: {error}", path.display());
    fs::create_dir_all(folder).map_err(|error| cannot(folder, error))?;
    if fs::read_dir(folder)
        .map_err(|error| cannot(folder, error))?
        .next()
        .is_some()
    {
        return Err(format!(
            "`{}` is not empty, so nothing is written there",
            folder.display()
        ));
    }
    let languages: &[&str] = if is_empty { &["en"] } else { &["en", "ko"] };
    let manifest = format!(
        "(\n    format: {FORMAT},\n    languages: {languages:?},\n    games: {games:?},\n    collections: {{}},\n)\n"
    );
    // Bots need content to play.
    let playtest = (!is_empty && !games.is_empty())
        .then(|| PLAYTEST_JOBS.replace("GAMES", &format!("{games:?}")));
    let workflow = (WORKFLOW.to_owned() + &playtest.unwrap_or_default())
        .replace("VERSION", env!("CARGO_PKG_VERSION"));
    let mut files: Vec<(PathBuf, &[u8])> = games
        .iter()
        .filter(|_| !is_empty)
        .filter_map(|game| SAMPLE.get_dir(game))
        .flat_map(files_of)
        .collect();
    // The manifest comes last, so that a folder that could not be filled is not taken for a project.
    files.extend([
        (
            ".github/workflows/playbench.yml".into(),
            workflow.as_bytes(),
        ),
        (".gitignore".into(), IGNORED.as_bytes()),
        ("playbench.ron".into(), manifest.as_bytes()),
    ]);
    files.into_iter().try_for_each(|(path, bytes)| {
        let path = folder.join(path);
        path.parent()
            .map_or(Ok(()), fs::create_dir_all)
            .and_then(|()| fs::write(&path, bytes))
            .map_err(|error| cannot(&path, error))
    })
}

fn files_of(folder: &'static Dir<'static>) -> Vec<(PathBuf, &'static [u8])> {
    let files = |entry: &'static DirEntry<'static>| match entry {
        DirEntry::Dir(inner) => files_of(inner),
        DirEntry::File(file) => vec![(file.path().to_owned(), file.contents())],
    };
    folder.entries().iter().flat_map(files).collect()
}
