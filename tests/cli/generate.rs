use crate::levels::lines;
use crate::sandbox::*;

fn generate(sandbox: &Sandbox, flags: &str) -> Outcome {
    let line = format!("generate stages {flags}");
    sandbox.run(&Vec::from_iter(line.split(' ')))
}

#[test]
fn stages_are_written_to_a_file_with_no_project_and_replace_nothing_else() {
    let sandbox = Sandbox::empty();
    let flags = "--count 3 --boxes 2 --size 7x6 --pushes 6..9 --out new.xsb";
    let output = generate(&sandbox, flags).succeeded().output;
    assert!(
        output.starts_with("Stage 1: pushes ") && output.ends_with("Wrote 3 stages to new.xsb\n")
    );
    let solved = lines(&sandbox.run(&["solve", "new.xsb", "--optimal", "--format", "json"]));
    assert_eq!(solved.len(), 3);
    for level in solved {
        assert!((6..=9).contains(&level["pushes"].as_u64().unwrap()));
    }
    let first = sandbox.read("new.xsb");
    generate(&sandbox, flags).succeeded();
    generate(&sandbox, &format!("{flags} --seed 2")).failed_with(1, "holds something else");
    assert_eq!(sandbox.read("new.xsb"), first);
    generate(&sandbox, &format!("{flags} --seed 2 --force")).succeeded();
    assert_ne!(sandbox.read("new.xsb"), first);
}

#[test]
fn stages_become_drafts_that_pass_check_and_repeat_no_other() {
    let sandbox = Sandbox::sample();
    for first in ["stages/stage_001: ", "stages/stage_003: "] {
        let outcome = generate(&sandbox, "--count 2 --boxes 2 --size 7x7").succeeded();
        assert!(outcome.output.starts_with(first) && outcome.output.contains("\nAdded 2 drafts."));
    }
    assert_eq!(sandbox.get("stages/stage_004.draft"), true);
    let findings = sandbox.run(&["check"]).succeeded().output;
    assert!(!findings.contains("stage_0"), "{findings}");
}

#[test]
fn a_request_that_is_not_met_names_the_nearest_and_writes_nothing() {
    let sandbox = Sandbox::empty();
    for (flags, status, words) in [
        (
            "--count 1 --boxes 1 --size 7x3 --pushes 50..60",
            1,
            "The nearest has pushes 3",
        ),
        (
            "--count 2 --boxes 1 --size 5x3 --pushes 1",
            1,
            "only 1 of 2 stages",
        ),
        ("--count 1 --boxes 9 --size 4x4", 1, "make it larger"),
        ("--count 0", 2, "from 1 to 10000"),
        ("--count 1 --boxes 11", 2, "from 1 to 10"),
        ("--count 1 --size 9", 2, "as in 9x9"),
        ("--count 1 --size 2x900", 2, "each from 3 to 24"),
        ("--count 1 --pushes 40..20", 2, "the lower first"),
    ] {
        generate(&sandbox, &format!("{flags} --out new.xsb")).failed_with(status, words);
    }
    generate(&sandbox, "--count 1 --out new.csv").failed_with(2, "Name an .xsb file");
    assert!(!sandbox.path("new.xsb").exists());
    generate(&sandbox, "--count 1").failed_with(2, "there is no playbench.ron");
    sandbox.write("playbench.ron", "(format: 1, name: \"Empty\")");
    generate(&sandbox, "--count 1").failed_with(1, "no `sokoban` in its `games`");
}
