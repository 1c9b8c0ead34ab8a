//! The screen on which the player furnishes the room from the inventory.

use egui::{Align2, Color32, Role, Sense, vec2};
use playbench_player::window::{ButtonStyle, Canvas};
use playbench_ui::Icon;

use super::header::header;
use super::room_view::RoomView;
use super::{PlayContext, Screen};
use crate::rules::room::{Placed, PlacementError, is_covering};
use crate::rules::{Event, Input};
use crate::schema::{Furniture, Place};

#[derive(Default)]
pub(super) struct RoomScreen {
    /// The id of the item that the next click in the room puts down.
    held: Option<String>,
}

fn placement_hint<'a>(
    canvas: &Canvas<'a>,
    item: &Furniture,
    placement_error: Option<PlacementError>,
) -> &'a str {
    match (placement_error, item.place) {
        (None, _) => canvas.word_or_touch("sokoban-put-down-hint", "sokoban-put-down-hint-touch"),
        (Some(PlacementError::Overlaps), _) => canvas.word("sokoban-item-in-the-way"),
        (_, Place::OnTop) => canvas.word("sokoban-goes-on-top"),
        (_, Place::Wall) => canvas.word("sokoban-goes-on-wall"),
        _ => canvas.word("sokoban-goes-on-floor"),
    }
}

impl RoomScreen {
    pub(super) fn show(
        &mut self,
        canvas: &mut Canvas<'_>,
        context: &mut PlayContext<'_>,
        back: Screen,
    ) -> Option<Screen> {
        let (area, next) = header(canvas, context, canvas.word("sokoban-room"), back);
        let (area, inventory) = area
            .split_top_bottom_at_y(area.bottom() - (area.height() * 0.27).max(104.0 * canvas.unit));
        let (area, bar) = area.split_top_bottom_at_y(area.bottom() - 38.0 * canvas.unit);
        let content = context.content;
        let room = context.state().progress.room(content);
        let held = self.held.as_ref().and_then(|id| content.item(id).ok());
        let view = RoomView::fit(
            canvas.project,
            &content.settings,
            area.shrink2(vec2(10.0, 0.0) * canvas.unit),
        );
        view.paint(canvas.ui, &room);
        let name = canvas.word("sokoban-cats-room");
        let floor = canvas.area(view.rect, Role::Canvas, name, Sense::CLICK);
        // A finger that has been lifted hovers nowhere.
        let pointer = floor.interact_pointer_pos().or(floor.hover_pos());
        let aimed = held.zip(pointer).map(|(item, pointer)| Placed {
            item,
            at: view.cell_from_screen(pointer, Placed { item, at: [0, 0] }.size()),
        });
        let placement_error = aimed.map_or(Some(PlacementError::OutOfPlace), |aimed| {
            aimed.placement_error(content.settings.room, &room)
        });
        if let Some(aimed) = aimed {
            let color = if placement_error.is_none() {
                Color32::DARK_GREEN
            } else {
                Color32::RED
            };
            canvas.outline(view.screen_from_placed(aimed), 4.0, 2.0, color);
            view.paint_item(canvas.ui, aimed, Color32::WHITE.gamma_multiply(0.7));
        }
        match (
            aimed,
            floor.interact_pointer_pos().filter(|_| floor.clicked()),
        ) {
            (_, None) => {}
            (Some(aimed), _) => {
                if let Some(id) = &self.held
                    && let [Event::Placed(_)] =
                        context.apply(&Input::Place(id.clone(), aimed.at))[..]
                {
                    self.held = None;
                }
            }
            (None, Some(pointer)) => {
                self.held = view
                    .item_at(&room, pointer)
                    .map(|placed| placed.item.id.clone());
            }
        }
        let owned: Vec<&Furniture> = content
            .furniture
            .iter()
            .filter(|item| context.state().progress.owns(content, item))
            .collect();
        let hint = match held {
            Some(item) => placement_hint(canvas, item, placement_error),
            None if owned.is_empty() => canvas.word("sokoban-no-furniture"),
            None => canvas.word("sokoban-pick-item-hint"),
        };
        let bar = canvas.place(bar, Align2::CENTER_CENTER, [0.0, 0.0], [376.0, 28.0]);
        canvas.label(
            bar,
            if held.is_some() {
                Align2::LEFT_CENTER
            } else {
                Align2::CENTER_CENTER
            },
            hint,
            14.0,
            canvas.palette.faint(),
        );
        if let Some(item) = held
            && canvas.button(
                canvas.place(bar, Align2::RIGHT_CENTER, [0.0, 0.0], [86.0, 26.0]),
                canvas.word("sokoban-store"),
                ButtonStyle::Plain,
            )
        {
            context.apply(&Input::Store(item.id.clone()));
            self.held = None;
        }
        canvas.cards(
            inventory,
            owned.len(),
            [46.0, 48.0],
            |canvas, index, rect| self.inventory_item(canvas, context, rect, owned[index], &room),
        );
        if floor.clicked() {
            canvas.ui.request_repaint();
        }
        // Going back first lets go of what is held.
        let next = next?;
        let was_holding = self.held.take().is_some();
        (!was_holding || next != back).then_some(next)
    }

    fn inventory_item(
        &mut self,
        canvas: &Canvas<'_>,
        context: &mut PlayContext<'_>,
        rect: egui::Rect,
        item: &Furniture,
        room: &[Placed<'_>],
    ) {
        let name = canvas.text_of(&item.name, &item.id);
        let is_held = self.held.as_ref() == Some(&item.id);
        let is_placed = room.iter().any(|placed| placed.item.id == item.id);
        let card = canvas
            .card(rect, name, ButtonStyle::main_if(is_held))
            .on_hover_text(name);
        canvas.art(
            &item.art,
            rect.shrink(7.0 * canvas.unit),
            Color32::WHITE.gamma_multiply(if is_placed && !is_held { 0.4 } else { 1.0 }),
        );
        if is_placed {
            canvas.text(
                rect.shrink(3.0 * canvas.unit),
                Align2::RIGHT_BOTTOM,
                &Icon::Check.unicode().to_string(),
                14.0,
                canvas.palette.accent,
            );
        }
        if card.clicked() && is_covering(item) {
            context.apply(&if is_placed {
                Input::Store(item.id.clone())
            } else {
                Input::Place(item.id.clone(), [0, 0])
            });
        } else if card.clicked() {
            self.held = (!is_held).then(|| item.id.clone());
        }
    }
}
