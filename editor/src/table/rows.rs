//! A record as a row of its table, with its computed fields.

use std::sync::Arc;

use playbench_authoring::sheets::{Row, Table};
use playbench_core::Project;
use playbench_core::project::Record;
use playbench_formulas::Evaluation;
use playbench_sim::Memo;
use serde_json::Value as Json;

/// The values of a table's computed fields, if it has any. It may take long, so it is for background work.
pub(super) fn evaluation_for(
    table: &Table,
    memo: &Memo,
    project: &Project,
) -> Option<Arc<Evaluation>> {
    (!table.computed.is_empty()).then(|| memo.evaluation(project))
}

/// The row of a record that has `value`. A computed field that fails is null.
pub(super) fn row_of<'a>(
    table: &Table,
    evaluation: Option<&Evaluation>,
    record: Record<'a>,
    value: Json,
) -> Row<'a> {
    let mut row = table.collection.row_of(record.id(), value);
    for column in &table.computed {
        let computed = evaluation.and_then(|evaluation| evaluation.value(record, &column.name));
        row.insert(column.name.clone(), computed.unwrap_or_default());
    }
    Row {
        record: Some(record),
        json: row.into(),
    }
}

/// The ids of a table's rows, equal only to themselves.
#[derive(Clone)]
pub(super) struct RowIds(pub(super) Arc<[String]>);

impl PartialEq for RowIds {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}
