//! Gives a new battle what it needs to be played, which no schema can say: gold, and a monster that exists.

use playbench_authoring::{EditError, Transaction};
use playbench_core::RecordType;
use serde_json::json;

use crate::schema::{Battle, Monster, Settings};

/// A new battle starts with the gold for so many summons.
const SUMMONS: u32 = 3;

pub(super) fn make_playable(edit: &mut Transaction) -> Result<(), EditError> {
    let (old, new) = (edit.before().clone(), edit.project().clone());
    for battle in new.records_not_in(&old, Battle::COLLECTION) {
        let (address, is_new) = (battle.address(), battle.former_ids().next().is_none());
        if !is_new
            || old.record(&address).is_some()
            || battle.field("waves") != Some(json!([{"groups": []}]))
        {
            continue;
        }
        let settings: Option<Settings> = new.load_valid().pop();
        if let Some(settings) = settings.filter(|_| battle.field("gold") == Some(json!(0))) {
            edit.set(
                &address.field("gold"),
                &settings.summon_cost.saturating_mul(SUMMONS).into(),
            )?;
        }
        if let Some(monster) = new
            .records(Monster::COLLECTION)
            .find(|monster| !monster.is_draft())
        {
            let group = json!({"monster": monster.id(), "count": 5, "interval": 1});
            edit.insert(&address.field("waves").item(0).field("groups"), 0, &group)?;
        }
    }
    Ok(())
}
