//! Starts a game's command, and ends it with all that it has started.

use std::io;
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

/// A running command. Dropping it kills it, and its descendants.
pub(super) struct Process {
    pub(super) child: Child,
    /// The leader of its process group. It kills the group when its input closes, as that does however Playbench ends.
    #[cfg(unix)]
    leader: Child,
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
        use std::os::unix::process::CommandExt;

        let mut leader = Command::new("/bin/sh")
            .args(["-c", "read line; kill -KILL 0"])
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()?;
        match command.process_group(leader.id().cast_signed()).spawn() {
            Ok(child) => Ok(Self { child, leader }),
            Err(error) => leader.wait().and(Err(error)),
        }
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
        let _ = self.leader.wait();
        #[cfg(not(unix))]
        let _ = Command::new("taskkill")
            .args(["/T", "/F", "/PID", &self.child.id().to_string()])
            .output();
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
