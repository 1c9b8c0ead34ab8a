use crate::fixture::*;

#[test]
fn missing_text_stray_languages_and_other_placeholders_are_warnings() {
    let manifest = MANIFEST.replace("format: 1,", r#"format: 1, languages: ["en", "ko", "fr"],"#);
    let items = r#"[
        (id: "whole", price: 1, name: {"en": "{n} of %s", "ko": "%s {n}개", "fr": "{n} de %s"}),
        (id: "left_out", price: 1),
        (id: "empty", price: 1, name: {}),
        (id: "draft", price: 1, name: {"en": "Soon"}, draft: true),
        (id: "lacking", price: 1, name: {"en": "Lamp", "ko": " "}),
        (id: "misspelt", price: 1, name: {"en": "Lamp", "kr": "등", "fr": "Lampe"}),
        (id: "mismatched", price: 1, name: {"ko": "{count}개", "en": "{n} left", "fr": "fini"}),
    ]"#;
    let project = project(&[
        ("playbench.ron", manifest.as_bytes()),
        ("items/all.ron", items.as_bytes()),
    ]);
    insta::assert_snapshot!(report(&project), @r"
    warning[missing-translation] items/all.ron:6:41: `name` has no text in `ko` and `fr`
    warning[unknown-language] items/all.ron:7:57: `kr` is not one of the project's languages (did you mean `ko`? If not, add it to `languages` in playbench.ron)
    warning[placeholder-mismatch] items/all.ron:8:51: the text in `ko` lacks `{n}` and has `{count}`, unlike that in `en` (the game fills in placeholders, so every language needs the same ones)
    warning[placeholder-mismatch] items/all.ron:8:87: the text in `fr` lacks `{n}`, unlike that in `en` (the game fills in placeholders, so every language needs the same ones)
    ");
    assert_eq!(project.languages_in("items"), ["en", "ko", "fr", "kr"]);
}

#[test]
fn a_project_that_lists_no_languages_may_use_any() {
    assert_eq!(
        report(&with_items(r#"[(id: "a", price: 1, name: {"ko": "등"})]"#)),
        ""
    );
}
