//! The arena editor: platforms are drawn, moved, resized and turned on the arena as the game shows it.

mod arc;
mod grips;
mod handles;

use egui::{
    Color32, Frame, Key, Panel, Pos2, Rect, Response, Role, ScrollArea, Sense, Shape, Ui, Vec2,
    WidgetInfo,
};
use grips::Grip;
use handles::{Handles, Snap, paint_grid, short, spawns};
use playbench_core::tooling::Record;
use playbench_core::{Address, RecordType};
use playbench_games::duel::space::Vector;
use playbench_games::duel::{Content, Slab};
use playbench_player::duel::stage::Stage;
use playbench_player::window::Icon;
use playbench_player::window::theme::colors;
use playbench_player::window::widgets::{icon_button, icon_toggle};
use playbench_schemas::duel::{
    Arena, FURTHEST, MOST_PLATFORMS, Platform, PlatformKind, THINNEST, Travel,
};
use serde_json::json;

use crate::desk::Desk;
use crate::form::Form;
use crate::panels::finding_note;

const KINDS: [(PlatformKind, Icon, &str); 3] = [
    (PlatformKind::Solid, Icon::Square, "Draw solid platforms"),
    (
        PlatformKind::OneWay,
        Icon::ArrowUpFromLine,
        "Draw one-way platforms",
    ),
    (PlatformKind::KillZone, Icon::Skull, "Draw kill zones"),
];
/// The metres and the seconds of a new travel, and the degrees a second of a new spin.
const FIRST_TRAVEL: f64 = 4.0;
const FIRST_SPIN: f64 = 30.0;
/// From this width the fields of a platform stand beside the arena, and below it under the arena.
const WIDE: f32 = 820.0;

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
    /// Where the last press was, which egui forgets in the frame of the release.
    origin: Option<Pos2>,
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
            Panel::right("fields").default_size(300.0)
        } else {
            Panel::bottom("fields below").default_size(
                (ui.available_height() - ui.available_width() * arena.height / arena.width)
                    .clamp(130.0, 400.0),
            )
        };
        panel.resizable(true).frame(margin).show(ui, |ui| {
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
            Sense::click_and_drag(),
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
        self.origin = ui
            .input(|input| input.pointer.press_origin())
            .or(self.origin);
        let mut handles = Handles {
            origin: self.origin,
            ui,
            desk,
            stage,
            snap,
            platforms,
        };
        self.draw(&mut handles, &sky, arena);
        self.platforms(&mut handles, arena);
        spawns(&mut handles, content, arena);
        // With the keyboard here, Delete is the platform's and not the arena's.
        if self.chosen.is_some()
            && ui.rect_contains_pointer(rect)
            && ui.input(|input| input.pointer.any_released())
        {
            sky.request_focus();
        }
        if sky.has_focus() && ui.input(|input| input.key_pressed(Key::Delete)) {
            self.remove(desk, &address.field("platforms"));
        }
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
        for (icon, name, field, is_on, value) in [
            (
                Icon::MoveHorizontal,
                "Make it travel",
                "travel",
                platform.travel.is_some(),
                json!({"x": FIRST_TRAVEL, "seconds": FIRST_TRAVEL}),
            ),
            (
                Icon::RefreshCcw,
                "Make it spin",
                "spin",
                platform.spin != 0.0,
                json!(FIRST_SPIN),
            ),
        ] {
            let address = platforms.item(index).field(field);
            if icon_toggle(ui, icon, name, is_on).clicked() {
                desk.edit(name, None, |edit| {
                    if is_on {
                        edit.remove(&address)
                    } else {
                        edit.set(&address, &value)
                    }
                });
            }
        }
        if ui
            .add_enabled_ui(arena.platforms.len() < MOST_PLATFORMS, |ui| {
                icon_button(ui, Icon::FlipHorizontal2, "Add its mirror image")
            })
            .inner
            .clicked()
        {
            let travel = platform.travel.map(|travel| Travel {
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
            self.remove(desk, platforms);
        }
    }

    fn remove(&mut self, desk: &mut Desk, platforms: &Address) {
        if let Some(index) = self.chosen.take() {
            desk.edit("Remove a platform", None, |edit| {
                edit.remove(&platforms.item(index))
            });
        }
    }

    fn add(&mut self, desk: &mut Desk, arena: &Arena, platforms: &Address, platform: &Platform) {
        if desk.edit("Add a platform", None, |edit| {
            edit.insert(platforms, arena.platforms.len(), &short(platform))
        }) {
            self.chosen = Some(arena.platforms.len());
        }
    }

    fn draw(&mut self, handles: &mut Handles<'_>, sky: &Response, arena: &Arena) {
        if sky.clicked() || sky.drag_started() {
            self.chosen = None;
        }
        let Some([from, to]) = handles
            .drag(sky)
            .map(|ends| ends.map(|end| handles.snap.place(end)))
        else {
            return;
        };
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
        handles.ui.painter().add(Shape::closed_line(
            handles.outline(&platform),
            (2.0, Color32::WHITE),
        ));
        if sky.drag_stopped() {
            if arena.platforms.len() < MOST_PLATFORMS {
                self.add(handles.desk, arena, &handles.platforms, &platform);
            } else {
                handles
                    .desk
                    .complain(format!("An arena has at most {MOST_PLATFORMS} platforms"));
            }
        }
    }

    fn platforms(&mut self, handles: &mut Handles<'_>, arena: &Arena) {
        let pointer = handles
            .ui
            .input(|input| input.pointer.press_origin().or(input.pointer.hover_pos()));
        // The smallest are on top, so that each can be reached.
        let mut order = Vec::from_iter(arena.platforms.iter().enumerate());
        order.sort_by(|a, b| (b.1.width * b.1.height).total_cmp(&(a.1.width * a.1.height)));
        for (index, platform) in order {
            let outline = handles.outline(platform);
            let own = pointer.map(|pointer| {
                Slab::of(platform, 0)
                    .own_from_world(handles.stage.arena_from_screen(pointer))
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
            let response = handles.handle(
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
                handles.ui.painter().add(Shape::closed_line(
                    outline,
                    (
                        if self.chosen == Some(index) { 2.0 } else { 1.0 },
                        Color32::WHITE,
                    ),
                ));
            }
            self.follow(
                handles,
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
            let far = handles.outline(&Platform {
                x: platform.x + travel.x,
                y: platform.y + travel.y,
                ..*platform
            });
            handles.ui.painter().add(Shape::closed_line(
                far,
                (1.0, Color32::from_white_alpha(140)),
            ));
        }
        for (grip, name, at) in Grip::knobs(platform, 22.0 / handles.stage.scale) {
            let centre = handles.stage.screen_from_arena(at);
            let response = handles
                .handle(Rect::from_center_size(centre, Vec2::splat(13.0)), name)
                .on_hover_text(name);
            let fill = if response.hovered() || response.dragged() {
                colors(handles.ui).accent
            } else {
                Color32::WHITE
            };
            handles.ui.painter().rect(
                Rect::from_center_size(centre, Vec2::splat(9.0)),
                if matches!(grip, Grip::Side(_)) { 1 } else { 5 },
                fill,
                (1.0, Color32::BLACK),
                egui::StrokeKind::Middle,
            );
            self.follow(handles, &response, grip, index, platform);
        }
    }

    /// Writes what a drag has done to a platform so far, as one step.
    fn follow(
        &mut self,
        handles: &mut Handles<'_>,
        response: &Response,
        grip: Grip,
        index: usize,
        platform: &Platform,
    ) {
        if let Some(drag) = handles.drag(response) {
            let drag = drag.map(|end| handles.inside(end));
            let changed = grip.dragged(*self.held.get_or_insert(*platform), drag, handles.snap);
            let edits = Vec::from_iter(grips::differences(platform, &changed).map(
                |(path, number)| {
                    (
                        path.iter()
                            .fold(handles.platforms.item(index), |address, name| {
                                address.field(*name)
                            }),
                        Some(short(number)),
                    )
                },
            ));
            if !edits.is_empty() {
                handles.desk.edit(
                    &format!("{} a platform", grip.verb()),
                    Some(response.id),
                    |edit| edit.set_all(edits),
                );
            }
        }
        if response.drag_stopped() {
            self.held = None;
            handles.desk.workspace.end_gesture();
        }
    }
}
