//! The arena editor: platforms are drawn, moved, resized and turned on the arena as the game shows it.

mod arc;
mod grips;

use egui::{
    Color32, Frame, Panel, Pos2, Rect, Response, Role, ScrollArea, Sense, Shape, Ui, Vec2,
    WidgetInfo,
};
use grips::Grip;
use playbench_core::tooling::Record;
use playbench_core::{Address, RecordType};
use playbench_games::duel::space::Vector;
use playbench_games::duel::{Content, Slab};
use playbench_player::duel::stage::Stage;
use playbench_player::window::Icon;
use playbench_player::window::art::Picture;
use playbench_player::window::theme::colors;
use playbench_player::window::widgets::{icon_button, icon_toggle};
use playbench_schemas::duel::{Arena, FURTHEST, MOST_PLATFORMS, Platform, PlatformKind, THINNEST};
use serde_json::json;

use crate::desk::Desk;
use crate::form::Form;
use crate::panels::finding_note;
use crate::specialist::snapped;

const KINDS: [(PlatformKind, Icon, &str); 3] = [
    (PlatformKind::Solid, Icon::Square, "Draw solid platforms"),
    (
        PlatformKind::OneWay,
        Icon::ArrowUpFromLine,
        "Draw one-way platforms",
    ),
    (PlatformKind::KillZone, Icon::Skull, "Draw kill zones"),
];
/// From this width the fields of a platform stand beside the arena, and below it under the arena.
const WIDE: f32 = 820.0;

/// The steps in which lengths and angles change.
#[derive(Clone, Copy)]
struct Snap {
    is_on: bool,
}

impl Snap {
    fn length(self, length: f32) -> f32 {
        snapped(
            length.clamp(-FURTHEST, FURTHEST).into(),
            if self.is_on { 4.0 } else { 100.0 },
        ) as f32
    }

    fn place(self, place: Vector) -> Vector {
        place.map(|along| self.length(along))
    }

    fn degrees(self, degrees: f32) -> f32 {
        let step = if self.is_on { 5.0 } else { 1.0 };
        (degrees / step).round() * step
    }
}

/// A number as a designer would type it.
fn short(number: f32) -> f64 {
    snapped(number.into(), 1000.0)
}

#[derive(Default)]
pub(super) struct ArenaEditor {
    /// What a drag on empty space draws.
    kind: PlatformKind,
    is_free: bool,
    hides_arc: bool,
    /// The position of the chosen platform.
    chosen: Option<usize>,
    /// The platform that is being dragged, as it was when the drag began.
    held: Option<Platform>,
    /// Where the platform that is being drawn began.
    anchor: Option<Vector>,
}

/// What the handles of one frame work with.
struct Bench<'a> {
    ui: &'a Ui,
    desk: &'a mut Desk,
    stage: Stage,
    snap: Snap,
    platforms: Address,
}

impl Bench<'_> {
    fn handle(&self, rect: Rect, name: &str) -> Response {
        let response = self.ui.interact(
            rect,
            self.ui.scope_id().with(name),
            Sense::CLICK | Sense::DRAG,
        );
        response.widget_info(|| WidgetInfo::labeled(Role::Slider, true, name));
        response
    }

    /// Where a drag began and where it is, in the arena.
    fn drag(&self, response: &Response) -> Option<[Vector; 2]> {
        let ends = [
            self.ui.input(|input| input.pointer.press_origin())?,
            response
                .interact_pointer_pos()
                .filter(|_| response.dragged_by(egui::PointerButton::Primary))?,
        ];
        Some(ends.map(|end| self.stage.arena_from_screen(end)))
    }

    fn outline(&self, platform: &Platform) -> Vec<Pos2> {
        Slab::of(platform, 0)
            .corners()
            .map(|corner| self.stage.screen_from_arena(corner))
            .into()
    }
}

