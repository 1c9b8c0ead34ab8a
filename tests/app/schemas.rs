//! The JSON Schemas in `schemas/json/` are those that the Rust types give, and the types read what they allow.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

#[test]
fn the_committed_schemas_are_not_stale() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("schemas/json");
    let collections = crate::games()
        .definitions()
        .into_iter()
        .flat_map(|game| game.collections);
    let generated: BTreeMap<_, _> = collections
        .map(|collection| {
            (
                folder.join(format!("{}.schema.json", collection.name)),
                (collection.schema)(),
            )
        })
        .collect();
    if std::env::var_os("UPDATE_SCHEMAS").is_some() {
        fs::remove_dir_all(&folder)
            .and_then(|()| fs::create_dir(&folder))
            .unwrap();
        for (path, schema) in generated.iter() {
            fs::write(path, schema).unwrap();
        }
    }
    let paths = fs::read_dir(&folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let committed: BTreeMap<_, _> = paths
        .map(|path| (path.clone(), fs::read_to_string(path).unwrap()))
        .collect();
    assert!(
        committed == generated,
        "schemas/json is stale: run `UPDATE_SCHEMAS=1 cargo test --workspace stale`"
    );
}

#[test]
fn every_type_reads_all_that_its_schema_allows() {
    for game in crate::games().definitions() {
        for collection in game.collections {
            (collection.round_trip)().unwrap_or_else(|error| panic!("{error}"));
        }
    }
}
