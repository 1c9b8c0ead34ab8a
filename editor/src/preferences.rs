//! What the editor remembers between runs. None of it is content, so losing it costs no work.

use std::fs;
use std::path::{Path, PathBuf};

use egui::ThemePreference;
use serde::{Deserialize, Serialize};

use crate::dock::DockLayout;

const MAX_RECENT_PROJECTS: usize = 8;

/// The contents of the preferences file.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Preferences {
    pub(crate) theme: ThemePreference,
    /// The latest first, each with its layout as it was left.
    pub(crate) recent: Vec<(PathBuf, DockLayout)>,
}

/// Where the editor keeps what is no part of any project.
pub struct EditorPaths {
    /// The theme, the recent projects and their layouts.
    pub preferences_file: PathBuf,
    /// Where unsaved work is stored in case of a crash. It has a folder for each project.
    pub autosaves: PathBuf,
}

impl EditorPaths {
    pub(crate) fn of_user() -> Option<Self> {
        let folders = directories::ProjectDirs::from("", "", "playbench")?;
        Some(Self {
            preferences_file: folders.config_dir().join("editor.ron"),
            autosaves: folders.data_local_dir().join("unsaved"),
        })
    }
}

impl Preferences {
    pub(crate) fn read(file: Option<&Path>) -> Self {
        file.and_then(|file| ron::from_str(&fs::read_to_string(file).ok()?).ok())
            .unwrap_or_default()
    }

    pub(crate) fn write(&self, file: &Path) -> Result<(), Box<dyn std::error::Error>> {
        file.parent().map_or(Ok(()), fs::create_dir_all)?;
        Ok(fs::write(file, ron::to_string(self)?)?)
    }

    pub(crate) fn layout_of(&self, root: &Path) -> Option<DockLayout> {
        self.recent
            .iter()
            .find(|(known, _)| known == root)
            .map(|(_, layout)| layout.clone())
    }

    pub(crate) fn remember(&mut self, root: &Path, layout: DockLayout) {
        self.recent.retain(|(known, _)| known != root);
        self.recent.insert(0, (root.to_owned(), layout));
        self.recent.truncate(MAX_RECENT_PROJECTS);
    }
}
