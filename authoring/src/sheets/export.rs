//! Writes a collection or a level to a file, and never over the user's changes.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use playbench_core::files::{read_file, real_path};
use playbench_core::save::write_atomically;
use playbench_core::{Address, Finding, Project, ProjectPath};
use playbench_formulas::Evaluation;
use serde_json::Value as Json;

use super::cell_value::Row;
use super::columns::Table;
use super::delimited;
use super::format::FileFormat;
use crate::design::with_default_words;
use crate::export::refuse_unclaimed_files;
use crate::picture::level_png;
use crate::tiled::map_files;

/// The hash of each file that was exported to a folder, by its name.
const HASHES: &str = ".playbench-exported";

/// Why a collection is not written to a file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FileExportError {
    /// Something else than an untouched export is there.
    #[error("`{}` is not replaced: it is no earlier export, or has been changed since", .0.display())]
    WouldOverwrite(PathBuf),
    /// Any other reason, in words.
    #[error("{0}")]
    Refused(String),
}

impl From<String> for FileExportError {
    fn from(reason: String) -> Self {
        Self::Refused(reason)
    }
}

/// Git may give a file other line ends, which is not an edit.
fn hash(bytes: &[u8]) -> String {
    let kept = Vec::from_iter(bytes.iter().copied().filter(|&byte| byte != b'\r'));
    format!("{:016x}", xxhash_rust::xxh3::xxh3_64(&kept))
}

/// Writes a collection, drafts too, in the format that the name of `file` says. Returns how many records it has.
pub fn export_collection(
    project: &Project,
    collection: &str,
    file: &Path,
    force: bool,
) -> Result<usize, FileExportError> {
    let project = &with_default_words(project, collection).map_err(|error| error.to_string())?;
    let table = Table::of(project, collection).map_err(|error| error.to_string())?;
    let refused = |reason| format!("`{}` is not written: {reason}", file.display());
    let format = FileFormat::of(file).map_err(|error| refused(error.to_string()))?;
    if let Some(error) = project.errors_in(collection).first() {
        return Err(refused(format!("`{collection}` must be mended first: {error}")).into());
    }
    refuse_unclaimed_files(project, Some(collection)).map_err(|error| error.to_string())?;
    let is_in_folder = |path: ProjectPath| {
        path.has_extension("csv")
            && !project.ignores(&path)
            && project.collections().any(|own| own.has_folder_at(&path))
    };
    if !project.keeps_content_at(file) && project.path_within(file).is_some_and(is_in_folder) {
        return Err(refused(
            "in a collection's folder, it would stop every later export".to_owned(),
        )
        .into());
    }
    let (evaluation, mut records) = (Evaluation::of_computed_fields(project), Vec::new());
    for record in project.records(collection) {
        let mut row = table.collection.row_of(record.id(), record.json());
        (evaluation.complete_row(record, &mut row)).map_err(|error| refused(error.to_string()))?;
        records.push(Row {
            record: Some(record),
            json: row.into(),
        });
    }
    let count = records.len();
    let bytes = match format {
        FileFormat::Json => {
            let rows = Json::from_iter(records.into_iter().map(|row| row.json));
            format!("{rows:#}\n").into_bytes()
        }
        FileFormat::Delimited(delimiter) => {
            delimited::write(&table, &records, delimiter).into_bytes()
        }
        FileFormat::Workbook => {
            super::workbook::write(&table, &records).map_err(|error| refused(error.to_string()))?
        }
    };
    write_export(project, file, &bytes, force).map(|()| count)
}

/// Writes one level as a Tiled map or as a picture, as the name of `file` says.
pub fn export_level(
    project: &Project,
    level: &Address,
    file: &Path,
    force: bool,
) -> Result<(), FileExportError> {
    let refused =
        |reason: &dyn std::fmt::Display| format!("`{}` is not written: {reason}", file.display());
    let record = project.find(level).map_err(|error| error.to_string())?;
    if !record.collection().has_layers() || !level.steps().is_empty() {
        return Err(refused(&format_args!(
            "`{level}` is no level, and only a level is exported by itself"
        ))
        .into());
    }
    // The errors of other levels do not matter.
    let is_relevant = |error: &Finding| {
        !record.collection().claims(&error.file) || record.files().any(|own| *own == error.file)
    };
    if let Some(error) = project
        .errors_in(level.collection())
        .into_iter()
        .find(is_relevant)
    {
        return Err(refused(&format_args!("`{level}` must be mended first: {error}")).into());
    }
    let files = match file
        .extension()
        .unwrap_or_default()
        .to_ascii_lowercase()
        .to_str()
    {
        Some("tmx") => map_files(project, record, file),
        Some("png") => level_png(project, record).map(|bytes| vec![(file.to_owned(), bytes)]),
        _ => Err("a level is written as .tmx or .png".to_owned()),
    };
    for (file, bytes) in files.map_err(|reason| refused(&reason))? {
        write_export(project, &file, &bytes, force)?;
    }
    Ok(())
}

/// Writes an export. Without `force`, it replaces only a file that is as an earlier export left it.
pub fn write_export(
    project: &Project,
    file: &Path,
    bytes: &[u8],
    force: bool,
) -> Result<(), FileExportError> {
    let place = real_path(file).unwrap_or_else(|| file.to_owned());
    let name = place.file_name().unwrap_or_default().to_string_lossy();
    let hashes_file = place.with_file_name(HASHES);
    let mut hashes: BTreeMap<String, String> = read_file(&hashes_file)
        .ok()
        .and_then(|text| serde_json::from_slice(&text).ok())
        .unwrap_or_default();
    let has_foreign_content = match read_file(file) {
        Ok(old) => {
            let old_hash = hash(&old);
            !old.is_empty() && old != bytes && !hashes.values().any(|known| *known == old_hash)
        }
        Err(error) => error.kind() != ErrorKind::NotFound && file.is_file(),
    };
    if has_foreign_content && !force && !project.keeps_content_at(file) {
        return Err(FileExportError::WouldOverwrite(file.to_owned()));
    }
    project
        .write_outside_content(file, bytes)
        .map_err(|error| error.to_string())?;
    hashes.retain(|name, _| place.with_file_name(name).exists());
    hashes.insert(name.into_owned(), hash(bytes));
    // If this fails, the next export only takes the file for the user's.
    let _ = write_atomically(
        &hashes_file,
        format!("{:#}\n", serde_json::json!(hashes)).as_bytes(),
    );
    Ok(())
}
