//! The bar under a stage in the painter: whether it can be solved, how, and how hard it is.

use egui::{Color32, Label, RichText, Slider, Ui};
use playbench_core::counted;
use playbench_core::project::Record;
use playbench_editor::widgets::labelled_button_if;
use playbench_editor::{EditorContext, Overlay};
use playbench_ui::Icon;
use playbench_ui::theme::colors;
use playbench_ui::widgets::{icon_toggle, labelled_button, with_icon};
use serde_json::Value as Json;

use super::gallery::{Gallery, Tool};
use super::grid_of;
use super::solver_cache::{SolverCache, SolverResult};
use crate::difficulty::{Difficulty, NOVICE_ATTEMPTS};
use crate::rules::{Attempt, Direction, Level};
use crate::schema::Tile;
use crate::solver;
use crate::solver::{Solution, Solvability};

#[derive(Default)]
pub(super) struct VerdictBar {
    solver_cache: SolverCache,
    /// The solution that is being stepped through, and how many of its moves are made.
    stepped: (String, usize),
    hides_dead_squares: bool,
}

/// A verdict in a designer's words, with its icon and colour.
pub(super) fn verdict_look(ui: &Ui, result: Option<&SolverResult>) -> (Icon, String, Color32) {
    let colors = colors(ui);
    match result.map(|result| (&result.verdict, result.is_final)) {
        None => (Icon::Hourglass, "Solving…".to_owned(), colors.faint),
        Some((Solvability::Unsolvable, _)) => {
            (Icon::CircleX, "Unsolvable".to_owned(), colors.error)
        }
        Some((Solvability::Undecided, _)) => (
            Icon::CircleQuestionMark,
            "Undecided: play it, and store your solution".to_owned(),
            colors.warning,
        ),
        Some((
            Solvability::Solved(Solution {
                pushes, is_optimal, ..
            }),
            is_final,
        )) => {
            let claim = if *is_optimal {
                "Fewest pushes:"
            } else if is_final {
                "Pushes: at most"
            } else {
                "Seeking fewer pushes than"
            };
            (
                Icon::CircleCheck,
                format!("Solvable. {claim} {pushes}"),
                colors.good,
            )
        }
    }
}

/// What the stage lacks before there is anything to solve.
fn missing_tile_hint(level: Level<'_>) -> Option<&'static str> {
    match level
        .cells()
        .filter(|&cell| level.tile(cell).has_player())
        .count()
    {
        1 => level
            .boxes()
            .is_empty()
            .then_some("Paint a box, or use Place boxes"),
        _ => Some("Paint one player, or use Place boxes"),
    }
}

impl VerdictBar {
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        context: &mut EditorContext,
        record: Record<'_>,
    ) -> Overlay {
        let tiles = record
            .grid()
            .map(|grid| Tile::rows_of(grid.rows()))
            .unwrap_or_default();
        let level = Level(&tiles);
        self.solver_cache.solve(
            ui.ctx(),
            missing_tile_hint(level)
                .is_none()
                .then_some(&tiles)
                .as_slice(),
        );
        let result = self.solver_cache.result_for(&tiles);
        let solution = result.and_then(|result| {
            if let Solvability::Solved(solution) = &result.verdict {
                Some(solution)
            } else {
                None
            }
        });
        let lurd = solution.map_or("", |solution| &solution.lurd);
        if self.stepped.0 != lurd {
            self.stepped = (lurd.to_owned(), 0);
        }
        ui.horizontal(|ui| {
            self.hides_dead_squares ^= icon_toggle(
                ui,
                Icon::Skull,
                "Shade the cells from which a box is lost",
                !self.hides_dead_squares,
            )
            .clicked();
            let (icon, words, color) = missing_tile_hint(level).map_or_else(
                || verdict_look(ui, result),
                |missing_tile_hint| (Icon::Info, missing_tile_hint.to_owned(), colors(ui).faint),
            );
            ui.add(Label::new(RichText::new(with_icon(icon, &words)).color(color)).truncate());
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                store_buttons(ui, context, record, level, solution);
            });
        });
        ui.horizontal(|ui| {
            ui.spacing_mut().slider_width = (ui.available_width() - 110.0).max(40.0);
            // It keeps its room, so that the grid does not move under the brush.
            if lurd.is_empty() {
                ui.set_invisible();
            }
            ui.add(
                Slider::new(&mut self.stepped.1, 0..=lurd.len())
                    .show_value(false)
                    .smart_aim(false),
            )
            .accessible_name("Step through the solution");
            ui.weak(format!("move {} of {}", self.stepped.1, lurd.len()));
        });
        ui.horizontal(|ui| tools(ui, context, record, result));
        Overlay {
            shaded: result
                .filter(|_| !self.hides_dead_squares)
                .map(|result| result.dead_squares.clone())
                .unwrap_or_default(),
            meaning: "It is shaded because a box here can reach no goal.",
            shown: (self.stepped.1 > 0)
                .then(|| grid_of(&after(level, &lurd[..self.stepped.1.min(lurd.len())]))),
        }
    }
}

