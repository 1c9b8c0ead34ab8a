//! Turns what differs between two versions of a project into edits for the client to make.

use lsp_types::{
    CreateFile, DocumentChangeOperation as Operation, DocumentChanges, OneOf,
    OptionalVersionedTextDocumentIdentifier, RenameFile, ResourceOp, ResourceOperationKind,
    TextDocumentEdit, TextEdit, WorkspaceEdit,
};
use playbench_core::ron::tokens;
use playbench_core::{Project, ProjectPath};
use similar::{Algorithm, DiffTag};

use crate::client::File;

/// The edits that give a file the text `new`. Each replaces whole tokens.
fn text_edits(file: &File<'_>, new: &str) -> Vec<TextEdit> {
    let [old, new] = [file.lines.text.as_str(), new]
        .map(|text| Vec::from_iter(tokens(text).map(|(_, range)| &text[range])));
    let (mut edits, mut start) = (Vec::new(), 0);
    for operation in similar::capture_diff_slices(Algorithm::Myers, &old, &new) {
        let end = start
            + old[operation.old_range()]
                .iter()
                .map(|token| token.len())
                .sum::<usize>();
        if operation.tag() != DiffTag::Equal {
            edits.push(TextEdit::new(
                file.lines.range(start..end),
                new[operation.new_range()].concat(),
            ));
        }
        start = end;
    }
    edits
}

/// The edits that turn the project of `file` into `after`, which may have moved files but has deleted none.
pub(crate) fn workspace_edit(file: &File<'_>, after: &Project) -> Result<WorkspaceEdit, String> {
    let (old, new) = (file.project.files(), after.files());
    let (mut gone, kept): (Vec<_>, Vec<_>) = old
        .differences(new)
        .into_iter()
        .partition(|path| !new.contains(path));
    let named = |path: &ProjectPath| {
        file.other(path)
            .ok_or_else(|| format!("`{path}` has no URI"))
    };
    let (mut creations, mut edits, mut moves) = (Vec::new(), Vec::new(), Vec::new());
    for path in kept {
        let mut source = named(&path)?;
        if !old.contains(&path) {
            // Any file of its kind would do, with the right edits. One with the same bytes needs none.
            let is_same = |own: &ProjectPath| old.get(own) == new.get(&path);
            let is_of_kind =
                |own: &ProjectPath| own.has_extension("csv") == path.has_extension("csv");
            match gone
                .iter()
                .position(is_same)
                .or(gone.iter().position(is_of_kind))
            {
                Some(position) => {
                    let new_uri =
                        std::mem::replace(&mut source, named(&gone.remove(position))?).uri;
                    moves.push(ResourceOp::Rename(RenameFile {
                        old_uri: source.uri.clone(),
                        new_uri,
                        options: None,
                        annotation_id: None,
                    }));
                }
                None => creations.push(ResourceOp::Create(CreateFile {
                    uri: source.uri.clone(),
                    options: None,
                    annotation_id: None,
                })),
            }
        }
        let own = text_edits(&source, &after.text(&path).unwrap_or_default());
        if !own.is_empty() {
            edits.push((source, own));
        }
    }
    let workspace = file.client.capabilities.workspace.as_ref();
    let capabilities = workspace
        .and_then(|own| own.workspace_edit.clone())
        .unwrap_or_default();
    let operations = capabilities.resource_operations.unwrap_or_default();
    if !moves.is_empty() && !operations.contains(&ResourceOperationKind::Rename)
        || !creations.is_empty() && !operations.contains(&ResourceOperationKind::Create)
    {
        return Err(
            "this renames or makes a file, which the text editor cannot do: use `playbench rename`"
                .to_owned(),
        );
    }
    if capabilities.document_changes != Some(true) && moves.is_empty() && creations.is_empty() {
        return Ok(WorkspaceEdit::new(
            edits
                .into_iter()
                .map(|(file, edits)| (file.uri, edits))
                .collect(),
        ));
    }
    let edits = edits.into_iter().map(|(file, edits)| {
        Operation::Edit(TextDocumentEdit {
            text_document: OptionalVersionedTextDocumentIdentifier {
                uri: file.uri,
                version: file.version,
            },
            edits: edits.into_iter().map(OneOf::Left).collect(),
        })
    });
    let all = creations
        .into_iter()
        .map(Operation::Op)
        .chain(edits)
        .chain(moves.into_iter().map(Operation::Op));
    Ok(WorkspaceEdit {
        document_changes: Some(DocumentChanges::Operations(all.collect())),
        ..WorkspaceEdit::default()
    })
}
