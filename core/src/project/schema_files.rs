//! Reads the schema files that the manifest names, and those that they refer to.

use std::sync::Arc;

use super::layout::LayoutReader;
use super::{IdSource, source};
use crate::codes;
use crate::finding::RawFinding;
use crate::path::ProjectPath;
use crate::schema::{Schema, SchemaBundle, SchemaFinding};
use crate::text::Span;
use crate::wording::suggestion;

impl LayoutReader<'_> {
    fn compile_with_referred(
        &mut self,
        path: &ProjectPath,
        text: &Arc<String>,
        names: &[&str],
    ) -> (Option<Schema>, Vec<SchemaFinding>) {
        let mut bundle = match SchemaBundle::new(path, text) {
            Ok(bundle) => bundle,
            Err(finding) => return (None, vec![finding]),
        };
        let read = |other: &ProjectPath| {
            source::text(other, self.files.get(other))
                .ok()
                .filter(|_| other.has_extension("json"))
        };
        let added = bundle.add_referred(read);
        let inputs = bundle
            .other_files()
            .map(|other| (other.clone(), self.files.get(other).cloned()));
        self.layout.inputs.extend(inputs);
        match added {
            Ok(()) => bundle.compile(names),
            Err(finding) => (None, vec![finding]),
        }
    }

    /// Reads a schema file and reports its errors. `in_manifest` places an error at the file's mention.
    pub(super) fn schema_file(
        &mut self,
        path: &ProjectPath,
        ids: &IdSource,
        names: &[&str],
        in_manifest: impl Fn(String) -> RawFinding,
    ) -> Option<Schema> {
        let file = self.files.get(path);
        self.layout.inputs.push((path.clone(), file.cloned()));
        if file.is_none() {
            let others = self
                .files
                .paths()
                .filter(|other| other.has_extension("json"))
                .map(ProjectPath::as_str);
            self.findings.push(
                in_manifest(format!("the project has no JSON file `{path}`"))
                    .with_help(suggestion(path.as_str(), others)),
            );
            return None;
        }
        let text = match source::text(path, file) {
            Ok(text) => text,
            Err(finding) => {
                self.layout.findings.push(*finding);
                return None;
            }
        };
        let (schema, findings) = self.compile_with_referred(path, &text, names);
        let mut raw_findings = Vec::new();
        for (file, finding) in findings {
            if file == *path {
                raw_findings.push(finding);
            } else {
                let text = source::text(&file, self.files.get(&file)).unwrap_or_default();
                self.layout.findings.push(finding.in_file(&file, &text));
            }
        }
        if *ids == IdSource::Field
            && schema
                .as_ref()
                .is_some_and(Schema::has_rules_for_whole_record)
        {
            let message = "this schema's rules for a record as a whole are not enforced";
            let raw = RawFinding::new(
                codes::UNENFORCED_KEYWORD,
                Span::new(0, text.ceil_char_boundary(1)),
                message,
            );
            raw_findings.push(raw.with_help("describe each field under `properties`"));
        }
        let schema = match schema.map(|schema| ids.record_schema(schema)).transpose() {
            Ok(schema) => schema,
            Err(error) => {
                raw_findings.push(RawFinding::new(
                    codes::INVALID_SCHEMA,
                    Span::at(0),
                    error.to_string(),
                ));
                None
            }
        };
        self.layout
            .findings
            .extend(RawFinding::all_in_file(raw_findings, path, &text));
        schema
    }
}