/// The buttons that open a gallery or finish a draft, and the difficulty.
fn tools(
    ui: &mut Ui,
    context: &mut EditorContext,
    record: Record<'_>,
    result: Option<&SolverResult>,
) {
    let id = record.id();
    let verdict = result.map(|result| &result.verdict);
    let first = match verdict {
        Some(Solvability::Unsolvable) => (Tool::Mend, true),
        _ => (
            Tool::Suggest,
            matches!(verdict, Some(Solvability::Solved(_))),
        ),
    };
    for (tool, is_possible) in [first, (Tool::PlaceBoxes, true)] {
        let (icon, name, help) = tool.look();
        let button = labelled_button_if(ui, is_possible, icon, name).on_hover_text(help);
        if (button.on_disabled_hover_text("It needs a stage that is solved")).clicked() {
            context.open_dialog(Gallery::new(id, tool));
        }
    }
    if record.field("draft") == Some(true.into()) {
        let button = labelled_button(ui, Icon::Check, "Finish draft");
        if button.on_hover_text("Puts the stage in the game").clicked() {
            let draft = record.address().field("draft");
            context.edit(&format!("Finish {id}"), None, |edit| {
                edit.set_all([(draft, None)])
            });
        }
    }
    if let Some(difficulty) = result.and_then(|result| result.difficulty) {
        let words = with_icon(Icon::Gauge, &format!("Difficulty {difficulty}"));
        ui.add(Label::new(words).truncate())
            .on_hover_text(explanation(difficulty));
    }
}

/// What a difficulty is made of.
pub(super) fn explanation(difficulty: Difficulty) -> String {
    let solution = if difficulty.is_exact {
        "A solution needs"
    } else {
        "The solution that was found has"
    };
    let novice = match difficulty.clears {
        0 => "A novice bot always gives up".to_owned(),
        clears => format!(
            "A novice bot tries about {} pushes, and clears it {clears} times in {NOVICE_ATTEMPTS}",
            difficulty.effort
        ),
    };
    let returns = counted(difficulty.returns as usize, "return");
    format!("{novice}\n{solution} {returns} to a box that was left")
}

/// Offers to store the solution that was just played in the game, or else the solver's, if that is an improvement.
fn store_buttons(
    ui: &mut Ui,
    context: &mut EditorContext,
    record: Record<'_>,
    level: Level<'_>,
    found: Option<&Solution>,
) {
    let address = record.address();
    let [stored, par] = ["solution", "par"].map(|field| {
        record
            .locate(address.field(field).steps())
            .ok()
            .and_then(|located| located.value)
            .unwrap_or_default()
    });
    let solves = |lurd: &Json| {
        lurd.as_str()
            .is_some_and(|lurd| solver::replay(level, lurd).is_ok())
    };
    let played = context
        .finished_game()
        .filter(|state| state["stage"] == record.id())
        .map(|state| state["solution"].clone())
        .filter(solves);
    let name = format!("Store the solution of {}", record.id());
    if let Some(played) = played.filter(|played| *played != stored) {
        if labelled_button(ui, Icon::Gamepad2, "Store my solution").clicked() {
            context.edit(&name, None, |edit| {
                edit.set(&address.field("solution"), &played)
            });
        }
    } else if let Some(found) = found.filter(|found| {
        !solves(&stored)
            || (found.is_optimal && par.as_u64().is_none_or(|par| par < found.pushes.into()))
    }) {
        let words = if found.is_optimal {
            "Store solution and par"
        } else {
            "Store solution"
        };
        if labelled_button(ui, Icon::Bookmark, words).clicked() {
            context.edit(&name, None, |edit| {
                edit.set(&address.field("solution"), &found.lurd.as_str().into())?;
                if found.is_optimal {
                    edit.set(&address.field("par"), &found.pushes.into())
                } else {
                    Ok(())
                }
            });
        }
    }
}

/// The grid once these moves are made.
fn after(level: Level<'_>, lurd: &str) -> Vec<Vec<Tile>> {
    let mut attempt = Attempt::new(level);
    for direction in lurd.chars().filter_map(Direction::from_letter) {
        attempt.step(level, direction);
    }
    let mut tiles: Vec<Vec<Tile>> = level
        .0
        .iter()
        .map(|row| row.iter().map(|tile| tile.ground()).collect())
        .collect();
    for &[x, y] in &attempt.boxes {
        tiles[y][x] = tiles[y][x].with_box();
    }
    let [x, y] = attempt.player;
    tiles[y][x] = tiles[y][x].with_player();
    tiles
}
