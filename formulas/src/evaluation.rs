//! The values of a project's formulas.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use playbench_core::project::{Formulas, Record};
use playbench_core::{Finding, Project};
use rayon::prelude::*;
use serde_json::{Map, Value as Json};

use crate::affected::unaffected;
use crate::interpreter::{Inputs, Outcome, Outcomes};
use crate::program::{CollectionProgram, Formula, Program};
use crate::records::Records;
use crate::value::{Evaluated, Failure};

/// How many records a computed field may lead through, each reading it of the next.
pub(crate) const MAX_CHAIN: usize = 256;

/// A collection is read as a whole unless it has so many times more records than are evaluated.
const MAX_GATHERED_PER_EVALUATED: usize = 4;

/// Why a computed field has no value for a record.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ComputedError {
    /// The formula fails, as this finding says.
    #[error("{0}")]
    Failed(Box<Finding>),
    /// The field at this address reads something that has an error.
    #[error(
        "`{0}` cannot be computed, since a value that it reads has an error: `playbench check` lists it"
    )]
    BrokenInput(String),
}

/// The computed fields and the broken rules of one version of a project.
#[derive(Debug)]
pub struct Evaluation {
    pub(crate) project: Project,
    pub(crate) program: Program,
    pub(crate) outcomes: Vec<Outcomes>,
    evaluated: usize,
}

impl Evaluation {
    /// Evaluates every formula for every record.
    pub fn of(project: &Project) -> Self {
        Self::with_formulas(project, project.formulas().clone())
    }

    /// Like [`Self::of`], without the rules.
    pub fn of_computed_fields(project: &Project) -> Self {
        let computed = project.formulas().computed.clone();
        Self::with_formulas(
            project,
            Formulas {
                computed,
                rules: Vec::new(),
            },
        )
    }

    /// Like [`Self::of`], with other formulas than the manifest's.
    pub fn with_formulas(project: &Project, formulas: Formulas) -> Self {
        let program = Program::compile(project, formulas);
        let unknown = (project.collections().zip(&program.collections))
            .map(|(collection, own)| match own.formulas().next() {
                Some(_) => vec![None; project.records(&collection.name).count()],
                None => Vec::new(),
            })
            .collect();
        Self::completing(project, program, unknown)
    }

    /// The evaluation of another version of the project. Only records that the difference affects are evaluated.
    pub fn updated(&self, project: &Project) -> Self {
        let program = Program::of(project);
        let addresses =
            |project: &Project| Vec::from_iter(project.collections().map(std::ptr::from_ref));
        // A formula that names a record compiles only while that is there.
        let errors = |program: &Program| {
            Vec::from_iter(program.formulas().map(|formula| formula.error().is_some()))
        };
        // A repeated id does not tell which of its records an outcome is for.
        let has_repeats = |project: &Project| {
            let mut codes = project.findings().iter().map(|finding| finding.code);
            codes.any(|code| code == playbench_core::codes::DUPLICATE_ID.name())
        };
        if program.formulas().next().is_none()
            || addresses(project) != addresses(&self.project)
            || program.declared != self.program.declared
            || errors(&program) != errors(&self.program)
            || [project, &self.project].into_iter().any(has_repeats)
            || program
                .collections
                .iter()
                .zip(&self.program.collections)
                .any(|(new, old)| !new.stored.iter().eq(&old.stored))
        {
            return Self::of(project);
        }
        let known = unaffected(&self.project, &self.outcomes, project, &program);
        Self::completing(project, program, known)
    }

    /// Evaluates the records that have no outcome. One that reads a computed field of another is
    /// evaluated again once that is known, so no chain of records is followed by recursion.
    fn completing(project: &Project, program: Program, mut outcomes: Vec<Outcomes>) -> Self {
        let mut waiting = Vec::new();
        for (collection, own) in outcomes.iter().enumerate() {
            let unknown = (0..own.len()).filter(|position| own[*position].is_none());
            waiting.extend(unknown.map(|position| (collection, position)));
        }
        let evaluated = waiting.len();
        let mut collections = Vec::new();
        for (position, collection) in project.collections().enumerate().filter(|_| evaluated > 0) {
            let mut records =
                Records::new(project, collection, &program.collections[position].stored);
            if evaluated * MAX_GATHERED_PER_EVALUATED >= records.all.len() {
                records.gather(&program, position);
            }
            collections.push(records);
        }
        let mut last_pending = None;
        for _ in 0..=MAX_CHAIN {
            let inputs = Inputs {
                project,
                program: &program,
                collections: &collections,
                outcomes: &outcomes,
                shared: vec![OnceLock::new(); program.shared_values],
            };
            let evaluate = |&(collection, position): &(usize, usize)| {
                Arc::new(inputs.evaluate(collection, position))
            };
            let results: Vec<_> = waiting.par_iter().map(evaluate).collect();
            let mut pending = 0;
            for ((collection, position), outcome) in
                std::mem::take(&mut waiting).into_iter().zip(results)
            {
                if outcome.pending() > 0 {
                    pending += outcome.pending();
                    waiting.push((collection, position));
                }
                outcomes[collection][position] = Some(outcome);
            }
            if pending == 0 || last_pending.replace(pending) == Some(pending) {
                break;
            }
        }
        Self {
            project: project.clone(),
            program,
            outcomes,
            evaluated,
        }
    }

