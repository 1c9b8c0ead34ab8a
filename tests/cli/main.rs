//! Tests of the built binary.

mod check;
mod headless;
mod manual;
mod new;
mod sandbox;
mod usage;
mod values;
