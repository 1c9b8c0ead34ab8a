//! How figures are laid out for the eye, the same in a terminal, on a page and in the editor.

use serde::Serialize;

use super::{Figure, Report, Unit};

const FEWEST_BINS: f64 = 5.0;
const MAX_BINS: f64 = 16.0;

/// How many samples are at least `from`, and under `to`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Bin {
    pub from: f64,
    pub to: f64,
    pub count: usize,
}

impl Bin {
    /// Its range in words. Samples are whole numbers.
    pub fn label(&self) -> String {
        if self.to - self.from > 1.0 {
            format!("{} to {}", self.from, self.to - 1.0)
        } else {
            self.from.to_string()
        }
    }
}

/// The least of 1, 2 and 5 times a power of ten that is at least `least`.
pub fn round_step(least: f64) -> f64 {
    let power = libm::pow(10.0, libm::log10(least).floor());
    [1.0, 2.0, 5.0]
        .into_iter()
        .map(|times| times * power)
        .find(|step| *step >= least)
        .unwrap_or(10.0 * power)
}

pub(super) fn histogram(samples: &[f64]) -> Vec<Bin> {
    let [least, most] =
        [f64::min, f64::max].map(|pick| samples.iter().copied().reduce(pick).unwrap_or(0.0));
    let width = round_step(((most - least) / MAX_BINS).max(1.0));
    // A histogram of one or two bars would be a block.
    let most = most.max(least + (FEWEST_BINS - 1.0) * width);
    let first = (least / width).floor();
    let bin_of = |sample: f64| ((sample / width).floor() - first) as usize;
    let bin = |index: usize| Bin {
        from: (first + index as f64) * width,
        to: (first + index as f64 + 1.0) * width,
        count: 0,
    };
    let mut bins = Vec::from_iter((0..=bin_of(most)).map(bin));
    samples
        .iter()
        .for_each(|sample| bins[bin_of(*sample)].count += 1);
    bins
}

/// The figures under one heading, on one axis.
pub struct Section<'a> {
    pub title: &'static str,
    pub unit: Unit,
    pub figures: Vec<&'a Figure>,
    /// The round values that the axis is marked at, from one end to the other.
    pub marks: Vec<f64>,
}

impl<'a> Section<'a> {
    fn of(figures: &'a [Figure]) -> Option<Self> {
        let is_telling =
            |figure: &&Figure| figure.moved || figure.metric.usual != Some(figure.interval.value);
        let figures = Vec::from_iter(figures.iter().filter(is_telling));
        let metric = figures.first()?.metric;
        let ends = figures.iter().flat_map(|figure| {
            [figure.interval.low, figure.interval.high]
                .into_iter()
                .chain(figure.before.map(|before| before.value))
        });
        let [least, most] = ends.fold([0.0_f64; 2], |[least, most], end| {
            [least.min(end), most.max(end)]
        });
        let marks = if metric.unit == Unit::Share {
            vec![0.0, 0.25, 0.5, 0.75, 1.0]
        } else {
            let step = round_step(((most - least) / 4.0).max(if metric.unit == Unit::Gain {
                0.01
            } else {
                1.0
            }));
            ((least / step).floor() as i32..=((most / step).ceil() as i32).max(1))
                .map(|count| f64::from(count) * step)
                .collect()
        };
        Some(Self {
            title: metric.title,
            unit: metric.unit,
            figures,
            marks,
        })
    }

    /// How far along the axis a value lies, from 0 to 1.
    pub fn along(&self, value: f64) -> f64 {
        let [first, last] = [self.marks[0], self.marks[self.marks.len() - 1]];
        ((value - first) / (last - first)).clamp(0.0, 1.0)
    }
}

impl Report {
    pub fn sections(&self) -> impl Iterator<Item = Section<'_>> {
        self.results
            .chunk_by(|a, b| a.metric.title == b.metric.title)
            .filter_map(Section::of)
    }
}
