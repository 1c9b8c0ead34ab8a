//! Finds what a name stands for: a field, a variant, a record or a collection.

use std::ops::Range;

use playbench_core::schema::{Field, Form, ShapeId};
use playbench_core::wording::quoted;
use playbench_core::{Address, suggestion};

use super::calls::FUNCTIONS;
use super::{Compiled, Compiler, Typed};
use crate::completion::Completion;
use crate::expression::{Expression, FieldId, LoopKind};
use crate::functions::Function;
use crate::mention::{Mention, Target};
use crate::syntax::{FormulaError, is_name};
use crate::types::Type;
use crate::value::Value;

/// A name, and where it is written.
#[derive(Clone)]
pub(super) struct Name<'a> {
    pub(super) text: &'a str,
    pub(super) range: Range<usize>,
    /// The scope in which a name that stands alone is being looked for.
    scope: Option<usize>,
}

impl<'a> Name<'a> {
    pub(super) fn new(text: &'a str, range: Range<usize>) -> Self {
        Self {
            text,
            range,
            scope: None,
        }
    }

    fn unknown(&self, message: String, candidates: Vec<Completion>) -> FormulaError {
        let names = candidates.iter().map(|candidate| candidate.name.as_str());
        let error =
            FormulaError::new(self.range.start, message).with_help(suggestion(self.text, names));
        FormulaError {
            candidates,
            ..error
        }
    }
}

impl Compiler<'_, '_> {
    fn mention(&mut self, name: &Name<'_>, target: Target) {
        self.dependencies.mentions.push(Mention {
            target,
            range: name.range.clone(),
            scope: name.scope,
        });
    }

    fn collection_name(&self, collection: usize) -> String {
        self.whole.types.0[collection].name.clone()
    }

    /// The record for scope 0, and for each other the item of a loop.
    pub(super) fn scope(&self, scope: usize) -> Typed {
        let (expression, of) = match scope.checked_sub(1) {
            None => (Expression::This, Type::Record(self.collection)),
            Some(level) => (Expression::Item(level), self.loops[level][0].clone()),
        };
        Typed {
            expression,
            of,
            scopes: 1 << scope,
        }
    }

    /// A name that stands alone. The innermost loop's item is asked first, and the collections last.
    pub(super) fn variable(&mut self, name: &Name<'_>) -> Compiled {
        let innermost = self.loops.len();
        if name.text == "this" {
            return Ok(self.scope(0));
        }
        for scope in (0..=innermost).rev() {
            let whole = self.scope(scope);
            let name = Name {
                scope: Some(scope),
                ..name.clone()
            };
            if self
                .members(&whole.of)
                .iter()
                .any(|member| member.name == name.text)
            {
                return self.member(whole, &name);
            }
            if scope > 0 && name.text == "it" {
                return Ok(whole);
            }
            if scope > 0 && name.text == "key" {
                return Ok(Typed {
                    expression: Expression::Key(scope - 1),
                    of: self.loops[scope - 1][1].clone(),
                    ..whole
                });
            }
        }
        if self.whole.types.position(name.text).is_some() {
            return self.records(name);
        }
        let message = format!(
            "`{}` has no field {}",
            self.collection_name(self.collection),
            quoted(name.text)
        );
        let fields = Vec::from_iter(
            (0..=innermost)
                .rev()
                .flat_map(|scope| self.members(&self.scope(scope).of)),
        );
        let mut error = name.unknown(message, fields);
        let needs_quotes =
            |own: &&Completion| own.name.starts_with(name.text) && !is_name(&own.name);
        if let Some(field) = error.candidates.iter().find(needs_quotes) {
            error.help = Some(format!("write `this[{:?}]` for that name", field.name));
        }
        if innermost > 0 {
            error.message = format!(
                "neither the list's items nor the record have a field {}",
                quoted(name.text)
            );
            error
                .candidates
                .push(Completion::new("it", "the item of the list"));
        }
        error.candidates.push(Completion::new("this", "the record"));
        error.candidates.extend(self.collections());
        let functions = FUNCTIONS
            .iter()
            .map(|(name, usage)| Completion::new(&format!("{name}("), usage));
        error.candidates.extend(functions);
        Err(error)
    }

    /// Whether the record, or the item of a loop, has a field of this name.
    pub(super) fn is_field(&self, name: &str) -> bool {
        let mut members =
            (0..=self.loops.len()).flat_map(|scope| self.members(&self.scope(scope).of));
        members.any(|member| member.name == name)
    }

    fn collections(&self) -> Vec<Completion> {
        let all = self.whole.types.0.iter();
        all.map(|own| Completion::new(&own.name, "every record of it"))
            .collect()
    }

