use insta::assert_snapshot;
use playbench_core::Project;
use playbench_core::grid::Grid;
use proptest::prelude::*;
use serde_json::json;

use crate::fixture::*;

const CLEAN: &str = "4,0,0,0\n0,5,1,0\n0,0,0,4\n";

fn room(bytes: &[u8]) -> Project {
    project(&[("rooms/hall.csv", bytes)])
}

fn grid(project: &Project) -> Grid {
    project
        .record(&at("rooms/hall"))
        .unwrap()
        .grid()
        .cloned()
        .unwrap_or_default()
}

fn saved(project: &Project, grid: &Grid) -> Vec<u8> {
    let project = edited(project, |edit| edit.set_grid(&at("rooms/hall"), grid)).unwrap();
    project
        .files()
        .contents(&path("rooms/hall.csv"))
        .unwrap()
        .bytes()
        .to_vec()
}

/// A clean grid as each kind of spreadsheet saves it.
fn dialects(clean: &str) -> Vec<(&'static str, Vec<u8>)> {
    let cells = |spell: fn(&str) -> String, delimiter: &str| -> String {
        clean
            .lines()
            .map(|line| {
                line.split(',')
                    .map(spell)
                    .collect::<Vec<_>>()
                    .join(delimiter)
                    + "\n"
            })
            .collect()
    };
    let lines = |spell: fn(&str) -> String| -> String { clean.lines().map(spell).collect() };
    let wide =
        |text: String, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    let texts = [
        ("semicolons", clean.replace(',', ";")),
        ("tabs", clean.replace(',', "\t")),
        (
            "a sep line",
            format!("sep=;\r\n{}", clean.replace(',', ";")),
        ),
        (
            "a sep line of its own kind",
            format!("\u{feff}sep=|\n{}", clean.replace(',', "|")),
        ),
        ("a byte-order mark", format!("\u{feff}{clean}")),
        ("CRLF", clean.replace('\n', "\r\n")),
        ("CR", clean.replace('\n', "\r")),
        ("no last line end", clean.trim_end().to_owned()),
        ("quotes", cells(|cell| format!("\"{cell}\""), ",")),
        ("padding", cells(|cell| format!("  {cell} "), ",")),
        ("padded quotes", cells(|cell| format!(" \"{cell}\" "), ";")),
        ("decimal points", cells(|cell| format!("{cell}.0"), ",")),
        ("decimal commas", cells(|cell| format!("{cell},0"), ";")),
        ("empty cells", clean.replace('4', "")),
        ("blank lines around", format!("\n{clean}\n\n")),
        ("blank lines between", clean.replace('\n', "\r\r\n")),
        ("an indent", lines(|line| format!("\t{line}\n"))),
        ("a title", format!(",,,\nStage 1,,,\n\n{clean}")),
        ("a title with a stray quote", format!("\"Hall\n{clean}")),
        (
            "a title with other delimiters",
            format!("A | b; c\n{clean}"),
        ),
        ("a title of numbers", format!("1-2\n{clean}")),
        (
            "a title with a comma",
            format!("The hall, first draft\n{}", clean.replace(',', ";")),
        ),
        (
            "a quoted title of two lines",
            format!("\"The \"\"hall\"\",\n1,2\",,,\n{clean}"),
        ),
    ];
    let encoded = [
        (
            "UTF-16",
            wide(
                format!("\u{feff}현관\r\n{}", clean.replace(',', "\t")),
                u16::to_le_bytes,
            ),
        ),
        (
            "UTF-16, big end first",
            wide(format!("\u{feff}{clean}"), u16::to_be_bytes),
        ),
        (
            "Shift-JIS",
            encoding_rs::SHIFT_JIS
                .encode(&format!("表ポータル\r\n{clean}"))
                .0
                .into_owned(),
        ),
        (
            "CP949",
            encoding_rs::EUC_KR
                .encode(&format!("첫 번째 똠방\r\n{clean}"))
                .0
                .into_owned(),
        ),
        (
            "Windows-1252",
            encoding_rs::WINDOWS_1252
                .encode(&format!("Entrée – é\n{clean}"))
                .0
                .into_owned(),
        ),
    ];
    texts
        .into_iter()
        .map(|(name, text)| (name, text.into_bytes()))
        .chain(encoded)
        .collect()
}

