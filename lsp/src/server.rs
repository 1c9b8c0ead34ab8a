//! The main loop: it takes messages, changes on disk and finished checks in turn.

use std::io::{self, BufRead, Write};
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{
    self, DidChangeTextDocument, DidCloseTextDocument, DidOpenTextDocument, DidSaveTextDocument,
    Exit, LogMessage, Notification as _, PublishDiagnostics,
};
use lsp_types::request::{
    CodeActionRequest, Completion, DocumentSymbolRequest, GotoDefinition, HoverRequest, Initialize,
    PrepareRenameRequest, References, Rename, Request as _, Shutdown,
};
use lsp_types::{
    CodeActionParams, DidChangeTextDocumentParams, DidOpenTextDocumentParams, InitializeParams,
    LogMessageParams, MessageType, ReferenceParams, RenameParams, TextDocumentIdentifier,
    TextDocumentPositionParams, Url,
};
use playbench_core::project::place_in_project;
use playbench_core::{Finding, Project, ProjectPath};
use playbench_sim::Games;
use rayon::{ThreadPool, ThreadPoolBuilder};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value as Json, json};

use crate::client::{Buffer, Client, File};
use crate::projects::OpenProject;
use crate::{completion, fixes, hover, navigation, transport};

/// How long load findings wait for play findings, so that those do not blink at each key.
const PLAY_FINDINGS_WAIT: Duration = Duration::from_millis(20);

/// A project is named by its position among those that are open.
enum Event {
    Message(Result<Message, String>),
    EndOfInput,
    ChangedOnDisk(usize, Vec<ProjectPath>),
    Checked(usize, Project, Vec<Finding>),
}

/// The parameters that every message about a file has.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct AboutFile {
    text_document: TextDocumentIdentifier,
}

type Refusal = (ErrorCode, String);

fn read<T: DeserializeOwned>(params: &Json) -> Result<T, Refusal> {
    T::deserialize(params).map_err(|error| (ErrorCode::InvalidParams, error.to_string()))
}

struct Server<'a> {
    games: &'a Games,
    output: &'a mut dyn Write,
    events: Sender<Event>,
    /// Play findings have threads of their own, so that parsing what is typed does not queue behind them.
    workers: Arc<ThreadPool>,
    client: Client,
    projects: Vec<OpenProject>,
    is_initialized: bool,
    is_shut_down: bool,
}

/// Serves one client until it says `exit`, or its `input` ends. That is a success if it has asked for `shutdown` first.
pub fn serve(
    games: &Games,
    mut input: impl BufRead + Send + 'static,
    mut output: impl Write,
) -> io::Result<ExitCode> {
    let (sender, events) = mpsc::channel();
    let mut server = Server {
        games,
        output: &mut output,
        events: sender.clone(),
        workers: Arc::new(ThreadPoolBuilder::new().build().map_err(io::Error::other)?),
        client: Client::default(),
        projects: Vec::new(),
        is_initialized: false,
        is_shut_down: false,
    };
    thread::spawn(move || {
        while let Some(message) = transport::read(&mut input) {
            sender.send(Event::Message(message)).unwrap_or_default();
        }
        sender.send(Event::EndOfInput).unwrap_or_default();
    });
    // When diagnostics are to be published at the latest.
    let mut deadline = None;
    loop {
        let wait = deadline.map_or(Duration::MAX, |due: Instant| {
            due.saturating_duration_since(Instant::now())
        });
        let event = match events.recv_timeout(wait) {
            Ok(event) => Some(event),
            Err(RecvTimeoutError::Timeout) => None,
            Err(RecvTimeoutError::Disconnected) => Some(Event::EndOfInput),
        };
        match event {
            Some(Event::Message(Ok(Message::Notification(message))))
                if message.method == Exit::METHOD =>
            {
                break;
            }
            Some(Event::EndOfInput) => break,
            Some(event) => {
                server.handle(event)?;
                deadline.get_or_insert(Instant::now() + PLAY_FINDINGS_WAIT);
            }
            None => {}
        }
        server.start_checks();
        let is_due = deadline.is_some_and(|due| due <= Instant::now());
        if is_due || server.projects.iter().all(OpenProject::is_checked) {
            server.publish()?;
            deadline = None;
        }
    }
    Ok(ExitCode::from(u8::from(!server.is_shut_down)))
}

