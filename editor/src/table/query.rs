//! Which records a table shows, and in which order.

use std::cmp::Ordering;

use playbench_authoring::sheets::{Column, Row, Table};
use playbench_core::schema::Form;
use playbench_core::{Project, suggestion};
use playbench_sim::Memo;
use serde_json::Value as Json;
use thiserror::Error;

use super::QueryResult;
use super::rows::{evaluation_for, row_of};
use crate::record_order::records_in_order;

#[derive(Clone, Default, PartialEq)]
pub(super) struct Query {
    /// Terms between spaces, all of which must hold. Those that say what one column equals are alternatives.
    pub(super) filter: String,
    /// The column to sort by, and whether the greatest comes first.
    pub(super) sort: Option<(String, bool)>,
}

/// A longer one comes before any that it starts with.
const RELATIONS: [&str; 7] = ["!=", "<=", ">=", "=", "<", ">", ":"];

/// Why a table's filter cannot be read.
#[derive(Clone, Debug, Error)]
pub(super) enum FilterError {
    #[error("There is no column `{name}`: {suggestion}")]
    UnknownColumn { name: String, suggestion: String },
    #[error("`{0}` needs a number after it")]
    NotANumber(&'static str),
}

enum Term<'a> {
    /// Some cell contains this.
    Word(String),
    Relation(&'a Column, &'static str, String),
}

/// The terms of a filter. Double quotes keep spaces in one.
fn words(filter: &str) -> Vec<&str> {
    let mut is_quoted = false;
    let ends_word = |c: char| {
        is_quoted ^= c == '"';
        c.is_whitespace() && !is_quoted
    };
    filter
        .split(ends_word)
        .filter(|word| !word.is_empty())
        .collect()
}

impl<'a> Term<'a> {
    fn read(word: &str, table: &'a Table) -> Result<Self, FilterError> {
        let bare = |text: &str| text.replace('"', "").to_lowercase();
        let found = RELATIONS
            .into_iter()
            .filter_map(|relation| Some((word.find(relation)?, relation)))
            .min_by_key(|(at, _)| *at);
        let Some((at, relation)) = found.filter(|(at, _)| *at > 0 && !word.starts_with('"')) else {
            return Ok(Self::Word(bare(word)));
        };
        let name = &word[..at];
        let value = bare(&word[at + relation.len()..]);
        let column = table
            .all_columns()
            .find(|column| column.name == name)
            .or_else(|| {
                table
                    .all_columns()
                    .find(|column| column.name.eq_ignore_ascii_case(name))
            });
        let column = column.ok_or_else(|| FilterError::UnknownColumn {
            name: name.to_owned(),
            suggestion: suggestion(name, table.all_columns().map(|column| column.name.as_str())),
        })?;
        if relation.contains(['<', '>']) && value.parse::<f64>().is_err() {
            return Err(FilterError::NotANumber(relation));
        }
        Ok(Self::Relation(column, relation, value))
    }

    fn matches(&self, table: &Table, row: &Row<'_>) -> bool {
        let text = |column: &Column| table.text(column, &row.cell(column)).to_lowercase();
        match self {
            Self::Word(word) => table
                .all_columns()
                .filter(|column| column.has_cells())
                .any(|column| text(column).contains(word)),
            Self::Relation(column, relation, wanted) => {
                let value = column.value(&row.json);
                let text = text(column);
                let order = value
                    .as_f64()
                    .zip(wanted.parse().ok())
                    .and_then(|(own, wanted)| own.partial_cmp(&wanted));
                // A variant equals its name whatever it carries, and a list equals each of its items.
                let is_equal = order == Some(Ordering::Equal)
                    || text == *wanted
                    || matches!(table.form(column), Form::Enum(_))
                        && text.split('(').next() == Some(wanted)
                    || value.is_array() && text.split(", ").any(|item| item == wanted);
                match *relation {
                    "=" => is_equal,
                    "!=" => !is_equal,
                    ":" => text.contains(wanted),
                    _ => order.is_some_and(|order| {
                        relation.contains(match order {
                            Ordering::Less => '<',
                            Ordering::Equal => '=',
                            Ordering::Greater => '>',
                        })
                    }),
                }
            }
        }
    }

    /// The column that it says the value of.
    fn equality_column(&self) -> Option<&str> {
        if let Self::Relation(column, "=", _) = self {
            Some(&column.name)
        } else {
            None
        }
    }
}

impl Query {
    pub(super) fn rows(&self, project: &Project, table: &Table, memo: &Memo) -> QueryResult {
        let terms: Vec<Term<'_>> = words(&self.filter)
            .into_iter()
            .map(|word| Term::read(word, table))
            .collect::<Result<_, _>>()?;
        let sort = self.sort.as_ref().and_then(|(name, is_descending)| {
            Some((
                table.all_columns().find(|column| column.name == *name)?,
                *is_descending,
            ))
        });
        let records = records_in_order(project, &table.collection);
        let is_wanted = |row: &Row<'_>| {
            let alternatives = |term: &Term<'_>| {
                term.equality_column().is_some()
                    && terms.iter().any(|other| {
                        other.equality_column() == term.equality_column()
                            && other.matches(table, row)
                    })
            };
            terms
                .iter()
                .all(|term| term.matches(table, row) || alternatives(term))
        };
        let reads_values = !terms.is_empty() || sort.is_some();
        let evaluation = reads_values
            .then(|| evaluation_for(table, memo, project))
            .flatten();
        let mut rows = Vec::new();
        for &record in &records {
            let row = if reads_values {
                row_of(
                    table,
                    evaluation.as_deref(),
                    record,
                    record.json_without_layers(),
                )
            } else {
                Row {
                    record: None,
                    json: Json::Null,
                }
            };
            if is_wanted(&row) {
                let key = sort.map(|(column, _)| {
                    (
                        column.value(&row.json).as_f64(),
                        table.text(column, &row.cell(column)).to_lowercase(),
                    )
                });
                rows.push((record.id(), key.unwrap_or_default()));
            }
        }
        if let Some((_, is_descending)) = sort {
            rows.sort_by(|(_, (a_number, a)), (_, (b_number, b))| {
                let order = match (a_number, b_number) {
                    (Some(a), Some(b)) => a.total_cmp(b),
                    _ => a_number
                        .is_none()
                        .cmp(&b_number.is_none())
                        .then_with(|| alphanumeric_sort::compare_str(a, b)),
                };
                // Empty cells come last either way.
                a.is_empty().cmp(&b.is_empty()).then(if is_descending {
                    order.reverse()
                } else {
                    order
                })
            });
        }
        Ok((
            rows.into_iter().map(|(id, _)| id.to_owned()).collect(),
            records.len(),
        ))
    }

    fn term(column: &Column, value: &str) -> String {
        if value.contains(' ') {
            format!("{}=\"{value}\"", column.name)
        } else {
            format!("{}={value}", column.name)
        }
    }

    /// Whether the filter asks for this value of a column.
    pub(super) fn asks_for(&self, column: &Column, value: &str) -> bool {
        words(&self.filter)
            .iter()
            .any(|word| word.eq_ignore_ascii_case(&Self::term(column, value)))
    }

    pub(super) fn toggle(&mut self, column: &Column, value: &str) {
        let term = Self::term(column, value);
        let mut words = words(&self.filter);
        if self.asks_for(column, value) {
            words.retain(|word| !word.eq_ignore_ascii_case(&term));
        } else {
            words.push(&term);
        }
        self.filter = words.join(" ");
    }
}
