//! What `export --all` ships, and what it refuses.
