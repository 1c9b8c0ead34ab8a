//! The panel beside a level: its layers and its lists of entities, and the tiles to paint with.

use egui::{Atom, Button, Color32, IdSalt, RichText, ScrollArea, Ui, Vec2};
use playbench_core::Address;
use playbench_core::tileset::LoadedTileset;
use playbench_ui::Icon;
use playbench_ui::widgets::{
    icon_button, icon_toggle, labelled_button, small_icon_toggle, with_icon,
};

use super::choices::Brush;
use super::toolbar::TRANSFORMS;
use super::{PaintTarget, Painter};
use crate::context::Request;
use crate::dialogs::AddTileset;
use crate::sprite_sheets::SheetPicker;
use crate::tab::Tab;
use crate::widgets::{combo_box, icon_button_if};

const ROW_HEIGHT: f32 = 22.0;
const TERRAIN_SIDE: f32 = 24.0;

impl Painter {
    pub(super) fn side_panel(&mut self, ui: &mut Ui, target: &mut PaintTarget<'_>) {
        let collection = target.level.record.collection();
        ui.horizontal(|ui| header(ui, target));
        let height = (ui.available_height() * 0.45).max(3.0 * ROW_HEIGHT);
        ScrollArea::vertical()
            .id_salt("layers")
            .max_height(height)
            .show(ui, |ui| {
                ui.spacing_mut().item_spacing = [2.0, 0.0].into();
                for holder in collection.entity_fields() {
                    let field = &holder.field.name;
                    let count = target
                        .level
                        .entities
                        .iter()
                        .filter(|own| own.holder.field.name == *field)
                        .count();
                    let is_chosen = target.choices.entities.as_ref() == Some(field);
                    if row(
                        ui,
                        target,
                        Icon::MapPin,
                        field,
                        &count.to_string(),
                        is_chosen,
                    ) {
                        (target.choices.entities, self.selection) = (Some(field.clone()), None);
                        self.handles.selected.clear();
                    }
                }
                for (index, layer) in collection.layers.iter().enumerate().rev() {
                    let is_chosen =
                        target.choices.entities.is_none() && target.layer_index() == index;
                    if row(ui, target, Icon::Layers2, &layer.field, "", is_chosen) {
                        (target.choices.layer, target.choices.entities) =
                            (layer.field.clone(), None);
                    }
                }
            });
        ui.separator();
        match target.choices.entity_field(collection) {
            Some(holder) => self.entity_panel(ui, target, holder),
            None if target.layer().palette.uses_tilesets() => tiles(ui, target),
            None => {}
        }
    }
}

fn header(ui: &mut Ui, target: &mut PaintTarget<'_>) {
    let (collection, index) = (target.level.record.collection(), target.layer_index());
    ui.strong("Layers");
    ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        if icon_button(ui, Icon::Settings2, "Set up layers and entities").clicked() {
            target
                .context
                .requests
                .push(Request::Pin(Tab::Type(collection.name.clone())));
        }
        let field = &target.layer().field;
        for (icon, way, to) in [
            (Icon::ArrowDown, "down", index.wrapping_sub(1)),
            (Icon::ArrowUp, "up", index + 1),
        ] {
            let is_possible = target.choices.entities.is_none() && to < collection.layers.len();
            if icon_button_if(ui, is_possible, icon, &format!("Move the layer {way}")) {
                target.choices.layer.clone_from(field);
                target
                    .context
                    .edit(&format!("Move {field} {way}"), None, |edit| {
                        edit.move_layer(&collection.name, field, to)
                    });
            }
        }
    });
}

/// A layer or a list of entities. Returns whether its name was clicked.
fn row(
    ui: &mut Ui,
    target: &mut PaintTarget<'_>,
    icon: Icon,
    field: &str,
    aside: &str,
    is_chosen: bool,
) -> bool {
    let choices = &mut target.choices;
    let (is_hidden, is_locked) = (
        choices.is_hidden(target.level.record.collection(), field),
        choices.locked.contains(field),
    );
    let row = |ui: &mut Ui| {
        for (is_on, set, [off, on]) in [
            (
                is_hidden,
                &mut choices.toggled,
                [(Icon::Eye, "Hide"), (Icon::EyeOff, "Show")],
            ),
            (
                is_locked,
                &mut choices.locked,
                [(Icon::LockOpen, "Lock"), (Icon::Lock, "Unlock")],
            ),
        ] {
            let (icon, verb) = if is_on { on } else { off };
            if small_icon_toggle(ui, icon, &format!("{verb} {field}"), is_on).clicked()
                && !set.remove(field)
            {
                set.insert(field.to_owned());
            }
        }
        ui.spacing_mut().button_padding.y = 0.0;
        let button = Button::selectable(is_chosen, with_icon(icon, field))
            .right_text(RichText::new(aside).weak());
        let button = button
            .truncate()
            .min_size([ui.available_width(), ROW_HEIGHT].into());
        ui.add(button)
            .accessible_name(format!("Layer {field}"))
            .clicked()
    };
    ui.spacing_mut().interact_size.y = ROW_HEIGHT;
    ui.horizontal(row).inner
}

