//! Selecting and moving platforms and spawns, one or several at a time.

use egui::emath::RectTransform;
use egui::{Color32, Pos2, Rect, Response, Shape, Vec2, pos2};
use playbench_core::{Address, RecordType};
use playbench_editor::canvas::{Handle, Surface};
use playbench_ui::art::Picture;
use playbench_ui::theme::colors;

use super::handles::{ArenaCanvas, rounded_json};
use super::{ArenaEditor, platform_address};
use crate::rules::space::Vector;
use crate::rules::{Collider, Content};
use crate::schema::{Arena, MAX_LENGTH, Platform};

/// It is the upper left corner that snaps, so that floors come out level with each other.
fn corner_of(platform: &Platform) -> Vector {
    Vector::new(-platform.width, platform.height) / 2.0
}

fn handle(address: Address, name: String, at: Vector, rect: Rect) -> Handle {
    Handle {
        address,
        name,
        position: [at.x.into(), at.y.into()],
        rect,
    }
}

impl ArenaEditor {
    pub(super) fn move_selection(
        &mut self,
        canvas: &mut ArenaCanvas<'_>,
        background: &Response,
        content: &Content,
        arena: &Arena,
    ) {
        let view = canvas.arena_view;
        // The smallest are on top, so that each can be reached.
        let mut platforms = Vec::from_iter(arena.platforms.iter().enumerate());
        platforms.sort_by(|a, b| (b.1.width * b.1.height).total_cmp(&(a.1.width * a.1.height)));
        let mut handles = Vec::from_iter(platforms.iter().map(|&(index, platform)| {
            let at = Vector::new(platform.x, platform.y) + corner_of(platform);
            handle(
                platform_address(arena, index),
                format!("Platform {}", index + 1),
                at,
                self.grip(canvas, platform),
            )
        }));
        let side = 2.6 * content.settings.fighter.radius * view.scale;
        for (index, spawn) in arena.spawns.iter().enumerate() {
            let (address, at) = (
                Arena::address(&arena.id).field("spawns").item(index),
                Vector::new(spawn.x, spawn.y),
            );
            let rect = Rect::from_center_size(view.screen_from_arena(at), Vec2::splat(side));
            handles.push(handle(address, format!("Spawn {}", index + 1), at, rect));
        }
        let metre = Rect {
            min: view.screen_from_arena(Vector::ZERO),
            max: view.screen_from_arena(Vector::ONE),
        };
        let surface = Surface {
            canvas: background,
            to_screen: RectTransform::from_to(
                Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)),
                metre,
            ),
            step: [1.0 / canvas.snap.steps(); 2],
            reach: view.rect,
            selects_by_drag: false,
        };
        let events = self
            .handles
            .show(canvas.ui, canvas.context, &surface, &handles);
        for (position, (handle, response)) in handles.iter().zip(&events.responses).enumerate() {
            let is_selected = self.handles.selected.contains(&handle.address);
            match platforms.get(position) {
                Some((_, platform)) if is_selected || response.hovered() => {
                    let width = if is_selected { 2.0 } else { 1.0 };
                    canvas.ui.painter().add(Shape::closed_line(
                        canvas.outline(platform),
                        (width, Color32::WHITE),
                    ));
                }
                Some(_) => {}
                None => paint_spawn(
                    canvas,
                    content,
                    arena,
                    position - platforms.len(),
                    (handle, response),
                    is_selected,
                ),
            }
        }
        let mut edits = Vec::new();
        for (position, to) in events.moves {
            let corner = platforms
                .get(position)
                .map_or(Vector::ZERO, |(_, platform)| corner_of(platform));
            for (axis, name) in ["x", "y"].into_iter().enumerate() {
                if (to[axis] - handles[position].position[axis]).abs() > 1e-4 {
                    let along = (to[axis] as f32 - corner[axis]).clamp(-MAX_LENGTH, MAX_LENGTH);
                    edits.push((
                        handles[position].address.field(name),
                        Some(rounded_json(along)),
                    ));
                }
            }
        }
        if !edits.is_empty() {
            canvas
                .context
                .edit(&format!("Move in {}", arena.id), events.gesture, |edit| {
                    edit.set_all(edits)
                });
        }
        if events.deletes {
            self.remove(canvas.context, arena);
        }
    }

    /// Where a platform can be taken hold of. A turned one does not fill the box round it.
    fn grip(&self, canvas: &ArenaCanvas<'_>, platform: &Platform) -> Rect {
        let pointer = canvas
            .ui
            .input(|input| input.pointer.press_origin().or(input.pointer.hover_pos()));
        let own = pointer.map(|at| {
            Collider::of(platform, 0)
                .own_from_world(canvas.arena_view.arena_from_screen(at))
                .abs()
        });
        let is_beside = own.is_some_and(|own| {
            own.x > platform.width / 2.0 + 0.2 || own.y > platform.height / 2.0 + 0.2
        });
        let bounds = Rect::from_points(&canvas.outline(platform));
        if is_beside && platform.angle != 0.0 && !self.handles.is_dragging() {
            Rect::from_center_size(bounds.center(), Vec2::ZERO)
        } else {
            bounds.expand(2.0)
        }
    }
}

fn paint_spawn(
    canvas: &ArenaCanvas<'_>,
    content: &Content,
    arena: &Arena,
    index: usize,
    (handle, response): (&Handle, &Response),
    is_selected: bool,
) {
    let (ui, centre, side) = (canvas.ui, handle.rect.center(), handle.rect.width());
    let facing = (arena.spawns[1 - index].x - arena.spawns[index].x).signum();
    let picture = Picture::of(
        ui.ctx(),
        &canvas.context.project(),
        content.settings.players[index].art.as_str(),
        side,
    );
    ui.painter()
        .add(picture.shape(centre, Vec2::new(facing * side, side), 0.0, Color32::WHITE));
    if let Some(finding) = canvas.context.findings_in(&handle.address).next() {
        ui.painter()
            .circle_stroke(centre, 0.6 * side, (2.5, colors(ui).error));
        response.clone().on_hover_text(&finding.message);
    } else if is_selected {
        ui.painter()
            .circle_stroke(centre, 0.6 * side, (2.0, Color32::WHITE));
    }
}
