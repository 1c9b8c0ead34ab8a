//! Gives each fuzz target its seeds, and the inputs that once made it fail.

#![cfg(feature = "network")]

mod targets;

use std::path::Path;

use targets::{TARGETS, Target};

/// The inputs that once made `target` fail. Their folder exists from the first of them on.
fn finds(target: &Target) -> Vec<Vec<u8>> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fuzz/finds");
    let files = folder.read_dir().into_iter().flatten().map(Result::unwrap);
    files
        .filter(|file| file.file_name().to_string_lossy().starts_with(target.name))
        .map(|file| std::fs::read(file.path()).unwrap())
        .collect()
}

#[test]
fn every_seed_and_every_find_passes() {
    for target in TARGETS {
        let seeds = (target.seeds)();
        assert!(!seeds.is_empty(), "{} has no seed", target.name);
        for input in seeds.iter().chain(&finds(&target)) {
            (target.run)(input);
        }
    }
}
