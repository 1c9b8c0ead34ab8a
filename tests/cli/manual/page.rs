//! A Markdown page, cut into its prose and its fenced blocks.

use std::path::PathBuf;

use crate::sandbox::source;

pub(super) struct Page {
    /// From the root of the repository.
    pub(super) name: String,
    /// All that is outside the blocks.
    pub(super) prose: String,
    pub(super) blocks: Vec<Block>,
}

pub(super) struct Block {
    pub(super) language: String,
    /// The last line of prose above it.
    pub(super) introduction: String,
    pub(super) text: String,
}

impl Page {
    pub(super) fn all() -> Vec<Self> {
        let manual = source("docs")
            .read_dir()
            .unwrap()
            .map(|entry| format!("docs/{}", entry.unwrap().file_name().display()));
        ["README.md", "ARCHITECTURE.md"]
            .map(str::to_owned)
            .into_iter()
            .chain(manual.filter(|name| name.ends_with(".md")))
            .map(|name| Self::read(&name))
            .collect()
    }

    pub(super) fn read(name: &str) -> Self {
        Self::parse(name, &std::fs::read_to_string(source(name)).unwrap())
    }

    pub(super) fn parse(name: &str, text: &str) -> Self {
        let (mut prose, mut blocks) = (String::new(), Vec::new());
        let mut lines = text.lines();
        let fence = |line: &str| line.trim().strip_prefix("```").map(str::to_owned);
        while let Some(line) = lines.next() {
            let Some(language) = fence(line) else {
                prose.extend([line, "\n"]);
                continue;
            };
            let inside = lines.by_ref().take_while(|line| fence(line).is_none());
            blocks.push(Block {
                language,
                introduction: prose.trim().lines().last().unwrap_or("").to_owned(),
                text: inside.flat_map(|line| [line, "\n"]).collect(),
            });
        }
        Self {
            name: name.to_owned(),
            prose,
            blocks,
        }
    }

    pub(super) fn path(&self) -> PathBuf {
        source(&self.name)
    }

    /// What stands between backticks in the prose.
    pub(super) fn spans(&self) -> impl Iterator<Item = &str> {
        self.prose.split('`').skip(1).step_by(2)
    }

    /// Where its links and pictures lead.
    pub(super) fn targets(&self) -> Vec<String> {
        let words: String = self.prose.split('`').step_by(2).collect();
        words
            .split("](")
            .skip(1)
            .filter_map(|rest| Some(rest.split_once(')')?.0.to_owned()))
            .collect()
    }

    /// The anchors that GitHub gives its headings.
    pub(super) fn anchors(&self) -> impl Iterator<Item = String> {
        self.prose.lines().filter_map(|line| {
            let heading = line
                .strip_prefix('#')?
                .trim_start_matches('#')
                .strip_prefix(' ')?;
            let mut anchor = heading.to_lowercase().replace(' ', "-");
            anchor.retain(|letter| letter.is_alphanumeric() || "-_".contains(letter));
            Some(anchor)
        })
    }
}
