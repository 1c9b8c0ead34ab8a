//! Has a Rust type read samples of its schema, and says which convention each failure breaks.

use ::ron::Error as RonError;
use serde::de::DeserializeOwned;
use serde_json::Value as Json;

use super::FieldError;
use super::sample::{Sample, SampleFields, has_tag_field, samples};
use crate::ron::{Document, Style};
use crate::schema::{Form, Schema, ShapeId, ValueError, Writer};

const TAGGING: &str =
    "only external tagging is supported: take `tag` and `untagged` away from the enum";

/// The two ways in which content gets into a type.
#[derive(Clone, Copy)]
pub(super) struct Readers {
    ron: fn(&str) -> Result<(), RonError>,
    json: fn(Json) -> Result<(), serde_json::Error>,
}

impl Readers {
    pub(super) fn of<T: DeserializeOwned>() -> Self {
        Self {
            ron: |text| {
                let options = ::ron::Options::default().without_recursion_limit();
                options
                    .from_str::<T>(text)
                    .map(drop)
                    .map_err(|error| error.code)
            },
            json: |value| serde_json::from_value::<T>(value).map(drop),
        }
    }
}

/// What keeps the type from reading all that its schema allows.
pub(super) fn errors(
    compile: impl Fn() -> Result<Schema, Vec<FieldError>>,
    readers: Readers,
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
            readers,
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
    #[error("{0}")]
    Convention(&'static str),
    #[error(transparent)]
    Value(#[from] ValueError),
    #[error("the `ron` crate cannot read `{0}`, which the schema allows: {1}")]
    Ron(String, String),
    #[error("a game cannot load `{0}`, which the schema allows: {1}")]
    Json(String, serde_json::Error),
}

struct Verifier<'a> {
    schema: &'a Schema,
    filling: SampleFields,
    readers: Readers,
}

impl Verifier<'_> {
    fn read(&self, sample: &Sample) -> Result<(), SampleError> {
        let schema = self.schema;
        if has_tag_field(&schema[sample.shape].form) {
            return Err(SampleError::Convention(TAGGING));
        }
        // Playbench keeps to the way of the file that it edits, so both must do.
        for (implicit_some, head) in [(false, ""), (true, Style::NEW_FILE_HEAD)] {
            let mut style = Style::new_file();
            style.extensions.implicit_some = implicit_some;
            let writer = Writer {
                schema,
                style: &style,
            };
            let text = writer.value(schema.root(), &sample.record)?.inline();
            let file = format!("{head}{text}");
            let outcome = (self.readers.ron)(&file);
            if let Err(error) = &outcome
                && !self.is_sample_error(error)
            {
                return Err(match self.convention(sample, error) {
                    Some(convention) => SampleError::Convention(convention),
                    None => SampleError::Ron(text, error.to_string()),
                });
            }
            let record = schema.read(schema.root(), Document::parse(file).root());
            if let Err(error) = (self.readers.json)(record)
                && (outcome.is_ok() || error.to_string().starts_with("invalid type"))
            {
                return Err(SampleError::Json(text, error));
            }
        }
        Ok(())
    }

    /// Whether the sample is at fault, not the type: it was left bare, or the type has a rule of
    /// its own for values, such as a `try_from`, that no sample can know of.
    fn is_sample_error(&self, error: &RonError) -> bool {
        match error {
            _ if is_about_tagging(error) => false,
            RonError::MissingStructField { .. } => self.filling == SampleFields::Bare,
            RonError::Message(_)
            | RonError::InvalidValueForType { .. }
            | RonError::ExpectedDifferentLength { .. } => true,
            _ => false,
        }
    }

    fn convention(&self, sample: &Sample, error: &RonError) -> Option<&'static str> {
        let shape = &self.schema[sample.shape];
        let is_fixed = |shape: ShapeId| match &self.schema[shape].form {
            Form::List { length, .. } => length.start() == length.end(),
            _ => false,
        };
        let has_array = match &shape.form {
            Form::Tuple(items) => items.iter().copied().any(is_fixed),
            _ => is_fixed(sample.shape),
        };
        Some(match (error, &shape.form) {
            _ if is_about_tagging(error) => TAGGING,
            // A choice between forms that Playbench does not know is compiled to no form at all.
            (_, Form::Any) if shape.name.is_some() => TAGGING,
            (RonError::ExpectedChar, _) => "`char` is not supported: use a `String`",
            (RonError::ExpectedOption, Form::Any) => {
                "an `Option` of a type that holds anything is not supported: use `#[serde(default)]`"
            }
            (RonError::ExpectedOption, _) => {
                "a nested `Option` is not supported: use an enum that names the cases"
            }
            // schemars names every struct, and no map.
            (RonError::ExpectedMap, Form::Struct { .. })
                if shape.name.is_none() && !sample.is_inline =>
            {
                "an enum as a map's key is not supported: use a struct, or a list of pairs"
            }
            (RonError::ExpectedMap, Form::Struct { .. }) => {
                "`flatten` is not supported: make it an ordinary field"
            }
            (RonError::ExpectedStructLike, _) if has_array => {
                "a fixed array is not supported: use a tuple, or a `Vec` with `#[schemars(length(equal = …))]`"
            }
            (RonError::ExpectedStructLike, Form::Tuple(_)) if sample.is_inline => {
                "a tuple as a variant's only payload is not supported: write `Variant(A, B)`"
            }
            (RonError::ExpectedNamedStructLike(_), Form::Struct { .. }) if sample.is_inline => {
                "a struct as a variant's payload cannot be `#[schemars(inline)]`"
            }
            (RonError::ExpectedNamedStructLike(_), Form::Map { value, .. })
                if matches!(self.schema[*value].form, Form::Any) =>
            {
                "a struct with no fields must have `#[serde(deny_unknown_fields)]`, and a newtype `#[serde(transparent)]`"
            }
            (
                RonError::ExpectedStructLike
                | RonError::ExpectedNamedStructLike(_)
                | RonError::ExpectedDifferentStructName { .. },
                _,
            ) => "a newtype must be `#[serde(transparent)]`",
            _ => return None,
        })
    }
}

/// serde buffers such an enum before it looks for the variant, so only its words tell of the error.
fn is_about_tagging(error: &RonError) -> bool {
    matches!(
        error,
        RonError::Message(words) | RonError::InvalidValueForType { expected: words, .. }
            if words.contains("tagged enum")
    )
}
