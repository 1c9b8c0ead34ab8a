//! The part of a file that the source view shows, and how typing in it changes the file.

use std::ops::Range;

/// A long file is shown this many lines at a time, since all that is shown is laid out on each key.
pub(super) const PAGE_LINES: usize = 2000;

/// Some lines of a file as they are edited: with no byte-order mark, and `\n` for every line break.
pub(super) struct SourcePage<'a> {
    file: &'a str,
    range: Range<usize>,
    pub(super) shown: String,
}

impl<'a> SourcePage<'a> {
    pub(super) fn of(file: &'a str, page: usize) -> Self {
        let line_start = |line: usize| {
            line.checked_sub(1).map_or(Some(0), |breaks| {
                file.match_indices('\n').nth(breaks).map(|(at, _)| at + 1)
            })
        };
        let start = line_start(page * PAGE_LINES).unwrap_or(file.len()).max(
            if file.starts_with('\u{feff}') {
                '\u{feff}'.len_utf8()
            } else {
                0
            },
        );
        let range = start..line_start((page + 1) * PAGE_LINES).unwrap_or(file.len());
        Self {
            file,
            shown: file[range.clone()].replace("\r\n", "\n"),
            range,
        }
    }

    pub(super) fn shown_from_file(&self, offset: usize) -> Option<usize> {
        let before = self
            .file
            .get(self.range.start..offset)
            .filter(|_| offset <= self.range.end)?;
        Some(
            self.shown
                .floor_char_boundary(before.len() - before.matches("\r\n").count()),
        )
    }

    fn file_from_shown(&self, offset: usize) -> usize {
        let carriage_returns = self.file[self.range.clone()]
            .match_indices("\r\n")
            .enumerate()
            .take_while(|(removed, (at, _))| at - removed < offset);
        self.range.start + offset + carriage_returns.count()
    }

    /// The file's text once the page reads `edited`. Only what was typed over changes.
    pub(super) fn file_with(&self, edited: &str) -> String {
        let same = |(old, new): (char, char)| (old == new).then_some(old.len_utf8());
        let head: usize = self.shown.chars().zip(edited.chars()).map_while(same).sum();
        let tail: usize = self.shown[head..]
            .chars()
            .rev()
            .zip(edited[head..].chars().rev())
            .map_while(same)
            .sum();
        let typed = edited[head..edited.len() - tail].replace("\r\n", "\n");
        let typed = if self.file.contains("\r\n") {
            typed.replace('\n', "\r\n")
        } else {
            typed
        };
        [
            &self.file[..self.file_from_shown(head)],
            &typed,
            &self.file[self.file_from_shown(self.shown.len() - tail)..],
        ]
        .concat()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn typing_keeps_the_byte_order_mark_and_every_line_break() {
        let page = SourcePage::of("\u{feff}가\r\nb\nc\r\n", 0);
        assert_eq!(page.shown, "가\nb\nc\n");
        assert_eq!(page.file_with("가!\nb\nc\n"), "\u{feff}가!\r\nb\nc\r\n");
        assert_eq!(
            page.file_with("가\nb\nc\nd\n"),
            "\u{feff}가\r\nb\nc\r\nd\r\n"
        );
        assert_eq!(page.file_with("가b\nc\n"), "\u{feff}가b\nc\r\n");
        assert_eq!(page.file_with(""), "\u{feff}");
    }

    #[test]
    fn a_later_page_changes_only_its_own_lines() {
        let file = "x\r\n".repeat(PAGE_LINES) + "last\r\n";
        assert_eq!(
            SourcePage::of(&file, 1).file_with("least\n"),
            file.replace("last", "least")
        );
    }
}
