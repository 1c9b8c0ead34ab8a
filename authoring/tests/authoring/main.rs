//! Tests of editing, saving and sheets on a project that uses none of Playbench's games.

#[path = "../../../core/tests/core/fixture.rs"]
mod fixture;
#[path = "../../../formulas/tests/formulas/rpg.rs"]
mod rpg;

mod adopting;
mod comparing;
mod edits;
mod formulas;
mod free_form;
mod free_form_cells;
mod json_import;
mod levels;
mod merging;
mod merging_branches;
mod new_from_sheet;
mod record_ids;
mod recovery;
mod renaming;
mod schema_changes;
mod schema_changes_of_games;
mod searching;
mod shared_types;
mod sheet_kinds;
mod sheet_merging;
mod sheets;
mod terrains;
mod writers;
