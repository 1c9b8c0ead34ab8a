//! The questions that the editor stops to ask.

use egui::{Button, ComboBox, Context, Id, Key, Modal, RichText, ScrollArea, TextEdit, Ui};
use playbench_core::tooling::Side;
use playbench_core::{Address, Project, counted};
use playbench_player::window::theme::colors;

use crate::commands::Exit;
use crate::desk::{Desk, Request};

const WIDTH: f32 = 420.0;
const LIST_HEIGHT: f32 = 240.0;
/// How many uses, files or clashes are listed.
const LISTED: usize = 200;

pub(crate) enum Dialog {
    /// A new record, perhaps a copy of `original`.
    New {
        collection: String,
        id: String,
        original: Option<Address>,
        refusal: Option<String>,
    },
    Delete {
        address: Address,
        uses: Vec<Address>,
    },
    Unsaved(Exit),
    NotSaved(String),
}

pub(crate) enum Answer {
    Nothing,
    Created(Address),
    Deleted(Address),
    SaveAndLeave(Exit),
    Leave(Exit),
}

impl Dialog {
    pub(crate) fn new_record(collection: String) -> Self {
        Self::New {
            collection,
            id: String::new(),
            original: None,
            refusal: None,
        }
    }

    pub(crate) fn duplicate(project: &Project, original: Address) -> Self {
        let collection = original.collection().to_owned();
        let mut ids = (2..1000).map(|number| format!("{}_{number}", original.id()));
        let id = ids
            .find(|id| project.new_id_fault(&collection, id).is_none())
            .unwrap_or_default();
        Self::New {
            collection,
            id,
            original: Some(original),
            refusal: None,
        }
    }

    /// Returns the answer once there is one.
    pub(crate) fn show(&mut self, context: &Context, desk: &mut Desk) -> Option<Answer> {
        let modal = modal(context, "dialog").show(context, |ui| {
            ui.set_width(WIDTH);
            match self {
                Self::New {
                    collection,
                    id,
                    original,
                    refusal,
                } => new_record(ui, desk, collection, id, original.as_ref(), refusal),
                Self::Delete { address, uses } => delete(ui, desk, address, uses),
                Self::Unsaved(exit) => unsaved(ui, desk, *exit),
                Self::NotSaved(reason) => {
                    ui.heading("Not saved");
                    ui.label(&*reason);
                    ui.weak("No file was changed, and your edits are still here.");
                    choice(ui, true, &["OK"]).map(|_| Answer::Nothing)
                }
            }
        });
        let is_dismissed = modal.should_close();
        modal.inner.or(is_dismissed.then_some(Answer::Nothing))
    }
}

fn modal(context: &Context, name: &str) -> Modal {
    Modal::new(Id::unique(name)).frame(egui::Frame::popup(&context.global_style()).inner_margin(16))
}

/// A row of buttons. The first is the main one, which Enter presses. Returns the position of the one pressed.
fn choice(ui: &mut Ui, is_main_possible: bool, names: &[&str]) -> Option<usize> {
    ui.add_space(8.0);
    let buttons = |ui: &mut Ui| {
        let pressed: Vec<bool> = (names.iter().enumerate())
            .map(|(index, &name)| {
                ui.add_enabled(
                    index > 0 || is_main_possible,
                    Button::new(name)
                        .selected(index == 0)
                        .min_size([80.0, 26.0].into()),
                )
                .clicked()
            })
            .collect();
        pressed.iter().position(|&is_pressed| is_pressed)
    };
    ui.horizontal(buttons)
        .inner
        .or((is_main_possible && ui.input(|input| input.key_pressed(Key::Enter))).then_some(0))
}

fn list(ui: &mut Ui, add_rows: impl FnOnce(&mut Ui)) {
    ScrollArea::vertical()
        .max_height(LIST_HEIGHT)
        .auto_shrink([false, true])
        .show(ui, add_rows);
}

