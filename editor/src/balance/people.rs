//! The page of testers' plays: their results beside the bots', their notes, and each play to watch.

use egui::{CollapsingHeader, Grid, Label, RichText, ScrollArea, Ui};
use playbench_core::wording::minutes_and_seconds;
use playbench_core::{Address, Project, ProjectPath, counted};
use playbench_sim::playtest::{Figure, LeftOut, PeopleReport};
use playbench_sim::tester_plays::{FOLDER, TesterPlays, Visit};
use playbench_sim::{GameError, Games, RecordingError};
use playbench_ui::Icon;
use playbench_ui::theme::colors;
use playbench_ui::widgets::icon_button;

use crate::cache::ChangeTracker;
use crate::context::{EditorContext, Request};
use crate::job::Job;
use crate::widgets::placeholder;

/// The web page takes no longer note.
const MAX_NOTE_CHARACTERS: usize = 5000;
const MAX_NAMED_SUBJECTS: usize = 8;

/// A tester's file, with its plays of one game alone.
struct TesterFile {
    path: ProjectPath,
    read: Result<TesterPlays, RecordingError>,
    plays_of_other_games: usize,
}

/// The files that have plays of one game, and those that cannot be read.
struct Testers {
    files: Vec<TesterFile>,
    report: PeopleReport,
}

impl Testers {
    fn of(
        games: &Games,
        project: &Project,
        game: &str,
        should_stop: &dyn Fn() -> bool,
    ) -> Result<Self, GameError> {
        let mut files = Vec::new();
        for (path, mut read) in TesterPlays::all(project) {
            let mut plays_of_other_games = 0;
            if let Ok(TesterPlays { plays, .. }) = &mut read {
                plays_of_other_games = plays
                    .extract_if(.., |visit| visit.recording.game != game)
                    .count();
                // A file whose plays are all in another file stays, for its note.
                if plays.is_empty() && plays_of_other_games > 0 {
                    continue;
                }
            }
            files.push(TesterFile {
                path,
                read,
                plays_of_other_games,
            });
        }
        let mut recordings = Vec::new();
        for file in files.iter().filter_map(|file| file.read.as_ref().ok()) {
            recordings.extend(file.plays.iter().map(|visit| &visit.recording));
        }
        let report = games.report_people(project, game, &recordings, should_stop)?;
        Ok(Self { files, report })
    }
}

#[derive(Default)]
pub(super) struct PeoplePage {
    project: ChangeTracker,
    job: Option<Job<Result<Testers, GameError>>>,
    testers: Option<Result<Testers, GameError>>,
}

impl PeoplePage {
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        context: &mut EditorContext,
        game: &str,
        bots: Option<&[Figure]>,
    ) {
        let project = context.project();
        if self.project.has_changed(&project) {
            let (games, game) = (context.plugins.games.clone(), game.to_owned());
            self.job = Some(Job::start_stoppable(ui.ctx(), move |should_stop| {
                Testers::of(&games, &project, &game, should_stop)
            }));
        }
        if let Some(testers) = Job::finish(&mut self.job) {
            self.testers = Some(testers);
        }
        let testers = match &self.testers {
            None => return placeholder(ui, "Replaying the testers' plays…"),
            Some(Err(error)) => return placeholder(ui, error.to_string()),
            Some(Ok(testers)) if testers.files.is_empty() => {
                let words = format!(
                    "No tester has played this game yet. File › Share writes a site for them. \
                     Drop the files that they send on this window, or put them in {FOLDER}."
                );
                return placeholder(ui, words);
            }
            Some(Ok(testers)) => testers,
        };
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            let plays = &testers.report.plays;
            let counting = plays.iter().filter(|play| play.is_ok()).count();
            ui.weak(match self.job {
                Some(_) => "Replaying them on the new content…".to_owned(),
                None => format!(
                    "From {counting} of {}, replayed on the content as it is now.",
                    counted(plays.len(), "play")
                ),
            });
            figures(ui, context, &testers.report.figures, bots);
            let mut results = &plays[..];
            for file in &testers.files {
                let count = file.read.as_ref().map_or(0, |file| file.plays.len());
                let own = results.split_off(..count).unwrap_or_default();
                ui.separator();
                tester(ui, context, file, own);
            }
        });
    }
}

