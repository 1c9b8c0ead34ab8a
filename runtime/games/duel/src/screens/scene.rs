//! A fight as it is seen: the arena, the fighters and their things, with the sparks of what has happened.

use egui::{Align2, Color32, FontId, Pos2, Rect, Shape, Ui, Vec2};
use playbench_core::Project;
use playbench_player::window::{Particle, Particles};
use playbench_sim::Seat;

use super::entities;
use super::fighters::{Cat, Viewed, paint_blindfold};
use super::hud::color_of;
use super::input::lone_seat;
use super::stage::{Stage, point};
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
    pub(super) cats: [Cat; 2],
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
        let mut say = |seat, words: String, size, color| {
            self.particles.add(
                at(seat) + Vec2::Y * 1.2,
                color,
                Particle::Words(words, size),
            );
        };
        match *event {
            Event::RoundSetUp => (self.cats, self.particles, self.shake) = Default::default(),
            Event::Jumped(seat) | Event::Landed(seat) => {
                self.cats[seat].squash = if *event == Event::Jumped(seat) {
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
            Event::Used(seat, _) => self.cats[seat].squash = 0.15,
            Event::Hit(seat, damage) => {
                say(seat, damage.to_string(), 22.0, Color32::WHITE);
                self.particles.add(at(seat), HURT, Particle::Burst(1.6));
                (self.cats[seat].flash, self.shake) =
                    (7, self.shake.max((damage as f32 / 160.0).min(0.3)));
            }
            Event::Missed(seat) => {
                say(seat, "0".to_owned(), 18.0, Color32::LIGHT_BLUE);
                self.particles
                    .add(at(seat), Color32::LIGHT_BLUE, Particle::Ring(1.1));
            }
            Event::HpChanged(seat, change) => say(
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
                say(
                    seat,
                    icon.unicode().to_string(),
                    18.0,
                    if seconds < 0.0 { Color32::YELLOW } else { HURT },
                );
            }
            Event::Teleported(seat, from) => {
                self.particles
                    .add(point(from), color(seat), Particle::Beam(at(seat)));
                [point(from), at(seat)]
                    .into_iter()
                    .for_each(|end| self.particles.add(end, color(seat), Particle::Ring(1.1)));
            }
            Event::Impact(place) => {
                self.particles
                    .add(point(place), Color32::WHITE, Particle::Burst(0.6));
            }
            Event::Point(winner, Reason::KnockOut | Reason::Fall) => {
                let loser = winner.other();
                [Particle::Ring(3.5), Particle::Burst(3.0)]
                    .into_iter()
                    .for_each(|spark| self.particles.add(at(loser), color(loser), spark));
                self.shake = 0.4;
            }
            _ => {}
        }
    }

    pub(crate) fn tick(&mut self, duel: &Duel) {
        self.particles.tick();
        (self.shake, self.ticks) = (self.shake * 0.85, self.ticks.wrapping_add(1));
        Seat::BOTH.into_iter().for_each(|seat| {
            self.cats[seat].tick(&duel.fight.fighters[seat], duel.phase == Phase::Fight);
        });
    }

    /// Returns where in `room` the arena is.
    pub(crate) fn paint(
        &self,
        ui: &mut Ui,
        project: &Project,
        room: Rect,
        content: &Content,
        duel: &Duel,
    ) -> Stage {
        let (fight, clip) = (&duel.fight, ui.clip_rect());
        let (arena, terrain) = (fight.arena(content), fight.terrain(content));
        let still = Stage::fit(room, arena);
        let stage = Stage {
            rect: still.rect.translate(
                Vec2::angled((self.ticks % 1000) as f32 * 2.4) * self.shake * still.scale,
            ),
            ..still
        };
        ui.shrink_clip_rect(still.rect);
        stage.paint(ui, project, arena, content.theme_of(arena), fight.clock);
        let view = |seat| Viewed {
            seat,
            lone: lone_seat(duel, self.online_seat),
        };
        entities::paint(ui, project, stage, content, fight, &terrain);
        Seat::BOTH
            .into_iter()
            .rev()
            .for_each(|seat| self.cats[seat].paint(ui, project, stage, content, duel, view(seat)));
        Seat::BOTH
            .into_iter()
            .for_each(|seat| paint_blindfold(ui, project, stage, content, duel, view(seat)));
        self.particles
            .paint_on(ui.painter(), (stage.scale / 32.0).max(0.6), |at: Pos2| {
                stage.screen_from_arena(Vector::new(at.x, at.y))
            });
        if self.shows_colliders {
            let line = stage.stroke(0.0, Color32::MAGENTA);
            ui.painter()
                .extend(terrain.colliders.iter().map(|collider| {
                    Shape::closed_line(
                        collider
                            .corners()
                            .map(|corner| stage.screen_from_arena(corner))
                            .into(),
                        line,
                    )
                }));
            ui.painter().extend(Seat::BOTH.map(|seat| {
                Shape::circle_stroke(
                    stage.screen_from_arena(fight.at(seat)),
                    content.settings.fighter.radius * stage.scale,
                    line,
                )
            }));
        }
        if self.shows_stats {
            Seat::BOTH
                .into_iter()
                .for_each(|seat| paint_stats(ui, still.rect, content, duel, seat));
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
