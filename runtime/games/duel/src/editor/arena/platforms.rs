//! Drawing, choosing, dragging and removing platforms.

use egui::{Color32, Rect, Response, Shape, Vec2};
use playbench_core::Address;
use playbench_editor::EditorContext;
use playbench_editor::widgets::paint_knob;

use super::ArenaEditor;
use super::drag_handles::{self, PlatformHandle};
use super::handles::{Handles, rounded_json};
use crate::rules::Collider;
use crate::rules::space::Vector;
use crate::schema::{Arena, MAX_LENGTH, MAX_PLATFORMS, MIN_THICKNESS, Platform};

/// The metres by which a copy stands nearer to the middle, each way.
const COPY_OFFSET: f32 = 1.0;

impl ArenaEditor {
    /// Adds a copy of the chosen one a little aside, where it can be seen and taken hold of.
    pub(super) fn duplicate(
        &mut self,
        context: &mut EditorContext,
        arena: &Arena,
        platforms: &Address,
    ) {
        if let Some(&platform) = self.chosen.and_then(|index| arena.platforms.get(index)) {
            let aside = |along: f32, middle: f32| along + COPY_OFFSET.copysign(middle - along);
            let x = aside(platform.x, 0.0);
            let y = aside(platform.y, arena.height / 2.0);
            self.add(context, arena, platforms, &Platform { x, y, ..platform });
        }
    }

    pub(super) fn remove(&mut self, context: &mut EditorContext, platforms: &Address) {
        if let Some(index) = self.chosen.take() {
            context.edit("Remove a platform", None, |edit| {
                edit.remove(&platforms.item(index))
            });
        }
    }

    pub(super) fn add(
        &mut self,
        context: &mut EditorContext,
        arena: &Arena,
        platforms: &Address,
        platform: &Platform,
    ) {
        if arena.platforms.len() >= MAX_PLATFORMS {
            context.show_error(format!("An arena has at most {MAX_PLATFORMS} platforms"));
        } else if context.edit("Add a platform", None, |edit| {
            edit.insert(platforms, arena.platforms.len(), &rounded_json(platform))
        }) {
            self.chosen = Some(arena.platforms.len());
        }
    }

    pub(super) fn draw(&mut self, handles: &mut Handles<'_>, background: &Response, arena: &Arena) {
        if background.clicked() || background.drag_started() {
            self.chosen = None;
        }
        let Some([from, to]) = handles
            .drag(background)
            .map(|ends| ends.map(|end| handles.snap.place(end)))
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
        handles.ui.painter().add(Shape::closed_line(
            handles.outline(&platform),
            (2.0, Color32::WHITE),
        ));
        if background.drag_stopped() {
            self.add(handles.context, arena, &handles.platforms, &platform);
        }
    }

    pub(super) fn platforms(&mut self, handles: &mut Handles<'_>, arena: &Arena) {
        let pointer = handles
            .ui
            .input(|input| input.pointer.press_origin().or(input.pointer.hover_pos()));
        // The smallest are on top, so that each can be reached.
        let mut order = Vec::from_iter(arena.platforms.iter().enumerate());
        order.sort_by(|a, b| (b.1.width * b.1.height).total_cmp(&(a.1.width * a.1.height)));
        for (index, platform) in order {
            let outline = handles.outline(platform);
            let own = pointer.map(|pointer| {
                Collider::of(platform, 0)
                    .own_from_world(handles.arena_view.arena_from_screen(pointer))
                    .abs()
            });
            let is_held = self.held.is_some() && self.chosen == Some(index);
            // A turned one does not fill the box round it.
            let is_beside = platform.angle != 0.0
                && !is_held
                && own.is_some_and(|own| {
                    own.x > platform.width / 2.0 + 0.2 || own.y > platform.height / 2.0 + 0.2
                });
            let bounds = Rect::from_points(&outline);
            let response = handles.handle(
                if is_beside {
                    Rect::from_center_size(bounds.center(), Vec2::ZERO)
                } else {
                    bounds.expand(2.0)
                },
                &format!("Platform {}", index + 1),
            );
            if response.clicked() || response.drag_started() {
                self.chosen = Some(index);
            }
            if response.hovered() || self.chosen == Some(index) {
                handles.ui.painter().add(Shape::closed_line(
                    outline,
                    (
                        if self.chosen == Some(index) { 2.0 } else { 1.0 },
                        Color32::WHITE,
                    ),
                ));
            }
            self.apply_drag(
                handles,
                &response.on_hover_cursor(egui::CursorIcon::Grab),
                PlatformHandle::Body,
                index,
                platform,
            );
        }
        let Some((index, platform)) = self
            .chosen
            .and_then(|index| Some((index, arena.platforms.get(index)?)))
        else {
            return;
        };
        if let Some(travel) = platform.travel {
            let far = handles.outline(&Platform {
                x: platform.x + travel.x,
                y: platform.y + travel.y,
                ..*platform
            });
            handles.ui.painter().add(Shape::closed_line(
                far,
                (1.0, Color32::from_white_alpha(140)),
            ));
        }
        for (handle, name, at) in PlatformHandle::knobs(platform, 22.0 / handles.arena_view.scale) {
            let centre = handles.arena_view.screen_from_arena(at);
            let response = handles
                .handle(Rect::from_center_size(centre, Vec2::splat(13.0)), name)
                .on_hover_text(name);
            paint_knob(
                handles.ui,
                &response,
                centre,
                4.5,
                matches!(handle, PlatformHandle::Side(_)),
            );
            self.apply_drag(handles, &response, handle, index, platform);
        }
    }

    /// Writes what a drag has done to a platform so far, as one step.
    fn apply_drag(
        &mut self,
        handles: &mut Handles<'_>,
        response: &Response,
        handle: PlatformHandle,
        index: usize,
        platform: &Platform,
    ) {
        if let Some(drag) = handles.drag(response) {
            let drag = drag.map(|end| handles.inside(end));
            let changed = handle.dragged(*self.held.get_or_insert(*platform), drag, handles.snap);
            let edits = Vec::from_iter(drag_handles::differences(platform, &changed).map(
                |(path, number)| {
                    (
                        path.iter()
                            .fold(handles.platforms.item(index), |address, name| {
                                address.field(*name)
                            }),
                        Some(rounded_json(number)),
                    )
                },
            ));
            if !edits.is_empty() {
                handles.context.edit(
                    &format!("{} a platform", handle.verb()),
                    Some(response.id),
                    |edit| edit.set_all(edits),
                );
            }
        }
        if response.drag_stopped() {
            self.held = None;
            handles.context.end_gesture();
        }
    }
}
