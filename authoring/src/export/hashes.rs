//! The record of what exports wrote to a folder, which tells their files from the user's.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use playbench_core::ProjectPath;
use playbench_core::files::{read_file, require_ordinary_file};
use xxhash_rust::xxh3::{Xxh3Default, xxh3_128};

/// Projects and engines pass over a hidden name.
pub(super) const FILE: &str = ".playbench-export.json";

/// The hash of each file. While a file is being replaced it has two, with a space between them, so
/// that it is known as the export's wherever that is cut off.
#[derive(Clone, Default)]
pub(super) struct ExportHashes(BTreeMap<ProjectPath, String>);

impl ExportHashes {
    /// A hash file that is missing or corrupt lists nothing.
    pub(super) fn read(folder: &Path) -> Self {
        let bytes = read_file(&folder.join(FILE)).unwrap_or_default();
        Self(serde_json::from_slice(&bytes).unwrap_or_default())
    }

    pub(super) fn text(&self) -> String {
        format!("{:#}\n", serde_json::json!(self.0))
    }

    pub(super) fn paths(&self) -> impl Iterator<Item = &ProjectPath> {
        self.0.keys()
    }

    pub(super) fn lists(&self, path: &ProjectPath) -> bool {
        self.0.contains_key(path)
    }

    /// Whether an export wrote the bytes of this hash to `path`.
    pub(super) fn wrote(&self, path: &ProjectPath, hash: &str) -> bool {
        let hashes = self.0.get(path);
        hashes.is_some_and(|hashes| hashes.split(' ').any(|own| own == hash))
    }

    pub(super) fn set(&mut self, path: &ProjectPath, hashes: &[&str]) {
        self.0.insert(path.clone(), hashes.join(" "));
    }
}

pub(super) fn hash(bytes: &[u8]) -> String {
    format!("{:032x}", xxh3_128(bytes))
}

/// A hash that is the same whichever line breaks Git has given a text, or the strings in its JSON.
pub(super) fn content_hash(bytes: &[u8]) -> u128 {
    match std::str::from_utf8(bytes) {
        Ok(text) => xxh3_128(
            text.replace("\r\n", "\n")
                .replace("\\r\\n", "\\n")
                .as_bytes(),
        ),
        Err(_) => xxh3_128(bytes),
    }
}

/// The hash of a file of any size, if there is one at `place`.
pub(super) fn hash_of_file(place: &Path) -> io::Result<Option<String>> {
    match fs::metadata(place) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        metadata => require_ordinary_file(&metadata?)?,
    }
    let mut reader = BufReader::with_capacity(1 << 16, fs::File::open(place)?);
    let mut hasher = Xxh3Default::new();
    while let bytes @ [_, ..] = reader.fill_buf()? {
        // Git may give a committed export other line ends, which is not an edit.
        if place
            .extension()
            .is_some_and(|extension| extension == "json")
        {
            for part in bytes.split(|&byte| byte == b'\r') {
                hasher.update(part);
            }
        } else {
            hasher.update(bytes);
        }
        let count = bytes.len();
        reader.consume(count);
    }
    Ok(Some(format!("{:032x}", hasher.digest128())))
}
