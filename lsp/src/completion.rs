//! Completes fields, variants, ids and paths.
//!
//! Text that is being typed seldom parses. So the word at the cursor is replaced by one that does, as a name and as a value in turn,
//! and the type is looked up in that text. If its record is broken even so, all after the word is replaced by closing brackets.

use std::collections::HashSet;
use std::ops::Range;

use lsp_types::{
    CompletionItem, CompletionItemKind as Kind, CompletionList, Documentation, TextEdit,
};
use playbench_core::Project;
use playbench_core::id::folded;
use playbench_core::ron::{NodeKind, Ron, Style, Token, tokens};
use playbench_core::schema::{Form, Role, Schema, ShapeId, TypedNode, Writer};
use serde_json::Value as Json;

use crate::client::File;
use crate::cursor::{Cursor, Target, parse};
use crate::hover::type_in_words;
use crate::navigation::referred_record;

/// With more ids or paths than this, the client asks again as more is typed.
const MAX_NAMES: usize = 200;

/// What is being typed.
struct Word<'a> {
    /// With its quotes, and with what it has after the cursor.
    range: Range<usize>,
    /// What it has before the cursor, without its quote.
    typed: &'a str,
    is_string: bool,
    /// The last token before it that is no blank or comment.
    previous: &'a str,
    /// The brackets that close those that are open before it, innermost last.
    closers: Vec<char>,
}

impl<'a> Word<'a> {
    /// There is none in a comment.
    fn at(text: &'a str, offset: usize) -> Option<Self> {
        let mut word = Self {
            range: offset..offset,
            typed: "",
            is_string: false,
            previous: "",
            closers: Vec::new(),
        };
        // A token that takes in this space is a string or a comment that is still open.
        for (token, range) in tokens(&format!("{} ", &text[..offset])) {
            let own = &text[range.start.min(offset)..range.end.min(offset)];
            match token {
                Token::Comment if range.end > offset => return None,
                Token::Blank | Token::Comment => {}
                Token::String if range.end > offset => {
                    (word.range.start, word.typed, word.is_string) =
                        (range.start, own.split_once('"')?.1, true);
                }
                Token::String | Token::Name | Token::Number if range.end == offset => {
                    (word.range.start, word.typed) = (range.start, own.trim_matches('"'));
                    word.is_string = token == Token::String;
                }
                _ => {
                    word.previous = own;
                    match own {
                        "(" => word.closers.push(')'),
                        "[" => word.closers.push(']'),
                        "{" => word.closers.push('}'),
                        ")" | "]" | "}" => _ = word.closers.pop(),
                        _ => {}
                    }
                }
            }
        }
        if let Some((token, whole)) = tokens(&text[word.range.start..]).next() {
            let (own, rest) = text[word.range.start..].split_at(whole.end);
            // A quote that opens the next string does not close this one.
            let is_closed = !own.contains('\n')
                && !rest
                    .starts_with(|next: char| !next.is_whitespace() && !",:)]}/".contains(next));
            let is_begun = !word.range.is_empty();
            if token == Token::String && word.is_string && is_closed
                || is_begun && matches!(token, Token::Name | Token::Field | Token::Number)
            {
                word.range.end = word.range.start + whole.end;
            }
        }
        Some(word)
    }
}

/// Something to write in place of the word.
struct Choice {
    label: String,
    text: String,
    kind: Kind,
    detail: Option<String>,
    help: Option<String>,
}

impl Choice {
    /// What is left to write after the part of it that stands `before` the word, as in the id `Enemy(Pawn)`, and up to the `next` token.
    fn between(self, before: &str, next: &str) -> Option<Self> {
        let mut text = self.text.strip_prefix(before)?;
        for _ in before.matches('(') {
            text = text.strip_suffix(')')?;
        }
        if next == "(" && !text.starts_with('"') {
            text = text.split('(').next()?;
        }
        let label = if before.is_empty() {
            self.label
        } else {
            text.to_owned()
        };
        (!text.is_empty()).then(|| Self {
            label,
            text: text.to_owned(),
            kind: self.kind,
            detail: self.detail,
            help: self.help,
        })
    }
}

struct Completer<'a> {
    project: &'a Project,
    typed: &'a str,
    /// What a name or a key needs after it.
    colon: &'a str,
    choices: Vec<Choice>,
    is_incomplete: bool,
}

