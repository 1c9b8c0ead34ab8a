//! The numbers in the content that can be swept.

use playbench_core::project::Record;
use playbench_core::schema::Form;
use playbench_core::{Address, Project};
use playbench_sim::round_to;
use serde_json::Value as Json;

use crate::form::path_of;

/// The plot's arithmetic overflows on numbers near the largest.
pub(super) const MAX_MAGNITUDE: f64 = 1e12;

/// A number in the content.
#[derive(Clone, Copy)]
pub(super) struct SweptNumber {
    pub(super) value: f64,
    pub(super) bounds: [f64; 2],
    pub(super) is_whole: bool,
}

impl SweptNumber {
    pub(super) fn at(project: &Project, address: &Address) -> Option<Self> {
        let record = project.record(address)?;
        let located = record.locate(address.steps()).ok()?;
        let schema = &record.collection().schema;
        let (bounds, is_whole) = match schema[schema.required(located.shape?)].form {
            Form::Integer(bounds) => ([bounds.low as f64, bounds.high as f64], true),
            Form::Float(bounds) => ([bounds.low, bounds.high], false),
            _ => return None,
        };
        Some(Self {
            value: located.value?.as_f64()?,
            bounds: bounds.map(|end| end.clamp(-MAX_MAGNITUDE, MAX_MAGNITUDE)),
            is_whole,
        })
    }

    /// The nearest that it can be to `value`, in few digits.
    pub(super) fn fitted(self, value: f64) -> f64 {
        let parts = if self.is_whole { 1.0 } else { 1000.0 };
        round_to(value, parts).clamp(self.bounds[0], self.bounds[1])
    }

    pub(super) fn json(self, value: f64) -> Json {
        if self.is_whole {
            (value as i64).into()
        } else {
            value.into()
        }
    }
}

/// The numbers of a record, each as what follows its id in its address.
pub(super) fn numbers_in(project: &Project, record: Record<'_>) -> Vec<String> {
    fn gather(address: Address, value: &Json, found: &mut Vec<Address>) {
        match value {
            Json::Number(_) => found.push(address),
            Json::Array(items) => {
                for (index, item) in items.iter().enumerate() {
                    gather(address.item(index), item, found);
                }
            }
            Json::Object(fields) => {
                for (name, field) in fields {
                    gather(address.field(name), field, found);
                }
            }
            _ => {}
        }
    }
    let mut found = Vec::new();
    let mut json = record.json();
    if let Some(grid) = &record.collection().grid {
        json[&grid.field] = Json::Null;
    }
    gather(record.address(), &json, &mut found);
    found
        .iter()
        .filter(|address| SweptNumber::at(project, address).is_some())
        .map(path_of)
        .collect()
}