    /// All the records of a collection.
    pub(super) fn records(&mut self, name: &Name<'_>) -> Compiled {
        let Some(collection) = self.whole.types.position(name.text) else {
            return Err(name.unknown(
                format!("there is no collection {}", quoted(name.text)),
                self.collections(),
            ));
        };
        self.mention(name, Target::Collection(name.text.to_owned()));
        self.dependencies.looks_across = true;
        self.dependencies
            .other_fields
            .insert((collection, FieldId::Id));
        Ok(Typed {
            expression: Expression::Collection(collection),
            of: Type::Record(collection).flat_list(),
            scopes: 0,
        })
    }

    /// One record, by its id.
    pub(super) fn record(&mut self, collection: usize, id: &Name<'_>) -> Compiled {
        let (project, owner) = (self.whole.project, self.collection_name(collection));
        if project.position_of(&owner, id.text).is_none()
            && project.syntax_error_in(&owner).is_none()
        {
            let ids = project
                .records(&owner)
                .map(|record| Completion::new(record.id(), ""));
            return Err(id.unknown(
                format!("there is no {} in `{owner}`", quoted(id.text)),
                ids.collect(),
            ));
        }
        self.mention(id, Target::Record(Address::new(owner, id.text)));
        Ok(Typed::constant(
            Value::text(id.text),
            Type::Record(collection),
        ))
    }

    /// A variant of the enum `shape`, by its name.
    pub(super) fn variant(
        &mut self,
        collection: usize,
        shape: ShapeId,
        name: &Name<'_>,
    ) -> Compiled {
        let (of, own) = (
            Type::Stored(collection, shape),
            &self.whole.types.schema(collection)[shape],
        );
        let variants = self.whole.types.variants(&of).unwrap_or_default();
        if !own.spelling.is_open && variants.iter().all(|variant| variant.name != name.text) {
            let names = variants
                .iter()
                .map(|variant| Completion::new(&variant.name, "an option"));
            return Err(name.unknown(
                format!("there is no option {}", quoted(name.text)),
                names.collect(),
            ));
        }
        let target = Target::Variant {
            collection: self.collection_name(collection),
            owner: own.definition.clone().unwrap_or_default(),
            name: name.text.to_owned(),
        };
        self.mention(name, target);
        Ok(Typed::constant(Value::text(name.text), of))
    }

    /// The names that are known to lead somewhere from a value.
    fn members(&self, of: &Type) -> Vec<Completion> {
        let types = &self.whole.types;
        let fields = |collection, shape| {
            let fields = types.fields(collection, shape).into_iter();
            fields.map(move |field| {
                Completion::new(
                    &field.name,
                    &types.noun(&types.of_shape(collection, field.shape)),
                )
            })
        };
        match *of {
            Type::Record(collection) => {
                let own = types.0[collection];
                let mut members = Vec::from_iter(fields(collection, own.schema.root()));
                let computed = self.whole.declared.computed_names(&own.name);
                members.extend(computed.map(|name| Completion::new(name, "computed")));
                let layers = own.layers.iter().map(|layer| layer.field.as_str());
                for name in layers.chain(["value"]) {
                    members.extend(
                        types
                            .implied_field(collection, name)
                            .map(|of| Completion::new(name, &types.noun(&of))),
                    );
                }
                if members.iter().all(|member| member.name != "id") {
                    members.insert(0, Completion::new("id", "text"));
                }
                members
            }
            Type::Stored(collection, shape) => match types.form(of) {
                Some(Form::Enum(variants)) => (variants.iter())
                    .filter(|variant| variant.payload.is_some())
                    .map(|variant| Completion::new(&variant.name, "what this option carries"))
                    .collect(),
                Some(Form::Map { is_text: true, .. }) => {
                    let languages = self.whole.project.languages_in(&types.0[collection].name);
                    languages
                        .iter()
                        .map(|language| Completion::new(language, "text"))
                        .collect()
                }
                _ => fields(collection, shape).collect(),
            },
            _ => Vec::new(),
        }
    }

