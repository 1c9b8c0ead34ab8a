//! The ranges that content states for its figures: which apply, whether they can be met, and whether they are.

use std::collections::HashMap;

use heck::{ToSnakeCase, ToUpperCamelCase};
use playbench_core::project::Record;
use playbench_core::{Address, Code, Finding, Project};
use playbench_schemas::BalanceTarget;
use serde::{Deserialize, Serialize};

use super::series::Series;
use super::{Interval, Metric, PlaytestRules, Unit};
use crate::PlayFinding;

const FIELD: &str = "targets";
const UNUSABLE_TARGET: Code = Code::error("unusable-target");
pub(crate) const CODES: &[Code] = &[UNUSABLE_TARGET];

/// A range for one metric of one subject.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Target {
    /// The record that is measured.
    pub subject: Address,
    /// The name of the metric, in snake case.
    pub metric: String,
    /// The lower bound, inclusive.
    pub at_least: Option<f64>,
    /// The upper bound, inclusive.
    pub at_most: Option<f64>,
    /// Where the content states it.
    pub address: Address,
}

/// How a figure's confidence interval lies to its target's range.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// The whole interval lies in the range.
    Met,
    /// It lies partly in it, or there is no figure. More runs may tell.
    Undecided,
    /// It lies wholly outside.
    Missed,
}

impl Verdict {
    /// Its name in a report.
    pub fn word(self) -> &'static str {
        match self {
            Self::Met => "met",
            Self::Undecided => "undecided",
            Self::Missed => "missed",
        }
    }
}

/// A target, and how its figure has fared.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct TargetResult {
    /// The range that was asked for.
    #[serde(flatten)]
    pub target: Target,
    /// Whether the figure lies in it.
    pub verdict: Verdict,
    /// Whether it fails the playtest: it is missed, or is undecided with an estimate outside its range or with none.
    pub fails: bool,
}

impl Target {
    /// Its range, which may have no end on either side.
    pub fn ends(&self) -> [f64; 2] {
        [
            self.at_least.unwrap_or(f64::NEG_INFINITY),
            self.at_most.unwrap_or(f64::INFINITY),
        ]
    }

    /// Until `is_final`, runs are still to come, and only a miss fails.
    pub(super) fn judge(&self, found: Option<Interval>, is_final: bool) -> TargetResult {
        let [min, max] = self.ends();
        let verdict = match found {
            Some(found) if found.high < min || found.low > max || min > max => Verdict::Missed,
            Some(found) if found.low >= min && found.high <= max => Verdict::Met,
            _ => Verdict::Undecided,
        };
        let is_in_range = found.is_some_and(|found| (min..=max).contains(&found.value));
        TargetResult {
            target: self.clone(),
            verdict,
            fails: verdict == Verdict::Missed || is_final && !is_in_range,
        }
    }

    /// Its range in words.
    pub fn show(&self, unit: Unit) -> String {
        match (self.at_least, self.at_most) {
            (Some(low), Some(high)) => unit.show_interval(Interval {
                value: low,
                low,
                high,
            }),
            (Some(min), None) => format!("at least {}", unit.show(min)),
            (None, Some(max)) => format!("at most {}", unit.show(max)),
            (None, None) => "anything".to_owned(),
        }
    }
}

/// The targets that a record states, with their metrics named as in JSON.
fn stated_in(record: Record<'_>) -> Vec<Target> {
    let stated: Vec<BalanceTarget<String>> =
        serde_json::from_value(record.json()[FIELD].take()).unwrap_or_default();
    let target = |(index, stated): (usize, BalanceTarget<String>)| Target {
        subject: record.address(),
        metric: stated.metric.to_snake_case(),
        at_least: stated.at_least,
        at_most: stated.at_most,
        address: record.address().field(FIELD).item(index),
    };
    stated.into_iter().enumerate().map(target).collect()
}

/// The target of each series: its subject's own, or else that of the settings. A draft has none.
pub(super) fn on(project: &Project, rules: &PlaytestRules, all: &[Series]) -> Vec<Target> {
    let general = project
        .records(rules.settings)
        .next()
        .map(stated_in)
        .unwrap_or_default();
    let mut own = HashMap::new();
    let of_series = |series: &Series| {
        let record = project
            .record(&series.subject)
            .filter(|record| !record.is_draft())?;
        let own: &Vec<Target> = own
            .entry(series.subject.clone())
            .or_insert_with(|| stated_in(record));
        let target = own
            .iter()
            .chain(&general)
            .find(|target| target.metric == series.metric)?;
        Some(Target {
            subject: series.subject.clone(),
            ..target.clone()
        })
    };
    all.iter().filter_map(of_series).collect()
}

/// Why a target could never fail, or never be met.
fn check_target(target: &Target, earlier: &[Target], rules: &PlaytestRules) -> Option<PlayFinding> {
    let collection = target.subject.collection();
    let possible = || {
        rules
            .metrics
            .iter()
            .filter(|metric| [metric.collection, rules.settings].contains(&collection))
    };
    let finding = |message: String, help: String| {
        Some(PlayFinding::new(
            UNUSABLE_TARGET,
            target.address.clone(),
            message,
            help,
        ))
    };
    let name = target.metric.to_upper_camel_case();
    let Some(Metric { unit, .. }) = possible().find(|metric| metric.name == target.metric) else {
        // A name that no record of the game has is a load error already.
        rules
            .metrics
            .iter()
            .find(|metric| metric.name == target.metric)?;
        let names = Vec::from_iter(
            possible().map(|metric| format!("`{}`", metric.name.to_upper_camel_case())),
        );
        return finding(
            format!("`{name}` is not measured of `{collection}`"),
            format!("here it can be {}", names.join(", ")),
        );
    };
    let [min, max] = target.ends();
    let [lowest, highest] = unit.bounds();
    let outside = [target.at_least, target.at_most]
        .into_iter()
        .flatten()
        .find(|end| !(lowest..=highest).contains(end));
    match outside {
        Some(end) if highest.is_finite() => finding(
            format!("`{name}` is never {end}"),
            format!("it goes from {lowest} to {highest}, so 90% is 0.9"),
        ),
        Some(end) => finding(
            format!("`{name}` is never {end}"),
            format!("it is {lowest} or more"),
        ),
        None if min > max => finding(
            format!("nothing is at least {min} and at most {max}"),
            "swap the two".to_owned(),
        ),
        None if target.at_least.or(target.at_most).is_none() => finding(
            "this target has no range".to_owned(),
            "give it `at_least`, `at_most` or both".to_owned(),
        ),
        None if earlier.iter().any(|other| other.metric == target.metric) => finding(
            format!("there is a target for `{name}` already, and only the first counts"),
            "give that one both `at_least` and `at_most`".to_owned(),
        ),
        None => None,
    }
}

pub(crate) fn check(project: &Project, rules: &PlaytestRules) -> Vec<Finding> {
    let collections = std::collections::BTreeSet::from_iter(
        rules
            .metrics
            .iter()
            .map(|metric| metric.collection)
            .chain([rules.settings]),
    );
    let records = collections
        .into_iter()
        .flat_map(|collection| project.records(collection));
    let findings = records.map(stated_in).flat_map(|targets| {
        Vec::from_iter(
            (0..targets.len())
                .filter_map(|index| check_target(&targets[index], &targets[..index], rules)),
        )
    });
    PlayFinding::findings(findings.collect(), project)
}
