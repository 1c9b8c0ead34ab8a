//! Reads a JSON Schema into shapes, and reports each keyword that is wrong or not enforced.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use serde_json::Value as Json;

use super::bundle::{SchemaBundle, SchemaFinding, split_pointer};
use super::entity_options::EntityOptions;
use super::floats::shorten_f32s;
use super::keywords::{
    Checked, ENFORCED, KeywordError, Keywords, STANDARD, parent_of, pointer_to, type_needed_by,
};
use super::references::References;
use super::role::Role;
use super::shape::{Form, Schema, Shape, ShapeId};
use super::spelling::Spelling;
use crate::codes::{self, Code};
use crate::finding::RawFinding;
use crate::limits;
use crate::path::ProjectPath;
use crate::ron::{Document, Node};
use crate::text::{BYTE_ORDER_MARK, Span};
use crate::wording::{nearest, quoted};

/// Reads the schema in `text`, which refers to no other file. It gives no schema if any finding is an error.
/// `collections` are the names that `x-ref` may hold.
pub fn compile(text: &Arc<String>, collections: &[&str]) -> (Option<Schema>, Vec<RawFinding>) {
    let (schema, findings) = match SchemaBundle::new(&ProjectPath::root(), text) {
        Ok(bundle) => bundle.compile(collections),
        Err(finding) => (None, vec![finding]),
    };
    (
        schema,
        findings.into_iter().map(|(_, finding)| finding).collect(),
    )
}

impl SchemaBundle {
    /// Like [`compile`], for a schema with the files that it refers to.
    pub fn compile(&self, collections: &[&str]) -> (Option<Schema>, Vec<SchemaFinding>) {
        let mut json = self.json.clone();
        shorten_f32s(&mut json);
        let mut compiler = Compiler {
            references: References::of(&json),
            collections,
            schema: Schema::new(),
            known: HashMap::new(),
            referred: HashSet::new(),
            pending: Vec::new(),
            defaults: Vec::new(),
            notes: Vec::new(),
            is_in_unused_type: false,
            is_buffered: false,
        };
        compiler.schema.other_files = self.other_files().cloned().collect();
        compiler.schema.root = compiler.shape(&json, "");
        if let Some(key) = json.get("x-record-key") {
            compiler.schema.key = compiler.shape(key, "/x-record-key");
        }
        compiler.define_pending();
        compiler.add_unused_types();
        if !compiler.schema.has_only_finite_unions() {
            let message = "a union here is a branch of itself, or of too many others";
            let finding = RawFinding::new(codes::INVALID_SCHEMA, Span::at(0), message);
            return (None, vec![(self.own_file().clone(), finding)]);
        }
        compiler.schema.resolve_fields();
        compiler.schema.fill_defaults();
        compiler.check_defaults(self);
        let Compiler { schema, notes, .. } = compiler;
        let mut findings = Vec::new();
        for (code, error, help) in notes.into_iter().take(limits::MAX_SYNTAX_ERRORS_PER_FILE) {
            let (file, [key, _]) = self.locate(&error.pointer);
            findings.push((
                file,
                RawFinding::new(code, key, error.message).with_any_help(help),
            ));
        }
        findings.sort_by(|(a_file, a), (b_file, b)| (a_file, a.span).cmp(&(b_file, b.span)));
        findings.dedup();
        let is_valid = !findings.iter().any(|(_, finding)| finding.is_error());
        (is_valid.then_some(schema), findings)
    }
}

/// Parses JSON, or says where it is not valid.
pub fn parse_json(text: &str) -> Result<Json, RawFinding> {
    let body = text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text);
    serde_json::from_str(body).map_err(|error| {
        let line_start: usize = body
            .split_inclusive('\n')
            .take(error.line().saturating_sub(1))
            .map(str::len)
            .sum();
        let offset = text.floor_char_boundary(
            text.len() - body.len() + line_start + error.column().saturating_sub(1),
        );
        let reason = error.to_string();
        let reason = reason.split(" at line ").next().unwrap_or_default();
        RawFinding::new(
            codes::INVALID_SCHEMA,
            Span::at(offset),
            format!("this is not valid JSON: {reason}"),
        )
    })
}

/// The key and the value that `pointer` names, or the nearest that can be found. An item is its own key.
pub(super) fn entry_at<'a>(document: &'a Document, pointer: &str) -> (Node<'a>, Node<'a>) {
    let mut entry = (document.root(), document.root());
    for name in pointer
        .split('/')
        .skip(1)
        .map(|name| name.replace("~1", "/").replace("~0", "~"))
    {
        let item = || {
            entry
                .1
                .children()
                .nth(name.parse().ok()?)
                .map(|item| (item, item))
        };
        match entry
            .1
            .entries()
            .find(|(key, _)| key.key() == name)
            .or_else(item)
        {
            Some(inner) => entry = inner,
            None => break,
        }
    }
    entry
}

