//! Tests on public level sets, in the folder that `PLAYBENCH_CORPUS` names.

use crate::levels::lines;
use crate::sandbox::*;

fn corpus(name: &str) -> String {
    format!(
        "{}/{name}",
        std::env::var("PLAYBENCH_CORPUS").expect("PLAYBENCH_CORPUS names the folder of level sets")
    )
}

/// A project that holds only what was imported from `file`.
fn imported(file: &str, count: usize) -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox
        .run(&["new", ".", "--empty", "--games", "sokoban"])
        .succeeded();
    let output = sandbox
        .run(&["import", "stages", &corpus(file)])
        .succeeded()
        .output;
    assert_eq!(output.matches(" added\n").count(), count);
    assert!(
        output.ends_with(&format!(
            "Imported {count} stages: {count} new, 0 changed\n"
        )),
        "{output}"
    );
    sandbox
}

#[test]
#[ignore = "needs PLAYBENCH_CORPUS"]
fn each_public_file_imports_and_both_forms_of_microban_give_the_same_stages() {
    for (file, count) in [
        ("sasquatch1.xsb", 50),
        ("sokevo-dash.sok", 107),
        ("boxoban-hard-200.txt", 200),
    ] {
        imported(file, count);
    }
    let forms = ["microban1.xsb", "microban1.slc"].map(|file| imported(file, 155));
    for number in 1..=155 {
        let [xsb, slc] = forms
            .each_ref()
            .map(|sandbox| sandbox.read(&format!("sokoban/stages/microban1_{number:03}.csv")));
        assert_eq!(xsb, slc, "{number}");
    }
}

#[test]
#[ignore = "needs PLAYBENCH_CORPUS"]
fn solve_and_check_prove_every_unsolvable_level() {
    let sandbox = imported("unsolvable.xsb", 40);
    let solved = lines(&sandbox.run(&["solve", &corpus("unsolvable.xsb"), "--format", "json"]));
    assert!(
        solved.len() == 40
            && (1..)
                .zip(&solved)
                .all(|(number, line)| line["level"] == number && line["verdict"] == "unsolvable")
    );
    let findings = sandbox.run(&["check", "--format", "json"]).json()["findings"].take();
    assert_eq!(
        findings
            .as_array()
            .unwrap()
            .iter()
            .filter(|finding| finding["code"] == "unsolvable")
            .count(),
        40
    );
}