impl Server<'_> {
    fn handle(&mut self, event: Event) -> io::Result<()> {
        match event {
            Event::Message(Ok(Message::Request(Request { id, method, params }))) => {
                let response = match self.answer(&method, &params) {
                    Ok(result) => Response::new_ok(id, result),
                    Err((code, message)) => Response::new_err(id, code as i32, message),
                };
                Message::from(response).write(&mut self.output)?;
            }
            Event::Message(Ok(Message::Notification(Notification { method, params }))) => {
                if let Err((_, reason)) = self.take_note(&method, &params) {
                    self.log(format!("`{method}` is ignored: {reason}"))?;
                }
            }
            Event::Message(Err(reason)) => {
                self.log(format!("a malformed message is ignored: {reason}"))?;
            }
            Event::ChangedOnDisk(position, paths) => {
                self.projects[position].update(&self.client, &paths);
            }
            Event::Checked(position, project, findings) => {
                self.projects[position].end_check(project, findings);
            }
            Event::Message(Ok(Message::Response(_))) | Event::EndOfInput => {}
        }
        Ok(())
    }

    fn notify<N: notification::Notification>(&mut self, params: N::Params) -> io::Result<()> {
        Message::from(Notification::new(N::METHOD.to_owned(), params)).write(&mut self.output)
    }

    fn log(&mut self, message: String) -> io::Result<()> {
        self.notify::<LogMessage>(LogMessageParams {
            typ: MessageType::WARNING,
            message,
        })
    }

    fn start_checks(&mut self) {
        for (position, open) in self.projects.iter_mut().enumerate() {
            let events = self.events.clone();
            open.start_check(self.games, &self.workers, move |project, findings| {
                events
                    .send(Event::Checked(position, project, findings))
                    .unwrap_or_default();
            });
        }
    }

    fn publish(&mut self) -> io::Result<()> {
        for news in Vec::from_iter(
            self.projects
                .iter_mut()
                .flat_map(|open| open.news(&self.client)),
        ) {
            self.notify::<PublishDiagnostics>(news)?;
        }
        Ok(())
    }

    /// The position of the project that holds `file`, which is opened if it is not yet, and the file's path in it.
    fn project_of(&mut self, file: &Path) -> Result<Option<(usize, ProjectPath)>, Refusal> {
        let Some((root, path)) = place_in_project(file) else {
            return Ok(None);
        };
        let known = self
            .projects
            .iter()
            .position(|open| open.project.root() == root);
        let position = known.unwrap_or(self.projects.len());
        if known.is_none() {
            let events = self.events.clone();
            let on_change = move |paths: &[ProjectPath]| {
                events
                    .send(Event::ChangedOnDisk(position, paths.to_vec()))
                    .unwrap_or_default();
            };
            let mut open = OpenProject::open(&root, self.games, on_change)
                .map_err(|error| (ErrorCode::RequestFailed, error.to_string()))?;
            open.update(&self.client, &[]);
            self.projects.push(open);
        }
        Ok(Some((position, path)))
    }

    fn initialize(&mut self, params: InitializeParams) -> Json {
        (self.client, self.is_initialized) = (Client::new(params.capabilities), true);
        #[expect(deprecated, reason = "some clients name their folder only there")]
        let root = params.root_uri;
        let folders = params
            .workspace_folders
            .into_iter()
            .flatten()
            .map(|folder| folder.uri);
        for folder in folders
            .chain(root)
            .filter_map(|uri| uri.to_file_path().ok())
        {
            // One that cannot be opened says so when a file of it is.
            let _ = self.project_of(&ProjectPath::manifest().under(&folder));
        }
        json!({
            "serverInfo": {"name": "playbench", "version": env!("CARGO_PKG_VERSION")},
            "capabilities": {
                "positionEncoding": self.client.columns.kind(),
                "textDocumentSync": {"openClose": true, "change": lsp_types::TextDocumentSyncKind::INCREMENTAL, "save": true},
                "completionProvider": {"triggerCharacters": ["\"", "(", "[", "{", ":", "/"]},
                "codeActionProvider": {"codeActionKinds": [lsp_types::CodeActionKind::QUICKFIX]},
                "renameProvider": {"prepareProvider": true},
                "hoverProvider": true,
                "definitionProvider": true,
                "referencesProvider": true,
                "documentSymbolProvider": true,
            },
        })
    }

    fn take_note(&mut self, method: &str, params: &Json) -> Result<(), Refusal> {
        let methods = [
            DidOpenTextDocument::METHOD,
            DidChangeTextDocument::METHOD,
            DidSaveTextDocument::METHOD,
            DidCloseTextDocument::METHOD,
        ];
        if !self.is_initialized || !methods.contains(&method) {
            return Ok(());
        }
        let Ok(file) = read::<AboutFile>(params)?.text_document.uri.to_file_path() else {
            return Ok(());
        };
        let Client {
            buffers, columns, ..
        } = &mut self.client;
        match method {
            DidOpenTextDocument::METHOD => {
                let item = read::<DidOpenTextDocumentParams>(params)?.text_document;
                let buffer = Buffer {
                    uri: item.uri,
                    version: item.version,
                    contents: item.text.into(),
                    place: None,
                };
                buffers.insert(file.clone(), buffer);
            }
            DidChangeTextDocument::METHOD => {
                let params = read::<DidChangeTextDocumentParams>(params)?;
                let buffer = buffers
                    .get_mut(&file)
                    .ok_or((ErrorCode::InvalidParams, "the file is not open".to_owned()))?;
                buffer.version = params.text_document.version;
                for change in params.content_changes {
                    buffer.change(change, *columns);
                }
            }
            DidCloseTextDocument::METHOD => _ = buffers.remove(&file),
            _ => {}
        }
        if let Some(buffer) = buffers.get_mut(&file) {
            buffer.place = place_in_project(&file);
        }
        if let Some((position, path)) = self.project_of(&file)? {
            let hints = Vec::from_iter((method != DidChangeTextDocument::METHOD).then_some(path));
            self.projects[position].update(&self.client, &hints);
        }
        Ok(())
    }

    fn answer(&mut self, method: &str, params: &Json) -> Result<Json, Refusal> {
        let refused = |reason: String| (ErrorCode::RequestFailed, reason);
        let offset = |file: &File<'_>| {
            Ok(file
                .lines
                .offset(read::<TextDocumentPositionParams>(params)?.position))
        };
        match method {
            Initialize::METHOD if !self.is_initialized => Ok(self.initialize(read(params)?)),
            _ if !self.is_initialized => Err((
                ErrorCode::ServerNotInitialized,
                "`initialize` comes first".to_owned(),
            )),
            _ if self.is_shut_down => Err((
                ErrorCode::InvalidRequest,
                "the server is shut down".to_owned(),
            )),
            Shutdown::METHOD => {
                self.is_shut_down = true;
                Ok(Json::Null)
            }
            Completion::METHOD => self.about(params, |file, _| {
                Ok(json!(completion::at(file, offset(file)?)))
            }),
            HoverRequest::METHOD => {
                self.about(params, |file, _| Ok(json!(hover::at(file, offset(file)?))))
            }
            GotoDefinition::METHOD => self.about(params, |file, _| {
                Ok(json!(navigation::definition(file, offset(file)?)))
            }),
            References::METHOD => self.about(params, |file, _| {
                let context = read::<ReferenceParams>(params)?.context;
                Ok(json!(navigation::references(
                    file,
                    offset(file)?,
                    context.include_declaration
                )))
            }),
            DocumentSymbolRequest::METHOD => {
                self.about(params, |file, _| Ok(json!(navigation::outline(file))))
            }
            CodeActionRequest::METHOD => self.about(params, |file, open| {
                Ok(json!(fixes::within(
                    file,
                    &open.findings(),
                    read::<CodeActionParams>(params)?.range
                )))
            }),
            PrepareRenameRequest::METHOD => self.about(params, |file, _| {
                Ok(json!(navigation::renamed_text(file, offset(file)?)))
            }),
            Rename::METHOD => {
                // The edits are to files that are not open too, so those must be as they are this moment.
                for open in &mut self.projects {
                    open.update(&self.client, &[ProjectPath::root()]);
                }
                let id = read::<RenameParams>(params)?.new_name;
                self.about(params, |file, _| {
                    Ok(json!(
                        navigation::rename(file, offset(file)?, &id).map_err(refused)?
                    ))
                })
            }
            _ => Err((
                ErrorCode::MethodNotFound,
                format!("there is no method `{method}`"),
            )),
        }
    }

    /// The answer about a file of a project. About any other there is none.
    fn about(
        &mut self,
        params: &Json,
        answer: impl FnOnce(&File<'_>, &OpenProject) -> Result<Json, Refusal>,
    ) -> Result<Json, Refusal> {
        let uri: Url = read::<AboutFile>(params)?.text_document.uri;
        let place = uri
            .to_file_path()
            .map_or(Ok(None), |file| self.project_of(&file))?;
        let open = place.map(|(position, path)| (&self.projects[position], path));
        match open.and_then(|(open, path)| Some((self.client.file(&open.project, &path)?, open))) {
            Some((file, open)) => answer(&file, open),
            None => Ok(Json::Null),
        }
    }
}
