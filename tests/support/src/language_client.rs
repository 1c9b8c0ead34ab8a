//! A client of the language server, which is a process of its own.

use std::io::{BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use lsp_server::{Message, Notification, Request};
use lsp_types::Url;
use serde_json::{Value as Json, json};

/// It waits for each answer, and keeps the diagnostics that come meanwhile.
pub struct LanguageClient {
    server: Child,
    output: BufReader<ChildStdout>,
    diagnostics: Vec<Json>,
    count: i32,
}

/// The URI of a file.
pub fn uri(file: &Path) -> String {
    Url::from_file_path(file)
        .expect("the path is absolute")
        .into()
}

impl LanguageClient {
    /// Starts the server, and gives what it answers to `initialize`.
    pub fn start(server: &mut Command, capabilities: &Json) -> (Self, Json) {
        let mut server = server
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .expect("it starts");
        let output = BufReader::new(server.stdout.take().expect("it is piped"));
        let mut client = Self {
            server,
            output,
            diagnostics: Vec::new(),
            count: 0,
        };
        let result = client
            .ask("initialize", json!({"capabilities": capabilities}))
            .expect("it is initialized");
        client.tell("initialized", json!({}));
        (client, result)
    }

    /// Sends any bytes.
    pub fn send(&mut self, bytes: &[u8]) {
        self.server
            .stdin
            .as_mut()
            .expect("it is piped")
            .write_all(bytes)
            .expect("the server reads");
    }

    fn send_message(&mut self, message: impl Into<Message>) {
        let mut bytes = Vec::new();
        message.into().write(&mut bytes).expect("it is JSON");
        self.send(&bytes);
    }

    /// Sends a notification.
    pub fn tell(&mut self, method: &str, params: Json) {
        self.send_message(Notification::new(method.to_owned(), params));
    }

    /// The result of a request, or the message of its error.
    pub fn ask(&mut self, method: &str, params: Json) -> Result<Json, String> {
        self.count += 1;
        self.send_message(Request::new(self.count.into(), method.to_owned(), params));
        loop {
            if let Message::Response(response) = self.receive() {
                assert_eq!(response.id, self.count.into());
                return response.response_result.map_err(|error| error.message);
            }
        }
    }

    fn receive(&mut self) -> Message {
        let message = Message::read(&mut self.output)
            .expect("it is well formed")
            .expect("the server has not ended");
        if let Message::Notification(Notification { method, params }) = &message
            && method == "textDocument/publishDiagnostics"
        {
            self.diagnostics.retain(|own| own["uri"] != params["uri"]);
            self.diagnostics.push(params.clone());
        }
        message
    }

    /// Opens a file with this text, or gives it that. Returns the version of its buffer.
    pub fn open(&mut self, file: &Path, text: &str) -> i32 {
        self.count += 1;
        let item =
            json!({"uri": uri(file), "languageId": "ron", "version": self.count, "text": text});
        self.tell("textDocument/didOpen", json!({"textDocument": item}));
        self.count
    }

    /// Replaces a range of an open file. Returns the version of its buffer.
    pub fn change(&mut self, file: &Path, range: &Json, text: &str) -> i32 {
        self.count += 1;
        let document = json!({"uri": uri(file), "version": self.count});
        self.tell(
            "textDocument/didChange",
            json!({"textDocument": document, "contentChanges": [{"range": range, "text": text}]}),
        );
        self.count
    }

    /// Waits until the parameters of a file's latest diagnostics are `wanted`, and returns those diagnostics.
    pub fn diagnostics(&mut self, file: &Path, wanted: impl Fn(&Json) -> bool) -> Json {
        loop {
            if let Some(own) = self
                .diagnostics
                .iter()
                .find(|own| own["uri"] == uri(file) && wanted(own))
            {
                return own["diagnostics"].clone();
            }
            self.receive();
        }
    }

    /// Says `exit`, and returns the server's exit status.
    pub fn exit(mut self) -> Option<i32> {
        self.tell("exit", Json::Null);
        self.server.wait().expect("it ends").code()
    }
}
