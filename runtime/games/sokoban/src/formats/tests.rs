//! Texts beside what is read from them.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::level::Level;

const BOARD: &str = "#####\n#@$.#\n#####\n";

/// Reads a text in which `%` stands for [`BOARD`], and whose levels are all good.
fn entries(text: &str) -> Vec<Entry> {
    let levels = read(&text.replace('%', BOARD)).unwrap();
    levels.into_iter().map(Result::unwrap).collect()
}

/// The rows of the only level, split by `/`, with `-` for floor and `_` for the outside.
fn rows(text: &str) -> String {
    let [entry] = &entries(text)[..] else {
        panic!("{text:?} is not one level");
    };
    let rows = board::write(&entry.grid, board::Notation::Explicit);
    rows.trim_end().replace('\n', "/")
}

#[test]
fn a_header_takes_no_title_from_the_levels() {
    for text in [
        "My set\n\n%Level 1\n\n%Level 2\n",
        "; Copyright Bob\n\n%\n; Level 1\n\n%\n; Level 2\n",
    ] {
        assert_eq!(
            entries(text)
                .into_iter()
                .filter_map(|entry| entry.title)
                .collect::<Vec<_>>(),
            ["Level 1", "Level 2"],
            "{text:?}"
        );
    }
}

#[test]
fn a_wall_with_a_note_after_it_is_refused_with_its_line() {
    assert_eq!(
        read("######\n#@$ .#\n###### by Bob Smith\n").unwrap()[0]
            .as_ref()
            .unwrap_err()
            .line,
        3
    );
}

#[test]
fn boards_are_read_in_every_notation() {
    for (text, expected) in [
        ("%", "#####/#@$.#/#####"),
        ("\u{feff}#####\r\n#@$.#\r#####  ", "#####/#@$.#/#####"),
        ("5#|#pb.#|5#|", "#####/#@$.#/#####"),
        ("6#\n#+2(*-)#\n6#", "######_/#+*-*-#/######_"),
        ("  ###\n###-#\n#@_*#\n#####", "__###/###-#/#@-*#/#####"),
        ("--###\n###-#\n#@ *#\n#####", "__###/###-#/#@-*#/#####"),
        ("#######\n#@*# # \n#######", "#######/#@*#-#_/#######"),
        ("#####\n#@$. \n## ##\n  #", "#####/#@$._/##-##/__#__"),
        ("-----\n  #####\n  #@$.#--\n  #####", "#####/#@$.#/#####"),
        ("@$ .", "@$-."),
        ("\t ####\n\t#@$.#\n\t#####", "_####/#@$.#/#####"),
        ("  \t\t#####\n  \t\t#@$.#\n  \t\t#####", "#####/#@$.#/#####"),
        (
            "Bob wrote:\n> >  ####\n> > #@$.#\n> > #####\nNice",
            "_####/#@$.#/#####",
        ),
        ("> _@$.-\n> Outside: _", "_@$.-"),
        (" * *\n%", "_*_*_/#####/#@$.#/#####"),
        ("#1 (b)\n%", "#####/#@$.#/#####"),
        ("Level 1\n*****\n%", "#####/#@$.#/#####"),
        (
            "##########\n# My set #\n##########\n\n%\n##########",
            "#####/#@$.#/#####",
        ),
        ("-------\n\n### Easy ###\n\n%\n*****", "#####/#@$.#/#####"),
        ("Comment:\n###\n#@#\nComment-End:\n\n%", "#####/#@$.#/#####"),
    ] {
        assert_eq!(rows(text), expected, "{text:?}");
    }
}