fn figures(ui: &mut Ui, context: &mut EditorContext, people: &[Figure], bots: Option<&[Figure]>) {
    for section in people.chunk_by(|a, b| a.metric.title == b.metric.title) {
        let title = section[0].metric.title;
        ui.add_space(6.0);
        ui.strong(title);
        Grid::new(title)
            .striped(true)
            .min_col_width(70.0)
            .show(ui, |ui| {
                for heading in ["", "By people", "Samples", "By bots"] {
                    ui.weak(heading);
                }
                ui.end_row();
                for figure in section {
                    if ui.link(figure.label()).clicked() {
                        context.requests.push(Request::Show(figure.subject.clone()));
                    }
                    // One sample has no spread to show.
                    ui.label(match figure.samples {
                        1 => figure.metric.unit.show(figure.interval.value),
                        _ => figure.show(figure.interval),
                    });
                    ui.label(figure.samples.to_string());
                    let is_same = |own: &&Figure| {
                        own.metric == figure.metric && own.subject == figure.subject
                    };
                    match bots.map(|bots| bots.iter().find(is_same)) {
                        Some(Some(own)) => ui.label(own.show(own.interval)),
                        Some(None) => ui.weak("no figure"),
                        None => ui.weak("run the playtest"),
                    };
                    ui.end_row();
                }
            });
    }
}

fn tester(
    ui: &mut Ui,
    context: &mut EditorContext,
    TesterFile {
        path,
        read,
        plays_of_other_games,
    }: &TesterFile,
    results: &[Result<Vec<Address>, LeftOut>],
) {
    let name = path.stem();
    ui.horizontal(|ui| {
        ui.strong(name);
        if icon_button(ui, Icon::Trash2, &format!("Delete {name}")).clicked() {
            context.edit(&format!("Delete {name}"), None, |edit| {
                edit.delete_file(path)
            });
        }
    });
    let file = match read {
        Ok(file) => file,
        Err(error) => {
            ui.add(Label::new(RichText::new(error.to_string()).color(colors(ui).error)).wrap());
            return;
        }
    };
    if !file.note.trim().is_empty() {
        let note = String::from_iter(file.note.trim().chars().take(MAX_NOTE_CHARACTERS));
        ui.add(Label::new(RichText::new(note).italics()).wrap());
    }
    let mut heading = counted(file.plays.len(), "play");
    if *plays_of_other_games > 0 {
        heading += &format!(" of this game, and {plays_of_other_games} of others");
    }
    CollapsingHeader::new(heading)
        .id_salt(path.as_str())
        .default_open(file.plays.len() < 10)
        .show(ui, |ui| {
            for (index, (visit, result)) in file.plays.iter().zip(results).enumerate() {
                ui.horizontal(|ui| {
                    if icon_button(
                        ui,
                        Icon::Play,
                        &format!("Watch play {} of {name}", index + 1),
                    )
                    .clicked()
                    {
                        context
                            .requests
                            .push(Request::Watch(visit.recording.clone().into()));
                    }
                    summary(ui, visit, result);
                });
            }
        });
}

fn summary(ui: &mut Ui, visit: &Visit, result: &Result<Vec<Address>, LeftOut>) {
    let minute = String::from_iter(visit.began.chars().take("2027-01-31T09:30".len()));
    let length = minutes_and_seconds(visit.seconds.into());
    ui.weak(format!("{} UTC, {length} long", minute.replace('T', " ")));
    let words = match result {
        Ok(subjects) if subjects.is_empty() => RichText::new("nothing to measure").weak(),
        Ok(subjects) => {
            let mut names =
                Vec::from_iter(subjects.iter().take(MAX_NAMED_SUBJECTS).map(Address::id));
            names.extend((subjects.len() > MAX_NAMED_SUBJECTS).then_some("…"));
            RichText::new(names.join(", "))
        }
        Err(reason) => {
            RichText::new(format!("Not counted, since {reason}")).color(colors(ui).warning)
        }
    };
    ui.add(Label::new(words).truncate());
}
