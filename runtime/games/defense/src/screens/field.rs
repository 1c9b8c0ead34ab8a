//! The ground of a battle, with its path, its gate and the cells of the board. The editor draws it too.

use egui::{Color32, Pos2, Rect, Shape, Ui, Vec2, pos2};
use playbench_core::Project;
use playbench_player::window::CanvasPalette;
use playbench_schemas::BoardSize;
use playbench_ui::art::Picture;

use crate::rules::Content;
use crate::rules::route::{Coords, Route};
use crate::schema::Battle;

/// In cells.
const PATH_WIDTH: f32 = 0.62;
const MARGIN: f32 = 0.62;

pub(crate) fn point([x, y]: Coords) -> Pos2 {
    pos2(x as f32, y as f32)
}

/// Where a battle lies on the screen.
#[derive(Clone, Copy)]
pub(crate) struct FieldView {
    pub rect: Rect,
    origin: Pos2,
    /// Points to a cell.
    pub side: f32,
    size: BoardSize,
}

impl FieldView {
    /// As large as fits in `rect`, with `spare` cells more around it.
    pub(crate) fn fit(rect: Rect, size: BoardSize, route: &Route, spare: f32) -> Self {
        let mut bounds = Rect::from_min_max(
            Pos2::ZERO,
            pos2(f32::from(size.width) - 1.0, f32::from(size.height) - 1.0),
        );
        for spot in route.corners() {
            bounds.extend_with(point(*spot));
        }
        let bounds = bounds.expand(MARGIN + spare);
        let side = (rect.size() / bounds.size()).min_elem().max(1.0);
        Self {
            rect,
            origin: rect.center() - bounds.center().to_vec2() * side,
            side,
            size,
        }
    }

    pub(crate) fn screen_from_board(&self, at: Pos2) -> Pos2 {
        self.origin + at.to_vec2() * self.side
    }

    #[cfg(feature = "window")]
    pub(crate) fn board_from_screen(&self, position: Pos2) -> Pos2 {
        ((position - self.origin) / self.side).to_pos2()
    }

    /// A square of this many cells around a place.
    pub(crate) fn square(&self, at: Pos2, cells: f32) -> Rect {
        Rect::from_center_size(self.screen_from_board(at), Vec2::splat(self.side * cells))
    }

    /// The middle of every cell of the board.
    pub(crate) fn cells(&self) -> impl Iterator<Item = Pos2> + use<> {
        let BoardSize { width, height } = self.size;
        (0..height).flat_map(move |y| (0..width).map(move |x| pos2(x.into(), y.into())))
    }

    /// A band of this many cells along `spots`. Its joints are round, so no bend makes a spike.
    pub(crate) fn band(&self, ui: &Ui, spots: &[Coords], cells: f32, color: Color32) {
        let points = Vec::from_iter(
            spots
                .iter()
                .map(|spot| self.screen_from_board(point(*spot))),
        );
        let width = cells * self.side;
        ui.painter().extend(
            points
                .windows(2)
                .map(|piece| Shape::line_segment([piece[0], piece[1]], (width, color))),
        );
        ui.painter().extend(
            points
                .iter()
                .map(|joint| Shape::circle_filled(*joint, width / 2.0, color)),
        );
    }

    pub(crate) fn paint(
        &self,
        ui: &Ui,
        project: &Project,
        content: &Content,
        battle: &Battle,
        route: &Route,
    ) {
        let (palette, painter) = (CanvasPalette::of(&content.settings.colors), ui.painter());
        let ground = battle.ground.map_or(palette.floor, CanvasPalette::color);
        painter.rect_filled(self.rect, 10, ground);
        self.band(
            ui,
            route.corners(),
            PATH_WIDTH + 0.1,
            ground.lerp_to_gamma(Color32::BLACK, 0.25),
        );
        self.band(
            ui,
            route.corners(),
            PATH_WIDTH,
            ground.lerp_to_gamma(Color32::WHITE, 0.38),
        );
        for along in (1..route.length() as u16).map(f64::from) {
            let tip = point(route.at(along));
            let back = (point(route.at(along - 0.05)) - point(route.at(along))).normalized() * 0.09;
            let corners = [tip + back + back.rot90(), tip, tip + back - back.rot90()]
                .map(|corner| self.screen_from_board(corner));
            painter.line(
                corners.to_vec(),
                (self.side * 0.04, Color32::from_black_alpha(45)),
            );
        }
        painter.circle_filled(
            self.screen_from_board(point(route.at(0.0))),
            self.side * 0.36,
            Color32::from_black_alpha(190),
        );
        let frame = self.cells().fold(Rect::NOTHING, |frame, cell| {
            frame.union(self.square(cell, 1.08))
        });
        painter.rect_filled(
            frame,
            self.side * 0.14,
            palette.background.gamma_multiply(0.85),
        );
        for cell in self.cells() {
            painter.rect_filled(self.square(cell, 0.9), self.side * 0.1, palette.card);
        }
        let gate = self.square(point(route.at(route.length())), 1.0);
        Picture::of(
            ui.ctx(),
            project,
            content.settings.pictures.gate.as_str(),
            gate.width(),
        )
        .paint(ui, gate, Color32::WHITE);
    }
}
