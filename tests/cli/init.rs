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
