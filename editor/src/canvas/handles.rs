//! Selecting, dragging and nudging the things on a canvas, one or many at a time.

use egui::emath::RectTransform;
use egui::{
    CursorIcon, Event, EventFilter, Id, Key, PointerButton, Pos2, Rect, Response, Role, Sense,
    StrokeKind, Ui, Vec2, WidgetInfo,
};
use playbench_core::Address;
use playbench_ui::theme::colors;

use super::Camera;
use crate::context::EditorContext;

/// Something on a canvas that can be selected and moved.
pub struct Handle {
    /// The value that it stands for.
    pub address: Address,
    /// What a screen reader calls it.
    pub name: String,
    /// The point of it that snaps, in the canvas's own units.
    pub position: [f64; 2],
    /// Where it can be taken hold of, on the screen.
    pub rect: Rect,
}

/// The canvas that handles lie on.
pub struct Surface<'a> {
    /// Its background, which senses clicks and drags.
    pub canvas: &'a Response,
    /// From its own units to the screen.
    pub to_screen: RectTransform,
    /// What positions snap to, and what an arrow key moves by.
    pub step: [f64; 2],
    /// The part of the screen that the pointer can drag within.
    pub reach: Rect,
    /// Whether a drag on the background selects what it encloses. With Shift it always does.
    pub selects_by_drag: bool,
}

/// What has been done to the handles in one frame.
#[derive(Default)]
pub struct HandleEvents {
    /// That of each handle, in order.
    pub responses: Vec<Response>,
    /// The handles that are to move, by their place among all, each with its new position.
    pub moves: Vec<(usize, [f64; 2])>,
    /// What to make the edit for those with, so that a whole drag is one undo step.
    pub gesture: Option<Id>,
    /// Whether the selected ones are to be deleted.
    pub deletes: bool,
}

struct Drag {
    /// Where the pointer was pressed, in the canvas's units.
    from: Pos2,
    /// The positions that the selected ones had. The one that is held comes first.
    starts: Vec<(Address, [f64; 2])>,
}

/// The selection on a canvas, and the drag that is under way.
///
/// A click selects, with Shift or Ctrl also what is not selected yet. The arrow keys nudge, and Escape deselects.
#[derive(Default)]
pub struct Handles {
    /// What is selected, in the order in which it was.
    pub selected: Vec<Address>,
    drag: Option<Drag>,
    /// Where a drag that selects began.
    band: Option<Pos2>,
    /// Where the last press was, which egui forgets in the frame of the release.
    origin: Option<Pos2>,
}

impl Handles {
    /// Whether handles are being dragged, or a drag is selecting them.
    pub fn is_dragging(&self) -> bool {
        self.drag.is_some() || self.band.is_some()
    }

    /// Senses the handles, of which later ones lie on top. It draws only the rectangle that selects.
    pub fn show(
        &mut self,
        ui: &Ui,
        context: &mut EditorContext,
        surface: &Surface<'_>,
        handles: &[Handle],
    ) -> HandleEvents {
        let canvas = surface.canvas;
        self.origin = ui
            .input(|input| input.pointer.press_origin())
            .or(self.origin);
        self.selected
            .retain(|address| handles.iter().any(|handle| handle.address == *address));
        let adds = ui.input(|input| input.modifiers.shift || input.modifiers.command);
        let mut events = HandleEvents::default();
        let mut is_held = false;
        for handle in handles {
            let response = ui.interact(
                handle.rect,
                canvas.id.with(&handle.address),
                Sense::CLICK | Sense::DRAG,
            );
            let is_selected = self.selected.contains(&handle.address);
            response.widget_info(|| {
                WidgetInfo::selected(Role::Button, true, is_selected, &handle.name)
            });
            let is_grabbed =
                response.drag_started_by(PointerButton::Primary) && !Camera::is_panning(ui);
            if response.clicked() || is_grabbed && !is_selected {
                self.selected
                    .retain(|other| adds && *other != handle.address);
                self.selected
                    .extend((!adds || !is_selected).then(|| handle.address.clone()));
            }
            if response.clicked() || is_grabbed {
                canvas.request_focus();
            }
            if let Some(origin) = self.origin.filter(|_| is_grabbed) {
                let others = handles.iter().filter(|other| {
                    other.address != handle.address && self.selected.contains(&other.address)
                });
                let starts = std::iter::once(handle)
                    .chain(others)
                    .map(|own| (own.address.clone(), own.position));
                context.end_gesture();
                self.drag = Some(Drag {
                    from: surface.to_screen.inverse() * origin,
                    starts: starts.collect(),
                });
            }
            is_held |= response.dragged() || response.drag_stopped();
            events
                .responses
                .push(response.on_hover_cursor(CursorIcon::Grab));
        }
        match (&self.drag, ui.input(|input| input.pointer.interact_pos())) {
            (Some(drag), Some(pointer)) if is_held => {
                (events.moves, events.gesture) =
                    (drag.moves(surface, pointer, handles), Some(canvas.id));
            }
            (Some(_), _) => {
                self.drag = None;
                context.end_gesture();
            }
            (None, _) => self.read_keys(ui, surface, handles, &mut events),
        }
        self.select_by_drag(ui, surface, handles, adds);
        events
    }

