//! Draws a fighter, with its hit points, its aim and its statuses.

use std::collections::VecDeque;
use std::f32::consts::TAU;

use egui::{Color32, Rect, Shape, Ui, Vec2, vec2};
use playbench_core::{Art, Project};
use playbench_player::window::CanvasPalette;
use playbench_sim::Seat;
use playbench_ui::art::Picture;

use super::arena_view::ArenaView;
use crate::rules::space::Vector;
use crate::rules::{Content, Duel, FighterState, Phase, Status};
use crate::schema::{Effect, Modifier};

/// The picture is larger than the body, for the ears and the tail.
const ART_SIZE: f32 = 2.8;
const MAX_TRAIL: usize = 8;
const MAX_BADGES: usize = 6;

/// A fighter's seat, and that of the one person at the screen unless there are two.
#[derive(Clone, Copy)]
pub(super) struct Viewpoint {
    pub(super) seat: Seat,
    pub(super) only_local: Option<Seat>,
}

/// What is seen of a fighter beyond its state.
#[derive(Default)]
pub(super) struct FighterSprite {
    /// Over 0 it is flat and wide, and under 0 tall.
    pub(super) squash: f32,
    /// The ticks for which it still shows a hit.
    pub(super) flash: u8,
    /// Where it has been while it was rushing, the latest first.
    trail: VecDeque<Vector>,
    /// The fraction of its hit points that its bar shows as just lost.
    pub(super) lagging_hp: f32,
}

pub(super) fn hp_fraction(fighter: &FighterState) -> f32 {
    fighter.hp as f32 / fighter.max_hp.max(1) as f32
}

/// A status's picture, the fraction of its time that is left, and whether it blinds.
fn badge<'a>(content: &'a Content, status: &Status) -> Option<(&'a Art, f32, bool)> {
    let Effect::Status {
        seconds,
        art,
        modifiers,
        ..
    } = content.effect(&status.cause.part)?
    else {
        return None;
    };
    let art = art.as_ref().or(content
        .look(&status.cause.part.source, status.cause.holder)
        .map(|(art, _)| art))?;
    Some((
        art,
        1.0 - status.seconds_run() / seconds,
        modifiers.contains(&Modifier::Blind),
    ))
}

impl FighterSprite {
    pub(super) fn tick(&mut self, fighter: &FighterState, is_fighting: bool) {
        self.squash *= 0.82;
        self.flash = self.flash.saturating_sub(1);
        self.lagging_hp = (self.lagging_hp - 0.012).max(hp_fraction(fighter));
        if fighter.body.rush > 0 && is_fighting {
            self.trail.push_front(fighter.body.at);
            self.trail.truncate(MAX_TRAIL);
        } else {
            self.trail.pop_back();
        }
    }

