//! The commands that take an address, on the games' own words.

use crate::sandbox::*;

#[test]
fn a_word_is_read_and_has_no_uses_and_keeps_its_id_with_or_without_a_record() {
    let sandbox = Sandbox::of("tests/fixtures/format-1/project");
    for text in ["Back", "Return"] {
        assert_eq!(sandbox.get("words/common-back.text.en"), text);
        let uses = sandbox.run(&["refs", "words/common-back"]).succeeded();
        assert_eq!(uses.output, "");
        sandbox
            .run(&["refs", "words/common-bak"])
            .failed_with(1, "did you mean `common-back`?");
        sandbox
            .run(&["rename", "words/common-back", "back"])
            .failed_with(1, "a word's id belongs to the game");
        sandbox
            .run(&["set", "words/common-back.text.en", "\"Return\""])
            .succeeded();
    }
}
