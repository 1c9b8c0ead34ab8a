//! What the games' headless commands share: reading their arguments, and putting a report together.

use std::str::FromStr;

use serde_json::{Map, Value as Json};

/// A number in a command, unless it is infinite or no number.
pub fn finite<T: FromStr + Copy + Into<f64>>(text: &str) -> Option<T> {
    text.parse()
        .ok()
        .filter(|number: &T| (*number).into().is_finite())
}

/// Splits `ID X Y`. An id may have spaces in it.
pub fn id_and_place(argument: &str) -> Option<(String, [&str; 2])> {
    let (rest, y) = argument.rsplit_once(' ')?;
    let (id, x) = rest.trim_end().rsplit_once(' ')?;
    Some((id.trim_end().to_owned(), [x, y]))
}

/// Reads rows as the command `board` has them: `1,1,0/0,0,2`.
pub fn parse_rows<T: FromStr>(text: &str) -> Option<Vec<Vec<T>>> {
    text.split('/')
        .map(|row| {
            row.split(',')
                .map(|cell| cell.trim().parse().ok())
                .collect()
        })
        .collect()
}

/// Writes what [`parse_rows`] reads.
pub fn print_rows<T: ToString>(rows: impl IntoIterator<Item = impl AsRef<[T]>>) -> String {
    let row = |row: &[T]| row.iter().map(T::to_string).collect::<Vec<_>>().join(",");
    rows.into_iter()
        .map(|own| row(own.as_ref()))
        .collect::<Vec<_>>()
        .join("/")
}

/// The map of these keys and values, as [`crate::Game::report`] gives.
pub fn keyed<const COUNT: usize>(entries: [(&str, Json); COUNT]) -> Map<String, Json> {
    entries
        .into_iter()
        .map(|(key, value)| (key.to_owned(), value))
        .collect()
}
