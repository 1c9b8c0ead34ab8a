//! A fight as it is seen: the arena, the fighters and their things, with the particles of what has happened.

use egui::{Align2, Color32, FontId, Pos2, Rect, Shape, Ui, Vec2};
use playbench_core::Project;
use playbench_player::window::{Particle, Particles};
use playbench_sim::Seat;

use super::arena_view::{ArenaView, point};
use super::entities;
use super::fighters::{FighterSprite, Viewpoint, paint_blindness};
use super::hud::color_of;
use super::input::only_local_seat;
use crate::rules::space::Vector;
use crate::rules::{Content, Duel, Event, Phase, Reason};
use crate::schema::Stat;

const HURT: Color32 = Color32::from_rgb(255, 110, 100);
const HEALED: Color32 = Color32::from_rgb(130, 255, 160);

#[derive(Default)]
pub(crate) struct Scene {
    pub(super) shows_colliders: bool,
    pub(super) shows_stats: bool,
    /// The player's, in an online match.
    pub(super) online_seat: Option<Seat>,
    pub(super) sprites: [FighterSprite; 2],
    particles: Particles,
    /// In metres.
    shake: f32,
    ticks: u32,
}

impl Scene {
    pub(crate) fn on_event(&mut self, event: &Event, content: &Content, duel: &Duel) {
        let at = |seat| point(duel.fight.at(seat));
        let color = |seat: Seat| color_of(content, seat);
        let feet = |seat| at(seat) - Vec2::Y * content.settings.fighter.radius;
        let mut add_text = |seat, text: String, size, color| {
            self.particles
                .add(at(seat) + Vec2::Y * 1.2, color, Particle::Text(text, size));
        };
        match *event {
            Event::RoundSetUp => {
                self.sprites = Default::default();
                self.particles = Particles::default();
                self.shake = 0.0;
            }
            Event::Jumped(seat) | Event::Landed(seat) => {
                self.sprites[seat].squash = if *event == Event::Jumped(seat) {
                    -0.22
                } else {
                    0.25
                };
                if !duel.fight.stats(content, seat).is_hidden {
                    self.particles.add(
                        feet(seat),
                        Color32::from_white_alpha(110),
                        Particle::Ring(0.45),
                    );
                }
            }
            Event::Used(seat, _) => self.sprites[seat].squash = 0.15,
            Event::Hit(seat, damage) => {
                add_text(seat, damage.to_string(), 22.0, Color32::WHITE);
                self.particles.add(at(seat), HURT, Particle::Burst(1.6));
                self.sprites[seat].flash = 7;
                self.shake = self.shake.max((damage as f32 / 160.0).min(0.3));
            }
            Event::Missed(seat) => {
                add_text(seat, "0".to_owned(), 18.0, Color32::LIGHT_BLUE);
                self.particles
                    .add(at(seat), Color32::LIGHT_BLUE, Particle::Ring(1.1));
            }
            Event::HpChanged(seat, change) => add_text(
                seat,
                format!("{change:+}"),
                16.0,
                if change > 0 { HEALED } else { HURT },
            ),
            Event::Recharged(seat, seconds) => {
                let icon = if seconds < 0.0 {
                    playbench_ui::Icon::Zap
                } else {
                    playbench_ui::Icon::Hourglass
                };
                add_text(
                    seat,
                    icon.unicode().to_string(),
                    18.0,
                    if seconds < 0.0 { Color32::YELLOW } else { HURT },
                );
            }
            Event::Teleported(seat, from) => {
                self.particles
                    .add(point(from), color(seat), Particle::Beam(at(seat)));
                for end in [point(from), at(seat)] {
                    self.particles.add(end, color(seat), Particle::Ring(1.1));
                }
            }
            Event::Impact(place) => {
                self.particles
                    .add(point(place), Color32::WHITE, Particle::Burst(0.6));
            }
            Event::Point(winner, Reason::KnockOut | Reason::Fall) => {
                let loser = winner.other();
                for particle in [Particle::Ring(3.5), Particle::Burst(3.0)] {
                    self.particles.add(at(loser), color(loser), particle);
                }
                self.shake = 0.4;
            }
            _ => {}
        }
    }

