//! The title and the stage select.

use egui::{Align2, Rect};
use playbench_player::window::{ButtonStyle, CONFIRM, Canvas};
use playbench_ui::Icon;

use super::board::BoardView;
use super::header::header;
use super::stage::StageScreen;
use super::{PlayContext, Screen};
use crate::rules::{Input, Level, QuestState};

pub(super) fn title(canvas: &Canvas<'_>, context: &PlayContext<'_>) -> Option<Screen> {
    let pictures = &context.content.settings.pictures;
    canvas.title(&[&pictures.cat, &pictures.parcel], &super::TITLE_CARD);
    let wants_play = canvas.menu(48.0, &[(canvas.word("common-play"), Screen::StageSelect)]);
    side_screens(canvas, context, canvas.centred([0.0, 124.0], [240.0, 84.0])).or(wants_play)
}

/// Buttons for the four screens beside the stages, in the corners of `rect`.
pub(super) fn side_screens(
    canvas: &Canvas<'_>,
    context: &PlayContext<'_>,
    rect: Rect,
) -> Option<Screen> {
    let screens = [
        (Screen::Shop, canvas.word("sokoban-shop"), Align2::LEFT_TOP),
        (Screen::Room, canvas.word("sokoban-room"), Align2::RIGHT_TOP),
        (
            Screen::Quests,
            canvas.word("sokoban-quests"),
            Align2::LEFT_BOTTOM,
        ),
        (
            Screen::Options,
            canvas.word("common-options"),
            Align2::RIGHT_BOTTOM,
        ),
    ];
    let (content, progress) = (context.content, &context.state().progress);
    let has_open_action = content.playable_quests().any(|(quest_kind, quest)| {
        progress.can_accept(content, quest_kind, quest)
            || progress.quest_state(content, quest_kind, quest) == QuestState::WaitingForCompletion
    });
    let mut clicked = None;
    for (screen, name, corner) in screens {
        let button = canvas.place(rect, corner, [0.0, 0.0], [116.0, 37.0]);
        if canvas.button(button, name, ButtonStyle::Plain) {
            clicked = Some(screen);
        }
        if screen == Screen::Quests && has_open_action {
            canvas.fill(
                canvas.place(button, Align2::RIGHT_TOP, [-6.0, 6.0], [9.0, 9.0]),
                5.0,
                canvas.palette.accent,
            );
        }
    }
    clicked
}

pub(super) fn stage_select(
    canvas: &mut Canvas<'_>,
    context: &mut PlayContext<'_>,
    screen: &mut StageScreen,
    is_all_unlocked: bool,
) -> Option<Screen> {
    let (area, next) = header(
        canvas,
        context,
        canvas.word("sokoban-stages"),
        Screen::Title,
    );
    let (content, progress) = (context.content, &context.state().progress);
    let stages = if is_all_unlocked {
        &content.stages
    } else {
        content.progression()
    };
    let is_open = |index| is_all_unlocked || progress.is_unlocked(content, index);
    let up_next = (0..stages.len())
        .find(|&index| is_open(index) && progress.best(content, &stages[index]).is_none());
    let mut chosen = up_next.filter(|_| canvas.is_pressed(&CONFIRM));
    canvas.cards(area, stages.len(), [116.0, 116.0], |canvas, index, rect| {
        let (stage, style) = (&stages[index], ButtonStyle::Plain.only_if(is_open(index)));
        let name = format!("{}. {}", index + 1, canvas.text_of(&stage.title, &stage.id));
        if canvas.card(rect, &name, style).clicked() {
            chosen = Some(index);
        }
        if up_next == Some(index) {
            canvas.outline(rect, 9.0, 2.0, canvas.palette.accent);
        }
        let picture = canvas.row(rect, 8.0, [100.0, 64.0]);
        if is_open(index) {
            BoardView::fit(canvas, Level(&stage.grid), &content.settings, picture)
                .paint_start(canvas);
            let earned = progress
                .best(content, stage)
                .map_or(0, |best| content.stars(stage, best.pushes));
            canvas.stars(
                canvas.place(rect, Align2::CENTER_BOTTOM, [0.0, -7.0], [44.0, 13.0]),
                earned,
            );
        } else {
            canvas.icon(picture, Icon::Lock, 26.0, canvas.color_on(style));
        }
        canvas.text(
            canvas.row(rect, 75.0, [108.0, 16.0]),
            Align2::CENTER_CENTER,
            &name,
            12.0,
            canvas.color_on(style),
        );
    });
    let Some(index) = chosen else { return next };
    screen.apply(context, &Input::Stage(stages[index].id.clone()));
    Some(Screen::Stage)
}
