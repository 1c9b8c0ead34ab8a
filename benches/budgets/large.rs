//! Generates the large project: one collection of items that refer to each other.

#![expect(dead_code, reason = "the fields are there to be deserialised")]

use std::fmt;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use playbench_core::{RecordType, Ref, write_schema};
use schemars::JsonSchema;
use serde::Deserialize;
use tempfile::TempDir;

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Item {
    id: String,
    name: String,
    #[schemars(range(max = 1_000_000))]
    price: u32,
    weight: f32,
    rarity: Rarity,
    upgrade: Option<Ref<Item>>,
    needs: Vec<Ref<Item>>,
    effects: Vec<Effect>,
}

#[derive(Debug, Deserialize, JsonSchema)]
enum Rarity {
    Common,
    Rare,
    Epic,
}

#[derive(Deserialize, JsonSchema)]
enum Effect {
    Gold(u16),
    Damage { amount: u16 },
}

impl RecordType for Item {
    const COLLECTION: &str = "items";
}

#[derive(Clone, Copy)]
pub(crate) struct Size {
    pub(crate) records: usize,
    pub(crate) files: usize,
}

pub(crate) const WHOLE: Size = Size {
    records: 100_000,
    files: 1000,
};
pub(crate) const TENTH: Size = Size {
    records: 10_000,
    files: 100,
};
pub(crate) const IN_ONE_FILE: Size = Size { files: 1, ..WHOLE };

impl fmt::Display for Size {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let files = playbench_core::counted(self.files, "file");
        write!(formatter, "{} records in {files}", self.records)
    }
}

pub(crate) fn file_name(number: usize) -> String {
    format!("items/{number:04}.ron")
}

/// The formulas that both sets have. They read the record and its lists.
const FORMULAS: &str = r#"
    computed: {"items": {"density": "price / weight", "damage": "sum(effects.Damage.amount)", "cost": "$0"}},
    rules: [
        (collection: "items", code: "priced", check: "price > 0"),
        (collection: "items", code: "light", check: "0 < weight < 1000"),
        (collection: "items", code: "named", check: "length(name) < 40", message: "{id} has a long name"),
        (collection: "items", code: "dense", check: "density <= 100000"),
        (collection: "items", code: "epic", check: "rarity != Epic or damage >= 1"),
        (collection: "items", code: "needs", check: "count(needs) <= 4"),
        (collection: "items", code: "costly", check: "cost >= price"),
        (collection: "items", code: "first", check: "$1"),
        (collection: "items", code: "second", check: "$2"),
        (collection: "items", code: "third", check: "$3"),
    ],
"#;

/// The other four of a set that reads nothing but the record.
pub(crate) const OF_THE_RECORD: [&str; 4] = [
    "price + weight * 2",
    "upgrade != none",
    "damage < 100",
    "cost < 20000",
];
/// Those of one that follows all three references, and looks across the collection.
pub(crate) const OF_OTHERS: [&str; 4] = [
    "price + sum(needs.price)",
    "upgrade.price + price < 20000",
    "all(needs, weight > 0)",
    "weight < 10 * average(items.weight)",
];

/// Gives a generated project ten rules that hold, and three computed fields.
pub(crate) fn add_formulas(folder: &Path, set: [&str; 4]) {
    let (path, mut formulas) = (folder.join("playbench.ron"), format!("({FORMULAS}"));
    for (position, formula) in set.iter().enumerate() {
        formulas = formulas.replace(&format!("${position}"), formula);
    }
    let manifest = fs::read_to_string(&path).expect("it is a project");
    fs::write(path, manifest.replacen('(', &formulas, 1)).expect("the file can be written");
}

impl Size {
    /// A project in a folder of its own, and how many bytes its records take.
    pub(crate) fn generate(self) -> (TempDir, u64) {
        let folder = tempfile::tempdir().expect("there is a folder for temporary files");
        let bytes = self.write(folder.path());
        (folder, bytes)
    }

    pub(crate) fn write(self, folder: &Path) -> u64 {
        let manifest = r#"(format: 1, collections: {"items": (files: "items/*.ron", schema: "item.schema.json")})"#;
        let write = || {
            fs::create_dir_all(folder.join("items"))?;
            File::create_new(folder.join("playbench.ron"))?.write_all(manifest.as_bytes())?;
            write_schema::<Item>(folder.join("item.schema.json")).map_err(io::Error::other)?;
            (0..self.files)
                .map(|number| self.write_file(folder, number))
                .sum::<io::Result<u64>>()
        };
        write().expect("the folder can be written, and holds no project")
    }

    fn write_file(self, folder: &Path, number: usize) -> io::Result<u64> {
        const WORDS: [&str; 6] = ["Rusty", "Silver", "Lantern", "Kettle", "Anvil", "Feather"];
        let mut random = fastrand::Rng::with_seed(number as u64);
        let mut file = BufWriter::new(File::create(folder.join(file_name(number)))?);
        let each = self.records / self.files;
        writeln!(file, "#![enable(implicit_some)]\n// Shelf {number}.\n[")?;
        for item in number * each..(number + 1) * each {
            let [upgrade, first, second] = [(); 3].map(|()| random.usize(..self.records));
            let [adjective, noun] = [(); 2].map(|()| WORDS[random.usize(..WORDS.len())]);
            let [price, weight, amount] = [9999, 999, 99].map(|most| random.u16(1..=most));
            let rarity = &[Rarity::Common, Rarity::Rare, Rarity::Epic][random.usize(..3)];
            writeln!(
                file,
                "  (\n    id: \"item_{item}\",\n    name: \"{adjective} {noun}\",\n    price: {price}, // in coins\n    \
                 weight: {:?},\n    rarity: {rarity:?},\n    upgrade: \"item_{upgrade}\",\n    \
                 needs: [\"item_{first}\", \"item_{second}\"],\n    effects: [Damage(amount: {amount}), Gold({})],\n  ),",
                f32::from(weight) / 10.0,
                price / 2
            )?;
        }
        writeln!(file, "]")?;
        Ok(file.into_inner()?.metadata()?.len())
    }
}
