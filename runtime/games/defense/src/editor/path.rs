//! A battle's path over the board, with its points to drag, and how much of it each rank can reach.

use egui::emath::RectTransform;
use egui::{
    Align2, Button, Color32, FontId, Pos2, Rect, Response, Role, Sense, Shape, Ui, Vec2, WidgetInfo,
};
use playbench_core::RecordType;
use playbench_editor::EditorContext;
use playbench_editor::canvas::{Camera, Handle, Handles, Surface};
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
    camera: Camera,
    handles: Handles,
}

fn point_json(at: [f64; 2]) -> Json {
    let [x, y] = at.map(|along| round_to(along.clamp(-MAX_COORDINATE, MAX_COORDINATE), STEPS));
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
            ui.separator();
            self.camera.buttons(ui);
        });
        let unit = &content.units[self.unit];
        let reached = route.length_where(|spot| content.reaches(unit.range, spot));
        ui.weak(format!(
            "Rank {} reaches {reached:.1} of the path's {:.1} cells, and not the red. Drag a \
             point, or over several; double-click to add one, right-click to remove one.",
            unit.rank,
            route.length()
        ));

        let (rect, response) = ui.allocate_exact_size(
            ui.available_size().max(Vec2::splat(80.0)),
            Sense::click_and_drag(),
        );
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "The field"));
        ui.shrink_clip_rect(rect);
        self.camera.handle_pointer(ui, &response);
        let fitted = || {
            FieldView::fit(
                self.camera.frame(rect),
                content.settings.board,
                route,
                SPARE,
            )
        };
        let mut field = self.frozen.unwrap_or_else(fitted);
        field.rect = rect;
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
                    &point_json(<[f32; 2]>::from(field.board_from_screen(pointer)).map(f64::from)),
                )
            });
        }
        self.points(ui, context, &response, field, battle);
    }

    fn points(
        &mut self,
        ui: &Ui,
        context: &mut EditorContext,
        canvas: &Response,
        field: FieldView,
        battle: &Battle,
    ) {
        let path = Battle::address(&battle.id).field("path");
        let handles = Vec::from_iter(battle.path.iter().enumerate().map(|(index, own)| Handle {
            address: path.item(index),
            name: format!("Point {}", index + 1),
            position: [own.x, own.y],
            rect: Rect::from_center_size(
                field.screen_from_board(point([own.x, own.y])),
                Vec2::splat(2.6 * HANDLE),
            ),
        }));
        let cell = Rect::from_center_size(Pos2::ZERO, Vec2::splat(1.0));
        let to_screen = RectTransform::from_to(cell, field.square(Pos2::ZERO, 1.0));
        let surface = Surface {
            canvas,
            to_screen,
            step: [1.0 / STEPS; 2],
            reach: field.rect,
            selects_by_drag: true,
        };
        let events = self.handles.show(ui, context, &surface, &handles);
        self.frozen = self.handles.is_dragging().then_some(field);
        let mut removed = Vec::new();
        for (index, (handle, response)) in handles.iter().zip(&events.responses).enumerate() {
            let (centre, is_selected) = (
                handle.rect.center(),
                self.handles.selected.contains(&handle.address),
            );
            if is_selected {
                ui.painter()
                    .circle_filled(centre, HANDLE + 4.0, colors(ui).accent);
            }
            paint_knob(ui, response, centre, HANDLE, false);
            ui.painter().text(
                centre,
                Align2::CENTER_CENTER,
                index + 1,
                FontId::proportional(11.0),
                Color32::BLACK,
            );
            if response.secondary_clicked() || events.deletes && is_selected {
                removed.insert(0, (handle.address.clone(), None));
            }
        }
        if !events.moves.is_empty() {
            let moves = events
                .moves
                .iter()
                .map(|&(index, to)| (path.item(index), Some(point_json(to))));
            context.edit("Move points", events.gesture, |edit| edit.set_all(moves));
        } else if !removed.is_empty() && handles.len() < removed.len() + 2 {
            context.show_error("A path needs two points".to_owned());
        } else if !removed.is_empty()
            && context.edit("Remove points", None, |edit| edit.set_all(removed))
        {
            self.handles.selected.clear();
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
