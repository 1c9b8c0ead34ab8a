//! A graph whose edges are drawn and cut with the pointer. Its user says what the nodes are, and makes the edits.

mod layout;

use egui::epaint::CubicBezierShape;
use egui::{
    Align2, Color32, FontId, Pos2, Rect, Role, ScrollArea, Sense, StrokeKind, Ui, Vec2, WidgetInfo,
    vec2,
};
use layout::{Layout, layout};
use playbench_core::{Address, Finding};
use playbench_ui::Icon;
use playbench_ui::art::Picture;
use playbench_ui::theme::colors;
use playbench_ui::widgets::{icon_button, severity_style};

use crate::context::EditorContext;
use crate::widgets::{collection_color, paint_truncated, text_width};

const MARGIN: f32 = 32.0;
const ZOOM: std::ops::RangeInclusive<f32> = 0.4..=1.5;
/// A graph starts as small as this if it then fits.
const MIN_FITTED_ZOOM: f32 = 0.8;

/// A node of a [`Graph`].
#[derive(Default)]
pub struct GraphNode {
    /// What it is called.
    pub name: String,
    /// A line under that.
    pub caption: String,
    /// Its picture.
    pub art: Option<String>,
    /// The record that it stands for.
    pub record: Option<Address>,
    /// Whether edges only start at it. It is drawn round, beside the first node that it leads to.
    pub is_source_only: bool,
    /// Whether nothing leads to it from where the graph starts.
    pub is_unreachable: bool,
}

/// An arrow between two nodes, by their positions.
pub struct GraphEdge {
    /// Where it starts.
    pub from: usize,
    /// Where it ends.
    pub to: usize,
    /// What is written on it.
    pub label: String,
    /// The value that it stands for.
    pub address: Address,
}

/// Nodes and edges, laid out from left to right.
pub struct Graph {
    nodes: Vec<GraphNode>,
    edges: Vec<GraphEdge>,
    layout: Layout,
    size: Vec2,
}

impl Graph {
    /// Lays the nodes out. Of those in a cycle, the one that comes first stands furthest left.
    pub fn new(nodes: Vec<GraphNode>, edges: Vec<GraphEdge>) -> Self {
        Self::starting_at(nodes, edges, &[])
    }

    /// Like [`Self::new`], with `starts`, which are sorted, taken to come first.
    pub(crate) fn starting_at(
        nodes: Vec<GraphNode>,
        edges: Vec<GraphEdge>,
        starts: &[usize],
    ) -> Self {
        let layout = layout(&nodes, &edges, starts);
        let rects = layout.nodes.iter().chain(layout.slots.iter().flatten());
        let bounds = rects.fold(Rect::ZERO, |bounds, rect| bounds | *rect);
        Self {
            size: bounds.size(),
            nodes,
            edges,
            layout,
        }
    }

    /// The nodes, as they were given.
    pub fn nodes(&self) -> &[GraphNode] {
        &self.nodes
    }

    /// The edges, as they were given.
    pub fn edges(&self) -> &[GraphEdge] {
        &self.edges
    }
}

/// What the user has done to a graph. Nodes and edges are named by their positions.
pub enum GraphAction {
    /// Has clicked a node.
    Select(usize),
    /// Has dragged an edge from a node to another, or else to where there is none.
    Link(usize, Option<usize>),
    /// Has cut an edge.
    Cut(usize),
}

/// How a graph is looked at.
#[derive(Default)]
pub struct GraphView {
    /// With none, the graph is fitted to the view.
    zoom: Option<f32>,
}

/// One frame of a graph.
struct GraphPainter<'a> {
    ui: &'a Ui,
    context: &'a EditorContext,
    graph: &'a Graph,
    origin: Vec2,
    zoom: f32,
    action: Option<GraphAction>,
}

impl GraphView {
    /// Draws the buttons that zoom.
    pub fn zoom_buttons(&mut self, ui: &mut Ui) {
        for (icon, name, factor) in [
            (Icon::ZoomOut, "Zoom out", 0.8),
            (Icon::ZoomIn, "Zoom in", 1.25),
        ] {
            if icon_button(ui, icon, name).clicked() {
                self.zoom_by(factor);
            }
        }
    }

    fn zoom_by(&mut self, factor: f32) {
        self.zoom = Some((self.zoom.unwrap_or(1.0) * factor).clamp(*ZOOM.start(), *ZOOM.end()));
    }

