//! Reads messages. The reader of `lsp-server` gives up at a malformed one, and believes any length.

use std::io::{BufRead, Read};

use lsp_server::Message;
use playbench_core::limits::MAX_FILE_BYTES;

const LENGTH_HEADER: &str = "content-length:";
/// Room for the largest file, with its escapes.
const MAX_MESSAGE_BYTES: u64 = 2 * MAX_FILE_BYTES;

/// The next message, or why it is none. There is nothing at the end of the input.
pub(crate) fn read(input: &mut impl BufRead) -> Option<Result<Message, String>> {
    let mut length = None;
    let length = loop {
        let mut line = Vec::new();
        (input
            .take(MAX_MESSAGE_BYTES)
            .read_until(b'\n', &mut line)
            .ok())
        .filter(|count| *count > 0)?;
        // A body that had no length runs on into the next header.
        let line = String::from_utf8_lossy(&line).to_ascii_lowercase();
        match (line.rsplit_once(LENGTH_HEADER), length) {
            (Some((_, digits)), _) => match digits.trim().parse::<u64>() {
                Ok(bytes) if bytes <= MAX_MESSAGE_BYTES => length = Some(bytes),
                _ => {
                    return Some(Err(format!(
                        "its length is no number up to {MAX_MESSAGE_BYTES}"
                    )));
                }
            },
            (None, Some(length)) if line.trim().is_empty() => break length,
            _ => {}
        }
    };
    let mut body = Vec::new();
    input.take(length).read_to_end(&mut body).ok()?;
    Some(serde_json::from_slice(&body).map_err(|error| error.to_string()))
}
