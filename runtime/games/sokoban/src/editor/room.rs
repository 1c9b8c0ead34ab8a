//! The catalog placed in the room, and the coins that a player earns against what it costs.

use egui::{Frame, Panel, Role, Sense, Ui, WidgetInfo};
use egui_plot::{Corner, HLine, Legend, Line};
use playbench_core::{Finding, Project, RecordType};
use playbench_editor::widgets::fixed_plot;
use playbench_editor::{Cache, EditorContext, show_load_errors};
use playbench_sim::Game;
use playbench_ui::theme::colors;

use crate::rules::room::{Placed, bottom_up, first_free};
use crate::rules::{Content, Reachability, Sokoban};
use crate::schema::Furniture;
use crate::screens::room_view::RoomView;

/// With more stages than this, the coins are computed for only this many of them.
const MAX_PLOTTED_STAGES: usize = 60;

struct Economy {
    content: Content,
    /// By the number of stages cleared: the coins from them alone, and with every quest within reach.
    coins: Vec<(usize, [u64; 2])>,
    shop_price: u64,
}

impl Economy {
    fn of(project: &Project) -> Result<Self, Vec<Finding>> {
        let content = Sokoban::load(project)?;
        let stages = content.progression();
        let counts = (0..stages.len())
            .step_by(stages.len().div_ceil(MAX_PLOTTED_STAGES).max(1))
            .chain([stages.len()]);
        let alone = |count: usize| {
            stages[..count]
                .iter()
                .map(|stage| u64::from(content.reward(stage)))
                .sum::<u64>()
                + u64::from(content.settings.starting_coins)
        };
        let reachability = Reachability::of(&content);
        let coins = counts
            .map(|count| (count, [alone(count), reachability.coins(count)]))
            .collect();
        let shop_price = reachability.shop_price();
        Ok(Self {
            coins,
            shop_price,
            content,
        })
    }

    fn plot(&self, ui: &mut Ui) {
        let when = |line: usize| {
            self.coins
                .iter()
                .find(|(_, coins)| coins[line] >= self.shop_price)
                .map_or_else(
                    || "never".to_owned(),
                    |(count, _)| format!("after stage {count}"),
                )
        };
        ui.weak(format!(
            "The shop costs {} coins. A player has them {} with every quest, and {} with none.",
            self.shop_price,
            when(1),
            when(0)
        ));
        let points = |line: usize| {
            self.coins
                .iter()
                .map(|(count, coins)| [*count as f64, coins[line] as f64])
                .collect::<Vec<_>>()
        };
        let colors = colors(ui);
        let plot = fixed_plot("coins")
            .legend(Legend::default().position(Corner::LeftTop))
            .x_axis_label("Stages cleared")
            .y_grid_spacer(egui_plot::uniform_grid_spacer(|input| {
                [0.25, 0.5, 1.0]
                    .map(|share| share * 10_f64.powf(input.bounds.1.max(10.0).log10().round()))
            }));
        let shown = plot.show(ui, |plot| {
            plot.line(
                Line::new("earned with quests", points(1))
                    .color(colors.good)
                    .width(2.0),
            );
            plot.line(
                Line::new("earned by stages", points(0))
                    .color(colors.accent)
                    .width(2.0),
            );
            plot.hline(
                HLine::new("needed", self.shop_price as f64)
                    .color(colors.warning)
                    .width(2.0),
            );
        });
        shown.response.accessible_name("Plot of coins");
    }
}

/// The shop's items in as many rooms as it takes to show them all. One that fits nowhere is in none.
fn furnish(content: &Content) -> Vec<Vec<Placed<'_>>> {
    let mut rooms: Vec<Vec<Placed<'_>>> = Vec::new();
    for item in bottom_up(content.shop()) {
        let spot_in = |room: &[Placed<'_>]| first_free(item, content.settings.room, room);
        match rooms
            .iter_mut()
            .find_map(|room| Some((spot_in(room)?, room)))
        {
            Some((placed, room)) => room.push(placed),
            None => rooms.extend(spot_in(&[]).map(|placed| vec![placed])),
        }
    }
    rooms
}

#[derive(Default)]
pub(super) struct RoomPage {
    economy: Cache<Result<Economy, Vec<Finding>>>,
    /// Which of the furnished rooms is shown.
    shown: usize,
}

impl RoomPage {
    pub(super) fn show(&mut self, ui: &mut Ui, context: &mut EditorContext) {
        let project = context.project();
        let economy = match self.economy.get(&project, || Economy::of(&project)) {
            Ok(economy) => economy,
            Err(findings) => return show_load_errors(ui, context, findings),
        };
        Panel::bottom("coins")
            .exact_size((ui.available_height() * 0.46).max(110.0))
            .show(ui, |ui| economy.plot(ui));
        let rooms = furnish(&economy.content);
        Frame::new().inner_margin(8).show(ui, |ui| {
            ui.horizontal_wrapped(|ui| {
                ui.weak("The catalog, placed in");
                for index in 0..rooms.len() {
                    ui.selectable_value(&mut self.shown, index, format!("room {}", index + 1));
                }
            });
            let view = RoomView::fit(
                &project,
                &economy.content.settings,
                ui.available_rect_before_wrap(),
            );
            let room = rooms
                .get(self.shown)
                .or(rooms.first())
                .map_or(&[][..], Vec::as_slice);
            view.paint(ui, room);
            let response = ui.allocate_rect(view.rect, Sense::CLICK);
            response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "The furnished room"));
            if let Some(Placed { item, .. }) = response
                .hover_pos()
                .and_then(|pointer| view.item_at(room, pointer))
            {
                let is_clicked = response
                    .on_hover_text_at_pointer(format!("{}: {} coins", item.id, item.price))
                    .clicked();
                if is_clicked {
                    context.open_record(Furniture::address(&item.id));
                }
            }
        });
    }
}