    /// Fills `ui` with the graph. `selected` is outlined, and with `reveals` is brought into view.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        context: &EditorContext,
        graph: &Graph,
        selected: Option<usize>,
        reveals: bool,
    ) -> Option<GraphAction> {
        let view = ui.available_rect_before_wrap();
        ui.painter().rect_filled(view, 0, colors(ui).deep);
        let fitting = ((view.width() - 2.0 * MARGIN) / graph.size.x).clamp(MIN_FITTED_ZOOM, 1.0);
        self.zoom = self.zoom.or(Some(fitting));
        if ui.rect_contains_pointer(view) {
            self.zoom_by(ui.input(|input| input.zoom_delta()));
        }
        let zoom = self.zoom.unwrap_or(fitting);
        ScrollArea::both()
            .auto_shrink(false)
            .show(ui, |ui| {
                // There is room past the last column to drop an edge in.
                let size = graph.size * zoom + vec2(160.0, 80.0);
                let (canvas, background) =
                    ui.allocate_exact_size(size.max(view.size() - Vec2::splat(16.0)), Sense::DRAG);
                background.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Graph"));
                if background.dragged() && !background.drag_started() {
                    ui.scroll_with_delta_animation(
                        background.drag_delta(),
                        egui::style::ScrollAnimation::none(),
                    );
                }
                let origin = canvas.min.to_vec2() + Vec2::splat(MARGIN);
                let mut painter = GraphPainter {
                    ui,
                    context,
                    graph,
                    origin,
                    zoom,
                    action: None,
                };
                // A press that moves on within its frame is taken for one where it has got to.
                if background.drag_started()
                    && let Some(press) = ui.input(|input| input.pointer.press_origin())
                    && let Some(node) =
                        (0..graph.nodes.len()).find(|&node| painter.dot_rect(node).contains(press))
                {
                    ui.ctx().set_dragged_id(painter.node_id(node).with("dot"));
                }
                for edge in 0..graph.edges.len() {
                    painter.edge(edge);
                }
                for node in 0..graph.nodes.len() {
                    painter.node(node, selected == Some(node));
                }
                if let Some(node) = selected.filter(|_| reveals) {
                    ui.scroll_to_rect(painter.rect(node).expand(40.0), None);
                }
                painter.action
            })
            .inner
    }
}

