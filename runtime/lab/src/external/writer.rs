//! Writes to a game's input, and never blocks, whether or not the game reads.

use std::io::{self, Write};
use std::net::{Shutdown, TcpStream};
#[cfg(unix)]
use std::os::fd::{AsFd, OwnedFd};
use std::process::ChildStdin;
use std::sync::mpsc::{self, Sender};
use std::thread;

/// Dropping it closes the game's input.
pub(super) struct Writer {
    to_thread: Sender<String>,
    /// The same input. Waking the thread is a third of what a short request costs.
    #[cfg(unix)]
    direct: OwnedFd,
}

impl Writer {
    pub(super) fn of_pipe(pipe: ChildStdin) -> io::Result<Self> {
        Ok(Self {
            #[cfg(unix)]
            direct: pipe.as_fd().try_clone_to_owned()?,
            to_thread: start_thread(pipe, drop)?,
        })
    }

    pub(super) fn of_socket(socket: &TcpStream) -> io::Result<Self> {
        let close = |socket: TcpStream| _ = socket.shutdown(Shutdown::Write);
        Ok(Self {
            #[cfg(unix)]
            direct: socket.as_fd().try_clone_to_owned()?,
            to_thread: start_thread(socket.try_clone()?, close)?,
        })
    }

    /// All that was written before must have been read. A failure is not told, since the game then gives no reply either.
    pub(super) fn write(&self, text: String) {
        #[cfg(unix)]
        if self.write_at_once(text.as_bytes()) {
            return;
        }
        let _ = self.to_thread.send(text);
    }

    /// Returns whether the bytes are written.
    #[cfg(unix)]
    fn write_at_once(&self, bytes: &[u8]) -> bool {
        use rustix::event::{PollFd, PollFlags, Timespec, poll};

        /// POSIX's least `PIPE_BUF`: what is ready for writing takes this much whole.
        const MAX_BYTES: usize = 512;
        let mut ready = [PollFd::new(&self.direct, PollFlags::OUT)];
        bytes.len() <= MAX_BYTES
            && poll(&mut ready, Some(&Timespec::default())).is_ok()
            && ready[0].revents() == PollFlags::OUT
            && rustix::io::write(&self.direct, bytes).is_ok()
    }
}

fn start_thread<W: Write + Send + 'static>(
    mut input: W,
    close: fn(W),
) -> io::Result<Sender<String>> {
    let (sender, texts) = mpsc::channel::<String>();
    thread::Builder::new().spawn(move || {
        while let Ok(text) = texts.recv()
            && input.write_all(text.as_bytes()).is_ok()
        {}
        close(input);
    })?;
    Ok(sender)
}
