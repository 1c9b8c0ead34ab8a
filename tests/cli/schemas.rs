//! Schemas, as `check` enforces them and `export` writes them.
