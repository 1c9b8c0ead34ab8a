//! Compiles each kind of part that the parser gives, but for names and calls.

use std::cmp::Ordering;

use minijinja::machinery::ast::{BinOpKind, CompareOpKind, Expr as Ast, UnaryOpKind};
use minijinja::value::ValueKind as ConstantKind;
use playbench_core::schema::Form;

use super::names::Name;
use super::{Compiled, Compiler, MAX_DEPTH, Typed};
use crate::expression::Expression;
use crate::functions::Function;
use crate::syntax::FormulaError;
use crate::types::Type;
use crate::value::Value;

impl Typed {
    pub(super) fn call(
        function: Function,
        arguments: impl IntoIterator<Item = Self>,
        of: Type,
    ) -> Self {
        let (mut expressions, mut scopes) = (Vec::new(), 0);
        for argument in arguments {
            expressions.push(argument.expression);
            scopes |= argument.scopes;
        }
        Self {
            expression: Expression::Call(function, expressions),
            of,
            scopes,
        }
    }

    fn negated(self) -> Self {
        Self::call(Function::Not, [self], Type::Bool)
    }

    /// `deciding` is true for `or`, and false for `and`.
    fn logic(deciding: bool, a: Self, b: Self) -> Self {
        Self {
            scopes: a.scopes | b.scopes,
            expression: Expression::Logic(deciding, [a.expression, b.expression].into()),
            of: Type::Bool,
        }
    }
}

/// `Whole` if all of these are, and else `Number`.
pub(super) fn number_type<'a>(all: impl IntoIterator<Item = &'a Typed>) -> Type {
    if all.into_iter().all(|typed| typed.of == Type::Whole) {
        Type::Whole
    } else {
        Type::Number
    }
}

impl Compiler<'_, '_> {
    pub(super) fn error(&self, at: &Ast<'_>, message: impl Into<String>) -> FormulaError {
        FormulaError::new(self.source.range_of(at).start, message)
    }

