//! The bytes of a file, cheap to share.

use std::fmt;
use std::sync::Arc;

/// What a file holds. Clones share the bytes.
#[derive(Clone, PartialEq, Eq)]
pub struct Contents {
    /// It is compared first, which tells two versions of a large file apart at once.
    hash: u64,
    stored: Storage,
}

/// Text is kept as a string, so that a document can share it without checking it again.
#[derive(Clone, PartialEq, Eq)]
enum Storage {
    Text(Arc<String>),
    Binary(Arc<Vec<u8>>),
}

impl Contents {
    fn new(stored: Storage) -> Self {
        let unhashed = Self { hash: 0, stored };
        Self {
            hash: xxhash_rust::xxh3::xxh3_64(unhashed.bytes()),
            ..unhashed
        }
    }

    pub(crate) fn hash(&self) -> u64 {
        self.hash
    }

    /// The bytes.
    pub fn bytes(&self) -> &[u8] {
        match &self.stored {
            Storage::Text(text) => text.as_bytes(),
            Storage::Binary(bytes) => bytes,
        }
    }

    /// The text, if the bytes are UTF-8.
    pub fn text(&self) -> Option<&Arc<String>> {
        match &self.stored {
            Storage::Text(text) => Some(text),
            Storage::Binary(_) => None,
        }
    }
}

impl From<Vec<u8>> for Contents {
    fn from(bytes: Vec<u8>) -> Self {
        String::from_utf8(bytes).map_or_else(
            |error| Self::new(Storage::Binary(Arc::new(error.into_bytes()))),
            Self::from,
        )
    }
}

impl From<String> for Contents {
    fn from(text: String) -> Self {
        Self::new(Storage::Text(Arc::new(text)))
    }
}

impl From<&str> for Contents {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl fmt::Debug for Contents {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        String::from_utf8_lossy(self.bytes()).fmt(formatter)
    }
}
