//! Finds the records whose formulas an edit may give other values.

use std::collections::HashSet;

use playbench_core::project::Record;
use playbench_core::{Address, Project};

use crate::expression::FieldId;
use crate::interpreter::Outcomes;
use crate::program::{FieldSet, Formula, Program};
use crate::records::{RecordHash, record_hash};
use crate::value::Value;

/// What formulas can see of an edit.
#[derive(Default)]
struct Edit {
    fields: FieldSet,
    records: HashSet<RecordHash>,
}

impl Edit {
    fn between(old: &Project, new: &Project, program: &Program) -> Self {
        let mut edit = Self::default();
        for (position, (collection, own)) in new.collections().zip(&program.collections).enumerate()
        {
            let name = &collection.name;
            let is_broken = |project: &Project| project.syntax_error_in(name).is_some();
            if !new.has_same_records(old, name) || is_broken(old) != is_broken(new) {
                edit.fields.insert((position, FieldId::Id));
            }
            for record in new
                .records_not_in(old, name)
                .chain(old.records_not_in(new, name))
            {
                let address = Address::new(name, record.id());
                let versions = old.record(&address).zip(new.record(&address));
                let differs = |field: &str| {
                    versions.is_none_or(|(old, new)| {
                        Value::of_field(old, field) != Value::of_field(new, field)
                    })
                };
                let mut fields = Vec::from_iter(
                    (own.stored.iter().enumerate())
                        .filter(|(_, field)| differs(field))
                        .map(|(field, _)| FieldId::Stored(field)),
                );
                // A record may have begun to store a field that has the name of a computed one.
                let stores = |record: Record<'_>, name| {
                    record
                        .typed_node()
                        .is_some_and(|whole| whole.field(name).is_some())
                };
                for (field, name) in own.computed.keys().enumerate() {
                    if versions.is_none_or(|(old, new)| stores(old, name) != stores(new, name)) {
                        fields.push(FieldId::Computed(field));
                    }
                }
                if !fields.is_empty()
                    || versions.is_none_or(|(old, new)| old.is_draft() != new.is_draft())
                {
                    edit.records.insert(record_hash(position, record.id()));
                    edit.fields
                        .extend(fields.into_iter().map(|field| (position, field)));
                }
            }
        }
        edit.add_computed_fields(program);
        edit
    }

    fn touches(&self, collection: usize, formula: &Formula) -> bool {
        let mut own = formula.dependencies.own_fields.iter();
        own.any(|field| self.fields.contains(&(collection, *field))) || self.touches_others(formula)
    }

    fn touches_others(&self, formula: &Formula) -> bool {
        !formula.dependencies.other_fields.is_disjoint(&self.fields)
    }

    /// Adds the computed fields that read what has changed, and those that read them.
    fn add_computed_fields(&mut self, program: &Program) {
        let mut count = None;
        while count.replace(self.fields.len()) != Some(self.fields.len()) {
            for (collection, own) in program.collections.iter().enumerate() {
                for (position, formula) in own.computed.values().enumerate() {
                    if self.touches(collection, formula) {
                        self.fields
                            .insert((collection, FieldId::Computed(position)));
                    }
                }
            }
        }
    }
}

/// The outcomes for `old` that hold for `new` too, at their records' positions in that.
/// Both must have the same collections, and `program` must be that of both.
pub(crate) fn unaffected(
    old: &Project,
    known: &[Outcomes],
    new: &Project,
    program: &Program,
) -> Vec<Outcomes> {
    let mut edit = Edit::between(old, new, program);
    let mut outcomes = Vec::new();
    for ((collection, own), known) in new.collections().zip(&program.collections).zip(known) {
        let name = &collection.name;
        let records = new
            .records(name)
            .take_while(|_| own.formulas().next().is_some());
        let affects_all =
            |formula: &Formula| formula.dependencies.looks_across && edit.touches_others(formula);
        outcomes.push(if own.formulas().any(affects_all) {
            records.map(|_| None).collect()
        } else if new.has_same_records(old, name) {
            known.clone()
        } else {
            Vec::from_iter(records.map(|record| known[old.position_of(name, record.id())?].clone()))
        });
    }
    // A record that is affected has other computed fields, which affects those that read it.
    let mut count = None;
    while count.replace(edit.records.len()) != Some(edit.records.len()) {
        for (position, (collection, own)) in new.collections().zip(&program.collections).enumerate()
        {
            let mut changed = Vec::from_iter(
                (0..own.computed.len()).map(|field| (position, FieldId::Computed(field))),
            );
            changed.retain(|field| edit.fields.contains(field));
            if changed.is_empty()
                && !own
                    .formulas()
                    .any(|formula| edit.touches(position, formula))
            {
                continue;
            }
            let is_read_by_others = |field: &(usize, FieldId)| {
                program
                    .formulas()
                    .any(|formula| formula.dependencies.other_fields.contains(field))
            };
            let affects_readers = changed.iter().any(is_read_by_others);
            for (record, outcome) in new.records(&collection.name).zip(&mut outcomes[position]) {
                let hash = record_hash(position, record.id());
                outcome.take_if(|known| {
                    known
                        .records_read
                        .iter()
                        .chain([&hash])
                        .any(|read| edit.records.contains(read))
                });
                if outcome.is_none() && affects_readers {
                    edit.records.insert(hash);
                }
            }
        }
    }
    outcomes
}
