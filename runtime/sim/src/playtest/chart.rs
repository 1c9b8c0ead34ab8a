//! The sections and axes of a chart, the same in a terminal, on a page and in the editor.

use super::{Figure, Report, Unit, round_step};

/// The figures under one heading, on one axis.
pub struct Section<'a> {
    /// The heading that their metrics share.
    pub title: &'static str,
    /// The unit of the axis.
    pub unit: Unit,
    /// In the order of the report.
    pub figures: Vec<&'a Figure>,
    /// The round values that the axis is marked at, from one end to the other.
    pub marks: Vec<f64>,
}

impl<'a> Section<'a> {
    fn of(figures: &'a [Figure]) -> Option<Self> {
        let is_notable = |figure: &&Figure| {
            figure.moved || figure.metric.expected != Some(figure.interval.value)
        };
        let figures = Vec::from_iter(figures.iter().filter(is_notable));
        let metric = figures.first()?.metric;
        let ends = figures.iter().flat_map(|figure| {
            [figure.interval.low, figure.interval.high]
                .into_iter()
                .chain(figure.before.map(|before| before.value))
        });
        let [min, max] = ends.fold([0.0_f64; 2], |[min, max], end| [min.min(end), max.max(end)]);
        let marks = if metric.unit == Unit::Share {
            vec![0.0, 0.25, 0.5, 0.75, 1.0]
        } else {
            let min_step = match metric.unit {
                Unit::Gain => 0.01,
                Unit::Number if max > min => 0.0001,
                _ => 1.0,
            };
            let step = round_step(((max - min) / 4.0).max(min_step));
            ((min / step).floor() as i32..=((max / step).ceil() as i32).max(1))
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
    /// Its figures, grouped by heading. One that has its metric's expected value, and has not moved, is left out.
    pub fn sections(&self) -> impl Iterator<Item = Section<'_>> {
        self.results
            .chunk_by(|a, b| a.metric.title == b.metric.title)
            .filter_map(Section::of)
    }
}
