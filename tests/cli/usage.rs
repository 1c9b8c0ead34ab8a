use crate::sandbox::*;

#[test]
fn the_project_is_the_named_one_or_the_nearest_or_the_one_in_content() {
    let sandbox = Sandbox::empty();
    sandbox.run(&["check"]).failed_with(2, "no playbench.ron");
    sandbox
        .run(&["check", "-C", "nowhere"])
        .failed_with(2, "there is no project in `nowhere`");
    copy_folder(&source("tests/fixtures/garden"), &sandbox.path("content"));
    for (folder, arguments) in [
        ("", &["check"][..]),
        ("content/plants", &["check"]),
        ("", &["-C", "content", "check"]),
        ("content/art", &["check", "-C", ".."]),
    ] {
        let outcome =
            Outcome::of(sandbox.command(arguments).current_dir(sandbox.path(folder))).succeeded();
        assert!(
            outcome.output.starts_with("Checked 3 records"),
            "{outcome:?}"
        );
    }
}

#[test]
fn bad_usage_exits_with_two() {
    let sandbox = Sandbox::sample();
    sandbox.run(&["chekc"]).failed_with(2, "check");
    sandbox
        .run(&["check", "--format", "xml"])
        .failed_with(2, "sarif");
    sandbox.run(&["play", "--headless"]).failed_with(2, "GAME");
    sandbox
        .run(&["get", "desk"])
        .failed_with(2, "is not an address");
    for flag in ["--level", "--jobs"] {
        sandbox
            .run(&["solve", "levels.xsb", flag, "0"])
            .failed_with(2, "a whole number, from 1 up");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_display_a_window_command_names_those_that_need_none() {
    let sandbox = Sandbox::sample();
    for arguments in [&[][..], &["edit"], &["play"], &["play", "sokoban"]] {
        let outcome = Outcome::of(
            sandbox
                .command(arguments)
                .env_remove("DISPLAY")
                .env_remove("WAYLAND_DISPLAY")
                .env_remove("WAYLAND_SOCKET"),
        );
        outcome.failed_with(2, "These need none: check");
    }
}

#[test]
fn completions_need_no_project() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(
            Sandbox::empty()
                .run(&["completions", shell])
                .succeeded()
                .output
                .contains("deny-warnings")
        );
    }
}
