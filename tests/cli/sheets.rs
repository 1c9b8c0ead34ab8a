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
        playbench_core::Project::open(&sandbox.path(""), crate::games().definitions()).unwrap();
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
    std::fs::create_dir_all(sandbox.path("sokoban/furniture")).unwrap();
    sandbox
        .run(&["export", "furniture", "sokoban/furniture/shop.csv"])
        .failed_with(1, "would stop every later export");
    sandbox
        .run(&["export", "furniture", "shop.ods"])
        .failed_with(1, "must end in .csv, .tsv, .txt, .xlsx or .json");
    assert_eq!(sandbox.read("sokoban/stages/doorstep.csv"), before);
}

#[test]
fn a_workbook_does_not_revert_what_was_done_since_its_export() {
    let sandbox = with_prices(&[("E2", "20", "21")]);
    sandbox
        .run(&["set", "furniture/chair.price", "99"])
        .succeeded();
    let said = sandbox
        .run(&["import", "furniture", "shop.xlsx"])
        .succeeded()
        .output;
    assert_eq!(
        said,
        "desk.price 20 → 21\nImported 24 records: 0 new, 1 changed\n"
    );
    assert_eq!(sandbox.get("furniture/chair.price"), 99);

    sandbox
        .run(&["set", "furniture/desk.price", "30"])
        .succeeded();
    let import = ["import", "furniture", "shop.xlsx", "--prefer", "file"];
    sandbox.run(&import[..3]).failed_with(
        1,
        "cell E2 (desk.price): it was changed to `21` here, and to `30` in the project",
    );
    sandbox.run(&import).succeeded();
    assert_eq!(
        [
            sandbox.get("furniture/desk.price"),
            sandbox.get("furniture/chair.price")
        ],
        [21, 99]
    );
}

#[test]
fn an_export_replaces_an_untouched_export_and_nothing_else_unless_forced() {
    let sandbox = Sandbox::sample();
    for (round, (collection, file)) in (1..).zip([
        ("furniture", "a.xlsx"),
        ("furniture", "a.csv"),
        ("furniture", "a.json"),
        ("stages", "a.xsb"),
    ]) {
        let (export, read) = (["export", collection, file, "--force"], || {
            std::fs::read(sandbox.path(file)).unwrap()
        });
        sandbox.run(&export[..3]).succeeded();
        let first = read();
        sandbox
            .run(&["set", "furniture/desk.price", &format!("{round}")])
            .succeeded();
        sandbox
            .run(&[
                "set",
                "stages/doorstep.author",
                &format!("Some(\"{round}\")"),
            ])
            .succeeded();
        sandbox.run(&export[..3]).succeeded();
        let second = read();
        assert_ne!(second, first, "{file}");

        let edited = [&second[..], b"my work"].concat();
        sandbox.write(file, &edited);
        sandbox.run(&export[..3]).failed_with(1, "`--force`");
        assert_eq!(read(), edited, "{file}");
        sandbox.run(&export).succeeded();
        assert_eq!(read(), second, "{file}");
    }
}

