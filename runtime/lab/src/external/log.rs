//! The lines of a game that are no replies.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use super::error::{MAX_LINE_BYTES, MAX_LOG_BYTES, shown};

const MAX_KEPT_LINES: usize = 20;

/// The last lines that a game has logged.
#[derive(Default)]
pub(super) struct Log {
    lines: Mutex<VecDeque<String>>,
    bytes_since_reply: AtomicUsize,
}

impl Log {
    pub(super) fn add(&self, line: &str) {
        (self.bytes_since_reply).fetch_add(line.len() + 1, Ordering::Relaxed);
        if !line.trim().is_empty() {
            let mut lines = self.lines.lock().unwrap_or_else(PoisonError::into_inner);
            if lines.len() == MAX_KEPT_LINES {
                lines.pop_front();
            }
            lines.push_back(shown(line));
        }
    }

    /// Adds the lines of `stream` until it ends.
    pub(super) fn follow(&self, stream: impl Read) {
        let mut stream = BufReader::new(stream);
        while let Some(line) = read_line(&mut stream) {
            self.add(&line);
        }
    }

    pub(super) fn note_reply(&self) {
        self.bytes_since_reply.store(0, Ordering::Relaxed);
    }

    pub(super) fn is_flooded(&self) -> bool {
        self.bytes_since_reply.load(Ordering::Relaxed) > MAX_LOG_BYTES
    }

    pub(super) fn last_lines(&self) -> Vec<String> {
        let lines = self.lines.lock().unwrap_or_else(PoisonError::into_inner);
        lines.iter().cloned().collect()
    }
}

/// The next line, without its ending and any byte-order mark. One that is over the limit is cut off just past it.
pub(super) fn read_line(stream: &mut impl BufRead) -> Option<String> {
    let mut bytes = Vec::new();
    let mut limited = stream.take(MAX_LINE_BYTES as u64 + "\r\n".len() as u64);
    limited
        .read_until(b'\n', &mut bytes)
        .ok()
        .filter(|count| *count > 0)?;
    let line = bytes
        .strip_suffix(b"\n")
        .map(|own| own.strip_suffix(b"\r").unwrap_or(own));
    let line = line.unwrap_or(&bytes);
    let line = playbench_core::text::without_byte_order_mark(line);
    Some(String::from_utf8_lossy(line).into_owned())
}
