//! Runs the commands that each page shows, in its order, in a fresh sample.
//!
//! An `sh` block has a command a line. In a `console` block a command follows `$ `, and under it is all that it
//! prints, with `…` for any text and spaces and line ends as the page likes. A command must succeed, unless it ends
//! with `# exits with N`. A block under "Save this as `FILE`:" is saved, and one under "Add this to `FILE`:" is added.

use super::page::{Block, Page};
use super::shell::Shell;

/// The languages of blocks that hold no commands.
const LISTINGS: [&str; 11] = [
    "cpp", "csharp", "gdscript", "json", "lua", "python", "ron", "rust", "text", "toml", "yaml",
];

/// Each command, with the output that is shown for it.
fn commands_of(block: &Block) -> Result<Vec<(String, Option<String>)>, String> {
    let text = block.text.replace("\\\n", "");
    match block.language.as_str() {
        "sh" => Ok(text.lines().map(|line| (line.to_owned(), None)).collect()),
        "console" if text.starts_with("$ ") => Ok(text[2..]
            .split("\n$ ")
            .map(|step| step.split_once('\n').unwrap_or((step, "")))
            .map(|(line, output)| (line.to_owned(), Some(output.to_owned())))
            .collect()),
        language if LISTINGS.contains(&language) => Ok(Vec::new()),
        language => Err(format!(
            "this block of `{language}` is not understood:\n{text}"
        )),
    }
}

fn is_as_shown(printed: &str, shown: &str) -> bool {
    let [printed, shown] = [printed, shown].map(|text| String::from_iter(text.split_whitespace()));
    let pieces = Vec::from_iter(shown.split('…'));
    let [first, middle @ .., last] = &pieces[..] else {
        return printed == shown;
    };
    let after_first = printed.strip_prefix(first);
    middle
        .iter()
        .fold(after_first, |rest, piece| Some(rest?.split_once(piece)?.1))
        .is_some_and(|rest| rest.ends_with(last))
}

fn follow(page: &Page) -> Result<(), String> {
    let mut shell = Shell::in_sample();
    if page.blocks.iter().any(|block| {
        ["--against HEAD", "playbench diff"]
            .iter()
            .any(|words| block.text.contains(words))
    }) {
        shell.commit();
    }
    for block in &page.blocks {
        let is_listing = LISTINGS.contains(&block.language.as_str());
        let introduction = if is_listing { &*block.introduction } else { "" };
        let file = introduction.strip_prefix("Save this as `");
        if let Some(file) = file.and_then(|rest| rest.strip_suffix("`:")) {
            shell.save(file, &block.text);
        }
        let file = introduction.strip_prefix("Add this to `");
        if let Some(file) = file.and_then(|rest| rest.strip_suffix("`:")) {
            shell.add_to(file, &block.text);
        }
        for (line, shown) in commands_of(block)? {
            let printed = shell
                .run(&line, shown.is_some())
                .map_err(|fault| format!("`{line}` {fault}"))?;
            if shown.is_some_and(|shown| !is_as_shown(&printed, &shown)) {
                return Err(format!("`{line}` prints something else:\n{printed}"));
            }
        }
    }
    // In a sentence, a command may name files that only the reader has.
    for span in page.spans().filter(|span| span.starts_with("playbench ")) {
        shell
            .parse(&span.replace(['[', ']'], ""))
            .map_err(|fault| format!("`{span}` {fault}"))?;
    }
    Ok(())
}

#[test]
fn every_command_does_what_its_page_shows() {
    let faults = Vec::from_iter(
        Page::all()
            .iter()
            .filter_map(|page| Some(format!("{}: {}", page.name, follow(page).err()?))),
    );
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}

#[test]
fn a_page_that_is_wrong_or_not_understood_fails() {
    for (text, fault) in [
        ("```sh\nplaybench get furniture/throne\n```", "exits with 1"),
        (
            "```sh\nplaybench --version # exits with 1\n```",
            "exits with 0",
        ),
        (
            "```console\n$ playbench --version\nplaybench … beta\n```",
            "prints something else",
        ),
        (
            "```sh\nplaybench play duel --start moon\n```",
            "exits with 1",
        ),
        ("```sh\nplaybench lobby --port 1\n```", "is not accepted"),
        ("Try `playbench play --headless`.", "is not accepted"),
        ("```sh\nmake install\n```", "is not understood"),
        ("```bash\nplaybench check\n```", "is not understood"),
    ] {
        let outcome = follow(&Page::parse("README.md", text));
        assert!(
            outcome.as_ref().is_err_and(|error| error.contains(fault)),
            "{text}\n{outcome:?}"
        );
    }
}
