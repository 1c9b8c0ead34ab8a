use playbench_authoring::search::Search;
use playbench_core::Project;

use crate::fixture::{edited, get, text};
use crate::rpg::*;

fn part(text: &str) -> Search {
    Search {
        text: text.to_owned(),
        ..Search::default()
    }
}

fn whole(text: &str) -> Search {
    Search {
        is_whole: true,
        ..part(text)
    }
}

fn found(search: &Search) -> String {
    let matches = search.run(&rpg(""));
    Vec::from_iter(matches.iter().map(|found| found.address.short())).join(" ")
}

fn replaced(project: &Project, search: &Search, new: &str) -> Result<Project, String> {
    edited(project, |edit| {
        edit.replace(search, &search.run(project), new)
    })
}

#[test]
fn values_variants_and_keys_are_found_but_not_the_names_of_fields() {
    assert_eq!(
        found(&part("SWORD")),
        "sword.id sword.name blade.name blade.upgrade_of orc.weapon"
    );
    assert_eq!(
        found(&Search {
            matches_case: true,
            ..part("Sword")
        }),
        "sword.name blade.name"
    );
    assert_eq!(found(&part("gold")), "orc.reward");
    assert_eq!(found(&part("fire")), "orc.resists.fire");
    assert_eq!(found(&part("cooldown")), "");
    assert_eq!(found(&whole("2")), "dagger.cooldown");
    let versions = rpg_with("", &[("items.ron", &ITEMS.replace("Dagger", "1.50"))]);
    assert_eq!(whole("1.5").run(&versions).len(), 1);
    assert_eq!(found(&whole("common")), "dagger.rarity sketch.rarity");
    let [only] = <[_; 1]>::try_from(part("epic").run(&rpg(""))).unwrap();
    assert_eq!(
        (only.file.as_str(), only.line, only.column),
        ("items.ron", 5, 73)
    );
}

#[test]
fn a_replacement_changes_only_what_is_found() {
    let search = Search {
        matches_case: true,
        ..part("Sw")
    };
    let after = replaced(&rpg(""), &search, "\"W").unwrap();
    assert_eq!(
        text(&after, "items.ron"),
        ITEMS.replace("Sword", "\\\"Word")
    );
    let after = replaced(&rpg(""), &part("dagg"), "pok").unwrap();
    assert_eq!(
        text(&after, "items.ron"),
        ITEMS.replace("dagg", "pok").replace("Dagg", "pok")
    );
    assert_eq!(get(&after, "enemies/orc.loot[0].item"), "poker");
    let after = replaced(&rpg(""), &whole("Common"), "Rare").unwrap();
    assert_eq!(get(&after, "items/dagger.rarity"), "Rare");
}

#[test]
fn a_replacement_that_does_not_fit_is_refused_at_its_place() {
    for (old, new, words) in [
        ("Epic", "Mythic", "blade.rarity"),
        ("80", "eighty", "blade.buy"),
        ("80", "1), (id: \"x\"", "blade.buy"),
        ("blade", "dagger", "another record has that id"),
    ] {
        let error = replaced(&rpg(""), &whole(old), new).unwrap_err();
        assert!(error.contains(words), "{error}");
    }
}
