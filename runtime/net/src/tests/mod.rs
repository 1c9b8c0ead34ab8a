//! Only `loopback` opens a socket. The rest hand messages over themselves, in made-up time.

mod loopback;
mod rooms;
mod simulation;

use std::path::Path;

use playbench_core::Project;
use playbench_core::tooling::Transaction;

use crate::Name;

fn name(text: &str) -> Name {
    text.parse().unwrap()
}

/// The sample with these values set, each as an address and RON.
fn sample(values: &[(&str, &str)]) -> Project {
    let project = Project::open(
        &Path::new(env!("CARGO_MANIFEST_DIR")).join("../../content"),
        playbench_schemas::games(),
    )
    .unwrap();
    let mut edit = Transaction::new(&project, "Test");
    values
        .iter()
        .for_each(|(address, ron)| edit.set_ron(&address.parse().unwrap(), ron).unwrap());
    edit.project().clone()
}
