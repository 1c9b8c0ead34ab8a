//! Keeps saves in a browser's local storage, where a path is a key.

use std::io;
use std::path::Path;

use web_sys::Storage;

fn refused<T>(_: T) -> io::Error {
    io::Error::other("the browser's storage is full or blocked")
}

fn storage() -> io::Result<Storage> {
    let storage = web_sys::window().and_then(|window| window.local_storage().ok()?);
    storage.ok_or_else(|| refused(()))
}

pub(crate) fn exists(path: &Path) -> bool {
    read(path).is_ok_and(|bytes| bytes.is_some())
}

pub(crate) fn read(path: &Path) -> io::Result<Option<Vec<u8>>> {
    let text = storage()?.get_item(&path.to_string_lossy());
    Ok(text.map_err(refused)?.map(String::into_bytes))
}

pub(crate) fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    storage()?
        .set_item(&path.to_string_lossy(), &String::from_utf8_lossy(bytes))
        .map_err(refused)
}

pub(crate) fn rename(from: &Path, to: &Path) -> io::Result<()> {
    write(to, &read(from)?.ok_or(io::ErrorKind::NotFound)?)?;
    storage()?
        .remove_item(&from.to_string_lossy())
        .map_err(refused)
}
