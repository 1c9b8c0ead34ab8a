//! The editor on a copy of a project, with no display.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::{Event, Key, Modifiers, PointerButton, Pos2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use playbench_authoring::Workspace;
use playbench_editor::{Editor, EditorPaths, Plugins};
use playbench_sim::Games;
use serde_json::Value as Json;
use tempfile::TempDir;

pub(crate) const FURNITURE: &str = "sokoban/furniture.ron";
pub(crate) const DOORSTEP: &str = "sokoban/stages/doorstep.csv";
pub(crate) const GARDEN: &str = "tests/fixtures/garden";

pub(crate) struct Driver {
    pub(crate) harness: Harness<'static, Editor>,
    /// While a game runs the window never comes to rest, so an action is followed by a few frames.
    pub(crate) is_live: bool,
    folder: Rc<TempDir>,
}

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        fs::read(&self.0).map_err(|error| error.to_string())
    }
}

fn copy_folder(from: &Path, to: &Path) {
    for entry in walkdir::WalkDir::new(Path::new(env!("CARGO_MANIFEST_DIR")).join(from))
        .into_iter()
        .map(Result::unwrap)
    {
        let target: PathBuf = to
            .iter()
            .chain(
                entry
                    .path()
                    .iter()
                    .skip(entry.path().iter().count() - entry.depth()),
            )
            .collect();
        if entry.file_type().is_dir() {
            fs::create_dir_all(target).unwrap();
        } else {
            fs::copy(entry.path(), target).unwrap();
        }
    }
}

impl Driver {
    pub(crate) fn sample() -> Self {
        Self::on_game("sokoban", |_| ())
    }

    /// The sample with no other game than this.
    pub(crate) fn on_game(game: &str, prepare: impl FnOnce(&Path)) -> Self {
        Self::on("content", |root| {
            for entry in fs::read_dir(root).unwrap().flatten() {
                if entry.path().is_dir() && entry.file_name() != game {
                    fs::remove_dir_all(entry.path()).unwrap();
                }
            }
            let manifest = format!(
                "(\n    format: 1,\n    languages: [\"en\", \"ko\"],\n    games: [{game:?}],\n)\n"
            );
            fs::write(root.join("playbench.ron"), manifest).unwrap();
            prepare(root);
        })
    }

    /// `prepare` may change the copy before it is opened.
    pub(crate) fn on(project: &str, prepare: impl FnOnce(&Path)) -> Self {
        let folder = tempfile::tempdir().unwrap();
        copy_folder(Path::new(project), folder.path());
        prepare(folder.path());
        Self::start(
            Some(Workspace::open(folder.path(), crate::games().definitions()).unwrap()),
            folder,
        )
    }

    pub(crate) fn start(workspace: Option<Workspace>, folder: impl Into<Rc<TempDir>>) -> Self {
        Self::start_with(
            crate::binary::app().editor_plugins(),
            workspace,
            folder.into(),
        )
    }

    fn start_with(plugins: Plugins, workspace: Option<Workspace>, folder: Rc<TempDir>) -> Self {
        let paths = EditorPaths {
            preferences_file: folder.path().join(".preferences"),
            autosaves: folder.path().join(".autosaves"),
        };
        let builder = Harness::builder()
            .with_size([1440.0, 1400.0])
            .with_step_dt(0.05)
            .with_max_steps(200)
            .with_accessibility_check(false)
            .allow_missing_glyphs();
        let harness = builder
            .with_context_setup(playbench_ui::theme::install)
            .build_eframe(|creation| {
                Editor::new(&creation.egui_ctx, workspace, plugins, Some(paths))
            });
        let mut driver = Self {
            harness,
            // It opens on a card, whose preview plays at once.
            is_live: folder.path().join("duel").exists() && !folder.path().join("sokoban").exists(),
            folder,
        };
        driver.settle();
        driver
    }

    /// The editor as it starts in a program that has only these rules.
    pub(crate) fn with_games(self, games: Games) -> Self {
        self.with_plugins(|plugins| plugins.games = games)
    }

    pub(crate) fn with_plugins(self, change: impl FnOnce(&mut Plugins)) -> Self {
        drop(self.harness);
        let mut plugins = crate::binary::app().editor_plugins();
        change(&mut plugins);
        let workspace = Workspace::open(self.folder.path(), plugins.games.definitions()).unwrap();
        Self::start_with(plugins, Some(workspace), self.folder)
    }

    /// Another editor on the same project.
    pub(crate) fn beside(&self) -> Self {
        Self::on_folder(self.folder.clone())
    }

    /// The editor as it starts the next time, this one having stopped with no chance to ask anything.
    pub(crate) fn restart(self) -> Self {
        drop(self.harness);
        Self::on_folder(self.folder)
    }

    fn on_folder(folder: Rc<TempDir>) -> Self {
        Self::start(
            Some(Workspace::open(folder.path(), crate::games().definitions()).unwrap()),
            folder,
        )
    }

    fn files_where(&self, is_wanted: impl Fn(&str) -> bool) -> BTreeMap<String, Vec<u8>> {
        let entries = walkdir::WalkDir::new(self.folder.path())
            .into_iter()
            .flatten()
            .filter(|entry| entry.file_type().is_file());
        let names = entries.map(|entry| {
            entry
                .path()
                .strip_prefix(self.folder.path())
                .unwrap()
                .to_str()
                .unwrap()
                .replace('\\', "/")
        });
        names
            .filter(|name| is_wanted(name))
            .map(|name| (name.clone(), fs::read(self.path(&name)).unwrap_or_default()))
            .collect()
    }

