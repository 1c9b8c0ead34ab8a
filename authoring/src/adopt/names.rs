//! Makes names, and compares those of fields, types and collections.

use playbench_core::id;

/// So many characters of any script are within an id's length.
const MAX_NAME_CHARACTERS: usize = 45;

/// A valid name for a collection, in lower case, that is like `text`.
pub(super) fn collection_name(text: &str) -> String {
    let text = id::folded(text);
    let words = text.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    let name = Vec::from_iter(words.filter(|word| !word.is_empty())).join("-");
    let name = String::from_iter(name.chars().take(MAX_NAME_CHARACTERS));
    match id::id_error(&name) {
        None => name,
        Some(_) if name.is_empty() => "records".to_owned(),
        Some(_) => name + "-records",
    }
}

/// A name for a type that is like `label`: `MobBehavior` for `mob_behaviors`.
pub(super) fn type_name(label: &str) -> String {
    let mut name = String::new();
    for word in words(label) {
        let mut letters = word.chars().filter(char::is_ascii_alphanumeric);
        name.extend(letters.next().map(|first| first.to_ascii_uppercase()));
        name.extend(letters);
    }
    if name.starts_with(|first: char| first.is_ascii_alphabetic()) {
        name
    } else {
        format!("Type{name}")
    }
}

/// `name`, with a number after it if it cannot be taken without.
pub(super) fn distinct(name: &str, separator: &str, mut take: impl FnMut(&str) -> bool) -> String {
    let (mut numbered, mut number) = (name.to_owned(), 1);
    while !take(&numbered) {
        number += 1;
        numbered = format!("{name}{separator}{number}");
    }
    numbered
}

/// The words of a name in any style, in lower case, with the last in the singular.
pub(super) fn words(name: &str) -> Vec<String> {
    let (mut spaced, mut follows_lower) = (String::new(), false);
    for letter in name.chars() {
        if !letter.is_alphanumeric() || letter.is_uppercase() && follows_lower {
            spaced.push(' ');
        }
        if letter.is_alphanumeric() {
            spaced.extend(letter.to_lowercase());
        }
        follows_lower = letter.is_lowercase();
    }
    let mut words = Vec::from_iter(spaced.split_whitespace().map(str::to_owned));
    if let Some(last) = words.last_mut() {
        *last = singular(last);
    }
    words
}

fn singular(word: &str) -> String {
    let endings = [
        ("ies", "y"),
        ("sses", "ss"),
        ("xes", "x"),
        ("ss", "ss"),
        ("us", "us"),
        ("s", ""),
    ];
    let changed = |(plural, singular)| Some(format!("{}{singular}", word.strip_suffix(plural)?));
    let singular = endings.into_iter().find_map(changed);
    singular.unwrap_or_else(|| word.to_owned())
}

/// The word that says what a name is of: `item` for `drop_item_ids`, `ItemId` and `items`.
pub(super) fn subject(name: &str) -> Option<String> {
    const QUALIFIERS: [&str; 6] = ["id", "name", "type", "kind", "key", "data"];
    let mut words = words(name).into_iter();
    let word = words.rfind(|word| !QUALIFIERS.contains(&word.as_str()))?;
    Some(singular(&word))
}

/// Whether two names are of the same thing, as `start_hp` and `Hp` are.
pub(super) fn echoes(one: &str, other: &str) -> bool {
    match (subject(one), subject(other)) {
        (Some(one), Some(other)) => one == other,
        _ => words(one)
            .last()
            .is_some_and(|word| words(other).last() == Some(word)),
    }
}

/// Whether a text is written for a program to read, as `fire_axe` is and `Fire Axe` is not.
pub(super) fn is_identifier(text: &str) -> bool {
    text.starts_with(|first: char| !first.is_ascii_uppercase())
        && (text.bytes()).all(|byte| byte.is_ascii_alphanumeric() || b"_-./:".contains(&byte))
}
