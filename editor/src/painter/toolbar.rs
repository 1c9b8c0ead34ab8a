//! The painter's tools and palette, and the keys that choose them.

use egui::{
    Align2, Color32, DragValue, FontId, Key, Modifiers, Popup, PopupCloseBehavior, Rect, Role,
    Sense, StrokeKind, Ui, WidgetInfo, vec2,
};
use playbench_core::grid::Palette;
use playbench_core::tileset::Transform;
use playbench_ui::Icon;
use playbench_ui::theme::colors;
use playbench_ui::widgets::{icon_button, icon_toggle};

use super::choices::Brush;
use super::stroke::Tool;
use super::tiles::PaletteTiles;
use super::{PaintTarget, Painter};

const SWATCH: f32 = 34.0;

/// Each with its icon, which is named for its axis, its name and the key that does it to a brush.
pub(super) const TRANSFORMS: [(Transform, Icon, &str, Key); 3] = [
    (
        Transform::FlipAcross,
        Icon::FlipVertical2,
        "Flip left to right",
        Key::X,
    ),
    (
        Transform::FlipDown,
        Icon::FlipHorizontal2,
        "Flip top to bottom",
        Key::Y,
    ),
    (Transform::Turn, Icon::RotateCw, "Turn clockwise", Key::Z),
];

/// Each tile's code with its digit: the code itself if all fit on the keys, and else its position.
fn digits(palette: &Palette) -> impl Iterator<Item = (i32, Option<i32>)> {
    let are_codes_digits = palette
        .tiles
        .iter()
        .all(|tile| (0..10).contains(&tile.code));
    (0..).zip(&palette.tiles).map(move |(position, tile)| {
        (
            tile.code,
            Some(if are_codes_digits {
                tile.code
            } else {
                position
            })
            .filter(|&digit| digit < 10),
        )
    })
}

impl Painter {
    pub(super) fn toolbar(&mut self, ui: &mut Ui, target: &mut PaintTarget<'_>) {
        ui.spacing_mut().item_spacing.x = 2.0;
        for (tool, icon, key, _) in Tool::ALL {
            if icon_toggle(
                ui,
                icon,
                &format!("{tool:?} ({})", key.name()),
                target.choices.tool == tool && target.choices.entities.is_none(),
            )
            .clicked()
            {
                target.choices.use_tool(tool);
            }
        }
        ui.separator();
        for (turn, icon, name, _) in TRANSFORMS {
            let what = if self.selection.is_some() {
                "The selection"
            } else {
                "The whole level"
            };
            if icon_button(ui, icon, name).on_hover_text(what).clicked() {
                self.turn(target, turn);
            }
        }
        let resize = icon_button(ui, Icon::Scaling, "Resize");
        if resize.clicked() {
            self.new_size = target.level.size;
        }
        Popup::from_toggle_button_response(&resize)
            .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
            .show(|ui| self.resize_menu(ui, target));
        ui.separator();
        self.camera.buttons(ui);
    }

    /// Turns the selection, or else the whole level.
    fn turn(&mut self, target: &mut PaintTarget<'_>, transform: Transform) {
        let mut level = target.level.clone();
        match &mut self.selection {
            Some(area) => {
                *area = level.move_area(*area, area.first, Some(transform), &|field| {
                    target.is_free(field)
                });
            }
            None => level.turn(transform),
        }
        target.commit(
            if transform == Transform::Turn {
                "Turn"
            } else {
                "Flip"
            },
            &level,
        );
    }

