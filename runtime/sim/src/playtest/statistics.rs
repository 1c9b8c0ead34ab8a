//! Estimates with 95% confidence intervals, and the test of a difference.

use std::f64::consts::FRAC_2_PI;

use serde::Serialize;

/// How often an interval may miss the truth, and how often a comparison may raise any false alarm.
pub(super) const ALPHA: f64 = 0.05;
/// The normal deviate that leaves [`ALPHA`] in its two tails.
const Z: f64 = 1.959_964;
/// From one sample `x` of a normal distribution, its mean is within this many times `|x|` with 95% confidence.
const REACH_OF_ONE: f64 = 9.68;
/// Past this many degrees of freedom, Student's t hardly changes.
const MAX_DEGREES: usize = 1000;

/// An estimate, and the ends of its 95% confidence interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Interval {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Interval {
    /// Kept to four decimals, which is more than any interval here can tell.
    pub(super) fn new(value: f64, low: f64, high: f64) -> Self {
        let [value, low, high] = [value, low, high].map(|number| crate::round_to(number, 1e4));
        Self { value, low, high }
    }
}

/// The mean, and the mean of the squared distances from it.
fn moments(samples: &[f64]) -> (f64, f64) {
    let count = samples.len() as f64;
    let mean = samples.iter().sum::<f64>() / count;
    (
        mean,
        samples
            .iter()
            .map(|sample| (sample - mean) * (sample - mean))
            .sum::<f64>()
            / count,
    )
}

/// Wilson's interval. A sample may be the mean of two plays, which count as two as far as they are independent.
pub(super) fn rate(samples: &[f64]) -> Interval {
    let (rate, variance) = moments(samples);
    let spread = rate * (1.0 - rate);
    let count = samples.len() as f64
        * if spread > 0.0 {
            (spread / variance).clamp(1.0, 2.0)
        } else {
            1.0
        };
    let (middle, reach) = (
        rate + Z * Z / (2.0 * count),
        Z * ((spread + Z * Z / (4.0 * count)) / count).sqrt(),
    );
    let [low, high] =
        [middle - reach, middle + reach].map(|end| (end / (1.0 + Z * Z / count)).clamp(0.0, 1.0));
    Interval::new(rate, low, high)
}

/// Student's interval, within `bounds`.
pub(super) fn mean(samples: &[f64], [least, most]: [f64; 2]) -> Interval {
    let ((mean, variance), degrees) = (moments(samples), samples.len() - 1);
    // An outcome this rare may be missing from the samples, however much they agree.
    let unseen = 1.0 - libm::pow(ALPHA, 1.0 / samples.len() as f64);
    let reach = match degrees {
        0 => REACH_OF_ONE * mean.abs(),
        _ if variance == 0.0 && most.is_infinite() => unseen * mean.abs(),
        _ => critical_t(degrees) * (variance / degrees as f64).sqrt(),
    };
    let [down, up] = [mean - least, most - mean].map(|room| {
        if most.is_finite() {
            reach.max(unseen * room)
        } else {
            reach
        }
    });
    Interval::new(mean, (mean - down).max(least), (mean + up).min(most))
}

/// The sample that `share` of the sorted ones reach no further than.
pub(super) fn quantile_of(sorted: &[f64], share: f64) -> f64 {
    sorted[((sorted.len() as f64 * share).ceil() as usize).clamp(1, sorted.len()) - 1]
}

/// The interval between two of the samples, by the binomial distribution. There is none if they are too few to have such ends.
pub(super) fn quantile(samples: &[f64], share: f64) -> Option<Interval> {
    let mut sorted = samples.to_vec();
    sorted.sort_by(f64::total_cmp);
    let count = sorted.len();
    let chance_of = |under: usize| {
        let [all, under, over] = [count, under, count - under].map(|number| number as f64);
        let ways = libm::lgamma(all + 1.0) - libm::lgamma(under + 1.0) - libm::lgamma(over + 1.0);
        libm::exp(ways + under * libm::log(share) + over * libm::log(1.0 - share))
    };
    let unlikely = |outcomes: &mut dyn Iterator<Item = usize>| {
        let mut tail = 0.0;
        outcomes
            .take_while(|under| {
                tail += chance_of(*under);
                tail <= ALPHA / 2.0
            })
            .count()
            .checked_sub(1)
    };
    let [below, above] = [
        unlikely(&mut (0..=count))?,
        unlikely(&mut (0..=count).rev())?,
    ];
    Some(Interval::new(
        quantile_of(&sorted, share),
        sorted[below],
        sorted[count - 1 - above],
    ))
}

/// The chance that Student's t is further from 0 than `t`, by its finite series.
fn tails_of_t(t: f64, degrees: usize) -> f64 {
    let degrees = degrees.min(MAX_DEGREES);
    let angle = libm::atan(t.abs() / (degrees as f64).sqrt());
    let (sine, cosine) = (libm::sin(angle), libm::cos(angle));
    let is_odd = degrees % 2 == 1;
    let (mut term, mut sum) = (if is_odd { cosine } else { 1.0 }, 0.0);
    for power in (degrees % 2..degrees - 1).step_by(2) {
        sum += term;
        term *= cosine * cosine * (power + 1) as f64 / (power + 2) as f64;
    }
    1.0 - if is_odd {
        FRAC_2_PI * (angle + sine * sum)
    } else {
        sine * sum
    }
}

