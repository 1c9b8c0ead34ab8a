//! Draws a level's entities, and the links between them.

use std::collections::HashMap;

use egui::emath::Rot2;
use egui::{Align2, Color32, FontId, Pos2, Rect, Stroke, StrokeKind, Ui, Vec2};
use playbench_core::entities::Entity;
use playbench_core::schema::{Role, Schema};
use playbench_core::{Address, Project};
use playbench_ui::art::Picture;
use playbench_ui::theme::{colors, hue};
use playbench_ui::widgets::severity_style;

use super::PaintTarget;
use super::level::Level;
use super::placement::GridPlacement;

/// An entity is at least this large on the screen, so that it can be seen and taken hold of.
const MIN_SIDE: f32 = 10.0;
/// Below this many points a cell has no room for labels.
const MIN_LABELLED_CELL: f32 = 12.0;

/// Its own art, that of a record which it refers to, or that which its field gives to all.
pub(super) fn art_of(project: &Project, schema: &Schema, entity: &Entity<'_>) -> Option<String> {
    let mut own = None;
    schema.walk(entity.shape, entity.fields(), &mut |part| {
        if *schema[part.shape].role() == Role::Art && own.is_none() {
            own = part.value.as_str().map(str::to_owned);
        }
    });
    let referred = || {
        entity.references(schema).iter().find_map(|address| {
            project
                .record(address)
                .filter(|record| !record.collection().has_layers())?
                .art()
        })
    };
    own.or_else(referred)
        .or_else(|| schema[entity.holder.field.shape].art.clone())
}

/// The level that an entity leads to, as a door does.
pub(super) fn destination(
    project: &Project,
    schema: &Schema,
    entity: &Entity<'_>,
) -> Option<Address> {
    let is_level = |address: &Address| {
        project
            .collection(address.collection())
            .is_ok_and(|own| own.has_layers())
    };
    entity.references(schema).into_iter().find(is_level)
}

/// The corners of an entity on the screen, and whether they close. A point is a square of one cell.
fn outline(entity: &Entity<'_>, level: &Level<'_>, placement: GridPlacement) -> (Vec<Pos2>, bool) {
    let (units, position) = (entity.units_per_cell(level.cell_size), entity.position());
    let at = |[x, y]: [f64; 2]| {
        placement.screen_from_point([(position[0] + x) / units[0], (position[1] + y) / units[1]])
    };
    let [start, end] = entity
        .bounds(level.cell_size)
        .map(|corner| placement.screen_from_point(corner));
    let rect = Rect::from_min_max(start, end);
    let shape = entity.fields()["shape"].as_str().unwrap_or_default();
    let corners: Vec<Pos2> = match entity.points() {
        Some(points) => points.into_iter().map(at).collect(),
        None if shape == "Ellipse" => {
            let rim = (0..32).map(|step| Vec2::angled(step as f32 * std::f32::consts::TAU / 32.0));
            rim.map(|direction| rect.center() + direction * rect.size() / 2.0)
                .collect()
        }
        None => {
            let size = if start == end {
                placement.cell
            } else {
                rect.size()
            };
            let rect = Rect::from_center_size(rect.center(), size.max(Vec2::splat(MIN_SIDE)));
            vec![
                rect.left_top(),
                rect.right_top(),
                rect.right_bottom(),
                rect.left_bottom(),
            ]
        }
    };
    let (turn, pivot) = (
        Rot2::from_angle(entity.rotation().to_radians() as f32),
        at([0.0; 2]),
    );
    (
        corners
            .into_iter()
            .map(|corner| pivot + turn * (corner - pivot))
            .collect(),
        shape != "Polyline",
    )
}

/// The part of the screen that an entity takes.
pub(super) fn screen_rect(
    entity: &Entity<'_>,
    level: &Level<'_>,
    placement: GridPlacement,
) -> Rect {
    let rect = Rect::from_points(&outline(entity, level, placement).0);
    Rect::from_center_size(rect.center(), rect.size().max(Vec2::splat(MIN_SIDE)))
}

/// Draws art, or else a mark in the colour of the entities' field, with the first letter of its name.
pub(super) fn paint_symbol(
    ui: &Ui,
    project: &Project,
    art: Option<&str>,
    (position, name): (usize, &str),
    rect: Rect,
) {
    if let Some(art) = art {
        return Picture::of(ui.ctx(), project, art, rect.size().max_elem()).paint(
            ui,
            rect,
            Color32::WHITE,
        );
    }
    let radius = (0.4 * rect.size().min_elem()).min(24.0);
    ui.painter().circle(
        rect.center(),
        radius,
        hue(ui, position),
        (1.0, colors(ui).deep),
    );
    let (letter, font) = (
        String::from_iter(name.chars().take(1)),
        FontId::proportional((1.3 * radius).round().max(1.0)),
    );
    ui.painter().text(
        rect.center(),
        Align2::CENTER_CENTER,
        letter.to_uppercase(),
        font,
        colors(ui).deep,
    );
}

