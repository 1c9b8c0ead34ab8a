//! Tests of editing, saving and sheets on a project that uses none of Playbench's games.

#[path = "../../../core/tests/core/fixture.rs"]
mod fixture;

mod adopting;
mod edits;
mod free_form;
mod free_form_cells;
mod json_import;
mod merging;
mod new_from_sheet;
mod record_ids;
mod recovery;
mod renaming;
mod schema_changes;
mod schema_changes_of_games;
mod sheet_kinds;
mod sheet_merging;
mod sheets;
mod writers;
