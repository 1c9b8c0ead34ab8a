//! The arena editor: platforms are drawn, moved, resized and turned on the arena as the game shows it.

mod arc;
mod drag_handles;
mod handles;
mod platforms;
mod selection;
mod toolbar;

use egui::{Frame, Label, Panel, Pos2, RichText, Role, ScrollArea, Sense, Ui, Vec2, WidgetInfo};
use playbench_core::project::Record;
use playbench_core::{Address, RecordType};
use playbench_editor::canvas::{Camera, Handles};
use playbench_editor::widgets::finding_note;
use playbench_editor::{EditorContext, PartCommand, RecordForm};

use self::handles::{ArenaCanvas, Snap, paint_grid};
use crate::rules::Content;
use crate::schema::{Arena, Platform, PlatformKind};
use crate::screens::arena_view::ArenaView;

/// From this width the fields of a platform stand beside the arena, and below it under the arena.
const WIDE: f32 = 820.0;
const HELP: &str = "Drag on the sky to draw a platform. Click one to choose it, and drag it or its knobs. \
    Drag a cat to move its spawn. Shift selects several, and the arrow keys nudge them. Point at a floor to see the jumps from there.";

#[derive(Default)]
pub(super) struct ArenaEditor {
    /// What a drag on empty space draws.
    kind: PlatformKind,
    is_free: bool,
    hides_arc: bool,
    camera: Camera,
    /// The platforms and the spawns that are selected.
    handles: Handles,
    /// The platform whose knob is being dragged, as it was when the drag began.
    held: Option<Platform>,
    /// Where the last press was, which egui forgets in the frame of the release.
    origin: Option<Pos2>,
}

impl ArenaEditor {
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        context: &mut EditorContext,
        content: &Content,
        arena: &Arena,
        record: Record<'_>,
    ) {
        let project = context.project();
        let address = Arena::address(&arena.id);
        let margin = Frame::new().inner_margin(8);
        let platforms = address.field("platforms");
        margin.show(ui, |ui| {
            ui.horizontal(|ui| self.toolbar(ui, context, arena))
        });
        let panel = if ui.available_width() > WIDE {
            Panel::right("fields").default_size(300.0)
        } else {
            Panel::bottom("fields below").default_size(
                (ui.available_height() - ui.available_width() * arena.height / arena.width)
                    .clamp(130.0, 400.0),
            )
        };
        panel.resizable(true).frame(margin).show(ui, |ui| {
            ScrollArea::both()
                .auto_shrink(false)
                .show(ui, |ui| match self.chosen(arena) {
                    Some(index) => RecordForm::new(context, &project, record)
                        .show_part(ui, &platforms.item(index)),
                    None => {
                        for finding in context.findings_in(&address) {
                            finding_note(ui, finding);
                        }
                        ui.add(Label::new(RichText::new(HELP).weak()).wrap());
                    }
                })
        });
        let (rect, background) = ui.allocate_exact_size(
            ui.available_size().max(Vec2::splat(60.0)),
            Sense::click_and_drag(),
        );
        self.camera.handle_pointer(ui, &background);
        let arena_view = ArenaView::fit(self.camera.frame(rect.shrink(10.0)), arena);
        let clip = ui.clip_rect();
        background.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "The arena"));
        ui.shrink_clip_rect(arena_view.rect.intersect(rect));
        arena_view.paint(ui, &project, arena, content.theme_of(arena), 0);
        let snap = Snap {
            is_on: self.is_free == ui.input(|input| input.modifiers.alt),
        };
        if snap.is_on {
            paint_grid(ui, arena_view, arena);
        }
        if let Some(pointer) = ui.pointer_hover_pos().filter(|_| {
            !self.hides_arc
                && ui.rect_contains_pointer(arena_view.rect)
                && !ui.input(|input| input.pointer.any_down())
        }) {
            arc::paint(
                ui,
                arena_view,
                content,
                arena,
                arena_view.arena_from_screen(pointer),
            );
        }
        ui.set_clip_rect(clip.intersect(rect));
        self.origin = ui
            .input(|input| input.pointer.press_origin())
            .or(self.origin);
        let mut canvas = ArenaCanvas {
            origin: self.origin,
            ui,
            context,
            arena_view,
            snap,
        };
        self.move_selection(&mut canvas, &background, content, arena);
        self.draw(&mut canvas, &background, arena);
        self.knobs(&mut canvas, arena);
    }

    /// The positions of the selected platforms, in order.
    fn selected(&self, arena: &Arena) -> Vec<usize> {
        let is_selected = |index: &usize| {
            self.handles
                .selected
                .contains(&platform_address(arena, *index))
        };
        (0..arena.platforms.len()).filter(is_selected).collect()
    }

    /// The position of the platform that is selected by itself.
    fn chosen(&self, arena: &Arena) -> Option<usize> {
        self.selected(arena)
            .pop()
            .filter(|_| self.handles.selected.len() == 1)
    }

    /// Returns false if no platform is selected.
    pub(super) fn run_on_part(
        &mut self,
        command: PartCommand,
        context: &mut EditorContext,
        arena: &Arena,
    ) -> bool {
        let is_any = !self.selected(arena).is_empty();
        match command {
            PartCommand::Duplicate => self.duplicate(context, arena),
            PartCommand::Remove => self.remove(context, arena),
        }
        is_any
    }
}

fn platform_address(arena: &Arena, index: usize) -> Address {
    Arena::address(&arena.id).field("platforms").item(index)
}
