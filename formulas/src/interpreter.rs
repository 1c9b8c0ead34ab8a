//! Evaluates the formulas of one record.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use playbench_core::Project;
use playbench_core::project::Record;
use playbench_core::schema::Form;
use playbench_core::wording::excerpt;

use crate::expression::{Expression, FieldId, LoopKind};
use crate::functions::{Function, items, truth};
use crate::program::{CompiledRule, Formula, Program};
use crate::records::{RecordHash, Records, record_hash};
use crate::value::{Evaluated, Failure, Value};

/// The steps that a formula may take for all the records of its collection together.
pub(crate) const MAX_STEPS: usize = 20_000_000;
/// The steps that it may take for one record, however many there are.
const MIN_STEPS_PER_RECORD: usize = 10_000;

pub(crate) fn steps_per_record(records: usize) -> usize {
    (MAX_STEPS / records.max(1)).max(MIN_STEPS_PER_RECORD)
}

/// What the formulas of a collection give for one record.
#[derive(Debug)]
pub(crate) struct Outcome {
    pub(crate) computed: Box<[Evaluated]>,
    /// Each rule that is broken or has no value, by its position among the collection's, with its message or the cause.
    pub(crate) rules: Box<[(usize, Result<String, Failure>)]>,
    /// The other records that were read through its references.
    pub(crate) records_read: Box<[RecordHash]>,
}

impl Outcome {
    pub(crate) fn pending(&self) -> usize {
        let rules = self.rules.iter().map(|(_, result)| result.as_ref().err());
        let failures = self
            .computed
            .iter()
            .map(|result| result.as_ref().err())
            .chain(rules);
        failures
            .filter(|failure| *failure == Some(&Failure::Pending))
            .count()
    }
}

/// The outcome of each record of a collection that has formulas, in order.
pub(crate) type Outcomes = Vec<Option<Arc<Outcome>>>;

/// All that formulas can read.
pub(crate) struct Inputs<'a> {
    pub(crate) project: &'a Project,
    pub(crate) program: &'a Program,
    pub(crate) collections: &'a [Records<'a>],
    /// What is known so far.
    pub(crate) outcomes: &'a [Outcomes],
    pub(crate) shared: Vec<OnceLock<Evaluated>>,
}

struct Interpreter<'a> {
    inputs: &'a Inputs<'a>,
    collection: usize,
    record: Record<'a>,
    position: usize,
    /// The record's own fields, once they are read.
    stored: Vec<Option<Evaluated>>,
    computed: Vec<Evaluated>,
    /// The item and the key that each loop is at.
    loops: Vec<[Value; 2]>,
    steps_left: usize,
    /// A formula that looks across a collection depends on all of it, so its reads are not noted.
    notes_reads: bool,
    records_read: Vec<RecordHash>,
}

impl Inputs<'_> {
    pub(crate) fn evaluate(&self, collection: usize, position: usize) -> Outcome {
        let (program, records) = (
            &self.program.collections[collection],
            &self.collections[collection],
        );
        let mut interpreter = Interpreter {
            inputs: self,
            collection,
            record: records.all[position],
            position,
            stored: Value::of_plain_fields(records.all[position], &records.fields),
            computed: vec![Err(Failure::BrokenInput); program.computed.len()],
            loops: Vec::new(),
            steps_left: 0,
            notes_reads: true,
            records_read: Vec::new(),
        };
        for &position in &program.order {
            interpreter.computed[position] = interpreter.computed_field(position);
        }
        let rules = (program.rules.iter().enumerate())
            .filter_map(|(position, rule)| Some((position, interpreter.rule(rule).transpose()?)))
            .collect();
        interpreter.records_read.sort_unstable();
        interpreter.records_read.dedup();
        Outcome {
            computed: interpreter.computed.into(),
            rules,
            records_read: interpreter.records_read.into(),
        }
    }
}

