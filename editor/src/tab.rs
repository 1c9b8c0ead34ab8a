//! What a tab of the window can show.

use playbench_core::{Address, ProjectPath};
use serde::{Deserialize, Serialize};

/// A tab. Stored layouts hold these by the names of their variants.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Tab {
    Project,
    Problems,
    Search,
    Changes,
    Play,
    /// Holds the middle of the window while no document is open.
    Start,
    Record(Address),
    Source(ProjectPath),
    /// The records of a collection.
    Table(String),
    /// The type of a collection.
    Type(String),
    /// The records of a collection that refer to each other.
    Graph(String),
    Translations,
    Manual,
    /// The playtests and replay tests of a game.
    Balance(String),
    /// A view that a game has of its own.
    Page {
        game: String,
        name: String,
    },
}

impl Tab {
    /// The collection that it shows as a whole, if it shows one.
    pub(crate) fn collection(&self) -> Option<&str> {
        match self {
            Self::Table(name) | Self::Type(name) | Self::Graph(name) => Some(name),
            _ => None,
        }
    }

    pub(crate) fn is_document(&self) -> bool {
        !matches!(
            self,
            Self::Project
                | Self::Problems
                | Self::Search
                | Self::Changes
                | Self::Play
                | Self::Start
        )
    }
}
