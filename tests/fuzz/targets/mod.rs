//! Gives any bytes to each of Playbench's parsers, and panics on a wrong answer.

#[expect(dead_code, reason = "only its games are used")]
#[path = "../../../cli/main.rs"]
mod binary;
mod grid;
mod levels;
mod messages;
mod recording;
mod ron;

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use playbench_core::files::Files;
use playbench_core::{Project, ProjectPath};

pub(crate) struct Target {
    pub(crate) name: &'static str,
    pub(crate) run: fn(&[u8]),
    /// Sound inputs, from which the others are bred.
    pub(crate) seeds: fn() -> Vec<Vec<u8>>,
}

pub(crate) const TARGETS: [Target; 5] = [
    ron::TARGET,
    grid::TARGET,
    levels::TARGET,
    recording::TARGET,
    messages::TARGET,
];

/// A project that never changes, so that a find keeps its meaning.
static PROJECT: LazyLock<Project> = LazyLock::new(|| {
    Project::open(&fixture("project"), games().definitions()).expect("the fixture opens")
});

fn games() -> playbench_sim::Games {
    binary::app().games()
}

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/fixtures/format-1")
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