fn new_record(
    ui: &mut Ui,
    desk: &mut Desk,
    collection: &mut String,
    id: &mut String,
    original: Option<&Address>,
    refusal: &mut Option<String>,
) -> Option<Answer> {
    let project = desk.project();
    ui.heading(original.map_or_else(
        || "New record".to_owned(),
        |original| format!("Duplicate {}", original.id()),
    ));
    egui::Grid::new("fields").num_columns(2).show(ui, |ui| {
        if original.is_none() {
            let label = ui.label("In");
            let chosen = collection.clone();
            let choices = |ui: &mut Ui| {
                project.collections().for_each(|choice| {
                    drop(ui.selectable_value(collection, choice.name.clone(), &choice.name))
                })
            };
            ComboBox::from_id_salt("collection")
                .selected_text(chosen)
                .show_ui(ui, choices)
                .response
                .labelled_by(label.id);
            ui.end_row();
        }
        let label = ui.label("Id");
        let field = ui
            .add(
                TextEdit::singleline(id)
                    .hint_text("a short name, such as big_desk")
                    .desired_width(WIDTH - 60.0)
                    .return_key(None),
            )
            .labelled_by(label.id);
        if ui.memory(|memory| memory.focused() != Some(field.id))
            && !egui::Popup::is_any_open(ui.ctx())
        {
            field.request_focus();
        }
        refusal.take_if(|_| field.changed());
    });
    let address = Address::new(&*collection, id.trim());
    let fault = project.new_id_fault(collection, address.id());
    match (
        refusal.as_ref().or(fault.as_ref()),
        project.file_for_new(collection, address.id()),
    ) {
        _ if id.is_empty() => ui.weak("Other content will know it by this id."),
        (Some(fault), _) => ui.colored_label(colors(ui).error, fault),
        (None, Ok(file)) if original.is_none() => ui.weak(format!("It goes in {file}")),
        (None, _) => ui.weak(""),
    };
    if choice(ui, fault.is_none(), &["Create", "Cancel"])? == 1 {
        return Some(Answer::Nothing);
    }
    let is_made = match original {
        Some(original) => desk.edit(&format!("Duplicate {}", original.id()), None, |edit| {
            edit.duplicate(original, address.id())
        }),
        None => desk.edit(&format!("New {}", address.id()), None, |edit| {
            edit.create(&address)
        }),
    };
    *refusal = (!is_made).then(|| desk.status.text.clone());
    is_made.then_some(Answer::Created(address))
}

fn delete(ui: &mut Ui, desk: &mut Desk, address: &Address, uses: &[Address]) -> Option<Answer> {
    ui.heading(format!("Delete {}?", address.id()));
    let mut followed = None;
    if !uses.is_empty() {
        ui.colored_label(
            colors(ui).warning,
            format!(
                "It has {}, which will be errors until you change them:",
                counted(uses.len(), "use")
            ),
        );
        list(ui, |ui| {
            followed = uses
                .iter()
                .take(LISTED)
                .filter(|used| ui.link(used.to_string()).clicked())
                .last()
        });
    }
    ui.weak("Undo brings it back.");
    if let Some(used) = followed {
        desk.requests.push(Request::Show(used.clone()));
        return Some(Answer::Nothing);
    }
    let is_deleted = choice(ui, true, &["Delete", "Cancel"])? == 0
        && desk.edit(&format!("Delete {}", address.id()), None, |edit| {
            edit.delete(address)
        });
    Some(if is_deleted {
        Answer::Deleted(address.clone())
    } else {
        Answer::Nothing
    })
}

fn unsaved(ui: &mut Ui, desk: &Desk, exit: Exit) -> Option<Answer> {
    ui.heading("Save your work first?");
    list(ui, |ui| {
        desk.unsaved
            .iter()
            .take(LISTED)
            .for_each(|path| drop(ui.label(path.as_str())))
    });
    Some(
        match choice(ui, true, &["Save", "Discard changes", "Cancel"])? {
            0 => Answer::SaveAndLeave(exit),
            1 => Answer::Leave(exit),
            _ => Answer::Nothing,
        },
    )
}

/// Asks about the first file in which an unsaved edit and a change on disk meet, if there is one.
/// It can come up in the middle of typing, so no key answers it.
pub(crate) fn conflict(context: &Context, desk: &mut Desk) {
    /// How many lines of each side of a clash are shown.
    const SHOWN_LINES: usize = 12;
    let Some((path, clashes)) = desk
        .workspace
        .conflicts()
        .next()
        .map(|(path, clashes)| (path.clone(), clashes.to_vec()))
    else {
        return;
    };
    context.memory_mut(|memory| memory.stop_text_input());
    modal(context, "conflict").show(context, |ui| {
        ui.set_width(WIDTH + 120.0);
        ui.heading(format!("{} changed on disk", path.name()));
        ui.label("Your unsaved edits and the changes on disk cannot both be kept in the places below. Your choice is for those places only.");
        let shown = |side: &Option<String>| side.as_ref().map_or_else(|| "(deleted)".to_owned(), |text| text.lines().take(SHOWN_LINES).collect::<Vec<_>>().join("\n"));
        let rows = |ui: &mut Ui| {
            for heading in ["Where", "Yours", "On disk"] { ui.weak(heading); }
            ui.end_row();
            for clash in clashes.iter().take(LISTED) {
                ui.label(&clash.place);
                for side in [&clash.ours, &clash.theirs] { ui.label(RichText::new(shown(side)).monospace()); }
                ui.end_row();
            }
        };
        list(ui, |ui| drop(egui::Grid::new("clashes").striped(true).min_col_width(140.0).max_col_width(200.0).show(ui, rows)));
        ui.horizontal(|ui| {
            for (side, name) in [(Side::Ours, "Keep mine"), (Side::Theirs, "Take the disk's")] {
                if ui.button(name).clicked() {
                    desk.with_workspace(|workspace| workspace.resolve(&path, side));
                }
            }
        });
    });
}