    pub(super) fn name<'a>(&self, text: &'a str) -> Name<'a> {
        Name::new(text, self.source.range_of_name(text))
    }

    pub(super) fn part(&mut self, part: &Ast<'_>) -> Compiled {
        if self.whole.depth >= MAX_DEPTH {
            return Err(self.error(
                part,
                format!("its parts nest more than {MAX_DEPTH} deep, which is the limit"),
            ));
        }
        self.whole.depth += 1;
        let compiled = self.unshared_part(part);
        self.whole.depth -= 1;
        Ok(self.shared(compiled?))
    }

    /// Has what is the same for every record evaluated only once.
    pub(super) fn shared(&mut self, mut typed: Typed) -> Typed {
        if typed.scopes == 0
            && !matches!(
                typed.expression,
                Expression::Constant(_) | Expression::Shared(..)
            )
        {
            typed.expression =
                Expression::Shared(self.whole.shared_values, typed.expression.into());
            self.whole.shared_values += 1;
        }
        typed
    }

    fn unshared_part(&mut self, part: &Ast<'_>) -> Compiled {
        match part {
            Ast::Var(variable) => self.variable(&self.name(variable.id)),
            Ast::Const(constant) => Ok(constant_of(&constant.value)),
            Ast::GetAttr(access) => {
                let whole = self.part(&access.expr)?;
                self.member(whole, &self.name(access.name))
            }
            Ast::GetItem(access) => self.subscript(&access.expr, &access.subscript_expr),
            Ast::UnaryOp(unary) => match unary.op {
                UnaryOpKind::Not => Ok(self.condition(&unary.expr)?.negated()),
                UnaryOpKind::Neg => {
                    let number = self.number(&unary.expr)?;
                    let of = number_type([&number]);
                    let zero = Typed::constant(Value::Number(0.0), Type::Whole);
                    Ok(Typed::call(Function::Subtract, [zero, number], of))
                }
            },
            Ast::BinOp(binary) => self.binary(&binary.op, &binary.left, &binary.right),
            Ast::Compare(chain) => {
                // What stands between two comparisons is compiled for each, so chains must not nest.
                if std::mem::replace(&mut self.is_in_chain, true) {
                    let error = self.error(part, "one chain of comparisons stands in another");
                    return Err(error.with_help("join comparisons with `and`"));
                }
                let (mut left, mut all) = (&chain.expr, Typed::constant(Value::True, Type::Bool));
                for next in &chain.ops {
                    all = Typed::logic(false, all, self.comparison(&next.op, left, &next.expr)?);
                    left = &next.expr;
                }
                self.is_in_chain = false;
                Ok(all)
            }
            Ast::IfExpr(choice) => self.choice(
                &choice.test_expr,
                &choice.true_expr,
                choice.false_expr.as_ref(),
            ),
            Ast::List(list) => self.list(&list.items, &Type::Any),
            Ast::Call(call) => self.call(&call.expr, &call.args),
            Ast::Test(_) => Err(self
                .error(part, "a formula has no `is`")
                .with_help("compare with `==`, as in `weapon == none`")),
            Ast::Filter(_) => Err(self
                .error(part, "a formula has no `|`")
                .with_help("write `or`, or call a function, as in `sum(list)`")),
            Ast::Tuple(_) => Err(self
                .error(part, "a `,` cannot stand here")
                .with_help("a number has a point, as in `1.5`, and a list has square brackets")),
            Ast::Slice(_) | Ast::Map(_) => {
                Err(self.error(part, "a formula has no ranges and no braces"))
            }
        }
    }

    /// Compiles a part whose type must be as `needed` says.
    fn checked(&mut self, part: &Ast<'_>, needed: &str, fits: impl Fn(&Type) -> bool) -> Compiled {
        let typed = self.part(part)?;
        if fits(&typed.of) {
            return Ok(typed);
        }
        let error = self.error(
            part,
            format!(
                "this is {}, where {needed} is needed",
                self.whole.types.noun(&typed.of)
            ),
        );
        Err(match typed.of {
            Type::List(_) => error.with_help("go through a list with `sum`, `count`, `all` or `any`, as in `all(loot, chance > 0)`"),
            Type::Record(_) => error.with_help("name one of its fields, after a `.`"),
            Type::Text | Type::Quoted => error.with_help("text is joined with `&`"),
            _ => error,
        })
    }

    pub(super) fn number(&mut self, part: &Ast<'_>) -> Compiled {
        self.checked(part, "a number", Type::is_number)
    }

    pub(super) fn condition(&mut self, part: &Ast<'_>) -> Compiled {
        self.checked(part, "yes or no", |of| matches!(of, Type::Bool | Type::Any))
    }

    /// Compiles a part in which a name or quoted text may be a variant or a record of the type `like`.
    pub(super) fn like(&mut self, part: &Ast<'_>, like: &Type) -> Compiled {
        match (part, like) {
            (Ast::Const(constant), _)
                if constant.value.as_str().is_some() || constant.value.is_integer() =>
            {
                let text = constant.value.to_string();
                let named = self.named_value(like, &Name::new(&text, self.source.range_of(part)));
                named.unwrap_or_else(|| self.part(part))
            }
            (Ast::Var(variable), &Type::Stored(collection, shape))
                if let Some(variants) = self.whole.types.variants(like) =>
            {
                let name = self.name(variable.id);
                if variants.iter().any(|variant| variant.name == variable.id) {
                    return self.variant(collection, shape, &name);
                }
                (self.part(part)).map_err(|error| {
                    self.variant(collection, shape, &name)
                        .err()
                        .unwrap_or(error)
                })
            }
            (Ast::List(list), Type::List(item)) => self.list(&list.items, item),
            _ => self.part(part),
        }
    }

    /// Compiles two parts, each in the light of the other: `to_right` gives the type that the left suggests, and `to_left` the reverse.
    fn pair(
        &mut self,
        [left, right]: [&Ast<'_>; 2],
        to_right: impl Fn(&Self, &Type) -> Type,
        to_left: impl Fn(&Self, &Type) -> Type,
    ) -> Result<[Typed; 2], FormulaError> {
        let is_literal = match left {
            Ast::Const(_) => true,
            Ast::Var(variable) => {
                variable.id.starts_with(char::is_uppercase) && !self.is_field(variable.id)
            }
            _ => false,
        };
        if is_literal {
            let right = self.part(right)?;
            Ok([self.like(left, &to_left(self, &right.of))?, right])
        } else {
            let left = self.part(left)?;
            let right = self.like(right, &to_right(self, &left.of))?;
            Ok([left, right])
        }
    }

    /// The type that has the values of both, or an error at `at`.
    pub(super) fn common(&self, at: &Ast<'_>, a: &Type, b: &Type) -> Result<Type, FormulaError> {
        let types = &self.whole.types;
        types.common(a, b).ok_or_else(|| {
            self.error(
                at,
                format!(
                    "this is {}, and what it goes with is {}",
                    types.noun(b),
                    types.noun(a)
                ),
            )
        })
    }

    /// The two sides of `==`.
    pub(super) fn equal_sides(
        &mut self,
        left: &Ast<'_>,
        right: &Ast<'_>,
    ) -> Result<[Typed; 2], FormulaError> {
        let sides = self.pair([left, right], |_, of| of.clone(), |_, of| of.clone())?;
        self.common(right, &sides[0].of, &sides[1].of)?;
        Ok(sides)
    }

    fn membership(&mut self, part: &Ast<'_>, whole: &Ast<'_>) -> Compiled {
        let member = |own: &Self, of: &Type| match (of, own.whole.types.form(of)) {
            (Type::List(item), _) => Some((**item).clone()),
            (&Type::Stored(collection, _), Some(Form::Map { key, .. })) => {
                Some(own.whole.types.of_shape(collection, *key))
            }
            (Type::Any, _) => Some(Type::Any),
            _ => own.whole.types.is_text(of).then_some(Type::Text),
        };
        let to_part = |own: &Self, of: &Type| member(own, of).unwrap_or(Type::Any);
        let sides = self.pair(
            [part, whole],
            |_, of| Type::List(of.clone().into()),
            to_part,
        )?;
        let Some(member) = member(self, &sides[1].of) else {
            return Err(self.error(whole, "`in` needs a list, a map or text after it"));
        };
        self.common(part, &member, &sides[0].of)?;
        Ok(Typed::call(Function::In, sides, Type::Bool))
    }

    fn comparison(
        &mut self,
        operator: &CompareOpKind,
        left: &Ast<'_>,
        right: &Ast<'_>,
    ) -> Compiled {
        use CompareOpKind::*;
        let compared = match operator {
            Eq | Ne => Typed::call(Function::Equal, self.equal_sides(left, right)?, Type::Bool),
            In | NotIn => self.membership(left, right)?,
            Lt | Gte | Gt | Lte => {
                let order = if matches!(operator, Lt | Gte) {
                    Ordering::Less
                } else {
                    Ordering::Greater
                };
                Typed::call(
                    Function::Compare(order),
                    [self.number(left)?, self.number(right)?],
                    Type::Bool,
                )
            }
        };
        Ok(if matches!(operator, Ne | NotIn | Gte | Lte) {
            compared.negated()
        } else {
            compared
        })
    }

    fn binary(&mut self, operator: &BinOpKind, left: &Ast<'_>, right: &Ast<'_>) -> Compiled {
        let function = match operator {
            BinOpKind::Eq => return self.comparison(&CompareOpKind::Eq, left, right),
            BinOpKind::Ne => return self.comparison(&CompareOpKind::Ne, left, right),
            BinOpKind::Lt => return self.comparison(&CompareOpKind::Lt, left, right),
            BinOpKind::Lte => return self.comparison(&CompareOpKind::Lte, left, right),
            BinOpKind::Gt => return self.comparison(&CompareOpKind::Gt, left, right),
            BinOpKind::Gte => return self.comparison(&CompareOpKind::Gte, left, right),
            BinOpKind::In => return self.membership(left, right),
            BinOpKind::ScAnd | BinOpKind::ScOr => {
                let is_or = matches!(operator, BinOpKind::ScOr);
                return Ok(Typed::logic(
                    is_or,
                    self.condition(left)?,
                    self.condition(right)?,
                ));
            }
            BinOpKind::Concat => {
                return Ok(Typed::call(
                    Function::Join,
                    [self.part(left)?, self.part(right)?],
                    Type::Text,
                ));
            }
            BinOpKind::Add => Function::Add,
            BinOpKind::Sub => Function::Subtract,
            BinOpKind::Mul => Function::Multiply,
            BinOpKind::Div => Function::Divide,
            BinOpKind::FloorDiv => Function::FloorDivide,
            BinOpKind::Rem => Function::Remainder,
            BinOpKind::Pow => Function::Power,
        };
        let sides = [self.number(left)?, self.number(right)?];
        let of = match function {
            Function::Divide | Function::Power => Type::Number,
            Function::FloorDivide => Type::Whole,
            _ => number_type(&sides),
        };
        Ok(Typed::call(function, sides, of))
    }

    pub(super) fn choice(
        &mut self,
        condition: &Ast<'_>,
        then: &Ast<'_>,
        otherwise: Option<&Ast<'_>>,
    ) -> Compiled {
        let condition = self.condition(condition)?;
        let (of, [then, otherwise]) = match otherwise {
            Some(part) => {
                let sides = self.equal_sides(then, part)?;
                (self.common(part, &sides[0].of, &sides[1].of)?, sides)
            }
            None => {
                let then = self.part(then)?;
                (
                    then.of.clone(),
                    [then, Typed::constant(Value::None, Type::Any)],
                )
            }
        };
        Ok(Typed {
            scopes: condition.scopes | then.scopes | otherwise.scopes,
            expression: Expression::If(
                [condition, then, otherwise]
                    .map(|typed| typed.expression)
                    .into(),
            ),
            of,
        })
    }

    pub(super) fn list(&mut self, parts: &[Ast<'_>], like: &Type) -> Compiled {
        let (mut items, mut of) = (Vec::new(), None);
        for part in parts {
            let item = self.like(part, like)?;
            of = Some(self.common(part, of.as_ref().unwrap_or(&item.of), &item.of)?);
            items.push(item);
        }
        Ok(Typed::call(
            Function::List,
            items,
            Type::List(of.unwrap_or(Type::Any).into()),
        ))
    }

    /// `whole[key]`: an item of a list, a value of a map, a record of a collection, or a field that needs quotes.
    fn subscript(&mut self, whole: &Ast<'_>, key: &Ast<'_>) -> Compiled {
        let whole = self.part(whole)?;
        if let Ast::Const(constant) = key {
            let text = constant.value.to_string();
            let name = Name::new(&text, self.source.range_of(key));
            if let Expression::Shared(_, inner) = &whole.expression
                && let Expression::Collection(collection) = **inner
            {
                return self.record(collection, &name);
            }
            if constant.value.as_str().is_some() {
                return self.member(whole, &name);
            }
        }
        let types = &self.whole.types;
        let (needed, of) = match (&whole.of, types.form(&whole.of)) {
            (Type::List(item), _) => (Type::Whole, (**item).clone()),
            (&Type::Stored(collection, _), Some(Form::Map { key, value, .. })) => (
                types.of_shape(collection, *key),
                types.of_shape(collection, *value),
            ),
            (&Type::Stored(collection, _), Some(Form::Tuple(items))) => {
                let position = match key {
                    Ast::Const(constant) => constant.value.as_usize(),
                    _ => None,
                };
                let Some(item) = position.and_then(|position| items.get(position)) else {
                    return Err(
                        self.error(key, format!("this must be a number below {}", items.len()))
                    );
                };
                (Type::Whole, types.of_shape(collection, *item))
            }
            (Type::Any, _) => (Type::Any, Type::Any),
            (other, _) => {
                return Err(self.error(key, format!("{} has no items", types.noun(other))));
            }
        };
        let typed = self.like(key, &needed)?;
        self.common(key, &needed, &typed.of)?;
        Ok(Typed::call(Function::Part, [whole, typed], of))
    }
}

fn constant_of(constant: &minijinja::Value) -> Typed {
    let (value, of) = match constant.kind() {
        ConstantKind::Bool => (Value::from(constant.is_true()), Type::Bool),
        ConstantKind::String => (
            Value::text(constant.as_str().unwrap_or_default()),
            Type::Quoted,
        ),
        ConstantKind::Number => {
            let number = constant.to_string().parse().unwrap_or(f64::MAX);
            let of = if constant.is_integer() {
                Type::Whole
            } else {
                Type::Number
            };
            (Value::Number(f64::min(number, f64::MAX)), of)
        }
        _ => (Value::None, Type::Any),
    };
    Typed::constant(value, of)
}
