//! Makes the fields of a new type from the columns of a sheet.

use std::collections::{HashMap, HashSet};

use playbench_core::ron::is_name;
use playbench_core::wording::quoted;
use playbench_core::{Project, id};
use serde_json::{Map, Value as Json, json};

use super::cell::loose_form;
use super::header::KEY_NAMES;
use super::inference::{CellType, ColumnType};
use super::languages::is_language;

/// The field that the columns of a translation sheet become.
const TEXT_FIELD: &str = "text";
/// The columns that a translation sheet may have for its translators.
const COMMENT_NAMES: [&str; 6] = [
    "comment",
    "comments",
    "context",
    "description",
    "note",
    "notes",
];

pub(super) struct NewColumn<'a> {
    /// Its position in the sheet.
    pub(super) index: usize,
    /// The name of its cell in the header.
    pub(super) place: String,
    pub(super) header: &'a str,
    pub(super) inferred: ColumnType,
    pub(super) is_id: bool,
    /// The collection whose ids it holds.
    pub(super) target: Option<String>,
}

impl NewColumn<'_> {
    /// Its header, with `_` for what a field's name cannot have. An import takes the two for the same.
    pub(super) fn field_name(&self) -> String {
        field_name(self.header)
    }

    /// The text and the language that it holds, if its header and its cells may mean that.
    fn translation(&self, project: &Project) -> Option<(&str, String)> {
        let (text, language) = self.header.rsplit_once('.').unwrap_or(("", self.header));
        let mut known = project.languages().into_iter();
        let known = known.find(|own| loose_form(own) == loose_form(language));
        let language = known.or(is_language(language).then_some(language))?;
        (!self.is_id && self.inferred.cells == CellType::Text).then(|| (text, language.to_owned()))
    }

    /// Whether it has the name that a translation sheet gives its ids.
    pub(super) fn is_named_key(&self) -> bool {
        KEY_NAMES.contains(&&*loose_form(self.header))
    }

    /// Godot's comment columns start with `_`.
    fn is_comment(&self) -> bool {
        self.header.starts_with('_') || COMMENT_NAMES.contains(&&*loose_form(self.header))
    }
}

