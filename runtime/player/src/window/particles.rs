//! Short-lived effects over a game: text that rises, rings, bursts and flashes of a line.

use egui::emath::easing::cubic_out;
use egui::{Align2, Color32, FontId, Painter, Pos2, Vec2};

use super::canvas::{Canvas, text_color_on};

/// With more than this at once nothing could be made out, so the oldest go.
const MAX_PARTICLES: usize = 200;
const BURST_DOTS: u8 = 9;

/// Sizes and places are in the game's own coordinates.
pub enum Particle {
    /// Text of this height in units.
    Text(String, f32),
    /// A ring that grows to this radius.
    Ring(f32),
    /// Dots that fly out to this radius.
    Burst(f32),
    /// A dot that flies to this place.
    Shot(Pos2),
    /// A line to this place.
    Beam(Pos2),
}

struct ActiveParticle {
    particle: Particle,
    at: Pos2,
    color: Color32,
    age: u16,
}

impl Particle {
    fn ticks(&self) -> u16 {
        match self {
            Self::Text(..) => 45,
            Self::Ring(_) | Self::Burst(_) => 20,
            Self::Shot(_) => 14,
            Self::Beam(_) => 12,
        }
    }
}

/// The particles that are on the screen.
#[derive(Default)]
pub struct Particles(std::collections::VecDeque<ActiveParticle>);

impl Particles {
    /// Starts one at `at`.
    pub fn add(&mut self, at: Pos2, color: Color32, particle: Particle) {
        self.0.push_back(ActiveParticle {
            particle,
            at,
            color,
            age: 0,
        });
        self.0.drain(..self.0.len().saturating_sub(MAX_PARTICLES));
    }

    /// Ages them by one tick, and removes those that have ended.
    pub fn tick(&mut self) {
        for active in &mut self.0 {
            active.age += 1;
        }
        self.0.retain(|active| active.age < active.particle.ticks());
    }

    /// Whether there are any.
    pub fn is_moving(&self) -> bool {
        !self.0.is_empty()
    }

    /// Draws them on a canvas.
    pub fn paint(&self, canvas: &Canvas<'_>, screen_from_game: impl Fn(Pos2) -> Pos2) {
        self.paint_on(canvas.ui.painter(), canvas.unit, screen_from_game);
    }

    /// Draws them with any painter, at `unit` points to a unit.
    pub fn paint_on(&self, painter: &Painter, unit: f32, screen_from_game: impl Fn(Pos2) -> Pos2) {
        let scale = screen_from_game(Pos2::ZERO).distance(screen_from_game(Pos2::new(1.0, 0.0)));
        for ActiveParticle {
            particle,
            at,
            color,
            age,
        } in &self.0
        {
            let fraction = f32::from(*age) / f32::from(particle.ticks());
            let at = screen_from_game(*at);
            let eased = cubic_out(fraction);
            let faded = color.gamma_multiply(1.0 - fraction * fraction);
            match particle {
                Particle::Text(text, size) => {
                    let at = at - Vec2::Y * eased * 26.0 * unit;
                    let font = FontId::proportional((size * unit).round());
                    // They pass over light and dark things, so they have an edge of the other kind.
                    let edge = text_color_on(*color).gamma_multiply((1.0 - fraction).powi(2));
                    for direction in [Vec2::LEFT, Vec2::UP, Vec2::RIGHT, Vec2::DOWN] {
                        painter.text(
                            at + direction * unit.round().max(1.0),
                            Align2::CENTER_CENTER,
                            text,
                            font.clone(),
                            edge,
                        );
                    }
                    painter.text(at, Align2::CENTER_CENTER, text, font, faded);
                }
                Particle::Ring(radius) => {
                    painter.circle(
                        at,
                        radius * scale * eased,
                        faded.gamma_multiply(0.12),
                        (2.0 * unit, faded),
                    );
                }
                Particle::Burst(radius) => {
                    for dot in 0..BURST_DOTS {
                        let direction = Vec2::angled(
                            f32::from(dot) / f32::from(BURST_DOTS) * std::f32::consts::TAU + at.x,
                        );
                        painter.circle_filled(
                            at + direction * *radius * scale * eased,
                            3.5 * unit * (1.0 - fraction),
                            faded,
                        );
                    }
                }
                Particle::Shot(target) => {
                    let head = at.lerp(screen_from_game(*target), (0.3 + fraction).min(1.0));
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
                        (5.0 * unit * (1.0 - fraction), faded),
                    );
                }
            }
        }
    }
}
