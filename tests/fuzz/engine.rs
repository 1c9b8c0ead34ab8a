//! Hands libFuzzer's inputs to the target that `FUZZ_TARGET` names. `run` builds and starts it.

#![no_main]

mod targets;

use std::env;
use std::path::Path;
use std::sync::LazyLock;

use targets::{TARGETS, Target};

static TARGET: LazyLock<&Target> = LazyLock::new(|| {
    let name = env::var("FUZZ_TARGET").unwrap_or_default();
    let target = TARGETS.iter().find(|target| target.name == name);
    target.unwrap_or_else(|| panic!("the targets are {:?}", TARGETS.map(|target| target.name)))
});

fn write_seeds(corpus: &Path) {
    for (number, seed) in (TARGET.seeds)().iter().enumerate() {
        std::fs::write(corpus.join(format!("seed-{number}")), seed)
            .expect("the corpus is writable");
    }
}

libfuzzer_sys::fuzz_target!(
    init: if let Some(corpus) = env::var_os("FUZZ_CORPUS") { write_seeds(corpus.as_ref()); },
    |bytes: &[u8]| (TARGET.run)(bytes)
);
