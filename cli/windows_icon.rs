//! Gives the Windows program its icon. It is part of the build script.
//!
//! The linker takes a compiled resource file, whose format is short enough to write here, so no resource compiler is needed.

use std::path::PathBuf;
use std::{env, fs, io};

/// It is 256 pixels square.
const PNG: &[u8] = include_bytes!("../runtime/ui/icon.png");
const RT_ICON: u16 = 3;
const RT_GROUP_ICON: u16 = 14;
const HEADER_BYTES: u32 = 32;

/// A `RESOURCEHEADER` with a numbered type and name, and its data.
fn resource(kind: u16, id: u16, data: &[u8]) -> Vec<u8> {
    let mut bytes = [data.len() as u32, HEADER_BYTES]
        .map(u32::to_le_bytes)
        .concat();
    bytes.extend([0xffff, kind, 0xffff, id].map(u16::to_le_bytes).concat());
    bytes.resize(HEADER_BYTES as usize, 0);
    bytes.extend(data);
    bytes.resize(bytes.len().next_multiple_of(4), 0);
    bytes
}

pub(crate) fn link() -> io::Result<()> {
    let id = 1;
    // A `GRPICONDIR` of one icon, and its entry: a size of 0 × 0 stands for 256, and it has one plane of 32 bits.
    let mut group = [0, 1, 1, 0, 0, 1, 32].map(u16::to_le_bytes).concat();
    group.extend((PNG.len() as u32).to_le_bytes());
    group.extend(u16::to_le_bytes(id));
    // The file starts with an empty resource.
    let resources = [
        resource(0, 0, &[]),
        resource(RT_ICON, id, PNG),
        resource(RT_GROUP_ICON, id, &group),
    ];
    let file = PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default()).join("icon.res");
    fs::write(&file, resources.concat())?;
    println!("cargo::rustc-link-arg-bins={}", file.display());
    Ok(())
}
