//! The stages in the order of play, to be dragged into another, over a plot of their difficulty.

use egui::{Align2, FontId, Frame, Panel, Rect, Role, ScrollArea, Sense, Ui, WidgetInfo, vec2};
use egui_plot::{Bar, BarChart};
use playbench_authoring::{EditError, Transaction};
use playbench_core::RecordType;
use playbench_editor::widgets::{fixed_plot, paint_truncated};
use playbench_editor::{Cache, EditorContext, thumbnail};
use playbench_ui::theme::colors;

use super::solver_cache::SolverCache;
use super::verdict::verdict_look;
use crate::rules::sort_stages;
use crate::schema::Stage;
use crate::solver::Solvability;

const CARD: egui::Vec2 = vec2(92.0, 92.0);
/// The gap that is left between the orders of stages, so that most moves change one file.
const ORDER_STEP: u32 = 10;

/// The position of a stage that is being dragged.
struct DraggedStage(usize);

#[derive(Default)]
pub(super) struct StageList {
    stages: Cache<Vec<Stage>>,
    solver_cache: SolverCache,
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
            .show(ui, |ui| plot(ui, stages, &self.solver_cache));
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
    let picture = Rect::from_min_size(rect.min + vec2(8.0, 6.0), CARD - vec2(16.0, 30.0));
    if let Some(record) = project.record(&Stage::address(&stage.id)) {
        thumbnail(ui, &context.project(), record, picture);
    }
    let caption = rect.shrink(5.0).with_min_y(picture.bottom());
    paint_truncated(ui, caption, &name, 12.0, colors.text);
    let (icon, verdict, color) = verdict_look(ui, solver_cache.result_for(&stage.grid));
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
                reorder(edit, stages, from, index)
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

/// Gives the moved stage an order between its new neighbours', or numbers all anew if there is none.
fn reorder(
    edit: &mut Transaction,
    stages: &[Stage],
    from: usize,
    to: usize,
) -> Result<(), EditError> {
    let mut order: Vec<&Stage> = stages.iter().collect();
    let moved = order.remove(from);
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
    let mut set = |stage: &Stage, order: u32| {
        edit.set(&Stage::address(&stage.id).field("order"), &order.into())
    };
    if let Some(between) = between {
        return set(moved, between);
    }
    order.insert(to, moved);
    for (stage, position) in order.into_iter().zip(1..) {
        set(stage, position * ORDER_STEP)?;
    }
    Ok(())
}

fn plot(ui: &mut Ui, stages: &[Stage], solver_cache: &SolverCache) {
    let colors = colors(ui);
    let bar = |(position, stage): (u32, &Stage)| {
        let Solvability::Solved(solution) = &solver_cache.result_for(&stage.grid)?.verdict else {
            return None;
        };
        Some(
            Bar::new(position.into(), solution.pushes.into())
                .name(&stage.id)
                .width(0.7)
                .fill(if solution.is_optimal {
                    colors.accent
                } else {
                    colors.warning
                }),
        )
    };
    let bars: Vec<Bar> = (1..).zip(stages).filter_map(bar).collect();
    ui.horizontal_wrapped(|ui| {
        ui.weak(format!(
            "Difficulty, as the fewest pushes: {} of {} stages solved",
            bars.len(),
            stages.len()
        ));
        if bars.iter().any(|bar| bar.fill == colors.warning) {
            ui.colored_label(colors.warning, "■ not proved the fewest");
        }
    });
    fixed_plot("difficulty")
        .include_x(0.5)
        .include_x(stages.len() as f64 + 0.5)
        .show(ui, |plot| plot.bar_chart(BarChart::new("pushes", bars)))
        .response
        .accessible_name("Plot of difficulty");
}
