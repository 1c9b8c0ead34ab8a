use std::path::Path;

use playbench_authoring::sheets::{ImportOptions, export_collection, plan_import};
use playbench_core::Project;
use proptest::prelude::*;
use serde_json::{Value as Json, json};

use crate::fixture::*;

const FORMATS: &[&str] = &["csv", "json", "xlsx"];

pub(crate) fn imported(
    project: &Project,
    collection: &str,
    name: &str,
    bytes: impl AsRef<[u8]>,
) -> Result<Project, String> {
    imported_with(project, collection, name, bytes, &ImportOptions::default())
}

pub(crate) fn imported_with(
    project: &Project,
    collection: &str,
    name: &str,
    bytes: impl AsRef<[u8]>,
    options: &ImportOptions,
) -> Result<Project, String> {
    let import = plan_import(
        project,
        collection,
        Path::new(name),
        &bytes.as_ref().to_vec().into(),
        options,
    );
    import
        .map(|import| import.transaction.project().clone())
        .map_err(|error| error.to_string())
}

pub(crate) fn exported(project: &Project, collection: &str, extension: &str) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("out").with_extension(extension);
    export_collection(project, collection, &file, false).unwrap();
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
    let lines = csv.strip_prefix('\u{feff}').unwrap().lines();
    let without_base: Vec<&str> = lines.map(|line| line.rsplit_once(',').unwrap().0).collect();
    insta::assert_snapshot!(without_base.join("\n"), @r#"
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
        "sep=|\nid | price | weight | name_en\n\n stone | 9e2 | \"2,5\" | \"작은 돌멩이\" \nid|price|weight|name_en\nsword\n".as_bytes(),
        "id, price, weight, name.en\rstone, 900, 2.5, 작은 돌멩이\r".as_bytes(),
        &utf16,
    ] {
        let after = imported(&project(&[]), "items", "a.CSV", sheet);
        assert_eq!(after.map(|after| text(&after, "items/all.ron")), Ok(wanted.clone()), "{}", String::from_utf8_lossy(sheet));
    }
}

#[test]
fn each_error_names_its_cell_and_its_cause() {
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
    its header, row 1, lacks the id: it must name the columns, `id` among them, as in `id,name.en,art,price`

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

    cell B2 (007.name.en): `책상` has become `??`, as the file's encoding lacks its characters: save it as CSV UTF-8, or use .xlsx. If it is meant, type it in the editor
    cell B3 (stone.name.en): its quotes do not pair up: a quote inside a quoted cell is written twice
    cell C3 (stone.price): the value must be a whole number, not `1.5` (a whole number has no point and no exponent)

    cell B2 (sword.needs[1]): there is no `ston` in `items` (did you mean `stone`?)
    cell C3 (stone.art): the project has no file `gone.png` (a path starts at the folder that holds playbench.ron)
    row 4 (axe): the field `price` is missing (add `price: …`, which is a whole number)
    ");
}

#[test]
fn a_sheet_is_read_in_the_declared_encoding_and_in_no_other() {
    for (label, word) in [
        ("euc-kr", "방패"),
        ("shift_jis", "勇者の剣"),
        ("gbk", "盾牌"),
        ("windows-1251", "Лук"),
        ("latin1", "café crème"),
    ] {
        let sheet = format!("id,name.en\nsword,Sword\nstone,{word}\n");
        let bytes = encoding_rs::Encoding::for_label(label.as_bytes())
            .unwrap()
            .encode(&sheet)
            .0;
        let refusal = imported(&project(&[]), "items", "a.csv", &bytes).unwrap_err();
        assert!(
            refusal.starts_with("line 3 is not UTF-8 text") && refusal.contains("--encoding"),
            "{refusal}"
        );

        let options = ImportOptions {
            encoding: label.parse().ok(),
            ..ImportOptions::default()
        };
        let manifest =
            MANIFEST.replace("format: 1,", &format!("format: 1, encoding: \"{label}\","));
        let declaring = project(&[("playbench.ron", manifest.as_bytes())]);
        assert!(
            imported(&declaring, "items", "a.csv", &sheet)
                .unwrap_err()
                .contains("`--encoding utf-8`")
        );
        for after in [
            imported_with(&project(&[]), "items", "a.csv", &bytes, &options),
            imported(&declaring, "items", "a.csv", &bytes),
            imported(&declaring, "items", "a.csv", format!("\u{feff}{sheet}")),
        ] {
            assert_eq!(get(&after.unwrap(), "items/stone.name.en"), word);
        }
    }
    let unmarked: Vec<u8> = "id,price\nstone,2\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    assert!(
        imported(&project(&[]), "items", "a.csv", unmarked)
            .unwrap_err()
            .contains("`utf-16le`")
    );
}

