//! Tests of the library on a project that uses none of Playbench's games.

mod assets;
mod edits;
mod findings;
mod fixture;
mod grids;
mod json_schema;
mod merging;
mod own_types;
mod recovery;
mod redesign;
mod reload;
mod renaming;
mod schemas;
mod sheet_merging;
mod sheets;
mod stock_ron;
mod translations;
mod writers;
