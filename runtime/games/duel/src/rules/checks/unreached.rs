//! Finds scores and times that a match or a round never reaches.

use playbench_core::{Address, RecordType};
use playbench_sim::PlayFinding;
use playbench_sim::bounds::{Bound, repeated};

use crate::rules::{Branch, Content, Parts};
use crate::schema::{Effect, Settings, Theme, Trigger};

pub(super) fn scores(content: &Content) -> Vec<PlayFinding> {
    let settings = &content.settings;
    let address = Settings::address(&settings.id);
    let last = f64::from(settings.points_to_win - 1);
    let score = Bound::Reachable(last, "the last score before `points_to_win`");
    let sum = Bound::Reachable(
        2.0 * last,
        "the sum of the scores in the last round that `points_to_win` allows",
    );
    let picks = settings.picks.iter().enumerate().map(|(index, pick)| {
        let address = address.field("picks").item(index).field("score");
        (address, pick.score)
    });
    let finished = content.themes.iter().filter(|theme| !theme.draft.0);
    let themes = finished.map(|theme| {
        let address = Theme::address(&theme.id).field("from_points");
        (address, theme.from_points)
    });
    let mut findings = [repeated(picks.clone()), repeated(themes.clone())].concat();
    findings.extend(picks.filter_map(|(address, value)| score.check(address, value)));
    findings.extend(themes.filter_map(|(address, value)| sum.check(address, value)));
    if content.gimmicks.iter().any(|gimmick| !gimmick.draft.0) {
        findings.extend(sum.check(address.field("gimmick_every"), settings.gimmick_every));
    }
    findings
}

/// The waits in a record that are longer than a round, or than the status that they are in.
pub(super) fn times(address: &Address, parts: Parts<'_>, round_seconds: f32) -> Vec<PlayFinding> {
    let round = Bound::Reachable(round_seconds.into(), "the `round_seconds` of the settings");
    let mut findings = Vec::new();
    add_times(&mut findings, address, parts, round, round);
    findings
}

fn add_times(
    findings: &mut Vec<PlayFinding>,
    owner: &Address,
    parts: Parts<'_>,
    lifetime: Bound<'_>,
    round: Bound<'_>,
) {
    for branch in parts.branches() {
        if let Branch::Rule(index) = branch
            && let Trigger::Every(seconds) = parts.rules[index].on
        {
            let address = parts.rule_address(owner, index).field("on");
            let finding = lifetime.check(address.clone(), seconds);
            findings.extend(finding.or_else(|| round.check(address, seconds)));
        }
        for (index, effect) in parts.list(branch).iter().enumerate() {
            let address = parts.address(owner, branch).item(index);
            let mut lifetime = round;
            match *effect {
                Effect::Repeat { delay, .. } => {
                    findings.extend(round.check(address.field("delay"), delay));
                }
                Effect::Projectile { warning, .. } | Effect::Area { warning, .. } => {
                    findings.extend(round.check(address.field("warning"), warning));
                }
                Effect::Status { seconds, .. } => {
                    lifetime = Bound::Reachable(seconds.into(), "the `seconds` of its status");
                }
                _ => {}
            }
            add_times(findings, &address, effect.into(), lifetime, round);
        }
    }
}
