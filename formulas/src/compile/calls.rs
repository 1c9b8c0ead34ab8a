//! Compiles calls of functions, among them those that go through a list.

use std::cmp::Ordering;

use minijinja::machinery::ast::{BinOpKind, CallArg, Expr as Ast};
use playbench_core::schema::Form;
use playbench_core::suggestion;
use playbench_core::wording::quoted;

use super::names::Name;
use super::operators::number_type;
use super::{Compiled, Compiler, Typed};
use crate::expression::{Expression, LoopKind};
use crate::functions::Function;
use crate::syntax::FormulaError;
use crate::types::Type;
use crate::value::Value;

/// How many loops may stand around a part, which is as many as `Typed::scopes` has bits for.
const MAX_LOOPS: usize = 63;

/// Each function, with an example of its use.
pub(super) const FUNCTIONS: [(&str, &str); 18] = [
    ("sum", "sum(loot, chance * 2)"),
    ("count", "count(loot, chance > 0.5)"),
    ("average", "average(items.price)"),
    ("min", "min(loot.chance) or min(hp, 10)"),
    ("max", "max(loot.chance) or max(hp, 10)"),
    ("all", "all(loot, chance > 0)"),
    ("any", "any(loot, chance > 0)"),
    ("where", "where(loot, chance > 0)"),
    ("first", "first(loot, chance > 0)"),
    ("if", "if(hp > 10, 2, 1)"),
    ("default", "default(bonus, 0)"),
    ("round", "round(speed, 2)"),
    ("floor", "floor(speed)"),
    ("ceil", "ceil(speed)"),
    ("abs", "abs(speed)"),
    ("sqrt", "sqrt(speed)"),
    ("length", "length(title)"),
    ("records", "records(\"item-sets\")"),
];

