//! The large buttons beside the menus, for the commands that are used most.

use egui::{Button, RichText, Sense, Ui, vec2};
use playbench_authoring::UndoDirection;
use playbench_ui::Icon;
use playbench_ui::theme::{colors, hue};

use crate::context::{Command, CommandTarget, EditorContext};

pub(super) const BUTTON_HEIGHT: f32 = 32.0;
/// With less room than this, the buttons have only their icons.
const LABELLED_WIDTH: f32 = 900.0;

/// Each command with its icon, its label and the position of its hue. One with no label is only an icon.
const BUTTONS: [(Command, Icon, &str, Option<usize>); 10] = [
    (
        Command::UndoOrRedo(UndoDirection::Undo),
        Icon::Undo2,
        "",
        None,
    ),
    (
        Command::UndoOrRedo(UndoDirection::Redo),
        Icon::Redo2,
        "",
        None,
    ),
    (Command::New, Icon::Plus, "New", Some(0)),
    (Command::Table, Icon::Table, "Table", Some(1)),
    (Command::Type, Icon::Shapes, "Fields", Some(2)),
    (Command::Graph, Icon::Workflow, "Graph", Some(3)),
    (Command::FindInProject, Icon::Search, "Search", Some(4)),
    (Command::Changes, Icon::GitCompare, "Changes", Some(5)),
    (Command::Balance, Icon::Scale, "Balance", Some(6)),
    (Command::Play, Icon::Play, "Play", Some(7)),
];

/// Returns the command that was chosen.
pub(super) fn toolbar(
    ui: &mut Ui,
    context: &EditorContext,
    target: &CommandTarget,
) -> Option<Command> {
    let (has_labels, mut chosen) = (ui.available_width() > LABELLED_WIDTH, None);
    ui.spacing_mut().button_padding.x = 10.0;
    for (command, icon, label, position) in BUTTONS {
        let is_possible = command.is_possible(context, target);
        if !is_possible && matches!(command, Command::Balance | Command::Play) {
            continue;
        }
        let color = position.map_or(colors(ui).text, |position| hue(ui, position));
        let icon = RichText::new(icon.unicode()).size(18.0).color(color);
        let button = if has_labels && !label.is_empty() {
            Button::new((icon, label))
        } else {
            Button::new(icon)
        };
        let button = button
            .fill(color.gamma_multiply(0.14))
            .corner_radius(7)
            .min_size(vec2(38.0, BUTTON_HEIGHT))
            .sense(Sense::CLICK);
        let name = command.name(context);
        let response = ui.add_enabled(is_possible, button).accessible_name(format!(
            "{} button",
            if label.is_empty() {
                name.split(' ').next().unwrap_or_default()
            } else {
                label
            }
        ));
        let response = match command {
            Command::Graph => response.on_disabled_hover_text("A graph needs a field that refers to its own collection. Give it that kind under Fields"),
            _ => response,
        };
        if response
            .on_hover_text(format!("{name}   {}", command.keys(ui.ctx())))
            .clicked()
        {
            chosen = Some(command);
        }
    }
    chosen
}
