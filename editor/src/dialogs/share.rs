//! Writes a web site on which anyone can play the project's games.

use std::error::Error;
use std::path::PathBuf;

use egui::Ui;
use playbench_core::Project;

use super::file_field::{FOLDER, FileField};
use super::{WIDE, choice, validation_note};
use crate::context::{Dialog, EditorContext};
use crate::job::Job;

type Written = Result<PathBuf, Box<dyn Error + Send + Sync>>;

struct GameChoice {
    name: &'static str,
    title: &'static str,
    is_chosen: bool,
}

pub(crate) struct ShareDialog {
    games: Vec<GameChoice>,
    folder: FileField,
    job: Option<Job<Written>>,
    written: Option<Written>,
}

impl ShareDialog {
    pub(crate) fn new(project: &Project) -> Self {
        let games = project.games().map(|game| GameChoice {
            name: game.name,
            title: game.title,
            is_chosen: true,
        });
        let name = project.root().file_name().unwrap_or_default().display();
        Self {
            games: games.collect(),
            folder: FileField::new(format!("{name}-site"), FOLDER),
            job: None,
            written: None,
        }
    }
}

impl Dialog for ShareDialog {
    fn show(&mut self, ui: &mut Ui, context: &mut EditorContext) -> Option<()> {
        if let Some(written) = Job::finish(&mut self.job) {
            self.written = Some(written);
        }
        let project = context.project();
        let folder = self.folder.path(&project);
        if let Some(Ok(zip)) = &self.written {
            ui.heading("The site is ready");
            ui.label(format!("{}\n{}", folder.display(), zip.display()));
            ui.weak(
                "It does not run from a file: put the folder or the zip on any web host, and send its link. \
                 Testers answer with \
                 a file of their plays: drop that on this window.",
            );
            return choice(ui, true, &["Close"]).map(drop);
        }
        ui.heading("Share on the web");
        ui.horizontal_wrapped(|ui| {
            for game in &mut self.games {
                ui.checkbox(&mut game.is_chosen, game.title);
            }
        });
        self.folder.show(ui, rfd::FileDialog::pick_folder);
        let chosen = self.games.iter().filter(|game| game.is_chosen);
        let chosen = Vec::from_iter(chosen.map(|game| game.name.to_owned()));
        match &self.written {
            _ if self.job.is_some() => validation_note(ui, Ok("Writing the site…")),
            _ if chosen.is_empty() => validation_note(ui, Err("Choose a game.")),
            Some(Err(error)) => validation_note(ui, Err(&error.to_string())),
            _ => {
                let words = "Anyone with the link can read these games' records, with your unsaved edits and stored \
                     solutions, but no drafts or comments. The site goes to";
                validation_note(ui, Ok(&format!("{words} {}", folder.display())));
            }
        }
        let can_start = self.job.is_none() && !chosen.is_empty();
        if choice(ui, can_start, &["Write the site", "Cancel"])? == 1 {
            return Some(());
        }
        let write_site = context.plugins.write_site.clone();
        self.job = Some(Job::start(ui.ctx(), move || {
            write_site(&project, &chosen, &folder)
        }));
        None
    }

    fn width(&self) -> f32 {
        WIDE
    }
}
