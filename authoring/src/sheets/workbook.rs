//! Tables as xlsx workbooks.

use std::collections::BTreeMap;
use std::io::{self, Cursor, Read};

use calamine::{DataRef, Reader, SheetVisible, Xlsx, XlsxError};
use playbench_core::limits::MAX_FILE_BYTES;
use playbench_core::schema::Form;
use playbench_core::wording::{excerpt, quoted};
use rust_xlsxwriter::{DataValidation, DocProperties, ExcelDateTime, Format, Workbook, Worksheet};
use serde_json::Value as Json;

use super::autoconversion::formula_error;
use super::base::{BASE_COLUMN, Base};
use super::cell_value::Row;
use super::columns::{Column, Table};
use super::delimited::{escape_formula, unescape_formula};
use super::header::HeaderSearch;
use super::numbers::to_spreadsheets_digits;
use super::rows::{RawCell, SheetRow, SheetRows};

/// The most that a sheet and a cell of a workbook hold.
const MAX_ROWS: usize = 1_048_576;
const MAX_CELL_CHARACTERS: usize = 32_767;
/// A spreadsheet would round a whole number from here on, so it is written as text.
const LONG_NUMBER: f64 = 1e15;
/// The widths of a column, in characters.
const WIDTHS: std::ops::RangeInclusive<usize> = 8..=50;

/// Why a workbook cannot be written or read.
#[derive(Debug, thiserror::Error)]
pub(super) enum WorkbookError {
    #[error("a sheet holds at most {} records: use .csv", MAX_ROWS - 1)]
    TooManyRecords,
    #[error("{id} has more than the {MAX_CELL_CHARACTERS} characters that a cell holds: use .csv")]
    CellTooLong { id: String },
    #[error("the column `{0}`: {1}")]
    InColumn(String, Box<Self>),
    #[error(transparent)]
    Write(#[from] rust_xlsxwriter::XlsxError),
    #[error("it is not an xlsx workbook that can be read: {0}")]
    Unreadable(String),
    #[error("unpacked, it is larger than {} MB, which is the limit", MAX_FILE_BYTES >> 20)]
    TooLarge,
    #[error(
        "the sheets `{first}` and `{second}` both have {sign}: name the one that is meant `{collection}`"
    )]
    AmbiguousSheet {
        first: String,
        second: String,
        sign: String,
        collection: String,
    },
    #[error(
        "no visible sheet has {sign}: if the hidden sheet {} is meant, unhide it",
        quoted(name)
    )]
    HiddenSheet { name: String, sign: String },
}

