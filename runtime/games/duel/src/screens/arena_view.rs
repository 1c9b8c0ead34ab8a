//! An arena on screen: where it is, its sky and its platforms.

use egui::{Color32, Mesh, Pos2, Rect, Shape, Stroke, Ui, Vec2, pos2, vec2};
use playbench_core::{Art, Project};
use playbench_player::window::CanvasPalette;
use playbench_ui::art::Picture;

use crate::rules::space::{Vector, seconds_of};
use crate::rules::{Collider, is_moving};
use crate::schema::{Arena, PlatformKind, Theme};

#[derive(Clone, Copy, Debug)]
pub(crate) struct ArenaView {
    /// The whole arena.
    pub rect: Rect,
    /// Points to a metre.
    pub scale: f32,
}

impl ArenaView {
    pub(crate) fn fit(area: Rect, arena: &Arena) -> Self {
        let size = vec2(arena.width, arena.height);
        let scale = (area.size() / size).min_elem().max(0.1);
        Self {
            rect: Rect::from_center_size(area.center(), size * scale),
            scale,
        }
    }

    pub(crate) fn screen_from_arena(self, at: Vector) -> Pos2 {
        self.rect.center_bottom() + vec2(at.x, -at.y) * self.scale
    }

    pub(crate) fn arena_from_screen(self, position: Pos2) -> Vector {
        let offset = (position - self.rect.center_bottom()) / self.scale;
        Vector::new(offset.x, -offset.y)
    }

    /// A line so many metres wide, and never too thin to see.
    pub(super) fn stroke(self, metres: f32, color: Color32) -> Stroke {
        Stroke::new((metres * self.scale).max(1.0), color)
    }

    /// A picture that is `size` metres large.
    pub(super) fn art(
        self,
        ui: &Ui,
        project: &Project,
        art: &Art,
        at: Vector,
        size: f32,
        tint: Color32,
    ) {
        let side = size * self.scale;
        ui.painter()
            .add(Picture::of(ui.ctx(), project, art.as_str(), side).shape(
                self.screen_from_arena(at),
                Vec2::splat(side),
                0.0,
                tint,
            ));
    }

    /// `clock` is the round's.
    pub(crate) fn paint(
        self,
        ui: &Ui,
        project: &Project,
        arena: &Arena,
        theme: &Theme,
        clock: u32,
    ) {
        self.paint_sky(ui, project, arena, theme);
        for platform in arena
            .platforms
            .iter()
            .filter(|platform| is_moving(platform))
        {
            let from = Vector::new(platform.x, platform.y);
            let track = [
                from,
                from + platform
                    .travel
                    .map_or(Vector::ZERO, |travel| Vector::new(travel.x, travel.y)),
            ]
            .map(|end| self.screen_from_arena(end));
            ui.painter().extend(Shape::dotted_line(
                &track,
                Color32::from_white_alpha(50),
                (0.35 * self.scale).max(3.0),
                0.05 * self.scale,
            ));
        }
        // Kill zones lie behind the platforms that stand in them.
        for is_deadly in [true, false] {
            for platform in arena
                .platforms
                .iter()
                .filter(|platform| is_deadly == (platform.kind == PlatformKind::KillZone))
            {
                let collider = Collider::of(platform, clock);
                match platform.kind {
                    PlatformKind::KillZone => {
                        self.paint_kill_zone(
                            ui,
                            &collider,
                            CanvasPalette::color(theme.hazard),
                            clock,
                        );
                    }
                    _ => self.paint_platform(ui, &collider, theme),
                }
                if platform.spin != 0.0 {
                    ui.painter().circle(
                        self.screen_from_arena(collider.world_from_own(Vector::ZERO)),
                        0.16 * self.scale,
                        CanvasPalette::color(theme.surface),
                        self.stroke(0.05, Color32::BLACK),
                    );
                }
            }
        }
    }

