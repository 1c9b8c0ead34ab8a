//! The real rules playing a card or a gimmick in a loop.

use egui::{Rect, Role, Sense, Ui, Vec2, WidgetInfo};
use playbench_core::Project;
use playbench_editor::ChangeTracker;
use playbench_sim::{Seat, TICKS_PER_SECOND};

use crate::rules::{Content, Rehearsal, Subject};
use crate::screens::scene::Scene;
use crate::screens::stage::Stage;

/// The metres across that are shown of a scene with a dummy.
const CLOSE_UP: f32 = 13.0;

#[derive(Default)]
pub(super) struct ScenePreview {
    pub(super) is_paused: bool,
    pub(super) rehearsal: Option<Rehearsal>,
    scene: Scene,
    /// The version of the content that it plays.
    version: ChangeTracker<u64>,
    /// The ticks that are due and not yet played.
    owed: f32,
}

impl ScenePreview {
    /// Plays from the start up to this tick.
    pub(super) fn seek(&mut self, content: &Content, subject: Subject, ticks: u32) {
        (self.rehearsal, self.scene) = (Rehearsal::of(content, subject).ok(), Scene::default());
        for _ in 0..ticks {
            self.tick(content);
        }
    }

    fn tick(&mut self, content: &Content) {
        if let Some(rehearsal) = &mut self.rehearsal {
            for event in &rehearsal.tick(content) {
                self.scene.on_event(event, content, &rehearsal.duel);
            }
            self.scene.tick(&rehearsal.duel);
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
                .rehearsal
                .as_ref()
                .is_none_or(|rehearsal| *rehearsal.subject() != subject)
        {
            self.seek(
                content,
                subject,
                self.rehearsal
                    .as_ref()
                    .filter(|_| self.is_paused)
                    .map_or(0, |rehearsal| rehearsal.ticks),
            );
        }
        let (rect, response) = ui.allocate_exact_size(size, Sense::hover());
        // Nobody is watching a window that is behind another.
        if !self.is_paused && self.rehearsal.is_some() && ui.input(|input| input.focused) {
            self.owed += ui.input(|input| input.stable_dt).min(0.1) * TICKS_PER_SECOND as f32;
            for _ in 0..self.owed as u32 {
                self.tick(content);
            }
            self.owed = self.owed.fract();
            ui.request_repaint();
        }
        let Some(rehearsal) = &self.rehearsal else {
            return;
        };
        let (fight, clip) = (&rehearsal.duel.fight, ui.clip_rect());
        let [one, two] = Seat::BOTH.map(|seat| fight.fighters[seat].hp);
        response.widget_info(|| {
            WidgetInfo::labeled(
                Role::Image,
                true,
                format!("Preview: {one} and {two} hit points"),
            )
        });
        let (arena, mut room) = (fight.arena(content), rect);
        if rehearsal.has_dummy() {
            // Round the middle of the spawns, where the scene is set.
            let size =
                Vec2::new(arena.width, arena.height) * rect.width() / CLOSE_UP.min(arena.width);
            let stage = Stage::fit(Rect::from_center_size(rect.center(), size), arena);
            let [one, two] = [0, 1].map(|spawn| {
                stage.screen_from_arena([arena.spawns[spawn].x, arena.spawns[spawn].y].into())
            });
            room = stage
                .rect
                .translate(rect.lerp_inside([0.45, 0.8]) - one.lerp(two, 0.5));
        }
        ui.shrink_clip_rect(rect);
        self.scene
            .paint(ui, project, room, content, &rehearsal.duel);
        ui.set_clip_rect(clip);
    }
}
