use serde_json::json;

use crate::sandbox::*;

#[test]
fn set_changes_exactly_one_line_of_a_file_from_windows() {
    let sandbox = Sandbox::sample();
    let before = format!(
        "\u{feff}{}",
        sandbox
            .read(FURNITURE)
            .replacen("price: 20,", "price: 20, // 할인 전", 1)
            .replace('\n', "\r\n")
    );
    sandbox.write(FURNITURE, &before);
    assert_eq!(
        sandbox
            .run(&["set", "furniture/desk.price", "30"])
            .succeeded()
            .output,
        ""
    );
    assert_eq!(
        sandbox.read(FURNITURE),
        before.replacen("price: 20,", "price: 30,", 1)
    );
    assert_eq!(sandbox.get("furniture/desk.price"), 30);
}

#[test]
fn get_fills_in_defaults() {
    let sandbox = Sandbox::of("tests/fixtures/garden");
    let corn = json!({"id": "corn", "name": {"en": "Corn", "ko": "옥수수"}, "art": "🌽", "days": 90, "frost": 4.0, "tint": null, "season": "Summer",
        "spacing": [1, 1], "companions": {}, "harvest": []});
    assert_eq!(sandbox.get("plants/corn"), corn);
    assert_eq!(
        sandbox.get("plants/bean.harvest[1]"),
        json!({"Maybe": {"Seeds": {"plant": "bean", "count": 2}}})
    );
    assert_eq!(sandbox.get("plants/bean.harvest[1].count"), 2);
    assert_eq!(
        sandbox.get("beds/north"),
        json!({"id": "north", "grows": "bean", "soil": [[3, 0, 0, 0], [0, 1, 1, 2], [0, 1, 1, 0]]})
    );
}

#[test]
fn set_takes_negative_numbers_omitted_fields_and_cells() {
    let sandbox = Sandbox::of("tests/fixtures/garden");
    for (address, value, read) in [
        ("plants/bean.frost", "-1", json!(-1.0)),
        ("plants/corn.companions.bean", "2", json!(2.0)),
        ("beds/north.soil[2][3]", "2", json!(2)),
    ] {
        sandbox.run(&["set", address, value]).succeeded();
        assert_eq!(sandbox.get(address), read);
    }
    assert_eq!(
        sandbox.read("beds/north.csv"),
        "North bed;;;\n3;0;0;0\n0;1;1;2\n0;1;1;2\n"
    );
}

#[test]
fn set_refuses_a_new_load_error_and_writes_nothing() {
    let sandbox = Sandbox::sample();
    let before = sandbox.read(FURNITURE);
    let refusals = [
        (
            "furniture/desk.price",
            "-1",
            "the allowed range is 0 to 1000000",
        ),
        ("furniture/desk.price", "\"30\"", "take away the quotes"),
        ("furniture/desk.price", "(", "never closed"),
        ("furniture/desk.place", "Wal", "did you mean `Wall`?"),
        (
            "furniture/desk.requires",
            "[\"chiar\"]",
            "did you mean `chair`?",
        ),
        (
            "furniture/desk.art",
            "\"missing.png\"",
            "no file `missing.png`",
        ),
        ("furniture/desk.id", "\"table\"", "there is no `desk`"),
        ("furniture/yarn.id", "\"chair\"", "already taken"),
        (
            "furniture/desk.id",
            "\"table\"",
            "playbench rename furniture/desk",
        ),
        ("furniture/desk.price", "", "there is no value in it"),
        ("furniture/desk.draft", "true", "is a draft"),
        ("furniture/dsk.price", "1", "did you mean `desk`?"),
        ("stages/doorstep.grid[1][1]", "5", "a second player"),
    ];
    for (address, value, reason) in refusals {
        sandbox.run(&["set", address, value]).failed_with(1, reason);
    }
    assert_eq!(sandbox.read(FURNITURE), before);
}

#[test]
fn an_old_error_blocks_neither_its_neighbours_nor_its_mending() {
    let sandbox = Sandbox::sample();
    sandbox.write(
        FURNITURE,
        sandbox
            .read(FURNITURE)
            .replacen("price: 20,", "price: \"x\",", 1),
    );
    sandbox
        .run(&["get", "furniture/desk"])
        .failed_with(1, "sokoban/furniture.ron:");
    sandbox
        .run(&["set", "furniture/chair.price", "11"])
        .succeeded();
    sandbox
        .run(&["set", "furniture/desk.price", "21"])
        .succeeded();
    sandbox.run(&["check"]).succeeded();
}

#[test]
fn a_read_only_file_is_refused() {
    let sandbox = Sandbox::sample();
    let mut permissions = sandbox.path(FURNITURE).metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(sandbox.path(FURNITURE), permissions).unwrap();
    sandbox
        .run(&["set", "furniture/desk.price", "30"])
        .failed_with(1, "is read-only");
    assert_eq!(sandbox.get("furniture/desk.price"), 20);
}

#[test]
fn writers_at_the_same_time_lose_no_edit() {
    let sandbox = Sandbox::sample();
    let addresses = [
        "desk", "chair", "basket", "plant", "yarn", "sofa", "bed", "piano",
    ]
    .map(|id| format!("furniture/{id}.price"));
    let writers = addresses
        .each_ref()
        .map(|address| sandbox.command(&["set", address, "777"]).spawn().unwrap());
    assert!(
        writers
            .into_iter()
            .all(|mut writer| writer.wait().unwrap().success())
    );
    assert_eq!(
        sandbox.read(FURNITURE).matches("price: 777").count(),
        addresses.len()
    );
}

#[test]
fn a_newer_format_is_refused_by_every_command() {
    let sandbox = Sandbox::sample();
    sandbox.write("playbench.ron", "(format: 99, games: [\"sokoban\"])");
    for arguments in [
        &["set", "furniture/desk.price", "1"][..],
        &["get", "furniture/desk"],
        &["play", "sokoban", "--headless"],
    ] {
        sandbox
            .run(arguments)
            .failed_with(1, "format 99, which is newer");
    }
    assert_eq!(sandbox.run(&["check"]).status, Some(1));
}
