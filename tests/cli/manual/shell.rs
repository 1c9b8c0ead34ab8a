//! As much of a shell as the manual uses, which never opens a window or a port, and never waits for minutes.

use std::fs;
use std::path::PathBuf;

use crate::sandbox::*;

/// Programs that the manual may show, and that are not run.
const OTHER_PROGRAMS: [&str; 3] = ["cargo", "npx", "ulimit"];

pub(super) struct Shell {
    sandbox: Sandbox,
    /// It starts one level down, so that `..` is in the sandbox too.
    folder: PathBuf,
}

fn words_of(line: &str) -> Result<Vec<String>, String> {
    shlex::split(line).ok_or_else(|| "has an open quote".to_owned())
}

/// Takes an option out of the arguments, and gives its value.
fn take<'a>(arguments: &mut Vec<&'a str>, option: &str) -> Option<&'a str> {
    let at = arguments.iter().position(|&word| word == option)?;
    arguments.drain(at..arguments.len().min(at + 2)).nth(1)
}

fn command_of<'a>(arguments: &[&'a str]) -> &'a str {
    let mut arguments = arguments.to_vec();
    take(&mut arguments, "-C");
    arguments.first().copied().unwrap_or("edit")
}

/// The arguments that do the same with no window and soon, or none if there are no such.
fn brief_form<'a>(arguments: &[&'a str]) -> Option<Vec<&'a str>> {
    let has = |flag| arguments.contains(&flag);
    let mut brief = arguments.to_vec();
    brief.retain(|&word| word != "--watch");
    match command_of(arguments) {
        "edit" | "lobby" => return None,
        "play" if has("--lobby") || arguments.last() == Some(&"play") => return None,
        "play" | "replay" if !has("--headless") => brief.push("--headless"),
        "playtest" if !has("--merge") => {
            take(&mut brief, "--runs");
            // Each shard gets one.
            let shards =
                take(&mut brief.clone(), "--shard").and_then(|shard| shard.split_once('/'));
            brief.extend(["--runs", shards.map_or("1", |(_, count)| count)]);
        }
        _ => {}
    }
    Some(brief)
}

impl Shell {
    pub(super) fn in_sample() -> Self {
        let sandbox = Sandbox::empty();
        let folder = sandbox.path("sample");
        copy_folder(&source("content"), &folder);
        copy_folder(
            &source("tests/fixtures/your-game"),
            &sandbox.path("your-game"),
        );
        Self { sandbox, folder }
    }

    pub(super) fn commit(&self) {
        self.sandbox.commit();
    }

    pub(super) fn save(&self, file: &str, text: &str) {
        fs::write(self.folder.join(file), text).unwrap();
    }

    /// Adds fields to the struct that a RON file holds.
    pub(super) fn add_to(&self, file: &str, fields: &str) {
        let mut text = fs::read_to_string(self.folder.join(file)).unwrap();
        text.insert_str(text.rfind(')').unwrap(), fields);
        self.save(file, &text);
    }

    /// Gives what a line prints, if it exits as it says. Where that is not shown, a brief form of it may run instead.
    pub(super) fn run(&mut self, line: &str, is_shown: bool) -> Result<String, String> {
        let status = line
            .split_once("# exits with ")
            .and_then(|(_, status)| status.parse().ok());
        let words = words_of(line)?;
        let words = Vec::from_iter(words.iter().map(String::as_str));
        let mut printed = String::new();
        for step in words.split(|&word| word == "&&" || word == "&") {
            let is_variable = |word: &&&str| word.contains('=');
            let variables = step.iter().take_while(is_variable).count();
            let (input, arguments) = match step {
                [] => continue,
                _ if step
                    .get(variables)
                    .is_some_and(|program| OTHER_PROGRAMS.contains(program)) =>
                {
                    continue;
                }
                ["cd", folder] => {
                    self.folder.push(folder);
                    continue;
                }
                ["mkdir", folder] => {
                    fs::create_dir(self.folder.join(folder)).unwrap();
                    continue;
                }
                ["cp", file, "."] if let Some(file) = file.strip_prefix("../playbench/") => {
                    let name = file.rsplit('/').next().unwrap();
                    self.save(name, &fs::read_to_string(source(file)).unwrap());
                    continue;
                }
                ["printf", input, "|", "playbench", arguments @ ..] => {
                    (input.replace("\\n", "\n"), arguments)
                }
                ["playbench", arguments @ ..] => (String::new(), arguments),
                _ => return Err("is not understood".to_owned()),
            };
            let mut arguments = arguments.to_vec();
            let output_file = take(&mut arguments, ">");
            self.accept(&arguments)?;
            let Some(brief) = brief_form(&arguments) else {
                continue;
            };
            let keeps_its_runs = is_shown && command_of(&arguments) == "playtest";
            let outcome = self.playbench(if keeps_its_runs { &arguments } else { &brief }, &input);
            match outcome.status {
                // With so few runs, an estimate may well be outside its target.
                Some(1) if !keeps_its_runs && outcome.errors.contains("the playtest has found") => {
                }
                Some(other) if other != status.unwrap_or(0) => {
                    return Err(format!("exits with {other}: {}", outcome.errors));
                }
                None => return Err(format!("was killed: {}", outcome.errors)),
                Some(_) => {}
            }
            match output_file {
                Some(file) => self.save(file, &outcome.output),
                None => printed += &outcome.output,
            }
            printed += &outcome.errors;
        }
        Ok(printed)
    }

    /// Gives a line to the argument parser alone.
    pub(super) fn parse(&self, line: &str) -> Result<(), String> {
        self.accept(&Vec::from_iter(
            words_of(line)?.iter().skip(1).map(String::as_str),
        ))
    }

    /// A command that needs a project stops just after parsing if there is none. Any other stops at `--help`.
    fn accept(&self, arguments: &[&str]) -> Result<(), String> {
        let mut arguments = arguments.to_vec();
        take(&mut arguments, "-C");
        let needs_no_project = arguments.contains(&"--merge")
            || ["completions", "init", "lobby", "lsp", "new", "solve"]
                .contains(&command_of(&arguments));
        arguments.extend(if needs_no_project {
            &["--help"][..]
        } else {
            &["-C", "nowhere"]
        });
        let outcome = self.playbench(&arguments, "");
        if outcome.status == Some(0) || outcome.errors.contains("there is no project in `nowhere`")
        {
            Ok(())
        } else {
            Err(format!("is not accepted: {}", outcome.errors))
        }
    }

    fn playbench(&self, arguments: &[&str], input: &str) -> Outcome {
        self.sandbox.write("input.txt", input);
        let input = fs::File::open(self.sandbox.path("input.txt")).unwrap();
        Outcome::of(
            self.sandbox
                .command(arguments)
                .current_dir(&self.folder)
                .stdin(input),
        )
    }
}
