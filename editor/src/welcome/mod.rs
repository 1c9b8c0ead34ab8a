//! The screen that is shown while no project is open.

mod adoption;

use std::path::{Path, PathBuf};

use egui::{Button, CentralPanel, RichText, TextEdit, Ui};
use playbench_authoring::Workspace;
use playbench_authoring::adopt::{self, AdoptError, Adoption};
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
const OFFER_WIDTH: f32 = 720.0;

/// Why the welcome screen has not opened a project.
#[derive(Debug, Error)]
enum WelcomeError {
    #[error("type the path of a folder first")]
    NoFolder,
    #[error("{0}")]
    Sample(Box<dyn std::error::Error + Send + Sync>),
    #[error(transparent)]
    Open(#[from] OpenError),
    #[error(transparent)]
    Adopt(#[from] AdoptError),
    #[error("{0}")]
    NewerFormat(Box<Finding>),
}

/// What is written into a folder before it is opened.
enum Preparation {
    Nothing,
    Sample(WriteSample),
    Adoption(Adoption),
}

/// What came of opening a folder.
enum Opened {
    Project(Box<Workspace>),
    /// It is no project yet, and this is the one that it would be.
    Offer(PathBuf, Adoption),
}

fn open(plugins: &Plugins, folder: PathBuf, first: Preparation) -> Result<Opened, WelcomeError> {
    if folder.as_os_str().is_empty() {
        return Err(WelcomeError::NoFolder);
    }
    match first {
        Preparation::Nothing => {}
        Preparation::Sample(write) => write(&folder).map_err(WelcomeError::Sample)?,
        Preparation::Adoption(adoption) => adoption.write()?,
    }
    let workspace = match Workspace::open(&folder, plugins.games.definitions()) {
        Err(error @ OpenError::NoProject(_)) if folder.is_dir() => {
            let adoption = adopt::plan(&folder)?;
            if adoption.collections.is_empty() && adoption.left_out.is_empty() {
                return Err(error.into());
            }
            return Ok(Opened::Offer(folder, adoption));
        }
        opened => opened?,
    };
    if let Some(newer) = workspace.project().newer_format() {
        return Err(WelcomeError::NewerFormat(Box::new(newer.clone())));
    }
    Ok(Opened::Project(Box::new(workspace)))
}

/// The screen on which a project is made or opened.
pub(crate) struct Welcome {
    plugins: Plugins,
    /// It can always be typed, since some desktops have no dialog to offer.
    folder: String,
    browsing: Option<Job<Option<PathBuf>>>,
    opening: Option<Job<Result<Opened, WelcomeError>>>,
    offer: Option<(PathBuf, Adoption)>,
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
            offer: None,
            error: None,
        }
    }

    /// Returns a project once one has been opened.
    pub(crate) fn show(&mut self, ui: &mut Ui, preferences: &Preferences) -> Option<Workspace> {
        if let Some(Some(folder)) = Job::finish(&mut self.browsing) {
            self.folder = folder.display().to_string();
        }
        CentralPanel::default().show(ui, |ui| {
            let (width, share) = if self.offer.is_some() {
                (OFFER_WIDTH, 0.9)
            } else {
                (WIDTH, 0.6)
            };
            let column = egui::Rect::from_center_size(
                ui.max_rect().center(),
                [
                    width.min(ui.available_width()),
                    ui.available_height() * share,
                ]
                .into(),
            );
            ui.scope_builder(egui::UiBuilder::new().max_rect(column), |ui| {
                let Some((folder, offer)) = self.offer.take() else {
                    ui.add_enabled_ui(self.opening.is_none(), |ui| self.column(ui, preferences));
                    return;
                };
                match adoption::ask(ui, &folder, &offer) {
                    Some(true) => self.open(ui, &folder, Preparation::Adoption(offer)),
                    Some(false) => {}
                    None => self.offer = Some((folder, offer)),
                }
            });
        });
        match Job::finish(&mut self.opening)? {
            Ok(Opened::Project(workspace)) => return Some(*workspace),
            Ok(Opened::Offer(folder, adoption)) => self.offer = Some((folder, adoption)),
            Err(error) => self.error = Some(error),
        }
        ui.request_repaint();
        None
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
                self.open(
                    ui,
                    &folder,
                    Preparation::Sample(self.plugins.write_sample.clone()),
                );
            }
            if labelled_button(ui, Icon::FolderOpen, "Open").clicked() {
                self.open(ui, &folder, Preparation::Nothing);
            }
            if self.opening.is_some() {
                ui.weak("Opening…");
            }
        });
        match &self.error {
            Some(error) => ui.label(prose(&error.to_string(), 14.0, colors(ui).error)),
            None => ui.weak(format!(
                "The sample has {} to change. It goes in a new or empty folder.\n\
                 To work on a game of your own, open the folder of its RON files.",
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
                self.open(ui, root, Preparation::Nothing);
            }
        }
    }

    fn open(&mut self, ui: &Ui, folder: &Path, first: Preparation) {
        let (plugins, folder) = (self.plugins.clone(), folder.to_owned());
        self.opening = Some(Job::start(ui.ctx(), move || open(&plugins, folder, first)));
        self.error = None;
    }
}
