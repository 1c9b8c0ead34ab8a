//! Sets the sample's numbers to the bounds of their schemas, at random. Whatever then passes `check` must survive bot play.
//!
//! `PLAYBENCH_EXTREMES=FROM..TO` plays the cases of those numbers in each game, in place of the default few.

mod numbers;
mod play;

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use fastrand::Rng;
use numbers::{Number, NumberChange};
use playbench_core::{Address, Finding, Project};
use playbench_sim::playtest::Playtest;
use playbench_sim::{Game, Games, Memo, Rules};

const DEFAULT_CASES: Range<u64> = 0..12;
/// A case takes about a second at the most, so one that takes this long will not end.
const HANG_TIMEOUT: Duration = Duration::from_secs(300);

/// Content with no error in it.
#[derive(Clone)]
pub(crate) struct Case {
    seed: u64,
    sample: Project,
    project: Project,
    changes: Vec<NumberChange>,
}

/// A few numbers, all those of a few records, one field wherever it stands, or some of everything.
fn choose(numbers: &[Number], random: &mut Rng) -> Vec<NumberChange> {
    let few = Vec::from_iter((0..random.usize(1..=4)).filter_map(|_| random.choice(numbers)));
    let kind = random.u8(..4);
    let share = random.f64();
    let is_chosen = |number: &Number, random: &mut Rng| {
        few.iter().any(|other| match kind {
            1 => other.address.record() == number.address.record(),
            2 => other.field == number.field,
            _ => other.address == number.address,
        }) || kind == 3 && random.f64() < share * share
    };
    let change = |number: &Number| is_chosen(number, random).then(|| number.at_a_bound(random));
    numbers.iter().filter_map(change).collect()
}

/// Where `check` finds errors in one game.
fn errors<G: Playtest>(project: &Project, memo: &Memo) -> Vec<Option<Address>> {
    let findings = Games::from_iter([Rules::with_playtest::<G>()]).check(project, memo);
    let errors = findings.into_iter().filter(Finding::is_error);
    errors.map(|error| error.address).collect()
}

impl Case {
    /// Takes changes back until the rest pass, since most large sets hold one that does not. There is none if none is left.
    fn of<G: Playtest>(
        seed: u64,
        sample: &Project,
        numbers: &[Number],
        memo: &Memo,
    ) -> Option<Self> {
        let mut random = Rng::with_seed(seed);
        let mut changes = choose(numbers, &mut random);
        while !changes.is_empty() {
            let project = numbers::changed(sample, &changes);
            let errors = errors::<G>(&project, memo);
            if errors.is_empty() {
                return Some(Self {
                    seed,
                    sample: sample.clone(),
                    project,
                    changes,
                });
            }
            let count = changes.len();
            let places = Vec::from_iter(errors.into_iter().flatten());
            changes.retain(|change| !places.iter().any(|place| change.address.is_within(place)));
            if changes.len() == count {
                let is_suspect = |change: &NumberChange| {
                    change.address.collection() == G::SETTINGS
                        || places
                            .iter()
                            .any(|place| change.address.is_within(&place.record()))
                };
                let has_suspect = changes.iter().any(is_suspect);
                changes.retain(|change| has_suspect && !is_suspect(change) || random.bool());
            }
        }
        None
    }

    /// Plays it on a thread of its own, so that a panic and a hang are both reported with the case.
    fn play<G: Game>(&self) -> usize {
        let (sender, receiver) = mpsc::channel();
        let case = self.clone();
        std::thread::spawn(move || sender.send(play::play_case::<G>(&case)));
        receiver.recv_timeout(HANG_TIMEOUT).unwrap_or_else(|error| {
            let what = if error == RecvTimeoutError::Timeout {
                "hangs"
            } else {
                "fails"
            };
            let changes =
                Vec::from_iter(self.changes.iter().map(NumberChange::to_string)).join("\n");
            panic!(
                "case {} of {} {what}, with\n{changes}",
                self.seed,
                G::definition().name
            )
        })
    }
}

fn seeds() -> Range<u64> {
    let Ok(text) = std::env::var("PLAYBENCH_EXTREMES") else {
        return DEFAULT_CASES;
    };
    let ends = text
        .split_once("..")
        .and_then(|(from, to)| Some(from.parse().ok()?..to.parse().ok()?));
    ends.expect("PLAYBENCH_EXTREMES is FROM..TO")
}

/// Panics unless bots can play every case of `G` that passes `check`.
pub fn assert_survives_extremes<G: Playtest>() {
    let sample = crate::sample_of::<G>();
    let memo = Memo::default();
    let numbers = numbers::of_game(&sample, &G::definition());
    let mut played = 0;
    let mut eventful = 0;
    let mut fields = BTreeSet::new();
    for case in seeds().filter_map(|seed| Case::of::<G>(seed, &sample, &numbers, &memo)) {
        let events = case.play::<G>();
        played += 1;
        eventful += usize::from(events > 0);
        fields.extend(case.changes.into_iter().map(|change| change.field));
    }
    let all = BTreeSet::from_iter(numbers.iter().map(|number| &number.field)).len();
    let summary = format!(
        "{}: {played} of {} cases were played and {eventful} had events, with {} of {all} fields at a bound",
        G::definition().name,
        seeds().count(),
        fields.len()
    );
    println!("{summary}");
    assert!(
        2 * eventful >= seeds().count() && 2 * fields.len() >= all,
        "{summary}"
    );
}
