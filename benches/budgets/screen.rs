//! The editor with no window, whose frames are timed.

use std::path::Path;
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;
use egui::epaint::{ClippedShape, Shape};
use egui::{Context, Event, Key, Modifiers, PointerButton, Pos2, RawInput, Rect, vec2};
use playbench_authoring::Workspace;
use playbench_editor::{Editor, EditorPaths};

use crate::report::{Report, quantile};

const FRAME: Duration = Duration::from_micros(16_667);

/// The editor at 1920 × 1080 and 60 frames a second, with nothing to paint on.
pub(crate) struct Screen {
    context: Context,
    editor: Editor,
    shapes: Vec<ClippedShape>,
    /// The milliseconds of CPU that each frame took on this thread, up to and with its triangles.
    times: Vec<f64>,
}

fn button(pos: Pos2, pressed: bool) -> Event {
    Event::PointerButton {
        pos,
        button: PointerButton::Primary,
        pressed,
        modifiers: Modifiers::NONE,
    }
}

impl Screen {
    pub(crate) fn open(folder: &Path) -> Self {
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

    pub(crate) fn frame(&mut self, events: Vec<Event>) {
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
    pub(crate) fn send(&mut self, event: Event) {
        self.frame(vec![event]);
        for _ in 0..5 {
            self.frame(Vec::new());
        }
    }

    pub(crate) fn press(&mut self, key: Key) {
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

    pub(crate) fn click(&mut self, pos: Pos2) {
        self.send(Event::PointerMoved(pos));
        self.send(button(pos, true));
        self.send(button(pos, false));
    }

    /// A drag along these points, with one in each frame.
    pub(crate) fn drag(&mut self, path: &[Pos2]) {
        self.frame(vec![Event::PointerMoved(path[0])]);
        self.frame(vec![button(path[0], true)]);
        for &point in path {
            self.frame(vec![Event::PointerMoved(point)]);
        }
        self.send(button(path[path.len() - 1], false));
    }

    /// Where these words are first drawn, once they are.
    pub(crate) fn find(&mut self, words: &str) -> Pos2 {
        for _ in 0..600 {
            self.frame(Vec::new());
            let found = self
                .shapes
                .iter()
                .filter_map(|clipped| match &clipped.shape {
                    Shape::Text(text) if text.galley.text().rsplit("  ").next() == Some(words) => {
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

    pub(crate) fn measure(
        &mut self,
        report: &mut Report,
        what: String,
        act: impl FnOnce(&mut Self),
    ) {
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
