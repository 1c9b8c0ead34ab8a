//! A wave's groups on a timeline. Dragging one sets its delay, and dragging its end its interval.

use egui::{
    Align, Align2, Button, Color32, CursorIcon, DragValue, FontId, Layout, Rect, Response, Role,
    ScrollArea, Sense, Ui, UiBuilder, Vec2, WidgetInfo, pos2, vec2,
};
use playbench_core::{Address, RecordType};
use playbench_editor::widgets::{icon_button_if, small_art};
use playbench_editor::{EditorContext, pick_record};
use playbench_sim::round_to;
use playbench_ui::Icon;
use playbench_ui::art::Picture;
use playbench_ui::theme::colors;
use playbench_ui::widgets::{icon_button, labelled_button, with_icon};
use serde_json::json;

use super::incoming;
use crate::rules::Content;
use crate::schema::{Battle, Group, MAX_GROUPS, MAX_IN_GROUP, MAX_WAIT_SECONDS, Monster};

/// The part of a lane that names its group.
const HEAD_WIDTH: f32 = 186.0;
const LANE_HEIGHT: f32 = 34.0;
const PLOT_HEIGHT: f32 = 54.0;
const RULER_HEIGHT: f32 = 18.0;
/// How far a group's bar reaches past its first and last monster.
const CAP: f32 = 13.0;
/// Into how many steps a drag divides a second. An interval needs finer ones, since each monster multiplies it.
const DELAY_STEPS: f64 = 10.0;
const INTERVAL_STEPS: f64 = 100.0;

fn end_of(group: &Group) -> f64 {
    group.delay + group.interval * f64::from(group.count - 1)
}

#[derive(Default)]
pub(super) struct WaveTimeline {
    /// The wave that is shown, from 0.
    pub(super) wave: usize,
    /// While something is dragged: the time that it started at, and the seconds across, which must not change under the pointer.
    drag: Option<(f64, f64)>,
}

/// Where times are on the screen.
#[derive(Clone, Copy)]
struct Scale {
    left: f32,
    width: f32,
    seconds: f64,
}

impl Scale {
    fn x_from_seconds(self, seconds: f64) -> f32 {
        self.left + (seconds / self.seconds) as f32 * self.width
    }
}

