//! Reads the public levels and their answer keys from the folder named in `PLAYBENCH_CORPUS`.

use std::path::PathBuf;

use playbench_sokoban::formats;
use playbench_sokoban::formats::Entry;

fn text(name: &str) -> String {
    let folder = std::env::var_os("PLAYBENCH_CORPUS")
        .expect("PLAYBENCH_CORPUS should name the folder of public levels");
    let path = PathBuf::from(folder).join(name);
    std::fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

pub(crate) fn levels(name: &str) -> Vec<Entry> {
    let levels = formats::read(&text(name)).unwrap();
    levels.into_iter().map(Result::unwrap).collect()
}

/// The fewest pushes of each level, where they are known.
pub(crate) fn fewest_pushes(name: &str) -> Vec<Option<u32>> {
    let pushes = |row: &str| row.split_once(',')?.1.parse().ok();
    text(name).lines().skip(1).map(pushes).collect()
}
