//! CSV for grids, sheets and the clipboard alike: the `csv` crate's cells, each with its place in the text.

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};

use crate::text::{BYTE_ORDER_MARK, Span};

/// A comma also stands in `1,5` and in sentences, so a later one wins a tie.
pub const DELIMITERS: [u8; 4] = *b",|;\t";

/// How much of a text, from its first letter or digit, is enough to choose a delimiter.
const SAMPLE_BYTES: usize = 64 * 1024;

/// A cell of a CSV file.
#[derive(Clone, Debug)]
pub struct CsvField {
    /// Its text as it is written, with any quotes and padding.
    pub(crate) span: Span,
    /// What it says.
    pub text: String,
    /// How it is quoted.
    pub quotes: Quotes,
    /// Its column and row as a spreadsheet counts them, from 0.
    pub place: [usize; 2],
    /// Whether it is the last of its row.
    pub ends_row: bool,
}

/// How a cell is quoted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quotes {
    /// It has no quotes.
    None,
    /// It is enclosed in quotes.
    Paired,
    /// It starts with a quote that does not enclose it, and is read as if it had none.
    Unpaired,
}

/// How the cells of a text are set apart.
#[derive(Clone, Copy, Debug)]
pub struct Dialect {
    /// The byte between two cells.
    pub delimiter: u8,
    /// The offset of the first row.
    pub(crate) start: usize,
}

impl Dialect {
    /// That of a text that is nothing but cells.
    pub const fn new(delimiter: u8) -> Self {
        Self {
            delimiter,
            start: 0,
        }
    }

    /// The delimiter that a first line such as `sep=;` names, or else the one that gives the most cells
    /// that the reader knows: tile codes in a grid, and names of columns in a sheet.
    pub fn of(text: &str, is_known: impl Fn(&str) -> bool) -> Self {
        let body = text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text);
        let start = text.len() - body.len();
        let hint = body.strip_prefix('"').unwrap_or(body).as_bytes();
        if let Some(&[ref name @ .., delimiter]) = hint.get(..5)
            && name.eq_ignore_ascii_case(b"sep=")
            && delimiter.is_ascii()
            && !b"\r\n\"".contains(&delimiter)
        {
            let line = body.find(['\r', '\n']).unwrap_or(body.len());
            let start = start + line + break_length(&body.as_bytes()[line..]);
            return Self { delimiter, start };
        }
        let dialect = |delimiter| Self { delimiter, start };
        let first = text.find(char::is_alphanumeric).unwrap_or(0);
        let known_cells = |&delimiter: &u8| {
            let fields = dialect(delimiter).fields(text);
            let sample = fields.take_while(|field| field.span.start() < first + SAMPLE_BYTES);
            sample.filter(|field| is_known(&field.text)).count()
        };
        let mut present = DELIMITERS.to_vec();
        present.retain(|delimiter| *delimiter == b',' || body.as_bytes().contains(delimiter));
        dialect(match present[..] {
            [only] => only,
            _ => present.into_iter().max_by_key(known_cells).unwrap_or(b','),
        })
    }

    /// The cells of `text`. A blank line is a row of one empty cell.
    pub fn fields(self, text: &str) -> impl Iterator<Item = CsvField> {
        let reader = move |quoting| {
            let mut builder = ReaderBuilder::new();
            builder.delimiter(self.delimiter).quoting(quoting).build()
        };
        let (mut quoting, mut plain) = (reader(true), None);
        let (mut at, mut place) = (self.start, [0, 0]);
        std::iter::from_fn(move || {
            if at >= text.len() && place[0] == 0 {
                return None;
            }
            let rest = &text[at..];
            let unpadded = rest.trim_start_matches(|c| c == ' ' && self.delimiter != b' ');
            let (said, length, quotes) = if !unpadded.starts_with('"') {
                let (said, length) = self.read_field(&mut quoting, rest);
                (said, length, Quotes::None)
            } else if let Some((said, length)) = self.read_quoted(&mut quoting, unpadded) {
                (said, rest.len() - unpadded.len() + length, Quotes::Paired)
            } else {
                let plain = plain.get_or_insert_with(|| reader(false));
                let (said, length) = self.read_field(plain, rest);
                (said, length, Quotes::Unpaired)
            };
            let after = &rest.as_bytes()[length..];
            let field = CsvField {
                span: Span::new(at, at + length),
                text: said,
                quotes,
                place,
                ends_row: after.first() != Some(&self.delimiter),
            };
            (at, place) = if field.ends_row {
                (at + length + break_length(after), [0, place[1] + 1])
            } else {
                (at + length + 1, [place[0] + 1, place[1]])
            };
            Some(field)
        })
    }

    /// Like [`Self::read_field`], if the cell is wholly in quotes. The reader itself never objects.
    fn read_quoted(self, reader: &mut Reader, text: &str) -> Option<(String, usize)> {
        let (said, length) = self.read_field(reader, text);
        let written = text[..length].trim_end();
        let said = said.strip_suffix(&text[written.len()..length])?;
        let is_paired = written == format!("\"{}\"", said.replace('"', "\"\""));
        is_paired.then(|| (said.to_owned(), length))
    }

    /// What the cell at the start of `text` says, and the length of what is written for it.
    fn read_field(self, reader: &mut Reader, text: &str) -> (String, usize) {
        let (mut said, mut buffer, mut length) = (Vec::new(), [0; 64], 0);
        // After a delimiter, the reader passes over no blank line and no byte-order mark.
        reader.reset();
        reader.read_field(&[self.delimiter], &mut buffer);
        loop {
            let input = &text.as_bytes()[length..];
            let (result, read, written) = reader.read_field(input, &mut buffer);
            said.extend_from_slice(&buffer[..written]);
            length += read;
            if matches!(result, ReadFieldResult::Field { .. } | ReadFieldResult::End) {
                // It has also read the delimiter or the line break, unless the text ended first.
                let length = length - usize::from(!input.is_empty());
                return (String::from_utf8_lossy(&said).into_owned(), length);
            }
        }
    }
}

