//! Game content in RON and CSV files: checked against its types, loaded, and reloaded live.
//!
//! This crate knows no game and no GUI. A game declares its [`RecordType`]s, writes their schemas
//! with [`write_schema`], and holds its content in a [`LiveContent`].
//!
//! ```
//! use playbench_core::{LiveContent, Project, RecordType, Ref, write_schema};
//!
//! #[derive(serde::Deserialize, schemars::JsonSchema)]
//! struct Potion {
//!     id: String,
//!     /// Hit points healed.
//!     heals: u16,
//!     made_from: Option<Ref<Potion>>,
//! }
//!
//! impl RecordType for Potion {
//!     const COLLECTION: &str = "potions";
//! }
//!
//! # let temporary = tempfile::tempdir()?;
//! # let folder = temporary.path();
//! # let save = |name, text: &str| std::fs::write(folder.join(name), text);
//! // What a designer writes.
//! save("playbench.ron", r#"(format: 1, collections: {
//!     "potions": (files: "potions.ron", schema: "potion.schema.json"),
//! })"#)?;
//! save("potions.ron", r#"[(id: "tonic", heals: 20)]"#)?;
//!
//! // When the game starts.
//! write_schema::<Potion>(folder.join("potion.schema.json"))?;
//! let mut potions = LiveContent::open(folder, Project::load::<Potion>)?;
//!
//! // In every frame.
//! if let Err(error) = potions.poll() {
//!     eprintln!("{error}");
//! }
//! assert_eq!(potions.get()[0].heals, 20);
//!
//! // A faulty save leaves the last good content in place, until it is mended.
//! save("potions.ron", r#"[(id: "tonic", heals: -5)]"#)?;
//! assert!(potions.sync().unwrap_err().to_string().starts_with("potions.ron:1:23: "));
//! assert_eq!(potions.get()[0].heals, 20);
//! save("potions.ron", r#"[(id: "tonic", heals: 35)]"#)?;
//! assert!(potions.sync()?);
//! assert_eq!(potions.get()[0].heals, 35);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Fields of the types [`Ref`], [`RefMap`], [`Text`], [`Color`], [`Art`] and [`Sound`] are checked
//! for what they stand for, and get their own controls in the editor. The example `caravan` is a
//! whole game.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod address;
mod bundle;
mod codes;
mod contents;
mod definition;
mod delimited;
mod delta;
mod edit;
mod encoding;
mod exchange;
mod files;
mod finding;
mod folder;
mod grid;
mod id;
mod limits;
mod live_content;
mod media;
mod merge;
mod path;
mod project;
mod ron;
mod round_trip;
mod save;
mod schema;
mod span;
#[doc(hidden)]
pub mod tooling;
mod values;
mod watch;
mod wording;
mod workspace;

pub use address::{Address, InvalidAddress};
pub use finding::{Code, Finding, Severity};
pub use live_content::{LiveContent, LoadError};
#[doc(hidden)]
pub use path::OutsideProject;
pub use path::ProjectPath;
pub use project::{OpenError, Project};
pub use round_trip::{SchemaError, write_schema};
pub use values::{Art, Color, RecordType, Ref, RefMap, Sound, Text};
pub use watch::Watching;

// These serve Playbench's own games and commands, and may change in any release.
#[doc(hidden)]
pub use {
    bundle::{Destination, ExportError, Exported},
    definition::{CollectionDefinition, GameDefinition, GridDefinition, json_schema},
    grid::Tile,
    save::SaveError,
    watch::Live,
    wording::{counted, suggestion},
};