impl WaveTimeline {
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        context: &mut EditorContext,
        content: &Content,
        battle: &Battle,
    ) {
        self.wave = incoming::by_wave(ui, content, battle, self.wave)
            .unwrap_or(self.wave)
            .min(battle.waves.len() - 1);
        let wave = &battle.waves[self.wave];
        let waves = Battle::address(&battle.id).field("waves");
        let groups = waves.item(self.wave).field("groups");
        ui.horizontal(|ui| self.toolbar(ui, context, battle, &waves, &groups));

        if !ui.input(|input| input.pointer.any_down()) && self.drag.take().is_some() {
            context.end_gesture();
        }
        let seconds = self.drag.map_or_else(
            || (wave.groups.iter().map(end_of).fold(5.0, f64::max) * 1.25 / 5.0).ceil() * 5.0,
            |(_, seconds)| seconds,
        );
        let (_, top) = ui.allocate_space(vec2(ui.available_width(), PLOT_HEIGHT + RULER_HEIGHT));
        let scale = Scale {
            left: top.left() + HEAD_WIDTH + CAP + 4.0,
            width: (top.width() - HEAD_WIDTH - 3.0 * CAP).max(40.0),
            seconds,
        };
        incoming::by_second(
            ui,
            Rect::from_min_size(pos2(scale.left, top.top()), vec2(scale.width, PLOT_HEIGHT)),
            seconds,
            content,
            battle,
            wave,
        );
        let step = (0..)
            .flat_map(|power| [1.0, 2.0, 5.0].map(|step| step * 10_f64.powi(power)))
            .find(|step| scale.x_from_seconds(*step) - scale.left > 44.0)
            .unwrap_or(seconds);
        for time in (0..)
            .map(|mark| f64::from(mark) * step)
            .take_while(|time| *time <= seconds)
        {
            ui.painter().vline(
                scale.x_from_seconds(time),
                top.bottom()..=ui.max_rect().bottom(),
                (1.0, colors(ui).line),
            );
            ui.painter().text(
                pos2(scale.x_from_seconds(time), top.bottom()),
                Align2::CENTER_BOTTOM,
                format!("{time} s"),
                FontId::proportional(12.0),
                colors(ui).faint,
            );
        }
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            if wave.groups.is_empty() {
                ui.weak("This wave has no monsters yet.");
            }
            for (index, group) in wave.groups.iter().enumerate() {
                let (_, lane) = ui.allocate_space(vec2(ui.available_width(), LANE_HEIGHT));
                let head = UiBuilder::new()
                    .id_salt(index)
                    .max_rect(lane.with_max_x(lane.left() + HEAD_WIDTH))
                    .layout(Layout::left_to_right(Align::Center));
                lane_head(
                    &mut ui.new_child(head),
                    context,
                    content,
                    &groups.item(index),
                    index + 1,
                    group,
                );
                self.bar(
                    ui,
                    context,
                    content,
                    &groups.item(index),
                    group,
                    (lane, scale),
                );
            }
        });
    }

    fn toolbar(
        &mut self,
        ui: &mut Ui,
        context: &mut EditorContext,
        battle: &Battle,
        waves: &Address,
        groups: &Address,
    ) {
        let wave = &battle.waves[self.wave];
        let number = self.wave + 1;
        let project = context.project();
        let add = ui
            .add_enabled(
                wave.groups.len() < MAX_GROUPS,
                Button::new(with_icon(Icon::Plus, "Add group")),
            )
            .accessible_name("Add group");
        if let Some(monster) = pick_record(&project, &add, Monster::COLLECTION) {
            let delay = wave
                .groups
                .iter()
                .map(|group| end_of(group) + 1.0)
                .fold(0.0, f64::max)
                .ceil()
                .min(MAX_WAIT_SECONDS);
            context.edit("Add a group", None, |edit| {
                edit.insert(
                    groups,
                    wave.groups.len(),
                    &json!({"monster": monster, "count": 5, "interval": 1, "delay": delay}),
                )
            });
        }
        ui.separator();
        if labelled_button(ui, Icon::CopyPlus, "Add wave")
            .on_hover_text("A copy of this one, after it")
            .clicked()
        {
            let copy = project
                .find(waves)
                .and_then(|record| record.locate(waves.item(self.wave).steps()));
            if context.edit("Add a wave", None, |edit| {
                edit.insert(waves, number, &copy?.value.unwrap_or_default())
            }) {
                self.wave += 1;
            }
        }
        let index = number - 1;
        for (icon, name, to) in [
            (Icon::ArrowLeft, "Move wave earlier", index.checked_sub(1)),
            (
                Icon::ArrowRight,
                "Move wave later",
                Some(number).filter(|to| *to < battle.waves.len()),
            ),
        ] {
            let is_clicked = icon_button_if(ui, to.is_some(), icon, name);
            if let Some(to) = to.filter(|_| is_clicked)
                && context.edit(name, None, |edit| edit.move_item(waves, index, to))
            {
                self.wave = to;
            }
        }
        if icon_button_if(ui, battle.waves.len() > 1, Icon::Trash2, "Remove wave") {
            context.edit(&format!("Remove wave {number}"), None, |edit| {
                edit.remove(&waves.item(index))
            });
        }
    }

    /// The time that something which stood at `time` has been dragged to.
    fn dragged(&mut self, response: &Response, time: f64, scale: Scale) -> Option<f64> {
        let drag = response.total_drag_delta().filter(|_| response.dragged())?;
        let (start, _) = *self.drag.get_or_insert((time, scale.seconds));
        Some(start + f64::from(drag.x / scale.width) * scale.seconds).filter(|_| drag != Vec2::ZERO)
    }

    fn bar(
        &mut self,
        ui: &Ui,
        context: &mut EditorContext,
        content: &Content,
        address: &Address,
        group: &Group,
        (lane, scale): (Rect, Scale),
    ) {
        let colors = colors(ui);
        let [start, end] = [group.delay, end_of(group)].map(|time| scale.x_from_seconds(time));
        let rect = Rect::from_x_y_ranges(
            start - CAP..=end + CAP + if group.count > 1 { 6.0 } else { 0.0 },
            lane.y_range().shrink(3.0),
        );
        let sense = |rect: Rect, name: &str, cursor| {
            let response = ui
                .interact(rect, ui.scope_id().with((address, name)), Sense::DRAG)
                .on_hover_cursor(cursor);
            response.widget_info(|| {
                WidgetInfo::labeled(
                    Role::Slider,
                    true,
                    format!(
                        "{name} of {} at {} s, every {} s",
                        group.monster.id(),
                        group.delay,
                        group.interval
                    ),
                )
            });
            response.on_hover_text(format!(
                "{} from {} s, one every {} s",
                group.count, group.delay, group.interval
            ))
        };
        let body = sense(rect, "Group", CursorIcon::Grab);
        ui.painter().rect(
            rect,
            6,
            colors.selected,
            (
                1.0,
                if body.hovered() || body.dragged() {
                    colors.accent
                } else {
                    colors.line
                },
            ),
            egui::StrokeKind::Inside,
        );
        if let Some(monster) = content.monster(group.monster.id()) {
            let picture = Picture::of(ui.ctx(), &context.project(), monster.art.as_str(), 20.0);
            let apart = scale.x_from_seconds(group.interval) - scale.left;
            for index in (0..group.count)
                .step_by((9.0 / apart).ceil().clamp(1.0, MAX_IN_GROUP as f32) as usize)
            {
                picture.paint(
                    ui,
                    Rect::from_center_size(
                        pos2(start + apart * index as f32, rect.center().y),
                        Vec2::splat(20.0),
                    ),
                    Color32::WHITE,
                );
            }
        }
        let mut set = |field: &str, steps: f64, response: &Response, seconds: f64| {
            context.edit(
                &format!("Set the {field} of {}", group.monster.id()),
                Some(response.id),
                |edit| {
                    edit.set(
                        &address.field(field),
                        &round_to(seconds.clamp(0.0, MAX_WAIT_SECONDS), steps).into(),
                    )
                },
            );
        };
        if let Some(delay) = self.dragged(&body, group.delay, scale) {
            set("delay", DELAY_STEPS, &body, delay);
        }
        if group.count > 1 {
            let handle = sense(
                rect.with_min_x(rect.right() - 9.0),
                "End",
                CursorIcon::ResizeHorizontal,
            );
            ui.painter().rect_filled(
                handle.rect.shrink2(vec2(2.5, 6.0)),
                2,
                if handle.hovered() || handle.dragged() {
                    colors.text
                } else {
                    colors.accent
                },
            );
            if let Some(end) = self.dragged(&handle, end_of(group), scale) {
                set(
                    "interval",
                    INTERVAL_STEPS,
                    &handle,
                    (end - group.delay) / f64::from(group.count - 1),
                );
            }
        }
    }
}