    /// Every file of the project, by its path.
    pub(crate) fn files(&self) -> BTreeMap<String, Vec<u8>> {
        self.files_where(|name| !name.starts_with('.'))
    }

    /// How many autosaves there are.
    pub(crate) fn autosaves(&self) -> usize {
        self.files_where(|name| name.starts_with(".autosaves") && name.ends_with(".json"))
            .len()
    }

    pub(crate) fn drop_file(&mut self, file: &Path) -> &mut Self {
        self.harness
            .input_mut()
            .dropped_files
            .push(Arc::new(Dropped(file.to_owned())));
        self.settle()
    }

    /// Copies, and returns what went to the clipboard.
    pub(crate) fn copied(&mut self) -> String {
        self.harness.event(Event::Copy);
        self.harness.step();
        match &self.harness.output().platform_output.commands[..] {
            [egui::OutputCommand::CopyText(text)] => text.clone(),
            other => panic!("{other:?}"),
        }
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Saves with the keyboard, and returns what a file then holds.
    pub(crate) fn saved(&mut self, name: &str) -> String {
        self.control(Key::S).read(name)
    }

    pub(crate) fn game(&self) -> Json {
        self.harness.state().game_state().unwrap()
    }

    pub(crate) fn shows(&self, words: &str) -> bool {
        self.harness
            .query_all_by_label_contains(words)
            .next()
            .is_some()
    }

    /// Runs frames until another thread has brought something about.
    #[track_caller]
    pub(crate) fn wait_until(&mut self, holds: impl Fn(&Self) -> bool) -> &mut Self {
        let start = Instant::now();
        while !holds(self) {
            assert!(
                start.elapsed() < Duration::from_secs(30),
                "it did not happen"
            );
            std::thread::sleep(Duration::from_millis(10));
            self.harness.step();
        }
        self.settle()
    }

    pub(crate) fn settle(&mut self) -> &mut Self {
        if self.is_live {
            self.harness.run_steps(4);
        } else {
            self.harness.run();
        }
        while self.harness.state().is_saving() {
            std::thread::sleep(Duration::from_millis(2));
            self.harness.run_steps(2);
        }
        // Every widget has a name, but for the dock's dividers, to which we can give none.
        let unnamed = self.harness.unnamed_widgets();
        assert!(
            unnamed.iter().all(|widget| widget.starts_with("Splitter")),
            "{unnamed:?}"
        );
        self
    }

    /// Clicks the widget of this name. Of several, it is the one drawn last, as in a menu or dialog.
    #[track_caller]
    pub(crate) fn click(&mut self, name: &str) -> &mut Self {
        self.harness.get_all_by_label(name).last().unwrap().click();
        self.settle()
    }

    #[track_caller]
    pub(crate) fn click_containing(&mut self, words: &str) -> &mut Self {
        self.harness.get_by_label_contains(words).click();
        self.settle()
    }

    pub(crate) fn press(&mut self, keys: &[Key]) -> &mut Self {
        for &key in keys {
            self.harness.key_press(key);
            self.settle();
        }
        self
    }

    pub(crate) fn control(&mut self, key: Key) -> &mut Self {
        self.harness.key_press_modifiers(Modifiers::COMMAND, key);
        self.settle()
    }

    /// Opens what Go to anything finds first for these words.
    pub(crate) fn go_to(&mut self, words: &str) -> &mut Self {
        self.control(Key::P).write(words).press(&[Key::Enter])
    }

    pub(crate) fn send(&mut self, event: Event) -> &mut Self {
        self.harness.event(event);
        self.settle()
    }

    /// Types a character at a time into whatever has the keyboard.
    pub(crate) fn write(&mut self, text: &str) -> &mut Self {
        for character in text.chars() {
            self.harness.event(Event::Text(character.into()));
        }
        self.settle()
    }

    /// Replaces the text of the field of this name.
    #[track_caller]
    pub(crate) fn fill(&mut self, name: &str, text: &str) -> &mut Self {
        self.click(name).control(Key::A).write(text)
    }

    pub(crate) fn drag(&mut self, button: PointerButton, path: &[Pos2]) -> &mut Self {
        let press = |pos, pressed| Event::PointerButton {
            pos,
            button,
            pressed,
            modifiers: Modifiers::NONE,
        };
        self.send(Event::PointerMoved(path[0]))
            .send(press(path[0], true));
        for &position in path {
            self.harness.event(Event::PointerMoved(position));
        }
        self.send(press(path[path.len() - 1], false))
    }

    /// Drags the widget of this name.
    #[track_caller]
    pub(crate) fn pull(&mut self, name: &str, by: egui::Vec2) -> &mut Self {
        let from = self.harness.get_by_label_contains(name).rect().center();
        self.drag(
            PointerButton::Primary,
            &[from, from + by / 3.0, from + by / 2.0, from + by],
        )
    }

    /// The middle of a cell in the painter, whose grid is `width` cells wide.
    pub(crate) fn cell(&self, width: u8, [x, y]: [u8; 2]) -> Pos2 {
        let grid = self.harness.get_by_label("Tiles").rect();
        grid.min
            + egui::vec2(f32::from(x) + 0.5, f32::from(y) + 0.5) * grid.width() / f32::from(width)
    }

    /// Drags over cells of the painter.
    pub(crate) fn stroke(&mut self, width: u8, cells: &[[u8; 2]]) -> &mut Self {
        let path: Vec<Pos2> = cells.iter().map(|&cell| self.cell(width, cell)).collect();
        self.drag(PointerButton::Primary, &path)
    }
}
