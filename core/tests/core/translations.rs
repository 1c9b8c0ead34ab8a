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

/// What is said of a translation, after "the text in `ko`".
fn error(original: &str, translation: &str) -> String {
    let item =
        format!(r#"(id: "a", price: 1, name: {{"en": {original:?}, "ko": {translation:?}}})"#);
    let project = with_items(&item);
    let messages = project.findings().iter().map(|finding| {
        assert_eq!(
            (finding.code, finding.is_error()),
            ("placeholder-mismatch", false)
        );
        finding
            .message
            .replace("the text in `ko` ", "")
            .replace(", unlike that in `en`", "")
    });
    messages.collect::<Vec<_>>().join("\n")
}

#[test]
fn a_broken_format_string_is_named_in_its_own_spelling() {
    for (original, translation, expected) in [
        ("Hi %s", "안녕", "lacks `%s`"),
        ("%s has %d", "%d개", "lacks `%s`"),
        ("%2$s and %1$.1f", "%2$s", "lacks `%1$.1f`"),
        ("%ld of %(who)s", "없음", "lacks `%ld` and `%(who)s`"),
        ("Hi %s", "안녕 % s", "lacks `%s` and has a stray `% s`"),
        ("Hi %s", "안녕 %d", "lacks `%s` and has `%d`"),
        ("Hi %s", "안녕 ％s", "lacks `%s`"),
        ("Hi", "안녕 %s", "has `%s`"),
        ("%d%% off", "%d% 할인", "has a stray `%`"),
        ("%s is half off", "%s 50%", "has a stray `%`"),
        (
            "%s has %d",
            "%d개를 %s",
            "has `%d` and `%s` in another order",
        ),
        (
            "{} ran {:.1f}",
            "{:.1f} {}",
            "has `{:.1f}` and `{}` in another order",
        ),
        ("%s and %s", "%2$s %s", "gives no number to `%s`"),
        ("{} and {}", "{}", "lacks `{}`"),
        ("{0:N2} left", "남음", "lacks `{0:N2}`"),
        ("{0:N2} left", "{0：N2} 남음", "lacks `{0:N2}`"),
        ("Hi {name}", "｛name｝ 안녕", "lacks `{name}`"),
        (
            "Hi {name}",
            "{name 안녕",
            "lacks `{name}` and has a stray `{`",
        ),
        ("Hi {name}", "{name}} 안녕", "has a stray `}`"),
        ("Hi {name}", "{ {name} 안녕", "has a stray `{`"),
        ("Hi {name}", "{ name } 안녕", "has `{ name }`"),
        ("Hi {name}", "{{name}}", "lacks `{name}` and has `{{name}}`"),
        (
            "{n, plural, one {a} other {b}}",
            "{n, plural, other {b}",
            "lacks `{n, plural, one {a} other {b}}` and has `{b}` and has a stray `{`",
        ),
    ] {
        assert_eq!(error(original, translation), expected, "{translation}");
    }
}

#[test]
fn prose_and_valid_translations_get_no_warning() {
    for (original, translation) in [
        ("50% off", "50 % de réduction"),
        ("20%discount, 5% each", "%20 indirim, 40 %-ig"),
        ("{n}% of the gold", "{n}%d'or"),
        ("Smile :-}", "{ 웃어요"),
        ("%s: 50% off", "%s: 50% 할인"),
        ("%s: %dm, %+.1f", "%3$+.2f %2$im %1$s"),
        ("Level 1 %s", "等级1%s"),
        ("%d%% off", "%d％ 할인"),
        ("{} and {}", "{1} {0} {1}"),
        ("{0:N2} on {1:MM/dd}", "{1:dd.MM} {0:0.0%}"),
        ("{0} {{", "{{ {0} }}"),
        ("{{name}} { $n }", "{$n} {{ name }}"),
        (
            "{who} has {n, plural, one {a cat} other {# cats}}",
            "{n, plural, other {{who} 고양이}}",
        ),
    ] {
        assert_eq!(error(original, translation), "", "{translation}");
    }
}

#[test]
fn another_language_is_not_taken_for_the_missing_one() {
    let manifest = MANIFEST.replace("format: 1,", r#"format: 1, languages: ["en", "ko"],"#);
    let item = r#"(id: "a", price: 1, name: {"en": "Lamp", "fr": "Lampe"})"#;
    let project = project(&[
        ("playbench.ron", manifest.as_bytes()),
        ("items/all.ron", item.as_bytes()),
    ]);
    insta::assert_snapshot!(report(&project), @r"
    warning[missing-translation] items/all.ron:1:27: `name` has no text in `ko`
    warning[unknown-language] items/all.ron:1:42: `fr` is not one of the project's languages (add it to `languages` in playbench.ron)
    ");
}