impl Interpreter<'_> {
    fn formula(&mut self, formula: &Formula) -> Evaluated {
        let (expression, _) = formula.compiled.as_ref().or(Err(Failure::BrokenInput))?;
        self.steps_left = steps_per_record(self.inputs.collections[self.collection].all.len());
        self.notes_reads = !formula.dependencies.looks_across;
        self.loops.clear();
        self.value(expression).map_err(|failure| match failure {
            Failure::Error(reason) => {
                Failure::error(format!("{reason}{}", self.values_of(formula)))
            }
            other => other,
        })
    }

    /// The values of the record's own fields that a formula reads, for the end of a message.
    fn values_of(&mut self, formula: &Formula) -> String {
        let program = &self.inputs.program.collections[self.collection];
        let mut values = Vec::new();
        for &field in &formula.dependencies.own_fields {
            if let Ok(
                value @ (Value::None
                | Value::False
                | Value::True
                | Value::Number(_)
                | Value::Text(_)),
            ) = self.own(field)
            {
                values.push(format!(
                    "{} is {}",
                    program.field_name(field),
                    excerpt(&value.to_string())
                ));
            }
        }
        if values.is_empty() {
            return String::new();
        }
        format!(", where {}", values.join(" and "))
    }

    fn computed_field(&mut self, position: usize) -> Evaluated {
        let program = &self.inputs.program.collections[self.collection];
        let (name, schema) = (
            program.field_name(FieldId::Computed(position)),
            &self.record.collection().schema,
        );
        if matches!(
            schema[schema.root()].form,
            Form::Struct {
                others: Some(_),
                ..
            }
        ) && schema.field(name).is_none()
            && self
                .record
                .typed_node()
                .is_some_and(|whole| whole.field(name).is_some())
        {
            return Err(Failure::error("the record stores a field of that name"));
        }
        self.formula(&program.computed[position])
    }

    /// The message of a rule that is broken.
    fn rule(&mut self, rule: &CompiledRule) -> Result<Option<String>, Failure> {
        if truth(&self.formula(&rule.check)?)? != Some(false) {
            return Ok(None);
        }
        // A fault in the message must not hide that the rule is broken.
        Ok(Some(match self.formula(&rule.message) {
            Ok(message) if !rule.message.text.trim().is_empty() => message.to_string(),
            Err(Failure::Pending) => return Err(Failure::Pending),
            _ => format!(
                "{} breaks the rule `{}`{}",
                self.record.id(),
                rule.check.text.trim(),
                self.values_of(&rule.check)
            ),
        }))
    }

    fn spend(&mut self, steps: usize) -> Result<(), Failure> {
        self.steps_left = self
            .steps_left
            .checked_sub(steps)
            .ok_or(Failure::TooManySteps)?;
        Ok(())
    }

    fn value(&mut self, expression: &Expression) -> Evaluated {
        self.spend(1)?;
        match expression {
            Expression::Constant(value) => Ok(value.clone()),
            Expression::This => self.own(FieldId::Id),
            Expression::Own(field) => self.own(*field),
            Expression::Field(record, collection, field) => match self.value(record)? {
                Value::None => Ok(Value::None),
                id => self.field(*collection, &id.key(), *field),
            },
            Expression::Item(level) => Ok(self.loops[*level][0].clone()),
            Expression::Key(level) => Ok(self.loops[*level][1].clone()),
            Expression::Collection(collection) => {
                let records = &self.inputs.collections[*collection];
                if self
                    .inputs
                    .project
                    .syntax_error_in(&records.collection.name)
                    .is_some()
                {
                    return Err(Failure::BrokenInput);
                }
                let finished = records.all.iter().filter(|record| !record.is_draft());
                Ok(Value::List(
                    finished.map(|record| Value::text(record.id())).collect(),
                ))
            }
            Expression::Shared(position, inner) => {
                let shared = &self.inputs.shared[*position];
                let evaluate = || {
                    let steps_left = std::mem::replace(&mut self.steps_left, MAX_STEPS);
                    let value = self.value(inner);
                    self.steps_left = steps_left;
                    value
                };
                shared.get_or_init(evaluate).clone()
            }
            Expression::If(parts) => match truth(&self.value(&parts[0])?)? {
                Some(true) => self.value(&parts[1]),
                _ => self.value(&parts[2]),
            },
            Expression::Logic(deciding, sides) => {
                let mut result = Value::from(!deciding);
                for side in sides.iter() {
                    match truth(&self.value(side)?)? {
                        Some(own) if own == *deciding => return Ok(Value::from(own)),
                        Some(_) => {}
                        None => result = Value::None,
                    }
                }
                Ok(result)
            }
            Expression::Loop(kind, parts) => self.looped(*kind, &parts[0], &parts[1]),
            Expression::Call(function, arguments) => {
                let call = |own: &mut Self, values: &[Value]| {
                    own.spend(function.steps(values))?;
                    function.call(values)
                };
                match &arguments[..] {
                    [a] => self.value(a).and_then(|a| call(self, &[a])),
                    // Threads that copy one text would wait for each other.
                    [a, Expression::Constant(Value::Text(name))] if *function == Function::Part => {
                        let whole = self.value(a)?;
                        if let Value::List(_) = whole {
                            return call(self, &[whole, Value::text(name)]);
                        }
                        self.spend(whole.size())?;
                        Ok(whole.part(name).cloned().unwrap_or_default())
                    }
                    [a, Expression::Constant(b @ Value::Text(_))]
                        if *function == Function::Equal =>
                    {
                        self.spend(b.size())?;
                        Ok(Value::from(self.value(a)?.equals(b)))
                    }
                    [a, b] => match (self.value(a)?, self.value(b)?) {
                        (Value::Number(a), Value::Number(b)) if function.is_arithmetic() => {
                            function.arithmetic(a, b)
                        }
                        (a, b) => call(self, &[a, b]),
                    },
                    all => {
                        let values: Vec<_> = all
                            .iter()
                            .map(|each| self.value(each))
                            .collect::<Result<_, _>>()?;
                        call(self, &values)
                    }
                }
            }
        }
    }

    fn own(&mut self, field: FieldId) -> Evaluated {
        match field {
            FieldId::Id => Ok(Value::text(self.record.id())),
            FieldId::Computed(position) => read_computed(&self.computed[position]),
            FieldId::Stored(position) => self.stored[position]
                .get_or_insert_with(|| {
                    self.inputs.collections[self.collection].value(self.position, position)
                })
                .clone(),
        }
    }

    fn field(&mut self, collection: usize, id: &str, field: FieldId) -> Evaluated {
        let (records, hash) = (
            &self.inputs.collections[collection],
            record_hash(collection, id),
        );
        if self.notes_reads {
            self.records_read.push(hash);
        }
        let position = records
            .position(self.inputs.project, id, hash)
            .ok_or(Failure::BrokenInput)?;
        let computed = match field {
            FieldId::Id => return Ok(Value::text(id)),
            FieldId::Computed(computed) => computed,
            FieldId::Stored(stored) => {
                let value = records.value(position, stored)?;
                self.spend(value.size())?;
                return Ok(value);
            }
        };
        let outcome = self.inputs.outcomes[collection][position].as_ref();
        match read_computed(&outcome.ok_or(Failure::Pending)?.computed[computed]) {
            // A draft's own finding fails nothing.
            Err(Failure::BrokenInput) if records.all[position].is_draft() => {
                let name = self.inputs.program.collections[collection].field_name(field);
                Err(Failure::error(format!("the draft {id} has no `{name}`")))
            }
            result => result,
        }
    }

    fn looped(&mut self, kind: LoopKind, list: &Expression, body: &Expression) -> Evaluated {
        let list = self.value(list)?;
        self.spend(list.size())?;
        let (mut kept, mut index) = (Vec::new(), BTreeMap::<Arc<str>, Vec<Value>>::new());
        for (position, item) in items(&list)?.iter().enumerate() {
            let key = match &list {
                Value::Entries(entries) => Value::Text(entries[position].0.clone()),
                _ => Value::Number(position as f64),
            };
            self.loops.push([item.clone(), key]);
            let value = self.value(body);
            self.loops.pop();
            match (kind, value?) {
                (LoopKind::Map, Value::List(inner)) => {
                    self.spend(inner.len())?;
                    kept.extend_from_slice(&inner);
                }
                (LoopKind::Map, Value::None) => {}
                (LoopKind::Map, value) => kept.push(value),
                (LoopKind::Filter, value) => {
                    kept.extend(truth(&value)?.unwrap_or(false).then(|| item.clone()));
                }
                (LoopKind::Index, value) => index
                    .entry(value.key().into())
                    .or_default()
                    .push(item.clone()),
            }
        }
        Ok(match kind {
            LoopKind::Index => Value::Entries(
                index
                    .into_iter()
                    .map(|(key, items)| (key, Value::List(items.into())))
                    .collect(),
            ),
            _ => Value::List(kept.into()),
        })
    }
}

/// A computed field that has failed has a finding of its own.
fn read_computed(result: &Evaluated) -> Evaluated {
    match result {
        Err(Failure::Error(_) | Failure::TooManySteps) => Err(Failure::BrokenInput),
        other => other.clone(),
    }
}
