//! What follows from records' ids: definitions, references, renames and the outline.

use lsp_types::{
    DocumentSymbol, DocumentSymbolResponse, Location, PrepareRenameResponse, SymbolInformation,
    SymbolKind, WorkspaceEdit,
};
use playbench_authoring::Transaction;
use playbench_core::Address;
use playbench_core::project::Record;
use playbench_core::ron::Node;
use playbench_core::schema::{Role, Schema};
use playbench_core::text::Span;
use playbench_core::wording::excerpt;

use crate::client::File;
use crate::cursor::{Cursor, Target, parse, touches};
use crate::edits::workspace_edit;

/// The record that the target names, whether or not it is there.
pub(crate) fn referred_record(schema: &Schema, target: Target<'_>) -> Option<Address> {
    let value = target.value()?;
    match schema[value.shape].role() {
        Role::Reference(collection) => Some(Address::new(collection, value.key_name())),
        _ => None,
    }
}

/// The records that stand in a file.
fn records<'a>(file: &File<'a>) -> Vec<Record<'a>> {
    let collections = file.project.collection_of(&file.path).into_iter();
    let mut parsed_files = collections.flat_map(|own| file.project.parsed_files_of(&own.name));
    let parsed = parsed_files.find(|parsed| parsed.paths.iter().any(|path| *path == file.path));
    parsed
        .into_iter()
        .flat_map(|parsed| parsed.records())
        .collect()
}

/// The record whose text holds the offset. A record with files of its own holds all of them.
fn record_at<'a>(file: &File<'a>, offset: usize) -> Option<Record<'a>> {
    let holds = |record: &Record<'_>| {
        record
            .key()
            .into_iter()
            .chain(record.node())
            .any(|node| touches(node, offset))
    };
    records(file)
        .into_iter()
        .find(|record| record.has_own_files() || holds(record))
}

/// The record that a reference at the offset names, and where that is written.
fn reference_at(file: &File<'_>, offset: usize) -> Option<(Address, Span)> {
    let document = parse(&file.path, file.lines.text.clone())?;
    let cursor = Cursor::at(file.project, &file.path, &document, offset)?;
    let found = |target: &Target<'_>| {
        Some((
            referred_record(cursor.schema, *target)?,
            target.value()?.node.span(),
        ))
    };
    cursor.targets.iter().find_map(found)
}

/// The record whose id is at the offset, in a reference or as its own. One that is named by its file has its first bracket for that.
fn id_at(file: &File<'_>, offset: usize) -> Option<(Address, Span)> {
    reference_at(file, offset).or_else(|| {
        let record = record_at(file, offset).filter(|_| file.path.has_extension("ron"))?;
        let span = record
            .id_node()
            .map(Node::span)
            .or(record.node().map(Node::head))?;
        (span.start()..=span.end())
            .contains(&offset)
            .then(|| (record.address(), span))
    })
}

fn location_of(file: &File<'_>, address: &Address) -> Option<Location> {
    let (path, span) = file.project.record(address)?.id_place();
    Some(file.other(path)?.location(span))
}

pub(crate) fn definition(file: &File<'_>, offset: usize) -> Option<Location> {
    if let Some((address, _)) = id_at(file, offset) {
        return location_of(file, &address);
    }
    let document = parse(&file.path, file.lines.text.clone())?;
    let cursor = Cursor::at(file.project, &file.path, &document, offset)?;
    let value = cursor.targets.first()?.value()?;
    let (path, _) = file
        .project
        .named_file(cursor.schema[value.shape].role(), &value.node.key())?;
    let path = file
        .project
        .version_of(&path)
        .map(|_| file.project.stored_path(&path))?;
    Some(file.other(&path)?.location(Span::default()))
}

pub(crate) fn references(
    file: &File<'_>,
    offset: usize,
    with_definition: bool,
) -> Option<Vec<Location>> {
    let address = reference_at(file, offset)
        .map(|(address, _)| address)
        .or_else(|| Some(record_at(file, offset)?.address()))?;
    let mut locations = Vec::from_iter(location_of(file, &address).filter(|_| with_definition));
    for uses in file
        .project
        .uses_of(&address)
        .chunk_by(|a, b| a.file == b.file)
    {
        let other = file.other(&uses[0].file)?;
        locations.extend(uses.iter().map(|used| other.location(used.span)));
    }
    Some(locations)
}

pub(crate) fn renamed_text(file: &File<'_>, offset: usize) -> Option<PrepareRenameResponse> {
    let (address, span) = id_at(file, offset)?;
    Some(PrepareRenameResponse::RangeWithPlaceholder {
        range: file.lines.range(span.range()),
        placeholder: address.id().to_owned(),
    })
}

/// The edits of `playbench rename`, or why there are none.
pub(crate) fn rename(file: &File<'_>, offset: usize, id: &str) -> Result<WorkspaceEdit, String> {
    let (address, _) = id_at(file, offset)
        .ok_or("only a record can be renamed: at its id, or at a reference to it")?;
    let mut transaction = Transaction::new(file.project, "");
    transaction
        .rename(&address, id)
        .map_err(|error| format!("`{address}` is not renamed: {error}"))?;
    workspace_edit(file, transaction.project())
}

/// The records with their fields. A client that takes no tree gets the records alone.
#[expect(deprecated, reason = "the protocol's types have a field `deprecated`")]
pub(crate) fn outline(file: &File<'_>) -> Option<DocumentSymbolResponse> {
    let symbol = |name: &str, kind, detail, whole: Span, head: Span| DocumentSymbol {
        // Clients refuse a symbol with no name.
        name: if name.trim().is_empty() {
            format!("{name:?}")
        } else {
            name.to_owned()
        },
        detail,
        kind,
        tags: None,
        deprecated: None,
        range: file.lines.range(whole.range()),
        selection_range: file.lines.range(head.range()),
        children: None,
    };
    let from_to =
        |first: Node<'_>, last: Node<'_>| Span::new(first.span().start(), last.span().end());
    let field = |(name, value): (Node<'_>, Node<'_>)| {
        symbol(
            &name.key(),
            SymbolKind::FIELD,
            Some(excerpt(value.source())),
            from_to(name, value),
            name.span(),
        )
    };
    let of_record = |record: Record<'_>| {
        let node = record.node()?;
        let (whole, head) = (
            from_to(record.key().unwrap_or(node), node),
            record.id_node().map_or(node.head(), Node::span),
        );
        Some(DocumentSymbol {
            children: Some(
                record
                    .typed_node()?
                    .required()
                    .node
                    .entries()
                    .map(field)
                    .collect(),
            ),
            ..symbol(
                record.id(),
                SymbolKind::STRUCT,
                record.names().next().map(Into::into),
                whole,
                head,
            )
        })
    };
    let symbols = file
        .path
        .has_extension("ron")
        .then(|| records(file))?
        .into_iter()
        .filter_map(of_record);
    let capabilities = file
        .client
        .capabilities
        .text_document
        .as_ref()
        .and_then(|own| own.document_symbol.as_ref());
    if capabilities.is_some_and(|own| own.hierarchical_document_symbol_support == Some(true)) {
        return Some(DocumentSymbolResponse::Nested(symbols.collect()));
    }
    let flat = |symbol: DocumentSymbol| SymbolInformation {
        name: symbol.name,
        kind: symbol.kind,
        tags: None,
        deprecated: None,
        location: Location::new(file.uri.clone(), symbol.range),
        container_name: None,
    };
    Some(DocumentSymbolResponse::Flat(symbols.map(flat).collect()))
}
