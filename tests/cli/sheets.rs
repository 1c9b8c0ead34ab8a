use std::io::{Cursor, Read, Write};

use rust_xlsxwriter::{ExcelDateTime, Format, Formula, Workbook};

use crate::sandbox::*;

/// A workbook with each part of its archive as `edit` leaves it.
fn with_parts(workbook: &[u8], edit: impl Fn(&str, String) -> String) -> Vec<u8> {
    let (mut old, mut new) = (
        zip::ZipArchive::new(Cursor::new(workbook)).unwrap(),
        zip::ZipWriter::new(Cursor::new(Vec::new())),
    );
    for index in 0..old.len() {
        let (mut part, mut text) = (old.by_index(index).unwrap(), String::new());
        part.read_to_string(&mut text).unwrap();
        let name = part.name().unwrap().to_string();
        new.start_file(&name, zip::write::SimpleFileOptions::default())
            .unwrap();
        new.write_all(edit(&name, text).as_bytes()).unwrap();
    }
    new.finish().unwrap().into_inner()
}

/// The sample, with its furniture exported to `shop.xlsx` and these cells changed there from one number to another.
fn with_prices(changes: &[(&str, &str, &str)]) -> Sandbox {
    let sandbox = Sandbox::sample();
    sandbox
        .run(&["export", "furniture", "shop.xlsx"])
        .succeeded();
    let edit = |_: &str, text: String| {
        changes.iter().fold(text, |text, (cell, old, new)| {
            text.replace(
                &format!("<c r=\"{cell}\"><v>{old}<"),
                &format!("<c r=\"{cell}\"><v>{new}<"),
            )
        })
    };
    sandbox.write(
        "shop.xlsx",
        with_parts(&std::fs::read(sandbox.path("shop.xlsx")).unwrap(), edit),
    );
    sandbox
}

#[test]
fn three_prices_changed_in_a_workbook_change_three_lines() {
    let sandbox = with_prices(&[
        ("E2", "20", "21"),
        ("E3", "10", "11.000000000000002"),
        ("E5", "12", "0"),
    ]);
    let before = sandbox.read(FURNITURE);
    let dry = sandbox
        .run(&["import", "furniture", "shop.xlsx", "--dry-run"])
        .succeeded()
        .output;
    assert_eq!(
        dry,
        "desk.price 20 → 21\nchair.price 10 → 11\nplant.price 12 → 0\nWould import 24 records: 0 new, 3 changed\n"
    );
    assert_eq!(sandbox.read(FURNITURE), before);
    sandbox
        .run(&["import", "furniture", "shop.xlsx"])
        .succeeded();
    let wanted = [("20", "21"), ("10", "11"), ("12", "0")]
        .iter()
        .fold(before, |text, (old, new)| {
            text.replacen(&format!("price: {old},"), &format!("price: {new},"), 1)
        });
    assert_eq!(sandbox.read(FURNITURE), wanted);
}

#[test]
fn a_bad_cell_changes_nothing_and_is_named() {
    let sandbox = with_prices(&[("E2", "20", "21"), ("E3", "10", "-1")]);
    let before = sandbox.read(FURNITURE);
    sandbox
        .run(&["import", "furniture", "shop.xlsx"])
        .failed_with(
            1,
            "shop.xlsx: cell E3 (chair.price): the value is `-1`, which is too small",
        );
    assert_eq!(sandbox.read(FURNITURE), before);
}

#[test]
fn a_workbooks_dates_errors_and_far_cells_are_named() {
    let (sandbox, mut workbook) = (Sandbox::sample(), Workbook::new());
    workbook
        .add_worksheet()
        .write(0, 0, "Read me first")
        .unwrap();
    let sheet = workbook.add_worksheet();
    sheet
        .write_row(2, 1, ["ID", "Name (en)", "Price"])
        .unwrap()
        .write_column(3, 1, ["desk", "chair", "bed"])
        .unwrap();
    sheet
        .write_datetime_with_format(
            3,
            2,
            ExcelDateTime::from_ymd(2026, 1, 2).unwrap(),
            &Format::new().set_num_format("d-mmm"),
        )
        .unwrap();
    sheet
        .write(4, 3, Formula::new("=1/0").set_result("#DIV/0!"))
        .unwrap()
        .write(5, 3, Formula::new("=2*9").set_result("18"))
        .unwrap();
    sheet.write(1_048_575, 16_383, "stray").unwrap();
    sandbox.write("shop.xlsx", workbook.save_to_buffer().unwrap());
    insta::assert_snapshot!(sandbox.run(&["import", "furniture", "shop.xlsx"]).errors, @r"
    error: shop.xlsx: cell C4 (desk.name.en): the spreadsheet has made a date or a time of it: format the column as text, and type it again
    shop.xlsx: cell D4 (desk.price): it cannot be empty
    shop.xlsx: cell D5 (chair.price): it holds the spreadsheet's error `#DIV/0!`
    shop.xlsx: cell XFD1048576: `stray` is under no header: name the column, or start its name with # to leave it out
    Nothing is imported
    ");

    sandbox.write("shop.xlsx", "id,price");
    sandbox
        .run(&["import", "furniture", "shop.xlsx"])
        .failed_with(1, "not an xlsx workbook");
}

#[test]
fn merged_cells_all_have_their_value() {
    let (sandbox, mut workbook) = (Sandbox::sample(), Workbook::new());
    let sheet = workbook.add_worksheet();
    sheet
        .write_row(0, 0, ["id", "place"])
        .unwrap()
        .write_column(1, 0, ["clock", "window", "desk"])
        .unwrap();
    sheet
        .merge_range(1, 1, 3, 1, "Wall", &Format::new())
        .unwrap();
    sandbox.write("shop.xlsx", workbook.save_to_buffer().unwrap());
    assert_eq!(
        sandbox.run(&["import", "furniture", "shop.xlsx"]).output,
        "desk.place \"Floor\" → \"Wall\"\nImported 3 records: 0 new, 1 changed\n"
    );
}

#[test]
fn every_collection_of_the_sample_comes_back_unchanged_in_every_format() {
    let sandbox = Sandbox::sample();
    let project =
        playbench_core::Project::open(&sandbox.path(""), playbench_schemas::games()).unwrap();
    for collection in project.collections() {
        for file in ["out.csv", "out.xlsx", "out.json"] {
            sandbox.run(&["export", &collection.name, file]).succeeded();
            let said = sandbox
                .run(&["import", &collection.name, file])
                .succeeded()
                .output;
            assert!(
                said.starts_with("Imported") && said.ends_with(": 0 new, 0 changed\n"),
                "{said}"
            );
        }
    }
}

#[test]
fn an_export_never_lands_on_the_projects_own_content() {
    let sandbox = Sandbox::sample();
    let before = sandbox.read("sokoban/stages/doorstep.csv");
    sandbox
        .run(&["export", "furniture", "sokoban/art/../stages/doorstep.csv"])
        .failed_with(1, "keeps its own content there");
    sandbox
        .run(&["export", "furniture", "shop.ods"])
        .failed_with(1, "must end in .csv, .tsv, .txt, .xlsx or .json");
    assert_eq!(sandbox.read("sokoban/stages/doorstep.csv"), before);
}
