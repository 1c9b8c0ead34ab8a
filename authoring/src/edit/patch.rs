//! What an edit does to one file. Patches of different records are made together, for one parse.

use std::collections::{BTreeMap, HashMap};

use playbench_core::files::Contents;
use playbench_core::text::Span;
use playbench_core::{Address, ProjectPath, codes};
use serde_json::Value as Json;

use super::values::{plan_remove, plan_set};
use super::{EditError, Transaction};

pub(crate) enum Patch {
    /// This text in place of a span of the file.
    Splice(ProjectPath, Span, String),
    /// All that the file holds.
    Whole(ProjectPath, Contents),
}

/// `text` with each of `splices` made. They must not overlap.
pub(crate) fn with_splices(text: &str, mut splices: Vec<(Span, String)>) -> String {
    splices.sort();
    splices.dedup();
    let (mut spliced, mut at) = (String::with_capacity(text.len()), 0);
    for (span, part) in splices {
        spliced.extend([&text[at..span.start()], &part]);
        at = span.end();
    }
    spliced + &text[at..]
}

impl Transaction {
    /// Sets each address that has a value, and removes each that has none.
    ///
    /// A file is parsed again once for each edit of its most edited record, however many records change.
    pub fn set_all(
        &mut self,
        edits: impl IntoIterator<Item = (Address, Option<Json>)>,
    ) -> Result<(), EditError> {
        let edits = Vec::from_iter(edits);
        self.add_words(edits.iter().map(|(address, _)| address))?;
        let (mut rounds, mut counts) = (Vec::<Vec<_>>::new(), HashMap::new());
        for (address, value) in &edits {
            let round: &mut usize = counts.entry(address.record()).or_default();
            rounds.resize_with(rounds.len().max(*round + 1), Vec::new);
            rounds[*round].push((address, value));
            *round += 1;
        }
        for round in rounds {
            let patch = |(address, value): &(&Address, &Option<Json>)| {
                match value {
                    Some(value) => plan_set(&self.after, address, value),
                    None => plan_remove(&self.after, address),
                }
                .map_err(|reason| format!("{}: {reason}", address.short()))
            };
            let patches: Vec<_> = round.iter().map(patch).collect::<Result<_, _>>()?;
            self.patch(patches.into_iter().flatten())?;
        }
        for (address, _) in edits.iter().filter(|(_, value)| value.is_none()) {
            self.delete_emptied_word(address)?;
        }
        Ok(())
    }

    /// Makes patches that were all worked out on the project as it is now.
    pub(crate) fn patch(
        &mut self,
        patches: impl IntoIterator<Item = Patch>,
    ) -> Result<(), EditError> {
        let (mut files, mut splices) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
        for patch in patches {
            match patch {
                Patch::Splice(path, span, text) => {
                    splices.entry(path).or_default().push((span, text));
                }
                Patch::Whole(path, contents) => files.push((path, Some(contents))),
            }
        }
        for (path, splices) in splices {
            let text = with_splices(&self.after.text(&path).unwrap_or_default(), splices);
            files.push((path, Some(text.into())));
        }
        let unchanged = self.after.clone();
        self.put(files)?;
        // Values that are nested past the limit would leave their file unreadable.
        let too_deep = self
            .new_errors()
            .into_iter()
            .find(|finding| finding.code == codes::TOO_DEEP.name())
            .map(|finding| finding.message.clone());
        if let Some(message) = too_deep {
            self.reach(unchanged);
            return Err(message.into());
        }
        Ok(())
    }
}