    /// What `name` leads to from a value. From a list, it leads to a list.
    pub(super) fn member(&mut self, whole: Typed, name: &Name<'_>) -> Compiled {
        let is_known = self
            .members(&whole.of)
            .iter()
            .any(|member| member.name == name.text);
        let mut function = Function::Part;
        let of = match (&whole.of, self.whole.types.form(&whole.of)) {
            (Type::List(_), _) => {
                return self.looped(LoopKind::Map, whole, name.range.start, |own| {
                    own.member(own.scope(own.loops.len()), name)
                });
            }
            (Type::Any, _) => Type::Any,
            (&Type::Record(collection), _) if is_known => {
                return Ok(self.field(whole, collection, name));
            }
            (&Type::Stored(collection, shape), Some(Form::Enum(variants))) if is_known => {
                self.variant(collection, shape, name)?;
                let variant = variants.iter().find(|variant| variant.name == name.text);
                let payload = variant.and_then(|variant| variant.payload);
                self.whole
                    .types
                    .of_shape(collection, payload.unwrap_or(ShapeId::ANY))
            }
            (
                &Type::Stored(collection, _),
                Some(&Form::Map {
                    key,
                    value,
                    is_text,
                    ..
                }),
            ) if is_known || !is_text => {
                let key = self.whole.types.of_shape(collection, key);
                self.named_value(&key, name).transpose()?;
                self.whole.types.of_shape(collection, value)
            }
            (&Type::Stored(collection, shape), form) if is_known => {
                let (field, of) = self.stored_field(collection, shape, name);
                let schema = self.whole.types.schema(collection);
                if matches!(form, Some(Form::Struct { .. }))
                    && field.is_some_and(|field| schema[field.shape].has_unknown_default)
                {
                    function = Function::WrittenPart;
                }
                of
            }
            (of, _) => {
                let owner = match of {
                    Type::Record(collection) => quoted(&self.collection_name(*collection)),
                    other => self.whole.types.noun(other),
                };
                return Err(name.unknown(
                    format!("{owner} has no field {}", quoted(name.text)),
                    self.members(of),
                ));
            }
        };
        Ok(Typed::call(
            function,
            [whole, Typed::constant(Value::text(name.text), Type::Text)],
            of,
        ))
    }

    /// The record or the variant of this name, if values of the type are either.
    pub(super) fn named_value(&mut self, of: &Type, name: &Name<'_>) -> Option<Compiled> {
        match *of {
            Type::Record(collection) => Some(self.record(collection, name)),
            Type::Stored(collection, shape) if self.whole.types.variants(of).is_some() => {
                Some(self.variant(collection, shape, name))
            }
            _ => None,
        }
    }

    /// A field of the struct or the union `shape`, and its type.
    fn stored_field<'s>(
        &mut self,
        collection: usize,
        shape: ShapeId,
        name: &Name<'_>,
    ) -> (Option<&'s Field>, Type)
    where
        Self: 's,
    {
        let mut fields = self.whole.types.fields(collection, shape);
        fields.retain(|field| field.name == name.text);
        let schema = self.whole.types.schema(collection);
        for pointer in fields
            .iter()
            .filter_map(|field| schema[field.shape].pointer.clone())
        {
            let collection = self.collection_name(collection);
            self.mention(
                name,
                Target::Field {
                    collection,
                    pointer,
                },
            );
        }
        let types = &self.whole.types;
        // The branches of a union may each have the field, with a type of their own.
        let mut all = fields
            .iter()
            .map(|field| types.of_shape(collection, field.shape));
        let common = all
            .next()
            .and_then(|first| all.try_fold(first, |a, b| types.common(&a, &b)));
        (fields.first().copied(), common.unwrap_or(Type::Any))
    }

    /// A field that the records of `collection` are known to have.
    fn field(&mut self, record: Typed, collection: usize, name: &Name<'_>) -> Typed {
        let own = self.whole.types.0[collection];
        let (stored, of) = self.stored_field(collection, own.schema.root(), name);
        let is_id = match stored {
            Some(_) => own.ids.fields() == [name.text] && of == Type::Text,
            None => name.text == "id",
        };
        if is_id {
            return record;
        }
        let implied = self.whole.types.implied_field(collection, name.text);
        let computed = self
            .whole
            .declared
            .computed_names(&own.name)
            .position(|own| own == name.text);
        let (field, of) = match computed.filter(|_| stored.is_none() && implied.is_none()) {
            Some(position) => {
                let target = Target::Computed {
                    collection: own.name.clone(),
                    name: name.text.to_owned(),
                };
                self.mention(name, target);
                let formula = self.whole.computed_field(collection, position);
                let compiled = formula.and_then(|formula| formula.compiled.as_ref().ok());
                (
                    FieldId::Computed(position),
                    compiled.map_or(Type::Any, |(_, of)| of.clone()),
                )
            }
            None => {
                let (position, _) = self.whole.stored[collection].insert_full(name.text.to_owned());
                (FieldId::Stored(position), implied.unwrap_or(of))
            }
        };
        let expression = if matches!(record.expression, Expression::This) {
            self.dependencies.own_fields.insert(field);
            Expression::Own(field)
        } else {
            self.dependencies.looks_across |= record.scopes == 0;
            self.dependencies
                .other_fields
                .extend([(collection, field), (collection, FieldId::Id)]);
            Expression::Field(record.expression.into(), collection, field)
        };
        Typed {
            expression,
            of,
            scopes: record.scopes,
        }
    }
}
