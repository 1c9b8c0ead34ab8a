//! The text of a cell: how a value is shown in one, and how what a person put there is read.

use std::borrow::Cow;

use playbench_core::ron::{self, Ron};
use playbench_core::schema::{Form, Notation, Role, Schema, ShapeId, same_value};
use playbench_core::suggestion;
use serde_json::Value as Json;
use unicode_normalization::UnicodeNormalization;

use super::base::comparable;
use super::cell_value::{CellValue, has_free_form_part};
use super::columns::{Column, Table};
use super::error::CellError;
use super::numbers::{self, DecimalMark};
use super::{autoconversion, mojibake};

/// What the text of a cell does to a value.
#[derive(Clone, Debug, PartialEq)]
pub enum CellChange {
    /// Nothing: it says what the value is already.
    Same,
    /// It gives it this value, or with none takes it away.
    Changed(Option<CellValue>),
}

impl Table {
    /// A value of a column as the text of a cell.
    pub fn text(&self, column: &Column, value: &CellValue) -> String {
        let own = value.ron.clone();
        own.unwrap_or_else(|| self.json_text(column, &value.json))
    }

    /// Like [`Self::text`], with any free-form part as JSON. Older sheets have that.
    pub(super) fn json_text(&self, column: &Column, value: &Json) -> String {
        match (column.shape, value) {
            (Some(shape), _) => cell_text(&self.collection.schema, shape, value),
            (None, Json::Null) => String::new(),
            (None, Json::String(text)) => text.clone(),
            (None, Json::Array(items)) if column.is_computed() => {
                Vec::from_iter(items.iter().map(|item| self.json_text(column, item))).join(", ")
            }
            (None, other) => other.to_string(),
        }
    }

    /// Reads the text of a cell whose value was `old`, or says why it is no value of its column.
    pub fn read(
        &self,
        column: &Column,
        old: &CellValue,
        text: &str,
        mark: DecimalMark,
    ) -> Result<CellChange, CellError> {
        let shown = self.text(column, old);
        if self.alike(column, text, &shown) {
            return Ok(CellChange::Same);
        }
        let schema = &self.collection.schema;
        let new = match column.shape {
            None if text.trim().is_empty() => return Ok(CellChange::Same),
            None => {
                let rows = serde_json::from_str::<Vec<Vec<i32>>>(text);
                Some(Json::from(rows.map_err(|_| CellError::NotAGrid)?).into())
            }
            Some(shape) if self.is_blank(column, text) => self.blank(column, shape)?,
            Some(shape) if column.is_id() => Some(read_cell(schema, shape, text, mark)?.into()),
            Some(shape) => Some(read_value(schema, shape, text, mark)?),
        };
        let is_same = new.as_ref().is_some_and(|new| {
            if new.ron.is_some() || old.ron.is_some() {
                return self.text(column, new) == shown;
            }
            same_value(&new.json, &old.json)
                || numbers::differ_past_spreadsheets_digits(&new.json, &old.json)
        });
        Ok(if is_same {
            CellChange::Same
        } else {
            CellChange::Changed(new)
        })
    }

    /// Like [`Self::read`], for a cell that has been through a spreadsheet, which may have corrupted it.
    pub fn read_imported(
        &self,
        column: &Column,
        old: &CellValue,
        text: &str,
        mark: DecimalMark,
    ) -> Result<CellChange, CellError> {
        let shown = self.text(column, old);
        if self.alike(column, text, &shown) {
            return Ok(CellChange::Same);
        }
        let language = column
            .path
            .last()
            .filter(|_| column.is_language)
            .map(String::as_str);
        let corruption = match self.form(column) {
            Form::Integer(_) if autoconversion::has_lost_last_digits(&shown, text) => {
                autoconversion::corruption(&shown, text)
            }
            Form::Float(_) if numbers::is_shortened_to_fit(&old.json, text) => {
                return Ok(CellChange::Same);
            }
            Form::Integer(_) | Form::Float(_) | Form::Bool | Form::Enum(_) => None,
            // A spreadsheet saves `1.0` as `1`.
            Form::Any | Form::Union { .. }
                if old.is_number()
                    && old.json.is_f64()
                    && comparable(self, column, old) == text.trim() =>
            {
                return Ok(CellChange::Same);
            }
            Form::Any | Form::Union { .. } if old.json.is_boolean() || old.is_number() => None,
            _ => mojibake::corruption(&shown, text, language)
                .or_else(|| autoconversion::corruption(&shown, text)),
        };
        match corruption {
            Some(corruption) => Err(CellError::Corrupted(corruption)),
            None => self.read(column, old, text, mark),
        }
    }

