//! Reads the keywords that say which form a value has: its type, bounds and items.

use serde_json::Value as Json;

use super::compile::Compiler;
use super::keywords::{Checked, KeywordError, Keywords, parent_of, pointer_to};
use super::pattern::Pattern;
use super::role::Role;
use super::shape::{Bounds, Form, Shape, ShapeId};
use super::spelling::Notation;
use crate::path::ProjectPath;
use crate::wording::{quoted, suggestion};

impl<'a> Compiler<'a> {
    /// Sets the form and the choices of `shape`. Returns whether null is allowed as well.
    pub(super) fn fill(
        &mut self,
        shape: &mut Shape,
        keywords: &mut Keywords<'a>,
        pointer: &str,
    ) -> Checked<bool> {
        if keywords.is_false || keywords.peek("enum") == Some(&Json::Array(Vec::new())) {
            shape.allows_nothing = true;
            *keywords = Keywords::default();
            return Ok(false);
        }
        if keywords.flag("x-union")? {
            shape.form = self.union(keywords, pointer)?;
            return Ok(false);
        }
        if shape.spelling.notation != Notation::Quoted
            && let Some((variants, is_nullable)) =
                self.variants(keywords, shape.definition.as_deref().unwrap_or(pointer))
        {
            shape.form = Form::Enum(variants);
            shape.role = self.reference(keywords)?.unwrap_or_default();
            return Ok(is_nullable);
        }
        shape.choices = match keywords.array("enum")? {
            Some((choices, _)) => choices.clone(),
            None => keywords
                .take("const")
                .map(|(only, _)| only.clone())
                .into_iter()
                .collect(),
        };
        let mut types = self.types(keywords, &shape.choices)?;
        let is_nullable = types.len() > 1 && types.contains(&"null");
        if is_nullable {
            types.retain(|&name| name != "null");
            shape.allows_nothing = shape.choices == [Json::Null];
            shape.choices.retain(|choice| !choice.is_null());
        }
        shape.form = match types[..] {
            [] => Form::Any,
            ["null"] => Form::Unit,
            ["boolean"] => Form::Bool,
            ["integer"] => {
                shape.role = self.reference(keywords)?.unwrap_or_default();
                Form::Integer(not_empty(keywords.integer_bounds()?, pointer)?)
            }
            ["number"] | ["integer", "number"] => {
                Form::Float(not_empty(keywords.float_bounds()?, pointer)?)
            }
            ["string"] => self.string(keywords)?,
            ["array"] => self.array(keywords)?,
            ["object"] => self.object(keywords, shape.spelling.notation)?,
            // The choices alone say which values are valid.
            _ if !shape.choices.is_empty()
                && shape
                    .choices
                    .iter()
                    .all(|choice| types.contains(&type_name(choice))) =>
            {
                Form::Any
            }
            _ => {
                self.warn(
                    &pointer_to(pointer, "type"),
                    "a choice between several types is not enforced".to_owned(),
                    None,
                );
                Form::Any
            }
        };
        Ok(is_nullable)
    }

    /// The types that the schema allows: those that it names, or else those that its keywords imply.
    fn types(&mut self, keywords: &mut Keywords<'a>, choices: &[Json]) -> Checked<Vec<&'a str>> {
        const TYPES: [&str; 7] = [
            "null", "boolean", "integer", "number", "string", "array", "object",
        ];
        let has = |names: &[&str]| names.iter().any(|name| keywords.peek(name).is_some());
        let implied = if has(&["properties", "additionalProperties", "patternProperties"])
            || keywords.peek("x-kind").is_some_and(|kind| kind == "text")
        {
            vec!["object"]
        } else if has(&["items", "prefixItems"]) {
            vec!["array"]
        } else if has(&["x-ref", "x-kind", "pattern"]) {
            vec!["string"]
        } else {
            choices.iter().map(type_name).collect()
        };
        let names = |json: &'a Json| match json {
            Json::Array(names) if !names.is_empty() => names.iter().map(Json::as_str).collect(),
            name => name.as_str().map(|name| vec![name]),
        };
        let mut types = match keywords.take_as("type", "a string or a list of strings", names)? {
            Some((types, pointer)) => match types.iter().find(|name| !TYPES.contains(name)) {
                Some(name) => {
                    return Err(KeywordError {
                        pointer,
                        message: format!(
                            "{} is not a type: {}",
                            quoted(name),
                            suggestion(name, TYPES)
                        ),
                    });
                }
                None => types,
            },
            None => implied,
        };
        types.sort_unstable();
        types.dedup();
        Ok(types)
    }

