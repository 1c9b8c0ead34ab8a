//! A deserializer that feeds a type a sample, and notes what the type asks for at one place in it.

use std::cell::RefCell;
use std::fmt::Display;
use std::mem::discriminant;

use serde::de::{self, DeserializeOwned, DeserializeSeed, Visitor};
use serde_json::Value as Json;

/// The string that marks the place in a sample.
pub(super) const MARK: &str = "\0mark";

/// A type that is only newtypes and options around itself asks for them without end.
const MAX_WRAPPERS: usize = 16;

type Names = &'static [&'static str];

/// What a type asks of a deserializer.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Request {
    /// The sample was refused before the mark was reached.
    #[default]
    Nothing,
    /// Whatever is there, which serde then buffers.
    Any,
    /// A value of this `type` and `format` of JSON Schema.
    Scalar(&'static str, &'static str),
    Char,
    /// With the name of the unit struct, if it is one.
    Unit(&'static str),
    List,
    /// With the name of the tuple struct, if it is one.
    Tuple(&'static str, usize),
    Map,
    /// A struct with a flattened field.
    Flattened,
    Struct(&'static str, Names),
    Enum(Names),
}

/// What one sample showed.
#[derive(Debug, Default)]
pub(super) struct Trace {
    /// The newtypes and `Some`s around the marked value.
    pub(super) wrappers: Vec<&'static str>,
    pub(super) request: Request,
    /// Whether the mark was all that a variant holds, which had it as a unit, a tuple or a struct.
    pub(super) is_inline: bool,
    /// Tells the last field or variant that was named from the others, by whichever name.
    pub(super) last_name: String,
    /// How many fields a struct that was given as a list had or did without, before one that it needed.
    pub(super) fields_read: usize,
}

/// Has `T` read `sample`. A struct may be given as a list, and a map as a list of its keys and values in turn.
pub(super) fn trace<T: DeserializeOwned>(sample: &Json) -> Trace {
    let trace = RefCell::default();
    // Whether the whole sample is accepted says nothing: it has only what leads to the mark.
    let _ = T::deserialize(Probe {
        sample,
        trace: &trace,
    });
    trace.into_inner()
}

/// Ends a trace. It has the position of a missing item, if that is the reason.
#[derive(Debug, thiserror::Error)]
#[error("the trace has ended")]
struct Stop(Option<usize>);

impl de::Error for Stop {
    fn custom<T: Display>(_: T) -> Self {
        Self(None)
    }

    fn invalid_length(position: usize, _: &dyn de::Expected) -> Self {
        Self(Some(position))
    }
}

#[derive(Clone, Copy)]
struct Probe<'a> {
    sample: &'a Json,
    trace: &'a RefCell<Trace>,
}

impl<'a> Probe<'a> {
    fn with(self, sample: &'a Json) -> Self {
        Self { sample, ..self }
    }

    /// Ends the trace if this is the mark.
    fn ask(self, request: Request) -> Result<(), Stop> {
        if *self.sample == MARK {
            self.trace.borrow_mut().request = request;
            return Err(Stop(None));
        }
        Ok(())
    }

    fn ask_inline(self, request: Request) -> Result<(), Stop> {
        self.trace.borrow_mut().is_inline = *self.sample == MARK;
        self.ask(request)
    }

    fn enter(self, wrapper: &'static str) -> Result<Self, Stop> {
        let wrappers = &mut self.trace.borrow_mut().wrappers;
        if *self.sample == MARK {
            wrappers.push(wrapper);
        }
        if wrappers.len() > MAX_WRAPPERS {
            Err(Stop(None))
        } else {
            Ok(self)
        }
    }

    /// The items of a list, or the keys and values of a map in turn.
    fn parts(self) -> Parts<'a> {
        let mut parts = Vec::new();
        match self.sample {
            Json::Array(items) => parts.extend(items.iter().cloned()),
            Json::Object(entries) => {
                for (name, value) in entries {
                    parts.extend([name.as_str().into(), value.clone()]);
                }
            }
            name => parts.extend([name.clone(), Json::Null]),
        }
        Parts {
            parts: parts.into_iter(),
            trace: self.trace,
        }
    }

    fn scalar<'de, V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Stop> {
        match self.sample {
            Json::Bool(is_true) => visitor.visit_bool(*is_true),
            Json::String(text) => visitor.visit_str(text),
            number if let Some(whole) = number.as_i64() => visitor.visit_i64(whole),
            number if let Some(float) = number.as_f64() => visitor.visit_f64(float),
            _ => visitor.visit_unit(),
        }
    }

    fn fields<'de, V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Stop> {
        if self.sample.is_array() {
            let outcome = visitor.visit_seq(self.parts());
            self.trace.borrow_mut().fields_read = match outcome {
                Ok(_) => usize::MAX,
                Err(Stop(position)) => position.unwrap_or(0),
            };
            outcome
        } else {
            visitor.visit_map(self.parts())
        }
    }
}

/// Whether the visitor is that of a struct. The `ron` crate tells in the same way.
fn is_of_struct(visitor: &dyn de::Expected) -> bool {
    visitor.to_string().starts_with("struct ")
}

