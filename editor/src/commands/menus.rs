//! The menus that commands are chosen from.

use egui::{Button, MenuBar, ThemePreference, Ui};
use playbench_authoring::UndoDirection;

use super::toolbar::{BUTTON_HEIGHT, toolbar};
use crate::context::{Command, CommandTarget, EditorContext, Exit};

/// Each menu, with its commands in groups.
const MENUS: [(&str, &[&[Command]]); 4] = {
    use Command::*;
    [
        (
            "File",
            &[
                &[New, NewCollection, Save],
                &[Import, Export, Share, SetUpGit],
                &[CloseTab, CloseOtherTabs],
                &[Leave(Exit::Welcome), Leave(Exit::Quit)],
            ],
        ),
        (
            "Edit",
            &[
                &[
                    UndoOrRedo(UndoDirection::Undo),
                    UndoOrRedo(UndoDirection::Redo),
                ],
                &[Copy, Paste],
                &[Find, FindInProject],
                &[Duplicate, Rename, Delete],
            ],
        ),
        (
            "View",
            &[
                &[GoTo, Commands],
                &[Play, Balance],
                &[Source, UsedBy, Table, Graph, Type],
                &[Changes, Translations],
                &[
                    ResetLayout,
                    Theme(ThemePreference::Dark),
                    Theme(ThemePreference::Light),
                    Theme(ThemePreference::System),
                ],
            ],
        ),
        ("Help", &[&[Manual, Keys]]),
    ]
};

impl Command {
    /// Those that can be run by name. Copying and pasting need the keyboard where it was.
    pub(crate) fn listed() -> impl Iterator<Item = Self> {
        let all = MENUS.into_iter().flat_map(|(_, groups)| groups.concat());
        all.filter(|command| !matches!(command, Self::Copy | Self::Paste | Self::Commands))
    }
}

/// Draws groups of commands as the entries of a menu, and returns the one that was chosen.
pub(crate) fn menu(
    ui: &mut Ui,
    context: &EditorContext,
    target: &CommandTarget,
    groups: &[&[Command]],
) -> Option<Command> {
    let mut chosen = None;
    ui.set_min_width(220.0);
    ui.spacing_mut().button_padding.x = 8.0;
    ui.spacing_mut().item_spacing.y = 2.0;
    for (index, group) in groups.iter().enumerate() {
        if index > 0 {
            ui.separator();
        }
        for &command in *group {
            let is_on = command == Command::Theme(ui.options(|options| options.theme_preference));
            let button = Button::new(command.name(context))
                .shortcut_text(command.keys(ui.ctx()))
                .selected(is_on);
            let is_clicked = ui
                .add_enabled(command.is_possible(context, target), button)
                .accessible_name(command.name(context))
                .clicked();
            if is_clicked {
                chosen = Some(command);
            }
        }
    }
    chosen
}

/// Draws the menu bar, and returns the command that was chosen.
pub(crate) fn menu_bar(
    ui: &mut Ui,
    context: &EditorContext,
    target: &CommandTarget,
) -> Option<Command> {
    let mut chosen = None;
    MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = 8.0;
        ui.set_min_height(BUTTON_HEIGHT);
        ui.spacing_mut().interact_size.y = BUTTON_HEIGHT;
        for (name, groups) in MENUS {
            ui.menu_button(name, |ui| {
                chosen = menu(ui, context, target, groups);
                if name == "View" {
                    ui.separator();
                    egui::gui_zoom::zoom_menu_buttons(ui);
                }
            });
        }
        ui.add_space(16.0);
        chosen = chosen.or(toolbar(ui, context, target));
    });
    chosen
}
