//! The project before it is written. It is checked in memory, and loosened until nothing is found in it.

use std::collections::{HashMap, HashSet};

use indexmap::{IndexMap, IndexSet};
use playbench_core::files::{Contents, File};
use playbench_core::project::{FORMAT_VERSION, Folder, IdSource};
use playbench_core::ron::Ron;
use playbench_core::wording::listed;
use playbench_core::{Finding, Project, ProjectPath};

use super::assets::find_assets;
use super::globs::escaped;
use super::grouping::{Group, groups};
use super::infer::infer;
use super::names::distinct;
use super::numbers::{widen_fields, widen_tuples};
use super::references::find_references;
use super::sample::Source;
use super::schema_json::schema;
use super::types::{Meaning, PlaceId, RecordPlaces, Types};
use super::{AdoptError, AdoptedCollection, Adoption, LeftOut, is_taken};
use crate::design::json_text;

/// After so many checks, a collection that still has a finding gets the type that allows anything.
const MAX_CAREFUL_ROUNDS: usize = 10;

pub(super) struct Draft<'a> {
    folder: &'a Folder,
    types: Types<'a>,
    collections: Vec<DraftCollection<'a>>,
    left_out: Vec<LeftOut>,
}

struct DraftCollection<'a> {
    group: Group<'a>,
    places: RecordPlaces,
    schema_file: ProjectPath,
    /// The places that its schema describes.
    described: IndexSet<PlaceId>,
}

/// Why a file with this finding is left out.
pub(super) fn reason(finding: &Finding) -> String {
    let (line, column) = (finding.line, finding.column);
    format!(
        "line {line}, column {column}: {}",
        finding.message_with_help()
    )
}

impl<'a> Draft<'a> {
    pub(super) fn new(folder: &'a Folder, sources: &'a [Source], left_out: Vec<LeftOut>) -> Self {
        let all = folder.files.paths().filter(|own| own.has_extension("ron"));
        let unused = left_out.iter().map(|own| &own.path).collect();
        let groups = groups(sources, &Vec::from_iter(all), &unused);
        let (mut types, places) = infer(&groups);
        widen_tuples(&mut types);
        widen_fields(&mut types);
        find_references(&mut types, &groups, &places);
        find_assets(&mut types, &folder.root);
        let schemas = schema_folder(folder);
        let mut taken = HashSet::new();
        let mut collections = Vec::new();
        for (group, places) in groups.into_iter().zip(places) {
            let path = |name: &str| schemas.join(&format!("{name}.schema.json"));
            let name = distinct(&group.name, "-", |name| {
                !is_taken(&folder.root, &path(name)) && taken.insert(name.to_owned())
            });
            collections.push(DraftCollection {
                group,
                places,
                schema_file: path(&name),
                described: IndexSet::new(),
            });
        }
        Self {
            folder,
            types,
            collections,
            left_out,
        }
    }

    /// Each round loosens a place, changes a collection's ids or drops a collection, so it ends.
    pub(super) fn settle(mut self) -> Result<Adoption, AdoptError> {
        let mut round = 0;
        loop {
            let (new_files, mut files) = (self.new_files(), self.folder.files.clone());
            for (path, contents) in &new_files {
                files.put(path, Some(File::Read(contents.clone())));
            }
            let project = Project::from_files(&self.folder.root, Vec::new(), files);
            let Some(first) = project.findings().first() else {
                return Ok(self.adoption(&project, new_files));
            };
            if !self.loosen(project.findings(), round < MAX_CAREFUL_ROUNDS) {
                return Err(AdoptError::InvalidManifest(first.message_with_help()));
            }
            round += 1;
        }
    }

    fn new_files(&mut self) -> Vec<(ProjectPath, Contents)> {
        let mut files = Vec::new();
        for own in &mut self.collections {
            let json;
            (json, own.described) = schema(&self.types, own.places);
            files.push((own.schema_file.clone(), json_text::fresh(&json).into()));
        }
        self.left_out.sort_by(|a, b| a.path.cmp(&b.path));
        files.push((ProjectPath::manifest(), self.manifest().into()));
        files
    }

