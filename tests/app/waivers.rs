//! Entries of `allow` that waive nothing.

use std::path::Path;

use playbench_core::{Finding, Project, ProjectPath};
use playbench_sim::Memo;
use playbench_testing::try_changing;

use crate::{games, sample};

fn found(project: &Project) -> Vec<String> {
    let findings = games().check(project, &Memo::default());
    findings.iter().map(Finding::message_with_help).collect()
}

#[test]
fn an_unknown_code_and_an_error_s_code_waive_nothing_and_say_so() {
    let waived = r#"{"shop-to-dear": "a", "unaffordable": "b", "shop-too-dear": "c", "missing-translation": "d"}"#;
    let project = try_changing(&sample(), &[("furniture/desk.allow", waived)]).unwrap();
    assert_eq!(
        found(&project),
        [
            "no finding has the code `shop-to-dear`, so this waives nothing (did you mean `shop-too-dear`?)",
            "`unaffordable` is an error, and only a warning can be waived (remove this entry)"
        ]
    );
}

#[test]
fn a_game_of_one_s_own_may_waive_its_own_codes() {
    let files = [
        (
            "playbench.ron",
            r#"(format: 1, collections: {"towns": (files: "towns.ron", schema: "town.json")})"#,
        ),
        (
            "town.json",
            r#"{"type": "object", "properties": {"id": {"type": "string"}, "allow": {"type": "object", "additionalProperties": {"type": "string"}}}}"#,
        ),
        (
            "towns.ron",
            r#"[(id: "ash", allow: {"cut-off": "an island", "missing-translations": "later"})]"#,
        ),
    ];
    let files = files.map(|(path, text)| (ProjectPath::new(path).unwrap(), text.into()));
    let project = Project::from_files(Path::new(""), Vec::new(), files.into_iter().collect());
    assert_eq!(
        found(&project),
        [
            "no finding has the code `missing-translations`, so this waives nothing (did you mean `missing-translation`?)"
        ]
    );
}
