//! Pictures and sounds: their paths, and what the files hold.

use std::fs;

use insta::assert_snapshot;
use playbench_core::Project;
use proptest::prelude::*;

use crate::fixture::*;

const SVG: &[u8] = br#"<?xml version="1.0"?><!DOCTYPE svg [<!ENTITY a "b>">]><!-- A dot. -->
<svg xmlns="http://www.w3.org/2000/svg"><g id="a>"><text>&a;&amp;<![CDATA[<]]></text></g></svg>"#;

/// A short tone from each format's reference encoder, and two small pictures.
const FILES: [(&str, &[u8]); 6] = [
    ("a.png", PNG),
    ("a.svg", SVG),
    ("a.wav", include_bytes!("media/tone.wav")),
    ("a.ogg", include_bytes!("media/tone.ogg")),
    ("a.mp3", include_bytes!("media/tone.mp3")),
    ("a.flac", include_bytes!("media/tone.flac")),
];

const SCHEMA: &[u8] =
    br#"{"properties": {"art": {"x-kind": "art"}, "sound": {"x-kind": "sound"}}}"#;

/// A project with these bytes at `stored`, and a record that names `written`.
fn naming(written: &str, stored: &str, bytes: &[u8]) -> Project {
    let is_art = written.ends_with("png") || written.ends_with("svg");
    let field = if is_art { "art" } else { "sound" };
    let record = format!("(id: \"a\", {field}: r\"{written}\")");
    project(&[
        ("item.schema.json", SCHEMA),
        ("items/all.ron", record.as_bytes()),
        (stored, bytes),
    ])
}

/// What the one error says of the file, if there is one.
fn error(name: &str, bytes: &[u8]) -> Option<String> {
    match naming(name, name, bytes).findings() {
        [] => None,
        [finding] if finding.is_error() && finding.code == "invalid-asset" => {
            Some(finding.message.replace(&format!("the file `{name}` "), ""))
        }
        others => panic!("{others:?}"),
    }
}

#[test]
fn a_whole_file_passes_and_any_part_of_it_is_cut_off() {
    for (name, bytes) in FILES {
        assert_eq!(error(name, bytes), None, "{name}");
        assert_eq!(error(name, b"").unwrap(), "is empty");
        let step = 1 + bytes.len() / 200;
        for end in (1..bytes.len()).rev().step_by(step) {
            let error = error(name, &bytes[..end]);
            let is_right = error.as_ref().is_some_and(|error| {
                error == "is cut off"
                    || end < 12
                    || name == "a.svg" && error.starts_with("is damaged")
            });
            assert!(is_right, "{name} up to {end}: {error:?}");
        }
    }
}

#[test]
fn a_sound_that_is_cut_between_two_frames_is_cut_off() {
    for ((name, bytes), sync) in FILES[3..]
        .iter()
        .zip([&b"OggS"[..], b"\xff\xe3", b"\xff\xf8"])
    {
        let starts = (0..bytes.len()).filter(|&at| bytes[at..].starts_with(sync));
        let ends = Vec::from_iter(starts.rev().skip(usize::from(*name == "a.mp3")).take(2));
        assert_eq!(ends.len(), 2);
        for end in ends {
            assert_eq!(
                error(name, &bytes[..end]).as_deref(),
                Some("is cut off"),
                "{name} up to {end}"
            );
        }
    }
}

#[test]
fn a_pointer_or_another_format_is_named() {
    let pointer = b"version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n";
    for (name, _) in FILES {
        assert!(
            error(name, pointer)
                .unwrap()
                .starts_with("is a Git LFS pointer")
        );
        let others = FILES
            .iter()
            .filter(|(other, _)| *other != name)
            .map(|(_, bytes)| *bytes);
        for bytes in others.chain([&b"Not found"[..], b"<html><body/></html>"]) {
            let error = error(name, bytes).unwrap();
            assert!(error.contains(" format"), "{name}: {error}");
        }
    }
    assert_eq!(
        error("a.png", b"\xff\xd8\xff\xe0").unwrap(),
        "is in the JPEG format, not PNG"
    );
}

#[test]
fn damage_inside_a_picture_is_an_error() {
    let mut png = PNG.to_vec();
    png[45] ^= 1;
    assert!(
        error("a.png", &png)
            .unwrap()
            .starts_with("is damaged: CRC error")
    );
    for svg in [
        "<svg>\n<g></svg>",
        "<svg>\n<g a=1/></svg>",
        "<svg/>\n<svg/>",
    ] {
        assert!(
            error("a.svg", svg.as_bytes())
                .unwrap()
                .starts_with("is damaged: line 2: "),
            "{svg}"
        );
    }
}

