//! The widgets for values that are chosen: records, pictures and sounds.

use std::sync::Arc;

use egui::{Button, Key, Popup, PopupCloseBehavior, Response, ScrollArea, TextEdit, Ui};
use playbench_authoring::{EditError, Transaction, new_id_error};
use playbench_core::project::Record;
use playbench_core::schema::{Role, Schema};
use playbench_core::{Address, Project};
use playbench_ui::Icon;
use playbench_ui::art::Picture;
use playbench_ui::widgets::icon_button;
use serde_json::Value as Json;

use super::scalars::TEXT_WIDTH;
use super::{FormValue, RecordForm, pick_tile};
use crate::context::Request;
use crate::new_ids::lone_record;
use crate::widgets::{combo_box, hint, pointer_button, small_art, text_width};

const ROW_HEIGHT: f32 = 26.0;
pub(super) const PICKER_WIDTH: f32 = 170.0;

/// Something that can be picked.
struct Candidate {
    value: String,
    name: String,
    art: Option<String>,
}

/// A list to search, under `button`. Returns the value that was picked.
fn search(
    project: &Project,
    button: &Response,
    candidates: impl FnOnce() -> Vec<Candidate>,
) -> Option<String> {
    search_or_create(project, button, None, candidates)
}

/// Like [`search`]. With a collection, what is typed can be picked too, as the id of a new record of that.
fn search_or_create(
    project: &Project,
    button: &Response,
    collection: Option<&str>,
    candidates: impl FnOnce() -> Vec<Candidate>,
) -> Option<String> {
    let popup = Popup::from_toggle_button_response(button)
        .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
        .width(260.0);
    let list = |ui: &mut Ui| {
        let mut query: String = ui
            .data(|data| data.get_temp(button.id))
            .filter(|_| !button.clicked())
            .unwrap_or_default();
        ui.add(
            TextEdit::singleline(&mut query)
                .hint_text(hint(if collection.is_some() {
                    "Search, or type a new id"
                } else {
                    "Search"
                }))
                .desired_width(f32::INFINITY)
                .return_key(None),
        )
        .accessible_name("Search")
        .request_focus();
        let wanted = query.to_lowercase();
        let mut found = candidates();
        let longest = found.iter().max_by_key(|candidate| candidate.name.len());
        let width = longest.map_or(0.0, |longest| text_width(ui, &longest.name) + 60.0);
        ui.set_min_width(width.min(0.8 * ui.content_rect().width()));
        found.retain(|candidate| candidate.name.to_lowercase().contains(&wanted));
        // Enter takes the first, which must be the very one that is typed if there is such.
        if let Some(exact) = found
            .iter()
            .position(|candidate| candidate.name.to_lowercase() == wanted)
        {
            found[..=exact].rotate_right(1);
        }
        let id = query.trim();
        if let Some(collection) = collection.filter(|name| {
            lone_record(project, name).is_none() && new_id_error(project, name, id).is_none()
        }) {
            found.push(Candidate {
                value: id.to_owned(),
                name: format!("Create {id} in {collection}"),
                art: None,
            });
        }
        ui.data_mut(|data| data.insert_temp(button.id, query));
        let mut picked = found
            .first()
            .filter(|_| !button.clicked() && ui.input(|input| input.key_pressed(Key::Enter)));
        if found.is_empty() {
            ui.weak("Nothing matches");
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        ScrollArea::vertical()
            .max_height(260.0)
            .min_scrolled_height(260.0)
            .auto_shrink([false, true])
            .show_rows(ui, ROW_HEIGHT, found.len(), |ui, rows| {
                for candidate in &found[rows] {
                    let row = with_art(ui, project, candidate.art.as_deref(), &candidate.name)
                        .frame_when_inactive(false)
                        .right_text("");
                    let row = row.min_size([ui.available_width(), ROW_HEIGHT].into());
                    if ui.add(row).clicked() && picked.is_none() {
                        picked = Some(candidate);
                    }
                }
            });
        if picked.is_some() {
            ui.close();
        }
        picked.map(|candidate| candidate.value.clone())
    };
    popup.show(list)?.inner
}

/// A list of names to search, under `button`. Returns the one that was picked.
pub(crate) fn pick_among(
    project: &Project,
    button: &Response,
    names: impl FnOnce() -> Vec<String>,
) -> Option<String> {
    let candidate = |name: String| Candidate {
        value: name.clone(),
        name,
        art: None,
    };
    search(project, button, || {
        names().into_iter().map(candidate).collect()
    })
}

fn with_art<'a>(ui: &Ui, project: &Project, art: Option<&str>, words: &'a str) -> Button<'a> {
    Button::opt_image_and_text(
        art.map(|art| small_art(ui, project, art)),
        Some(words.into()),
    )
    .truncate()
}

