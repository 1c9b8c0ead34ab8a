//! Keeps a user's text from acting on the terminal or the CI log that it is printed to.

use super::Finding;

/// GitHub Actions and Azure Pipelines take these for a command anywhere in a line.
const LOG_COMMANDS: [&str; 2] = ["##[", "##vso["];

/// Control characters but the tab, line separators, and Unicode's bidirectional controls.
fn is_control(character: char) -> bool {
    (character.is_control() && character != '\t')
        || matches!(
            character,
            '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}'
        )
}

impl Finding {
    /// `text` as one line that is safe to print: with no control character and no command for a CI runner.
    ///
    /// The escapes are JSON's, so compact JSON keeps its values. Escaping twice changes nothing more.
    pub fn escape(text: &str) -> String {
        let indentation = text.len() - text.trim_start().len();
        let mut escaped = String::with_capacity(text.len());
        for (offset, character) in text.char_indices() {
            let rest = &text[offset..];
            let starts_command = (offset == indentation && rest.starts_with("::"))
                || (character == '#' && LOG_COMMANDS.iter().any(|start| rest.starts_with(start)));
            match character {
                '\n' => escaped.push_str("\\n"),
                '\r' => escaped.push_str("\\r"),
                _ if starts_command || is_control(character) => {
                    escaped += &format!("\\u{:04x}", u32::from(character));
                }
                _ => escaped.push(character),
            }
        }
        escaped
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn controls_and_commands_are_escaped_and_json_keeps_its_value() {
        for (text, expected) in [
            ("a\n::error::b\r", r"a\n::error::b\r"),
            (" ::error::a", r" \u003a:error::a"),
            ("a ###[error] ##vso[b]", r"a #\u0023#[error] \u0023#vso[b]"),
            ("\x1b[2J\x7f\u{9b}\u{202e}", r"\u001b[2J\u007f\u009b\u202e"),
            ("의자\t#### a::b 👩‍🚀 \\", "의자\t#### a::b 👩‍🚀 \\"),
        ] {
            assert_eq!(Finding::escape(text), expected);
            assert_eq!(Finding::escape(expected), expected);
            let json = Finding::escape(&serde_json::to_string(text).unwrap());
            assert_eq!(serde_json::from_str::<String>(&json).unwrap(), text);
        }
    }
}
