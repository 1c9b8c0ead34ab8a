//! The words of the games' own screens: their defaults, and a project's text in place of those.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use playbench_authoring::Transaction;
use playbench_authoring::design::with_default_words;
use playbench_authoring::sheets::{ImportOptions, export_collection, plan_import};
use playbench_core::ron::Document;
use playbench_core::{Address, Project};

use crate::{games, sample};

fn stored() -> Project {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/format-1/project");
    Project::open(&root, games().definitions()).unwrap()
}

fn project_of(files: &[(&str, &str)]) -> (tempfile::TempDir, Project) {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("2048")).unwrap();
    let settings = (
        "2048/settings.ron",
        include_str!("../../content/2048/settings.ron"),
    );
    for (name, text) in files.iter().chain([&settings]) {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let project = Project::open(folder.path(), games().definitions()).unwrap();
    (folder, project)
}

fn with_text(project: &Project, key: &str, language: &str, text: &str) -> Project {
    let address = Address::new(project.words_collection(), key)
        .field("text")
        .field(language);
    let mut edit = Transaction::new(project, "Translate");
    edit.set(&address, &text.into()).unwrap();
    edit.project().clone()
}

#[test]
fn the_keys_in_the_code_are_those_of_the_defaults_in_english_and_korean() {
    let project = sample();
    let prefixes = Vec::from_iter(
        project
            .games()
            .map(|game| game.name)
            .chain(["common", "online"]),
    );
    let is_key = |literal: &&str| {
        literal
            .split_once('-')
            .is_some_and(|(prefix, _)| prefixes.contains(&prefix))
            && literal
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || c == '-')
    };
    let mut used = BTreeSet::new();
    for entry in walkdir::WalkDir::new(Path::new(env!("CARGO_MANIFEST_DIR")).join("runtime")) {
        let path = entry.unwrap().into_path();
        let draws = path
            .iter()
            .rev()
            .take_while(|part| *part != "runtime")
            .any(|part| {
                ["window", "launcher", "screens", "screens.rs"]
                    .iter()
                    .any(|own| part == *own)
            });
        if draws && path.is_file() {
            let code = fs::read_to_string(&path).unwrap();
            used.extend(code.split('"').filter(is_key).map(str::to_owned));
            // A key with a misspelt prefix counts too.
            for call in code.split("word(").skip(1) {
                let literal = call.trim_start().strip_prefix('"');
                used.extend(
                    literal
                        .and_then(|rest| rest.split('"').next())
                        .map(str::to_owned),
                );
            }
        }
    }
    for file in ["web/page/index.html", "web/page/page.js"] {
        let code = fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(file)).unwrap();
        used.extend(
            code.split('"')
                .filter(|text| text.starts_with("web-"))
                .map(str::to_owned),
        );
    }
    let defaults = project.default_words();
    assert_eq!(used, defaults.keys().map(str::to_owned).collect());
    for key in defaults.keys() {
        assert!(
            defaults.get(key, "en").is_some() && defaults.get(key, "ko").is_some(),
            "{key}"
        );
    }
}

#[test]
fn a_stored_project_gets_the_defaults_and_a_record_for_each_adds_no_finding() {
    let project = stored();
    let back = ["en", "ko", "ko-KR", "fr"].map(|language| project.word("common-back", language));
    assert_eq!(back, ["Back", "뒤로", "뒤로", "Back"].map(Some));
    assert!(project.collection("words").is_err());

    let all = with_default_words(&project, "words").unwrap();
    assert_eq!(
        all.records("words").count(),
        project.default_words().keys().count()
    );
    assert_eq!(all.findings().len(), project.findings().len());
}

#[test]
fn the_projects_text_comes_first_and_its_first_language_before_english() {
    let manifest = r#"(format: 1, languages: ["ko", "en", "fr", "de"], games: ["2048"])"#;
    let (_folder, project) = project_of(&[("playbench.ron", manifest)]);
    let project = with_text(&project, "common-back", "fr", "Retour");
    let project = with_text(&project, "common-back", "en", "Return");
    let back =
        ["fr", "fr-CA", "en", "ko", "de"].map(|language| project.word("common-back", language));
    assert_eq!(
        back,
        ["Retour", "Retour", "Return", "뒤로", "뒤로"].map(Some)
    );
}

