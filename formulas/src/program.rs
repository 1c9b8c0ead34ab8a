//! All the formulas of a project, compiled.

use std::collections::HashSet;

use indexmap::{IndexMap, IndexSet};
use playbench_core::Project;
use playbench_core::project::Formulas;

use crate::expression::{Expression, FieldId};
use crate::mention::{Mention, Target};
use crate::syntax::FormulaError;
use crate::types::{Type, ValueKind};

/// Where the manifest has a formula.
#[derive(Clone, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each variant's line says what its fields are")]
pub enum FormulaPlace {
    /// It is that of a collection's computed field.
    Computed { collection: String, name: String },
    /// It is the check of the rule at this position.
    Check(usize),
    /// It is the message of that rule.
    Message(usize),
}

impl FormulaPlace {
    /// The text at this place.
    pub fn text_in<'a>(&self, formulas: &'a mut Formulas) -> Option<&'a mut String> {
        match self {
            Self::Computed { collection, name } => {
                formulas.computed.get_mut(collection)?.get_mut(name)
            }
            Self::Check(rule) => Some(&mut formulas.rules.get_mut(*rule)?.check),
            Self::Message(rule) => Some(&mut formulas.rules.get_mut(*rule)?.message),
        }
    }
}

/// Fields, each with its collection.
pub(crate) type FieldSet = HashSet<(usize, FieldId)>;

/// What a formula names and reads.
#[derive(Clone, Debug, Default)]
pub(crate) struct Dependencies {
    pub(crate) mentions: Vec<Mention>,
    /// The fields of its own record, in the order in which it has them.
    pub(crate) own_fields: IndexSet<FieldId>,
    /// The fields of other records.
    pub(crate) other_fields: FieldSet,
    /// Whether it reaches records other than through the references of its own.
    pub(crate) looks_across: bool,
}

/// One formula, compiled if it can be.
#[derive(Clone, Debug)]
pub struct Formula {
    /// Where the manifest has it.
    pub place: FormulaPlace,
    /// What is written there.
    pub text: String,
    pub(crate) compiled: Result<(Expression, Type), FormulaError>,
    pub(crate) kind: ValueKind,
    pub(crate) dependencies: Dependencies,
}

impl Formula {
    /// Why it cannot be evaluated, if it cannot.
    pub fn error(&self) -> Option<&FormulaError> {
        self.compiled.as_ref().err()
    }

    /// What it gives.
    pub fn kind(&self) -> &ValueKind {
        &self.kind
    }

    /// Its text with the name that `new_name` gives to each thing that it gives one.
    pub fn renamed<'a>(&self, new_name: impl Fn(&Target) -> Option<&'a str>) -> String {
        let mut mentions = Vec::from_iter(&self.dependencies.mentions);
        mentions.sort_by_key(|mention| mention.range.start);
        let (mut text, mut copied) = (String::new(), 0);
        for mention in mentions {
            if let Some(name) = new_name(&mention.target).filter(|_| mention.range.start >= copied)
            {
                text += &self.text[copied..mention.range.start];
                text += &mention.respelled(&self.text, name);
                copied = mention.range.end;
            }
        }
        text + &self.text[copied..]
    }

    /// Whether each name that stands alone in it is found where the one in its place in `other` is.
    pub fn binds_like(&self, other: &Self) -> bool {
        let [own, other] = [self, other].map(|formula| {
            let mut mentions = Vec::from_iter(&formula.dependencies.mentions);
            mentions
                .retain(|own| own.scope.is_some() || matches!(own.target, Target::Collection(_)));
            mentions.dedup_by_key(|own| own.range.start);
            Vec::from_iter(mentions.iter().map(|own| own.scope))
        });
        own == other
    }
}

/// A rule, with its position in the manifest.
#[derive(Clone, Debug)]
pub(crate) struct CompiledRule {
    pub(crate) position: usize,
    pub(crate) check: Formula,
    pub(crate) message: Formula,
}

/// The formulas of one collection, and what any formula reads of it.
#[derive(Clone, Debug, Default)]
pub(crate) struct CollectionProgram {
    /// The names of the stored fields that are read.
    pub(crate) stored: IndexSet<String>,
    pub(crate) computed: IndexMap<String, Formula>,
    /// The positions of the computed fields, each after those of its own record that it reads.
    pub(crate) order: Vec<usize>,
    pub(crate) rules: Vec<CompiledRule>,
}

impl CollectionProgram {
    pub(crate) fn formulas(&self) -> impl Iterator<Item = &Formula> {
        let of_rules = self
            .rules
            .iter()
            .flat_map(|rule| [&rule.check, &rule.message]);
        self.computed.values().chain(of_rules)
    }

    pub(crate) fn field_name(&self, field: FieldId) -> &str {
        match field {
            FieldId::Stored(position) => &self.stored[position],
            FieldId::Computed(position) => self
                .computed
                .get_index(position)
                .map_or("", |(name, _)| name),
            FieldId::Id => "id",
        }
    }
}

/// The formulas of a project, compiled against its schemas.
#[derive(Clone, Debug, Default)]
pub struct Program {
    /// What it was compiled from.
    pub(crate) declared: Formulas,
    /// One for each collection of the project, in order.
    pub(crate) collections: Vec<CollectionProgram>,
    /// The formulas that are declared for a collection that is not there.
    pub(crate) unplaced: Vec<Formula>,
    /// How many values are the same for every record.
    pub(crate) shared_values: usize,
}

impl Program {
    /// Compiles the formulas of a project's manifest.
    pub fn of(project: &Project) -> Self {
        Self::compile(project, project.formulas().clone())
    }

    /// Every formula.
    pub fn formulas(&self) -> impl Iterator<Item = &Formula> {
        let placed = self
            .collections
            .iter()
            .flat_map(CollectionProgram::formulas);
        placed.chain(&self.unplaced)
    }

    /// The formula at a place.
    pub fn formula(&self, place: &FormulaPlace) -> Option<&Formula> {
        self.formulas().find(|formula| formula.place == *place)
    }
}
