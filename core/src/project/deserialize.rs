//! Has the `ron` crate read the text of one record into its Rust type.

use std::borrow::Cow;

use ::ron::Options;
use ::ron::extensions::Extensions;
use serde::de::DeserializeOwned;

use super::Record;
use crate::codes;
use crate::finding::Finding;
use crate::ron::{Node, Ron};
use crate::schema::{Form, TypedNode};
use crate::text::Span;
use crate::tileset::Tilesets;

impl Record<'_> {
    /// The record as a `T`.
    pub(super) fn deserialize<T: DeserializeOwned>(
        self,
        tilesets: &Tilesets,
    ) -> Result<T, Box<Finding>> {
        let source = self.node().map_or("()", Node::source);
        self.read(&self.with_layers(source, tilesets))
            .or_else(|error| {
                self.read(&self.with_layers(&self.without_ignored_names(), tilesets))
                    .or(Err(error))
            })
    }

    /// Its key as a `K`. An id that is no key of a map is read as a string, or else as it stands.
    pub(super) fn deserialize_key<K: DeserializeOwned>(self) -> Result<K, Box<Finding>> {
        if let Some(key) = self.key() {
            return self.read(key.source());
        }
        let read = |text: &str| self.read(&format!("#![enable(unwrap_newtypes)]{text}"));
        read(&Ron::string(self.id()).inline()).or_else(|error| read(self.id()).or(Err(error)))
    }

    fn read<T: DeserializeOwned>(self, text: &str) -> Result<T, Box<Finding>> {
        self.options().from_str(text).map_err(|error| {
            let message = format!("the game cannot read this record: {}", error.code);
            self.finding(codes::WRONG_TYPE, &self.address(), message)
                .into()
        })
    }

    /// The extensions of its file. The parser has limited its depth, and the checker its struct names.
    fn options(self) -> Options {
        let own = self
            .node()
            .map(|node| node.document().extensions)
            .unwrap_or_default();
        let mut extensions = Extensions::empty();
        extensions.set(Extensions::IMPLICIT_SOME, own.implicit_some);
        extensions.set(Extensions::UNWRAP_NEWTYPES, own.unwrap_newtypes);
        extensions.set(
            Extensions::UNWRAP_VARIANT_NEWTYPES,
            own.unwrap_variant_newtypes,
        );
        Options::default()
            .with_default_extension(extensions)
            .without_recursion_limit()
    }

    /// The text of a struct, with the fields that its CSV files supply.
    fn with_layers<'s>(self, source: &'s str, tilesets: &Tilesets) -> Cow<'s, str> {
        if !self.collection().has_layers() {
            return source.into();
        }
        let mut supplied = String::new();
        for (index, layer) in self.collection().layers.iter().enumerate() {
            let tiles = self.final_tiles(index, tilesets).unwrap_or_default();
            let rows = serde_json::Value::from_iter(tiles.rows());
            supplied += &format!("{}: {rows},", Ron::name(&layer.field).inline());
        }
        if self.node().is_none_or(|node| node.get("id").is_none()) {
            supplied += &format!("id: {},", Ron::string(self.id()).inline());
        }
        let start = self
            .node()
            .map_or(1, |node| node.inside().start() - node.span().start());
        [&source[..start], &supplied, &source[start..]]
            .concat()
            .into()
    }

    /// Its text, with spaces for the names before brackets of which its schema says nothing.
    fn without_ignored_names(self) -> String {
        let (Some(place), mut names) = (self.typed_node(), Vec::new()) else {
            return "()".to_owned();
        };
        ignored_names(place, &mut names);
        let (mut text, start) = (place.node.source().to_owned(), place.node.span().start());
        for name in names {
            text.replace_range(
                name.start() - start..name.end() - start,
                &" ".repeat(name.range().len()),
            );
        }
        text
    }
}

fn ignored_names(place: TypedNode<'_>, names: &mut Vec<Span>) {
    let place = place.required();
    if let Some((_, payload)) = place.named_payload() {
        return ignored_names(payload, names);
    }
    if matches!(place.form(), Form::Struct { .. } | Form::Tuple(_))
        && !place.is_inline_payload
        && place.node.name().is_some()
        && place.spelling().ignores_name()
    {
        names.push(place.node.head());
    }
    for (_, part) in place.parts() {
        ignored_names(part, names);
    }
}