#[test]
fn words_keep_clear_of_a_collection_and_a_file_of_their_name() {
    let (_folder, project) = project_of(&[
        (
            "playbench.ron",
            r#"(format: 1, games: ["2048"], collections: {"words": (files: "*.ron", schema: "word.json")})"#,
        ),
        (
            "word.json",
            r#"{"type": "object", "required": ["id"], "properties": {"id": {"type": "string"}}}"#,
        ),
        ("words.ron", r#"[(id: "common-back")]"#),
    ]);
    let translated = with_text(&project, "common-back", "en", "Return");
    assert_eq!(translated.words_collection(), "words-2");
    assert_eq!(translated.word("common-back", "en"), Some("Return"));
    assert_eq!(translated.records("words").count(), 1);
    assert_eq!(translated.findings().len(), project.findings().len());
}

#[test]
fn an_unknown_key_and_a_lost_placeholder_are_findings() {
    let (_folder, project) = project_of(&[
        (
            "playbench.ron",
            r#"(format: 1, languages: ["en", "fr"], games: ["2048"], collections: {"words": (files: "words.ron", game_words: true)})"#,
        ),
        (
            "words.ron",
            "[\n(id: \"common-bak\", text: {\"fr\": \"Retour\"}),\n(id: \"2048-best-score\", text: {\"fr\": \"Record\"}),\n]",
        ),
    ]);
    let findings = project
        .findings()
        .iter()
        .filter(|finding| finding.file.as_str() == "words.ron");
    assert_eq!(
        Vec::from_iter(findings.map(|finding| (finding.code, finding.line))),
        [("unknown-word", 2), ("placeholder-mismatch", 3)]
    );
}

#[test]
fn a_sheet_of_the_words_is_translated_and_imported() {
    let (project, folder) = (stored(), tempfile::tempdir().unwrap());
    let file = folder.path().join("words.csv");
    export_collection(&project, "words", &file, false).unwrap();
    let import = |sheet: String| {
        plan_import(
            &project,
            "words",
            &file,
            &sheet.into(),
            &ImportOptions::default(),
        )
        .unwrap()
        .transaction
    };
    let sheet = fs::read_to_string(&file).unwrap();
    assert!(import(sheet.clone()).project().files() == project.files());
    let edited = import(sheet.replace("common-back,Back,", "common-back,Return,"));
    assert_eq!(edited.project().word("common-back", "en"), Some("Return"));
    assert_eq!(
        Vec::from_iter(
            edited
                .project()
                .records("words")
                .map(|record| record.json())
        ),
        [serde_json::json!({"id": "common-back", "text": {"en": "Return"}})]
    );
}

#[test]
fn only_the_edited_language_is_stored_and_its_regions_follow_it() {
    let manifest = r#"(format: 1, languages: ["en", "ko", "en-GB"], games: ["2048"])"#;
    let (_folder, project) = project_of(&[("playbench.ron", manifest)]);
    let project = with_text(&project, "common-back", "en", "Go");
    let back = ["en-GB", "ko"].map(|language| project.word("common-back", language));
    assert_eq!(back, ["Go", "뒤로"].map(Some));
}

#[test]
fn a_project_in_another_language_has_english_to_translate_from() {
    let manifest = r#"(format: 1, languages: ["fr"], games: ["2048"])"#;
    let (folder, project) = project_of(&[("playbench.ron", manifest)]);
    let file = folder.path().join("sheet.csv");
    export_collection(
        &with_text(&project, "common-back", "fr", "Retour"),
        "words",
        &file,
        false,
    )
    .unwrap();
    let sheet = fs::read_to_string(&file).unwrap();
    assert!(
        sheet.contains("common-back,Retour,Back,") && sheet.contains("common-play,,Play,"),
        "{sheet}"
    );
}

#[test]
fn a_placeholder_with_a_format_is_a_finding_since_no_game_fills_it() {
    let (_folder, project) = project_of(&[("playbench.ron", r#"(format: 1, games: ["2048"])"#)]);
    let project = with_text(&project, "2048-best-score", "en", "Best {score:02}");
    let mut findings = project.findings().iter();
    let finding = findings
        .find(|finding| finding.code == "placeholder-mismatch")
        .unwrap();
    assert!(finding.message.contains("has `{score:02}`"), "{finding}");
}

fn placeholders(text: &str) -> BTreeSet<&str> {
    let names = text.split('{').skip(1);
    names
        .filter_map(|rest| Some(rest.split_once('}')?.0))
        .collect()
}

#[test]
fn each_translation_of_a_default_word_has_the_placeholders_of_its_english() {
    let mut checked = 0;
    for entry in walkdir::WalkDir::new(Path::new(env!("CARGO_MANIFEST_DIR")).join("runtime")) {
        let path = entry.unwrap().into_path();
        if !path.ends_with("words.ron") {
            continue;
        }
        let document = Document::parse(fs::read_to_string(path).unwrap());
        for word in document.root().children() {
            let text = word.get("text").unwrap();
            let english = text.get("en").unwrap().source();
            for (_, translation) in text.entries() {
                assert_eq!(
                    placeholders(translation.source()),
                    placeholders(english),
                    "{}",
                    word.source()
                );
            }
            checked += 1;
        }
    }
    assert_eq!(checked, sample().default_words().keys().count());
}

fn own_words(project: &Project) -> Vec<&str> {
    project.records("words").map(|record| record.id()).collect()
}

#[test]
fn a_words_record_goes_with_its_last_translation() {
    let project = with_text(&stored(), "common-back", "en", "Return");
    let project = with_text(&project, "common-back", "ko", "돌아가기");
    let project = with_text(&project, "common-play", "en", "Go");
    let text = |key, language| Address::new("words", key).field("text").field(language);
    let back = ["en", "ko"].map(|language| (text("common-back", language), None));

    let mut edit = Transaction::new(&project, "Clear one by one");
    edit.remove(&text("common-back", "en")).unwrap();
    assert_eq!(own_words(edit.project()), ["common-back", "common-play"]);
    edit.remove(&text("common-back", "ko")).unwrap();
    assert_eq!(own_words(edit.project()), ["common-play"]);

    let mut edit = Transaction::new(&project, "Clear together");
    edit.set_all(back).unwrap();
    assert_eq!(own_words(edit.project()), ["common-play"]);
    assert_eq!(edit.project().word("common-back", "en"), Some("Back"));
    edit.remove(&text("common-play", "en")).unwrap();
    assert_eq!(own_words(edit.project()), [""; 0]);
    assert_eq!(edit.project().findings().len(), project.findings().len());
}

#[test]
fn a_sheet_that_clears_a_words_last_translation_deletes_its_record() {
    let project = with_text(&stored(), "common-back", "en", "Return");
    let project = with_text(&project, "common-play", "en", "Go");
    let sheet = "id,text.en\ncommon-back,\n".to_owned().into();
    let options = ImportOptions::default();
    let plan = plan_import(&project, "words", Path::new("a.csv"), &sheet, &options).unwrap();
    assert_eq!(own_words(plan.transaction.project()), ["common-play"]);
}