/// Whether all columns but the `id` and the comments are named for a language, and hold text.
pub(super) fn is_translation_sheet(
    project: &Project,
    columns: &[NewColumn<'_>],
    id: &NewColumn<'_>,
) -> bool {
    let mut languages = Vec::new();
    for column in columns.iter().filter(|column| column.index != id.index) {
        match column.translation(project) {
            Some(("", language)) => languages.push(language),
            _ if column.is_id || column.is_comment() => {}
            _ => return false,
        }
    }
    match &languages[..] {
        [] => false,
        // A lone `to` or `id` is hardly a language.
        [only] => {
            only != "id" && (id.is_named_key() || project.languages().contains(&only.as_str()))
        }
        _ => true,
    }
}

fn field_name(header: &str) -> String {
    let header = id::composed(header);
    let words = header.split(|c: char| c == '.' || !is_name(c.encode_utf8(&mut [0; 4])));
    Vec::from_iter(words.filter(|word| !word.is_empty())).join("_")
}

#[derive(Default)]
pub(super) struct NewType {
    properties: Map<String, Json>,
    required: Vec<String>,
    /// Those of its texts, in the sheet's order.
    pub(super) languages: Vec<String>,
    /// What was inferred.
    pub(super) notes: Vec<String>,
}

/// For each column that is one language of a text, the name of that text and the language.
fn translations(project: &Project, columns: &[NewColumn<'_>]) -> HashMap<usize, (String, String)> {
    let mut by_text = HashMap::<_, Vec<_>>::new();
    for column in columns {
        if let Some((text, language)) = column.translation(project) {
            by_text
                .entry(text)
                .or_default()
                .push((column.index, language));
        }
    }
    let id = columns.iter().find(|column| column.is_id);
    by_text.retain(|text, languages| match &languages[..] {
        _ if text.is_empty() => id.is_some_and(|id| is_translation_sheet(project, columns, id)),
        // A lone `item.id` is hardly a language.
        [(_, only)] => project.languages().contains(&only.as_str()),
        _ => true,
    });
    let mut translations = HashMap::new();
    for (text, languages) in by_text {
        let name = field_name(if text.is_empty() { TEXT_FIELD } else { text });
        for (index, language) in languages {
            translations.insert(index, (name.clone(), language));
        }
    }
    translations
}

impl NewType {
    /// The type, or an error for each header that cannot be a field of it.
    pub(super) fn of(project: &Project, columns: &[NewColumn<'_>]) -> Result<Self, Vec<String>> {
        let (mut new, translations) = (Self::default(), translations(project, columns));
        let (mut errors, mut types, mut seen) = (Vec::new(), Vec::new(), HashMap::new());
        let mut languages = HashSet::new();
        for column in columns {
            let (place, header) = (&column.place, quoted(column.header));
            let translation = translations.get(&column.index);
            let name = translation.map_or_else(|| column.field_name(), |(text, _)| text.clone());
            if let Some((_, language)) = translation
                && languages.insert(loose_form(language))
            {
                new.languages.push(language.clone());
            }
            match seen.insert(name.clone(), (place, translation.is_some())) {
                _ if name.is_empty() => errors.push(format!(
                    "{place}: {header} cannot be the name of a field: give the column a name with a letter in it"
                )),
                Some((_, true)) if translation.is_some() => {}
                Some((other, _)) => errors.push(format!(
                    "{place}: {header} would be the field {}, as would {other}: give one of them another name",
                    quoted(&name)
                )),
                None if translation.is_some() => {
                    types.push(format!("`{name}` (translated text)"));
                    let text = json!({"type": "object", "additionalProperties": {"type": "string"}, "x-kind": "text"});
                    new.properties.insert(name, text);
                }
                None => types.push(new.add_field(name, column)),
            }
        }
        new.notes
            .insert(0, format!("the fields are {}", types.join(", ")));
        if errors.is_empty() {
            Ok(new)
        } else {
            Err(errors)
        }
    }

    /// Adds the field of one column, and returns how a note describes it.
    fn add_field(&mut self, name: String, column: &NewColumn<'_>) -> String {
        let cells = match column.inferred.cells {
            CellType::Number | CellType::Bool if column.is_id => CellType::Text,
            cells => cells,
        };
        let is_optional = column.inferred.has_blanks && !column.is_id;
        let (keyword, noun) = cells.names();
        let (mut field, mut noun) = (json!({"type": keyword}), noun.to_owned());
        if let Some(target) = &column.target {
            field["x-ref"] = target.as_str().into();
            noun = format!("one of {target}");
        }
        if is_optional {
            field["type"] = json!([keyword, "null"]);
        } else {
            self.required.push(name.clone());
        }
        if name != column.header {
            field["description"] = column.header.into();
            self.notes.push(format!(
                "{} cannot be the name of a field, so that column is `{name}`. An import takes either",
                quoted(column.header)
            ));
        }
        if let Some((cell, text)) = &column.inferred.odd_cell {
            self.notes.push(format!(
                "`{name}` is text, to keep {} in {cell} as it is",
                quoted(text)
            ));
        }
        if name == "draft" && cells == CellType::Bool {
            self.notes.push(
                "a record whose `draft` is true is unfinished, and players never get it".to_owned(),
            );
        }
        let description = format!(
            "`{name}` ({}{noun})",
            if is_optional { "optional " } else { "" }
        );
        self.properties.insert(name, field);
        description
    }

    pub(super) fn schema(&self) -> Json {
        json!({
            "$schema": "https://json-schema.org/draft/2020-12/schema",
            "type": "object",
            "additionalProperties": false,
            "required": self.required,
            "properties": self.properties,
        })
    }
}
