//! Finds the entries of a record's `allow` that can waive nothing. Only here is every code known.

use playbench_core::tooling::{LOAD_CODES, Record, Step};
use playbench_core::{Code, Finding, Project, suggestion};
use serde_json::Map;

use crate::{Fault, play_codes};

const FIELD: &str = "allow";
/// A code that is wrong in up to this many letters is a slip.
const SLIP: usize = 2;
const UNUSABLE_ALLOW: Code = Code::warning("unusable-allow");
pub(crate) const CODES: &[Code] = &[UNUSABLE_ALLOW];

fn is_warning(code: &Code) -> bool {
    *code == Code::warning(code.name())
}

fn warnings(codes: &[Code]) -> impl Iterator<Item = &'static str> {
    codes.iter().copied().filter(is_warning).map(Code::name)
}

fn fault(record: Record<'_>, name: &str, codes: &[Code]) -> Option<Fault> {
    // A game of someone's own may have codes of its own, so there only a slip in one of ours is a fault.
    let is_foreign = record.collection().game.is_none();
    let codes = if is_foreign { LOAD_CODES } else { codes };
    let is_near = |code: &str| {
        code.len().abs_diff(name.len()) <= SLIP && strsim::osa_distance(code, name) <= SLIP
    };
    let (message, help) = match codes.iter().find(|code| code.name() == name) {
        Some(code) if is_warning(code) => return None,
        Some(_) => (
            format!("`{name}` is an error, and only a warning can be waived"),
            "remove this entry".to_owned(),
        ),
        None if is_foreign && !warnings(codes).any(is_near) => return None,
        None => (
            format!(
                "no finding has the code `{}`, so this waives nothing",
                name.escape_debug()
            ),
            suggestion(name, warnings(codes)),
        ),
    };
    let address = record.address().field(FIELD).field(name);
    Some(Fault::new(UNUSABLE_ALLOW, address, message, help))
}

pub(crate) fn check(project: &Project) -> Vec<Finding> {
    let codes = Vec::from_iter(LOAD_CODES.iter().copied().chain(play_codes()));
    let (steps, mut faults) = ([Step::Name(FIELD.to_owned())], Vec::new());
    let records = project
        .collections()
        .filter(|collection| collection.schema.field(FIELD).is_some())
        .flat_map(|collection| project.records(&collection.name));
    // Few records have one, and only what is written can be mended.
    for record in records.filter(|record| record.source(&steps).is_some()) {
        let waived = record.field(FIELD).unwrap_or_default();
        let names = waived.as_object().into_iter().flat_map(Map::keys);
        faults.extend(names.filter_map(|name| fault(record, name, &codes)));
    }
    Fault::findings(faults, project)
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use playbench_core::ProjectPath;

    use super::*;
    use crate::testing::{sample, try_changing};

    fn found(project: &Project) -> Vec<String> {
        let findings = crate::check(project, &crate::Memo::default());
        findings.iter().map(Finding::in_words).collect()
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
}