/// A group's monster and count, and the button that removes it. `number` counts from 1.
fn lane_head(
    ui: &mut Ui,
    context: &mut EditorContext,
    content: &Content,
    address: &Address,
    number: usize,
    group: &Group,
) {
    let project = context.project();
    let id = group.monster.id();
    ui.spacing_mut().item_spacing.x = 3.0;
    let picture = content
        .monster(id)
        .map(|monster| small_art(ui, &project, monster.art.as_str()));
    let button = ui
        .add_sized(
            [104.0, 26.0],
            Button::opt_image_and_text(picture, Some(id.into()))
                .right_text("")
                .truncate(),
        )
        .accessible_name(format!("Monster of group {number}"));
    if let Some(monster) = pick_record(&project, &button, Monster::COLLECTION) {
        context.edit("Change a group's monster", None, |edit| {
            edit.set(&address.field("monster"), &monster.into())
        });
    }
    let mut count = group.count;
    let field = DragValue::new(&mut count)
        .range(1..=MAX_IN_GROUP)
        .speed(0.15)
        .prefix("×")
        .update_while_editing(false);
    let field = ui
        .add_sized([48.0, 26.0], field)
        .accessible_name(format!("Count of group {number}"));
    if field.changed() {
        context.edit(&format!("Set the count of {id}"), Some(field.id), |edit| {
            edit.set(&address.field("count"), &count.into())
        });
    }
    if field.drag_stopped() || field.lost_focus() {
        context.end_gesture();
    }
    if icon_button(ui, Icon::X, &format!("Remove group {number}")).clicked() {
        context.edit(&format!("Remove a group of {id}"), None, |edit| {
            edit.remove(address)
        });
    }
}
