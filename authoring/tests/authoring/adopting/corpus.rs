//! The files of public games, in the folder `ron` beside `PLAYBENCH_CORPUS`.

use std::fs;
use std::path::Path;

use playbench_authoring::{EditError, Transaction};
use playbench_core::project::{Collection, IdSource};
use playbench_core::ron::{Token, tokens};
use playbench_core::schema::Role;
use playbench_core::{Address, Project};

use super::{Adopted, names_in};

#[test]
#[ignore = "needs PLAYBENCH_CORPUS"]
fn public_games_are_adopted_as_they_are_and_can_be_edited() {
    let games = Path::new(&std::env::var_os("PLAYBENCH_CORPUS").unwrap()).join("../ron");
    for game in names_in(&games).iter().map(|name| games.join(name)) {
        if !game.is_dir() {
            continue;
        }
        let (copy, names) = (tempfile::tempdir().unwrap(), names_in(&game));
        let read = |folder: &Path, name| fs::read(folder.join(name)).unwrap();
        for name in &names {
            fs::write(copy.path().join(name), read(&game, name)).unwrap();
        }
        let Adopted {
            folder,
            adoption,
            project,
        } = Adopted::in_folder(copy);
        assert!(adoption.left_out.is_empty());
        for name in &names {
            assert!(read(folder.path(), name) == read(&game, name), "{name}");
        }
        for collection in project.collections() {
            raise_each_number(&project, collection);
            add_and_rename(&project, collection);
        }
    }
}

/// The project after an edit that makes no error.
fn edited(
    project: &Project,
    address: &Address,
    edit: impl FnOnce(&mut Transaction) -> Result<(), EditError>,
) -> Project {
    let mut transaction = Transaction::new(project, "");
    edit(&mut transaction).unwrap_or_else(|error| panic!("{address}: {error}"));
    let errors = transaction.new_errors();
    assert!(errors.is_empty(), "{address}: {errors:?}");
    transaction.project().clone()
}

fn raise_each_number(project: &Project, collection: &Collection) {
    for record in project.records(&collection.name) {
        let (schema, mut numbers) = (&collection.schema, Vec::new());
        schema.walk(schema.root(), &record.json(), &mut |part| {
            if let Some(number) = part.value.as_f64().filter(|_| !part.is_key) {
                numbers.push((record.address().then(part.steps.to_vec()), number));
            }
        });
        let source = record.node().unwrap().source();
        let written = tokens(source).filter(|(token, _)| *token == Token::Number);
        assert_eq!(numbers.len(), written.count(), "{}", record.address());
        for (address, number) in numbers {
            let larger = (number.abs().ceil() * 10.0 + 1000.0).to_string();
            let after = edited(project, &address, |edit| edit.set_ron(&address, &larger));
            let [old, new] = [project, &after].map(|own| own.text(record.file()).unwrap());
            let changed = old.lines().zip(new.lines()).filter(|(old, new)| old != new);
            assert_eq!(changed.count(), 1, "{address}");
            assert_eq!(old.lines().count(), new.lines().count(), "{address}");
        }
    }
}

fn add_and_rename(project: &Project, collection: &Collection) {
    let (name, schema) = (&collection.name, &collection.schema);
    let is_lone =
        collection.ids == IdSource::FileName && !collection.main_files().as_str().contains('*');
    if is_lone {
        return;
    }
    let (mut project, new) = (project.clone(), Address::new(name, "Novel"));
    if let Role::Reference(owner) = schema[schema.key].role() {
        let owner = Address::new(owner, new.id());
        project = edited(&project, &owner, |edit| edit.create(&owner));
    }
    edited(&project, &new, |edit| edit.create(&new));
    for old in project.records(name).map(|record| record.address()) {
        edited(&project, &old, |edit| edit.duplicate(&old, new.id()));
        edited(&project, &old, |edit| edit.rename(&old, new.id()));
    }
}
