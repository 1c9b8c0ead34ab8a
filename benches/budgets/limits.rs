//! Input at each limit and past it, under a cap on memory and on time.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;
use std::process::Command;

use playbench_core::limits::{MAX_FILE_BYTES, MAX_GRID_SIDE, MAX_NESTING};
use playbench_sokoban::schema::MAX_STAGE_SIDE;

use crate::large::Size;
use crate::process::Cost;
use crate::report::Report;

/// Address space and CPU time. A process that passes either is ended.
struct Cap {
    gigabytes: u64,
    seconds: u64,
}

const AT_ONCE: Cap = Cap {
    gigabytes: 1,
    seconds: 2,
};
const SMALL: Cap = Cap {
    gigabytes: 2,
    seconds: 20,
};
const LARGEST: Cap = Cap {
    gigabytes: 8,
    seconds: 120,
};

struct Case {
    what: &'static str,
    cap: Cap,
    /// It adds to a project that has the collections `items` and `stages`.
    prepare: fn(&Path) -> io::Result<()>,
    command: &'static str,
    /// Words that it must print.
    expected: &'static str,
}

const MANIFEST: &str = r#"(format: 1, games: ["sokoban"], collections: {"items": (files: "items/*.ron", schema: "item.schema.json")})"#;
const SCHEMA: &str = r#"{"properties": {"id": {"type": "string"}, "any": {}, "needs": {"items": {"x-ref": "items"}}}}"#;
const ITEMS: &str = "items/0000.ron";

/// `[[[…]]]`.
fn nested(depth: usize) -> String {
    "[".repeat(depth) + &"]".repeat(depth)
}

/// As many of `item` as fit a file, between `head` and `tail`.
fn filled(folder: &Path, head: &str, item: &str, tail: &str) -> io::Result<()> {
    let count = (MAX_FILE_BYTES as usize - head.len() - tail.len()) / item.len();
    fs::write(
        folder.join(ITEMS),
        [head, &item.repeat(count), tail].concat(),
    )
}

fn largest_level(folder: &Path) -> io::Result<()> {
    fs::create_dir(folder.join("dungeon"))?;
    crate::painting::write_level(&folder.join("dungeon"), MAX_GRID_SIDE);
    Ok(())
}

/// Its data is a Zstandard frame whose blocks each say: 128 KB of zeros. Both are in base64.
fn packed_map(folder: &Path) -> io::Result<()> {
    let data = "KLUv/QBY".to_owned() + &"AgAQAAIAEAACABAA".repeat(44_000);
    let layer = format!(
        r#"<layer width="1024" height="1024"><data encoding="base64" compression="zstd">{data}</data></layer>"#
    );
    let map = format!(
        r#"<map orientation="orthogonal" width="1024" height="1024" tilewidth="8" tileheight="8">{layer}</map>"#
    );
    fs::write(folder.join("bomb.tmx"), map)
}

/// A walled room, with a box that is far from its goal.
fn room(folder: &Path, side: usize) -> io::Result<()> {
    let tile = |x: usize, y: usize| match [x, y] {
        _ if x.min(y) == 0 || x.max(y) == side - 1 => "0",
        [1, 1] => "5",
        [2, 2] => "3",
        _ if x.min(y) == side - 3 && x == y => "2",
        _ => "1",
    };
    let rows = (0..side).map(|y| Vec::from_iter((0..side).map(|x| tile(x, y))).join(",") + "\n");
    fs::write(
        folder.join("sokoban/stages/room.csv"),
        String::from_iter(rows),
    )
}

fn packed_zeros(folder: &Path) -> io::Result<()> {
    let mut archive = zip::ZipWriter::new(File::create(folder.join("items.xlsx"))?);
    archive.start_file("xl/workbook.xml", zip::write::SimpleFileOptions::default())?;
    io::copy(&mut io::repeat(0).take(MAX_FILE_BYTES + 1), &mut archive)?;
    Ok(archive.finish().map(drop)?)
}

