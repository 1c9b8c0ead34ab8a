//! Tests of the library on a project that uses none of Playbench's games.

mod assets;
mod existing_game;
mod findings;
mod fixture;
mod grids;
mod json_schema;
mod named_files;
mod own_types;
mod reload;
mod schemas;
mod stock_ron;
mod translations;
