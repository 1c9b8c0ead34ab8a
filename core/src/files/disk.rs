//! Reads single files from the disk, within the limits.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::limits;
use crate::path::ProjectPath;

/// Whether a name is hidden, or is one that editors and spreadsheets leave beside a file.
pub fn is_ignored_name(name: &str) -> bool {
    name.starts_with('.') || name.starts_with("~$") || name.ends_with('~')
}

/// Whether the file is RON or CSV, and so may hold records.
pub fn is_document(path: &ProjectPath) -> bool {
    path.has_extension("ron") || path.has_extension("csv")
}

/// Refuses a folder, a pipe or a device.
pub fn require_ordinary_file(metadata: &fs::Metadata) -> io::Result<()> {
    if metadata.is_file() {
        Ok(())
    } else if metadata.is_dir() {
        Err(io::Error::other("it is a folder"))
    } else {
        Err(io::Error::other("it is not an ordinary file"))
    }
}

fn too_large() -> io::Error {
    io::Error::new(
        io::ErrorKind::FileTooLarge,
        format!(
            "the file is larger than {} MB, which is the limit",
            limits::MAX_FILE_BYTES >> 20
        ),
    )
}

/// Opens a file, unless it is past the limit or is one, such as a pipe, that may never end.
pub(crate) fn open_file(place: &Path) -> io::Result<fs::File> {
    let metadata = fs::metadata(place)?;
    require_ordinary_file(&metadata)?;
    if metadata.len() > limits::MAX_FILE_BYTES {
        return Err(too_large());
    }
    fs::File::open(place)
}

/// Reads a whole file, unless it is past the limit or may never end.
pub fn read_file(place: &Path) -> io::Result<Vec<u8>> {
    let file = open_file(place)?;
    let mut bytes = Vec::with_capacity(file.metadata()?.len().min(limits::MAX_FILE_BYTES) as usize);
    file.take(limits::MAX_FILE_BYTES + 1)
        .read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limits::MAX_FILE_BYTES {
        Err(too_large())
    } else {
        Ok(bytes)
    }
}

/// Where a file is or will be, past any links. Its folder must exist.
pub fn real_path(file: &Path) -> Option<PathBuf> {
    dunce::canonicalize(file).ok().or_else(|| {
        let folder = dunce::canonicalize(std::path::absolute(file).ok()?.parent()?).ok()?;
        Some(folder.join(file.file_name()?))
    })
}

/// A value that a folder keeps when it is renamed or moved on its disk, and that no copy has.
/// Some file systems have none.
pub fn folder_id(root: &Path) -> Option<String> {
    let metadata = fs::metadata(root).ok()?;
    // An inode alone could be that of a folder that was deleted.
    let created = metadata.created().ok()?;
    let created = created.duration_since(SystemTime::UNIX_EPOCH).ok()?;
    #[cfg(unix)]
    let inode = std::os::unix::fs::MetadataExt::ino(&metadata);
    #[cfg(not(unix))]
    let inode = 0;
    Some(format!("{}-{inode}", created.as_nanos()))
}
