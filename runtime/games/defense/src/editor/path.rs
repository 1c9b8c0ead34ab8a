//! A battle's path over the board, with its points to drag, and how much of it each rank can reach.

use egui::{
    Align2, Button, Color32, CursorIcon, FontId, Pos2, Role, Sense, Shape, Ui, Vec2, WidgetInfo,
};
use playbench_core::RecordType;
use playbench_editor::EditorContext;
use playbench_editor::widgets::paint_knob;
use playbench_sim::round_to;
use playbench_ui::art::Picture;
use playbench_ui::theme::colors;
use serde_json::{Value as Json, json};

use crate::rules::Content;
use crate::rules::route::Route;
use crate::schema::{Battle, MAX_COORDINATE, MAX_POINTS, Unit};
use crate::screens::field::{FieldView, point};

/// Points are dragged in steps of a tenth of a cell.
const STEPS: f64 = 10.0;
/// The cells of room around the path, to drag a point into.
const SPARE: f32 = 0.5;
const HANDLE: f32 = 9.0;

#[derive(Default)]
pub(super) struct PathEditor {
    /// The position among the units of the one whose reach is shown.
    unit: usize,
    /// While a point is dragged the view must not move under the pointer.
    frozen: Option<FieldView>,
}

fn point_json(field: &FieldView, position: Pos2) -> Json {
    let at = field.board_from_screen(field.rect.clamp(position));
    let [x, y] = [at.x, at.y].map(|along| {
        round_to(
            f64::from(along).clamp(-MAX_COORDINATE, MAX_COORDINATE),
            STEPS,
        )
    });
    json!({"x": x, "y": y})
}

impl PathEditor {
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        context: &mut EditorContext,
        content: &Content,
        battle: &Battle,
        route: &Route,
    ) {
        let project = context.project();
        let path = Battle::address(&battle.id).field("path");
        self.unit = self.unit.min(content.units.len() - 1);
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            for (index, unit) in content.units.iter().enumerate() {
                let picture = Picture::of(ui.ctx(), &project, unit.art.as_str(), 16.0).image(16.0);
                let button = ui
                    .add(
                        Button::selectable(index == self.unit, (picture, unit.rank.to_string()))
                            .gap(2.0),
                    )
                    .accessible_name(format!("Reach of {}", unit.id));
                if button.on_hover_text(&unit.id).clicked() {
                    self.unit = index;
                }
            }
        });
        let unit = &content.units[self.unit];
        let reached = route.length_where(|spot| content.reaches(unit.range, spot));
        ui.weak(format!(
            "Rank {} reaches {reached:.1} of the path's {:.1} cells, and not the red. Drag a \
             point; double-click to add one, right-click to remove one.",
            unit.rank,
            route.length()
        ));

        let (rect, response) =
            ui.allocate_exact_size(ui.available_size().max(Vec2::splat(80.0)), Sense::CLICK);
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "The field"));
        ui.shrink_clip_rect(rect);
        if !ui.input(|input| input.pointer.any_down()) && self.frozen.take().is_some() {
            context.end_gesture();
        }
        let field = self
            .frozen
            .unwrap_or_else(|| FieldView::fit(rect, content.settings.board, route, SPARE));
        field.paint(ui, &project, content, battle, route);
        paint_reach(ui, &field, content, unit, route);

        if let Some(pointer) = response
            .interact_pointer_pos()
            .filter(|_| response.double_clicked() && battle.path.len() < MAX_POINTS)
        {
            let away = |corner: &usize| {
                field
                    .screen_from_board(point(route.corners()[*corner]))
                    .distance(pointer)
            };
            let index = Route::point_after(
                (0..route.corners().len())
                    .min_by(|a, b| away(a).total_cmp(&away(b)))
                    .unwrap_or(0),
            );
            context.edit("Add a point", None, |edit| {
                edit.insert(
                    &path,
                    index.min(battle.path.len()),
                    &point_json(&field, pointer),
                )
            });
        }
        for (index, own) in battle.path.iter().enumerate() {
            let centre = field.screen_from_board(point([own.x, own.y]));
            let handle = ui
                .interact(
                    egui::Rect::from_center_size(centre, Vec2::splat(2.6 * HANDLE)),
                    ui.scope_id().with(index),
                    Sense::CLICK | Sense::DRAG,
                )
                .on_hover_cursor(CursorIcon::Grab);
            handle.widget_info(|| {
                WidgetInfo::labeled(Role::Slider, true, format!("Point {}", index + 1))
            });
            paint_knob(ui, &handle, centre, HANDLE, false);
            ui.painter().text(
                centre,
                Align2::CENTER_CENTER,
                index + 1,
                FontId::proportional(11.0),
                Color32::BLACK,
            );
            if let Some(pointer) = handle.interact_pointer_pos().filter(|_| handle.dragged()) {
                self.frozen = Some(field);
                context.edit(
                    &format!("Move point {}", index + 1),
                    Some(handle.id),
                    |edit| edit.set(&path.item(index), &point_json(&field, pointer)),
                );
            } else if handle.secondary_clicked() && battle.path.len() > 2 {
                context.edit(&format!("Remove point {}", index + 1), None, |edit| {
                    edit.remove(&path.item(index))
                });
            }
        }
    }
}

/// The outline of all that a unit reaches from some cell, and the parts of the path that lie outside it.
fn paint_reach(ui: &Ui, field: &FieldView, content: &Content, unit: &Unit, route: &Route) {
    const DOTS: u16 = 120;
    let cells = Vec::from_iter(field.cells());
    let range = unit.range as f32;
    for cell in &cells {
        let rim = (0..DOTS).map(|dot| {
            *cell + Vec2::angled(f32::from(dot) / f32::from(DOTS) * std::f32::consts::TAU) * range
        });
        let outermost = rim.filter(|dot| {
            cells
                .iter()
                .all(|other| other.distance(*dot) > range - 0.001)
        });
        ui.painter()
            .extend(outermost.map(|dot| {
                Shape::circle_filled(field.screen_from_board(dot), 1.3, Color32::WHITE)
            }));
    }
    for stretch in route
        .corners()
        .split(|spot| content.reaches(unit.range, *spot))
    {
        field.band(ui, stretch, 0.16, colors(ui).error);
    }
}
