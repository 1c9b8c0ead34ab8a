//! Reads a JSON Schema into shapes, and reports each keyword that is wrong or not enforced.

use std::collections::HashMap;
use std::sync::Arc;

use serde_json::Value as Json;

use super::keywords::{Checked, ENFORCED, Fault, Keywords, STANDARD, pointer_to};
use super::role::{Role, is_emoji};
use super::shape::{DefaultTarget, Form, Schema, Shape, ShapeId};
use crate::address::Step;
use crate::finding::{Code, Problem};
use crate::ron::{Document, Node};
use crate::span::{BYTE_ORDER_MARK, Span};
use crate::wording::{nearest, quoted};
use crate::{codes, limits};

/// Reads the schema in `text`. It gives no schema if any problem is an error.
/// `collections` are the names that `x-ref` may hold.
pub(crate) fn compile(text: &Arc<String>, collections: &[&str]) -> (Option<Schema>, Vec<Problem>) {
    // JSON is nearly RON, so our parser can tell where things stand in it.
    let document = Document::parse(text.clone());
    if let Some(too_deep) = document
        .problems
        .iter()
        .find(|problem| problem.code == codes::TOO_DEEP)
    {
        return (None, vec![too_deep.clone()]);
    }
    let json = match parse_json(text) {
        Ok(json) => json,
        Err(problem) => return (None, vec![problem]),
    };
    let mut compiler = Compiler {
        json: &json,
        collections,
        shapes: Vec::new(),
        known: HashMap::new(),
        pending: Vec::new(),
        defaults: Vec::new(),
        notes: Vec::new(),
    };
    let root = compiler.shape(&json, "");
    while let Some((id, keywords, pointer)) = compiler.pending.pop() {
        compiler.shapes[id.0] = compiler.define(keywords, &pointer).unwrap_or_else(|fault| {
            compiler.error(fault);
            Shape::default()
        });
    }
    let Compiler {
        shapes,
        defaults,
        mut notes,
        ..
    } = compiler;
    let mut schema = Schema {
        shapes,
        root,
        default_targets: Vec::new(),
    };
    schema.settle();
    schema.fill_defaults();
    for (shape, default, pointer) in defaults {
        match schema.check_default(shape, default) {
            Ok(()) => {
                let targets = schema.targets_of(shape, default, &document, &pointer);
                schema.default_targets.extend(targets);
            }
            Err(reason) => notes.push((
                codes::INVALID_SCHEMA,
                Fault {
                    pointer,
                    message: format!("this default is not valid: {reason}"),
                },
                None,
            )),
        }
    }
    let mut problems: Vec<Problem> = notes
        .into_iter()
        .take(limits::FAULTS_PER_FILE)
        .map(|(code, fault, help)| {
            Problem::new(
                code,
                entry_at(&document, &fault.pointer).0.head(),
                fault.message,
            )
            .with_any_help(help)
        })
        .collect();
    problems.sort_by_key(|problem| problem.span);
    problems.dedup();
    (
        Some(schema).filter(|_| !problems.iter().any(Problem::is_error)),
        problems,
    )
}

pub(crate) fn parse_json(text: &str) -> Result<Json, Problem> {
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
        Problem::new(
            codes::INVALID_SCHEMA,
            Span::at(offset),
            format!("this is not valid JSON: {reason}"),
        )
    })
}

