//! A tileset's tab: how its sheet is cut, which tiles are solid, their fields, and its terrains.

use egui::{Align2, Color32, FontId, Panel, Rect, ScrollArea, TextEdit, Ui, Vec2};
use playbench_authoring::design::TileCut;
use playbench_core::project::Record;
use playbench_core::tileset::{LoadedTileset, TerrainLayout, WANG_PLACES, WangTile};
use playbench_core::{Address, Project, counted};
use playbench_ui::Icon;
use playbench_ui::theme::{colors, hue};
use playbench_ui::widgets::{icon_button, icon_toggle, labelled_button};
use serde_json::json;

use crate::context::EditorContext;
use crate::dialogs::{Confirm, cut_fields};
use crate::form::RecordForm;
use crate::sprite_sheets::{SheetPicker, SheetTextures, TileBlock};
use crate::widgets::{FIELD_MARGIN, combo_box, finding_note, hint, labelled_button_if};

#[derive(Default)]
pub(crate) struct TilesetView {
    selection: Option<TileBlock>,
    /// How the sheet is to be cut, while that is being typed.
    cut: Option<TileCut>,
    /// What a new terrain is to be called, and how its tiles lie.
    name: String,
    layout: Option<TerrainLayout>,
    /// The terrain set and the terrain, from 1, whose sides and corners a click marks.
    marking: Option<(usize, u8)>,
}

fn layout_name(layout: Option<TerrainLayout>) -> &'static str {
    match layout {
        Some(TerrainLayout::Blob47) => "47 tiles, 12 by 4",
        Some(TerrainLayout::Blob47Square) => "47 tiles, 7 by 7",
        Some(TerrainLayout::Sides16) => "16 tiles that join by sides",
        Some(TerrainLayout::Corners16) => "16 tiles that join by corners",
        None => "Tiles that I mark",
    }
}

/// The ninth of a tile that stands for a side or a corner.
fn part_of(tile: Rect, [x, y]: [u32; 2]) -> Rect {
    Rect::from_min_size(
        tile.min + Vec2::new(x as f32, y as f32) * tile.size() / 3.0,
        tile.size() / 3.0,
    )
}

impl TilesetView {
    pub(crate) fn show(&mut self, ui: &mut Ui, context: &mut EditorContext, record: Record<'_>) {
        let (project, address) = (context.project(), record.address());
        let margin = egui::Frame::new().inner_margin(10);
        let tileset = project.tilesets().get(record.id());
        if let Some(tileset) = tileset {
            let counts = [
                u32::from(tileset.columns),
                tileset.tile_count() / u32::from(tileset.columns),
            ];
            self.selection = self
                .selection
                .filter(|block| (0..2).all(|axis| block.last[axis] < counts[axis]));
            self.marking = self
                .marking
                .filter(|(set, _)| *set < tileset.terrain_sets.len());
            Panel::right("tileset")
                .default_size(320.0)
                .resizable(true)
                .frame(margin)
                .show(ui, |ui| {
                    ScrollArea::both().auto_shrink(false).show(ui, |ui| {
                        self.selected_tiles(ui, context, &project, record, tileset);
                        self.terrains(ui, context, &address, tileset);
                        self.cut(ui, context, &address, tileset);
                    })
                });
        }
        margin.show(ui, |ui| {
            for finding in context
                .findings
                .iter()
                .filter(|own| own.file == *record.file())
                .take(5)
            {
                finding_note(ui, finding);
            }
            if let Some(tileset) = tileset.filter(|own| own.sheet_size.is_some()) {
                let width = ui.available_width();
                ScrollArea::both().auto_shrink(false).show(ui, |ui| {
                    let picker = SheetPicker::show(
                        ui,
                        &SheetTextures::of(ui.ctx(), &project),
                        tileset,
                        width,
                    );
                    self.sheet(ui, context, &address, tileset, &picker);
                });
            }
        });
    }

