//! The screen of quests and achievements.

use egui::{Align2, Color32, Rect};
use playbench_player::window::{ButtonStyle, Canvas};
use playbench_ui::Icon;
use playbench_ui::widgets::with_icon;

use super::header::header;
use super::{PlayContext, Screen, wording};
use crate::rules::{Content, Input, QuestKind, QuestState, coins_of};
use crate::schema::{Quest, Reward};

/// A card has room for this many tasks. Those that are still to do come first.
const MAX_SHOWN_TASKS: usize = 2;

pub(super) fn show(
    canvas: &mut Canvas<'_>,
    context: &mut PlayContext<'_>,
    quest_kind: &mut QuestKind,
    back: Screen,
    revealed: Option<String>,
) -> Option<Screen> {
    let names = [
        canvas.word("sokoban-quests"),
        canvas.word("sokoban-achievements"),
    ];
    let (area, next) = header(canvas, context, names[*quest_kind as usize], back);
    let (tabs, area) = area.split_top_bottom_at_y(area.top() + 42.0 * canvas.unit);
    for (own, right) in QuestKind::BOTH.into_iter().zip([-80.0, 80.0]) {
        if canvas.button(
            canvas.place(tabs, Align2::CENTER_TOP, [right, 0.0], [152.0, 28.0]),
            names[own as usize],
            ButtonStyle::main_if(own == *quest_kind),
        ) {
            *quest_kind = own;
        }
    }
    let (content, quest_kind) = (context.content, *quest_kind);
    let mut quests: Vec<&Quest> = content
        .quests_of(quest_kind)
        .iter()
        .filter(|quest| !quest.draft.0)
        .collect();
    let progress = &context.state().progress;
    quests.sort_by_key(
        |quest| match progress.quest_state(content, quest_kind, quest) {
            QuestState::Complete => 2,
            QuestState::Inactive | QuestState::Cancelled
                if !progress.can_accept(content, quest_kind, quest) =>
            {
                1
            }
            _ => 0,
        },
    );
    let revealed = quests
        .iter()
        .position(|quest| Some(&quest.id) == revealed.as_ref());
    canvas.cards_revealing(
        area,
        quests.len(),
        [372.0, 92.0],
        revealed,
        |canvas, index, rect| {
            card(canvas, context, rect, quest_kind, quests[index]);
        },
    );
    next
}