/// The key and the value that `pointer` names, or the nearest that can be found. An item is its own key.
fn entry_at<'a>(document: &'a Document, pointer: &str) -> (Node<'a>, Node<'a>) {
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
    json: &'a Json,
    pub(super) collections: &'a [&'a str],
    shapes: Vec<Shape>,
    /// The shape of each place in the schema that was met.
    known: HashMap<String, ShapeId>,
    /// Shapes that have an id but no definition yet. A list, not recursion, so any chain of `$ref` is safe.
    pending: Vec<(ShapeId, Keywords<'a>, String)>,
    defaults: Vec<(ShapeId, &'a Json, String)>,
    notes: Vec<(Code, Fault, Option<String>)>,
}

impl<'a> Compiler<'a> {
    pub(super) fn error(&mut self, fault: Fault) {
        self.notes.push((codes::INVALID_SCHEMA, fault, None));
    }

    pub(super) fn warn(&mut self, pointer: &str, message: String, help: Option<String>) {
        self.notes.push((
            codes::UNENFORCED_KEYWORD,
            Fault {
                pointer: pointer.to_owned(),
                message,
            },
            help,
        ));
    }

    pub(super) fn add(&mut self, shape: Shape) -> ShapeId {
        self.shapes.push(shape);
        ShapeId(self.shapes.len() - 1)
    }

    pub(super) fn add_form(&mut self, form: Form) -> ShapeId {
        self.add(Shape {
            form,
            ..Shape::default()
        })
    }

    /// The shape of the schema at `pointer`. It is defined later.
    pub(super) fn shape(&mut self, schema: &'a Json, pointer: &str) -> ShapeId {
        if let Some(&id) = self.known.get(pointer) {
            return id;
        }
        let id = self.add(Shape::default());
        self.known.insert(pointer.to_owned(), id);
        match Keywords::of(schema, pointer) {
            Ok(keywords) => self.pending.push((id, keywords, pointer.to_owned())),
            Err(fault) => self.error(fault),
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

    /// The schema that a `$ref` names, and its place.
    pub(super) fn target(&self, reference: &str, pointer: String) -> Checked<(&'a Json, String)> {
        let Some(place) = reference.strip_prefix('#') else {
            let message = format!(
                "{} is in another file or on the network: a `$ref` must start with `#`, and nothing is fetched",
                quoted(reference)
            );
            return Err(Fault { pointer, message });
        };
        let place = percent_encoding::percent_decode_str(place)
            .decode_utf8_lossy()
            .into_owned();
        let target = self.json.pointer(&place).ok_or_else(|| Fault {
            pointer,
            message: format!("this schema has nothing at {}", quoted(reference)),
        })?;
        Ok((target, place))
    }

    fn define(&mut self, mut keywords: Keywords<'a>, pointer: &str) -> Checked<Shape> {
        let (name, home, is_nullable) = self.gather(&mut keywords, pointer)?;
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
            home: Some(home),
            ..Shape::default()
        };
        let is_nullable = is_nullable | self.fill(&mut shape, &mut keywords, pointer)?;
        self.warn_of_unread(&keywords);
        if is_nullable {
            let inner = Shape {
                default: shape.default.clone().filter(|default| !default.is_null()),
                ..shape.clone()
            };
            shape = Shape {
                form: Form::Optional(self.add(inner)),
                choices: Vec::new(),
                ..shape
            };
        }
        Ok(shape)
    }

    pub(super) fn warn_of_unread(&mut self, keywords: &Keywords<'a>) {
        for (keyword, pointer) in keywords.unenforced() {
            let help = nearest(keyword, ENFORCED)
                .filter(|&near| near != keyword && !STANDARD.contains(&keyword))
                .map(|near| format!("did you mean `{near}`?"));
            self.warn(
                pointer,
                format!("the keyword {} is not enforced here", quoted(keyword)),
                help,
            );
        }
    }

    /// Takes in the keywords of every schema that this one merely wraps.
    /// Returns the name of the type that it refers to, the place of the innermost schema, and whether a wrapper allows null.
    fn gather(
        &mut self,
        keywords: &mut Keywords<'a>,
        pointer: &str,
    ) -> Checked<(Option<String>, String, bool)> {
        let (mut name, mut home, mut is_nullable) = (None, pointer.to_owned(), false);
        for _ in 0..limits::NESTING {
            let (wrapped, place) = if let Some((reference, place)) = keywords.string("$ref")? {
                let (target, place) = self.target(reference, place)?;
                name = place.rsplit_once('/').map(|(_, name)| name.to_owned());
                (target, place)
            } else if let Some((wrapped, place, allows_null)) =
                super::variants::take_wrapper(keywords)
            {
                is_nullable |= allows_null;
                (wrapped, place)
            } else {
                return Ok((name, home, is_nullable));
            };
            keywords.extend(Keywords::of(wrapped, &place)?);
            home = place;
        }
        Err(Fault {
            pointer: pointer.to_owned(),
            message: format!(
                "this `$ref` leads back to itself, or through more than {} others",
                limits::NESTING
            ),
        })
    }
}

impl Schema {
    /// The records and files that the default at `pointer` names. An empty string stands for "nothing yet".
    fn targets_of(
        &self,
        shape: ShapeId,
        default: &Json,
        document: &Document,
        pointer: &str,
    ) -> Vec<DefaultTarget> {
        let mut targets = Vec::new();
        self.walk(shape, default, &mut |part| {
            if let (Form::String { role, .. }, Json::String(name)) = (part.form, part.value)
                && (matches!(role, Role::Reference(_))
                    || !role.extensions().is_empty() && !is_emoji(name))
                && !name.is_empty()
            {
                let pointer =
                    part.steps
                        .iter()
                        .fold(pointer.to_owned(), |pointer, step| match step {
                            Step::Name(name) => pointer_to(&pointer, name),
                            Step::Index(index) => format!("{pointer}/{index}"),
                        });
                let (key, value) = entry_at(document, &pointer);
                targets.push(DefaultTarget {
                    role: role.clone(),
                    name: name.clone(),
                    span: if part.is_key { key } else { value }.span(),
                });
            }
        });
        targets
    }

    /// Fills in the fields that a default leaves out. A type may hold itself, so this goes only so deep.
    fn fill_defaults(&mut self) {
        const LEVELS: usize = 3;
        let written: Vec<_> = self
            .shapes
            .iter()
            .map(|shape| {
                shape
                    .default
                    .clone()
                    .filter(|default| default.is_object() || default.is_array())
            })
            .collect();
        for _ in 0..LEVELS {
            let filled = |(index, default): (usize, &Option<Json>)| {
                Some((
                    index,
                    self.parse(
                        ShapeId(index),
                        &self.print(ShapeId(index), default.as_ref()?),
                    )
                    .ok()?,
                ))
            };
            for (index, default) in written
                .iter()
                .enumerate()
                .filter_map(filled)
                .collect::<Vec<_>>()
            {
                self.shapes[index].default = Some(default);
            }
            self.settle();
        }
    }

    /// Completes what could not be known until every shape was defined.
    fn settle(&mut self) {
        for index in 0..self.shapes.len() {
            let mut form = std::mem::take(&mut self.shapes[index].form);
            match &mut form {
                Form::Struct { fields, .. } => {
                    for field in fields {
                        (field.help, field.default) = (
                            self[field.shape].help.clone(),
                            self[field.shape].default.clone(),
                        );
                    }
                }
                Form::Enum(variants) => {
                    for variant in variants {
                        variant.is_inline &= variant.payload.is_some_and(|payload| {
                            matches!(self[payload].form, Form::Struct { .. } | Form::Tuple(_))
                        });
                    }
                }
                _ => {}
            }
            self.shapes[index].form = form;
        }
    }
}
