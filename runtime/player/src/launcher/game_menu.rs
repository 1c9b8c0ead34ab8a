//! What `playbench play` shows: a menu of the project's games, or the one that is chosen.

use egui::{Align2, Rect, Ui};
use playbench_core::Project;
use playbench_ui::theme::colors;

use crate::window::{ButtonStyle, CONFIRM, Canvas, CanvasPalette, GameView, Keyboard, TitleCard};
use crate::{GameRunners, Options, Setup};

/// The size of a game's card, and the step from one to the next, in units.
const CARD: [f32; 2] = [340.0, 50.0];
const STEP: f32 = 58.0;

/// The menu of a project's games, or the one that is being played.
pub struct GameMenu {
    runners: GameRunners,
    pub(super) project: Project,
    /// How to play whichever game is chosen.
    setup: Setup,
    view: Option<Box<dyn GameView>>,
    /// Why the chosen game did not start.
    error: Option<String>,
}

impl GameMenu {
    /// Without a `view`, it starts on the menu.
    pub fn new(
        runners: GameRunners,
        project: Project,
        setup: Setup,
        view: Option<Box<dyn GameView>>,
    ) -> Self {
        // A file that is named serves one game, and a second would overwrite it or be refused.
        let is_from_menu = setup.save.is_none() && setup.record.is_none();
        Self {
            runners,
            project,
            setup: Setup {
                is_from_menu,
                ..setup
            },
            view,
            error: None,
        }
    }

    pub(super) fn set_project(&mut self, project: Project) {
        if let Some(view) = &mut self.view {
            view.set_project(&project);
        }
        self.project = project;
    }

    /// Fills `ui`.
    pub fn show(&mut self, ui: &mut Ui) {
        let wants_focus = ui.memory(|memory| memory.focused().is_none());
        let Some(view) = &mut self.view else {
            return self.menu(ui, wants_focus);
        };
        if wants_focus {
            view.focus();
        }
        view.show(ui);
        if view.has_left() {
            self.view = None;
            ui.request_repaint();
        }
    }

    fn menu(&mut self, ui: &mut Ui, wants_focus: bool) {
        let theme = colors(ui);
        let (keys, _) = Keyboard::read(ui, ui.max_rect(), wants_focus, false);
        let palette = CanvasPalette {
            background: theme.panel,
            card: theme.raised,
            text: theme.text,
            accent: theme.accent,
            floor: theme.deep,
        };
        let canvas = Canvas::new(ui, &self.project, &Options::default(), palette, &keys);
        let games = Vec::from_iter(
            self.project
                .games()
                .filter_map(|game| self.runners.get(game.name)),
        );
        let top = -STEP * games.len() as f32 / 2.0;
        canvas.heading(
            canvas.centred([0.0, top - 36.0], [CARD[0], 40.0]),
            canvas.word("common-choose-a-game"),
            28.0,
        );
        let (current, mut chosen) = (canvas.cursor("games", games.len()), None);
        for (index, game) in games.iter().enumerate() {
            let rect = canvas.centred([0.0, top + STEP * (index as f32 + 0.5)], CARD);
            let is_current = index == current;
            if card(
                &canvas,
                rect,
                &game.title_card(),
                ButtonStyle::main_if(is_current),
            ) || is_current && canvas.is_pressed(&CONFIRM)
            {
                chosen = Some(game);
            }
        }
        if let Some(error) = games
            .is_empty()
            .then(|| self.no_games_message())
            .or(self.error.clone())
        {
            let rect = canvas.centred([0.0, 38.0 - top], [390.0, 68.0]);
            canvas.paragraph(rect, Align2::CENTER_TOP, &error, 11.0, theme.error);
        }
        if let Some(game) = chosen {
            let setup = self
                .setup
                .clone()
                .with_default_save(&self.project, game.definition().name);
            self.error = None;
            match game.view(&self.project, setup) {
                Ok(view) => self.view = Some(view),
                Err(error) => self.error = Some(error.to_string()),
            }
            ui.request_repaint();
        }
    }

    fn no_games_message(&self) -> String {
        let mut findings = self.project.findings().iter();
        findings
            .find(|finding| finding.is_error() && !self.project.has_valid_manifest())
            .map_or_else(
                || "This project lists no games in its playbench.ron.".to_owned(),
                ToString::to_string,
            )
    }
}

/// Returns whether it was clicked.
fn card(canvas: &Canvas<'_>, rect: Rect, title_card: &TitleCard, style: ButtonStyle) -> bool {
    let [name, motto] = [title_card.name, title_card.motto].map(|key| canvas.word(key));
    let text_color = canvas.color_on(style);
    let is_clicked = canvas.card(rect, name, style).clicked();
    let at = |offset, size| canvas.place(rect, Align2::LEFT_CENTER, offset, size);
    canvas.icon(
        at([10.0, 0.0], [36.0; 2]),
        title_card.icon,
        26.0,
        text_color,
    );
    canvas.text(
        at([56.0, -8.0], [274.0, 22.0]),
        Align2::LEFT_CENTER,
        name,
        18.0,
        text_color,
    );
    canvas.text(
        at([56.0, 12.0], [274.0, 16.0]),
        Align2::LEFT_CENTER,
        motto,
        11.5,
        text_color.gamma_multiply(0.8),
    );
    is_clicked
}
