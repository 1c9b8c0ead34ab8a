//! `.slc` collections: XML with a `<Level>` for each board and an `<L>` for each row.
//!
//! The parser reads no DTD and opens nothing, so only XML's own five entities are known.

use quick_xml::encoding::{EncodingError, detect_encoding};
use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::attributes::AttrError;
use quick_xml::events::{BytesRef, BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::raw_level::RawLevel;
use super::{ReadError, one_line};

/// What is wrong with an XML file.
#[derive(Debug, thiserror::Error)]
pub enum XmlError {
    #[error(transparent)]
    Syntax(#[from] quick_xml::Error),
    #[error(transparent)]
    Attribute(#[from] AttrError),
    #[error(transparent)]
    Encoding(#[from] EncodingError),
    #[error("the file ends inside an element")]
    UnexpectedEnd,
    #[error("a level is inside a level")]
    NestedLevel,
    #[error("the entity &{0}; is not one of XML's own")]
    UnknownEntity(String),
}

/// A text collection may start with `<` too, in a title.
pub(super) fn is_xml(text: &str) -> bool {
    let text = text.trim_start();
    let openings = ["<?xml", "<!", "<SokobanLevels", "<Level"];
    openings.iter().any(|opening| text.starts_with(opening))
        || (text.starts_with('<') && text.contains("</Level>"))
}

/// The label of the encoding that an XML file declares, or that its first bytes show.
pub fn declared_encoding(bytes: &[u8]) -> Option<String> {
    let detected = detect_encoding(bytes).map(|detected| detected.encoding());
    if let Some(wide) = detected.filter(|encoding| !encoding.is_ascii_compatible()) {
        return Some(wide.name().to_owned());
    }
    let Ok(Event::Decl(declaration)) = Reader::from_reader(bytes.trim_ascii_start()).read_event()
    else {
        return None;
    };
    let label = String::from_utf8_lossy(&declaration.encoding()?.ok()?).into_owned();
    // .NET declares UTF-16 in files that it then writes in UTF-8. In UTF-16 the line could not have been read.
    Some(label).filter(|label| !label.to_ascii_lowercase().starts_with("utf-16"))
}

pub(super) fn raw_levels(text: &str) -> Result<Vec<RawLevel>, ReadError> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let mut parser = SlcParser::default();
    let (mut line, mut counted) = (1, 0);
    loop {
        let position = (reader.buffer_position() as usize).clamp(counted, text.len());
        let passed = &text.as_bytes()[counted..position];
        line += passed.iter().filter(|&&byte| byte == b'\n').count();
        counted = position;
        let handled = match reader.read_event() {
            Ok(Event::Eof) if parser.depth == 0 => return Ok(parser.raw_levels),
            Ok(Event::Eof) => Err(XmlError::UnexpectedEnd),
            Ok(event) => parser.handle(event, line),
            Err(error) => Err(error.into()),
        };
        handled.map_err(|error| ReadError::BrokenXml { line, error })?;
    }
}

#[derive(Default)]
struct SlcParser {
    raw_levels: Vec<RawLevel>,
    author: Option<String>,
    depth: usize,
    /// The level that is open.
    level: Option<RawLevel>,
    /// The line and the text of the element opened last.
    line: usize,
    text: String,
}

impl SlcParser {
    fn handle(&mut self, event: Event<'_>, line: usize) -> Result<(), XmlError> {
        match event {
            Event::Start(tag) => self.open(&tag, line)?,
            Event::End(tag) => self.close(tag.local_name().as_ref()),
            Event::Text(text) => self.text += &text.decode()?,
            Event::CData(text) => self.text += &text.decode()?,
            Event::GeneralRef(reference) => self.text += &resolve(&reference)?,
            _ => {}
        }
        Ok(())
    }

    fn open(&mut self, tag: &BytesStart<'_>, line: usize) -> Result<(), XmlError> {
        self.depth += 1;
        self.line = line;
        self.text.clear();
        match tag.local_name().as_ref() {
            b"LevelCollection" => self.author = attribute(tag, "Copyright")?,
            b"Level" if self.level.is_some() => return Err(XmlError::NestedLevel),
            b"Level" => {
                self.level = Some(RawLevel {
                    line,
                    title: attribute(tag, "Id")?,
                    author: attribute(tag, "Copyright")?.or_else(|| self.author.clone()),
                    ..RawLevel::default()
                });
            }
            _ => {}
        }
        Ok(())
    }

    fn close(&mut self, name: &[u8]) {
        self.depth = self.depth.saturating_sub(1);
        let text = std::mem::take(&mut self.text);
        match (name, &mut self.level) {
            (b"L", Some(level)) => level.rows.push((self.line, text)),
            (b"Solution", Some(level)) => level.solutions.push(text),
            (b"Level", level) => self.raw_levels.extend(level.take()),
            _ => {}
        }
    }
}

fn attribute(tag: &BytesStart<'_>, name: &str) -> Result<Option<String>, XmlError> {
    Ok(match tag.try_get_attribute(name)? {
        Some(found) => one_line(&found.normalized_value(XmlVersion::Implicit1_0)?),
        None => None,
    })
}

fn resolve(reference: &BytesRef<'_>) -> Result<String, XmlError> {
    if let Some(symbol) = reference.resolve_char_ref()? {
        return Ok(symbol.into());
    }
    let name = reference.decode()?;
    match resolve_predefined_entity(&name) {
        Some(text) => Ok(text.to_owned()),
        None => Err(XmlError::UnknownEntity(name.into_owned())),
    }
}
