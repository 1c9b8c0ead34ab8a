//! Says what the field or the value at the cursor is. It is plain text, since the help in it is the project's.

use lsp_types::{Hover, HoverContents, MarkupContent, MarkupKind};
use playbench_core::schema::{Field, Form, Role, Schema, ShapeId};

use crate::client::File;
use crate::cursor::{Cursor, Target, field_of, parse};
use crate::navigation::referred_record;

/// How many lines of a record that is referred to are shown.
const MAX_RECORD_LINES: usize = 20;

/// Such as `a whole number from 0 to 99`.
pub(crate) fn type_in_words(schema: &Schema, outer: ShapeId) -> String {
    let shape = &schema[schema.required(outer)];
    let range = |low: Option<String>, high: Option<String>| match (low, high) {
        (Some(low), Some(high)) => format!(" from {low} to {high}"),
        (Some(low), None) => format!(", at least {low}"),
        (None, Some(high)) => format!(", at most {high}"),
        (None, None) => String::new(),
    };
    // A bound that only the width of a number sets says nothing.
    let bound = |value: f64| (value.abs() < f64::from(i32::MAX)).then(|| value.to_string());
    let words = match (shape.role(), &shape.form) {
        (Role::Reference(collection), _) => format!("the id of a record of `{collection}`"),
        (Role::Art, _) => "an emoji, or the path of a picture".to_owned(),
        (Role::Sound, _) => "the path of a sound".to_owned(),
        (Role::File(_), _) => "the path of a file".to_owned(),
        (Role::Color, _) => "a colour, such as \"#ff8800\"".to_owned(),
        (_, Form::Integer(own)) => {
            shape.noun().to_owned() + &range(bound(own.low as f64), bound(own.high as f64))
        }
        (_, Form::Float(own)) => shape.noun().to_owned() + &range(bound(own.low), bound(own.high)),
        (_, Form::Enum(variants)) => {
            format!(
                "one of {}",
                playbench_core::wording::listed(variants.iter().map(|own| &*own.name).collect())
            )
        }
        (_, Form::List { item, .. })
            if !matches!(schema[schema.required(*item)].form, Form::List { .. }) =>
        {
            format!("a list, each item {}", type_in_words(schema, *item))
        }
        _ => shape.noun().to_owned(),
    };
    if schema.required(outer) == outer {
        words
    } else {
        words + ", or `None`"
    }
}

fn about_field(schema: &Schema, field: &Field) -> Vec<String> {
    let default = match schema.default_of(field) {
        Some(default) => format!("Default: {}", schema.print(field.shape, &default)),
        None if field.is_required => "Required".to_owned(),
        None => "It may be left out".to_owned(),
    };
    let heading = format!("{}: {}", field.name, type_in_words(schema, field.shape));
    [Some(heading), field.help.clone(), Some(default)]
        .into_iter()
        .flatten()
        .collect()
}

pub(crate) fn at(file: &File<'_>, offset: usize) -> Option<Hover> {
    let document = parse(&file.path, file.lines.text.clone())?;
    let cursor = Cursor::at(file.project, &file.path, &document, offset)?;
    let (schema, target) = (cursor.schema, *cursor.targets.first()?);
    let head =
        Some(target.node().head()).filter(|head| (head.start()..=head.end()).contains(&offset))?;
    let paragraphs = if let Some(record) =
        referred_record(schema, target).and_then(|address| file.project.record(&address))
    {
        let lines = record
            .node()
            .map_or("", |node| node.source())
            .lines()
            .take(MAX_RECORD_LINES);
        vec![
            format!("{}, in {}", record.address(), record.file()),
            Vec::from_iter(lines).join("\n"),
        ]
    } else {
        let variant = target.value().and_then(|value| value.variant());
        let variant = variant.and_then(|own| Some(format!("{}: {}", own.name, own.help.as_ref()?)));
        let rest = match target {
            Target::Field { owner, name } => {
                about_field(schema, field_of(owner, &owner.name_of(name))?)
            }
            Target::Value {
                field: Some(field), ..
            } => about_field(schema, field),
            _ => Vec::from_iter(schema[target.value()?.shape].help.clone()),
        };
        variant.into_iter().chain(rest).collect()
    };
    let value =
        Some(paragraphs.join("\n\n").trim_end().to_owned()).filter(|text| !text.is_empty())?;
    Some(Hover {
        contents: HoverContents::Markup(MarkupContent {
            kind: MarkupKind::PlainText,
            value,
        }),
        range: Some(file.lines.range(head.range())),
    })
}
