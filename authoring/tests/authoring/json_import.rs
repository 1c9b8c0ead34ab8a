use crate::fixture::*;
use crate::sheets::imported;

#[test]
fn json_sets_the_fields_that_it_has_and_names_the_invalid_record() {
    let after = imported(
        &project(&[]),
        "items",
        "a.json",
        r#"[{"id": "sword", "price": 17}]"#,
    )
    .unwrap();
    assert_eq!(text(&after, "items/all.ron"), ITEMS.replace("0x10", "17"));
    let deep = "[".repeat(100);
    let refusals = [
        r#"[{"id": "sword", "price": "x", "prize": 1}, {"id": 7}]"#,
        r#"[{"id": "a", "id": "b"}]"#,
        "[\n{]",
        "7",
        &deep,
    ]
    .map(|json| imported(&project(&[]), "items", "a.json", json).unwrap_err());
    insta::assert_snapshot!(refusals.join("\n"), @r#"
    record 1 (sword.price): a whole number is needed, not `"x"`
    record 1 (sword.prize): there is no field `prize` (did you mean `price`?)
    record 2: it must be an object with an `id` in double quotes
    line 1, column 14: `id` is given twice
    line 2, column 2: this is not valid JSON: key must be a string
    it must be a list of records
    line 1, column 65: brackets nest more than 64 deep, which is the limit
    "#);
}
