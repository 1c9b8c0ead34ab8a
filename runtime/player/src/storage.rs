//! Keeps saves on a disk. In a browser, `browser_storage` stands in for it.

use std::io;
use std::path::Path;

use playbench_core::files::read_file;
pub(crate) use playbench_core::save::write_atomically as write;
pub(crate) use std::fs::rename;

pub(crate) fn exists(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

pub(crate) fn read(path: &Path) -> io::Result<Option<Vec<u8>>> {
    match read_file(path) {
        Ok(bytes) => Ok(Some(bytes)),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error),
    }
}
