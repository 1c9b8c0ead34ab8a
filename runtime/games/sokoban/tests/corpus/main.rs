//! The solver and the formats on public levels, which are no part of the project.
//!
//! `PLAYBENCH_CORPUS=FOLDER cargo test -p playbench-sokoban --test corpus -- --ignored`

mod files;

use files::{fewest_pushes, levels};
use playbench_sokoban::formats::{Entry, read, write_xsb};
use playbench_sokoban::rules::Level;
use playbench_sokoban::solver::{Budget, Mode, Solvability, solve};

fn verdict(entry: &Entry, mode: Mode, states: u64) -> Solvability {
    let budget = Budget {
        states,
        ..Budget::default()
    };
    solve(Level(&entry.grid), mode, budget, &|| false).verdict
}

/// How many levels of a solvable set are solved, and how many proved optimal, with none wrong.
fn solved_and_proved(file: &str, key: &[Option<u32>], mode: Mode, states: u64) -> [usize; 2] {
    let (mut solved, mut proved) = (0, 0);
    for (index, entry) in levels(file).iter().enumerate() {
        let place = format!("{file}, level {}", index + 1);
        match verdict(entry, mode, states) {
            Solvability::Solved(solution) => {
                if let Some(&Some(fewest)) = key.get(index) {
                    assert!(solution.pushes >= fewest, "{place}");
                    assert!(solution.pushes == fewest || !solution.is_optimal, "{place}");
                }
                solved += 1;
                proved += usize::from(solution.is_optimal);
            }
            Solvability::Unsolvable => panic!("{place} is called unsolvable"),
            Solvability::Undecided => {}
        }
    }
    [solved, proved]
}

#[test]
#[ignore = "needs PLAYBENCH_CORPUS"]
fn every_file_gives_its_levels_and_survives_export() {
    for (file, count, last_title) in [
        ("microban1.xsb", 155, "155"),
        ("microban1.slc", 155, "155"),
        ("sasquatch1.xsb", 50, "50"),
        ("sokevo-dash.sok", 107, "Level 107"),
        ("boxoban-hard-200.txt", 200, "199"),
        ("unsolvable.xsb", 40, "40"),
    ] {
        let entries = levels(file);
        assert_eq!(entries.len(), count, "{file}");
        assert_eq!(
            entries[count - 1].title.as_deref(),
            Some(last_title),
            "{file}"
        );
        let exported = write_xsb(&entries);
        assert!(!exported.contains("Outside:"), "{file}");
        for (again, entry) in read(&exported).unwrap().into_iter().zip(entries) {
            let line = entry.line;
            assert_eq!(
                Entry {
                    line,
                    ..again.unwrap()
                },
                entry,
                "{file}"
            );
        }
    }
}

#[test]
#[ignore = "needs PLAYBENCH_CORPUS"]
fn slc_and_xsb_give_the_same_boards() {
    let grids = |file| levels(file).into_iter().map(|entry| entry.grid);
    assert!(grids("microban1.slc").eq(grids("microban1.xsb")));
}

#[test]
#[ignore = "needs PLAYBENCH_CORPUS"]
fn the_unsolvable_levels_are_proved_so() {
    for entry in levels("unsolvable.xsb") {
        for mode in [Mode::Quick, Mode::FewestPushes] {
            assert_eq!(
                verdict(&entry, mode, 1_000_000),
                Solvability::Unsolvable,
                "{}",
                entry.line
            );
        }
    }
}

#[test]
#[ignore = "needs PLAYBENCH_CORPUS"]
fn optimal_counts_equal_the_keys() {
    let key = fewest_pushes("boxoban-hard-200.pushes.csv");
    let counts = solved_and_proved("boxoban-hard-200.txt", &key, Mode::FewestPushes, 1_000_000);
    assert_eq!(counts, [200, 200]);
    let key = fewest_pushes("microban1.pushes.csv");
    let [solved, proved] = solved_and_proved("microban1.xsb", &key, Mode::FewestPushes, 2_000_000);
    assert!(solved > proved && proved >= 145, "{solved}, {proved}");
}

#[test]
#[ignore = "needs PLAYBENCH_CORPUS"]
fn quick_mode_solves_the_easy_sets_and_calls_no_hard_level_unsolvable() {
    let key = fewest_pushes("microban1.pushes.csv");
    assert_eq!(
        solved_and_proved("microban1.xsb", &key, Mode::Quick, 10_000_000)[0],
        155
    );
    assert_eq!(
        solved_and_proved("sokevo-dash.sok", &[], Mode::Quick, 10_000_000)[0],
        107
    );
    assert!(solved_and_proved("sasquatch1.xsb", &[], Mode::Quick, 200_000)[0] >= 10);
}
