//! Lays the play out for the window's shape, and draws what stands around the boxes.

use egui::{Align2, Rect, Role, Sense, Vec2, vec2};
use playbench_player::window::Canvas;

use super::box_scene::headroom;
use super::box_view::{BoxView, Disc};
use crate::rules::{Content, FruitBox, FruitMerge};

/// The width of a column beside the box, in units.
const COLUMN: f32 = 128.0;

/// Draws the scores, the next fruit, the chain and the controls. Returns where the player's box goes, and the rival's.
pub(super) fn show(
    canvas: &Canvas<'_>,
    bar: Rect,
    content: &Content,
    game: &FruitMerge,
) -> [Option<BoxView>; 2] {
    let (area, footer) = canvas
        .rect
        .split_top_bottom_at_y(canvas.rect.bottom() - 24.0 * canvas.unit);
    if !game.is_over() && !game.player.is_out {
        canvas.hint(
            footer,
            canvas.word_or_touch("fruit-controls-hint", "fruit-controls-hint-touch"),
        );
    } else if !game.is_over() {
        canvas.key_hint(footer, canvas.word("fruit-menu-hint"));
    }
    let area = area.shrink2(vec2(8.0, 2.0) * canvas.unit);
    match &game.rival {
        Some(rival) => versus(canvas, area, bar, content, [&game.player, rival]).map(Some),
        None if area.aspect_ratio() > 1.25 => [Some(wide(canvas, area, content, game)), None],
        None => [Some(tall(canvas, area, bar, content, game)), None],
    }
}

fn counters(canvas: &Canvas<'_>, [score, best]: [Rect; 2], content: &Content, game: &FruitMerge) {
    let record = game.ranking.best(content.settings.ranking_places).first();
    let record = record.map_or(0, |entry| entry.score).max(game.player.score);
    canvas.counter(
        score,
        canvas.word("common-score"),
        &game.player.score.to_string(),
    );
    canvas.counter(best, canvas.word("common-best"), &record.to_string());
}

fn tall(
    canvas: &Canvas<'_>,
    area: Rect,
    bar: Rect,
    content: &Content,
    game: &FruitMerge,
) -> BoxView {
    let in_bar =
        |right, width| canvas.place(bar, Align2::RIGHT_CENTER, [right, 0.0], [width, 42.0]);
    counters(
        canvas,
        [in_bar(-214.0, 104.0), in_bar(-104.0, 104.0)],
        content,
        game,
    );
    next_card(canvas, in_bar(-10.0, 88.0), content, &game.player);
    let area = area.with_min_y(bar.bottom());
    let (area, strip) = area.split_top_bottom_at_y(area.bottom() - 38.0 * canvas.unit);
    chain_strip(canvas, strip, content, game.player.highest);
    BoxView::fit(content, headroom(content), area)
}

fn wide(canvas: &Canvas<'_>, area: Rect, content: &Content, game: &FruitMerge) -> BoxView {
    let between = area.shrink2(vec2(COLUMN + 10.0, 3.0) * canvas.unit);
    let view = BoxView::fit(content, headroom(content), between);
    let beside = |side: f32, down: f32, height: f32| {
        let x = view.rect.center().x
            + side * (view.rect.width() / 2.0 + (COLUMN / 2.0 + 10.0) * canvas.unit);
        let y = area.center().y + (down + height / 2.0 - 130.0) * canvas.unit;
        Rect::from_center_size([x, y].into(), vec2(COLUMN, height) * canvas.unit)
    };
    counters(
        canvas,
        [beside(-1.0, 0.0, 52.0), beside(-1.0, 60.0, 52.0)],
        content,
        game,
    );
    next_card(canvas, beside(1.0, 0.0, 52.0), content, &game.player);
    chain_ring(
        canvas,
        beside(1.0, 70.0, COLUMN),
        content,
        game.player.highest,
    );
    view
}

