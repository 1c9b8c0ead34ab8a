//! Writes that have not been made yet, as the bytes of a file that outlasts a crash.

use std::io;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};

use super::Write;
use crate::files::Contents;
use crate::path::ProjectPath;

const VERSION: u32 = 1;

pub(crate) struct StoredWrites {
    pub(crate) writes: Vec<Write>,
    /// In a journal, the id of the folder that it was written in.
    pub(crate) folder: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct StoredFile {
    version: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    folder: Option<String>,
    writes: Vec<StoredWrite>,
}

/// A [`Write`], with its bytes in Base64.
#[derive(Serialize, Deserialize)]
struct StoredWrite {
    path: ProjectPath,
    old: Option<String>,
    new: Option<String>,
}

pub(crate) fn to_bytes(writes: &[Write], folder: Option<String>) -> io::Result<Vec<u8>> {
    let stored = |contents: &Option<Contents>| {
        contents
            .as_ref()
            .map(|contents| BASE64_STANDARD.encode(contents.bytes()))
    };
    let writes = writes
        .iter()
        .map(|write| StoredWrite {
            path: write.path.clone(),
            old: stored(&write.old),
            new: stored(&write.new),
        })
        .collect();
    Ok(serde_json::to_vec(&StoredFile {
        version: VERSION,
        folder,
        writes,
    })?)
}

pub(crate) fn from_bytes(bytes: &[u8]) -> io::Result<StoredWrites> {
    let stored: StoredFile = serde_json::from_slice(bytes)?;
    if stored.version != VERSION {
        return Err(io::Error::other("it was written by a newer Playbench"));
    }
    let contents = |stored: Option<String>| {
        stored
            .map(|text| BASE64_STANDARD.decode(text).map(Contents::from))
            .transpose()
            .map_err(io::Error::other)
    };
    let writes = stored
        .writes
        .into_iter()
        .map(|write| {
            Ok(Write {
                path: write.path,
                old: contents(write.old)?,
                new: contents(write.new)?,
            })
        })
        .collect::<io::Result<_>>()?;
    Ok(StoredWrites {
        writes,
        folder: stored.folder,
    })
}
