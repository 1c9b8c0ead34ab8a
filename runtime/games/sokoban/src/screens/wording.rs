//! A quest's tasks and conditions in words, made from their data so that the two cannot drift apart.

use playbench_core::Ref;
use playbench_player::window::Canvas;

use crate::rules::Content;
use crate::schema::{Condition, Counted, Furniture, Stage};

fn stage_name<'a>(canvas: &Canvas<'_>, content: &'a Content, stage: &'a Ref<Stage>) -> &'a str {
    content
        .stage(stage.id())
        .map_or(stage.id(), |stage| canvas.text_of(&stage.title, &stage.id))
}

fn item_name<'a>(canvas: &Canvas<'_>, content: &'a Content, item: &'a Ref<Furniture>) -> &'a str {
    content
        .item(item.id())
        .map_or(item.id(), |item| canvas.text_of(&item.name, &item.id))
}

pub(super) fn task(canvas: &Canvas<'_>, content: &Content, counted: &Counted) -> String {
    match counted {
        Counted::Clears => canvas.word("sokoban-task-clears").to_owned(),
        Counted::ClearsOf(stage) => canvas.format_word(
            "sokoban-task-clears-of",
            &[("stage", &stage_name(canvas, content, stage))],
        ),
        Counted::Pushes => canvas.word("sokoban-task-pushes").to_owned(),
        Counted::PushesIn(stage) => canvas.format_word(
            "sokoban-task-pushes-in",
            &[("stage", &stage_name(canvas, content, stage))],
        ),
        Counted::CoinsEarned => canvas.word("sokoban-task-coins").to_owned(),
        Counted::Purchases => canvas.word("sokoban-task-purchases").to_owned(),
        Counted::PurchaseOf(item) => canvas.format_word(
            "sokoban-task-purchase-of",
            &[("item", &item_name(canvas, content, item))],
        ),
    }
}

pub(super) fn condition(canvas: &Canvas<'_>, content: &Content, condition: &Condition) -> String {
    match condition {
        Condition::QuestComplete(id) => {
            let name = content
                .quest(id.id())
                .map_or(id.id(), |(_, quest)| canvas.text_of(&quest.name, &quest.id));
            canvas.format_word("sokoban-needs-quest", &[("quest", &name)])
        }
        Condition::StageCleared(stage) => canvas.format_word(
            "sokoban-needs-stage",
            &[("stage", &stage_name(canvas, content, stage))],
        ),
        Condition::ItemOwned(item) => canvas.format_word(
            "sokoban-needs-item",
            &[("item", &item_name(canvas, content, item))],
        ),
        Condition::CoinsHeld(coins) => {
            canvas.format_word("sokoban-needs-coins", &[("coins", &coins)])
        }
    }
}