pub(super) struct Compiler<'a> {
    pub(super) references: References<'a>,
    pub(super) collections: &'a [&'a str],
    schema: Schema,
    /// The shape of each place in the schema that was met, buffered or not.
    known: HashMap<(String, bool), ShapeId>,
    /// Whether the parts of the shape that is being defined are buffered.
    pub(super) is_buffered: bool,
    /// The places that a `$ref` led to.
    pub(super) referred: HashSet<String>,
    /// Shapes that have an id but no definition yet. A list, not recursion, so any chain of `$ref` is safe.
    pending: Vec<(ShapeId, Keywords<'a>, (String, bool))>,
    defaults: Vec<(ShapeId, &'a Json, String)>,
    notes: Vec<(Code, KeywordError, Option<String>)>,
    /// An error in a type that no record can hold keeps none from loading, so it is only a warning.
    is_in_unused_type: bool,
}

impl<'a> Compiler<'a> {
    pub(super) fn error(&mut self, error: KeywordError) {
        if self.is_in_unused_type {
            let message = format!("a type that nothing uses has a fault: {}", error.message);
            self.warn(&error.pointer, message, None);
        } else {
            self.notes.push((codes::INVALID_SCHEMA, error, None));
        }
    }

    pub(super) fn warn(&mut self, pointer: &str, message: String, help: Option<String>) {
        self.notes.push((
            codes::UNENFORCED_KEYWORD,
            KeywordError {
                pointer: pointer.to_owned(),
                message,
            },
            help,
        ));
    }

    pub(super) fn add(&mut self, shape: Shape) -> ShapeId {
        self.schema.shapes.push(shape);
        ShapeId(self.schema.shapes.len() - 1)
    }

    pub(super) fn add_form(&mut self, form: Form) -> ShapeId {
        self.add(Shape {
            form,
            ..Shape::default()
        })
    }

    /// The shape of the schema at `pointer`. It is defined later.
    pub(super) fn shape(&mut self, schema: &'a Json, pointer: &str) -> ShapeId {
        let place = (pointer.to_owned(), self.is_buffered);
        if let Some(&id) = self.known.get(&place) {
            return id;
        }
        let id = self.add(Shape::default());
        self.known.insert(place.clone(), id);
        match Keywords::of(schema, pointer) {
            Ok(keywords) => self.pending.push((id, keywords, place)),
            Err(error) => self.error(error),
        }
        if let Some(default) = schema.get("default") {
            self.defaults
                .push((id, default, pointer_to(pointer, "default")));
        }
        id
    }

    pub(super) fn shape_under(
        &mut self,
        keywords: &mut Keywords<'a>,
        keyword: &str,
    ) -> Option<ShapeId> {
        keywords
            .take(keyword)
            .map(|(schema, pointer)| self.shape(schema, &pointer))
    }

    fn define_pending(&mut self) {
        while let Some((id, keywords, (pointer, is_buffered))) = self.pending.pop() {
            self.is_buffered = is_buffered;
            match self.define(keywords, &pointer) {
                Ok(shape) => self.schema.shapes[id.0] = shape,
                Err(error) => self.error(error),
            }
        }
        self.is_buffered = false;
    }

    /// Defines the types under `$defs` that nothing has led to, so that they can be exported.
    fn add_unused_types(&mut self) {
        self.is_in_unused_type = true;
        let first = self.schema.shapes.len();
        let mut unused = self.references.definitions.clone();
        unused.retain(|(_, (_, pointer))| {
            !self.referred.contains(pointer) && split_pointer(pointer).0.is_none()
        });
        for (name, (schema, pointer)) in unused {
            let shape = self.shape(schema, &pointer);
            self.define_pending();
            // It is named as a `$ref` to it would be, unless it is another name for a type.
            let own = &mut self.schema.shapes[shape.0];
            if own.definition == own.pointer {
                own.name = Some(name.to_owned());
            }
            self.schema.unused_types.push((name.to_owned(), shape));
        }
        self.schema.unused_shapes = first..self.schema.shapes.len();
    }

    fn check_defaults(&mut self, bundle: &SchemaBundle) {
        for (shape, default, pointer) in std::mem::take(&mut self.defaults) {
            self.is_in_unused_type = self.schema.unused_shapes.contains(&shape.0);
            if let Err(reason) = self.schema.check_default(shape, default) {
                let message = format!("this default is not valid: {reason}");
                self.error(KeywordError { pointer, message });
            } else if !self.is_in_unused_type {
                let targets = self.schema.targets_of(shape, default, bundle, &pointer);
                self.schema.default_targets.extend(targets);
            }
        }
    }

    fn define(&mut self, mut keywords: Keywords<'a>, pointer: &str) -> Checked<Shape> {
        let (name, definition, is_nullable) = self.gather(&mut keywords, pointer)?;
        let spelling = Spelling::read(&mut keywords, self.is_buffered)?;
        let mut wrappers = Spelling::read_wrappers(&mut keywords)?;
        let has_unknown_default = keywords.flag("x-unknown-default")?;
        let entities = EntityOptions::read(&mut keywords)?;
        // Where `x-buffered` has wrappers beside it, buffering starts inside them.
        let has_buffered_wrappers = self.is_buffered || spelling.is_buffered && wrappers.is_empty();
        self.is_buffered = spelling.is_buffered;
        let text = |keyword| {
            keywords
                .peek(keyword)
                .and_then(Json::as_str)
                .map(str::to_owned)
        };
        let mut shape = Shape {
            name: name.or(text("title")),
            help: text("description"),
            default: keywords.peek("default").cloned(),
            pointer: Some(pointer.to_owned()),
            definition: Some(definition),
            spelling,
            has_unknown_default,
            entities,
            art: text("x-art"),
            tiled: keywords.peek("x-tiled").cloned(),
            ..Shape::default()
        };
        let (keyword_rejecting_null, has_type) = (
            keywords.keyword_rejecting_null(),
            keywords.peek("type").is_some(),
        );
        let allows_null = self.fill(&mut shape, &mut keywords, pointer)?;
        if allows_null {
            self.warn_of_null(keyword_rejecting_null);
        }
        self.warn_of_unread(&keywords, !has_type && matches!(shape.form, Form::Any));
        if (is_nullable || allows_null) && !wrappers.iter().any(|name| name == "Some") {
            wrappers.insert(0, "Some".to_owned());
        }
        for name in wrappers.into_iter().rev() {
            if name == "Some" {
                shape = self.optional(shape, has_buffered_wrappers);
            } else if !has_buffered_wrappers {
                shape.spelling.newtypes.insert(0, name);
            }
        }
        Ok(shape)
    }

    fn optional(&mut self, shape: Shape, is_buffered: bool) -> Shape {
        let inner = Shape {
            default: shape.default.clone().filter(|default| !default.is_null()),
            ..shape.clone()
        };
        Shape {
            form: Form::Optional(self.add(inner)),
            choices: Vec::new(),
            allows_nothing: false,
            role: Role::Plain,
            spelling: Spelling {
                is_buffered,
                ..Spelling::default()
            },
            ..shape
        }
    }

    /// Warns of the keyword at `pointer`, which rules out the null that another allows.
    fn warn_of_null(&mut self, pointer: Option<String>) {
        if let Some(pointer) = pointer {
            let message = "this is not enforced on `None`, which another keyword here allows";
            let help = "allow null in both, or in neither";
            self.warn(&pointer, message.to_owned(), Some(help.to_owned()));
        }
    }

    pub(super) fn warn_of_unread(&mut self, keywords: &Keywords<'a>, lacks_type: bool) {
        for (keyword, pointer) in keywords.unenforced() {
            let help = match type_needed_by(keyword) {
                Some(name) if lacks_type => Some(format!("add `\"type\": \"{name}\"` beside it")),
                _ => nearest(keyword, ENFORCED)
                    .filter(|&near| near != keyword && !STANDARD.contains(&keyword))
                    .map(|near| format!("did you mean `{near}`?")),
            };
            self.warn(
                pointer,
                format!("the keyword {} is not enforced here", quoted(keyword)),
                help,
            );
        }
    }

    /// Merges in the keywords of every schema that this one merely wraps.
    /// Returns the name of the type that it refers to, the place of the innermost schema, and whether a wrapper allows null.
    fn gather(
        &mut self,
        keywords: &mut Keywords<'a>,
        pointer: &str,
    ) -> Checked<(Option<String>, String, bool)> {
        let (mut name, mut definition, mut is_nullable) = (None, pointer.to_owned(), false);
        for _ in 0..limits::MAX_NESTING {
            let (holder, wrapped, place) =
                if let Some((reference, own)) = keywords.string("$ref")? {
                    let (target, place) = self.references.target(reference, &own)?;
                    self.referred.insert(place.clone());
                    name = match split_pointer(&place) {
                        (Some(file), "") => file.name().split('.').next().map(str::to_owned),
                        _ => place.rsplit_once('/').map(|(_, name)| name.to_owned()),
                    };
                    (parent_of(&own).to_owned(), target, place)
                } else if let Some((wrapped, place, allows_null)) =
                    super::variants::take_wrapper(keywords)
                {
                    if allows_null {
                        is_nullable = true;
                        self.warn_of_null(keywords.keyword_rejecting_null());
                    }
                    (parent_of(parent_of(&place)).to_owned(), wrapped, place)
                } else {
                    return Ok((name, definition, is_nullable));
                };
            keywords.extend(&holder, wrapped, &place)?;
            definition = place;
        }
        Err(KeywordError {
            pointer: pointer.to_owned(),
            message: format!(
                "this `$ref` leads back to itself, or through more than {} others",
                limits::MAX_NESTING
            ),
        })
    }
}