pub(super) fn write(table: &Table, records: &[Row<'_>]) -> Result<Vec<u8>, WorkbookError> {
    if records.len() >= MAX_ROWS {
        return Err(WorkbookError::TooManyRecords);
    }
    let mut workbook = Workbook::new();
    // With no time of its own in it, the same content gives the same bytes.
    workbook.set_properties(
        &DocProperties::new().set_creation_datetime(&ExcelDateTime::from_ymd(2000, 1, 1)?),
    );
    let sheet = workbook.add_worksheet();
    // A sheet keeps its usual name if the collection's is not one that it may have.
    let _ = sheet.set_name(&table.collection.name);
    for (index, column) in (0..).zip(table.all_columns()) {
        write_column(sheet, index, table, column, records)
            .map_err(|error| WorkbookError::InColumn(column.name.clone(), error.into()))?;
    }
    write_bases(sheet, table, records)?;
    sheet.set_freeze_panes(1, table.id_columns().count() as u16)?;
    sheet.autofilter(
        0,
        0,
        records.len() as u32,
        table.all_columns().count() as u16,
    )?;
    Ok(workbook.save_to_buffer()?)
}

/// The column is hidden, and is within the filter so that sorting takes it along.
fn write_bases(
    sheet: &mut Worksheet,
    table: &Table,
    records: &[Row<'_>],
) -> Result<(), rust_xlsxwriter::XlsxError> {
    let index = table.all_columns().count() as u16;
    let cells = records.iter().map(|record| Base::cell(table, record));
    sheet
        .write_string(0, index, BASE_COLUMN)?
        .write_column(1, index, cells)?
        .set_column_hidden(index)?;
    Ok(())
}

fn write_column(
    sheet: &mut Worksheet,
    index: u16,
    table: &Table,
    column: &Column,
    records: &[Row<'_>],
) -> Result<(), WorkbookError> {
    // In a column that is formatted as text, what is typed later stays text too.
    let as_text = Format::new().set_num_format("@");
    if !table.is_numeric(column) && !matches!(table.form(column), Form::Bool) {
        sheet.set_column_format(index, &as_text)?;
    }
    sheet.write_string_with_format(0, index, &column.name, &Format::new().set_bold())?;
    let mut width = column.name.chars().count() + 2;
    for (row, record) in (1..).zip(records) {
        let value = record.cell(column);
        let text = table.text(column, &value);
        width = width.max(text.len());
        let is_too_long = text.encode_utf16().count() > MAX_CELL_CHARACTERS;
        // A workbook's number or boolean would lose the form of `1.0` or `Some(true)`.
        let keeps_form = |shown: String| value.ron.as_ref().is_none_or(|ron| *ron == shown);
        let number = value
            .json
            .as_f64()
            .filter(|number| keeps_form(number.to_string()));
        match (&value.json, number) {
            (_, Some(number))
                if matches!(table.form(column), Form::Float(_))
                    || column.is_computed()
                    || number.abs() < LONG_NUMBER =>
            {
                sheet.write_number(row, index, number)?
            }
            (Json::Bool(is_on), _) if keeps_form(is_on.to_string()) => {
                sheet.write_boolean(row, index, *is_on)?
            }
            // An empty cell leaves a grid as it is.
            _ if text.is_empty()
                || is_too_long && column.shape.is_none() && !column.is_computed() =>
            {
                continue;
            }
            _ if is_too_long => {
                return Err(WorkbookError::CellTooLong {
                    id: Json::from(table.collection.id_in_row(&record.json)).to_string(),
                });
            }
            // A workbook needs no guard, but text that seems to have one would lose it on its way back.
            _ if text.starts_with('\'') => {
                sheet.write_string_with_format(row, index, escape_formula(&text), &as_text)?
            }
            _ => sheet.write_string_with_format(row, index, text, &as_text)?,
        };
    }
    sheet.set_column_width(
        index,
        (width + 1).clamp(*WIDTHS.start(), *WIDTHS.end()) as f64,
    )?;
    let schema = &table.collection.schema;
    if let Form::Enum(variants) = table.form(column)
        && column
            .shape
            .is_some_and(|shape| !schema[schema.required(shape)].spelling.is_open)
        && variants.iter().all(|variant| variant.payload.is_none())
    {
        let names = Vec::from_iter(variants.iter().map(|variant| &variant.name));
        // A list that is too long for a workbook is only not offered.
        if let Ok(choices) = DataValidation::new().allow_list_strings(&names) {
            sheet.add_data_validation(1, index, MAX_ROWS as u32 - 1, index, &choices)?;
        }
    }
    Ok(())
}

/// Of the visible sheets, the one that is named for the collection, or else the only one with a header for it.
pub(super) fn read(search: &impl HeaderSearch, bytes: &[u8]) -> Result<SheetRows, WorkbookError> {
    let unreadable = |reason: &dyn std::fmt::Display| WorkbookError::Unreadable(reason.to_string());
    if bytes.starts_with(&[0xd0, 0xcf, 0x11, 0xe0]) {
        return Err(unreadable(
            &"it has a password, or is in the old .xls format",
        ));
    }
    if is_too_large(bytes).map_err(|error| unreadable(&error))? {
        return Err(WorkbookError::TooLarge);
    }
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(|error| unreadable(&error))?;
    let (mut names, mut hidden) = (Vec::new(), Vec::new());
    for sheet in workbook.sheets_metadata() {
        match sheet.visible {
            SheetVisible::Visible => names.push(sheet.name.clone()),
            _ => hidden.push(sheet.name.clone()),
        }
    }
    if let Some(own) = names
        .iter()
        .find(|name| name.eq_ignore_ascii_case(search.collection()))
    {
        names = vec![own.clone()];
    }
    let (mut best, mut first, mut second) = (None, None, None);
    for name in names {
        let rows = match rows(&mut workbook, &name) {
            Err(XlsxError::NotAWorksheet(_)) => continue,
            rows => rows.map_err(|error| unreadable(&error))?,
        };
        let rank = search.rank(&rows);
        if rank > best {
            (best, second) = (rank, None);
            first = Some((name, rows));
        } else if rank == best && rank.is_some() {
            second.get_or_insert(name);
        }
    }
    let sign = search.sign();
    match (first, second, hidden.into_iter().next()) {
        (Some((first, _)), Some(second), _) => Err(WorkbookError::AmbiguousSheet {
            first,
            second,
            sign,
            collection: search.collection().to_owned(),
        }),
        (None, _, Some(name)) => Err(WorkbookError::HiddenSheet { name, sign }),
        (first, ..) => Ok(SheetRows {
            rows: first.map(|(_, rows)| rows).unwrap_or_default(),
            default_mark: '.',
        }),
    }
}

/// Unpacks to nowhere, since the sizes that an archive states may be false.
fn is_too_large(bytes: &[u8]) -> io::Result<bool> {
    let (mut archive, mut total) = (zip::ZipArchive::new(Cursor::new(bytes))?, 0);
    for index in 0..archive.len() {
        let part = archive.by_index(index)?;
        total += if part.size() > MAX_FILE_BYTES {
            MAX_FILE_BYTES + 1
        } else {
            io::copy(&mut part.take(MAX_FILE_BYTES + 1 - total), &mut io::sink())?
        };
        if total > MAX_FILE_BYTES {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Reads cell by cell: a sheet as a rectangle could be vast for one stray cell far away.
fn rows(workbook: &mut Xlsx<Cursor<&[u8]>>, sheet: &str) -> Result<Vec<SheetRow>, XlsxError> {
    let (mut reader, mut rows) = (
        workbook.worksheet_cells_reader(sheet)?,
        BTreeMap::<u32, BTreeMap<usize, RawCell>>::new(),
    );
    // One long shared string may stand in any number of cells.
    let mut bytes_left = MAX_FILE_BYTES as usize;
    let mut spend = |content: &RawCell| {
        let left =
            bytes_left.checked_sub(size_of::<RawCell>() + content.text().map_or(0, str::len));
        let Some(left) = left else {
            return Err(XlsxError::Unexpected(
                "its cells hold more than the limit for a file",
            ));
        };
        bytes_left = left;
        Ok(())
    };
    while let Some(cell) = reader.next_cell_with_formula()? {
        let text = |text: &str| RawCell::Text(unescape_formula(text).to_owned());
        let number = |text| RawCell::Number { text, format: None };
        let content = match cell.value {
            DataRef::Empty if cell.formula.is_some() => RawCell::Invalid(
                "its formula has no result yet: open the workbook in a spreadsheet, and save it"
                    .to_owned(),
            ),
            DataRef::Empty | DataRef::SharedString("") => continue,
            DataRef::String(own) if own.is_empty() => continue,
            DataRef::String(own) => text(&own),
            DataRef::SharedString(shared) => text(shared),
            DataRef::Bool(is_on) => RawCell::Text(is_on.to_string().to_uppercase()),
            DataRef::Int(whole) => number(whole.to_string()),
            DataRef::Float(whole) if whole.fract() == 0.0 => number(whole.to_string()),
            DataRef::Float(fraction) => number(to_spreadsheets_digits(fraction).to_string()),
            DataRef::Error(error) => RawCell::Invalid(formula_error(&error.to_string())),
            DataRef::DateTime(_) | DataRef::DateTimeIso(_) | DataRef::DurationIso(_) => {
                RawCell::Invalid(
                    "the spreadsheet has made a date or a time of it: format the column as text, \
                     and type it again"
                        .to_owned(),
                )
            }
        };
        spend(&content)?;
        rows.entry(cell.pos.0)
            .or_default()
            .insert(cell.pos.1 as usize, content);
    }
    drop(reader);
    let mut reader = workbook.worksheet_cells_reader(sheet)?;
    while let Some((row, column, style)) = reader.next_style_id()? {
        let cell = rows
            .get_mut(&row)
            .and_then(|row| row.get_mut(&(column as usize)));
        if let Some(RawCell::Number { text, format }) = cell
            && let Some(own) = reader
                .styles()
                .get(style)
                .and_then(|style| style.number_format.as_ref())
        {
            let code = own.format_code.as_str();
            let is_plain = code.eq_ignore_ascii_case("General")
                || code == "@"
                || code == "0" && !text.contains('.');
            *format = (!is_plain).then(|| excerpt(code));
        }
    }
    drop(reader);
    // Merged cells show one value, which the file has only in the first of them.
    for region in workbook
        .merge_cells_by_sheet_name(sheet)?
        .iter()
        .filter(|region| region.start.0 <= region.end.0)
    {
        let Some(shown) = rows
            .get(&region.start.0)
            .and_then(|row| row.get(&(region.start.1 as usize)))
            .cloned()
        else {
            continue;
        };
        for (_, row) in rows.range_mut(region.start.0..=region.end.0) {
            for column in region.start.1..=region.end.1 {
                spend(&shown)?;
                row.insert(column as usize, shown.clone());
            }
        }
    }
    let row = |(index, cells): (u32, BTreeMap<_, _>)| SheetRow {
        index: index as usize,
        cells: cells.into_iter().collect(),
        width: usize::MAX,
    };
    Ok(rows.into_iter().map(row).collect())
}