#[test]
fn text_that_an_encoding_has_garbled_is_refused() {
    let items =
        r#"[(id: "의자", price: 1, name: {"en": "Chair", "ko": "의자"}), (id: "desk", price: 1)]"#;
    for (sheet, error) in [
        (
            "id,name.ko\n의자,? ??",
            "cell B2 (의자.name.ko): `의자` has become `? ??`",
        ),
        (
            "id,name.ko\ndesk,??",
            "cell B2 (desk.name.ko): it holds `??`",
        ),
        (
            "id,name.ko\n의자,ÀÇÀÚ",
            "cell B2 (의자.name.ko): `의자` has become `ÀÇÀÚ`, which is text that was read in a wrong encoding",
        ),
        ("id,price\nÀÇÀÚ,1", "cell A2: `의자` has become `ÀÇÀÚ`"),
    ] {
        let refusal = imported(&with_items(items), "items", "a.csv", sheet).unwrap_err();
        assert!(refusal.starts_with(error), "{refusal}");
    }
}

#[test]
fn spaces_around_text_are_kept() {
    let mut after = project(&[]);
    for text in [
        "Coins: ",
        "Coins:",
        " and %s more",
        "\u{3000}朝が来た。",
        " ",
    ] {
        after = imported(
            &after,
            "items",
            "a.csv",
            format!("id,name.en,price\n stone ,{text}, 2 "),
        )
        .unwrap();
        assert_eq!(get(&after, "items/stone.name.en"), text);
    }
}

#[test]
fn what_a_spreadsheet_has_made_a_number_is_refused() {
    for (text, returned) in [("50%", "0.5"), ("$5", "5"), ("(5)", "-5")] {
        let before = imported(
            &project(&[]),
            "items",
            "a.csv",
            format!("id,name.en\nstone,{text}"),
        )
        .unwrap();
        let sheet = String::from_utf8(exported(&before, "items", "csv")).unwrap();
        let refusal =
            imported(&before, "items", "a.csv", sheet.replace(text, returned)).unwrap_err();
        assert!(
            refusal.contains(&format!("turned `{text}` into the number `{returned}`")),
            "{refusal}"
        );
    }
    let before = with_items(
        r#"[(id: "a", price: 1, weight: 0.3333333333333333, size: (width: 1234567890123456, height: 1))]"#,
    );
    let refusal = imported(
        &before,
        "items",
        "a.csv",
        "id,size.width\na,1234567890123450",
    )
    .unwrap_err();
    assert!(
        refusal.contains("turned `1234567890123456` into the number"),
        "{refusal}"
    );
    assert_eq!(
        imported(&before, "items", "a.csv", "id,weight\na,0.333333333")
            .unwrap()
            .files(),
        before.files()
    );
}

#[test]
fn a_row_that_starts_with_a_number_sign_is_a_note() {
    let before = with_items(r##"[(id: "#1", price: 1)]"##);
    for (sheet, ids) in [
        (
            "id,price\n# Bosses,\nwyrm,2\n#imp,3\n#1,4\n# a, b, c",
            json!([["#1", 4], ["wyrm", 2]]),
        ),
        (
            "##var,id,price\n##type,string,int\n,ogre,2\n##,troll,3\n#,#1,4",
            json!([["#1", 1], ["ogre", 2]]),
        ),
        (
            "price,id\n# Bosses\n2,wyrm",
            json!([["#1", 1], ["wyrm", 2]]),
        ),
    ] {
        let after = records(
            &imported(&before, "items", "a.csv", sheet).unwrap(),
            "items",
        );
        assert_eq!(
            Json::from_iter(after.iter().map(|item| json!([item["id"], item["price"]]))),
            ids
        );
    }
    for (sheet, error) in [
        (
            "name.en,id,price\n#1 sword,axe,2",
            "cell A2: `#1 sword` may make the row a note",
        ),
        (
            "id,price\n#REF!,2",
            "cell A2: it holds the spreadsheet's error",
        ),
    ] {
        assert!(
            imported(&before, "items", "a.csv", sheet)
                .unwrap_err()
                .starts_with(error),
            "{sheet}"
        );
    }
}

#[test]
fn a_quote_after_a_backslash_is_named_as_the_cause() {
    assert_eq!(
        imported(
            &project(&[]),
            "items",
            "a.csv",
            "id,name.en\nstone,\"Delete \\\"%s\\\", really?\""
        )
        .unwrap_err(),
        "cell B2: its quotes do not pair up: a quote inside a quoted cell is written twice"
    );
}

#[test]
fn no_row_is_passed_over_and_none_is_taken_for_a_record_that_is_not() {
    for (sheet, error) in [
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
        assert!(refusal.starts_with(error), "{refusal}");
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
