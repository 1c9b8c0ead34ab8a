//! Reads the keywords of an object, which is a struct or a map.

use serde_json::Value as Json;

use super::compile::Compiler;
use super::keywords::{Checked, KeywordError, Keywords, parent_of, pointer_to};
use super::references::{IN_PLACE_APPLICATORS, Subschema, subschemas};
use super::role::Role;
use super::shape::{Bounds, Field, Form, ShapeId};
use super::spelling::Notation;
use crate::ron;
use crate::wording::{quoted, suggestion};

/// Where one of these is not enforced, there is no telling which properties it allows.
const OPENING_KEYWORDS: [&str; 2] = ["patternProperties", "$dynamicRef"];

/// What an object says of the properties that it does not name.
struct OtherProperties<'a> {
    /// Their schema, if they are allowed in so many words.
    schema: Option<Subschema<'a>>,
    is_forbidden: bool,
    /// The schemas under `allOf` and its like, which are not enforced but may allow more properties.
    unenforced: Vec<Subschema<'a>>,
}

impl<'a> Compiler<'a> {
    pub(super) fn object(
        &mut self,
        keywords: &mut Keywords<'a>,
        notation: Notation,
    ) -> Checked<Form> {
        let others = self.others(keywords);
        let has = |keyword| keywords.peek(keyword).is_some();
        if has("properties") || others.is_forbidden && !has("patternProperties") {
            self.structure(keywords, others, notation)
        } else {
            self.map(keywords, others)
        }
    }

    fn others(&mut self, keywords: &mut Keywords<'a>) -> OtherProperties<'a> {
        let is_additional = keywords.peek("additionalProperties").is_some();
        let mut unenforced = Vec::new();
        let statement = if is_additional {
            if keywords.peek("unevaluatedProperties") == Some(&Json::Bool(false)) {
                self.take_for_others(keywords, "unevaluatedProperties");
            }
            self.take_for_others(keywords, "additionalProperties")
        } else {
            for (keyword, value, pointer) in keywords.statements(&IN_PLACE_APPLICATORS) {
                unenforced.extend(subschemas(keyword, value, parent_of(pointer)));
            }
            // The innermost statement leaves no property unevaluated for the others.
            while keywords.statements(&["unevaluatedProperties"]).len() > 1 {
                keywords.take_first("unevaluatedProperties");
            }
            self.take_for_others(keywords, "unevaluatedProperties")
        };
        let is_forbidden = matches!(statement, Some((Json::Bool(false), _)));
        OtherProperties {
            schema: statement.filter(|_| !is_forbidden),
            is_forbidden,
            unenforced: self.references.in_place(unenforced),
        }
    }

    /// Reads `additionalProperties` or `unevaluatedProperties`. The fields of all the schemas that a
    /// `$ref` joins make one struct, though the first keyword sees only those of its own schema, and
    /// the second only those and the ones that its own refers to.
    fn take_for_others(
        &mut self,
        keywords: &mut Keywords<'a>,
        keyword: &str,
    ) -> Option<Subschema<'a>> {
        let statements = keywords.statements(&["properties", "patternProperties", keyword]);
        let &(_, schema, pointer) = statements.iter().find(|(name, ..)| *name == keyword)?;
        let seen = match keyword {
            "additionalProperties" => vec![parent_of(pointer)],
            _ => keywords.reached_from(parent_of(pointer)),
        };
        let is_unseen = |&(name, _, place): &(&str, &Json, &str)| {
            name != keyword && !seen.contains(&parent_of(place))
        };
        if *schema != true && statements.iter().any(is_unseen) {
            self.warn(
                pointer,
                format!("`{keyword}` is not enforced on the fields that another schema adds"),
                Some(
                    "to allow those, say `unevaluatedProperties` beside the `$ref` instead".into(),
                ),
            );
        }
        keywords.take(keyword)
    }

    fn structure(
        &mut self,
        keywords: &mut Keywords<'a>,
        others: OtherProperties<'a>,
        notation: Notation,
    ) -> Checked<Form> {
        let mut fields = self.fields(keywords, notation)?;
        // Fields that the struct does not name are those of a flattened map.
        self.is_buffered |= matches!(notation, Notation::Braces | Notation::Tagged);
        let mut is_open = !keywords.statements(&OPENING_KEYWORDS).is_empty();
        for (schema, _) in &others.unenforced {
            is_open |= ["additionalProperties", "unevaluatedProperties"]
                .iter()
                .chain(&OPENING_KEYWORDS)
                .any(|keyword| schema.get(keyword).is_some_and(|value| *value != false));
            for (name, _) in schema["properties"].as_object().into_iter().flatten() {
                if ron::is_name(name) && fields.iter().all(|field| field.name != *name) {
                    fields.push(Field::new(name, ShapeId::ANY));
                }
            }
        }
        self.require(keywords, &mut fields)?;
        let (mut other_names, mut shape) = (None, None);
        if let Some((pattern, (schema, pointer))) = take_only_pattern(keywords, &others) {
            other_names = self.pattern(pattern, &pointer);
            shape = Some(self.shape(schema, &pointer));
            let is_named = |field: &&Field| {
                (other_names.as_ref()).is_some_and(|names| names.is_match(&field.name))
            };
            if let Some(field) = fields.iter().find(is_named) {
                let message = format!("this is not enforced on the field `{}`", field.name);
                self.warn(&pointer, message, None);
            }
        } else if is_open {
            shape = Some(self.unenforced_others(&others));
        } else if let Some((schema, pointer)) = others.schema {
            shape = Some(self.shape(schema, &pointer));
        }
        Ok(Form::Struct {
            fields,
            others: shape,
            other_names,
        })
    }

