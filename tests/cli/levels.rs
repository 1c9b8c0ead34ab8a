use serde_json::{Value as Json, json};

use crate::sandbox::*;

const LEVELS: &str = "; Easy\n#####\n#@$.#\n#####\nAuthor: The tests\nSolution: R\n\n; Cornered\n#####\n#@ $#\n#.  #\n#####\n";
const NO_PLAYER: &str = "\n; Nobody\n#####\n# $.#\n#####\n";

pub(crate) fn lines(outcome: &Outcome) -> Vec<Json> {
    outcome
        .output
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

fn stage_count(sandbox: &Sandbox) -> usize {
    sandbox
        .path("sokoban/stages")
        .read_dir()
        .unwrap()
        .filter(|entry| entry.as_ref().unwrap().path().extension().unwrap() == "csv")
        .count()
}

#[test]
fn solve_prints_a_line_for_each_level_and_needs_no_project() {
    let sandbox = Sandbox::empty();
    sandbox.write("set.xsb", [LEVELS, NO_PLAYER].concat());
    let outcome = sandbox.run(&[
        "solve",
        "set.xsb",
        "--optimal",
        "--jobs",
        "3",
        "--format",
        "json",
    ]);
    let told = |line: &Json| {
        ["level", "verdict", "solution", "moves", "pushes", "optimal"]
            .iter()
            .map(|key| line.get(key).unwrap().clone())
            .collect::<Json>()
    };
    let expected = [
        json!([1, "solved", "R", 1, 1, true]),
        json!([2, "unsolvable", null, null, null, false]),
        json!([3, "invalid", null, null, null, false]),
    ];
    assert_eq!(
        (
            lines(&outcome).iter().map(told).collect::<Vec<_>>(),
            outcome.status,
            outcome.errors.as_str()
        ),
        (expected.to_vec(), Some(1), "")
    );
    assert!(
        sandbox
            .run(&["solve", "set.xsb", "--level", "1"])
            .succeeded()
            .output
            .ends_with("moves 1: R\nSolved 1 of 1\n")
    );
    sandbox
        .run(&["solve", "set.xsb", "--level", "4"])
        .failed_with(1, "has only 3 levels");
    sandbox
        .run(&["solve", "missing.xsb"])
        .failed_with(1, "cannot be read");
    sandbox
        .run(&["solve", "set.xsb", "--time-limit", "NaN"])
        .failed_with(2, "seconds");
}

#[test]
fn solve_reads_a_grid_and_keeps_to_its_time_limit() {
    let sandbox = Sandbox::sample();
    let solve = |flags: &[&str]| {
        sandbox
            .run(
                &[
                    &[
                        "solve",
                        "sokoban/stages/last_delivery.csv",
                        "--optimal",
                        "--format",
                        "json",
                    ],
                    flags,
                ]
                .concat(),
            )
            .json()
    };
    assert_eq!(
        solve(&[])["pushes"],
        sandbox.get("stages/last_delivery.par")
    );
    assert_eq!(solve(&["--time-limit", "0"])["verdict"], "undecided");
    assert_eq!(solve(&["--time-limit", "1e30"])["verdict"], "solved");
}

#[test]
fn import_keeps_title_author_and_solution_and_a_second_one_changes_nothing() {
    let sandbox = Sandbox::sample();
    let manifest = sandbox.read("playbench.ron");
    let declared = manifest.replace("format: 1,", "format: 1, encoding: \"windows-1252\",");
    sandbox.write("playbench.ron", declared);
    sandbox.write(
        "my.set.xsb",
        encoding_rs::WINDOWS_1252
            .encode(&LEVELS.replace("Easy", "Entrée à côté"))
            .0,
    );
    assert_eq!(
        sandbox
            .run(&["import", "stages", "my.set.xsb", "--dry-run"])
            .succeeded()
            .output,
        "stages/my_set_001 added\nstages/my_set_002 added\nWould import 2 stages: 2 new, 0 changed\n"
    );
    assert_eq!(stage_count(&sandbox), 24);
    sandbox.run(&["import", "stages", "my.set.xsb"]).succeeded();
    let stage = sandbox.get("stages/my_set_001");
    assert_eq!(
        [
            &stage["title"]["en"],
            &stage["author"],
            &stage["solution"],
            &stage["grid"][1]
        ],
        [
            &json!("Entrée à côté"),
            &json!("The tests"),
            &json!("R"),
            &json!([0, 5, 3, 2, 0])
        ]
    );
    assert_eq!(
        sandbox
            .run(&["import", "stages", "my.set.xsb"])
            .succeeded()
            .output,
        "Imported 2 stages: 0 new, 0 changed\n"
    );
    // An export is UTF-8, whatever the project declares.
    sandbox.run(&["export", "stages", "all.xsb"]).succeeded();
    let again = sandbox.run(&["import", "stages", "all.xsb"]).succeeded();
    assert_eq!(again.output, "Imported 26 stages: 0 new, 0 changed\n");
}

#[test]
fn a_bad_level_is_named_with_its_line_and_nothing_is_imported() {
    let sandbox = Sandbox::sample();
    for (bad, words) in [
        (NO_PLAYER, "level 3, line 15: the board has no player"),
        (
            "\n#####\n#@$.#\n#####\nStage-Id: a/b\n",
            "an id cannot contain `/`",
        ),
    ] {
        sandbox.write("set.sok", [LEVELS, bad].concat());
        sandbox
            .run(&["import", "stages", "set.sok"])
            .failed_with(1, words);
        assert_eq!(stage_count(&sandbox), 24);
    }
}

#[test]
fn an_export_comes_back_by_id_and_touches_only_what_changed() {
    let sandbox = Sandbox::sample();
    sandbox
        .run(&["export", "stages", "out/all.xsb"])
        .succeeded();
    let (exported, record) = (
        sandbox.read("out/all.xsb"),
        sandbox.read("sokoban/stages/doorstep.ron"),
    );
    assert!(exported.starts_with("#######\n#     #\n#@ $ .#\n#     #\n#######\nTitle: Doorstep\nStage-Id: doorstep\nSolution: rRR\n"), "{exported}");
    sandbox.write("out/all.xsb", exported.replacen("#     #", "#   # #", 1));
    assert_eq!(
        sandbox
            .run(&["import", "stages", "out/all.xsb"])
            .succeeded()
            .output,
        "doorstep: 1 cell changed\nImported 24 stages: 0 new, 1 changed\n"
    );
    assert_eq!(
        (
            sandbox.get("stages/doorstep.grid[1][4]"),
            sandbox.read("sokoban/stages/doorstep.ron")
        ),
        (json!(0), record)
    );
}

#[test]
fn another_file_of_the_same_name_overwrites_nothing_and_a_level_is_known_by_its_board() {
    let (sandbox, other) = (Sandbox::sample(), "######\n#@$ .#\n######\n\n");
    let imports = [
        (LEVELS.to_owned(), "2 new, 0"),
        (other.to_owned(), "1 new, 0"),
        ([other, LEVELS].concat(), "0 new, 0"),
        (LEVELS.replace("#@ $#", "#@$ #"), "0 new, 1"),
    ];
    for (text, outcome) in imports {
        sandbox.write("set.xsb", text);
        assert!(
            sandbox
                .run(&["import", "stages", "set.xsb"])
                .succeeded()
                .output
                .contains(outcome),
            "{outcome}"
        );
    }
    assert_eq!(
        (stage_count(&sandbox), sandbox.get("stages/set_001.author")),
        (27, json!("The tests"))
    );
}

#[test]
fn an_export_follows_a_rename_and_keeps_its_order_in_another_project() {
    let sandbox = Sandbox::sample();
    sandbox.run(&["export", "stages", "all.xsb"]).succeeded();
    for extension in ["csv", "ron"] {
        std::fs::rename(
            sandbox.path(&format!("sokoban/stages/doorstep.{extension}")),
            sandbox.path(&format!("sokoban/stages/front.{extension}")),
        )
        .unwrap();
    }
    sandbox
        .run(&["set", "stages/front.was", "[\"doorstep\"]"])
        .succeeded();
    assert!(
        sandbox
            .run(&["import", "stages", "all.xsb"])
            .succeeded()
            .output
            .contains("0 new, 0 changed")
    );
    sandbox
        .run(&["new", "other", "--empty", "--games", "sokoban"])
        .succeeded();
    sandbox
        .run(&["-C", "other", "import", "stages", "all.xsb"])
        .succeeded();
    sandbox
        .run(&["-C", "other", "export", "stages", "again.xsb"])
        .succeeded();
    assert_eq!(sandbox.read("again.xsb"), sandbox.read("all.xsb"));
}

#[test]
fn a_unity_grid_takes_its_start_from_the_file_beside_it() {
    let sandbox = Sandbox::sample();
    sandbox.write("unity/7.csv", "0,0,0,0,0\r\n0,1,3,2,0\r\n0,0,0,0,0\r\n");
    sandbox
        .run(&["import", "stages", "unity/7.csv"])
        .failed_with(1, "the grid has no player");
    sandbox.write("unity/stage7.csv", "Id,PosX,PosY\n7,0,1\n");
    sandbox
        .run(&["import", "stages", "unity/7.csv"])
        .failed_with(
            1,
            "column 0 and row 1 from 0 at the top left, is not a free cell",
        );
    sandbox.write("unity/stage7.csv", "\u{feff}Id;posy;posx\r\n7;1;1,0\r\n");
    sandbox
        .run(&["import", "stages", "unity/7.csv"])
        .succeeded();
    assert_eq!(sandbox.get("stages/7.grid[1]"), json!([0, 5, 3, 2, 0]));
}

#[test]
fn an_slc_file_is_read_in_the_encoding_that_it_declares() {
    let slc = |declaration: &str, author: &str| {
        format!(
            r#"<?xml version="1.0"{declaration}?><SokobanLevels><LevelCollection Copyright="{author}">
            <Level Id="1"><L>#####</L><L>#@$.#</L><L>#####</L></Level></LevelCollection></SokobanLevels>"#
        )
    };
    let sandbox = Sandbox::empty();
    sandbox
        .run(&["new", ".", "--empty", "--games", "sokoban"])
        .succeeded();
    let import = |bytes: &[u8], flags: &[&str]| {
        sandbox.write("set.slc", bytes);
        sandbox.run(&[&["import", "stages", "set.slc"], flags].concat())
    };
    for (label, author) in [
        ("windows-1251", "Иван"),
        ("ISO-8859-2", "Łukasz"),
        ("Shift_JIS", "ソ表"),
    ] {
        let encoding = encoding_rs::Encoding::for_label(label.as_bytes()).unwrap();
        let declared = slc(&format!(" encoding='{label}'"), author);
        import(&encoding.encode(&declared).0, &["--encoding", "gbk"]).succeeded();
        assert_eq!(sandbox.get("stages/set_001.author"), author);
    }
    let wide = format!("\u{feff}{}", slc(" encoding='ISO-8859-1'", "의자"));
    import(
        &Vec::from_iter(wide.encode_utf16().flat_map(u16::to_be_bytes)),
        &[],
    )
    .succeeded();
    assert_eq!(sandbox.get("stages/set_001.author"), "의자");
    let undeclared = encoding_rs::WINDOWS_1251
        .encode(&slc("", "Иван"))
        .0
        .into_owned();
    import(&undeclared, &[]).failed_with(1, "--encoding");
    import(&undeclared, &["--encoding", "windows-1251"]).succeeded();
    assert_eq!(sandbox.get("stages/set_001.author"), "Иван");
    import(slc(" encoding='klingon'", "A").as_bytes(), &[])
        .failed_with(1, "there is no encoding `klingon`");
    let mislabelled = slc(" encoding='UTF-8'", "Zoë");
    import(&encoding_rs::WINDOWS_1252.encode(&mislabelled).0, &[])
        .failed_with(1, "correct its `encoding=`");
}

#[test]
fn import_names_every_bad_level() {
    let sandbox = Sandbox::sample();
    let text = "\t#####\n\t#@$.#\n\t#####\n\n#####\n# $.#\n#####\n\n#####\n#@$.#\n#####\nStage-Id: a/b\n\n######\n#@$.@#\n######\n";
    sandbox.write("set.sok", text);
    let expected = "set.sok: level 2, line 5: the board has no player\n\
        set.sok: level 3, line 9: an id cannot contain `/`\n\
        set.sok: level 4, line 15: the board has a second player\nNothing is imported";
    sandbox
        .run(&["import", "stages", "set.sok"])
        .failed_with(1, expected);
}

/// The sample, its stages exported, and then changed: `doorstep` is retitled and `kitchen` is deleted.
fn exported_and_changed() -> (Sandbox, String) {
    let sandbox = Sandbox::sample();
    sandbox.run(&["export", "stages", "all.xsb"]).succeeded();
    sandbox
        .run(&["set", "stages/doorstep.title.en", "\"Porch\""])
        .succeeded();
    for extension in ["csv", "ron"] {
        std::fs::remove_file(sandbox.path(&format!("sokoban/stages/kitchen.{extension}"))).unwrap();
    }
    let exported = sandbox.read("all.xsb");
    (sandbox, exported)
}

#[test]
fn only_what_was_edited_in_an_export_is_imported() {
    let (sandbox, exported) = exported_and_changed();
    let first = exported.split("\n\n").next().unwrap();
    let copy = first.replace("Id: doorstep", "Id: copy");
    sandbox.write(
        "all.xsb",
        exported.replacen("#     #", "#   # #", 1) + "\n" + &copy,
    );
    let outcome = sandbox.run(&["import", "stages", "all.xsb"]).succeeded();
    assert!(
        outcome.output.ends_with("1 new, 1 changed\n")
            && outcome.errors.contains("1 stage as deleted"),
        "{outcome:?}"
    );
    assert_eq!(
        ["doorstep.title.en", "doorstep.grid[1][4]", "copy.title.en"]
            .map(|field| sandbox.get(&format!("stages/{field}"))),
        [json!("Porch"), json!(0), json!("Doorstep")]
    );
    assert!(!sandbox.path("sokoban/stages/kitchen.csv").exists());
}

#[test]
fn what_both_an_export_and_the_project_changed_is_refused_naming_both() {
    let (sandbox, exported) = exported_and_changed();
    sandbox
        .run(&["set", "stages/doorstep.grid[3][1]", "0"])
        .succeeded();
    let edited = exported
        .replacen("#     #", "#   # #", 1)
        .replace("Title: Doorstep", "Title: Step")
        .replace("Stage-Id: kitchen\n", "Stage-Id: kitchen\nAuthor: Me\n");
    sandbox.write("all.xsb", edited);
    let outcome = sandbox.run(&["import", "stages", "all.xsb"]);
    for words in [
        "`stages/doorstep.grid` was changed both in the file and in the project",
        r#"`stages/doorstep.title.en` was changed to "Step" in the file, and to "Porch" in the project"#,
        "`stages/kitchen` was changed in the file, and deleted in the project",
    ] {
        outcome.failed_with(1, words);
    }
    assert_eq!(sandbox.get("stages/doorstep.title.en"), "Porch");
}
