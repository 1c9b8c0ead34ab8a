//! Where the workflow is written, and what its shell steps do.

use crate::sandbox::*;

pub(crate) const WORKFLOW: &str = ".github/workflows/playbench.yml";

/// The script of the step whose name starts with `name`.
fn script_of(workflow: &str, name: &str) -> String {
    let step = workflow
        .split("\n      - name: ")
        .find(|step| step.starts_with(name))
        .unwrap();
    let lines = step
        .split_once("run: ")
        .unwrap()
        .1
        .trim_start_matches("|\n")
        .lines();
    Vec::from_iter(lines.take_while(|line| !line.is_empty())).join("\n")
}

/// Runs a step as GitHub does, with its temporary files in `runner`, which also has the first programs on the path.
fn run_step(
    repository: &Sandbox,
    runner: &Sandbox,
    name: &str,
    variables: &[(&str, &str)],
) -> Outcome {
    let workflow = repository.read(WORKFLOW);
    let folder = workflow
        .lines()
        .find_map(|line| line.trim().strip_prefix("working-directory: "));
    let own = std::path::Path::new(env!("CARGO_BIN_EXE_playbench"))
        .parent()
        .unwrap();
    let path = format!(
        "{}:{}:{}",
        runner.path("mocks").display(),
        own.display(),
        std::env::var("PATH").unwrap()
    );
    let mut bash = repository.program("bash");
    bash.args([
        "--noprofile",
        "--norc",
        "-eo",
        "pipefail",
        "-c",
        &script_of(&workflow, name),
    ])
    .current_dir(repository.path(&serde_json::from_str::<String>(folder.unwrap()).unwrap()))
    .env("PATH", path)
    .env("RUNNER_TEMP", runner.path(""))
    .env("GITHUB_STEP_SUMMARY", runner.path("summary"))
    .env("GITHUB_PATH", runner.path("path"));
    Outcome::of(bash.envs(variables.iter().copied()))
}

#[test]
fn each_project_of_a_repository_gets_a_workflow_at_its_root_and_none_is_replaced_unasked() {
    let sandbox = Sandbox::empty();
    sandbox.git("init");
    sandbox.write(".gitignore", "scratch\n");
    sandbox
        .run(&["new", "games/${{ cat }}", "--empty"])
        .succeeded();
    sandbox.write("assets/mobs.ron", "[(id: \"rat\", hp: 5)]");
    sandbox.run(&["init", "assets"]).succeeded();
    sandbox.run(&["new", "scratch", "--empty"]).succeeded();
    let second = ".github/workflows/playbench-2.yml";
    for (file, folder) in [
        (WORKFLOW, "games/${{ '${{' }} cat }}"),
        (second, "assets"),
        (&format!("scratch/{WORKFLOW}"), "."),
    ] {
        assert!(
            sandbox
                .read(file)
                .contains(&format!("working-directory: \"{folder}\"")),
            "{file}"
        );
    }
    let pin = [
        "-C",
        "assets",
        "setup-ci",
        "--source",
        "https://example.com/playbench",
        "--rev",
        "v9.9.9",
    ];
    sandbox
        .run(&pin)
        .failed_with(1, "playbench-2.yml` is there already");
    sandbox.run(&[&pin[..], &["--force"]].concat()).succeeded();
    assert!(
        sandbox.read(second).contains(
            "PLAYBENCH_GIT: \"https://example.com/playbench\"\n  PLAYBENCH_REV: \"v9.9.9\""
        )
    );
}

