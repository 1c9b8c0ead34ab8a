//! Reads the targets in records and in the manifest: which apply, and whether they can be met.

use std::collections::{BTreeSet, HashMap};

use heck::{ToSnakeCase, ToUpperCamelCase};
use playbench_core::project::{ExternalGame, ManifestTarget, Record};
use playbench_core::wording::quoted;
use playbench_core::{Address, Code, Finding, Project, ProjectPath};
use playbench_schemas::BalanceTarget;
use serde_json::Value as Json;

use super::series::Series;
use super::{Metric, PlaytestRules, Target};
use crate::PlayFinding;

const FIELD: &str = "targets";
const UNUSABLE_TARGET: Code = Code::error("unusable-target");
pub(crate) const CODES: &[Code] = &[UNUSABLE_TARGET];

#[derive(Clone)]
enum Place {
    Record(Address),
    /// At this byte.
    Manifest(usize),
}

/// A target as it is written, or why it cannot be read.
#[derive(Clone)]
struct Stated(Place, Result<BalanceTarget<String>, String>);

/// What is wrong with a target, and how to fix it.
type Fault = (String, String);

/// The targets of one game in one version of the content.
pub(super) struct TargetScope<'a> {
    pub(super) project: &'a Project,
    pub(super) game: &'a str,
    /// None are known of an external game that has not been started.
    pub(super) metrics: &'a [Metric],
    /// A built-in game has its general targets in this collection, and an external one in the manifest.
    pub(super) settings: Option<&'a str>,
}

/// A built-in game's targets name `win_rate` as `WinRate`.
fn is_same_metric(stated: &str, name: &str) -> bool {
    stated == name || stated.to_snake_case() == name
}

