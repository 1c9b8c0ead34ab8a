//! The part of the type designer that sets up levels: their entities, their layers and the tilesets.

use egui::{Button, DragValue, Ui};
use playbench_authoring::design::{SchemaChange, plan_migration};
use playbench_authoring::{EditError, Transaction};
use playbench_core::entities::EntityField;
use playbench_core::limits::MAX_TILE_SIDE;
use playbench_core::project::Collection;
use playbench_core::schema::{Placement, Role};
use playbench_core::{Address, counted};
use playbench_ui::Icon;
use playbench_ui::widgets::{icon_button, labelled_button};
use serde_json::Value as Json;

use super::{NAME_WIDTH, cell, tiles};
use crate::context::{Dialog, EditorContext};
use crate::dialogs::{AddTileset, Confirm, choice, field, row, validation_note};
use crate::form::{pick_asset, pick_tile};
use crate::widgets::{combo_box, icon_button_if, small_art};

pub(super) fn section(ui: &mut Ui, title: &str, words: &str) {
    ui.spacing_mut().item_spacing = [6.0, 4.0].into();
    ui.add_space(12.0);
    ui.heading(title);
    ui.weak(words);
}

pub(super) fn show(ui: &mut Ui, context: &mut EditorContext, collection: &Collection) {
    let (project, name) = (context.project(), &collection.name);
    section(
        ui,
        "Entities",
        "Enemies, doors and all else that you place on a level.",
    );
    for holder in collection.entity_fields() {
        ui.push_id(&holder.field.name, |ui| {
            ui.horizontal(|ui| entity_row(ui, context, collection, holder))
        });
    }
    if labelled_button(ui, Icon::Plus, "Add entities").clicked() {
        context.open_dialog(NameDialog::new(
            name,
            Subject::Entities {
                is_list: true,
                target: None,
            },
        ));
    }
    section(
        ui,
        "Layers",
        "From the top down. Each is a CSV file in every level.",
    );
    for index in (0..collection.layers.len()).rev() {
        ui.push_id(&collection.layers[index].field, |ui| {
            ui.horizontal(|ui| layer_row(ui, context, collection, index))
        });
    }
    if labelled_button(ui, Icon::Plus, "Add layer").clicked() {
        context.open_dialog(NameDialog::new(name, Subject::Layer { has_palette: false }));
    }
    if collection.uses_tilesets() {
        section(
            ui,
            "Tilesets",
            "The sheets whose tiles all levels share. Open one for its solid tiles and its terrains.",
        );
        ui.horizontal_wrapped(|ui| {
            for tileset in project.tilesets().all() {
                let button = ui
                    .button(&tileset.id)
                    .accessible_name(format!("Open the tileset {}", tileset.id));
                if let Some(own) = project.tilesets_collection().filter(|_| button.clicked()) {
                    context.pin_record(Address::new(&own.name, &tileset.id));
                }
            }
            if labelled_button(ui, Icon::Plus, "Add tileset").clicked() {
                context.open_dialog(AddTileset::new(&project));
            }
        });
        ui.horizontal(|ui| {
            ui.label("Pixels of a cell");
            for (axis, side) in ["Cell width", "Cell height"].into_iter().enumerate() {
                let mut size = project.cell_size(collection);
                let field = ui
                    .add(
                        DragValue::new(&mut size[axis])
                            .range(1..=MAX_TILE_SIDE)
                            .speed(0.1),
                    )
                    .accessible_name(side);
                if field.changed() {
                    context.edit("Set the size of a cell", Some(field.id), |edit| {
                        edit.set_cell_size(name, size)
                    });
                }
            }
        });
    }
    for layer in collection
        .layers
        .iter()
        .filter(|layer| !layer.palette.uses_tilesets())
    {
        tiles::show(ui, context, name, layer);
    }
}

fn placement_words(placement: Placement) -> &'static str {
    match placement {
        Placement::Floor => "On the floor",
        Placement::Wall => "Also in walls",
        Placement::Anywhere => "Anywhere, unchecked",
    }
}

