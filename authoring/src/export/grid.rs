//! The rules for a grid, in the standard keywords of JSON Schema.

use playbench_core::grid::Palette;
use playbench_core::tileset::Orientation;
use serde_json::{Value as Json, json};

use super::scalars::add_length;

/// The schema of the field that a grid fills.
pub(super) fn rows(palette: &Palette) -> Json {
    let codes = |single: Option<&str>| -> Json {
        let tiles = palette.tiles.iter();
        tiles
            .filter(|tile| single.is_none() || tile.exactly_one.as_deref() == single)
            .map(|tile| tile.code)
            .collect()
    };
    let line_of = |item: Json| {
        let mut line = json!({"type": "array", "items": item});
        add_length(&mut line, "Items", &(1..=palette.max_side));
        line
    };
    let tile = if palette.uses_tilesets() {
        let help = format!(
            "0 is an empty cell. Any other is a tileset's `first_code` plus a tile's number, and {} times \
             its flips: 1 across, 2 down, 4 diagonally.",
            Orientation::STEP
        );
        json!({"type": "integer", "minimum": 0, "maximum": 8 * Orientation::STEP - 1, "description": help})
    } else {
        json!({"type": "integer", "enum": codes(None), "description": palette.legend()})
    };
    let mut rows = line_of(line_of(tile));
    // Generators lose the type of the rows under an `allOf`, and pass over a `not`.
    let errors = palette.unique_kinds().into_iter().flat_map(|single| {
        let tile = json!({"enum": codes(Some(single))});
        [
            json!({"$comment": format!("no {single}"), "items": {"not": {"contains": tile}}}),
            json!({"$comment": "one in each of two rows", "contains": {"contains": tile}, "minContains": 2}),
            json!({"$comment": "two in one row", "contains": {"contains": tile, "minContains": 2}}),
        ]
    });
    let errors: Vec<Json> = errors.collect();
    if !errors.is_empty() {
        rows["not"] = json!({"anyOf": errors});
    }
    rows
}
