//! The dialog of Suggest, Place boxes and Mend: versions of a stage to choose from.

use egui::{
    Align2, Button, FontId, Response, Role, Sense, Slider, StrokeKind, Ui, Vec2, WidgetInfo, pos2,
    vec2,
};
use playbench_authoring::{EditError, Transaction};
use playbench_core::grid::Palette;
use playbench_core::project::Record;
use playbench_core::{Project, RecordType};
use playbench_editor::{Cache, Dialog, EditorContext, Job, paint_grid};
use playbench_ui::Icon;
use playbench_ui::theme::colors;
use playbench_ui::widgets::labelled_button;

use super::locks::{LockPicker, PICTURE_SIDE, cell_rect};
use super::verdict::explanation;
use super::{grid_of, painting};
use crate::difficulty::Difficulty;
use crate::generator::{self, Invention, Locked, MAX_BOXES, ShouldStop};
use crate::level::{Level, TileRows};
use crate::schema::{Settings, Stage, Tile};

/// In a narrow window the cards are smaller, so that a row still has four.
const MAX_CARD_WIDTH: f32 = 164.0;
const MIN_CARD_WIDTH: f32 = 112.0;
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
                "Easier and harder versions of this stage, with the changed cells outlined",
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
        let own = || Difficulty::of(Level(grid), should_stop);
        let difficulty = (self.tool == Tool::Suggest).then(own).flatten();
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

/// What ends the dialog.
enum Answer {
    Replace,
    AddNew,
    Cancel,
}

pub(super) struct Gallery {
    stage: String,
    query: Query,
    /// What `job` or `offer` answers.
    asked: Option<Query>,
    job: Option<Job<Offer>>,
    offer: Option<Offer>,
    selected: Option<Invention>,
    locks: LockPicker,
    settings: Cache<Settings>,
}

impl Dialog for Gallery {
    fn width(&self) -> f32 {
        PICTURE_SIDE + 4.0 * (MAX_CARD_WIDTH + 8.0) + 16.0
    }