#[test]
fn titles_go_to_the_right_boards() {
    for text in [
        "; A set\n; of two\n; levels\n\n; One\n\n%\n; Two\n\n%",
        "; One\n%\n; Two\n%",
        "One\n%Two\n%",
        "%; One\n\n%; Two\n",
        "%\n; One\n\n%\n; Two\n",
        "Title: One\n%\nTitle: Two\n%",
        "Title: One\n%Title: Two\n%",
        "Title: Set\n\nTitle: One\n\n%\nTitle: Two\n\n%",
        "Title: Set\n\n%Title: One\n\n%title:Two",
        "Title: Set\n\n%Title: One\n%Title: Two",
        "%\nTitle: One\n\n%\nTitle: Two",
        "; 1\n%Title: One\n\n; 2\n%Title: Two",
        "Title: Set\n\nOne\n\n%Author: A\n\nSolution\nR\n\nTwo\n\n%",
    ] {
        let titles: Vec<_> = entries(text).into_iter().map(|entry| entry.title).collect();
        assert_eq!(titles, [Some("One".into()), Some("Two".into())], "{text:?}");
    }
}

/// The titles, split by `/`.
fn titles(text: &str) -> String {
    let titles = entries(text)
        .into_iter()
        .map(|entry| entry.title.unwrap_or_default());
    Vec::from_iter(titles).join("/")
}

#[test]
fn a_title_may_look_like_a_row_or_like_moves() {
    let plain = [
        "#12",
        "1.",
        "2-1",
        "Dull",
        "Level #3",
        "Part 2: up",
        "<3",
        "???",
        ">1",
    ];
    let odd = [
        "#2.",
        "#3-1",
        "B#2",
        "...",
        "#1+",
        "## Top ##",
        "DULL",
        "R2D2",
        "Solution",
    ];
    for title in plain.into_iter().chain(odd) {
        for space in ["\n", "\n\n"] {
            let text = format!("{title}{space}%\n{title}{space}%");
            assert_eq!(titles(&text), format!("{title}/{title}"), "{text:?}");
        }
    }
}

#[test]
fn the_title_is_the_last_line_before_a_board_and_never_a_note() {
    for (text, expected) in [
        (
            "Author: Me\n\nA\n\n%\nDate Created: 2020\nA remark.\n\nB\n\n%\nRemark 2",
            "A/B",
        ),
        (
            "A\n\n%\nDate Created: 2020-01-05\n\nB\n\n%\nDate Created: 2020-01-06",
            "A/B",
        ),
        ("A\n\n%\nDate of Last Change: 2020\n\n%", "A/"),
        ("A\n\n%\nB\n\n%\nA last remark 2", "A/B"),
        ("A\n\n%Remark 1\n\nB\n\n%Remark 2", "A/B"),
        ("%\nB\n\n%\nA last remark", "/B"),
        ("A\n\n%\nTwo lines\nof notes\n\n%\nMore notes", "A/"),
        ("Corridor\n\n%\nSnapshot 1/0\nr", "Corridor"),
        ("%\nSnapshot 1/0\nr\n\n%", "/"),
        (
            "; Set\n\n; About\n; it.\n;\n; 1\n\n%\n; 2\n'Duh!'\n\n%",
            "1/2",
        ),
        ("A\nAuthor: Me\n%\nB\n=====\n\n%", "A/B"),
        ("%\nR\n\n%\nSolution\n\nLL\n\n%", "//"),
        (">A\n>\n>#####\n>#@$.#\n>#####", "A"),
    ] {
        assert_eq!(titles(text), expected, "{text:?}");
    }
}

#[test]
fn an_xml_file_says_its_own_encoding() {
    for (bytes, expected) in [
        (
            &b"<?xml version='1.0' encoding='windows-1251'?>\xc8"[..],
            Some("windows-1251"),
        ),
        (b"<\0?\0x\0m\0l\0", Some("UTF-16LE")),
        (b"<?xml version='1.0' encoding='utf-16'?>", None),
        (b"<?xml version='1.0'?>", None),
        (b"encoding='gbk'\n#@$.#", None),
    ] {
        assert_eq!(declared_encoding(bytes).as_deref(), expected);
    }
}

#[test]
fn an_exported_level_keeps_its_hashes_and_damaged_ones_are_refused() {
    let mut entry = entries("%Title: One\nStage-Id: one\nSolution: R").remove(0);
    entry.exported = Some(Hashes::of(&entry));
    let text = write_xsb(std::slice::from_ref(&entry));
    assert_eq!(entries(&text), [entry]);
    let damaged = read(&text.replace("Hash: ", "Hash: x")).unwrap().remove(0);
    assert_eq!(damaged.unwrap_err().line, 7);
}

