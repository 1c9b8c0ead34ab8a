//! The text of whole records, and of the files that hold them.

use playbench_core::ProjectPath;
use playbench_core::files::Contents;
use playbench_core::project::{Collection, IdSource, ParsedFile, Record};
use playbench_core::ron::{Document, Items, Node, Ron, Style};
use playbench_core::schema::Writer;
use playbench_core::text::Span;
use serde_json::Value as Json;

use super::EditError;
use super::patch::with_splices;
use super::records::no_file_for;
use super::rewrite::rewritten;
use super::values::spliced;

/// A new record's id and value.
type NewRecord = (String, Json);

/// A record as RON, with its key if it stands in a map, which is written as the `neighbour` is.
pub(super) fn written(
    collection: &Collection,
    style: &Style,
    neighbour: Option<Node<'_>>,
    (id, record): &NewRecord,
) -> Result<(Option<Ron>, Ron), EditError> {
    let schema = &collection.schema;
    let (writer, about_it) = (Writer { schema, style }, |reason| format!("{id}: {reason}"));
    let key = (collection.ids == IdSource::MapKey).then(|| writer.key(schema.key, id, neighbour));
    Ok((
        key.transpose().map_err(about_it)?,
        writer.value(schema.root(), record).map_err(about_it)?,
    ))
}

pub(super) fn new_file(
    collection: &Collection,
    style: &Style,
    path: &ProjectPath,
    records: &[NewRecord],
) -> Result<Contents, EditError> {
    let all = records
        .iter()
        .map(|record| written(collection, style, None, record));
    let (keys, mut values): (Vec<_>, Vec<_>) = all.collect::<Result<_, _>>()?;
    let has_file_for_each = collection.main_files().as_str().contains('*');
    let whole = match (&collection.ids, records) {
        (IdSource::MapKey, _) => Ron::map(keys.into_iter().flatten().zip(values).collect()),
        (IdSource::FileName, _) => values.remove(0),
        (_, [(id, _)]) if has_file_for_each && id == path.stem() => values.remove(0),
        _ => Ron::list(values),
    };
    Ok(style.file(&whole).into())
}

/// The text of a file with more records at its end.
pub(super) fn with_records(
    collection: &Collection,
    parsed: &ParsedFile,
    path: &ProjectPath,
    records: &[NewRecord],
) -> Result<Contents, EditError> {
    let document = parsed
        .document
        .as_ref()
        .filter(|document| !document.has_syntax_error());
    let whole = document.map(|document| with_container(collection, document));
    let Some(container) = whole.as_ref().and_then(|whole| collection.container(whole)) else {
        let cause = parsed
            .syntax_error()
            .map_or(path.to_string(), ToString::to_string);
        return Err(format!("the file must be mended first: {cause}").into());
    };
    let (mut items, neighbour) = (Items::of(container), container.children().next());
    for record in records {
        let (key, value) = written(collection, parsed.style(), neighbour, record)?;
        items.insert(items.items.len(), key.as_ref(), &value, parsed.style());
    }
    Ok(spliced(container, &items.join()))
}

/// The list or map that a record stands in, and its position there.
pub(super) fn in_container(record: Record<'_>) -> Option<(Node<'_>, usize)> {
    let (node, collection) = (record.node()?, record.collection());
    let mut all = collection.record_nodes(node.document());
    Some((
        collection.container(node.document())?,
        all.position(|(_, own)| own.index() == node.index())?,
    ))
}

/// The document, with its one record put in a list if records stand in lists and it has none.
fn with_container(collection: &Collection, document: &Document) -> Document {
    if collection.container(document).is_some() || collection.ids.fields().is_empty() {
        return Document::parse(document.text().clone());
    }
    let (root, line_break) = (document.root(), Style::of(document).line_break);
    let text = format!("[{line_break}{},{line_break}]", root.source());
    Document::parse(spliced(root, &text).text().cloned().unwrap_or_default())
}

/// The changes to its RON file that give a record another id: in its key, or in its fields.
pub(super) fn id_splices(record: Record<'_>, id: &str) -> Result<Vec<(Span, String)>, EditError> {
    let (collection, style) = (record.collection(), record.parsed_file().style());
    let (schema, mut splices) = (&collection.schema, Vec::new());
    let writer = Writer { schema, style };
    if let Some(key) = record.key() {
        splices.push((key.span(), writer.key(schema.key, id, Some(key))?.inline()));
    }
    for (field, value) in record.new_id_values(id)? {
        if let Some(place) = record
            .node()
            .and_then(|node| collection.id_node(node, &field))
        {
            splices.push((place.node.span(), rewritten(writer, place, &value)?));
        }
    }
    Ok(splices)
}

/// The text of a record, which is `node`, with another id if its fields hold that.
pub(super) fn with_id(record: Record<'_>, node: Node<'_>, id: &str) -> Result<String, EditError> {
    let (start, mut splices) = (node.span().start(), Vec::new());
    for (span, text) in id_splices(record, id)? {
        if span.start() >= start {
            splices.push((Span::new(span.start() - start, span.end() - start), text));
        }
    }
    Ok(with_splices(node.source(), splices))
}

/// The text of a record's file with `copy` after the record, which is `node`.
pub(super) fn with_copy(
    record: Record<'_>,
    node: Node<'_>,
    id: &str,
    copy: String,
) -> Result<Contents, EditError> {
    let (collection, style) = (record.collection(), record.parsed_file().style());
    let whole = with_container(collection, node.document());
    let container = collection
        .container(&whole)
        .ok_or_else(|| no_file_for(collection, id))?;
    let writer = Writer {
        schema: &collection.schema,
        style,
    };
    let key = record
        .key()
        .map(|key| writer.key(collection.schema.key, id, Some(key)))
        .transpose()?;
    let (mut items, index) = (
        Items::of(container),
        in_container(record).map_or(0, |(_, index)| index),
    );
    items.insert(index + 1, key.as_ref(), &Ron::Atom(copy), style);
    Ok(spliced(container, &items.join()))
}
