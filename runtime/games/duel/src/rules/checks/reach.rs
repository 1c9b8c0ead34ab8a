//! Scores and times that a match or a round never comes to.

use playbench_core::{Address, RecordType};
use playbench_sim::PlayFinding;
use playbench_sim::bounds::{Bound, repeated};

use crate::rules::{Branch, Content, Kit};
use crate::schema::{Effect, Settings, Theme, Trigger};

pub(super) fn scores(content: &Content) -> Vec<PlayFinding> {
    let settings = &content.settings;
    let (address, last) = (
        Settings::address(&settings.id),
        f64::from(settings.points_to_win - 1),
    );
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
    let mut faults = [repeated(picks.clone()), repeated(themes.clone())].concat();
    faults.extend(picks.filter_map(|(address, value)| score.check(address, value)));
    faults.extend(themes.filter_map(|(address, value)| sum.check(address, value)));
    if content.gimmicks.iter().any(|gimmick| !gimmick.draft.0) {
        faults.extend(sum.check(address.field("gimmick_every"), settings.gimmick_every));
    }
    faults
}

/// The waits in a record that are longer than a round, or than the status that they are in.
pub(super) fn times(address: &Address, kit: Kit<'_>, round_seconds: f32) -> Vec<PlayFinding> {
    let round = Bound::Reachable(round_seconds.into(), "the `round_seconds` of the settings");
    let mut faults = Vec::new();
    add_times(&mut faults, address, kit, round, round);
    faults
}

fn add_times(
    faults: &mut Vec<PlayFinding>,
    owner: &Address,
    kit: Kit<'_>,
    lifetime: Bound<'_>,
    round: Bound<'_>,
) {
    for branch in kit.branches() {
        if let Branch::Rule(index) = branch
            && let Trigger::Every(seconds) = kit.rules[index].on
        {
            let address = kit.rule_address(owner, index).field("on");
            let fault = lifetime.check(address.clone(), seconds);
            faults.extend(fault.or_else(|| round.check(address, seconds)));
        }
        for (index, effect) in kit.list(branch).iter().enumerate() {
            let (address, mut lifetime) = (kit.address(owner, branch).item(index), round);
            match *effect {
                Effect::Repeat { delay, .. } => {
                    faults.extend(round.check(address.field("delay"), delay));
                }
                Effect::Projectile { warning, .. } | Effect::Area { warning, .. } => {
                    faults.extend(round.check(address.field("warning"), warning));
                }
                Effect::Status { seconds, .. } => {
                    lifetime = Bound::Reachable(seconds.into(), "the `seconds` of its status");
                }
                _ => {}
            }
            add_times(faults, &address, effect.into(), lifetime, round);
        }
    }
}
