//! Finds values in records, and replaces them.

use std::borrow::Cow;
use std::collections::HashSet;

use playbench_core::project::Record;
use playbench_core::ron::{Document, Node, NodeKind};
use playbench_core::schema::{Field, Form, Schema, TypedNode, like};
use playbench_core::text::Span;
use playbench_core::wording::quoted;
use playbench_core::{Address, Project, ProjectPath, Step, id};
use rayon::prelude::*;

use crate::edit::patch::Patch;
use crate::edit::values::require_valid_syntax;
use crate::edit::{EditError, Transaction};
use crate::sheets::{DecimalMark, cell_text, read_cell};

/// Each rename goes through the whole project.
const MAX_RENAMES: usize = 200;

/// What to look for.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Search {
    /// The text. Where it is empty, nothing is found.
    pub text: String,
    /// Whether a value must be all of that text. Such a search also finds the defaults that records leave out.
    pub is_whole: bool,
    /// Whether capitals count.
    pub matches_case: bool,
}

/// A value that is found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Match {
    /// The value, or the entry whose key it is.
    pub address: Address,
    /// The file that it is in.
    pub file: ProjectPath,
    /// The byte of that at which it starts.
    pub offset: usize,
    /// The line, from 1.
    pub line: u32,
    /// The column, from 1, in characters.
    pub column: u32,
    /// The value as text. Of a variant, that is its name.
    pub text: String,
    origin: Origin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Origin {
    /// It is written in these bytes.
    Written(Span),
    Default,
    Id,
}

impl Match {
    /// Whether it is a record's id, so that replacing it renames the record.
    pub fn is_id(&self) -> bool {
        self.origin == Origin::Id
    }
}

impl Search {
    fn comparable<'a>(&self, text: &'a str) -> Cow<'a, str> {
        match (self.matches_case, text.is_ascii()) {
            (true, true) => text.into(),
            (true, false) => id::composed(text).into(),
            (false, true) if text.contains(|c: char| c.is_ascii_uppercase()) => {
                text.to_ascii_lowercase().into()
            }
            (false, _) => id::folded(text),
        }
    }

    /// Whether a record of this schema may have the text in a field that it leaves out.
    fn matches_a_default(&self, schema: &Schema) -> bool {
        let is_match = |field: &Field| {
            default_text(schema, field)
                .is_some_and(|text| self.comparable(&text) == self.comparable(&self.text))
        };
        schema.all_shapes().any(|(_, shape)| matches!(&shape.form, Form::Struct { fields, .. } if fields.iter().any(is_match)))
    }

    /// Every value that matches, by collection and then in the order of the files.
    pub fn run(&self, project: &Project) -> Vec<Match> {
        let wanted = &*self.comparable(&self.text);
        let mut records = Vec::new();
        for collection in project.collections().filter(|_| !wanted.is_empty()) {
            let is_always_spelled = !self.is_whole
                || wanted.parse::<f64>().is_err() && !self.matches_a_default(&collection.schema);
            records.extend(
                project
                    .records(&collection.name)
                    .map(|record| (record, is_always_spelled)),
            );
        }
        let find = |&(record, is_always_spelled)| {
            let mut finder = Finder {
                search: self,
                wanted,
                record,
                steps: Vec::new(),
                offsets: None,
                matches: Vec::new(),
            };
            finder.in_record(is_always_spelled);
            finder.matches
        };
        records.par_iter().flat_map_iter(find).collect()
    }

    /// What the text of a match becomes.
    pub fn replaced(&self, text: &str, replacement: &str) -> String {
        if self.is_whole {
            return replacement.to_owned();
        }
        let (text, wanted) = (id::composed(text), self.comparable(&self.text));
        let length = id::composed(&self.text).chars().count();
        let (mut new, mut rest) = (String::new(), text.as_str());
        while let Some(first) = rest.chars().next() {
            let end = rest
                .char_indices()
                .nth(length)
                .map_or(rest.len(), |(end, _)| end);
            if length > 0 && self.comparable(&rest[..end]) == wanted {
                new += replacement;
                rest = &rest[end..];
            } else {
                new.push(first);
                rest = &rest[first.len_utf8()..];
            }
        }
        new
    }
}

