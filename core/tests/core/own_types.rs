//! What another game does: write schemas from its types, load its content, and follow it.

#![expect(dead_code, reason = "most types here are only read into")]

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::net::Ipv4Addr;
use std::num::{NonZeroI8, NonZeroU8};
use std::time::{Duration, Instant, SystemTime};

use playbench_core::{
    Art, Color, LiveContent, LoadError, Project, RecordType, Ref, RefMap, Sound, Text, Watching,
    write_schema,
};
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use tempfile::TempDir;

/// Declares types that content can be read into.
macro_rules! content {
    ($($type:item)*) => { $(#[derive(Debug, Deserialize, JsonSchema)] $type)* };
}

content! {
    struct Holder<T> {
        id: String,
        // It refuses every sample, and must hide no fault of the field after it.
        version: Version,
        value: T,
    }

    #[serde(try_from = "String")]
    struct Version(u8);

    struct Item {
        id: String,
        #[serde(default)]
        made_of: RefMap<Item, u8>,
    }
}

impl TryFrom<String> for Version {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let number = text.strip_prefix('v').and_then(|rest| rest.parse().ok());
        number.map(Self).ok_or("this is no version")
    }
}

impl<T: DeserializeOwned + JsonSchema> RecordType for Holder<T> {
    const COLLECTION: &str = "holders";
}

impl RecordType for Item {
    const COLLECTION: &str = "items";
}

/// The lines that name faults. A schema is written exactly if there are none.
fn errors<T: RecordType>() -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("schema.json");
    let message = write_schema::<T>(&path)
        .err()
        .map(|error| error.to_string());
    assert_eq!(path.exists(), message.is_none());
    let lines = message.iter().flat_map(|message| message.lines().skip(1));
    lines.map(|line| line.trim().to_owned()).collect()
}

#[track_caller]
fn refused<T: DeserializeOwned + JsonSchema>(start: &str) {
    let errors = errors::<Holder<T>>();
    assert!(
        matches!(&errors[..], [only] if only.starts_with(start)),
        "{errors:#?}"
    );
}

#[track_caller]
fn accepted<T: DeserializeOwned + JsonSchema>() {
    content! {
        struct Plain<T> { id: String, value: T }
    }
    impl<T: DeserializeOwned + JsonSchema> RecordType for Plain<T> {
        const COLLECTION: &str = "plain";
    }
    assert_eq!(errors::<Plain<T>>(), [""; 0]);
    assert_eq!(errors::<Holder<Vec<Option<T>>>>(), [""; 0]);
}

#[test]
fn ordinary_types_are_accepted() {
    content! {
        #[serde(transparent)]
        struct Meters(f32);
        struct Marker;
        struct Pair(u8, String);
        #[serde(deny_unknown_fields)]
        struct Nothing {}
        #[serde(rename_all = "kebab-case")]
        enum Mood { VeryGlad, None, Sad }
        enum Only { One }
        enum Formula { Sum(Box<Formula>, Box<Formula>), Many(Vec<Formula>), Named { inner: Box<Formula> }, Number(i64) }
        enum Effect { Wait, Heal(u8), Shot(Rules), Move { x: f32, y: Option<f32> }, Maybe(Option<Mood>), Two(Pair), Sole(Only) }
        #[serde(deny_unknown_fields, rename_all = "camelCase")]
        struct Rules {
            #[schemars(regex(pattern = "^[a-c]{3}-[0-9]+$"))]
            serial_code: String,
            #[schemars(range(min = 5, max = 9))]
            level: u8,
            #[schemars(length(equal = 3))]
            corners: Vec<(i8, i8)>,
            next: Option<Box<Rules>>,
            r#type: bool,
        }
    }
    accepted::<(Ref<Item>, Text, Color, Art, Sound, RefMap<Item, Vec<Color>>)>();
    accepted::<(Meters, Marker, Pair, Nothing, Mood, Only, ())>();
    accepted::<(Formula, Effect, Rules, Item)>();
    accepted::<(BTreeMap<i8, Mood>, BTreeMap<String, u128>, BTreeSet<u8>)>();
    accepted::<(NonZeroU8, NonZeroI8, Duration, Ipv4Addr)>();
    accepted::<Vec<serde_json::Value>>();
    accepted::<(serde_json::Value, Version)>();
    accepted::<(Version, serde_json::Value)>();
    accepted::<(Ipv4Addr, serde_json::Value)>();
}