    fn paint_sky(self, ui: &Ui, project: &Project, arena: &Arena, theme: &Theme) {
        let sky = CanvasPalette::color(theme.sky);
        let horizon = CanvasPalette::color(theme.horizon);
        let mut mesh = Mesh::default();
        for (corner, color) in [
            (self.rect.left_top(), sky),
            (self.rect.right_top(), sky),
            (self.rect.left_bottom(), horizon),
            (self.rect.right_bottom(), horizon),
        ] {
            mesh.colored_vertex(corner, color);
        }
        mesh.indices.extend([0, 1, 2, 1, 2, 3]);
        ui.painter().add(mesh);
        self.art(
            ui,
            project,
            &theme.sun,
            Vector::new(0.33 * arena.width, arena.height - 2.0),
            2.2,
            Color32::WHITE.gamma_multiply(0.45),
        );
        let count = (arena.width / 3.4) as usize;
        // Each arena has them in an order and at sizes of its own.
        let shift = arena.id.bytes().map(usize::from).sum::<usize>();
        for (index, art) in theme
            .scenery
            .iter()
            .cycle()
            .skip(shift % 16)
            .take(count)
            .enumerate()
        {
            let size = 3.6 + ((shift + index * 7) % 5) as f32 * 0.7;
            let at = Vector::new(
                ((index as f32 + 0.5) / count as f32 - 0.5) * arena.width,
                0.8 + size / 2.0,
            );
            self.art(
                ui,
                project,
                art,
                at,
                size,
                sky.lerp_to_gamma(Color32::WHITE, 0.25).gamma_multiply(0.22),
            );
        }
    }

    fn paint_platform(self, ui: &Ui, collider: &Collider, theme: &Theme) {
        let (corners, painter) = (collider.corners(), ui.painter());
        let ground = CanvasPalette::color(theme.ground);
        let surface = CanvasPalette::color(theme.surface);
        let is_solid = collider.kind == PlatformKind::Solid;
        let outline = Vec::from_iter(
            corners
                .iter()
                .rev()
                .map(|corner| self.screen_from_arena(*corner)),
        );
        if is_solid {
            painter.add(Shape::convex_polygon(
                outline,
                ground,
                self.stroke(0.05, ground.lerp_to_gamma(surface, 0.25)),
            ));
        }
        for (from, to) in (0..4).map(|side| (corners[side], corners[(side + 1) % 4])) {
            let (along, inward) = ((to - from).normalize(), (to - from).normalize().perp());
            if inward.y > -0.6 {
                continue;
            }
            let line =
                |depth: f32| [from, to].map(|end| self.screen_from_arena(end + inward * depth));
            if !is_solid {
                // Slats with gaps, to say that it can be passed.
                let count = (from.distance(to) / 0.5).ceil();
                for slat in (0..count as u16)
                    .map(|slat| from + along * from.distance(to) * (f32::from(slat) + 0.5) / count)
                {
                    painter.line_segment(
                        [0.1, 0.42].map(|depth| self.screen_from_arena(slat + inward * depth)),
                        self.stroke(0.28, ground.gamma_multiply(0.85)),
                    );
                }
            }
            painter.line_segment(line(0.09), self.stroke(0.18, surface));
        }
    }

    fn paint_kill_zone(self, ui: &Ui, collider: &Collider, color: Color32, clock: u32) {
        let (corners, painter) = (collider.corners(), ui.painter());
        let outline = Vec::from_iter(
            corners
                .iter()
                .rev()
                .map(|corner| self.screen_from_arena(*corner)),
        );
        painter.add(Shape::convex_polygon(
            outline,
            color.gamma_multiply(0.85),
            Stroke::NONE,
        ));
        for (from, to) in (0..4).map(|side| (corners[side], corners[(side + 1) % 4])) {
            let count = (from.distance(to) / 0.5).ceil();
            for tooth in (0..count as u16).map(f32::from) {
                let height = 0.26 + 0.08 * (seconds_of(clock) * 5.0 + tooth * 1.7).sin();
                let at = |fraction: f32| from.lerp(to, (tooth + fraction) / count);
                let points = [
                    at(1.0),
                    at(0.5) - (to - from).normalize().perp() * height,
                    at(0.0),
                ];
                painter.add(Shape::convex_polygon(
                    points.map(|point| self.screen_from_arena(point)).into(),
                    color.lerp_to_gamma(Color32::WHITE, 0.35),
                    Stroke::NONE,
                ));
            }
        }
    }
}

pub(super) fn point(at: Vector) -> Pos2 {
    pos2(at.x, at.y)
}
