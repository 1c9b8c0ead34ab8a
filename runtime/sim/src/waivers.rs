//! Finds the entries of a record's `allow` that can waive nothing.

use playbench_core::codes::LOAD_CODES;
use playbench_core::project::Record;
use playbench_core::{Code, Finding, Project, Step, suggestion};
use playbench_formulas::rule_code;
use serde_json::Map;

use crate::PlayFinding;

const FIELD: &str = "allow";
/// A code that is wrong in up to this many letters is a typo.
const MAX_TYPO_DISTANCE: usize = 2;
const UNUSABLE_ALLOW: Code = Code::warning("unusable-allow");
pub(crate) const CODES: &[Code] = &[UNUSABLE_ALLOW];

fn is_warning(code: &Code) -> bool {
    *code == Code::warning(code.name())
}

fn warnings(codes: &[Code]) -> impl Iterator<Item = &'static str> {
    codes.iter().copied().filter(is_warning).map(Code::name)
}

fn check_waiver(
    project: &Project,
    record: Record<'_>,
    name: &str,
    codes: &[Code],
) -> Option<PlayFinding> {
    // A game of someone's own may have codes of its own, so there only a typo in one of ours is reported.
    let is_foreign = record.collection().game.is_none();
    let rules = project.formulas().rules.iter();
    let own_rules = rules.filter(|rule| rule.collection == record.collection().name);
    let built_in = if is_foreign { LOAD_CODES } else { codes };
    let codes = &Vec::from_iter(own_rules.map(rule_code).chain(built_in.iter().copied()));
    let is_near = |code: &str| {
        code.len().abs_diff(name.len()) <= MAX_TYPO_DISTANCE
            && strsim::osa_distance(code, name) <= MAX_TYPO_DISTANCE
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
    Some(PlayFinding::new(UNUSABLE_ALLOW, address, message, help))
}

pub(crate) fn check(project: &Project, codes: &[Code]) -> Vec<Finding> {
    let steps = [Step::Name(FIELD.to_owned())];
    let mut findings = Vec::new();
    let records = project
        .collections()
        .filter(|collection| collection.schema.field(FIELD).is_some())
        .flat_map(|collection| project.records(&collection.name));
    // Few records have one, and only what is written can be fixed.
    for record in records.filter(|record| record.source(&steps).is_some()) {
        let waived = record.field(FIELD).unwrap_or_default();
        let names = waived.as_object().into_iter().flat_map(Map::keys);
        findings.extend(names.filter_map(|name| check_waiver(project, record, name, codes)));
    }
    PlayFinding::findings(findings, project)
}
