//! The editor starts a project's command only once the user has seen it and agreed.

use egui::{Frame, Label, RichText, Ui};
use playbench_core::{Finding, Project};
use playbench_lab::Lab;
use playbench_ui::Icon;
use playbench_ui::theme::colors;
use playbench_ui::widgets::labelled_button;

use super::EditorContext;

/// The names of the project's games: the built-in ones, then the external ones.
pub(crate) fn game_names(project: &Project) -> impl Iterator<Item = &str> {
    let external = project.external_games().iter().map(|game| &*game.name);
    project.games().map(|game| game.name).chain(external)
}

impl EditorContext {
    /// Whether the game is built in, or has the command that was last approved for it in this window.
    pub(crate) fn may_start(&self, game: &str) -> bool {
        let external = self.workspace.project().external_game(game);
        external.is_none_or(|own| self.approved.get(game) == Some(&own.command))
    }

    /// The game, if it may be started. Each call gives an external one new processes, which run its code as that is now.
    pub(crate) fn lab(&self, game: &str) -> Option<Lab> {
        let lab = Lab::new(&self.plugins.games, self.workspace.project(), game);
        lab.ok().filter(|_| self.may_start(game))
    }

    /// Like [`Self::may_start`], and if it may not, shows the command with a button that approves it.
    pub(crate) fn ask_to_start(&mut self, ui: &mut Ui, game: &str) -> bool {
        let project = self.project();
        let Some(external) = project
            .external_game(game)
            .filter(|_| !self.may_start(game))
        else {
            return true;
        };
        ui.strong(if self.approved.contains_key(game) {
            format!("The command of {game} has changed")
        } else {
            format!("{game} is a program of its own")
        });
        ui.label("To play it, Playbench runs this in the project's folder:");
        let frame = Frame::new()
            .fill(colors(ui).deep)
            .inner_margin(8)
            .corner_radius(4);
        frame.show(ui, |ui| {
            let words = Vec::from_iter(external.command.iter().map(|word| as_shown(word)));
            ui.add(Label::new(RichText::new(words.join(" ")).monospace()).wrap());
        });
        ui.weak("It can do all that you can on this computer, so allow it only if you trust this project.");
        if labelled_button(ui, Icon::Play, "Allow this command").clicked() {
            self.approved
                .insert(game.to_owned(), external.command.clone());
            ui.request_repaint();
        }
        false
    }
}

/// One word of a command, in quotes unless it is plain, so that nothing in it is hidden.
fn as_shown(word: &str) -> String {
    let is_plain = |letter: char| letter.is_alphanumeric() || "-_./\\:=+,@".contains(letter);
    if !word.is_empty() && word.chars().all(is_plain) {
        word.to_owned()
    } else {
        Finding::escape(&format!("{word:?}"))
    }
}