impl GraphPainter<'_> {
    fn rect(&self, node: usize) -> Rect {
        self.on_screen(self.graph.layout.nodes[node])
    }

    fn dot_rect(&self, node: usize) -> Rect {
        Rect::from_center_size(self.rect(node).right_center(), Vec2::splat(22.0))
    }

    fn node_id(&self, node: usize) -> egui::Id {
        self.ui.scope_id().with(("node", node))
    }

    fn on_screen(&self, rect: Rect) -> Rect {
        (rect * self.zoom).translate(self.origin)
    }

    fn worst_finding<'a>(&'a self, address: &'a Address) -> Option<&'a Finding> {
        self.context
            .findings_in(address)
            .min_by_key(|finding| finding.severity)
    }

    /// Draws an arrow through `slots`, and returns the point of it that has its label.
    fn arrow(&self, from: Pos2, slots: &[Rect], to: Pos2, color: Color32) -> Pos2 {
        let way = if to.x > from.x { 1.0 } else { -1.0 };
        // Each point, with the direction in which the arrow passes it.
        let mut points = vec![(from, 1.0)];
        for slot in slots.iter().map(|slot| self.on_screen(*slot)) {
            points.extend(
                [-0.5, 0.5].map(|side| (slot.center() + vec2(side * way * slot.width(), 0.0), way)),
            );
        }
        points.push((to, 1.0));
        let mut middles = Vec::new();
        for &[(start, start_way), (end, end_way)] in points.array_windows() {
            let bend = vec2(((end.x - start.x).abs() / 2.0).max(36.0 * self.zoom), 0.0);
            let controls = [start, start + bend * start_way, end - bend * end_way, end];
            let curve = CubicBezierShape::from_points_stroke(
                controls,
                false,
                Color32::TRANSPARENT,
                (2.0, color),
            );
            middles.push(curve.sample(0.5));
            self.ui.painter().add(curve);
        }
        let head = vec![to, to + vec2(-9.0, 4.5), to + vec2(-9.0, -4.5)];
        self.ui
            .painter()
            .add(egui::Shape::convex_polygon(head, color, egui::Stroke::NONE));
        middles[usize::from(!slots.is_empty())]
    }

    fn edge(&mut self, position: usize) {
        let (ui, edge, colors) = (self.ui, &self.graph.edges[position], colors(self.ui));
        let (from, to) = (
            self.rect(edge.from).right_center(),
            self.rect(edge.to).left_center(),
        );
        let slots = &self.graph.layout.slots[position];
        let bounds = slots
            .iter()
            .fold(Rect::from_two_pos(from, to), |bounds, slot| {
                bounds | self.on_screen(*slot)
            });
        if !ui.is_rect_visible(bounds.expand(80.0)) {
            return;
        }
        let finding = self.worst_finding(&edge.address);
        let color = finding.map_or(colors.faint, |finding| {
            severity_style(ui, finding.severity).1
        });
        let middle = self.arrow(from, slots, to, color);
        if !edge.label.is_empty() {
            let width = (layout::GAP.x * self.zoom - 12.0).min(text_width(ui, &edge.label));
            let room = Rect::from_center_size(middle - vec2(0.0, 14.0), vec2(width, 14.0));
            paint_truncated(ui, room, &edge.label, 11.0, colors.text);
        }
        let cut = ui.interact(
            Rect::from_center_size(middle, Vec2::splat(18.0)),
            ui.scope_id().with(("edge", position)),
            Sense::CLICK,
        );
        let name = format!(
            "Cut {} from {}",
            self.graph.nodes[edge.from].name, self.graph.nodes[edge.to].name
        );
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
        if cut
            .on_hover_text(format!("{}\nCut this link", edge.label).trim_start())
            .clicked()
        {
            self.action = Some(GraphAction::Cut(position));
        }
    }

    fn node(&mut self, position: usize, is_selected: bool) {
        let (ui, node, rect, colors) = (
            self.ui,
            &self.graph.nodes[position],
            self.rect(position),
            colors(self.ui),
        );
        let id = self.node_id(position);
        if !ui.is_rect_visible(rect.expand(12.0)) && !ui.ctx().is_being_dragged(id.with("dot")) {
            return;
        }
        let body = ui.interact(rect, id, Sense::CLICK);
        let mark = if node.is_unreachable {
            ", which cannot be reached"
        } else {
            ""
        };
        body.widget_info(|| {
            WidgetInfo::labeled(Role::Button, true, format!("Node {}{mark}", node.name))
        });
        let own = node.record.as_ref().filter(|_| !node.is_source_only);
        let finding = own.and_then(|address| self.worst_finding(address));
        let tint = own.map_or(colors.line, |own| {
            collection_color(ui, self.context.workspace.project(), own.collection())
        });
        let outline = match finding {
            _ if is_selected => (3.0, colors.accent),
            Some(finding) => (2.0, severity_style(ui, finding.severity).1),
            None if node.is_unreachable => (1.5, colors.faint),
            None => (1.5, tint.gamma_multiply(0.7)),
        };
        let fill = if body.contains_pointer() {
            colors.hovered
        } else if node.is_source_only || node.is_unreachable {
            colors.deep
        } else {
            colors.raised
        };
        ui.painter().rect(
            rect,
            if node.is_source_only { 18 } else { 7 },
            fill,
            outline,
            StrokeKind::Inside,
        );
        self.contents(node, rect);
        if node.is_unreachable {
            let words = format!("{} cannot be reached", Icon::TriangleAlert.unicode());
            ui.painter().text(
                rect.left_bottom() + vec2(4.0, 1.0),
                Align2::LEFT_TOP,
                words,
                FontId::proportional(11.0),
                colors.warning,
            );
        }
        let hint = finding.map_or_else(
            || format!("{}\n{}", node.name, node.caption),
            |finding| finding.message.clone(),
        );
        if body.on_hover_text(hint.trim_end()).clicked() {
            self.action = Some(GraphAction::Select(position));
        }
        self.dot(position, id.with("dot"));
    }

    fn contents(&self, node: &GraphNode, rect: Rect) {
        let (ui, mut room) = (self.ui, rect.shrink2(vec2(9.0, 4.0) * self.zoom));
        if let Some(art) = &node.art {
            let side = 22.0 * self.zoom;
            let place = Rect::from_center_size(
                room.left_center() + vec2(side / 2.0, 0.0),
                Vec2::splat(side),
            );
            Picture::of(ui.ctx(), self.context.workspace.project(), art, 32.0).paint(
                ui,
                place,
                Color32::WHITE,
            );
            room.min.x += side + 6.0;
        }
        let size = (14.0 * self.zoom).round().max(10.0);
        if !node.caption.is_empty() && room.height() > 1.9 * size {
            let caption;
            (room, caption) = room.split_top_bottom_at_fraction(0.5);
            paint_truncated(ui, caption, &node.caption, size - 1.0, colors(ui).faint);
        }
        paint_truncated(ui, room, &node.name, size, colors(ui).text);
    }

    /// The dot from which an edge is dragged.
    fn dot(&mut self, position: usize, id: egui::Id) {
        let (ui, centre) = (self.ui, self.rect(position).right_center());
        let dot = ui.interact(self.dot_rect(position), id, Sense::DRAG);
        dot.widget_info(|| {
            WidgetInfo::labeled(
                Role::Button,
                true,
                format!("Edge from {}", self.graph.nodes[position].name),
            )
        });
        ui.painter().circle_filled(
            centre,
            if dot.hovered() { 8.0 } else { 6.0 },
            colors(ui).accent,
        );
        let Some(pointer) = dot
            .interact_pointer_pos()
            .filter(|pointer| !dot.rect.contains(*pointer))
        else {
            return;
        };
        self.arrow(centre, &[], pointer, colors(ui).accent);
        if dot.drag_stopped() && ui.clip_rect().contains(pointer) {
            let to = (0..self.graph.nodes.len())
                .find(|&node| self.rect(node).expand(8.0).contains(pointer));
            if to.is_none_or(|to| to != position && !self.graph.nodes[to].is_source_only) {
                self.action = Some(GraphAction::Link(position, to));
            }
        }
    }
}
