//! Paths that cannot lead outside a project.

use std::borrow::Borrow;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::id;

/// The path of a file or folder from the root of its project, with `/` between names.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ProjectPath(Arc<str>);

/// A path that is absolute, or that climbs out of the project.
#[derive(Clone, Debug, thiserror::Error)]
#[error("the path `{0}` leads outside the project")]
pub struct OutsideProject(String);

impl ProjectPath {
    /// Reads a path as content writes it, resolving `.` and `..`.
    pub fn new(written: &str) -> Result<Self, OutsideProject> {
        Self::root().resolve(written)
    }

    /// Reads a path that starts in this folder.
    pub fn resolve(&self, written: &str) -> Result<Self, OutsideProject> {
        let outside = || OutsideProject(written.to_owned());
        let has_drive = written.as_bytes().get(1) == Some(&b':');
        if written.starts_with(['/', '\\']) || has_drive {
            return Err(outside());
        }
        let mut names = Vec::new();
        for name in self.0.split('/').chain(written.split(['/', '\\'])) {
            match name {
                "" | "." => {}
                ".." => {
                    names.pop().ok_or_else(outside)?;
                }
                _ => names.push(name),
            }
        }
        Ok(Self(names.join("/").into()))
    }

    /// The path as it is written from `folder`.
    pub fn relative_to(&self, folder: &Self) -> String {
        let (mut text, mut shared) = (String::new(), folder.clone());
        while !self.is_within(&shared) {
            text.push_str("../");
            shared = shared.folder();
        }
        text + self.0[shared.0.len()..].trim_start_matches('/')
    }

    /// The project's own folder.
    pub fn root() -> Self {
        Self("".into())
    }

    /// The path of the project's `playbench.ron`.
    pub fn manifest() -> Self {
        Self::root().join("playbench.ron")
    }

    /// The path of `name` in this folder.
    pub fn join(&self, name: &str) -> Self {
        if self.0.is_empty() {
            Self(name.into())
        } else {
            Self(format!("{self}/{name}").into())
        }
    }

    /// The same path with its accents composed.
    pub fn composed(&self) -> Self {
        if self.0.is_ascii() {
            self.clone()
        } else {
            Self(id::composed(&self.0).into())
        }
    }

    /// Whether Windows, which allows the fewest names, can have a file at this path.
    pub fn is_portable(&self) -> bool {
        self.0.split('/').all(|name| {
            !name.contains(|c: char| c < ' ' || r#":*?"<>|"#.contains(c))
                && !name.ends_with(['.', ' '])
                && !id::is_reserved_by_windows(name.split('.').next().unwrap_or(name))
        })
    }

    /// The path as text.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The last name of the path.
    pub fn name(&self) -> &str {
        self.0.rsplit('/').next().unwrap_or_default()
    }

    /// All but the last name of the path.
    pub fn folder(&self) -> Self {
        Self(
            self.0
                .rsplit_once('/')
                .map_or("", |(folder, _)| folder)
                .into(),
        )
    }

    /// The last name without its extension.
    pub fn stem(&self) -> &str {
        self.name()
            .rsplit_once('.')
            .map_or(self.name(), |(stem, _)| stem)
    }

    /// Whether the file has this extension, in any case.
    pub fn has_extension(&self, extension: &str) -> bool {
        self.name()
            .rsplit_once('.')
            .is_some_and(|(_, own)| own.eq_ignore_ascii_case(extension))
    }

    /// Whether this is `folder` or lies anywhere under it.
    pub fn is_within(&self, folder: &Self) -> bool {
        folder.0.is_empty()
            || self
                .0
                .strip_prefix(&*folder.0)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    }

    /// Where the file is, in the project at `root`.
    pub fn under(&self, root: &Path) -> PathBuf {
        let mut path = root.to_owned();
        path.extend(self.0.split('/').filter(|name| !name.is_empty()));
        path
    }
}

impl fmt::Display for ProjectPath {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl Borrow<str> for ProjectPath {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl serde::Serialize for ProjectPath {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.0)
    }
}

impl<'de> serde::Deserialize<'de> for ProjectPath {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::new(&String::deserialize(deserializer)?).map_err(serde::de::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_stay_inside() {
        assert_eq!(
            ProjectPath::new("./a/../b\\c.png").unwrap().as_str(),
            "b/c.png"
        );
        for outside in [
            "../a",
            "a/../../b",
            "/etc/a",
            "C:\\a",
            "\\\\host\\a",
            "..\\a",
        ] {
            assert!(ProjectPath::new(outside).is_err(), "{outside}");
        }
    }

    #[test]
    fn a_longer_name_is_not_within_a_folder() {
        let path = |text| ProjectPath::new(text).unwrap();
        assert!(path("art/a.png").is_within(&path("art")));
        assert!(!path("artwork/a.png").is_within(&path("art")));
    }
}
