//! What may be a record's id, and when two ids are the same.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

/// Leaves room for an extension within the 255 bytes that file systems give a name.
pub const MAX_ID_BYTES: usize = 200;

/// Why `id` cannot be a record's id, if it cannot. Ids stand in addresses and name files.
pub fn id_error(id: &str) -> Option<String> {
    let forbidden = |c: char| {
        c.is_control()
            || matches!(
                c,
                '/' | '.' | '[' | '\\' | ':' | '*' | '?' | '"' | '<' | '>' | '|'
            )
    };
    if id.is_empty() {
        Some("an id cannot be empty".to_owned())
    } else if let Some(character) = id.chars().find(|&c| forbidden(c)) {
        let shown = if character.is_control() {
            character.escape_default().to_string()
        } else {
            character.to_string()
        };
        Some(format!("an id cannot contain `{shown}`"))
    } else if id.trim() != id {
        Some("an id cannot start or end with a space".to_owned())
    } else if id.len() > MAX_ID_BYTES {
        Some(format!("an id can be at most {MAX_ID_BYTES} bytes long"))
    } else if is_reserved_by_windows(id) {
        Some(format!(
            "`{id}` cannot be an id, since Windows allows no file of that name"
        ))
    } else {
        None
    }
}

pub(crate) fn is_reserved_by_windows(id: &str) -> bool {
    let Some((device, number)) = id.split_at_checked(3) else {
        return false;
    };
    let is_any = |names: &[&str]| names.iter().any(|name| device.eq_ignore_ascii_case(name));
    match number {
        "" => is_any(&["con", "prn", "aux", "nul"]),
        "1" | "2" | "3" | "4" | "5" | "6" | "7" | "8" | "9" | "¹" | "²" | "³" => {
            is_any(&["com", "lpt"])
        }
        _ => false,
    }
}

/// The form in which ids are compared: some file systems ignore case and Unicode form.
pub fn folded(id: &str) -> Cow<'_, str> {
    if id
        .bytes()
        .all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase())
    {
        Cow::Borrowed(id)
    } else {
        Cow::Owned(id.to_lowercase().nfc().collect())
    }
}

/// A hash that ids share which differ only in case or Unicode form.
pub(crate) fn hash(id: &str) -> u64 {
    xxhash_rust::xxh3::xxh3_64(folded(id).as_bytes())
}

/// The composed form of a file's name, which macOS may have stored decomposed.
pub fn composed(name: &str) -> String {
    name.nfc().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn refuses_what_cannot_name_a_file_or_stand_in_an_address() {
        for id in ["", "a/b", "a.b", "a[0]", "a:b", " a", "NUL", "com1", "a\n"] {
            assert!(id_error(id).is_some(), "{id:?}");
        }
        for id in ["desk", "007", "책상", "big desk", "console", "com10"] {
            assert_eq!(id_error(id), None);
        }
    }

    #[test]
    fn ids_compare_without_case_or_form() {
        assert_eq!(folded("Cafe\u{301}"), folded("café"));
    }
}
