//! The manual's lists have all that the program has, and nothing else.

use std::collections::BTreeSet;

use super::page::Page;
use crate::sandbox::Sandbox;

#[test]
fn the_manual_lists_exactly_the_codes_that_there_are() {
    let page = Page::read("docs/findings.md").prose;
    let mut listed: Vec<&str> = page
        .lines()
        .filter_map(|line| line.strip_prefix("| `")?.split('`').next())
        .collect();
    let mut codes: Vec<&str> = crate::games().codes().map(|code| code.name()).collect();
    listed.sort_unstable();
    codes.sort_unstable();
    codes.dedup();
    assert_eq!(listed, codes);
}

fn flags_in(text: &str) -> BTreeSet<&str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '-')
        .filter(|word| word.starts_with("--"))
        .collect()
}

#[test]
fn the_manual_lists_every_command_with_exactly_its_flags() {
    let (page, sandbox) = (Page::read("docs/commands.md").prose, Sandbox::empty());
    let help = sandbox.run(&["--help"]).succeeded().output;
    let commands = help.split_once("Commands:\n").unwrap().1.lines();
    let commands = commands.map_while(|line| line.split_whitespace().next());
    for command in commands.filter(|&command| command != "help") {
        let usages = Vec::from_iter(
            page.lines()
                .filter_map(|line| line.strip_prefix("| `")?.split_once("` | "))
                .map(|(usage, _)| usage)
                .filter(|usage| usage.split(' ').any(|word| word == command)),
        );
        assert!(!usages.is_empty(), "`{command}` has no row");
        let help = sandbox.run(&[command, "-h"]).succeeded().output;
        let first_words = Vec::from_iter(
            help.lines()
                .filter_map(|line| line.split_whitespace().next()),
        );
        assert_eq!(
            flags_in(&usages.join(" ")),
            flags_in(&first_words.join(" ")),
            "{command}"
        );
    }
}
