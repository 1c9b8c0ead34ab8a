//! Compiles the formulas of a project: finds what each name stands for, and checks the types.

mod calls;
mod messages;
mod names;
mod operators;

use std::collections::HashMap;

use indexmap::IndexSet;
use playbench_core::project::{Formulas, Rule};
use playbench_core::wording::quoted;
use playbench_core::{Project, suggestion};

use crate::expression::{Expression, FieldId};
use crate::program::{
    CollectionProgram, CompiledRule, Dependencies, Formula, FormulaPlace, Program,
};
use crate::syntax::{FormulaError, Source, is_name};
use crate::types::{Type, Types, ValueKind};
use crate::value::Value;

/// How deep the parts of a formula may nest, counting those of the computed fields that it is first to read.
const MAX_DEPTH: usize = 128;

type Compiled = Result<Typed, FormulaError>;

/// A compiled part of a formula.
#[derive(Clone)]
struct Typed {
    expression: Expression,
    of: Type,
    /// A bit for each scope that it reads: the lowest for the record, then one for each loop around it.
    scopes: u64,
}

impl Typed {
    fn constant(value: Value, of: Type) -> Self {
        Self {
            expression: Expression::Constant(value),
            of,
            scopes: 0,
        }
    }
}

/// The state of compiling a whole project.
struct ProjectCompiler<'a> {
    project: &'a Project,
    declared: &'a Formulas,
    types: Types<'a>,
    stored: Vec<IndexSet<String>>,
    /// The computed fields that have been met, by collection and position. One that is being compiled has no formula yet.
    computed: HashMap<(usize, usize), Option<Formula>>,
    shared_values: usize,
    depth: usize,
}

/// The state of compiling one formula.
struct Compiler<'a, 'b> {
    whole: &'b mut ProjectCompiler<'a>,
    collection: usize,
    source: &'b Source,
    /// The types of the item and of its key, for each loop around the part that is being compiled.
    loops: Vec<[Type; 2]>,
    /// Whether that part stands in a chain of comparisons, such as `0 < a < 1`.
    is_in_chain: bool,
    dependencies: &'b mut Dependencies,
}

impl Program {
    /// Compiles any formulas against a project's schemas, such as those that an edit is about to give it.
    pub fn compile(project: &Project, declared: Formulas) -> Self {
        let types = Types(project.collections().collect());
        let mut collections = vec![CollectionProgram::default(); types.0.len()];
        let mut compiler = ProjectCompiler {
            project,
            declared: &declared,
            stored: vec![IndexSet::new(); types.0.len()],
            types,
            computed: HashMap::new(),
            shared_values: 0,
            depth: 0,
        };
        let mut unplaced = Vec::new();
        for (collection, fields) in &declared.computed {
            for (position, (name, text)) in fields.iter().enumerate() {
                let Some(own) = compiler.types.position(collection) else {
                    let (collection_name, name) = (collection.clone(), name.clone());
                    let place = FormulaPlace::Computed {
                        collection: collection_name,
                        name,
                    };
                    unplaced.push(compiler.unplaced(place, collection, text));
                    continue;
                };
                let formula = compiler.computed_field(own, position).cloned();
                collections[own]
                    .computed
                    .extend(formula.map(|formula| (name.clone(), formula)));
            }
        }
        for (position, rule) in declared.rules.iter().enumerate() {
            match compiler.types.position(&rule.collection) {
                Some(own) => collections[own]
                    .rules
                    .push(compiler.rule(own, position, rule)),
                None => unplaced.push(compiler.unplaced(
                    FormulaPlace::Check(position),
                    &rule.collection,
                    &rule.check,
                )),
            }
        }
        for (collection, stored) in collections.iter_mut().zip(compiler.stored) {
            collection.stored = stored;
            order_computed_fields(collection);
        }
        Self {
            shared_values: compiler.shared_values,
            declared,
            collections,
            unplaced,
        }
    }
}

