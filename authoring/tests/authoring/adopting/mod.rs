//! Tests of making a project of a game's own files.

mod any_value;
mod collections;
mod corpus;
mod references;
mod types;

use std::fs;
use std::path::Path;

use playbench_authoring::Transaction;
use playbench_authoring::adopt::{self, AdoptError, Adoption};
use playbench_core::Project;
use serde_json::Value as Json;
use tempfile::TempDir;

fn folder_of(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (path, text) in files {
        let path = folder.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

/// A folder that was made a project, in which `check` finds nothing.
struct Adopted {
    folder: TempDir,
    adoption: Adoption,
    project: Project,
}

impl Adopted {
    fn of(files: &[(&str, &str)]) -> Self {
        Self::in_folder(folder_of(files))
    }

    fn in_folder(folder: TempDir) -> Self {
        let adoption = adopt::plan(folder.path()).unwrap();
        adoption.clone().write().unwrap();
        let project = Project::open(folder.path(), Vec::new()).unwrap();
        assert_eq!(project.findings(), []);
        Self {
            folder,
            adoption,
            project,
        }
    }

    fn collections(&self) -> Vec<String> {
        let all = self.adoption.collections.iter();
        all.map(|own| format!("{} {} {:?} {}", own.name, own.files, own.ids, own.records))
            .collect()
    }

    fn schema(&self, collection: &str) -> Json {
        let path = format!("schemas/{collection}.schema.json");
        serde_json::from_slice(&fs::read(self.folder.path().join(path)).unwrap()).unwrap()
    }

    /// The text of the record's file after the edit, unless that is refused or makes an error.
    fn set(&self, address: &str, ron: &str) -> Option<String> {
        let (address, mut edit) = (
            address.parse().unwrap(),
            Transaction::new(&self.project, ""),
        );
        edit.set_ron(&address, ron).ok()?;
        let file = self.project.find(&address).unwrap().file();
        let text = edit.project().text(file).unwrap().to_string();
        edit.new_errors().is_empty().then_some(text)
    }
}

fn names_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    let name = |entry: fs::DirEntry| entry.file_name().into_string().unwrap();
    let mut names = Vec::from_iter(entries.flatten().map(name));
    names.sort();
    names
}

#[test]
fn a_plan_writes_nothing_and_a_project_is_refused() {
    let folder = folder_of(&[("a.ron", "(hp: 1)")]);
    let [first, second] = [0, 1].map(|_| adopt::plan(folder.path()).unwrap());
    assert_eq!(names_in(folder.path()), ["a.ron"]);
    first.write().unwrap();
    assert_eq!(
        names_in(folder.path()),
        ["a.ron", "playbench.ron", "schemas"]
    );
    assert!(matches!(second.write(), Err(AdoptError::AlreadyProject(_))));
    let again = adopt::plan(folder.path());
    assert!(matches!(again, Err(AdoptError::AlreadyProject(_))));
    let file = adopt::plan(&folder.path().join("a.ron"));
    assert!(matches!(file, Err(AdoptError::Unreadable { .. })));
}

#[test]
fn no_file_is_replaced() {
    let adopted = Adopted::of(&[("a.ron", "(hp: 1)"), ("schemas/a.schema.json", "7")]);
    assert_eq!(adopted.schema("a"), 7);
    assert_eq!(adopted.schema("a-2")["required"][0], "hp");
    let adopted = Adopted::of(&[("a.ron", "(hp: 1)"), ("schemas", "a file")]);
    assert_eq!(
        names_in(&adopted.folder.path().join("schemas-2")),
        ["a.schema.json"]
    );
}

#[test]
fn a_name_that_is_taken_meanwhile_stops_all_of_it() {
    let folder = folder_of(&[("a.ron", "(hp: 1)"), ("b.ron", "[1]")]);
    let (adoption, schemas) = (adopt::plan(folder.path()), folder.path().join("schemas"));
    fs::create_dir(&schemas).unwrap();
    fs::write(schemas.join("b.schema.json"), "mine").unwrap();
    assert!(matches!(
        adoption.unwrap().write(),
        Err(AdoptError::Save(_))
    ));
    assert_eq!(names_in(folder.path()), ["a.ron", "b.ron", "schemas"]);
    assert_eq!(names_in(&schemas), ["b.schema.json"]);
    assert_eq!(fs::read(schemas.join("b.schema.json")).unwrap(), b"mine");
}
