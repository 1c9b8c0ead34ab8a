//! Several writers at once, and projects that move.
