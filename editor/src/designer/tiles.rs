//! The palette of a layer, in the type designer.

use egui::{Button, Id, TextEdit, Ui};
use playbench_core::project::Layer;
use playbench_core::schema::Role;
use playbench_core::{Color, Tile, counted};
use playbench_ui::Icon;
use playbench_ui::art::Picture;
use playbench_ui::widgets::{icon_button, labelled_button};
use serde_json::Value as Json;

use crate::context::EditorContext;
use crate::dialogs::Confirm;
use crate::form::pick_asset;
use crate::widgets::FIELD_MARGIN;

pub(super) fn show(ui: &mut Ui, context: &mut EditorContext, collection: &str, layer: &Layer) {
    let palette = &layer.palette;
    ui.spacing_mut().item_spacing = [6.0, 4.0].into();
    ui.add_space(12.0);
    ui.heading(if layer.is_named() {
        format!("Tiles of {}", layer.field)
    } else {
        "Tiles".to_owned()
    });
    ui.weak("The number is what stands for a tile in the CSV files.");
    for tile in &palette.tiles {
        ui.push_id((&layer.field, tile.code), |ui| {
            ui.horizontal(|ui| row(ui, context, collection, layer, tile))
        });
    }
    if labelled_button(ui, Icon::Plus, "Add tile").clicked() {
        context.edit("Add a tile", None, |edit| {
            edit.add_tile(collection, &layer.field)
        });
    }
}

fn row(ui: &mut Ui, context: &mut EditorContext, collection: &str, layer: &Layer, tile: &Tile) {
    let (project, palette) = (context.project(), &layer.palette);
    let code = tile.code;
    let set = |context: &mut EditorContext, field: &str, value: Json, gesture: Option<Id>| {
        context.edit(&format!("Change tile {code}"), gesture, |edit| {
            edit.set_tile(collection, &layer.field, code, field, value)
        });
    };
    ui.add_sized(
        [24.0, 24.0],
        egui::Label::new(egui::RichText::new(code.to_string()).monospace()),
    );

    let Color([red, green, blue, _]) = palette.color_of(tile);
    let mut channels = [red, green, blue];
    let button = ui
        .color_edit_button_srgb(&mut channels)
        .accessible_name(format!("Colour of tile {code}"));
    if button.changed() {
        set(
            context,
            "color",
            String::from(Color([channels[0], channels[1], channels[2], u8::MAX])).into(),
            Some(button.id),
        );
    }

    let picture = tile
        .art
        .as_ref()
        .map(|art| Button::image(Picture::of(ui.ctx(), &project, art.as_str(), 18.0).image(18.0)));
    let button = picture
        .unwrap_or_else(|| Button::new(Icon::Image.unicode().to_string()))
        .min_size([36.0, 24.0].into());
    let button = ui
        .add(button)
        .accessible_name(format!("Picture of tile {code}"))
        .on_hover_text("Pick a picture. Right-click to have none");
    if let Some(art) = pick_asset(&project, &button, &Role::Art)
        .map(Json::from)
        .or(button.secondary_clicked().then_some(Json::Null))
    {
        set(context, "art", art, None);
    }

    let mut name = tile.name.clone();
    let field = ui
        .add(
            TextEdit::singleline(&mut name)
                .desired_width(160.0)
                .margin(FIELD_MARGIN),
        )
        .accessible_name(format!("Name of tile {code}"));
    context.typing_in(&field);
    if field.changed() {
        set(context, "name", name.into(), Some(field.id));
    }

    let mut is_solid = tile.solid;
    if ui
        .checkbox(&mut is_solid, "Solid")
        .accessible_name(format!("Tile {code} is solid"))
        .changed()
    {
        set(context, "solid", is_solid.into(), None);
    }
    if code == palette.empty {
        ui.weak("What an empty cell is");
        return;
    }
    let mut is_single = tile.exactly_one.is_some();
    if ui
        .checkbox(&mut is_single, "Exactly one in a grid")
        .accessible_name(format!("Exactly one of tile {code}"))
        .changed()
    {
        set(
            context,
            "exactly_one",
            is_single.then_some(tile.name.as_str()).into(),
            None,
        );
    }
    if icon_button(ui, Icon::Trash2, &format!("Remove tile {code}")).clicked() {
        let outcome = |cells| {
            format!(
                "It is erased from {}. Undo brings it back.",
                counted(cells, "cell")
            )
        };
        context.open_dialog(Confirm::of(
            context,
            format!("Remove the tile {}", tile.name),
            |edit| {
                edit.remove_tile(collection, &layer.field, code)
                    .map(outcome)
            },
        ));
    }
}
