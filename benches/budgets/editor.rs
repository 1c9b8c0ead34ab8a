//! What a frame of the editor costs on a large table, and how soon the first one comes.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use egui::{Event, Key, Modifiers, pos2, vec2};

use crate::large::{IN_ONE_FILE, OF_OTHERS, Size, TENTH, WHOLE, add_formulas};
use crate::process;
use crate::report::{Report, median, milliseconds};
use crate::screen::Screen;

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
