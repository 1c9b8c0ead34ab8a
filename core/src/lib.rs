//! Game content in RON and CSV files: checked against its types, loaded, and reloaded live.
//!
//! This crate knows no game and no GUI. A game declares its record types, opens a [`Project`],
//! loads each collection, and polls [`Live`] for the next version.
//!
//! ```
//! use playbench_core::{Project, RecordType, Ref};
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
//! let folder = tempfile::tempdir()?;
//! let write = |name, text: &str| std::fs::write(folder.path().join(name), text);
//! write("potion.schema.json", &playbench_core::json_schema::<Potion>())?;
//! write("potions.ron", r#"[(id: "tonic", heals: 20)]"#)?;
//! write("playbench.ron", r#"(format: 1, collections: {
//!     "potions": (files: "potions.ron", schema: "potion.schema.json"),
//! })"#)?;
//!
//! let project = Project::open(folder.path(), Vec::new())?;
//! let potions = project.load::<Potion>().expect("the content has no errors");
//! assert_eq!(potions[0].heals, 20);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod address;
mod codes;
mod contents;
mod definition;
mod edit;
mod exchange;
mod files;
mod finding;
mod folder;
mod grid;
mod id;
mod limits;
mod merge;
mod path;
mod project;
mod ron;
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
pub use definition::{CollectionDefinition, GameDefinition, GridDefinition, json_schema};
pub use finding::{Code, Finding, Severity};
pub use grid::Tile;
pub use path::{OutsideProject, ProjectPath};
pub use project::{OpenError, Project};
pub use save::SaveError;
pub use values::{Art, Color, RecordType, Ref, Sound, Text};
pub use watch::{Live, Watching};
pub use wording::{counted, suggestion};
