//! What the server knows of the text editor: what it can do, and the files that it has open.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use lsp_types::{ClientCapabilities, Location, TextDocumentContentChangeEvent, Url};
use playbench_core::files::Contents;
use playbench_core::text::{BYTE_ORDER_MARK, Span};
use playbench_core::{Project, ProjectPath};

use crate::lines::{Columns, Lines};

/// A file as the client has it, saved or not.
pub(crate) struct Buffer {
    /// As the client spells it.
    pub(crate) uri: Url,
    pub(crate) version: i32,
    pub(crate) contents: Contents,
    /// The folder of its project, and its path in that.
    pub(crate) place: Option<(PathBuf, ProjectPath)>,
}

impl Buffer {
    pub(crate) fn change(&mut self, change: TextDocumentContentChangeEvent, columns: Columns) {
        self.contents = match change.range.zip(self.contents.text()) {
            Some((range, old)) => {
                let lines = Lines::new(old.clone(), 0, columns);
                let [start, end] = [range.start, range.end].map(|position| lines.offset(position));
                [&old[..start], &change.text, &old[end.max(start)..]]
                    .concat()
                    .into()
            }
            None => change.text.into(),
        };
    }
}

#[derive(Default)]
pub(crate) struct Client {
    pub(crate) capabilities: ClientCapabilities,
    pub(crate) columns: Columns,
    pub(crate) buffers: HashMap<PathBuf, Buffer>,
}

impl Client {
    pub(crate) fn new(capabilities: ClientCapabilities) -> Self {
        let offered = capabilities
            .general
            .iter()
            .flat_map(|general| general.position_encodings.iter().flatten());
        Self {
            columns: offered
                .filter_map(Columns::named)
                .next()
                .unwrap_or_default(),
            capabilities,
            buffers: HashMap::new(),
        }
    }

    /// A file of a project, as this client names and counts it.
    pub(crate) fn file<'a>(&'a self, project: &'a Project, path: &ProjectPath) -> Option<File<'a>> {
        let place = path.under(project.root());
        let buffer = self.buffers.get(&place);
        let text: Arc<String> = project.text(path).unwrap_or_default();
        // A client takes the byte-order mark off a file that it opens.
        let has_mark = buffer.is_none() && text.starts_with(BYTE_ORDER_MARK);
        Some(File {
            client: self,
            project,
            path: path.clone(),
            uri: buffer
                .map(|own| own.uri.clone())
                .or_else(|| Url::from_file_path(place).ok())?,
            version: buffer.map(|own| own.version),
            lines: Lines::new(
                text,
                if has_mark { BYTE_ORDER_MARK.len() } else { 0 },
                self.columns,
            ),
        })
    }
}

/// A file in one version of its project.
pub(crate) struct File<'a> {
    pub(crate) client: &'a Client,
    pub(crate) project: &'a Project,
    pub(crate) path: ProjectPath,
    pub(crate) uri: Url,
    /// That of its buffer, if it is open.
    pub(crate) version: Option<i32>,
    pub(crate) lines: Lines,
}

impl<'a> File<'a> {
    /// Another file of the same project.
    pub(crate) fn other(&self, path: &ProjectPath) -> Option<Self> {
        self.client.file(self.project, path)
    }

    pub(crate) fn location(&self, span: Span) -> Location {
        Location::new(self.uri.clone(), self.lines.range(span.range()))
    }
}
