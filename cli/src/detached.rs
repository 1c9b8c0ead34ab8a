//! Opens the editor on Windows with no console beside it.
//!
//! The program is a console program, so that a terminal waits for its commands. With no arguments, as after a double click,
//! it starts the editor as another process and ends, which closes the console that Windows has opened for it.

use std::env;
use std::os::windows::process::CommandExt;
use std::process::{Command, Stdio};

use crate::Failure;

const CREATE_NO_WINDOW: u32 = 0x0800_0000;
/// It is set for that other process.
const VARIABLE: &str = "PLAYBENCH_DETACHED";

/// Returns whether the editor has been started.
pub(crate) fn start_editor() -> bool {
    let start = |program| {
        Command::new(program)
            .arg("edit")
            .env(VARIABLE, "1")
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .creation_flags(CREATE_NO_WINDOW)
            .spawn()
    };
    env::args_os().len() == 1 && env::current_exe().and_then(start).is_ok()
}

/// Shows why the editor does not open, if it has no console to say that in.
pub(crate) fn show_failure(failure: &Failure) {
    if env::var_os(VARIABLE).is_some() && env::args_os().skip(1).eq(["edit"]) {
        playbench_editor::show_error(&failure.to_string());
    }
}
