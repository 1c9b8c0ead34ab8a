//! Writes conflicts between Git's markers, finds them there, and resolves them.
//!
//! A marker needs a line of its own, so a line is broken around a conflict within it. The markers say so,
//! and resolving the conflict joins the line again.

use std::ops::Range;

use super::MergeConflict;
use super::text::{MergedText, Piece};
use crate::finding::Finding;
use crate::ron::ends_in_line_comment;
use crate::text::{BYTE_ORDER_MARK, indentation, line_break, line_start, starts_line};

const OPENER: &str = "<<<<<<<";
const BASE: &str = "|||||||";
const SEPARATOR: &str = "=======";
const CLOSER: &str = ">>>>>>>";
/// What stands between an opener and the place of its conflict.
const OURS: &str = " ours: ";
const CONTINUED: &str = " (continues the line above)";
const CONTINUES: &str = " (the line continues below)";
const BLANKS: [char; 2] = [' ', '\t'];

pub(super) fn write(merged: &MergedText) -> String {
    let ending = line_break(&merged.resolved(super::MergeSide::Ours));
    let mut writer = MarkerWriter {
        text: String::new(),
        ending,
        indentation: None,
    };
    let merged = with_breaks_last(merged, ending);
    let mut pieces = merged.pieces.iter().peekable();
    while let Some(piece) = pieces.next() {
        match piece {
            Piece::Agreed(text) => writer.agreed(text),
            Piece::Conflict(conflict) => {
                let after = match pieces.next_if(|next| matches!(next, Piece::Agreed(_))) {
                    Some(Piece::Agreed(text)) => text,
                    _ => "",
                };
                let is_last = pieces.peek().is_none();
                let rest = writer.conflict(conflict, after, is_last);
                writer.agreed(rest);
            }
        }
    }
    writer.text
}

/// The same text. A conflict whose sides start with the line break before them, as an item does, ends with the one after them instead.
fn with_breaks_last(merged: &MergedText, ending: &str) -> MergedText {
    let mut reversed = Vec::new();
    for piece in merged.pieces.iter().rev() {
        match (piece, reversed.last_mut()) {
            (Piece::Agreed(text), Some(Piece::Agreed(after))) => after.insert_str(0, text),
            (Piece::Conflict(conflict), Some(Piece::Agreed(after)))
                if [&*after, &conflict.ours, &conflict.theirs]
                    .iter()
                    .all(|text| text.is_empty() || text.starts_with(ending)) =>
            {
                after.drain(..ending.len());
                let [ours, theirs] = [&conflict.ours, &conflict.theirs]
                    .map(|side| (side.clone() + ending)[ending.len()..].to_owned());
                let place = conflict.place.clone();
                reversed.extend([
                    Piece::Conflict(MergeConflict {
                        place,
                        ours,
                        theirs,
                    }),
                    Piece::Agreed(ending.to_owned()),
                ]);
            }
            _ => reversed.push(piece.clone()),
        }
    }
    let mut text = MergedText::default();
    text.append(MergedText {
        pieces: reversed.into_iter().rev().collect(),
    });
    text
}

struct MarkerWriter {
    text: String,
    ending: &'static str,
    /// That of the parts of a line that has been broken, until its end is written.
    indentation: Option<String>,
}

impl MarkerWriter {
    fn agreed(&mut self, text: &str) {
        match &self.indentation {
            Some(indentation) if !text.is_empty() => {
                self.text += indentation;
                self.text += text.trim_start_matches(BLANKS);
            }
            _ => self.text += text,
        }
        if text.contains('\n') {
            self.indentation = None;
        }
    }

    /// Writes a conflict, with what it needs of the agreed text `after` it. Returns the rest of that.
    fn conflict<'a>(
        &mut self,
        conflict: &MergeConflict,
        mut after: &'a str,
        is_last: bool,
    ) -> &'a str {
        let ending = self.ending;
        let mut sides = [conflict.ours.clone(), conflict.theirs.clone()];
        let is_continued = self.indentation.is_some() || !starts_line(&self.text, self.text.len());
        let indentation = self.indentation.take().unwrap_or_else(|| {
            let own = indentation(&self.text, self.text.len());
            format!("{own}{}", if own.contains('\t') { "\t" } else { "    " })
        });
        if is_continued {
            self.break_line(&sides);
            for side in sides.iter_mut().filter(|side| !side.is_empty()) {
                *side = indentation.clone() + side.trim_start_matches(BLANKS);
            }
        } else {
            let blanks = self
                .text
                .split_off(self.text.trim_end_matches(BLANKS).len());
            sides = sides.map(|side| blanks.clone() + &side);
        }
        let is_whole = |side: &String| side.ends_with('\n') || side.is_empty() && !is_continued;
        let rest_of_line = after.split_inclusive('\n').next().unwrap_or_default();
        let mut continues = false;
        if !sides.iter().all(is_whole) {
            let ends_line =
                rest_of_line.trim().is_empty() && (is_last || rest_of_line.ends_with('\n'));
            if ends_line {
                after = &after[rest_of_line.len()..];
            } else {
                continues = true;
                self.indentation = Some(indentation);
            }
            for side in sides.iter_mut().filter(|side| !side.is_empty()) {
                if continues || !side.ends_with('\n') || rest_of_line.ends_with('\n') {
                    *side += ending;
                }
            }
        }
        let ([ours, theirs], place) = (sides, Finding::escape(&conflict.place));
        let continued = if is_continued { CONTINUED } else { "" };
        let continues = if continues { CONTINUES } else { "" };
        self.text += &format!(
            "{OPENER}{OURS}{place}{continued}{ending}{ours}{SEPARATOR}{ending}{theirs}{CLOSER} theirs{continues}{ending}"
        );
        after
    }

    /// Ends the line before `sides`. The one space after a comma is left out, and any other spacing stays for [`join`].
    fn break_line(&mut self, sides: &[String; 2]) {
        if self.text.ends_with('\n') {
            return;
        }
        let first = sides.iter().find(|side| !side.is_empty());
        self.text += first.map_or("", |side| indentation(side, 0));
        if self.text.ends_with(", ") {
            self.text.pop();
        }
        self.text += self.ending;
    }
}