#[test]
#[cfg(target_os = "linux")]
fn the_steps_check_compare_and_playtest_the_games_of_a_project_in_a_subfolder() {
    let (repository, runner) = (Sandbox::empty(), Sandbox::empty());
    repository.write("README", "");
    repository.commit();
    repository
        .run(&["new", "my game", "--games", "sokoban"])
        .succeeded();
    repository.commit();
    let set = |address, value| {
        repository
            .run(&["-C", "my game", "set", address, value])
            .succeeded()
    };
    set("furniture/desk.price", "21");
    // The bases: the last commit, one that has no project, and that of a new branch.
    for (base, said) in [
        ("HEAD", "| `20` | `21` |"),
        ("HEAD~1", "**added**"),
        (&"0".repeat(40), ""),
    ] {
        runner.write("summary", "");
        for step in [
            "Say what changed",
            "Check the content",
            "Playtest each game",
        ] {
            run_step(&repository, &runner, step, &[("BASE", base)]).succeeded();
        }
        let summary = runner.read("summary");
        assert!(
            summary.contains(said) && summary.matches("## Playtest of").count() == 1,
            "{summary}"
        );
        assert_eq!(summary.contains("**Against"), base == "HEAD");
    }
    set("stages/doorstep.grid[2][4]", "0");
    let check = run_step(&repository, &runner, "Check the content", &[]);
    assert!(
        check.status == Some(1)
            && check
                .output
                .starts_with("::error file=my game/sokoban/stages/doorstep.csv,"),
        "{check:?}"
    );
    assert_eq!(
        run_step(&repository, &runner, "Playtest each game", &[]).status,
        Some(1)
    );

    repository.write("my game/playbench.ron", "(format: 1)");
    runner.write("summary", "");
    run_step(&repository, &runner, "Playtest each game", &[]).succeeded();
    assert_eq!(runner.read("summary"), "");
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs curl"]
fn with_tools_a_release_is_installed_if_there_is_one_and_else_the_source_is_built() {
    let (repository, runner) = (Sandbox::empty(), Sandbox::empty());
    repository.run(&["new", ".", "--empty"]).succeeded();
    let (release, name) = (
        "host/releases/download/v1.2.3",
        "playbench-1.2.3-linux-x86_64",
    );
    runner.write(
        &format!("{release}/{name}/playbench"),
        "#!/bin/sh\necho released\n",
    );
    runner.write("mocks/cargo", "#!/bin/sh\necho cargo \"$@\"\n");
    let pack = format!(
        "chmod +x mocks/cargo && cd {release} && chmod +x {name}/playbench && tar czf {name}.tar.gz {name} && sha256sum *.gz > SHA256SUMS"
    );
    Outcome::of(runner.program("sh").args(["-c", &pack])).succeeded();
    let url = format!("file://{}", runner.path("host").display());
    let install = |url: &str, revision| {
        std::fs::remove_dir_all(runner.path("playbench")).unwrap_or_default();
        run_step(
            &repository,
            &runner,
            "Install Playbench",
            &[("PLAYBENCH_GIT", url), ("PLAYBENCH_REV", revision)],
        )
    };
    assert!(
        install(&url, "v1.2.3")
            .succeeded()
            .output
            .ends_with("released\n")
    );
    run_step(&repository, &runner, "Put Playbench on the path", &[]).succeeded();
    assert!(
        std::path::Path::new(runner.read("path").trim())
            .join("playbench")
            .exists()
    );
    assert!(
        install(&url, "abc123")
            .succeeded()
            .output
            .ends_with(&format!("--git {url} --rev abc123\n"))
    );
    install("", "v1.2.3").failed_with(1, "set it at the top of this workflow");
    runner.write(&format!("{release}/{name}.tar.gz"), "other bytes");
    assert!(
        install(&url, "v1.2.3").status == Some(1)
            && !runner.path("playbench/bin/playbench").exists()
    );
}

#[test]
#[ignore = "needs actionlint"]
fn with_tools_every_workflow_passes_actionlint() {
    let sandbox = Sandbox::empty();
    sandbox.git("init");
    sandbox
        .run(&["new", "games/a \"cat\": ${{ x }}", "--empty"])
        .succeeded();
    copy_folder(
        &source(".github/workflows"),
        &sandbox.path(".github/workflows"),
    );
    Outcome::of(&mut sandbox.program("actionlint")).succeeded();
}
