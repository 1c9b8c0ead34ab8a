//! What the games' tests share: projects in memory, a game that is given commands, and what holds for every game.

mod extremes;
pub mod language_client;
mod rewinding;

use std::path::Path;

pub use extremes::assert_survives_extremes;
use playbench_authoring::{EditError, Transaction};
use playbench_core::files::File;
use playbench_core::{Project, ProjectPath};
use playbench_sim::{BotSeats, Game, Recording, Session, Start};
pub use rewinding::{assert_rewinds, bots, play_to_the_present, step_of};

/// The sample project, with no game in it but `G`.
pub fn sample_of<G: Game>() -> Project {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../content");
    let whole = Project::open(&root, vec![G::definition()]).unwrap();
    let (name, mut files) = (G::definition().name, whole.files().clone());
    for path in whole.files().paths() {
        if path.as_str().split('/').next() != Some(name) {
            files.put(path, None);
        }
    }
    let manifest = format!(
        "(format: 1, languages: {:?}, games: [{name:?}])",
        whole.languages()
    );
    files.put(&ProjectPath::manifest(), Some(File::Read(manifest.into())));
    whole.with_files(files)
}

/// A project of one game, with these files in its folder. A later file replaces an earlier one of its name.
pub fn project_of<G: Game>(files: &[(&str, &str)]) -> Project {
    let name = G::definition().name;
    let manifest = (
        "playbench.ron".to_owned(),
        format!("(format: 1, games: [{name:?}])"),
    );
    let files = files.iter().map(|(file, text)| {
        (
            format!("{name}/{file}"),
            format!("#![enable(implicit_some)]\n{text}"),
        )
    });
    let files = files
        .chain([manifest])
        .map(|(path, text)| (ProjectPath::new(&path).unwrap(), text.into()));
    Project::from_files(Path::new(""), vec![G::definition()], files.collect())
}

/// A game with its content, which a test gives commands to.
pub struct Play<G: Game> {
    /// What it is played on.
    pub content: G::Content,
    /// Its current state.
    pub game: G,
}

impl<G: Game> Play<G> {
    /// Starts the game on the content of `project`, which must load.
    #[track_caller]
    pub fn on(project: &Project, seed: u64) -> Self {
        let content = G::load(project).unwrap();
        Self {
            game: G::start(&content, &Start { at: None, seed }, None).unwrap(),
            content,
        }
    }

    /// Gives commands of headless play, separated by `, `, and returns all their events.
    #[track_caller]
    pub fn apply(&mut self, commands: &str) -> Vec<G::Event> {
        let mut events = Vec::new();
        for line in commands.split(", ") {
            match line.split_once(' ').unwrap_or((line, "")) {
                ("step", ticks) => {
                    for _ in 0..ticks.parse::<u32>().unwrap() {
                        events.extend(self.game.tick(&self.content));
                    }
                }
                (command, argument) => {
                    let input = G::parse(command, argument).unwrap();
                    // It goes the way that it would through a recording.
                    let input = G::parse_line(&input.to_string()).unwrap();
                    events.extend(self.game.apply(&self.content, &input).unwrap());
                }
            }
        }
        events
    }

    /// A key of the state as headless play prints it.
    pub fn get(&self, key: &str) -> serde_json::Value {
        self.game.report(&self.content)[key].clone()
    }

    /// Fits the game to the content of `project`. Returns what a designer would be told.
    #[track_caller]
    pub fn reload(&mut self, project: &Project) -> Vec<String> {
        let old = std::mem::replace(&mut self.content, G::load(project).unwrap());
        self.game.reload(&old, &self.content)
    }
}

/// Has the bot play the sample, and replays that from the recording's bytes.
pub fn assert_replays_tick_for_tick<G: Game>(ticks: u32) {
    let project = sample_of::<G>();
    let start = Start { at: None, seed: 7 };
    let content = G::load(&project).unwrap();
    let mut session =
        Session::<G>::record(&project, &content, &start, None, BotSeats::All).unwrap();
    let hashes = |session: &mut Session<G>| {
        Vec::from_iter((0..ticks).map(|_| (session.tick(&content).len(), session.state().hash())))
    };
    let played = hashes(&mut session);
    assert!(
        played.iter().filter(|(events, _)| *events > 0).count() > 10,
        "the bot has played"
    );

    let recording =
        Recording::from_bytes(&session.recording(&content).unwrap().to_bytes()).unwrap();
    let mut replay = Session::<G>::replay(&content, &recording).unwrap();
    assert!(hashes(&mut replay) == played);
    assert_eq!(replay.state().outcome(&content), recording.outcome);
}

/// The project with these values set, each as an address and RON. No RON deletes the record.
pub fn try_changing(project: &Project, values: &[(&str, &str)]) -> Result<Project, EditError> {
    let mut edit = Transaction::new(project, "Test");
    for (address, ron) in values {
        let address = address.parse().unwrap();
        if ron.is_empty() {
            edit.delete(&address)
        } else {
            edit.set_ron(&address, ron)
        }?;
    }
    Ok(edit.project().clone())
}
