//! Findings on cards and battles.
