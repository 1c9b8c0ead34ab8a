//! The real rules playing a card or a gimmick in a loop.

use egui::{Rect, Role, Sense, Ui, Vec2, WidgetInfo};
use playbench_core::Project;
use playbench_editor::ChangeTracker;
use playbench_sim::{Seat, TICKS_PER_SECOND};

use crate::rules::{Content, Demo, Subject};
use crate::screens::arena_view::ArenaView;
use crate::screens::scene::Scene;

/// The metres across that are shown of a scene with a dummy.
const CLOSE_UP: f32 = 13.0;

#[derive(Default)]
pub(super) struct ScenePreview {
    pub(super) is_paused: bool,
    pub(super) demo: Option<Demo>,
    scene: Scene,
    /// The version of the content that it plays.
    version: ChangeTracker<u64>,
    /// The ticks that are due and not yet played.
    pending_ticks: f32,
}

impl ScenePreview {
    /// Plays from the start up to this tick.
    pub(super) fn seek(&mut self, content: &Content, subject: Subject, ticks: u32) {
        self.demo = Demo::of(content, subject).ok();
        self.scene = Scene::default();
        for _ in 0..ticks {
            self.tick(content);
        }
    }

    fn tick(&mut self, content: &Content) {
        if let Some(demo) = &mut self.demo {
            for event in &demo.tick(content) {
                self.scene.on_event(event, content, &demo.duel);
            }
            self.scene.tick(&demo.duel);
        }
    }

    /// A change starts the scene again. One that is paused comes back to the same moment.
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        project: &Project,
        (content, version): (&Content, u64),
        subject: Subject,
        size: Vec2,
    ) {
        if self.version.has_changed(version)
            || self
                .demo
                .as_ref()
                .is_none_or(|demo| *demo.subject() != subject)
        {
            self.seek(
                content,
                subject,
                self.demo
                    .as_ref()
                    .filter(|_| self.is_paused)
                    .map_or(0, |demo| demo.ticks),
            );
        }
        let (rect, response) = ui.allocate_exact_size(size, Sense::hover());
        // Nobody is watching a window that is behind another.
        if !self.is_paused && self.demo.is_some() && ui.input(|input| input.focused) {
            self.pending_ticks +=
                ui.input(|input| input.stable_dt).min(0.1) * TICKS_PER_SECOND as f32;
            for _ in 0..self.pending_ticks as u32 {
                self.tick(content);
            }
            self.pending_ticks = self.pending_ticks.fract();
            ui.request_repaint();
        }
        let Some(demo) = &self.demo else {
            return;
        };
        let fight = &demo.duel.fight;
        let clip = ui.clip_rect();
        let [one, two] = Seat::BOTH.map(|seat| fight.fighters[seat].hp);
        response.widget_info(|| {
            WidgetInfo::labeled(
                Role::Image,
                true,
                format!("Preview: {one} and {two} hit points"),
            )
        });
        let arena = fight.arena(content);
        let mut room = rect;
        if demo.has_dummy() {
            // Round the middle of the spawns, where the scene is set.
            let size =
                Vec2::new(arena.width, arena.height) * rect.width() / CLOSE_UP.min(arena.width);
            let arena_view = ArenaView::fit(Rect::from_center_size(rect.center(), size), arena);
            let [one, two] = [0, 1].map(|spawn| {
                arena_view.screen_from_arena([arena.spawns[spawn].x, arena.spawns[spawn].y].into())
            });
            room = arena_view
                .rect
                .translate(rect.lerp_inside([0.45, 0.8]) - one.lerp(two, 0.5));
        }
        ui.shrink_clip_rect(rect);
        self.scene.paint(ui, project, room, content, &demo.duel);
        ui.set_clip_rect(clip);
    }
}
