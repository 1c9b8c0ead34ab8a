use playbench_core::tooling::LOAD_CODES;

use crate::sandbox::source;

#[test]
fn the_manual_lists_exactly_the_codes_that_there_are() {
    let page = std::fs::read_to_string(source("docs/findings.md")).unwrap();
    let mut listed: Vec<&str> = page
        .lines()
        .filter_map(|line| line.strip_prefix("| `")?.split('`').next())
        .collect();
    let mut codes: Vec<&str> = LOAD_CODES
        .iter()
        .copied()
        .chain(playbench_games::play_codes())
        .map(|code| code.name())
        .collect();
    listed.sort_unstable();
    codes.sort_unstable();
    codes.dedup();
    assert_eq!(listed, codes);
}
