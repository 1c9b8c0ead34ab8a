//! Keeps each placeholder of a card's text on its number when parts are moved, added or removed.

use playbench_authoring::{EditError, Transaction};
use playbench_core::{RecordType, Step};
use serde_json::Value as Json;

use crate::rules::text::{Numbers, TextPiece, pieces};
use crate::schema::{Gimmick, Skill};

pub(super) fn follow_parts(edit: &mut Transaction) -> Result<(), EditError> {
    let (old, new) = (edit.before().clone(), edit.project().clone());
    for collection in [Skill::COLLECTION, Gimmick::COLLECTION] {
        for record in new.records_not_in(&old, collection) {
            let Some(before) = old.record(&record.address()).map(|own| own.json()) else {
                continue;
            };
            let after = record.json();
            let names = new_names(&before, &after);
            // Text that the same edit has changed is as its author wants it.
            let texts = after["text"].as_object().into_iter().flatten();
            for (language, text) in
                texts.filter(|(language, text)| before["text"][language] == **text)
            {
                let rewritten = with_names(text.as_str().unwrap_or_default(), &names);
                if *text != rewritten {
                    edit.set(
                        &record.address().field("text").field(language),
                        &rewritten.into(),
                    )?;
                }
            }
        }
    }
    Ok(())
}

fn with_names(text: &str, names: &[(String, String)]) -> String {
    let rewritten = pieces(text).into_iter().map(|piece| match piece {
        TextPiece::Words(words) => words.to_owned(),
        TextPiece::Placeholder(written) => {
            let old = written.trim().trim_start_matches('+');
            let new = names
                .iter()
                .find(|(own, _)| own == old)
                .map_or(old, |(_, new)| new);
            format!("{{{}}}", written.replacen(old, new, 1))
        }
    });
    rewritten.collect()
}

/// Each name that a number had, with the one that it has now. One that is gone gets a name that quotes nothing.
fn new_names(before: &Json, after: &Json) -> Vec<(String, String)> {
    let [(old, old_places), (new, new_places)] = [before, after].map(Numbers::with_places);
    let mut names = Vec::new();
    for ((name, _), place) in old.iter().zip(&old_places) {
        let moved = place_after(before, after, place, old_places != new_places);
        let now = new
            .iter()
            .zip(&new_places)
            .find(|(_, own)| Some(*own) == moved.as_ref());
        match now {
            Some(((now, _), _)) => names.push((name.to_owned(), now.to_owned())),
            None if new.quote(name).is_some() => {
                names.push((
                    name.to_owned(),
                    format!("{}#removed", name.split('#').next().unwrap_or(name)),
                ));
            }
            None => {}
        }
    }
    names
}

fn part<'a>(value: &'a Json, steps: &[Step]) -> &'a Json {
    steps.iter().fold(value, |whole, step| match step {
        Step::Name(name) => &whole[name],
        Step::Index(index) => &whole[index],
    })
}

/// The places of the items of lists in `value` that equal `wanted`, from the top.
fn find_items(value: &Json, wanted: &Json, steps: &mut Vec<Step>, found: &mut Vec<Vec<Step>>) {
    let parts = match value {
        Json::Array(items) => Vec::from_iter((0..).map(Step::Index).zip(items)),
        Json::Object(fields) => Vec::from_iter(
            fields
                .iter()
                .map(|(name, part)| (Step::Name(name.clone()), part)),
        ),
        _ => return,
    };
    for (step, part) in parts {
        steps.push(step);
        if value.is_array() && part == wanted {
            found.push(steps.clone());
        }
        find_items(part, wanted, steps, found);
        steps.pop();
    }
}

/// Where the number at `place` has gone. It goes with the largest part around it that is still there unchanged.
fn place_after(
    before: &Json,
    after: &Json,
    place: &[Step],
    has_other_parts: bool,
) -> Option<Vec<Step>> {
    let mut is_in_place = true;
    for length in (1..=place.len()).filter(|length| matches!(place[length - 1], Step::Index(_))) {
        let (item, inside) = place.split_at(length);
        let [old, new] = [before, after].map(|record| {
            let mut found = Vec::new();
            find_items(record, part(before, item), &mut Vec::new(), &mut found);
            found
        });
        // A value that is typed may come to equal its neighbour's, and that moves nothing.
        if new.len() == old.len() || has_other_parts && new.len() > old.len() {
            return Some([&new[old.iter().position(|own| own == item)?], inside].concat());
        }
        let [old_length, new_length] = [before, after]
            .map(|record| part(record, &item[..length - 1]).as_array().map(Vec::len));
        is_in_place &= old_length == new_length || part(before, item) == part(after, item);
    }
    is_in_place.then(|| place.to_vec())
}
