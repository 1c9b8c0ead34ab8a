use crate::sandbox::*;

#[test]
fn a_new_project_is_the_sample_with_a_workflow() {
    let (sandbox, sample) = (Sandbox::empty(), Sandbox::sample());
    sandbox.run(&["new", "deep/game"]).succeeded();
    assert_eq!(
        sandbox
            .run(&["-C", "deep/game", "check", "--deny-warnings"])
            .succeeded()
            .output,
        sample.run(&["check"]).output
    );
    assert_eq!(
        sandbox.read("deep/game/sokoban/furniture.ron"),
        sample.read(FURNITURE)
    );
    let workflow = sandbox.read("deep/game/.github/workflows/playbench.yml");
    assert!(
        [
            "--no-default-features",
            "actions/cache",
            "playbench check",
            env!("CARGO_PKG_VERSION")
        ]
        .iter()
        .all(|part| workflow.contains(part))
    );
}

#[test]
fn an_empty_project_has_only_the_games_that_were_named() {
    let sandbox = Sandbox::empty();
    sandbox.run(&["new", "bare", "--empty"]).succeeded();
    assert_eq!(
        sandbox
            .run(&["-C", "bare", "check", "--deny-warnings", "--format", "json"])
            .succeeded()
            .json()["records"],
        0
    );
    sandbox
        .run(&["new", "cat", "--empty", "--games", "sokoban"])
        .succeeded();
    sandbox.write(
        "cat/sokoban/stages/one.csv",
        "0,0,0,0,0\n0,5,3,2,0\n0,0,0,0,0\n",
    );
    assert_eq!(
        sandbox
            .run(&["-C", "cat", "check", "--format", "json"])
            .succeeded()
            .json()["records"],
        1
    );
}

#[test]
fn nothing_is_written_where_something_is() {
    let sandbox = Sandbox::empty();
    sandbox.write("used/notes.txt", "mine");
    sandbox.run(&["new", "used"]).failed_with(1, "is not empty");
    sandbox
        .run(&["new", "used/notes.txt"])
        .failed_with(1, "cannot be written");
    sandbox
        .run(&["new", "other", "--games", "chess"])
        .failed_with(2, "sokoban");
    assert_eq!(
        (
            sandbox.path("used").read_dir().unwrap().count(),
            sandbox.path("other").exists()
        ),
        (1, false)
    );
}