pub(crate) fn at(file: &File<'_>, offset: usize) -> Option<CompletionList> {
    let text = file.lines.text.as_str();
    let word = Word::at(text, offset)?;
    let (before, after) = (&text[..word.range.start], &text[word.range.end..]);
    let next = tokens(after).find(|(token, _)| !matches!(token, Token::Blank | Token::Comment));
    let next = next.map_or("", |(_, range)| &after[range]);
    let comma_before =
        if matches!(word.previous, "" | "(" | "[" | "{" | "," | ":") || word.closers.is_empty() {
            ""
        } else {
            ","
        };
    let comma_after = if matches!(next, "" | ")" | "]" | "}" | "," | ":" | "(") {
        ""
    } else {
        ","
    };
    let (start, placeholder) = (
        before.len() + comma_before.len(),
        if word.is_string { "\"\"" } else { "x" },
    );
    let endings: &[&str] = match (word.previous, word.closers.last()) {
        (":", _) | (_, None | Some(']')) => &[""],
        (_, Some('}')) => &[": ()"],
        _ => &[": ()", ""],
    };
    let mut completer = Completer {
        project: file.project,
        typed: word.typed,
        colon: if next == ":" { "" } else { ": " },
        choices: Vec::new(),
        is_incomplete: false,
    };
    for ending in endings {
        let head = [before, comma_before, placeholder].concat();
        let whole = [
            head.as_str(),
            if next == ":" { "" } else { ending },
            comma_after,
            after,
        ]
        .concat();
        let cut = head + ending + &String::from_iter(word.closers.iter().rev());
        for (text, is_whole) in [(whole, true), (cut, false)] {
            let document = parse(&file.path, text)?;
            if let Some(cursor) = Cursor::at(file.project, &file.path, &document, start)
                && !(is_whole && cursor.record.has_syntax_error())
            {
                let writer = Writer {
                    schema: cursor.schema,
                    style: &Style::of(&document),
                };
                for target in cursor
                    .targets
                    .iter()
                    .filter(|target| ending.is_empty() == matches!(target, Target::Value { .. }))
                {
                    let before = &document.text()[target.node().span().start().min(start)..start];
                    if before.is_empty() || referred_record(cursor.schema, *target).is_some() {
                        let first = completer.choices.len();
                        completer.complete(writer, *target);
                        let own = completer.choices.split_off(first).into_iter();
                        completer
                            .choices
                            .extend(own.filter_map(|choice| choice.between(before, next)));
                    }
                }
                break;
            }
        }
    }
    let (range, mut seen) = (file.lines.range(word.range.clone()), HashSet::new());
    let choices = completer
        .choices
        .into_iter()
        .filter(|choice| seen.insert(choice.text.clone()));
    let item = |(position, choice): (usize, Choice)| CompletionItem {
        // A client matches all that stands before the cursor in the range.
        filter_text: word.is_string.then(|| format!("\"{}\"", choice.label)),
        sort_text: Some(format!("{position:05}")),
        label: choice.label,
        kind: Some(choice.kind),
        detail: choice.detail,
        documentation: choice.help.map(Documentation::String),
        text_edit: Some(TextEdit::new(range, choice.text).into()),
        ..CompletionItem::default()
    };
    Some(CompletionList {
        is_incomplete: completer.is_incomplete,
        items: choices.enumerate().map(item).collect(),
    })
}

/// A value that can be offered, before it is written for its place.
struct Offer {
    label: String,
    value: Json,
    kind: Kind,
    help: Option<String>,
}

impl Offer {
    fn new(label: &str, value: Json, kind: Kind) -> Self {
        Self {
            label: label.to_owned(),
            value,
            kind,
            help: None,
        }
    }
}

