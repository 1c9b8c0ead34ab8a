//! A record's tab: its painter if it has a grid, its form, and its uses.

use egui::{Align, Frame, Layout, Margin, RichText, ScrollArea, Ui};
use playbench_core::project::{Record, Usage};
use playbench_core::{Address, Project, Step};
use playbench_ui::Icon;
use playbench_ui::widgets::{icon_button, labelled_button};

use crate::cache::Cache;
use crate::conflicts::{ConflictView, marked_files};
use crate::context::{
    Command, CommandTarget, EditorContext, EditorPlugin, PartCommand, PluginViews, Request,
};
use crate::form::RecordForm;
use crate::new_ids::lone_record;
use crate::painter::Painter;
use crate::tileset_view::TilesetView;
use crate::used_by;
use crate::widgets::{collection_color, finding_note, placeholder, text_width, verdict_label};

/// What a record's tab shows of it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum RecordTab {
    Paint,
    Tileset,
    /// A view that the record's game has for it.
    Plugin(&'static str),
    Fields,
    Uses,
}

/// The state of a record's tab.
#[derive(Default)]
pub(crate) struct RecordView {
    /// With none, it is the first that the record has.
    pub(crate) tab: Option<RecordTab>,
    uses: Cache<Vec<Usage>>,
    painter: Painter,
    tileset: TilesetView,
    conflicts: ConflictView,
    /// The value to bring into view.
    reveal: Option<Address>,
}

impl RecordView {
    /// Whether it is on a view of its game's, if its game has one for it.
    pub(crate) fn shows_plugin_tab(&self) -> bool {
        matches!(self.tab, None | Some(RecordTab::Plugin(_)))
    }

    /// Has the painter carry a command out on its selected entities. Returns whether it has any.
    pub(crate) fn run_on_part(&mut self, command: PartCommand) -> bool {
        matches!(self.tab, None | Some(RecordTab::Paint)) && self.painter.run_on_part(command)
    }

