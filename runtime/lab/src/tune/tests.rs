//! The search, on figures whose true values are known.

use std::convert::Infallible;

use playbench_core::Address;
use playbench_sim::Random;
use playbench_sim::playtest::{Metric, Statistic, Unit};

use super::Number;
use super::goal::Goal;
use super::search::{Found, Search};

const RATE: Metric = Metric::new("levels", "win_rate", "", Unit::Share, Statistic::Rate);
const EXACT: Metric = Metric::new("levels", "pushes", "", Unit::Count, Statistic::Exact);
const SEEDS: u64 = 400;

fn number(value: f64, range: [f64; 2], is_whole: bool) -> Number {
    Number {
        address: Address::new("levels", "a").field("x"),
        value,
        range,
        is_whole,
    }
}

fn logistic(x: f64) -> f64 {
    1.0 / (1.0 + x.exp())
}

/// What is found, and in how many runs. `truth` gives nothing where the content is invalid.
fn search(
    metric: &'static Metric,
    numbers: &[Number],
    range: [f64; 2],
    truth: impl Fn(&[f64]) -> Option<f64>,
    seed: u64,
) -> (Found, usize) {
    let (mut random, mut total) = (Random::new(seed, 0), 0);
    let mut sampler = |values: &[f64], runs: usize| {
        for (value, own) in values.iter().zip(numbers) {
            assert!((own.range[0]..=own.range[1]).contains(value), "{value}");
            assert!(!own.is_whole || value.fract() == 0.0, "{value}");
        }
        total += runs;
        let sample = |truth| match metric.statistic {
            Statistic::Rate => f64::from(random.chance(truth)),
            _ => truth,
        };
        Ok::<_, Infallible>(
            truth(values).map(|truth| vec![truth; runs].into_iter().map(sample).collect()),
        )
    };
    let start = Vec::from_iter(numbers.iter().map(|own| own.value));
    let goal = Goal {
        metric,
        range,
        is_too_low: truth(&start).unwrap() < range[0],
        confirming_runs: 1600,
    };
    let samples = sampler(&start, 200).unwrap().unwrap();
    let search = Search::new(numbers, &goal, (&start, samples), 1000, &mut sampler);
    (search.run(&vec![true; numbers.len()]).unwrap(), total)
}

fn values((Found::Crossing(values) | Found::Nearest(values), _): (Found, usize)) -> Vec<f64> {
    values
}