    /// The shape of other properties where a keyword that is not enforced says which those are.
    fn unenforced_others(&mut self, others: &OtherProperties<'a>) -> ShapeId {
        if let Some((Json::Object(_), pointer)) = &others.schema {
            let message = "this is not enforced, since it depends on a keyword that is not";
            self.warn(pointer, message.to_owned(), None);
        }
        ShapeId::ANY
    }

    fn fields(&mut self, keywords: &mut Keywords<'a>, notation: Notation) -> Checked<Vec<Field>> {
        let (is_buffered, mut has_tag) = (self.is_buffered, false);
        let mut fields: Vec<Field> = Vec::new();
        while let Some((properties, pointer)) = keywords.object("properties")? {
            let earlier = fields.len();
            has_tag |= notation == Notation::Tagged
                && properties
                    .values()
                    .any(|schema| schema["x-ron"] == "quoted");
            for (name, schema) in properties {
                let pointer = pointer_to(&pointer, name);
                if !ron::is_name(name) && notation != Notation::Braces {
                    let message =
                        format!("RON cannot write {} as the name of a field", quoted(name));
                    self.error(KeywordError { pointer, message });
                } else if fields[..earlier].iter().any(|field| field.name == *name) {
                    let message = format!(
                        "this is not enforced where a schema that refers to it describes `{name}` too"
                    );
                    self.warn(&pointer, message, None);
                } else {
                    // serde reads a tag at once, and buffers the fields beside it.
                    self.is_buffered |= has_tag && schema["x-ron"] != "quoted";
                    fields.push(Field::new(name, self.shape(schema, &pointer)));
                    self.is_buffered = is_buffered;
                }
            }
        }
        Ok(fields)
    }

    fn require(&mut self, keywords: &mut Keywords<'a>, fields: &mut [Field]) -> Checked<()> {
        while let Some((required, pointer)) = keywords.array("required")? {
            for (index, name) in required.iter().enumerate() {
                let name = name.as_str().unwrap_or_default();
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
        Ok(())
    }

    fn map(&mut self, keywords: &mut Keywords<'a>, others: OtherProperties<'a>) -> Checked<Form> {
        let is_text = keywords.peek("x-kind").is_some_and(|kind| kind == "text")
            && keywords.take("x-kind").is_some();
        let mut key = self.shape_under(keywords, "propertyNames");
        let (mut value, own_key) = (ShapeId::ANY, self.shape_under(keywords, "x-key"));
        if let Some((pattern, (schema, pointer))) = take_only_pattern(keywords, &others) {
            if key.is_some() {
                let message = "this pattern is not enforced beside `propertyNames`";
                self.warn(&pointer, message.to_owned(), None);
            } else {
                key = Some(self.key_matching(pattern, &pointer));
            }
            value = self.shape(schema, &pointer);
        } else if !keywords.statements(&OPENING_KEYWORDS).is_empty()
            || !others.unenforced.is_empty()
        {
            value = self.unenforced_others(&others);
        } else if let Some((schema, pointer)) = others.schema {
            value = self.shape(schema, &pointer);
        }
        if is_text && value == ShapeId::ANY {
            value = ShapeId::STRING;
        }
        Ok(Form::Map {
            key: own_key.or(key).unwrap_or_else(|| self.string_key()),
            value,
            length: keywords.length("Properties")?,
            is_text,
        })
    }

    /// The shape of keys of which the schema says nothing. Where they are buffered, it cannot know them.
    fn string_key(&self) -> ShapeId {
        if self.is_buffered {
            ShapeId::ANY
        } else {
            ShapeId::STRING
        }
    }

    fn key_matching(&mut self, pattern: &str, pointer: &str) -> ShapeId {
        let integer = |low, high| {
            Form::Integer(Bounds {
                low,
                high,
                step: None,
            })
        };
        // These are the patterns that schemars writes for maps whose keys are integers.
        let form = match pattern {
            r"^\d+$" | "^[0-9]+$" => integer(0, u64::MAX.into()),
            r"^-?\d+$" | "^-?[0-9]+$" => integer(i64::MIN.into(), i64::MAX.into()),
            _ => Form::String {
                role: Role::Plain,
                length: 0..=usize::MAX,
                pattern: self.pattern(pattern, pointer),
            },
        };
        self.add_form(form)
    }
}

/// Reads `patternProperties`, if it has one pattern and nothing else allows other properties.
fn take_only_pattern<'a>(
    keywords: &mut Keywords<'a>,
    others: &OtherProperties<'a>,
) -> Option<(&'a str, Subschema<'a>)> {
    let patterns = keywords.peek("patternProperties")?.as_object()?;
    let is_alone = others.schema.is_none()
        && others.unenforced.is_empty()
        && keywords.statements(&["patternProperties"]).len() == 1;
    if patterns.len() != 1 || !is_alone {
        return None;
    }
    let (_, pointer) = keywords.take("patternProperties")?;
    let (pattern, schema) = patterns.iter().next()?;
    Some((pattern, (schema, pointer_to(&pointer, pattern))))
}
