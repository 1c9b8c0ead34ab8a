//! The two fighters at their spawns, to be dragged.

use egui::{Color32, Rect, Vec2};
use playbench_ui::art::Picture;
use playbench_ui::theme::colors;

use super::handles::{Handles, rounded_json};
use crate::rules::Content;
use crate::rules::space::Vector;
use crate::schema::{Arena, Point};

pub(super) fn show(handles: &mut Handles<'_>, content: &Content, arena: &Arena) {
    for (index, (spawn, player)) in arena
        .spawns
        .iter()
        .zip(&content.settings.players)
        .enumerate()
    {
        let address = handles.platforms.record().field("spawns").item(index);
        let side = 2.6 * content.settings.fighter.radius * handles.arena_view.scale;
        let at = Vector::new(spawn.x, spawn.y);
        let ui = handles.ui;
        let centre = handles.arena_view.screen_from_arena(at);
        let response = handles
            .handle(
                Rect::from_center_size(centre, Vec2::splat(side)),
                &format!("Spawn {}", index + 1),
            )
            .on_hover_cursor(egui::CursorIcon::Grab);
        let facing = (arena.spawns[1 - index].x - spawn.x).signum();
        ui.painter().add(
            Picture::of(
                ui.ctx(),
                &handles.context.project(),
                player.art.as_str(),
                side,
            )
            .shape(centre, Vec2::new(facing * side, side), 0.0, Color32::WHITE),
        );
        if let Some(finding) = handles.context.findings_in(&address).next() {
            ui.painter()
                .circle_stroke(centre, 0.6 * side, (2.5, colors(ui).error));
            response.clone().on_hover_text(&finding.message);
        }
        if let Some(to) = handles
            .drag(&response)
            .map(|[_, to]| handles.snap.place(handles.inside(to)))
            .filter(|to| *to != at)
        {
            handles
                .context
                .edit("Move a spawn", Some(response.id), |edit| {
                    edit.set(&address, &rounded_json(Point { x: to.x, y: to.y }))
                });
        }
        if response.drag_stopped() {
            handles.context.end_gesture();
        }
    }
}