/// One row, with its line break. With `quotes_text`, every cell but the numbers is in quotes.
pub fn write_row(cells: &[String], delimiter: u8, quotes_text: bool) -> String {
    let mut writer = csv::WriterBuilder::new()
        .delimiter(delimiter)
        .terminator(csv::Terminator::CRLF)
        .quote_style(if quotes_text {
            csv::QuoteStyle::NonNumeric
        } else {
            csv::QuoteStyle::Necessary
        })
        .buffer_capacity(256)
        .from_writer(Vec::new());
    let written = writer.write_record(cells).ok();
    let bytes = written.and_then(|()| writer.into_inner().ok());
    String::from_utf8(bytes.expect("writing to memory cannot fail")).expect("the cells are text")
}

/// The length of the line break that `bytes` start with.
pub(crate) fn break_length(bytes: &[u8]) -> usize {
    match bytes {
        [b'\r', b'\n', ..] => 2,
        [b'\r' | b'\n', ..] => 1,
        _ => 0,
    }
}

/// A place as a spreadsheet names it: `C4`.
pub fn cell_name([column, row]: [usize; 2]) -> String {
    let letters: Vec<char> = std::iter::successors(Some(column), |rest| (rest / 26).checked_sub(1))
        .map(|rest| char::from(b'A' + (rest % 26) as u8))
        .collect();
    format!("{}{}", String::from_iter(letters.iter().rev()), row + 1)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    #[test]
    fn names_cells_as_spreadsheets_do() {
        assert_eq!(
            [[2, 3], [25, 0], [26, 0], [701, 9], [702, 9]].map(cell_name),
            ["C4", "Z1", "AA1", "ZZ10", "AAA10"]
        );
    }

    #[test]
    fn chooses_the_delimiter_that_makes_a_table() {
        for (text, delimiter) in [
            ("id,tags\na,x;y\nb,x;z\n", b','),
            ("id;tags\na;x, y\nb;x, z\n", b';'),
            ("Hall, east\n1,0;2,0\n3,0;4,0\n", b';'),
            ("Hall; east\n1,2\n3,4\n", b','),
            ("Hall | east\n1,2\n", b','),
            ("\t1,2\n\t3,4\n", b','),
            (";;\n;1;\n;;\n", b';'),
            ("id|text\na|one, two\n", b'|'),
            ("id\ttext\na\tone; two, three\n", b'\t'),
            ("# a, b\n# c, d\nid;text\na;x,y\n", b';'),
            ("id,text,n\na,x|y\nb,p|q\n", b','),
            ("sep=:\n1,2:3,4\n", b':'),
        ] {
            let is_known = |cell: &str| {
                ["id", "tags", "text"].contains(&cell)
                    || cell.trim().trim_end_matches(",0").parse::<u8>().is_ok()
            };
            assert_eq!(Dialect::of(text, is_known).delimiter, delimiter, "{text}");
        }
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn what_is_written_is_read(rows in prop::collection::vec(prop::collection::vec("[a1 ,\"\r\n가\u{feff}]{0,90}", 1..4), 1..4), quotes_text: bool) {
            let text: String = rows.iter().map(|row| write_row(row, b',', quotes_text)).collect();
            let fields: Vec<CsvField> = Dialect::new(b',').fields(&text).collect();
            let read: Vec<Vec<String>> = fields.chunk_by(|field, _| !field.ends_row)
                .map(|row| row.iter().map(|field| field.text.clone()).collect()).collect();
            prop_assert_eq!(read, rows);
        }

        #[test]
        fn only_delimiters_and_line_breaks_stand_between_cells(text in "[a ,\"\r\n가\u{3000}]{0,30}") {
            let mut end = 0;
            for field in Dialect::new(b',').fields(&text) {
                prop_assert!(["", ",", "\r", "\n", "\r\n"].contains(&&text[end..field.span.start()]));
                end = field.span.end();
            }
            prop_assert!(["", "\r", "\n", "\r\n"].contains(&&text[end..]));
        }
    }
}
