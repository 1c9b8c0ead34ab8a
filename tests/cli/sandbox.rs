//! A folder to run the binary in.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value as Json;
use tempfile::TempDir;

pub(crate) const FURNITURE: &str = "sokoban/furniture.ron";

pub(crate) struct Sandbox(TempDir);

#[derive(Debug)]
pub(crate) struct Outcome {
    pub(crate) status: Option<i32>,
    pub(crate) output: String,
    pub(crate) errors: String,
}

impl Outcome {
    pub(crate) fn of(command: &mut Command) -> Self {
        let result = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            status: result.status.code(),
            output: text(result.stdout),
            errors: text(result.stderr),
        }
    }

    pub(crate) fn json(&self) -> Json {
        serde_json::from_str(&self.output).unwrap_or_else(|error| panic!("{error} in {self:?}"))
    }

    #[track_caller]
    pub(crate) fn succeeded(self) -> Self {
        assert_eq!(self.status, Some(0), "{self:?}");
        self
    }

    #[track_caller]
    pub(crate) fn failed_with(&self, status: i32, words: &str) {
        assert!(
            self.status == Some(status) && self.errors.contains(words) && self.output.is_empty(),
            "{self:?}"
        );
    }
}

/// A path in the repository.
pub(crate) fn source(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub(crate) fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let target = to.join(entry.file_name());
        if entry.path().is_dir() {
            copy_folder(&entry.path(), &target);
        } else {
            fs::copy(entry.path(), target).map(drop).unwrap();
        }
    }
}

impl Sandbox {
    pub(crate) fn empty() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// A copy of a project in the repository.
    pub(crate) fn of(project: &str) -> Self {
        let sandbox = Self::empty();
        copy_folder(&source(project), sandbox.0.path());
        sandbox
    }

    pub(crate) fn sample() -> Self {
        Self::of("content")
    }

    /// The sample, in this folder of a repository that has it in its one commit.
    pub(crate) fn sample_in(folder: &str) -> Self {
        let sandbox = Self::empty();
        copy_folder(&source("content"), &sandbox.path(folder));
        sandbox.commit();
        sandbox
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub(crate) fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub(crate) fn command(&self, arguments: &[&str]) -> Command {
        let mut command = self.program(env!("CARGO_BIN_EXE_playbench"));
        command.args(arguments);
        command
    }

    /// A program that is run in the folder, with none of the user's settings for Git.
    pub(crate) fn program(&self, name: &str) -> Command {
        let mut command = Command::new(name);
        let settings = [
            ("user.name", "Test"),
            ("user.email", "test@example.com"),
            ("init.defaultBranch", "main"),
            ("protocol.file.allow", "always"),
        ];
        for (index, (key, value)) in settings.iter().enumerate() {
            command
                .env(format!("GIT_CONFIG_KEY_{index}"), key)
                .env(format!("GIT_CONFIG_VALUE_{index}"), value);
        }
        command
            .current_dir(self.0.path())
            .env("GIT_CONFIG_COUNT", settings.len().to_string())
            .env("GIT_CONFIG_GLOBAL", self.path("no-such-file"))
            .env("GIT_CONFIG_NOSYSTEM", "1")
            .env("NO_COLOR", "1");
        command
    }

    /// Runs Git with these arguments, which are separated by spaces.
    pub(crate) fn try_git(&self, arguments: &str) -> Outcome {
        Outcome::of(self.program("git").args(arguments.split(' ')))
    }

    #[track_caller]
    pub(crate) fn git(&self, arguments: &str) -> String {
        self.try_git(arguments).succeeded().output
    }

    /// Commits all that is in the folder, which becomes a repository if it is none.
    pub(crate) fn commit(&self) {
        for arguments in ["init", "add --all", "commit --message Work"] {
            self.git(arguments);
        }
    }

    pub(crate) fn run(&self, arguments: &[&str]) -> Outcome {
        Outcome::of(&mut self.command(arguments))
    }

    /// Plays headless, and returns the answer to each of these commands, which are separated by `, `.
    pub(crate) fn play(&self, arguments: &[&str], commands: &str) -> Vec<Json> {
        self.write("commands.txt", commands.replace(", ", "\n"));
        let mut command = self.command(&["play", "--headless"]);
        command
            .args(arguments)
            .stdin(std::fs::File::open(self.path("commands.txt")).unwrap());
        let output = Outcome::of(&mut command).succeeded().output;
        let events = output
            .lines()
            .map(|line| serde_json::from_str::<Json>(line).unwrap());
        events.filter(|event| event["event"] != "ready").collect()
    }

    pub(crate) fn get(&self, address: &str) -> Json {
        self.run(&["get", address]).succeeded().json()
    }
}
