//! What is promised of the sample's content as a whole.

use std::collections::BTreeSet;
use std::path::Path;

use super::*;
use crate::rules::is_moving;
use crate::schema::PlatformKind;

/// A value with its numbers, pictures and colours taken out.
fn form_of(value: &Json) -> Json {
    match value {
        Json::Number(_) => Json::Null,
        Json::Array(items) => items.iter().map(form_of).collect(),
        Json::Object(fields) => fields
            .iter()
            .filter(|(name, _)| !["art", "color"].contains(&name.as_str()))
            .map(|(name, value)| (name.clone(), form_of(value)))
            .collect(),
        other => other.clone(),
    }
}

#[test]
fn there_are_five_cards_and_a_gimmick_for_each_animal_and_no_two_differ_only_in_numbers() {
    let project = sample();
    let content = Play::on(&sample(), 1).content;
    assert_eq!(content.animals.len(), 12);
    for animal in &content.animals {
        assert_eq!(
            content
                .cards
                .iter()
                .filter(|card| card.animal.id() == animal.id)
                .count(),
            5
        );
        assert_eq!(
            content
                .gimmicks
                .iter()
                .filter(|gimmick| gimmick.animal.id() == animal.id)
                .count(),
            1
        );
    }
    let forms = project.records("skills").map(|card| {
        ["effects", "modifiers", "rules"].map(|field| form_of(&card.json()[field]).to_string())
    });
    assert_eq!(BTreeSet::from_iter(forms).len(), 60);
}

#[test]
fn each_theme_has_eight_arenas_with_every_kind_of_platform_among_them() {
    let content = Play::on(&sample(), 1).content;
    assert_eq!(
        BTreeSet::from_iter(
            content
                .arenas
                .iter()
                .map(|arena| format!("{:?}", arena.platforms))
        )
        .len(),
        24
    );
    for theme in &content.themes {
        let arenas = content
            .arenas
            .iter()
            .filter(|arena| arena.theme.id() == theme.id);
        assert_eq!(arenas.clone().count(), 8);
        let platforms = arenas.flat_map(|arena| &arena.platforms);
        assert!(platforms.clone().any(is_moving));
        assert!(
            [
                PlatformKind::Solid,
                PlatformKind::OneWay,
                PlatformKind::KillZone
            ]
            .iter()
            .all(|kind| platforms.clone().any(|platform| platform.kind == *kind))
        );
    }
}

#[test]
fn no_id_of_a_card_a_gimmick_or_an_arena_is_in_rust_outside_tests() {
    let project = sample();
    let mut folders = vec![Path::new(env!("CARGO_MANIFEST_DIR")).join("../../..")];
    let mut files = 0;
    while let Some(folder) = folders.pop() {
        for entry in std::fs::read_dir(folder).unwrap().map(Result::unwrap) {
            let name = entry.file_name().into_string().unwrap();
            if entry.path().is_dir()
                && !name.starts_with('.')
                && !["target", "tests"].contains(&name.as_str())
            {
                folders.push(entry.path());
            } else if name.ends_with(".rs") && name != "tests.rs" {
                let text = std::fs::read_to_string(entry.path()).unwrap();
                let mut records = ["skills", "gimmicks", "arenas"]
                    .into_iter()
                    .flat_map(|collection| project.records(collection));
                assert_eq!(
                    records
                        .find(|record| text.contains(record.id()))
                        .map(|record| record.id()),
                    None,
                    "{name}"
                );
                files += 1;
            }
        }
    }
    assert!(files > 100);
}
