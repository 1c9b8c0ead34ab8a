//! The views of Zodiac Duel: the card gallery, the designers of cards and gimmicks, and the arena editor.

mod arena;
mod designer;
mod gallery;
mod loaded;
mod outline;
mod placeholders;
mod preview;
mod timeline;

use std::collections::HashMap;

use egui::Ui;
use playbench_core::project::Record;
use playbench_core::{Address, Finding, Project, RecordType};
use playbench_editor::{
    Amendment, EditorContext, EditorPlugin, PartCommand, PluginPage, show_load_errors,
};
use playbench_ui::Icon;
use playbench_ui::theme::colors;

use self::loaded::LoadedContent;
use crate::schema::{Arena, Gimmick, Move, NAME, Reveal, Skill};

/// What Zodiac Duel adds to the editor.
#[derive(Default)]
pub(crate) struct DuelEditor {
    loaded: LoadedContent,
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

impl EditorPlugin for DuelEditor {
    fn game(&self) -> &'static str {
        NAME
    }

    fn pages(&self) -> &'static [PluginPage] {
        &[PluginPage {
            name: "Card gallery",
            icon: Icon::GalleryHorizontalEnd,
        }]
    }

    fn show_page(&mut self, _: &str, ui: &mut Ui, context: &mut EditorContext) {
        self.loaded.update(&context.project());
        let Some(content) = self.loaded.latest() else {
            return show_load_errors(ui, context, &self.loaded.findings);
        };
        warn(
            ui,
            &self.loaded.findings,
            "Cards may be missing or out of date",
        );
        self.gallery.show(ui, context, content, &mut self.language);
    }

    fn page_collection(&self, _: &str) -> Option<&'static str> {
        Some(Skill::COLLECTION)
    }

    fn amendment(&self) -> Option<Amendment> {
        Some(placeholders::follow_parts)
    }

    fn record_tabs(&self, collection: &str) -> &'static [&'static str] {
        match collection {
            Skill::COLLECTION | Gimmick::COLLECTION | Move::COLLECTION | Reveal::COLLECTION => {
                &["Design"]
            }
            Arena::COLLECTION => &["Layout"],
            _ => &[],
        }
    }

    fn show_record_tab(
        &mut self,
        _: &str,
        ui: &mut Ui,
        context: &mut EditorContext,
        record: Record<'_>,
    ) {
        self.loaded.update(&context.project());
        let address = record.address();
        let loaded = &self.loaded;
        if address.collection() == Arena::COLLECTION {
            // Its handles write by position in the list, so they must be those of the text as it is.
            return match loaded
                .with(&address)
                .and_then(|content| Some((content, content.arena(record.id()).ok()?)))
            {
                Some((content, arena)) => self
                    .arenas
                    .entry(address)
                    .or_default()
                    .show(ui, context, content, arena, record),
                None => show_load_errors(ui, context, &loaded.findings),
            };
        }
        let Some(content) = loaded
            .latest_with(&address)
            .filter(|_| record.syntax_error().is_none())
        else {
            return show_load_errors(ui, context, &loaded.findings);
        };
        if loaded.with(&address).is_none() {
            warn(
                ui,
                &loaded.findings,
                "The face and the preview are out of date",
            );
        }
        self.designers.entry(address).or_default().show(
            ui,
            context,
            (content, loaded.version),
            record,
            &mut self.language,
        );
    }

    fn run_on_part(
        &mut self,
        command: PartCommand,
        context: &mut EditorContext,
        record: Record<'_>,
    ) -> bool {
        self.loaded.update(&context.project());
        let address = record.address();
        if let Some(designer) = self.designers.get_mut(&address) {
            return designer.run_on_part(command, context, record);
        }
        let arena = self
            .loaded
            .with(&address)
            .and_then(|content| content.arena(record.id()).ok());
        let editor = self.arenas.get_mut(&address);
        editor
            .zip(arena)
            .is_some_and(|(editor, arena)| editor.run_on_part(command, context, arena))
    }
}

/// Says under a view what follows from the first of these findings, if there is one.
fn warn(ui: &mut Ui, findings: &[Finding], consequence: &str) {
    if let Some(Finding { file, line, .. }) = findings.first() {
        let words = format!("{consequence} until {file}:{line} is mended");
        egui::Panel::bottom("out of date")
            .show(ui, |ui| ui.colored_label(colors(ui).warning, words));
    }
}
