//! The rules for numbers and strings, in the standard keywords of JSON Schema.

use std::sync::LazyLock;

use playbench_core::id::MAX_ID_BYTES;
use playbench_core::schema::{Bounds, Length, Role, is_emoji};
use serde_json::{Number, Value as Json, json};

pub(super) fn integer(bounds: &Bounds<i128>) -> Json {
    let mut schema = json!({
        "type": "integer",
        "minimum": Number::from_i128(bounds.low),
        "maximum": Number::from_i128(bounds.high),
    });
    add_step(&mut schema, bounds.step);
    schema
}

pub(super) fn float(bounds: &Bounds<f64>) -> Json {
    let mut schema = json!({"type": "number"});
    let digits = |number: f64| format!("{number:e}").len();
    for (bound, beyond, inclusive, exclusive) in [
        (
            bounds.low,
            bounds.low.next_down(),
            "minimum",
            "exclusiveMinimum",
        ),
        (
            bounds.high,
            bounds.high.next_up(),
            "maximum",
            "exclusiveMaximum",
        ),
    ] {
        // An exclusive bound was compiled to its neighbour. Either says the same, so the shorter stands.
        match beyond {
            _ if beyond.is_infinite() => {}
            _ if digits(beyond) + 2 < digits(bound) => schema[exclusive] = (beyond + 0.0).into(),
            _ => schema[inclusive] = bound.into(),
        }
    }
    add_step(&mut schema, bounds.step);
    schema
}

fn add_step(schema: &mut Json, step: Option<f64>) {
    if let Some(step) = step {
        schema["multipleOf"] = step.into();
    }
}

/// Adds `minItems` and `maxItems`, or their like, where they restrict anything.
pub(super) fn add_length(schema: &mut Json, noun: &str, length: &Length) {
    if *length.start() > 0 {
        schema[format!("min{noun}")] = (*length.start()).into();
    }
    if *length.end() < usize::MAX {
        schema[format!("max{noun}")] = (*length.end()).into();
    }
}

/// A kind of string that has rules of its own.
pub(super) struct StringKind {
    /// The name of its definition.
    pub(super) name: &'static str,
    pub(super) schema: Json,
}

/// The rules of [`playbench_core::id::id_error`].
pub(super) fn id() -> StringKind {
    let space = r"[ \u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]";
    let devices = any_case(&["con", "prn", "aux", "nul"]);
    let ports = any_case(&["com", "lpt"]);
    let forbidden = r#"[\x00-\x1f\x7f-\x9f/.\[\\:*?"<>|]"#;
    StringKind {
        name: "Id",
        schema: json!({
            "type": "string",
            "minLength": 1,
            "maxLength": MAX_ID_BYTES,
            "not": {"pattern": format!("{forbidden}|^{space}|{space}$|^({devices}|{ports}[1-9¹²³])$")},
        }),
    }
}

/// The value of `x-kind` for a role, and the rules that go with it.
pub(super) fn kind_of(role: &Role) -> Option<(&'static str, StringKind)> {
    let file = format!(r"\.{}$", any_case(role.extensions()));
    let outside = r"^([/\\]|\.\.[/\\]|[\x00-\x7f]:)";
    let (kind, name, schema) = match role {
        Role::Plain | Role::Link | Role::Reference(_) => return None,
        Role::Color => (
            "color",
            "Color",
            json!({"type": "string", "pattern": "^#([0-9a-fA-F]{3}|[0-9a-fA-F]{6}|[0-9a-fA-F]{8})$"}),
        ),
        Role::Art => (
            "art",
            "Art",
            json!({
                "type": "string",
                // Generators copy a plain `pattern` into their code, and C++ cannot compile this one.
                "if": {"pattern": format!(r"{file}|\.{}#xywh=[0-9]+(,[0-9]+){{3}}$", any_case(&["png"]))},
                "then": {"not": {"pattern": outside}},
                "else": {"pattern": format!("^{}+$", *EMOJI), "not": {"pattern": "^[#*0-9]+$"}},
            }),
        ),
        Role::Sound => (
            "sound",
            "Sound",
            json!({"type": "string", "pattern": file, "not": {"pattern": outside}}),
        ),
        Role::File(_) => (
            "file",
            "FilePath",
            json!({"type": "string", "minLength": 1, "not": {"pattern": r"^([/\\]|[\x00-\x7f]:)"}}),
        ),
    };
    Some((kind, StringKind { name, schema }))
}

/// A pattern for any of these words. JSON Schema has no flag for ignoring case.
fn any_case(words: &[&str]) -> String {
    let letter = |letter: char| match letter.to_ascii_uppercase() {
        capital if capital == letter => letter.to_string(),
        capital => format!("[{letter}{capital}]"),
    };
    let words: Vec<String> = words
        .iter()
        .map(|word| word.chars().map(letter).collect())
        .collect();
    format!("({})", words.join("|"))
}

/// A class of the characters that emoji are made of, and of all beyond U+FFFF. Validators share no
/// way to name those, nor `\p{Emoji}`, so the class lists what it does not hold.
static EMOJI: LazyLock<String> = LazyLock::new(|| {
    // Beside another emoji, the digits of keycaps count too.
    let others: Vec<u32> = ('\0'..='\u{ffff}')
        .filter(|character| !is_emoji(&format!("{character}⭐")))
        .map(u32::from)
        .collect();
    let ranges: String = others
        .chunk_by(|a, b| a + 1 == *b)
        .map(|run| match run {
            [first, .., last] => format!(r"\u{first:04x}-\u{last:04x}"),
            _ => format!(r"\u{:04x}", run[0]),
        })
        .collect();
    format!("[^{ranges}]")
});
