//! Has a Rust type read samples of its schema, as Playbench writes them.

use ::ron::Error as RonError;
use serde::de::DeserializeOwned;

use super::FieldError;
use super::sample::{Sample, SampleFields, samples};
use crate::ron::Style;
use crate::schema::{Form, Schema, ValueError, Writer};

/// Reads the text of a file into a type.
type Reader = fn(&str) -> Result<(), RonError>;

pub(super) fn read<T: DeserializeOwned>(text: &str) -> Result<(), RonError> {
    let options = ::ron::Options::default().without_recursion_limit();
    options
        .from_str::<T>(text)
        .map(drop)
        .map_err(|error| error.code)
}

/// What keeps the type from reading all that its schema allows.
pub(super) fn errors(
    compile: impl Fn() -> Result<Schema, Vec<FieldError>>,
    reader: Reader,
) -> Vec<FieldError> {
    for filling in [SampleFields::Bare, SampleFields::Whole] {
        let mut schema = match compile() {
            Ok(schema) => schema,
            Err(errors) => return errors,
        };
        if filling == SampleFields::Bare {
            require_every_field(&mut schema);
        }
        let verifier = Verifier {
            schema: &schema,
            filling,
            reader,
        };
        let mut errors: Vec<FieldError> = Vec::new();
        for sample in samples(&schema, filling) {
            let is_in = |error: &FieldError| {
                (sample.place.strip_prefix(&error.place))
                    .is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
            };
            if !errors.iter().any(is_in)
                && let Err(error) = verifier.read(&sample)
            {
                errors.push(FieldError {
                    place: sample.place,
                    reason: error.to_string(),
                });
            }
        }
        if !errors.is_empty() {
            return errors;
        }
    }
    Vec::new()
}

/// The writer leaves out a field that has its default value, which would then go untried.
fn require_every_field(schema: &mut Schema) {
    for shape in &mut schema.shapes {
        if let Form::Struct { fields, .. } = &mut shape.form {
            for field in fields {
                field.is_required = true;
            }
        }
    }
}

/// Why a type does not read a sample.
#[derive(Debug, thiserror::Error)]
enum SampleError {
    #[error(transparent)]
    Value(#[from] ValueError),
    #[error("the `ron` crate cannot read `{0}`, which the schema allows: {1}")]
    Ron(String, String),
}

struct Verifier<'a> {
    schema: &'a Schema,
    filling: SampleFields,
    reader: Reader,
}

impl Verifier<'_> {
    fn read(&self, sample: &Sample) -> Result<(), SampleError> {
        // Playbench keeps to the way of the file that it edits, so each must do.
        for (implicit_some, unwraps) in [(false, false), (true, false), (true, true)] {
            let mut style = Style::new_file();
            style.extensions.implicit_some = implicit_some;
            style.extensions.unwrap_newtypes = unwraps;
            style.extensions.unwrap_variant_newtypes = unwraps;
            let writer = Writer {
                schema: self.schema,
                style: &style,
            };
            let text = match writer.value(self.schema.root(), &sample.record) {
                // Without its required fields, a value is of no branch of an untagged enum.
                Err(ValueError::UnknownVariant(_)) => return Ok(()),
                written => written?.inline(),
            };
            if let Err(error) = (self.reader)(&(style.extensions.attributes("") + &text))
                && !self.is_sample_error(&error)
            {
                return Err(SampleError::Ron(text, error.to_string()));
            }
        }
        Ok(())
    }

    /// Whether the sample is at fault, not the type: it was left bare, or the type has a rule of
    /// its own for values, such as a `try_from`, that no sample can know of.
    fn is_sample_error(&self, error: &RonError) -> bool {
        match error {
            RonError::MissingStructField { .. } => self.filling == SampleFields::Bare,
            RonError::Message(_)
            | RonError::InvalidValueForType { .. }
            | RonError::ExpectedDifferentLength { .. } => true,
            _ => false,
        }
    }
}