impl Compiler<'_, '_> {
    pub(super) fn call(&mut self, callee: &Ast<'_>, arguments: &[CallArg<'_>]) -> Compiled {
        let Ast::Var(variable) = callee else {
            let error = self.error(callee, "only a function can stand before `(`");
            return Err(error.with_help(
                "its name comes first, as in `count(loot)`, and a product needs its `*`",
            ));
        };
        let mut parts = Vec::new();
        for argument in arguments {
            let CallArg::Pos(part) = argument else {
                return Err(self.error(callee, "a function takes plain values"));
            };
            parts.push(part);
        }
        let name = variable.id.to_lowercase();
        let name = match name.as_str() {
            "avg" => "average",
            "len" => "length",
            name => name,
        };
        match (name, &parts[..]) {
            ("if", [condition, then]) => self.choice(condition, then, None),
            ("if", [condition, then, otherwise]) => self.choice(condition, then, Some(otherwise)),
            ("default", [value, fallback]) => {
                let sides = self.equal_sides(value, fallback)?;
                let of = self.common(fallback, &sides[0].of, &sides[1].of)?;
                Ok(Typed::call(Function::Default, sides, of))
            }
            ("records", [part @ Ast::Const(constant)]) => self.records(&Name::new(
                &constant.value.to_string(),
                self.source.range_of(part),
            )),
            ("round", [number, digits]) => Ok(Typed::call(
                Function::Round,
                [self.number(number)?, self.number(digits)?],
                Type::Number,
            )),
            ("round" | "floor" | "ceil" | "abs" | "sqrt", [part]) => {
                let number = self.number(part)?;
                let (function, of) = match name {
                    "round" => (Function::Round, Type::Whole),
                    "floor" => (Function::Floor, Type::Whole),
                    "ceil" => (Function::Ceil, Type::Whole),
                    "abs" => (Function::Abs, number_type([&number])),
                    _ => (Function::Sqrt, Type::Number),
                };
                Ok(Typed::call(function, [number], of))
            }
            ("length", [part]) => {
                let value = self.part(part)?;
                if !self.whole.types.is_text(&value.of) {
                    self.item_types(&value.of, self.source.range_of(part).start)?;
                }
                Ok(Typed::call(Function::Count, [value], Type::Whole))
            }
            ("sum" | "average" | "min" | "max", [first, rest @ ..]) => {
                self.statistic(name, first, rest)
            }
            ("count" | "where" | "first" | "any" | "all", [list]) => self.query(name, list, None),
            ("count" | "where" | "first" | "any" | "all", [list, condition]) => {
                self.query(name, list, Some(condition))
            }
            _ => Err(match FUNCTIONS.iter().find(|(own, _)| *own == name) {
                Some((_, usage)) => self
                    .error(callee, format!("`{name}` does not take these values"))
                    .with_help(format!("it is used as in `{usage}`")),
                None => self
                    .error(
                        callee,
                        format!("there is no function {}", quoted(variable.id)),
                    )
                    .with_help(suggestion(name, FUNCTIONS.map(|(name, _)| name))),
            }),
        }
    }

    /// The types of the items of a list or a map, and of their keys.
    fn item_types(&self, of: &Type, offset: usize) -> Result<[Type; 2], FormulaError> {
        let types = &self.whole.types;
        match (of, types.form(of)) {
            (Type::List(item), _) => Ok([(**item).clone(), Type::Whole]),
            (&Type::Stored(collection, _), Some(&Form::Map { key, value, .. })) => {
                // The key of a map is text, whatever it is written as.
                let key = Some(types.of_shape(collection, key)).filter(|key| types.is_text(key));
                Ok([types.of_shape(collection, value), key.unwrap_or(Type::Text)])
            }
            (Type::Any, _) | (_, Some(Form::Tuple(_))) => Ok([Type::Any, Type::Any]),
            _ => Err(FormulaError::new(
                offset,
                format!("this is {}, where a list is needed", types.noun(of)),
            )),
        }
    }

    /// Calls `compile` with the item of `list` as the innermost scope.
    fn in_loop<T>(
        &mut self,
        list: &Typed,
        offset: usize,
        compile: impl FnOnce(&mut Self) -> Result<T, FormulaError>,
    ) -> Result<T, FormulaError> {
        if self.loops.len() == MAX_LOOPS {
            return Err(FormulaError::new(
                offset,
                "it goes through too many lists at once",
            ));
        }
        self.loops.push(self.item_types(&list.of, offset)?);
        let compiled = compile(self);
        self.loops.pop();
        compiled
    }

    pub(super) fn looped(
        &mut self,
        kind: LoopKind,
        list: Typed,
        offset: usize,
        compile_body: impl FnOnce(&mut Self) -> Compiled,
    ) -> Compiled {
        let body = self.in_loop(&list, offset, compile_body)?;
        self.make_loop(kind, list, body)
    }

    fn make_loop(&mut self, kind: LoopKind, list: Typed, body: Typed) -> Compiled {
        let [item, _] = self.item_types(&list.of, 0)?;
        Ok(self.shared(Typed {
            of: match kind {
                LoopKind::Map => body.of.flat_list(),
                _ => Type::List(item.into()),
            },
            scopes: list.scopes | body.scopes & !(2 << self.loops.len()),
            expression: Expression::Loop(kind, [list.expression, body.expression].into()),
        }))
    }

    /// The sum, average, least or greatest: of a list, of a formula for each of its items, or of several numbers.
    fn statistic(&mut self, name: &str, first: &Ast<'_>, rest: &[&Ast<'_>]) -> Compiled {
        let (typed, offset) = (self.part(first)?, self.source.range_of(first).start);
        let list = match rest {
            [_, ..]
                if matches!(typed.of, Type::Whole | Type::Number)
                    || typed.of == Type::Any && name != "sum" =>
            {
                let mut numbers = vec![typed];
                for part in rest {
                    numbers.push(self.number(part)?);
                }
                let of = number_type(&numbers).flat_list();
                Typed::call(Function::List, numbers, of)
            }
            [] => typed,
            [each] => self.looped(LoopKind::Map, typed, offset, |own| {
                let (body, item) = (own.number(each)?, own.scope(own.loops.len()));
                // A spreadsheet would take it as one more number.
                if item.of.is_number() && body.scopes & item.scopes == 0 {
                    let error = own.error(each, "this does not read the items of the list");
                    return Err(error.with_help(format!(
                        "to take it with them, write `{name}({name}(list), 1)`"
                    )));
                }
                Ok(body)
            })?,
            [_, extra, ..] => {
                return Err(self.error(extra, format!("`{name}` takes a list and one formula")));
            }
        };
        let [item, _] = self.item_types(&list.of, offset)?;
        if !item.is_number() {
            let message = format!(
                "each item of this list is {}, where a number is needed",
                self.whole.types.noun(&item)
            );
            return Err(self.error(first, message).with_help(format!(
                "say what to take of each, as in `{name}(loot, chance)`"
            )));
        }
        let function = match name {
            "sum" => Function::Sum,
            "min" => Function::Min,
            "max" => Function::Max,
            _ => Function::Average,
        };
        let is_whole = item == Type::Whole && function != Function::Average;
        Ok(Typed::call(
            function,
            [list],
            if is_whole { Type::Whole } else { Type::Number },
        ))
    }

    /// A function of the items of a list that meet a condition.
    fn query(&mut self, name: &str, part: &Ast<'_>, condition: Option<&Ast<'_>>) -> Compiled {
        let (mut list, offset) = (self.part(part)?, self.source.range_of(part).start);
        let [item, _] = self.item_types(&list.of, offset)?;
        match (name, condition) {
            ("all", Some(condition)) => {
                list = self.looped(LoopKind::Map, list, offset, |own| own.condition(condition))?;
            }
            (_, Some(condition)) => list = self.filtered(list, offset, condition)?,
            ("any" | "all", None) if !matches!(item, Type::Bool | Type::Any) => {
                let error = self.error(part, format!("`{name}` needs a condition after the list"));
                return Err(error.with_help(format!("as in `{name}(loot, chance > 0)`")));
            }
            _ => {}
        }
        Ok(match name {
            "count" => Typed::call(Function::Count, [list], Type::Whole),
            "first" => Typed::call(Function::First, [list], item),
            "all" => Typed::call(Function::All, [list], Type::Bool),
            "any" if condition.is_some() => {
                let count = Typed::call(Function::Count, [list], Type::Whole);
                let zero = Typed::constant(Value::Number(0.0), Type::Whole);
                Typed::call(
                    Function::Compare(Ordering::Greater),
                    [count, zero],
                    Type::Bool,
                )
            }
            "any" => Typed::call(Function::Any, [list], Type::Bool),
            _ => list,
        })
    }

    /// The items that meet a condition. Where that matches a part of each with the record, as
    /// `name == this.name` does, a list that is the same for all records is indexed once.
    fn filtered(&mut self, list: Typed, offset: usize, condition: &Ast<'_>) -> Compiled {
        let equality = match condition {
            Ast::BinOp(binary) if matches!(binary.op, BinOpKind::Eq) && list.scopes == 0 => binary,
            _ => {
                return self.looped(LoopKind::Filter, list, offset, |own| {
                    own.condition(condition)
                });
            }
        };
        let mut sides = self.in_loop(&list, offset, |own| {
            own.equal_sides(&equality.left, &equality.right)
        })?;
        let item_scope = 2 << self.loops.len();
        sides.sort_by_key(|side| side.scopes != item_scope);
        let is_exact = |side: &Typed| {
            matches!(
                side.of,
                Type::Bool | Type::Whole | Type::Text | Type::Quoted | Type::Record(_)
            )
        };
        // A variant that carries something equals its name, but not every other of that name.
        let is_plain_enum = |side: &Typed| {
            let variants = self.whole.types.variants(&side.of);
            variants.is_some_and(|all| all.iter().all(|variant| variant.payload.is_none()))
        };
        let can_index = sides[0].scopes == item_scope
            && sides[1].scopes & item_scope == 0
            && sides
                .iter()
                .all(|side| is_exact(side) || is_plain_enum(side))
            && !has_loop(&sides[1].expression);
        if !can_index {
            return self.make_loop(
                LoopKind::Filter,
                list,
                Typed::call(Function::Equal, sides, Type::Bool),
            );
        }
        let [key, wanted] = sides;
        let index = self.make_loop(LoopKind::Index, list, key)?;
        let of = index.of.clone();
        Ok(Typed::call(Function::Lookup, [index, wanted], of))
    }
}

/// A loop counts the loops around it, so it cannot be moved out of one.
fn has_loop(expression: &Expression) -> bool {
    match expression {
        Expression::Field(record, ..) => has_loop(record),
        Expression::Call(_, arguments) => arguments.iter().any(has_loop),
        Expression::Loop(..)
        | Expression::Shared(..)
        | Expression::If(_)
        | Expression::Logic(..) => true,
        _ => false,
    }
}