#[test]
fn a_number_that_is_shown_as_other_text_is_refused() {
    let (sandbox, mut workbook) = (Sandbox::sample(), Workbook::new());
    let sheet = workbook.add_worksheet();
    sheet
        .write_row(0, 0, ["id", "name.en", "price"])
        .unwrap()
        .write_column(1, 0, ["desk", "chair", "bed"])
        .unwrap();
    sheet
        .write_column(1, 1, ["Desk", "Chair", "Bed"])
        .unwrap()
        .write_column(1, 2, [1, 2, 3])
        .unwrap();
    for (row, column, number, format) in [
        (1, 1, 0.25, "0%"),
        (2, 2, 1.0, "0%"),
        (3, 1, 2e18, "General"),
        (3, 2, 1200.0, "#,##0"),
        (4, 0, 7.0, "000"),
    ] {
        sheet
            .write_with_format(row, column, number, &Format::new().set_num_format(format))
            .unwrap();
    }
    sandbox.write("shop.xlsx", workbook.save_to_buffer().unwrap());
    insta::assert_snapshot!(sandbox.run(&["import", "furniture", "shop.xlsx"]).errors.replace(": format the column as text, and type it again", ""), @r"
    error: shop.xlsx: cell B2 (desk.name.en): the spreadsheet has made the number `0.25` of it, which is shown otherwise, by the format `0%`
    shop.xlsx: cell C3 (chair.price): the spreadsheet has made the number `1` of it, which is shown otherwise, by the format `0%`
    shop.xlsx: cell B4 (bed.name.en): the spreadsheet has made the number `2000000000000000000` of it, which has lost its last digits
    shop.xlsx: cell A5: the spreadsheet has made the number `7` of it, which is shown otherwise, by the format `000`
    Nothing is imported
    ");
}

#[test]
fn a_workbook_gives_the_values_that_its_user_sees() {
    let (sandbox, mut workbook) = (Sandbox::sample(), Workbook::new());
    let visible = workbook.add_worksheet();
    visible
        .write_row(0, 0, ["id", "name.en"])
        .unwrap()
        .write(1, 0, "desk")
        .unwrap()
        .write(1, 1, 1_234_567_890_123_456.0)
        .unwrap();
    let hidden = workbook
        .add_worksheet()
        .set_name("furniture")
        .unwrap()
        .set_hidden(true);
    hidden
        .write_row(0, 0, ["id", "name.en"])
        .unwrap()
        .write_row(1, 0, ["desk", "Old"])
        .unwrap();
    sandbox.write("shop.xlsx", workbook.save_to_buffer().unwrap());
    sandbox
        .run(&["import", "furniture", "shop.xlsx"])
        .succeeded();
    assert_eq!(sandbox.get("furniture/desk.name.en"), "1234567890123456");
}

#[test]
fn import_and_solve_take_an_encoding() {
    let sandbox = Sandbox::sample();
    sandbox.write("names.txt", b"id\tname.ko\ndesk\t\xc0\xc7\xc0\xda\n");
    let import = ["import", "furniture", "names.txt", "--encoding", "euc-kr"];
    sandbox
        .run(&import[..3])
        .failed_with(1, "names.txt: line 2 is not UTF-8 text");
    sandbox.run(&import).succeeded();
    assert_eq!(sandbox.get("furniture/desk.name.ko"), "의자");

    sandbox.write("set.sok", b"\xc0\xc7\xc0\xda\n#####\n#@$.#\n#####\n");
    let solve = ["solve", "set.sok", "--encoding", "euc-kr"];
    sandbox
        .run(&solve[..2])
        .failed_with(1, "line 1 is not UTF-8 text");
    assert!(sandbox.run(&solve).succeeded().output.contains("(의자)"));
    let manifest = sandbox
        .read("playbench.ron")
        .replace("format: 1,", "format: 1, encoding: \"euc-kr\",");
    sandbox.write("playbench.ron", manifest);
    assert!(
        sandbox
            .run(&solve[..2])
            .succeeded()
            .output
            .contains("(의자)")
    );
    sandbox
        .run(&["solve", "set.sok", "--encoding", "klingon"])
        .failed_with(2, "there is no encoding `klingon`");
}

#[test]
fn a_stage_drops_its_margins_and_may_have_short_rows() {
    let sandbox = Sandbox::sample();
    sandbox.write(
        "sokoban/stages/new.csv",
        b"\xc7\xf6\xb0\xfc,,,,,,\n,,,,,,\n,0,0,0,0,0,\n,0,5,3,2,0\n,0,0,0,0\n,,,,,,\n",
    );
    assert_eq!(
        sandbox.get("stages/new.grid"),
        serde_json::json!([[0, 0, 0, 0, 0], [0, 5, 3, 2, 0], [0, 0, 0, 0, 4]])
    );
    sandbox.run(&["check", "--deny-warnings"]).succeeded();
}

#[test]
fn imports_that_run_at_once_all_arrive() {
    let sandbox = Sandbox::sample();
    let ids = ["desk", "chair", "bed", "plant", "clock", "sofa"];
    let start = |(price, id): (u32, &str)| {
        sandbox.write(&format!("{id}.tsv"), format!("id\tprice\n{id}\t{price}\n"));
        let mut command = sandbox.command(&["import", "furniture", &format!("{id}.tsv")]);
        command.stdout(std::process::Stdio::null()).spawn().unwrap()
    };
    for mut import in Vec::from_iter((1..).zip(ids).map(start)) {
        assert!(import.wait().unwrap().success());
    }
    assert_eq!(
        ids.map(|id| sandbox.get(&format!("furniture/{id}.price"))),
        [1, 2, 3, 4, 5, 6]
    );
}

#[test]
fn a_conflict_in_a_level_file_can_be_decided() {
    let sandbox = Sandbox::sample();
    let set_author = |name: &str| {
        sandbox
            .run(&[
                "set",
                "stages/doorstep.author",
                &format!("Some(\"{name}\")"),
            ])
            .succeeded()
    };
    set_author("base");
    sandbox.run(&["export", "stages", "a.xsb"]).succeeded();
    sandbox.write(
        "a.xsb",
        sandbox
            .read("a.xsb")
            .replace("Author: base", "Author: file"),
    );
    set_author("project");
    sandbox
        .run(&["import", "stages", "a.xsb"])
        .failed_with(1, "stages/doorstep.author");
    for side in ["project", "file"] {
        sandbox
            .run(&["import", "stages", "a.xsb", "--prefer", side])
            .succeeded();
        assert_eq!(sandbox.get("stages/doorstep.author"), side);
    }
}
