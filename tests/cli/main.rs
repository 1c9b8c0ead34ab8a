//! Tests of the built binary.

mod check;
mod corpus;
mod headless;
mod levels;
mod manual;
mod new;
mod sandbox;
mod saves;
mod usage;
mod values;
