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
    let (pattern, name) = match counted {
        Counted::Clears => (
            canvas.say("Clear different stages", "서로 다른 스테이지 클리어"),
            "",
        ),
        Counted::ClearsOf(stage) => (
            canvas.say("Clear “{}”", "“{}” 클리어"),
            stage_name(canvas, content, stage),
        ),
        Counted::Pushes => (canvas.say("Push parcels", "소포 밀기"), ""),
        Counted::PushesIn(stage) => (
            canvas.say("Push parcels in “{}”", "“{}”에서 소포 밀기"),
            stage_name(canvas, content, stage),
        ),
        Counted::CoinsEarned => (canvas.say("Earn coins", "코인 벌기"), ""),
        Counted::Purchases => (canvas.say("Buy items", "물건 사기"), ""),
        Counted::PurchaseOf(item) => (
            canvas.say("Buy: {}", "{} 사기"),
            item_name(canvas, content, item),
        ),
    };
    pattern.replace("{}", name)
}

pub(super) fn condition(canvas: &Canvas<'_>, content: &Content, condition: &Condition) -> String {
    let (pattern, name) = match condition {
        Condition::QuestComplete(id) => (
            canvas.say("After the quest “{}”", "퀘스트 “{}” 완료 후"),
            content
                .quest(id.id())
                .map_or(id.id(), |(_, quest)| canvas.text_of(&quest.name, &quest.id)),
        ),
        Condition::StageCleared(stage) => (
            canvas.say("After clearing “{}”", "“{}” 클리어 후"),
            stage_name(canvas, content, stage),
        ),
        Condition::ItemOwned(item) => (
            canvas.say("Once you own: {}", "{} 보유 시"),
            item_name(canvas, content, item),
        ),
        Condition::CoinsHeld(coins) => (
            canvas.say("With {} coins in hand", "코인 {}개 보유 시"),
            &*coins.to_string(),
        ),
    };
    pattern.replace("{}", name)
}
