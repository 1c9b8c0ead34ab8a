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
