//! Finds the grid in a CSV file, and says what is wrong with it.

use std::sync::Arc;

use super::cells::{self, Reading, TextCell};
use super::encoding::Encoding;
use super::palette::Palette;
use super::tiles::{Cell, Grid};
use crate::contents::Contents;
use crate::finding::Problem;
use crate::span::Span;
use crate::wording::quoted;
use crate::{codes, limits};

/// A CSV file as its text plus the place of each tile in that text.
#[derive(Debug)]
pub(crate) struct Sheet {
    pub(crate) text: Arc<String>,
    pub(crate) encoding: Encoding,
    pub(super) delimiter: u8,
    /// The rows of the grid.
    pub(super) rows: Vec<Row>,
    /// How many empty columns stand left of the grid.
    pub(super) margin: usize,
    /// The code of a cell with nothing in it.
    pub(super) empty: u32,
    /// The tiles. It is empty if the file holds no grid, or one past the limit.
    pub(crate) grid: Grid,
    /// The faults of form. Whether the codes are tiles is for [`Self::check`] to say.
    pub(crate) problems: Vec<Problem>,
}

/// A row that holds something.
#[derive(Debug, Default)]
pub(super) struct Row {
    /// Its text, without the line break.
    pub(super) span: Span,
    pub(super) number: usize,
    /// Its cells that are not empty.
    filled: Vec<(TextCell, Reading)>,
}

impl Row {
    fn is_words(&self) -> bool {
        self.filled
            .iter()
            .all(|(_, reading)| *reading == Reading::Words)
    }
}

impl Sheet {
    /// Reads any bytes. Cells with nothing in them get the code `empty`.
    pub(crate) fn parse(contents: &Contents, empty: u32) -> Self {
        let (text, encoding) = Encoding::decode(contents);
        let (delimiter, start) = cells::dialect(&text);
        let mut sheet = Self {
            text,
            encoding,
            delimiter,
            rows: Vec::new(),
            margin: 0,
            empty,
            grid: Grid::default(),
            problems: Vec::new(),
        };
        if let Err(problem) = sheet
            .refuse_other_files(contents)
            .and_then(|()| sheet.find_rows(start))
            .and_then(|()| sheet.fill())
        {
            (sheet.rows, sheet.problems) = (Vec::new(), vec![problem]);
        }
        sheet
    }

    fn refuse_other_files(&self, contents: &Contents) -> Result<(), Problem> {
        let malformed = |message| Problem::new(codes::MALFORMED_GRID, Span::at(0), message);
        if contents.bytes().starts_with(b"PK\x03\x04")
            || contents.bytes().starts_with(b"\xD0\xCF\x11\xE0")
        {
            return Err(malformed("this is a workbook with the name of a CSV file")
                .with_help("open it in a spreadsheet program and save it as CSV"));
        }
        if self.text.contains('\0') {
            return Err(malformed("this file is not text").with_help("save it as CSV"));
        }
        match self
            .text
            .find("<<<<<<<")
            .filter(|&marker| crate::span::starts_line(&self.text, marker))
        {
            Some(marker) => Err(crate::ron::conflict_markers(Span::new(
                marker,
                crate::span::line_end(&self.text, marker),
            ))),
            None => Ok(()),
        }
    }

    /// Gathers the rows that hold something. It stops at the first cell past the limit.
    fn find_rows(&mut self, start: usize) -> Result<(), Problem> {
        let text = self.text.clone();
        let (mut row, mut gaps, mut titles) = (Row::default(), Vec::new(), Vec::new());
        for cell in cells::cells(&text, self.delimiter, start) {
            let reading = cells::read(&text[cell.span.range()]);
            row.span = Span::new(
                if cell.place[0] == 0 {
                    cell.span.start()
                } else {
                    row.span.start()
                },
                cell.span.end(),
            );
            row.number = cell.place[1];
            if reading != Reading::Empty {
                row.filled.push((cell, reading));
                if row.filled.len() > limits::GRID_SIDE {
                    return Err(too_large(cell.span, "columns"));
                }
            }
            if !cell.ends_row {
                continue;
            }
            let row = std::mem::take(&mut row);
            if row.filled.is_empty() {
                // A blank line is only spacing. A row of empty cells may have been meant as tiles.
                if cell.place[0] > 0 && !self.rows.is_empty() && gaps.len() < limits::GRID_SIDE {
                    gaps.push(row);
                }
            } else if self.rows.len() == limits::GRID_SIDE || titles.len() == limits::GRID_SIDE {
                return Err(too_large(row.span, "rows"));
            } else if self.rows.is_empty() && row.is_words() {
                titles.push(row);
            } else {
                self.problems.extend(gaps.drain(..).map(|gap| {
                    Problem::new(
                        codes::EMPTY_ROW,
                        gap.span,
                        format!(
                            "row {} has only empty cells, and is skipped",
                            gap.number + 1
                        ),
                    )
                    .with_help("delete the row, or fill it in if it is part of the grid")
                }));
                self.rows.push(row);
            }
        }
        self.adopt_false_title(titles)
    }

