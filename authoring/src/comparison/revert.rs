//! Takes back one difference, or all of them.

use playbench_core::project::{Change, MANIFEST_SCHEMA, Record, Rule};
use playbench_core::ron::Document;
use playbench_core::{Address, Finding, Project, ProjectPath, Step};
use serde_json::Value as Json;

use super::{Difference, Subject, differences, rules_of};
use crate::edit::patch::Patch;
use crate::edit::{EditError, Transaction};

/// Whether the manifests differ in more than their formulas.
pub(super) fn has_other_settings(old: &Project, new: &Project) -> bool {
    let [old, new] = [old, new].map(|project| {
        let mut document =
            Document::parse(project.text(&ProjectPath::manifest()).unwrap_or_default());
        document.extensions.implicit_some = true;
        let mut manifest = MANIFEST_SCHEMA.read(MANIFEST_SCHEMA.root(), document.root());
        if let Json::Object(settings) = &mut manifest {
            settings.retain(|key, _| key != "computed" && key != "rules");
        }
        manifest
    });
    old != new
}

impl Transaction {
    /// Gives every file what it holds in `old`.
    pub fn revert_all(&mut self, old: &Project) -> Result<(), EditError> {
        self.revert_files(old, old.files().differences(self.after.files()))
    }

    fn revert_files(
        &mut self,
        old: &Project,
        paths: impl IntoIterator<Item = ProjectPath>,
    ) -> Result<(), EditError> {
        let mut files = Vec::new();
        for path in paths {
            let contents = old.files().contents(&path).cloned();
            if contents.is_none() && old.files().contains(&path) {
                return Err(format!("what `{path}` held cannot be read").into());
            }
            files.push((path, contents));
        }
        self.put(files)
    }

    /// Takes back one of the [`differences`] between `old` and the project.
    pub fn revert(&mut self, old: &Project, difference: &Difference) -> Result<(), EditError> {
        let before = self.after.clone();
        let mut formulas = before.formulas().clone();
        match &difference.subject {
            Subject::Record(change) => self.revert_change(old, change)?,
            Subject::Computed { collection, name } => {
                let fields = formulas.computed.entry(collection.clone()).or_default();
                match old
                    .formulas()
                    .computed
                    .get(collection)
                    .and_then(|own| own.get_full(name))
                {
                    Some((position, _, text)) if !fields.contains_key(name) => {
                        fields.shift_insert(position.min(fields.len()), name.clone(), text.clone());
                    }
                    Some((.., text)) => fields[name].clone_from(text),
                    None => _ = fields.shift_remove(name),
                }
                self.set_formulas(formulas)?;
            }
            Subject::Rule { collection, code } => {
                let is_it = |rule: &Rule| rule.collection == *collection && rule.code == *code;
                let position = formulas.rules.iter().position(is_it).or(old
                    .formulas()
                    .rules
                    .iter()
                    .position(is_it));
                formulas.rules.retain(|rule| !is_it(rule));
                let position = position.unwrap_or(0).min(formulas.rules.len());
                formulas.rules.splice(
                    position..position,
                    rules_of(old.formulas(), collection, code)
                        .into_iter()
                        .cloned(),
                );
                self.set_formulas(formulas)?;
            }
            Subject::File(path) => {
                self.revert_files(old, [path.clone()])?;
                // They are in the manifest too, and are differences of their own.
                self.set_formulas(formulas)?;
            }
        }
        let errors = Finding::new_errors(self.after.findings(), before.findings());
        if let Some(error) = Finding::new_errors(errors, old.findings()).first() {
            let place = error
                .address
                .as_ref()
                .map_or_else(|| error.file.to_string(), ToString::to_string);
            return Err(format!(
                "other changes depend on it, so revert those first or all at once. {place}: {}",
                error.message
            )
            .into());
        }
        self.restore_layout(old, &before)
    }

