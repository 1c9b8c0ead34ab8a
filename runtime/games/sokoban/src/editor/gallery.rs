//! The dialog of Suggest, Place boxes and Mend: versions of a stage to choose from, and the cells that they must keep.

use egui::emath::RectTransform;
use egui::{
    Align2, Color32, DragValue, FontId, Id, Rect, Role, Sense, StrokeKind, Ui, Vec2, WidgetInfo,
    pos2, vec2,
};
use playbench_core::grid::Palette;
use playbench_core::{Project, RecordType};
use playbench_editor::widgets::labelled_button_if;
use playbench_editor::{Dialog, EditorContext, Job, paint_grid};
use playbench_ui::Icon;
use playbench_ui::theme::colors;
use playbench_ui::widgets::labelled_button;

use super::verdict::explanation;
use super::{grid_of, painting};
use crate::difficulty::Difficulty;
use crate::generator::{self, Invention, Locked, MAX_BOXES, ShouldStop};
use crate::level::{Cell, Level, TileRows};
use crate::schema::{Stage, Tile};

const STAGE_SIDE: f32 = 240.0;
const CARD: Vec2 = vec2(164.0, 200.0);
const CAPTION_HEIGHT: f32 = 40.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Tool {
    Suggest,
    PlaceBoxes,
    Mend,
}

impl Tool {
    /// Its icon, its name and what it offers.
    pub(super) fn look(self) -> (Icon, &'static str, &'static str) {
        match self {
            Self::Suggest => (
                Icon::Sparkles,
                "Suggest",
                "Easier and harder versions of this stage",
            ),
            Self::PlaceBoxes => (
                Icon::PackagePlus,
                "Place boxes",
                "Boxes, goals and the player, placed anew within these walls",
            ),
            Self::Mend => (
                Icon::Wrench,
                "Mend",
                "The smallest edits that make this stage solvable",
            ),
        }
    }

    fn why_none(self) -> &'static str {
        match self {
            Self::Suggest => {
                "No easier or harder version was found. Too much is locked, or the stage is too large for its fewest pushes to be proved quickly."
            }
            Self::PlaceBoxes => {
                "No solvable stage was found. Use fewer boxes, lock less or make the room larger."
            }
            Self::Mend => {
                "No few small edits were found that make it solvable. Lock less, or try Place boxes."
            }
        }
    }
}

/// All that a gallery depends on.
#[derive(Clone, PartialEq)]
struct Query {
    tool: Tool,
    grid: TileRows,
    locked: Locked,
    boxes: usize,
    seed: u64,
}

struct Offer {
    /// That of the stage as it is.
    difficulty: Option<Difficulty>,
    versions: Vec<Invention>,
}

impl Query {
    fn answer(&self, should_stop: ShouldStop<'_>) -> Offer {
        let Self { grid, locked, .. } = self;
        let difficulty =
            Difficulty::of(Level(grid), should_stop).filter(|_| self.tool == Tool::Suggest);
        let mut versions = match self.tool {
            Tool::Suggest => generator::suggest(grid, locked, self.seed, should_stop),
            Tool::PlaceBoxes => {
                generator::place_boxes(grid, self.boxes, locked, self.seed, should_stop)
            }
            Tool::Mend => generator::mend(grid, locked, should_stop),
        };
        versions
            .retain(|version| difficulty.is_none_or(|own| own.figure != version.difficulty.figure));
        Offer {
            difficulty,
            versions,
        }
    }
}

pub(super) struct Gallery {
    stage: String,
    query: Query,
    /// What `job` or `offer` answers.
    asked: Option<Query>,
    job: Option<Job<Offer>>,
    offer: Option<Offer>,
    /// Whether the drag that is under way locks cells, or frees them.
    is_locking: bool,
}

impl Dialog for Gallery {
    fn width(&self) -> f32 {
        STAGE_SIDE + 4.0 * (CARD.x + 8.0) + 24.0
    }

    fn closes_on_click_outside(&self) -> bool {
        true
    }

