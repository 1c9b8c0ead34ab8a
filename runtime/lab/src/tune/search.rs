//! Looks for the nearest values that bring one figure to its goal.
//!
//! It scans outwards along rays, with few runs at each point, until one has crossed the aim. Then it narrows that
//! bracket by interpolation. A point gets more runs only while it cannot be told from the aim, and such points
//! are pooled, so nearly all runs are played close to the answer.

use playbench_sim::playtest::Interval;

use super::Number;
use super::goal::Goal;

/// How far the points of a scan lie from the start, as shares of a number's range.
const SCAN: [f64; 9] = [
    0.015_625, 0.031_25, 0.0625, 0.125, 0.25, 0.375, 0.5, 0.75, 1.0,
];
/// A point has this many runs at first.
const MIN_RUNS: usize = 16;
/// The ends of a bracket get this many, before an answer rests on them.
const TRUSTED_RUNS: usize = 64;
/// A bracket is narrowed at most so many times.
const MAX_STEPS: usize = 60;
/// Up to so many numbers, every combination of their ends is tried.
const MAX_NUMBERS_FOR_ALL_CORNERS: usize = 3;

/// Plays more runs on some values, each on a seed that no other has had. It gives nothing if the content is invalid with them.
pub(super) type Sampler<'a, E> = &'a mut dyn FnMut(&[f64], usize) -> Result<Option<Vec<f64>>, E>;

/// What a search has come to.
#[derive(Debug, PartialEq)]
pub(super) enum Found {
    /// The figure reaches its aim at these values.
    Crossing(Vec<f64>),
    /// It does not anywhere, and these come nearest.
    Nearest(Vec<f64>),
}

#[derive(Clone)]
struct Point {
    /// The position of its ray, and how far along that it lies, from 0 to 1.
    ray: usize,
    along: f64,
    values: Vec<f64>,
    runs: usize,
    samples: Vec<f64>,
    /// There is none if it cannot be played, or gives no figure.
    gap: Option<Interval>,
}

pub(super) struct Search<'a, E> {
    numbers: &'a [Number],
    goal: &'a Goal,
    sampler: Sampler<'a, E>,
    /// So many runs near the aim settle where it is.
    effort: usize,
    /// Where each ray ends. All begin at the first of `points`.
    rays: Vec<Vec<f64>>,
    points: Vec<Point>,
    /// The rays on which one step jumps over the target, each with its better side of that step.
    jumps: Vec<(usize, Vec<f64>)>,
}

impl<'a, E> Search<'a, E> {
    /// `samples` are those at `start`, where the target is missed.
    pub(super) fn new(
        numbers: &'a [Number],
        goal: &'a Goal,
        (start, samples): (&[f64], Vec<f64>),
        effort: usize,
        sampler: Sampler<'a, E>,
    ) -> Self {
        let start = Point {
            ray: usize::MAX,
            along: 0.0,
            values: start.to_vec(),
            runs: samples.len(),
            gap: goal.gap(&samples),
            samples,
        };
        Self {
            numbers,
            goal,
            sampler,
            effort,
            rays: Vec::new(),
            points: vec![start],
            jumps: Vec::new(),
        }
    }

    /// Tries one number at a time, the `preferred` ones first, and then all together.
    pub(super) fn run(mut self, preferred: &[bool]) -> Result<Found, E> {
        for stage in [Some(true), Some(false), None] {
            let ends = match stage {
                Some(is_preferred) => {
                    self.axes((0..preferred.len()).filter(|own| preferred[*own] == is_preferred))
                }
                None => self.corners(),
            };
            let first = self.rays.len();
            self.rays.extend(ends);
            while let Some(ray) = self.scan(first)? {
                if let Some(values) = self.narrow(ray)? {
                    return Ok(Found::Crossing(values));
                }
            }
        }
        // From there, a finer number may do the rest.
        match self.jumps.first() {
            Some((_, values)) => Ok(Found::Crossing(values.clone())),
            None => self.nearest().map(Found::Nearest),
        }
    }

