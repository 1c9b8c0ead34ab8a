//! Recognises the ways in which JSON Schema spells an enum, an optional value and a mere wrapper.

use serde_json::{Value as Json, json};

use super::compile::Compiler;
use super::keywords::{Keywords, pointer_to};
use super::shape::Variant;
use crate::ron;

/// Whether a JSON Schema allows only `null`.
pub fn is_null(schema: &Json) -> bool {
    schema.get("type").is_some_and(|name| name == "null")
        || schema.get("const").is_some_and(Json::is_null)
}

/// Reads a combination of one schema with nothing, or with null.
/// Returns that schema, its place, and whether null is allowed.
pub(super) fn take_wrapper<'a>(keywords: &mut Keywords<'a>) -> Option<(&'a Json, String, bool)> {
    if keywords.peek("x-union").is_some() {
        return None;
    }
    ["allOf", "anyOf", "oneOf"].into_iter().find_map(|keyword| {
        let branches = keywords.peek(keyword)?.as_array()?;
        let index = match &branches[..] {
            [_] => 0,
            [first, second] if keyword != "allOf" && is_null(first) != is_null(second) => {
                usize::from(is_null(first))
            }
            _ => return None,
        };
        // schemars writes an enum with one variant this way too.
        if keyword == "oneOf" && tag(&branches[index]).is_some() {
            return None;
        }
        let (_, pointer) = keywords.take(keyword)?;
        Some((
            &branches[index],
            format!("{pointer}/{index}"),
            branches.len() == 2,
        ))
    })
}

/// The names that a schema allows, if it allows nothing else but null.
fn names<'a>(choices: Option<&'a Json>, only: Option<&'a Json>) -> Option<Vec<&'a str>> {
    let choices = choices
        .and_then(Json::as_array)
        .map(Vec::as_slice)
        .or(only.map(std::slice::from_ref))?;
    let names: Vec<&str> = choices
        .iter()
        .filter(|choice| !choice.is_null())
        .map(|choice| choice.as_str().filter(|name| is_variant_name(name)))
        .collect::<Option<_>>()?;
    (!names.is_empty()).then_some(names)
}

/// Whether `name` reads as an identifier. Choices such as `"1.5"` or `"two words"` stay strings.
pub fn is_variant_name(name: &str) -> bool {
    ron::is_name(name)
        && !name.contains('.')
        && !name.starts_with(|c: char| c.is_ascii_digit() || matches!(c, '+' | '-'))
}

/// The one property of an externally tagged variant: its name and its schema.
fn tag(branch: &Json) -> Option<(&str, &Json)> {
    let properties = branch
        .get("properties")?
        .as_object()
        .filter(|properties| properties.len() == 1)?;
    properties
        .iter()
        .next()
        .filter(|(name, _)| ron::is_name(name))
        .map(|(name, payload)| (name.as_str(), payload))
}

/// Reads the keywords that [`names`] stands for.
fn take_names(keywords: &mut Keywords<'_>) {
    if keywords.take("enum").is_none() {
        keywords.take("const");
    }
    keywords.take_type_allowing(["string"].into_iter());
}

/// Reads the keywords that say that an object has the property `name`, and no other.
fn take_tag(keywords: &mut Keywords<'_>, name: &str) {
    keywords.take("properties");
    keywords.take("x-newtype-variant");
    keywords.take_type_allowing(["object"].into_iter());
    for (keyword, value) in [
        ("required", json!([name])),
        ("additionalProperties", json!(false)),
        ("unevaluatedProperties", json!(false)),
    ] {
        if keywords.peek(keyword) == Some(&value) {
            keywords.take(keyword);
        }
    }
}

fn unit(name: &str, help: Option<&str>, pointer: &str) -> Variant {
    Variant {
        name: name.to_owned(),
        help: help.map(str::to_owned),
        payload: None,
        is_inline: false,
        pointer: pointer.to_owned(),
    }
}

impl<'a> Compiler<'a> {
    /// Reads the schema as an enum, if it is one: its variants, and whether null is allowed too.
    pub(super) fn variants(
        &mut self,
        keywords: &mut Keywords<'a>,
        definition: &str,
    ) -> Option<(Vec<Variant>, bool)> {
        if let Some(names) = names(keywords.peek("enum"), keywords.peek("const")) {
            let is_nullable = keywords
                .peek("enum")
                .and_then(Json::as_array)
                .is_some_and(|choices| choices.contains(&Json::Null));
            take_names(keywords);
            return Some((
                names
                    .into_iter()
                    .map(|name| unit(name, None, definition))
                    .collect(),
                is_nullable,
            ));
        }
        let keyword = ["oneOf", "anyOf"]
            .into_iter()
            .find(|keyword| keywords.peek(keyword).is_some())?;
        let mut rest = keywords.clone();
        let (branches, pointer) = rest.take(keyword)?;
        let written = branches.as_array()?;
        let branches: Vec<(&Json, String)> = written
            .iter()
            .enumerate()
            .map(|(index, branch)| self.followed(branch, format!("{pointer}/{index}")))
            .collect();
        let is_variant = |branch: &Json| {
            names(branch.get("enum"), branch.get("const")).is_some() || tag(branch).is_some()
        };
        if branches.is_empty()
            || rest.peek("properties").is_some()
            || !branches
                .iter()
                .all(|(branch, _)| is_variant(branch) || is_null(branch))
        {
            return None;
        }
        let mut variants = Vec::new();
        for (index, (branch, place)) in branches.iter().enumerate() {
            let own = format!("{pointer}/{index}");
            if own != *place
                && let Ok(mut beside) = Keywords::of(&written[index], &own)
            {
                beside.take("$ref");
                self.warn_of_unread(&beside, false);
                self.referred.insert(place.clone());
            }
            variants.extend(self.branch(branch, place));
        }
        rest.take_type_allowing(variants.iter().map(|variant| match variant.payload {
            Some(_) => "object",
            None => "string",
        }));
        *keywords = rest;
        (!variants.is_empty())
            .then(|| (variants, branches.iter().any(|(branch, _)| is_null(branch))))
    }

    /// The schema that a branch refers to, or else the branch.
    fn followed(&self, branch: &'a Json, pointer: String) -> (&'a Json, String) {
        let target = branch
            .get("$ref")
            .and_then(Json::as_str)
            .and_then(|reference| self.references.target(reference, &pointer).ok());
        target.unwrap_or((branch, pointer))
    }

    fn branch(&mut self, branch: &'a Json, pointer: &str) -> Vec<Variant> {
        if let Ok(mut keywords) = Keywords::of(branch, pointer) {
            match tag(branch) {
                Some((name, _)) => take_tag(&mut keywords, name),
                None if is_null(branch) => {
                    keywords.take("const");
                    keywords.take("type");
                }
                None => take_names(&mut keywords),
            }
            self.warn_of_unread(&keywords, false);
        }
        let help = branch.get("description").and_then(Json::as_str);
        let Some((name, payload)) = tag(branch) else {
            return names(branch.get("enum"), branch.get("const"))
                .into_iter()
                .flatten()
                .map(|name| unit(name, help, pointer))
                .collect();
        };
        let shape = self.shape(
            payload,
            &pointer_to(&pointer_to(pointer, "properties"), name),
        );
        vec![Variant {
            payload: Some(shape),
            is_inline: payload.get("$ref").is_none() && branch["x-newtype-variant"] != true,
            ..unit(name, help, pointer)
        }]
    }
}
