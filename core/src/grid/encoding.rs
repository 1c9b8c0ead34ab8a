//! Turns a spreadsheet's bytes into text, and text back into the same kind of bytes.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::contents::Contents;
use std::sync::Arc;

/// How many bytes are enough to tell an encoding.
const SAMPLE_BYTES: usize = 64 * 1024;

/// How a file's text is stored. A byte-order mark stays in the text, so it needs no keeping here.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Encoding(&'static encoding_rs::Encoding);

/// The text of a file in whatever encoding it has.
pub fn decode(contents: &Contents) -> Arc<String> {
    Encoding::decode(contents).0
}

impl Encoding {
    /// The text of a file, and an encoding that turns that text into the same bytes again.
    pub(crate) fn decode(contents: &Contents) -> (Arc<String>, Self) {
        let bytes = contents.bytes();
        // With no mark, UTF-16 shows in the zero that goes with each line break or digit.
        let wide = bytes
            .chunks_exact(2)
            .take(SAMPLE_BYTES)
            .find(|pair| matches!(pair, [b'\n' | b'0'..=b'9', 0] | [0, b'\n' | b'0'..=b'9']));
        let guess = match (encoding_rs::Encoding::for_bom(bytes), wide) {
            (Some((marked, _)), _) => marked,
            (None, Some([_, 0])) => UTF_16LE,
            (None, Some(_)) => UTF_16BE,
            (None, _) if contents.text().is_some() => UTF_8,
            (None, _) => {
                let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
                detector.feed(
                    &bytes[..bytes.len().min(SAMPLE_BYTES)],
                    bytes.len() <= SAMPLE_BYTES,
                );
                detector.guess(None, Utf8Detection::Deny)
            }
        };
        if let Some(text) = contents.text().filter(|_| guess == UTF_8) {
            return (text.clone(), Self(UTF_8));
        }
        let decoded = |encoding: &'static encoding_rs::Encoding| {
            (
                Arc::new(encoding.decode_without_bom_handling(bytes).0.into_owned()),
                Self(encoding),
            )
        };
        let (text, encoding) = decoded(guess);
        // Windows-1252 gives every byte a character, so nothing is lost under it.
        if encoding
            .encode(&text)
            .is_some_and(|again| again.bytes() == bytes)
        {
            (text, encoding)
        } else {
            decoded(WINDOWS_1252)
        }
    }

    /// The bytes of `text`, unless it has a character that the encoding lacks.
    pub(crate) fn encode(self, text: &str) -> Option<Contents> {
        let bytes: Vec<u8> = if self.0 == UTF_16LE {
            text.encode_utf16().flat_map(u16::to_le_bytes).collect()
        } else if self.0 == UTF_16BE {
            text.encode_utf16().flat_map(u16::to_be_bytes).collect()
        } else {
            let (bytes, _, is_lossy) = self.0.encode(text);
            (!is_lossy).then(|| bytes.into_owned())?
        };
        Some(bytes.into())
    }

    pub(crate) fn name(self) -> &'static str {
        self.0.name()
    }
}