/// A list of the project's pictures and all emoji, or of its other files in a role, under `button`. Returns the one that was picked.
pub(crate) fn pick_asset(project: &Project, button: &Response, role: &Role) -> Option<String> {
    let is_art = *role == Role::Art;
    let candidates = || {
        // A folder of the disk is listed once, when the list opens.
        let id = button.id.with("files");
        let listed = button.ctx.data(|data| data.get_temp::<Arc<[String]>>(id));
        let listed = listed.filter(|_| !button.clicked()).unwrap_or_else(|| {
            let files = project.files_for(role);
            files.iter().map(|path| role.text_of(path)).collect()
        });
        button
            .ctx
            .data_mut(|data| data.insert_temp(id, listed.clone()));
        let files = listed.iter().map(|path| (path.as_str(), path.as_str()));
        let emoji = emojis::iter()
            .filter(|emoji| is_art && emoji.unicode_version() <= emojis::UnicodeVersion::new(17, 0))
            .map(|emoji| (emoji.as_str(), emoji.name()));
        files
            .chain(emoji)
            .map(|(value, name)| Candidate {
                value: value.to_owned(),
                name: name.to_owned(),
                art: is_art.then(|| value.to_owned()),
            })
            .collect()
    };
    search(project, button, candidates)
}

impl RecordForm<'_> {
    /// Has `put` use the id that is picked from the list under `button`. One that is new gets its record in the same step.
    pub(super) fn pick_or_create(
        &mut self,
        button: &Response,
        verb: &str,
        address: &Address,
        collection: &str,
        put: impl FnOnce(&mut Transaction, &Schema, &str) -> Result<(), EditError>,
    ) {
        let (project, schema) = (self.project, self.schema);
        if let Some(id) = search_or_create(project, button, Some(collection), || {
            records(project, collection)
        }) {
            let target = Address::new(collection, &id);
            self.edit(verb, address, |edit| {
                if project.record(&target).is_none() {
                    edit.create(&target)?;
                }
                put(edit, schema, &id)
            });
        }
    }

    pub(super) fn reference(&mut self, ui: &mut Ui, slot: FormValue<'_>, collection: &str) {
        let id = Some(self.schema.key_name(slot.shape, slot.value))
            .filter(|id| !id.is_empty() && !slot.value.is_null());
        ui.horizontal(|ui| {
            let target = id
                .as_ref()
                .and_then(|id| self.project.record(&Address::new(collection, id)));
            let shown = id.as_deref().unwrap_or(if slot.value.is_null() {
                "Not set"
            } else {
                "Choose…"
            });
            let button = with_art(
                ui,
                self.project,
                target.and_then(|record| record.art()).as_deref(),
                shown,
            )
            .right_text(Icon::ChevronDown.unicode().to_string());
            let room = (ui.available_width() - 34.0).max(60.0);
            let size = [
                if self.is_compact {
                    room
                } else {
                    PICKER_WIDTH.min(room)
                },
                0.0,
            ];
            let button = ui
                .allocate_ui([room, ui.spacing().interact_size.y].into(), |ui| {
                    ui.add(button.min_size(size.into()))
                })
                .inner
                .accessible_name(slot.name());
            self.pick_or_create(
                &button,
                "Set",
                slot.address,
                collection,
                |edit, schema, id| edit.set(slot.address, &schema.key_value(slot.shape, id)?),
            );
            if let Some(target) = target
                && pointer_button(ui, Icon::ArrowUpRight, &format!("Go to {shown}"))
            {
                self.context.requests.push(Request::Show(target.address()));
            }
        });
    }

    pub(super) fn asset(&mut self, ui: &mut Ui, slot: FormValue<'_>, role: &Role, path: &str) {
        let project = self.project;
        let schema = self.schema;
        ui.horizontal(|ui| {
            let button = match role {
                Role::Art => Button::image(Picture::of(ui.ctx(), project, path, 32.0).image(32.0)),
                Role::Sound => Button::new(Icon::Music.unicode().to_string()),
                _ => Button::new(Icon::FolderSearch.unicode().to_string()),
            };
            let button = ui
                .add(button)
                .accessible_name(format!("Pick {}", slot.name()))
                .on_hover_text("Pick");
            if let Some(picked) = pick_asset(project, &button, role) {
                self.set(slot, &picked.into(), None);
            }
            if *role == Role::Art
                && let Some(art) = pick_tile(ui, project, &slot.name())
            {
                self.set(slot, &art.into(), None);
            }
            if *role == Role::Sound
                && icon_button(ui, Icon::Volume2, &format!("Listen to {}", slot.name())).clicked()
            {
                match self.context.sound_preview.play(project, path) {
                    Ok(()) => self.context.show_status(format!("Playing {path}")),
                    Err(error) => self.context.show_error(error.to_string()),
                }
            }
            self.entry(ui, slot, path, TEXT_WIDTH - 54.0, |text| {
                schema.validate(slot.shape, &text.trim().into())
            });
        });
    }

    /// One of a fixed set of values.
    pub(super) fn choice(&mut self, ui: &mut Ui, slot: FormValue<'_>) {
        let shown = |value: &Json| {
            value
                .as_str()
                .map_or_else(|| value.to_string(), str::to_owned)
        };
        let choices = self.schema[slot.shape]
            .choices
            .iter()
            .map(|choice| (shown(choice), None, choice));
        if let Some(choice) = drop_down(ui, &slot.name(), &shown(slot.value), choices) {
            self.set(slot, choice, None);
        }
    }
}

