//! The sample project is embedded in the binary, so a change to it must cause a rebuild.

fn main() {
    println!("cargo::rerun-if-changed=content");
}
