//! The bar that plays a battle from any wave, with a chosen board and gold.

use egui::{Button, DragValue, Popup, PopupCloseBehavior, Ui};
use playbench_core::{RecordType, counted};
use playbench_editor::EditorContext;
use playbench_player::window::TryRequest;
use playbench_sim::board::Board;
use playbench_ui::Icon;
use playbench_ui::art::Picture;
use playbench_ui::widgets::labelled_button;

use crate::rules::{Content, Input};
use crate::schema::Battle;

#[derive(Default)]
pub(super) struct PlayBar {
    board: Option<Board>,
    /// With none, it is the battle's own.
    gold: Option<u32>,
}

impl PlayBar {
    /// `wave` counts from 0.
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        context: &mut EditorContext,
        content: &Content,
        battle: &Battle,
        wave: usize,
    ) {
        if self
            .board
            .as_ref()
            .is_some_and(|board| board.size() != content.settings.board)
        {
            self.board = None;
        }
        let board = self
            .board
            .get_or_insert(Board::empty(content.settings.board));
        let is_played =
            labelled_button(ui, Icon::Play, &format!("Play from wave {}", wave + 1)).clicked();
        ui.weak("with");
        let mut gold = self.gold.unwrap_or(battle.gold);
        if ui
            .add(DragValue::new(&mut gold).suffix(" gold"))
            .accessible_name("Gold to play with")
            .changed()
        {
            self.gold = Some(gold);
        }
        ui.weak("and");
        let button = labelled_button(ui, Icon::Grid2x2, &counted(board.tiles().count(), "unit"));
        Popup::menu(&button)
            .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
            .show(|ui| board_picker(ui, context, content, board));
        if is_played {
            let rows = board
                .rows()
                .map(|row| {
                    row.iter()
                        .map(|rank| content.top_rank().min(*rank))
                        .collect()
                })
                .collect();
            let commands = [Input::Board(rows), Input::Gold(gold), Input::Wave(wave + 1)]
                .map(|input| input.to_string())
                .into();
            context.play(TryRequest {
                address: Battle::address(&battle.id),
                is_fresh: true,
                commands,
            });
        }
    }
}

fn board_picker(ui: &mut Ui, context: &EditorContext, content: &Content, board: &mut Board) {
    ui.weak("Click a cell for a higher rank,\nand right-click it for a lower.");
    let cells = Vec::from_iter(board.cells());
    let ranks = content.top_rank() + 1;
    egui::Grid::new("board").spacing([3.0, 3.0]).show(ui, |ui| {
        for (cell @ [x, y], rank) in cells {
            let picture = (rank > 0).then(|| {
                Picture::of(
                    ui.ctx(),
                    &context.project(),
                    content.unit(rank).art.as_str(),
                    20.0,
                )
                .image(20.0)
            });
            let button =
                Button::opt_image_and_text(picture, (rank > 0).then(|| rank.to_string().into()))
                    .fill(ui.visuals().faint_bg_color)
                    .min_size([50.0, 36.0].into());
            let response = ui.add(button).accessible_name(format!("Cell {x}, {y}"));
            if response.clicked() || response.secondary_clicked() {
                board.set(
                    cell,
                    (rank + if response.clicked() { 1 } else { ranks - 1 }) % ranks,
                );
            }
            if x + 1 == usize::from(board.size().width) {
                ui.end_row();
            }
        }
    });
}
