//! Every relative link and anchor leads somewhere, and every page can be reached.

use std::path::{Path, PathBuf};

use super::page::Page;

/// Follows a path by the names that folders list, so that a wrong case fails on every system, as it does on GitHub.
fn follow(page: &Path, path: &str) -> Option<PathBuf> {
    if path.is_empty() {
        return Some(page.to_owned());
    }
    path.split('/')
        .try_fold(page.parent()?.to_owned(), |folder, name| {
            if name == ".." {
                return folder.parent().map(Path::to_owned);
            }
            let mut entries = folder.read_dir().ok()?.flatten();
            Some(entries.find(|entry| entry.file_name() == name)?.path())
        })
}

fn broken_links(page: &Page, pages: &[Page]) -> Vec<String> {
    let leads_somewhere = |target: &str| {
        let (path, anchor) = target.split_once('#').unwrap_or((target, ""));
        follow(&page.path(), path).is_some_and(|file| {
            let linked = pages.iter().filter(|page| page.path() == file);
            anchor.is_empty() || linked.flat_map(Page::anchors).any(|other| other == anchor)
        })
    };
    let mut targets = page.targets();
    targets.retain(|target| !target.starts_with("https://") && !leads_somewhere(target));
    targets
}

#[test]
fn every_link_leads_somewhere() {
    let pages = Page::all();
    let broken = Vec::from_iter(pages.iter().flat_map(|page| {
        broken_links(page, &pages)
            .into_iter()
            .map(|target| format!("{}: {target}", page.name))
    }));
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn a_wrong_file_case_or_anchor_is_a_broken_link() {
    let text = "[a](../README.md#licence) [b](gone.md) [c](../readme.md) [d](../README.md#gone) `[e](code)`";
    assert_eq!(
        broken_links(&Page::parse("docs/new.md", text), &Page::all()),
        ["gone.md", "../readme.md", "../README.md#gone"]
    );
}

#[test]
fn the_readme_links_to_every_page() {
    let targets = Page::read("README.md").targets();
    let mut names = Vec::from_iter(Page::all().into_iter().map(|page| page.name));
    names.retain(|name| !targets.contains(name));
    assert_eq!(names, ["README.md"]);
}