    fn reference(&self, keywords: &mut Keywords<'a>) -> Checked<Option<Role>> {
        let Some((name, pointer)) = keywords.string("x-ref")? else {
            return Ok(None);
        };
        if self.collections.contains(&name) {
            return Ok(Some(Role::Reference(name.to_owned())));
        }
        let help = suggestion(name, self.collections.iter().copied());
        let message = format!("the project has no collection {}: {help}", quoted(name));
        Err(KeywordError { pointer, message })
    }

    fn string(&mut self, keywords: &mut Keywords<'a>) -> Checked<Form> {
        let role = match (self.reference(keywords)?, keywords.string("x-kind")?) {
            (Some(reference), _) => reference,
            (None, None) => Role::Plain,
            (None, Some(("link", _))) => Role::Link,
            (None, Some(("color", _))) => Role::Color,
            (None, Some(("art", _))) => Role::Art,
            (None, Some(("sound", _))) => Role::Sound,
            (None, Some(("file", _))) => {
                let expected = "the path of a folder in the project, such as \"assets\"";
                let folder = keywords.take_as("x-folder", expected, |folder| {
                    Some(ProjectPath::new(folder.as_str()?).ok()?.composed())
                })?;
                Role::File(folder.map_or_else(ProjectPath::root, |(folder, _)| folder))
            }
            (None, Some((kind, pointer))) => {
                let message = format!(
                    "{} is not a kind of string: {}",
                    quoted(kind),
                    suggestion(kind, ["color", "art", "sound", "file", "link"])
                );
                return Err(KeywordError { pointer, message });
            }
        };
        let pattern = keywords
            .string("pattern")?
            .and_then(|(pattern, pointer)| self.pattern(pattern, &pointer));
        Ok(Form::String {
            role,
            length: keywords.length("Length")?,
            pattern,
        })
    }

    pub(super) fn pattern(&mut self, pattern: &str, pointer: &str) -> Option<Pattern> {
        match Pattern::new(pattern) {
            Ok(pattern) => Some(pattern),
            Err(error) => {
                self.warn(
                    pointer,
                    format!("this pattern is not enforced: {error}"),
                    None,
                );
                None
            }
        }
    }

    fn array(&mut self, keywords: &mut Keywords<'a>) -> Checked<Form> {
        if keywords.peek("prefixItems").is_some() {
            return self.tuple(keywords);
        }
        let is_set = keywords.flag("uniqueItems")?;
        Ok(Form::List {
            item: self.shape_under(keywords, "items").unwrap_or(ShapeId::ANY),
            length: keywords.length("Items")?,
            is_set,
        })
    }

    /// A tuple has exactly the items that it lists, so it is none if its schema allows another number.
    fn tuple(&mut self, keywords: &mut Keywords<'a>) -> Checked<Form> {
        let mut rest = keywords.clone();
        let Some((items, pointer)) = rest.array("prefixItems")? else {
            return Ok(Form::Any);
        };
        let lengths = rest.statements(&["minItems", "maxItems"]);
        let is_exact = |(_, length, _): &(_, &Json, _)| length.as_f64() == Some(items.len() as f64);
        let is_closed = rest.peek("items").is_none_or(|others| *others == false)
            || rest.peek("maxItems").is_some();
        if !is_closed || !lengths.iter().all(is_exact) || items.contains(&Json::Bool(false)) {
            return Ok(Form::Any);
        }
        rest.length("Items")?;
        // In another schema than `prefixItems`, it is about these items too.
        let others = rest.statements(&["items"]);
        if others
            .first()
            .is_some_and(|(.., place)| parent_of(place) == parent_of(&pointer))
        {
            rest.take("items");
        }
        *keywords = rest;
        Ok(Form::Tuple(
            items
                .iter()
                .enumerate()
                .map(|(index, item)| self.shape(item, &format!("{pointer}/{index}")))
                .collect(),
        ))
    }
}

fn not_empty<T: PartialOrd>(bounds: Bounds<T>, pointer: &str) -> Checked<Bounds<T>> {
    if bounds.low <= bounds.high {
        Ok(bounds)
    } else {
        Err(KeywordError {
            pointer: pointer.to_owned(),
            message: "no number lies within these bounds".to_owned(),
        })
    }
}

fn type_name(value: &Json) -> &'static str {
    match value {
        Json::Null => "null",
        Json::Bool(_) => "boolean",
        Json::Number(number) if number.is_f64() => "number",
        Json::Number(_) => "integer",
        Json::String(_) => "string",
        Json::Array(_) => "array",
        Json::Object(_) => "object",
    }
}
