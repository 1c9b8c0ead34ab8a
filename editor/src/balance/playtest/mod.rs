//! The page of figures: a playtest of the unsaved content, beside the saved content or the last playtest.

mod request;

use std::sync::Arc;

use egui::{CollapsingHeader, RichText, ScrollArea, Ui};
use playbench_core::{Address, Project, counted};
use playbench_sim::Recording;
use playbench_sim::playtest::{Figure, TargetResult};
use playbench_ui::theme::colors;
use request::{CompareWith, PlaytestRequest, PlaytestResult};

use super::chart::{self, Click};
use super::work::PlaytestJob;
use super::{PlaytestSettings, pick_subjects, records_differ, warn_of_change};
use crate::cache::Cache;
use crate::context::{BalanceRequest, EditorContext, Request};
use crate::job::Job;
use crate::widgets::combo_box;

const MAX_LISTED_CHANGES: usize = 8;

#[derive(Default)]
pub(super) struct PlaytestPage {
    against: CompareWith,
    /// The record or the collection that is measured, if not all are.
    only: Option<String>,
    work: PlaytestJob<Arc<PlaytestResult>>,
    /// Whether the game's records have changed since the figures were measured.
    is_stale: Cache<bool>,
    finding_replay: Option<Job<Option<Recording>>>,
}

impl PlaytestPage {
    /// Has the next playtest measure only this record.
    pub(super) fn choose(&mut self, subject: &Address) {
        self.only = Some(subject.to_string());
    }