    /// A cell without the spaces around it, unless it holds text, of which they are a part.
    fn significant<'a>(&self, column: &Column, text: &'a str) -> &'a str {
        match self.form(column) {
            Form::String {
                role: Role::Plain, ..
            } if !column.is_id() => text,
            _ => text.trim(),
        }
    }

    pub(super) fn is_blank(&self, column: &Column, text: &str) -> bool {
        self.significant(column, text).is_empty()
    }

    /// Whether two cells differ only as a trip through a spreadsheet makes them.
    pub(super) fn alike(&self, column: &Column, a: &str, b: &str) -> bool {
        a == b || normalized(self.significant(column, a)) == normalized(self.significant(column, b))
    }

    /// What an empty cell stands for.
    pub(super) fn blank(
        &self,
        column: &Column,
        shape: ShapeId,
    ) -> Result<Option<CellValue>, CellError> {
        let schema = &self.collection.schema;
        let own = &schema[shape];
        let can_leave_out = column.can_be_absent && column.default.is_none();
        let empty = match &own.form {
            // A default that only the game knows need not be empty.
            _ if can_leave_out && !own.has_unknown_default => return Ok(None),
            Form::Optional(_) | Form::Unit => return Ok(Some(Json::Null.into())),
            Form::String {
                role: Role::Plain, ..
            } if !matches!(own.spelling.notation, Notation::Char | Notation::Unquoted) => "".into(),
            Form::List { .. } if own.spelling.notation != Notation::Array => {
                Json::Array(Vec::new())
            }
            Form::Map { .. } => Json::Object(serde_json::Map::new()),
            Form::Union { .. } if schema.branch_of(shape, &Json::Null).is_some() => Json::Null,
            _ if can_leave_out => return Ok(None),
            _ => {
                let default = column.default.clone().ok_or(CellError::Empty)?;
                return Ok(Some(default.into()));
            }
        };
        schema
            .validate(shape, &empty)
            .map(|empty| Some(empty.into()))
            .map_err(|_| CellError::Empty)
    }
}

/// A value as a person would type it: text without quotes, a list of names between commas, and RON for the rest.
pub fn cell_text(schema: &Schema, shape: ShapeId, value: &Json) -> String {
    let [opener, _] = list_brackets(schema, schema.required(shape));
    let is_plain = |name: &&str| {
        !name.is_empty() && name.trim() == *name && !name.contains([',', '[', '\n', opener])
    };
    match (&schema[schema.required(shape)].form, value) {
        (_, Json::Null) => String::new(),
        (Form::String { .. } | Form::Enum(_), Json::String(text)) => text.clone(),
        (Form::Map { .. }, Json::Object(entries)) if entries.is_empty() => String::new(),
        (Form::List { item, .. }, Json::Array(items))
            if let Some(names) = items
                .iter()
                .map(|item| item.as_str().filter(is_plain))
                .collect::<Option<Vec<_>>>()
                && (names.is_empty() || is_name(schema, *item)) =>
        {
            names.join(", ")
        }
        _ => schema.print(schema.required(shape), value),
    }
}

/// The brackets that a list of this shape is written in.
fn list_brackets(schema: &Schema, shape: ShapeId) -> [char; 2] {
    match schema[shape].spelling.notation {
        Notation::Array => ['(', ')'],
        _ => ['[', ']'],
    }
}

/// Whether values of this shape can stand in a list with only commas between them.
pub(super) fn is_name(schema: &Schema, shape: ShapeId) -> bool {
    match &schema[shape].form {
        Form::Enum(variants) => variants.iter().all(|variant| variant.payload.is_none()),
        form => matches!(form, Form::String { .. }),
    }
}

/// Like [`read_cell`], and keeps the RON of a value that has a free-form part.
fn read_value(
    schema: &Schema,
    shape: ShapeId,
    text: &str,
    mark: DecimalMark,
) -> Result<CellValue, CellError> {
    let json = read_cell(schema, shape, text, mark)?;
    if !has_free_form_part(schema, shape, &json) {
        return Ok(json.into());
    }
    let [opener, closer] = list_brackets(schema, schema.required(shape));
    let typed = [text.to_owned(), format!("{opener}{text}\n{closer}")]
        .into_iter()
        .find(|ron| schema.parse(shape, ron).is_ok_and(|own| own == json));
    // `TRUE`, and words without their quotes, are not the RON of their value.
    let ron = typed.unwrap_or_else(|| schema.print(shape, &json));
    Ok(CellValue::typed(schema, shape, ron))
}

