//! Finds and reads what a command is given: its project, and files outside it.

use std::path::{Path, PathBuf};

use playbench_core::ProjectPath;
use playbench_core::files::{Contents, read_file};

use crate::failure::Failure;

/// The nearest project at or above `place`.
pub(crate) fn project_around(place: &Path) -> Option<&Path> {
    place.ancestors().find(|folder| is_project(folder))
}

/// The nearest project at or above the working folder, or else the one in `./content`.
pub(crate) fn nearest_project() -> Option<PathBuf> {
    let here = std::env::current_dir().ok()?;
    let within = || Some(here.join("content")).filter(|folder| is_project(folder));
    project_around(&here).map(Path::to_owned).or_else(within)
}

fn is_project(folder: &Path) -> bool {
    ProjectPath::manifest().under(folder).exists()
}

/// The bytes of a file that a command names.
pub fn contents_of(file: &Path) -> Result<Contents, Failure> {
    read_file(file)
        .map(Contents::from)
        .map_err(|error| Failure::Refused(format!("`{}` cannot be read: {error}", file.display())))
}
