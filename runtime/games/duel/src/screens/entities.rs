//! Draws projectiles, areas and walls, and the warnings that come before them.

use std::f32::consts::TAU;

use egui::{Color32, Mesh, Pos2, Shape, Ui, Vec2, vec2};
use playbench_core::{Art, Project};
use playbench_player::window::CanvasPalette;
use playbench_ui::art::Picture;

use super::arena_view::ArenaView;
use crate::rules::space::{Vector, direction_of};
use crate::rules::{Area, Content, Entity, Fight, Terrain};
use crate::schema::{Effect, Shape as Outline};

/// With more than this nothing could be made out, so only the newest are drawn.
const MAX_DRAWN: usize = 500;
const WARNING_SIGN: &str = "⚠️";

/// How far a thing has got.
#[derive(Clone, Copy)]
enum EntityPhase {
    /// From 0 to 1.
    Warning(f32),
    /// The fraction of its full strength that it is drawn with, which falls as it ends.
    Live(f32),
}

struct EntityPainter<'a> {
    ui: &'a Ui,
    project: &'a Project,
    arena_view: ArenaView,
    entity: &'a Entity,
    color: Color32,
    progress: EntityPhase,
}

pub(super) fn paint(
    ui: &Ui,
    project: &Project,
    arena_view: ArenaView,
    content: &Content,
    fight: &Fight,
    terrain: &Terrain,
) {
    for entity in &fight.entities[fight.entities.len().saturating_sub(MAX_DRAWN)..] {
        let Some((effect, (_, default_color))) = content
            .effect(&entity.cause.part)
            .zip(content.look(&entity.cause.part.source, entity.cause.holder))
        else {
            continue;
        };
        let (warning, life) = Entity::durations(effect);
        let progress = match entity.age.checked_sub(warning + 1) {
            None if warning > 0 => EntityPhase::Warning(entity.age as f32 / warning as f32),
            lived => EntityPhase::Live(
                (life.saturating_sub(lived.unwrap_or(0)) as f32 / life.min(20) as f32)
                    .clamp(0.3, 1.0),
            ),
        };
        let painter = |color: &Option<_>| EntityPainter {
            ui,
            project,
            arena_view,
            entity,
            color: CanvasPalette::color(color.unwrap_or(default_color)),
            progress,
        };
        match effect {
            Effect::Projectile {
                radius, art, color, ..
            } => painter(color).projectile(*radius, art.as_ref()),
            Effect::Area {
                shape,
                art,
                color,
                effects,
                ..
            } => painter(color).area(
                entity.area(*shape, terrain),
                art.as_ref(),
                !effects.is_empty(),
            ),
            Effect::Wall { .. } => {
                if let Some(wall) = entity.wall(content) {
                    painter(&None).wall(wall.corners());
                }
            }
            _ => {}
        }
    }
}