impl ArenaEditor {
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        desk: &mut Desk,
        content: &Content,
        arena: &Arena,
        record: Record<'_>,
    ) {
        let (project, address, margin) = (
            desk.project(),
            Arena::address(&arena.id),
            Frame::new().inner_margin(8),
        );
        let platforms = address.field("platforms");
        self.chosen
            .take_if(|chosen| *chosen >= arena.platforms.len());
        margin.show(ui, |ui| {
            ui.horizontal(|ui| self.toolbar(ui, desk, arena, &platforms))
        });
        let panel = if ui.available_width() > WIDE {
            Panel::right("fields").exact_size(300.0)
        } else {
            Panel::bottom("fields below").exact_size(
                (ui.available_height() - ui.available_width() * arena.height / arena.width)
                    .clamp(90.0, 400.0),
            )
        };
        panel.resizable(false).frame(margin).show(ui, |ui| {
            ScrollArea::both().auto_shrink(false).show(ui, |ui| match self.chosen {
                Some(index) => Form::new(desk, &project, record, None).show_part(ui, &platforms.item(index)),
                None => {
                    desk.findings_in(&address).for_each(|finding| finding_note(ui, finding));
                    ui.add(egui::Label::new(egui::RichText::new("Drag on the sky to draw a platform. Click one to choose it, and drag it or its knobs. Drag a cat to move its spawn. Point at a floor to see the jumps from there.").weak()).wrap());
                }
            })
        });
        let (rect, sky) = ui.allocate_exact_size(
            ui.available_size().max(Vec2::splat(60.0)),
            Sense::CLICK | Sense::DRAG,
        );
        let (stage, clip) = (Stage::fit(rect.shrink(10.0), arena), ui.clip_rect());
        sky.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "The arena"));
        ui.shrink_clip_rect(stage.rect);
        stage.paint(ui, &project, arena, content.theme_of(arena), 0);
        let snap = Snap {
            is_on: self.is_free == ui.input(|input| input.modifiers.alt),
        };
        if snap.is_on {
            paint_grid(ui, stage, arena);
        }
        if let Some(pointer) = ui.pointer_hover_pos().filter(|_| {
            !self.hides_arc
                && ui.rect_contains_pointer(stage.rect)
                && !ui.input(|input| input.pointer.any_down())
        }) {
            arc::paint(ui, stage, content, arena, stage.arena_from_screen(pointer));
        }
        ui.set_clip_rect(clip.intersect(rect));
        let mut bench = Bench {
            ui,
            desk,
            stage,
            snap,
            platforms,
        };
        self.draw(&mut bench, &sky, arena);
        self.platforms(&mut bench, arena);
        spawns(&mut bench, content, arena);
    }

    fn toolbar(&mut self, ui: &mut Ui, desk: &mut Desk, arena: &Arena, platforms: &Address) {
        ui.spacing_mut().item_spacing.x = 2.0;
        for (kind, icon, name) in KINDS {
            icon_toggle(ui, icon, name, self.kind == kind)
                .clicked()
                .then(|| self.kind = kind);
        }
        ui.separator();
        self.is_free ^= icon_toggle(
            ui,
            Icon::Magnet,
            "Snap (Alt does the opposite)",
            !self.is_free,
        )
        .clicked();
        self.hides_arc ^=
            icon_toggle(ui, Icon::Spline, "Show the jump arc", !self.hides_arc).clicked();
        ui.separator();
        let Some((index, platform)) = self.chosen.map(|index| (index, arena.platforms[index]))
        else {
            return;
        };
        if ui
            .add_enabled_ui(arena.platforms.len() < MOST_PLATFORMS, |ui| {
                icon_button(ui, Icon::FlipHorizontal2, "Add its mirror image")
            })
            .inner
            .clicked()
        {
            let travel = platform
                .travel
                .map(|travel| playbench_schemas::duel::Travel {
                    x: -travel.x,
                    ..travel
                });
            self.add(
                desk,
                arena,
                platforms,
                &Platform {
                    x: -platform.x,
                    angle: -platform.angle,
                    spin: -platform.spin,
                    travel,
                    ..platform
                },
            );
        }
        if icon_button(ui, Icon::Trash2, "Remove the platform").clicked() {
            desk.edit("Remove a platform", None, |edit| {
                edit.remove(&platforms.item(index))
            });
            self.chosen = None;
        }
    }

    /// What is as usual is left out of the text.
    fn add(&mut self, desk: &mut Desk, arena: &Arena, platforms: &Address, platform: &Platform) {
        let Platform {
            kind,
            x,
            y,
            width,
            height,
            angle,
            spin,
            travel,
        } = *platform;
        let travel = travel.map(|travel| json!({"x": short(travel.x), "y": short(travel.y), "seconds": short(travel.seconds)}));
        let fields = [
            (kind != PlatformKind::Solid).then(|| ("kind", json!(kind))),
            Some(("x", json!(short(x)))),
            Some(("y", json!(short(y)))),
            Some(("width", json!(short(width)))),
            Some(("height", json!(short(height)))),
            (angle != 0.0).then(|| ("angle", json!(short(angle)))),
            (spin != 0.0).then(|| ("spin", json!(short(spin)))),
            travel.map(|travel| ("travel", travel)),
        ];
        if desk.edit("Add a platform", None, |edit| {
            edit.insert(
                platforms,
                arena.platforms.len(),
                &fields.into_iter().flatten().collect(),
            )
        }) {
            self.chosen = Some(arena.platforms.len());
        }
    }

    fn draw(&mut self, bench: &mut Bench<'_>, sky: &Response, arena: &Arena) {
        if sky.clicked() || sky.drag_started() {
            self.chosen = None;
        }
        self.anchor = bench
            .drag(sky)
            .map(|[from, _]| bench.snap.place(from))
            .or(self.anchor);
        let Some((from, to)) = self.anchor.zip(sky.interact_pointer_pos()) else {
            return self.anchor = None;
        };
        let to = bench.snap.place(bench.stage.arena_from_screen(to));
        // A level stroke is the top of a thin platform.
        let size = (to - from)
            .abs()
            .clamp(Vector::new(THINNEST, 0.5), Vector::splat(FURTHEST));
        let platform = Platform {
            kind: self.kind,
            x: from.x.min(to.x) + size.x / 2.0,
            y: (from.y.max(to.y) - size.y / 2.0).max(-FURTHEST),
            width: size.x,
            height: size.y,
            angle: 0.0,
            spin: 0.0,
            travel: None,
        };
        bench.ui.painter().add(Shape::closed_line(
            bench.outline(&platform),
            (2.0, Color32::WHITE),
        ));
        if sky.drag_stopped() {
            self.anchor = None;
            if arena.platforms.len() < MOST_PLATFORMS {
                self.add(bench.desk, arena, &bench.platforms, &platform);
            } else {
                bench
                    .desk
                    .complain(format!("An arena has at most {MOST_PLATFORMS} platforms"));
            }
        }
    }

    fn platforms(&mut self, bench: &mut Bench<'_>, arena: &Arena) {
        let pointer = bench
            .ui
            .input(|input| input.pointer.press_origin().or(input.pointer.hover_pos()));
        // The smallest are on top, so that each can be reached.
        let mut order = Vec::from_iter(arena.platforms.iter().enumerate());
        order.sort_by(|a, b| (b.1.width * b.1.height).total_cmp(&(a.1.width * a.1.height)));
        for (index, platform) in order {
            let outline = bench.outline(platform);
            let own = pointer.map(|pointer| {
                Slab::of(platform, 0)
                    .own_from_world(bench.stage.arena_from_screen(pointer))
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
            let response = bench.handle(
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
                bench.ui.painter().add(Shape::closed_line(
                    outline,
                    (
                        if self.chosen == Some(index) { 2.0 } else { 1.0 },
                        Color32::WHITE,
                    ),
                ));
            }
            self.follow(
                bench,
                &response.on_hover_cursor(egui::CursorIcon::Grab),
                Grip::Body,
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
            let far = bench.outline(&Platform {
                x: platform.x + travel.x,
                y: platform.y + travel.y,
                ..*platform
            });
            bench.ui.painter().add(Shape::closed_line(
                far,
                (1.0, Color32::from_white_alpha(140)),
            ));
        }
        for (grip, name, at) in Grip::knobs(platform, 22.0 / bench.stage.scale) {
            let centre = bench.stage.screen_from_arena(at);
            let response = bench
                .handle(Rect::from_center_size(centre, Vec2::splat(13.0)), name)
                .on_hover_text(name);
            let fill = if response.hovered() || response.dragged() {
                colors(bench.ui).accent
            } else {
                Color32::WHITE
            };
            bench.ui.painter().rect(
                Rect::from_center_size(centre, Vec2::splat(9.0)),
                if matches!(grip, Grip::Side(_)) { 1 } else { 5 },
                fill,
                (1.0, Color32::BLACK),
                egui::StrokeKind::Middle,
            );
            self.follow(bench, &response, grip, index, platform);
        }
    }

    /// Writes what a drag has done to a platform so far, as one step.
    fn follow(
        &mut self,
        bench: &mut Bench<'_>,
        response: &Response,
        grip: Grip,
        index: usize,
        platform: &Platform,
    ) {
        if let Some(drag) = bench.drag(response) {
            let changed = grip.dragged(*self.held.get_or_insert(*platform), drag, bench.snap);
            let edits = Vec::from_iter(grips::differences(platform, &changed).map(
                |(path, number)| {
                    (
                        path.iter()
                            .fold(bench.platforms.item(index), |address, name| {
                                address.field(*name)
                            }),
                        Some(json!(short(number))),
                    )
                },
            ));
            if !edits.is_empty() {
                bench.desk.edit(
                    &format!("{} a platform", grip.verb()),
                    Some(response.id),
                    |edit| edit.set_all(edits),
                );
            }
        } else if response.drag_stopped() {
            self.held = None;
            bench.desk.workspace.end_gesture();
        }
    }
}

fn spawns(bench: &mut Bench<'_>, content: &Content, arena: &Arena) {
    for (index, (spawn, player)) in arena
        .spawns
        .iter()
        .zip(&content.settings.players)
        .enumerate()
    {
        let (address, side) = (
            bench.platforms.record().field("spawns").item(index),
            2.6 * content.settings.fighter.radius * bench.stage.scale,
        );
        let (at, ui) = (Vector::new(spawn.x, spawn.y), bench.ui);
        let centre = bench.stage.screen_from_arena(at);
        let response = bench
            .handle(
                Rect::from_center_size(centre, Vec2::splat(side)),
                &format!("Spawn {}", index + 1),
            )
            .on_hover_cursor(egui::CursorIcon::Grab);
        let facing = (arena.spawns[1 - index].x - spawn.x).signum();
        ui.painter().add(
            Picture::of(ui.ctx(), &bench.desk.project(), player.art.as_str(), side).shape(
                centre,
                Vec2::new(facing * side, side),
                0.0,
                Color32::WHITE,
            ),
        );
        if let Some(finding) = bench.desk.findings_in(&address).next() {
            ui.painter()
                .circle_stroke(centre, 0.6 * side, (2.5, colors(ui).error));
            response.clone().on_hover_text(&finding.message);
        }
        if let Some(to) = bench
            .drag(&response)
            .map(|[_, to]| bench.snap.place(to))
            .filter(|to| *to != at)
        {
            bench.desk.edit("Move a spawn", Some(response.id), |edit| {
                edit.set(&address, &json!({"x": short(to.x), "y": short(to.y)}))
            });
        } else if response.drag_stopped() {
            bench.desk.workspace.end_gesture();
        }
    }
}

/// A line for each metre, and a stronger one down the middle.
fn paint_grid(ui: &Ui, stage: Stage, arena: &Arena) {
    let half = (arena.width / 2.0) as i8;
    for x in -half..=half {
        ui.painter().vline(
            stage.screen_from_arena(Vector::X * f32::from(x)).x,
            stage.rect.y_range(),
            (1.0, Color32::from_white_alpha(if x == 0 { 40 } else { 12 })),
        );
    }
    for y in 1..=arena.height as u8 {
        ui.painter().hline(
            stage.rect.x_range(),
            stage.screen_from_arena(Vector::Y * f32::from(y)).y,
            (1.0, Color32::from_white_alpha(12)),
        );
    }
}