    /// Brings a field, a cell or an entity into view.
    pub(crate) fn reveal(&mut self, project: &Project, address: &Address) {
        if let Some(record) = project
            .record(address)
            .filter(|_| !address.steps().is_empty())
        {
            // An entity's fields are in the form too, so whoever is there stays there.
            let is_painted = (self.tab != Some(RecordTab::Fields)
                || record.cell_at(address.steps()).is_some())
                && self.painter.reveal(record, address);
            let is_in_tileset = record.collection().has_tilesets
                && self.tab.is_none_or(|tab| tab == RecordTab::Tileset);
            if !is_in_tileset
                || !matches!(address.steps(), [Step::Name(name), ..] if name == "tiles" || name == "terrain_sets")
            {
                self.tab = (!is_painted).then_some(RecordTab::Fields);
                self.reveal = (!is_painted).then(|| address.clone());
            }
        }
    }

    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        context: &mut EditorContext,
        plugin_views: &mut PluginViews,
        address: &Address,
    ) {
        let project = context.project();
        let Some(record) = project.record(address) else {
            let error = project
                .find(address)
                .err()
                .map(|error| error.to_string())
                .unwrap_or_default();
            return placeholder(ui, format!("This record is not there now.\n{error}"));
        };
        if let Some(path) = marked_files(&project)
            .iter()
            .find(|path| record.files().any(|own| own == *path))
            && self.conflicts.has_conflicts(ui.ctx(), &project, path)
        {
            return self.conflicts.show(ui, context, path);
        }
        let plugin = plugin_views.of(record.collection().game);
        let own = plugin
            .iter()
            .flat_map(|plugin| plugin.record_tabs(address.collection()))
            .map(|name| RecordTab::Plugin(name));
        let (has_layers, has_tilesets) = (
            record.collection().has_layers(),
            record.collection().has_tilesets,
        );
        let tabs: Vec<RecordTab> = (has_layers.then_some(RecordTab::Paint).into_iter())
            .chain(has_tilesets.then_some(RecordTab::Tileset))
            .chain(own)
            .chain([RecordTab::Fields, RecordTab::Uses])
            .collect();
        Frame::new()
            .inner_margin(Margin::symmetric(10, 6))
            .show(ui, |ui| {
                ui.horizontal(|ui| self.header(ui, context, record, &tabs));
                if let Some((level, proof)) = &context.verdict
                    && level == address
                {
                    verdict_label(ui, proof.as_deref());
                }
            });
        let tab = self.tab.unwrap_or(tabs[0]);
        if let RecordTab::Plugin(name) = tab {
            if let Some(plugin) = plugin {
                plugin.show_record_tab(name, ui, context, record);
            }
            return;
        }
        if tab == RecordTab::Uses {
            let uses = self.uses.get(&project, || project.uses_of(address));
            Frame::new()
                .inner_margin(Margin::symmetric(10, 6))
                .show(ui, |ui| {
                    if uses.is_empty() {
                        ui.weak(format!("Nothing refers to {}.", record.id()));
                    }
                    used_by::list(ui, context, address, uses, f32::INFINITY);
                });
            return;
        }
        if tab == RecordTab::Tileset {
            return self.tileset.show(ui, context, record);
        }
        if tab == RecordTab::Paint {
            return self
                .painter
                .show(ui, context, plugin.and_then(EditorPlugin::grids), record);
        }
        ScrollArea::both().auto_shrink(false).show(ui, |ui| {
            Frame::new()
                .inner_margin(Margin::symmetric(14, 6))
                .show(ui, |ui| {
                    if let Some(error) = record.syntax_error() {
                        finding_note(ui, error);
                        if labelled_button(ui, Icon::Code, "Mend it in the source").clicked() {
                            context.requests.push(Request::ShowSource(
                                error.file.clone(),
                                Some(error.span.start()),
                            ));
                        }
                        ui.disable();
                    }
                    RecordForm::new(context, &project, record)
                        .revealing(self.reveal.take())
                        .show(ui);
                });
        });
    }

    fn header(
        &mut self,
        ui: &mut Ui,
        context: &mut EditorContext,
        record: Record<'_>,
        tabs: &[RecordTab],
    ) {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let target = CommandTarget::from(record.address());
            if record.collection().game.is_some()
                && labelled_button(ui, Icon::Play, "Play")
                    .on_hover_text("Play this (F5)")
                    .clicked()
            {
                context
                    .requests
                    .push(Request::Run(Command::Play, target.clone()));
            }
            for (icon, name, command) in [
                (Icon::Trash2, "Delete record", Command::Delete),
                (Icon::Copy, "Duplicate record", Command::Duplicate),
                (Icon::Pencil, "Rename record", Command::Rename),
                (Icon::Code, "Show source", Command::Source),
            ] {
                if command.is_possible(context, &target) && icon_button(ui, icon, name).clicked() {
                    context.requests.push(Request::Run(command, target.clone()));
                }
            }
            ui.separator();
            let project = context.project();
            let uses = format!(
                "Used by {}",
                self.uses
                    .get(&project, || project.uses_of(&record.address()))
                    .len()
            );
            for &tab in tabs.iter().rev() {
                let name = match tab {
                    RecordTab::Paint => "Paint",
                    RecordTab::Tileset => "Sheet",
                    RecordTab::Plugin(name) => name,
                    RecordTab::Fields => "Fields",
                    RecordTab::Uses => &uses,
                };
                if ui
                    .selectable_label(self.tab.unwrap_or(tabs[0]) == tab, name)
                    .clicked()
                {
                    self.tab = Some(tab);
                }
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.add(
                    egui::Label::new(RichText::new(record.id()).heading().color(collection_color(
                        ui,
                        &project,
                        &record.collection().name,
                    )))
                    .truncate(),
                )
                .on_hover_text(record.file().as_str());
                let collection = &record.collection().name;
                let words = format!("in {collection}");
                if text_width(ui, &words) < ui.available_width()
                    && lone_record(&project, collection).is_none()
                {
                    let link = ui.link(words).on_hover_text("Show its table (Ctrl+T)");
                    if link.clicked() {
                        context
                            .requests
                            .push(Request::Run(Command::Table, record.address().into()));
                    }
                }
            });
        });
    }
}