/// The t that leaves [`ALPHA`] in the two tails.
fn critical_t(degrees: usize) -> f64 {
    let (mut low, mut high) = (Z, 13.0);
    for _ in 0..30 {
        let middle = low.midpoint(high);
        *(if tails_of_t(middle, degrees) > ALPHA {
            &mut low
        } else {
            &mut high
        }) = middle;
    }
    high
}

/// How surprising some paired differences would be, if nothing had changed.
#[derive(Clone, Copy, Debug)]
pub(super) struct PairedTest {
    /// The chance of a mean as far from 0.
    pub(super) chance: f64,
    /// The least that this could have been: that of all differences having one sign.
    pub(super) floor: f64,
}

impl PairedTest {
    pub(super) fn of(differences: &[f64]) -> Self {
        let differing = differences
            .iter()
            .filter(|difference| **difference != 0.0)
            .count();
        if differing < 2 {
            return Self {
                chance: 1.0,
                floor: 1.0,
            };
        }
        let ((mean, variance), degrees) = (moments(differences), differences.len() - 1);
        let floor = libm::exp2(1.0 - differing as f64);
        Self {
            chance: tails_of_t(mean / (variance / degrees as f64).sqrt(), degrees).max(floor),
            floor,
        }
    }

    /// The chance up to which one of these counts, so that all together raise a false alarm at most [`ALPHA`] of the time.
    ///
    /// This is Bonferroni's correction as Tarone refined it: a test that could not have passed takes no share.
    pub(super) fn threshold(all: &[Self]) -> f64 {
        let is_enough = |shares: &usize| {
            all.iter()
                .filter(|test| test.floor <= ALPHA / *shares as f64)
                .count()
                <= *shares
        };
        let fewest = Vec::from_iter(1..=all.len()).partition_point(|shares| !is_enough(shares)) + 1;
        ALPHA / fewest as f64
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Random;

    #[test]
    fn the_figures_are_those_of_the_textbooks() {
        for (degrees, t) in [
            (1, 12.706),
            (2, 4.303),
            (5, 2.571),
            (30, 2.042),
            (100_000, 1.962),
        ] {
            assert!((critical_t(degrees) - t).abs() < 1e-3, "{degrees}");
        }
        let wins = Vec::from_iter((0..200).map(|run| f64::from(u8::from(run < 124))));
        assert_eq!(rate(&wins), Interval::new(0.62, 0.5511, 0.6844));
        assert_eq!(rate(&[1.0; 20]), Interval::new(1.0, 0.8389, 1.0));
        assert_eq!(
            mean(&[2.0, 4.0, 9.0], [-99.0, f64::INFINITY]),
            Interval::new(5.0, -3.9567, 13.9567)
        );
        assert_eq!(
            mean(&[1.0; 59], [0.0, 1.0]),
            Interval::new(1.0, 0.9505, 1.0)
        );
        assert!(mean(&[1.0, 1.0, 1.0, 1.0, 0.99], [0.0, 1.0]).low < 0.6);
        let hundred = Vec::from_iter((1..=100).map(f64::from));
        assert_eq!(
            quantile(&hundred, 0.5),
            Some(Interval::new(50.0, 40.0, 61.0))
        );
        assert_eq!(
            quantile(&hundred[..6], 0.5),
            Some(Interval::new(3.0, 1.0, 6.0))
        );
        assert_eq!(quantile(&hundred[..5], 0.5), None);
    }

    #[test]
    fn intervals_hold_the_truth_about_19_times_in_20() {
        let mut random = Random::new(1, 0);
        let mut held = [0; 4];
        for _ in 0..2000 {
            let shares = Vec::from_iter((0..60).map(|_| random.share()));
            let wins = Vec::from_iter(shares.iter().map(|share| f64::from(u8::from(*share < 0.3))));
            let pairs = Vec::from_iter(wins.chunks(2).map(|pair| pair[0].midpoint(pair[1])));
            let found = [
                (rate(&wins), 0.3),
                (rate(&pairs), 0.3),
                (mean(&shares, [0.0, 1.0]), 0.5),
                (quantile(&shares, 0.9).unwrap(), 0.9),
            ];
            for (count, (interval, truth)) in held.iter_mut().zip(found) {
                *count += u32::from((interval.low..=interval.high).contains(&truth));
            }
        }
        assert!(
            held.iter().all(|count| (1840..1980).contains(count)),
            "{held:?}"
        );
    }

    #[test]
    fn a_hundred_figures_of_pure_noise_seldom_raise_any_alarm() {
        let mut random = Random::new(2, 0);
        let mut has_alarm = || {
            let mut win = || f64::from(u8::from(random.chance(0.5)));
            let tests = Vec::from_iter(
                (0..100).map(|_| PairedTest::of(&Vec::from_iter((0..50).map(|_| win() - win())))),
            );
            let threshold = PairedTest::threshold(&tests);
            tests.iter().any(|test| test.chance <= threshold)
        };
        let alarms = (0..400).filter(|_| has_alarm()).count();
        assert!((1..=30).contains(&alarms), "{alarms}");
    }
}
