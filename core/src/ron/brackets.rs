//! Decides where a container ends when the brackets do not pair up.

use super::parser::{OpenContainer, Parser};
use super::recovery::LOOKAHEAD_BYTES;
use crate::codes;
use crate::finding::RawFinding;
use crate::text::{Span, indentation, starts_line};

impl Parser<'_> {
    /// Decides whether the innermost container ends here by anything but its bracket in its place.
    /// Returns where it ends. `end` is where its last item ended.
    #[inline]
    pub(super) fn recover_container_end(&mut self, end: usize) -> Option<usize> {
        let is_closer = matches!(self.peek(), None | Some(b')' | b']' | b'}'));
        if !(is_closer || self.follows_indentation || self.has_given_up) {
            return None;
        }
        let open = *self.open.last()?;
        if self.has_given_up {
            return Some(end);
        }
        let has_left = self.follows_indentation
            && (self.is_outdented(open, is_closer) || self.is_back_in_struct(open));
        match self.peek() {
            None => Some(self.never_closed(open, end)),
            Some(_) if has_left => Some(self.never_closed(open, end)),
            Some(closer) if is_closer => self.ends_at_bracket(open, closer, end),
            Some(_) => None,
        }
    }

    /// Whether a field comes next in a list or map that is itself a field's value.
    fn is_back_in_struct(&self, open: OpenContainer) -> bool {
        let is_in_struct = self
            .open
            .iter()
            .rev()
            .nth(1)
            .is_some_and(|outer| outer.closer == b')');
        open.closer != b')'
            && is_in_struct
            && self.parsed.slots.len() > open.slot + 1
            && self.is_at_field()
    }

    /// Whether the next token stands too far left to belong to `open`.
    fn is_outdented(&mut self, open: OpenContainer, is_closer: bool) -> bool {
        let is_first_item = self.parsed.slots.len() == open.slot + 1;
        let own = || self.indentation_near(open.offset);
        if !starts_line(self.text, self.at) {
            // Items that start on the bracket's own line say nothing against it.
            if is_first_item && self.open.len() > 1 {
                let own = own();
                if let Some(open) = self.open.last_mut() {
                    open.indentation = own;
                }
            }
            return false;
        }
        let here = indentation(self.text, self.at).len();
        if is_first_item {
            let own = own().filter(|&own| here > own);
            if let Some(open) = self.open.last_mut() {
                open.indentation = own;
            }
            return false;
        }
        open.indentation
            .is_some_and(|own| here < own || (here == own && !is_closer))
    }

    /// The indentation of the line of `offset`, unless that line is too long to say anything.
    fn indentation_near(&self, offset: usize) -> Option<usize> {
        let from = self
            .text
            .floor_char_boundary(offset.saturating_sub(LOOKAHEAD_BYTES));
        (from == 0 || self.text[from..offset].contains('\n'))
            .then(|| indentation(self.text, offset).len())
    }

    fn ends_at_bracket(&mut self, open: OpenContainer, closer: u8, end: usize) -> Option<usize> {
        // Whether the bracket stands where one that closes `open` would.
        let fits = |open: &OpenContainer| {
            if !self.follows_indentation || open.indentation.is_none() {
                true
            } else if starts_line(self.text, self.at) {
                open.indentation >= self.indentation_near(self.at)
            } else {
                self.rest_of_line(open.offset).len() > self.at - open.offset
                    || self.text[open.offset + 1..].starts_with(|c: char| !c.is_whitespace())
            }
        };
        let fits_innermost = fits(&open);
        if closer == open.closer && fits_innermost {
            self.at += 1;
            return Some(self.at);
        }
        let closes_outer = self
            .open
            .iter()
            .rev()
            .skip(1)
            .any(|outer| outer.closer == closer && fits(outer));
        self.has_stray_bracket = true;
        if closes_outer {
            return Some(self.never_closed(open, end));
        }
        if !fits_innermost {
            return None;
        }
        let message = format!(
            "`{}` is needed here, not `{}`",
            char::from(open.closer),
            char::from(closer)
        );
        self.syntax(self.next_character(), message);
        self.at += 1;
        Some(self.at)
    }

    fn never_closed(&mut self, open: OpenContainer, end: usize) -> usize {
        self.has_stray_bracket = true;
        let opener = Span::new(open.offset, self.text.ceil_char_boundary(open.offset + 1));
        let has_opener = self.text[opener.range()].starts_with(['(', '[', '{']);
        // A file that was cut off leaves many brackets open, for one cause.
        let is_known = self
            .parsed
            .guesses
            .last()
            .is_some_and(|guess| (guess.start()..=guess.end()).contains(&end));
        self.error_count += 1;
        if has_opener && !is_known {
            let finding = RawFinding::new(
                codes::SYNTAX,
                opener,
                format!("this `{}` is never closed", &self.text[opener.range()]),
            );
            self.report(finding.with_help(format!(
                "put a `{}` after its last item",
                char::from(open.closer)
            )));
        }
        if !self.has_given_up {
            self.parsed.guesses.push(Span::at(end));
            self.at = end;
        }
        end
    }
}
