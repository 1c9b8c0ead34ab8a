//! What the dialogs for importing and exporting ask.

use egui::Key;

use crate::driver::*;
use crate::tables::changed_lines;

fn export(driver: &mut Driver, file: &std::path::Path) {
    driver
        .click("furniture")
        .click("Export to a file")
        .fill("File", &file.display().to_string())
        .click("Export");
}

#[test]
fn an_import_offers_the_encodings_with_a_preview() {
    let mut driver = Driver::sample();
    let elsewhere = tempfile::tempdir().unwrap();
    let file = elsewhere.path().join("furniture.csv");
    std::fs::write(&file, b"id,name.ko\ndesk,\xc0\xc7\xc0\xda\n").unwrap();
    driver
        .click("furniture")
        .drop_file(&file)
        .wait_until(|driver| driver.shows("line 2 is not UTF-8 text"))
        .click("Encoding")
        .click("Korean (EUC-KR)")
        .wait_until(|driver| driver.shows("desk,의자") && driver.shows("→ 의자"))
        .click("Import");
    assert_eq!(
        driver.saved(FURNITURE).matches("\"ko\": \"의자\"").count(),
        2
    );
}

#[test]
fn an_import_asks_where_both_sides_have_changed_a_value() {
    let mut driver = Driver::sample();
    let elsewhere = tempfile::tempdir().unwrap();
    let before = driver.read(FURNITURE);
    let file = elsewhere.path().join("shop.csv");
    export(&mut driver, &file);
    driver.wait_until(|driver| driver.shows("Exported 24 records"));
    let sheet = std::fs::read_to_string(&file).unwrap();
    std::fs::write(
        &file,
        sheet
            .replacen(",20,", ",21,", 1)
            .replacen(",10,", ",11,", 1),
    )
    .unwrap();
    driver
        .click("desk.price: 20")
        .write("77")
        .press(&[Key::Enter])
        .write("88")
        .press(&[Key::Enter]);
    driver
        .drop_file(&file)
        .wait_until(|driver| driver.shows("2 choices left") && driver.shows("cell E2 (desk.price)"))
        .click("21")
        .wait_until(|driver| driver.shows("1 choice left"))
        .click("88")
        .wait_until(|driver| driver.shows("desk price 77 → 21"))
        .click("Import");
    assert_eq!(
        changed_lines(&before, &driver.saved(FURNITURE)),
        ["price: 21,", "price: 88,"]
    );
}

#[test]
fn an_export_asks_before_it_replaces_someones_work() {
    let mut driver = Driver::sample();
    let elsewhere = tempfile::tempdir().unwrap();
    let file = elsewhere.path().join("shop.csv");
    std::fs::write(&file, "my notes").unwrap();
    export(&mut driver, &file);
    driver
        .wait_until(|driver| driver.shows("may hold someone's work"))
        .press(&[Key::Enter]);
    assert_eq!(std::fs::read_to_string(&file).unwrap(), "my notes");
    driver
        .click("Replace it")
        .wait_until(|driver| driver.shows("Exported 24 records"));
    assert!(std::fs::read_to_string(&file).unwrap().contains("desk"));
}
