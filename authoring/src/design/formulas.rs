//! Edits of a project's computed fields and rules.

use playbench_core::Project;
use playbench_core::project::Formulas;
use playbench_formulas::{Formula, Program, Target};
use serde_json::{Value as Json, json};

use super::kind::refuse_name;
use crate::edit::{EditError, Transaction};

/// The formulas of a project, with the name that `new_name` gives to each thing that it gives one.
pub(super) fn renamed<'a>(
    project: &Project,
    new_name: impl Fn(&Target) -> Option<&'a str>,
) -> Formulas {
    let mut formulas = project.formulas().clone();
    for formula in Program::of(project).formulas() {
        if let Some(text) = formula.place.text_in(&mut formulas) {
            *text = formula.renamed(&new_name);
        }
    }
    formulas
}

impl Transaction {
    /// Gives the manifest these formulas.
    pub fn set_formulas(&mut self, mut formulas: Formulas) -> Result<(), EditError> {
        if formulas == *self.after.formulas() {
            return Ok(());
        }
        formulas.computed.retain(|_, fields| !fields.is_empty());
        let before = self.after.clone();
        self.edit_manifest(Vec::new(), |manifest| {
            manifest["computed"] = json!(formulas.computed);
            manifest["rules"] = json!(formulas.rules);
            if let Json::Object(keys) = manifest {
                keys.retain(|key, _| match key.as_str() {
                    "computed" => !formulas.computed.is_empty(),
                    "rules" => !formulas.rules.is_empty(),
                    _ => true,
                });
            }
        })?;
        self.refuse_rebinding(&before)
    }

    /// Adds a computed field, or gives the one that is called `old` this name and this formula.
    /// The formulas that read it follow.
    pub fn set_computed_field(
        &mut self,
        collection: &str,
        old: Option<&str>,
        name: &str,
        formula: &str,
    ) -> Result<(), EditError> {
        let others = self.after.formulas().computed_names(collection);
        refuse_name(name, others.filter(|other| Some(*other) != old))?;
        let before = self.after.clone();
        let own = before.formulas().computed.get(collection);
        if let Some((position, old, text)) = old.and_then(|old| own?.get_full(old)) {
            let target = Target::Computed {
                collection: collection.to_owned(),
                name: old.clone(),
            };
            let mut formulas = renamed(&before, |own| (*own == target).then_some(name));
            let _ = formulas.computed[collection].replace_index(position, name.to_owned());
            self.set_formulas(formulas)?;
            self.refuse_other_meanings(&before)?;
            // One that is only renamed may read itself, through a reference.
            if text == formula {
                return Ok(());
            }
        }
        let mut formulas = self.after.formulas().clone();
        let fields = formulas.computed.entry(collection.to_owned()).or_default();
        fields.insert(name.to_owned(), formula.to_owned());
        self.set_formulas(formulas)
    }

    /// Rewrites the formulas of `before` for the names that things have been given since.
    pub(crate) fn rename_in_formulas<'a>(
        &mut self,
        before: &Project,
        new_name: impl Fn(&Target) -> Option<&'a str>,
    ) -> Result<(), EditError> {
        self.set_formulas(renamed(before, new_name))?;
        self.refuse_other_meanings(before)
    }

    /// A new name may hide another in a formula, or be one of its keywords.
    pub(super) fn refuse_other_meanings(&self, before: &Project) -> Result<(), EditError> {
        let [old, new] = [before, &self.after].map(Program::of);
        for (old, new) in old
            .formulas()
            .zip(new.formulas())
            .filter(|(old, _)| old.error().is_none())
        {
            if let Some(error) = new.error() {
                return Err(
                    format!("the formula `{}` would no longer work: {error}", old.text).into(),
                );
            }
            refuse_other_binding(old, new)?;
        }
        Ok(())
    }

    /// A field that comes or goes may hide or uncover another of its name, in a formula that is as it was.
    pub(super) fn refuse_rebinding(&self, before: &Project) -> Result<(), EditError> {
        let [old, new] = [before, &self.after].map(Program::of);
        for old in old.formulas().filter(|old| old.error().is_none()) {
            if let Some(new) = new.formula(&old.place)
                && new.text == old.text
                && new.error().is_none()
            {
                refuse_other_binding(old, new)?;
            }
        }
        Ok(())
    }
}

fn refuse_other_binding(old: &Formula, new: &Formula) -> Result<(), EditError> {
    if new.binds_like(old) {
        return Ok(());
    }
    Err(format!(
        "a name in the formula `{}` would come to mean another field: change that first",
        old.text
    )
    .into())
}
