use std::path::Path;

use playbench_core::Project;
use proptest::prelude::*;
use serde_json::{Value as Json, json};

use crate::fixture::*;

const FORMATS: &[&str] = if cfg!(feature = "workbooks") {
    &["csv", "json", "xlsx"]
} else {
    &["csv", "json"]
};

fn imported(
    project: &Project,
    collection: &str,
    name: &str,
    bytes: impl AsRef<[u8]>,
) -> Result<Project, String> {
    let import = project.import(
        collection,
        Path::new(name),
        &bytes.as_ref().to_vec().into(),
        &Default::default(),
    );
    import
        .map(|import| import.transaction.project().clone())
        .map_err(|error| error.to_string())
}

fn exported(project: &Project, collection: &str, extension: &str) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("out").with_extension(extension);
    project.export(collection, &file, false).unwrap();
    std::fs::read(file).unwrap()
}

fn records(project: &Project, collection: &str) -> Vec<Json> {
    project
        .records(collection)
        .map(|record| record.json())
        .collect()
}

#[test]
fn nested_fields_are_dotted_columns_and_a_formula_stays_text() {
    let project = with_items(&ITEMS.replace(
        "price: 1)",
        r#"price: 1, weight: -0.5, name: {"en": "=1+1", "ko": "돌, 바위"})"#,
    ));
    let csv = String::from_utf8(exported(&project, "items", "csv")).unwrap();
    insta::assert_snapshot!(csv.strip_prefix('\u{feff}').unwrap().replace("\r\n", "\n"), @r#"
    id,name.en,name.ko,art,price,weight,rarity,size.width,size.height,needs,effects,draft
    sword,,,,16,1.0,Common,1,1,stone,"[Damage(amount: 3), Gold(5)]",false
    stone,'=1+1,"돌, 바위",,1,-0.5,Common,1,1,,,false
    "#);
}

#[test]
fn only_the_cells_that_changed_are_touched_and_new_ids_are_added() {
    let sheet = "id,price,size.width,needs,effects,rarity,name.en\nsword,16,1,stone,\"Damage(amount: 4), Gold(5)\",common,\naxe,3,2,\"stone, sword\",,RARE,Axe\n";
    insta::assert_snapshot!(text(&imported(&project(&[]), "items", "a.csv", sheet).unwrap(), "items/all.ron"), @r#"
    #![enable(implicit_some)]
    // The shop.
    [
        // Weapons
        (
            id: "sword", // 검
            price: 0x10, // cheap
            needs: ["stone"],
            effects: [
                Damage(amount: 4), // first
                /* second */ Gold(5),
            ],
        ),

        // Junk
        (id: "stone", price: 1),
        (id: "axe", name: {"en": "Axe"}, price: 3, rarity: Rare, size: (width: 2, height: 1), needs: ["stone", "sword"]),
    ]
    "#);
}

#[test]
fn a_sheet_reads_the_same_however_it_was_saved() {
    let wanted = ITEMS.replace(
        "price: 1)",
        r#"name: {"en": "작은 돌멩이"}, price: 900, weight: 2.5)"#,
    );
    let utf16: Vec<u8> = "\u{feff}id\tprice\tweight\tname.en\r\nstone\t900\t2.5\t작은 돌멩이\r\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    for sheet in [
        "id,price,weight,name.en\nstone,900,2.5,작은 돌멩이".as_bytes(),
        "\u{feff}Items, spring;;;\r\n;;;\r\n;Name (EN);Weight;ID;PRICE;# note\r\n;작은 돌멩이;2,50;stone;900,00;cheap\r\n;;;;;think again\r\n".as_bytes(),
        "sep=|\nid|price|weight|name_en\n\n stone | 9e2 | \"2,5\" | \"작은 돌멩이\" \nid|price|weight|name_en\nsword\n".as_bytes(),
        &encoding_rs::EUC_KR.encode("id,price,weight,name.en\rstone,900,2.5,작은 돌멩이\r").0,
        &utf16,
    ] {
        let after = imported(&project(&[]), "items", "a.CSV", sheet);
        assert_eq!(after.map(|after| text(&after, "items/all.ron")), Ok(wanted.clone()), "{}", String::from_utf8_lossy(sheet));
    }
}

#[test]
fn each_fault_names_its_cell_and_its_cause() {
    let project = project(&[(
        "items/odd.ron",
        r#"[(id: "007", price: 1, name: {"en": "책상"}), (id: "1-2", price: 1)]"#.as_bytes(),
    )]);
    let refusals = [
        "name,price\nsword,1",
        "id,pirce,price,Price\n",
        "Title\nid,price,rarity,draft,weight\nsword,cheap,Rear,maybe,\"1,234\"\nstone,1000,,,\n,5\naxe,1,Rare,no,1,5\nbow,,Rare",
        "id,price\n7,1\n2-Jan,1\nSword,1\nstone,1\nstone,2\na/b,1",
        "id,name.en,price\n007,??,1\nstone,\"a \"b\" c\",1.5",
        "id,needs,art\nsword,\"stone, ston\",\nstone,,gone.png\naxe,,",
    ]
    .map(|sheet| imported(&project, "items", "a.csv", sheet).unwrap_err());
    insta::assert_snapshot!(refusals.join("\n\n"), @r"
    it has no header: a row must name the columns, `id` among them, as in `id,name.en,art,price`

    cell B1: `items` has no column `pirce`: did you mean `price`? (to leave a column out, start its name with #)
    cell D1: the column `price` is in cell C1 too

    cell B3 (sword.price): `cheap` is not a number
    cell C3 (sword.rarity): there is no variant `Rear` (did you mean `Rare`?)
    cell D3 (sword.draft): `maybe` is neither `true` nor `false`
    cell E3 (sword.weight): `1,234` may be 1.234 or 1234: write it as one of those
    cell B4 (stone.price): the value is `1000`, which is too large (the allowed range is 0 to 999)
    cell A5: the row has no id
    cell F6: `5` is under no header: if a cell to its left has the delimiter in it, as `1,5` may, put that cell in quotes
    cell B7 (bow.price): it cannot be empty

    cell A2: a spreadsheet seems to have turned `007` into the number `7`: format the column as text, or use .xlsx
    cell A3: a spreadsheet seems to have turned `1-2` into the date `2-Jan`: format the column as text, or use .xlsx
    cell A4: `items` already has `sword`
    cell A6: the id `stone` is in cell A5 too
    cell A7: an id cannot contain `/`

    cell B2 (007.name.en): `책상` has become `??`, as the file's encoding lacks its characters: save it as CSV UTF-8, or use .xlsx
    cell B3 (stone.name.en): its quotes do not pair up: a quote inside a quoted cell is written twice
    cell C3 (stone.price): the value must be a whole number, not `1.5` (a whole number has no point and no exponent)

    cell B2 (sword.needs[1]): there is no `ston` in `items` (did you mean `stone`?)
    cell C3 (stone.art): the project has no file `gone.png` (a path starts at the folder that holds playbench.ron)
    row 4 (axe): the field `price` is missing (add `price: …`, which is a whole number)
    ");
}

#[test]
fn a_few_letters_in_an_old_encoding_are_read_rightly_however_far_down() {
    let filler = "#,#\n".replace('#', " ").repeat(20_000);
    for (encoding, words) in [
        (encoding_rs::EUC_KR, ["검", "방패", "A급 검"]),
        (
            encoding_rs::WINDOWS_1252,
            ["Costs £5", "Äpfel", "café crème"],
        ),
    ] {
        for word in words {
            let sheet = format!("id,name.en\n{filler}stone,{word}\n");
            assert_eq!(
                get(
                    &imported(&project(&[]), "items", "a.csv", encoding.encode(&sheet).0).unwrap(),
                    "items/stone.name.en"
                ),
                word
            );
        }
    }
}

#[test]
fn no_row_is_passed_over_and_none_is_taken_for_a_record_that_is_not() {
    for (sheet, fault) in [
        (
            "stone,2\nid,price\nsword,3",
            "row 1: it is above the header",
        ),
        (
            "id,price\naxe,2\n\nid,price,weight\nsword,3,1",
            "row 1: it is above the header",
        ),
        (
            "id,price,weight\nsword,3,1\nid,price\n",
            "row 3: it is another header",
        ),
        ("id,price\nsword,3\nTotal,3", "row 3: it looks like a total"),
        (
            "id,name.fr\nsword,Épée",
            "cell B1: `fr` is not one of the project's languages",
        ),
    ] {
        let refusal = imported(&project(&[]), "items", "a.csv", sheet).unwrap_err();
        assert!(refusal.starts_with(fault), "{refusal}");
    }
}

#[test]
fn the_comment_of_a_list_item_stays_with_it() {
    let with_effects = |effects: &str| {
        text(
            &imported(
                &project(&[]),
                "items",
                "a.csv",
                format!("id,effects\nsword,\"{effects}\""),
            )
            .unwrap(),
            "items/all.ron",
        )
    };
    let (first, second) = ("Damage(amount: 3), // first", "/* second */ Gold(5),");
    let lines = |items: &[&str]| {
        ITEMS.replace(
            &[first, second].join("\n            "),
            &items.join("\n            "),
        )
    };
    assert_eq!(
        with_effects("Gold(5), Damage(amount: 3)"),
        lines(&[second, first])
    );
    assert_eq!(
        with_effects("Glow, Gold(5), Glow"),
        lines(&["Glow, // first", second, "Glow,"])
    );
}

#[test]
fn json_sets_the_fields_that_it_has_and_names_the_record_at_fault() {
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

#[test]
fn an_optional_group_is_none_when_all_of_its_cells_are_empty() {
    let schema = br#"{"properties": {"lock": {"type": ["object", "null"], "required": ["pins"], "properties": {"pins": {"type": "integer"}, "key": {"type": "string", "default": "iron"}}}}}"#;
    let before = project(&[
        ("item.schema.json", schema),
        (
            "items/all.ron",
            br#"[(id: "a", lock: Some((pins: 3))), (id: "b"), (id: "c")]"#,
        ),
    ]);
    let after = imported(
        &before,
        "items",
        "a.csv",
        "id,lock.pins,lock.key\na,,\nb,4,\nc,,",
    )
    .unwrap();
    assert_eq!(
        text(&after, "items/all.ron"),
        r#"[(id: "a", lock: None), (id: "b", lock: Some((pins: 4))), (id: "c")]"#
    );
    // One that is there, but whose cells are empty anyway, stays.
    let schema = br#"{"properties": {"note": {"type": ["object", "null"], "x-kind": "text"}}}"#;
    let blank = project(&[
        ("item.schema.json", schema),
        ("items/all.ron", br#"[(id: "a", note: Some({"en": ""}))]"#),
    ]);
    assert_eq!(
        imported(&blank, "items", "a.csv", exported(&blank, "items", "csv"))
            .unwrap()
            .files(),
        blank.files()
    );
    assert_eq!(
        imported(&before, "items", "a.csv", "id,lock.pins,lock.key\nb,,gold").unwrap_err(),
        "cell B2 (b.lock.pins): it cannot be empty"
    );
}

#[test]
fn a_collection_with_a_grid_takes_tables_and_lone_grids() {
    let before = project(&[("rooms/hall.ron", b"(mood: \"dark\")")]);
    let renamed = String::from_utf8(exported(&before, "rooms", "csv"))
        .unwrap()
        .replace("hall", "attic");
    let after = imported(
        &imported(&before, "rooms", "a.csv", renamed).unwrap(),
        "rooms",
        "hall.csv",
        "5;1",
    )
    .unwrap();
    assert_eq!(
        records(&after, "rooms"),
        [
            json!({"id": "attic", "mood": "dark", "tiles": [[0, 0, 0], [0, 5, 1], [0, 0, 0]]}),
            json!({"id": "hall", "mood": "dark", "tiles": [[5, 1]]}),
        ]
    );
    assert!(
        imported(&before, "rooms", "a.csv", "id,tiles\nhall,[[9]]")
            .unwrap_err()
            .starts_with("cell B2 (hall.tiles[0][0])")
    );
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn what_goes_out_comes_back_as_it_was(
        name in r#"[=+@' ;,"\n\t.0-9a가?#-]{0,5}[a가🪑]"#, id in "[-+=@'0-9a-z,; ]{0,3}[0-9a-z]", weight in any::<f32>(), width in any::<i64>(),
    ) {
        prop_assume!(id.trim() == id && weight.is_finite());
        let record = json!({"id": id, "price": 1, "name": {"en": name}, "weight": (f64::from(weight) * 1e3).round() % 1e12 / 1e3, "needs": [id], "size": {"width": width, "height": -1}});
        let original = edited(&project(&[]), |edit| edit.create_all("items", vec![record.as_object().unwrap().clone()])).unwrap();
        for format in FORMATS {
            let (name, bytes) = (format!("a.{format}"), exported(&original, "items", format));
            prop_assert_eq!(imported(&original, "items", &name, &bytes).unwrap().files().clone(), original.files().clone());
            prop_assert_eq!(records(&imported(&with_items("[]"), "items", &name, &bytes).unwrap(), "items"), records(&original, "items"));
        }
    }
}