impl TargetScope<'_> {
    fn stated_in(&self, record: Record<'_>) -> Vec<Stated> {
        let is_built_in = self.settings.is_some();
        if record.collection().game.is_some() != is_built_in {
            return Vec::new();
        }
        let Some(Json::Array(items)) = record.json().get_mut(FIELD).map(Json::take) else {
            return Vec::new();
        };
        let mut stated = Vec::new();
        for (index, mut item) in items.into_iter().enumerate() {
            // A game may have a field `targets` for purposes of its own.
            let Some(fields) = item
                .as_object_mut()
                .filter(|own| own.contains_key("metric"))
            else {
                continue;
            };
            let game = fields.shift_remove("game").unwrap_or_default();
            let is_other = |other: &str| other != self.game;
            let target = match game.as_str().filter(|name| is_other(name)) {
                Some(other) if self.project.external_game(other).is_some() => continue,
                Some(other) => Err(format!("there is no external game {}", quoted(other))),
                None => serde_json::from_value(item).map_err(|error| error.to_string()),
            };
            // In a built-in game's type, what cannot be read is a load error already.
            if target.is_ok() || !is_built_in {
                let address = record.address().field(FIELD).item(index);
                stated.push(Stated(Place::Record(address), target));
            }
        }
        stated
    }

    fn in_manifest(&self) -> Vec<Stated> {
        let game = self.project.external_game(self.game);
        let stated = |own: &ManifestTarget| {
            let target = BalanceTarget {
                metric: own.metric.clone(),
                at_least: own.at_least,
                at_most: own.at_most,
            };
            Stated(Place::Manifest(own.offset), Ok(target))
        };
        Vec::from_iter(game.iter().flat_map(|game| &game.targets).map(stated))
    }

    /// The target of each series: its subject's own, or else the general one. A draft has none.
    pub(super) fn targets_of(&self, all: &[Series]) -> Vec<Target> {
        let settings = self
            .settings
            .and_then(|own| self.project.records(own).next());
        let general = settings.map_or_else(|| self.in_manifest(), |own| self.stated_in(own));
        let mut own = HashMap::new();
        let of_series = |series: &Series| {
            let record = (self.project.record(&series.subject)).filter(|own| !own.is_draft())?;
            let own: &Vec<Stated> = own
                .entry(series.subject.clone())
                .or_insert_with(|| self.stated_in(record));
            own.iter()
                .chain(&general)
                .find_map(|Stated(place, target)| {
                    let target = target.as_ref().ok()?;
                    is_same_metric(&target.metric, &series.metric).then(|| Target {
                        subject: series.subject.clone(),
                        metric: series.metric.clone(),
                        at_least: target.at_least,
                        at_most: target.at_most,
                        address: match place {
                            Place::Record(address) => Some(address.clone()),
                            Place::Manifest(_) => None,
                        },
                    })
                })
        };
        all.iter().filter_map(of_series).collect()
    }

    /// A finding for each target that could never fail, or never be met.
    pub(super) fn check(&self) -> Vec<Finding> {
        let collections = self.metrics.iter().map(|metric| metric.collection);
        let collections = BTreeSet::from_iter(collections.chain(self.settings));
        let records = (collections.into_iter()).flat_map(|own| self.project.records(own));
        let (mut findings, mut in_records) = (Vec::new(), Vec::new());
        for stated in records
            .map(|own| self.stated_in(own))
            .chain([self.in_manifest()])
        {
            for (index, own) in stated.iter().enumerate() {
                let Some((message, help)) = self.fault(own, &stated[..index]) else {
                    continue;
                };
                match own.0.clone() {
                    Place::Record(address) => {
                        in_records.push(PlayFinding::new(UNUSABLE_TARGET, address, message, help));
                    }
                    Place::Manifest(offset) => {
                        let file = ProjectPath::manifest();
                        let finding =
                            (self.project).finding_in_file(UNUSABLE_TARGET, &file, offset, message);
                        findings.push(finding.with_help(help));
                    }
                }
            }
        }
        findings.extend(PlayFinding::findings(in_records, self.project));
        findings
    }

    fn fault(&self, Stated(place, target): &Stated, earlier: &[Stated]) -> Option<Fault> {
        let target = match target {
            Ok(target) => target,
            Err(reason) => {
                let help = "a target has `metric`, and `at_least`, `at_most` or both";
                return Some((format!("this is no target: {reason}"), help.to_owned()));
            }
        };
        let collection = match place {
            Place::Record(address) => Some(address.collection()),
            Place::Manifest(_) => None,
        };
        let collection = collection.filter(|own| Some(*own) != self.settings);
        let is_possible = |metric: &&Metric| collection.is_none_or(|own| own == metric.collection);
        let possible = self.metrics.iter().filter(is_possible);
        let is_named = |metric: &&Metric| is_same_metric(&target.metric, metric.name);
        let name = quoted(&target.metric);
        let [lowest, highest] = match possible.clone().find(is_named) {
            Some(metric) => metric.unit.bounds(),
            None if self.metrics.is_empty() => [f64::NEG_INFINITY, f64::INFINITY],
            // A name that no record of a built-in game has is a load error already.
            None if self.settings.is_some() && self.metrics.iter().all(|own| !is_named(&own)) => {
                return None;
            }
            None => {
                let spelled = |metric: &Metric| match self.settings {
                    Some(_) => quoted(&metric.name.to_upper_camel_case()),
                    None => quoted(metric.name),
                };
                let of = collection.map(|own| format!(" of `{own}`"));
                return Some((
                    format!("{name} is not measured{}", of.unwrap_or_default()),
                    format!(
                        "here it can be {}",
                        Vec::from_iter(possible.map(spelled)).join(", ")
                    ),
                ));
            }
        };
        let ends = [target.at_least, target.at_most];
        let outside = (ends.into_iter().flatten()).find(|end| !(lowest..=highest).contains(end));
        let mut earlier = earlier.iter().filter_map(|own| own.1.as_ref().ok());
        let (message, help) = match (outside, ends) {
            (Some(end), _) if highest.is_finite() => (
                format!("{name} is never {end}"),
                format!("it goes from {lowest} to {highest}, so 90% is 0.9"),
            ),
            (Some(end), _) => (
                format!("{name} is never {end}"),
                format!("it is {lowest} or more"),
            ),
            (_, [Some(min), Some(max)]) if min > max => (
                format!("nothing is at least {min} and at most {max}"),
                "swap the two".to_owned(),
            ),
            (_, [None, None]) => (
                "this target has no range".to_owned(),
                "give it `at_least`, `at_most` or both".to_owned(),
            ),
            _ if earlier.any(|other| other.metric == target.metric) => (
                format!("there is a target for {name} already, and only the first counts"),
                "give that one both `at_least` and `at_most`".to_owned(),
            ),
            _ => return None,
        };
        Some((message, help))
    }
}

pub(crate) fn check_built_in(project: &Project, game: &str, rules: &PlaytestRules) -> Vec<Finding> {
    let scope = TargetScope {
        project,
        game,
        metrics: rules.metrics,
        settings: Some(rules.settings),
    };
    scope.check()
}

/// What can be told of external games' targets while none is started.
pub(crate) fn check_external(project: &Project) -> Vec<Finding> {
    let check = |game: &ExternalGame| {
        let scope = TargetScope {
            project,
            game: &game.name,
            metrics: &[],
            settings: None,
        };
        scope.check()
    };
    project.external_games().iter().flat_map(check).collect()
}
