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
//! // A faulty save leaves the last good content in place, until it is fixed.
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
//! for what they stand for, and get their own controls in the editor.
//!
//! The crate root has what a game needs. The modules have the model that tools work on.
//!
//! The feature `watch`, which is on by default, adds live reloading. Without it, a game loads its
//! content once with [`Project::read`].

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod address;
pub mod codes;
mod definition;
pub mod delimited;
pub mod entities;
pub mod files;
mod finding;
pub mod grid;
pub mod id;
pub mod limits;
#[cfg(feature = "watch")]
mod live_content;
mod media;
pub mod merge;
mod path;
pub mod project;
pub mod ron;
mod round_trip;
pub mod save;
pub mod schema;
pub mod text;
pub mod tileset;
mod trace;
mod values;
#[cfg(feature = "watch")]
pub mod watch;
pub mod wording;
mod words;

pub use address::{Address, InvalidAddress, Step};
pub use codes::{Code, Severity};
pub use definition::{CollectionDefinition, GameDefinition, GridDefinition, LayerStyle};
pub use finding::{Finding, RawFinding};
pub use grid::Tile;
#[cfg(feature = "watch")]
pub use live_content::{LiveContent, LoadError};
pub use path::{OutsideProject, ProjectPath};
pub use project::{OpenError, Project};
pub use round_trip::{SchemaError, write_map_schema, write_schema};
pub use schema::{json_schema, record_schema};
pub use values::{Art, Color, InvalidColor, RecordType, Ref, RefMap, Sound, Text};
#[cfg(feature = "watch")]
pub use watch::{ProjectWatcher, Watching};
pub use wording::{counted, suggestion};
pub use words::Words;
