//! A metric as a target names it. Its schema comes from the game's metrics, so each is declared once.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;

use heck::ToUpperCamelCase;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::{self, EnumAccess, VariantAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::json;

use super::Metric;

/// All that a game's playtest measures.
pub trait MetricSet: 'static {
    /// The name of the enum that they are in a schema.
    const NAME: &'static str;
    /// That enum's help in the editor.
    const HELP: &'static str;
    /// In the order of the report. Metrics of different collections may share a name.
    const ALL: &'static [Metric];
}

/// One of the metrics of `M`. In RON it is a variant, in camel case: `WinRate`.
///
/// A record states its targets in a field `targets: Targets<MetricName<M>>`.
#[derive(Clone, Debug, PartialEq)]
pub struct MetricName<M>(String, PhantomData<M>);

impl<M: MetricSet> JsonSchema for MetricName<M> {
    fn schema_name() -> Cow<'static, str> {
        M::NAME.into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        let mut variants = Vec::new();
        for (index, metric) in M::ALL.iter().enumerate() {
            if M::ALL[..index]
                .iter()
                .all(|earlier| earlier.name != metric.name)
            {
                let name = metric.name.to_upper_camel_case();
                variants.push(json!({"type": "string", "const": name, "description": metric.help}));
            }
        }
        json_schema!({"oneOf": variants, "description": M::HELP})
    }
}

impl<M> Serialize for MetricName<M> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.0)
    }
}

impl<'de, M: MetricSet> Deserialize<'de> for MetricName<M> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = deserializer.deserialize_enum(M::NAME, &[], UnitVariant)?;
        if M::ALL
            .iter()
            .any(|metric| metric.name.to_upper_camel_case() == name)
        {
            Ok(Self(name, PhantomData))
        } else {
            Err(de::Error::custom(format_args!(
                "there is no metric `{name}`"
            )))
        }
    }
}

/// Reads the name of a variant that has no value.
struct UnitVariant;

impl<'de> Visitor<'de> for UnitVariant {
    type Value = String;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("the name of a metric")
    }

    fn visit_str<E>(self, name: &str) -> Result<String, E> {
        Ok(name.to_owned())
    }

    fn visit_enum<A: EnumAccess<'de>>(self, data: A) -> Result<String, A::Error> {
        let (name, variant) = data.variant_seed(Self)?;
        variant.unit_variant()?;
        Ok(name)
    }
}

impl<'de> de::DeserializeSeed<'de> for UnitVariant {
    type Value = String;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<String, D::Error> {
        deserializer.deserialize_identifier(self)
    }
}