    fn start(&self) -> &[f64] {
        &self.points[0].values
    }

    fn axes(&self, numbers: impl Iterator<Item = usize>) -> Vec<Vec<f64>> {
        let mut ends = Vec::new();
        for number in numbers {
            for bound in self.numbers[number].range {
                let mut end = self.start().to_vec();
                end[number] = bound;
                if end != self.start() {
                    ends.push(end);
                }
            }
        }
        ends
    }

    /// Every number where it has done best alone, and if they are few, every combination of their ends.
    fn corners(&self) -> Vec<Vec<f64>> {
        let count = self.numbers.len();
        let best = |number: usize| {
            let moved = self.by_gap(|point| point.values[number] != self.start()[number]);
            self.points[moved.first().copied().unwrap_or(0)].values[number]
        };
        let mut ends = vec![Vec::from_iter((0..count).map(best))];
        if count <= MAX_NUMBERS_FOR_ALL_CORNERS {
            for corner in 0..1 << count {
                let bound = |number: usize| self.numbers[number].range[corner >> number & 1];
                ends.push((0..count).map(bound).collect());
            }
        }
        let moved = |end: &[f64]| end.iter().zip(self.start()).filter(|(a, b)| a != b).count();
        ends.retain(|end| moved(end) > 1);
        ends
    }

    /// The largest change of any number, as a share of its range.
    fn distance(&self, values: &[f64]) -> f64 {
        let changes = values.iter().zip(self.start()).zip(self.numbers);
        let shares = changes
            .map(|((value, start), own)| (value - start).abs() / (own.range[1] - own.range[0]));
        shares.fold(0.0, f64::max)
    }

    fn values_at(&self, ray: usize, along: f64) -> Vec<f64> {
        let ends = self.start().iter().zip(&self.rays[ray]).zip(self.numbers);
        let value = |((&start, &end), number): ((&f64, &f64), &Number)| match along {
            _ if start == end => start,
            1.0.. => end,
            _ => {
                (number.fitted(start + along * (end - start))).clamp(start.min(end), start.max(end))
            }
        };
        ends.map(value).collect()
    }

    /// The point of a ray that has these values, if there is one.
    fn known(&self, ray: usize, values: &[f64]) -> Option<usize> {
        let is_it =
            |point: &Point| (point.ray == ray || point.along == 0.0) && point.values == values;
        self.points.iter().position(is_it)
    }

    /// The point nearest to `along` that the numbers can be at. A new one has no runs yet.
    fn point_at(&mut self, ray: usize, along: f64) -> usize {
        let values = self.values_at(ray, along);
        self.known(ray, &values).unwrap_or_else(|| {
            self.points.push(Point {
                ray,
                along: self.distance(&values) / self.distance(&self.rays[ray]),
                values,
                runs: 0,
                samples: Vec::new(),
                gap: None,
            });
            self.points.len() - 1
        })
    }

    /// Plays a point until it has had `runs`, and more if it takes more to give a figure.
    fn play(&mut self, point: usize, runs: usize) -> Result<(), E> {
        let point = &mut self.points[point];
        let mut runs = if self.goal.is_exact() { 1 } else { runs };
        while point.runs < runs {
            let samples = (self.sampler)(&point.values, runs - point.runs)?;
            point.runs = runs;
            let Some(samples) = samples else {
                point.gap = None;
                break;
            };
            point.samples.extend(samples);
            point.gap = self.goal.gap(&point.samples);
            if point.gap.is_none() && !self.goal.is_exact() && 4 * runs < self.effort {
                runs *= 2;
            }
        }
        Ok(())
    }

    /// Whether a point is past the aim, once that is known.
    fn is_past(&self, point: usize) -> Option<bool> {
        let point = &self.points[point];
        match point.gap {
            None => Some(false),
            Some(gap) if gap.high <= 0.0 || gap.low > 0.0 || point.runs >= self.effort => {
                Some(gap.value <= 0.0)
            }
            Some(_) => None,
        }
    }