impl ProjectCompiler<'_> {
    fn unplaced(&self, place: FormulaPlace, collection: &str, text: &str) -> Formula {
        let names = self.types.0.iter().map(|own| own.name.as_str());
        let error = FormulaError::new(0, format!("there is no collection {}", quoted(collection)));
        Formula {
            place,
            text: text.to_owned(),
            compiled: Err(error.with_help(suggestion(collection, names))),
            kind: ValueKind::Any,
            dependencies: Dependencies::default(),
        }
    }

    /// The formula that `compile` makes of `text`.
    fn formula(
        &mut self,
        place: FormulaPlace,
        text: &str,
        compile: impl FnOnce(&mut Self, &mut Dependencies) -> Compiled,
    ) -> Formula {
        let mut dependencies = Dependencies::default();
        let compiled = compile(self, &mut dependencies);
        let kind = compiled
            .as_ref()
            .ok()
            .and_then(|typed| self.types.kind(&typed.of));
        Formula {
            place,
            text: text.to_owned(),
            compiled: compiled.map(|typed| (typed.expression, typed.of)),
            kind: kind.unwrap_or(ValueKind::Any),
            dependencies,
        }
    }

    /// Compiles `text`, which stands at `start` in what is written.
    fn expression(
        &mut self,
        collection: usize,
        text: &str,
        start: usize,
        dependencies: &mut Dependencies,
    ) -> Compiled {
        let source = &Source::new(text, start)?;
        let mut compiler = Compiler {
            whole: self,
            collection,
            source,
            loops: Vec::new(),
            is_in_chain: false,
            dependencies,
        };
        compiler.part(&source.parse()?)
    }

    /// A computed field, unless it is being compiled and so reads itself.
    fn computed_field(&mut self, collection: usize, position: usize) -> Option<&Formula> {
        let key = (collection, position);
        if !self.computed.contains_key(&key) {
            self.computed.insert(key, None);
            let owner = &self.types.0[collection].name;
            let (name, text) = self.declared.computed[owner].get_index(position)?;
            let place = FormulaPlace::Computed {
                collection: owner.clone(),
                name: name.clone(),
            };
            let formula = self.formula(place, text, |whole, dependencies| {
                whole.refuse_name(collection, name)?;
                let typed = whole.expression(collection, text, 0, dependencies)?;
                if whole.types.kind(&typed.of).is_none() {
                    let message = format!(
                        "it gives {}, which a computed field cannot hold",
                        whole.types.noun(&typed.of)
                    );
                    return Err(
                        FormulaError::new(0, message).with_help("name a part of that, after a `.`")
                    );
                }
                Ok(typed)
            });
            self.computed.insert(key, Some(formula));
        }
        self.computed[&key].as_ref()
    }

    fn refuse_name(&self, collection: usize, name: &str) -> Result<(), FormulaError> {
        let own = self.types.0[collection];
        let fields = self.types.fields(collection, own.schema.root());
        // The header of a sheet could not tell such names apart.
        let letters = |name: &str| name.replace('_', "").to_lowercase();
        let is_taken = fields
            .iter()
            .any(|field| letters(&field.name) == letters(name))
            || self.types.implied_field(collection, name).is_some()
            || own.id_columns().contains(&name)
            || letters(name) == "id";
        let reason = match name {
            _ if is_taken => format!("`{}` has a field {} already", own.name, quoted(name)),
            _ if !is_name(name) => format!(
                "{} cannot be a name: use letters, digits and `_`, starting with a letter",
                quoted(name)
            ),
            _ => return Ok(()),
        };
        Err(FormulaError::new(0, reason))
    }

    fn rule(&mut self, collection: usize, position: usize, rule: &Rule) -> CompiledRule {
        let check = self.formula(
            FormulaPlace::Check(position),
            &rule.check,
            |whole, dependencies| {
                let typed = whole.expression(collection, &rule.check, 0, dependencies)?;
                if !matches!(typed.of, Type::Bool | Type::Any) {
                    let message = format!(
                        "a rule must be true or false, and this gives {}",
                        whole.types.noun(&typed.of)
                    );
                    return Err(FormulaError::new(0, message)
                        .with_help("compare it with something, as in `price > 0`"));
                }
                let is_plain = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_');
                if rule.code.is_empty() || !rule.code.chars().all(is_plain) {
                    let message = format!("{} cannot be its code", quoted(&rule.code));
                    return Err(FormulaError::new(0, message)
                        .with_help("join words with hyphens, as in `sells-at-a-profit`"));
                }
                Ok(typed)
            },
        );
        let message = self.formula(
            FormulaPlace::Message(position),
            &rule.message,
            |whole, dependencies| whole.message(collection, &rule.message, dependencies),
        );
        CompiledRule {
            position,
            check,
            message,
        }
    }
}

/// Puts each computed field after those that it reads of its own record, and gives those in a cycle an error.
fn order_computed_fields(collection: &mut CollectionProgram) {
    let needs = Vec::from_iter(collection.computed.values().map(|formula| {
        Vec::from_iter(
            formula
                .dependencies
                .own_fields
                .iter()
                .filter_map(|field| match field {
                    FieldId::Computed(position) => Some(*position),
                    _ => None,
                }),
        )
    }));
    let mut ordered = IndexSet::new();
    let mut waiting = IndexSet::<usize>::from_iter(0..needs.len());
    while let Some(&first) = waiting.first() {
        // Following what is still needed ends at a field that needs nothing more, or comes back.
        let mut path = IndexSet::from([first]);
        let next = |last: usize| {
            needs[last]
                .iter()
                .copied()
                .find(|need| waiting.contains(need))
        };
        let mut last = first;
        let repeated = loop {
            match next(last) {
                Some(need) if path.insert(need) => last = need,
                end => break end,
            }
        };
        let done = path.split_off(path.get_index_of(&repeated.unwrap_or(last)).unwrap_or(0));
        for (step, &position) in done.iter().enumerate() {
            if repeated.is_some() {
                let cycle = done.iter().cycle().skip(step).take(done.len() + 1);
                let names = Vec::from_iter(
                    cycle.map(|own| quoted(collection.field_name(FieldId::Computed(*own)))),
                );
                let message = format!("it needs its own value: {}", names.join(" needs "));
                collection.computed[position].compiled = Err(FormulaError::new(0, message));
            }
            waiting.shift_remove(&position);
            ordered.insert(position);
        }
    }
    collection.order = Vec::from_iter(ordered);
}
