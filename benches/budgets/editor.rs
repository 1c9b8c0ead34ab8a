//! What a frame of the editor costs on a large table, and how soon the first one comes.

use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;
use egui::epaint::{ClippedShape, Shape};
use egui::{Context, Event, Key, Modifiers, PointerButton, Pos2, RawInput, Rect, pos2, vec2};
use playbench_authoring::Workspace;
use playbench_editor::{Editor, EditorPaths};

use crate::large::{IN_ONE_FILE, OF_OTHERS, Size, TENTH, WHOLE, add_formulas};
use crate::process;
use crate::report::{Report, median, milliseconds, quantile};

const FRAME: Duration = Duration::from_micros(16_667);

/// The editor at 1920 × 1080 and 60 frames a second, with nothing to paint on.
struct Screen {
    context: Context,
    editor: Editor,
    shapes: Vec<ClippedShape>,
    /// The milliseconds of CPU that each frame took on this thread, up to and with its triangles.
    times: Vec<f64>,
}

impl Screen {
    fn open(folder: &Path) -> Self {
        let context = Context::default();
        playbench_ui::theme::install(&context);
        let workspace =
            Workspace::open(folder, crate::games().definitions()).expect("the project opens");
        let paths = EditorPaths {
            preferences_file: folder.join(".preferences"),
            autosaves: folder.join(".autosaves"),
        };
        let editor = Editor::new(
            &context,
            Some(workspace),
            crate::binary::app().editor_plugins(),
            Some(paths),
        );
        Self {
            context,
            editor,
            shapes: Vec::new(),
            times: Vec::new(),
        }
    }

    fn frame(&mut self, events: Vec<Event>) {
        let input = RawInput {
            screen_rect: Some(Rect::from_min_size(Pos2::ZERO, vec2(1920.0, 1080.0))),
            events,
            ..RawInput::default()
        };
        let (start, clock) = (Instant::now(), ThreadTime::now());
        let mut output = self.context.run_ui(input, |ui| self.editor.show(ui));
        self.shapes = output.shapes.clone();
        drop(
            self.context
                .tessellate(output.shapes, output.pixels_per_point),
        );
        self.times.push(clock.elapsed().as_secs_f64() * 1000.0);
        output.textures_delta.clear();
        std::thread::sleep(FRAME.saturating_sub(start.elapsed()));
    }

    /// An event, and the frames until a quick typist's next.
    fn send(&mut self, event: Event) {
        self.frame(vec![event]);
        for _ in 0..5 {
            self.frame(Vec::new());
        }
    }

    fn press(&mut self, key: Key) {
        let event = |pressed| Event::Key {
            key,
            physical_key: None,
            pressed,
            repeat: false,
            modifiers: Modifiers::NONE,
        };
        self.frame(vec![event(true)]);
        self.send(event(false));
    }

    fn click(&mut self, pos: Pos2) {
        self.send(Event::PointerMoved(pos));
        for pressed in [true, false] {
            self.send(Event::PointerButton {
                pos,
                button: PointerButton::Primary,
                pressed,
                modifiers: Modifiers::NONE,
            });
        }
    }

    /// Where these words are first drawn, once they are.
    fn find(&mut self, words: &str) -> Pos2 {
        for _ in 0..600 {
            self.frame(Vec::new());
            let found = self
                .shapes
                .iter()
                .filter_map(|clipped| match &clipped.shape {
                    Shape::Text(text) if text.galley.text() == words => {
                        Some(text.visual_bounding_rect().center())
                    }
                    _ => None,
                });
            if let Some(place) = found.min_by(|a, b| a.x.total_cmp(&b.x)) {
                return place;
            }
        }
        panic!("`{words}` is not shown");
    }

    fn measure(&mut self, report: &mut Report, what: String, act: impl FnOnce(&mut Self)) {
        self.times.clear();
        act(self);
        let [usual, slow, slowest] =
            [0.5, 0.99, 1.0].map(|share| quantile(share, self.times.clone()));
        let figure = format!(
            "{usual:.1} ms, {slow:.1} ms at the 99th percentile, {slowest:.1} ms at most of {}",
            self.times.len()
        );
        report.row(what, slow <= 8.0, figure, "8 ms");
    }
}

fn table_of(report: &mut Report, size: Size, has_formulas: bool) {
    let (folder, _) = size.generate();
    let mut title = format!("A frame of scrolling {size}");
    if has_formulas {
        add_formulas(folder.path(), OF_OTHERS);
        title += ", with three computed columns and ten rules";
    }
    let mut screen = Screen::open(folder.path());
    let collection = screen.find("items");
    screen.click(collection);
    screen.find(&format!("{} records", size.records));
    let cell = pos2(screen.find("price").x, 400.0);
    screen.send(Event::PointerMoved(cell));

    screen.measure(report, title, |screen| {
        let turn = Event::MouseWheel {
            unit: egui::MouseWheelUnit::Page,
            delta: vec2(0.0, -1.0),
            phase: egui::TouchPhase::Move,
            source: egui::MouseWheelSource::Wheel,
            modifiers: Modifiers::NONE,
        };
        for _ in 0..200 {
            screen.frame(vec![turn.clone()]);
        }
        for _ in 0..20 {
            screen.frame(Vec::new());
        }
    });

    // Every cell is written once in the middle of its typing, and again at its end.
    let mut type_in = |what: &str, column: &str, text: &str, result: &str| {
        let cell = pos2(screen.find(column).x, cell.y);
        screen.click(cell);
        screen.measure(
            report,
            format!("A frame of typing {what} there"),
            |screen| {
                for _ in 0..8 {
                    for letter in text.chars() {
                        screen.send(Event::Text(letter.into()));
                    }
                    screen.press(Key::Enter);
                }
                screen.find(result);
            },
        );
    };
    type_in("numbers", "weight", "12345.625", "12345.625");
    type_in("references", "upgrade", "item_4321", "item_4321");
}

pub(crate) fn table(report: &mut Report) {
    for size in [TENTH, WHOLE, IN_ONE_FILE] {
        table_of(report, size, false);
    }
    table_of(report, WHOLE, true);
}

/// The window is shown once its first frame is painted. The editor has no preferences yet.
fn milliseconds_to_window(folder: &Path) -> f64 {
    let home = tempfile::tempdir().expect("there is a folder for temporary files");
    let mut command = process::playbench(folder);
    command
        .env("XDG_CONFIG_HOME", home.path())
        .env("XDG_DATA_HOME", home.path());
    let mut editor = command.spawn().expect("it starts");
    let mut search = Command::new("xdotool");
    search.args(["search", "--onlyvisible", "--pid", &editor.id().to_string()]);
    let time = milliseconds(|| {
        while !search.output().is_ok_and(|output| output.status.success()) {
            assert!(
                matches!(editor.try_wait(), Ok(None)),
                "the editor has ended"
            );
            std::thread::sleep(Duration::from_millis(10));
        }
    });
    editor
        .kill()
        .and_then(|()| editor.wait())
        .expect("it is ours to end");
    time
}

pub(crate) fn start(report: &mut Report) {
    const WHAT: &str = "From the editor's start to its first frame";
    if !Command::new("xdotool")
        .arg("getdisplaygeometry")
        .output()
        .is_ok_and(|output| output.status.success())
    {
        return report.skip(
            WHAT,
            "it needs `xdotool` and an X display, such as `xvfb-run` gives",
        );
    }
    let sample = crate::reload::copy_of_sample();
    let time = median((0..7).map(|_| milliseconds_to_window(sample.path()))) / 1000.0;
    report.row(WHAT, time <= 1.0, format_args!("{time:.2} s"), "1 s");
}
