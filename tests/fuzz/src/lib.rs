//! Internal to Playbench: gives any bytes to each parser that it has written, and panics on a wrong answer.

#![forbid(unsafe_code)]

mod grid;
mod levels;
mod messages;
mod recording;
mod ron;

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use playbench_core::tooling::Files;
use playbench_core::{Project, ProjectPath};

pub struct Target {
    pub name: &'static str,
    pub run: fn(&[u8]),
    /// Sound inputs, from which the others are bred.
    pub seeds: fn() -> Vec<Vec<u8>>,
}

pub const TARGETS: [Target; 5] = [
    ron::TARGET,
    grid::TARGET,
    levels::TARGET,
    recording::TARGET,
    messages::TARGET,
];

/// A project that never changes, so that a find keeps its meaning.
static PROJECT: LazyLock<Project> = LazyLock::new(|| {
    Project::open(&fixture("project"), playbench_schemas::games()).expect("the fixture opens")
});

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../fixtures/format-1")
        .join(name)
}

/// The bytes of the project's files whose path is wanted.
fn files_where(is_wanted: impl Fn(&str) -> bool) -> Vec<Vec<u8>> {
    let paths = PROJECT
        .files()
        .paths()
        .filter(|path| is_wanted(path.as_str()));
    paths
        .filter_map(|path| Some(PROJECT.files().contents(path)?.bytes().to_vec()))
        .collect()
}

fn files(files: &[(&str, &[u8])]) -> Files {
    let file = |(name, bytes): &(&str, &[u8])| {
        (
            ProjectPath::new(name).expect("it is a path"),
            bytes.to_vec().into(),
        )
    };
    files.iter().map(file).collect()
}

/// Every finding must lie in its file, or it could not be shown.
fn assert_findings_have_places(project: &Project) {
    for finding in project.findings() {
        let text = project.text(&finding.file);
        assert!(finding.line >= 1 && finding.column >= 1, "{finding}");
        assert!(
            text.is_none_or(|text| text.get(finding.span.range()).is_some()),
            "{finding} is at {:?}",
            finding.span
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The inputs that once made `target` fail. Their folder exists from the first of them on.
    fn finds(target: &Target) -> Vec<Vec<u8>> {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("finds");
        let files = folder.read_dir().into_iter().flatten().map(Result::unwrap);
        files
            .filter(|file| file.file_name().to_string_lossy().starts_with(target.name))
            .map(|file| std::fs::read(file.path()).unwrap())
            .collect()
    }

    #[test]
    fn every_seed_and_every_find_passes() {
        for target in TARGETS {
            let seeds = (target.seeds)();
            assert!(!seeds.is_empty(), "{} has no seed", target.name);
            for input in seeds.iter().chain(&finds(&target)) {
                (target.run)(input);
            }
        }
    }
}
