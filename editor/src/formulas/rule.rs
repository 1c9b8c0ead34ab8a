//! The dialog that makes or changes a rule, with the records that break it under it.

use egui::{Label, Ui};
use heck::ToKebabCase;
use playbench_core::project::{Rule, RuleSeverity};
use playbench_core::{Project, counted};
use playbench_formulas::{Evaluation, FormulaPlace, Program};
use playbench_ui::theme::colors;

use super::field::FormulaField;
use crate::cache::{BackgroundCache, ProjectVersion};
use crate::context::{Dialog, EditorContext};
use crate::dialogs::{MAX_LISTED, WIDE, choice, field, list, row, validation_note};
use crate::widgets::prose;

/// A code that is made from a message has so many of its words.
const CODE_WORDS: usize = 6;

/// How many records break a rule and the first findings, or else what is wrong with it.
type Outcome = Result<(usize, Vec<String>), String>;

pub(crate) struct RuleDialog {
    /// The rule as it was, unless it is new.
    old: Option<Rule>,
    rule: Rule,
    check: FormulaField,
    outcome: BackgroundCache<(ProjectVersion, Rule), Outcome>,
}

impl RuleDialog {
    /// `position` is that of the rule to change.
    pub(crate) fn new(project: &Project, collection: &str, position: Option<usize>) -> Self {
        let old = position
            .and_then(|position| project.formulas().rules.get(position))
            .cloned();
        let rule = old.clone().unwrap_or_else(|| Rule {
            collection: collection.to_owned(),
            ..Rule::default()
        });
        Self {
            check: FormulaField::new(rule.check.clone()),
            outcome: BackgroundCache::default(),
            old,
            rule,
        }
    }
}

/// The first words of a rule's message, without its formulas, or else the names in its check.
fn suggested_code(rule: &Rule) -> String {
    let text = Vec::from_iter(rule.message.split(['{', '}']).step_by(2)).join(" ");
    let code = [text, rule.check.clone(), "rule".to_owned()].map(|words| words.to_kebab_case());
    let code = code
        .iter()
        .find(|code| !code.is_empty())
        .map_or("", String::as_str);
    Vec::from_iter(code.split('-').take(CODE_WORDS)).join("-")
}

fn outcome(project: &Project, rule: Rule) -> Outcome {
    let mut formulas = project.formulas().clone();
    formulas.rules = vec![rule];
    let program = Program::compile(project, formulas.clone());
    for (place, prefix) in [
        (FormulaPlace::Check(0), ""),
        (FormulaPlace::Message(0), "In the message: "),
    ] {
        if let Some(error) = program.formula(&place).and_then(|formula| formula.error()) {
            return Err(format!("{prefix}{error}"));
        }
    }
    "preview".clone_into(&mut formulas.rules[0].code);
    let mut findings = Evaluation::with_formulas(project, formulas).findings();
    // Those of computed fields are at their fields.
    findings.retain(|finding| {
        finding
            .address
            .as_ref()
            .is_some_and(|address| address.steps().is_empty())
    });
    let first = findings.iter().take(MAX_LISTED).map(|finding| {
        let id = finding.address.as_ref().map_or("", |address| address.id());
        let words = finding.message.replace("the rule `preview`", "the rule");
        if words.contains(id) {
            words
        } else {
            format!("{id}: {words}")
        }
    });
    Ok((findings.len(), first.collect()))
}

impl Dialog for RuleDialog {
    fn show(&mut self, ui: &mut Ui, context: &mut EditorContext) -> Option<()> {
        let (project, rule) = (context.project(), &mut self.rule);
        ui.heading(format!("A rule for {}", rule.collection));
        self.check.show(
            ui,
            &project,
            &rule.collection,
            ["Must hold", "such as sell <= buy"],
        );
        self.check.text.trim().clone_into(&mut rule.check);
        field(
            ui,
            "Or else say",
            &mut rule.message,
            "such as {id} sells for more than it costs",
        );
        let suggested = suggested_code(rule);
        field(ui, "Code", &mut rule.code, &suggested)
            .on_hover_text("What reports and waivers know the rule by");
        row(ui, "It is", |ui| {
            ui.radio_value(&mut rule.severity, RuleSeverity::Error, "An error");
            ui.radio_value(&mut rule.severity, RuleSeverity::Warning, "A warning");
        });
        let rule = Rule {
            code: Some(rule.code.trim().to_owned())
                .filter(|code| !code.is_empty())
                .unwrap_or(suggested),
            message: rule.message.trim().to_owned(),
            ..rule.clone()
        };
        self.outcome.update(
            ui.ctx(),
            &project,
            ((&project).into(), rule.clone()),
            |project, (_, rule)| outcome(project, rule),
        );
        let all = counted(project.records(&rule.collection).count(), "record");
        match self.outcome.latest() {
            _ if rule.check.is_empty() => validation_note(
                ui,
                Ok("Each record for which it does not hold is a problem."),
            ),
            None => validation_note(ui, Ok("Checking…")),
            Some(Err(error)) => validation_note(ui, Err(error)),
            Some(Ok((0, _))) => {
                _ = ui.colored_label(colors(ui).good, format!("It holds for all {all}."));
            }
            Some(Ok((count, lines))) => {
                ui.colored_label(
                    colors(ui).warning,
                    format!("It does not hold for {count} of {all}:"),
                );
                list(ui, |ui| {
                    for line in lines {
                        ui.add(Label::new(prose(line, 14.0, colors(ui).text)).truncate());
                    }
                });
            }
        }
        let verb = if self.old.is_some() { "Change" } else { "Add" };
        if choice(
            ui,
            matches!(self.outcome.current(), Some(Ok(_))),
            &[verb, "Cancel"],
        )? == 0
        {
            let (name, mut formulas) = (
                format!("{verb} the rule {}", rule.code),
                project.formulas().clone(),
            );
            match formulas
                .rules
                .iter_mut()
                .find(|own| Some(&**own) == self.old.as_ref())
            {
                Some(own) => *own = rule,
                None => formulas.rules.push(rule),
            }
            context.edit(&name, None, |edit| edit.set_formulas(formulas));
        }
        Some(())
    }

    fn width(&self) -> f32 {
        WIDE
    }
}
