//! The manual and the list of keys, which the Help menu opens.

use egui::{Frame, Grid, RichText, ScrollArea, Ui};
use egui_commonmark::{CommonMarkCache, CommonMarkViewer};

use crate::context::{Command, Dialog, EditorContext};
use crate::dialogs::choice;

/// Each page with its title and the name that links have for it.
const PAGES: [(&str, &str, &str); 11] = [
    (
        "For designers",
        "designers.md",
        include_str!("../../docs/designers.md"),
    ),
    ("Levels", "levels.md", include_str!("../../docs/levels.md")),
    ("Tiled", "tiled.md", include_str!("../../docs/tiled.md")),
    (
        "Formulas",
        "formulas.md",
        include_str!("../../docs/formulas.md"),
    ),
    (
        "Spreadsheets",
        "spreadsheets.md",
        include_str!("../../docs/spreadsheets.md"),
    ),
    (
        "Playtesting",
        "playtest.md",
        include_str!("../../docs/playtest.md"),
    ),
    ("Tuning", "tuning.md", include_str!("../../docs/tuning.md")),
    (
        "Sharing",
        "sharing.md",
        include_str!("../../docs/sharing.md"),
    ),
    ("Git", "git.md", include_str!("../../docs/git.md")),
    ("Limits", "limits.md", include_str!("../../docs/limits.md")),
    (
        "Findings",
        "findings.md",
        include_str!("../../docs/findings.md"),
    ),
];
const PAGE_WIDTH: f32 = 820.0;

/// The keys that are no command's.
const TABLE_KEYS: [(&str, &str); 9] = [
    ("Edit a cell, or open a list", "Enter, or type"),
    ("Take back what was typed", "Escape"),
    ("A new line in a cell", "Shift+Enter"),
    ("Extend the selection", "Shift+arrows, Shift+click"),
    ("Add to the selection", "Ctrl+click"),
    ("Select all", "Ctrl+A"),
    ("Fill down", "Ctrl+D"),
    ("Clear the selection", "Delete"),
    ("Add records", "Type or paste in the last row"),
];

/// The manual's tab.
#[derive(Default)]
pub(crate) struct Manual {
    page: usize,
    cache: CommonMarkCache,
}

impl Manual {
    pub(crate) fn show(&mut self, ui: &mut Ui, context: &mut EditorContext) {
        Frame::new().inner_margin(10).show(ui, |ui| {
            ui.horizontal_wrapped(|ui| {
                for (page, (title, ..)) in PAGES.into_iter().enumerate() {
                    ui.selectable_value(&mut self.page, page, title);
                }
            });
            ScrollArea::both()
                .id_salt(self.page)
                .auto_shrink(false)
                .show(ui, |ui| {
                    ui.set_max_width(PAGE_WIDTH.min(ui.available_width()));
                    CommonMarkViewer::new().show(ui, &mut self.cache, PAGES[self.page].2);
                });
        });
        // A link to another of these pages leads there. The rest are to pages that only the repository has.
        let mut elsewhere = None;
        ui.output_mut(|output| {
            output.commands.retain(|command| {
                let egui::OutputCommand::OpenUrl(link) = command else {
                    return true;
                };
                let page = PAGES
                    .iter()
                    .position(|(_, file, _)| link.url.starts_with(file));
                self.page = page.unwrap_or(self.page);
                let is_online = link.url.starts_with("https:");
                if page.is_none() && !is_online && !link.url.starts_with('#') {
                    elsewhere = Some(link.url.clone());
                }
                is_online
            });
        });
        if let Some(page) = elsewhere {
            context.show_status(format!(
                "That page is docs/{page}, in Playbench's repository"
            ));
        }
    }
}

/// Lists the keys.
pub(crate) struct Keys;

fn key_list(ui: &mut Ui, heading: &str, rows: impl Iterator<Item = (String, String)>) {
    ui.label(RichText::new(heading).strong());
    Grid::new(heading)
        .striped(true)
        .spacing([16.0, 2.0])
        .show(ui, |ui| {
            for (action, keys) in rows {
                ui.label(action);
                ui.weak(keys);
                ui.end_row();
            }
        });
}

impl Dialog for Keys {
    fn show(&mut self, ui: &mut Ui, context: &mut EditorContext) -> Option<()> {
        ui.heading("Keys");
        let ctx = ui.ctx().clone();
        let name = |command: Command| match command {
            Command::UndoOrRedo(direction) => format!("{direction:?}"),
            _ => command.name(context),
        };
        let commands = Command::listed()
            .chain([Command::Commands])
            .map(|command| (name(command), command.keys(&ctx)));
        ui.columns_const(|[left, right]| {
            key_list(
                left,
                "Anywhere",
                commands.filter(|(_, keys)| !keys.is_empty()),
            );
            key_list(
                right,
                "In a table",
                TABLE_KEYS
                    .into_iter()
                    .map(|(action, keys)| (action.into(), keys.into())),
            );
            right.weak("The painter's buttons show their keys under the pointer.");
        });
        choice(ui, true, &["Close"]).map(drop)
    }

    fn closes_on_click_outside(&self) -> bool {
        true
    }

    fn width(&self) -> f32 {
        820.0
    }
}
