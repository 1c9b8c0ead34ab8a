//! Changes to the types of records that are kept, and written, as an existing game has them.

use playbench_authoring::design::{FieldKind as Kind, Presence, SchemaChange, plan_migration};
use playbench_core::Project;
use playbench_core::schema::Form;
use serde_json::{Value as Json, json};

use crate::fixture::{edited, get, path, report, text};

const VALUE: &str = "/properties/v";

/// The collection `mobs`, in one file, beside `skills`, whose ids are numbers, and `sides`, whose ids are variants.
fn game(ids: &str, schema: &Json, records: &str) -> Project {
    let manifest = format!(
        r#"(format: 1, collections: {{
            "mobs": (files: "mobs.ron", schema: "mob.json", id: {ids}),
            "skills": (files: "skills.ron", schema: "any.json", id: MapKey),
            "sides": (files: "sides.ron", schema: "any.json", id: MapKey),
        }})"#
    );
    let files = [
        ("playbench.ron", manifest.as_str()),
        ("mob.json", &schema.to_string()),
        ("mobs.ron", records),
        ("skills.ron", "{5: (), 7: ()}"),
        ("sides.ron", "{Left: (), Right: ()}"),
        ("orc.glb", "model"),
        ("any.json", "{}"),
    ];
    let files = files.map(|(name, text)| (path(name), text.into()));
    let project = Project::from_files("".as_ref(), Vec::new(), files.into_iter().collect());
    assert!(!report(&project).contains("error["), "{}", report(&project));
    project
}

/// The records after a change that leaves no finding, or else why it is refused.
fn outcome(project: &Project, change: &SchemaChange) -> String {
    match plan_migration(project, "mobs", change, "") {
        Ok(plan) => {
            assert_eq!(report(plan.transaction.project()), "", "{change:?}");
            text(plan.transaction.project(), "mobs.ron")
        }
        Err(error) => format!("refused: {error}"),
    }
}