#[test]
fn the_collection_s_author_stands_in_for_a_level_s() {
    let entries = entries("Author: All\n\n%Author: Own\n\n%");
    let found: Vec<_> = entries
        .iter()
        .map(|entry| (entry.author.as_deref(), entry.line))
        .collect();
    assert_eq!(found, [(Some("Own"), 3), (Some("All"), 8)]);
}

#[test]
fn a_solution_is_kept_only_if_it_replays() {
    for (notes, expected) in [
        ("Solution: rrrr", Some("rRRR")),
        ("Solution (4/3)\nr\n3R", Some("rRRR")),
        ("\nSolution/Moves:\n\n2(rR)", Some("rRRR")),
        ("rRRR", Some("rRRR")),
        ("Solution: l\nSolution: 4r", Some("rRRR")),
        ("Solution: rRR", None),
        ("Solution: 99999999(99999999(rl))", None),
    ] {
        let entry = &entries(&format!("8#|#@-$2-.#|8#\n{notes}"))[0];
        assert_eq!(entry.solution.as_deref(), expected, "{notes:?}");
    }
}

#[test]
fn a_bad_level_names_its_line_and_costs_only_itself() {
    let too_large = "the board is larger than 256 × 256";
    let tab =
        "a tab is no part of a board, and may indent it only if all its rows are indented alike";
    let tall = format!("#@#\n{}", "# #\n".repeat(256));
    for (board, line, reason) in [
        ("######\n#    #", 5, "the board has no player"),
        ("XXXXX\nX@$.X\nX   X\nXXXXX", 6, "'X' is no part of a board"),
        ("####\n#$.#\n####", 5, "the board has no player"),
        ("####\n#@ #\n#+$#\n####", 7, "the board has a second player"),
        ("#####\n#@x.#\n#####", 6, "'x' is no part of a board"),
        ("x####\n#@$.#\n#####", 5, "'x' is no part of a board"),
        ("#####\n#\t@.#\n#####", 6, tab),
        ("\t#####\n #@$.#\n\t#####", 5, tab),
        (
            " ##x#\n##  ##\n#@$.#\n#####",
            5,
            "'x' is no part of a board",
        ),
        ("#@ #\n????\n#$.#", 6, "'?' is no part of a board"),
        ("@$x.", 5, "'x' is no part of a board"),
        ("#@#\n257#", 6, too_large),
        ("#@999999999999999999999999#", 5, too_large),
        ("#@999(999(999(#|)))", 5, too_large),
        (&tall, 261, too_large),
        ("#@2(#", 5, "a `(` has no `)`"),
        ("#@#3", 5, "a count has nothing after it to repeat"),
    ] {
        let levels = read(&format!("{BOARD}\n{board}\n\n{BOARD}")).unwrap();
        let [Ok(_), Err(bad), Ok(_)] = &levels[..] else {
            panic!("{board:?}: {levels:?}");
        };
        assert_eq!(bad.to_string(), format!("level 2, line {line}: {reason}"));
    }
    assert_eq!(
        Level(&entries("@255#|255(256#|)")[0].grid).size(),
        [256, 256]
    );
}

#[test]
fn levels_past_what_a_file_may_expand_to_are_refused() {
    let mut budget = ExpansionBudget(15);
    let mut finish = || text::raw_levels(BOARD).remove(0).finish(1, &mut budget);
    assert!(finish().is_ok());
    assert_eq!(
        finish().unwrap_err().reason,
        "the file expands to more than 256 MB"
    );
}

const SLC: &str = r#"<?xml version="1.0" encoding="ISO-8859-1"?>
<!DOCTYPE SokobanLevels SYSTEM "SokobanLev.dtd">
<SokobanLevels><LevelCollection Copyright="Zoë">
  <Level Id="Cat &amp; box">
    <L> ####</L><L>#&#64;$.#</L><L><![CDATA[#####]]></L>
  </Level>
  <Level Id="2">
    <L>#@?#</L>
  </Level>
  <Level Id="3"/>