    fn show(&mut self, ui: &mut Ui, context: &mut EditorContext) -> Option<()> {
        let project = context.project();
        let record = project.record(&Stage::address(&self.stage));
        let Some((record, grid)) = record.and_then(|record| Some((record, record.grid()?))) else {
            return Some(());
        };
        let mut palette = record.collection().layers[0].palette.clone();
        painting::restyle(&painting::settings_of(&project), &mut palette);
        self.query.grid = Tile::rows_of(grid.rows());
        if self.query.boxes == 0 {
            let boxes = Level(&self.query.grid).boxes().len();
            self.query.boxes = if boxes == 0 { 3 } else { boxes.min(MAX_BOXES) };
        }
        let (_, name, help) = self.query.tool.look();
        ui.heading(format!("{name}: {}", self.stage));
        ui.weak(help);
        ui.add_space(8.0);
        let (mut chosen, mut is_cancelled) = (None, false);
        ui.horizontal_top(|ui| {
            ui.vertical(|ui| {
                ui.set_width(STAGE_SIDE);
                self.show_stage(ui, &project, &palette);
                is_cancelled = self.show_controls(ui);
            });
            ui.add_space(8.0);
            self.ask(ui);
            ui.vertical(|ui| chosen = self.show_offer(ui, &project, &palette));
        });
        let Some(version) = chosen else {
            return is_cancelled.then_some(());
        };
        let address = record.address();
        context.edit(&format!("{name} for {}", self.stage), None, |edit| {
            edit.set_grid(&address, &grid_of(&version.grid))?;
            edit.set(&address.field("solution"), &version.solution.lurd.into())?;
            edit.set(&address.field("par"), &version.solution.pushes.into())
        });
        Some(())
    }
}

impl Gallery {
    pub(super) fn new(stage: &str, tool: Tool) -> Self {
        Self {
            stage: stage.to_owned(),
            query: Query {
                tool,
                grid: TileRows::new(),
                locked: Locked::new(),
                boxes: 0,
                seed: 0,
            },
            asked: None,
            job: None,
            offer: None,
            is_locking: true,
        }
    }

    /// Starts the search again once its query has changed, and takes its answer.
    fn ask(&mut self, ui: &Ui) {
        if self.asked.as_ref() != Some(&self.query) {
            let query = self.asked.insert(self.query.clone()).clone();
            self.offer = None;
            self.job = Some(Job::start_stoppable(ui.ctx(), move |should_stop| {
                query.answer(should_stop)
            }));
        }
        self.offer = Job::finish(&mut self.job).or(self.offer.take());
    }

