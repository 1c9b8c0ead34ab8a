//! The views of Zodiac Duel: the card gallery, the designers of cards and gimmicks, and the arena editor.

mod arena;
mod designer;
mod gallery;
mod outline;
mod preview;
mod timeline;

use std::collections::HashMap;

use egui::Ui;
use playbench_core::tooling::Record;
use playbench_core::{Address, Finding, Project, RecordType};
use playbench_games::Game;
use playbench_games::duel::{Content, Duel};
use playbench_player::window::Icon;
use playbench_player::window::theme::colors;
use playbench_schemas::duel::{Arena, Gimmick, Move, NAME, Reveal, Skill};

use crate::derived::Derived;
use crate::desk::Desk;
use crate::specialist::{Page, Specialist, not_loaded};

/// The last content that loaded, so that a view stays up while a value in it is half typed.
#[derive(Default)]
struct Loaded {
    seen: Derived<()>,
    content: Option<Content>,
    /// Counts the times that it has changed.
    version: u64,
    /// Why the project as it is now does not load.
    findings: Vec<Finding>,
}

impl Loaded {
    fn follow(&mut self, project: &Project) {
        self.seen.get(project, || match Duel::load(project) {
            Ok(content) => {
                (self.content, self.version, self.findings) =
                    (Some(content), self.version + 1, Vec::new())
            }
            Err(findings) => self.findings = findings,
        });
    }
}

#[derive(Default)]
pub(crate) struct DuelViews {
    loaded: Loaded,
    /// The language that cards are shown in, if not the project's first.
    language: Option<String>,
    gallery: gallery::Gallery,
    designers: HashMap<Address, designer::Designer>,
    arenas: HashMap<Address, arena::ArenaEditor>,
}

/// Buttons for the project's languages. Returns the chosen one.
fn language_picker(ui: &mut Ui, project: &Project, chosen: &mut Option<String>) -> String {
    let languages = project.languages();
    let current = chosen
        .clone()
        .filter(|chosen| languages.contains(&chosen.as_str()))
        .unwrap_or_else(|| languages[0].to_owned());
    for language in languages.iter().filter(|_| languages.len() > 1) {
        if ui
            .selectable_label(*language == current, *language)
            .accessible_name(format!("Show in {language}"))
            .clicked()
        {
            *chosen = Some((*language).to_owned());
        }
    }
    current
}

impl Specialist for DuelViews {
    fn game(&self) -> &'static str {
        NAME
    }

    fn pages(&self) -> &'static [Page] {
        &[Page {
            name: "Card gallery",
            icon: Icon::GalleryHorizontalEnd,
        }]
    }

    fn show_page(&mut self, _: &str, ui: &mut Ui, desk: &mut Desk) {
        self.loaded.follow(&desk.project());
        match &self.loaded.content {
            Some(content) if self.loaded.findings.is_empty() => {
                self.gallery.show(ui, desk, content, &mut self.language)
            }
            _ => not_loaded(ui, &self.loaded.findings),
        }
    }

    fn sides(&self, collection: &str) -> &'static [&'static str] {
        match collection {
            Skill::COLLECTION | Gimmick::COLLECTION | Move::COLLECTION | Reveal::COLLECTION => {
                &["Design"]
            }
            Arena::COLLECTION => &["Layout"],
            _ => &[],
        }
    }

    fn show_side(&mut self, _: &str, ui: &mut Ui, desk: &mut Desk, record: Record<'_>) {
        self.loaded.follow(&desk.project());
        let (
            address,
            Loaded {
                content, findings, ..
            },
        ) = (record.address(), &self.loaded);
        let Some(content) = content.as_ref().filter(|_| record.damage().is_none()) else {
            return not_loaded(ui, findings);
        };
        if address.collection() != Arena::COLLECTION {
            if let Some(finding) = findings.first() {
                let words = format!(
                    "The face and the preview are out of date until {}:{} is mended",
                    finding.file, finding.line
                );
                egui::Panel::bottom("out of date")
                    .show(ui, |ui| ui.colored_label(colors(ui).warning, words));
            }
            return self.designers.entry(address).or_default().show(
                ui,
                desk,
                (content, self.loaded.version),
                record,
                &mut self.language,
            );
        }
        match content.arena(record.id()) {
            // Its handles write by position in the list, so they must be those of the text as it is.
            Ok(arena) if findings.is_empty() => self
                .arenas
                .entry(address)
                .or_default()
                .show(ui, desk, content, arena, record),
            _ => not_loaded(ui, findings),
        }
    }
}
