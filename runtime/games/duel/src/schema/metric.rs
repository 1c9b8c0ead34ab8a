//! What `playbench playtest` measures, and a target can name.

use playbench_core::RecordType;
use playbench_sim::playtest::{Degenerate, Metric, MetricName, MetricSet, Statistic, Unit};

use super::{Arena, Gimmick, Settings, Skill};

/// A metric, as a target names it.
pub type DuelMetric = MetricName<DuelMetrics>;

/// All of the game's metrics.
#[derive(Clone, Debug, PartialEq)]
pub struct DuelMetrics;

impl MetricSet for DuelMetrics {
    const NAME: &'static str = "DuelMetric";
    const HELP: &'static str = "What the bots measure in Zodiac Duel.";
    const ALL: &'static [Metric] = &[
        WIN_RATE,
        FIRST_SEAT_WIN_RATE,
        FALL_BIAS,
        ARENA_SECONDS,
        STALEMATE_RATE,
        PLAIN_SECONDS,
        GIMMICK_SECONDS,
    ];
}

pub(crate) const WIN_RATE: Metric = Metric::new(
    Skill::COLLECTION,
    "win_rate",
    "Cards: win rate against the field",
    Unit::Share,
    Statistic::Rate,
)
.described("How often a card wins a round against the other cards.")
.ranked_around(0.5)
.failing_on(&one_sided(["never wins a round", "never loses a round"]));
pub(crate) const FIRST_SEAT_WIN_RATE: Metric = Metric::new(
    Arena::COLLECTION,
    "first_seat_win_rate",
    "Arenas: win rate of player 1",
    Unit::Share,
    Statistic::Rate,
)
.described("How often player 1 wins on an arena. A fair one has 0.5.")
.ranked_around(0.5)
.failing_on(&one_sided([
    "is never won by player 1",
    "is never won by player 2",
]));
pub(crate) const FALL_BIAS: Metric = Metric::new(
    Arena::COLLECTION,
    "fall_bias",
    "Arenas: how much more often player 1 falls",
    Unit::Gain,
    Statistic::Mean,
)
.described(
    "How much more often player 1 loses by a fall on an arena than player 2. A fair one has 0.",
)
.ranked_around(0.0);
pub(crate) const STALEMATE_RATE: Metric = Metric {
    expected: Some(0.0),
    stalemate: Some("of the rounds run out of time with nobody ahead"),
    ..Metric::new(
        Arena::COLLECTION,
        "stalemate_rate",
        "Arenas: stalemates",
        Unit::Share,
        Statistic::Rate,
    )
    .described("How often a round on an arena runs out of time with nobody ahead.")
};
pub(crate) const ARENA_SECONDS: Metric =
    round_seconds(Arena::COLLECTION, "Arenas: length of a round");
pub(crate) const GIMMICK_SECONDS: Metric =
    round_seconds(Gimmick::COLLECTION, "Gimmicks: length of a round");
pub(crate) const PLAIN_SECONDS: Metric =
    round_seconds(Settings::COLLECTION, GIMMICK_SECONDS.title).labelled("no gimmick");

/// A rate of 0 and a rate of 1, over so many runs that no fair record among hundreds comes to either.
const fn one_sided([never, always]: [&'static str; 2]) -> [Degenerate; 2] {
    let min_runs = 20;
    [
        Degenerate {
            sample: 0.0,
            min_runs,
            message: never,
        },
        Degenerate {
            sample: 1.0,
            min_runs,
            message: always,
        },
    ]
}

const fn round_seconds(collection: &'static str, title: &'static str) -> Metric {
    Metric {
        is_ranked: true,
        ..Metric::new(
            collection,
            "round_seconds",
            title,
            Unit::Seconds,
            Statistic::Mean,
        )
        .described("How long a round lasts on an arena, or under a gimmick.")
    }
}
