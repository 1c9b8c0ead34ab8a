//! Tests of the library on a project that uses none of Playbench's games.

mod edits;
mod findings;
mod fixture;
mod grids;
mod merging;
mod reload;
mod schemas;
mod stock_ron;