    pub(super) fn paint(
        &self,
        ui: &Ui,
        project: &Project,
        arena_view: ArenaView,
        content: &Content,
        duel: &Duel,
        Viewpoint { seat, only_local }: Viewpoint,
    ) {
        let (fight, painter, radius) = (&duel.fight, ui.painter(), content.settings.fighter.radius);
        let fighter = &fight.fighters[seat];
        let stats = fight.stats(content, seat);
        let player = &content.settings.players[seat as usize];
        let body = &fighter.body;
        let color = CanvasPalette::color(player.color);
        let side = ART_SIZE * radius * arena_view.scale;
        let is_fighting = duel.phase == Phase::Fight;
        // On one screen its own player has to find it too, unless that is a bot or is elsewhere.
        let opacity = match (stats.is_hidden && is_fighting, only_local) {
            (false, ..) if fighter.grace % 6 >= 3 && is_fighting => 0.55,
            (false, ..) => 1.0,
            (true, Some(only_local)) if only_local == seat => 0.35,
            (true, Some(_)) => 0.04,
            (true, None) => 0.14,
        };
        let picture = Picture::of(ui.ctx(), project, player.art.as_str(), side);
        let is_running = body.ground.is_some() && body.velocity.x.abs() > 1.0 && is_fighting;
        let stride = if is_running {
            (fight.clock as f32 * 0.55).sin()
        } else {
            0.0
        };
        let squash = self.squash + 0.05 * stride;
        let size = vec2(fighter.facing * (1.0 + squash), 1.0 - squash) * side;
        let lean = match () {
            () if fighter.hp == 0 => -fighter.facing * 1.4,
            () if stats.is_stunned => 0.25 * (fight.clock as f32 * 0.25).sin(),
            () => (body.velocity.x * 0.02).clamp(-0.35, 0.35) + 0.07 * stride,
        };
        // Its feet stay on the floor however it is squashed.
        let centre = |at| {
            arena_view.screen_from_arena(at) + Vec2::Y * (radius * arena_view.scale - 0.42 * size.y)
        };
        for (age, at) in self.trail.iter().enumerate().skip(1).step_by(2) {
            painter.add(picture.shape(
                centre(*at),
                size,
                lean,
                color.gamma_multiply(opacity * 0.4 * (1.0 - age as f32 / MAX_TRAIL as f32)),
            ));
        }
        let tint = if self.flash > 0 {
            Color32::from_rgb(255, 90, 90)
        } else {
            Color32::WHITE
        };
        painter.add(picture.shape(centre(body.at), size, lean, tint.gamma_multiply(opacity)));
        if opacity < 0.3 || fighter.hp == 0 {
            return;
        }
        let (aim, tip) = (fight.aim(seat), body.at + fight.aim(seat) * (radius + 0.62));
        let arrow = [
            tip,
            tip - aim * 0.26 + aim.perp() * 0.15,
            tip - aim * 0.26 - aim.perp() * 0.15,
        ];
        painter.add(Shape::convex_polygon(
            arrow
                .iter()
                .rev()
                .map(|corner| arena_view.screen_from_arena(*corner))
                .collect(),
            color,
            arena_view.stroke(0.03, Color32::from_black_alpha(140)),
        ));

        let over = arena_view.screen_from_arena(body.at + Vector::Y * (1.6 * radius + 0.2));
        let over = arena_view.arena_from_screen(
            arena_view
                .rect
                .shrink2(vec2(0.7, 1.0) * arena_view.scale)
                .clamp(over),
        );
        let bar = Rect::from_center_size(
            arena_view.screen_from_arena(over),
            vec2(1.2, 0.14) * arena_view.scale,
        );
        painter.rect_filled(bar.expand(1.0), 2, Color32::from_black_alpha(170));
        painter.rect_filled(
            bar.with_max_x(bar.left() + bar.width() * hp_fraction(fighter)),
            2,
            color,
        );
        let badges = Vec::from_iter(
            fighter
                .statuses
                .iter()
                .filter_map(|status| badge(content, status))
                .take(MAX_BADGES),
        );
        for (index, (art, left, _)) in badges.iter().enumerate() {
            let at = over
                + Vector::new(
                    (index as f32 - (badges.len() - 1) as f32 / 2.0) * 0.85,
                    0.55,
                );
            let (centre, ring) = (arena_view.screen_from_arena(at), 0.38 * arena_view.scale);
            painter.circle_filled(centre, ring, Color32::from_black_alpha(150));
            let arc = (0..=24_u8).map(|step| {
                centre + Vec2::angled((f32::from(step) / 24.0 * left - 0.25) * TAU) * ring
            });
            painter.add(Shape::line(
                arc.collect(),
                arena_view.stroke(0.06, Color32::WHITE),
            ));
            arena_view.art(ui, project, art, at, 0.54, Color32::WHITE);
        }
    }
}

/// What blinds a fighter lies over it and all that is near it.
pub(super) fn paint_blindness(
    ui: &Ui,
    project: &Project,
    arena_view: ArenaView,
    content: &Content,
    duel: &Duel,
    Viewpoint { seat, only_local }: Viewpoint,
) {
    if duel.phase == Phase::Fight && duel.fight.stats(content, seat).is_blind {
        let fighter = &duel.fight.fighters[seat];
        let fog = CanvasPalette::color(content.settings.colors.floor);
        // A bot, or a player elsewhere, has no use for this screen.
        let size = if only_local == Some(seat.other()) {
            0.3
        } else {
            1.0
        };
        for blot in 0..7_u8 {
            let offset = Vec2::angled(f32::from(blot) * TAU / 7.0)
                * (1.6 + 0.3 * f32::from(blot % 3))
                * size
                * arena_view.scale;
            ui.painter().circle_filled(
                arena_view.screen_from_arena(fighter.body.at) + offset,
                1.9 * size * arena_view.scale,
                fog,
            );
        }
        let art = fighter
            .statuses
            .iter()
            .filter_map(|status| badge(content, status))
            .find(|(.., blinds)| *blinds);
        if let Some((art, ..)) = art {
            arena_view.art(
                ui,
                project,
                art,
                fighter.body.at,
                2.4 * size.max(0.5),
                Color32::WHITE,
            );
        }
    }
}
