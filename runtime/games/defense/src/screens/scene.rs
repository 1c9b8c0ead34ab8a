//! What moves on the field: units, monsters, shots and their effects.

use egui::{Align2, Color32, Pos2, Rect, vec2};
use playbench_player::window::cells::point_of;
use playbench_player::window::sliding::{Sprite, TileMotion};
use playbench_player::window::{Canvas, CanvasPalette, Particle, Particles, text_color_on};
use playbench_sim::Cell;

use super::field::{FieldView, point};
use crate::rules::{Content, Enemy, Event, Fight};
use crate::schema::Targeting;

const FLASH_TICKS: u8 = 6;
/// Past this many monsters the rest are hidden behind them anyway.
const MAX_DRAWN: usize = 600;
pub(super) const DAMAGE: Color32 = Color32::from_rgb(0xf0, 0x50, 0x48);
pub(super) const HEALTH: Color32 = Color32::from_rgb(0x62, 0xd2, 0x6f);
pub(super) const ICE: Color32 = Color32::from_rgb(0x8f, 0xd8, 0xff);

#[derive(Default)]
pub(super) struct Scene {
    tiles: TileMotion,
    particles: Particles,
    /// The monsters that were just hit, each with the ticks that it still flashes.
    flashes: std::collections::BTreeMap<u32, u8>,
    /// The colour of the last shot, which its splashes have too.
    shot_color: Color32,
}

impl Scene {
    pub(super) fn on_event(&mut self, event: &Event, fight: &Fight, content: &Content) {
        let color_of = |rank| CanvasPalette::color(content.unit(rank).color);
        let accent = CanvasPalette::color(content.settings.colors.accent);
        match *event {
            Event::Started => *self = Self::default(),
            Event::Summoned(cell) => self.tiles.spawned(cell),
            Event::Raised(cell) => {
                self.tiles.spawned(cell);
                self.particles
                    .add(point_of(cell), accent, Particle::Ring(0.9));
            }
            Event::Slid(ref slide) => {
                self.tiles.slid(slide);
                for &(cell, rank) in &slide.merges {
                    self.particles
                        .add(point_of(cell), color_of(rank), Particle::Burst(0.9));
                }
            }
            Event::Shot(cell, end) => {
                let rank = fight.board.get(cell);
                let particle = match content.unit(rank).targeting {
                    Targeting::All => Particle::Ring(fight.stats(content, rank).range as f32),
                    Targeting::Line { .. } => Particle::Beam(point(end)),
                    _ => Particle::Shot(point(end)),
                };
                self.shot_color = color_of(rank).lerp_to_gamma(Color32::WHITE, 0.25);
                self.particles
                    .add(point_of(cell), self.shot_color, particle);
            }
            Event::Splashed { at, radius } => {
                self.particles
                    .add(point(at), self.shot_color, Particle::Ring(radius as f32));
            }
            Event::Hit {
                serial,
                at,
                damage,
                is_critical,
            } => {
                self.flashes.insert(serial, FLASH_TICKS);
                if is_critical {
                    self.particles.add(
                        point(at),
                        Color32::WHITE,
                        Particle::Text(format!("{damage}!"), 14.0),
                    );
                }
            }
            Event::Killed { at, gold } => {
                self.particles
                    .add(point(at), Color32::WHITE, Particle::Burst(0.5));
                if gold > 0 {
                    self.particles
                        .add(point(at), accent, Particle::Text(format!("+{gold}"), 12.0));
                }
            }
            Event::Breached(damage) => {
                let route = content.battle_and_route(&fight.battle(content).id).1;
                self.particles
                    .add(point(route.at(route.length())), DAMAGE, Particle::Ring(0.9));
                self.particles.add(
                    point(route.at(route.length())),
                    DAMAGE,
                    Particle::Text(format!("−{damage}"), 18.0),
                );
            }
            Event::NotSummoned
            | Event::WaveBegan(_)
            | Event::Offered
            | Event::Picked(_)
            | Event::Ended(_) => {}
        }
    }

