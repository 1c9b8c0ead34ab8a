//! Recognises text that has been saved in an encoding that lacks its characters, or read in a wrong one.

use playbench_core::text::Encoding;
use playbench_core::wording::quoted;

const AS_UTF8: &str = "save it as CSV UTF-8, or use .xlsx. If it is meant, type it in the editor";

/// What `text` becomes when it is written in one encoding and read in another.
pub(super) fn misreadings(text: &str) -> impl Iterator<Item = String> {
    let encodings = || {
        let all = Encoding::COMMON.into_iter().map(|(encoding, _)| encoding);
        all.filter(|encoding| !encoding.is_utf16())
    };
    let written = encodings().filter_map(|encoding| encoding.encode(text));
    let read = written
        .flat_map(move |bytes| encodings().map(move |encoding| encoding.decode_lossily(&bytes)));
    read.filter(move |misread| misread != text)
}

/// Whether `text` is UTF-8 that was read as Windows-1252, as Excel reads a file with no byte-order mark.
fn is_utf8_read_as_western(text: &str) -> bool {
    let bytes = Encoding::WINDOWS_1252.encode(text);
    // `É…` and `ß“` are UTF-8 by chance, for letters that hardly any text has.
    let is_common = |c: char| !matches!(c, '\u{180}'..='\u{36f}' | '\u{480}'..='\u{5cf}' | '\u{640}'..='\u{7ff}');
    let read = bytes.and_then(|bytes| String::from_utf8(bytes).ok());
    read.is_some_and(|read| !read.is_ascii() && read.chars().all(is_common))
}

fn marks(text: &str) -> usize {
    text.matches('?').count()
}

/// How many characters of `text` are outside ASCII.
fn foreign(text: &str) -> usize {
    text.chars().filter(|c| !c.is_ascii()).count()
}

/// Whether question marks stand for characters in `new`, and do not end a question.
fn has_lost_characters(old: &str, new: &str, is_translation: bool) -> bool {
    let plain = |text: &str| text.replace(|c: char| c == '?' || !c.is_ascii(), "");
    let starts_word = |marks: &str| {
        let mut befores = new
            .match_indices(marks)
            .map(|(at, _)| new[..at].chars().next_back());
        befores.any(|before| before.is_none_or(|c| c.is_whitespace() || "([{<-/:".contains(c)))
    };
    let is_within_word = !new.contains(['=', '/'])
        && (new.as_bytes().windows(2)).any(|pair| pair[0] == b'?' && pair[1].is_ascii_alphabetic());
    let has_fewer = foreign(new) < foreign(old);
    marks(new) > marks(old)
        && (starts_word("??")
            || !new.contains(char::is_alphanumeric) && !new.contains(['!', '.', '…'])
            || has_fewer && plain(old) == plain(new)
            || (has_fewer || is_translation)
                && (is_within_word || new.is_ascii() && new.contains("??"))
            || has_fewer && new.is_ascii() && starts_word("?"))
}

/// Whether `text` is mostly Western accents and signs, as no language is, and misread text is.
fn is_mostly_accents(text: &str) -> bool {
    let accents = foreign(text);
    accents > 1
        && 2 * accents > text.chars().count()
        && Encoding::WINDOWS_1252.encode(text).is_some()
}

/// What a wrong encoding has done to the text `old` to make it `new`, if it looks so.
pub(super) fn corruption(old: &str, new: &str, language: Option<&str>) -> Option<String> {
    // English needs no character outside ASCII, and `???` is a usual name for what is hidden.
    let are_marks_meant = old.is_ascii()
        && language.map_or(matches!(new, "?" | "???"), |tag| {
            tag.split(['-', '_']).next() == Some("en")
        });
    // Text that is garbled in the project can be fixed in a sheet.
    let was_garbled = is_utf8_read_as_western(old) || is_mostly_accents(old);
    let replacements = |text: &str| text.matches(char::REPLACEMENT_CHARACTER).count();
    let has_become = if old.is_empty() {
        format!("it holds {}", quoted(new))
    } else {
        format!("{} has become {}", quoted(old), quoted(new))
    };
    // Programs differ in what they make of a byte that is no character.
    let legible = |text: &str| {
        text.replace(|c: char| c == '?' || c.is_control(), "")
            .replace(char::REPLACEMENT_CHARACTER, "")
    };
    let is_misread = |misread: String| match legible(&misread) {
        misread if misread == legible(old) || misread.is_ascii() => false,
        misread if foreign(&misread) > 2 && !old.contains(&misread) => {
            legible(new).contains(&misread)
        }
        misread => legible(new) == misread,
    };
    if replacements(new) > replacements(old)
        || is_utf8_read_as_western(new) && !is_utf8_read_as_western(old)
        || !old.is_ascii() && !new.is_ascii() && !was_garbled && misreadings(old).any(is_misread)
    {
        Some(format!(
            "{has_become}, which is text that was read in a wrong encoding: import it in the one that it was saved in, or start again from an export"
        ))
    } else if !are_marks_meant && has_lost_characters(old, new, language.is_some()) {
        Some(format!(
            "{has_become}, as the file's encoding lacks its characters: {AS_UTF8}"
        ))
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::corruption;

    #[test]
    fn tells_a_wrong_encoding_from_an_edit() {
        for (old, new) in [
            ("책상", "??"),
            ("의자", "? ??"),
            ("의자", "HP ? 10"),
            ("의자", "L???"),
            ("", "Gr??e"),
            ("", "??"),
            ("", "?"),
            ("", "Lv.2 ??? (??)"),
            ("Café 🪑", "Café ??"),
            ("Łódź", "?ód?"),
            ("Köln", "K?ln Dom"),
            ("의자", "ì\u{9d}˜ìž\u{90}"),
            ("의자", "ÀÇÀÚ"),
            ("의자", "ÀÇÀÚ 2"),
            ("책", "å"),
            ("勇者の剣", "—EŽÒ‚ÌŒ•"),
            ("Меч", "Ìå÷"),
            ("", "CafÃ©"),
            ("", "Caf\u{fffd}"),
        ] {
            assert!(corruption(old, new, Some("ko")).is_some(), "{old} to {new}");
        }
        for (old, new) in [
            ("책상", "의자"),
            ("책상", "Desk?"),
            ("정말", "정말??"),
            ("Why", "Why?"),
            ("", "Quoi ?"),
            ("", "?!"),
            ("", "https://example.com/?a=1"),
            ("", "¿Qué?"),
            ("", "Spaß…"),
            ("Épée", "Épée longue"),
            ("???", "??"),
            ("CafÃ©", "Café"),
            ("ÀÇÀÚ", "의자"),
        ] {
            assert_eq!(corruption(old, new, Some("ko")), None, "{old} to {new}");
        }
        assert_eq!(
            [Some("en"), None].map(|language| corruption("Boss", "???", language)),
            [None, None]
        );
    }
}
