//! A project that the client has files of: the disk with the buffers over it, and its diagnostics.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use std::sync::Arc;
use std::thread;

use lsp_types::{Diagnostic, DiagnosticSeverity, NumberOrString, PublishDiagnosticsParams};
use playbench_core::files::{self, is_document, is_ignored_name};
use playbench_core::project::{Folder, read_folder};
use playbench_core::watch::Watcher;
use playbench_core::{Finding, OpenError, Project, ProjectPath, Severity, Watching};
use playbench_sim::{Games, Memo, with_load_findings};
use rayon::ThreadPool;

use crate::client::{Client, File};

/// What the client was last told of a file.
#[derive(PartialEq)]
struct Published {
    file_version: Option<u64>,
    buffer_version: Option<i32>,
    findings: Vec<Finding>,
}

pub(crate) struct OpenProject {
    disk: Folder,
    pub(crate) project: Project,
    memo: Memo,
    /// The last version whose play findings are known, and those.
    checked: Option<(Project, Vec<Finding>)>,
    is_checking: bool,
    published: HashMap<ProjectPath, Published>,
    _watcher: Watcher,
}

impl OpenProject {
    /// `on_change` is called on another thread, with the paths that have changed on disk.
    pub(crate) fn open(
        root: &Path,
        games: &Games,
        on_change: impl Fn(&[ProjectPath]) + Send + 'static,
    ) -> Result<Self, OpenError> {
        let disk = read_folder(root)?;
        let project = Project::from_files(&disk.root, games.definitions(), disk.files.clone());
        Ok(Self {
            _watcher: Watcher::start(&project, Watching::Events, move |_, changed| {
                on_change(changed);
            }),
            disk,
            project,
            memo: Memo::default(),
            checked: None,
            is_checking: false,
            published: HashMap::new(),
        })
    }

    /// Takes in the client's buffers, and what has changed on disk at or under `hints`.
    pub(crate) fn update(&mut self, client: &Client, hints: &[ProjectPath]) {
        self.disk.rescan(hints);
        let mut files = self.disk.files.clone();
        for (path, contents) in self.buffers(client) {
            files.put(path, Some(files::File::Read(contents.clone())));
        }
        self.project = self.project.with_files(files).with_rescanned_assets(hints);
    }

    /// The buffers that hold content of this project, or would once they are saved.
    fn buffers<'a>(&self, client: &'a Client) -> Vec<(&'a ProjectPath, &'a files::Contents)> {
        let mut buffers = Vec::new();
        for buffer in client.buffers.values() {
            if let Some((root, path)) = &buffer.place
                && *root == self.disk.root
                && (is_document(path) || path.has_extension("json"))
                && !path.as_str().split('/').any(is_ignored_name)
            {
                buffers.push((path, &buffer.contents));
            }
        }
        buffers
    }

    /// Whether the play findings are those of this very version.
    pub(crate) fn is_checked(&self) -> bool {
        self.checked
            .as_ref()
            .is_some_and(|(project, _)| project.is_same(&self.project))
    }

    /// Looks for play findings on another thread, unless they are known or that is under way.
    pub(crate) fn start_check(
        &mut self,
        games: &Games,
        workers: &Arc<ThreadPool>,
        on_end: impl FnOnce(Project, Vec<Finding>) + Send + 'static,
    ) {
        if !self.is_checked() && !std::mem::replace(&mut self.is_checking, true) {
            let (games, project, memo) = (games.clone(), self.project.clone(), self.memo.clone());
            let workers = workers.clone();
            thread::spawn(move || {
                let findings = workers.install(|| games.play_findings(&project, &memo));
                on_end(project, findings);
            });
        }
    }

    pub(crate) fn end_check(&mut self, project: Project, findings: Vec<Finding>) {
        (self.checked, self.is_checking) = (Some((project, findings)), false);
    }

    /// The load findings, with the latest play findings on the files that have not changed since.
    pub(crate) fn findings(&self) -> Vec<Finding> {
        let mut play_findings = Vec::new();
        if let Some((checked, findings)) = &self.checked {
            let is_current = |finding: &&Finding| {
                checked.version_of(&finding.file) == self.project.version_of(&finding.file)
            };
            play_findings.extend(findings.iter().filter(is_current).cloned());
        }
        with_load_findings(&self.project, &play_findings)
    }

    /// The diagnostics of each file for which they are news.
    pub(crate) fn news(&mut self, client: &Client) -> Vec<PublishDiagnosticsParams> {
        let findings = self.findings();
        let by_file = HashMap::<_, _>::from_iter(
            findings
                .chunk_by(|a, b| a.file == b.file)
                .map(|own| (&own[0].file, own)),
        );
        let open = self.buffers(client).into_iter().map(|(path, _)| path);
        let paths = BTreeSet::from_iter(
            by_file
                .keys()
                .copied()
                .chain(self.published.keys())
                .chain(open)
                .cloned(),
        );
        let mut news = Vec::new();
        for path in paths {
            let own = by_file.get(&path).copied().unwrap_or_default();
            let buffer = client.buffers.get(&path.under(&self.disk.root));
            let state = Published {
                file_version: self.project.version_of(&path),
                buffer_version: buffer.map(|own| own.version),
                findings: own.to_vec(),
            };
            if self.published.get(&path) != Some(&state)
                && let Some(file) = client.file(&self.project, &path)
            {
                let diagnostics = own
                    .iter()
                    .map(|finding| diagnostic(&file, finding))
                    .collect();
                news.push(PublishDiagnosticsParams::new(
                    file.uri,
                    diagnostics,
                    file.version,
                ));
            }
            if own.is_empty() && buffer.is_none() {
                self.published.remove(&path);
            } else {
                self.published.insert(path, state);
            }
        }
        news
    }
}

pub(crate) fn diagnostic(file: &File<'_>, finding: &Finding) -> Diagnostic {
    let help = finding.help.iter().map(|help| format!("\nhelp: {help}"));
    Diagnostic {
        range: file.lines.range(finding.span.range()),
        severity: Some(match finding.severity {
            Severity::Error => DiagnosticSeverity::ERROR,
            Severity::Warning => DiagnosticSeverity::WARNING,
            _ => DiagnosticSeverity::INFORMATION,
        }),
        code: Some(NumberOrString::String(finding.code.to_owned())),
        source: Some("playbench".to_owned()),
        message: finding.message.clone() + &String::from_iter(help),
        ..Diagnostic::default()
    }
}
