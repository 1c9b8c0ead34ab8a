//! Generates the JSON Schema of a Rust type.

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::Value as Json;

use super::floats::shorten_f32s;
use crate::trace::{StructNames, add_spelling};

/// The JSON Schema of `T`, as the text of a file.
pub fn json_schema<T: JsonSchema>() -> String {
    format!("{:#}\n", schema_for::<T>())
}

/// The same, with the keywords that say how `T` is written in RON. A name before a bracket is ignored.
pub fn record_schema<T: JsonSchema + DeserializeOwned>() -> String {
    format!(
        "{:#}\n",
        add_spelling::<T>(schema_for::<T>(), StructNames::Ignored)
    )
}

/// The JSON Schema of `T`, with each `f32` spelled as Rust spells it.
pub(crate) fn schema_for<T: JsonSchema>() -> Json {
    let mut json = schemars::schema_for!(T).to_value();
    shorten_f32s(&mut json);
    json
}
