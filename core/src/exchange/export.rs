//! Writes a collection to a file, and never over someone's work.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde_json::Value as Json;

use super::columns::Table;
use super::{Format, delimited};
use crate::folder::{read_file, real_path};
use crate::path::ProjectPath;
use crate::project::Project;
use crate::save::write_atomically;

/// The hash of each file that was exported to a folder, by its name.
const HASHES: &str = ".playbench-exported";

/// Why a collection is not written to a file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FileExportError {
    /// Something else than an untouched export is there.
    #[error("`{}` is not replaced: it is no earlier export, or has been changed since", .0.display())]
    HoldsWork(PathBuf),
    /// Any other reason, in words.
    #[error("{0}")]
    Refused(String),
}

impl From<String> for FileExportError {
    fn from(reason: String) -> Self {
        Self::Refused(reason)
    }
}

/// Git may give a file other line ends, which is nobody's work.
fn hash(bytes: &[u8]) -> String {
    let kept = Vec::from_iter(bytes.iter().copied().filter(|&byte| byte != b'\r'));
    format!("{:016x}", xxhash_rust::xxh3::xxh3_64(&kept))
}

#[doc(hidden)]
impl Project {
    /// Writes a collection, drafts too, in the format that the name of `file` says. Returns how many records it has.
    pub fn export(
        &self,
        collection: &str,
        file: &Path,
        force: bool,
    ) -> Result<usize, FileExportError> {
        let table = Table::of(self, collection)?;
        let refused = |reason| format!("`{}` is not written: {reason}", file.display());
        let format = Format::of(file).map_err(refused)?;
        if let Some(error) = self.errors_in(collection).first() {
            return Err(refused(format!("`{collection}` must be mended first: {error}")).into());
        }
        self.refuse_unclaimed_files(Some(collection))
            .map_err(|error| error.to_string())?;
        let is_in_folder = |path: ProjectPath| {
            path.has_extension("csv")
                && !self.ignores(&path)
                && self.collections().any(|own| own.has_folder_at(&path))
        };
        if !self.keeps_content_at(file) && self.path_within(file).is_some_and(is_in_folder) {
            return Err(refused(
                "in a collection's folder, it would stop every later export".to_owned(),
            )
            .into());
        }
        let records: Vec<Json> = self
            .records(collection)
            .map(|record| record.json())
            .collect();
        let count = records.len();
        let bytes = match format {
            Format::Json => format!("{:#}\n", Json::from(records)).into_bytes(),
            Format::Delimited(delimiter) => {
                delimited::write(&table, &records, delimiter).into_bytes()
            }
            #[cfg(feature = "workbooks")]
            Format::Workbook => super::workbook::write(&table, &records).map_err(refused)?,
        };
        self.write_export(file, &bytes, force).map(|()| count)
    }

    /// Writes an export. Without `force`, it replaces only a file that is as an earlier export left it.
    pub fn write_export(
        &self,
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
        let holds_work = match read_file(file) {
            Ok(old) => {
                let old_hash = hash(&old);
                !old.is_empty() && old != bytes && !hashes.values().any(|known| *known == old_hash)
            }
            Err(error) => error.kind() != ErrorKind::NotFound && file.is_file(),
        };
        if holds_work && !force && !self.keeps_content_at(file) {
            return Err(FileExportError::HoldsWork(file.to_owned()));
        }
        self.write_outside_content(file, bytes)?;
        hashes.retain(|name, _| place.with_file_name(name).exists());
        hashes.insert(name.into_owned(), hash(bytes));
        // If this fails, the next export only takes the file for someone's work.
        let _ = write_atomically(
            &hashes_file,
            format!("{:#}\n", serde_json::json!(hashes)).as_bytes(),
        );
        Ok(())
    }

    fn path_within(&self, file: &Path) -> Option<ProjectPath> {
        let (place, root) = (real_path(file)?, dunce::canonicalize(self.root()).ok()?);
        ProjectPath::new(place.strip_prefix(root).ok()?.to_str()?).ok()
    }

    /// Whether `file` is part of the project's content, or would become so.
    pub fn keeps_content_at(&self, file: &Path) -> bool {
        let collections = Vec::from_iter(self.collections().map(|own| &*own.name));
        self.path_within(file).is_some_and(|path| {
            self.layout_files().any(|own| *own == path) || self.reads(&collections, &path)
        })
    }

    /// Writes a file, unless it is or would become part of the project's content.
    pub fn write_outside_content(&self, file: &Path, bytes: &[u8]) -> Result<(), String> {
        if self.keeps_content_at(file) {
            return Err(format!(
                "`{}` is not written: the project keeps its own content there",
                file.display()
            ));
        }
        write_atomically(file, bytes)
            .map_err(|error| format!("`{}` cannot be written: {error}", file.display()))
    }
}
