//! A stage's CSV file: read in whatever dialect, painted, and read again.

use std::path::Path;
use std::sync::LazyLock;

use playbench_authoring::Transaction;
use playbench_core::Project;
use playbench_core::files::Files;
use playbench_core::grid::Grid;

use super::{Target, assert_findings_have_places, files, files_where};

pub(crate) const TARGET: Target = Target {
    name: "grid",
    run,
    seeds,
};

fn seeds() -> Vec<Vec<u8>> {
    let wide = "\u{feff}0\t5\t3\t2\r\n0\t1\t\t0\r\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes);
    let dialects = [
        b"sep=;\r\nA title;;\r\n;0;\"5\"; 3 ;2.0\r\n;;;\r\n;0;1\r\n".to_vec(),
        b"\xc7\xf6\xb0\xfc \xbe\xd5\r0,5,3,2\r0,1,1,0".to_vec(),
        wide.collect(),
    ];
    [files_where(|path| path.ends_with(".csv")), dialects.into()].concat()
}

fn files_with(bytes: &[u8]) -> Files {
    files(&[
        ("playbench.ron", br#"(format: 1, games: ["sokoban"])"#),
        ("sokoban/stages/a.csv", bytes),
    ])
}

fn run(bytes: &[u8]) {
    static EMPTY: LazyLock<Project> = LazyLock::new(|| {
        Project::from_files(Path::new(""), super::games().definitions(), files_with(b""))
    });
    let project = EMPTY.with_files(files_with(bytes));
    assert_findings_have_places(&project);
    let stage = project
        .records("stages")
        .next()
        .expect("any CSV file is a stage");
    let Some(grid) = stage
        .grid()
        .filter(|_| !project.findings().iter().any(|finding| finding.is_error()))
    else {
        return;
    };
    let [width, height] = grid.size();
    let painted = Grid::from_fn(width, height, |[x, y]| {
        if (x + y) % 2 == 0 {
            0
        } else {
            grid.get([x, y]).unwrap_or(0)
        }
    });
    let grown = Grid::from_fn(width + 1, height + 1, |cell| grid.get(cell).unwrap_or(1));
    for wanted in [grid, &painted, &grown] {
        let mut edit = Transaction::new(&project, "Fuzz");
        if edit.set_grid(&stage.address(), wanted).is_ok() {
            assert_eq!(
                edit.project()
                    .record(&stage.address())
                    .and_then(|stage| stage.grid()),
                Some(wanted)
            );
            assert!(
                wanted != grid || edit.project().files() == project.files(),
                "saving the same grid changes no byte"
            );
        }
    }
}
