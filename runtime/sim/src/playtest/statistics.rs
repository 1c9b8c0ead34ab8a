//! Estimates with 95% confidence intervals, and the paired t-test.

use std::f64::consts::FRAC_2_PI;

use serde::Serialize;

/// The significance level: 1 minus the confidence level of an interval, and the family-wise error rate of a comparison.
pub(super) const ALPHA: f64 = 0.05;
/// The two-sided critical value of the standard normal distribution at [`ALPHA`].
const Z: f64 = 1.959_964;
/// From one sample `x` of a normal distribution, its mean is within this many times `|x|` with 95% confidence.
const SINGLE_SAMPLE_MARGIN: f64 = 9.68;
/// Past this many degrees of freedom, Student's t hardly changes.
const MAX_DEGREES_OF_FREEDOM: usize = 1000;

/// An estimate, and the ends of its 95% confidence interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Interval {
    /// The point estimate.
    pub value: f64,
    /// The lower confidence limit.
    pub low: f64,
    /// The upper confidence limit.
    pub high: f64,
}

impl Interval {
    /// Rounded to four decimals, which is finer than any interval here.
    pub(super) fn new(value: f64, low: f64, high: f64) -> Self {
        let [value, low, high] = [value, low, high].map(|number| crate::round_to(number, 1e4));
        Self { value, low, high }
    }
}

