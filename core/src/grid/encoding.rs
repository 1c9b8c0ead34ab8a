//! Turns a spreadsheet's bytes into text, and text back into the same kind of bytes.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{EUC_KR, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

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

/// The encoding of bytes that are no Unicode. A few letters are too little for the detector, so they
/// are Korean if they make Hangul, and else Western.
fn legacy(bytes: &[u8]) -> &'static encoding_rs::Encoding {
    const ENOUGH_BYTES: usize = 60;
    let lines = bytes
        .split_inclusive(|byte| matches!(byte, b'\n' | b'\r'))
        .filter(|line| !line.is_ascii());
    let sample: Vec<u8> = lines.flatten().copied().take(SAMPLE_BYTES).collect();
    let foreign_bytes = sample.iter().filter(|byte| !byte.is_ascii()).count();
    let korean = EUC_KR.decode_without_bom_handling(&sample).0;
    let syllables = korean.chars().filter(|c| ('가'..='힣').contains(c)).count();
    // The common syllables have two bytes outside ASCII. An accented letter before a plain one may make a rare one.
    let is_whole = sample.len() == SAMPLE_BYTES || !korean.contains(char::REPLACEMENT_CHARACTER);
    if is_whole && (7 * foreign_bytes..=11 * foreign_bytes).contains(&(20 * syllables)) {
        return EUC_KR;
    }
    if foreign_bytes < ENOUGH_BYTES {
        return WINDOWS_1252;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&sample, sample.len() < SAMPLE_BYTES);
    detector.guess(None, Utf8Detection::Deny)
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
            (None, _) => legacy(bytes),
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

    /// Its name, if it was only guessed.
    pub(crate) fn guessed_name(self) -> Option<&'static str> {
        (![UTF_8, UTF_16LE, UTF_16BE].contains(&self.0)).then(|| self.name())
    }

    pub(crate) fn name(self) -> &'static str {
        self.0.name()
    }
}
