use std::fs;
use std::path::Path;
use std::process::Command;

use egui::Key;

use crate::driver::*;

#[test]
fn a_file_with_markers_opens_as_a_choice_between_its_sides() {
    let mut driver = Driver::sample();
    let before = driver
        .read(FURNITURE)
        .replacen("\n        price: 20,\n       ", " price: 20,", 1);
    let conflict = |place: &str, field: &str| {
        format!(
            "\n<<<<<<< ours: {place} (continues the line above)\n{field}: 31,\n=======\n{field}: 32,\n>>>>>>> theirs (the line continues below)\n"
        )
    };
    let marked = before
        .replacen(" price: 20,", &conflict("desk.price", "price"), 1)
        .replacen(
            "\n]",
            "\n<<<<<<< HEAD\n// a\n=======\n// b\n>>>>>>> topic\n]",
            1,
        );
    fs::write(driver.path(FURNITURE), &marked).unwrap();
    driver.wait_until(|driver| driver.shows("A merge left 2 conflicts in furniture.ron"));
    driver
        .click("Keep theirs at desk.price")
        .click_containing("Keep both at line");
    assert_eq!(
        driver.saved(FURNITURE),
        before
            .replacen("price: 20", "price: 32", 1)
            .replacen("\n]", "\n// a\n// b\n]", 1)
    );
    assert_eq!(
        driver.control(Key::Z).control(Key::Z).saved(FURNITURE),
        marked
    );
    assert!(
        driver
            .click("Keep all of ours")
            .saved(FURNITURE)
            .contains("price: 31")
    );
}

#[test]
fn the_uses_of_an_id_that_was_renamed_are_mended_by_its_was_or_by_the_last_commit() {
    let git = |folder: &Path, arguments: &str| {
        let identity = [
            "-c",
            "user.name=Test",
            "-c",
            "user.email=test@example.com",
            "-c",
            "commit.gpgsign=false",
        ];
        assert!(
            Command::new("git")
                .current_dir(folder)
                .args(identity)
                .args(arguments.split(' '))
                .output()
                .unwrap()
                .status
                .success()
        );
    };
    for (renamed, is_in_git) in [
        ("id: \"bureau\", was: [\"desk\"]", false),
        ("id: \"bureau\"", true),
    ] {
        let mut driver = Driver::on("content", |folder| {
            for arguments in ["init", "add .", "commit -m Sample"]
                .into_iter()
                .filter(|_| is_in_git)
            {
                git(folder, arguments);
            }
            let text = fs::read_to_string(folder.join(FURNITURE)).unwrap();
            fs::write(
                folder.join(FURNITURE),
                text.replacen("id: \"desk\"", renamed, 1),
            )
            .unwrap();
        });
        driver
            .click("Mend renamed ids…")
            .wait_until(|driver| driver.shows("desk → bureau"));
        driver
            .click("Mend")
            .wait_until(|driver| driver.shows("No problems"));
    }
}
