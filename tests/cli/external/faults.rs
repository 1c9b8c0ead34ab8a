//! Games that crash, hang, flood or answer nonsense.

use super::*;

/// Starts a child that outlives the game, and is listed with it.
const CHILD: &str =
    "import subprocess; Path(f\"started-{subprocess.Popen(['sleep', '600']).pid}\").touch()";

/// Waits until none of the game's processes runs.
#[track_caller]
fn assert_all_end(sandbox: &Sandbox) {
    let is_running = |id: &String| {
        let status = fs::read_to_string(format!("/proc/{id}/stat"));
        status.is_ok_and(|status| !status.contains(") Z "))
    };
    eventually(|| !started(sandbox).iter().any(is_running));
}

#[track_caller]
fn eventually(holds: impl Fn() -> bool) {
    for _ in 0..2000 {
        if holds() {
            return;
        }
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    panic!("something is left");
}

#[test]
fn each_fault_is_named_with_the_subject_the_seed_and_the_log_and_leaves_no_process() {
    for (python, words) in [
        ("1 / 0", "ZeroDivisionError"),
        ("os._exit(7)", "has ended with no reply (exit status: 7)"),
        (
            "import time; time.sleep(600)",
            "has not replied within 3 seconds",
        ),
        (
            "while True: print('x' * 100000)",
            "has logged more than 32 MB",
        ),
        (
            "while True: print('x' * 100000, file=sys.stderr)",
            "has logged more than 32 MB",
        ),
        (
            "while True: print('x' * 100000, end='')",
            "a line of more than 4 MB",
        ),
        (
            "reply['error'] = 'no\\n::error::way'",
            r"reports an error: no\n::error::way",
        ),
        ("reply.clear()", "a reply to `run` has `samples`"),
        ("reply['samples'] = 3", "invalid type: integer `3`"),
        (
            "reply['samples']['win_rate'] = 60",
            "`win_rate` must be a number from 0 to 1",
        ),
        (
            "reply['samples']['gain'] = 'much'",
            "`gain` must be a number",
        ),
        (
            "reply['samples']['gain'] = float('nan')",
            "has sent an invalid reply",
        ),
        (
            "reply['samples'] = {'winrate': 1}",
            "it has no `win_rate`, but `winrate`",
        ),
        (
            "reply['samples']['gain'] = random.random()",
            "has given two answers to one request",
        ),
    ] {
        let sandbox = project();
        inject(
            &sandbox,
            "coin",
            &format!("{CHILD}\nprint('last words', flush=True)\n{python}"),
        );
        if python.contains("sleep") {
            replace(
                &sandbox,
                "playbench.ron",
                "(command",
                "(timeout_seconds: 3, command",
            );
        }
        let outcome = run(&sandbox, "playtest coin --runs 4");
        outcome.failed_with(1, words);
        outcome.failed_with(1, "on levels/easy with seed ");
        outcome.failed_with(
            1,
            if python.contains("while") {
                "  xxx"
            } else {
                "  last words"
            },
        );
        assert!(outcome.errors.len() < 10_000);
        assert_all_end(&sandbox);
    }
}

#[test]
fn dice_that_are_not_in_the_state_give_no_verdict() {
    let sandbox = project();
    inject(&sandbox, "dice", "reply['state']['seed'] = random.random()");
    for line in ["prove dice", "playtest dice"] {
        run(&sandbox, line).failed_with(1, "has given two answers to one request");
    }
}

#[test]
fn a_game_that_does_not_start_or_greet_says_why() {
    for (file, old, new, words) in [
        (
            "playbench.ron",
            "python3",
            "./nothing",
            "cannot be started: `./nothing game.py coin`: No such file",
        ),
        ("playbench.ron", "game.py", "nothing.py", "can't open file"),
        (
            "game.py",
            "\"collection\": \"levels\"",
            "\"collection\": \"level\"",
            "did you mean `levels`?",
        ),
        (
            "game.py",
            "\"rate\"",
            "\"ratio\"",
            "unknown variant `ratio`, expected `rate` or `mean`",
        ),
        (
            "game.py",
            "reply[\"metrics\"]",
            "_",
            "a reply to `hello` has `metrics` or `turns`",
        ),
        ("levels.ron", "luck: 90", "luck: 900", "levels.ron:3:20"),
        (
            "playbench.ron",
            "[\"python3\", \"game.py\", \"coin\"]",
            "[]",
            "playbench.ron:7:27",
        ),
    ] {
        let sandbox = project();
        replace(&sandbox, file, old, new);
        run(&sandbox, "playtest coin").failed_with(1, words);
    }
}

#[test]
fn killing_playbench_ends_a_game_that_hangs_and_removes_its_content() {
    let sandbox = project();
    inject(
        &sandbox,
        "coin",
        &format!("{CHILD}\nimport time; time.sleep(600)"),
    );
    let mut command = sandbox.command(&["playtest", "coin", "--jobs", "1"]);
    let temporary = tempfile::tempdir().unwrap();
    let mut playbench = command.env("TMPDIR", temporary.path()).spawn().unwrap();
    while started(&sandbox).len() < 2 {
        assert!(playbench.try_wait().unwrap().is_none());
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    playbench.kill().unwrap();
    playbench.wait().unwrap();
    assert_all_end(&sandbox);
    eventually(|| fs::read_dir(temporary.path()).unwrap().next().is_none());
}

#[test]
fn a_game_that_keeps_its_first_content_is_reported() {
    let (sandbox, old) = (project(), project());
    replace(
        &sandbox,
        "game.py",
        "levels = {",
        "levels = locals().get(\"levels\") or {",
    );
    replace(&sandbox, "levels.ron", "luck: 90", "luck: 10");
    let against = old.path("").display().to_string();
    let outcome = sandbox.run(&[
        "playtest",
        "coin",
        "--runs",
        "10",
        "--jobs",
        "1",
        "--against",
        &against,
    ]);
    outcome.failed_with(1, "It must load the content anew at each `hello`");
}

#[test]
fn harmless_habits_change_no_result() {
    let verdicts = |sandbox: &Sandbox| {
        [
            "prove boxes --jobs 1",
            "playtest coin --runs 20",
            "playtest boxes --runs 3 --jobs 1",
        ]
        .map(|line| run(sandbox, line).output)
    };
    let sandbox = project();
    let expected = verdicts(&sandbox);
    assert!(expected.iter().all(|output| output.contains("fair")));
    inject(
        &sandbox,
        "coin",
        "reply['error'] = False; reply['samples']['ms'] = random.random()",
    );
    // It remembers the level of the last `start`, and is started by a launcher that ends.
    replace(
        &sandbox,
        "game.py",
        "level = levels[state[\"id\"]]",
        "level = levels[name] if name else level",
    );
    sandbox.write("launch", "python3 game.py boxes &");
    replace(
        &sandbox,
        "playbench.ron",
        r#"command: ["python3", "game.py", "boxes"]"#,
        r#"transport: Tcp, command: ["sh", "launch"]"#,
    );
    assert_eq!(verdicts(&sandbox), expected);
}
