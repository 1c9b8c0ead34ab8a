use crate::sandbox::*;

#[test]
fn a_folder_is_made_a_project_once() {
    let sandbox = Sandbox::empty();
    sandbox.write(
        "mobs.ron",
        r#"{"rat": (hp: 5), "a.b": (hp: 7, size: (1, 2))}"#,
    );
    sandbox.run(&["init"]).succeeded();
    assert_eq!(sandbox.run(&["list"]).succeeded().output, "mobs\n");
    assert_eq!(
        sandbox.run(&["list", "mobs"]).succeeded().output,
        "mobs/rat\nmobs/[\"a.b\"]\n"
    );
    sandbox
        .run(&["list", "mob"])
        .failed_with(1, "did you mean `mobs`?");
    sandbox
        .run(&["get", "mobs/rat.size"])
        .failed_with(1, "default");
    sandbox
        .run(&["init"])
        .failed_with(1, "is a project already");
    sandbox
        .run(&["init", "nowhere"])
        .failed_with(1, "cannot be read");
    sandbox.write("mobs.ron", r#"{"rat": (hp: 5"#);
    let partial = sandbox.run(&["list", "mobs"]);
    assert_eq!((partial.status, &*partial.output), (Some(1), "mobs/rat\n"));
    assert!(partial.errors.contains("there may be more"), "{partial:?}");
}

#[test]
fn what_is_left_unchecked_is_named_by_init_and_by_a_rename() {
    let sandbox = Sandbox::empty();
    sandbox.write("silk.png", "");
    for (file, text) in [
        (
            "items.ron",
            r#"{"silk": (name: "silk", icon: "silk.png"), "net": (name: "net", icon: "silk.png")}"#,
        ),
        ("cloths.ron", r#"{"silk": 1, "wool": 2, "felt": 3}"#),
        (
            "start.ron",
            r#"(item: "silk", cloth: "silk", gift: "net", drops: [("silk", 1)])"#,
        ),
    ] {
        sandbox.write(file, text);
    }
    let report = sandbox.run(&["init"]).succeeded().output;
    for note in [
        "files of which one cannot be used, left unchecked: `icon`",
        "perhaps ids of items, left unchecked: `gift`",
        "perhaps ids of cloths or items, left unchecked: `drops`",
    ] {
        assert!(report.contains(note), "{report}");
    }
    let renamed = sandbox.run(&["rename", "items/silk", "thread"]).succeeded();
    assert!(renamed.output.ends_with("and 2 uses\n"), "{renamed:?}");
    let warning = "stays in `start/start.drops[0][0]`, which";
    assert!(renamed.errors.contains(warning), "{renamed:?}");
    assert_eq!(
        sandbox
            .run(&["rename", "cloths/wool", "yarn"])
            .succeeded()
            .errors,
        ""
    );
}