impl Completer<'_> {
    fn complete(&mut self, writer: Writer<'_>, target: Target<'_>) {
        let (place, map, ending) = match target {
            Target::Field { owner, name } => {
                return self.fields(writer.schema, owner, name.index());
            }
            Target::Key { map, key } => (key, map, self.colon),
            Target::Value { value, .. } => (value, None, ""),
        };
        let mut offers = self.offers(writer.schema, place.shape);
        if let Some(map) = map {
            if matches!(map.form(), Form::Map { is_text: true, .. }) {
                offers.extend(
                    self.project
                        .languages()
                        .into_iter()
                        .map(|own| Offer::new(own, own.into(), Kind::VALUE)),
                );
            }
            offers.retain(|offer| {
                map.entry(&offer.label)
                    .is_none_or(|value| value.index() == place.node.index() + 1)
            });
        }
        for Offer {
            label,
            value,
            kind,
            help,
        } in offers
        {
            if let Ok(written) = writer.replacement(place, &value) {
                self.choices.push(Choice {
                    label,
                    text: written.inline() + ending,
                    kind,
                    detail: None,
                    help,
                });
            }
        }
    }

    /// The fields that are not written yet, besides at the node with the index `own`. The required ones come first.
    fn fields(&mut self, schema: &Schema, owner: TypedNode<'_>, own: u32) {
        let Form::Struct { fields, .. } = owner.form() else {
            return;
        };
        let names = owner
            .node
            .entries()
            .map(|(name, _)| name)
            .filter(|name| name.index() != own);
        let written = HashSet::<_>::from_iter(names.map(|name| owner.name_of(name)));
        let mut fields = Vec::from_iter(
            fields
                .iter()
                .filter(|field| !written.contains(&*field.name)),
        );
        fields.sort_by_key(|field| !field.is_required);
        let spelled = if owner.node.kind() == NodeKind::Map {
            Ron::string
        } else {
            Ron::name
        };
        self.choices.extend(fields.into_iter().map(|field| Choice {
            label: field.name.clone(),
            text: spelled(&field.name).inline() + self.colon,
            kind: Kind::FIELD,
            detail: Some(type_in_words(schema, field.shape)),
            help: field.help.clone(),
        }));
    }

    fn offers(&mut self, schema: &Schema, outer: ShapeId) -> Vec<Offer> {
        let (project, shape) = (self.project, schema.required(outer));
        let own = &schema[shape];
        let printed =
            |value: &Json, kind| Offer::new(&schema.key_name(shape, value), value.clone(), kind);
        let mut offers = match (own.role(), &own.form) {
            (Role::Reference(collection), _) => {
                let ids = self.matching(project.records(collection).map(|record| record.id()));
                let offer = |id| {
                    Some(Offer::new(
                        id,
                        schema.key_value(shape, id).ok()?,
                        Kind::REFERENCE,
                    ))
                };
                ids.into_iter().filter_map(offer).collect()
            }
            (role, _) if role.names_files() => {
                let paths = Vec::from_iter(
                    project
                        .files_for(role)
                        .iter()
                        .map(|path| role.text_of(path)),
                );
                let paths = self.matching(paths.iter().map(String::as_str));
                paths
                    .into_iter()
                    .map(|path| Offer::new(path, path.into(), Kind::FILE))
                    .collect()
            }
            _ if !own.choices.is_empty() => own
                .choices
                .iter()
                .map(|value| printed(value, Kind::VALUE))
                .collect(),
            (_, Form::Bool) => vec![
                printed(&true.into(), Kind::KEYWORD),
                printed(&false.into(), Kind::KEYWORD),
            ],
            (_, Form::Enum(variants)) => Vec::from_iter(variants.iter().map(|variant| Offer {
                help: variant.help.clone(),
                ..Offer::new(
                    &variant.name,
                    project.initial_variant(schema, variant),
                    Kind::ENUM_MEMBER,
                )
            })),
            (_, Form::Union { branches, .. }) => Vec::from_iter(branches.iter().map(|branch| {
                let offer = printed(&project.initial_value(schema, branch.shape), Kind::STRUCT);
                Offer {
                    label: branch.name.clone().unwrap_or(offer.label.clone()),
                    ..offer
                }
            })),
            (_, Form::Struct { .. } | Form::Tuple(_) | Form::List { .. } | Form::Map { .. }) => {
                vec![printed(&project.initial_value(schema, shape), Kind::STRUCT)]
            }
            _ => Vec::new(),
        };
        if shape != outer {
            offers.push(Offer::new("None", Json::Null, Kind::KEYWORD));
        }
        offers
    }

    /// All of the names if they are few. Of many, those that start with what is typed, and then those that contain it.
    fn matching<'n>(&mut self, names: impl Iterator<Item = &'n str>) -> Vec<&'n str> {
        let mut names = Vec::from_iter(names);
        if names.len() > MAX_NAMES {
            let typed = folded(self.typed);
            names.retain(|name| folded(name).contains(&*typed));
            names.sort_by_key(|name| !folded(name).starts_with(&*typed));
            names.truncate(MAX_NAMES);
            self.is_incomplete = true;
        }
        names
    }
}
