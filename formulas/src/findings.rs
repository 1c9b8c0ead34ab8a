//! The findings of formulas: those that cannot be compiled, those that fail for a record, and broken rules.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use playbench_core::project::{Record, Rule, RuleSeverity};
use playbench_core::ron::{Document, Node};
use playbench_core::wording::quoted;
use playbench_core::{Code, Finding, ProjectPath};

use crate::evaluation::{Evaluation, MAX_CHAIN};
use crate::interpreter::steps_per_record;
use crate::program::{Formula, FormulaPlace};
use crate::value::Failure;

/// The error `invalid-formula`.
pub const INVALID_FORMULA: Code = Code::error("invalid-formula");
const FAILED_FORMULA: Code = Code::error("failed-formula");
/// The kinds of finding that formulas give, beside the codes of a project's own rules.
pub const CODES: &[Code] = &[INVALID_FORMULA, FAILED_FORMULA];

/// The kind of a rule's findings.
pub fn rule_code(rule: &Rule) -> Code {
    // A code's name lasts as long as the program, so each that is met is kept once.
    static NAMES: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
    let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
    let known = names.get(rule.code.as_str()).copied();
    let name = known.unwrap_or_else(|| rule.code.clone().leak());
    names.insert(name);
    match rule.severity {
        RuleSeverity::Error => Code::error(name),
        RuleSeverity::Warning => Code::warning(name),
    }
}

/// The string that the manifest has at a place.
fn node_at<'a>(manifest: Node<'a>, place: &FormulaPlace) -> Option<Node<'a>> {
    let rule = |position: &usize| manifest.get("rules")?.children().nth(*position);
    match place {
        FormulaPlace::Computed { collection, name } => {
            manifest.get("computed")?.get(collection)?.get(name)
        }
        FormulaPlace::Check(position) => rule(position)?.get("check"),
        FormulaPlace::Message(position) => rule(position)?.get("message"),
    }
}

impl Evaluation {
    /// Every finding, in no order.
    pub fn findings(&self) -> Vec<Finding> {
        let mut findings = Vec::from_iter(
            self.program
                .formulas()
                .filter_map(|formula| self.invalid_formula(formula)),
        );
        let collections = self.project.collections().zip(&self.program.collections);
        for ((collection, program), outcomes) in collections.zip(&self.outcomes) {
            let rules = Vec::from_iter(
                program
                    .rules
                    .iter()
                    .map(|rule| (rule, rule_code(&self.program.declared.rules[rule.position]))),
            );
            // A formula that takes too long does so for most records, and that is said once.
            let mut too_long = Vec::new();
            for (record, outcome) in self.project.records(&collection.name).zip(outcomes) {
                let Some(outcome) = outcome else { continue };
                let computed = program.computed.values().zip(&outcome.computed);
                let mut failures = Vec::from_iter(
                    computed
                        .filter_map(|(formula, result)| Some((formula, result.as_ref().err()?))),
                );
                for (position, result) in &outcome.rules {
                    let (rule, code) = rules[*position];
                    match result {
                        Ok(message) => findings.extend(self.project.play_finding(
                            code,
                            &record.address(),
                            message,
                        )),
                        Err(failure) => failures.push((&rule.check, failure)),
                    }
                }
                for (formula, failure) in failures {
                    if *failure == Failure::TooManySteps && !record.is_draft() {
                        if too_long.contains(&&formula.place) {
                            continue;
                        }
                        too_long.push(&formula.place);
                    }
                    findings.extend(self.failed_formula(record, formula, failure));
                }
            }
        }
        findings
    }

    /// What a formula is, for a message.
    fn title(&self, place: &FormulaPlace) -> String {
        let code = |position: &usize| quoted(&self.program.declared.rules[*position].code);
        match place {
            FormulaPlace::Computed { name, .. } => format!("the computed field {}", quoted(name)),
            FormulaPlace::Check(position) => format!("the rule {}", code(position)),
            FormulaPlace::Message(position) => {
                format!("the message of the rule {}", code(position))
            }
        }
    }

    /// The finding on a formula that cannot be compiled, at the fault in the manifest.
    pub(crate) fn invalid_formula(&self, formula: &Formula) -> Option<Finding> {
        let (error, path) = (formula.error()?, ProjectPath::manifest());
        let manifest = Document::parse(self.project.text(&path).unwrap_or_default());
        let offset = node_at(manifest.root(), &formula.place).map_or(0, |string| {
            // Past an escape, the offset in the formula is not the one in the file.
            let before = formula.text.get(..error.offset).unwrap_or_default();
            let opener = string.source().find('"').map_or(0, |quote| quote + 1);
            let is_plain = string.source()[opener..].starts_with(before);
            string.span().start() + if is_plain { opener + before.len() } else { 0 }
        });
        let message = format!("in {}: {}", self.title(&formula.place), error.message);
        let finding = self
            .project
            .finding_in_file(INVALID_FORMULA, &path, offset, message);
        Some(match &error.help {
            Some(help) => finding.with_help(help),
            None => finding,
        })
    }

    /// The finding on a formula that has no value for a record, unless another finding has the cause.
    pub(crate) fn failed_formula(
        &self,
        record: Record<'_>,
        formula: &Formula,
        failure: &Failure,
    ) -> Option<Finding> {
        let reason = match (failure, &formula.place) {
            (Failure::Pending, FormulaPlace::Computed { .. }) => format!(
                "the records that it reads lead round in a cycle, or through more than {MAX_CHAIN} others"
            ),
            (Failure::BrokenInput | Failure::Pending, _) => return None,
            (Failure::TooManySteps, _) => format!(
                "it takes more than {} steps, which is the limit for each record of `{}`",
                steps_per_record(self.project.records(&record.collection().name).count()),
                record.collection().name
            ),
            (Failure::Error(reason), _) => reason.to_string(),
        };
        let address = match &formula.place {
            FormulaPlace::Computed { name, .. } => record.address().field(name),
            _ => record.address(),
        };
        let message = format!(
            "{} has no value for {}: {reason}",
            self.title(&formula.place),
            record.id()
        );
        let finding = self
            .project
            .play_finding(FAILED_FORMULA, &address, message)?;
        Some(finding.with_help(format!("its formula is `{}`", formula.text.trim())))
    }
}
