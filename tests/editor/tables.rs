use egui::{Event, Key, Modifiers};

use crate::driver::*;

/// The lines that differ, as they are in `after`.
pub(crate) fn changed_lines<'a>(before: &str, after: &'a str) -> Vec<&'a str> {
    assert_eq!(before.lines().count(), after.lines().count());
    before
        .lines()
        .zip(after.lines())
        .filter(|(old, new)| old != new)
        .map(|(_, new)| new.trim())
        .collect()
}

#[test]
fn the_prices_of_wall_items_are_multiplied_undone_redone_and_saved() {
    let mut driver = Driver::sample();
    let before = driver.read(FURNITURE);
    driver
        .click("furniture")
        .fill("Filter the table", "place=wall");
    assert!(driver.shows("6 of 24 records") && !driver.shows("blossom_wallpaper.price"));
    driver.click("Column price").click("Multiply").write("0.9");
    assert!(driver.shows("clock.price: 13") && driver.shows("All saved"));
    driver.press(&[Key::Enter]).control(Key::Z);
    assert!(
        driver.shows("clock.price: 14")
            && driver.shows("Undo: Multiply 6 cells")
            && driver.shows("All saved")
    );
    let after = driver.control(Key::Y).saved(FURNITURE);
    assert_eq!(
        changed_lines(&before, &after),
        [
            "price: 13,",
            "price: 16,",
            "price: 18,",
            "price: 14,",
            "price: 9,",
            "price: 14,"
        ]
    );
}

