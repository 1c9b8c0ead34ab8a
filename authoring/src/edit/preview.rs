//! The lines that a transaction changes, to be looked at before it is applied.

use playbench_core::ProjectPath;
use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::Transaction;

/// So many lines of a file are compared, from the first that differs.
const COMPARED_LINES: usize = 1000;

/// A line of a preview.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PreviewLine {
    /// The lines that follow are this file's.
    File(ProjectPath),
    /// A line that goes.
    Removed(String),
    /// A line that comes.
    Added(String),
    /// There is more than is shown.
    More,
}

impl Transaction {
    /// The first lines that it changes, about `most` of them. Those of schemas come last.
    pub fn preview(&self, most: usize) -> Vec<PreviewLine> {
        let (mut preview, mut paths) = (
            Vec::new(),
            self.before.files().differences(self.after.files()),
        );
        paths.sort_by_key(|path| path.has_extension("json"));
        for path in paths {
            if preview.len() >= most {
                preview.push(PreviewLine::More);
                break;
            }
            let texts =
                [&self.before, &self.after].map(|project| project.text(&path).unwrap_or_default());
            let same = texts[0]
                .lines()
                .zip(texts[1].lines())
                .take_while(|(old, new)| old == new)
                .count();
            let [old, new] = texts.each_ref().map(|text| {
                text.lines()
                    .skip(same)
                    .take(COMPARED_LINES)
                    .collect::<Vec<_>>()
            });
            let is_cut = old.len().max(new.len()) == COMPARED_LINES;
            preview.push(PreviewLine::File(path));
            for (tag, removed, added) in capture_diff_slices(Algorithm::Myers, &old, &new)
                .iter()
                .map(|change| change.as_tag_tuple())
            {
                // Where the texts were cut, they differ only by the cut.
                if is_cut && removed.end.max(added.end) == COMPARED_LINES && removed.start > 0 {
                    break;
                }
                if tag != DiffTag::Equal {
                    preview.extend(
                        old[removed]
                            .iter()
                            .map(|line| PreviewLine::Removed(line.trim().to_owned())),
                    );
                    preview.extend(
                        new[added]
                            .iter()
                            .map(|line| PreviewLine::Added(line.trim().to_owned())),
                    );
                }
            }
            if is_cut {
                preview.push(PreviewLine::More);
            }
        }
        preview
    }
}