/// Each choice is its name, its help and what is returned if it is picked.
pub(super) fn drop_down<'a, T>(
    ui: &mut Ui,
    name: &str,
    shown: &str,
    choices: impl Iterator<Item = (String, Option<&'a str>, T)>,
) -> Option<T> {
    let list = |ui: &mut Ui| {
        let mut picked = None;
        for (name, help, choice) in choices {
            let mut row = ui.selectable_label(name == shown, name);
            if let Some(help) = help {
                row = row.on_hover_text(help);
            }
            if row.clicked() {
                picked = Some(choice);
                // A click closes the list by itself, and Enter does not.
                ui.close();
            }
        }
        picked
    };
    let drop_down = combo_box(name, shown)
        .height(0.7 * ui.content_rect().height())
        .width(PICKER_WIDTH.min(ui.available_width()))
        .show_ui(ui, list);
    drop_down.response.accessible_name(name);
    drop_down.inner?
}

/// The id that is picked from the list that `button` opens.
pub fn pick_record(project: &Project, button: &Response, collection: &str) -> Option<String> {
    search(project, button, || records(project, collection))
}

fn records(project: &Project, collection: &str) -> Vec<Candidate> {
    let candidate = |record: Record<'_>| Candidate {
        value: record.id().to_owned(),
        name: record.id().to_owned(),
        art: record.art(),
    };
    project.records(collection).map(candidate).collect()
}
