//! Reads the attributes at the top of a file, such as `#![enable(implicit_some)]`.

use super::document::Extensions;
use super::parser::Parser;
use super::scanner;
use crate::codes;
use crate::finding::RawFinding;
use crate::text::Span;
use crate::wording::{quoted, suggestion};

impl Parser<'_> {
    /// Passes `expected` and the trivia after it, if it comes next.
    fn eat(&mut self, expected: &str) -> bool {
        let is_next = self.text[self.at..].starts_with(expected);
        if is_next {
            self.at += expected.len();
            self.skip_trivia();
        }
        is_next
    }

    pub(super) fn attribute(&mut self) {
        let start = self.at;
        let is_whole = ["#", "!", "["].iter().all(|token| self.eat(token))
            && self.attribute_body()
            && self.eat("]");
        if !is_whole {
            let end = crate::text::line_end(self.text, start);
            let finding = RawFinding::new(
                codes::SYNTAX,
                Span::new(start, end),
                "this line is not an attribute that RON knows",
            );
            self.syntax_error(finding.with_help(
                "an attribute looks like `#![enable(implicit_some)]`, and a comment starts with \
                 `//`",
            ));
            self.at = end;
            self.parsed.extensions.implicit_some |= self.text[start..end].contains("implicit");
        }
    }

    fn attribute_body(&mut self) -> bool {
        if self.eat("type") || self.eat("schema") {
            let Some(Ok(end)) = self
                .eat("=")
                .then(|| scanner::quoted_end(self.text, self.at))
                .flatten()
            else {
                return false;
            };
            self.at = scanner::trivia_end(self.text, end);
            return true;
        }
        if !(self.eat("enable") && self.eat("(")) {
            return false;
        }
        while let Some(end) = scanner::name_end(self.text, self.at) {
            self.enable(Span::new(self.at, end));
            self.at = scanner::trivia_end(self.text, end);
            if !self.eat(",") {
                break;
            }
        }
        self.eat(")")
    }

    fn enable(&mut self, span: Span) {
        let name = &self.text[span.range()];
        let mut known = self.parsed.extensions.by_name();
        if let Some((_, is_enabled)) = known.iter_mut().find(|(own, _)| *own == name) {
            **is_enabled = true;
            return;
        }
        let help = suggestion(name, known.map(|(own, _)| own));
        // Whoever misspells an extension has written the rest of the file for it.
        self.parsed.extensions.implicit_some = true;
        self.parsed.extensions.is_lenient = true;
        let message = format!("RON has no extension {}", quoted(name));
        self.report(RawFinding::new(codes::SYNTAX, span, message).with_help(help));
    }
}

impl Extensions {
    pub(super) fn by_name(&mut self) -> [(&'static str, &mut bool); 4] {
        [
            ("implicit_some", &mut self.implicit_some),
            ("unwrap_newtypes", &mut self.unwrap_newtypes),
            ("unwrap_variant_newtypes", &mut self.unwrap_variant_newtypes),
            ("explicit_struct_names", &mut self.explicit_struct_names),
        ]
    }

    /// The lines that enable them at the top of a file.
    pub fn attributes(mut self, line_break: &str) -> String {
        let enabled = self
            .by_name()
            .into_iter()
            .filter(|(_, is_enabled)| **is_enabled);
        enabled
            .map(|(name, _)| format!("#![enable({name})]{line_break}"))
            .collect()
    }
}
