//! The screen that is shown while no project is open.

use std::path::{Path, PathBuf};

use egui::{Button, CentralPanel, RichText, TextEdit, Ui};
use playbench_authoring::Workspace;
use playbench_core::{Finding, OpenError, counted};
use playbench_ui::Icon;
use playbench_ui::theme::colors;
use playbench_ui::widgets::{labelled_button, with_icon};
use thiserror::Error;

use crate::context::{Plugins, WriteSample};
use crate::job::Job;
use crate::preferences::Preferences;
use crate::widgets::prose;

const WIDTH: f32 = 520.0;

/// Why the welcome screen has not opened a project.
#[derive(Debug, Error)]
enum WelcomeError {
    #[error("type the path of a folder first")]
    NoFolder,
    #[error("{0}")]
    Sample(Box<dyn std::error::Error + Send + Sync>),
    #[error(transparent)]
    Open(#[from] OpenError),
    #[error("{0}")]
    NewerFormat(Box<Finding>),
}

/// The screen on which a project is made or opened.
pub(crate) struct Welcome {
    plugins: Plugins,
    /// It can always be typed, since some desktops have no dialog to offer.
    folder: String,
    browsing: Option<Job<Option<PathBuf>>>,
    opening: Option<Job<Result<Workspace, WelcomeError>>>,
    error: Option<WelcomeError>,
}

impl Welcome {
    pub(crate) fn new(plugins: Plugins) -> Self {
        let home = directories::UserDirs::new().map(|folders| {
            folders
                .document_dir()
                .unwrap_or(folders.home_dir())
                .to_owned()
        });
        Self {
            plugins,
            folder: home
                .unwrap_or_default()
                .join("my-game")
                .display()
                .to_string(),
            browsing: None,
            opening: None,
            error: None,
        }
    }

    /// Returns a project once one has been opened.
    pub(crate) fn show(&mut self, ui: &mut Ui, preferences: &Preferences) -> Option<Workspace> {
        if let Some(Some(folder)) = Job::finish(&mut self.browsing) {
            self.folder = folder.display().to_string();
        }
        CentralPanel::default().show(ui, |ui| {
            let column = egui::Rect::from_center_size(
                ui.max_rect().center(),
                [WIDTH.min(ui.available_width()), ui.available_height() * 0.6].into(),
            );
            ui.scope_builder(egui::UiBuilder::new().max_rect(column), |ui| {
                ui.add_enabled_ui(self.opening.is_none(), |ui| self.column(ui, preferences))
            });
        });
        match Job::finish(&mut self.opening)? {
            Ok(workspace) => Some(workspace),
            Err(error) => {
                self.error = Some(error);
                None
            }
        }
    }

    fn column(&mut self, ui: &mut Ui, preferences: &Preferences) {
        ui.label(RichText::new("Playbench").size(40.0));
        ui.weak("Edit game content, play it live and check it.");
        ui.add_space(24.0);
        let label = ui.label("Project folder");
        ui.horizontal(|ui| {
            ui.add(
                TextEdit::singleline(&mut self.folder).desired_width(ui.available_width() - 110.0),
            )
            .labelled_by(label.id);
            if labelled_button(ui, Icon::FolderSearch, "Browse…").clicked() {
                self.browsing = Some(Job::start(ui.ctx(), || {
                    rfd::FileDialog::new().pick_folder()
                }));
            }
        });
        ui.horizontal(|ui| {
            let folder = PathBuf::from(self.folder.trim());
            let new = Button::new(with_icon(Icon::Sparkles, "New from sample")).selected(true);
            if ui.add(new).accessible_name("New from sample").clicked() {
                self.open(ui, &folder, Some(self.plugins.write_sample.clone()));
            }
            if labelled_button(ui, Icon::FolderOpen, "Open").clicked() {
                self.open(ui, &folder, None);
            }
            if self.opening.is_some() {
                ui.weak("Opening…");
            }
        });
        match &self.error {
            Some(error) => ui.label(prose(&error.to_string(), 14.0, colors(ui).error)),
            None => ui.weak(format!(
                "The sample has {} to change. It goes in a new or empty folder.",
                counted(self.plugins.runners.iter().count(), "game")
            )),
        };
        ui.add_space(24.0);
        ui.weak(if preferences.recent.is_empty() {
            "Projects that you open are listed here."
        } else {
            "Recent"
        });
        for (root, _) in &preferences.recent {
            if ui.link(root.display().to_string()).clicked() {
                self.open(ui, root, None);
            }
        }
    }

    fn open(&mut self, ui: &Ui, folder: &Path, write_sample: Option<WriteSample>) {
        let plugins = self.plugins.clone();
        let folder = folder.to_owned();
        let open = move || {
            if folder.as_os_str().is_empty() {
                return Err(WelcomeError::NoFolder);
            }
            if let Some(write_sample) = write_sample {
                write_sample(&folder).map_err(WelcomeError::Sample)?;
            }
            let workspace = Workspace::open(&folder, plugins.games.definitions())?;
            if let Some(newer) = workspace.project().newer_format() {
                return Err(WelcomeError::NewerFormat(Box::new(newer.clone())));
            }
            Ok(workspace)
        };
        self.opening = Some(Job::start(ui.ctx(), open));
        self.error = None;
    }
}
