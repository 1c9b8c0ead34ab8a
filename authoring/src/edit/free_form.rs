//! Gives a free-form value a new value. It has no type, so its own text says how the new one is written.

use playbench_core::ron::{NodeKind, Ron};
use playbench_core::schema::{ShapeId, TypedNode, Writer, is_variant_name, same_value};
use serde_json::Value as Json;

use super::EditError;
use super::rewrite::{rewritten, rewritten_items, rewritten_map, with_part, written_anew};

pub(super) fn rewritten_free_form(
    writer: Writer<'_>,
    place: TypedNode<'_>,
    new: &Json,
) -> Result<String, EditError> {
    let node = place.node;
    if same_value(&place.json(), new) {
        return Ok(node.source().to_owned());
    }
    if node.is_none() && !writer.style.extensions.implicit_some {
        return Ok(format!("Some({})", written_anew(writer, place, new)?));
    }
    let only_entry = new
        .as_object()
        .filter(|entries| entries.len() == 1)
        .and_then(|entries| entries.iter().next());
    if let (Some((old, payload)), Some((name, value))) = (place.named_payload(), only_entry)
        && is_variant_name(name)
    {
        let mut text = with_part(node, payload.node, &rewritten(writer, payload, value)?);
        if name != old {
            text.replace_range(..node.head().range().len(), &Ron::name(name).inline());
        }
        return Ok(text);
    }
    let is_variant = node.name().is_some()
        && node.kind() != NodeKind::Bool
        && !node.is_none()
        && !place.is_inline_payload;
    match (node.kind(), new) {
        (NodeKind::Struct | NodeKind::Map, Json::Object(new))
            if place.has_parts() && !new.is_empty() =>
        {
            rewritten_map(writer, place, new)
        }
        (NodeKind::List | NodeKind::Tuple, Json::Array(new)) if place.has_parts() => {
            rewritten_items(writer, place, ShapeId::ANY, new)
        }
        (_, Json::String(name)) if is_variant && is_variant_name(name) => {
            Ok(Ron::name(name).inline())
        }
        (NodeKind::Char, Json::String(text)) if let Some(character) = Ron::character(text) => {
            Ok(character.inline())
        }
        (NodeKind::Number, Json::Number(number)) if place.json().is_f64() => {
            Ok(Json::from(number.as_f64()).to_string())
        }
        _ => written_anew(writer, place, new),
    }
}
