//! Gets at a file's bytes or text, or says why there are none.

use std::sync::Arc;

use crate::codes;
use crate::files::{Contents, File, Files};
use crate::finding::{Finding, RawFinding};
use crate::path::ProjectPath;
use crate::ron::Document;
use crate::text::Span;

pub(super) fn contents<'a>(
    path: &ProjectPath,
    file: Option<&'a File>,
) -> Result<&'a Contents, Box<Finding>> {
    let (code, message) = match file {
        Some(File::Read(contents)) => return Ok(contents),
        Some(File::Unreadable(code, message)) => (*code, message.as_str()),
        Some(File::UnreadableFolder(message)) => (codes::UNREADABLE_FILE, message.as_str()),
        Some(File::Asset { .. }) => (codes::UNREADABLE_FILE, "this file is not text"),
        None => (codes::UNREADABLE_FILE, "this file does not exist"),
    };
    Err(RawFinding::new(code, Span::at(0), message)
        .in_file(path, "")
        .into())
}

/// The text of a file that must be UTF-8.
pub(super) fn text(path: &ProjectPath, file: Option<&File>) -> Result<Arc<String>, Box<Finding>> {
    let contents = contents(path, file)?;
    // UTF-16 of plain letters is valid UTF-8 too, with a zero for every other byte.
    let is_wide = contents.bytes().iter().take(2).any(|&byte| byte == 0);
    contents
        .text()
        .filter(|_| !is_wide)
        .cloned()
        .ok_or_else(|| {
            let valid = contents
                .bytes()
                .utf8_chunks()
                .next()
                .filter(|_| !is_wide)
                .map_or("", |chunk| chunk.valid());
            let raw = RawFinding::new(
                codes::NOT_UTF8,
                Span::at(valid.len()),
                "this file is not UTF-8",
            );
            raw.with_help("save it as UTF-8 in your text editor")
                .in_file(path, valid)
                .into()
        })
}

/// The RON file at `path`, or the first error in it that no schema could mend.
pub fn read_document(path: &ProjectPath, files: &Files) -> Result<Document, Box<Finding>> {
    let document = Document::parse(text(path, files.get(path))?);
    match document.findings.iter().find(|raw| raw.is_error()) {
        Some(raw) => Err(raw.clone().in_file(path, document.text()).into()),
        None => Ok(document),
    }
}
