//! Short-lived effects over a game: words that rise, rings, bursts and flashes of a line.

use egui::emath::easing::cubic_out;
use egui::{Align2, Color32, FontId, Painter, Pos2, Vec2};

use super::canvas::{Canvas, ink_on};

/// With more than this at once nothing could be made out, so the oldest go.
const MOST: usize = 200;
const BURST_DOTS: u8 = 9;

/// Sizes and places are in the game's own coordinates.
pub enum Particle {
    /// Words of this height in units.
    Words(String, f32),
    /// A ring that grows to this radius.
    Ring(f32),
    /// Dots that fly out to this radius.
    Burst(f32),
    /// A dot that flies to this place.
    Shot(Pos2),
    /// A line to this place.
    Beam(Pos2),
}

struct Living {
    spark: Particle,
    at: Pos2,
    color: Color32,
    age: u16,
}

impl Particle {
    fn ticks(&self) -> u16 {
        match self {
            Self::Words(..) => 45,
            Self::Ring(_) | Self::Burst(_) => 20,
            Self::Shot(_) => 14,
            Self::Beam(_) => 12,
        }
    }
}

#[derive(Default)]
pub struct Particles(std::collections::VecDeque<Living>);

impl Particles {
    pub fn add(&mut self, at: Pos2, color: Color32, spark: Particle) {
        self.0.push_back(Living {
            spark,
            at,
            color,
            age: 0,
        });
        self.0.drain(..self.0.len().saturating_sub(MOST));
    }

    pub fn tick(&mut self) {
        self.0.iter_mut().for_each(|living| living.age += 1);
        self.0.retain(|living| living.age < living.spark.ticks());
    }

    pub fn is_moving(&self) -> bool {
        !self.0.is_empty()
    }

    pub fn paint(&self, canvas: &Canvas<'_>, screen_from_game: impl Fn(Pos2) -> Pos2) {
        self.paint_on(canvas.ui.painter(), canvas.unit, screen_from_game);
    }

    pub fn paint_on(&self, painter: &Painter, unit: f32, screen_from_game: impl Fn(Pos2) -> Pos2) {
        let scale = screen_from_game(Pos2::ZERO).distance(screen_from_game(Pos2::new(1.0, 0.0)));
        for Living {
            spark,
            at,
            color,
            age,
        } in &self.0
        {
            let share = f32::from(*age) / f32::from(spark.ticks());
            let (at, gone, faded) = (
                screen_from_game(*at),
                cubic_out(share),
                color.gamma_multiply(1.0 - share * share),
            );
            match spark {
                Particle::Words(words, size) => {
                    let (at, font) = (
                        at - Vec2::Y * gone * 26.0 * unit,
                        FontId::proportional((size * unit).round()),
                    );
                    // They pass over light and dark things, so they have an edge of the other kind.
                    let edge = ink_on(*color).gamma_multiply((1.0 - share).powi(2));
                    for way in [Vec2::LEFT, Vec2::UP, Vec2::RIGHT, Vec2::DOWN] {
                        painter.text(
                            at + way * unit.round().max(1.0),
                            Align2::CENTER_CENTER,
                            words,
                            font.clone(),
                            edge,
                        );
                    }
                    painter.text(at, Align2::CENTER_CENTER, words, font, faded);
                }
                Particle::Ring(radius) => {
                    painter.circle(
                        at,
                        radius * scale * gone,
                        faded.gamma_multiply(0.12),
                        (2.0 * unit, faded),
                    );
                }
                Particle::Burst(radius) => {
                    for dot in 0..BURST_DOTS {
                        let way = Vec2::angled(
                            f32::from(dot) / f32::from(BURST_DOTS) * std::f32::consts::TAU + at.x,
                        );
                        painter.circle_filled(
                            at + way * *radius * scale * gone,
                            3.5 * unit * (1.0 - share),
                            faded,
                        );
                    }
                }
                Particle::Shot(target) => {
                    let head = at.lerp(screen_from_game(*target), (0.3 + share).min(1.0));
                    painter.line_segment([at, head], (2.5 * unit, faded));
                    painter.circle(
                        head,
                        3.5 * unit,
                        *color,
                        (unit, Color32::from_black_alpha(150)),
                    );
                }
                Particle::Beam(end) => {
                    painter.line_segment(
                        [at, screen_from_game(*end)],
                        (5.0 * unit * (1.0 - share), faded),
                    );
                }
            }
        }
    }
}