/// The terrains and the tiles of the tilesets.
fn tiles(ui: &mut Ui, target: &mut PaintTarget<'_>) {
    let (sheets, layer) = (target.sheets.clone(), target.layer());
    if target.choices.tileset.is_empty() {
        let mut codes = target
            .level
            .layers
            .iter()
            .flat_map(|grid| grid.rows().flatten());
        let used = codes.find_map(|code| Some(sheets.tilesets.tile(*code)?.tileset));
        if let Some(tileset) = used.or(sheets.tilesets.all().first()) {
            target.choices.tileset.clone_from(&tileset.id);
        }
    }
    let Some(tileset) = sheets
        .tilesets
        .get(&target.choices.tileset)
        .or(sheets.tilesets.all().first())
    else {
        ui.weak("A layer is painted with the tiles of a sprite sheet.");
        if labelled_button(ui, Icon::Plus, "Add tileset").clicked() {
            target
                .context
                .open_dialog(AddTileset::new(&target.context.project()));
        }
        return;
    };
    let brush = target.choices.brush(layer);
    ui.horizontal(|ui| brush_bar(ui, target, tileset, brush.as_ref()));
    ui.horizontal_wrapped(|ui| {
        for terrain in tileset.terrain_sets.iter().flat_map(|set| &set.terrains) {
            let is_chosen = brush.as_ref().and_then(Brush::only) == Some(terrain.code);
            let picture = IdSalt::new("terrain");
            let button = Button::selectable(
                is_chosen,
                (
                    Atom::custom(picture, Vec2::splat(TERRAIN_SIDE)),
                    &terrain.name,
                ),
            );
            let shown = button.frame_when_inactive(true).truncate().atom_ui(ui);
            if let Some(rect) = shown.rect(picture) {
                sheets.paint(ui, sheets.sample(terrain.code), rect, Color32::WHITE);
            }
            let button = shown
                .response
                .accessible_name(format!("Terrain {}", terrain.name));
            if button
                .on_hover_text("A terrain: its edges and corners choose themselves")
                .clicked()
            {
                target.choices.choose(layer, Brush::single(terrain.code));
            }
        }
    });
    if tileset.sheet_size.is_none() {
        ui.weak("Its sheet cannot be used: see the problems.");
        return;
    }
    let width = ui.available_width();
    ScrollArea::both()
        .id_salt("sheet")
        .auto_shrink(false)
        .show(ui, |ui| {
            let picker = SheetPicker::show(ui, &sheets, tileset, width);
            if let Some(block) = picker.chosen(ui) {
                let (source, is_random) = (
                    Some((tileset.id.clone(), block)),
                    brush.as_ref().is_some_and(|own| own.is_random),
                );
                target.choices.choose(
                    layer,
                    Brush {
                        stamp: block.stamp(tileset),
                        source,
                        is_random,
                    },
                );
            }
            if let Some((_, block)) = brush
                .and_then(|brush| brush.source)
                .filter(|(id, _)| *id == tileset.id)
            {
                picker.outline(ui, block);
            }
        });
}

fn brush_bar(
    ui: &mut Ui,
    target: &mut PaintTarget<'_>,
    tileset: &LoadedTileset,
    brush: Option<&Brush>,
) {
    let project = target.context.project();
    ui.spacing_mut().item_spacing.x = 1.0;
    ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
        let is_random = brush.is_some_and(|brush| brush.is_random);
        if icon_toggle(
            ui,
            Icon::Dices,
            "Paint any one of the chosen tiles",
            is_random,
        )
        .clicked()
            && let Some(brush) = brush
        {
            target.choices.choose(
                target.layer(),
                Brush {
                    is_random: !is_random,
                    ..brush.clone()
                },
            );
        }
        for (transform, icon, name, key) in TRANSFORMS.into_iter().rev() {
            if icon_button(ui, icon, &format!("{name}: the brush ({})", key.name())).clicked() {
                target.turn_brush(transform);
            }
        }
        let entries = |ui: &mut Ui| {
            for own in project.tilesets().all() {
                ui.selectable_value(&mut target.choices.tileset, own.id.clone(), &own.id);
            }
            ui.separator();
            if ui.button(format!("Edit {}", tileset.id)).clicked()
                && let Some(collection) = project.tilesets_collection()
            {
                target
                    .context
                    .pin_record(Address::new(&collection.name, &tileset.id));
            }
            if ui.button("Add tileset").clicked() {
                target.context.open_dialog(AddTileset::new(&project));
            }
        };
        let menu = combo_box("tileset", &tileset.id)
            .truncate()
            .width(ui.available_width());
        menu.show_ui(ui, entries)
            .response
            .accessible_name("Tileset");
    });
}
