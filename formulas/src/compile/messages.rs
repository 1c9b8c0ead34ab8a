//! Compiles a rule's message, in which a formula in braces stands for its value.

use super::{Compiled, ProjectCompiler, Typed};
use crate::expression::Expression;
use crate::functions::Function;
use crate::program::Dependencies;
use crate::syntax::FormulaError;
use crate::types::Type;
use crate::value::Value;

impl ProjectCompiler<'_> {
    pub(super) fn message(
        &mut self,
        collection: usize,
        text: &str,
        dependencies: &mut Dependencies,
    ) -> Compiled {
        let words = |text: &str| Expression::Constant(Value::text(&text.replace("}}", "}")));
        let (mut parts, mut rest) = (Vec::new(), text);
        while let Some((before, after)) = rest.split_once('{') {
            parts.push(words(before));
            if let Some(after) = after.strip_prefix('{') {
                parts.push(words("{"));
                rest = after;
                continue;
            }
            let start = text.len() - after.len();
            let Some((formula, after)) = after.split_once('}') else {
                let error = FormulaError::new(start - 1, "a `}` is missing");
                return Err(error.with_help("write `{{` for a brace that is meant as text"));
            };
            parts.push(
                self.expression(collection, formula, start, dependencies)?
                    .expression,
            );
            rest = after;
        }
        parts.push(words(rest));
        Ok(Typed {
            expression: Expression::Call(Function::Join, parts),
            of: Type::Text,
            scopes: 1,
        })
    }
}
