//! What a frame of the painter costs on a level of 512 × 512 with four layers.

use std::fs;
use std::path::Path;

use egui::{Event, Pos2, pos2, vec2};
use playbench_core::grid::{Grid, GridFile};

use crate::process;
use crate::report::Report;
use crate::screen::Screen;

const SIDE: usize = 512;
const ENEMIES: usize = 200;
/// The middle of the canvas.
const MIDDLE: Pos2 = pos2(980.0, 480.0);

/// The template, with a level `big` whose floor is full, and whose other layers are a third full each.
pub(crate) fn write_level(folder: &Path, side: usize) {
    assert!(
        process::playbench(folder)
            .current_dir(folder)
            .args(["new", ".", "--template", "dungeon"])
            .output()
            .is_ok_and(|own| own.status.success())
    );
    let manifest = fs::read_to_string(folder.join("playbench.ron")).expect("it is there");
    let manifest = manifest
        .replace(
            r#"(field: "walls")"#,
            r#"(field: "rugs"), (field: "walls")"#,
        )
        .replace("<= 60", "<= 6000");
    let mut random = fastrand::Rng::with_seed(1);
    let mut grid = |code: fn(usize, usize, &mut fastrand::Rng) -> i32| {
        GridFile::fresh(&Grid::from_fn(side, side, |[x, y]| code(x, y, &mut random)))
            .bytes()
            .to_vec()
    };
    let enemies = (0..ENEMIES).map(|index| {
        format!(
            "(x: {}, y: {}, kind: \"rat\"),\n",
            6 * (30 + index % 20) + 1,
            6 * (35 + index / 20) + 1
        )
    });
    let mut files = vec![
        ("playbench.ron".to_owned(), manifest.into_bytes()),
        (
            "levels/big.ron".to_owned(),
            format!(
                "(start: Some((x: 1, y: 1)), enemies: [\n{}])",
                String::from_iter(enemies)
            )
            .into_bytes(),
        ),
        (
            "levels/big.floor.csv".to_owned(),
            grid(|_, _, random| random.i32(53..57)),
        ),
        (
            "levels/big.rugs.csv".to_owned(),
            grid(|_, _, random| if random.u8(..3) == 0 { -2 } else { 0 }),
        ),
        (
            "levels/big.walls.csv".to_owned(),
            grid(|x, y, _| -i32::from(x % 6 > 2 && y % 6 > 1)),
        ),
        (
            "levels/big.decoration.csv".to_owned(),
            grid(|_, _, random| {
                if random.u8(..3) == 0 {
                    random.i32(57..61)
                } else {
                    0
                }
            }),
        ),
    ];
    let empty = GridFile::fresh(&Grid::filled([20, 12], 0));
    files.extend(
        ["hall", "cellar", "crypt"]
            .map(|id| (format!("levels/{id}.rugs.csv"), empty.bytes().to_vec())),
    );
    for (name, bytes) in files {
        fs::write(folder.join(name), bytes).expect("the folder can be written");
    }
}

pub(crate) fn frames(report: &mut Report) {
    let folder = tempfile::tempdir().expect("there is a folder for temporary files");
    write_level(folder.path(), SIDE);
    let mut screen = Screen::open(folder.path());
    for name in ["big", "walls", "wall"] {
        let place = screen.find(name);
        screen.click(place);
    }
    let mut total = 1.0;
    // At the second zoom the most tiles are drawn one by one.
    for (what, zoom) in [
        ("all of it in view", 1.0),
        ("cells of 12 pixels", 8.0),
        ("cells of 32 pixels", 21.0),
    ] {
        screen.send(Event::PointerMoved(MIDDLE));
        screen.send(Event::Zoom(zoom / std::mem::replace(&mut total, zoom)));
        screen.measure(
            report,
            format!("A frame of painting walls on {SIDE} × {SIDE} with four layers, {what}"),
            |screen| {
                for stroke in 0..10_u8 {
                    let point = |step: u8| {
                        MIDDLE
                            + vec2(
                                f32::from(step) * 14.0 - 280.0,
                                f32::from(stroke) * 41.0 - 200.0 + f32::from(step % 8) * 4.0 + zoom,
                            )
                    };
                    screen.drag(&Vec::from_iter((0..40).map(point)));
                }
            },
        );
    }
    screen.find("Save 1 file");
}
