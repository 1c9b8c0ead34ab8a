//! Checks a record that has layers, as far as its own files tell.

use std::collections::{HashMap, HashSet};

use super::parsed_file::{ParsedFile, RecordEntry};
use super::record::Record;
use crate::finding::{Finding, RawFinding};
use crate::grid::Cell;
use crate::path::ProjectPath;
use crate::ron::Document;
use crate::schema::Role;
use crate::text::Span;
use crate::wording::{quoted, suggestion};
use crate::{codes, id};

impl ParsedFile {
    /// Adds the record, and gives the errors of its RON file.
    pub(super) fn check_level(&mut self) -> Vec<RawFinding> {
        let collection = self.collection.clone();
        let Some(path) = self.paths.iter().next() else {
            return Vec::new();
        };
        let id = id::composed(collection.stem_of(path));
        let root = self.document.as_ref().map(Document::root);
        let is_draft = root.is_some_and(|root| self.is_draft(root));
        self.entries.push(RecordEntry::new(&id, root, is_draft));
        let Some(document) = &self.document else {
            return Vec::new();
        };
        let root = document.root();
        let mut checker = Self::checker(&collection, document);
        checker.is_in_draft = is_draft;
        let fields = collection.layers.iter().map(|layer| layer.field.as_str());
        checker.partial_record(root, &Vec::from_iter(fields.clone().chain(["id"])));
        let mut raw_findings = [document.findings.clone(), checker.findings].concat();
        if let Some(node) = root.get("id")
            && node
                .as_str()
                .is_some_and(|written| id::composed(&written) != id)
        {
            let message = format!("this record's id is the name of its file, {}", quoted(&id));
            let raw = RawFinding::new(codes::INVALID_ID, node.span(), message);
            raw_findings.push(raw.with_help("take this field away, or rename the files"));
        }
        for (field, node) in fields.filter_map(|field| Some((field, root.get(field)?))) {
            raw_findings.retain(|raw| !node.span().holds(raw.span.start()));
            let message = format!("`{field}` comes from the CSV file, and cannot be given here");
            let raw = RawFinding::new(codes::INVALID_VALUE, node.head(), message);
            raw_findings.push(raw.with_help("take this field away"));
        }
        if self.paths.layers.iter().all(Option::is_none) {
            let path = collection.layers[0].path_for(&id, None);
            let help = path.map(|path| format!("add `{path}`, or delete this file"));
            let message = "this file has no CSV file of the same name";
            raw_findings = vec![
                RawFinding::new(codes::MISSING_GRID, root.head(), message).with_any_help(help),
            ];
        }
        (self.uses, self.other_languages) = (checker.uses, checker.other_languages);
        raw_findings
    }

    /// The findings on its CSV files, and on the links between its entities.
    pub(super) fn findings_in_layers(&self) -> Vec<Finding> {
        let first = self.paths.layers.iter().position(Option::is_some);
        let Some((record, first)) = self.records().next().zip(first) else {
            return Vec::new();
        };
        let (mut findings, size) = (broken_links(record), record.size());
        let sizes = Vec::from_iter(record.layers().map(|grid| grid.map(|grid| grid.size())));
        for (index, layer) in self.collection.layers.iter().enumerate() {
            let Some(file) = &self.grid_files[index] else {
                continue;
            };
            let mut raw_findings = file.check(&layer.palette);
            // A header or a title would make it larger than the other layers.
            if sizes.len() > 1 && sizes.iter().all(|own| *own == size) {
                raw_findings.retain(|(raw, _)| raw.code != codes::DOUBTFUL_ROW);
            }
            raw_findings.extend(other_size(&self.collection, &sizes, index).map(|raw| (raw, None)));
            findings.extend(self.findings_in_layer(index, raw_findings));
        }
        let text = self.grid_files[first]
            .as_ref()
            .map_or("", |file| &file.text);
        let raw_findings = errors_of_files(record);
        findings.extend(RawFinding::all_in_file(raw_findings, record.file(), text));
        findings
    }

    /// Places findings of a layer, each with its cell if it has one.
    pub(super) fn findings_in_layer(
        &self,
        layer: usize,
        raw_findings: Vec<(RawFinding, Option<Cell>)>,
    ) -> Vec<Finding> {
        let (Some(path), Some(file), [entry]) = (
            &self.paths.layers[layer],
            &self.grid_files[layer],
            &self.entries[..],
        ) else {
            return Vec::new();
        };
        let rows = self
            .address(entry)
            .field(&self.collection.layers[layer].field);
        let placed = raw_findings
            .into_iter()
            .filter(|(raw, _)| !self.waives(entry, raw.code.name(), raw.severity()))
            .map(|(raw, cell)| {
                raw.about(cell.map_or_else(|| rows.clone(), |[x, y]| rows.item(y).item(x)))
            });
        RawFinding::all_in_file(placed.collect(), path, &file.text)
    }
}