fn entity_row(
    ui: &mut Ui,
    context: &mut EditorContext,
    collection: &Collection,
    holder: EntityField<'_>,
) {
    let (project, name, shape) = (
        context.project(),
        &holder.field.name,
        &collection.schema[holder.field.shape],
    );
    let mut set = |keyword: &'static str, value: Option<Json>| {
        let change = SchemaChange::SetKeywords {
            shape: shape.pointer.clone().unwrap_or_default(),
            keywords: vec![(keyword, value)],
        };
        match plan_migration(
            &project,
            &collection.name,
            &change,
            &format!("Change {name}"),
        ) {
            Ok(plan) => _ = context.apply(plan.transaction, None),
            Err(error) => context.show_error(error.to_string()),
        }
    };
    ui.add_sized(
        [NAME_WIDTH, 26.0],
        Button::new(name)
            .frame(false)
            .right_text("")
            .truncate()
            .sense(egui::Sense::hover()),
    );
    if !collection.has_placed_entities() {
        let button = ui.button("Positions are cells");
        if button
            .on_hover_text("Entities are then checked, and move with the tiles")
            .clicked()
        {
            set("x-unit", Some("cell".into()));
        }
        return;
    }
    let picture = shape
        .art
        .as_ref()
        .map(|art| Button::image(small_art(ui, &project, art)));
    let button = ui.add(
        picture
            .unwrap_or_else(|| Button::new(Icon::Image.unicode().to_string()))
            .min_size([36.0, 24.0].into()),
    );
    let button = button.accessible_name(format!("Picture of {name}"));
    let button = button.on_hover_text(
        "Their picture, unless they or their records have one. Right-click to have none",
    );
    match pick_asset(&project, &button, &Role::Art).or(pick_tile(ui, &project, name)) {
        Some(art) => set("x-art", Some(art.into())),
        None if button.secondary_clicked() => set("x-art", None),
        None => {}
    }
    let placements = |ui: &mut Ui| {
        for (placement, keyword) in Placement::ALL {
            if ui
                .selectable_label(
                    placement == holder.options.placement,
                    placement_words(placement),
                )
                .clicked()
            {
                set("x-placement", Some(keyword.into()));
            }
        }
    };
    let menu = combo_box("placement", placement_words(holder.options.placement)).width(170.0);
    menu.show_ui(ui, placements)
        .response
        .accessible_name(format!("Where {name} may stand"));
    let mut is_start = holder.is_start();
    let check = ui
        .checkbox(&mut is_start, "Start")
        .accessible_name(format!("{name} is the start"));
    if check
        .on_hover_text("The player starts here, and must be able to walk to the other entities")
        .changed()
    {
        set("x-start", Some(is_start.into()));
    }
}

fn layer_row(ui: &mut Ui, context: &mut EditorContext, collection: &Collection, index: usize) {
    let (name, layer) = (&collection.name, &collection.layers[index]);
    let field = &layer.field;
    if cell(
        ui,
        NAME_WIDTH,
        field.into(),
        &format!("Rename the layer {field}"),
    ) {
        context.open_dialog(NameDialog::new(name, Subject::Renamed(field.clone())));
    }
    let (mut style, mut percent) = (layer.style, (layer.style.opacity * 100.0).round());
    let opacity = ui.add(
        DragValue::new(&mut percent)
            .range(0..=100)
            .suffix("% opaque"),
    );
    let opacity = opacity.accessible_name(format!("Opacity of {field}"));
    if opacity.changed() {
        style.opacity = percent.round() / 100.0;
    }
    ui.checkbox(&mut style.hidden, "Hidden")
        .accessible_name(format!("{field} is hidden"))
        .on_hover_text("It is left out of pictures, as a layer of collision marks is");
    if style != layer.style {
        let gesture = opacity.changed().then_some(opacity.id);
        context.edit(&format!("Change {field}"), gesture, |edit| {
            edit.set_layer_style(name, field, style)
        });
    }
    for (icon, way, to) in [
        (Icon::ArrowUp, "up", index + 1),
        (Icon::ArrowDown, "down", index.wrapping_sub(1)),
    ] {
        let action = format!("Move the layer {field} {way}");
        if icon_button_if(ui, to < collection.layers.len(), icon, &action) {
            context.edit(&action, None, |edit| edit.move_layer(name, field, to));
        }
    }
    if icon_button(ui, Icon::Trash2, &format!("Remove the layer {field}")).clicked() {
        let outcome = |cells| {
            format!(
                "Its files go, with {}. Undo brings them back.",
                counted(cells, "painted cell")
            )
        };
        context.open_dialog(Confirm::of(
            context,
            format!("Remove the layer {field}"),
            |edit| edit.remove_layer(name, field).map(outcome),
        ));
    }
}