/// A project of 1,000 items, with one rule.
fn with_rule(folder: &Path, check: &str) -> io::Result<()> {
    let rule = format!("(rules: [(collection: \"items\", code: \"long\", check: {check:?})], ");
    fs::write(
        folder.join("playbench.ron"),
        MANIFEST.replacen('(', &rule, 1),
    )?;
    let items = (0..1000).map(|number| format!("(id: \"item_{number}\"),"));
    fs::write(
        folder.join(ITEMS),
        format!("[{}]", String::from_iter(items)),
    )
}

const CASES: [Case; 20] = [
    Case {
        what: "A formula of a megabyte",
        cap: AT_ONCE,
        prepare: |folder| with_rule(folder, &"1 + ".repeat(250_000)),
        command: "check",
        expected: "more than 2000 characters",
    },
    Case {
        what: "A formula that would take a million steps for each record",
        cap: SMALL,
        prepare: |folder| with_rule(folder, "all(items, count(items, it != this) > 0)"),
        command: "check",
        expected: "more than 20000 steps",
    },
    Case {
        what: "A file of a million records, near 256 MB",
        cap: LARGEST,
        prepare: |folder| {
            fs::remove_file(folder.join("playbench.ron")).map(|()| {
                _ = Size {
                    records: 1_000_000,
                    files: 1,
                }
                .write(folder);
            })
        },
        command: "check",
        expected: "1000000 records in 3 files: 0 errors",
    },
    Case {
        what: "256 MB with a fault in every second byte",
        cap: LARGEST,
        prepare: |folder| filled(folder, "[", "0,", "]"),
        command: "check",
        expected: "… and 249",
    },
    Case {
        what: "256 MB of one record's broken references",
        cap: LARGEST,
        prepare: |folder| filled(folder, "(id: \"a\", needs: [", "\"b\",", "])"),
        command: "check",
        expected: "… and 249",
    },
    Case {
        what: "256 MB of records with one id",
        cap: LARGEST,
        prepare: |folder| filled(folder, "[", "(id: \"a\"),", "]"),
        command: "check",
        expected: "… and 249",
    },
    Case {
        what: "A file of one byte more",
        cap: AT_ONCE,
        prepare: |folder| File::create(folder.join(ITEMS))?.set_len(MAX_FILE_BYTES + 1),
        command: "check",
        expected: "larger than 256 MB",
    },
    Case {
        what: "A workbook that unpacks to more",
        cap: AT_ONCE,
        prepare: packed_zeros,
        command: "import items items.xlsx",
        expected: "larger than 256 MB",
    },
    Case {
        what: "RON nested 64 deep",
        cap: AT_ONCE,
        prepare: |folder| {
            fs::write(
                folder.join(ITEMS),
                format!("(id: \"a\", any: {})", nested(MAX_NESTING - 1)),
            )
        },
        command: "get items/a",
        expected: "[]",
    },
    Case {
        what: "RON nested a million deep",
        cap: AT_ONCE,
        prepare: |folder| fs::write(folder.join(ITEMS), nested(1_000_000)),
        command: "check",
        expected: "more than 64 deep",
    },
    Case {
        what: "JSON nested a million deep",
        cap: AT_ONCE,
        prepare: |folder| fs::write(folder.join("items.json"), nested(1_000_000)),
        command: "import items items.json",
        expected: "more than 64 deep",
    },
    Case {
        what: "A schema nested a million deep",
        cap: AT_ONCE,
        prepare: |folder| {
            fs::write(
                folder.join("item.schema.json"),
                r#"{"items": "#.repeat(1_000_000),
            )
        },
        command: "check",
        expected: "more than 64 deep",
    },
    Case {
        what: "A stage of 256 × 256, checked",
        cap: SMALL,
        prepare: |folder| room(folder, MAX_STAGE_SIDE),
        command: "check",
        expected: ": 0 errors",
    },
    Case {
        what: "The same, solved",
        cap: SMALL,
        prepare: |folder| room(folder, MAX_STAGE_SIDE),
        command: "solve sokoban/stages/room.csv --format json",
        expected: r#""solved""#,
    },
    Case {
        what: "A stage of 257 × 257",
        cap: AT_ONCE,
        prepare: |folder| room(folder, MAX_STAGE_SIDE + 1),
        command: "check",
        expected: "the limit is 256 × 256",
    },
    Case {
        what: "A level of 1,024 × 1,024 with four layers, checked",
        cap: SMALL,
        prepare: largest_level,
        command: "-C dungeon check",
        expected: ": 0 errors",
    },
    Case {
        what: "The same, as a picture",
        cap: Cap {
            gigabytes: 2,
            seconds: 60,
        },
        prepare: largest_level,
        command: "-C dungeon export levels/big big.png",
        expected: "Exported",
    },
    Case {
        what: "A Tiled layer that unpacks to 16 GB",
        cap: AT_ONCE,
        prepare: packed_map,
        command: "import maps bomb.tmx --new",
        expected: "its data has more than",
    },
    Case {
        what: "A level whose run lengths come to 10^18 cells",
        cap: AT_ONCE,
        prepare: |folder| {
            fs::write(
                folder.join("runs.sok"),
                "#@$.#\n1000000(1000000(1000000#))\n",
            )
        },
        command: "solve runs.sok",
        expected: "256",
    },
    Case {
        what: "A thousand findings as text",
        cap: AT_ONCE,
        prepare: |folder| {
            let manifest = MANIFEST.replace(r#""sokoban""#, "");
            fs::write(folder.join("playbench.ron"), manifest)
                .and_then(|()| fs::write(folder.join(ITEMS), format!("[{}]", "0,\n".repeat(1000))))
        },
        command: "check",
        expected: "… and 800 more findings",
    },
];

fn try_case(report: &mut Report, case: &Case) -> io::Result<()> {
    let folder = tempfile::tempdir()?;
    for name in ["items", "sokoban/stages"] {
        fs::create_dir_all(folder.path().join(name))?;
    }
    for (name, text) in [
        ("playbench.ron", MANIFEST),
        ("item.schema.json", SCHEMA),
        (ITEMS, "[]"),
    ] {
        fs::write(folder.path().join(name), text)?;
    }
    (case.prepare)(folder.path())?;
    let Cap { gigabytes, seconds } = case.cap;
    let script = format!(
        "ulimit -v {} && ulimit -t {seconds} && exec \"$0\" {} 2>&1",
        gigabytes << 20,
        case.command
    );
    let cost = Cost::of(
        Command::new("sh")
            .args(["-c", &script, env!("CARGO_BIN_EXE_playbench")])
            .current_dir(folder.path()),
    );
    let is_met = cost.output.contains(case.expected);
    let figure = format!(
        "{:.2} s of CPU, {:.0} MB",
        cost.cpu_seconds, cost.peak_megabytes
    );
    report.row(
        case.what,
        is_met,
        figure,
        format_args!("`{}` within {seconds} s and {gigabytes} GB", case.expected),
    );
    if !is_met {
        println!(
            "{}",
            cost.output.lines().last().unwrap_or("It printed nothing")
        );
    }
    Ok(())
}

pub(crate) fn under_caps(report: &mut Report) {
    if !cfg!(target_os = "linux") {
        return report.skip("The limits", "the caps are Linux's");
    }
    // The small ones come first: a child's peak memory is never reported as less than this process's.
    let (large, small): (Vec<_>, Vec<_>) = CASES
        .iter()
        .partition(|case| case.cap.seconds == LARGEST.seconds);
    for case in small.into_iter().chain(large) {
        try_case(report, case).expect("the folder can be written");
    }
}