#[test]
fn every_form_of_serde_is_accepted() {
    content! {
        struct Meters(f32);
        struct Perhaps(Option<u8>);
        #[derive(PartialEq, Eq, PartialOrd, Ord)]
        enum Side { Left, Right }
        struct Flat { #[serde(flatten)] item: Item }
        #[schemars(inline)]
        struct Inlined { x: u8 }
        enum Carrier { Holds(Inlined), To((u8, u8)), Nothing {} }
        #[serde(tag = "kind")]
        enum Bare { Left, Right }
        #[serde(tag = "kind")]
        enum Lone { Heal { amount: u8 } }
        #[serde(tag = "kind", content = "with")]
        enum BareAdjacent { Left, Right }
        enum Mixed { Left, Heal(u8), #[serde(untagged)] Other(f32) }
    }
    accepted::<(
        Meters,
        Perhaps,
        BTreeMap<Side, Meters>,
        Flat,
        Carrier,
        [char; 2],
    )>();
    accepted::<(
        Bare,
        Lone,
        BareAdjacent,
        Mixed,
        Option<serde_json::Value>,
        BTreeMap<Ipv4Addr, Meters>,
    )>();
}

#[test]
fn errors_are_found_in_every_branch_and_all_at_once() {
    content! {
        enum Effect { Wait, Heal(u8), Mark { #[schemars(with = "Option<bool>")] sign: Option<char> } }
        struct Spell {
            #[schemars(with = "String")]
            level: u8,
            #[serde(default)]
            effects: BTreeMap<u8, Vec<Effect>>,
        }
    }
    let errors = errors::<Holder<Spell>>();
    let places = Vec::from_iter(errors.iter().filter_map(|error| error.split(':').next()));
    assert_eq!(
        places,
        ["`value.level`", "`value.effects[key][0].Mark.sign`"]
    );
}

#[test]
fn a_schema_that_is_wrong_about_its_type_is_refused() {
    content! {
        struct Hidden { id: String, #[schemars(skip)] secret: u8 }
        struct Mistyped { #[schemars(with = "String")] count: u8 }
        struct Spaced { #[serde(rename = "hit points")] hit_points: u8 }
    }
    impl RecordType for Hidden {
        const COLLECTION: &str = "hidden";
    }
    assert!(errors::<Hidden>()[0].contains("`secret`"));
    refused::<Mistyped>("`value.count`: the `ron` crate cannot read `(value: (count: \"x\"))`");
    refused::<Spaced>("`Spaced.hit points`: RON cannot write");
}

fn workshop(items: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let manifest =
        r#"(format: 1, collections: {"items": (files: "items.ron", schema: "schemas/item.json")})"#;
    fs::write(folder.path().join("playbench.ron"), manifest).unwrap();
    fs::write(folder.path().join("items.ron"), items).unwrap();
    write_schema::<Item>(folder.path().join("schemas/item.json")).unwrap();
    folder
}

#[test]
fn a_schema_is_written_only_when_it_differs() {
    let folder = workshop("[]");
    let path = folder.path().join("schemas/item.json");
    let (text, long_ago) = (fs::read(&path).unwrap(), SystemTime::UNIX_EPOCH);
    let file = fs::File::options().write(true).open(&path);
    file.and_then(|file| file.set_modified(long_ago)).unwrap();
    write_schema::<Item>(&path).unwrap();
    assert_eq!(fs::metadata(&path).unwrap().modified().unwrap(), long_ago);
    fs::write(&path, "{}").unwrap();
    write_schema::<Item>(&path).unwrap();
    assert_eq!(fs::read(&path).unwrap(), text);
    let error = write_schema::<Item>(folder.path()).unwrap_err();
    assert!(error.to_string().contains("cannot be written"), "{error}");
}

#[test]
fn the_keys_of_a_reference_map_are_checked() {
    let folder = workshop(r#"[(id: "stick"), (id: "axe", made_of: {"stik": 2})]"#);
    let error = LiveContent::open(folder.path(), Project::load::<Item>).unwrap_err();
    assert_eq!(
        error.to_string(),
        "items.ron:1:39: there is no `stik` in `items` (did you mean `stick`?)"
    );
    let nowhere = LiveContent::open(folder.path().join("schemas"), Project::load::<Item>);
    assert!(matches!(nowhere, Err(LoadError::Open(_))));
}

#[test]
fn polling_brings_each_save_and_keeps_the_last_good_content() {
    for watching in [Watching::Events, Watching::Polling] {
        let folder = workshop(r#"(id: "stick")"#);
        let mut items =
            LiveContent::open_with(folder.path(), watching, Project::load::<Item>).unwrap();
        let mut save = |text: &str| {
            fs::write(folder.path().join("items.ron"), text).unwrap();
            let start = Instant::now();
            loop {
                match items.poll() {
                    Ok(false) => std::thread::sleep(Duration::from_millis(5)),
                    outcome => break (outcome.is_ok(), items.get()[0].id.clone()),
                }
                assert!(start.elapsed() < Duration::from_secs(30));
            }
        };
        assert_eq!(save(r#"(id: "flint")"#), (true, "flint".to_owned()));
        assert_eq!(save("(id: 5)"), (false, "flint".to_owned()));
        assert_eq!(save(r#"(id: "axe")"#), (true, "axe".to_owned()));
        assert!(!items.sync().unwrap());
        assert_eq!(items.project().findings(), []);
    }
}