    fn manifest(&self) -> String {
        let string = |text: &str| Ron::string(text).inline();
        let mut text = format!("(\n    format: {FORMAT_VERSION},\n    collections: {{\n");
        for own in &self.collections {
            let (name, files) = (string(&own.group.name), string(&own.group.glob.text));
            let schema = string(own.schema_file.as_str());
            let ids = match &own.group.ids {
                IdSource::Fields(fields) => format!("Fields([{}])", string(&fields[0])),
                ids => format!("{ids:?}"),
            };
            let except = own.group.glob.except.iter();
            let except = Vec::from_iter(except.map(|path| string(&escaped(path.as_str()))));
            let except = match except[..] {
                [] => String::new(),
                _ => format!("            except: [{}],\n", except.join(", ")),
            };
            text += &format!(
                "        {name}: (\n            files: {files},\n{except}            schema: {schema},\n            id: {ids},\n        ),\n"
            );
        }
        text += "    },\n";
        let glob = |LeftOut { path, .. }: &LeftOut| match path.name().rsplit_once('.') {
            Some((_, extension)) if path.has_extension("csv") => format!("**/*.{extension}"),
            _ => escaped(path.as_str()),
        };
        let ignored: IndexSet<_> = self.left_out.iter().map(glob).collect();
        if !ignored.is_empty() {
            let lines = ignored
                .iter()
                .map(|glob| format!("        {},\n", string(glob)));
            text += &format!("    ignore: [\n{}    ],\n", String::from_iter(lines));
        }
        text + ")\n"
    }

    /// Allows what has findings. Returns whether anything has changed.
    fn loosen(&mut self, findings: &[Finding], is_careful: bool) -> bool {
        let mut by_file = HashMap::<_, Vec<_>>::new();
        for finding in findings {
            by_file.entry(&finding.file).or_default().push(finding);
        }
        let (mut faulty, mut has_changed) = (IndexSet::new(), false);
        let mut kept = Vec::new();
        for mut own in std::mem::take(&mut self.collections) {
            let mut files = own.group.sources.iter().map(|source| &source.path);
            let in_schema = by_file.get(&own.schema_file);
            let Some(found) = in_schema.or_else(|| files.find_map(|path| by_file.get(path))) else {
                kept.push(own);
                continue;
            };
            has_changed = true;
            let places = &self.types.places;
            let at_fault = match in_schema {
                _ if !is_careful => Vec::new(),
                Some(_) => (own.described.iter().copied())
                    .filter(|place| places[*place].meaning.is_some())
                    .collect(),
                None => innermost(&self.types, &own, &by_file),
            };
            let record = &mut self.types.places[own.places.record];
            if !at_fault.is_empty() {
                faulty.extend(at_fault);
            } else if !record.allows_anything() {
                record.allow_anything();
            } else if own.group.ids != IdSource::FileName {
                (own.group.ids, own.places.key) = (IdSource::FileName, None);
            } else {
                for source in &own.group.sources {
                    let reason = by_file.get(&source.path).map_or_else(
                        || format!("it is in one collection with `{}`", found[0].file),
                        |own| reason(own[0]),
                    );
                    let path = source.path.clone();
                    self.left_out.push(LeftOut { path, reason });
                }
                self.forget_references_to(&own.group.name);
                continue;
            }
            kept.push(own);
        }
        self.collections = kept;
        for place in faulty {
            self.types.places[place].loosen();
        }
        has_changed
    }

    fn forget_references_to(&mut self, collection: &str) {
        for place in &mut self.types.places {
            if matches!(&place.meaning, Some(Meaning::Reference(name)) if name == collection) {
                place.meaning = None;
            }
        }
    }

