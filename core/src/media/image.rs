//! PNG and SVG.

use std::io::{BufRead, ErrorKind, Seek};

use quick_xml::errors::Error as XmlError;
use quick_xml::events::Event;

use super::MediaError;

/// Reads every chunk up to the last, and compares its checksum. Gives the picture's size.
pub(super) fn png(bytes: impl BufRead + Seek) -> Result<[u32; 2], MediaError> {
    let mut decoder = png::Decoder::new_with_limits(bytes, png::Limits { bytes: 1 << 28 });
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let read = decoder.read_info();
    match read.and_then(|mut reader| reader.finish().map(|()| reader.info().size())) {
        Ok(size) => Ok(size.into()),
        Err(png::DecodingError::IoError(error)) if error.kind() == ErrorKind::UnexpectedEof => {
            Err(MediaError::CutOff)
        }
        Err(png::DecodingError::IoError(error)) => Err(error.into()),
        Err(error) => {
            // The decoder's words may end in a dump of a chunk's flags.
            let words = error.to_string().replace("ChunkType { type:", "the chunk");
            let reason = words.split(", critical:").next().unwrap_or_default();
            Err(MediaError::Malformed(reason.to_owned()))
        }
    }
}

/// Requires XML with one root element, `svg`. No entity is expanded.
pub(super) fn svg(mut reader: impl BufRead) -> Result<(), MediaError> {
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes)?;
    // Markup is ASCII in any encoding but UTF-16, which has a byte-order mark.
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    let mut xml = quick_xml::Reader::from_str(&text);
    let malformed = |offset: u64, reason: &dyn std::fmt::Display| {
        let before = text.bytes().take(offset as usize);
        let line = 1 + before.filter(|&byte| byte == b'\n').count();
        let reason = String::from_iter(reason.to_string().escape_debug().take(200));
        MediaError::Malformed(format!("line {line}: {reason}"))
    };
    let (mut depth, mut has_root) = (0_usize, false);
    loop {
        let offset = xml.buffer_position();
        let event = match xml.read_event() {
            Ok(event) => event,
            Err(XmlError::Syntax(_)) if xml.buffer_position() >= text.len() as u64 => {
                return Err(MediaError::CutOff);
            }
            Err(error) => return Err(malformed(xml.error_position(), &error)),
        };
        match &event {
            Event::Text(text) if text.iter().all(u8::is_ascii_whitespace) => {}
            Event::Start(_) | Event::Empty(_) | Event::Text(_) if depth == 0 && has_root => {
                return Err(malformed(offset, &"there is more after `</svg>`"));
            }
            Event::Start(tag) | Event::Empty(tag) => {
                if depth == 0 && tag.local_name().as_ref() != b"svg" {
                    return Err(MediaError::NotOfFormat("SVG"));
                }
                // The search for repeated attributes is quadratic.
                if let Some(error) = tag.attributes().with_checks(false).find_map(Result::err) {
                    return Err(malformed(offset, &error));
                }
                has_root = true;
                depth += usize::from(matches!(event, Event::Start(_)));
            }
            Event::End(_) => depth = depth.saturating_sub(1),
            Event::Text(_) if depth == 0 => return Err(MediaError::NotOfFormat("SVG")),
            Event::Eof if has_root && depth == 0 => return Ok(()),
            Event::Eof => return Err(MediaError::CutOff),
            _ => {}
        }
    }
}
