//! Tells which files are of like shape.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use playbench_core::id;

use super::container::container;
use super::sample::{Class, Sample, Source, are_alike};

/// So many items of a list or a map show what they are.
const MAX_ITEMS: usize = 50;

/// The shape of a file, as far as it is compared.
struct Outline<'a> {
    /// The classes from the root down to the first struct, which like files have in common.
    classes: Vec<Class>,
    /// The name of the root.
    name: Option<&'a str>,
    /// The fields and variants that are met on the way, and those of that struct.
    parts: HashSet<Cow<'a, str>>,
}

impl<'a> Outline<'a> {
    fn of(source: &'a Source) -> Self {
        let root = Sample::root(source);
        let mut outline = Self {
            classes: Vec::new(),
            name: root.name(),
            parts: HashSet::new(),
        };
        let mut value = root;
        while let Some(inner) = value.only_item() {
            value = inner;
        }
        outline.classes.push(value.unnamed_class());
        outline.parts.extend(outline.name.map(Cow::from));
        let is_record = value.unnamed_class() == Class::Struct
            || !are_alike(value.entries().map(|(_, value)| value));
        if is_record {
            outline.parts.extend(value.fields().map(|(name, _)| name));
        } else if let Some(container) = container(source) {
            let step = if container.class() == Class::Map {
                2
            } else {
                1
            };
            let items = container.items().skip(step - 1).step_by(step);
            for (index, item) in items.take(MAX_ITEMS).map(Sample::plain).enumerate() {
                if index == 0 {
                    outline.classes.push(item.class());
                }
                if item.class() == Class::Struct {
                    outline.parts.extend(item.fields().map(|(name, _)| name));
                }
            }
        }
        outline
    }
}

/// Files of like shape.
struct Cluster<'a> {
    first: Outline<'a>,
    sources: Vec<&'a Source>,
    /// Their paths, without case. Two that differ only in that would have one id.
    paths: HashSet<Cow<'a, str>>,
    /// How many of the files have each part.
    parts: HashMap<Cow<'a, str>, usize>,
    /// How many parts they have together.
    total: usize,
}

impl<'a> Cluster<'a> {
    /// More than 1 if the file is like these: the share of its parts that they know, plus the share of theirs that it has.
    fn likeness(&self, outline: &Outline<'_>) -> f64 {
        let mut classes = self.first.classes.iter().zip(&outline.classes);
        if classes.any(|(own, other)| own != other) {
            return 0.0;
        }
        if outline.name.is_some() && outline.name == self.first.name {
            return 3.0;
        }
        if outline.parts.is_empty() || self.total == 0 {
            // `()` and `[]` fit anything of their class.
            return 1.1;
        }
        let counts = outline.parts.iter().filter_map(|part| self.parts.get(part));
        let known = counts.clone().count() as f64 / outline.parts.len() as f64;
        let had = counts.sum::<usize>() as f64 / self.total as f64;
        if known.min(had) < 0.2 {
            0.0
        } else {
            known + had
        }
    }
}

/// Sorts files by their shapes. With `is_lenient`, the fields of those that are one record do not count.
pub(super) fn clusters<'a>(sources: &[&'a Source], is_lenient: bool) -> Vec<Vec<&'a Source>> {
    let mut clusters: Vec<Cluster<'a>> = Vec::new();
    for &source in sources {
        let mut outline = Outline::of(source);
        if is_lenient && container(source).is_none() {
            outline.parts.clear();
        }
        let (path, parts) = (id::folded(source.path.as_str()), outline.parts.clone());
        let likeness = clusters.iter().map(|cluster| cluster.likeness(&outline));
        let best = (likeness.enumerate().rev())
            .filter(|&(index, likeness)| likeness > 1.0 && !clusters[index].paths.contains(&path))
            .max_by(|(_, a), (_, b)| a.total_cmp(b));
        let index = best.map_or(clusters.len(), |(index, _)| index);
        if best.is_none() {
            clusters.push(Cluster {
                first: outline,
                sources: Vec::new(),
                paths: HashSet::new(),
                parts: HashMap::new(),
                total: 0,
            });
        }
        let cluster = &mut clusters[index];
        cluster.sources.push(source);
        cluster.paths.insert(path);
        cluster.total += parts.len();
        for part in parts {
            *cluster.parts.entry(part).or_default() += 1;
        }
    }
    Vec::from_iter(clusters.into_iter().map(|cluster| cluster.sources))
}
