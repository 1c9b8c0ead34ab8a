//! Why a grid cannot be read or written.

/// Why a grid cannot be read or written.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GridError {
    /// The text holds no valid grid. This is the message of its first finding.
    #[error("{0}")]
    Malformed(String),
    /// The grid is empty, or has a side longer than this.
    #[error("a grid is between 1 × 1 and {0} × {0}")]
    Size(usize),
    /// The text of a cell that holds no tile code would be lost.
    #[error("a cell that is no tile code cannot be moved: paint over it first")]
    UnreadableCell,
    /// The written file would not read back as the same grid.
    #[error(
        "after this change the file would be read as another grid: \
         save it as plain CSV in UTF-8 first, with no padding and a title of one cell at most"
    )]
    Ambiguous,
    /// The file's encoding lacks a character.
    #[error("the file is not Unicode, and cannot hold one of these characters: save it as UTF-8")]
    Unencodable,
}