/// Reads what [`cell_text`] gives, and the other ways in which people write the same.
pub fn read_cell(
    schema: &Schema,
    shape: ShapeId,
    text: &str,
    mark: DecimalMark,
) -> Result<Json, CellError> {
    let (shape, word) = (schema.required(shape), text.trim());
    let [opener, closer] = list_brackets(schema, shape);
    let has_brackets = word.starts_with(['[', opener]);
    let value = match &schema[shape].form {
        Form::String {
            role: Role::Plain, ..
        } => text.replace("\r\n", "\n").into(),
        Form::String { .. } => word.into(),
        form @ (Form::Integer(_) | Form::Float(_)) => {
            return Ok(schema.parse(
                shape,
                &numbers::plain(word, mark, matches!(form, Form::Integer(_)))?,
            )?);
        }
        Form::Bool => match &*word.to_lowercase() {
            "true" | "yes" | "y" | "1" => true.into(),
            "false" | "no" | "n" | "0" => false.into(),
            _ => return Err(CellError::NotABool(word.to_owned())),
        },
        Form::Enum(variants) if !word.contains('(') => {
            let names = || variants.iter().map(|variant| variant.name.as_str());
            let name = names()
                .find(|name| *name == word)
                .or_else(|| only(names().filter(|name| loose_form(name) == loose_form(word))));
            let parse = |name| schema.parse(shape, &Ron::name(name).inline());
            return match name {
                Some(name) => Ok(parse(name)?),
                // It is an alias, or a new variant of an open enum.
                None if ron::is_name(word)
                    && let Ok(value) = parse(word) =>
                {
                    Ok(value)
                }
                None => Err(CellError::UnknownVariant(
                    word.to_owned(),
                    suggestion(word, names()),
                )),
            };
        }
        Form::List { item, .. }
            if is_name(schema, *item)
                && !has_brackets
                && !(schema[*item].spelling.is_open && word.contains('(')) =>
        {
            let names = word
                .split([',', '\n'])
                .map(str::trim)
                .filter(|name| !name.is_empty());
            names
                .map(|name| read_cell(schema, *item, name, mark))
                .collect::<Result<_, _>>()?
        }
        Form::List { .. }
            if !has_brackets
                && word
                    .as_bytes()
                    .windows(3)
                    .any(|three| matches!(three, [b'0'..=b'9', b',', b'0'..=b'9'])) =>
        {
            return Err(CellError::AmbiguousList(word.to_owned()));
        }
        Form::Map { .. } if !word.starts_with('{') => {
            return Err(CellError::NotAMap);
        }
        Form::List { .. } if !has_brackets => {
            return Ok(schema.parse(shape, &format!("{opener}{word}\n{closer}"))?);
        }
        Form::List { .. }
            if let Some(items) = word
                .strip_prefix('[')
                .and_then(|rest| rest.strip_suffix(']')) =>
        {
            return Ok(schema.parse(shape, &format!("{opener}{items}{closer}"))?);
        }
        Form::Any | Form::Union { .. } if matches!(word, "TRUE" | "FALSE") => {
            (word == "TRUE").into()
        }
        Form::Any
            if word.starts_with(char::is_alphabetic)
                && !word.contains(['(', '"'])
                && schema.parse(shape, word).is_err() =>
        {
            word.into()
        }
        _ => return Ok(schema.parse(shape, word)?),
    };
    Ok(schema.validate(shape, &value)?)
}

/// Text with the line breaks and the Unicode form that spreadsheets change made the same.
pub(super) fn normalized(text: &str) -> Cow<'_, str> {
    if text.is_ascii() && !text.contains('\r') {
        return text.into();
    }
    text.replace("\r\n", "\n")
        .replace('\r', "\n")
        .nfc()
        .collect()
}

/// A name without its case, spaces and punctuation.
pub fn loose_form(name: &str) -> String {
    name.nfkc()
        .filter(|c| c.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}

/// The item of an iterator that has exactly one.
pub(super) fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}
