//! Computed fields and rules: formulas over a project's records.
//!
//! A formula is parsed by `minijinja`, and compiled against the schemas into a [`Program`], so that a
//! misspelt name is found even where no record reaches it. An [`Evaluation`] has the values for one
//! version of a project, and the next one evaluates only the records that an edit affects.
//!
//! A formula reads records and nothing else, has no loops but those over lists, and has a limit on its steps.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod affected;
mod compile;
mod completion;
mod evaluation;
mod expression;
mod findings;
mod functions;
mod interpreter;
mod mention;
mod program;
mod reading;
mod records;
mod syntax;
mod types;
mod value;

pub use completion::{Completion, completions, with_known_names};
pub use evaluation::{ComputedError, Evaluation, Evaluator};
pub use findings::{CODES, INVALID_FORMULA, rule_code};
pub use mention::{Mention, Target};
pub use program::{Formula, FormulaPlace, Program};
pub use syntax::{FormulaError, is_name};
pub use types::ValueKind;