/// A conflict that stands between markers in a text, whether Git or Playbench has written them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MarkedConflict {
    /// Its lines, with those of the markers.
    pub range: Range<usize>,
    /// What is in conflict, such as `desk.price`. Only Playbench's markers say.
    pub place: Option<String>,
    /// Our lines.
    pub ours: String,
    /// Theirs.
    pub theirs: String,
    is_continued: bool,
    continues: bool,
}

/// What follows `marker` on a line that is one.
fn label<'a>(line: &'a str, marker: &str) -> Option<&'a str> {
    let rest = line
        .strip_prefix(marker)?
        .trim_start_matches(&marker[..1])
        .trim_end();
    (rest.is_empty() || rest.starts_with(' ') && marker != SEPARATOR).then_some(rest)
}

impl MarkedConflict {
    /// The conflicts of a text, in order. There are none if its markers do not pair up.
    pub fn all_in(text: &str) -> Vec<Self> {
        Self::read(text).unwrap_or_default()
    }

    fn read(text: &str) -> Option<Vec<Self>> {
        let body = text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text);
        let (mut conflicts, mut at) = (Vec::new(), text.len() - body.len());
        // Where the open conflict starts, with its label; and each marker of it so far, with the lines under that.
        let (mut open, mut parts) = (None, Vec::new());
        for line in body.split_inclusive('\n') {
            let markers = [OPENER, BASE, SEPARATOR, CLOSER];
            let marker = markers
                .into_iter()
                .find_map(|marker| Some((marker, label(line, marker)?)));
            match (marker, open) {
                (Some((OPENER, label)), None) => {
                    (open, parts) = (Some((at, label)), vec![(OPENER, String::new())]);
                }
                (_, None) => {}
                (None, Some(_)) => parts.last_mut()?.1 += line,
                (Some((CLOSER, last)), Some((start, first))) => {
                    let ([(_, ours), (SEPARATOR, theirs)]
                    | [(_, ours), (BASE, _), (SEPARATOR, theirs)]) = &parts[..]
                    else {
                        return None;
                    };
                    let place = first.strip_prefix(OURS);
                    conflicts.push(Self {
                        range: start..at + line.len(),
                        place: place.map(|place| place.trim_end_matches(CONTINUED).to_owned()),
                        ours: ours.clone(),
                        theirs: theirs.clone(),
                        is_continued: first.ends_with(CONTINUED),
                        continues: last.ends_with(CONTINUES),
                    });
                    open = None;
                }
                (Some((marker, _)), Some(_)) => parts.push((marker, String::new())),
            }
            at += line.len();
        }
        open.is_none().then_some(conflicts)
    }

    /// Puts the lines that are `kept` in its place. The conflicts before it stay where they are in the text.
    pub fn resolve(&self, text: &mut String, kept: &str) {
        text.replace_range(self.range.clone(), kept);
        let (start, end) = (self.range.start, self.range.start + kept.len());
        if self.continues && start < end {
            join(text, end);
        }
        if self.is_continued && (start < end || self.continues) {
            join(text, start);
        }
    }
}

/// Joins the line that starts at `start` to the one before, unless either is a marker or a comment would swallow it.
fn join(text: &mut String, start: usize) {
    let (before, after) = text.split_at(start);
    let before = before
        .strip_suffix('\n')
        .map_or(before, |line| line.trim_end_matches('\r'));
    let last_line = &before[line_start(before, before.len())..];
    if after.starts_with(OPENER) || last_line.starts_with(CLOSER) || ends_in_line_comment(last_line)
    {
        return;
    }
    let after = after.trim_start_matches(BLANKS);
    let needs_space = before.ends_with(',') && !after.starts_with([')', ']', '}', '\r', '\n']);
    text.replace_range(
        before.len()..text.len() - after.len(),
        if needs_space { " " } else { "" },
    );
}
