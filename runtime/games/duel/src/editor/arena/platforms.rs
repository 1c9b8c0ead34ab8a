//! Drawing, copying and removing platforms, and dragging their knobs.

use egui::{Color32, Rect, Response, Shape, Vec2};
use playbench_core::{Address, RecordType};
use playbench_editor::EditorContext;
use playbench_editor::canvas::Camera;
use playbench_editor::widgets::paint_knob;

use super::drag_handles::{self, PlatformHandle};
use super::handles::{ArenaCanvas, rounded_json};
use super::{ArenaEditor, platform_address};
use crate::rules::space::Vector;
use crate::schema::{Arena, MAX_LENGTH, MAX_PLATFORMS, MIN_THICKNESS, Platform};

/// The metres by which a copy stands nearer to the middle, each way.
const COPY_OFFSET: f32 = 1.0;

impl ArenaEditor {
    /// Adds copies of the selected ones a little aside, where they can be seen and taken hold of.
    pub(super) fn duplicate(&mut self, context: &mut EditorContext, arena: &Arena) {
        let mut copies = Vec::from_iter(
            self.selected(arena)
                .into_iter()
                .map(|index| arena.platforms[index]),
        );
        let Some(&first) = copies.first() else {
            return;
        };
        for copy in &mut copies {
            copy.x += COPY_OFFSET.copysign(0.0 - first.x);
            copy.y += COPY_OFFSET.copysign(arena.height / 2.0 - first.y);
        }
        self.add(context, arena, &copies);
    }

    pub(super) fn remove(&mut self, context: &mut EditorContext, arena: &Arena) {
        let selected = self.selected(arena);
        let removals = selected
            .iter()
            .rev()
            .map(|index| (platform_address(arena, *index), None));
        if !selected.is_empty()
            && context.edit("Remove platforms", None, |edit| edit.set_all(removals))
        {
            self.handles.selected.clear();
        }
    }

    pub(super) fn add(
        &mut self,
        context: &mut EditorContext,
        arena: &Arena,
        platforms: &[Platform],
    ) {
        let (list, added) = (
            Arena::address(&arena.id).field("platforms"),
            arena.platforms.len()..,
        );
        if added.start + platforms.len() > MAX_PLATFORMS {
            return context.show_error(format!("An arena has at most {MAX_PLATFORMS} platforms"));
        }
        let is_made = context.edit("Add platforms", None, |edit| {
            for (index, platform) in added.clone().zip(platforms) {
                edit.insert(&list, index, &rounded_json(platform))?;
            }
            Ok(())
        });
        if is_made {
            self.handles.selected = added
                .take(platforms.len())
                .map(|index| list.item(index))
                .collect();
        }
    }

    pub(super) fn draw(
        &mut self,
        canvas: &mut ArenaCanvas<'_>,
        background: &Response,
        arena: &Arena,
    ) {
        if self.handles.is_dragging() || Camera::is_panning(canvas.ui) {
            return;
        }
        let Some([from, to]) = canvas
            .drag(background)
            .map(|ends| ends.map(|end| canvas.snap.place(end)))
        else {
            return;
        };
        // A level stroke is the top of a thin platform.
        let size = (to - from)
            .abs()
            .clamp(Vector::new(MIN_THICKNESS, 0.5), Vector::splat(MAX_LENGTH));
        let platform = Platform {
            kind: self.kind,
            x: from.x.min(to.x) + size.x / 2.0,
            y: (from.y.max(to.y) - size.y / 2.0).max(-MAX_LENGTH),
            width: size.x,
            height: size.y,
            angle: 0.0,
            spin: 0.0,
            travel: None,
        };
        canvas.ui.painter().add(Shape::closed_line(
            canvas.outline(&platform),
            (2.0, Color32::WHITE),
        ));
        if background.drag_stopped() {
            self.add(canvas.context, arena, &[platform]);
        }
    }

    /// Those of the platform that is selected by itself.
    pub(super) fn knobs(&mut self, canvas: &mut ArenaCanvas<'_>, arena: &Arena) {
        let Some((index, platform)) = self
            .chosen(arena)
            .and_then(|index| Some((index, arena.platforms.get(index)?)))
        else {
            return;
        };
        if let Some(travel) = platform.travel {
            let far = canvas.outline(&Platform {
                x: platform.x + travel.x,
                y: platform.y + travel.y,
                ..*platform
            });
            canvas.ui.painter().add(Shape::closed_line(
                far,
                (1.0, Color32::from_white_alpha(140)),
            ));
        }
        for (handle, name, at) in PlatformHandle::knobs(platform, 22.0 / canvas.arena_view.scale) {
            let centre = canvas.arena_view.screen_from_arena(at);
            let response = canvas
                .handle(Rect::from_center_size(centre, Vec2::splat(13.0)), name)
                .on_hover_text(name);
            paint_knob(
                canvas.ui,
                &response,
                centre,
                4.5,
                matches!(handle, PlatformHandle::Side(_)),
            );
            self.apply_drag(
                canvas,
                &response,
                handle,
                &platform_address(arena, index),
                platform,
            );
        }
    }

    /// Writes what a drag has done to a platform so far, as one step.
    fn apply_drag(
        &mut self,
        canvas: &mut ArenaCanvas<'_>,
        response: &Response,
        handle: PlatformHandle,
        address: &Address,
        platform: &Platform,
    ) {
        if let Some(drag) = canvas.drag(response) {
            let drag = drag.map(|end| canvas.inside(end));
            let changed = handle.dragged(*self.held.get_or_insert(*platform), drag, canvas.snap);
            let edits = Vec::from_iter(drag_handles::differences(platform, &changed).map(
                |(path, number)| {
                    (
                        path.iter()
                            .fold(address.clone(), |address, name| address.field(*name)),
                        Some(rounded_json(number)),
                    )
                },
            ));
            if !edits.is_empty() {
                canvas.context.edit(
                    &format!("{} a platform", handle.verb()),
                    Some(response.id),
                    |edit| edit.set_all(edits),
                );
            }
        }
        if response.drag_stopped() {
            self.held = None;
            canvas.context.end_gesture();
        }
    }
}