    fn adoption(self, project: &Project, new_files: Vec<(ProjectPath, Contents)>) -> Adoption {
        let adopted = |own: &DraftCollection<'_>| AdoptedCollection {
            name: own.group.name.clone(),
            files: own.group.glob.text.clone(),
            ids: own.group.ids.clone(),
            records: project.records(&own.group.name).count(),
            notes: notes(&self.types, own),
            has_guesses: own.described.iter().any(|&id| {
                let place = &self.types.places[id];
                matches!(place.meaning, Some(Meaning::Reference(_))) || !place.candidates.is_empty()
            }),
        };
        Adoption {
            collections: self.collections.iter().map(adopted).collect(),
            left_out: self.left_out,
            root: self.folder.root.clone(),
            new_files,
        }
    }
}

/// `schemas`, unless that is something whose files the project would not read.
fn schema_folder(folder: &Folder) -> ProjectPath {
    let path = |name: &str| ProjectPath::root().join(name);
    path(&distinct("schemas", "-", |name| {
        let place = path(name).under(&folder.root);
        let is_foreign = ["playbench.ron", "CACHEDIR.TAG"].map(|own| place.join(own).exists());
        !is_taken(&folder.root, &path(name))
            || place.is_dir() && !place.is_symlink() && !is_foreign.contains(&true)
    }))
}

/// For each finding in a collection's files, the innermost place around it that can be loosened.
fn innermost(
    types: &Types<'_>,
    own: &DraftCollection<'_>,
    by_file: &HashMap<&ProjectPath, Vec<&Finding>>,
) -> Vec<PlaceId> {
    let paths = own.group.sources.iter().map(|source| &source.path);
    let by_file: HashMap<_, _> =
        (paths.filter_map(|path| Some((path, by_file.get(path)?)))).collect();
    let mut best = IndexMap::<_, (usize, PlaceId)>::new();
    for &id in &own.described {
        let place = &types.places[id];
        for value in place.written.iter().filter(|_| !place.allows_anything()) {
            let Some(findings) = by_file.get(&value.source.path) else {
                continue;
            };
            let span = value.node.span().range();
            let first = findings.partition_point(|finding| finding.span.start() < span.start);
            let offsets = findings[first..].iter().map(|finding| finding.span.start());
            for offset in offsets.take_while(|offset| *offset < span.end) {
                let entry = best.entry((&value.source.path, offset));
                let known = entry.or_insert((span.len(), id));
                if span.len() <= known.0 {
                    *known = (span.len(), id);
                }
            }
        }
    }
    best.into_values().map(|(_, place)| place).collect()
}

fn notes(types: &Types<'_>, own: &DraftCollection<'_>) -> Vec<String> {
    let (mut notes, mut labels) = (Vec::new(), IndexMap::<_, IndexSet<_>>::new());
    for &id in &own.described {
        let place = &types.places[id];
        let what = match &place.meaning {
            Some(Meaning::Reference(name)) => format!("ids of {name}"),
            Some(Meaning::File(folder)) if folder.as_str().is_empty() => "files".to_owned(),
            Some(Meaning::File(folder)) => format!("files in {folder}"),
            Some(Meaning::Art) => "pictures".to_owned(),
            Some(Meaning::Sound) => "sounds".to_owned(),
            None if !place.candidates.is_empty() => {
                format!(
                    "perhaps ids of {}, left unchecked",
                    place.candidates.join(" or ")
                )
            }
            None if place.has_unusable_file => {
                "files of which one cannot be used, left unchecked".to_owned()
            }
            Some(Meaning::Color) | None => continue,
        };
        if Some(id) == own.places.key {
            notes.push(format!("its keys are {what}"));
        } else {
            labels.entry(what).or_default().insert(&*place.label);
        }
    }
    for (what, labels) in labels {
        notes.push(format!("{what}: {}", listed(Vec::from_iter(labels))));
    }
    let except = Vec::from_iter(own.group.glob.except.iter().map(ProjectPath::as_str));
    if !except.is_empty() {
        notes.push(format!("except {}", listed(except)));
    }
    if own.group.sources.len() > 1 && !own.group.glob.is_open {
        notes.push("it shares a folder, so `files` must list any new file".to_owned());
    }
    if types.places[own.places.record].allows_anything() {
        notes.push("no type fits its records, so they may hold anything".to_owned());
    }
    notes
}