#[test]
fn every_dialect_is_the_same_grid() {
    for (name, bytes) in dialects(CLEAN) {
        let project = room(&bytes);
        assert_eq!(
            (report(&project), get(&project, "rooms/hall.tiles")),
            (
                String::new(),
                json!([[4, 0, 0, 0], [0, 5, 1, 0], [0, 0, 0, 4]])
            ),
            "{name}"
        );
    }
    assert_eq!(
        get(
            &project(&[("rooms/LOUD.CSV", CLEAN.as_bytes())]),
            "rooms/LOUD.tiles[1][1]"
        ),
        5
    );
}

#[test]
fn saving_keeps_the_dialect_and_the_title() {
    let painted = CLEAN.replace("5,1", "1,5");
    for ((name, before), (_, after)) in dialects(CLEAN).into_iter().zip(dialects(&painted)) {
        assert_eq!(
            saved(&room(&before), &grid(&room(&before))),
            before,
            "{name}"
        );
        assert_eq!(
            saved(&room(&before), &grid(&room(painted.as_bytes()))),
            after,
            "{name}"
        );
    }
}

#[test]
fn numbers_that_may_be_a_title_or_a_header_are_not_read_in_silence() {
    for top in ["1", "1,,,", "0,1,2,3"] {
        assert!(
            report(&room(format!("{top}\n{CLEAN}").as_bytes()))
                .starts_with("warning[doubtful-row] rooms/hall.csv:1:1"),
            "{top}"
        );
    }
}

#[test]
fn scientific_notation_is_read() {
    assert_eq!(
        get(&room(b"5.00E+00,1e0,0.00E+00"), "rooms/hall.tiles"),
        json!([[5, 1, 0]])
    );
}

#[test]
fn resizing_keeps_the_dialect_and_the_title() {
    let larger = grid(&room(b"0,0,0\n0,5,0\n0,0,0"));
    let resized = saved(&room(b"Hall;;\r\n\"5\";\"1\"\r\n\r\n"), &larger);
    assert_eq!(
        String::from_utf8(resized).unwrap(),
        "Hall;;\r\n\"0\";\"0\";\"0\"\r\n\"0\";\"5\";\"0\"\r\n\"0\";\"0\";\"0\"\r\n\r\n"
    );
}

#[test]
fn a_change_after_which_the_file_would_be_read_as_another_grid_is_refused() {
    let (project, narrower) = (room(b"Hall,East\n0,5,0\n0,1,0\n"), grid(&room(b"0,5\n0,1")));
    let outcome = edited(&project, |edit| edit.set_grid(&at("rooms/hall"), &narrower));
    assert!(
        outcome
            .unwrap_err()
            .contains("would be read as another grid")
    );
}

#[test]
fn a_blank_cell_is_the_empty_tile_wherever_it_stands() {
    for (text, tiles) in [
        (
            ",,,\n,5,1,\n,,,\n",
            json!([[4, 4, 4, 4], [4, 5, 1, 4], [4, 4, 4, 4]]),
        ),
        ("0;0\n;\n0;5\n", json!([[0, 0], [4, 4], [0, 5]])),
        ("\t\t\r\n\t\t5\r\n", json!([[4, 4, 4], [4, 4, 5]])),
        ("0\n\n5\n", json!([[0], [4], [5]])),
    ] {
        let project = room(text.as_bytes());
        assert_eq!(
            (report(&project), get(&project, "rooms/hall.tiles")),
            (String::new(), tiles),
            "{text}"
        );
    }
    assert!(report(&room(b"4,5,\n0,1,\n")).contains("the last columns are blank from cell C1 on"));
    assert!(report(&room(b"4,5\n0,1\n,\n")).contains("the last rows are blank from cell A3 on"));
    let project = room(b",,\n,5,\n,,\n");
    let mut painted = grid(&project);
    painted.set([2, 0], 1);
    assert_eq!(saved(&project, &painted), b",,1\n,5,\n,,\n");
    assert!(report(&room(b"Hall,\n,\n5,1\n")).contains("row 2 looks like a gap under the title"));
}