#[test]
fn what_real_programs_add_is_no_damage() {
    let [_, _, (_, wav), (_, ogg), (_, mp3), (_, flac)] = FILES;
    let (id3v2, id3v1) = (
        &b"ID3\x03\0\0\0\0\0\x02\0\0"[..],
        &[&b"TAG"[..], &[0; 125]].concat()[..],
    );
    let utf16 = "\u{feff}<svg/>".encode_utf16().flat_map(u16::to_le_bytes);
    for (name, bytes) in [
        ("a.png", [PNG, b"more"].concat()),
        ("a.svg", utf16.collect()),
        (
            "a.svg",
            b"<s:svg xmlns:s='x'><!-- caf\xe9 --></s:svg>\n".to_vec(),
        ),
        ("a.wav", [&wav[..40], &[0xff; 4], &wav[44..]].concat()),
        (
            "a.wav",
            [&wav[..36], b"JUNK\x01\0\0\0x\0", &wav[36..]].concat(),
        ),
        ("a.ogg", [ogg, id3v1].concat()),
        ("a.mp3", [id3v2, mp3, id3v1].concat()),
        ("a.flac", [id3v2, flac, id3v1].concat()),
    ] {
        assert_eq!(error(name, &bytes), None, "{name}");
    }
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn changed_bytes_give_at_most_one_error(file in 0..FILES.len(), changes in prop::collection::vec((0..70_usize, prop::sample::select(vec![0, 1, 0x7f, 0xf8, 0xff])), 1..6)) {
        let (name, mut bytes) = (FILES[file].0, FILES[file].1.to_vec());
        for (at, byte) in changes {
            bytes[at] = byte;
        }
        let project = naming(name, name, &bytes);
        prop_assert!(project.findings().len() <= 1 && project.findings().iter().all(|finding| finding.code == "invalid-asset"));
    }
}

#[test]
fn validity_follows_the_file_which_is_read_once_for_each_version() {
    let (folder, mut workspace) = workspace();
    let save = |name: &str, bytes: &[u8]| fs::write(folder.path().join(name), bytes).unwrap();
    let mut report_after = |name: &str, bytes: &[u8]| {
        save(name, bytes);
        workspace.refresh(&[path(name)]);
        report(workspace.project())
    };
    assert_eq!(report_after("a.png", &PNG[..50]), "", "nothing names it");
    let user = br#"(id: "a", price: 1, art: Some("a.png"))"#;
    assert_snapshot!(report_after("items/a.ron", user), @"error[invalid-asset] items/a.ron:1:31: the file `a.png` is cut off (copy it again, or save it again from the program that made it)");
    assert_eq!(report_after("a.png", PNG), "");
    // Were it read again for another record, this would be seen before its event.
    save("a.png", b"");
    assert_eq!(
        report_after("items/b.ron", br#"(id: "b", price: 1, art: Some("a.png"))"#),
        ""
    );
    assert_eq!(report_after("a.png", b"").matches("is empty").count(), 2);
    assert_eq!(report(&workspace.project().with_unchecked_assets()), "");

    let huge = fs::File::create(folder.path().join("a.png")).unwrap();
    huge.set_len(playbench_core::limits::MAX_FILE_BYTES + 1)
        .unwrap();
    workspace.refresh(&[path("a.png")]);
    assert!(report(workspace.project()).contains("larger than 256 MB"));
}

#[test]
fn a_default_is_checked_too() {
    let schema = br#"{"properties": {"art": {"x-kind": "art", "default": "./a.png"}}}"#;
    let project = project(&[
        ("item.schema.json", schema),
        ("items/all.ron", b"[]"),
        ("a.png", b""),
    ]);
    assert_snapshot!(project.findings()[0].message, @"this default cannot be used: the file `a.png` is empty");
}

#[test]
fn accents_may_be_decomposed_on_either_side() {
    let spellings = [
        "é/café.png",
        "e\u{301}/cafe\u{301}.png",
        "é/cafe\u{301}.png",
    ];
    for stored in spellings {
        for written in spellings.into_iter().chain([r".\é\x\..\café.png"]) {
            let project = naming(written, stored, PNG);
            assert_eq!(report(&project), "");
            assert_eq!(project.asset(written).unwrap(), PNG);
            assert!(
                project.version_of(&path(written)).is_some()
                    && project.reads(&["items"], &path(stored))
            );
        }
    }
}