    fn gap(&self, point: usize) -> f64 {
        self.points[point]
            .gap
            .map_or(f64::INFINITY, |gap| gap.value)
    }

    /// The points after the start that have a figure, the most promising first, and of equal ones the nearest.
    fn by_gap(&self, is_wanted: impl Fn(&Point) -> bool) -> Vec<usize> {
        let mut points = Vec::from_iter(1..self.points.len());
        points.retain(|own| self.points[*own].gap.is_some() && is_wanted(&self.points[*own]));
        let distance = |point: usize| self.distance(&self.points[point].values);
        points.sort_by(|&a, &b| {
            (self.gap(a).total_cmp(&self.gap(b))).then(distance(a).total_cmp(&distance(b)))
        });
        points
    }

    /// The first ray, from `first` on, that is found to cross the aim.
    fn scan(&mut self, first: usize) -> Result<Option<usize>, E> {
        let mut rays = Vec::from_iter(first..self.rays.len());
        rays.retain(|ray| self.jumps.iter().all(|(own, _)| own != ray));
        for distance in SCAN {
            for &ray in &rays {
                let point = self.point_at(ray, distance / self.distance(&self.rays[ray]));
                self.play(point, MIN_RUNS)?;
                if point > 0 && self.is_past(point) == Some(true) {
                    return Ok(Some(ray));
                }
            }
        }
        // No point is clearly past, but some may be.
        let mut spent = 0;
        while spent < 2 * self.effort {
            let mut open = self.by_gap(|point| rays.contains(&point.ray)).into_iter();
            let Some(point) = open.find(|point| self.is_past(*point).is_none()) else {
                break;
            };
            let runs = self.points[point].runs;
            self.play(point, 2 * runs)?;
            spent += runs;
            if self.is_past(point) == Some(true) {
                return Ok(Some(self.points[point].ray));
            }
        }
        Ok(None)
    }

    /// The first point of a ray that is past the aim, the last before it that is not, and those between them.
    fn bracket(&self, ray: usize) -> (usize, Vec<usize>, usize) {
        let mut points =
            Vec::from_iter((1..self.points.len()).filter(|own| self.points[*own].ray == ray));
        points.sort_by(|a, b| self.points[*a].along.total_cmp(&self.points[*b].along));
        let (mut short, mut between) = (0, Vec::new());
        for point in points {
            match self.is_past(point) {
                Some(true) => return (short, between, point),
                Some(false) => (short, between) = (point, Vec::new()),
                None => between.push(point),
            }
        }
        (short, between, short)
    }

    /// Where the gap is 0, by the line from the pooled points to the end of the bracket on the other side of the aim.
    fn root(&self, short: usize, between: &[usize], past: usize) -> f64 {
        let place = |point: usize| [self.points[point].along, self.gap(point)];
        let (mut from, mut to) = (place(short), place(past));
        if between.is_empty() {
            // A step is found no slower than by bisection.
            let share = (from[1] / (from[1] - to[1])).clamp(0.25, 0.75);
            return from[0] + (to[0] - from[0]) * if share.is_nan() { 0.5 } else { share };
        }
        let runs = |point: &usize| self.points[*point].runs as f64;
        let pooled = [0, 1].map(|axis| {
            let sum: f64 = between
                .iter()
                .map(|own| runs(own) * place(*own)[axis])
                .sum();
            sum / between.iter().map(runs).sum::<f64>()
        });
        if pooled[1] > 0.0 {
            from = pooled;
        } else {
            to = pooled;
        }
        let share = from[1] / (from[1] - to[1]);
        from[0]
            + (to[0] - from[0])
                * if share.is_nan() {
                    1.0
                } else {
                    share.clamp(0.0, 1.0)
                }
    }