    /// The stage, in which cells are locked and freed by clicking and dragging. A stage keeps its locks while the window is open.
    fn show_stage(&mut self, ui: &mut Ui, project: &Project, palette: &Palette) {
        let Query { grid, locked, .. } = &mut self.query;
        let id = Id::unique(("locked cells", &self.stage, Level(grid).size()));
        *locked = ui.data(|data| data.get_temp(id)).unwrap_or_default();
        let (rect, response) =
            ui.allocate_exact_size(Vec2::splat(STAGE_SIDE), Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Cells to lock"));
        let to_screen = paint_grid(ui, project, palette, &grid_of(grid), rect);
        if let Some(pointer) = response.interact_pointer_pos() {
            let point = to_screen.inverse() * pointer;
            let cell = [point.x as usize, point.y as usize];
            if ui.input(|input| input.pointer.any_pressed()) {
                self.is_locking = !locked.contains(&cell);
            }
            let is_inside = point.x.min(point.y) >= 0.0 && Level(grid).tile(cell) != Tile::Outside;
            if is_inside && self.is_locking {
                locked.insert(cell);
            } else if is_inside {
                locked.remove(&cell);
            }
        }
        for &cell in &*locked {
            let rect = cell_rect(to_screen, cell);
            ui.painter()
                .rect_filled(rect, 0, Color32::from_black_alpha(110));
            let font = FontId::proportional((rect.height() * 0.5).round().max(1.0));
            ui.painter().text(
                rect.right_bottom(),
                Align2::RIGHT_BOTTOM,
                Icon::Lock.unicode(),
                font,
                Color32::WHITE,
            );
        }
        ui.weak("Click or drag to lock cells. No version changes a locked cell.");
        if labelled_button_if(ui, !locked.is_empty(), Icon::LockOpen, "Unlock all").clicked() {
            locked.clear();
        }
        ui.data_mut(|data| data.insert_temp(id, locked.clone()));
    }

    /// Returns whether the dialog is cancelled.
    fn show_controls(&mut self, ui: &mut Ui) -> bool {
        ui.add_space(8.0);
        if self.query.tool == Tool::PlaceBoxes {
            ui.horizontal(|ui| {
                ui.label("Boxes");
                let boxes = DragValue::new(&mut self.query.boxes).range(1..=MAX_BOXES);
                ui.add(boxes.speed(0.05)).accessible_name("Boxes");
            });
        }
        ui.horizontal(|ui| {
            if self.query.tool != Tool::Mend
                && labelled_button(ui, Icon::Dices, "Show others").clicked()
            {
                self.query.seed += 1;
            }
            ui.button("Cancel").clicked()
        })
        .inner
    }

    /// Returns the version that is clicked.
    fn show_offer(&self, ui: &mut Ui, project: &Project, palette: &Palette) -> Option<Invention> {
        ui.set_min_height(2.0 * (CARD.y + 32.0));
        let Some(Offer {
            difficulty,
            versions,
        }) = &self.offer
        else {
            ui.horizontal(|ui| (ui.spinner(), ui.weak("Searching…")));
            return None;
        };
        if versions.is_empty() {
            ui.label(self.query.tool.why_none());
            return None;
        }
        let rows = match difficulty {
            Some(own) => {
                let (easier, harder) = versions.split_at(
                    versions.partition_point(|other| other.difficulty.figure < own.figure),
                );
                vec![
                    (format!("Easier than {}", own.figure), easier),
                    (format!("Harder than {}", own.figure), harder),
                ]
            }
            None => vec![("Click one to use it".to_owned(), &versions[..])],
        };
        let mut chosen = None;
        for (title, versions) in rows {
            ui.strong(title);
            if versions.is_empty() {
                ui.weak("None was found.");
            }
            ui.horizontal_wrapped(|ui| {
                for version in versions {
                    if self.card(ui, project, palette, version) {
                        chosen = Some(version.clone());
                    }
                }
            });
        }
        chosen
    }

    /// A version, with the cells that it changes outlined. Returns whether it is clicked.
    fn card(&self, ui: &mut Ui, project: &Project, palette: &Palette, version: &Invention) -> bool {
        let (colors, solution) = (colors(ui), &version.solution);
        let (rect, response) = ui.allocate_exact_size(CARD, Sense::click());
        let bound = if solution.is_optimal { "" } else { "at most " };
        let caption = format!(
            "Difficulty {}\nPushes: {bound}{}",
            version.difficulty, solution.pushes
        );
        response
            .widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Version. {caption}")));
        let is_lit = response.hovered() || response.has_focus();
        ui.painter().rect_filled(
            rect,
            6,
            if is_lit {
                colors.hovered
            } else {
                colors.raised
            },
        );
        let picture = rect.with_max_y(rect.bottom() - CAPTION_HEIGHT).shrink(6.0);
        let to_screen = paint_grid(ui, project, palette, &grid_of(&version.grid), picture);
        let (old, new) = (Level(&self.query.grid), Level(&version.grid));
        for cell in new.cells().filter(|_| self.query.tool != Tool::PlaceBoxes) {
            if old.tile(cell) != new.tile(cell) {
                ui.painter().rect_stroke(
                    cell_rect(to_screen, cell),
                    0,
                    (2.0, colors.accent),
                    StrokeKind::Inside,
                );
            }
        }
        let corner = pos2(picture.left() + 2.0, rect.bottom() - CAPTION_HEIGHT);
        ui.painter().text(
            corner,
            Align2::LEFT_TOP,
            caption,
            FontId::proportional(13.0),
            colors.text,
        );
        response
            .on_hover_text(explanation(version.difficulty))
            .clicked()
    }
}

fn cell_rect(to_screen: RectTransform, [x, y]: Cell) -> Rect {
    to_screen.transform_rect(Rect::from_min_size(
        pos2(x as f32, y as f32),
        Vec2::splat(1.0),
    ))
}
