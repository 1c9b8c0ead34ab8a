//! The arena editor's tools, and the buttons that act on the chosen platform.

use egui::Ui;
use playbench_editor::EditorContext;
use playbench_editor::widgets::icon_button_if;
use playbench_ui::Icon;
use playbench_ui::widgets::{icon_button, icon_toggle};
use serde_json::json;

use super::{ArenaEditor, platform_address};
use crate::schema::{Arena, MAX_PLATFORMS, Platform, PlatformKind, Travel};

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
const DEFAULT_TRAVEL: f64 = 4.0;
const DEFAULT_SPIN: f64 = 30.0;

impl ArenaEditor {
    pub(super) fn toolbar(&mut self, ui: &mut Ui, context: &mut EditorContext, arena: &Arena) {
        ui.spacing_mut().item_spacing.x = 2.0;
        for (kind, icon, name) in KINDS {
            if icon_toggle(ui, icon, name, self.kind == kind).clicked() {
                self.kind = kind;
            }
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
        self.camera.buttons(ui);
        let Some((index, platform)) = self
            .chosen(arena)
            .map(|index| (index, arena.platforms[index]))
        else {
            return;
        };
        ui.separator();
        for (icon, name, field, is_on, value) in [
            (
                Icon::MoveHorizontal,
                "Make it travel",
                "travel",
                platform.travel.is_some(),
                json!({"x": DEFAULT_TRAVEL, "seconds": DEFAULT_TRAVEL}),
            ),
            (
                Icon::RefreshCcw,
                "Make it spin",
                "spin",
                platform.spin != 0.0,
                json!(DEFAULT_SPIN),
            ),
        ] {
            let address = platform_address(arena, index).field(field);
            if icon_toggle(ui, icon, name, is_on).clicked() {
                context.edit(name, None, |edit| {
                    if is_on {
                        edit.remove(&address)
                    } else {
                        edit.set(&address, &value)
                    }
                });
            }
        }
        let has_room = arena.platforms.len() < MAX_PLATFORMS;
        if icon_button_if(ui, has_room, Icon::FlipVertical2, "Add its mirror image") {
            let travel = platform.travel.map(|travel| Travel {
                x: -travel.x,
                ..travel
            });
            self.add(
                context,
                arena,
                &[Platform {
                    x: -platform.x,
                    angle: -platform.angle,
                    spin: -platform.spin,
                    travel,
                    ..platform
                }],
            );
        }
        if icon_button_if(ui, has_room, Icon::Copy, "Duplicate the platform") {
            self.duplicate(context, arena);
        }
        if icon_button(ui, Icon::Trash2, "Remove the platform").clicked() {
            self.remove(context, arena);
        }
    }
}