    pub(super) fn tick(&mut self) {
        self.tiles.tick();
        self.particles.tick();
        for left in self.flashes.values_mut() {
            *left -= 1;
        }
        self.flashes.retain(|_, left| *left > 0);
    }

    pub(super) fn is_moving(&self) -> bool {
        self.tiles.is_moving() || self.particles.is_moving() || !self.flashes.is_empty()
    }

    /// `range_cells` are the cells whose range is shown.
    pub(super) fn paint(
        &self,
        canvas: &Canvas<'_>,
        field: &FieldView,
        fight: &Fight,
        content: &Content,
        range_cells: &[Cell],
    ) {
        for Sprite { at, rank, scale } in self.tiles.sprites(&fight.board) {
            paint_unit(canvas, content, field.square(at, 0.9 * scale), rank);
        }
        for &cell in range_cells {
            let rank = fight.board.get(cell);
            let centre = field.screen_from_board(point_of(cell));
            let color = CanvasPalette::color(content.unit(rank).color);
            let radius = fight.stats(content, rank).range as f32 * field.side;
            canvas.ui.painter().with_clip_rect(field.rect).circle(
                centre,
                radius,
                color.gamma_multiply(0.2 / range_cells.len() as f32),
                (2.0 * canvas.unit, color.lerp_to_gamma(Color32::WHITE, 0.5)),
            );
        }
        // The one that came first is drawn last, over the others.
        for enemy in fight.enemies.iter().take(MAX_DRAWN).rev() {
            self.paint_foe(canvas, field, content, fight, enemy);
        }
        self.particles
            .paint(canvas, |at: Pos2| field.screen_from_board(at));
    }

    fn paint_foe(
        &self,
        canvas: &Canvas<'_>,
        field: &FieldView,
        content: &Content,
        fight: &Fight,
        enemy: &Enemy,
    ) {
        let Some(monster) = content.monster(&enemy.id) else {
            return;
        };
        let flash = self
            .flashes
            .get(&enemy.serial)
            .map_or(0.0, |left| f32::from(*left) / f32::from(FLASH_TICKS));
        let hop = (enemy.along as f32 * 7.0).sin().abs() * 0.06;
        let rect = field.square(
            point(enemy.at) - vec2(0.0, hop),
            0.62 * monster.size as f32 * (1.0 + 0.15 * flash),
        );
        if enemy.slow.is_some() {
            canvas.ui.painter().circle_filled(
                rect.center(),
                rect.width() * 0.6,
                ICE.gamma_multiply(0.55),
            );
        }
        canvas.art(
            &monster.art,
            rect,
            Color32::WHITE.lerp_to_gamma(DAMAGE, 0.6 * flash),
        );
        let full_hp = fight.battle(content).hp_of(monster);
        if enemy.hp < full_hp {
            let fraction = enemy.hp as f32 / full_hp as f32;
            let bar = Rect::from_center_size(
                rect.center_top() - vec2(0.0, 3.0 * canvas.unit),
                vec2(rect.width(), 4.0 * canvas.unit),
            );
            canvas.fill(bar.expand(canvas.unit), 2.0, Color32::from_black_alpha(200));
            canvas.fill(
                bar.with_max_x(bar.left() + bar.width() * fraction),
                1.5,
                if fraction > 0.35 { HEALTH } else { DAMAGE },
            );
        }
    }
}

pub(super) fn paint_unit(canvas: &Canvas<'_>, content: &Content, rect: Rect, rank: u8) {
    let (unit, units) = (content.unit(rank), rect.width() / canvas.unit);
    if units < 4.0 {
        return;
    }
    let color = CanvasPalette::color(unit.color);
    canvas.fill(rect, units * 0.11, color);
    canvas.art(
        &unit.art,
        rect.shrink(rect.width() * 0.17)
            .translate(-rect.size() * 0.05),
        Color32::WHITE,
    );
    canvas.text(
        rect.shrink2(vec2(rect.width() * 0.07, 0.0)),
        Align2::RIGHT_BOTTOM,
        &rank.to_string(),
        units * 0.32,
        text_color_on(color),
    );
}