/// The mean, and the population variance.
fn mean_and_variance(samples: &[f64]) -> (f64, f64) {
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

/// The Wilson score interval. A sample may be the mean of two plays, so the effective sample size is up to twice their number.
pub(super) fn rate(samples: &[f64]) -> Interval {
    let (rate, variance) = mean_and_variance(samples);
    let bernoulli_variance = rate * (1.0 - rate);
    let count = samples.len() as f64
        * if bernoulli_variance > 0.0 {
            (bernoulli_variance / variance).clamp(1.0, 2.0)
        } else {
            1.0
        };
    let center = rate + Z * Z / (2.0 * count);
    let margin = Z * ((bernoulli_variance + Z * Z / (4.0 * count)) / count).sqrt();
    let [low, high] =
        [center - margin, center + margin].map(|end| (end / (1.0 + Z * Z / count)).clamp(0.0, 1.0));
    Interval::new(rate, low, high)
}

/// The Student's t interval, clamped to the bounds.
pub(super) fn mean(samples: &[f64], [min, max]: [f64; 2]) -> Interval {
    let (mean, variance) = mean_and_variance(samples);
    let degrees = samples.len() - 1;
    // The rule of three, in its exact form: an outcome this rare may be missing from the samples, however much they agree.
    let unseen_probability = 1.0 - libm::pow(ALPHA, 1.0 / samples.len() as f64);
    let margin = match degrees {
        0 => SINGLE_SAMPLE_MARGIN * mean.abs(),
        _ if variance == 0.0 && max.is_infinite() => unseen_probability * mean.abs(),
        _ => critical_t(degrees) * (variance / degrees as f64).sqrt(),
    };
    let [down, up] = [mean - min, max - mean].map(|room| {
        if max.is_finite() {
            margin.max(unseen_probability * room)
        } else {
            margin
        }
    });
    Interval::new(mean, (mean - down).max(min), (mean + up).min(max))
}

/// The quantile at `share`, by the nearest-rank method.
pub(super) fn quantile_of(sorted: &[f64], share: f64) -> f64 {
    sorted[((sorted.len() as f64 * share).ceil() as usize).clamp(1, sorted.len()) - 1]
}

/// The distribution-free interval between two order statistics. There is none if the samples are too few.
pub(super) fn quantile(samples: &[f64], share: f64) -> Option<Interval> {
    let mut sorted = samples.to_vec();
    sorted.sort_by(f64::total_cmp);
    let count = sorted.len();
    let binomial_probability = |under: usize| {
        let [all, under, over] = [count, under, count - under].map(|number| number as f64);
        let log_combinations =
            libm::lgamma(all + 1.0) - libm::lgamma(under + 1.0) - libm::lgamma(over + 1.0);
        libm::exp(log_combinations + under * libm::log(share) + over * libm::log(1.0 - share))
    };
    let tail_index = |outcomes: &mut dyn Iterator<Item = usize>| {
        let mut tail = 0.0;
        outcomes
            .take_while(|under| {
                tail += binomial_probability(*under);
                tail <= ALPHA / 2.0
            })
            .count()
            .checked_sub(1)
    };
    let [below, above] = [
        tail_index(&mut (0..=count))?,
        tail_index(&mut (0..=count).rev())?,
    ];
    Some(Interval::new(
        quantile_of(&sorted, share),
        sorted[below],
        sorted[count - 1 - above],
    ))
}

/// The two-tailed p-value of `t` in Student's t-distribution, by its finite series.
fn two_tailed_p_value(t: f64, degrees: usize) -> f64 {
    let degrees = degrees.min(MAX_DEGREES_OF_FREEDOM);
    let angle = libm::atan(t.abs() / (degrees as f64).sqrt());
    let (sine, cosine) = (libm::sin(angle), libm::cos(angle));
    let is_odd = degrees % 2 == 1;
    let mut term = if is_odd { cosine } else { 1.0 };
    let mut sum = 0.0;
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

/// The two-sided critical value of Student's t-distribution at [`ALPHA`], by bisection.
fn critical_t(degrees: usize) -> f64 {
    let (mut low, mut high) = (Z, 13.0);
    for _ in 0..30 {
        let middle = low.midpoint(high);
        if two_tailed_p_value(middle, degrees) > ALPHA {
            low = middle;
        } else {
            high = middle;
        }
    }
    high
}

/// A paired t-test of the null hypothesis that the mean difference is 0.
#[derive(Clone, Copy, Debug)]
pub(super) struct PairedTest {
    /// Two-tailed, and never under `min_p_value`.
    pub(super) p_value: f64,
    /// The smallest attainable p-value: that of a sign test in which all differences have one sign.
    pub(super) min_p_value: f64,
}

impl PairedTest {
    pub(super) fn of(differences: &[f64]) -> Self {
        let differing = differences
            .iter()
            .filter(|difference| **difference != 0.0)
            .count();
        if differing < 2 {
            return Self {
                p_value: 1.0,
                min_p_value: 1.0,
            };
        }
        let (mean, variance) = mean_and_variance(differences);
        let degrees = differences.len() - 1;
        let min_p_value = libm::exp2(1.0 - differing as f64);
        Self {
            p_value: two_tailed_p_value(mean / (variance / degrees as f64).sqrt(), degrees)
                .max(min_p_value),
            min_p_value,
        }
    }

    /// The p-value up to which one of these is significant, so that the family-wise error rate is at most [`ALPHA`].
    ///
    /// This is Tarone's modified Bonferroni correction: a test that could not have been significant is not counted.
    pub(super) fn threshold(all: &[Self]) -> f64 {
        let is_enough = |family_size: &usize| {
            all.iter()
                .filter(|test| test.min_p_value <= ALPHA / *family_size as f64)
                .count()
                <= *family_size
        };
        let min_family_size = Vec::from_iter(1..=all.len())
            .partition_point(|family_size| !is_enough(family_size))
            + 1;
        ALPHA / min_family_size as f64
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
    fn intervals_cover_the_true_value_about_19_times_in_20() {
        let mut random = Random::new(1, 0);
        let mut covered = [0; 4];
        for _ in 0..2000 {
            let uniform = Vec::from_iter((0..60).map(|_| random.fraction()));
            let wins = Vec::from_iter(
                uniform
                    .iter()
                    .map(|share| f64::from(u8::from(*share < 0.3))),
            );
            let pairs = Vec::from_iter(wins.chunks(2).map(|pair| pair[0].midpoint(pair[1])));
            let found = [
                (rate(&wins), 0.3),
                (rate(&pairs), 0.3),
                (mean(&uniform, [0.0, 1.0]), 0.5),
                (quantile(&uniform, 0.9).unwrap(), 0.9),
            ];
            for (count, (interval, truth)) in covered.iter_mut().zip(found) {
                *count += u32::from((interval.low..=interval.high).contains(&truth));
            }
        }
        assert!(
            covered.iter().all(|count| (1840..1980).contains(count)),
            "{covered:?}"
        );
    }

    #[test]
    fn a_hundred_figures_of_pure_noise_seldom_give_a_false_positive() {
        let mut random = Random::new(2, 0);
        let mut has_false_positive = || {
            let mut win = || f64::from(u8::from(random.chance(0.5)));
            let tests = Vec::from_iter(
                (0..100).map(|_| PairedTest::of(&Vec::from_iter((0..50).map(|_| win() - win())))),
            );
            let threshold = PairedTest::threshold(&tests);
            tests.iter().any(|test| test.p_value <= threshold)
        };
        let false_positives = (0..400).filter(|_| has_false_positive()).count();
        assert!((1..=30).contains(&false_positives), "{false_positives}");
    }
}