/// What is to be given a name.
enum Subject {
    Layer {
        has_palette: bool,
    },
    /// The layer that has this name now.
    Renamed(String),
    Entities {
        is_list: bool,
        target: Option<String>,
    },
}

struct NameDialog {
    collection: String,
    subject: Subject,
    name: String,
    error: Option<String>,
}

impl NameDialog {
    fn new(collection: &str, subject: Subject) -> Self {
        let name = if let Subject::Renamed(old) = &subject {
            old.clone()
        } else {
            String::new()
        };
        Self {
            collection: collection.to_owned(),
            subject,
            name,
            error: None,
        }
    }

    fn make(&self, edit: &mut Transaction) -> Result<(), EditError> {
        let (collection, name) = (&self.collection, self.name.trim());
        match &self.subject {
            Subject::Layer { has_palette } => edit.add_layer(collection, name, *has_palette),
            Subject::Renamed(old) => edit.rename_layer(collection, old, name),
            Subject::Entities { is_list, target } => {
                edit.add_entities(collection, name, *is_list, target.as_deref())
            }
        }
    }
}

impl Dialog for NameDialog {
    fn show(&mut self, ui: &mut Ui, context: &mut EditorContext) -> Option<()> {
        let (title, verb, hint) = match &self.subject {
            Subject::Layer { .. } => ("Add a layer".to_owned(), "Add", "such as decoration"),
            Subject::Renamed(old) => (format!("Rename {old}"), "Rename", ""),
            Subject::Entities { .. } => (
                "Add entities".to_owned(),
                "Add",
                "such as enemies, doors or start",
            ),
        };
        ui.heading(&title);
        if field(ui, "Name", &mut self.name, hint).changed() {
            self.error = None;
        }
        match &mut self.subject {
            Subject::Layer { has_palette } => {
                row(ui, "Its tiles", |ui| {
                    ui.radio_value(has_palette, false, "From the tilesets");
                    ui.radio_value(has_palette, true, "Named colours");
                });
            }
            Subject::Renamed(_) => {}
            Subject::Entities { is_list, target } => {
                row(ui, "How many", |ui| {
                    ui.radio_value(is_list, true, "Any number");
                    ui.radio_value(is_list, false, "Just one");
                });
                row(ui, "Each refers to", |ui| pick_target(ui, context, target));
            }
        }
        if let Some(error) = &self.error {
            validation_note(ui, Err(error));
        }
        if choice(ui, !self.name.trim().is_empty(), &[verb, "Cancel"])? == 0
            && !context.edit(&title, None, |edit| self.make(edit))
        {
            self.error = Some(context.status.text.clone());
            return None;
        }
        Some(())
    }
}

/// The collection of which each entity names a record: what it is, or the level that it leads to.
fn pick_target(ui: &mut Ui, context: &EditorContext, target: &mut Option<String>) {
    let words = |name: &Option<String>| {
        name.as_ref()
            .map_or("Nothing".to_owned(), |name| format!("One of {name}"))
    };
    let (project, shown) = (context.project(), words(target));
    let entries = |ui: &mut Ui| {
        let names = project
            .collections()
            .filter(|own| !own.has_tilesets)
            .map(|own| Some(own.name.clone()));
        for name in std::iter::once(None).chain(names) {
            let label = words(&name);
            ui.selectable_value(target, name, label);
        }
    };
    combo_box("target", shown)
        .width(240.0)
        .show_ui(ui, entries)
        .response
        .accessible_name("Each refers to");
}
