//! Says what is wrong with a grid that has been read.

use std::collections::HashSet;

use super::file::GridFile;
use super::palette::Palette;
use super::tiles::{Cell, Grid};
use crate::finding::RawFinding;
use crate::wording::{counted, quoted};
use crate::{codes, limits};

impl GridFile {
    /// A stage's number, numbers for its columns, or a gap under its title cannot be told from tiles for sure.
    fn doubtful_first_row(&self) -> Option<RawFinding> {
        let [first, second, ..] = &self.rows[..] else {
            return None;
        };
        let codes = self.grid.rows().next()?;
        let counts_columns = first.filled.len() > 3
            && (0..=1).contains(&codes[0])
            && (codes.windows(2)).all(|pair| pair[0].checked_add(1) == Some(pair[1]));
        let (what, help) = match &first.filled[..] {
            [] if self.has_title => ("a gap under the title", "write its tiles' codes in it"),
            &[(column, code)]
                if column as usize == self.margin
                    && code != Grid::UNREADABLE
                    && second.filled.len() > 2 =>
            {
                ("a title", "write all its tiles' codes in it")
            }
            _ if counts_columns => ("a header", "waive this warning"),
            _ => return None,
        };
        let message = format!(
            "row {} looks like {what}, but is read as tiles from cell {} on",
            first.number + 1,
            self.name_of([0, 0])
        );
        let help = format!(
            "if it is no part of the grid, delete it or put a word in it; if it is, {help}"
        );
        Some(RawFinding::new(codes::DOUBTFUL_ROW, first.span, message).with_help(help))
    }

    /// In a file that writes its empty tiles out, blanks at the right or the bottom alone may be a spreadsheet's padding.
    fn doubtful_edge(&self) -> Option<RawFinding> {
        let [width, height] = self.grid.size();
        let columns = self.rows.first()?.filled.len();
        let rows = self
            .rows
            .iter()
            .take_while(|row| !row.filled.is_empty())
            .count();
        let is_padded = self.rows.iter().enumerate().all(|(y, row)| {
            row.filled_columns() == (y < rows).then_some(self.margin..self.margin + columns)
                && (y >= rows || row.filled.len() == columns)
        });
        let writes_empty = || {
            let mut cells = self.rows.iter().flat_map(|row| &row.filled);
            cells.any(|&(_, code)| code == self.format.empty)
        };
        let first = match [columns < width, rows < height] {
            [true, false] if is_padded && writes_empty() => [columns, 0],
            [false, true] if is_padded && writes_empty() => [0, rows],
            _ => return None,
        };
        let what = if first[0] > 0 { "columns" } else { "rows" };
        let message = format!(
            "the last {what} are blank from cell {} on, and are read as tiles",
            self.name_of(first)
        );
        Some(RawFinding::new(codes::DOUBTFUL_ROW, self.span_of(first), message).with_help(format!(
            "delete them if they are no part of the grid; if they are, write {} in one of their cells",
            self.format.empty
        )))
    }

    /// Where a blank cell is outside the level, a row may end early.
    fn short_rows(&self) -> impl Iterator<Item = RawFinding> {
        let width = self.grid.width();
        let widest = self.rows.iter().find(|row| row.width == width);
        let widest = widest.map_or(0, |row| row.number + 1);
        let short =
            (self.rows.iter()).filter(move |row| row.width < width && !self.format.drops_margins);
        short.map(move |row| {
            let message = format!(
                "row {} has {}, and row {widest} has {width}",
                row.number + 1,
                counted(row.width, "cell")
            );
            RawFinding::new(codes::SHORT_ROW, row.span, message).with_help(
                "give every row the same number of cells; those that are missing are read as empty",
            )
        })
    }

    /// A finding for each cell whose code is unknown. For such a code, `why` gives what it is and some help.
    pub(crate) fn unknown_tiles(
        &self,
        why: impl Fn(i32) -> Option<(String, String)>,
    ) -> Vec<(RawFinding, Cell)> {
        let codes = self.codes().iter();
        let unknown = HashSet::<_>::from_iter(codes.filter(|code| why(**code).is_some()));
        if unknown.is_empty() {
            return Vec::new();
        }
        let cells = self.grid.cells().filter(|(_, code)| unknown.contains(code));
        let finding = |(cell, code)| {
            let ((what, help), field) = (why(code)?, self.field(cell));
            let message = format!(
                "cell {} holds {}, which is {what}",
                self.name_of(cell),
                quoted(field.as_ref().map_or("", |field| field.text.trim()))
            );
            let finding = RawFinding::new(codes::UNKNOWN_TILE, self.span_of(cell), message);
            Some((finding.with_help(help), cell))
        };
        cells
            .take(limits::MAX_SYNTAX_ERRORS_PER_FILE)
            .filter_map(finding)
            .collect()
    }

    /// The errors of the grid under `palette`, each with its cell if it has one.
    pub(crate) fn check(&self, palette: &Palette) -> Vec<(RawFinding, Option<Cell>)> {
        let mut findings: Vec<_> = self
            .findings
            .iter()
            .map(|finding| (finding.clone(), None))
            .collect();
        let is_rectangle = self.short_rows().next().is_none();
        let doubtful = self
            .doubtful_first_row()
            .or_else(|| self.doubtful_edge().filter(|_| is_rectangle));
        let is_explained =
            |short: &RawFinding| doubtful.as_ref().is_some_and(|row| row.span == short.span);
        let has_unreadable = self.codes().contains(&Grid::UNREADABLE);
        let short = self
            .short_rows()
            .filter(|row| !has_unreadable && !is_explained(row));
        findings.extend(short.chain(doubtful.clone()).map(|finding| (finding, None)));
        let why_unknown =
            |code| (!palette.admits(code)).then(|| ("no tile code".to_owned(), palette.legend()));
        let unknown = self.unknown_tiles(why_unknown).into_iter();
        findings.extend(unknown.map(|(finding, cell)| (finding, Some(cell))));
        // A cell that cannot be read may be the very one that is missing.
        let is_whole = !findings.iter().any(|(finding, _)| finding.is_error());
        for single in palette.unique_kinds() {
            match palette.cells_of(&self.grid, single)[..] {
                [] if is_whole => {
                    let finding = RawFinding::new(
                        codes::TILE_COUNT,
                        self.span_of([0, 0]),
                        format!("the grid has no {single}, and needs exactly one"),
                    );
                    findings.push((finding.with_help(palette.legend()), None));
                }
                [first, second, ..] => {
                    let finding = RawFinding::new(
                        codes::TILE_COUNT,
                        self.span_of(second),
                        format!(
                            "cell {} holds a second {single}, and a grid has exactly one",
                            self.name_of(second)
                        ),
                    );
                    findings.push((
                        finding.with_help(format!("the first is in cell {}", self.name_of(first))),
                        Some(second),
                    ));
                }
                _ => {}
            }
        }
        findings
    }
}