#[test]
fn a_short_row_is_a_finding() {
    let project = room(b"0,0,0,0\n0,5,0\n0,1,1,0\n0,0");
    let found: Vec<_> = project
        .findings()
        .iter()
        .map(|finding| (finding.code, finding.line, &*finding.message))
        .collect();
    assert_eq!(
        found,
        [
            ("short-row", 2, "row 2 has 3 cells, and row 1 has 4"),
            ("short-row", 4, "row 4 has 2 cells, and row 1 has 4")
        ]
    );
    let refusal = edited(&project, |edit| {
        edit.set_ron(&at("rooms/hall.tiles"), "[[0, 5], [0]]")
    });
    assert!(
        refusal
            .unwrap_err()
            .contains("row 2 of the grid is shorter")
    );
}

#[test]
fn a_tile_may_have_a_negative_code() {
    let manifest = MANIFEST
        .replace("empty: 4", "empty: -1")
        .replace("code: 4", "code: -1");
    let project = project(&[
        ("playbench.ron", manifest.as_bytes()),
        ("rooms/hall.csv", b"-1,-1.0\n5,1\n"),
    ]);
    assert_eq!(
        (report(&project), get(&project, "rooms/hall.tiles")),
        (String::new(), json!([[-1, -1], [5, 1]]))
    );
    assert_eq!(
        saved(&project, &Grid::from_rows(&[vec![0, 1], vec![5, -1]], -1)),
        b"0,1.0\n5,-1\n"
    );
}

#[test]
fn utf_16_with_no_mark_opens_once_it_is_declared() {
    for (label, bytes) in [
        ("utf-16le", u16::to_le_bytes as fn(u16) -> [u8; 2]),
        ("utf-16be", u16::to_be_bytes),
    ] {
        let wide = |text: &str| -> Vec<u8> { text.encode_utf16().flat_map(bytes).collect() };
        let file = wide("가\n0,5\n");
        let line = format!("encoding: \"{label}\",");
        assert!(report(&room(&file)).contains(&line), "{label}");
        let manifest = MANIFEST.replace("format: 1,", &format!("format: 1, {line}"));
        let project = project(&[
            ("playbench.ron", manifest.as_bytes()),
            ("rooms/hall.csv", &file),
            ("rooms/plain.csv", b"\xc7\xf6\n5,1,0\n\n"),
        ]);
        assert_eq!(
            (report(&project), get(&project, "rooms/plain.tiles")),
            (String::new(), json!([[5, 1, 0]]))
        );
        assert_eq!(
            saved(&project, &Grid::from_rows(&[vec![1, 5]], 4)),
            wide("가\n1,5\n")
        );
    }
}

#[test]
fn a_title_is_shown_in_the_declared_encoding() {
    let with = |label: &str| {
        let manifest =
            MANIFEST.replace("format: 1,", &format!("format: 1, encoding: \"{label}\","));
        project(&[
            ("playbench.ron", manifest.as_bytes()),
            ("rooms/hall.csv", b"\xc7\xf6\xb0\xfc\n5,1\n"),
        ])
    };
    assert_eq!(text(&with("euc-kr"), "rooms/hall.csv"), "현관\n5,1\n");
    assert!(
        report(&with("korean-ish"))
            .contains("playbench.ron:2:26: there is no encoding `korean-ish`")
    );
}