    pub(crate) fn tick(&mut self, duel: &Duel) {
        self.particles.tick();
        self.shake *= 0.85;
        self.ticks = self.ticks.wrapping_add(1);
        for seat in Seat::BOTH {
            self.sprites[seat].tick(&duel.fight.fighters[seat], duel.phase == Phase::Fight);
        }
    }

    /// Returns where in `area` the arena is.
    pub(crate) fn paint(
        &self,
        ui: &mut Ui,
        project: &Project,
        area: Rect,
        content: &Content,
        duel: &Duel,
    ) -> ArenaView {
        let (fight, clip) = (&duel.fight, ui.clip_rect());
        let (arena, terrain) = (fight.arena(content), fight.terrain(content));
        let still = ArenaView::fit(area, arena);
        let arena_view = ArenaView {
            rect: still.rect.translate(
                Vec2::angled((self.ticks % 1000) as f32 * 2.4) * self.shake * still.scale,
            ),
            ..still
        };
        ui.shrink_clip_rect(still.rect);
        arena_view.paint(ui, project, arena, content.theme_of(arena), fight.clock);
        let view = |seat| Viewpoint {
            seat,
            only_local: only_local_seat(duel, self.online_seat),
        };
        entities::paint(ui, project, arena_view, content, fight, &terrain);
        for seat in Seat::BOTH.into_iter().rev() {
            self.sprites[seat].paint(ui, project, arena_view, content, duel, view(seat));
        }
        for seat in Seat::BOTH {
            paint_blindness(ui, project, arena_view, content, duel, view(seat));
        }
        self.particles.paint_on(
            ui.painter(),
            (arena_view.scale / 32.0).max(0.6),
            |at: Pos2| arena_view.screen_from_arena(Vector::new(at.x, at.y)),
        );
        if self.shows_colliders {
            let line = arena_view.stroke(0.0, Color32::MAGENTA);
            ui.painter()
                .extend(terrain.colliders.iter().map(|collider| {
                    Shape::closed_line(
                        collider
                            .corners()
                            .map(|corner| arena_view.screen_from_arena(corner))
                            .into(),
                        line,
                    )
                }));
            ui.painter().extend(Seat::BOTH.map(|seat| {
                Shape::circle_stroke(
                    arena_view.screen_from_arena(fight.at(seat)),
                    content.settings.fighter.radius * arena_view.scale,
                    line,
                )
            }));
        }
        if self.shows_stats {
            for seat in Seat::BOTH {
                paint_stats(ui, still.rect, content, duel, seat);
            }
        }
        ui.set_clip_rect(clip);
        still
    }
}

fn paint_stats(ui: &Ui, rect: Rect, content: &Content, duel: &Duel, seat: Seat) {
    let (stats, base) = (duel.fight.stats(content, seat), content.settings.fighter);
    let line = |stat: Stat| match stat {
        Stat::MaxHp => format!("{stat:?} {}", duel.fight.fighters[seat].max_hp),
        Stat::Speed => format!("{stat:?} {:.1}", stats.of(stat, base.speed)),
        Stat::JumpHeight => format!("{stat:?} {:.1}", stats.of(stat, base.jump_height)),
        Stat::Gravity => format!("{stat:?} {:.1}", stats.of(stat, base.gravity)),
        Stat::Dodge | Stat::AirJumps => format!("{stat:?} {:.0}", stats.of(stat, 0.0)),
        _ => format!(
            "{stat:?} {:+.0} ×{:.2}",
            stats.added(stat),
            stats.factor(stat)
        ),
    };
    let galley = ui.painter().layout_no_wrap(
        Stat::ALL.map(line).join("\n"),
        FontId::monospace(10.0),
        Color32::WHITE,
    );
    let place = [Align2::LEFT_TOP, Align2::RIGHT_TOP][seat]
        .align_size_within_rect(galley.size(), rect.shrink(6.0));
    ui.painter()
        .rect_filled(place.expand(3.0), 3, Color32::from_black_alpha(150));
    ui.painter().galley(place.min, galley, Color32::WHITE);
}
