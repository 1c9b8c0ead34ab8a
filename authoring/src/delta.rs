//! What turns one version of a project's files into another. Only the bytes that differ are kept.

use std::collections::BTreeMap;

use playbench_core::ProjectPath;
use playbench_core::files::{Contents, File, Files};

/// What turns one version of a file into another.
#[derive(Clone, Debug)]
pub(crate) struct Splice {
    /// How many bytes the versions share at the start and at the end.
    shared: [usize; 2],
    /// What the other version has between, unless it has no such file.
    middle: Option<Vec<u8>>,
}

/// How many items two sequences share at their start.
fn shared<T: PartialEq>(old: impl Iterator<Item = T>, new: impl Iterator<Item = T>) -> usize {
    old.zip(new).take_while(|(old, new)| old == new).count()
}

/// How many bytes two versions share at the start, and of the rest at the end.
fn shared_ends(old: &[u8], new: &[u8]) -> [usize; 2] {
    // Whole blocks are compared first, since that is many times as fast.
    const BLOCK: usize = 1024;
    let mut head = BLOCK * shared(old.chunks_exact(BLOCK), new.chunks_exact(BLOCK));
    head += shared(old[head..].iter(), new[head..].iter());
    let (old, new) = (&old[head..], &new[head..]);
    let mut tail = BLOCK * shared(old.rchunks_exact(BLOCK), new.rchunks_exact(BLOCK));
    tail += shared(old.iter().rev().skip(tail), new.iter().rev().skip(tail));
    [head, tail]
}

fn bytes(contents: Option<&Contents>) -> &[u8] {
    contents.map_or(&[], Contents::bytes)
}

impl Splice {
    pub(crate) fn between(from: Option<&Contents>, to: Option<&Contents>) -> Self {
        Self::to_contents(to, shared_ends(bytes(from), bytes(to)))
    }

    fn to_contents(to: Option<&Contents>, [head, tail]: [usize; 2]) -> Self {
        Self {
            shared: [head, tail],
            middle: to
                .map(Contents::bytes)
                .map(|new| new[head..new.len() - tail].to_vec()),
        }
    }

    pub(crate) fn applied_to(&self, from: Option<&Contents>) -> Option<Contents> {
        let ([head, tail], old) = (self.shared, bytes(from));
        let parts = [
            &old[..head],
            self.middle.as_ref()?,
            &old[old.len() - tail..],
        ];
        Some(parts.concat().into())
    }
}

/// A splice for each file that differs.
#[derive(Clone, Debug, Default)]
pub(crate) struct Delta(pub(crate) BTreeMap<ProjectPath, Splice>);

impl Delta {
    pub(crate) fn between(from: &Files, to: &Files) -> Self {
        let splice = |path: ProjectPath| {
            let splice = Splice::between(from.contents(&path), to.contents(&path));
            (path, splice)
        };
        Self(from.differences(to).into_iter().map(splice).collect())
    }

    /// This and `next` as one, given that they lead from `from` to `to`. It compares no bytes again.
    pub(crate) fn then(&self, next: &Self, from: &Files, to: &Files) -> Self {
        let splice = |path: ProjectPath| {
            let splices = [self, next].into_iter().filter_map(|own| own.0.get(&path));
            let shared = splices
                .map(|splice| splice.shared)
                .reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1])]);
            let splice = Splice::to_contents(to.contents(&path), shared.unwrap_or_default());
            (path, splice)
        };
        Self(from.differences(to).into_iter().map(splice).collect())
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn applied_to(&self, from: &Files) -> Files {
        let mut files = from.clone();
        for (path, splice) in &self.0 {
            files.put(path, splice.applied_to(from.contents(path)).map(File::Read));
        }
        files
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// Two files that may be missing, of so few letters that versions share their ends in many ways.
    fn files() -> impl Strategy<Value = Files> {
        let text = || prop::option::weighted(0.8, "[ab]{0,5}");
        [text(), text()].prop_map(|texts| {
            let paths = ["a.ron", "b.ron"].map(|name| ProjectPath::new(name).unwrap());
            let files = paths.into_iter().zip(texts);
            files
                .filter_map(|(path, text)| Some((path, text?.into())))
                .collect()
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::with_cases(1000)
        })]

        #[test]
        fn joined_deltas_lead_to_the_last_version(versions in prop::collection::vec(files(), 2..5)) {
            let mut joined = Delta::default();
            for pair in versions.windows(2) {
                joined = joined.then(&Delta::between(&pair[0], &pair[1]), &versions[0], &pair[1]);
                prop_assert_eq!(&joined.applied_to(&versions[0]), &pair[1]);
                prop_assert_eq!(joined.is_empty(), versions[0] == pair[1]);
            }
        }
    }
}
