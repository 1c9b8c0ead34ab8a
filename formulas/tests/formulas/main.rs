//! Tests of formulas on a small role-playing game.

mod completion;
mod findings;
mod language;
mod rpg;
mod updating;

use playbench_core::Project;
use playbench_formulas::Evaluation;

/// Each finding on a line, in the order of the files.
fn report(evaluation: &Evaluation) -> String {
    let mut findings = evaluation.findings();
    findings.sort_by_key(|own| (own.file.clone(), own.line, own.column, own.message.clone()));
    let line = |own: &playbench_core::Finding| format!("{}[{}] {own}\n", own.severity, own.code);
    findings.iter().map(line).collect()
}

/// The evaluation of `project` with one more computed field, called `x`.
fn with_field(project: &Project, collection: &str, formula: &str) -> Evaluation {
    let mut formulas = project.formulas().clone();
    let fields = formulas.computed.entry(collection.to_owned()).or_default();
    fields.insert("x".to_owned(), formula.to_owned());
    Evaluation::with_formulas(project, formulas)
}