#[test]
fn cells_are_typed_into_by_keyboard_and_a_bad_value_is_never_written() {
    let mut driver = Driver::sample();
    let before = driver.read(FURNITURE);
    driver
        .click("furniture")
        .click("desk.price: 20")
        .write("21")
        .press(&[Key::Enter])
        .write("5x")
        .press(&[Key::Enter]);
    assert!(driver.shows("chair.price: `5x` is not a number"));
    driver
        .press(&[
            Key::Escape,
            Key::ArrowDown,
            Key::ArrowLeft,
            Key::ArrowLeft,
            Key::ArrowLeft,
        ])
        .write("Hamper")
        .press(&[Key::Tab]);
    // What is still being typed is saved too.
    let after = driver.write("광주리").saved(FURNITURE);
    assert_eq!(
        changed_lines(&before, &after),
        ["price: 21,", r#"name: {"en": "Hamper", "ko": "광주리"},"#]
    );
}

#[test]
fn the_start_of_a_variant_is_completed_and_an_edited_row_stays_where_it_is() {
    let mut driver = Driver::sample();
    driver
        .click("furniture")
        .fill("Filter the table", "place=wall price>15");
    driver
        .press(&[Key::Tab])
        .click("painting.price: 18")
        .press(&[Key::ArrowRight; 3])
        .write("ont")
        .press(&[Key::Enter]);
    assert!(driver.shows("painting.place: OnTop") && driver.shows("window.place: Wall"));
    assert_eq!(driver.saved(FURNITURE).matches("place: OnTop").count(), 5);
}

#[test]
fn a_block_goes_to_and_from_a_spreadsheet_whole_or_not_at_all() {
    let mut driver = Driver::sample();
    let before = driver.read(FURNITURE);
    driver.click("furniture").click("desk.price: 20");
    for key in [Key::ArrowDown, Key::ArrowRight] {
        driver.harness.key_press_modifiers(Modifiers::SHIFT, key);
    }
    assert_eq!(driver.settle().copied(), "20\t2\n10\t1");

    driver.send(Event::Paste("30\t3\r\n40\t99\r\n".into()));
    assert!(driver.shows("Nothing is changed: chair.footprint.width") && driver.shows("All saved"));
    let after = driver
        .send(Event::Paste("1.000,00\t3\r\n40\t1\r\n".into()))
        .saved(FURNITURE);
    assert_eq!(
        changed_lines(&before, &after),
        [
            "price: 1000,",
            "footprint: (width: 3, height: 1),",
            "price: 40,"
        ]
    );
    assert_eq!(driver.control(Key::Z).saved(FURNITURE), before);

    driver
        .click("desk: desk")
        .send(Event::Paste("chair\tStool".into()));
    assert!(driver.shows("the rows do not match"));
}

#[test]
fn rows_are_sorted_columns_chosen_and_a_column_plotted() {
    let mut driver = Driver::sample();
    driver
        .click("furniture")
        .click("Sort or filter by price")
        .click("Sort falling")
        .click("Choose columns")
        .click("Show art")
        .press(&[Key::Escape]);
    assert!(!driver.shows("Column art"));
    driver.click("Column id");
    assert!(
        driver
            .copied()
            .starts_with("piano\nstarry_wallpaper\nbed\n")
    );
    driver.click("Plot price");
    assert!(driver.shows("price: 24 values from 10 to 30, median 18"));
    driver.fill("Filter the table", "prize>3");
    assert!(driver.shows("did you mean `price`?"));
}

#[test]
fn a_sheet_is_exported_changed_and_imported_as_one_step() {
    let mut driver = Driver::sample();
    let elsewhere = tempfile::tempdir().unwrap();
    let before = driver.read(FURNITURE);
    let file = elsewhere.path().join("shop.csv");
    driver
        .click("furniture")
        .click("Export to a file")
        .fill("File", &file.display().to_string())
        .click("Export");
    driver.wait_until(|driver| driver.shows("Exported 24 records"));
    let sheet = std::fs::read_to_string(&file).unwrap();

    std::fs::write(&file, sheet.replacen(",20,", ",lots,", 1)).unwrap();
    driver
        .drop_file(&file)
        .wait_until(|driver| driver.shows("cell E2 (desk.price): `lots` is not a number"))
        .click("Cancel");
    std::fs::write(&file, sheet.replacen(",20,", ",21,", 2)).unwrap();
    driver
        .drop_file(&file)
        .wait_until(|driver| driver.shows("desk price 20 → 21"))
        .click("Import");
    assert_eq!(
        changed_lines(&before, &driver.saved(FURNITURE)),
        ["price: 21,"; 2]
    );
    assert_eq!(driver.control(Key::Z).saved(FURNITURE), before);
}

#[test]
fn a_new_language_is_filled_in_from_the_list_of_what_it_lacks() {
    let mut driver = Driver::on(GARDEN, |_| ());
    driver
        .click("Translations")
        .fill("New language", "fr")
        .press(&[Key::Enter])
        .click("Only problems");
    assert!(driver.shows("0/2") && driver.shows("`name` has no text in `fr`"));
    driver
        .click("bean.name.fr: ")
        .write("Haricot {n}")
        .press(&[Key::Enter]);
    assert!(driver.shows("1/2") && driver.shows("the text in `fr` has `{n}`, unlike that in `en`"));
    assert!(
        driver
            .saved("plants/vegetables.ron")
            .contains(r#""fr": "Haricot {n}"}"#)
    );
    assert!(
        driver
            .read("playbench.ron")
            .contains(r#"languages: ["en", "ko", "fr"],"#)
    );
}

#[test]
fn escape_takes_back_only_its_own_cell_also_after_a_save() {
    let mut driver = Driver::sample();
    let before = driver.read(FURNITURE);
    driver
        .click("furniture")
        .click("chair.price: 10")
        .write("77")
        .go_to("desk");
    driver
        .click("furniture")
        .click("basket.price: 10")
        .write("55")
        .control(Key::S)
        .press(&[Key::Escape]);
    assert_eq!(
        changed_lines(&before, &driver.saved(FURNITURE)),
        ["price: 77,"]
    );
}

#[test]
fn keys_that_come_in_one_frame_go_to_their_own_cells() {
    let mut driver = Driver::sample();
    let before = driver.read(FURNITURE);
    driver.click("furniture").click("desk.price: 20");
    let enter = Event::Key {
        key: Key::Enter,
        physical_key: None,
        pressed: true,
        repeat: false,
        modifiers: Modifiers::NONE,
    };
    driver
        .harness
        .input_mut()
        .events
        .extend(["1", "2", "3"].into_iter().flat_map(|digit| {
            [
                Event::Text(digit.into()),
                Event::Text("1".into()),
                enter.clone(),
            ]
        }));
    assert_eq!(
        changed_lines(&before, &driver.settle().saved(FURNITURE)),
        ["price: 11,", "price: 21,", "price: 31,"]
    );
}

#[test]
fn typing_goes_on_in_its_cell_while_a_record_arrives_and_the_cells_get_the_keyboard_back() {
    let mut driver = Driver::sample();
    driver
        .click("furniture")
        .click("chair.name.en: Chair")
        .write("Hello wor");
    let stool = "[\n    (id: \"stool\", name: {\"en\": \"Stool\", \"ko\": \"걸상\"}, art: \"🪑\", price: 1),\n";
    std::fs::write(
        driver.path(FURNITURE),
        driver.read(FURNITURE).replacen("[\n", stool, 1),
    )
    .unwrap();
    driver
        .wait_until(|driver| driver.shows("stool: stool"))
        .write("ld")
        .press(&[Key::Enter]);
    assert!(driver.shows("chair.name.en: Hello world") && driver.shows("desk.name.en: Desk"));
    driver
        .click("desk.price: 20")
        .click("Add")
        .write("1")
        .press(&[Key::Enter, Key::ArrowDown])
        .write("5")
        .press(&[Key::Enter]);
    assert!(driver.shows("desk.price: 21") && driver.shows("chair.price: 5"));
}

#[test]
fn typing_in_a_large_file_shows_at_once_and_arrives_in_order() {
    let padding = format!("// {}\n", "-".repeat(300_000));
    let mut driver = Driver::on_game("sokoban", |root| {
        let file = root.join(FURNITURE);
        std::fs::write(&file, std::fs::read_to_string(&file).unwrap() + &padding).unwrap();
    });
    let before = driver.read(FURNITURE);
    driver.click("furniture").click("desk.price: 20").is_live = true;
    driver.write("21").press(&[Key::Enter]);
    assert!(driver.shows("desk.price: 21"));
    // The old value is typed again while the new one may still be on its way.
    driver
        .press(&[Key::ArrowUp])
        .write("20")
        .press(&[Key::Enter])
        .write("77")
        .press(&[Key::Enter]);
    driver.write("5").press(&[Key::Escape]);
    assert_eq!(
        changed_lines(&before, &driver.saved(FURNITURE)),
        ["price: 77,"]
    );
    driver.control(Key::Z).control(Key::Z);
    assert_eq!(
        changed_lines(&before, &driver.saved(FURNITURE)),
        ["price: 21,"]
    );
    assert_eq!(driver.control(Key::Z).saved(FURNITURE), before);
}
