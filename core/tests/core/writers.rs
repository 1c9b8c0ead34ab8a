//! Saves that meet other writers.