/// The finding for a layer that has another size than most have.
fn other_size(
    collection: &super::Collection,
    sizes: &[Option<[usize; 2]>],
    layer: usize,
) -> Option<RawFinding> {
    let count = |size: &Option<_>| {
        sizes
            .iter()
            .flatten()
            .filter(|own| Some(**own) == *size)
            .count()
    };
    let usual = (0..sizes.len())
        .rev()
        .max_by_key(|&other| count(&sizes[other]))?;
    let (own, other) = (sizes[layer]?, sizes[usual]?);
    let [name, other_name] = [layer, usual].map(|index| &collection.layers[index].field);
    let message = format!(
        "the layer `{name}` is {} × {}, and `{other_name}` is {} × {}",
        own[0], own[1], other[0], other[1]
    );
    let help =
        "all layers of a level have one size: mend this file, or resize the level in the painter";
    (own != other).then(|| RawFinding::new(codes::LAYER_SIZE, Span::at(0), message).with_help(help))
}

/// What is wrong with the name of a record's files, and which it lacks.
fn errors_of_files(record: Record<'_>) -> Vec<RawFinding> {
    let (collection, paths, address) =
        (record.collection(), &record.parsed.paths, record.address());
    let at_start = |code, message| RawFinding::new(code, Span::at(0), message);
    let mut raw_findings = Vec::new();
    if let Some(error) = id::id_error(record.id()) {
        let message = format!("the name of this file is its id, and {error}");
        let raw = at_start(codes::INVALID_ID, message).with_help("rename the file");
        raw_findings.push(raw.about(address.clone()));
    }
    for (index, layer) in collection.layers.iter().enumerate() {
        if paths.layers[index].is_none() {
            let message = format!("this level has no file for the layer `{}`", layer.field);
            let help = |path: ProjectPath| format!("add `{path}`, or paint in that layer");
            let raw = at_start(codes::MISSING_GRID, message);
            let raw = raw.with_any_help(record.layer_path(index).map(help));
            raw_findings.push(raw.about(address.field(&layer.field)));
        }
    }
    for field in collection.schema.fields() {
        let name = &field.name;
        if field.is_required && name != "id" && !collection.is_layer(name) && paths.ron.is_none() {
            let ron = collection.ron_beside(record.file()).ok();
            let raw = at_start(
                codes::MISSING_FIELD,
                format!("the field `{name}` is missing"),
            );
            let raw = raw.with_any_help(ron.map(|ron| format!("give it in `{ron}`")));
            raw_findings.push(raw.about(address.field(name)));
        }
    }
    raw_findings
}

/// The links that lead to no entity, and the ids that two entities have. They may share a name that no link uses.
fn broken_links(record: Record<'_>) -> Vec<Finding> {
    /// Past so many, a finding has no "did you mean", which looks at every id.
    const MAX_SUGGESTIONS: usize = 100;
    if !record.collection().schema.has_role(&Role::Link) || record.syntax_error().is_some() {
        return Vec::new();
    }
    let (entities, mut ids, mut findings) = (record.entities(), HashMap::new(), Vec::new());
    let links = record.links();
    let linked = HashSet::<_>::from_iter(links.iter().map(|(_, id)| id.as_str()));
    for entity in &entities {
        if let Some((address, id)) = entity.id()
            && let Some(first) = ids.insert(id, &entity.address)
            && (entity.id_field() == Some("id") || linked.contains(id))
        {
            let message = format!("`{}` has the id {} too", first.path(), quoted(id));
            findings.push(record.finding(codes::DUPLICATE_ID, &address, message));
        }
    }
    for (address, id) in &links {
        if !ids.contains_key(id.as_str()) {
            let message = format!("this level has no entity {}", quoted(id));
            let mut finding = record.finding(codes::UNKNOWN_REFERENCE, address, message);
            if findings.len() < MAX_SUGGESTIONS && !ids.is_empty() {
                let known = entities.iter().filter_map(|entity| Some(entity.id()?.1));
                finding = finding.with_help(suggestion(id, known));
            }
            findings.push(finding);
        }
    }
    findings
}
