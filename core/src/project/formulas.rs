//! The computed fields and the rules that a manifest declares, as text. `playbench-formulas` evaluates them.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Project;
use crate::address::{Address, Step};

/// The formulas of a project.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Formulas {
    /// The formula of each computed field, by its collection and then by its name.
    pub computed: IndexMap<String, IndexMap<String, String>>,
    /// The rules, in the manifest's order.
    pub rules: Vec<Rule>,
}

/// What must be true of each record of a collection.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    /// The collection.
    pub collection: String,
    /// The code of its findings, such as `sells-at-a-profit`.
    pub code: String,
    /// The formula that must not be false.
    pub check: String,
    /// What a finding says. A formula in braces stands for its value.
    #[serde(default)]
    pub message: String,
    /// How much a finding matters.
    #[serde(default)]
    pub severity: RuleSeverity,
}

/// How much it matters that a rule is broken.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum RuleSeverity {
    /// It fails a check.
    #[default]
    Error,
    /// It fails a check that denies warnings.
    Warning,
}

impl Formulas {
    /// The names of a collection's computed fields.
    pub fn computed_names(&self, collection: &str) -> impl Iterator<Item = &str> + use<'_> {
        let fields = self.computed.get(collection).into_iter().flatten();
        fields.map(|(name, _)| name.as_str())
    }
}

impl Project {
    /// The computed fields and the rules.
    pub fn formulas(&self) -> &Formulas {
        &self.layout.formulas
    }

    /// The name and the formula of the computed field that `address` names, or lies in. A stored field comes first.
    pub fn computed_field_at(&self, address: &Address) -> Option<(&str, &str)> {
        let [Step::Name(name), ..] = address.steps() else {
            return None;
        };
        let (name, formula) = self
            .formulas()
            .computed
            .get(address.collection())?
            .get_key_value(name)?;
        let stored = self
            .collection(address.collection())
            .ok()?
            .schema
            .field(name);
        stored.is_none().then_some((name, formula))
    }
}