    /// The version of the project that it is of.
    pub fn project(&self) -> &Project {
        &self.project
    }

    /// The formulas.
    pub fn program(&self) -> &Program {
        &self.program
    }

    /// How many records were evaluated for it. The rest kept the values of the evaluation before.
    pub fn evaluated_records(&self) -> usize {
        self.evaluated
    }

    fn outcome(&self, record: Record<'_>) -> Option<(&CollectionProgram, &Outcome)> {
        let owner = &record.collection().name;
        let collection = self
            .project
            .collections()
            .position(|own| own.name == *owner)?;
        let outcome =
            self.outcomes[collection].get(self.project.position_of(owner, record.id())?)?;
        Some((&self.program.collections[collection], outcome.as_ref()?))
    }

    fn result(&self, record: Record<'_>, name: &str) -> Option<(&Formula, &Evaluated)> {
        let (program, outcome) = self.outcome(record)?;
        let (field, _, formula) = program.computed.get_full(name)?;
        Some((formula, &outcome.computed[field]))
    }

    /// The fields of a record that are read by the rules which it breaks.
    pub fn fields_in_broken_rules(&self, record: Record<'_>) -> Vec<&str> {
        let mut fields = Vec::new();
        if let Some((program, outcome)) = self.outcome(record) {
            for (rule, _) in outcome.rules.iter().filter(|(_, result)| result.is_ok()) {
                let own = &program.rules[*rule].check.dependencies.own_fields;
                fields.extend(own.iter().map(|field| program.field_name(*field)));
            }
        }
        fields
    }

    /// A computed field of the record that has the id of `record`, if it has a value.
    pub fn value(&self, record: Record<'_>, name: &str) -> Option<Json> {
        let (formula, result) = self.result(record, name)?;
        Some(result.as_ref().ok()?.to_json(&formula.kind))
    }

    /// Like [`Self::value`], and says why a field that is there has no value.
    pub fn computed(&self, record: Record<'_>, name: &str) -> Option<Result<Json, ComputedError>> {
        let (formula, result) = self.result(record, name)?;
        let failure = match result {
            Ok(value) => return Some(Ok(value.to_json(&formula.kind))),
            Err(failure) => failure,
        };
        let finding = match failure {
            Failure::BrokenInput => self.invalid_formula(formula),
            _ => self.failed_formula(record, formula, failure),
        };
        Some(Err(finding.map_or_else(
            || ComputedError::BrokenInput(record.address().field(name).to_string()),
            |finding| ComputedError::Failed(finding.into()),
        )))
    }

    /// Adds a record's computed fields to its row. Those of a draft that fail are null, since it is unfinished.
    pub fn complete_row(
        &self,
        record: Record<'_>,
        row: &mut Map<String, Json>,
    ) -> Result<(), ComputedError> {
        for name in self
            .program
            .declared
            .computed_names(&record.collection().name)
        {
            let value = match self.computed(record, name) {
                Some(Err(error)) if !record.is_draft() => return Err(error),
                result => result.and_then(Result::ok).unwrap_or_default(),
            };
            row.entry(name).or_insert(value);
        }
        Ok(())
    }
}

/// Keeps the latest evaluation, so that the next one costs only what has changed. Clones share it.
#[derive(Clone, Default)]
pub struct Evaluator(Arc<Mutex<Option<Arc<Evaluation>>>>);

impl Evaluator {
    /// The evaluation of this version of the project.
    pub fn evaluate(&self, project: &Project) -> Arc<Evaluation> {
        let latest = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = latest().clone();
        let evaluation = match known {
            Some(known) if known.project.is_same(project) => return known,
            Some(known) => known.updated(project),
            None => Evaluation::of(project),
        };
        latest().insert(evaluation.into()).clone()
    }
}