fn versus(
    canvas: &Canvas<'_>,
    area: Rect,
    bar: Rect,
    content: &Content,
    boxes: [&FruitBox; 2],
) -> [BoxView; 2] {
    let (unit, size) = (canvas.unit, BoxView::size(content, headroom(content)));
    let (heading, gap) = (48.0 * unit, 14.0 * unit);
    let scale_in =
        |area: Rect| ((area.size() - vec2(gap, heading)) / (size * vec2(2.0, 1.0))).min_elem();
    // The boxes go under the menu's button or beside it, whichever leaves them larger.
    let under = area.with_min_y(bar.bottom());
    let beside = area.shrink2(vec2(48.0, 5.0) * unit);
    let area = if scale_in(under) >= scale_in(beside) {
        under
    } else {
        beside
    };
    let size = size * scale_in(area).max(1.0);
    let names = super::names(canvas);
    [0, 1].map(|seat| {
        let aside = (seat as f32 - 0.5) * (size.x + gap);
        let rect = Rect::from_center_size(area.center() + vec2(aside, heading / 2.0), size);
        let width = size.x.max(170.0 * unit);
        let top = egui::pos2(
            area.center().x + aside.signum() * (width + gap) / 2.0,
            rect.top() - heading + 21.0 * unit,
        );
        let top = Rect::from_center_size(top, vec2(width, 42.0 * unit));
        let (score, next) = top.split_left_right_at_x(top.right() - 82.0 * unit);
        let score = score.with_max_x(score.right() - 5.0 * unit);
        canvas.counter(score, names[seat], &boxes[seat].score.to_string());
        if boxes[seat].score > boxes[1 - seat].score {
            canvas.outline(score, 8.0, 1.5, canvas.palette.accent);
        }
        next_card(canvas, next, content, boxes[seat]);
        BoxView::fit(content, headroom(content), rect)
    })
}

/// The fruit that appears next: while one is held, that is the one after it.
fn next_card(canvas: &Canvas<'_>, rect: Rect, content: &Content, fruit_box: &FruitBox) {
    let (fruit, caption) = (
        fruit_box.coming(content)[usize::from(fruit_box.is_ready())],
        canvas.word("fruit-next"),
    );
    canvas.fill(rect, 8.0, canvas.palette.card);
    let (text, picture) = rect.split_left_right_at_x(rect.right() - rect.height());
    canvas.text(
        text.translate(vec2(3.0 * canvas.unit, 0.0)),
        Align2::CENTER_CENTER,
        caption,
        10.0,
        canvas.palette.faint(),
    );
    if !fruit_box.is_out {
        Disc::upright(picture.center(), picture.height() * 0.39).paint(
            canvas.ui,
            canvas.project,
            fruit,
            1.0,
        );
        canvas.name(
            rect,
            &format!("{caption} {}", canvas.text_of(&fruit.name, &fruit.id)),
        );
    }
}

/// The chain, with what has not been made yet faded, and each fruit's name on hover.
fn paint_chain(canvas: &Canvas<'_>, content: &Content, highest: u8, disc_at: impl Fn(f32) -> Disc) {
    for (index, fruit) in content.chain.iter().enumerate() {
        let disc = disc_at(index as f32);
        let name = canvas.text_of(&fruit.name, &fruit.id);
        disc.paint(
            canvas.ui,
            canvas.project,
            fruit,
            if fruit.level <= highest { 1.0 } else { 0.4 },
        );
        let rect = Rect::from_center_size(disc.center, Vec2::splat(2.0 * disc.radius));
        let response = canvas.area(rect, Role::Image, name, Sense::hover());
        response.on_hover_text(name);
    }
}

fn chain_strip(canvas: &Canvas<'_>, rect: Rect, content: &Content, highest: u8) {
    let count = content.chain.len() as f32;
    let step = (rect.width() / count).min(rect.height() * 0.84);
    paint_chain(canvas, content, highest, |index| {
        Disc::upright(
            rect.center() + vec2((index - (count - 1.0) / 2.0) * step, 2.0 * canvas.unit),
            step * 0.46,
        )
    });
}

/// The chain clockwise from the top, with a gap between its two ends.
fn chain_ring(canvas: &Canvas<'_>, rect: Rect, content: &Content, highest: u8) {
    let step = std::f32::consts::TAU / (content.chain.len() + 1) as f32;
    let reach = rect.width() * 0.39;
    let radius = (reach * step * 0.48).min(rect.width() * 0.11);
    canvas.ui.painter().circle_stroke(
        rect.center(),
        reach,
        (2.0 * canvas.unit, canvas.palette.card),
    );
    canvas.text(
        rect,
        Align2::CENTER_CENTER,
        canvas.word("fruit-chain"),
        10.0,
        canvas.palette.faint(),
    );
    paint_chain(canvas, content, highest, |index| {
        Disc::upright(
            rect.center()
                + Vec2::angled((index + 1.0) * step - std::f32::consts::FRAC_PI_2) * reach,
            radius,
        )
    });
}