    /// A file whose last difference was just taken back is given its old text, unless that would lose a comment.
    fn restore_layout(&mut self, old: &Project, before: &Project) -> Result<(), EditError> {
        let (edited, left) = (
            before.files().differences(self.after.files()),
            differences(old, &self.after),
        );
        let without_layout = |project: &Project, path: &ProjectPath| {
            let text = project.text(path)?;
            Some(String::from_iter(
                text.chars().filter(|c| !c.is_whitespace() && *c != ','),
            ))
        };
        let is_only_layout = |path: &&ProjectPath| {
            left.iter()
                .any(|difference| matches!(&difference.subject, Subject::File(own) if own == *path))
                && without_layout(old, path)
                    .is_some_and(|text| Some(text) == without_layout(&self.after, path))
                && (**path != ProjectPath::manifest() || !has_other_settings(old, &self.after))
        };
        let paths = Vec::from_iter(edited.iter().filter(is_only_layout).cloned());
        self.revert_files(old, paths)
    }

    fn revert_change(&mut self, old: &Project, change: &Change) -> Result<(), EditError> {
        let (project, address) = (self.after.clone(), change.address());
        let renamed = || {
            project
                .renamed_since(old, address.collection())
                .remove(address.id())
        };
        let Some(earlier) = old.record(address).or_else(renamed) else {
            return self.delete(address);
        };

        match change {
            Change::Removed(_) => self.restore_record(old, earlier),
            Change::Grid(..) => {
                for (layer, grid) in earlier.collection().layers.iter().zip(earlier.layers()) {
                    let own = address.record().field(&layer.field);
                    if own.is_within(address) {
                        self.set_grid(&own, grid.ok_or("its tiles cannot be read")?)?;
                    }
                }
                Ok(())
            }
            Change::Renamed(..) => {
                self.rename(&address.record(), earlier.id())?;
                match earlier.collection().schema.field("was") {
                    Some(_) => self.restore_value(earlier, &earlier.address().field("was")),
                    None => Ok(()),
                }
            }
            _ => self.restore_value(earlier, address),
        }
    }

    /// Gives the value at `address` the text that it has in `earlier`, or leaves it out as that does.
    fn restore_value(&mut self, earlier: Record<'_>, address: &Address) -> Result<(), EditError> {
        let Some(source) = earlier.source(address.steps()) else {
            // An item of a default cannot be left out: the rest would move up.
            if !matches!(address.steps().last(), Some(Step::Index(_))) {
                self.remove(address)?;
            }
            // It may lie in a default that is no longer left out, or whose schema has changed.
            let value = |record: Record<'_>| record.locate(address.steps()).ok()?.value;
            return match value(earlier).filter(|old| {
                value(self.after.record(address).unwrap_or(earlier)).as_ref() != Some(old)
            }) {
                Some(old) => self.set(address, &old),
                None => Ok(()),
            };
        };
        let project = self.after.clone();
        let now = project
            .find(address)?
            .typed_node()
            .map(|whole| whole.follow(address.steps()));
        let extensions = |record: Record<'_>| record.node().map(|node| node.document().extensions);
        match now {
            // The old text has its comments, and the spelling of its numbers.
            Some((place, []))
                if !place.is_inline_payload
                    && extensions(earlier) == extensions(project.find(address)?) =>
            {
                let path = project.find(address)?.source_location().0.clone();
                self.patch([Patch::Splice(path, place.node.span(), source.to_owned())])
            }
            _ => self.set(
                address,
                &earlier.locate(address.steps())?.value.unwrap_or_default(),
            ),
        }
    }

    fn restore_record(&mut self, old: &Project, earlier: Record<'_>) -> Result<(), EditError> {
        let address = earlier.address();
        self.after.collection(address.collection())?;
        if earlier.has_own_files()
            && earlier
                .files()
                .all(|path| !self.after.files().contains(path))
        {
            return self.revert_files(old, earlier.files().cloned());
        }
        let collection = earlier.collection();
        self.create_all(
            &collection.name,
            vec![collection.row_of(earlier.id(), earlier.json())],
        )?;
        self.restore_value(earlier, &address)
    }
}