    fn resize_menu(&mut self, ui: &mut Ui, target: &mut PaintTarget<'_>) {
        egui::Grid::new("size").show(ui, |ui| {
            for (side, name) in self.new_size.iter_mut().zip(["Columns", "Rows"]) {
                let label = ui.label(name);
                ui.add(
                    DragValue::new(side)
                        .range(1..=target.layer().palette.max_side)
                        .speed(0.1),
                )
                .labelled_by(label.id);
                ui.end_row();
            }
        });
        ui.weak("Anchor");
        for (y, down) in ["top", "middle", "bottom"].into_iter().enumerate() {
            ui.horizontal(|ui| {
                for (x, across) in ["left", "centre", "right"].into_iter().enumerate() {
                    if icon_toggle(
                        ui,
                        Icon::Dot,
                        &format!("{down} {across}"),
                        self.anchor == [x, y],
                    )
                    .clicked()
                    {
                        self.anchor = [x, y];
                    }
                }
            });
        }
        if ui.button("Apply size").clicked() {
            let (before, mut level) = (&target.level, target.level.clone());
            let growth = |axis: usize| self.new_size[axis] as isize - before.size[axis] as isize;
            level.resize(
                self.new_size,
                [0, 1].map(|axis| growth(axis) * self.anchor[axis] as isize / 2),
            );
            let name = format!("Resize {}", before.record.id());
            target
                .context
                .edit(&name, None, |edit| level.store(before, true, edit));
            self.selection = None;
            ui.close();
        }
    }
}

/// A square to click, which is lit while it is chosen. Gives the part of it that is to be drawn in.
pub(super) fn swatch(ui: &mut Ui, name: &str, is_chosen: bool) -> (Rect, bool) {
    let colors = colors(ui);
    let (rect, response) = ui.allocate_exact_size(vec2(SWATCH + 6.0, SWATCH + 6.0), Sense::CLICK);
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_chosen, name));
    if is_chosen || response.hovered() {
        ui.painter().rect_filled(
            rect,
            5,
            if is_chosen {
                colors.accent
            } else {
                colors.hovered
            },
        );
    }
    let inner = rect.shrink(3.0);
    ui.painter().rect(
        inner,
        0,
        colors.deep,
        (1.0, colors.line),
        StrokeKind::Outside,
    );
    (inner, response.on_hover_text(name).clicked())
}

/// The tiles of a layer that has a palette of its own.
pub(super) fn palette(ui: &mut Ui, target: &mut PaintTarget<'_>) {
    let (layer, palette) = (target.layer(), target.palette(target.layer_index()).clone());
    let tiles = PaletteTiles::new(ui, &target.context.project(), &palette, SWATCH);
    let chosen = target.choices.brush(layer).and_then(|brush| brush.only());
    ui.spacing_mut().item_spacing.x = 2.0;
    for (tile, (code, digit)) in palette.tiles.iter().zip(digits(&palette)) {
        let (rect, is_clicked) = swatch(ui, &tile.name, chosen == Some(code));
        tiles.paint(ui, code, rect, Color32::WHITE, false);
        if let Some(digit) = digit {
            let key = Align2::RIGHT_BOTTOM.anchor_size(rect.right_bottom(), vec2(11.0, 13.0));
            ui.painter().rect_filled(key, 0, colors(ui).panel);
            ui.painter().text(
                key.center(),
                Align2::CENTER_CENTER,
                digit,
                FontId::proportional(11.0),
                colors(ui).text,
            );
        }
        if is_clicked {
            target.choices.choose(layer, Brush::single(code));
        }
    }
    ui.add_space(6.0);
    if let Some(tile) = chosen.and_then(|code| palette.tile(code)) {
        ui.label(&tile.name);
    }
}

/// Takes the keys that choose a tool or a tile, and those that flip the brush.
pub(super) fn read_tool_keys(ui: &Ui, target: &mut PaintTarget<'_>) {
    let is_pressed = |key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
    for (tool, ..) in Tool::ALL
        .into_iter()
        .filter(|(_, _, key, _)| is_pressed(*key))
    {
        target.choices.use_tool(tool);
    }
    for (code, digit) in digits(&target.layer().palette) {
        if digit
            .and_then(|digit| Key::from_name(&digit.to_string()))
            .is_some_and(is_pressed)
        {
            target.choices.choose(target.layer(), Brush::single(code));
        }
    }
    for (transform, ..) in TRANSFORMS.into_iter().filter(|(.., key)| is_pressed(*key)) {
        target.turn_brush(transform);
    }
}
