//! Starts a game's command, and ends it with all that it has started.

use std::io;
#[cfg(unix)]
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

/// A running command. Dropping it kills it, and its descendants.
pub(super) struct Process {
    pub(super) child: Child,
    /// The leader of its process group, which kills that.
    #[cfg(unix)]
    leader: Watchdog,
}

/// A shell that cleans up when its input closes: when this is dropped, or however Playbench ends.
#[cfg(unix)]
pub(super) struct Watchdog(Child);

#[cfg(unix)]
impl Watchdog {
    /// `script` gets `path` as `$1`. The shell has a process group of its own, so Ctrl+C does not reach it.
    pub(super) fn start(script: &str, path: Option<&Path>) -> io::Result<Self> {
        let mut shell = Command::new("/bin/sh");
        shell
            .args(["-c", &format!("read line; {script}"), "sh"])
            .args(path);
        shell
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        shell.process_group(0).spawn().map(Self)
    }

    fn finish(&mut self) {
        let _ = self.0.wait();
    }
}

#[cfg(unix)]
impl Drop for Watchdog {
    fn drop(&mut self) {
        self.finish();
    }
}

/// The command for a program and its arguments, with its three streams piped.
pub(super) fn command(words: &[String], folder: &Path) -> io::Result<Command> {
    let folder = std::path::absolute(folder)?;
    let (program, arguments) = words.split_first().ok_or(io::ErrorKind::NotFound)?;
    // Systems differ in which folder a relative path of a program starts from.
    let mut command = if program.contains(std::path::is_separator) {
        Command::new(folder.join(program))
    } else {
        Command::new(program)
    };
    command.args(arguments).current_dir(folder);
    command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    Ok(command)
}

impl Process {
    #[cfg(unix)]
    pub(super) fn start(mut command: Command) -> io::Result<Self> {
        let leader = Watchdog::start("kill -KILL 0", None)?;
        let child = command.process_group(leader.0.id().cast_signed()).spawn()?;
        Ok(Self { child, leader })
    }

    #[cfg(not(unix))]
    pub(super) fn start(mut command: Command) -> io::Result<Self> {
        command.spawn().map(|child| Self { child })
    }

    /// How it has ended, if it does so within `patience`.
    pub(super) fn status_within(&mut self, patience: Duration) -> Option<ExitStatus> {
        let start = Instant::now();
        loop {
            let status = self.child.try_wait().ok()?;
            if status.is_some() || start.elapsed() >= patience {
                return status;
            }
            sleep(Duration::from_millis(1));
        }
    }
}

impl Drop for Process {
    /// Each step fails only if what it ends has ended already.
    fn drop(&mut self) {
        #[cfg(unix)]
        self.leader.finish();
        #[cfg(not(unix))]
        let _ = Command::new("taskkill")
            .args(["/T", "/F", "/PID", &self.child.id().to_string()])
            .output();
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