macro_rules! scalars {
    ($($method:ident: $request:expr,)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Stop> {
            self.ask($request)?;
            self.scalar(visitor)
        }
    )*};
}

impl<'de> de::Deserializer<'de> for Probe<'_> {
    type Error = Stop;

    scalars! {
        deserialize_bool: Request::Scalar("boolean", ""),
        deserialize_i8: Request::Scalar("integer", "int8"),
        deserialize_i16: Request::Scalar("integer", "int16"),
        deserialize_i32: Request::Scalar("integer", "int32"),
        deserialize_i64: Request::Scalar("integer", "int64"),
        deserialize_i128: Request::Scalar("integer", "int128"),
        deserialize_u8: Request::Scalar("integer", "uint8"),
        deserialize_u16: Request::Scalar("integer", "uint16"),
        deserialize_u32: Request::Scalar("integer", "uint32"),
        deserialize_u64: Request::Scalar("integer", "uint64"),
        deserialize_u128: Request::Scalar("integer", "uint128"),
        deserialize_f32: Request::Scalar("number", "float"),
        deserialize_f64: Request::Scalar("number", "double"),
        deserialize_str: Request::Scalar("string", ""),
        deserialize_string: Request::Scalar("string", ""),
        deserialize_identifier: Request::Scalar("string", ""),
        deserialize_char: Request::Char,
        deserialize_unit: Request::Unit(""),
        deserialize_ignored_any: Request::Nothing,
        deserialize_bytes: Request::Nothing,
        deserialize_byte_buf: Request::Nothing,
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Stop> {
        self.ask(Request::Any)?;
        match self.sample {
            Json::Array(_) | Json::Object(_) => self.fields(visitor),
            _ => self.scalar(visitor),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Stop> {
        if self.sample.is_null() {
            visitor.visit_none()
        } else {
            visitor.visit_some(self.enter("Some")?)
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value, Stop> {
        visitor.visit_newtype_struct(self.enter(name)?)
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value, Stop> {
        self.ask(Request::Unit(name))?;
        visitor.visit_unit()
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Stop> {
        self.ask(Request::List)?;
        visitor.visit_seq(self.parts())
    }

    fn deserialize_tuple<V: Visitor<'de>>(
        self,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Stop> {
        self.deserialize_tuple_struct("", length, visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Stop> {
        self.ask(Request::Tuple(name, length))?;
        visitor.visit_seq(self.parts())
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Stop> {
        self.ask(if is_of_struct(&visitor) {
            Request::Flattened
        } else {
            Request::Map
        })?;
        visitor.visit_map(self.parts())
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        fields: Names,
        visitor: V,
    ) -> Result<V::Value, Stop> {
        self.ask(Request::Struct(name, fields))?;
        self.fields(visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        variants: Names,
        visitor: V,
    ) -> Result<V::Value, Stop> {
        self.ask(Request::Enum(variants))?;
        let mut parts = self.parts().parts;
        let [name, payload] = [(); 2].map(|()| parts.next().unwrap_or_default());
        visitor.visit_enum(Variant {
            name: self.with(&name),
            payload: self.with(&payload),
        })
    }
}

struct Parts<'a> {
    parts: std::vec::IntoIter<Json>,
    trace: &'a RefCell<Trace>,
}

/// Reads a part that may be the name of a field or a variant.
fn read_name<'de, S: DeserializeSeed<'de>>(seed: S, probe: Probe<'_>) -> Result<S::Value, Stop> {
    let name = seed.deserialize(probe)?;
    probe.trace.borrow_mut().last_name = format!("{:?}", discriminant(&name));
    Ok(name)
}

impl<'de> de::SeqAccess<'de> for Parts<'_> {
    type Error = Stop;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Stop> {
        let read = |sample: Json| {
            seed.deserialize(Probe {
                sample: &sample,
                trace: self.trace,
            })
        };
        self.parts.next().map(read).transpose()
    }
}

impl<'de> de::MapAccess<'de> for Parts<'_> {
    type Error = Stop;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Stop> {
        let read = |sample: Json| {
            read_name(
                seed,
                Probe {
                    sample: &sample,
                    trace: self.trace,
                },
            )
        };
        self.parts.next().map(read).transpose()
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Stop> {
        de::SeqAccess::next_element_seed(self, seed)?.ok_or(Stop(None))
    }
}

struct Variant<'a> {
    name: Probe<'a>,
    payload: Probe<'a>,
}

impl<'de, 'a> de::EnumAccess<'de> for Variant<'a> {
    type Error = Stop;
    type Variant = Probe<'a>;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Probe<'a>), Stop> {
        Ok((read_name(seed, self.name)?, self.payload))
    }
}

impl<'de> de::VariantAccess<'de> for Probe<'_> {
    type Error = Stop;

    fn unit_variant(self) -> Result<(), Stop> {
        self.ask_inline(Request::Unit(""))
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Stop> {
        seed.deserialize(self)
    }

    fn tuple_variant<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, Stop> {
        self.ask_inline(Request::Tuple("", length))?;
        visitor.visit_seq(self.parts())
    }

    fn struct_variant<V: Visitor<'de>>(self, fields: Names, visitor: V) -> Result<V::Value, Stop> {
        self.ask_inline(Request::Struct("", fields))?;
        self.fields(visitor)
    }
}