    /// Words as wide as the grid are a row in the wrong symbols, or a header. They must not vanish.
    fn adopt_false_title(&mut self, mut titles: Vec<Row>) -> Result<(), Problem> {
        let Some(width) = self.rows.iter().map(|row| row.filled.len()).max() else {
            let first = titles
                .first()
                .and_then(|row| row.filled.first())
                .map(|(cell, _)| cell);
            let found = first.map_or_else(String::new, |cell| {
                format!(
                    ": cell {} holds {}",
                    cells::name(cell.place),
                    quoted(cells::bare(&self.text[cell.span.range()]))
                )
            });
            let problem = Problem::new(
                codes::MALFORMED_GRID,
                first.map_or(Span::at(0), |cell| cell.span),
                format!("this file holds no tile codes{found}"),
            );
            return Err(problem
                .with_help("a grid is rows of numbers, separated by commas, semicolons or tabs"));
        };
        let is_symbols = |row: &Row| {
            row.filled
                .iter()
                .all(|(cell, _)| cells::bare(&self.text[cell.span.range()]).chars().count() == 1)
        };
        // A whole row in one cell was written with another delimiter than the rest.
        let is_unsplit = |row: &Row| {
            row.filled.iter().any(|(cell, _)| {
                self.text[cell.span.range()]
                    .chars()
                    .all(|c| c.is_ascii_digit() || " ,;\t|\"".contains(c))
            })
        };
        let is_row = |row: &mut Row| {
            (row.filled.len() > 1 && (row.filled.len() >= width || is_symbols(row)))
                || is_unsplit(row)
        };
        let mut adopted: Vec<Row> = std::iter::from_fn(|| titles.pop_if(is_row)).collect();
        adopted.reverse();
        self.rows.splice(..0, adopted);
        self.rows
            .get(limits::GRID_SIDE)
            .map_or(Ok(()), |row| Err(too_large(row.span, "rows")))
    }

    fn fill(&mut self) -> Result<(), Problem> {
        let filled = || {
            self.rows
                .iter()
                .flat_map(|row| &row.filled)
                .map(|(cell, _)| cell)
        };
        let margin = filled().map(|cell| cell.place[0]).min().unwrap_or(0);
        if let Some(cell) = filled().find(|cell| cell.place[0] - margin >= limits::GRID_SIDE) {
            return Err(too_large(cell.span, "columns"));
        }
        let width = filled()
            .map(|cell| cell.place[0] - margin + 1)
            .max()
            .unwrap_or(0);
        (self.margin, self.grid) = (
            margin,
            Grid::from_fn(width, self.rows.len(), |_| self.empty),
        );
        for (y, row) in self.rows.iter().enumerate() {
            for (cell, reading) in &row.filled {
                self.grid.set(
                    [cell.place[0] - margin, y],
                    if let Reading::Code(code, _) = reading {
                        *code
                    } else {
                        Grid::UNREADABLE
                    },
                );
            }
        }
        Ok(())
    }

    /// Whether nothing suggests that the file was cut off. Any start of a grid is a grid too.
    pub(crate) fn looks_complete(&self, before: Option<&Self>) -> bool {
        let ends_well = self
            .grid
            .cells()
            .last()
            .is_some_and(|(_, code)| code != Grid::BLANK || self.text.ends_with(['\r', '\n']));
        ends_well && before.is_none_or(|before| before.rows.len() <= self.rows.len())
    }

