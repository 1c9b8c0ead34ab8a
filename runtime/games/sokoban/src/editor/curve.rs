//! The plot of the stages' difficulty, and the buttons that sort by it and add to it.

use egui::Ui;
use egui_plot::{Bar, BarChart, uniform_grid_spacer};
use playbench_core::RecordType;
use playbench_editor::widgets::{fixed_plot, labelled_button_if};
use playbench_editor::{EditorContext, Job};
use playbench_ui::Icon;
use playbench_ui::theme::colors;

use super::gaps::{Filling, Gap, after_the_hardest, fill, largest_gap};
use super::solver_cache::{SolverCache, SolverResult};
use super::stage_list::{insert_at, number_anew};
use crate::difficulty::Difficulty;
use crate::generator;
use crate::schema::Stage;
use crate::solver::Solvability;

#[derive(Default)]
pub(super) struct Curve {
    job: Option<Job<(Gap, Option<Filling>)>>,
    /// Each click has its own, so that one after an undo gives another stage.
    seed: u64,
}

impl Curve {
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        context: &mut EditorContext,
        stages: &[Stage],
        solver_cache: &SolverCache,
    ) {
        if let Some((gap, stage)) = Job::finish(&mut self.job) {
            add_stage(context, stages, &gap, stage);
        }
        let result = |stage: &Stage| solver_cache.result_for(&stage.grid);
        let curve = Vec::from_iter(
            stages
                .iter()
                .map(|stage| (stage, result(stage).and_then(|own| own.difficulty))),
        );
        let is_measured =
            (stages.iter()).all(|stage| result(stage).is_some_and(|own| own.is_final));
        ui.add_space(4.0);
        ui.horizontal_wrapped(|ui| self.buttons(ui, context, &curve, is_measured));
        let is_solved =
            |own: &&SolverResult| matches!(own.verdict, Solvability::Solved(_)) && own.is_final;
        plot(
            ui,
            &curve,
            stages.iter().filter_map(result).filter(is_solved).count(),
        );
    }

    fn buttons(
        &mut self,
        ui: &mut Ui,
        context: &mut EditorContext,
        curve: &[(&Stage, Option<Difficulty>)],
        is_measured: bool,
    ) {
        let is_ready = is_measured && self.job.is_none();
        // A stage with no figure is unsolvable, or too hard to be solved quickly.
        let rank = |(_, own): &(&Stage, Option<Difficulty>)| own.map_or(u32::MAX, |own| own.figure);
        let can_sort = is_ready && !curve.is_sorted_by_key(rank);
        if labelled_button_if(ui, can_sort, Icon::ArrowUpNarrowWide, "Sort by difficulty").clicked()
        {
            let mut sorted = curve.to_vec();
            sorted.sort_by_key(rank);
            let ids = Vec::from_iter(sorted.iter().map(|(stage, _)| stage.id.as_str()));
            context.edit("Sort the stages", None, |edit| number_anew(edit, &ids));
        }
        let choices = [
            (
                Icon::BetweenHorizontalStart,
                "Fill the largest gap",
                largest_gap(curve),
            ),
            (
                Icon::TrendingUp,
                "Add a harder stage",
                Some(after_the_hardest(curve)),
            ),
        ];
        for (icon, name, gap) in choices {
            let button = labelled_button_if(ui, is_ready && gap.is_some(), icon, name);
            let Some(gap) = gap else { continue };
            let (low, high) = gap.difficulty.clone().into_inner();
            let place = (gap.after.as_ref()).map_or(String::new(), |id| format!(", after {id}"));
            let help = format!("Invents a stage of difficulty {low} to {high}{place}");
            if button.on_hover_text(help).clicked() {
                let stages = context.project().load_valid::<Stage>();
                let existing = Vec::from_iter(stages.into_iter().map(|stage| stage.grid));
                self.seed += 1;
                let seed = self.seed;
                self.job = Some(Job::start_stoppable(ui.ctx(), move |should_stop| {
                    let stage = fill(&gap, &existing, seed, should_stop);
                    (gap, stage)
                }));
            }
        }
        if self.job.is_some() {
            ui.spinner();
            ui.weak("Inventing…");
            self.job.take_if(|_| ui.button("Cancel").clicked());
        } else if !is_measured {
            ui.spinner();
            ui.weak("Measuring…");
        }
    }
}

fn add_stage(context: &mut EditorContext, stages: &[Stage], gap: &Gap, stage: Option<Filling>) {
    let Some(((stage, is_version), id)) = stage.zip(generator::free_ids(&context.project()).next())
    else {
        let (low, high) = gap.difficulty.clone().into_inner();
        return context.show_error(format!(
            "No stage of difficulty {low} to {high} was found. Another try may find one"
        ));
    };
    let before = stages
        .iter()
        .position(|own| Some(&own.id) == gap.after.as_ref());
    let position = before.map_or(stages.len(), |before| before + 1);
    let is_added = context.edit(&format!("Add {id}"), None, |edit| {
        edit.create_all(Stage::COLLECTION, vec![stage.fields(&id, false)])?;
        insert_at(edit, &Vec::from_iter(stages), &id, position)
    });
    if is_added {
        let base = gap.easier.as_ref().filter(|_| is_version);
        let base = base.map_or(String::new(), |base| {
            format!(". It is a version of {}", base.id)
        });
        context.show_status(format!(
            "Added {id} as stage {}, with difficulty {}{base}",
            position + 1,
            stage.difficulty
        ));
    }
}

fn plot(ui: &mut Ui, curve: &[(&Stage, Option<Difficulty>)], solved: usize) {
    let (colors, mut bars) = (colors(ui), Vec::new());
    for (position, (stage, difficulty)) in (1_u32..).zip(curve) {
        if let Some(difficulty) = difficulty {
            let bar = Bar::new(position.into(), difficulty.figure.into());
            let color = if difficulty.is_exact {
                colors.accent
            } else {
                colors.warning
            };
            bars.push(bar.name(&stage.id).width(0.7).fill(color));
        }
    }
    ui.horizontal_wrapped(|ui| {
        ui.weak(format!(
            "Difficulty: {solved} of {} stages solved",
            curve.len()
        ));
        if bars.iter().any(|bar| bar.fill == colors.warning) {
            ui.colored_label(colors.warning, "■ at most");
        }
    });
    fixed_plot("difficulty")
        .y_grid_spacer(uniform_grid_spacer(|_| [20.0, 40.0, 80.0]))
        .include_x(0.5)
        .include_x(curve.len() as f64 + 0.5)
        .show(ui, |plot| plot.bar_chart(BarChart::new("difficulty", bars)))
        .response
        .accessible_name("Plot of difficulty");
}
