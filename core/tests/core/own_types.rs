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
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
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
fn types_that_keep_the_conventions_are_accepted() {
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
fn a_newtype_must_be_transparent() {
    content! {
        struct Meters(f32);
        struct Names(Vec<String>);
        struct Wrapped(Item);
        struct Perhaps(Option<u8>);
        struct Chosen(Side);
        enum Side { Left, Right }
        #[derive(PartialEq, Eq, PartialOrd, Ord)]
        struct Key(String);
    }
    refused::<Meters>("`value`: a newtype");
    refused::<Names>("`value`: a newtype");
    refused::<Wrapped>("`value`: a newtype");
    refused::<Perhaps>("`value`: a newtype");
    refused::<Chosen>("`value`: a newtype");
    refused::<Option<Vec<Meters>>>("`value[0]`: a newtype");
    refused::<BTreeMap<Key, u8>>("`value[key]`: a newtype");
}

#[test]
fn each_other_convention_is_named_with_its_field() {
    content! {
        #[derive(PartialEq, Eq, PartialOrd, Ord)]
        enum Side { Left, Right }
        struct Flat { #[serde(flatten)] item: Item }
        enum Step { Stay, To((u8, u8)) }
        struct Empty {}
        #[schemars(inline)]
        struct Inlined { x: u8 }
        enum Carrier { Holds(Inlined) }
    }
    refused::<[u8; 3]>("`value`: a fixed array");
    refused::<(u8, [u8; 3])>("`value`: a fixed array");
    refused::<char>("`value`: `char`");
    refused::<BTreeMap<Side, u8>>("`value`: an enum as a map's key");
    refused::<Flat>("`value`: `flatten`");
    refused::<Option<Option<u8>>>("`value`: a nested `Option`");
    refused::<Option<serde_json::Value>>("`value`: an `Option` of a type that holds anything");
    refused::<Step>("`value.To`: a tuple as a variant's only payload");
    refused::<Empty>("`value`: a struct with no fields");
    refused::<Carrier>("`value.Holds`: a struct as a variant's payload");
}

#[test]
fn tagging_must_be_external() {
    content! {
        #[serde(tag = "kind")]
        enum Internal { Heal { amount: u8 }, Wait }
        #[serde(tag = "kind")]
        enum Bare { Left, Right }
        #[serde(tag = "kind")]
        enum Lone { Heal { amount: u8 } }
        #[serde(tag = "kind", content = "with")]
        enum Adjacent { Heal(u8), Wait }
        #[serde(tag = "kind", content = "with")]
        enum BareAdjacent { Left, Right }
        #[serde(untagged)]
        enum Untagged { Number(u8), Word(String) }
    }
    refused::<Internal>("`value`: only external tagging");
    refused::<Bare>("`value`: only external tagging");
    refused::<Lone>("`value`: only external tagging");
    refused::<Adjacent>("`value`: only external tagging");
    refused::<BareAdjacent>("`value`: only external tagging");
    refused::<Untagged>("`value`: only external tagging");
}

#[test]
fn errors_are_found_in_every_branch_and_all_at_once() {
    #[derive(Debug, Serialize, Deserialize, JsonSchema)]
    struct Level(u8);
    content! {
        enum Effect { Wait, Heal(u8), Mark { sign: Option<char> } }
        struct Spell {
            #[serde(default = "first")]
            level: Level,
            #[serde(default)]
            effects: BTreeMap<u8, Vec<Effect>>,
        }
    }
    fn first() -> Level {
        Level(1)
    }
    assert_eq!(
        errors::<Holder<Spell>>(),
        [
            "`value.level`: a newtype must be `#[serde(transparent)]`",
            "`value.effects[key][0].Mark.sign`: `char` is not supported: use a `String`",
        ]
    );
}

#[test]
fn a_schema_that_is_wrong_about_its_type_is_refused() {
    content! {
        struct Hidden { id: String, #[schemars(skip)] secret: u8 }
        struct Mistyped { #[schemars(with = "String")] count: u8 }
        struct Spaced { #[serde(rename = "hit points")] hit_points: u8 }
        struct Numbered { id: u32 }
    }
    impl RecordType for Hidden {
        const COLLECTION: &str = "hidden";
    }
    impl RecordType for Numbered {
        const COLLECTION: &str = "numbered";
    }
    assert!(errors::<Hidden>()[0].contains("`secret`"));
    assert_eq!(
        errors::<Numbered>(),
        ["the record: a record's `id` must be a string"]
    );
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