/// The values that spell the id of `record` but are no references, so that a rename leaves them.
///
/// Only a project's own types can lack a reference. A number equals some id by chance, so it has none.
pub fn unlinked_mentions(project: &Project, record: &Address) -> Vec<Address> {
    if !record.id().contains(char::is_alphabetic) {
        return Vec::new();
    }
    let search = Search {
        text: record.id().to_owned(),
        is_whole: true,
        matches_case: true,
    };
    // Another collection may have that id too.
    let mut references = HashSet::new();
    for collection in project.collections() {
        let namesake = Address::new(&collection.name, record.id());
        if project.record(&namesake).is_some() {
            let uses = project.uses_of(&namesake);
            references.extend(uses.into_iter().filter_map(|used| used.address));
        }
    }
    let mut mentions = Vec::new();
    for found in search.run(project) {
        let collection = project.collection(found.address.collection());
        if collection.is_ok_and(|own| own.game.is_none())
            && !found.is_id()
            && !references.contains(&found.address)
            && !found.address.is_within(record)
        {
            mentions.push(found.address);
        }
    }
    mentions
}

/// The default of a field, if it is a single value.
fn default_text(schema: &Schema, field: &Field) -> Option<String> {
    let default = schema
        .default_of(field)
        .filter(|default| !default.is_array() && !default.is_object())?;
    Some(cell_text(schema, field.shape, &default))
}

/// Goes through one record.
struct Finder<'a> {
    search: &'a Search,
    /// The text of the search, as it is compared.
    wanted: &'a str,
    record: Record<'a>,
    steps: Vec<Step>,
    /// The bytes of the file at which the record has the text, if it can match nowhere else.
    offsets: Option<Vec<usize>>,
    matches: Vec<Match>,
}

impl<'a> Finder<'a> {
    /// `is_always_spelled` says that a value matches only where the text is written in it.
    fn in_record(&mut self, is_always_spelled: bool) {
        let (record, whole) = (self.record, self.record.typed_node());
        if record.collection().ids.fields().is_empty() || record.collection().has_layers() {
            let start = record
                .key()
                .or(record.node())
                .map_or(0, |node| node.span().start());
            self.consider(record.id(), false, start, Origin::Id);
        }
        let Some(whole) = whole else { return };
        // Most values do not have the text, unless an escape hides it.
        let (source, start) = (whole.node.source(), whole.node.span().start());
        if is_always_spelled && !source.contains('\\') {
            let comparable = self.search.comparable(source);
            if !comparable.contains(self.wanted) {
                return;
            }
            // Matches may overlap.
            let is_at = |offset: &usize| {
                comparable.as_bytes()[*offset..].starts_with(self.wanted.as_bytes())
            };
            let first = self.wanted.chars().next().unwrap_or_default();
            let offsets = comparable
                .match_indices(first)
                .map(|(offset, _)| offset)
                .filter(is_at);
            self.offsets = source
                .is_ascii()
                .then(|| offsets.map(|offset| start + offset).collect());
        }
        self.in_value(whole);
    }

    fn may_match(&self, node: Node<'_>) -> bool {
        let range = node.span().range();
        self.offsets.as_ref().is_none_or(|offsets| {
            offsets
                .get(offsets.partition_point(|own| *own < range.start))
                .is_some_and(|own| *own < range.end)
        })
    }

    fn consider(&mut self, text: &str, is_number: bool, offset: usize, origin: Origin) {
        let own = self.search.comparable(text);
        let is_same_number = || {
            text.parse::<f64>()
                .is_ok_and(|number| self.wanted.parse() == Ok(number))
                && is_number
                && text.contains('.')
        };
        let is_match = if self.search.is_whole {
            own == self.wanted || is_same_number()
        } else {
            own.contains(self.wanted)
        };
        // Players' saves know a record by its former ids.
        if !is_match || matches!(self.steps.first(), Some(Step::Name(field)) if field == "was") {
            return;
        }
        let ids = &self.record.collection().ids;
        let is_id = matches!(self.steps.first(), Some(Step::Name(field)) if ids.fields().contains(&field.as_str()));
        let (line, column) = self.record.line_and_column(offset);
        self.matches.push(Match {
            address: self.record.address().then(self.steps.iter().cloned()),
            file: self.record.source_location().0.clone(),
            offset,
            line,
            column,
            text: text.to_owned(),
            origin: if is_id { Origin::Id } else { origin },
        });
    }

    fn consider_node(&mut self, text: &str, node: Node<'_>) {
        self.consider(
            text,
            node.kind() == NodeKind::Number,
            node.span().start(),
            Origin::Written(node.head()),
        );
    }

    fn in_part(&mut self, step: Step, key: Option<TypedNode<'a>>, part: TypedNode<'a>) {
        self.steps.push(step);
        if let Some(key) = key.map(TypedNode::required) {
            self.consider_node(
                &key.node.name().map_or_else(|| key.node.key(), Into::into),
                key.node,
            );
        }
        self.in_value(part);
        self.steps.pop();
    }

