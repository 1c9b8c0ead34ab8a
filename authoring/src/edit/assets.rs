//! Brings pictures and sounds into a project.

use std::collections::BTreeMap;

use playbench_core::files::{Contents, is_ignored_name};
use playbench_core::schema::Role;
use playbench_core::wording::quoted;
use playbench_core::{Project, ProjectPath, id};

use super::{EditError, Transaction};

impl Transaction {
    /// Adds a picture or a sound where the project keeps its like, preferring the folder of `game`.
    /// It never replaces a file. Returns its path, which is that of a file there with the same name and bytes if there is one.
    pub fn add_asset(
        &mut self,
        name: &str,
        bytes: Vec<u8>,
        game: Option<&str>,
    ) -> Result<ProjectPath, EditError> {
        let name = portable_name(name);
        let role = Role::of_asset(&ProjectPath::root().join(&name))
            .filter(|_| !is_ignored_name(&name))
            .ok_or_else(|| {
                let kinds = [Role::Art.extensions(), Role::Sound.extensions()]
                    .concat()
                    .join(", ");
                format!(
                    "{} is no picture or sound that Playbench reads: those are {kinds}",
                    quoted(&name)
                )
            })?;
        self.copy_in(&default_folder(&self.after, &role, game), &name, bytes)
    }

    /// Adds a file to `folder`, with a number after its name if another has that. One with the same bytes is not added again.
    pub fn copy_in(
        &mut self,
        folder: &ProjectPath,
        name: &str,
        bytes: Vec<u8>,
    ) -> Result<ProjectPath, EditError> {
        let name = portable_name(name);
        if is_ignored_name(&name) {
            return Err(format!(
                "{} is the name of a hidden or temporary file, which would not be read",
                quoted(&name)
            )
            .into());
        }
        let mut path = folder.join(&name);
        let (stem, extension) = name.split_at(path.stem().len());
        for number in 2.. {
            if self
                .after
                .asset(path.as_str())
                .is_ok_and(|known| known == bytes)
            {
                return Ok(path);
            }
            if self.refuse_taken([&path], &[]).is_ok() {
                break;
            }
            path = folder.join(&format!("{stem}_{number}{extension}"));
        }
        self.put([(path.clone(), Some(Contents::from(bytes)))])?;
        Ok(path)
    }
}

/// The folder that has the most files of this role.
fn default_folder(project: &Project, role: &Role, game: Option<&str>) -> ProjectPath {
    let home = game.map_or_else(ProjectPath::root, |game| ProjectPath::root().join(game));
    let is_elsewhere = |path: &ProjectPath| {
        project.games().any(|other| {
            Some(other.name) != game && path.is_within(&ProjectPath::root().join(other.name))
        })
    };
    let mut counts = BTreeMap::<_, usize>::new();
    for path in project
        .files()
        .paths()
        .filter(|path| role.admits(path) && path.is_within(&home) && !is_elsewhere(path))
    {
        *counts.entry(path.folder()).or_default() += 1;
    }
    let fullest = counts.into_iter().rev().max_by_key(|(_, count)| *count);
    fullest.map_or_else(
        || home.join(if *role == Role::Art { "art" } else { "sounds" }),
        |(folder, _)| folder,
    )
}

/// Some systems allow characters in a name that others, or a path in content, do not.
fn portable_name(name: &str) -> String {
    id::composed(name).replace(|c: char| c.is_control() || "/\\:*?\"<>|".contains(c), "_")
}