    fn select_by_drag(&mut self, ui: &Ui, surface: &Surface<'_>, handles: &[Handle], adds: bool) {
        let canvas = surface.canvas;
        let is_begun = canvas.drag_started_by(PointerButton::Primary) && !Camera::is_panning(ui);
        if canvas.clicked() || is_begun {
            canvas.request_focus();
            self.selected.retain(|_| adds);
            self.band = self
                .origin
                .filter(|_| is_begun && (surface.selects_by_drag || adds));
        }
        let Some(band) = self
            .band
            .zip(canvas.interact_pointer_pos())
            .map(|(from, to)| Rect::from_two_pos(from, to))
        else {
            self.band = None;
            return;
        };
        let accent = colors(ui).accent;
        ui.painter().rect(
            band,
            0,
            accent.gamma_multiply(0.2),
            (1.0, accent),
            StrokeKind::Middle,
        );
        if canvas.drag_stopped() {
            for handle in handles
                .iter()
                .filter(|handle| band.contains(handle.rect.center()))
            {
                if !self.selected.contains(&handle.address) {
                    self.selected.push(handle.address.clone());
                }
            }
        }
    }

    fn read_keys(
        &mut self,
        ui: &Ui,
        surface: &Surface<'_>,
        handles: &[Handle],
        events: &mut HandleEvents,
    ) {
        if !surface.canvas.has_focus() {
            return;
        }
        let is_any = !self.selected.is_empty();
        let filter = EventFilter {
            horizontal_arrows: is_any,
            vertical_arrows: is_any,
            escape: is_any,
            tab: false,
        };
        ui.memory_mut(|memory| memory.set_focus_lock_filter(surface.canvas.id, filter));
        let mut nudge = Vec2::ZERO;
        for event in ui.input(|input| input.events.clone()) {
            let Event::Key {
                key,
                pressed: true,
                modifiers,
                ..
            } = event
            else {
                continue;
            };
            match key {
                Key::ArrowLeft => nudge.x -= 1.0,
                Key::ArrowRight => nudge.x += 1.0,
                Key::ArrowUp => nudge.y -= 1.0,
                Key::ArrowDown => nudge.y += 1.0,
                Key::Delete | Key::Backspace => events.deletes = is_any,
                Key::Escape => self.selected.clear(),
                Key::A if modifiers.command => {
                    self.selected = handles.iter().map(|own| own.address.clone()).collect();
                }
                _ => {}
            }
        }
        let scale = surface.to_screen.scale();
        for (index, handle) in handles.iter().enumerate() {
            if nudge != Vec2::ZERO && self.selected.contains(&handle.address) {
                let by = |axis: usize| {
                    f64::from(nudge[axis] * scale[axis].signum()) * surface.step[axis]
                };
                events
                    .moves
                    .push((index, [0, 1].map(|axis| handle.position[axis] + by(axis))));
            }
        }
    }
}

impl Drag {
    /// The one that is held snaps, and the others keep their distance from it.
    fn moves(
        &self,
        surface: &Surface<'_>,
        pointer: Pos2,
        handles: &[Handle],
    ) -> Vec<(usize, [f64; 2])> {
        let (dragged, held) = (
            surface.to_screen.inverse() * surface.reach.clamp(pointer) - self.from,
            self.starts[0].1,
        );
        let by = [0, 1].map(|axis| {
            ((held[axis] + f64::from(dragged[axis])) / surface.step[axis]).round()
                * surface.step[axis]
                - held[axis]
        });
        let mut moves = Vec::new();
        for (index, handle) in handles.iter().enumerate() {
            let start = self
                .starts
                .iter()
                .find(|(address, _)| *address == handle.address);
            let to = start.map(|(_, start)| [start[0] + by[0], start[1] + by[1]]);
            let is_elsewhere =
                |to: &[f64; 2]| (0..2).any(|axis| (to[axis] - handle.position[axis]).abs() > 1e-4);
            moves.extend(to.filter(is_elsewhere).map(|to| (index, to)));
        }
        moves
    }
}