/// On the side of `owner` that is away from the middle, if the view has room there.
fn paint_label(ui: &Ui, owner: Rect, words: String) {
    let galley = ui
        .painter()
        .layout_no_wrap(words, FontId::proportional(12.0), colors(ui).text);
    let (view, owner) = (ui.clip_rect().shrink(4.0), owner.expand(3.0));
    let under = Align2::CENTER_TOP.anchor_size(owner.center_bottom(), galley.size());
    let above = Align2::CENTER_BOTTOM.anchor_size(owner.center_top(), galley.size());
    let is_above = under.bottom() > view.bottom()
        || owner.center().y < view.center().y && above.top() >= view.top();
    let mut rect = if is_above { above } else { under };
    rect = rect.translate(
        Vec2::X * ((view.left() - rect.left()).max(0.0) + (view.right() - rect.right()).min(0.0)),
    );
    ui.painter().rect_filled(
        rect.expand2([4.0, 1.0].into()),
        4,
        colors(ui).deep.gamma_multiply(0.85),
    );
    ui.painter().galley(rect.min, galley, colors(ui).text);
}

fn paint_arrow(ui: &Ui, from: Rect, to: Rect) {
    let direction = (to.center() - from.center()).normalized();
    let [start, tip] = [(from, 0.5), (to, -0.5)]
        .map(|(rect, side)| rect.center() + direction * side * rect.size().min_elem());
    for stroke in [
        Stroke::new(4.0, colors(ui).deep),
        Stroke::new(2.0, colors(ui).warning),
    ] {
        ui.painter().line_segment([start, tip], stroke);
        let barb = |radians: f32| tip - Rot2::from_angle(radians) * direction * 9.0;
        ui.painter().line(vec![barb(0.5), tip, barb(-0.5)], stroke);
    }
}

/// `level` is the target's, as it would be if the stroke ended now.
pub(super) fn paint_entities(
    ui: &Ui,
    target: &PaintTarget<'_>,
    level: &Level<'_>,
    placement: GridPlacement,
    selected: &[Address],
) {
    let (project, collection) = (target.context.project(), level.record.collection());
    let (schema, holders, address) = (
        &collection.schema,
        collection.entity_fields(),
        level.record.address(),
    );
    let findings = Vec::from_iter(target.context.findings_in(&address));
    let is_shown = |entity: &&Entity<'_>| {
        !target
            .choices
            .is_hidden(collection, &entity.holder.field.name)
    };
    let shown = Vec::from_iter(
        level
            .entities
            .iter()
            .filter(is_shown)
            .map(|own| (own, screen_rect(own, level, placement))),
    );
    for &(entity, rect) in shown.iter().filter(|(_, rect)| ui.is_rect_visible(*rect)) {
        let name = &entity.holder.field.name;
        let position = holders
            .iter()
            .position(|own| own.field.name == *name)
            .unwrap_or(0);
        let (art, (corners, is_closed)) = (
            art_of(&project, schema, entity),
            outline(entity, level, placement),
        );
        let is_area = entity.points().is_some()
            || rect.size().max_elem() > 1.01 * placement.cell.max_elem().max(MIN_SIDE);
        if !entity
            .tile()
            .is_some_and(|code| target.sheets.paint(ui, code, rect, Color32::WHITE))
        {
            if is_area {
                // Side by side, since a path draws a spike at a sharp corner.
                let ends = corners
                    .iter()
                    .skip(1)
                    .chain(corners.first().filter(|_| is_closed));
                for (start, end) in corners.iter().zip(ends) {
                    ui.painter()
                        .line_segment([*start, *end], (2.0, hue(ui, position)));
                }
            }
            if !is_area || art.is_some() {
                paint_symbol(ui, &project, art.as_deref(), (position, name), rect);
            }
        }
        if let Some(finding) = findings.iter().find(|own| {
            own.address
                .as_ref()
                .is_some_and(|own| own.is_within(&entity.address))
        }) {
            ui.painter().rect_stroke(
                rect.expand(2.0),
                3,
                (2.5, severity_style(ui, finding.severity).1),
                StrokeKind::Outside,
            );
        }
        if selected.contains(&entity.address) {
            ui.painter()
                .rect_stroke(rect, 2, (2.0, colors(ui).accent), StrokeKind::Outside);
        }
    }
    let by_id = HashMap::<_, _>::from_iter(
        shown
            .iter()
            .filter_map(|(entity, rect)| Some((entity.id()?.1, *rect))),
    );
    for &(entity, rect) in &shown {
        for (_, id) in entity.links(schema) {
            if let Some(to) = by_id
                .get(id.as_str())
                .filter(|to| to.center() != rect.center())
            {
                paint_arrow(ui, rect, *to);
            }
        }
        if placement.cell.x >= MIN_LABELLED_CELL
            && ui.is_rect_visible(rect)
            && let Some(level) = destination(&project, schema, entity)
        {
            paint_label(ui, rect, format!("to {}", level.id()));
        }
    }
}