impl EntityPainter<'_> {
    fn strength(&self) -> f32 {
        match self.progress {
            EntityPhase::Warning(_) => 0.75 + 0.25 * (self.entity.age as f32 * 0.5).sin(),
            EntityPhase::Live(strength) => strength,
        }
    }

    fn paint_warning_sign(&self, at: Vector) {
        let inside = self
            .arena_view
            .rect
            .shrink(0.5 * self.arena_view.scale)
            .clamp(self.arena_view.screen_from_arena(at));
        self.arena_view.art(
            self.ui,
            self.project,
            &WARNING_SIGN.into(),
            self.arena_view.arena_from_screen(inside),
            0.8,
            Color32::WHITE.gamma_multiply(self.strength()),
        );
    }

    fn projectile(&self, radius: f32, art: Option<&Art>) {
        let Self {
            arena_view,
            entity,
            color,
            ..
        } = self;
        let painter = self.ui.painter();
        let centre = arena_view.screen_from_arena(entity.at);
        if let EntityPhase::Warning(_) = self.progress {
            let path = [entity.at, entity.at + entity.direction * 14.0]
                .map(|end| arena_view.screen_from_arena(end));
            painter.extend(Shape::dashed_line(
                &path,
                arena_view.stroke(0.07, color.gamma_multiply(self.strength())),
                0.35 * arena_view.scale + 1.0,
                0.3 * arena_view.scale + 1.0,
            ));
            return self.paint_warning_sign(entity.at + entity.direction * 0.7);
        }
        let tail = (entity.speed * 0.06).min(entity.speed * entity.age as f32 / 60.0);
        painter.line_segment(
            [
                centre,
                arena_view.screen_from_arena(entity.at - entity.direction * tail),
            ],
            arena_view.stroke(radius, color.gamma_multiply(0.45)),
        );
        painter.circle_filled(
            centre,
            radius * 1.25 * arena_view.scale,
            color.gamma_multiply(if art.is_some() { 0.45 } else { 1.0 }),
        );
        match art {
            // Emoji face left.
            Some(art) => {
                let size =
                    vec2(-entity.direction.x.signum(), 1.0) * 2.4 * radius * arena_view.scale;
                painter.add(
                    Picture::of(self.ui.ctx(), self.project, art.as_str(), size.y).shape(
                        centre,
                        size,
                        0.25 * (entity.age as f32 * 0.4).sin(),
                        Color32::WHITE,
                    ),
                );
            }
            None => {
                painter.circle_filled(centre, radius * 0.6 * arena_view.scale, Color32::WHITE);
            }
        }
    }

    /// The outline of a cover, grown to `fraction` of its size, and a point from which all of it can be seen.
    fn outline(
        &self,
        Area {
            at,
            direction,
            shape,
        }: Area,
        fraction: f32,
    ) -> (Pos2, Vec<Pos2>) {
        let points = match shape {
            Outline::Round { radius, degrees } => {
                let rim = (0..=40_u8).map(|step| {
                    at + direction_of(degrees * (f32::from(step) / 40.0 - 0.5)).rotate(direction)
                        * radius
                        * fraction
                });
                rim.take(if degrees < 360.0 { 41 } else { 40 })
                    .chain((degrees < 360.0).then_some(at))
                    .collect()
            }
            Outline::Beam { length, width, .. } => {
                let (along, across) = (
                    direction * length,
                    direction.perp() * width / 2.0 * fraction,
                );
                vec![
                    at + across,
                    at + across + along,
                    at - across + along,
                    at - across,
                ]
            }
            Outline::Everywhere => {
                let rect = self.arena_view.rect.shrink(0.1 * self.arena_view.scale);
                let top = rect.bottom() - rect.height() * fraction;
                return (
                    rect.center_bottom(),
                    vec![
                        rect.left_bottom(),
                        rect.with_min_y(top).left_top(),
                        rect.with_min_y(top).right_top(),
                        rect.right_bottom(),
                    ],
                );
            }
        };
        (
            self.arena_view.screen_from_arena(at),
            Vec::into_iter(points)
                .map(|point| self.arena_view.screen_from_arena(point))
                .collect(),
        )
    }

    fn fill(&self, cover: Area, fraction: f32, color: Color32) {
        let ((middle, rim), mut mesh) = (self.outline(cover, fraction), Mesh::default());
        let count = rim.len() as u32;
        for point in rim.into_iter().chain([middle]) {
            mesh.colored_vertex(point, color);
        }
        for index in 0..count {
            mesh.add_triangle(count, index, (index + 1) % count);
        }
        self.ui.painter().add(mesh);
    }

    /// One that does nothing is only its picture.
    fn area(&self, cover: Area, art: Option<&Art>, has_effects: bool) {
        let (
            Self {
                arena_view, color, ..
            },
            strength,
        ) = (self, self.strength());
        let (middle, size) = match cover.shape {
            Outline::Round { radius, degrees } if degrees < 360.0 => (
                cover.at + cover.direction * radius * 0.65,
                (radius * 0.5).min(1.6),
            ),
            Outline::Round { radius, .. } => (
                cover.at,
                if has_effects {
                    radius.min(2.0)
                } else {
                    2.4 * radius
                },
            ),
            Outline::Beam { length, width, .. } => {
                (cover.at + cover.direction * (length / 2.0).min(1.2), width)
            }
            Outline::Everywhere => (
                arena_view.arena_from_screen(arena_view.rect.center()) + Vector::Y * 2.0,
                3.0,
            ),
        };
        let mut rim = self.outline(cover, 1.0).1;
        match self.progress {
            _ if !has_effects => {}
            EntityPhase::Warning(fraction) => {
                self.fill(cover, 1.0, color.gamma_multiply(0.08));
                self.fill(cover, fraction, color.gamma_multiply(0.2));
                rim.push(rim[0]);
                self.ui.painter().extend(Shape::dashed_line(
                    &rim,
                    arena_view.stroke(0.07, color.gamma_multiply(strength)),
                    0.35 * arena_view.scale + 1.0,
                    0.2 * arena_view.scale + 1.0,
                ));
            }
            EntityPhase::Live(_) => {
                let is_beam = matches!(cover.shape, Outline::Beam { .. });
                self.fill(
                    cover,
                    1.0,
                    color.gamma_multiply(strength * if is_beam { 0.85 } else { 0.4 }),
                );
                if is_beam {
                    self.fill(
                        cover,
                        0.4 + 0.1 * (self.entity.age as f32 * TAU / 6.0).sin(),
                        Color32::WHITE.gamma_multiply(strength),
                    );
                }
                self.ui.painter().add(Shape::closed_line(
                    rim,
                    arena_view.stroke(
                        0.08,
                        color
                            .lerp_to_gamma(Color32::WHITE, 0.5)
                            .gamma_multiply(strength),
                    ),
                ));
            }
        }
        match (art, self.progress) {
            (Some(art), EntityPhase::Live(_)) => arena_view.art(
                self.ui,
                self.project,
                art,
                middle,
                size,
                Color32::WHITE.gamma_multiply(strength),
            ),
            (Some(art), EntityPhase::Warning(_)) if cover.shape == Outline::Everywhere => {
                arena_view.art(self.ui, self.project, art, middle, size, Color32::WHITE);
                for side in [-1.0, 1.0] {
                    self.paint_warning_sign(middle + Vector::X * side * 0.8 * size);
                }
            }
            (Some(art), EntityPhase::Warning(_)) => arena_view.art(
                self.ui,
                self.project,
                art,
                middle,
                size,
                Color32::WHITE.gamma_multiply(0.6 * strength),
            ),
            (None, EntityPhase::Warning(_)) if self.entity.cause.holder.is_none() => {
                self.paint_warning_sign(middle);
            }
            (None, _) => {}
        }
    }

    fn wall(&self, corners: [Vector; 4]) {
        let [low, high] =
            [[0, 1], [2, 3]].map(|[one, other]| corners[one].midpoint(corners[other]));
        let count = (low.distance(high) / 0.4).ceil();
        for puff in (0..count as u16).map(|puff| low.lerp(high, (f32::from(puff) + 0.5) / count)) {
            let centre = self.arena_view.screen_from_arena(puff);
            self.ui.painter().circle_filled(
                centre + Vec2::splat(0.04 * self.arena_view.scale),
                0.32 * self.arena_view.scale,
                Color32::BLACK.gamma_multiply(0.3 * self.strength()),
            );
            self.ui.painter().circle_filled(
                centre,
                0.3 * self.arena_view.scale,
                self.color.gamma_multiply(self.strength()),
            );
        }
    }
}
