//! The stages in the order of play, to be dragged into another, over a plot of their difficulty.

use egui::{Align2, FontId, Frame, Panel, Rect, Role, ScrollArea, Sense, Ui, WidgetInfo, vec2};
use playbench_authoring::{EditError, Transaction};
use playbench_core::RecordType;
use playbench_editor::widgets::paint_truncated;
use playbench_editor::{Cache, EditorContext, thumbnail};
use playbench_ui::theme::colors;

use super::curve::Curve;
use super::solver_cache::SolverCache;
use super::verdict::verdict_look;
use crate::rules::sort_stages;
use crate::schema::Stage;

const CARD: egui::Vec2 = vec2(92.0, 92.0);
/// The gap that is left between the orders of stages, so that most moves change one file.
const ORDER_STEP: u32 = 10;

/// The position of a stage that is being dragged.
struct DraggedStage(usize);

#[derive(Default)]
pub(super) struct StageList {
    stages: Cache<Vec<Stage>>,
    solver_cache: SolverCache,
    curve: Curve,
}

impl StageList {
    pub(super) fn show(&mut self, ui: &mut Ui, context: &mut EditorContext) {
        let project = context.project();
        let stages = self.stages.get(&project, || {
            let mut stages: Vec<Stage> = project
                .load_valid::<Stage>()
                .into_iter()
                .filter(|stage| !stage.draft.0)
                .collect();
            sort_stages(&mut stages);
            stages
        });
        self.solver_cache.solve(
            ui.ctx(),
            &stages.iter().map(|stage| &stage.grid).collect::<Vec<_>>(),
        );
        Panel::bottom("difficulty")
            .exact_size((ui.available_height() * 0.36).max(90.0))
            .show(ui, |ui| {
                self.curve.show(ui, context, stages, &self.solver_cache);
            });
        Frame::new().inner_margin(8).show(ui, |ui| {
            ui.weak("Drag a stage to another place, or click it to paint it. Drafts are left out.");
            let columns =
                ((ui.available_width() / (CARD.x + ui.spacing().item_spacing.x)) as usize).max(1);
            ScrollArea::vertical().auto_shrink(false).show_rows(
                ui,
                CARD.y,
                stages.len().div_ceil(columns),
                |ui, rows| {
                    for row in rows {
                        ui.horizontal(|ui| {
                            for index in (row * columns..stages.len()).take(columns) {
                                card(ui, context, stages, index, &self.solver_cache);
                            }
                        });
                    }
                },
            );
        });
    }
}

fn card(
    ui: &mut Ui,
    context: &mut EditorContext,
    stages: &[Stage],
    index: usize,
    solver_cache: &SolverCache,
) {
    let stage = &stages[index];
    let colors = colors(ui);
    let project = context.project();
    let (rect, response) = ui.allocate_exact_size(CARD, Sense::click_and_drag());
    let name = format!("{}. {}", index + 1, stage.id);
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, &name));
    ui.painter().rect_filled(
        rect,
        6,
        if response.dragged() {
            colors.selected
        } else if response.hovered() {
            colors.hovered
        } else {
            colors.raised
        },
    );
    let picture = Rect::from_min_size(rect.min + vec2(5.0, 6.0), CARD - vec2(26.0, 30.0));
    if let Some(record) = project.record(&Stage::address(&stage.id)) {
        thumbnail(ui, &context.project(), record, picture);
    }
    let caption = rect.shrink(5.0).with_min_y(picture.bottom());
    paint_truncated(ui, caption, &name, 12.0, colors.text);
    let result = solver_cache.result_for(&stage.grid);
    let (icon, mut verdict, color) = verdict_look(ui, result);
    if let Some(difficulty) = result.and_then(|result| result.difficulty) {
        verdict += &format!("\nDifficulty {difficulty}");
        let (corner, font) = (
            rect.right_top() + vec2(-4.0, 3.0),
            FontId::proportional(12.0),
        );
        let color = if difficulty.is_exact {
            colors.text
        } else {
            colors.warning
        };
        ui.painter()
            .text(corner, Align2::RIGHT_TOP, difficulty.figure, font, color);
    }
    if color != colors.good {
        ui.painter().text(
            rect.right_top() + vec2(-3.0, 3.0),
            Align2::RIGHT_TOP,
            icon.unicode(),
            FontId::proportional(15.0),
            color,
        );
    }
    response.dnd_set_drag_payload(DraggedStage(index));
    if let Some(from) = response
        .dnd_hover_payload::<DraggedStage>()
        .map(|dragged| dragged.0)
        .filter(|&from| from != index && from < stages.len())
    {
        ui.painter().vline(
            if from < index {
                rect.right() + 3.0
            } else {
                rect.left() - 3.0
            },
            rect.y_range(),
            (3.0, colors.accent),
        );
        if response.dnd_release_payload::<DraggedStage>().is_some() {
            context.edit(&format!("Move {}", stages[from].id), None, |edit| {
                let mut others = Vec::from_iter(stages);
                let moved = others.remove(from);
                insert_at(edit, &others, &moved.id, index)
            });
        }
    }
    if response
        .on_hover_text(format!("{name}\n{verdict}"))
        .clicked()
    {
        context.open_record(Stage::address(&stage.id));
    }
}

/// Gives a stage an order between its new neighbours', or numbers all anew if there is none. `order` lacks it.
pub(super) fn insert_at(
    edit: &mut Transaction,
    order: &[&Stage],
    id: &str,
    to: usize,
) -> Result<(), EditError> {
    let low = to
        .checked_sub(1)
        .map_or(Some(0), |before| order[before].order);
    let between = low.and_then(|low| {
        Some(
            low.midpoint(
                order
                    .get(to)
                    .and_then(|after| after.order)
                    .unwrap_or(low + 2 * ORDER_STEP),
            ),
        )
        .filter(|&middle| middle > low)
    });
    if let Some(between) = between {
        return edit.set(&Stage::address(id).field("order"), &between.into());
    }
    let mut ids = Vec::from_iter(order.iter().map(|stage| stage.id.as_str()));
    ids.insert(to, id);
    number_anew(edit, &ids)
}

pub(super) fn number_anew(edit: &mut Transaction, ids: &[&str]) -> Result<(), EditError> {
    let order = |(id, position): (&&str, u32)| {
        (
            Stage::address(id).field("order"),
            Some((position * ORDER_STEP).into()),
        )
    };
    edit.set_all(ids.iter().zip(1..).map(order))
}