    fn sheet(
        &mut self,
        ui: &Ui,
        context: &mut EditorContext,
        address: &Address,
        tileset: &LoadedTileset,
        picker: &SheetPicker,
    ) {
        let rect_of = |tile| picker.rect_of(TileBlock::of_tile(tileset, tile));
        for tile in picker.visible(ui).tiles(tileset) {
            let rect = rect_of(tile);
            ui.painter().rect_stroke(
                rect,
                0,
                (0.5, Color32::from_gray(128).gamma_multiply(0.5)),
                egui::StrokeKind::Middle,
            );
            if tileset.is_solid(tile) && self.marking.is_none() {
                let badge = Align2::RIGHT_TOP.anchor_size(rect.right_top(), Vec2::splat(13.0));
                ui.painter().rect_filled(badge, 2, colors(ui).deep);
                ui.painter().text(
                    badge.center(),
                    Align2::CENTER_CENTER,
                    Icon::BrickWall.unicode(),
                    FontId::proportional(11.0),
                    colors(ui).warning,
                );
            }
        }
        let Some((position, terrain)) = self.marking else {
            if let Some(block) = picker.chosen(ui) {
                self.selection = Some(block);
                self.layout = TerrainLayout::ALL
                    .into_iter()
                    .find(|layout| layout.size() == block.size());
            }
            if let Some(block) = self.selection {
                picker.outline(ui, block);
            }
            return;
        };
        // One that was added in this frame is not there yet.
        let Some(set) = tileset.terrain_sets.get(position) else {
            return;
        };
        let tiles = set.all_tiles(tileset.columns);
        for tile in &tiles {
            let marks = WANG_PLACES
                .into_iter()
                .zip(tile.wang)
                .filter(|(_, own)| *own > 0);
            let middle = ([1, 1], tile.wang.into_iter().fold(1, u8::max));
            for (place, own) in marks.chain([middle]) {
                ui.painter().rect_filled(
                    part_of(rect_of(tile.id), place).shrink(1.0),
                    2,
                    hue(ui, own.into()).gamma_multiply(0.7),
                );
            }
        }
        let Some(pointer) = picker
            .response
            .interact_pointer_pos()
            .filter(|_| picker.response.clicked())
        else {
            return;
        };
        let id = picker.block_between(pointer, pointer).tiles(tileset)[0];
        let known = tiles.iter().find(|tile| tile.id == id);
        let (mut listed, mut wang) = (set.tiles.clone(), known.map_or([0; 8], |tile| tile.wang));
        let place = WANG_PLACES
            .iter()
            .position(|place| part_of(rect_of(id), *place).contains(pointer));
        if let Some(place) = place {
            wang[place] = if wang[place] == terrain { 0 } else { terrain };
        }
        // A click in the middle takes a tile into the set, or out of it.
        match listed.iter().position(|tile| tile.id == id) {
            Some(index) if place.is_none() => _ = listed.remove(index),
            Some(index) => listed[index].wang = wang,
            None if place.is_none() && known.is_some() => return,
            None => listed.push(WangTile { id, wang }),
        }
        let list = address.field("terrain_sets").item(position).field("tiles");
        context.edit(&format!("Mark tile {id}"), None, |edit| {
            edit.set(&list, &json!(listed))
        });
    }

    fn selected_tiles(
        &mut self,
        ui: &mut Ui,
        context: &mut EditorContext,
        project: &Project,
        record: Record<'_>,
        tileset: &LoadedTileset,
    ) {
        let Some(tiles) = self.selection.map(|block| block.tiles(tileset)) else {
            ui.strong("Tiles");
            ui.weak(
                "Click a tile for its fields. Drag over several to make them solid, or a terrain.",
            );
            return;
        };
        let address = record.address();
        ui.strong(match tiles[..] {
            [only] => format!("Tile {only}, with the code {}", tileset.code_of(only)),
            _ => counted(tiles.len(), "tile"),
        });
        let mut is_solid = tiles.iter().all(|tile| tileset.is_solid(*tile));
        if ui
            .checkbox(&mut is_solid, "Solid")
            .on_hover_text("Nothing can stand in it, or walk through it")
            .changed()
        {
            context.edit("Set solid", None, |edit| {
                edit.set_tile_fields(&address, &tiles, "solid", &is_solid.into())
            });
        }
        match tiles[..] {
            [only] if let Some(position) = tileset.position_of(only) => {
                let form = RecordForm::new(context, project, record).without(&["id", "solid"]);
                form.show_part(ui, &address.field("tiles").item(position));
            }
            [_] if labelled_button(ui, Icon::Plus, "Give it fields").clicked() => {
                context.edit("Give a tile fields", None, |edit| {
                    edit.set_tile_fields(&address, &tiles, "solid", &false.into())
                });
            }
            _ => {}
        }
    }

