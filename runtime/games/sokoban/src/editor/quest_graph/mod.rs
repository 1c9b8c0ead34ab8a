//! Quests as nodes, and their conditions to accept as edges that can be drawn and cut.

mod graph;

use egui::epaint::CubicBezierShape;
use egui::{
    Align2, Color32, FontId, Frame, Pos2, Rect, Role, ScrollArea, Sense, StrokeKind, Ui, Vec2,
    WidgetInfo, vec2,
};
use playbench_core::RecordType;
use playbench_editor::widgets::paint_truncated;
use playbench_editor::{Cache, EditorContext};
use playbench_ui::Icon;
use playbench_ui::art::Picture;
use playbench_ui::theme::colors;
use playbench_ui::widgets::severity_style;

use self::graph::{DependencyGraph, GraphEdge};
use crate::schema::Quest;

fn curve(ui: &Ui, from: Pos2, to: Pos2, color: Color32) -> Pos2 {
    let bend = vec2(((to.x - from.x).abs() / 2.0).max(30.0), 0.0);
    let shape = CubicBezierShape::from_points_stroke(
        [from, from + bend, to - bend, to],
        false,
        Color32::TRANSPARENT,
        (2.0, color),
    );
    let middle = shape.sample(0.5);
    ui.painter().add(shape);
    ui.painter().add(egui::Shape::convex_polygon(
        vec![to, to + vec2(-8.0, 4.5), to + vec2(-8.0, -4.5)],
        color,
        egui::Stroke::NONE,
    ));
    middle
}

#[derive(Default)]
pub(super) struct QuestGraph {
    graph: Cache<DependencyGraph>,
}

impl QuestGraph {
    pub(super) fn show(&mut self, ui: &mut Ui, context: &mut EditorContext) {
        let project = context.project();
        let graph = self.graph.get(&project, || DependencyGraph::of(&project));
        Frame::new().inner_margin(8).show(ui, |ui| {
            ui.weak(
                "Drag from a dot to a quest that should wait for it. Click an × to cut. \
                 Shift+wheel scrolls across.",
            )
        });
        ui.painter()
            .rect_filled(ui.available_rect_before_wrap(), 0, colors(ui).deep);
        ScrollArea::both().auto_shrink(false).show(ui, |ui| {
            let bounds = graph
                .nodes
                .iter()
                .fold(Rect::ZERO, |bounds, node| bounds | node.rect)
                .expand(16.0);
            let origin = ui.allocate_space(bounds.size()).1.min - bounds.min;
            for edge in &graph.edges {
                show_edge(ui, context, graph, origin, edge);
            }
            for index in 0..graph.nodes.len() {
                show_node(ui, context, graph, origin, index);
            }
        });
    }
}

fn show_edge(
    ui: &Ui,
    context: &mut EditorContext,
    graph: &DependencyGraph,
    origin: Vec2,
    edge: &GraphEdge,
) {
    let from = &graph.nodes[edge.from];
    let to = &graph.nodes[edge.to];
    let colors = colors(ui);
    let condition = Quest::address(&to.name)
        .field("accept_when")
        .item(edge.index);
    let color = context
        .findings_in(&condition)
        .next()
        .map_or(colors.faint, |finding| {
            severity_style(ui, finding.severity).1
        });
    let middle = curve(
        ui,
        from.rect.right_center() + origin,
        to.rect.left_center() + origin,
        color,
    );
    let cut = ui.interact(
        Rect::from_center_size(middle, Vec2::splat(16.0)),
        ui.scope_id().with(&condition),
        Sense::CLICK,
    );
    let name = format!("Cut {} from {}", from.name, to.name);
    cut.widget_info(|| WidgetInfo::labeled(Role::Button, true, &name));
    ui.painter().circle_filled(
        middle,
        7.5,
        if cut.hovered() {
            colors.error
        } else {
            colors.hovered
        },
    );
    ui.painter().text(
        middle,
        Align2::CENTER_CENTER,
        Icon::X.unicode(),
        FontId::proportional(11.0),
        colors.text,
    );
    if cut.on_hover_text(&name).clicked() {
        context.edit(&name, None, |edit| edit.remove(&condition));
    }
}

fn show_node(
    ui: &Ui,
    context: &mut EditorContext,
    graph: &DependencyGraph,
    origin: Vec2,
    index: usize,
) {
    let node = &graph.nodes[index];
    let colors = colors(ui);
    let rect = node.rect.translate(origin);
    let body = ui.interact(rect, ui.scope_id().with(index), Sense::CLICK);
    body.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Node {}", node.name)));
    let finding = node
        .record
        .as_ref()
        .filter(|_| node.is_quest)
        .and_then(|address| context.findings_in(address).next())
        .cloned();
    let outline = finding.as_ref().map_or(colors.line, |finding| {
        severity_style(ui, finding.severity).1
    });
    let fill = if body.contains_pointer() {
        colors.hovered
    } else if node.is_quest {
        colors.raised
    } else {
        colors.deep
    };
    ui.painter().rect(
        rect,
        if node.is_quest { 6 } else { 18 },
        fill,
        (1.5, outline),
        StrokeKind::Inside,
    );
    Picture::of(ui.ctx(), &context.project(), &node.art, 32.0).paint(
        ui,
        Rect::from_center_size(rect.left_center() + vec2(20.0, 0.0), Vec2::splat(20.0)),
        Color32::WHITE,
    );
    let caption = rect.shrink(7.0).with_min_x(rect.left() + 34.0);
    paint_truncated(ui, caption, &node.name, 13.0, colors.text);
    let body =
        body.on_hover_text(finding.map_or_else(|| node.name.clone(), |finding| finding.message));
    if body.clicked()
        && let Some(record) = &node.record
    {
        context.open_record(record.clone());
    }

    let dot = ui.interact(
        Rect::from_center_size(rect.right_center(), Vec2::splat(18.0)),
        body.id.with("dot"),
        Sense::DRAG,
    );
    dot.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Edge from {}", node.name)));
    ui.painter().circle_filled(
        dot.rect.center(),
        if dot.hovered() { 7.0 } else { 5.0 },
        colors.accent,
    );
    let Some(pointer) = dot.interact_pointer_pos() else {
        return;
    };
    curve(ui, dot.rect.center(), pointer, colors.accent);
    let is_new = |to: usize| {
        to != index
            && !graph
                .edges
                .iter()
                .any(|edge| (edge.from, edge.to) == (index, to))
    };
    if let Some(to) = (0..graph.nodes.len()).find(|&to| {
        dot.drag_stopped()
            && graph.nodes[to].is_quest
            && graph.nodes[to].rect.contains(pointer - origin)
            && is_new(to)
    }) {
        let name = &graph.nodes[to].name;
        let count = graph.edges.iter().filter(|edge| edge.to == to).count();
        context.edit(
            &format!("Make {name} wait for {}", node.name),
            None,
            |edit| {
                edit.insert(
                    &Quest::address(name).field("accept_when"),
                    count,
                    &node.condition,
                )
            },
        );
    }
}
