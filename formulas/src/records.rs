//! The records of one collection, as formulas find and read those other than their own.

use hashbrown::HashTable;
use indexmap::IndexSet;
use playbench_core::Project;
use playbench_core::project::{Collection, Record};
use playbench_core::schema::{Field, Form};
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_128_with_seed;

use crate::expression::FieldId;
use crate::program::Program;
use crate::value::{Evaluated, Value};

/// Stands for a record, by the position of its collection and its id.
pub(crate) type RecordHash = u128;

pub(crate) fn record_hash(collection: usize, id: &str) -> RecordHash {
    xxh3_128_with_seed(id.as_bytes(), collection as u64)
}

pub(crate) struct Records<'a> {
    pub(crate) collection: &'a Collection,
    pub(crate) all: Vec<Record<'a>>,
    /// The stored fields that formulas read, each with its place in the schema if it has one.
    names: &'a IndexSet<String>,
    pub(crate) fields: Vec<Option<&'a Field>>,
    /// The position of each record, under the lower half of its hash and with the upper, if they have been gathered.
    positions: Option<HashTable<(u64, usize)>>,
    /// For each of those fields, the number that each record has, or else NaN. It is empty unless they have been gathered.
    numbers: Vec<Vec<f64>>,
}

impl<'a> Records<'a> {
    pub(crate) fn new(
        project: &'a Project,
        collection: &'a Collection,
        names: &'a IndexSet<String>,
    ) -> Self {
        Self {
            collection,
            all: project.records(&collection.name).collect(),
            fields: Vec::from_iter(names.iter().map(|name| {
                collection
                    .schema
                    .field(name)
                    .filter(|_| !collection.is_layer(name))
            })),
            names,
            positions: None,
            numbers: vec![Vec::new(); names.len()],
        }
    }

    /// Gathers the ids and the numbers that formulas read of these records, which are those of `program`'s collection at `own`.
    /// That pays where many records are evaluated, since a reference leads to text that no cache of the CPU has.
    pub(crate) fn gather(&mut self, program: &Program, own: usize) {
        let is_read = |field| {
            program
                .formulas()
                .any(|formula| formula.dependencies.other_fields.contains(&(own, field)))
        };
        if !is_read(FieldId::Id) {
            return;
        }
        let schema = &self.collection.schema;
        let is_number = |field: &&Field| {
            matches!(
                schema[schema.required(field.shape)].form,
                Form::Integer(_) | Form::Float(_)
            )
        };
        let fields = Vec::from_iter((0..).zip(&self.fields).map(|(position, field)| {
            field
                .filter(is_number)
                .filter(|_| is_read(FieldId::Stored(position)))
        }));
        let read = |records: &[Record<'_>]| {
            let (mut hashes, mut columns) = (Vec::new(), vec![Vec::new(); fields.len()]);
            for record in records {
                hashes.push(record_hash(own, record.id()));
                let values = Value::of_plain_fields(*record, &fields);
                for position in (0..fields.len()).filter(|position| fields[*position].is_some()) {
                    columns[position].push(match values[position] {
                        Some(Ok(Value::Number(number))) => number,
                        _ => f64::NAN,
                    });
                }
            }
            (hashes, columns)
        };
        // It has room for all, so no entry is ever hashed again.
        let (mut positions, mut position) = (HashTable::with_capacity(self.all.len()), 0);
        for (hashes, columns) in self.all.par_chunks(1024).map(read).collect::<Vec<_>>() {
            for hash in hashes {
                let upper = (hash >> 64) as u64;
                positions
                    .entry(hash as u64, |(other, _)| *other == upper, |_| 0)
                    .or_insert((upper, position));
                position += 1;
            }
            for (numbers, column) in self.numbers.iter_mut().zip(columns) {
                numbers.extend(column);
            }
        }
        self.positions = Some(positions);
    }

    pub(crate) fn position(&self, project: &Project, id: &str, hash: RecordHash) -> Option<usize> {
        match &self.positions {
            Some(positions) => Some(
                positions
                    .find(hash as u64, |(upper, _)| *upper == (hash >> 64) as u64)?
                    .1,
            ),
            None => project.position_of(&self.collection.name, id),
        }
    }

    /// The stored field that has this position among those that formulas read.
    pub(crate) fn value(&self, record: usize, field: usize) -> Evaluated {
        match self.numbers[field].get(record) {
            Some(number) if !number.is_nan() => Ok(Value::Number(*number)),
            _ => Value::of_field(self.all[record], &self.names[field]),
        }
    }
}
