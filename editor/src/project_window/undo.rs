//! Undoes a step, and shows where that has changed something.

use playbench_authoring::UndoDirection;
use playbench_core::{Address, Project, ProjectPath};

use super::ProjectWindow;
use crate::tab::Tab;

/// The records that differ, or nothing if the types or the formulas do.
fn changed_records(old: &Project, new: &Project) -> Option<Vec<Address>> {
    let files = old.files().differences(new.files());
    if old
        .layout_files()
        .chain(new.layout_files())
        .any(|path| files.contains(path))
    {
        return None;
    }
    let changes = new
        .collections()
        .flat_map(|own| new.changes_since(old, &own.name));
    Some(changes.map(|change| change.address().clone()).collect())
}

/// A collection whose type or formulas differ.
fn changed_type<'a>(old: &Project, new: &'a Project) -> Option<&'a str> {
    let files = old.files().differences(new.files());
    let differs = |name: &String| {
        let [old, new] = [old, new].map(|project| {
            let formulas = project.formulas();
            (
                formulas.computed.get(name),
                Vec::from_iter(
                    formulas
                        .rules
                        .iter()
                        .filter(|rule| rule.collection == *name),
                ),
            )
        });
        old != new
    };
    let has_changed = |path: &ProjectPath| files.contains(path);
    let mut collections = new.collections();
    let changed = collections.find(|own| {
        differs(&own.name)
            || own
                .schema_file
                .iter()
                .chain(&own.schema.other_files)
                .any(has_changed)
    });
    changed.map(|own| own.name.as_str())
}

impl ProjectWindow {
    pub(super) fn undo_or_redo(&mut self, direction: UndoDirection) {
        self.context.write_typed();
        let (old, context) = (self.context.project(), &mut self.context);
        let name = context
            .workspace
            .next_step(direction)
            .map(|name| format!("{direction:?}: {name}"));
        context.with_workspace(|workspace| workspace.undo_or_redo(direction));
        context.show_status(name.unwrap_or_default());
        self.retarget_renamed_tabs();
        self.show_change(&old);
    }

    /// Opens what differs from `old`, unless the current tab shows it.
    fn show_change(&mut self, old: &Project) {
        let (new, current) = (self.context.project(), self.dock.current.clone());
        let Some(records) = changed_records(old, &new) else {
            let is_in_view = |name| match &current {
                Some(Tab::Record(address)) => address.collection() == name,
                Some(Tab::Source(_)) => true,
                other => other.as_ref().and_then(Tab::collection) == Some(name),
            };
            if let Some(name) = changed_type(old, &new).filter(|name| !is_in_view(*name)) {
                self.open(Tab::Type(name.to_owned()));
            }
            return;
        };
        let is_in_view = |changed: &Address| match &current {
            Some(Tab::Record(address)) => changed.is_within(address),
            Some(Tab::Table(name) | Tab::Graph(name)) => changed.collection() == name,
            Some(Tab::Source(path)) => old.files().get(path) != new.files().get(path),
            Some(Tab::Page { game, .. } | Tab::Balance(game)) => new
                .collections_of(game)
                .any(|own| own.name == changed.collection()),
            Some(Tab::Translations) => true,
            _ => false,
        };
        match records.first() {
            Some(first)
                if new.record(first).is_some()
                    && matches!(&current, Some(Tab::Table(name)) if name == first.collection()) =>
            {
                if let [only] = &records[..] {
                    self.reveal(only);
                }
            }
            Some(first) if !records.iter().any(is_in_view) => {
                if new.record(first).is_some()
                    && records.iter().all(|other| other.id() == first.id())
                {
                    self.show_value(first);
                } else {
                    self.open(Tab::Table(first.collection().to_owned()));
                }
            }
            _ => {}
        }
    }
}
