//! `new`: writes a project from the sample that is embedded in the binary.

use std::path::{Path, PathBuf};
use std::{fs, io};

use include_dir::{Dir, DirEntry};
use playbench_core::project::FORMAT_VERSION;
use playbench_core::{Project, ProjectPath};
use playbench_sim::Games;

use crate::arguments::New;
use crate::failure::Failure;
use crate::output;

const WORKFLOW: &str = include_str!("workflow.yml");
const PLAYTEST_JOBS: &str = include_str!("workflow_playtest.yml");
const IGNORED: &str = "# What Playbench keeps here while it saves.\n.playbench-*\n\
                       # By this file, an export knows its own files from a person's.\n\
                       !.playbench-export.json\n";

pub(crate) fn run(
    all: &Games,
    sample: Option<&'static Dir<'static>>,
    New {
        folder,
        games,
        empty,
    }: &New,
) -> Result<(), Failure> {
    let mut chosen = all.names();
    chosen.retain(|name| match games {
        Some(games) => games.iter().any(|game| game == name),
        None => !empty,
    });
    write(folder, all, &chosen, sample.filter(|_| !empty))?;
    Ok(output::line(format_args!(
        "Made a project in {0}. Open it with `playbench -C {0}`",
        folder.display()
    ))?)
}

/// The languages that the sample's manifest lists.
fn languages_of(sample: &Dir<'_>) -> Option<Vec<String>> {
    let path = ProjectPath::manifest();
    let manifest = sample.get_file(path.as_str())?.contents().to_vec();
    let files = [(path, manifest.into())].into_iter().collect();
    let project = Project::from_files(Path::new(""), Vec::new(), files);
    Some(
        project
            .languages()
            .iter()
            .map(ToString::to_string)
            .collect(),
    )
}

/// Writes a project of these games, with their content from `sample`.
pub(crate) fn write(
    folder: &Path,
    all: &Games,
    games: &[&str],
    sample: Option<&'static Dir<'static>>,
) -> Result<(), Failure> {
    let cannot = |path: &Path, error: io::Error| {
        Failure::Refused(format!("`{}` cannot be written: {error}", path.display()))
    };
    fs::create_dir_all(folder).map_err(|error| cannot(folder, error))?;
    let mut entries = fs::read_dir(folder).map_err(|error| cannot(folder, error))?;
    if entries.next().is_some() {
        return Err(Failure::Refused(format!(
            "`{}` is not empty, so nothing is written there",
            folder.display()
        )));
    }
    let languages = sample
        .and_then(languages_of)
        .unwrap_or_else(|| vec!["en".to_owned()]);
    let manifest = format!(
        "(\n    format: {FORMAT_VERSION},\n    languages: {languages:?},\n    games: {games:?},\n    collections: {{}},\n)\n"
    );
    // Bots need content to play.
    let playtested = Vec::from_iter(games.iter().filter(|game| all.has_playtest(game)));
    let playtest = (sample.is_some() && !playtested.is_empty())
        .then(|| PLAYTEST_JOBS.replace("GAMES", &format!("{playtested:?}")));
    let workflow = (WORKFLOW.to_owned() + &playtest.unwrap_or_default())
        .replace("VERSION", env!("CARGO_PKG_VERSION"));
    let mut files: Vec<(PathBuf, &[u8])> = games
        .iter()
        .filter_map(|game| sample?.get_dir(game))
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
    for (path, bytes) in files {
        let path = folder.join(path);
        path.parent()
            .map_or(Ok(()), fs::create_dir_all)
            .and_then(|()| fs::write(&path, bytes))
            .map_err(|error| cannot(&path, error))?;
    }
    Ok(())
}

fn files_of(folder: &'static Dir<'static>) -> Vec<(PathBuf, &'static [u8])> {
    let files = |entry: &'static DirEntry<'static>| match entry {
        DirEntry::Dir(inner) => files_of(inner),
        DirEntry::File(file) => vec![(file.path().to_owned(), file.contents())],
    };
    folder.entries().iter().flat_map(files).collect()
}
