//! The modal dialogs, and the parts that they are made of.

mod collections;
mod export;
mod file_field;
mod finder;
mod import;
mod import_preview;
mod preview;
mod records;
mod renamed;
mod replay_test;
mod share;
mod tileset;
mod unsaved_work;

pub(crate) use collections::{Confirm, NameCollection};
use egui::{Button, Context, Id, Key, Modal, Response, ScrollArea, TextEdit, Ui};
pub(crate) use export::ExportDialog;
pub(crate) use finder::Finder;
pub(crate) use import::ImportDialog;
pub(crate) use import_preview::is_sheet;
use playbench_ui::theme::colors;
pub(crate) use preview::{ChangePreview, difference_line};
pub(crate) use records::{Delete, NewRecord, Rename, UseAsset};
pub(crate) use renamed::MendRenamed;
pub(crate) use replay_test::ReplayTestDialog;
pub(crate) use share::ShareDialog;
pub(crate) use tileset::{AddTileset, cut_fields};
pub(crate) use unsaved_work::{
    FailedSave, InterruptedSave, RecoveryDialog, UnsavedChanges, conflict,
};

use crate::context::{Dialog, EditorContext};
use crate::widgets::{FIELD_MARGIN, prose};

/// The width of a dialog that shows what will change.
pub(crate) const WIDE: f32 = 560.0;
const LIST_HEIGHT: f32 = 220.0;
/// How many files or conflicts are listed.
pub(crate) const MAX_LISTED: usize = 200;

/// Returns whether the dialog is over.
pub(crate) fn show(ctx: &Context, context: &mut EditorContext, dialog: &mut dyn Dialog) -> bool {
    let modal = modal(ctx, "dialog").show(ctx, |ui| {
        let room = ctx.content_rect().size() - egui::vec2(64.0, 96.0);
        ui.set_width(dialog.width().min(room.x));
        ScrollArea::vertical()
            .max_height(room.y)
            .min_scrolled_height(room.y)
            .show(ui, |ui| dialog.show(ui, context))
            .inner
    });
    // A stray click beside a dialog must not throw away what was filled in.
    let is_stray_click = modal.backdrop_response.clicked() && !dialog.closes_on_click_outside();
    modal.should_close() && !is_stray_click || modal.inner.is_some()
}

/// It hangs from near the top, so that its fields stay where they are while a preview under them grows.
fn modal(ctx: &Context, name: &str) -> Modal {
    let id = Id::unique(name);
    let top = (ctx.content_rect().height() * 0.1).min(80.0);
    // Menus are in the foreground. A dialog there would come before its own menu when a tap is within one frame.
    let area = Modal::default_area(id)
        .order(egui::Order::Middle)
        .anchor(egui::Align2::CENTER_TOP, [0.0, top]);
    Modal::new(id)
        .area(area)
        .frame(egui::Frame::popup(&ctx.global_style()).inner_margin(16))
}

/// A row of buttons. The first is the main one, which Enter presses. Returns the position of the one pressed.
pub(crate) fn choice(ui: &mut Ui, is_main_possible: bool, names: &[&str]) -> Option<usize> {
    ui.add_space(8.0);
    let buttons = |ui: &mut Ui| {
        let pressed: Vec<bool> = (names.iter().enumerate())
            .map(|(index, &name)| {
                ui.add_enabled(
                    index > 0 || is_main_possible,
                    Button::new(name)
                        .selected(index == 0)
                        .min_size([96.0, 32.0].into()),
                )
                .clicked()
            })
            .collect();
        pressed.iter().position(|&is_pressed| is_pressed)
    };
    // On a button or a drop-down, Enter is for that.
    let is_entered = ui.input(|input| input.key_pressed(Key::Enter))
        && (ui.ctx().text_edit_focused() || ui.memory(|memory| memory.focused().is_none()));
    ui.horizontal(buttons)
        .inner
        .or((is_main_possible && is_entered).then_some(0))
}

pub(crate) fn list(ui: &mut Ui, add_rows: impl FnOnce(&mut Ui)) {
    ScrollArea::vertical()
        .id_salt("list")
        .max_height(LIST_HEIGHT)
        .min_scrolled_height(LIST_HEIGHT)
        .auto_shrink([false, true])
        .show(ui, add_rows);
}

/// A labelled row of a dialog.
pub(crate) fn row<T>(ui: &mut Ui, label: &str, add_value: impl FnOnce(&mut Ui) -> T) -> T {
    let row = |ui: &mut Ui| {
        let size = egui::vec2(84.0, ui.spacing().interact_size.y);
        ui.allocate_ui_with_layout(
            size,
            egui::Layout::left_to_right(egui::Align::Center),
            |ui| {
                ui.set_min_size(size);
                ui.label(label);
            },
        );
        add_value(ui)
    };
    ui.horizontal(row).inner
}

/// A row with a field for text. It takes the keyboard, with its text selected, if nothing in the dialog has that.
pub(crate) fn field(ui: &mut Ui, label: &str, text: &mut String, hint: &str) -> Response {
    row(ui, label, |ui| bare_field(ui, label, text, hint))
}

fn bare_field(ui: &mut Ui, name: &str, text: &mut String, hint: &str) -> Response {
    let id = ui.scope_id().with(name);
    if ui.memory(|memory| memory.focused().is_none())
        && !egui::Popup::is_any_open(ui.ctx())
        && !ui.is_sizing_pass()
    {
        let mut state = egui::text_edit::TextEditState::default();
        let [start, end] = [0, text.chars().count()].map(egui::text::CCursor::new);
        state
            .cursor
            .set_char_range(Some(egui::text::CCursorRange::two(start, end)));
        state.store(ui.ctx(), id);
        ui.memory_mut(|memory| memory.request_focus(id));
    }
    let edit = TextEdit::singleline(text)
        .id(id)
        .hint_text(crate::widgets::hint(hint))
        .desired_width(f32::INFINITY)
        .margin(FIELD_MARGIN)
        .return_key(None);
    ui.add(edit).accessible_name(name)
}

/// Says why what was typed will not do, or else what will happen.
pub(crate) fn validation_note(ui: &mut Ui, note: Result<&str, &str>) {
    match note {
        Ok(words) => ui.weak(words),
        Err(error) => ui.label(prose(error, 14.0, colors(ui).error)),
    };
}