    fn in_value(&mut self, place: TypedNode<'a>) {
        let place = place.required();
        let node = place.node;
        if let Some((name, payload)) = place.named_payload() {
            let written = place.variant_name().map_or(node, |(_, written)| written);
            self.consider_node(name, written);
            self.in_part(Step::Name(name.to_owned()), None, payload);
        } else if place.has_parts() {
            let key_shape = match place.form() {
                Form::Map {
                    key,
                    is_text: false,
                    ..
                } => Some(*key),
                _ => None,
            };
            let mut keys = node.entries().map(|(key, _)| key);
            for (step, part) in place.parts() {
                let key = key_shape
                    .zip(keys.next())
                    .map(|(shape, key)| place.at(shape, key));
                if key.is_some() || self.may_match(part.node) {
                    self.in_part(step, key, part);
                }
            }
            if self.search.is_whole && self.offsets.is_none() {
                self.in_defaults(place);
            }
        } else if !node.is_none() && !node.is_container() && node.kind() != NodeKind::Error {
            let is_text = matches!(
                node.kind(),
                NodeKind::String | NodeKind::Char | NodeKind::Name
            );
            self.consider_node(
                &if is_text {
                    node.key()
                } else {
                    node.source().into()
                },
                node,
            );
        }
    }

    fn in_defaults(&mut self, place: TypedNode<'a>) {
        let (Form::Struct { fields, .. }, schema) =
            (place.form(), &self.record.collection().schema)
        else {
            return;
        };
        for field in fields
            .iter()
            .filter(|field| place.entry(&field.name).is_none())
        {
            if let Some(default) = default_text(schema, field) {
                self.steps.push(Step::Name(field.name.clone()));
                let is_number = matches!(schema[schema.required(field.shape)].form, Form::Float(_));
                self.consider(
                    &default,
                    is_number,
                    place.node.span().start(),
                    Origin::Default,
                );
                self.steps.pop();
            }
        }
    }
}

impl Transaction {
    /// Replaces what `search` has found in this version of the project, and renames the records whose ids are among that.
    pub fn replace(
        &mut self,
        search: &Search,
        matches: &[Match],
        replacement: &str,
    ) -> Result<(), EditError> {
        let (project, mut patches, mut defaults) = (self.after.clone(), Vec::new(), Vec::new());
        let mut renames = Vec::new();
        if matches.iter().filter(|found| found.is_id()).count() > MAX_RENAMES {
            return Err(format!(
                "it would rename more than {MAX_RENAMES} records, which is the limit"
            )
            .into());
        }
        for found in matches {
            let record = project.find(&found.address)?;
            let new = search.replaced(&found.text, replacement);
            let refusal = |reason: String| {
                format!(
                    "{} cannot become {}: {reason}",
                    found.address.short(),
                    quoted(&new)
                )
            };
            match found.origin {
                // References that are replaced first would follow that record's own rename.
                Origin::Id
                    if new != record.id()
                        && project
                            .position_of(&record.collection().name, &new)
                            .is_some() =>
                {
                    return Err(refusal("another record has that id".to_owned()).into());
                }
                Origin::Id if found.text == record.id() => renames.push((record.address(), new)),
                Origin::Id => {
                    return Err(
                        refusal("it is a part of an id, so rename its record".to_owned()).into(),
                    );
                }
                Origin::Written(span) => {
                    require_valid_syntax(record)?;
                    let text = project.text(&found.file).unwrap_or_default();
                    let old = Document::parse(text[span.range()].to_owned());
                    let written = like(Some(old.root()), &new)
                        .map_err(|expected| refusal(format!("it must be {expected}")))?;
                    patches.push(Patch::Splice(found.file.clone(), span, written.inline()));
                }
                Origin::Default => {
                    let shape = record
                        .locate(found.address.steps())?
                        .shape
                        .ok_or("it has no type")?;
                    let schema = &record.collection().schema;
                    let value = read_cell(schema, shape, &new, DecimalMark::Usual('.'));
                    defaults.push((
                        found.address.clone(),
                        Some(value.map_err(|error| refusal(error.to_string()))?),
                    ));
                }
            }
        }
        let mut edited = Self::new(&project, "");
        edited.patch(patches)?;
        edited.set_all(defaults)?;
        for (record, id) in renames.iter().filter(|(record, id)| record.id() != id) {
            let renamed = edited.rename(record, id);
            renamed.map_err(|error| format!("{} cannot be renamed: {error}", record.id()))?;
        }
        if let Some(error) = edited.new_errors().first() {
            let place = error
                .address
                .as_ref()
                .map_or_else(|| error.file.to_string(), Address::short);
            return Err(format!("{place}: {}", error.message_with_help()).into());
        }
        self.reach(edited.after);
        Ok(())
    }
}