    fn show(&mut self, ui: &mut Ui, context: &mut EditorContext) -> Option<()> {
        let project = context.project();
        let record = project.record(&Stage::address(&self.stage));
        let Some((record, grid)) = record.and_then(|record| Some((record, record.grid()?))) else {
            return Some(());
        };
        let mut palette = record.collection().layers[0].palette.clone();
        let settings = self
            .settings
            .get(&project, || painting::settings_of(&project));
        painting::restyle(settings, &mut palette);
        self.query.grid = Tile::rows_of(grid.rows());
        if self.query.boxes == 0 {
            let boxes = Level(&self.query.grid).boxes().len();
            self.query.boxes = if boxes == 0 { 3 } else { boxes.min(MAX_BOXES) };
        }
        let (_, name, help) = self.query.tool.look();
        ui.heading(format!("{name}: {}", self.stage));
        ui.weak(help);
        ui.add_space(8.0);
        let mut answer = None;
        ui.horizontal_top(|ui| {
            ui.vertical(|ui| {
                ui.set_width(PICTURE_SIDE);
                self.query.locked = (self.locks).show(ui, &project, &palette, &self.query.grid);
                answer = self.show_controls(ui);
            });
            ui.add_space(8.0);
            self.ask(ui);
            if ui
                .vertical(|ui| self.show_offer(ui, &project, &palette))
                .inner
            {
                answer = Some(Answer::Replace);
            }
        });
        match (answer?, &self.selected) {
            (Answer::Replace, Some(version)) => {
                let name = format!("{name} for {}", self.stage);
                context.edit(&name, None, |edit| replace_stage(edit, record, version));
            }
            (Answer::AddNew, Some(version)) => {
                let id = generator::free_ids(&project).next()?;
                let is_draft = record.field("draft") == Some(true.into());
                let fields = vec![version.fields(&id, is_draft)];
                let add = |edit: &mut Transaction| edit.create_all(Stage::COLLECTION, fields);
                if context.edit(&format!("Add {id}"), None, add) {
                    context.open_record(Stage::address(&id));
                }
            }
            _ => {}
        }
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
            selected: None,
            locks: LockPicker::new(stage),
            settings: Cache::default(),
        }
    }

    /// Starts the search again once its query has changed, and takes its answer.
    fn ask(&mut self, ui: &Ui) {
        if self.asked.as_ref() != Some(&self.query) {
            let query = self.asked.insert(self.query.clone()).clone();
            (self.offer, self.selected) = (None, None);
            self.job = Some(Job::start_stoppable(ui.ctx(), move |should_stop| {
                query.answer(should_stop)
            }));
        }
        self.offer = Job::finish(&mut self.job).or(self.offer.take());
    }

    fn show_controls(&mut self, ui: &mut Ui) -> Option<Answer> {
        ui.add_space(8.0);
        if self.query.tool == Tool::PlaceBoxes {
            ui.horizontal(|ui| {
                ui.label("Boxes");
                ui.add(Slider::new(&mut self.query.boxes, 1..=MAX_BOXES))
                    .accessible_name("Boxes");
            });
        }
        if self.query.tool != Tool::Mend
            && labelled_button(ui, Icon::Dices, "Show others").clicked()
        {
            self.query.seed += 1;
        }
        ui.separator();
        let mut answer = None;
        let mut button = |ui: &mut Ui, is_possible, words, own| {
            let response = ui.add_enabled(is_possible, Button::new(words));
            if response
                .on_disabled_hover_text("Select a version first")
                .clicked()
            {
                answer = Some(own);
            }
        };
        ui.horizontal_wrapped(|ui| {
            button(
                ui,
                self.selected.is_some(),
                "Replace the stage",
                Answer::Replace,
            );
            button(
                ui,
                self.selected.is_some(),
                "Add as a new stage",
                Answer::AddNew,
            );
            button(ui, true, "Cancel", Answer::Cancel);
        });
        answer
    }

    /// Returns whether a version is double-clicked.
    fn show_offer(&mut self, ui: &mut Ui, project: &Project, palette: &Palette) -> bool {
        let width = (ui.available_width() / 4.0 - ui.spacing().item_spacing.x)
            .clamp(MIN_CARD_WIDTH, MAX_CARD_WIDTH);
        let size = vec2(width, width + CAPTION_HEIGHT).floor();
        ui.set_min_height(2.0 * (size.y + 32.0));
        let Some(Offer {
            difficulty,
            versions,
        }) = &self.offer
        else {
            ui.horizontal(|ui| (ui.spinner(), ui.weak("Searching…")));
            return false;
        };
        if versions.is_empty() {
            ui.label(self.query.tool.why_none());
            return false;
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
            None => vec![("Easiest first".to_owned(), &versions[..])],
        };
        let mut clicked = None;
        for (title, versions) in rows {
            ui.strong(title);
            if versions.is_empty() {
                ui.weak("None was found.");
            }
            ui.horizontal_wrapped(|ui| {
                for version in versions {
                    let response = self.card(ui, project, palette, version, size);
                    if response.clicked() {
                        clicked = Some((version.clone(), response.double_clicked()));
                    }
                }
            });
        }
        let Some((version, is_double)) = clicked else {
            return false;
        };
        self.selected.replace(version) == self.selected && is_double
    }

    /// A version, with the cells that it changes outlined.
    fn card(
        &self,
        ui: &mut Ui,
        project: &Project,
        palette: &Palette,
        version: &Invention,
        size: Vec2,
    ) -> Response {
        let (colors, solution) = (colors(ui), &version.solution);
        let (rect, response) = ui.allocate_exact_size(size, Sense::click());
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
        if self.selected.as_ref() == Some(version) {
            ui.painter()
                .rect_stroke(rect, 6, (2.0, colors.accent), StrokeKind::Inside);
        }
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
        response.on_hover_text(explanation(version.difficulty))
    }
}

/// The par stays as far above the solution's pushes as it was. A stage with none gets one only if they are the fewest.
fn replace_stage(
    edit: &mut Transaction,
    record: Record<'_>,
    version: &Invention,
) -> Result<(), EditError> {
    let (address, solution) = (record.address(), &version.solution);
    let [stored, par] = ["solution", "par"].map(|field| record.field(field).unwrap_or_default());
    let pushes = stored
        .as_str()
        .map(|lurd| lurd.chars().filter(char::is_ascii_uppercase).count());
    let slack =
        (par.as_u64().zip(pushes)).map_or(0, |(par, pushes)| par.saturating_sub(pushes as u64));
    edit.set_grid(&address, &grid_of(&version.grid))?;
    edit.set(&address.field("solution"), &solution.lurd.as_str().into())?;
    if solution.is_optimal || !par.is_null() {
        edit.set(
            &address.field("par"),
            &(u64::from(solution.pushes) + slack).into(),
        )?;
    }
    Ok(())
}