fn card(
    canvas: &Canvas<'_>,
    context: &mut PlayContext<'_>,
    rect: Rect,
    quest_kind: QuestKind,
    quest: &Quest,
) {
    let (content, progress, palette) = (context.content, &context.state().progress, canvas.palette);
    let own = progress.quest(content, quest_kind, quest);
    let name = canvas.text_of(&quest.name, &quest.id);
    let unmet = quest
        .accept_when
        .iter()
        .find(|condition| !progress.meets(content, condition))
        .filter(|_| matches!(own.state, QuestState::Inactive | QuestState::Cancelled));
    let is_dim = unmet.is_some() || own.state == QuestState::Complete;
    canvas.fill(
        rect,
        10.0,
        palette
            .card
            .lerp_to_gamma(palette.background, if is_dim { 0.7 } else { 0.35 }),
    );
    canvas.art(
        &quest.icon,
        canvas.place(rect, Align2::LEFT_TOP, [12.0, 12.0], [36.0, 36.0]),
        Color32::WHITE.gamma_multiply(if is_dim { 0.45 } else { 1.0 }),
    );
    canvas.text(
        canvas.place(rect, Align2::LEFT_TOP, [3.0, 54.0], [54.0, 14.0]),
        Align2::CENTER_CENTER,
        canvas.text_of(&quest.category, ""),
        10.0,
        palette.faint(),
    );
    let line = |down, width| canvas.place(rect, Align2::LEFT_TOP, [60.0, down], [width, 18.0]);
    let step = if quest.groups.len() > 1 && own.state == QuestState::Running {
        format!("  ({}/{})", own.group + 1, quest.groups.len())
    } else {
        String::new()
    };
    canvas.label(
        line(7.0, 220.0),
        Align2::LEFT_CENTER,
        &format!("{name}{step}"),
        16.0,
        if is_dim {
            palette.faint()
        } else {
            palette.text
        },
    );
    canvas.text(
        line(26.0, 304.0),
        Align2::LEFT_CENTER,
        canvas.text_of(&quest.description, ""),
        11.0,
        palette.faint(),
    );
    let mut tasks = progress.tasks(content, quest_kind, quest);
    tasks.sort_by_key(|(task, count)| *count == task.amount);
    for ((task, count), down) in tasks
        .into_iter()
        .take(MAX_SHOWN_TASKS)
        .zip([46.0, 65.0])
        .filter(|_| unmet.is_none())
    {
        canvas.text(
            line(down, 160.0),
            Align2::LEFT_CENTER,
            &wording::task(canvas, content, &task.counts),
            12.0,
            palette.text,
        );
        canvas.text(
            line(down, 216.0),
            Align2::RIGHT_CENTER,
            &format!("{count}/{}", task.amount),
            12.0,
            palette.text,
        );
        canvas.meter(
            canvas.place(
                line(down, 216.0),
                Align2::LEFT_BOTTOM,
                [0.0, 1.0],
                [216.0, 3.0],
            ),
            count as f32 / task.amount as f32,
        );
    }
    if let Some(condition) = unmet {
        canvas.text(
            line(54.0, 300.0),
            Align2::LEFT_CENTER,
            &with_icon(Icon::Lock, &wording::condition(canvas, content, condition)),
            12.0,
            palette.faint(),
        );
    }
    rewards(
        canvas,
        content,
        canvas.place(rect, Align2::RIGHT_TOP, [-8.0, 7.0], [56.0, 18.0]),
        quest,
    );
    let button = canvas.place(rect, Align2::RIGHT_BOTTOM, [-9.0, -12.0], [76.0, 26.0]);
    let (text, style, input) = match own.state {
        QuestState::Complete => {
            return canvas.text(
                button,
                Align2::CENTER_CENTER,
                &with_icon(Icon::Check, canvas.word("sokoban-done")),
                14.0,
                palette.accent,
            );
        }
        QuestState::WaitingForCompletion => (
            canvas.word("sokoban-claim"),
            ButtonStyle::Main,
            Input::Claim(Some(quest.id.clone())),
        ),
        _ if progress.can_accept(content, quest_kind, quest) => (
            canvas.word("sokoban-accept"),
            ButtonStyle::Main,
            Input::Accept(quest.id.clone()),
        ),
        _ if progress.can_cancel(content, quest_kind, quest) => (
            canvas.word("sokoban-give-up"),
            ButtonStyle::Plain,
            Input::Cancel(quest.id.clone()),
        ),
        _ => return,
    };
    if canvas
        .button_showing(button, text, &format!("{text}: {name}"), style)
        .clicked()
    {
        context.apply(&input);
    }
}

/// The coins in `rect`, and the items from there on to the left.
fn rewards(canvas: &Canvas<'_>, content: &Content, rect: Rect, quest: &Quest) {
    let coins = coins_of(quest);
    if coins > 0 {
        canvas.amount(
            &content.settings.pictures.coin,
            rect,
            coins,
            canvas.palette.accent,
        );
    }
    let items = quest.rewards.iter().filter_map(|reward| {
        if let Reward::Item(id) = reward {
            content.item(id.id()).ok()
        } else {
            None
        }
    });
    for (index, item) in items.take(3).enumerate() {
        let right = if coins > 0 { -54.0 } else { -16.0 } - index as f32 * 22.0;
        canvas.art(
            &item.art,
            canvas.place(rect, Align2::RIGHT_CENTER, [right, 0.0], [20.0, 20.0]),
            Color32::WHITE,
        );
    }
}
