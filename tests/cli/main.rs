//! Tests of the built binary.

mod check;
mod corpus;
mod duel;
mod engines;
mod fruit;
mod headless;
mod kept;
mod levels;
mod manual;
mod new;
#[cfg(feature = "network")]
mod online;
mod playtest;
mod recordings;
mod renaming;
mod sandbox;
mod saves;
mod sheets;
mod usage;
mod values;
