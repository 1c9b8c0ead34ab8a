//! Reads sokoban levels from a file that is no part of a project: a collection, or one grid.

use std::fmt::Display;
use std::path::Path;

use playbench::inputs::contents_of;
use playbench::{Failure, output};
use playbench_core::files::Contents;
use playbench_core::grid::read_cells;
use playbench_core::text::{Encoding, MalformedText, UnknownEncoding};
use playbench_core::{Project, ProjectPath, RecordType};

use crate::formats;
use crate::formats::{BadLevel, Entry};
use crate::schema::{Stage, Tile};

/// Why the bytes of a collection are no text.
#[derive(Debug, thiserror::Error)]
enum DecodeError {
    #[error("{}", .0.message_with_help())]
    Malformed(MalformedText),
    #[error("in its XML declaration, {0}")]
    UnknownDeclaredEncoding(UnknownEncoding),
    #[error("{0}: correct its `encoding=`")]
    WrongDeclaredEncoding(MalformedText),
}

/// Why the file beside a grid gives the player no start.
#[derive(Debug, thiserror::Error)]
enum StartFileError {
    #[error(transparent)]
    Unreadable(#[from] Failure),
    #[error("it has no column `{0}`")]
    NoColumn(&'static str),
    #[error("it has no row under its header")]
    NoRow,
    #[error("`{name}` is `{value}`, which is no whole number from 0 up")]
    NotANumber { name: &'static str, value: String },
    #[error(
        "the start, column {x} and row {y} from 0 at the top left, is not a free cell of the grid"
    )]
    NotFree { x: usize, y: usize },
}

pub(crate) fn is_grid(file: &Path) -> bool {
    file.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("csv"))
}

/// Every level of the file in order, each good or bad.
pub(crate) fn read(
    file: &Path,
    encoding: Encoding,
) -> Result<Vec<Result<Entry, BadLevel>>, Failure> {
    let contents = contents_of(file)?;
    if is_grid(file) {
        return Ok(vec![read_grid(file, contents, encoding)]);
    }
    let refused = |error: &dyn Display| {
        Failure::Refused(output::escape(format_args!("{}: {error}", file.display())))
    };
    let text = decode(contents.bytes(), encoding).map_err(|error| refused(&error))?;
    formats::read(&text).map_err(|error| refused(&error))
}

/// The text of a collection. What an XML file declares goes before `encoding`.
fn decode(bytes: &[u8], encoding: Encoding) -> Result<String, DecodeError> {
    let Some(label) = formats::declared_encoding(bytes) else {
        return encoding.decode(bytes).map_err(DecodeError::Malformed);
    };
    let declared = label
        .parse::<Encoding>()
        .map_err(DecodeError::UnknownDeclaredEncoding)?;
    (declared.decode(bytes)).map_err(DecodeError::WrongDeclaredEncoding)
}

/// Reads a grid as the only stage of a project, so that it is read exactly as it would be in one.
fn read_grid(file: &Path, contents: Contents, encoding: Encoding) -> Result<Entry, BadLevel> {
    let manifest = format!(r#"(format: 1, encoding: "{encoding}", games: ["sokoban"])"#);
    let files = [
        ("playbench.ron", manifest.into()),
        ("sokoban/stages/only.csv", contents),
    ];
    let files = files
        .into_iter()
        .filter_map(|(name, contents)| Some((ProjectPath::new(name).ok()?, contents)));
    let project = Project::from_files(
        Path::new(""),
        vec![crate::schema::definition()],
        files.collect(),
    );
    let mut grid = project
        .records(Stage::COLLECTION)
        .find_map(|record| record.grid())
        .map(|grid| Tile::rows_of(grid.rows()))
        .unwrap_or_default();
    let bad = |line: u32, reason: String| BadLevel {
        level: 1,
        line: line as usize,
        reason,
    };
    let start_file = file.with_file_name(format!(
        "stage{}",
        file.file_name().unwrap_or_default().display()
    ));
    match project.findings().iter().find(|finding| finding.is_error()) {
        None => {}
        Some(finding)
            if finding.code == "tile-count"
                && start_file.exists()
                && !grid.iter().flatten().any(|tile| tile.has_player()) =>
        {
            put_player(&mut grid, &start_file, encoding)
                .map_err(|error| bad(1, format!("{}: {error}", start_file.display())))?;
        }
        Some(finding) => {
            return Err(bad(finding.line, finding.message_with_help()));
        }
    }
    Ok(Entry {
        grid,
        id: None,
        title: None,
        author: None,
        solution: None,
        exported: None,
        line: 1,
    })
}

/// Unity projects keep the start beside the grid, in the columns `PosX` and `PosY` of a table.
fn put_player(
    grid: &mut [Vec<Tile>],
    start_file: &Path,
    encoding: Encoding,
) -> Result<(), StartFileError> {
    let rows = read_cells(&contents_of(start_file)?, encoding);
    let column_of =
        |row: &[String], name: &str| row.iter().position(|cell| cell.eq_ignore_ascii_case(name));
    let header = rows
        .iter()
        .position(|row| column_of(row, "PosX").is_some())
        .ok_or(StartFileError::NoColumn("PosX"))?;
    let values = rows[header + 1..]
        .iter()
        .find(|row| row.iter().any(|cell| !cell.is_empty()))
        .ok_or(StartFileError::NoRow)?;
    let [x, y] = ["PosX", "PosY"].map(|name| {
        let value = values
            .get(column_of(&rows[header], name).ok_or(StartFileError::NoColumn(name))?)
            .map_or("", String::as_str);
        let number = value
            .replace(',', ".")
            .parse()
            .ok()
            .filter(|number: &f64| *number >= 0.0 && number.fract() == 0.0);
        number
            .map(|number| number as usize)
            .ok_or_else(|| StartFileError::NotANumber {
                name,
                value: value.to_owned(),
            })
    });
    let (x, y) = (x?, y?);
    match grid.get_mut(y).and_then(|row| row.get_mut(x)) {
        Some(tile @ Tile::Floor) => *tile = Tile::Player,
        Some(tile @ Tile::Goal) => *tile = Tile::PlayerOnGoal,
        _ => return Err(StartFileError::NotFree { x, y }),
    }
    Ok(())
}