    /// Gives nothing if the ray only seemed to cross, or jumps over the target.
    fn narrow(&mut self, ray: usize) -> Result<Option<Vec<f64>>, E> {
        let mut answer = self.rays[ray].clone();
        for _ in 0..MAX_STEPS {
            let (short, between, past) = self.bracket(ray);
            if past == short {
                return Ok(None);
            }
            let root = self.root(short, &between, past);
            let pooled: usize = between.iter().map(|own| self.points[*own].runs).sum();
            // An end that was decided by a lucky few runs would draw the answer to itself.
            if pooled >= TRUSTED_RUNS && self.confirm([short, past])? {
                continue;
            }
            answer = self.values_at(ray, root);
            if pooled >= self.effort {
                break;
            }
            let along = |point: &usize| self.points[*point].along;
            let mut choices = vec![root];
            choices.extend(between.iter().map(along));
            choices.push(along(&short).midpoint(along(&past)));
            choices.sort_by(|a, b| (a - root).abs().total_cmp(&(b - root).abs()));
            let is_inside = |along: &f64| {
                let known = self.known(ray, &self.values_at(ray, *along));
                known.is_none_or(|point| between.contains(&point))
            };
            let Some(next) = choices.into_iter().find(is_inside) else {
                if self.confirm([short, past])? {
                    continue;
                }
                let (values, is_inside) = self.better_neighbour(short, past)?;
                if !is_inside {
                    self.jumps.push((ray, values.clone()));
                }
                return Ok(is_inside.then_some(values));
            };
            let point = self.point_at(ray, next);
            let mut runs = self.points[point].runs;
            let most = runs + pooled.clamp(MIN_RUNS, MIN_RUNS.max(self.effort - pooled));
            while runs < most && (runs == 0 || self.is_past(point).is_none()) {
                runs = (2 * runs).clamp(MIN_RUNS, most);
                self.play(point, runs)?;
            }
        }
        Ok(Some(answer))
    }

    /// Brings the ends of a bracket to [`TRUSTED_RUNS`]. Returns whether either had fewer.
    fn confirm(&mut self, ends: [usize; 2]) -> Result<bool, E> {
        let mut has_played = false;
        for end in ends {
            let runs = self.points[end].runs;
            if self.points[end].gap.is_some() {
                self.play(end, TRUSTED_RUNS)?;
            }
            has_played |= self.points[end].runs > runs;
        }
        Ok(has_played)
    }

    /// Chooses between two points that have the aim between them, and no other values. Says too whether that meets the target.
    fn better_neighbour(&mut self, short: usize, past: usize) -> Result<(Vec<f64>, bool), E> {
        let depth = |search: &Self, point: usize| {
            let own = &search.points[point];
            let depth = own.gap.and_then(|_| search.goal.depth(&own.samples));
            depth.unwrap_or([f64::NEG_INFINITY; 2])
        };
        let mut runs = MIN_RUNS;
        while depth(self, short)[1] < 0.0 && depth(self, past)[1] < 0.0 && 2 * runs < self.effort {
            runs *= 2;
            self.play(short, runs)?;
            self.play(past, runs)?;
        }
        let [short_depth, past_depth] = [short, past].map(|point| depth(self, point));
        let is_short_better = short_depth[1] >= 0.0 || short_depth[0] >= past_depth[0];
        let better = if is_short_better { short } else { past };
        Ok((
            self.points[better].values.clone(),
            depth(self, better)[0] >= 0.0,
        ))
    }

    /// The end of a ray, unless a point before one is clearly better or just as good, or nothing is clearly better than the start.
    fn nearest(&mut self) -> Result<Vec<f64>, E> {
        for end in self.by_gap(|point| point.along >= 1.0) {
            self.play(end, 4 * MIN_RUNS)?;
        }
        let [end, inner] = [true, false].map(|is_end| {
            let points = self.by_gap(|point| (point.along >= 1.0) == is_end);
            points.first().copied()
        });
        let mut best = 0;
        for point in end.into_iter().chain(inner) {
            self.play(point, self.effort / 4)?;
            let is_clearly_better = self.points[point]
                .gap
                .is_some_and(|own| own.high < self.gap(best));
            if is_clearly_better || best > 0 && self.gap(point) == self.gap(best) {
                best = point;
            }
        }
        Ok(self.points[best].values.clone())
    }
}
