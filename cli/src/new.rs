//! `new`: writes a project from the sample or a template, which are embedded in the binary.

use std::path::{Path, PathBuf};
use std::{fs, io};

use include_dir::{Dir, DirEntry, include_dir};
use playbench_authoring::git;
use playbench_core::project::FORMAT_VERSION;
use playbench_core::{Project, ProjectPath};

use crate::arguments::{New, Template};
use crate::failure::Failure;
use crate::workflow::Workflow;
use crate::{App, output};

static DUNGEON: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/templates/dungeon");
const IGNORED: &str = "# What Playbench keeps here while it saves.\n.playbench-*\n\
                       # By this file, an export knows its own files from a person's.\n\
                       !.playbench-export.json\n";

pub(crate) fn run(
    app: &App,
    New {
        folder,
        games,
        empty,
        template,
    }: &New,
) -> Result<(), Failure> {
    let mut chosen = app.games().names();
    chosen.retain(|name| match games {
        Some(games) => games.iter().any(|game| game == name),
        None => !empty,
    });
    match template {
        Some(Template::Dungeon) => write_files(folder, files_of(&DUNGEON))?,
        None => write(folder, &chosen, app.sample.filter(|_| !empty))?,
    }
    Workflow::of(folder).add(&app.source)?;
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
    games: &[&str],
    sample: Option<&'static Dir<'static>>,
) -> Result<(), Failure> {
    let languages = sample
        .and_then(languages_of)
        .unwrap_or_else(|| vec!["en".to_owned()]);
    let manifest = format!(
        "(\n    format: {FORMAT_VERSION},\n    languages: {languages:?},\n    games: {games:?},\n    collections: {{}},\n)\n"
    );
    let mut files: Vec<(PathBuf, &[u8])> = games
        .iter()
        .filter_map(|game| sample?.get_dir(game))
        .flat_map(files_of)
        .collect();
    files.push(("playbench.ron".into(), manifest.as_bytes()));
    write_files(folder, files)
}

/// Writes a project's files into an empty folder.
fn write_files(folder: &Path, files: Vec<(PathBuf, &[u8])>) -> Result<(), Failure> {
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
    let attributes = git::ATTRIBUTES.join("\n") + "\n";
    let mut files: Vec<(PathBuf, &[u8])> = files;
    files.extend([
        (".gitattributes".into(), attributes.as_bytes()),
        (".gitignore".into(), IGNORED.as_bytes()),
    ]);
    // The manifest comes last, so that a folder that could not be filled is not taken for a project.
    files.sort_by_key(|(path, _)| path == Path::new("playbench.ron"));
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