    pub(super) fn cancel(&mut self) {
        self.work.cancel();
    }

    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        context: &mut EditorContext,
        game: &str,
        subjects: &[Address],
        settings: &mut PlaytestSettings,
    ) {
        let is_started = self.controls(ui, context, game, settings);
        ui.horizontal_wrapped(|ui| self.choices(ui, &context.project(), subjects));
        if is_started {
            self.start(ui, context, game, *settings);
        }
        self.work.status(ui);
        match Job::finish(&mut self.finding_replay) {
            Some(Some(recording)) => context.requests.push(Request::Watch(recording.into())),
            Some(None) => context.show_error("The bot knows no way to play that".to_owned()),
            None => {}
        }
        let Some(measured) = self.work.latest.clone() else {
            ui.add_space(8.0);
            ui.weak("Bots play the content as it is now, saved or not. Each figure comes with its 95% confidence interval.");
            return;
        };
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            self.summary(ui, context, &measured);
            for section in measured.report.sections() {
                match chart::section(ui, &section, measured.playtester.is_some()) {
                    Some((figure, Click::Record)) => {
                        context.requests.push(Request::Show(figure.subject.clone()));
                    }
                    Some((figure, Click::Replay { is_highest })) => {
                        let playtester = measured.playtester.clone();
                        let figure = figure.clone();
                        self.finding_replay = Some(Job::start(ui.ctx(), move || {
                            playtester?.replay_of(&figure, is_highest)
                        }));
                    }
                    None => {}
                }
            }
        });
    }

    /// Only the controls that start a playtest, for another page. Returns the last figures, unless the content has changed since.
    pub(super) fn run_button(
        &mut self,
        ui: &mut Ui,
        context: &mut EditorContext,
        game: &str,
        settings: &mut PlaytestSettings,
    ) -> Option<Vec<Figure>> {
        if self.controls(ui, context, game, settings) {
            self.only = None;
            self.start(ui, context, game, *settings);
        }
        self.work.status(ui);
        let (measured, now) = (self.work.latest.as_ref()?, context.project());
        let is_stale = self
            .is_stale
            .get(&now, || records_differ(&now, &measured.project, game, None));
        (!is_stale).then(|| measured.report.results.clone())
    }

    /// Returns whether a playtest is to start.
    fn controls(
        &mut self,
        ui: &mut Ui,
        context: &EditorContext,
        game: &str,
        settings: &mut PlaytestSettings,
    ) -> bool {
        let shown = self.work.latest.as_ref().map(Arc::as_ptr);
        let row = ui.horizontal_wrapped(|ui| {
            let is_started = self.work.button(ui, "Run the playtest");
            settings.fields(ui, context.workspace.project(), game);
            is_started
        });
        if shown != self.work.latest.as_ref().map(Arc::as_ptr) {
            self.is_stale = Cache::default();
        }
        row.inner
    }

    fn choices(&mut self, ui: &mut Ui, project: &Project, subjects: &[Address]) {
        pick_subjects(ui, project, "Measure", subjects, &mut self.only);
        ui.label("Compare with");
        let choices = combo_box("against", self.against.words()).show_ui(ui, |ui| {
            for against in [CompareWith::Saved, CompareWith::Last, CompareWith::Nothing] {
                ui.selectable_value(&mut self.against, against, against.words());
            }
        });
        choices.response.accessible_name("Compare with");
    }

    fn start(
        &mut self,
        ui: &Ui,
        context: &mut EditorContext,
        game: &str,
        settings: PlaytestSettings,
    ) {
        context.write_typed();
        let Some(lab) = settings.lab(context, game) else {
            return;
        };
        let last = self.work.latest.clone();
        let compared = match self.against {
            CompareWith::Nothing => None,
            CompareWith::Saved => Some(context.workspace.saved_project()),
            // To play on with the same content is no new playtest, so what it is compared with stays.
            CompareWith::Last => last.as_ref().and_then(|last| {
                if records_differ(&context.project(), &last.project, game, None) {
                    Some(last.project.clone())
                } else {
                    last.compared.clone()
                }
            }),
        };
        let compared = compared.map(|compared| (self.against, compared));
        let request = PlaytestRequest {
            lab,
            settings,
            only: self.only.clone(),
            project: context.project(),
            compared,
            last,
        };
        self.work
            .start(ui.ctx(), |progress, options| request.run(progress, options));
        ui.request_repaint();
    }

    /// What a designer should see first: what is out of date, what has changed and what has failed.
    fn summary(
        &mut self,
        ui: &mut Ui,
        context: &mut EditorContext,
        PlaytestResult {
            project,
            study,
            report,
            ..
        }: &PlaytestResult,
    ) {
        let now = context.project();
        if *self
            .is_stale
            .get(&now, || records_differ(&now, project, &study.game, None))
        {
            warn_of_change(ui);
        }
        let played = study.samples.run_count();
        let tally = report.tally().map(|tally| format!(" Targets: {tally}."));
        let of_all = (played < study.runs as usize).then(|| format!(" of {}", study.runs));
        ui.weak(format!(
            "{}{} from seed {}.{}",
            counted(played, "run"),
            of_all.unwrap_or_default(),
            study.seed,
            tally.unwrap_or_default()
        ));
        let mut link = |ui: &mut Ui, words: RichText, address: &Address| {
            let label = egui::Label::new(words)
                .sense(egui::Sense::click())
                .truncate();
            if ui
                .add(label)
                .on_hover_cursor(egui::CursorIcon::PointingHand)
                .clicked()
            {
                context.requests.push(Request::Show(address.clone()));
            }
        };
        let mut to_tune = None;
        for notice in report.notices.iter().take(MAX_LISTED_CHANGES) {
            let theme = colors(ui);
            let color = if notice.fails {
                theme.error
            } else {
                theme.faint
            };
            ui.horizontal(|ui| {
                let has_missed =
                    |own: &TargetResult| own.fails && own.target.subject == notice.subject;
                if notice.fails && report.targets.iter().any(has_missed) {
                    let button = ui
                        .small_button("Tune")
                        .accessible_name(format!("Tune {}", notice.subject));
                    if button.clicked() {
                        to_tune = Some(notice.subject.clone());
                    }
                }
                link(
                    ui,
                    RichText::new(&notice.text).color(color),
                    &notice.subject,
                );
            });
        }
        if report.notices.len() > MAX_LISTED_CHANGES {
            ui.weak("and more");
        }
        if let Some((name, comparison)) = report.against.as_ref().zip(report.comparison()) {
            CollapsingHeader::new(format!("Against {name}: {comparison}"))
                .id_salt("against")
                .default_open(true)
                .show(ui, |ui| {
                    ui.spacing_mut().item_spacing.y = 2.0;
                    for change in report.changes.iter().take(MAX_LISTED_CHANGES) {
                        link(ui, RichText::new(&change.text), &change.address);
                    }
                    if report.changes.len() > MAX_LISTED_CHANGES {
                        ui.weak("and more");
                    }
                    let moved = |figure: &Figure| {
                        Some(format!(
                            "{}: {} → {}",
                            figure.name(),
                            figure
                                .metric
                                .unit
                                .show(figure.before.filter(|_| figure.moved)?.value),
                            figure.show(figure.interval)
                        ))
                    };
                    for (figure, words) in report
                        .results
                        .iter()
                        .filter_map(|figure| Some((figure, moved(figure)?)))
                    {
                        link(
                            ui,
                            RichText::new(words).color(colors(ui).warning),
                            &figure.subject,
                        );
                    }
                });
        }
        if let Some(subject) = to_tune {
            context.requests.push(Request::Balance(
                study.game.clone(),
                BalanceRequest::Tune(subject),
            ));
        }
    }
}
