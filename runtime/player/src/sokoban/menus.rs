//! The title and the stage select.

use egui::{Align2, Color32, Key};
use playbench_games::Game;
use playbench_games::sokoban::{Input, Level, Sokoban};

use super::board::Board;
use super::stage::StageScreen;
use super::{Screen, Table, header, stars, title_of};
use crate::window::{Canvas, Icon, Look};

pub(super) fn title(canvas: &Canvas<'_>, table: &Table<'_>) -> Option<Screen> {
    let at = |offset, size| canvas.place(canvas.rect, Align2::CENTER_CENTER, offset, size);
    let pictures = &table.content.settings.pictures;
    canvas.art(
        &pictures.cat,
        at([-44.0, -118.0], [96.0, 96.0]),
        Color32::WHITE,
    );
    canvas.art(
        &pictures.parcel,
        at([52.0, -108.0], [76.0, 76.0]),
        Color32::WHITE,
    );
    canvas.label(
        at([0.0, -30.0], [380.0, 56.0]),
        Align2::CENTER_CENTER,
        Sokoban::definition().title,
        46.0,
        canvas.palette.text,
    );
    canvas.text(
        at([0.0, 10.0], [380.0, 20.0]),
        Align2::CENTER_CENTER,
        "Push every parcel onto a spot",
        14.0,
        canvas.palette.faint(),
    );
    let wants_play = canvas.button(at([0.0, 68.0], [190.0, 42.0]), "Play", Look::Main)
        || canvas.is_pressed(&[Key::Enter, Key::Space]);
    let wants_shop = canvas.button(at([0.0, 120.0], [190.0, 38.0]), "Shop", Look::Plain);
    if wants_play {
        Some(Screen::StageSelect)
    } else {
        wants_shop.then_some(Screen::Shop)
    }
}

pub(super) fn stage_select(
    canvas: &mut Canvas<'_>,
    table: &mut Table<'_>,
    screen: &mut StageScreen,
    is_all_unlocked: bool,
) -> Option<Screen> {
    let (room, next) = header(canvas, table, "Stages", Screen::Title);
    let (content, progress) = (table.content, &table.state.progress);
    let stages = if is_all_unlocked {
        &content.stages
    } else {
        content.progression()
    };
    let is_open = |index| is_all_unlocked || progress.is_unlocked(content, index);
    let up_next = (0..stages.len())
        .find(|&index| is_open(index) && progress.best(content, &stages[index]).is_none());
    let mut chosen = up_next.filter(|_| canvas.is_pressed(&[Key::Enter, Key::Space]));
    canvas.cards(room, stages.len(), [116.0, 116.0], |canvas, index, rect| {
        let (stage, look) = (&stages[index], Look::Plain.only_if(is_open(index)));
        let name = format!("{}. {}", index + 1, title_of(canvas, stage));
        if canvas.card(rect, &name, look).clicked() {
            chosen = Some(index);
        }
        if up_next == Some(index) {
            canvas.ui.painter().rect_stroke(
                rect,
                9.0 * canvas.unit,
                (2.0 * canvas.unit, canvas.palette.accent),
                egui::StrokeKind::Inside,
            );
        }
        let picture = canvas.place(rect, Align2::CENTER_TOP, [0.0, 8.0], [100.0, 64.0]);
        if is_open(index) {
            Board::fit(canvas, Level(&stage.grid), &content.settings, picture).paint_start(canvas);
            let earned = progress
                .best(content, stage)
                .map_or(0, |best| content.stars(stage, best.pushes));
            stars(
                canvas,
                canvas.place(rect, Align2::CENTER_BOTTOM, [0.0, -7.0], [44.0, 13.0]),
                earned,
            );
        } else {
            canvas.text(
                picture,
                Align2::CENTER_CENTER,
                &Icon::Lock.unicode().to_string(),
                26.0,
                canvas.color_on(look),
            );
        }
        canvas.text(
            canvas.place(rect, Align2::CENTER_TOP, [0.0, 75.0], [108.0, 16.0]),
            Align2::CENTER_CENTER,
            &name,
            12.0,
            canvas.color_on(look),
        );
    });
    chosen
        .map(|index| screen.give(table, &Input::Stage(stages[index].id.clone())))
        .map_or(next, |()| Some(Screen::Stage))
}
