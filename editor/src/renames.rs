//! Lets tabs follow what they show through a rename, and back through undoing it.

use playbench_core::{Address, Project};

use crate::tab::Tab;

/// Each rename that was made in this editor, as the old name and the new.
#[derive(Default)]
pub(crate) struct Renames {
    pub(crate) records: Vec<[Address; 2]>,
    pub(crate) collections: Vec<[String; 2]>,
}

/// The latest name that `name` has been swapped for, either way, and that `exists`.
fn counterpart<'a, T: PartialEq>(
    pairs: &'a [[T; 2]],
    name: &T,
    exists: impl Fn(&T) -> bool,
) -> Option<&'a T> {
    let mut others = pairs.iter().rev().filter_map(|pair| {
        pair.iter()
            .position(|own| own == name)
            .map(|side| &pair[1 - side])
    });
    others.find(|other| exists(other)).filter(|_| !exists(name))
}

impl Renames {
    /// The tab for what `tab` showed, if that now has another name.
    pub(crate) fn successor(&self, project: &Project, tab: &Tab) -> Option<Tab> {
        let collection = |name: &String| {
            counterpart(&self.collections, name, |name| {
                project.collection(name).is_ok()
            })
            .cloned()
        };
        match tab {
            Tab::Table(name) => collection(name).map(Tab::Table),
            Tab::Graph(name) => collection(name).map(Tab::Graph),
            Tab::Type(name) => collection(name).map(Tab::Type),
            Tab::Record(address) if project.record(address).is_none() => {
                let here = counterpart(&self.records, address, |address| {
                    project.record(address).is_some()
                })
                .cloned();
                let moved = || {
                    Some(Address::new(
                        collection(&address.collection().to_owned())?,
                        address.id(),
                    ))
                };
                let elsewhere = || {
                    Some(
                        project
                            .record_by_former_id(address.collection(), address.id())?
                            .address(),
                    )
                };
                here.or_else(moved).or_else(elsewhere).map(Tab::Record)
            }
            _ => None,
        }
    }
}