#[test]
fn anything_else_is_named_with_its_cell() {
    let wide = "0,".repeat(1024) + "5";
    let tall = "0\n".repeat(1024) + "5";
    let files: [&[u8]; 13] = [
        b"Title\n\n0,0,0\n0,5,x\n",
        b"sep=;\n;0;9\n;5;-1\n;2.5;0",
        b"0,O,0\n0,5,0",
        b"#,#\n0,5,0",
        b"0 0 0\n0 5 0",
        b"0;0;0\n0,5,0\n0,0,0",
        b"0,1\n1,0",
        b"5,1\n1,5",
        b"",
        b"PK\x03\x04",
        b"0,0\n<<<<<<< HEAD\n5,1\n=======\n1,5\n>>>>>>> b\n",
        wide.as_bytes(),
        tall.as_bytes(),
    ];
    assert_snapshot!(files.map(|bytes| report(&room(bytes)).replace(" (the codes are 0 wall, 1 floor, 4 void, 5 hero)", " (…)")).join("\n"), @r"
    error[unknown-tile] rooms/hall.csv:4:5: cell C4 holds `x`, which is no tile code (…)

    error[unknown-tile] rooms/hall.csv:2:4: cell C1 holds `9`, which is no tile code (…)
    error[unknown-tile] rooms/hall.csv:3:4: cell C2 holds `-1`, which is no tile code (…)
    error[unknown-tile] rooms/hall.csv:4:2: cell B3 holds `2.5`, which is no tile code (…)

    error[unknown-tile] rooms/hall.csv:1:3: cell B1 holds `O`, which is no tile code (…)

    error[unknown-tile] rooms/hall.csv:1:1: cell A1 holds `#`, which is no tile code (…)
    error[unknown-tile] rooms/hall.csv:1:3: cell B1 holds `#`, which is no tile code (…)

    error[malformed-grid] rooms/hall.csv:1:1: this file holds no tile codes: cell A1 holds `0 0 0` (a grid is rows of numbers, separated by commas, semicolons or tabs)

    error[unknown-tile] rooms/hall.csv:1:1: cell A1 holds `0;0;0`, which is no tile code (…)

    error[tile-count] rooms/hall.csv:1:1: the grid has no hero, and needs exactly one (…)

    error[tile-count] rooms/hall.csv:2:3: cell B2 holds a second hero, and a grid has exactly one (the first is in cell A1)

    error[malformed-grid] rooms/hall.csv:1:1: this file holds no tile codes (a grid is rows of numbers, separated by commas, semicolons or tabs)

    error[malformed-grid] rooms/hall.csv:1:1: this is a workbook with the name of a CSV file (open it in a spreadsheet program and save it as CSV)

    error[merge-conflict] rooms/hall.csv:2:1: these are Git conflict markers: a merge was left unfinished (choose a side in the editor, or keep the lines that you want and delete the `<<<<<<<`, `=======` and `>>>>>>>` lines)

    error[too-large] rooms/hall.csv:1:2049: the grid has more than 1024 columns: the limit is 1024 × 1024

    error[too-large] rooms/hall.csv:1025:1: the grid has more than 1024 rows: the limit is 1024 × 1024
    ");
}

#[test]
fn the_largest_grid_loads() {
    let rows =
        format!("{}5\n", "0,".repeat(1023)) + &format!("{}0\n", "0,".repeat(1023)).repeat(1023);
    assert_eq!(grid(&room(rows.as_bytes())).size(), [1024, 1024]);
}

#[test]
fn a_grid_and_the_ron_of_its_stem_are_one_record() {
    let project = project(&[("rooms/hall.ron", b"(light: 3)"), ("rooms/lost.ron", b"()")]);
    assert_eq!(
        get(&project, "rooms/hall"),
        json!({"id": "hall", "light": 3, "tiles": [[0, 0, 0], [0, 5, 1], [0, 0, 0]]})
    );
    assert_snapshot!(report(&project), @r"error[missing-grid] rooms/lost.ron:1:1: this file has no CSV file of the same name (add `rooms/lost.csv`, or delete this file)");
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn any_bytes_load_and_save_unchanged(text in "([015]|[,;\t\"]|\r?\n| |1\\.0|x|가|sep=){0,30}", junk in prop::option::weighted(0.2, any::<u8>())) {
        let bytes = [text.as_bytes(), junk.as_slice()].concat();
        let project = room(&bytes);
        if grid(&project).width() > 0 {
            prop_assert_eq!(saved(&project, &grid(&project)), bytes);
        } else {
            prop_assert!(project.findings()[0].is_error());
        }
    }

    #[test]
    fn any_grid_reads_back_in_any_dialect(dialect in any::<prop::sample::Index>(), rows in prop::collection::vec(prop::collection::vec(prop::sample::select(&[0, 1, 4, 5][..]), 2..5), 1..5)) {
        let (dialects, painted) = (dialects(CLEAN), Grid::from_rows(&rows, 4));
        prop_assert_eq!(grid(&room(&saved(&room(&dialect.get(&dialects).1), &painted))), painted);
    }
}