#[test]
fn a_rate_is_brought_into_its_range_on_curves_of_every_kind() {
    type Case = (&'static str, Vec<Number>, fn(&[f64]) -> f64);
    let one = |value, high| vec![number(value, [0.0, high], false)];
    let cases: [Case; 8] = [
        ("gentle", one(1.0, 10.0), |x| logistic(0.5 * x[0] - 3.0)),
        ("steep", one(1.0, 10.0), |x| logistic(8.0 * (x[0] - 2.3))),
        ("from above", one(9.0, 10.0), |x| {
            logistic(2.0 * (x[0] - 4.0))
        }),
        ("wide", one(2.0, 1000.0), |x| logistic(x[0] - 7.0)),
        ("shallow", one(9.0, 10.0), |x| 0.5 + 0.03 * x[0]),
        ("a valley", one(0.0, 10.0), |x| {
            1.0 - 0.9 * (-(x[0] - 4.0).powi(2) / 2.0).exp()
        }),
        ("whole", vec![number(1.0, [1.0, 60.0], true)], |x| {
            logistic(0.2 * x[0] - 5.0)
        }),
        (
            "only together",
            [one(0.0, 1.0), one(0.0, 1.0)].concat(),
            |x| 0.1 + 0.8 * x[0] * x[1],
        ),
    ];
    for (name, numbers, truth) in cases {
        let (mut inside, mut runs) = (0, 0);
        for seed in 0..SEEDS {
            let found = search(&RATE, &numbers, [0.55, 0.65], |x| Some(truth(x)), seed);
            runs += found.1;
            inside += u64::from((0.55..=0.65).contains(&truth(&values(found))));
        }
        let runs = runs / SEEDS as usize;
        assert!(
            inside * 100 >= 93 * SEEDS && runs < 3200,
            "{name}: {inside} inside, in {runs} runs each"
        );
    }
}

#[test]
fn the_change_stops_just_inside_an_open_range() {
    let truth = |x: &[f64]| logistic(5.0 - x[0]);
    for seed in 0..20 {
        let numbers = [number(1.0, [0.0, 100.0], false)];
        let found = search(
            &RATE,
            &numbers,
            [0.5, f64::INFINITY],
            |x| Some(truth(x)),
            seed,
        );
        let rate = truth(&values(found));
        assert!((0.5..0.61).contains(&rate), "{seed}: {rate}");
    }
}

#[test]
fn a_number_that_does_nothing_is_left_alone() {
    let numbers = [
        number(3.0, [0.0, 10.0], false),
        number(1.0, [0.0, 10.0], false),
    ];
    for seed in 0..20 {
        let found = search(
            &RATE,
            &numbers,
            [0.55, 0.65],
            |x| Some(logistic(x[1] - 5.0)),
            seed,
        );
        assert_eq!(values(found)[0], 3.0);
    }
}

#[test]
fn the_nearer_of_two_crossings_is_taken() {
    let truth = |x: &[f64]| {
        Some(if (40.0..53.0).contains(&x[0]) {
            10.0
        } else {
            20.0
        })
    };
    let found = search(
        &EXACT,
        &[number(50.0, [0.0, 100.0], true)],
        [15.0, 25.0],
        truth,
        0,
    );
    assert_eq!(found.0, Found::Crossing(vec![53.0]));
}

#[test]
fn of_two_whole_numbers_the_one_inside_is_taken() {
    for (rates, expected) in [([0.9, 0.635, 0.4], 2.0), ([0.9, 0.7, 0.57], 3.0)] {
        let truth = |x: &[f64]| Some(rates[x[0] as usize - 1]);
        for seed in 0..10 {
            let found = search(
                &RATE,
                &[number(1.0, [1.0, 3.0], true)],
                [0.55, 0.65],
                truth,
                seed,
            );
            assert_eq!(values(found), [expected], "{rates:?} {seed}");
        }
    }
}

#[test]
fn a_number_that_jumps_over_the_target_leaves_it_to_a_finer_one() {
    let numbers = [
        number(10.0, [0.0, 100.0], true),
        number(10.0, [0.0, 60.0], true),
    ];
    let found = search(
        &EXACT,
        &numbers,
        [153.0, 157.0],
        |x| Some(10.0 * x[0] + x[1]),
        0,
    );
    assert_eq!(found.0, Found::Crossing(vec![10.0, 53.0]));
}

#[test]
fn with_no_answer_the_nearest_is_found() {
    let numbers = [number(5.0, [0.0, 10.0], false)];
    let nearest =
        |truth: fn(f64) -> f64| search(&RATE, &numbers, [0.9, 1.0], |x| Some(truth(x[0])), 1).0;
    assert_eq!(nearest(|x| 0.06 * x), Found::Nearest(vec![10.0]));
    assert_eq!(nearest(|_| 0.3), Found::Nearest(vec![5.0]));
    assert_eq!(
        nearest(|x| if x == 2.5 { 0.6 } else { 0.1 }),
        Found::Nearest(vec![2.5])
    );
}

#[test]
fn values_that_cannot_be_played_are_passed_over() {
    let truth = |x: &[f64]| Some(x[0]).filter(|x| !(20.0..30.0).contains(x));
    let found = search(
        &EXACT,
        &[number(1.0, [0.0, 100.0], true)],
        [25.0, 50.0],
        truth,
        0,
    );
    assert_eq!(found.0, Found::Crossing(vec![30.0]));
}

#[test]
fn values_have_few_digits_and_stay_in_range() {
    for (range, value, expected) in [
        ([0.1, 10.0], 1.23456, 1.23),
        ([0.1, 10.0], 0.123456, 0.123),
        ([0.0, 1e6], 123_456.7, 123_457.0),
        ([100.0, 101.0], 100.23456, 100.235),
        ([0.1234, 10.0], 0.1234, 0.1234),
        ([5.0, 5.0], 7.0, 5.0),
    ] {
        assert_eq!(number(1.0, range, false).fitted(value), expected);
    }
}