    fn terrains(
        &mut self,
        ui: &mut Ui,
        context: &mut EditorContext,
        address: &Address,
        tileset: &LoadedTileset,
    ) {
        ui.separator();
        ui.strong("Terrains");
        for (position, set) in tileset.terrain_sets.iter().enumerate() {
            ui.horizontal_wrapped(|ui| {
                if icon_button(ui, Icon::Trash2, &format!("Remove {}", set.name)).clicked() {
                    let outcome =
                        "Each cell that has it keeps the tile that it shows. Undo brings it back.";
                    context.open_dialog(Confirm::of(
                        context,
                        format!("Remove the terrain {}", set.name),
                        |edit| {
                            edit.remove_terrain_set(address, position)
                                .map(|()| outcome.to_owned())
                        },
                    ));
                }
                for (number, terrain) in (1..=u8::MAX).zip(&set.terrains) {
                    let (own, name) = (
                        Some((position, number)),
                        format!("Mark the tiles of {}", terrain.name),
                    );
                    if icon_toggle(ui, Icon::Pencil, &name, self.marking == own).clicked() {
                        self.marking = own.filter(|_| self.marking != own);
                    }
                    ui.colored_label(hue(ui, number.into()), &terrain.name);
                }
                ui.weak(counted(set.all_tiles(tileset.columns).len(), "tile"));
            });
        }
        if self.marking.is_some() {
            ui.weak("Click each side and corner of a tile where the terrain goes on. Click its middle to add or remove the tile.");
        }
        let name = TextEdit::singleline(&mut self.name)
            .hint_text(hint("a new one, such as wall"))
            .margin(FIELD_MARGIN);
        ui.add(name).accessible_name("Name of the new terrain");
        let shown = layout_name(self.layout);
        let layouts = |ui: &mut Ui| {
            for layout in TerrainLayout::ALL.map(Some).into_iter().chain([None]) {
                ui.selectable_value(&mut self.layout, layout, layout_name(layout));
            }
        };
        combo_box("layout", shown)
            .width(220.0)
            .show_ui(ui, layouts)
            .response
            .accessible_name("Layout");
        let (name, first) = (
            self.name.trim().to_owned(),
            self.selection.map(|block| block.tiles(tileset)[0]),
        );
        let is_possible = !name.is_empty() && (first.is_some() || self.layout.is_none());
        let button = labelled_button_if(ui, is_possible, Icon::Plus, "Add terrain");
        if button
            .on_disabled_hover_text("Select its tiles in the sheet, and give it a name")
            .clicked()
            && context.edit(&format!("Add the terrain {name}"), None, |edit| {
                edit.add_terrain(address, &name, self.layout, first.unwrap_or(0))
            })
        {
            self.name.clear();
            self.marking = self
                .layout
                .is_none()
                .then_some((tileset.terrain_sets.len(), 1));
        }
    }

    fn cut(
        &mut self,
        ui: &mut Ui,
        context: &mut EditorContext,
        address: &Address,
        tileset: &LoadedTileset,
    ) {
        ui.separator();
        ui.strong("Sheet");
        let mut cut = self.cut.unwrap_or(TileCut::of(tileset));
        cut_fields(ui, &mut cut);
        self.cut = Some(cut).filter(|cut| *cut != TileCut::of(tileset));
        let size = context.project().picture_size(tileset.image.as_str());
        let has_other_width =
            size.is_some_and(|size| tileset.room_in(size)[0] != u32::from(tileset.columns));
        if has_other_width {
            ui.colored_label(
                colors(ui).warning,
                "The sheet has another width than it was cut at.",
            );
        }
        let button = ui
            .add_enabled_ui(self.cut.is_some() || has_other_width, |ui| {
                ui.button("Cut anew")
            })
            .inner;
        if button
            .on_hover_text("Each tile keeps its column and its row, in every level too")
            .clicked()
        {
            context.edit(&format!("Cut {} anew", tileset.id), None, |edit| {
                edit.cut_tileset(address, cut)
            });
        }
    }
}