/// Each case is the schema of the one field `v`, a change, and its value before and after.
fn assert_values<const N: usize>(extensions: &str, cases: [(&Json, SchemaChange, &str, &str); N]) {
    let start = match extensions {
        "" => String::new(),
        _ => format!("#![enable({extensions})] "),
    };
    let mut faults = Vec::new();
    for (value, change, before, after) in cases {
        let schema = json!({"properties": {"v": value}, "required": ["v"]});
        let project = game("FileName", &schema, &format!("{start}(v: {before})"));
        let outcome = outcome(&project, &change);
        let is_right = match after.strip_prefix("refused: ") {
            Some(reason) => outcome.starts_with("refused") && outcome.contains(reason),
            None => outcome == format!("{start}(v: {after})"),
        };
        if !is_right {
            faults.push(format!("{before} gave {outcome}, not {after}"));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

fn retype(shape: &str, kind: Kind) -> SchemaChange {
    let shape = shape.to_owned();
    SchemaChange::Retype { shape, kind }
}

fn presence(field: &str, presence: Presence) -> SchemaChange {
    let field = field.to_owned();
    SchemaChange::SetPresence { field, presence }
}

fn add(owner: &str, name: &str) -> SchemaChange {
    SchemaChange::AddField {
        owner: owner.into(),
        name: name.into(),
        kind: Kind::Whole,
        presence: Presence::Required,
    }
}

fn rename(field: &str, name: &str) -> SchemaChange {
    SchemaChange::RenameField {
        field: field.into(),
        name: name.into(),
    }
}

fn remove(field: &str) -> SchemaChange {
    SchemaChange::RemoveField {
        field: field.into(),
    }
}

fn add_variant(name: &str, payload: Option<Kind>) -> SchemaChange {
    SchemaChange::AddVariant {
        owner: VALUE.into(),
        name: name.into(),
        payload,
    }
}

fn rename_variant(owner: &str, variant: &str, name: &str) -> SchemaChange {
    SchemaChange::RenameVariant {
        owner: owner.into(),
        variant: variant.into(),
        name: name.into(),
    }
}

fn remove_variant(owner: &str, variant: &str) -> SchemaChange {
    SchemaChange::RemoveVariant {
        owner: owner.into(),
        variant: variant.into(),
        replacement: None,
    }
}

fn list(item: Kind) -> Kind {
    Kind::List(item.into())
}

fn whole(wrappers: &[&str]) -> Json {
    json!({"type": "integer", "x-wrappers": wrappers})
}

fn group(more: Json) -> Json {
    let mut group =
        json!({"type": "object", "properties": {"a": {"type": "integer"}}, "required": ["a"]});
    group
        .as_object_mut()
        .unwrap()
        .extend(more.as_object().unwrap().clone());
    group
}

#[test]
fn a_value_keeps_its_newtypes() {
    let (hp, some_hp, hp_of_some) = (
        whole(&["Hp"]),
        whole(&["Some", "Hp"]),
        whole(&["Hp", "Some"]),
    );
    let hps = json!({"items": hp});
    let defined = json!({"$ref": "#/properties/v/$defs/Hp", "$defs": {"Hp": hp}});
    let name = json!({"type": "string", "x-wrappers": ["Name"]});
    assert_values(
        "",
        [
            (&hp, retype(VALUE, Kind::Text), "Hp(5)", "Hp(\"5\")"),
            (&defined, retype(VALUE, Kind::Number), "(5)", "(5)"),
            (
                &some_hp,
                retype(VALUE, Kind::YesNo),
                "Some(Hp(1))",
                "Some(Hp(true))",
            ),
            (
                &hp_of_some,
                retype(VALUE, Kind::Text),
                "Hp(Some(1))",
                "Hp(Some(\"1\"))",
            ),
            (
                &name,
                retype(VALUE, Kind::File(path(""))),
                "Name(\"orc.glb\")",
                "Name(\"orc.glb\")",
            ),
            (
                &some_hp,
                retype(VALUE, list(Kind::Whole)),
                "Some(Hp(5))",
                "Some([Hp(5)])",
            ),
            (
                &defined,
                retype(VALUE, list(Kind::Whole)),
                "Hp(5)",
                "[Hp(5)]",
            ),
            (&hps, retype(VALUE, Kind::Whole), "[Hp(5), Hp(6)]", "Hp(5)"),
            (&hps, retype(VALUE, Kind::Whole), "[]", "Hp(0)"),
            (
                &hp,
                presence(VALUE, Presence::Optional),
                "Hp(5)",
                "Some(Hp(5))",
            ),
            (
                &some_hp,
                presence(VALUE, Presence::Required),
                "Some(Hp(5))",
                "Hp(5)",
            ),
            (
                &some_hp,
                presence(VALUE, Presence::Required),
                "None",
                "Hp(0)",
            ),
            (
                &hp_of_some,
                presence(VALUE, Presence::Required),
                "Hp(None)",
                "refused: inside a newtype",
            ),
        ],
    );
    assert_values(
        "unwrap_newtypes",
        [
            (&hp, retype(VALUE, Kind::Text), "5", "\"5\""),
            (&hp, retype(VALUE, list(Kind::Whole)), "5", "[5]"),
            (&hp, presence(VALUE, Presence::Optional), "5", "Some(5)"),
        ],
    );
}

#[test]
fn a_value_shares_the_brackets_of_a_variant_where_its_file_says_so() {
    let (plain, optional) = (group(json!({})), group(json!({"x-wrappers": ["Some"]})));
    let variant = |payload: &Json| json!({"oneOf": [{"const": "No"}, {"properties": {"To": payload}, "x-newtype-variant": true}]});
    let payload = "/properties/v/oneOf/1/properties/To";
    assert_values(
        "unwrap_variant_newtypes",
        [
            (
                &plain,
                presence(VALUE, Presence::Optional),
                "(a: 1 /* ! */)",
                "Some(a: 1 /* ! */)",
            ),
            (
                &optional,
                presence(VALUE, Presence::Required),
                "Some(a: 1 /* ! */)",
                "(a: 1 /* ! */)",
            ),
            (
                &whole(&["Hp"]),
                presence(VALUE, Presence::Optional),
                "Hp(5)",
                "Some(5)",
            ),
            (
                &whole(&["Some", "Hp"]),
                presence(VALUE, Presence::Required),
                "Some(5)",
                "(5)",
            ),
            (
                &optional,
                retype(VALUE, Kind::Whole),
                "Some(a: 1)",
                "Some(1)",
            ),
            (
                &optional,
                retype(VALUE, list(Kind::Group)),
                "Some(a: 1)",
                "Some([(a: 1)])",
            ),
            (
                &whole(&["Some"]),
                retype(VALUE, Kind::Group),
                "Some(1)",
                "Some()",
            ),
            (&optional, add(VALUE, "b"), "Some(a: 1)", "Some(a: 1, b: 0)"),
            (
                &variant(&whole(&["Hp"])),
                retype(payload, Kind::Text),
                "To(5)",
                "To(\"5\")",
            ),
            (
                &variant(&json!({"items": plain})),
                retype(payload, Kind::Group),
                "To([(a: 1)])",
                "To(a: 1)",
            ),
        ],
    );
}

#[test]
fn aliases_and_braces_are_followed() {
    let field = "/properties/v/properties/a";
    let aliased = group(json!({"x-aliases": {"old": "a"}}));
    let braces = group(json!({"x-ron": "braces"}));
    let side = json!({"enum": ["A", "B"], "x-aliases": {"Old": "A"}, "x-wrappers": ["Side"]});
    let buffered = json!({"enum": ["A", "B"], "x-buffered": true});
    let range = json!({"x-struct": "Range", "properties": {"start": {"type": "integer"}, "end": {"type": "integer"}}});
    let items = "/properties/v/items";
    assert_values(
        "",
        [
            (&aliased, rename(field, "b"), "(old: 1)", "(old: 1)"),
            (&aliased, rename(field, "b"), "(a: 1)", "(b: 1)"),
            (&aliased, remove(field), "(old: 1)", "()"),
            (&aliased, add(VALUE, "old"), "(a: 1)", "refused: is taken"),
            (&braces, rename(field, "b"), "{\"a\": 1}", "{\"b\": 1}"),
            (
                &braces,
                add(VALUE, "b"),
                "{\"a\": 1}",
                "{\"a\": 1, \"b\": 0}",
            ),
            (
                &side,
                rename_variant(VALUE, "A", "C"),
                "Side(Old)",
                "Side(Old)",
            ),
            (&side, rename_variant(VALUE, "A", "C"), "Side(A)", "Side(C)"),
            (&side, remove_variant(VALUE, "A"), "Side(Old)", "Side(B)"),
            (
                &side,
                add_variant("C", Some(Kind::Whole)),
                "Side(Old)",
                "Side(Old)",
            ),
            (
                &json!({"items": side}),
                remove_variant(items, "A"),
                "[Side(A), Side(B)]",
                "[Side(B)]",
            ),
            (
                &json!({"items": side, "x-ron": "array"}),
                remove_variant(items, "A"),
                "(Side(A), Side(B))",
                "(Side(B), Side(B))",
            ),
            (&buffered, rename_variant(VALUE, "A", "C"), "\"A\"", "\"C\""),
            (
                &range,
                rename("/properties/v/properties/end", "last"),
                "1..3",
                "refused: is a range",
            ),
        ],
    );
}

#[test]
fn a_value_stays_the_variant_that_it_is() {
    let open = json!({"enum": ["A"], "x-open": true});
    let untagged = json!({"x-union": true, "x-buffered": true, "anyOf": [
        group(json!({})),
        {"properties": {"b": {"type": "integer"}}, "required": ["b"]},
        {"type": "null"},
    ]});
    let branch = |name| json!({"x-ron": "tagged", "properties": {"type": {"const": name, "x-ron": "quoted"}, "n": {"type": "integer"}}});
    let tagged = json!({"x-union": true, "x-buffered": true, "oneOf": [branch("A"), branch("B")]});
    assert_values(
        "",
        [
            (
                &open,
                add_variant("Fire", Some(Kind::Whole)),
                "Fire(3)",
                "Fire(3)",
            ),
            (
                &open,
                add_variant("Fire", None),
                "Fire(3)",
                "refused: no longer load",
            ),
            (
                &open,
                rename_variant(VALUE, "A", "Fire"),
                "Fire",
                "refused: a record uses",
            ),
            (
                &untagged,
                rename("/properties/v/anyOf/0/properties/a", "c"),
                "(a: 1)",
                "(c: 1)",
            ),
            (
                &untagged,
                rename("/properties/v/anyOf/0/properties/a", "b"),
                "(b: 1)",
                "refused: another variant",
            ),
            (&untagged, presence(VALUE, Presence::Required), "()", "()"),
            (&untagged, retype(VALUE, Kind::Whole), "(a: 1)", "1"),
            (
                &tagged,
                rename("/properties/v/oneOf/1/properties/n", "m"),
                "(type: \"B\", n: 1)",
                "(type: \"B\", m: 1)",
            ),
            (
                &tagged,
                remove("/properties/v/oneOf/1/properties/type"),
                "(type: \"A\")",
                "refused: which variant",
            ),
        ],
    );
}

#[test]
fn a_reference_is_written_as_the_ids_that_it_refers_to() {
    let (skill, side) = (
        Kind::Reference("skills".into()),
        Kind::Reference("sides".into()),
    );
    let (number, string) = (json!({"type": "integer"}), json!({"type": "string"}));
    let by_name = json!({"additionalProperties": number});
    let variant = json!({"enum": ["Left", "Right"], "x-ref": "sides"});
    assert_values(
        "",
        [
            (&number, retype(VALUE, skill.clone()), "7", "7"),
            (&string, retype(VALUE, skill), "\"7\"", "\"7\""),
            (
                &json!({"enum": ["Left"]}),
                retype(VALUE, side),
                "Left",
                "Left",
            ),
            (
                &by_name,
                retype(VALUE, Kind::Map(Some("skills".into()), Kind::Whole.into())),
                "{\"5\": 1}",
                "{5: 1}",
            ),
            (
                &variant,
                rename_variant(VALUE, "Left", "Up"),
                "Left",
                "refused: so rename that",
            ),
        ],
    );
    let schema = json!({"properties": {"n": number, "v": {"type": "integer", "x-ref": "skills"}}});
    let before = game("Fields([\"n\"])", &schema, "[(n: 1, v: 7)]");
    let after = edited(&before, |edit| edit.rename_collection("skills", "spells")).unwrap();
    assert_eq!(report(&after), "");
    for file in ["mob.json", "playbench.ron"] {
        assert_eq!(
            text(&after, file),
            text(&before, file).replace("\"skills\"", "\"spells\"")
        );
    }
}

#[test]
fn no_change_of_a_type_changes_an_id() {
    let side = json!({"$ref": "#/$defs/Side"});
    let schema = json!({
        "x-record-key": side,
        "properties": {"side": side, "id": {"type": "integer"}, "v": {"type": "integer", "x-unknown-default": true}},
        "$defs": {"Side": {"enum": ["A", "B"], "x-open": true}},
    });
    let by_field = game("Fields([\"side\"])", &schema, "[(side: A, id: 1)]");
    let by_key = game("MapKey", &schema, "(mobs: {A: (side: B, id: 1)})");
    for (project, change, expected) in [
        (
            &by_field,
            rename("/properties/side", "team"),
            "needs its `side`",
        ),
        (&by_field, remove("/properties/side"), "needs its `side`"),
        (
            &by_field,
            rename_variant("/$defs/Side", "A", "C"),
            "change the ids",
        ),
        (
            &by_field,
            rename("/properties/id", "n"),
            "[(side: A, n: 1)]",
        ),
        (
            &by_field,
            presence(VALUE, Presence::Required),
            "only the game knows",
        ),
        (
            &by_key,
            remove_variant("/$defs/Side", "A"),
            "change the ids",
        ),
        (
            &by_key,
            rename_variant("/$defs/Side", "B", "C"),
            "(mobs: {A: (side: C, id: 1)})",
        ),
        (&by_key, remove("/properties/id"), "(mobs: {A: (side: B)})"),
    ] {
        let outcome = outcome(project, &change);
        assert!(outcome.contains(expected), "{change:?}: {outcome}");
    }
}

#[test]
fn a_record_that_is_a_list_is_migrated() {
    let schema = json!({"items": group(json!({})), "x-record-key": {"type": "integer"}});
    let project = game("MapKey", &schema, "{1: [(a: 2)]}");
    assert_eq!(
        outcome(&project, &add("/items", "b")),
        "{1: [(a: 2, b: 0)]}"
    );
    assert_eq!(outcome(&project, &retype("", Kind::Group)), "{1: (a: 2)}");
}

#[test]
fn a_default_is_migrated_in_its_newtypes() {
    let mut value = whole(&["Some", "Hp"]);
    value["default"] = 5.into();
    let project = game("FileName", &json!({"properties": {"v": value}}), "()");
    let plan = plan_migration(&project, "mobs", &retype(VALUE, list(Kind::Whole)), "").unwrap();
    assert_eq!(get(plan.transaction.project(), "mobs/mobs.v"), json!([5]));
}

#[test]
fn each_change_of_each_form_leaves_records_that_load() {
    let schema = json!({"properties": {
        "a": whole(&["Some", "Hp"]),
        "b": group(json!({"x-wrappers": ["Pos"], "x-struct": "Point"})),
        "c": {"items": {"type": "number"}, "x-ron": "array", "x-wrappers": ["Some"]},
        "d": {"oneOf": [{"const": "No"}, {"properties": {"To": group(json!({"x-struct": "Point"}))}, "x-newtype-variant": true}]},
        "e": {"additionalProperties": {"type": "string", "x-ron": "char"}, "x-key": whole(&["Id"])},
    }});
    let kinds = [
        Kind::Text,
        Kind::Whole,
        Kind::Group,
        Kind::Translated,
        list(Kind::Text),
    ];
    for records in [
        "(a: Some(Hp(1)), b: Pos(Point(a: 1)), c: Some((1.0, 2.0)), d: To((a: 1)), e: {Id(1): 'x'})",
        "#![enable(unwrap_newtypes, implicit_some)] (a: 1, b: (a: 1), c: (1.0, 2.0), d: To((a: 1)), e: {1: 'x'})",
        "#![enable(unwrap_variant_newtypes)] (a: Some(1), b: Pos((a: 1)), c: Some(1.0, 2.0), d: To(a: 1), e: {Id(1): 'x'})",
    ] {
        let project = game("FileName", &schema, records);
        let schema = &project.collection("mobs").unwrap().schema;
        let mut refusals = Vec::new();
        for (id, shape) in schema.all_shapes() {
            let Some(pointer) = shape
                .pointer
                .as_deref()
                .filter(|own| !own.ends_with("x-key"))
            else {
                continue;
            };
            let own = Kind::of(schema, id);
            let others = kinds.iter().cloned().chain(own.clone().map(list));
            let mut changes = Vec::from_iter(
                others
                    .filter(|kind| Some(kind) != own.as_ref())
                    .map(|kind| retype(pointer, kind)),
            );
            if schema.field_at(pointer).is_some() {
                changes.extend([rename(pointer, "z"), remove(pointer)]);
                changes.extend(
                    [Presence::Required, Presence::Optional].map(|new| presence(pointer, new)),
                );
            }
            if let Form::Struct { .. } = shape.form {
                changes.push(add(pointer, "z"));
            }
            for change in changes {
                let outcome = outcome(&project, &change);
                if outcome.starts_with("refused") {
                    refusals.push(format!("{change:?} {outcome}"));
                }
            }
        }
        assert!(refusals.is_empty(), "{records}: {refusals:#?}");
    }
}
