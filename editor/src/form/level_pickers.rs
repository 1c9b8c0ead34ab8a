//! The widgets that choose a tile of a sheet as art, and an entity for a link.

use egui::{Popup, PopupCloseBehavior, ScrollArea, Ui};
use playbench_core::Project;
use playbench_core::entities::{Entity, free_entity_id};
use playbench_ui::Icon;
use playbench_ui::widgets::icon_button;

use super::pickers::{PICKER_WIDTH, pick_among};
use super::{FormValue, RecordForm};
use crate::sprite_sheets::{SheetPicker, SheetTextures};

const SHEETS_SIZE: [f32; 2] = [400.0, 340.0];
const NO_LINK: &str = "Nothing";

/// A button that shows the tilesets, if the project has any. Returns the art for the tile, or the block of them, that is picked.
pub(crate) fn pick_tile(ui: &mut Ui, project: &Project, name: &str) -> Option<String> {
    project.tilesets().all().first()?;
    let button = icon_button(ui, Icon::Grid2x2, &format!("Pick a tile for {name}"));
    let sheets = |ui: &mut Ui| {
        let (textures, mut art) = (SheetTextures::of(ui.ctx(), project), None);
        for tileset in project
            .tilesets()
            .all()
            .iter()
            .filter(|own| own.sheet_size.is_some())
        {
            ui.weak(&tileset.id);
            let picker = SheetPicker::show(ui, &textures, tileset, SHEETS_SIZE[0]);
            if let Some(block) = picker.chosen(ui) {
                picker.outline(ui, block);
                if !picker.response.dragged() {
                    art = Some(format!(
                        "{}{}",
                        tileset.image.as_str(),
                        block.region(tileset)
                    ));
                    ui.close();
                }
            }
        }
        art
    };
    let scroll = ScrollArea::both()
        .max_width(SHEETS_SIZE[0])
        .max_height(SHEETS_SIZE[1])
        .min_scrolled_height(SHEETS_SIZE[1]);
    let popup = Popup::from_toggle_button_response(&button)
        .close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    popup.show(|ui| scroll.show(ui, sheets).inner)?.inner
}

fn described(entity: &Entity<'_>) -> String {
    let ([x, y], place) = (entity.position(), entity.address.path());
    match entity.id() {
        Some((_, id)) => format!("{id}: {place} at {x}, {y}"),
        None => format!("{place} at {x}, {y}"),
    }
}

impl RecordForm<'_> {
    /// An entity that has no id yet gets one when it is picked.
    pub(super) fn link(&mut self, ui: &mut Ui, slot: FormValue<'_>, id: &str) {
        let button = egui::Button::new(if id.is_empty() { NO_LINK } else { id })
            .right_text(Icon::ChevronDown.unicode().to_string());
        let button = ui.add(
            button
                .truncate()
                .min_size([PICKER_WIDTH.min(ui.available_width()), 0.0].into()),
        );
        let record = self.record;
        let others = || {
            let mut entities = record.entities();
            entities
                .retain(|own| own.id_field().is_some() && !slot.address.is_within(&own.address));
            entities
        };
        let names = || {
            others()
                .iter()
                .map(described)
                .chain([NO_LINK.to_owned()])
                .collect()
        };
        let Some(picked) = pick_among(self.project, &button.accessible_name(slot.name()), names)
        else {
            return;
        };
        let (all, target) = (
            record.entities(),
            others().into_iter().find(|own| described(own) == picked),
        );
        self.edit("Link", slot.address, |edit| {
            let Some(target) = target else {
                return edit.set(slot.address, &"".into());
            };
            let id = match (target.id(), target.id_field()) {
                (Some((_, id)), _) => id.to_owned(),
                (None, field) => {
                    let is_taken = |id: &str| {
                        all.iter()
                            .any(|own| own.id().is_some_and(|(_, own)| own == id))
                    };
                    let id = free_entity_id(&target.holder.field.name, is_taken);
                    edit.set(
                        &target.field_address(field.unwrap_or("id")),
                        &id.as_str().into(),
                    )?;
                    id
                }
            };
            edit.set(slot.address, &id.into())
        });
    }
}