    /// The text of a cell. For one that is empty, it is the start of the row.
    pub(crate) fn span_of(&self, [x, y]: Cell) -> Span {
        let Some(row) = self.rows.get(y) else {
            return Span::at(0);
        };
        let Ok(index) = row
            .filled
            .binary_search_by_key(&(x + self.margin), |(cell, _)| cell.place[0])
        else {
            return Span::at(row.span.start());
        };
        let span = row.filled[index].0.span;
        let text = &self.text[span.range()];
        Span::new(
            span.end() - text.trim_start().len(),
            span.start() + text.trim_end().len(),
        )
    }

    /// The text of the first cell that holds a code, and where its digits are in it.
    pub(super) fn first_code(&self) -> Option<(&str, Span)> {
        self.rows
            .iter()
            .flat_map(|row| &row.filled)
            .find_map(|(cell, reading)| match reading {
                Reading::Code(_, digits) => Some((&self.text[cell.span.range()], *digits)),
                _ => None,
            })
    }

    /// A cell as a spreadsheet that has opened the file names it.
    pub(crate) fn name_of(&self, [x, y]: Cell) -> String {
        cells::name([
            x + self.margin,
            self.rows.get(y).map_or(y, |row| row.number),
        ])
    }

    /// A stage's number, or numbers for its columns, cannot be told from tiles for sure.
    fn doubtful_first_row(&self) -> Option<Problem> {
        let [first, second, ..] = &self.rows[..] else {
            return None;
        };
        let codes = self.grid.rows().next()?;
        let what = match &first.filled[..] {
            [(cell, Reading::Code(..))]
                if cell.place[0] == self.margin && second.filled.len() > 2 =>
            {
                "a title"
            }
            _ if codes.len() > 3
                && codes[0] <= 1
                && codes
                    .windows(2)
                    .all(|pair| pair[0].checked_add(1) == Some(pair[1])) =>
            {
                "a header"
            }
            _ => return None,
        };
        let message = format!(
            "row {} looks like {what}, but is read as tiles from cell {} on",
            first.number + 1,
            self.name_of([0, 0])
        );
        Some(
            Problem::new(codes::DOUBTFUL_ROW, first.span, message)
                .with_help("if it is no part of the grid, delete it or put a word in it"),
        )
    }

    /// The faults of the grid under `palette`, each with its cell if it has one.
    pub(crate) fn check(&self, palette: &Palette) -> Vec<(Problem, Option<Cell>)> {
        let mut problems: Vec<_> = self
            .problems
            .iter()
            .map(|problem| (problem.clone(), None))
            .collect();
        problems.extend(self.doubtful_first_row().map(|problem| (problem, None)));
        let unknown = self
            .grid
            .cells()
            .filter(|(_, code)| palette.tile(*code).is_none())
            .take(limits::FAULTS_PER_FILE);
        problems.extend(unknown.map(|(cell, _)| {
            let span = self.span_of(cell);
            let message = format!(
                "cell {} holds {}, which is no tile code",
                self.name_of(cell),
                quoted(cells::bare(&self.text[span.range()]))
            );
            (
                Problem::new(codes::UNKNOWN_TILE, span, message).with_help(palette.legend()),
                Some(cell),
            )
        }));
        // A cell that cannot be read may be the very one that is missing.
        let is_whole = !problems.iter().any(|(problem, _)| problem.is_error());
        for single in palette.singles() {
            match palette.cells_of(&self.grid, single)[..] {
                [] if is_whole => {
                    let problem = Problem::new(
                        codes::TILE_COUNT,
                        self.span_of([0, 0]),
                        format!("the grid has no {single}, and needs exactly one"),
                    );
                    problems.push((problem.with_help(palette.legend()), None));
                }
                [first, second, ..] => {
                    let problem = Problem::new(
                        codes::TILE_COUNT,
                        self.span_of(second),
                        format!(
                            "cell {} holds a second {single}, and a grid has exactly one",
                            self.name_of(second)
                        ),
                    );
                    problems.push((
                        problem.with_help(format!("the first is in cell {}", self.name_of(first))),
                        Some(second),
                    ));
                }
                _ => {}
            }
        }
        problems
    }
}

fn too_large(span: Span, what: &str) -> Problem {
    let message = format!(
        "the grid has more than {0} {what}: the limit is {0} × {0}",
        limits::GRID_SIDE
    );
    Problem::new(codes::TOO_LARGE, Span::at(span.start()), message)
}
