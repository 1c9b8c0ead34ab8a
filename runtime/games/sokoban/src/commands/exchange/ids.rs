//! Decides which stage each level of a file is, or becomes.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use playbench_core::{Project, RecordType};
use playbench_schemas::Identified;

use super::round_tripped_grid;
use crate::commands::levels;
use crate::formats::Entry;
use crate::rules::Level;
use crate::schema::Stage;

/// Stages by their ids, and by the former ones that no stage has now.
pub(super) fn index(stages: &[Stage]) -> HashMap<&str, &Stage> {
    let mut by_id: HashMap<_, _> = stages.iter().map(|stage| (stage.id(), stage)).collect();
    for stage in stages {
        for id in stage.ids() {
            by_id.entry(id).or_insert(stage);
        }
    }
    by_id
}

/// The id for each level, which comes with its number in the file.
///
/// A level that names an id is that stage, and a lone grid is named for its file. Any other level is
/// numbered after its file. Such an id says little, so it finds its stage by the board, or by number
/// and title together, and otherwise gets an id that is free.
pub(super) fn choose(
    file: &Path,
    levels: &[(usize, Entry)],
    project: &Project,
    stages: &[Stage],
    by_id: &HashMap<&str, &Stage>,
) -> Vec<String> {
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    let stem = stem.replace(|c: char| !c.is_alphanumeric() && !"- ".contains(c), "_");
    let prefix = format!("{stem}_");
    let numbered = |number: usize| format!("{prefix}{number:03}");
    let mut by_board: HashMap<_, Vec<&String>> = HashMap::new();
    for stage in stages.iter().rev() {
        if stage.ids().any(|id| id.starts_with(&prefix)) {
            by_board
                .entry(round_tripped_grid(stage))
                .or_default()
                .push(&stage.id);
        }
    }
    let known = |(_, entry): &(usize, Entry)| match entry
        .id
        .as_ref()
        .or(levels::is_grid(file).then_some(&stem))
    {
        Some(id) => Some(by_id.get(&**id).map_or(id, |stage| &stage.id).clone()),
        None => by_board.get_mut(&Some(entry.grid.clone()))?.pop().cloned(),
    };
    let known: Vec<Option<String>> = levels.iter().map(known).collect();
    let mut taken: HashSet<String> = known.iter().flatten().cloned().collect();
    let (mut ids, mut free) = (Vec::new(), 1);
    for ((number, entry), known) in levels.iter().zip(known) {
        let is_edited = |stage: &&&Stage| {
            entry.title.is_some()
                && stage.title.get(project.languages()[0]) == entry.title.as_deref()
                && Level(&stage.grid).size() == Level(&entry.grid).size()
                && !taken.contains(&stage.id)
        };
        let edited = || by_id.get(&*numbered(*number)).filter(is_edited);
        let is_taken = |id: &str| {
            taken.contains(id)
                || by_id.contains_key(id)
                || project.record(&Stage::address(id)).is_some()
        };
        let id = known
            .or_else(|| Some(edited()?.id.clone()))
            .unwrap_or_else(|| {
                while is_taken(&numbered(free)) {
                    free += 1;
                }
                numbered(free)
            });
        taken.insert(id.clone());
        ids.push(id);
    }
    ids
}