</LevelCollection></SokobanLevels>"#;

#[test]
fn slc_gives_titles_authors_and_lines() {
    let levels = read(SLC).unwrap();
    let [Ok(good), Err(stray), Err(empty)] = &levels[..] else {
        panic!("{levels:?}");
    };
    let expected = " ####\n#@$.#\n#####\nTitle: Cat & box\nAuthor: Zoë\n";
    assert_eq!(write_xsb(std::slice::from_ref(good)), expected);
    assert_eq!([good.line, stray.line, empty.line], [4, 8, 10]);
}

#[test]
fn broken_xml_and_files_with_no_level_are_errors() {
    let entity = r#"<!DOCTYPE a [<!ENTITY row SYSTEM "row.txt">]><Level><L>&row;</L></Level>"#;
    for (text, error) in [
        ("", "the file holds no level"),
        ("; only words\n", "the file holds no level"),
        ("<SokobanLevels/>", "the file holds no level"),
        ("<Level>\n<L>#@#</Level>", "the XML is broken at line 2"),
        ("<Level><L>#@#</L>", "the file ends inside an element"),
        (entity, "the entity &row; is not one of XML's own"),
    ] {
        let found = read(text).unwrap_err().to_string();
        assert!(found.contains(error), "{text:?}: {found}");
    }
}

fn any_entry() -> impl Strategy<Value = Entry> {
    let tiles = Tile::ALL.into_iter().filter(|tile| !tile.has_player());
    let tile = prop::sample::select(tiles.collect::<Vec<_>>());
    let note = || prop::option::of("[#@;:a-z가]([ -~]{0,8}[!-~])?");
    (
        1..7_usize,
        prop::collection::vec(tile, 36),
        0..36_usize,
        1..7_usize,
        note(),
        note(),
    )
        .prop_map(|(width, mut tiles, player, height, title, author)| {
            tiles[player % (width * height)] = [Tile::Player, Tile::PlayerOnGoal][player % 2];
            Entry {
                grid: tiles.chunks(width).take(height).map(Vec::from).collect(),
                id: author.clone(),
                title,
                author,
                solution: None,
                exported: None,
                line: 0,
            }
        })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn what_is_written_is_read_back(mut written in prop::collection::vec(any_entry(), 1..4)) {
        written.insert(1, Entry { line: 0, ..entries("%R").remove(0) });
        let read: Vec<Entry> = (read(&write_xsb(&written)).unwrap().into_iter())
            .map(|entry| Entry { line: 0, ..entry.unwrap() })
            .collect();
        prop_assert_eq!(read, written);
    }

    #[test]
    fn any_text_gives_valid_entries_or_errors(
        is_xml: bool,
        edits in prop::collection::vec(
            (any::<prop::sample::Index>(), 0..4_usize, "[#@$.*+ _|()0-9lRé;:<>&/\"\r\n-]{0,5}|\\PC"),
            0..8,
        ),
    ) {
        let sok = format!("Title: Set\n\n; 1\n{BOARD}Solution: R\nComment:\nComment-End:\n\n5#|#@$.#");
        let mut symbols: Vec<char> = if is_xml { SLC } else { &sok }.chars().collect();
        for (place, removed, added) in edits {
            let start = place.index(symbols.len());
            symbols.splice(start..symbols.len().min(start + removed), added.chars());
        }
        let levels = read(&String::from_iter(symbols)).unwrap_or_default();
        for (level, number) in levels.into_iter().zip(1..) {
            match level {
                Ok(Entry { grid, .. }) => {
                    prop_assert!(grid.iter().all(|row| row.len() == grid[0].len()));
                    prop_assert_eq!(grid.iter().flatten().filter(|tile| tile.has_player()).count(), 1);
                }
                Err(bad) => prop_assert_eq!(bad.level, number),
            }
        }
    }
}
