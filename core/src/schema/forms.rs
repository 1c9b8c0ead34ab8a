//! Reads the keywords that say which form a value has: its type, bounds, fields and items.

use serde_json::Value as Json;

use super::compile::Compiler;
use super::keywords::{Checked, Fault, Keywords, pointer_to};
use super::role::Role;
use super::shape::{Bounds, Field, Form, Shape};
use crate::ron;
use crate::wording::{quoted, suggestion};

impl<'a> Compiler<'a> {
    /// Sets the form and the choices of `shape`. Returns whether null is allowed as well.
    pub(super) fn fill(
        &mut self,
        shape: &mut Shape,
        keywords: &mut Keywords<'a>,
        pointer: &str,
    ) -> Checked<bool> {
        if let Some((variants, is_nullable)) =
            self.variants(keywords, shape.home.as_deref().unwrap_or(pointer))
        {
            shape.form = Form::Enum(variants);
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
            shape.choices.retain(|choice| !choice.is_null());
        }
        shape.form = match types[..] {
            [] => Form::Any,
            ["null"] => Form::Unit,
            ["boolean"] => Form::Bool,
            ["integer"] => Form::Integer(not_empty(keywords.integer_bounds()?, pointer)?),
            ["number"] | ["integer", "number"] => {
                Form::Float(not_empty(keywords.float_bounds()?, pointer)?)
            }
            ["string"] => self.string(keywords)?,
            ["array"] => self.array(keywords)?,
            ["object"] if keywords.peek("properties").is_some() => self.structure(keywords)?,
            ["object"] => self.map(keywords)?,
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
            Json::Array(names) => names.iter().map(Json::as_str).collect(),
            name => name.as_str().map(|name| vec![name]),
        };
        let mut types = match keywords.take_as("type", "a string or a list of strings", names)? {
            Some((types, pointer)) => match types.iter().find(|name| !TYPES.contains(name)) {
                Some(name) => {
                    return Err(Fault {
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

    fn string(&mut self, keywords: &mut Keywords<'a>) -> Checked<Form> {
        let role = match (keywords.string("x-ref")?, keywords.string("x-kind")?) {
            (Some((name, _)), _) if self.collections.contains(&name) => {
                Role::Reference(name.to_owned())
            }
            (Some((name, pointer)), _) => {
                let message = format!(
                    "the project has no collection {}: {}",
                    quoted(name),
                    suggestion(name, self.collections.iter().copied())
                );
                return Err(Fault { pointer, message });
            }
            (None, None) => Role::Plain,
            (None, Some(("color", _))) => Role::Color,
            (None, Some(("art", _))) => Role::Art,
            (None, Some(("sound", _))) => Role::Sound,
            (None, Some((kind, pointer))) => {
                let message = format!(
                    "{} is not a kind of string: {}",
                    quoted(kind),
                    suggestion(kind, ["color", "art", "sound"])
                );
                return Err(Fault { pointer, message });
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

    fn pattern(&mut self, pattern: &str, pointer: &str) -> Option<regex_lite::Regex> {
        regex_lite::Regex::new(pattern)
            .map_err(|error| {
                self.warn(
                    pointer,
                    format!("this pattern is not enforced: {error}"),
                    None,
                )
            })
            .ok()
    }

    fn array(&mut self, keywords: &mut Keywords<'a>) -> Checked<Form> {
        let length = keywords.length("Items")?;
        if let Some((items, pointer)) = keywords.array("prefixItems")? {
            if keywords.peek("items") == Some(&Json::Bool(false)) {
                keywords.take("items");
            }
            return Ok(Form::Tuple(
                items
                    .iter()
                    .enumerate()
                    .map(|(index, item)| self.shape(item, &format!("{pointer}/{index}")))
                    .collect(),
            ));
        }
        let is_set = keywords
            .take_as("uniqueItems", "true or false", Json::as_bool)?
            .is_some_and(|(is_set, _)| is_set);
        let item = self
            .shape_under(keywords, "items")
            .unwrap_or_else(|| self.add_form(Form::Any));
        Ok(Form::List {
            item,
            length,
            is_set,
        })
    }

    fn structure(&mut self, keywords: &mut Keywords<'a>) -> Checked<Form> {
        let mut fields = Vec::new();
        while let Some((properties, pointer)) = keywords.object("properties")? {
            for (name, schema) in properties {
                let pointer = pointer_to(&pointer, name);
                if ron::is_name(name) {
                    fields.push(Field {
                        name: name.clone(),
                        shape: self.shape(schema, &pointer),
                        is_required: false,
                        help: None,
                        default: None,
                    });
                } else {
                    self.error(Fault {
                        pointer,
                        message: format!(
                            "RON cannot write {} as the name of a field",
                            quoted(name)
                        ),
                    });
                }
            }
        }
        while let Some((required, pointer)) = keywords.array("required")? {
            for (index, name) in required
                .iter()
                .map(|name| name.as_str().unwrap_or_default())
                .enumerate()
            {
                if let Some(field) = fields.iter_mut().find(|field| field.name == name) {
                    field.is_required = true;
                } else {
                    let help = suggestion(name, fields.iter().map(|field| field.name.as_str()));
                    self.warn(
                        &format!("{pointer}/{index}"),
                        format!(
                            "{} is not among the `properties`, so it is not required",
                            quoted(name)
                        ),
                        Some(help),
                    );
                }
            }
        }
        let is_closed = take_closed(keywords);
        Ok(Form::Struct {
            fields,
            is_closed,
            others: self.shape_under(keywords, "additionalProperties"),
        })
    }

    fn map(&mut self, keywords: &mut Keywords<'a>) -> Checked<Form> {
        let string = |pattern| Form::String {
            role: Role::Plain,
            length: 0..=usize::MAX,
            pattern,
        };
        let is_text = keywords.peek("x-kind").is_some_and(|kind| kind == "text")
            && keywords.take("x-kind").is_some();
        let is_closed = take_closed(keywords);
        let (mut key, mut value) = (
            self.shape_under(keywords, "propertyNames"),
            self.shape_under(keywords, "additionalProperties"),
        );
        let has_one_pattern = keywords
            .peek("patternProperties")
            .and_then(Json::as_object)
            .is_some_and(|patterns| patterns.len() == 1);
        if value.is_none()
            && has_one_pattern
            && let Some((patterns, pointer)) = keywords.object("patternProperties")?
        {
            for (pattern, schema) in patterns {
                let pointer = pointer_to(&pointer, pattern);
                // These are the patterns that schemars writes for maps whose keys are integers.
                let form = match pattern.as_str() {
                    r"^\d+$" | "^[0-9]+$" => Form::Integer(Bounds {
                        low: 0,
                        high: u64::MAX.into(),
                        step: None,
                    }),
                    r"^-?\d+$" | "^-?[0-9]+$" => Form::Integer(Bounds {
                        low: i64::MIN.into(),
                        high: i64::MAX.into(),
                        step: None,
                    }),
                    _ => string(self.pattern(pattern, &pointer)),
                };
                key = key.or_else(|| Some(self.add_form(form)));
                value = Some(self.shape(schema, &pointer));
            }
        }
        if is_closed && value.is_none() {
            return Ok(Form::Struct {
                fields: Vec::new(),
                is_closed,
                others: None,
            });
        }
        let key = key.unwrap_or_else(|| self.add_form(string(None)));
        let value =
            value.unwrap_or_else(|| self.add_form(if is_text { string(None) } else { Form::Any }));
        Ok(Form::Map {
            key,
            value,
            length: keywords.length("Properties")?,
            is_text,
        })
    }
}

/// Reads the keywords that forbid other properties.
pub(super) fn take_closed(keywords: &mut Keywords<'_>) -> bool {
    let mut is_closed = false;
    for keyword in ["additionalProperties", "unevaluatedProperties"] {
        is_closed |=
            keywords.peek(keyword) == Some(&Json::Bool(false)) && keywords.take(keyword).is_some();
    }
    is_closed
}

fn not_empty<T: PartialOrd>(bounds: Bounds<T>, pointer: &str) -> Checked<Bounds<T>> {
    if bounds.low <= bounds.high {
        Ok(bounds)
    } else {
        Err(Fault {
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
